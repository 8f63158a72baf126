//! Evaluates a BVH file's frames as poses, under a given set of conventions. `conventions.rs` chooses those.

use glam::{Affine3A, Quat, Vec3};

use super::parse::{Bvh, BvhJoint, Channel};
use crate::animation::{Clip, Interpolation, Target};
use crate::error::Result;
use crate::math::Transform;
use crate::model::LoadLimits;
use crate::skeleton::{Hierarchy, RigBone};

/// The unit of most BVH files, in metres.
pub(super) const CENTIMETRE: f32 = 0.01;
/// Conventions are guessed from at most this many frames, which bounds the time for a long file.
const MAX_SAMPLED_FRAMES: usize = 240;
/// The limit on sampled frames times joints, which bounds the time for a large skeleton.
const MAX_SAMPLED_JOINTS: usize = 1 << 17;
/// An `OFFSET` is a placeholder if the position channels differ from it by more than this fraction of the bone's
/// length.
const OFFSET_TOLERANCE: f32 = 0.5;

/// A parsed file, and the conventions with which its numbers are read.
pub(super) struct BvhMotion<'a> {
    pub bvh: &'a Bvh,
    /// The joints' parent links. Its rest pose is not used, because it predates the conventions below.
    pub tree: Hierarchy,
    limits: &'a LoadLimits,
    /// Whether a root's position channels add to its `OFFSET`. Otherwise they replace it.
    pub root_adds_to_offset: bool,
    /// Whether the other joints' position channels add to their `OFFSET`s.
    pub joints_add_to_offset: bool,
    pub metres_per_unit: f32,
    /// Rotates the file's up axis to +Y.
    pub to_y_up: Quat,
    /// Metres that are added to the roots' heights after that rotation.
    pub height_offset: f32,
}

impl BvhJoint {
    fn has_position_channel(&self) -> bool {
        self.channels.iter().any(|channel| matches!(channel, Channel::Position(_)))
    }

    fn has_rotation_channel(&self) -> bool {
        self.channels.iter().any(|channel| matches!(channel, Channel::Rotation(_)))
    }

    /// The joint's position, in the file's units, and its rotation. With no `values`, that is its offset and no
    /// rotation.
    fn local(&self, values: &[f32], adds_to_offset: bool) -> (Vec3, Quat) {
        let mut position = Vec3::from(self.offset);
        let mut rotation = Quat::IDENTITY;
        for (channel, &value) in self.channels.iter().zip(values) {
            match *channel {
                Channel::Position(axis) => {
                    position[axis] = value + if adds_to_offset { self.offset[axis] } else { 0.0 }
                }
                Channel::Rotation(axis) => rotation *= Quat::from_axis_angle(Vec3::AXES[axis], value.to_radians()),
            }
        }
        (position, rotation)
    }
}

impl<'a> BvhMotion<'a> {
    /// Starts from the usual conventions (centimetres, +Y up), and guesses only `joints_add_to_offset`.
    pub fn new(bvh: &'a Bvh, limits: &'a LoadLimits) -> Result<Self> {
        let mut motion = Self {
            bvh,
            tree: Hierarchy::default(),
            limits,
            root_adds_to_offset: false,
            joints_add_to_offset: false,
            metres_per_unit: CENTIMETRE,
            to_y_up: Quat::IDENTITY,
            height_offset: 0.0,
        };
        motion.tree = motion.hierarchy(&motion.locals(&[]))?;
        motion.joints_add_to_offset = motion.guess_joints_add_to_offset();
        Ok(motion)
    }

    /// Bones keep their lengths, so positions that replace offsets are near those offsets, and positions that add to
    /// them are near zero.
    fn guess_joints_add_to_offset(&self) -> bool {
        let mut distance_from_zero = 0.0;
        let mut distance_from_offset = 0.0;
        for (joint, values) in self.values_by_joint(self.first_frame()) {
            if joint.parent.is_some() && joint.has_position_channel() {
                let (position, _) = joint.local(values, false);
                distance_from_zero += position.length();
                distance_from_offset += position.distance(joint.offset.into());
            }
        }
        distance_from_zero < distance_from_offset
    }

    /// The first frame's channel values. Empty if the file has no frames.
    pub fn first_frame(&self) -> &'a [f32] {
        self.bvh.frames().next().unwrap_or(&[])
    }

    /// An evenly spaced subset of the frames, each with its index in the file.
    pub fn sampled_frames(&self) -> impl Iterator<Item = (usize, &'a [f32])> + use<'a> {
        let max_frames = (MAX_SAMPLED_JOINTS / self.bvh.joints.len()).clamp(1, MAX_SAMPLED_FRAMES);
        let step = self.bvh.frames().len().div_ceil(max_frames).max(1);
        self.bvh.frames().enumerate().step_by(step)
    }

    /// Pairs each joint with its slice of `frame`. The slices of an empty frame are empty.
    fn values_by_joint<'b>(
        &self,
        mut frame: &'b [f32],
    ) -> impl Iterator<Item = (&'a BvhJoint, &'b [f32])> + use<'a, 'b> {
        self.bvh.joints.iter().map(move |joint| (joint, frame.split_off(..joint.channels.len()).unwrap_or(&[])))
    }

    /// A joint's local transform in metres, with the conventions applied. `values` starts at the joint's first channel.
    fn local(&self, joint: &BvhJoint, values: &[f32]) -> Transform {
        let is_root = joint.parent.is_none();
        let adds_to_offset = if is_root { self.root_adds_to_offset } else { self.joints_add_to_offset };
        let (position, rotation) = joint.local(values, adds_to_offset);
        let position = position * self.metres_per_unit;
        if is_root {
            Transform::rigid(self.to_y_up * position + Vec3::Y * self.height_offset, self.to_y_up * rotation)
        } else {
            Transform::rigid(position, rotation)
        }
    }

    /// Every joint's local transform in a frame. An empty frame gives the offsets alone.
    pub fn locals(&self, frame: &[f32]) -> Vec<Transform> {
        self.values_by_joint(frame).map(|(joint, values)| self.local(joint, values)).collect()
    }

    /// The local transforms of the pose in which no joint is rotated. An offset that is only a placeholder is replaced
    /// by the joint's position in the first frame.
    pub fn offset_pose(&self) -> Vec<Transform> {
        let mut locals = self.locals(&[]);
        let first_frame = self.locals(self.first_frame());
        for ((local, animated), joint) in locals.iter_mut().zip(first_frame).zip(&self.bvh.joints) {
            let offset = Vec3::from(local.translation);
            let position = Vec3::from(animated.translation);
            if joint.parent.is_some() && offset.distance(position) > OFFSET_TOLERANCE * position.length() {
                local.translation = animated.translation;
            }
        }
        locals
    }

    /// Forward kinematics: each joint's model-space matrix.
    pub fn model_matrices(&self, locals: &[Transform]) -> Vec<Affine3A> {
        let mut matrices = vec![Affine3A::IDENTITY; locals.len()];
        self.tree.to_model(locals, &mut matrices);
        matrices
    }

    /// The skeleton with `locals` as its rest pose. Fails if it is past the load limits.
    pub fn hierarchy(&self, locals: &[Transform]) -> Result<Hierarchy> {
        let bone =
            |(joint, &rest): (&BvhJoint, &Transform)| RigBone { name: joint.name.clone(), parent: joint.parent, rest };
        self.limits.hierarchy(self.bvh.joints.iter().zip(locals).map(bone).collect())
    }

    /// The skeleton posed as in the first frame, which looks like a body even when the offsets do not.
    pub fn first_frame_hierarchy(&self) -> Result<Hierarchy> {
        self.hierarchy(&self.locals(self.first_frame()))
    }

    /// All the frames as one clip. `bones` are the model's bones, with the rest pose that was chosen for them.
    pub fn to_clip(&self, bones: &[RigBone]) -> Clip {
        let bvh = self.bvh;
        let times: Vec<f32> = (0..bvh.frames().len()).map(|frame| frame as f32 * bvh.frame_time).collect();
        let mut clip = Clip::default();
        if times.is_empty() {
            return clip;
        }
        let mut first_channel = 0;
        for (bone, joint) in (0..).zip(&bvh.joints) {
            let locals = || bvh.frames().map(|frame| self.local(joint, &frame[first_channel..]));
            if joint.has_position_channel() {
                let values: Vec<f32> = locals().flat_map(|local| local.translation).collect();
                clip.push(Target::Translation(bone), Interpolation::Linear, &times, &values);
            }
            if joint.has_rotation_channel() {
                let values: Vec<f32> = locals().flat_map(|local| local.rotation).collect();
                clip.push(Target::Rotation(bone), Interpolation::Linear, &times, &values);
            } else {
                // Straightening the rest pose may have rotated this joint. One key restores the file's rotation.
                let file_rotation = self.local(joint, &[]).rotation;
                if bones[bone as usize].rest.rotation != file_rotation {
                    clip.push(Target::Rotation(bone), Interpolation::Step, &[0.0], &file_rotation);
                }
            }
            first_channel += joint.channels.len();
        }
        clip
    }
}
