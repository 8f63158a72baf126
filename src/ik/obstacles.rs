//! What an arm must stay out of in this frame: the trunk, the head, tracked thighs and the floor.
//!
//! The trunk's and the head's volumes are fitted once, in the T-pose, and never moved. A query instead takes its sphere
//! back into the T-pose by inverse skinning, and brings the contact's normal out again.

use glam::{Mat3A, Vec3, Vec3A};

use super::body::SolverBody;
use super::shape::rings::{Contact, RingStack};
use super::tracking::TrackerRole;
use crate::math::{MIN_LENGTH, smoothstep};
use crate::skeleton::HumanBone::{self, Head, Hips};
use crate::skeleton::Side;

/// A bone's rigid motion away from the T-pose.
#[derive(Clone, Copy)]
struct BoneFrame {
    /// The joint's position now.
    position: Vec3A,
    /// The joint's position in the T-pose.
    rest: Vec3A,
    /// The inverse of the bone's rotation away from the T-pose.
    inverse: Mat3A,
}

impl BoneFrame {
    fn of(body: &SolverBody<'_>, bone: HumanBone) -> Self {
        Self {
            position: body.position(bone).into(),
            rest: body.context.humanoid.positions[bone].into(),
            inverse: Mat3A::from_quat(body.rotations[bone].inverse()),
        }
    }

    /// Takes a point into the T-pose, as if it moved with the bone.
    fn to_rest(self, point: Vec3) -> Vec3A {
        self.rest + self.inverse * (Vec3A::from(point) - self.position)
    }

    fn direction_from_rest(&self, direction: Vec3) -> Vec3 {
        self.inverse.transpose_mul_vec3(direction)
    }
}

/// A thigh in model space.
#[derive(Clone, Copy)]
struct ThighCapsule {
    /// The hip joint.
    start: Vec3,
    /// From the hip joint to the knee.
    span: Vec3,
    radius: f32,
}

impl ThighCapsule {
    /// The contact of a sphere with the thigh, if they overlap.
    fn contact(&self, point: Vec3, radius: f32) -> Option<Contact> {
        let t = ((point - self.start).dot(self.span) / self.span.length_squared().max(MIN_LENGTH * MIN_LENGTH))
            .clamp(0.0, 1.0);
        let away = point - self.start - self.span * t;
        let reach = self.radius + radius;
        let touches = away.length_squared() < reach * reach;
        touches.then(|| Contact { depth: reach - away.length(), normal: away.normalize_or(Vec3::Y) })
    }
}

/// The body's volumes, with the poses of the bones that carry them.
struct PosedVolumes<'a> {
    trunk: &'a RingStack,
    head: &'a RingStack,
    hips_frame: BoneFrame,
    chest_frame: BoneFrame,
    head_frame: BoneFrame,
    /// Only tracked thighs are here, since a hand should not give way to a leg whose pose is a guess.
    thighs: [Option<ThighCapsule>; 2],
}

/// Everything that an arm must stay out of.
pub(super) struct Obstacles<'a> {
    /// `None` if arms may pass through the body.
    volumes: Option<PosedVolumes<'a>>,
    /// The floor's height. `None` if arms may pass through the floor.
    floor: Option<f32>,
}

impl<'a> Obstacles<'a> {
    /// Collects the obstacles of a body whose trunk and legs have been solved.
    pub fn of(body: &SolverBody<'a>) -> Self {
        let context = body.context;
        let volumes = context.config.avoid_body.then(|| PosedVolumes {
            trunk: &context.shape.trunk,
            head: &context.shape.head,
            hips_frame: BoneFrame::of(body, Hips),
            chest_frame: BoneFrame::of(body, context.humanoid.chest()),
            head_frame: BoneFrame::of(body, Head),
            thighs: Side::BOTH.map(|side| thigh(body, side)),
        });
        Self { volumes, floor: (context.config.avoid_floor && context.proportions.has_legs).then_some(context.floor) }
    }

    pub fn is_empty(&self) -> bool {
        self.volumes.is_none() && self.floor.is_none()
    }

    /// The contact of a sphere with the floor alone.
    pub fn floor_contact(&self, center: Vec3, radius: f32) -> Option<Contact> {
        let depth = self.floor? + radius - center.y;
        (depth > 0.0).then_some(Contact { depth, normal: Vec3::Y })
    }

    /// The deepest contact of a sphere with any obstacle.
    pub fn contact(&self, center: Vec3, radius: f32) -> Option<Contact> {
        let mut deepest = self.floor_contact(center, radius);
        let Some(volumes) = &self.volumes else { return deepest };
        let mut keep_deeper = |contact: Option<Contact>| {
            if contact.is_some_and(|contact| deepest.is_none_or(|deepest| contact.depth > deepest.depth)) {
                deepest = contact;
            }
        };
        keep_deeper(volumes.trunk_contact(center, radius));
        keep_deeper(volumes.head_contact(center, radius));
        for thigh in volumes.thighs.iter().flatten() {
            keep_deeper(thigh.contact(center, radius));
        }
        deepest
    }
}

/// A tracked thigh's capsule. Its radius is scaled by the trackers' weight, so that a hand does not jump when one is
/// lost.
fn thigh(body: &SolverBody<'_>, side: Side) -> Option<ThighCapsule> {
    let [upper, lower, ..] = side.leg();
    let trackers = body.context.trackers;
    let tracked = trackers[TrackerRole::foot(side)].weight.max(trackers[TrackerRole::knee(side)].weight);
    let weight = tracked * trackers[TrackerRole::Hips].weight;
    (weight > 0.0 && body.has(&[upper, lower])).then(|| ThighCapsule {
        start: body.position(upper),
        span: body.rotations[upper] * body.context.humanoid.offset(lower),
        radius: body.context.shape.legs[side as usize].knee_radius * weight,
    })
}

impl PosedVolumes<'_> {
    /// The contact of a sphere with the trunk. The trunk bends, so the sphere is taken to the T-pose by the hips low
    /// down, by the chest high up, and by a blend in between.
    fn trunk_contact(&self, center: Vec3, radius: f32) -> Option<Contact> {
        let hips = &self.hips_frame;
        let chest = &self.chest_frame;
        let by_hips = hips.to_rest(center);
        let by_chest = chest.to_rest(center);
        let t = smoothstep(hips.rest.y, chest.rest.y, by_hips.y.midpoint(by_chest.y));
        let Contact { depth, normal } = self.trunk.contact(by_hips.lerp(by_chest, t).into(), radius)?;
        let normal = hips.direction_from_rest(normal).lerp(chest.direction_from_rest(normal), t);
        Some(Contact { depth, normal: normal.normalize_or(Vec3::Y) })
    }

    fn head_contact(&self, center: Vec3, radius: f32) -> Option<Contact> {
        let Contact { depth, normal } = self.head.contact(self.head_frame.to_rest(center).into(), radius)?;
        Some(Contact { depth, normal: self.head_frame.direction_from_rest(normal) })
    }
}
