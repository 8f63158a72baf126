//! Where a seat has a body's hips and feet, and how it carries the user's view there.
//!
//! The user may stand anywhere and face any way. So sitting down moves the whole play space, until their head is where the
//! seated avatar's is. From then on the head and the hands move as the user's do.

use glam::{Quat, Vec3, vec3};

use super::ground::Ground;
use super::shape::volumes::BodyShape;
use super::tracking::IkTarget;
use crate::math::{Transform, ahead, wrapped, yaw};
use crate::skeleton::HumanBone::{Head, Hips, LeftUpperLeg};
use crate::skeleton::{Humanoid, Side};

/// The direction of a seated left thigh.
const THIGH: Vec3 = vec3(0.1, -0.08, 0.99);
/// Of the room that a low seat takes from the shin, this fraction is made by sliding the foot forward. The knee rises for the rest.
const FOOT_SLIDE: f32 = 0.6;

/// A seat in the model's space and size.
pub(crate) struct ModelSeat {
    pub pose: Transform,
    /// Whether the pose is of what the thighs rest on, and not of the hips' joint.
    pub is_surface: bool,
    pub turns_view: bool,
    /// From 0 to 1, as the body sits down.
    pub weight: f32,
}

/// Where the user's head was as they sat down.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SeatEntry {
    head: Vec3,
    heading: f32,
    /// From that heading to the seat's. It is counted on from frame to frame, so that half a turn keeps its way round.
    turn: f32,
}

impl SeatEntry {
    pub fn of_user(head: &IkTarget) -> Self {
        Self { head: head.point(), heading: yaw(ahead(head.quat().unwrap_or_default())), turn: 0.0 }
    }

    /// An animation stands on its root.
    pub fn of_animation(humanoid: &Humanoid) -> Self {
        Self { head: humanoid.positions[Head], heading: 0.0, turn: 0.0 }
    }
}

/// A seated body in one frame, in model space.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Seated {
    pub weight: f32,
    /// Takes the play space to where the seat has it.
    pub view_offset: Transform,
    pub(super) hips: Transform,
    /// Where the hips would be under the view, which on the way down is higher than the seat.
    pub(super) hips_under_view: Vec3,
    /// The ankles.
    pub(super) feet: [Transform; 2],
}

impl Seated {
    pub fn new(
        seat: &ModelSeat,
        humanoid: &Humanoid,
        shape: &BodyShape,
        ground: &[Ground; 2],
        entry: &mut SeatEntry,
    ) -> Self {
        let (rest, rotation, weight) = (&humanoid.positions, seat.pose.quat(), seat.weight);
        let mut hips = seat.pose.position();
        if seat.is_surface && humanoid.present[LeftUpperLeg] {
            let thigh_radius = shape.legs[0].hip.midpoint(shape.legs[0].knee);
            hips.y += rest[Hips].y - rest[LeftUpperLeg].y + thigh_radius;
        }
        let (head, heading) = (hips + rotation * (rest[Head] - rest[Hips]), yaw(ahead(rotation)));
        if seat.turns_view {
            entry.turn += wrapped(heading - entry.heading - entry.turn);
        }
        let (view, view_turn) = (entry.head.lerp(head, weight), Quat::from_rotation_y(entry.turn * weight));

        // On the way, the seat is taken to be under the view, so that the body only has to lower itself.
        let turn_left = Quat::from_rotation_y(entry.turn * (weight - 1.0));
        let hips = Transform::rigid(view.with_y(head.y) + turn_left * (hips - head), turn_left * rotation);
        let forward = turn_left * Quat::from_rotation_y(heading);
        Self {
            weight,
            view_offset: Transform::rigid(view - view_turn * entry.head, view_turn),
            hips,
            hips_under_view: hips.position() + Vec3::Y * (view.y - head.y),
            feet: Side::BOTH.map(|side| foot(humanoid, side, &hips, forward, &ground[side as usize])),
        }
    }

    /// A tracked joint, moved with the view.
    pub fn carry(&self, joint: IkTarget) -> IkTarget {
        let rotation = joint.quat().map(|rotation| (self.view_offset.quat() * rotation).into());
        IkTarget { position: self.view_offset.transform_point(joint.point()).into(), rotation }
    }
}

/// The shin hangs from a level thigh, unless the ground is in its way.
fn foot(humanoid: &Humanoid, side: Side, hips: &Transform, forward: Quat, ground: &Ground) -> Transform {
    let (rest, [upper, lower, foot, _]) = (&humanoid.positions, side.leg());
    let [thigh, shin] = [lower, foot].map(|bone| humanoid.offset(bone).length());
    let knee = hips.transform_point(rest[upper] - rest[Hips]) + forward * (THIGH * side.mirror()) * thigh;
    let lowest = ground.height_at(knee) + rest[foot].y - humanoid.build.sole;
    let drop = (knee.y - lowest).min(shin).max(0.0);
    let slide = FOOT_SLIDE * (shin * shin - drop * drop).max(0.0).sqrt();
    Transform::rigid(knee + forward * vec3(0.0, -drop, slide), forward)
}
