//! A BVH file's frames as poses, under one reading of its conventions.

use glam::{Affine3A, Quat, Vec3};

use super::parse::{Bvh, BvhJoint, Channel};
use crate::animation::{Clip, Interpolation, Target};
use crate::error::Result;
use crate::math::Transform;
use crate::model::LoadLimits;
use crate::skeleton::{Hierarchy, RigBone};

/// Most files are in these.
pub(super) const CENTIMETRE: f32 = 0.01;
/// Conventions are judged on at most this many frames, and this many joints' worth of them.
const MAX_SAMPLES: usize = 240;
const MAX_SAMPLED_JOINTS: usize = 1 << 17;
/// An offset that is further than this fraction of the bone from its position channels is a placeholder.
const OFFSET_TOLERANCE: f32 = 0.5;

pub(super) struct Motion<'a> {
    pub bvh: &'a Bvh,
    /// Only its parent links are used.
    pub tree: Hierarchy,
    limits: &'a LoadLimits,
    /// Whether position channels add to a joint's offset, and do not replace it: a root's, and the others'.
    pub roots_add: bool,
    pub joints_add: bool,
    pub metres_per_unit: f32,
    /// Turns the file's up axis to +Y.
    pub to_y_up: Quat,
    /// Metres that are then added to every height.
    pub lift: f32,
}

impl BvhJoint {
    fn moves(&self) -> bool {
        self.channels.iter().any(|channel| matches!(channel, Channel::Position(_)))
    }

    fn rotates(&self) -> bool {
        self.channels.iter().any(|channel| matches!(channel, Channel::Rotation(_)))
    }

    /// In the file's units. With no `values`, it is the offset alone.
    fn local(&self, values: &[f32], adds: bool) -> (Vec3, Quat) {
        let (mut position, mut rotation) = (Vec3::from(self.offset), Quat::IDENTITY);
        for (channel, &value) in self.channels.iter().zip(values) {
            match *channel {
                Channel::Position(axis) => position[axis] = value + if adds { self.offset[axis] } else { 0.0 },
                Channel::Rotation(axis) => rotation *= Quat::from_axis_angle(Vec3::AXES[axis], value.to_radians()),
            }
        }
        (position, rotation)
    }
}

impl<'a> Motion<'a> {
    /// As the most usual conventions have it.
    pub fn new(bvh: &'a Bvh, limits: &'a LoadLimits) -> Result<Self> {
        let mut motion = Self {
            bvh,
            tree: Hierarchy::default(),
            limits,
            roots_add: false,
            joints_add: false,
            metres_per_unit: CENTIMETRE,
            to_y_up: Quat::IDENTITY,
            lift: 0.0,
        };
        motion.tree = motion.hierarchy(&motion.locals(&[]))?;
        // Bones keep their lengths, so values that replace their offsets are near those, and values that add are near 0.
        let (mut from_zero, mut from_offset) = (0.0, 0.0);
        for (joint, values) in
            motion.by_joint(motion.first_frame()).filter(|(joint, _)| joint.parent.is_some() && joint.moves())
        {
            let position = joint.local(values, false).0;
            from_zero += position.length();
            from_offset += position.distance(joint.offset.into());
        }
        motion.joints_add = from_zero < from_offset;
        Ok(motion)
    }

    /// Empty if it has none.
    pub fn first_frame(&self) -> &'a [f32] {
        self.bvh.frames().next().unwrap_or(&[])
    }

    /// Some frames, evenly spread, each with its index.
    pub fn samples(&self) -> impl Iterator<Item = (usize, &'a [f32])> + use<'a> {
        let most = (MAX_SAMPLED_JOINTS / self.bvh.joints.len()).clamp(1, MAX_SAMPLES);
        self.bvh.frames().enumerate().step_by(self.bvh.frames().len().div_ceil(most).max(1))
    }

    fn by_joint<'b>(&self, mut frame: &'b [f32]) -> impl Iterator<Item = (&'a BvhJoint, &'b [f32])> + use<'a, 'b> {
        self.bvh.joints.iter().map(move |joint| (joint, frame.split_off(..joint.channels.len()).unwrap_or(&[])))
    }

    fn local(&self, joint: &BvhJoint, values: &[f32]) -> Transform {
        let is_root = joint.parent.is_none();
        let (position, rotation) = joint.local(values, if is_root { self.roots_add } else { self.joints_add });
        let position = position * self.metres_per_unit;
        if is_root {
            Transform::rigid(self.to_y_up * position + Vec3::Y * self.lift, self.to_y_up * rotation)
        } else {
            Transform::rigid(position, rotation)
        }
    }

    /// An empty frame gives the offsets alone.
    pub fn locals(&self, frame: &[f32]) -> Vec<Transform> {
        self.by_joint(frame).map(|(joint, values)| self.local(joint, values)).collect()
    }

    /// The pose with no rotation. Bones that position channels make have the first frame's lengths.
    pub fn offsets(&self) -> Vec<Transform> {
        let mut locals = self.locals(&[]);
        for ((local, moved), joint) in locals.iter_mut().zip(self.locals(self.first_frame())).zip(&self.bvh.joints) {
            let (offset, position) = (Vec3::from(local.translation), Vec3::from(moved.translation));
            if joint.parent.is_some() && offset.distance(position) > OFFSET_TOLERANCE * position.length() {
                local.translation = moved.translation;
            }
        }
        locals
    }

    /// In model space.
    pub fn matrices(&self, locals: &[Transform]) -> Vec<Affine3A> {
        let mut matrices = vec![Affine3A::IDENTITY; locals.len()];
        self.tree.to_model(locals, &mut matrices);
        matrices
    }

    pub fn hierarchy(&self, locals: &[Transform]) -> Result<Hierarchy> {
        let bone =
            |(joint, &rest): (&BvhJoint, &Transform)| RigBone { name: joint.name.clone(), parent: joint.parent, rest };
        self.limits.hierarchy(self.bvh.joints.iter().zip(locals).map(bone).collect())
    }

    /// The skeleton in its first frame, where it is sure to look like a body.
    pub fn posed_hierarchy(&self) -> Result<Hierarchy> {
        self.hierarchy(&self.locals(self.first_frame()))
    }

    /// `bones` are the model's, at rest.
    pub fn clip(&self, bones: &[RigBone]) -> Clip {
        let bvh = self.bvh;
        let times: Vec<f32> = (0..bvh.frames().len()).map(|frame| frame as f32 * bvh.frame_time).collect();
        let (mut clip, mut first) = (Clip::default(), 0);
        for (bone, joint) in (0..).zip(&bvh.joints).filter(|_| !times.is_empty()) {
            let locals = || bvh.frames().map(|frame| self.local(joint, &frame[first..]));
            if joint.moves() {
                let values: Vec<f32> = locals().flat_map(|local| local.translation).collect();
                clip.push(Target::Translation(bone), Interpolation::Linear, &times, &values);
            }
            if joint.rotates() {
                let values: Vec<f32> = locals().flat_map(|local| local.rotation).collect();
                clip.push(Target::Rotation(bone), Interpolation::Linear, &times, &values);
            }
            // A joint that never turns may have been turned in the rest pose, to make that stand.
            let (rest, fixed) = (bones[bone as usize].rest, self.local(joint, &[]));
            if !joint.rotates() && rest.rotation != fixed.rotation {
                clip.push(Target::Rotation(bone), Interpolation::Step, &[0.0], &fixed.rotation);
            }
            first += joint.channels.len();
        }
        clip
    }
}
