//! What a renderer needs to draw a model with `shaders/shade.wgsl`: constants, textures, and draws in order.

mod compressed;
mod constants;
mod draw;
mod source;
mod upload;

#[cfg(feature = "optimize")]
pub(crate) use compressed::{BLOCK_BYTES, BLOCK_SIDE};
pub(crate) use compressed::{CompressedImage, ImageUsage, compressed_byte_count};
pub use compressed::{CompressedTexture, TextureFormat};
pub use constants::MATERIAL_CONSTANTS_SIZE;
pub(crate) use constants::MaterialConstants;
pub use draw::Draw;
#[cfg(feature = "optimize")]
pub(crate) use draw::render_queue;
pub use source::{ShadingLanguage, shading_source};
pub use upload::{DecodedTexture, TextureUpload};
pub(crate) use upload::{SlotUploads, Uploads};
