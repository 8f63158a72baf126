//! Morphing then skinning, on the CPU and on the GPU.

mod bounds;
pub(crate) mod cpu;
mod dispatch;
pub(crate) mod gpu;
mod layout;
mod morphs;
mod palette;
mod skin;
#[cfg(test)]
mod tests;

pub(crate) use bounds::BoxGroup;
pub use dispatch::{GpuSkinningConfig, SkinningDispatch};
pub use gpu::{
    GpuAddress, GpuBinding, GpuDispatch, GpuFailure, GpuFormat, GpuLayout, GpuSelfTest, SkinningShader, VulkanDevice,
};
pub use layout::{VertexAttribute, VertexLayout};
pub(crate) use morphs::{MorphPatches, MorphWeights};
pub use palette::{BoneMatrixPalette, SkinningMethod};
pub(crate) use skin::Skin;

/// Vertices that are stored, and on the widest processors skinned, together.
pub(crate) const BLOCK: usize = 16;

/// One component of each of a block's vertices: a cache line.
#[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Row(pub [f32; BLOCK]);

/// All that deforms one avatar's mesh in one frame.
#[derive(Clone, Copy)]
pub(crate) struct Deformation<'a> {
    pub palette: &'a BoneMatrixPalette,
    pub morphs: &'a MorphWeights,
}
