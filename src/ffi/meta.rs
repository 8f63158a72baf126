//! A model's texts, credits and licence terms.

use libc::c_char;

use super::boundary::{AetherStatus, Outcome};
use super::handle::{AetherModel, index_or_none, indexed};
use super::pointer::{Growable, Out, write_text};
use crate::Model;
use crate::error::error;

/// Texts of the item with the given index.
pub const AETHER_TEXT_BONE_NAME: u32 = 0;
pub const AETHER_TEXT_MESH_NAME: u32 = 1;
pub const AETHER_TEXT_MORPH_NAME: u32 = 2;
pub const AETHER_TEXT_MATERIAL_NAME: u32 = 3;
pub const AETHER_TEXT_IMAGE_NAME: u32 = 4;
pub const AETHER_TEXT_IMAGE_MIME_TYPE: u32 = 5;
pub const AETHER_TEXT_EXPRESSION_NAME: u32 = 6;
pub const AETHER_TEXT_CLIP_NAME: u32 = 7;
pub const AETHER_TEXT_WARNING: u32 = 8;
pub const AETHER_TEXT_AUTHOR: u32 = 9;
pub const AETHER_TEXT_REFERENCE: u32 = 10;
pub const AETHER_TEXT_OTHER_LICENSE_URL: u32 = 11;
/// Texts of the model itself, for which the index is not read. One that is absent is empty.
pub const AETHER_TEXT_NAME: u32 = 12;
pub const AETHER_TEXT_VERSION: u32 = 13;
pub const AETHER_TEXT_COPYRIGHT: u32 = 14;
pub const AETHER_TEXT_CONTACT: u32 = 15;
pub const AETHER_TEXT_LICENSE_URL: u32 = 16;
pub const AETHER_TEXT_THIRD_PARTY_LICENSES: u32 = 17;

/// Who may wear an avatar.
pub const AETHER_WEARERS_ONLY_AUTHOR: u32 = 0;
pub const AETHER_WEARERS_LICENSED: u32 = 1;
pub const AETHER_WEARERS_EVERYONE: u32 = 2;

/// Who may profit from it.
pub const AETHER_COMMERCIAL_USE_PERSONAL_NON_PROFIT: u32 = 0;
pub const AETHER_COMMERCIAL_USE_PERSONAL_PROFIT: u32 = 1;
pub const AETHER_COMMERCIAL_USE_CORPORATION: u32 = 2;

/// Whether it may be changed.
pub const AETHER_MODIFICATION_PROHIBITED: u32 = 0;
pub const AETHER_MODIFICATION_ALLOWED: u32 = 1;
pub const AETHER_MODIFICATION_ALLOWED_WITH_REDISTRIBUTION: u32 = 2;

/// A model's credits and VRM 1.0's permissions, to which those of 0.x are migrated. Each `allows_` is 1 or 0.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherMeta {
    pub struct_size: u32,
    /// An index into the images, or `AETHER_NONE`.
    pub thumbnail: u32,
    pub author_count: u32,
    pub reference_count: u32,
    pub other_license_url_count: u32,
    /// 0 for a model that is not a VRM and states no terms. The fields below are then the most restrictive.
    pub has_terms: u32,
    /// An `AETHER_WEARERS_`.
    pub wearers: u32,
    /// An `AETHER_COMMERCIAL_USE_`.
    pub commercial_use: u32,
    /// An `AETHER_MODIFICATION_`.
    pub modification: u32,
    pub allows_redistribution: u32,
    pub allows_no_credit: u32,
    pub allows_violence: u32,
    pub allows_sexual_use: u32,
    pub allows_political_use: u32,
    pub allows_antisocial_use: u32,
}

// SAFETY: only 32-bit numbers, the size first.
unsafe impl Growable for AetherMeta {}

fn text(model: &Model, kind: u32, index: u32) -> Outcome<&str> {
    let meta = model.meta();
    Ok(match kind {
        AETHER_TEXT_BONE_NAME => &indexed(model.bones(), index, "bone")?.name,
        AETHER_TEXT_MESH_NAME => &indexed(model.meshes(), index, "mesh")?.name,
        AETHER_TEXT_MORPH_NAME => &indexed(model.morphs(), index, "morph")?.name,
        AETHER_TEXT_MATERIAL_NAME => &indexed(model.materials(), index, "material")?.name,
        AETHER_TEXT_IMAGE_NAME => &indexed(model.images(), index, "image")?.name,
        AETHER_TEXT_IMAGE_MIME_TYPE => &indexed(model.images(), index, "image")?.mime_type,
        AETHER_TEXT_EXPRESSION_NAME => &indexed(model.expressions(), index, "expression")?.name,
        AETHER_TEXT_CLIP_NAME => &indexed(model.clips(), index, "clip")?.name,
        AETHER_TEXT_WARNING => indexed(model.warnings(), index, "warning")?,
        AETHER_TEXT_AUTHOR => indexed(&meta.authors, index, "author")?,
        AETHER_TEXT_REFERENCE => indexed(&meta.references, index, "reference")?,
        AETHER_TEXT_OTHER_LICENSE_URL => indexed(&meta.other_license_urls, index, "other licence URL")?,
        AETHER_TEXT_NAME => &meta.name,
        AETHER_TEXT_VERSION => &meta.version,
        AETHER_TEXT_COPYRIGHT => &meta.copyright,
        AETHER_TEXT_CONTACT => &meta.contact,
        AETHER_TEXT_LICENSE_URL => &meta.license_url,
        AETHER_TEXT_THIRD_PARTY_LICENSES => &meta.third_party_licenses,
        _ => return Err(error!(InvalidArgument, "{kind} is not a known AETHER_TEXT").into()),
    })
}

/// Gives one `AETHER_TEXT_`. It comes from a stranger's file: show it as plain text, never as markup or a path.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_model_get_text(
    model: AetherModel,
    kind: u32,
    index: u32,
    out: *mut c_char,
    capacity: usize,
    size: *mut usize,
) -> AetherStatus {
    // SAFETY: the header's rules.
    model.read(|model| unsafe { write_text(text(model, kind, index)?, out, capacity, size) })
}

/// Gives the thumbnail and the licence terms.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_model_get_meta(model: AetherModel, out: *mut AetherMeta, size: usize) -> AetherStatus {
    model.read(|model| {
        let (meta, terms) = (model.meta(), model.meta().terms.unwrap_or_default());
        // SAFETY: the header's rules.
        unsafe { Out::sized(out, size) }?.write(AetherMeta {
            struct_size: 0,
            thumbnail: index_or_none(meta.thumbnail),
            author_count: meta.authors.len() as u32,
            reference_count: meta.references.len() as u32,
            other_license_url_count: meta.other_license_urls.len() as u32,
            has_terms: meta.terms.is_some().into(),
            wearers: terms.wearers as u32,
            commercial_use: terms.commercial_use as u32,
            modification: terms.modification as u32,
            allows_redistribution: terms.allows_redistribution.into(),
            allows_no_credit: terms.allows_no_credit.into(),
            allows_violence: terms.allows_violence.into(),
            allows_sexual_use: terms.allows_sexual_use.into(),
            allows_political_use: terms.allows_political_use.into(),
            allows_antisocial_use: terms.allows_antisocial_use.into(),
        });
        Ok(())
    })
}
