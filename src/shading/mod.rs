//! What a renderer needs to draw a model with `shaders/shade.wgsl`: constants, textures, and draws in order.

mod constants;
mod draw;
mod source;
mod upload;

pub use constants::MATERIAL_CONSTANTS_SIZE;
pub(crate) use constants::MaterialConstants;
pub use draw::Draw;
pub use source::{ShadingLanguage, shading_source};
pub use upload::{DecodedTexture, TextureUpload};
pub(crate) use upload::{SlotUploads, Uploads};
