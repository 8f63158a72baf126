//! What arms and legs share: analytic two-bone IK, with three guards against popping.
//!
//! - *Soft IK* shortens the reach exponentially near full extension, so that the limb never snaps straight.
//! - Near straight, a millimetre of reach is a centimetre at the middle joint. So there the bend is low-pass filtered,
//!   as far as a small error at the limb's end allows.
//! - A tracked elbow or knee swivels the pole, with limits on the angle and its speed so that it cannot flip.
//!
//! The first two grow stronger with the *uncertainty* of the limb's end, while its tracker fades in or out.

use glam::{Quat, Vec3, vec3};

use super::body::SolverBody;
use super::tracking::TrackerRole;
use super::two_bone::{self, LimbBend};
use crate::math::{
    MIN_LENGTH, angle_about, perpendicular, rotation_from_y_z, shortest_arc, smoothing_weight, smoothstep, wrap_angle,
};
use crate::skeleton::{HumanBone, Side};

/// The constants that tell an arm from a leg.
///
/// The natural pole is given for one reference direction of the limb, and parallel transport along the shortest arc
/// carries it to any other. That is smooth everywhere except opposite the reference, which lies through the body.
/// `tools/train_body.py` has the same vectors.
pub(super) struct LimbKind {
    /// A typical direction of the left limb's axis, in the trunk's axes.
    reference_direction: Vec3,
    /// The pole of the left limb when it lies in that direction.
    pole: Vec3,
    /// The direction in which the limb's end moves as it flexes from the T-pose.
    flexes_toward: Vec3,
    /// The greatest flex that a person's joint has, in radians.
    max_flex: f32,
    /// The last fraction of full reach, over which soft IK eases the limb into being straight.
    pub softness: f32,
    /// The fraction of full reach by which the end may miss its target while the bend is filtered.
    tolerance: f32,
    /// The time constant in seconds of that filter.
    filter_seconds: f32,
}

/// An arm. The elbow points down and back, and flexes by up to 155 degrees.
pub(super) const ARM: LimbKind = LimbKind {
    reference_direction: vec3(0.55, -0.25, 0.8),
    pole: vec3(0.35, -0.8, -0.5),
    flexes_toward: Vec3::Z,
    max_flex: 2.7,
    softness: 0.012,
    tolerance: 0.008,
    filter_seconds: 0.04,
};

/// A leg. The knee points forward, and flexes by up to 160 degrees. It is eased and filtered less than an arm, since an
/// error there makes a planted foot slide.
pub(super) const LEG: LimbKind = LimbKind {
    reference_direction: vec3(0.1, -0.85, 0.5),
    pole: vec3(0.12, 0.5, 0.85),
    flexes_toward: Vec3::NEG_Z,
    max_flex: 2.8,
    softness: 0.003,
    tolerance: 0.004,
    filter_seconds: 0.015,
};

/// What full uncertainty adds to the softness, as a fraction of full reach. A fading end sweeps quickly through full
/// extension.
const UNCERTAIN_SOFTNESS: f32 = 0.1;
/// What full uncertainty adds to the tolerance, as a fraction of full reach. There is then no true target to miss.
const UNCERTAIN_TOLERANCE: f32 = 0.05;
/// What full uncertainty adds to the filter's time constant, in seconds.
const UNCERTAIN_FILTER_SECONDS: f32 = 0.04;
/// What full uncertainty adds to [`UNFILTERED_BEND`], so that more of the limb's range is filtered.
const UNCERTAIN_BEND: f32 = 0.3;
/// The sine of half the flex (60 degrees of flex) above which the bend is not filtered, since noise is no longer
/// amplified.
const UNFILTERED_BEND: f32 = 0.5;
/// The sine of half the flex (11 degrees of flex) below which the filter has its full time constant.
const FULLY_FILTERED_BEND: f32 = 0.1;
/// The greatest flex in radians that a host's limit can allow. It is just short of π, where the limb's axis would
/// vanish.
const MAX_LIMIT_FLEX: f32 = 3.1;

/// The weight of a tracked middle joint's hinge axis in its pole, against its position in lengths of the lower bone. It
/// decides only when the limb is nearly straight.
const HINGE_WEIGHT: f32 = 0.04;
/// The weight of the untracked pole in the same sum. It decides for a straight limb whose tracker has no rotation.
const NATURAL_POLE_WEIGHT: f32 = 0.01;
/// The greatest swivel in radians that a tracker gives, which is about the range of a shoulder or a hip.
const MAX_TRACKED_SWIVEL: f32 = 2.0;
/// The fastest that this swivel changes, in radians per second, so that a glitch cannot flip the joint in one frame.
const MAX_SWIVEL_SPEED: f32 = 15.0;

impl LimbKind {
    /// The unit axis about which the limb flexes in the T-pose. `bone` is the T-pose direction of either of its bones.
    pub fn rest_hinge(&self, bone: Vec3) -> Vec3 {
        bone.cross(self.flexes_toward).normalize_or_zero()
    }

    /// The unit pole of a relaxed limb along the unit vector `axis`. `trunk` is the rotation of the bone that it hangs
    /// from.
    pub fn natural_pole(&self, side: Side, trunk: Quat, axis: Vec3) -> Vec3 {
        let transport = shortest_arc(trunk * (self.reference_direction * side.mirror()), axis);
        perpendicular(axis, transport * (trunk * (self.pole * side.mirror())))
    }
}

/// Soft IK. Takes a fraction of full reach, and returns one that nears 1 exponentially over the last `softness` and
/// never passes it.
pub(super) fn soften_reach(reach: f32, softness: f32) -> f32 {
    let excess = reach - (1.0 - softness);
    if excess > 0.0 { 1.0 - softness * (-excess / softness).exp() } else { reach }
}

/// A limb's state from frame to frame.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct LimbState {
    /// The filtered sine of half the flex. `None` before the first frame.
    bend: Option<f32>,
    /// The swivel in radians that the middle joint's tracker gives.
    tracked_swivel: f32,
}

/// One arm or leg, with its lengths in this frame.
pub(super) struct TwoBoneLimb {
    kind: &'static LimbKind,
    /// The upper bone, the lower bone, and the hand or foot.
    bones: [HumanBone; 3],
    /// The lengths of the upper and the lower bone.
    pub lengths: [f32; 2],
    /// The least distance from the root to the end that the middle joint's limits allow.
    pub min_span: f32,
    /// The greatest such distance.
    max_span: f32,
}

impl TwoBoneLimb {
    /// Measures a limb. `stretch` is the fraction by which it is longer than the rig's.
    pub fn new(body: &SolverBody<'_>, kind: &'static LimbKind, bones: [HumanBone; 3], stretch: f32) -> Self {
        let lengths = [bones[1], bones[2]].map(|bone| body.context.humanoid.offset(bone).length() * (1.0 + stretch));
        let [upper, lower] = lengths;
        // The law of cosines.
        let span_at = |flex: f32| {
            let cosine = flex.clamp(0.0, MAX_LIMIT_FLEX).cos();
            (upper * upper + lower * lower + 2.0 * upper * lower * cosine).max(0.0).sqrt()
        };
        let limits = body.constraint(bones[1]);
        let min_span = span_at(limits.map_or(kind.max_flex, |limits| limits.max_angle[0]));
        let max_span = limits.map_or(upper + lower, |limits| span_at(limits.min_angle[0]));
        Self { kind, bones, lengths, min_span, max_span }
    }

    /// The length of the straight limb, which is never zero.
    pub fn length(&self) -> f32 {
        (self.lengths[0] + self.lengths[1]).max(MIN_LENGTH)
    }

    /// Solves the limb for `reach`, the vector from its root to its end's target. The middle joint points toward
    /// `pole`, unless that joint is tracked.
    pub fn bend(&self, body: &SolverBody<'_>, reach: Vec3, pole: Vec3, state: &mut LimbState) -> LimbBend {
        let axis = reach.normalize_or(Vec3::NEG_Y);
        let uncertainty = self.uncertainty(body);
        let fraction =
            soften_reach(reach.length() / self.length(), self.kind.softness + UNCERTAIN_SOFTNESS * uncertainty);
        let distance = self.filter_reach(fraction, uncertainty, body.context.dt, state) * self.length();
        let pole = self.tracked_pole(body, axis, perpendicular(axis, pole), state);
        two_bone::bend(self.lengths, axis * distance.min(self.max_span).max(self.min_span), pole)
    }

    /// Sets the rotations of the upper and the lower bone from a solved bend.
    pub fn write(&self, bend: &LimbBend, body: &mut SolverBody<'_>) {
        let [upper, lower, end] = self.bones;
        for (bone, next, solved_direction) in [(upper, lower, bend.middle), (lower, end, bend.end - bend.middle)] {
            let rest = body.context.humanoid.offset(next);
            let rest_frame = rotation_from_y_z(rest, rest.cross(self.kind.flexes_toward));
            body.rotations[bone] = rotation_from_y_z(solved_direction, bend.hinge) * rest_frame.inverse();
        }
    }

    /// How uncertain the position of the limb's end is, from 0 to 1. It rises while the end's tracker fades or is lost,
    /// and while the head's is lost.
    fn uncertainty(&self, body: &SolverBody<'_>) -> f32 {
        let trackers = body.context.trackers;
        let tracker = TrackerRole::for_bone(self.bones[2]).map(|role| trackers[role]).unwrap_or_default();
        // A parabola that peaks at 1, halfway through a fade.
        let fading = 4.0 * tracker.weight * (1.0 - tracker.weight);
        fading.max(tracker.staleness * tracker.weight).max(trackers[TrackerRole::Head].staleness)
    }

    /// Filters the bend of a nearly straight limb, within the tolerance. It takes and returns a fraction of full reach.
    fn filter_reach(&self, reach: f32, uncertainty: f32, dt: f32, state: &mut LimbState) -> f32 {
        // The reach is the cosine of half the flex, and the bend its sine.
        let complement = |value: f32| (1.0 - value * value).max(0.0).sqrt();
        let target_bend = complement(reach);
        let last_bend = state.bend.unwrap_or(target_bend);
        let straightness =
            smoothstep(UNFILTERED_BEND + UNCERTAIN_BEND * uncertainty, FULLY_FILTERED_BEND, last_bend.min(target_bend));
        let seconds = (self.kind.filter_seconds + UNCERTAIN_FILTER_SECONDS * uncertainty) * straightness;
        let smoothed = last_bend + (target_bend - last_bend) * smoothing_weight(dt, seconds);

        let tolerance = self.kind.tolerance + UNCERTAIN_TOLERANCE * uncertainty;
        let min_bend = complement((reach + tolerance).min(1.0));
        let max_bend = complement((reach - tolerance).max(0.0));
        let bend = smoothed.clamp(min_bend, max_bend);
        state.bend = Some(bend);
        complement(bend)
    }

    /// Returns `pole` swivelled toward the middle joint's tracker, if there is one.
    fn tracked_pole(&self, body: &SolverBody<'_>, axis: Vec3, pole: Vec3, state: &mut LimbState) -> Vec3 {
        let [upper, lower, end] = self.bones;
        let tracker = TrackerRole::for_bone(lower).map(|role| body.context.trackers[role]).unwrap_or_default();
        if tracker.weight == 0.0 {
            state.tracked_swivel = 0.0;
            return pole;
        }
        // The tracker's position says little while the limb is straight, so its hinge axis counts too.
        let rest = body.context.humanoid.offset(end);
        let hinge = tracker.rotation.map_or(Vec3::ZERO, |rotation| rotation * self.kind.rest_hinge(rest));
        let offset = (tracker.position - body.position(upper)) / rest.length().max(MIN_LENGTH);
        let toward = offset + HINGE_WEIGHT * axis.cross(hinge) + NATURAL_POLE_WEIGHT * pole;

        // The angle is unwrapped against the last frame's and then limited, so that the pole cannot flip.
        let last = state.tracked_swivel;
        let angle = angle_about(axis, pole, toward);
        let angle = (last + wrap_angle(angle - last)).clamp(-MAX_TRACKED_SWIVEL, MAX_TRACKED_SWIVEL);
        let max_change = if body.context.is_first_frame { f32::INFINITY } else { MAX_SWIVEL_SPEED * body.context.dt };
        state.tracked_swivel += (angle - last).clamp(-max_change, max_change);
        Quat::from_axis_angle(axis, state.tracked_swivel * tracker.weight) * pole
    }
}
