//! What arms and legs share.

use glam::{Quat, Vec3};

use super::body::Body;
use super::{TrackerRole, two_bone};
use crate::math::{TINY, approach, arc, frame, perpendicular, smoothstep};
use crate::skeleton::{HumanBone, Side};

/// How a kind of limb bends.
///
/// It has a typical direction, and a pole toward which its middle joint then points, both for the left side in the
/// trunk's axes. Other directions carry the pole along the shortest arc from that one. This is smooth everywhere except
/// straight opposite, which lies through the body, so the joint cannot flip in any pose that a person can take.
pub(super) struct Limb {
    pub direction: Vec3,
    pub pole: Vec3,
    /// Where its end goes as it flexes in the T-pose.
    pub flexes_toward: Vec3,
    /// Radians.
    pub max_flex: f32,
    /// The last share of its reach, over which it eases into being straight.
    pub softness: f32,
    /// The share of its reach by which its end may miss, and the seconds for which, to keep its middle joint steady.
    pub tolerance: f32,
    pub steadying: f32,
}

impl Limb {
    /// The natural side of the middle joint, for a limb along the unit vector `axis`.
    pub fn pole(&self, side: Side, trunk: Quat, axis: Vec3) -> Vec3 {
        let mirror = Vec3::new(side.sign(), 1.0, 1.0);
        perpendicular(axis, arc(trunk * (self.direction * mirror), axis) * (trunk * (self.pole * mirror)))
    }
}

/// A share of full reach, which nears 1 smoothly over the last `softness` and never passes it.
pub(super) fn eased(share: f32, softness: f32) -> f32 {
    let over = share - (1.0 - softness);
    if over > 0.0 { 1.0 - softness * (-over / softness).exp() } else { share }
}

/// What a limb remembers.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Flex {
    /// The sine of half its flex.
    bend: Option<f32>,
    /// The radians by which a tracker swings its middle joint.
    swivel: f32,
}

impl Flex {
    /// Near straight, a millimetre of reach is a centimetre at the middle joint. So there the bend is smoothed, as far
    /// as a small error at the end allows. Shares are of the full reach. `slack`, up to 1, allows much more.
    fn steadied(&mut self, limb: &Limb, share: f32, slack: f32, dt: f32) -> f32 {
        let other = |value: f32| (1.0 - value * value).max(0.0).sqrt();
        let (wanted, tolerance) = (other(share), limb.tolerance + 0.05 * slack);
        let before = self.bend.unwrap_or(wanted);
        let seconds = (limb.steadying + 0.04 * slack) * smoothstep(0.5 + 0.3 * slack, 0.1, before.min(wanted));
        let bend = (before + (wanted - before) * approach(dt, seconds))
            .clamp(other((share + tolerance).min(1.0)), other((share - tolerance).max(0.0)));
        other(*self.bend.insert(bend))
    }
}

impl Body<'_> {
    /// Bends a limb so that it spans `reach`, with its middle joint toward `pole` unless its own tracker says otherwise.
    pub(super) fn bend_limb(
        &mut self,
        limb: &Limb,
        [upper, lower, end]: [HumanBone; 3],
        reach: Vec3,
        pole: Vec3,
        flex: &mut Flex,
    ) {
        let spans = [lower, end].map(|bone| self.scene.humanoid.offset(bone));
        let [first, second] = spans.map(Vec3::length);
        let (full, axis) = ((first + second).max(TINY), reach.normalize_or(Vec3::NEG_Y));

        let [least, most] =
            self.constraint(lower).map_or([0.0, limb.max_flex], |own| [own.min_angle[0], own.max_angle[0]]);
        let length_at = |angle: f32| {
            (first * first + second * second + 2.0 * first * second * angle.clamp(0.0, 3.1).cos()).max(0.0).sqrt()
        };
        // While its tracker fades, or the head is lost, nobody knows where the end should be.
        let own = TrackerRole::of(end).map(|role| self.scene.trackers[role]).unwrap_or_default();
        let slack = (4.0 * own.weight * (1.0 - own.weight))
            .max(own.staleness * own.weight)
            .max(self.scene.trackers[TrackerRole::Head].staleness);
        let share = eased(reach.length() / full, limb.softness + 0.1 * slack);
        let length =
            (flex.steadied(limb, share, slack, self.scene.dt) * full).min(length_at(least)).max(length_at(most));

        let pole = self.tracked_pole(limb, [upper, lower, end], axis, perpendicular(axis, pole), flex);
        let bend = two_bone::bend([first, second], axis * length, pole);
        for (bone, rest, now) in [(upper, spans[0], bend.middle), (lower, spans[1], bend.end - bend.middle)] {
            self.turns[bone] = frame(now, bend.hinge) * frame(rest, rest.cross(limb.flexes_toward)).inverse();
        }
    }

    fn tracked_pole(
        &self,
        limb: &Limb,
        [upper, lower, end]: [HumanBone; 3],
        axis: Vec3,
        pole: Vec3,
        flex: &mut Flex,
    ) -> Vec3 {
        let tracker = TrackerRole::of(lower).map(|role| self.scene.trackers[role]).unwrap_or_default();
        if tracker.weight == 0.0 {
            flex.swivel = 0.0;
            return pole;
        }
        let rest = self.scene.humanoid.offset(end);
        // Its place says little while the limb is straight, so its hinge has a say too.
        let hinge =
            tracker.rotation.map_or(Vec3::ZERO, |turn| turn * rest.cross(limb.flexes_toward).normalize_or_zero());
        let toward = (tracker.position - self.position(upper)) / rest.length().max(TINY)
            + 0.04 * axis.cross(hinge)
            + 0.01 * pole;
        // Counted on from the last frame, and held to what a shoulder or a hip can do, it cannot flip.
        let angle = toward.dot(axis.cross(pole)).atan2(toward.dot(pole));
        let angle = (flex.swivel + crate::math::wrapped(angle - flex.swivel)).clamp(-2.0, 2.0);
        let most = if self.scene.is_first { f32::INFINITY } else { 15.0 * self.scene.dt };
        flex.swivel += (angle - flex.swivel).clamp(-most, most);
        Quat::from_axis_angle(axis, flex.swivel * tracker.weight) * pole
    }
}
