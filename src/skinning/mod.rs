//! Mesh deformation on the CPU and on the GPU: morph targets first, then linear blend or dual quaternion skinning.
//!
//! A [`Skin`] is a mesh's prepared data, which is built at load. A [`Deformation`] is one avatar's palette and morph
//! weights for a frame. `cpu` and `gpu` each turn the two into skinned vertices.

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

pub(crate) use bounds::JointBoxGroup;
pub use dispatch::{GpuSkinningConfig, SkinningDispatch};
pub use gpu::{
    GpuAddress, GpuBinding, GpuDispatch, GpuFailure, GpuFormat, GpuLayout, GpuSelfTest, SkinningShader, VulkanDevice,
};
pub use layout::{VertexAttribute, VertexLayout};
pub(crate) use morphs::{MorphPatches, MorphWeights};
pub use palette::{BoneMatrixPalette, SkinningMethod};
pub(crate) use skin::Skin;

/// The number of consecutive vertices in a *block*. A block is stored by component, and AVX-512 skins it in one pass.
pub(crate) const BLOCK: usize = 16;

/// The most joints that can influence one vertex.
const MAX_INFLUENCES: usize = 4;

/// One joint of a palette: a matrix's three rows, or a dual quaternion's real part, dual part, scale and three zeros.
type PaletteEntry = [f32; 12];

/// One float for each vertex of a block, such as the X of every position. It fills one cache line.
#[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Row(pub [f32; BLOCK]);

/// The joint palette and morph weights that deform one avatar's mesh in one frame.
#[derive(Clone, Copy)]
pub(crate) struct Deformation<'a> {
    pub palette: &'a BoneMatrixPalette,
    pub morphs: &'a MorphWeights,
}
