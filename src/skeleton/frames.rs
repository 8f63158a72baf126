//! Maps each bone and each skinning joint to its matrix in a pose.
//!
//! A pose has a model-space matrix, a *frame*, only for what moves by itself. Every other bone is attached to a frame
//! by a constant offset, and so costs nothing until it is read.

use glam::{Affine3A, Vec3A};

use super::Rig;
use crate::math::lanes::{LANES, Lanes, padded};
use crate::math::{Basis, Matrix, Transform, affine_rows};

/// Ties a bone to a frame. The bone's model-space matrix is the frame's times `offset`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Attachment {
    pub frame: u32,
    pub offset: Matrix,
}

/// Eight joints, one in each SIMD lane. Each one's palette entry is its frame times its offset, which includes its
/// inverse bind matrix.
#[derive(Debug)]
pub(crate) struct JointGroup {
    pub frames: [u32; LANES],
    /// Each matrix is three rows of four. It takes vertices that are in the host's space.
    pub offsets: Lanes<12>,
}

#[derive(Debug)]
pub(crate) struct FrameMap {
    /// One for each bone, in the file's order.
    pub bones: Vec<Attachment>,
    /// The joints in the palette's order. The last group is padded with copies of the last joint.
    pub joints: Vec<JointGroup>,
    pub joint_count: usize,
}

impl FrameMap {
    /// `to_host` converts to the host's space.
    pub(super) fn new(rig: &Rig, bones: Vec<Attachment>, to_host: &Basis) -> Self {
        let from_host = to_host.inverse().matrix();
        let group = |joints: &[(u32, Affine3A)]| {
            let mut group = JointGroup { frames: [0; LANES], offsets: Lanes::splat([0.0; 12]) };
            for (lane, &(bone, inverse_bind)) in padded(joints).into_iter().enumerate() {
                let Attachment { frame, offset } = bones[bone as usize];
                group.frames[lane] = frame;
                group.offsets.set(lane, affine_rows(&(offset.affine() * inverse_bind * from_host)));
            }
            group
        };
        Self { joints: rig.joints.chunks(LANES).map(group).collect(), joint_count: rig.joints.len(), bones }
    }

    /// A map in which every bone is the frame with the same index.
    pub(super) fn of_every_bone(rig: &Rig, to_host: &Basis) -> Self {
        let bones = (0..rig.hierarchy.len() as u32).map(|frame| Attachment { frame, offset: Matrix::IDENTITY });
        Self::new(rig, bones.collect(), to_host)
    }
}

/// A pose as matrices, for the passes that follow the hierarchy.
pub(crate) struct Frames<'a> {
    pub map: &'a FrameMap,
    pub matrices: &'a mut [Matrix],
    /// Each bone relative to its parent. `None` while every bone that is not human is at rest.
    pub locals: Option<&'a [Transform]>,
    /// The factor by which the model is enlarged.
    pub scale: f32,
}

impl Frames<'_> {
    /// A bone in model space.
    #[inline]
    pub fn matrix(&self, bone: u32) -> Matrix {
        let Attachment { frame, offset } = self.map.bones[bone as usize];
        self.matrices[frame as usize] * offset
    }

    /// The model-space position of a bone that is at the origin of its frame, as a human or a spring bone is.
    #[inline]
    pub fn position(&self, bone: u32) -> Vec3A {
        self.matrices[self.map.bones[bone as usize].frame as usize].translation()
    }

    /// Sets the model-space matrix of a bone that is its frame with no offset, as a spring bone is.
    #[inline]
    pub fn set(&mut self, bone: u32, matrix: Matrix) {
        self.matrices[self.map.bones[bone as usize].frame as usize] = matrix;
    }
}
