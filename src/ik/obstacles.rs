//! The body's volumes where this frame has put them, as what an arm must stay out of.

use glam::{Mat3A, Vec3, Vec3A};

use super::body::Body;
use super::shape::rings::{Contact, RingStack};
use super::tracking::TrackerRole;
use crate::math::{TINY, smoothstep};
use crate::skeleton::HumanBone::{self, Head, Hips};
use crate::skeleton::Side;

/// Takes points into the T-pose as if they moved with one bone.
#[derive(Clone, Copy)]
struct BoneFrame {
    position: Vec3A,
    rest: Vec3A,
    inverse: Mat3A,
}

impl BoneFrame {
    fn of(body: &Body<'_>, bone: HumanBone) -> Self {
        Self {
            position: body.position(bone).into(),
            rest: body.scene.humanoid.positions[bone].into(),
            inverse: Mat3A::from_quat(body.rotations[bone].inverse()),
        }
    }

    fn to_rest(self, point: Vec3) -> Vec3A {
        self.rest + self.inverse * (Vec3A::from(point) - self.position)
    }

    fn direction_from_rest(&self, direction: Vec3) -> Vec3 {
        self.inverse.transpose_mul_vec3(direction)
    }
}

#[derive(Clone, Copy)]
struct Capsule {
    start: Vec3,
    span: Vec3,
    radius: f32,
}

impl Capsule {
    fn contact(&self, point: Vec3, radius: f32) -> Option<Contact> {
        let t = ((point - self.start).dot(self.span) / self.span.length_squared().max(TINY * TINY)).clamp(0.0, 1.0);
        let away = point - self.start - self.span * t;
        let reach = self.radius + radius;
        let touches = away.length_squared() < reach * reach;
        touches.then(|| Contact { depth: reach - away.length(), normal: away.normalize_or(Vec3::Y) })
    }
}

struct Volumes<'a> {
    trunk: &'a RingStack,
    head: &'a RingStack,
    hips_frame: BoneFrame,
    chest_frame: BoneFrame,
    head_frame: BoneFrame,
    /// Only those that are tracked. A hand should not give way to a leg that is a guess.
    thighs: [Option<Capsule>; 2],
}

pub(super) struct Obstacles<'a> {
    volumes: Option<Volumes<'a>>,
    floor: Option<f32>,
}

impl<'a> Obstacles<'a> {
    /// The trunk and legs have been solved.
    pub fn of(body: &Body<'a>) -> Self {
        let scene = body.scene;
        let volumes = scene.config.avoid_body.then(|| Volumes {
            trunk: &scene.shape.trunk,
            head: &scene.shape.head,
            hips_frame: BoneFrame::of(body, Hips),
            chest_frame: BoneFrame::of(body, scene.humanoid.chest()),
            head_frame: BoneFrame::of(body, Head),
            thighs: Side::BOTH.map(|side| thigh(body, side)),
        });
        Self { volumes, floor: (scene.config.avoid_floor && scene.build.has_legs).then_some(scene.floor) }
    }

    pub fn is_empty(&self) -> bool {
        self.volumes.is_none() && self.floor.is_none()
    }

    pub fn floor_contact(&self, center: Vec3, radius: f32) -> Option<Contact> {
        let depth = self.floor? + radius - center.y;
        (depth > 0.0).then_some(Contact { depth, normal: Vec3::Y })
    }

    /// The deepest contact of a ball with any of them.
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

/// It grows and shrinks with its trackers' weight, so that a hand does not jump when one is lost.
fn thigh(body: &Body<'_>, side: Side) -> Option<Capsule> {
    let ([upper, lower, ..], trackers) = (side.leg(), body.scene.trackers);
    let tracked = trackers[TrackerRole::foot(side)].weight.max(trackers[TrackerRole::knee(side)].weight);
    let weight = tracked * trackers[TrackerRole::Hips].weight;
    (weight > 0.0 && body.has(&[upper, lower])).then(|| Capsule {
        start: body.position(upper),
        span: body.rotations[upper] * body.scene.humanoid.offset(lower),
        radius: body.scene.shape.legs[side as usize].knee * weight,
    })
}

impl Volumes<'_> {
    /// The trunk bends, so a point moves with the hips low down, with the chest high up, and with both in between.
    fn trunk_contact(&self, center: Vec3, radius: f32) -> Option<Contact> {
        let (hips, chest) = (&self.hips_frame, &self.chest_frame);
        let (by_hips, by_chest) = (hips.to_rest(center), chest.to_rest(center));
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
