//! What arms and legs share: two-bone IK with a soft reach, a steadied bend, and a pole that cannot flip.

use glam::{Quat, Vec3, vec3};

use super::body::Body;
use super::tracking::TrackerRole;
use super::two_bone::{self, Bend};
use crate::math::{TINY, angle_about, approach, arc, frame, perpendicular, smoothstep, wrapped};
use crate::skeleton::{HumanBone, Side};

/// How a kind of limb bends.
///
/// It has a typical direction, and a pole toward which its middle joint then points, both for the left side in the
/// trunk's axes. Other directions carry the pole along the shortest arc from that one. This is smooth everywhere except
/// straight opposite, which lies through the body. `tools/train_body.py` has the same directions.
pub(super) struct LimbKind {
    direction: Vec3,
    pole: Vec3,
    /// Where its end goes as it flexes in the T-pose.
    flexes_toward: Vec3,
    /// Radians.
    max_flex: f32,
    /// The last fraction of its reach, over which it eases into being straight.
    pub softness: f32,
    /// The fraction of its reach by which its end may miss, and the seconds for which, to keep its middle joint steady.
    tolerance: f32,
    steadying_seconds: f32,
}

pub(super) const ARM: LimbKind = LimbKind {
    direction: vec3(0.55, -0.25, 0.8),
    pole: vec3(0.35, -0.8, -0.5),
    flexes_toward: Vec3::Z,
    max_flex: 2.7,
    softness: 0.012,
    tolerance: 0.008,
    steadying_seconds: 0.04,
};

pub(super) const LEG: LimbKind = LimbKind {
    direction: vec3(0.1, -0.85, 0.5),
    pole: vec3(0.12, 0.5, 0.85),
    flexes_toward: Vec3::NEG_Z,
    max_flex: 2.8,
    softness: 0.003,
    tolerance: 0.004,
    steadying_seconds: 0.015,
};

/// What a limb gains while its end is uncertain: softness, tolerance, seconds of steadying, and steadied bend.
const UNSURE_SOFTNESS: f32 = 0.1;
const UNSURE_TOLERANCE: f32 = 0.05;
const UNSURE_SECONDS: f32 = 0.04;
const UNSURE_BEND: f32 = 0.3;
/// The bend is steadied not at all above the first of these, and fully below the second.
const FREE_BEND: f32 = 0.5;
const STEADIED_BEND: f32 = 0.1;
/// The most radians of flex that a host's limit counts for.
const FULLY_FOLDED: f32 = 3.1;

/// What a tracked middle joint's hinge and the natural pole count for, beside its position in lengths of the lower bone.
const HINGE_WEIGHT: f32 = 0.04;
const NATURAL_POLE_WEIGHT: f32 = 0.01;
/// The most radians by which its tracker swivels it, in all and in a second.
const MAX_TRACKED_SWIVEL: f32 = 2.0;
const MAX_SWIVEL_SPEED: f32 = 15.0;

impl LimbKind {
    /// The unit axis about which it flexes in the T-pose, given one of its bones there.
    pub fn rest_hinge(&self, bone: Vec3) -> Vec3 {
        bone.cross(self.flexes_toward).normalize_or_zero()
    }

    /// The natural side of the middle joint, for a limb along the unit vector `axis`.
    pub fn natural_pole(&self, side: Side, trunk: Quat, axis: Vec3) -> Vec3 {
        let carried = arc(trunk * (self.direction * side.mirror()), axis);
        perpendicular(axis, carried * (trunk * (self.pole * side.mirror())))
    }
}

/// A fraction of full reach, which nears 1 smoothly over the last `softness` and never passes it.
pub(super) fn softened(reach: f32, softness: f32) -> f32 {
    let over = reach - (1.0 - softness);
    if over > 0.0 { 1.0 - softness * (-over / softness).exp() } else { reach }
}

/// What a limb remembers.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct LimbState {
    /// The sine of half its flex.
    bend: Option<f32>,
    /// The radians by which a tracker swivels its middle joint.
    tracked_swivel: f32,
}

/// One arm or leg of a body.
pub(super) struct Limb {
    kind: &'static LimbKind,
    /// The upper bone, the lower bone, and the hand or foot.
    bones: [HumanBone; 3],
    pub lengths: [f32; 2],
    /// The least and the greatest distance from its root to its end that its joint's limits allow.
    pub shortest: f32,
    longest: f32,
}

impl Limb {
    /// `stretch` is the fraction by which it is longer than the rig's.
    pub fn new(body: &Body<'_>, kind: &'static LimbKind, bones: [HumanBone; 3], stretch: f32) -> Self {
        let lengths = [bones[1], bones[2]].map(|bone| body.scene.humanoid.offset(bone).length() * (1.0 + stretch));
        let [upper, lower] = lengths;
        let span_at = |flex: f32| {
            let cosine = flex.clamp(0.0, FULLY_FOLDED).cos();
            (upper * upper + lower * lower + 2.0 * upper * lower * cosine).max(0.0).sqrt()
        };
        let limits = body.constraint(bones[1]);
        let shortest = span_at(limits.map_or(kind.max_flex, |limits| limits.max_angle[0]));
        let longest = limits.map_or(upper + lower, |limits| span_at(limits.min_angle[0]));
        Self { kind, bones, lengths, shortest, longest }
    }

    pub fn length(&self) -> f32 {
        (self.lengths[0] + self.lengths[1]).max(TINY)
    }

    /// Bends it to span `reach`, with its middle joint toward `pole` unless that joint's own tracker says otherwise.
    pub fn bend(&self, body: &Body<'_>, reach: Vec3, pole: Vec3, state: &mut LimbState) -> Bend {
        let (axis, doubt) = (reach.normalize_or(Vec3::NEG_Y), self.doubt(body));
        let fraction = softened(reach.length() / self.length(), self.kind.softness + UNSURE_SOFTNESS * doubt);
        let distance = self.steadied(fraction, doubt, body.scene.dt, state) * self.length();
        let pole = self.tracked_pole(body, axis, perpendicular(axis, pole), state);
        two_bone::bend(self.lengths, axis * distance.min(self.longest).max(self.shortest), pole)
    }

    /// Gives its two bones the rotations of a bend.
    pub fn write(&self, bend: &Bend, body: &mut Body<'_>) {
        let [upper, lower, end] = self.bones;
        for (bone, next, direction) in [(upper, lower, bend.middle), (lower, end, bend.end - bend.middle)] {
            let rest = body.scene.humanoid.offset(next);
            let at_rest = frame(rest, rest.cross(self.kind.flexes_toward));
            body.rotations[bone] = frame(direction, bend.hinge) * at_rest.inverse();
        }
    }

    /// From 0 to 1. While its tracker fades, or the head is lost, nobody knows where the end should be.
    fn doubt(&self, body: &Body<'_>) -> f32 {
        let trackers = body.scene.trackers;
        let tracker = TrackerRole::of(self.bones[2]).map(|role| trackers[role]).unwrap_or_default();
        let fading = 4.0 * tracker.weight * (1.0 - tracker.weight);
        fading.max(tracker.staleness * tracker.weight).max(trackers[TrackerRole::Head].staleness)
    }

    /// Near straight, a millimetre of reach is a centimetre at the middle joint. So there the bend is smoothed, as far
    /// as a small error at the end allows. It takes and returns a fraction of full reach.
    fn steadied(&self, reach: f32, doubt: f32, dt: f32, state: &mut LimbState) -> f32 {
        // The reach is the cosine of half the flex, and the bend its sine.
        let complement = |value: f32| (1.0 - value * value).max(0.0).sqrt();
        let wanted = complement(reach);
        let before = state.bend.unwrap_or(wanted);
        let straightness = smoothstep(FREE_BEND + UNSURE_BEND * doubt, STEADIED_BEND, before.min(wanted));
        let seconds = (self.kind.steadying_seconds + UNSURE_SECONDS * doubt) * straightness;
        let smoothed = before + (wanted - before) * approach(dt, seconds);

        let tolerance = self.kind.tolerance + UNSURE_TOLERANCE * doubt;
        let (least, most) = (complement((reach + tolerance).min(1.0)), complement((reach - tolerance).max(0.0)));
        complement(*state.bend.insert(smoothed.clamp(least, most)))
    }

    fn tracked_pole(&self, body: &Body<'_>, axis: Vec3, pole: Vec3, state: &mut LimbState) -> Vec3 {
        let [upper, lower, end] = self.bones;
        let tracker = TrackerRole::of(lower).map(|role| body.scene.trackers[role]).unwrap_or_default();
        if tracker.weight == 0.0 {
            state.tracked_swivel = 0.0;
            return pole;
        }
        // Its position says little while the limb is straight, so its hinge has a say too.
        let rest = body.scene.humanoid.offset(end);
        let hinge = tracker.rotation.map_or(Vec3::ZERO, |rotation| rotation * self.kind.rest_hinge(rest));
        let offset = (tracker.position - body.position(upper)) / rest.length().max(TINY);
        let toward = offset + HINGE_WEIGHT * axis.cross(hinge) + NATURAL_POLE_WEIGHT * pole;

        // Counted on from the last frame, and held to what a shoulder or a hip can do, it cannot flip.
        let (last, angle) = (state.tracked_swivel, angle_about(axis, pole, toward));
        let angle = (last + wrapped(angle - last)).clamp(-MAX_TRACKED_SWIVEL, MAX_TRACKED_SWIVEL);
        let max_change = if body.scene.is_first { f32::INFINITY } else { MAX_SWIVEL_SPEED * body.scene.dt };
        state.tracked_swivel += (angle - last).clamp(-max_change, max_change);
        Quat::from_axis_angle(axis, state.tracked_swivel * tracker.weight) * pole
    }
}
