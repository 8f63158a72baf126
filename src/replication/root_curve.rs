//! Interpolates the root and the hips between packets. A snap turn or a teleport is detected, and stays a jump.

use glam::{Quat, Vec3, Vec4};

use super::PacketPlacement;
use super::curve::{Chord, Curve, Knot, SegmentTime};

/// See [`to_channels`].
const CHANNELS: usize = 4;
const QUATERNION_CHANNELS: usize = 2;
const ROOT_ROTATION: usize = 0;
const ROOT_POSITION: usize = 2;
/// The smallest eye height in metres, so that a forged one cannot scale an avatar to nothing.
const MIN_EYE_HEIGHT: f32 = 1e-3;

/// A step of one channel is a jump if it differs from its neighbours by more than `base + per_second * interval`.
struct JumpThreshold {
    channel: usize,
    base: f32,
    per_second: f32,
}

/// The rotation's is in a quaternion's components, which are about half the angle. The position's is in metres.
const JUMP_THRESHOLDS: [JumpThreshold; 2] = [
    JumpThreshold { channel: ROOT_ROTATION, base: 0.05, per_second: 0.8 },
    JumpThreshold { channel: ROOT_POSITION, base: 0.2, per_second: 4.0 },
];

#[derive(Debug)]
pub(super) struct RootCurve {
    pub curve: Curve<CHANNELS, QUATERNION_CHANNELS>,
    /// The mean velocities between the last two packets, with any jump left in.
    last_velocities: [Vec4; CHANNELS],
    /// The sender's eye height in the last packet.
    eye_height: f32,
}

/// The root's rotation, the hips' rotation, the root's position with the eye height in w, and the hips' offset.
fn to_channels(placement: &PacketPlacement) -> [Vec4; CHANNELS] {
    let PacketPlacement { position, rotation, eye_height, hips, hips_rotation } = *placement;
    [rotation.into(), hips_rotation.into(), position.extend(eye_height), hips.extend(0.0)]
}

fn to_knot((placement, interval): (&PacketPlacement, f32)) -> Knot<CHANNELS> {
    Knot { values: to_channels(placement), interval }
}

/// Whether a chord is far both from standing still and from moving at its neighbour's velocities.
fn is_jump(chord: &Chord<CHANNELS>, neighbour: &[Vec4; CHANNELS]) -> bool {
    JUMP_THRESHOLDS.into_iter().any(|JumpThreshold { channel, base, per_second }| {
        let velocity = chord.velocities[channel];
        let unexpected_speed = velocity.distance(neighbour[channel]).min(velocity.length());
        unexpected_speed * chord.interval > base + per_second * chord.interval
    })
}

impl RootCurve {
    pub fn resting_at(placement: &PacketPlacement) -> Self {
        Self {
            curve: Curve::resting_at(to_channels(placement)),
            last_velocities: [Vec4::ZERO; CHANNELS],
            eye_height: placement.eye_height,
        }
    }

    /// Begins a segment to the `next` placement, which plays for `duration` seconds.
    ///
    /// Each placement comes with the seconds since the one before it.
    pub fn begin_segment(
        &mut self,
        next: (&PacketPlacement, f32),
        following: Option<(&PacketPlacement, f32)>,
        duration: f32,
    ) {
        let mut knot = to_knot(next);
        let (mut incoming, outgoing) = self.curve.chords_around(&mut knot, following.map(to_knot));
        let jumps = is_jump(&incoming, &self.last_velocities)
            && outgoing.is_none_or(|outgoing| is_jump(&incoming, &outgoing.velocities));
        self.last_velocities = incoming.velocities;
        if jumps {
            // Jump now, to the point from which the present velocity reaches the packet on time.
            for JumpThreshold { channel, .. } in JUMP_THRESHOLDS {
                let velocity = self.curve.end_velocity[channel];
                incoming.velocities[channel] = velocity;
                self.curve.end[channel] = knot.values[channel] - velocity * duration;
            }
        }
        // A jump that is still to come must not bend this segment.
        let outgoing = outgoing.filter(|outgoing| !is_jump(outgoing, &incoming.velocities));
        self.curve.begin_segment(&knot, &incoming, outgoing);
        let (placement, _) = next;
        self.eye_height = placement.eye_height;
    }

    #[inline]
    pub fn sample(&self, time: SegmentTime) -> PacketPlacement {
        let [rotation, hips_rotation, position, hips] = std::array::from_fn(|channel| self.curve.value(channel, time));
        let normalize = |quaternion: Vec4| Quat::from_vec4(quaternion.normalize_or(Vec4::W));
        // The size is interpolated linearly, since a cubic would overshoot.
        let eye_height = glam::FloatExt::lerp(self.curve.start[ROOT_POSITION].w, self.eye_height, time.t);
        PacketPlacement {
            position: position.truncate(),
            rotation: normalize(rotation),
            eye_height: eye_height.max(MIN_EYE_HEIGHT),
            hips: Vec3::from_slice(hips.as_ref()),
            hips_rotation: normalize(hips_rotation),
        }
    }
}
