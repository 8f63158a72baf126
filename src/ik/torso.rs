//! Solves the hips, the spine and the head.
//!
//! The spine starts in the posture's shape, corrected toward a tracked chest. Untracked hips then simply hang from the
//! head by forward kinematics. Between tracked hips and the head, the spine is bent by IK (`spine`), and `SpineLock`
//! says which end takes any error that is left.

use glam::{FloatExt, Quat, Vec3};

use super::body::{SolverBody, TRUNK};
use super::config::SpineLock;
use super::spine::{MIN_SPINE_FRACTION, SpineChain};
use super::tracking::TrackerRole;
use crate::math::{shortest_arc, smoothing_weight, soft_positive};
use crate::skeleton::HumanBone::{self, *};

/// The bones between the hips and the head, from the bottom up.
const SPINE: [HumanBone; 4] = [Spine, Chest, UpperChest, Neck];
/// The fraction of a chest tracker's correction that each of those bones takes. It falls off on both sides of the
/// chest, to keep the curve smooth.
const CHEST_WEIGHTS: [f32; 4] = [0.5, 0.8, 1.0, 0.5];
/// The fraction of that correction that untracked hips take, since they mostly rotate with the chest.
const HIPS_FOLLOW_CHEST: f32 = 0.6;
/// The weight of the neck's present direction, against the line from a tracked chest to the head. That line is short,
/// and so noisy.
const NECK_STEADYING: f32 = 0.2;

/// The least height of an untracked hips joint above the floor, in leg lengths, which allows for the flesh around it.
const HIPS_CLEARANCE: f32 = 0.08;
/// The hips' horizontal offset from the head, in torso lengths, below which the trunk swings only in part. Hips right
/// under the head have no side to swing to.
const FULL_SWING_OFFSET: f32 = 0.3;

/// The least fraction of its chord to which a spine bends with both ends locked. It is low, since neither end may give
/// way.
const MIN_LOCKED_SPINE_FRACTION: f32 = 0.5;
/// The most by which the filtered length of the spine's chord may lag, in torso lengths. It is enough to hide noise but
/// not motion.
const CHORD_TOLERANCE: f32 = 0.015;
/// The time constant in seconds of that filter.
const CHORD_SECONDS: f32 = 0.04;

/// The most that a lean raises the hips above their standing height, in leg lengths. The heels can make up that much.
const MAX_TIPTOE_RISE: f32 = 0.03;
/// The margin in leg lengths over which that limit eases in.
const TIPTOE_ONSET: f32 = 0.02;

/// Poses the trunk and the head. `chord` carries the filtered distance from the base of the spine to the head between
/// frames.
pub(super) fn solve_torso(body: &mut SolverBody<'_>, chord: &mut Option<f32>) {
    let trackers = body.context.trackers;
    let lock = body.context.config.lock;
    let head = trackers[TrackerRole::Head].position;
    let hips = trackers[TrackerRole::Hips];
    apply_posture(body);
    follow_chest(body, head);
    swing_hips_off_floor(body, head, 1.0 - hips.weight);

    // The hips are still at the origin here, so the head's position is its offset from them.
    body.hips = hips.blend_position(head - body.position(Head));
    if hips.weight > 0.0 {
        bend_spine(body, head, chord);
    } else {
        *chord = None;
    }
    body.constrain(&[Spine, Chest, UpperChest, Neck, Head]);

    let head_error = head - body.position(Head);
    let hips_lock_weight = if lock == SpineLock::Head { 0.0 } else { hips.weight };
    body.hips += head_error * (1.0 - hips_lock_weight);
    if lock == SpineLock::Both {
        body.stretch.spine = head_error * hips_lock_weight;
    }
}

/// Moves the head's joint by `offset`, mostly by leaning the trunk about the hips.
pub(super) fn lean_head_by(body: &mut SolverBody<'_>, offset: Vec3) {
    let context = body.context;
    let anchor = body.position(Head);
    let head = anchor + offset;
    let lean = shortest_arc(anchor - body.hips, head - body.hips);
    body.rotate(&TRUNK, lean);
    body.stretch.spine = lean * body.stretch.spine;

    // The remainder lies along the trunk, and moves the hips, but not so high that the feet would leave the floor.
    let remainder = head - body.position(Head);
    let standing = context.floor + context.humanoid.positions[Hips].y - context.proportions.sole_height
        + MAX_TIPTOE_RISE * context.proportions.leg_length;
    let excess = |height: f32| soft_positive(height - standing, TIPTOE_ONSET * context.proportions.leg_length);
    let too_high = (excess(body.hips.y + remainder.y) - excess(body.hips.y)).max(0.0);
    body.hips += remainder - Vec3::Y * too_high;
}

/// Sets the rotations of the hips, the spine and the head from the posture and their trackers.
fn apply_posture(body: &mut SolverBody<'_>) {
    let hips = body.context.trackers[TrackerRole::Hips].blend_rotation(body.posture.hips);
    body.rotations[Hips] = hips;
    body.rotations[Head] = body.context.head_rotation();
    // In a rig with fewer spine bones, each covers more of the back, and the highest must still carry the shoulders.
    let [low, middle, high, neck] = body.posture.spine;
    let spine = match body.context.humanoid.chest() {
        UpperChest => body.posture.spine,
        Chest => [low.midpoint(middle), high, high, neck],
        _ => [middle.midpoint(high), high, high, neck],
    };
    for (bone, rotation) in SPINE.into_iter().zip(spine) {
        body.rotations[bone] = hips * Quat::from_scaled_axis(rotation);
    }
}

/// Rotates the spine toward the chest's tracker, and aims the neck from there at `head`.
fn follow_chest(body: &mut SolverBody<'_>, head: Vec3) {
    let tracker = body.context.trackers[TrackerRole::Chest];
    let humanoid = body.context.humanoid;
    if tracker.weight == 0.0 {
        return;
    }
    let chest = humanoid.chest();
    let correction = tracker.blend_rotation(body.rotations[chest]) * body.rotations[chest].inverse();
    let hips_weight = HIPS_FOLLOW_CHEST * (1.0 - body.context.trackers[TrackerRole::Hips].weight);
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
        let to_head = head - tracker.position - body.rotations[chest] * humanoid.offset(Neck);
        body.rotate(&[Neck], shortest_arc(neck, neck.lerp(to_head + NECK_STEADYING * neck, tracker.weight)));
    }
}

/// Swings the trunk about the head, by `weight` of the rotation that would keep the hips joint out of the floor.
/// `body.hips` must still be at the origin.
fn swing_hips_off_floor(body: &mut SolverBody<'_>, head: Vec3, weight: f32) {
    let proportions = body.context.proportions;
    let head_to_hips = -body.position(Head);
    let max_drop = (head.y - body.context.floor - HIPS_CLEARANCE * proportions.leg_length).max(0.0);
    if !proportions.has_legs || -head_to_hips.y <= max_drop {
        return;
    }
    let horizontal = head_to_hips.with_y(0.0);
    let direction = horizontal / horizontal.length().max(FULL_SWING_OFFSET * proportions.torso_length);
    let distance = (head_to_hips.length_squared() - max_drop * max_drop).max(0.0).sqrt();
    let swing = shortest_arc(head_to_hips, (direction * distance).with_y(-max_drop));
    body.rotate(&TRUNK, Quat::IDENTITY.slerp(swing, weight));
}

/// Bends the spine as little as will bring the head to `target`, while the hips stay fixed.
fn bend_spine(body: &mut SolverBody<'_>, target: Vec3, last_chord: &mut Option<f32>) {
    let spine = SpineChain::new(body.context.humanoid, body.context.trackers[TrackerRole::Chest].weight);
    let to_head = target - body.position(spine.base());

    // A nearly straight spine would turn noise in this distance into much larger bends.
    let distance = to_head.length();
    let tolerance = CHORD_TOLERANCE * body.context.proportions.torso_length;
    let smoothed = last_chord.unwrap_or(distance).lerp(distance, smoothing_weight(body.context.dt, CHORD_SECONDS));
    let smoothed = smoothed.clamp(distance - tolerance, distance + tolerance);
    *last_chord = Some(smoothed);
    let min_fraction =
        if body.context.config.lock == SpineLock::Both { MIN_LOCKED_SPINE_FRACTION } else { MIN_SPINE_FRACTION };
    spine.bend(to_head, smoothed, min_fraction, &mut body.rotations);
}
