//! Serialises a mesh's static data for the shader's `meshes` buffer, in the layout that `shaders/skin.wgsl` describes.
//!
//! After a header and the vertices come the morphs. A *patch* is one morph's deltas for a block of 16 vertices, with a
//! *row* for each component. A *group* locates a block's patches for 32 morphs.

use bytemuck::cast_slice;

use super::job::BITS_PER_VEC4;
use super::{VEC4_BYTES, VERTEX_ALIGNMENT};
use crate::error::Result;
use crate::memory::ensure_available;
use crate::mesh::{Geometry, SkinVertex};
use crate::skinning::{Row, Skin};

/// The mesh of one LOD tier of a model, which all the model's avatars share.
#[derive(Clone, Copy)]
pub(crate) struct GpuMesh<'a> {
    pub geometry: &'a Geometry,
    pub skin: &'a Skin,
    /// The number of joints in the model's palette.
    pub joint_count: usize,
}

const HEADER_VEC4S: usize = 2;
/// The vec4s of one vertex. Each goes in a separate array, so that neighbouring threads read neighbouring memory.
const VERTEX_PLANES: usize = size_of::<SkinVertex>() / VEC4_BYTES;
const VEC4S_PER_PATCH_ROW: usize = size_of::<Row>() / VEC4_BYTES;

/// Where the sections after the vertex planes start, in vec4s from the start of the mesh.
struct Sections {
    group_starts: usize,
    groups: usize,
    patches: usize,
    end: usize,
}

impl GpuMesh<'_> {
    pub fn vertex_count(&self) -> u32 {
        self.geometry.vertices.len() as u32
    }

    /// The length of each vertex plane, which is never zero.
    pub(super) fn padded_vertex_count(&self) -> u32 {
        self.vertex_count().next_multiple_of(VERTEX_ALIGNMENT).max(VERTEX_ALIGNMENT)
    }

    /// An FNV-style hash of the counts that bound the shader's indices. The shader skips a batch whose fingerprint is
    /// not its mesh's, since a host that binds the wrong mesh would otherwise cause accesses out of bounds.
    pub(super) fn fingerprint(&self) -> u32 {
        const FNV_OFFSET_BASIS: u32 = 0x811c_9dc5;
        const FNV_PRIME: u32 = 0x0100_0193;
        let counts = [self.geometry.vertices.len(), self.skin.used_joints.len(), self.geometry.morphs.len()];
        counts.into_iter().fold(FNV_OFFSET_BASIS, |hash, count| (hash ^ count as u32).wrapping_mul(FNV_PRIME))
    }

    fn sections(&self) -> Sections {
        let morphs = &self.skin.patches;
        let group_starts = HEADER_VEC4S + VERTEX_PLANES * self.padded_vertex_count() as usize;
        let groups = group_starts + morphs.group_starts.len().div_ceil(VEC4_BYTES / size_of::<u32>());
        let patches = groups + morphs.groups.len();
        let end = patches + VEC4S_PER_PATCH_ROW * morphs.rows.len();
        Sections { group_starts, groups, patches, end }
    }

    /// The size in bytes of the serialised mesh.
    pub fn size(&self) -> usize {
        VEC4_BYTES * self.sections().end
    }

    /// Serialises the mesh. Fails if there is not enough memory.
    pub fn to_bytes(self) -> Result<Vec<u8>> {
        ensure_available(self.size() as u64, "the mesh for the GPU")?;
        let mut bytes = vec![0; self.size()];
        self.write(&mut bytes);
        Ok(bytes)
    }

    /// Serialises the mesh into the first [`Self::size`] bytes of `out`.
    pub fn write(&self, out: &mut [u8]) {
        let Sections { group_starts, groups, patches, .. } = self.sections();
        let morphs = &self.skin.patches;
        // The group starts may not fill their last vec4.
        out[VEC4_BYTES * group_starts..VEC4_BYTES * groups].fill(0);
        let mut write_at = |vec4: usize, bytes: &[u8]| out[VEC4_BYTES * vec4..][..bytes.len()].copy_from_slice(bytes);

        let active_mask_vec4s = self.geometry.morphs.len().div_ceil(BITS_PER_VEC4);
        write_at(0, cast_slice(&[self.fingerprint(), group_starts as u32, groups as u32, patches as u32]));
        write_at(1, cast_slice(&[morphs.rows_per_patch as u32, active_mask_vec4s as u32, 0, 0]));

        let mut palette_index_of_joint = vec![0; self.joint_count];
        for (palette_index, &joint) in (0..=u16::MAX).zip(&self.skin.used_joints) {
            palette_index_of_joint[usize::from(joint)] = palette_index;
        }
        let vertices = &self.geometry.vertices;
        let plane_length = self.padded_vertex_count() as usize;
        for index in 0..plane_length {
            // The padding repeats the last vertex.
            let vertex = vertices.get(index).or(vertices.last());
            let vertex = vertex.map(|vertex| shader_vertex(vertex, &palette_index_of_joint)).unwrap_or_default();
            for (plane, bytes) in bytemuck::bytes_of(&vertex).chunks(VEC4_BYTES).enumerate() {
                write_at(HEADER_VEC4S + plane * plane_length + index, bytes);
            }
        }

        write_at(group_starts, cast_slice(&morphs.group_starts));
        for (group, vec4) in morphs.groups.iter().zip(groups..) {
            write_at(vec4, cast_slice(&[group.word, group.mask, group.first_patch, 0]));
        }
        write_at(patches, cast_slice(&morphs.rows));
    }
}

/// A vertex as the shader reads it. Its influences ascend by joint with the unused ones last, and its joints index the
/// uploaded palette, which has only [`Skin::used_joints`].
fn shader_vertex(vertex: &SkinVertex, palette_index_of_joint: &[u16]) -> SkinVertex {
    let mut influences = vertex.influences_by_joint();
    influences.sort_by_key(|&(_, weight)| weight <= 0.0);
    SkinVertex {
        bone_indices: influences.map(|(joint, _)| palette_index_of_joint[usize::from(joint)]),
        bone_weights: influences.map(|(_, weight)| weight),
        ..*vertex
    }
}
