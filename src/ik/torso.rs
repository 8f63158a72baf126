//! Hips, spine and head.

use glam::{Quat, Vec3};

use super::IkTarget;
use super::body::Body;
use super::fabrik::{Joints, reach_once};
use crate::math::{TINY, arc, saturate};
use crate::skeleton::HumanBone::{self, *};

/// Each spine bone's share of the turn from the hips to the head.
const SPINE: [(HumanBone, f32); 4] = [(Spine, 0.1), (Chest, 0.2), (UpperChest, 0.3), (Neck, 0.6)];

/// Radians of forward lean for each hip height that the head has dropped, and the most that crouching causes.
const CROUCH_LEAN: f32 = 1.3;
const MAX_CROUCH_LEAN: f32 = 0.75;

/// The lowest that untracked hips go, as a share of their standing height. Below that the body tips over.
const LOWEST_HIPS: f32 = 0.18;

/// Where between the hips and the head the body's weight lies.
const BALANCE_POINT: f32 = 0.45;

const SPINE_PASSES: usize = 8;

/// Where untracked feet stand.
pub(super) struct Stance {
    /// What the T-pose's origin becomes, on the floor.
    pub origin: Vec3,
    pub heading: Quat,
}

/// The turn about the vertical. Looking straight down or up, the top of the head gives it.
fn heading(rotation: Quat) -> Quat {
    let (forward, up) = (rotation * Vec3::Z, rotation * Vec3::Y);
    let ahead = forward - up * forward.y * forward.y.abs() * 2.0;
    Quat::from_rotation_y(ahead.x.atan2(ahead.z))
}

impl Body<'_> {
    pub(super) fn solve_torso(&mut self, head: &IkTarget, hips: Option<IkTarget>) -> Stance {
        let hips_turn = hips.and_then(|hips| hips.quat());
        let head_turn = head.quat().or(hips_turn).unwrap_or(Quat::IDENTITY);
        let heading = heading(hips_turn.unwrap_or(head_turn));
        let lean = if hips.is_some() { 0.0 } else { self.lean(head.point().y) };
        self.turns[Hips] = hips_turn.unwrap_or(heading * Quat::from_rotation_x(lean));
        self.turns[Head] = head_turn;
        for (bone, share) in SPINE {
            self.turns[bone] = self.turns[Hips].slerp(head_turn, share);
        }
        if let Some(hips) = hips {
            self.hips = hips.point();
            self.bend_spine(head.point());
        }
        // The wearer sees from the head, so the hips give way when both cannot be met.
        self.hips += head.point() - self.position(Head);

        let rest = &self.humanoid.positions;
        let weight = self.hips.lerp(head.point(), BALANCE_POINT) - heading * rest[Hips].lerp(rest[Head], BALANCE_POINT);
        Stance { origin: weight.with_y(0.0), heading }
    }

    /// The forward lean of a body whose head is at this height.
    fn lean(&self, head_height: f32) -> f32 {
        let (hips, head) = (self.humanoid.positions[Hips], self.humanoid.positions[Head]);
        if !self.has(&[LeftFoot]) && !self.has(&[RightFoot]) {
            return 0.0;
        }
        let crouch = saturate((head.y - head_height) / hips.y.max(TINY));
        let room = saturate((head_height - LOWEST_HIPS * hips.y) / head.distance(hips).max(TINY));
        (crouch * CROUCH_LEAN).min(MAX_CROUCH_LEAN).max(room.acos())
    }

    /// Bends the spine, from hips that stay, until the head meets `target`.
    fn bend_spine(&mut self, target: Vec3) {
        let bones: Joints<HumanBone> =
            [Spine, Chest, UpperChest, Neck, Head].into_iter().filter(|&bone| self.has(&[bone])).collect();
        let before: Joints<Vec3> = bones.iter().map(|&bone| self.position(bone)).collect();
        // Swinging the whole spine first shares out the bend, which the passes alone would put in the neck.
        let swing = arc(before[before.len() - 1] - before[0], target - before[0]);
        let mut points: Joints<Vec3> = before.iter().map(|&point| before[0] + swing * (point - before[0])).collect();
        // Passes along one line never leave it, so a spine with length to spare starts as a parabola with a round back.
        let (span, chord) = (before[before.len() - 1].distance(before[0]), target.distance(before[0]));
        let sag = swing * self.turns[Hips] * Vec3::NEG_Z * (0.375 * span * (span - chord)).max(0.0).sqrt();
        for point in &mut points[1..] {
            let along = saturate(point.distance(before[0]) / span);
            *point = before[0].lerp(*point, saturate(chord / span)) + sag * 4.0 * along * (1.0 - along);
        }
        let spans: Joints<Vec3> = before.windows(2).map(|pair| pair[1] - pair[0]).collect();
        for _ in 0..SPINE_PASSES {
            reach_once(&mut points, &spans, target);
        }
        for (index, &bone) in bones[..bones.len() - 1].iter().enumerate() {
            self.turns[bone] =
                arc(before[index + 1] - before[index], points[index + 1] - points[index]) * self.turns[bone];
        }
    }
}
