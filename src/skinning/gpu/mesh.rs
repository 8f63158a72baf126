//! A mesh's static data, in the layout that `shaders/skin.wgsl` describes.

use bytemuck::cast_slice;

use super::job::BITS_IN_VEC4;
use crate::error::Result;
use crate::memory::ensure_available;
use crate::mesh::{Geometry, SkinVertex};
use crate::skinning::Skin;

/// One tier of a model, which all its avatars share.
#[derive(Clone, Copy)]
pub(crate) struct GpuMesh<'a> {
    pub geometry: &'a Geometry,
    pub skin: &'a Skin,
    pub joints: usize,
}

/// Rows of a morph patch, which is 64 bytes, in a vec4.
const VEC4S_A_ROW: usize = 4;

impl GpuMesh<'_> {
    pub fn vertex_count(&self) -> u32 {
        self.geometry.vertices.len() as u32
    }

    pub(super) fn padded_count(&self) -> u32 {
        self.vertex_count().next_multiple_of(4).max(4)
    }

    /// Two meshes that differ in this could index outside each other's data.
    pub(super) fn fingerprint(&self) -> u32 {
        let counts = [self.geometry.vertices.len(), self.skin.used_joints.len(), self.geometry.morphs.len()];
        counts.into_iter().fold(0x811c_9dc5, |hash: u32, count| (hash ^ count as u32).wrapping_mul(0x0100_0193))
    }

    /// In vec4s: where the starts, the groups and the patches begin, and where they end.
    fn sections(&self) -> [usize; 4] {
        let (patches, starts) = (&self.skin.patches, 2 + 4 * self.padded_count() as usize);
        let groups = starts + patches.starts.len().div_ceil(4);
        let rows = groups + patches.groups.len();
        [starts, groups, rows, rows + VEC4S_A_ROW * patches.rows.len()]
    }

    pub fn size(&self) -> usize {
        16 * self.sections()[3]
    }

    pub fn to_bytes(self) -> Result<Vec<u8>> {
        ensure_available(self.size() as u64, "the mesh for the GPU")?;
        let mut bytes = vec![0; self.size()];
        self.write(&mut bytes);
        Ok(bytes)
    }

    /// Fills [`Self::size`] bytes.
    pub fn write(&self, out: &mut [u8]) {
        let ([starts, groups, rows, _], patches, count) =
            (self.sections(), &self.skin.patches, self.padded_count() as usize);
        out[16 * starts..16 * groups].fill(0);
        let mut put = |at: usize, bytes: &[u8]| out[16 * at..][..bytes.len()].copy_from_slice(bytes);
        put(0, cast_slice(&[self.fingerprint(), starts as u32, groups as u32, rows as u32]));
        put(
            1,
            cast_slice(&[patches.patch_rows as u32, self.geometry.morphs.len().div_ceil(BITS_IN_VEC4) as u32, 0, 0]),
        );
        let vertices = &self.geometry.vertices;
        let mut entries = vec![0; self.joints];
        for (entry, &joint) in (0..=u16::MAX).zip(&self.skin.used_joints) {
            entries[usize::from(joint)] = entry;
        }
        for index in 0..count {
            let vertex = vertices.get(index).or(vertices.last());
            let vertex = vertex.map(|vertex| for_shader(vertex, &entries)).unwrap_or_default();
            (0..)
                .zip(bytemuck::bytes_of(&vertex).chunks(16))
                .for_each(|(plane, bytes)| put(2 + plane * count + index, bytes));
        }
        put(starts, cast_slice(&patches.starts));
        for (group, at) in patches.groups.iter().zip(groups..) {
            put(at, cast_slice(&[group.word, group.mask, group.first_patch, 0]));
        }
        put(rows, cast_slice(&patches.rows));
    }
}

/// With its unused influences last, and for each joint, its entry in the palette that is sent.
fn for_shader(vertex: &SkinVertex, entries: &[u16]) -> SkinVertex {
    let mut influences = vertex.influences_by_joint();
    influences.sort_by_key(|&(_, weight)| weight <= 0.0);
    SkinVertex {
        bone_indices: influences.map(|(joint, _)| entries[usize::from(joint)]),
        bone_weights: influences.map(|(_, weight)| weight),
        ..*vertex
    }
}
