//! Images, and materials that use them.

use image::{DynamicImage, ImageFormat, RgbaImage};
use serde_json::{Value, json};

use super::Glb;

/// The bytes of an image file in this format.
pub fn encoded(image: &DynamicImage, format: ImageFormat) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

/// The bytes of a PNG. `texel` gives the RGBA at each x and y.
pub fn png(width: u32, height: u32, texel: impl Fn(u32, u32) -> [u8; 4]) -> Vec<u8> {
    let image = RgbaImage::from_fn(width, height, |x, y| texel(x, y).into());
    encoded(&image.into(), ImageFormat::Png)
}

/// Gives the square a material, with the image as texture 0 and as its base colour.
pub fn painted(mut file: Glb, image: &[u8], mut material: Value) -> Glb {
    let view = file.view(image);
    // The MIME type is made up, so the importer has to tell the format from the bytes.
    file.push("images", json!({"bufferView": view, "mimeType": "image/x-mine"}));
    file.push("textures", json!({"source": 0}));
    material["pbrMetallicRoughness"]["baseColorTexture"]["index"] = json!(0);
    file.primitive()["material"] = file.push("materials", material).into();
    file
}
