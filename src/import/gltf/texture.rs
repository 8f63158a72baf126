//! Reads images and textures. An image that cannot be loaded is only a warning, since the avatar works without it.

use std::borrow::Cow;

use serde_json::Value;

use super::Document;
use crate::error::{ErrorKind, Result, error};
use crate::import::json::LenientJson;
use crate::mesh::{Image, Texture, Wrap};
use crate::model::{ModelData, short_name};

// The OpenGL constants that glTF's samplers use.
const NEAREST: u64 = 9728;
const LINEAR: u64 = 9729;
const CLAMP_TO_EDGE: u64 = 33071;
const MIRRORED_REPEAT: u64 = 33648;

/// Appends the file's images, still encoded, and its textures to `data`. Fails only if a load limit is exceeded.
pub(super) fn read(document: &Document<'_>, data: &mut ModelData) -> Result<()> {
    read_images(document, data)?;
    read_textures(&document.json, data);
    Ok(())
}

fn read_images(document: &Document<'_>, data: &mut ModelData) -> Result<()> {
    for (index, image) in document.json["images"].list().iter().enumerate() {
        let bytes = match image_bytes(document, image, index) {
            Ok(bytes) => bytes,
            Err(cause) if cause.kind() == ErrorKind::LimitExceeded => return Err(cause),
            Err(cause) => {
                data.warnings.add(cause);
                Vec::new()
            }
        };
        let name = short_name(image["name"].text());
        let mime_type = short_name(image["mimeType"].text());
        data.images.push(Image { name, mime_type, bytes, ..Image::default() });
    }
    Ok(())
}

fn read_textures(json: &Value, data: &mut ModelData) {
    for (index, texture) in json["textures"].list().iter().enumerate() {
        // WebP, KTX2 and DDS images are named by an extension, with the core format as a fallback or not at all.
        let extensions = texture["extensions"].members().map(|(_, extension)| extension);
        let mut sources = [texture].into_iter().chain(extensions);
        let image = sources.find_map(|holder| holder["source"].index_below(data.images.len()));
        if image.is_none() {
            data.warnings.add(format_args!("texture {index} has no image"));
        }
        let sampler = texture["sampler"].index_below(json["samplers"].list().len());
        let sampler = sampler.map_or(&Value::Null, |sampler| &json["samplers"][sampler as usize]);
        let wrap = ["wrapS", "wrapT"].map(|key| match sampler[key].as_u64() {
            Some(CLAMP_TO_EDGE) => Wrap::Clamp,
            Some(MIRRORED_REPEAT) => Wrap::Mirror,
            _ => Wrap::Repeat,
        });
        let skips_mips = matches!(sampler["minFilter"].as_u64(), Some(NEAREST | LINEAR));
        data.textures.push(Texture { image, wrap, nearest: sampler["magFilter"] == NEAREST, skips_mips });
    }
}

fn image_bytes(document: &Document<'_>, image: &Value, index: usize) -> Result<Vec<u8>> {
    let label = format!("image {index}");
    let bytes = match (image["bufferView"].any_index(), image["uri"].as_str()) {
        (Some(view), _) => Cow::Borrowed(document.buffers.view(view as usize, &label)?.0),
        (None, Some(uri)) => document.buffers.resolve_uri(uri, &label)?,
        (None, None) => return Err(error!(InvalidData, "{label} is missing: it has no URI or buffer view")),
    };
    // Owned bytes come from a data URI, and were charged as they were decoded.
    if let Cow::Borrowed(bytes) = bytes {
        document.budget.spend(bytes.len(), 1, &label)?;
    }
    Ok(bytes.into_owned())
}
