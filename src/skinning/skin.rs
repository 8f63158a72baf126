//! A mesh's prepared skinning data.

use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use super::bounds::JointBoxes;
use super::cpu::{CpuJob, SkinBlocks};
use super::{Deformation, MorphPatches, VertexLayout};
use crate::math::simd::Level;
use crate::mesh::Geometry;

/// Everything that skinning derives from one mesh at load. All the avatars of a model share it.
#[derive(Debug)]
pub(crate) struct Skin {
    pub blocks: SkinBlocks,
    pub patches: MorphPatches,
    pub boxes: JointBoxes,
    /// The joints that influence any vertex, in ascending order. A GPU is sent only these entries of a palette.
    pub used_joints: Vec<u16>,
    /// How many of a vertex's joints a shader has to read: 1, 2 or 4.
    pub influences: u32,
    pub token: Arc<SkinToken>,
}

/// Identifies a skin and lives exactly as long, so that a GPU back end can tell when to free its copy of the mesh.
#[derive(Default)]
pub(crate) struct SkinToken {
    on_drop: Mutex<Vec<Box<dyn FnOnce() + Send>>>,
}

impl SkinToken {
    /// Registers a callback for when the skin is dropped. A device needs this if it may have no later frame in which to
    /// notice.
    #[cfg(feature = "gpu")]
    pub fn on_drop(&self, callback: impl FnOnce() + Send + 'static) {
        self.on_drop.lock().unwrap_or_else(PoisonError::into_inner).push(Box::new(callback));
    }
}

impl Drop for SkinToken {
    fn drop(&mut self) {
        for callback in self.on_drop.get_mut().unwrap_or_else(PoisonError::into_inner).drain(..) {
            callback();
        }
    }
}

impl std::fmt::Debug for SkinToken {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str("SkinToken")
    }
}

impl Skin {
    /// Prepares `geometry` for a rig of `joint_count` joints. See [`SkinBlocks::new`] for `cached_joint_lists`.
    pub fn new(geometry: &Geometry, joint_count: usize, cached_joint_lists: &[u8]) -> Self {
        // A vertex's influences are sorted with the heaviest first.
        let uses_more_than = |count: usize| {
            geometry.vertices.iter().any(|vertex| vertex.bone_weights[count..].iter().any(|&weight| weight > 0.0))
        };
        let boxes = JointBoxes::new(geometry, joint_count);
        Self {
            patches: MorphPatches::new(geometry),
            blocks: SkinBlocks::new(&geometry.vertices, cached_joint_lists),
            used_joints: boxes.joints().collect(),
            boxes,
            token: Arc::default(),
            influences: if uses_more_than(2) { 4 } else { 1 + u32::from(uses_more_than(1)) },
        }
    }

    /// Skins `vertices` on the CPU with the processor's widest SIMD. `out` is the whole mesh's buffer, and must have
    /// passed [`VertexLayout::check`].
    pub fn run(&self, deformation: Deformation<'_>, layout: &VertexLayout, vertices: Range<usize>, out: &mut [u8]) {
        CpuJob { blocks: &self.blocks, patches: &self.patches, deformation, layout }.run(Level::new(), vertices, out);
    }
}
