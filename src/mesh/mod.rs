//! Vertices, morph targets, materials and textures.

mod corners;
mod first_person;
mod geometry;
mod material;
mod surface;
mod texels;
mod texture;
mod vertex;

pub(crate) use corners::Corners;
pub(crate) use first_person::{Audience, AudienceRun};
pub(crate) use geometry::{Geometry, shown_runs};
pub use geometry::{Mesh, Morph, Submesh};
pub use material::{AlphaMode, Material, Mtoon, OutlineMode, Shading, TextureBinding, TextureSlot};
pub(crate) use surface::{repair_normals, repair_tangents};
pub(crate) use texels::{Averaging, MipChain, mip_sizes, to_linear};
#[cfg(feature = "optimize")]
pub(crate) use texels::{read_rows, to_texel};
pub use texture::{Image, Texture, Wrap};
pub(crate) use vertex::strongest_influences;
pub use vertex::{SkinVertex, SkinnedVertex, VertexDelta};

/// Converts a stored range to one that can index a slice.
pub(crate) fn span(range: &std::ops::Range<u32>) -> std::ops::Range<usize> {
    range.start as usize..range.end as usize
}
