//! Converts a standing rest pose of any kind (A-pose, bent limbs, another heading) into a T-pose facing +Z.
//!
//! From the hips outward, each bone is rotated by the shortest arc until it points along its axis in the T-pose.

use glam::{Quat, Vec3};

use super::body_pose::RIGHT_LEFT_PAIRS;
use super::{Hierarchy, HumanBone, HumanoidMap, Side};
use crate::math::{MIN_LENGTH, Transform, rotation_from_y_z, shortest_arc};

/// A body within this many radians of an axis is taken to stand along it, so that a slight lean is kept.
const SNAP_ANGLE: f32 = 0.6;

/// Legs closer to vertical than this many radians are the rig's natural stance, and are left alone.
const STANCE_ANGLE: f32 = 0.14;

struct Straightener<'a> {
    hierarchy: &'a Hierarchy,
    map: &'a HumanoidMap,
    locals: Vec<Transform>,
}

/// The local transforms of the T-pose, from those of a standing pose.
pub(crate) fn straighten(hierarchy: &Hierarchy, map: &HumanoidMap, locals: Vec<Transform>) -> Vec<Transform> {
    let mut body = Straightener { hierarchy, map, locals };
    body.face_forward();
    for side in Side::BOTH {
        body.straighten_arm(side);
        body.straighten_leg(side);
    }
    body.locals
}

impl Straightener<'_> {
    /// The model-space vector from one joint to another. `None` if either is not mapped, or if they coincide.
    fn between(&self, from: HumanBone, to: HumanBone) -> Option<Vec3> {
        let position = |bone| Some(self.hierarchy.model_matrix(&self.locals, Some(self.map.get(bone)?)).translation);
        Some(Vec3::from(position(to)? - position(from)?)).filter(|span| span.length() > MIN_LENGTH)
    }

    /// Applies a model-space rotation to a bone, if the rig has it.
    fn rotate(&mut self, human: HumanBone, rotation: Quat) {
        if let Some(bone) = self.map.get(human) {
            let parent = self.hierarchy.model_rotation(&self.locals, self.hierarchy.parent(bone));
            let local = &mut self.locals[bone as usize];
            local.rotation = (parent.inverse() * rotation * parent * local.quat()).normalize().into();
        }
    }

    /// Rotates the hips so that the body stands along +Y and faces +Z.
    fn face_forward(&mut self) {
        use HumanBone::*;
        let left = RIGHT_LEFT_PAIRS.into_iter().find_map(|(right, left)| self.between(right, left));
        if let (Some(up), Some(left)) = (self.between(Hips, Head).map(snap_to_axis), left.map(snap_to_axis)) {
            self.rotate(Hips, rotation_from_y_z(up, left.cross(up)).inverse());
        }
    }

    /// Points an arm and its fingers, except the thumb, straight outward, with the palm down.
    fn straighten_arm(&mut self, side: Side) {
        let [_, upper, lower, hand] = side.arm();
        let outward = Vec3::X * side.sign();
        for (bone, next) in [(upper, lower), (lower, hand)] {
            if let Some(along) = self.between(bone, next) {
                self.rotate(bone, shortest_arc(along, outward));
            }
        }
        let [index, middle, ring, little] = [1, 2, 3, 4].map(|finger| side.finger(finger)[0]);
        if let Some(along) = self.between(hand, middle) {
            // With the palm down, the index finger is in front.
            let front = self.between(little, index).or_else(|| self.between(ring, index));
            let palm_down =
                front.map(|front| rotation_from_y_z(outward, Vec3::Z) * rotation_from_y_z(along, front).inverse());
            self.rotate(hand, palm_down.unwrap_or_else(|| shortest_arc(along, outward)));
        }
        for [first, second, third] in (1..5).map(|finger| side.finger(finger)) {
            for (bone, next) in [(first, second), (second, third)] {
                if let Some(along) = self.between(bone, next) {
                    self.rotate(bone, shortest_arc(along, outward));
                }
            }
        }
    }

    fn straighten_leg(&mut self, side: Side) {
        let [upper, lower, foot, _] = side.leg();
        let mut total_rotation = Quat::IDENTITY;
        for (bone, next) in [(upper, lower), (lower, foot)] {
            if let Some(along) = self.between(bone, next).filter(|along| along.angle_between(-Vec3::Y) > STANCE_ANGLE) {
                let rotation = shortest_arc(along, -Vec3::Y);
                self.rotate(bone, rotation);
                total_rotation = rotation * total_rotation;
            }
        }
        // The sole was level at rest, so the foot undoes the leg's rotation.
        self.rotate(foot, total_rotation.inverse());
    }
}

/// The axis that is within [`SNAP_ANGLE`] of `direction`, or else the direction itself.
fn snap_to_axis(direction: Vec3) -> Vec3 {
    let axes = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
    axes.into_iter().find(|axis| axis.angle_between(direction) < SNAP_ANGLE).unwrap_or(direction)
}
