//! The one shader, in each language. `tests/suite/shaders.rs` generates the others from the WGSL.

pub(super) const WGSL: &str = include_str!("../../../shaders/skin.wgsl");

/// Threads in a workgroup, as they are written. Every device has room for these.
pub(crate) const WORKGROUP_SIZE: u32 = 128;

/// The skinning shader in one language. It suits only the plans and meshes of the same library.
///
/// Its entry point is `skin`, or in GLSL `main`, and a workgroup has 128 threads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SkinningShader {
    /// For Vulkan 1.1.
    SpirV,
    /// Shader model 5.0.
    Hlsl,
    /// Version 3.10.
    GlslEs,
    /// Version 2.0.
    Msl,
    /// The source of the others.
    Wgsl,
}

impl SkinningShader {
    /// All but SPIR-V are UTF-8 text.
    pub fn code(self) -> &'static [u8] {
        match self {
            Self::SpirV => include_bytes!("../../../shaders/skin.spv"),
            Self::Hlsl => include_bytes!("../../../shaders/skin.hlsl"),
            Self::GlslEs => include_bytes!("../../../shaders/skin.comp"),
            Self::Msl => include_bytes!("../../../shaders/skin.metal"),
            Self::Wgsl => WGSL.as_bytes(),
        }
    }
}
