//! One mesh, made ready for skinning.

use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use super::bounds::JointBoxes;
use super::cpu::{CpuJob, SkinBlocks};
use super::{Deformation, MorphPatches, VertexLayout};
use crate::math::simd::Level;
use crate::mesh::Geometry;

#[derive(Debug)]
pub(crate) struct Skin {
    pub blocks: SkinBlocks,
    pub patches: MorphPatches,
    pub boxes: JointBoxes,
    /// The joints that move any vertex, rising. A GPU is sent only these.
    pub used_joints: Vec<u16>,
    /// How many of a vertex's joints a shader has to read: 1, 2 or 4.
    pub influences: u32,
    pub token: Arc<SkinToken>,
}

/// A skin's identity, by which a device knows when its copy is no longer needed.
#[derive(Default)]
pub(crate) struct SkinToken {
    on_drop: Mutex<Vec<Box<dyn FnOnce() + Send>>>,
}

impl SkinToken {
    /// For a device that may have no later frame in which to notice.
    #[cfg(feature = "gpu")]
    pub fn on_drop(&self, call: impl FnOnce() + Send + 'static) {
        self.on_drop.lock().unwrap_or_else(PoisonError::into_inner).push(Box::new(call));
    }
}

impl Drop for SkinToken {
    fn drop(&mut self) {
        for call in self.on_drop.get_mut().unwrap_or_else(PoisonError::into_inner).drain(..) {
            call();
        }
    }
}

impl std::fmt::Debug for SkinToken {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str("SkinToken")
    }
}

impl Skin {
    /// `cached` is as [`SkinBlocks::new`] takes it.
    pub fn new(geometry: &Geometry, joints: usize, cached: &[u8]) -> Self {
        let uses = |first: usize| {
            geometry.vertices.iter().any(|vertex| vertex.bone_weights[first..].iter().any(|&weight| weight > 0.0))
        };
        let boxes = JointBoxes::new(geometry, joints);
        Self {
            patches: MorphPatches::new(geometry),
            blocks: SkinBlocks::new(&geometry.vertices, cached),
            used_joints: boxes.joints().collect(),
            boxes,
            token: Arc::default(),
            influences: if uses(2) { 4 } else { 1 + u32::from(uses(1)) },
        }
    }

    /// Skins `vertices` to their places in `out`, which the layout has checked, with the processor's widest SIMD.
    pub fn run(&self, deformation: Deformation<'_>, layout: &VertexLayout, vertices: Range<usize>, out: &mut [u8]) {
        CpuJob { blocks: &self.blocks, patches: &self.patches, deformation, layout }.run(Level::new(), vertices, out);
    }
}
