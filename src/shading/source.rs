//! The shading functions in each language. `tests/suite/shaders.rs` generates the others from the WGSL.

/// A language that the shading functions are exported in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ShadingLanguage {
    /// HLSL for shader model 5.0.
    Hlsl,
    /// GLSL ES 3.00, which later and desktop versions accept too. It has no `#version` or `precision` line.
    GlslEs,
    /// Metal 2.0.
    Msl,
    /// WGSL. The others are generated from it, and only it has comments.
    Wgsl,
}

/// Returns the source of MToon, PBR and unlit shading as pure functions, for a renderer's shader to include and call.
///
/// It works only with the material constants and permutations of the same release of the library.
pub fn shading_source(language: ShadingLanguage) -> &'static str {
    match language {
        ShadingLanguage::Hlsl => include_str!("../../shaders/shade.hlsl"),
        ShadingLanguage::GlslEs => include_str!("../../shaders/shade.glsl"),
        ShadingLanguage::Msl => include_str!("../../shaders/shade.metal"),
        ShadingLanguage::Wgsl => include_str!("../../shaders/shade.wgsl"),
    }
}
