//! Where each bone and each joint finds its matrix in a pose.
//!
//! A pose has a model-space matrix, a *frame*, only for what moves by itself. Every other bone is attached to a frame
//! by a constant offset, and so costs nothing until it is read.

use fearless_simd::{dispatch, f32x8, prelude::*};
use glam::{Affine3A, Vec3A};

use super::Rig;
use crate::math::lanes::{LANES, Lanes, Matrixx8, Quatx8, Vec3x8, each_lane, padded, scatter_transforms};
use crate::math::simd::Level;
use crate::math::{Basis, Matrix, Transform, affine_rows};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Attachment {
    pub frame: u32,
    pub offset: Matrix,
}

/// Eight joints. Each one's palette entry is its frame times its offset, which includes its inverse bind matrix.
#[derive(Debug)]
pub(crate) struct JointGroup {
    pub frames: [u32; LANES],
    pub offsets: Lanes<12>,
}

#[derive(Debug)]
pub(crate) struct FrameMap {
    pub frame_count: usize,
    /// In the file's order.
    pub bones: Vec<Attachment>,
    /// In the palette's order. The last joint fills the last group. Offsets take vertices in the host's space.
    pub joints: Vec<JointGroup>,
    pub joint_count: usize,
}

impl FrameMap {
    /// `outward` converts to the host's space.
    pub(super) fn new(rig: &Rig, frame_count: usize, bones: Vec<Attachment>, outward: &Basis) -> Self {
        let from_host = outward.inverse().matrix();
        let group = |joints: &[(u32, Affine3A)]| {
            let mut group = JointGroup { frames: [0; LANES], offsets: Lanes::splat([0.0; 12]) };
            for (lane, &(bone, inverse_bind)) in padded(joints).into_iter().enumerate() {
                let Attachment { frame, offset } = bones[bone as usize];
                group.frames[lane] = frame;
                group.offsets.set(lane, affine_rows(&(offset.affine() * inverse_bind * from_host)));
            }
            group
        };
        Self {
            frame_count,
            joints: rig.joints.chunks(LANES).map(group).collect(),
            joint_count: rig.joints.len(),
            bones,
        }
    }

    /// Every bone is a frame, with its own index.
    pub(super) fn of_every_bone(rig: &Rig, outward: &Basis) -> Self {
        let count = rig.hierarchy.len();
        let bones = (0..count as u32).map(|frame| Attachment { frame, offset: Matrix::IDENTITY });
        Self::new(rig, count, bones.collect(), outward)
    }

    /// A bone in model space.
    #[inline]
    pub fn matrix(&self, frames: &[Matrix], bone: u32) -> Matrix {
        let Attachment { frame, offset } = self.bones[bone as usize];
        frames[frame as usize] * offset
    }

    /// The position of a bone that has a frame of its own, as a human bone does.
    pub fn position(&self, frames: &[Matrix], bone: u32) -> Vec3A {
        frames[self.bones[bone as usize].frame as usize].translation()
    }

    /// Eight bones from `first` on, in model space, as [`Transform::from_affine`] and then `outward` give them.
    pub fn transforms(&self, frames: &[Matrix], first: usize, outward: Option<&Basis>) -> [Transform; LANES] {
        let bones = padded(&self.bones[first..]);
        dispatch!(Level::new(), simd => {
            let carriers = Matrixx8::gather(simd, each_lane(|lane| &frames[bones[lane].frame as usize]));
            decompose(simd, carriers * Matrixx8::gather(simd, each_lane(|lane| &bones[lane].offset)), outward)
        })
    }
}

/// Drops shear by keeping the Y axis, and Z as nearly as that allows.
#[inline(always)]
fn decompose<S: Simd>(simd: S, matrix: Matrixx8<S>, outward: Option<&Basis>) -> [Transform; LANES] {
    /// The sine of the angle between Y and Z below which they count as parallel.
    const PARALLEL: f32 = 1e-3;
    let [x, y, z] = matrix.axes;
    let mirror = x.dot(y.cross(z)).simd_lt(0.0).select(f32x8::splat(simd, -1.0), f32x8::splat(simd, 1.0));
    let mut scale = Vec3x8 { x: x.length() * mirror, y: y.length(), z: z.length() };
    let up = y * (1.0 / scale.y);
    let across = up.cross(z);
    let width = across.length();
    if !width.simd_gt(scale.z * PARALLEL).all_true() {
        return decompose_flattened(matrix.scatter(simd), outward);
    }
    let side = across * (1.0 / width);
    let mut rotation = Quatx8::from_axes([side, up, side.cross(up)]);
    let mut translation = matrix.translation;
    if let Some(basis) = outward {
        let axes = Matrixx8::splat(simd, &basis.axes_matrix());
        translation = axes.transform_vector(translation) * f32x8::splat(simd, basis.units);
        rotation.xyz = axes.transform_vector(rotation.xyz) * f32x8::splat(simd, basis.handedness);
        scale = axes.abs().transform_vector(scale);
    }
    scatter_transforms(simd, translation, rotation, scale)
}

#[cold]
#[inline(never)]
fn decompose_flattened(matrices: [Matrix; LANES], outward: Option<&Basis>) -> [Transform; LANES] {
    let transforms = matrices.map(|matrix| Transform::from_affine(&matrix.affine()));
    outward.map_or(transforms, |basis| transforms.map(|transform| basis.transform(&transform)))
}
