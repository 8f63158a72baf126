//! What a vertex holds before and after skinning.

use bytemuck::{Pod, Zeroable};

/// A vertex in the bind pose, with up to four influences.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct SkinVertex {
    /// In the model's space.
    pub position: [f32; 3],
    /// Of unit length.
    pub normal: [f32; 3],
    /// Of unit length. The bitangent is `cross(normal, tangent.xyz) * tangent.w`.
    pub tangent: [f32; 4],
    /// Indices into the palette.
    pub bone_indices: [u16; 4],
    /// In a model they are sorted, largest first, and sum to 1.
    pub bone_weights: [f32; 4],
}

/// A vertex after morphing and skinning, relative to the avatar's root: 40 bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct SkinnedVertex {
    /// In the model's space.
    pub position: [f32; 3],
    /// Of unit length, or zero where the surface has collapsed.
    pub normal: [f32; 3],
    /// As the normal, with the bitangent's sign last.
    pub tangent: [f32; 4],
}

/// What a morph target adds to one vertex at weight 1. Vertices that it leaves alone have no entry.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct VertexDelta {
    /// The vertex's index.
    pub vertex: u32,
    /// Added to the position.
    pub position: [f32; 3],
    /// Added to the normal.
    pub normal: [f32; 3],
    /// Added to the tangent.
    pub tangent: [f32; 3],
}

impl VertexDelta {
    /// Position, normal and tangent, end to end.
    pub(crate) fn values(&self) -> &[f32] {
        &bytemuck::cast_ref::<Self, [f32; 10]>(self)[1..]
    }
}

/// Keeps the four largest of a vertex's `(joint, weight)` pairs, largest first, scaled to sum to 1.
///
/// A joint listed twice counts once, with both weights. With no positive weight, the first joint gets it all.
/// Unused places repeat the first joint, so every index is one that the vertex really names.
pub(crate) fn strongest_influences(influences: &mut [(u16, f32)]) -> ([u16; 4], [f32; 4]) {
    let first_listed = influences.first().map_or(0, |influence| influence.0);
    for later in 0..influences.len() {
        let (joint, weight) = influences[later];
        influences[later].1 = weight.max(0.0);
        if let Some(earlier) = influences[..later].iter().position(|influence| influence.0 == joint) {
            influences[earlier].1 += std::mem::take(&mut influences[later].1);
        }
    }
    influences.sort_by(|a, b| b.1.total_cmp(&a.1));
    let total: f32 = influences.iter().take(4).map(|influence| influence.1).sum();
    if !total.is_normal() {
        return ([first_listed; 4], [1.0, 0.0, 0.0, 0.0]);
    }
    let (mut joints, mut weights) = ([influences[0].0; 4], [0.0; 4]);
    for (place, &(joint, weight)) in influences.iter().take(4).enumerate().filter(|entry| entry.1.1 > 0.0) {
        (joints[place], weights[place]) = (joint, weight / total);
    }
    (joints, weights)
}
