//! Counts what a validated model costs. Nothing is decoded, and no count comes from the file.

use std::collections::BTreeSet;

use super::ModelData;
use crate::rating::{AvatarMeshStats, Metric};
use crate::skeleton::Hierarchy;

const MIB: u64 = 1 << 20;

/// An image whose size cannot be read is taken to be this many texels a byte, which is a well compressed one.
const UNKNOWN_TEXELS_PER_BYTE: u64 = 8;

pub(super) fn count(data: &ModelData, hierarchy: &Hierarchy) -> AvatarMeshStats {
    let geometry = &data.geometry;
    let skin_joints = &data.joints[..data.joints.len() - data.rigid_joints as usize];
    let arrays = size_of_val(&geometry.vertices[..])
        + size_of_val(&geometry.uvs[..])
        + size_of_val(&geometry.second_uvs[..])
        + size_of_val(&geometry.colors[..])
        + size_of_val(&geometry.indices[..])
        + size_of_val(&geometry.deltas[..]);
    let clips: usize = data.clips.iter().map(|clip| size_of_val(&clip.numbers[..])).sum();
    let images: usize = data.images.iter().map(|image| image.bytes.len()).sum();
    AvatarMeshStats::default()
        .with(Metric::Triangles, geometry.indices.len() as u64 / 3)
        .with(Metric::Bones, skin_joints.iter().map(|joint| joint.bone).collect::<BTreeSet<_>>().len() as u64)
        .with(Metric::MaterialSlots, geometry.submeshes.len() as u64)
        .with(Metric::TextureMib, texture_bytes(data).div_ceil(MIB))
        .with(Metric::Vertices, geometry.vertices.len() as u64)
        .with(Metric::MorphDeltas, geometry.deltas.len() as u64)
        .with(Metric::CollisionChecks, data.springs.collision_checks())
        .with(Metric::Constraints, data.constraints.iter().map(|constraint| constraint.cost(hierarchy)).sum())
        .with(Metric::Nodes, data.bones.len() as u64)
        .with(Metric::SizeMib, ((arrays + images + clips) as u64).div_ceil(MIB))
        .with(Metric::SpringJoints, data.springs.joint_count())
}

/// The images of drawn materials, each once, at a byte a texel and a third more for mips.
fn texture_bytes(data: &ModelData) -> u64 {
    let materials = data.geometry.submeshes.iter().filter_map(|submesh| submesh.material);
    let bindings = materials.flat_map(|material| data.materials[material as usize].textures.values());
    let images: BTreeSet<u32> = bindings.filter_map(|binding| data.textures[binding.texture as usize].image).collect();
    let texels = images.into_iter().map(|image| match &data.images[image as usize] {
        crate::mesh::Image { size: Some([width, height]), .. } => u64::from(*width) * u64::from(*height),
        unknown => unknown.bytes.len() as u64 * UNKNOWN_TEXELS_PER_BYTE,
    });
    texels.fold(0, u64::saturating_add).saturating_mul(4) / 3
}
