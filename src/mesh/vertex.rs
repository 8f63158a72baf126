//! What a vertex holds before and after skinning.

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Vec3};

/// A vertex in the bind pose, with up to four influences.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct SkinVertex {
    /// The position, in the model's space.
    pub position: [f32; 3],
    /// The normal, of unit length.
    pub normal: [f32; 3],
    /// The tangent, of unit length, and then a sign. The bitangent is `cross(normal, tangent.xyz) * tangent.w`.
    pub tangent: [f32; 4],
    /// Indices into the palette.
    pub bone_indices: [u16; 4],
    /// The weight of each bone. In a model they are sorted, largest first, and sum to 1.
    pub bone_weights: [f32; 4],
}

/// Transforms a normal by the cofactor matrix, which keeps it perpendicular to its surface under any scale. The result
/// is not normalised.
fn transform_normal(normal: [f32; 3], matrix: &Affine3A) -> Vec3 {
    let [x, y, z] = [matrix.x_axis, matrix.y_axis, matrix.z_axis].map(Vec3::from);
    (y.cross(z) * normal[0] + z.cross(x) * normal[1] + x.cross(y) * normal[2]) * matrix.matrix3.determinant().signum()
}

impl SkinVertex {
    pub(crate) fn transform(&mut self, matrix: &Affine3A) {
        let tangent = matrix.transform_vector3(Vec3::from_slice(&self.tangent)).normalize_or(Vec3::X);
        self.position = matrix.transform_point3(self.position.into()).into();
        self.normal = transform_normal(self.normal, matrix).normalize_or(Vec3::Y).into();
        self.tangent = tangent.extend(self.tangent[3] * matrix.matrix3.determinant().signum()).into();
    }

    /// Each joint that moves the vertex, with its weight.
    pub(crate) fn influences(&self) -> impl Iterator<Item = (usize, f32)> + use<> {
        self.bone_indices.map(usize::from).into_iter().zip(self.bone_weights).filter(|&(_, weight)| weight > 0.0)
    }

    /// The matrices of the vertex's joints, blended linearly.
    pub(crate) fn skin_matrix(&self, palette: &[Affine3A]) -> Affine3A {
        let mut sum = Affine3A::ZERO;
        for (joint, weight) in self.influences() {
            sum.matrix3 += palette[joint].matrix3 * weight;
            sum.translation += palette[joint].translation * weight;
        }
        sum
    }
}

/// A vertex after morphing and skinning, relative to the avatar's root: 40 bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct SkinnedVertex {
    /// The position, in the model's space.
    pub position: [f32; 3],
    /// The normal, of unit length, or zero where the surface has collapsed.
    pub normal: [f32; 3],
    /// The tangent, of unit length or zero as the normal is, with the bitangent's sign last.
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
    /// Transforms the delta along with `vertex`, which must not be transformed yet. The vertex's normal and tangent
    /// will be normalised, so their deltas are divided by the same lengths.
    pub(crate) fn transform(&mut self, vertex: &SkinVertex, matrix: &Affine3A) {
        let tangent_length = matrix.transform_vector3(Vec3::from_slice(&vertex.tangent)).length();
        self.position = matrix.transform_vector3(self.position.into()).into();
        self.normal = (transform_normal(self.normal, matrix) / transform_normal(vertex.normal, matrix).length()).into();
        self.tangent = (matrix.transform_vector3(self.tangent.into()) / tangent_length).into();
    }

    /// Position, normal and tangent, end to end.
    pub(crate) fn values(&self) -> &[f32] {
        &bytemuck::cast_ref::<Self, [f32; 10]>(self)[1..]
    }
}

/// Keeps the four largest of a vertex's `(joint, weight)` pairs, largest first, scaled to sum to 1.
///
/// A joint listed twice counts once, with both weights. With no positive weight, the first joint gets it all.
/// Unused slots repeat the first joint, so every index is one that the vertex really names.
pub(crate) fn strongest_influences(influences: &mut [(u16, f32)]) -> ([u16; 4], [f32; 4]) {
    let first_listed = influences.first().map_or(0, |&(joint, _)| joint);
    for later in 0..influences.len() {
        let (joint, weight) = influences[later];
        influences[later].1 = weight.max(0.0);
        if let Some(earlier) = influences[..later].iter().position(|&(other, _)| other == joint) {
            influences[earlier].1 += std::mem::take(&mut influences[later].1);
        }
    }
    influences.sort_by(|a, b| b.1.total_cmp(&a.1));
    let total: f32 = influences.iter().take(4).map(|&(_, weight)| weight).sum();
    if !total.is_normal() {
        return ([first_listed; 4], [1.0, 0.0, 0.0, 0.0]);
    }
    let mut joints = [influences[0].0; 4];
    let mut weights = [0.0; 4];
    for (slot, &(joint, weight)) in influences.iter().take(4).enumerate() {
        if weight > 0.0 {
            joints[slot] = joint;
            weights[slot] = weight / total;
        }
    }
    (joints, weights)
}
