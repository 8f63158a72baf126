//! A model's static data, in the layout that `shaders/skin.wgsl` describes.

use super::device::Gpu;
use super::heap::{Allocation, Heap};
use crate::error::Result;
use crate::mesh::SkinVertex;
use crate::skinning::{MorphPatches, Row};

/// A model on the device, which all its avatars share.
#[derive(Debug)]
pub(crate) struct GpuMesh {
    pub(super) allocation: Allocation,
    /// Padded to an even number.
    pub(super) vertex_count: u32,
    /// The second half of the shader's avatar record.
    pub(super) morphs: [u32; 4],
}

impl GpuMesh {
    pub(super) fn upload(gpu: &Gpu, heap: &mut Heap, vertices: &[SkinVertex], patches: &MorphPatches) -> Result<Self> {
        let padding = vertices.last().filter(|_| vertices.len() % 2 == 1);
        let sorted = vertices.iter().chain(padding).map(|vertex| {
            let influences = vertex.influences_by_joint();
            SkinVertex {
                bone_indices: influences.map(|entry| entry.0),
                bone_weights: influences.map(|entry| entry.1),
                ..*vertex
            }
        });
        let vertices: Vec<SkinVertex> = sorted.collect();
        let groups: Vec<[u32; 4]> =
            patches.groups.iter().map(|group| [group.word, group.mask, group.first_patch, 0]).collect();
        let parts: [&[u8]; 4] = [
            bytemuck::cast_slice(&vertices),
            bytemuck::cast_slice(&patches.starts),
            bytemuck::cast_slice(&groups),
            bytemuck::cast_slice(&patches.rows),
        ];
        let room = |part: &[u8]| part.len().next_multiple_of(size_of::<Row>()) as u64;
        let allocation = heap.allocate(gpu, parts.into_iter().map(room).sum())?;
        let mut next = allocation.bytes.start;
        let [_, starts, groups, rows] = parts.map(|part| {
            gpu.queue.write_buffer(heap.buffer(allocation.page), next, part);
            let first_word = (next / 4) as u32;
            next += room(part);
            first_word
        });
        let morphs = [starts, groups / 4, rows, patches.patch_rows as u32];
        gpu.check().map(|()| Self { allocation, vertex_count: vertices.len() as u32, morphs })
    }
}
