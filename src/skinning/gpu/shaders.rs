//! The skinning shader in each language. `tests/suite/shaders.rs` generates the others from the WGSL.

pub(super) const WGSL: &str = include_str!("../../../shaders/skin.wgsl");

/// The workgroup size in the shaders' source, which every supported device allows.
pub(crate) const WORKGROUP_SIZE: u32 = 128;

/// The skinning shader in one language. It works only with plans and meshes from the same release of the library.
///
/// Its entry point is `skin`, or in GLSL `main`, and a workgroup has 128 threads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SkinningShader {
    /// SPIR-V for Vulkan 1.1.
    SpirV,
    /// HLSL for shader model 5.0.
    Hlsl,
    /// GLSL ES 3.10.
    GlslEs,
    /// Metal Shading Language 2.0.
    Msl,
    /// WGSL, from which the others are generated.
    Wgsl,
}

impl SkinningShader {
    /// The shader's code: binary for SPIR-V, and UTF-8 text for the others.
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
