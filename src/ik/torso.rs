//! Hips, spine and head.
//!
//! Untracked hips hang from the head by the posture's spine. Between tracked hips and the head, the spine is bent.

use glam::{FloatExt, Quat, Vec3};

use super::body::{Body, TRUNK};
use super::config::SpineLock;
use super::spine::{SHORTEST_SPINE, SpineChain};
use super::tracking::TrackerRole;
use crate::math::{approach, arc, soft_positive};
use crate::skeleton::HumanBone::{self, *};

const SPINE: [HumanBone; 4] = [Spine, Chest, UpperChest, Neck];
/// How much of a chest tracker's correction each of those takes, and untracked hips.
const CHEST_WEIGHTS: [f32; 4] = [0.5, 0.8, 1.0, 0.5];
const HIPS_FOLLOW_CHEST: f32 = 0.6;
/// How much the neck keeps its direction, against the line from a tracked chest to the head.
const NECK_STEADYING: f32 = 0.2;

/// The least height of untracked hips, in legs.
const HIPS_CLEARANCE: f32 = 0.08;
/// A trunk whose hips are less than so many torsos to one side of the head swings only in part, having no side to go to.
const FULL_SWING_OFFSET: f32 = 0.3;

/// The least fraction of its length to which a spine bends with both ends locked.
const SHORTEST_LOCKED_SPINE: f32 = 0.5;
/// The fraction of the torso by which the spine's chord may lag, and the seconds for which.
const CHORD_TOLERANCE: f32 = 0.015;
const CHORD_SECONDS: f32 = 0.04;

/// The body rises above its standing height by at most so many legs, which its heels make up, over this onset.
const TIPTOE: f32 = 0.03;
const TIPTOE_ONSET: f32 = 0.02;

/// `chord` is the last frame's distance from the foot of the spine to the head.
pub(super) fn solve_torso(body: &mut Body<'_>, chord: &mut Option<f32>) {
    let (trackers, lock) = (body.scene.trackers, body.scene.config.lock);
    let (head, hips) = (trackers[TrackerRole::Head].position, trackers[TrackerRole::Hips]);
    take_posture(body);
    follow_chest(body, head);
    swing_hips_off_floor(body, head, 1.0 - hips.weight);

    body.hips = hips.position_over(head - body.position(Head));
    if hips.weight > 0.0 {
        bend_spine(body, head, chord);
    } else {
        *chord = None;
    }
    body.constrain(&[Spine, Chest, UpperChest, Neck, Head]);

    let gap = head - body.position(Head);
    let hips_hold = if lock == SpineLock::Head { 0.0 } else { hips.weight };
    body.hips += gap * (1.0 - hips_hold);
    if lock == SpineLock::Both {
        body.stretch.spine = gap * hips_hold;
    }
}

/// Moves the head's joint by `offset`, mostly by leaning the trunk about the hips.
pub(super) fn lean_head_by(body: &mut Body<'_>, offset: Vec3) {
    let (scene, anchor) = (body.scene, body.position(Head));
    let head = anchor + offset;
    let lean = arc(anchor - body.hips, head - body.hips);
    body.rotate(&TRUNK, lean);
    body.stretch.spine = lean * body.stretch.spine;

    // What is left lies along the trunk, and moves the hips. They do not rise so far that the feet would leave the floor.
    let rest = head - body.position(Head);
    let standing = scene.floor + scene.humanoid.positions[Hips].y - scene.build.sole + TIPTOE * scene.build.leg;
    let excess = |height: f32| soft_positive(height - standing, TIPTOE_ONSET * scene.build.leg);
    let too_high = (excess(body.hips.y + rest.y) - excess(body.hips.y)).max(0.0);
    body.hips += rest - Vec3::Y * too_high;
}

fn take_posture(body: &mut Body<'_>) {
    let hips = body.scene.trackers[TrackerRole::Hips].rotation_over(body.posture.hips);
    body.rotations[Hips] = hips;
    body.rotations[Head] = body.scene.head_rotation();
    // Fewer bones cover the same length, and the last of them carries the shoulders.
    let [low, middle, high, neck] = body.posture.spine;
    let spine = match body.scene.humanoid.chest() {
        UpperChest => body.posture.spine,
        Chest => [low.midpoint(middle), high, high, neck],
        _ => [middle.midpoint(high), high, high, neck],
    };
    for (bone, rotation) in SPINE.into_iter().zip(spine) {
        body.rotations[bone] = hips * Quat::from_scaled_axis(rotation);
    }
}

fn follow_chest(body: &mut Body<'_>, head: Vec3) {
    let (tracker, humanoid) = (body.scene.trackers[TrackerRole::Chest], body.scene.humanoid);
    if tracker.weight == 0.0 {
        return;
    }
    let chest = humanoid.chest();
    let correction = tracker.rotation_over(body.rotations[chest]) * body.rotations[chest].inverse();
    let hips_weight = HIPS_FOLLOW_CHEST * (1.0 - body.scene.trackers[TrackerRole::Hips].weight);
    for (bone, weight) in SPINE.into_iter().zip(CHEST_WEIGHTS).chain([(Hips, hips_weight)]) {
        let weight = match bone {
            _ if bone == chest => 1.0,
            Neck => weight,
            _ => weight.max(hips_weight),
        };
        body.rotate(&[bone], Quat::IDENTITY.slerp(correction, weight));
    }
    if body.has(&[Neck]) {
        let neck = body.rotations[Neck] * humanoid.offset(Head);
        let wanted = head - tracker.position - body.rotations[chest] * humanoid.offset(Neck);
        body.rotate(&[Neck], arc(neck, neck.lerp(wanted + NECK_STEADYING * neck, tracker.weight)));
    }
}

/// Swings the trunk about the head, by `weight` of what would keep the hips' joint out of the floor.
fn swing_hips_off_floor(body: &mut Body<'_>, head: Vec3, weight: f32) {
    let (build, hanging) = (body.scene.build, -body.position(Head));
    let drop = (head.y - body.scene.floor - HIPS_CLEARANCE * build.leg).max(0.0);
    if !build.has_legs || -hanging.y <= drop {
        return;
    }
    let level = hanging.with_y(0.0);
    let direction = level / level.length().max(FULL_SWING_OFFSET * build.torso);
    let distance = (hanging.length_squared() - drop * drop).max(0.0).sqrt();
    body.rotate(&TRUNK, Quat::IDENTITY.slerp(arc(hanging, (direction * distance).with_y(-drop)), weight));
}

/// Bends the spine as little as will bring the head to `target`, from hips that stay.
fn bend_spine(body: &mut Body<'_>, target: Vec3, last_chord: &mut Option<f32>) {
    let spine = SpineChain::new(body.scene.humanoid, body.scene.trackers[TrackerRole::Chest].weight);
    let wanted = target - body.position(spine.foot());

    // A nearly straight spine would turn noise in this distance into much larger bends.
    let (distance, tolerance) = (wanted.length(), CHORD_TOLERANCE * body.scene.build.torso);
    let smoothed = last_chord.unwrap_or(distance).lerp(distance, approach(body.scene.dt, CHORD_SECONDS));
    let smoothed = *last_chord.insert(smoothed.clamp(distance - tolerance, distance + tolerance));
    let shortest = if body.scene.config.lock == SpineLock::Both { SHORTEST_LOCKED_SPINE } else { SHORTEST_SPINE };
    spine.bend(wanted, smoothed, shortest, &mut body.rotations);
}
