//! Images and textures. One that cannot be had is a warning, since the avatar is still usable without it.

use std::borrow::Cow;

use serde_json::Value;

use super::Document;
use crate::error::{ErrorKind, Result, error};
use crate::import::json::Loose;
use crate::mesh::{Image, Texture, Wrap};
use crate::model::{ModelData, short_name};

const NEAREST: u64 = 9728;
const LINEAR: u64 = 9729;
const CLAMP_TO_EDGE: u64 = 33071;
const MIRRORED_REPEAT: u64 = 33648;

pub(super) fn read(document: &Document<'_>, data: &mut ModelData) -> Result<()> {
    let json = &document.json;
    for (index, image) in json["images"].list().iter().enumerate() {
        let bytes = match image_bytes(document, image, index) {
            Err(cause) if cause.kind() == ErrorKind::LimitExceeded => return Err(cause),
            found => found.map_err(|cause| data.warnings.add(cause)).unwrap_or_default(),
        };
        let (name, mime_type) = (short_name(image["name"].text()), short_name(image["mimeType"].text()));
        data.images.push(Image { name, mime_type, bytes, ..Image::default() });
    }
    for (index, texture) in json["textures"].list().iter().enumerate() {
        // WebP, KTX2 and DDS images are named by an extension, with the core format as a fallback or not at all.
        let mut sources = [texture].into_iter().chain(texture["extensions"].members().map(|extension| extension.1));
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
    Ok(())
}

fn image_bytes(document: &Document<'_>, image: &Value, index: usize) -> Result<Vec<u8>> {
    let user = format!("image {index}");
    let bytes = match (image["bufferView"].index_below(usize::MAX), image["uri"].as_str()) {
        (Some(view), _) => Cow::Borrowed(document.buffers.view(view as usize, &user)?.0),
        (None, Some(uri)) => document.buffers.uri(uri, &user)?,
        (None, None) => return Err(error!(InvalidData, "{user} is missing: it has no URI or buffer view")),
    };
    if let Cow::Borrowed(bytes) = bytes {
        document.allowance.spend(bytes.len(), 1, &user)?;
    }
    Ok(bytes.into_owned())
}
