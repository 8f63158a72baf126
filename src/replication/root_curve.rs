//! The root and the hips between packets. A snap turn or a teleport stays a jump.

use glam::{Quat, Vec3, Vec4};

use super::curve::{Along, Curve, Step};
use super::packet::Placement;

/// The channels of a placement: the root's turn, the hips' turn, the root's place with the eyes' height, and the hips'.
const ROTATION: usize = 0;
const POSITION: usize = 2;
/// A step of the root that differs from its neighbours by more than the first of these, and the second for each second,
/// is a snap turn or a teleport: in half radians, and in metres.
const JUMPS: [(usize, [f32; 2]); 2] = [(ROTATION, [0.05, 0.8]), (POSITION, [0.2, 4.0])];

#[derive(Debug)]
pub(super) struct RootCurve {
    pub curve: Curve<4, 2>,
    /// The mean velocities up to the last packet.
    pace: [Vec4; 4],
    /// The sender's size, as of that packet.
    eye_height: f32,
}

fn channels(placement: &Placement) -> [Vec4; 4] {
    let Placement { position, rotation, eye_height, hips, hips_rotation } = *placement;
    [rotation.into(), hips_rotation.into(), position.extend(eye_height), hips.extend(0.0)]
}

/// Whether a step of these mean velocities and seconds is too unlike one of the `other` velocities.
fn is_jump((velocities, seconds): &Step<4>, other: &[Vec4; 4]) -> bool {
    JUMPS.into_iter().any(|(channel, [least, rate])| {
        velocities[channel].distance(other[channel]).min(velocities[channel].length()) * seconds
            > least + rate * seconds
    })
}

impl RootCurve {
    pub fn at(placement: &Placement) -> Self {
        Self { curve: Curve::at(channels(placement)), pace: [Vec4::ZERO; 4], eye_height: placement.eye_height }
    }

    /// Begins a segment that plays for `duration`. Each placement comes with the seconds since the one before it.
    pub fn head_for(&mut self, (next, seconds): (&Placement, f32), after: Option<(&Placement, f32)>, duration: f32) {
        let mut step = (channels(next), seconds);
        let (mut before, after) = self.curve.slopes(&mut step, after.map(|(after, later)| (channels(after), later)));
        let (own, earlier) = ((before, seconds), std::mem::replace(&mut self.pace, before));
        let jumps = is_jump(&own, &earlier) && after.is_none_or(|after| is_jump(&own, &after.0));
        for (channel, _) in JUMPS.into_iter().filter(|_| jumps) {
            before[channel] = self.curve.arriving[channel];
            self.curve.to[channel] = step.0[channel] - before[channel] * duration;
        }
        self.curve.head_for(step, &before, after.filter(|after| !is_jump(after, &before)), 0.0);
        self.eye_height = next.eye_height;
    }

    #[inline]
    pub fn sample(&self, along: Along) -> Placement {
        let [rotation, hips_rotation, position, hips] = std::array::from_fn(|channel| self.curve.value(channel, along));
        let [rotation, hips_rotation] =
            [rotation, hips_rotation].map(|turn| Quat::from_vec4(turn.normalize_or(Vec4::W)));
        Placement {
            position: position.truncate(),
            rotation,
            eye_height: glam::FloatExt::lerp(self.curve.from[POSITION].w, self.eye_height, along.share).max(1e-3),
            hips: Vec3::from_slice(hips.as_ref()),
            hips_rotation,
        }
    }
}
