//! Sorts a file's extensions into those that are read, those that are ignored silently, those that get a warning, and
//! those that fail the load.

use serde_json::Value;

use super::{compression, draco};
use crate::error::{Result, ensure};
use crate::import::json::LenientJson;
use crate::model::{Warnings, short_name};

const SUPPORTED: [&str; 20] = [
    "VRM",
    "VRMC_vrm",
    "VRMC_vrm_animation",
    "VRMC_materials_mtoon",
    "VRMC_materials_hdr_emissiveMultiplier",
    "VRMC_node_constraint",
    "VRMC_springBone",
    "VRMC_springBone_extended_collider",
    "VRMC_springBone_limit",
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_node_visibility",
    "KHR_texture_basisu",
    "KHR_texture_transform",
    "EXT_texture_webp",
    draco::EXTENSION,
    compression::EXTENSIONS[0],
    compression::EXTENSIONS[1],
];

/// Extensions for metadata and lights, which a model does not hold. They get no warning.
const IRRELEVANT: [&str; 4] = ["KHR_xmp_json_ld", "KHR_xmp", "KHR_lights_punctual", "EXT_lights_image_based"];

/// A file loads even if it requires an unsupported extension with one of these prefixes. Without the extension the
/// model looks or moves less well, but has the same shape.
const OPTIONAL_PREFIXES: [&str; 7] =
    ["VRM", "KHR_materials_", "KHR_texture_", "EXT_texture_", "MSFT_texture_", "KHR_lights_", "KHR_animation_pointer"];

/// The names in the top-level array `list` that are neither supported nor irrelevant.
fn unsupported<'a>(json: &'a Value, list: &str) -> impl Iterator<Item = &'a str> {
    json[list]
        .list()
        .iter()
        .map(LenientJson::text)
        .filter(|name| !SUPPORTED.contains(name) && !IRRELEVANT.contains(name))
}

/// Fails if the file requires an unsupported extension that a model cannot do without.
pub(super) fn ensure_supported(json: &Value) -> Result<()> {
    for name in unsupported(json, "extensionsRequired") {
        let is_optional = OPTIONAL_PREFIXES.iter().any(|prefix| name.starts_with(prefix));
        ensure!(
            is_optional,
            Unsupported,
            "the file needs the extension {:?}, which is not supported",
            short_name(name)
        );
    }
    Ok(())
}

pub(super) fn warn_about_unsupported(json: &Value, warnings: &mut Warnings) {
    for name in
        unsupported(json, "extensionsRequired").chain(unsupported(json, "extensionsUsed")).take(Warnings::MAX_OF_A_KIND)
    {
        warnings.add(format_args!("the extension {:?} is not read, so what it adds is left out", short_name(name)));
    }
}
