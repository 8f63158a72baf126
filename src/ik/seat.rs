//! Finds where a seat puts a body's hips and feet, and how it moves the user's view there.
//!
//! The user may stand anywhere and face any way. So sitting down moves the whole play space, until their head is where
//! the seated avatar's is. From then on the head and the hands move as the user's do.

use glam::{Quat, Vec3, vec3};

use super::ground::Ground;
use super::shape::volumes::BodyShape;
use super::tracking::IkTarget;
use crate::math::{Transform, heading_vector, wrap_angle, yaw};
use crate::skeleton::HumanBone::{Head, Hips, LeftUpperLeg};
use crate::skeleton::{Humanoid, Side};

/// The direction of a seated left thigh, in the seat's axes: forward, and a little outward and down.
const THIGH_DIRECTION: Vec3 = vec3(0.1, -0.08, 0.99);
/// On a low seat, the fraction of the distance that would keep the thigh level by which the foot slides forward. The
/// knee rises for the rest, as a person's does.
const FOOT_SLIDE: f32 = 0.6;

/// A seat in the model's space and size.
pub(crate) struct ModelSeat {
    pub pose: Transform,
    /// Whether the pose is of what the thighs rest on, and not of the hips' joint.
    pub is_surface: bool,
    /// Whether sitting down also rotates the play space to face the way that the seat does.
    pub turns_view: bool,
    /// The seat's blend weight, which goes from 0 to 1 as the body sits down.
    pub weight: f32,
}

/// Where the user's head was as they sat down.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SeatEntry {
    head: Vec3,
    /// The head's yaw, in radians.
    heading: f32,
    /// The yaw from that heading to the seat's. It is unwrapped from frame to frame, so that a rotation near π keeps
    /// its direction.
    yaw_to_seat: f32,
}

impl SeatEntry {
    /// The entry of a user whose head is tracked.
    pub fn of_user(head: &IkTarget) -> Self {
        Self { head: head.point(), heading: yaw(heading_vector(head.quat().unwrap_or_default())), yaw_to_seat: 0.0 }
    }

    /// The entry of an animated body, which stands on its root and faces forward.
    pub fn of_animation(humanoid: &Humanoid) -> Self {
        Self { head: humanoid.positions[Head], heading: 0.0, yaw_to_seat: 0.0 }
    }
}

/// A seated body in one frame, in model space.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SeatedPose {
    /// The seat's blend weight, from 0 to 1.
    pub weight: f32,
    /// The transform that moves the play space onto the seat.
    pub view_offset: Transform,
    pub(super) hips: Transform,
    /// Where the hips would be under the view, which on the way down is higher than the seat.
    pub(super) hips_under_view: Vec3,
    /// The poses of the left and the right ankle.
    pub(super) feet: [Transform; 2],
}

impl SeatedPose {
    /// Poses a body on `seat`, and updates the unwrapped yaw in `entry`.
    pub fn new(
        seat: &ModelSeat,
        humanoid: &Humanoid,
        shape: &BodyShape,
        ground: &[Ground; 2],
        entry: &mut SeatEntry,
    ) -> Self {
        let rest = &humanoid.positions;
        let rotation = seat.pose.quat();
        let weight = seat.weight;
        let mut hips = seat.pose.position();
        if seat.is_surface && humanoid.present[LeftUpperLeg] {
            let thigh_radius = shape.legs[0].hip_radius.midpoint(shape.legs[0].knee_radius);
            hips.y += rest[Hips].y - rest[LeftUpperLeg].y + thigh_radius;
        }
        let head = hips + rotation * (rest[Head] - rest[Hips]);
        let heading = yaw(heading_vector(rotation));
        if seat.turns_view {
            entry.yaw_to_seat += wrap_angle(heading - entry.heading - entry.yaw_to_seat);
        }
        let view = entry.head.lerp(head, weight);
        let view_rotation = Quat::from_rotation_y(entry.yaw_to_seat * weight);

        // While the body sits down, the seat is taken to be under the view, so that the body only has to lower itself.
        let remaining_rotation = Quat::from_rotation_y(entry.yaw_to_seat * (weight - 1.0));
        let hips =
            Transform::rigid(view.with_y(head.y) + remaining_rotation * (hips - head), remaining_rotation * rotation);
        let forward = remaining_rotation * Quat::from_rotation_y(heading);
        Self {
            weight,
            view_offset: Transform::rigid(view - view_rotation * entry.head, view_rotation),
            hips,
            hips_under_view: hips.position() + Vec3::Y * (view.y - head.y),
            feet: Side::BOTH.map(|side| seated_ankle(humanoid, side, &hips, forward, &ground[side as usize])),
        }
    }

    /// Returns a tracked joint's pose, moved with the play space.
    pub fn move_with_view(&self, joint: IkTarget) -> IkTarget {
        let rotation = joint.quat().map(|rotation| (self.view_offset.quat() * rotation).into());
        IkTarget { position: self.view_offset.transform_point(joint.point()).into(), rotation }
    }
}

/// The pose of a seated ankle. The shin hangs from the knee, and slides forward if the ground is in its way.
fn seated_ankle(humanoid: &Humanoid, side: Side, hips: &Transform, forward: Quat, ground: &Ground) -> Transform {
    let rest = &humanoid.positions;
    let [upper_leg, lower_leg, foot, _] = side.leg();
    let [thigh, shin] = [lower_leg, foot].map(|bone| humanoid.offset(bone).length());
    let knee = hips.transform_point(rest[upper_leg] - rest[Hips]) + forward * (THIGH_DIRECTION * side.mirror()) * thigh;
    let min_ankle_height = ground.height_at(knee) + rest[foot].y - humanoid.proportions.sole_height;
    let drop = (knee.y - min_ankle_height).min(shin).max(0.0);
    let slide = FOOT_SLIDE * (shin * shin - drop * drop).max(0.0).sqrt();
    Transform::rigid(knee + forward * vec3(0.0, -drop, slide), forward)
}
