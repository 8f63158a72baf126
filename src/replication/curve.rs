//! A cubic Hermite spline through packets' values, of which only the segment that is playing is kept.
//!
//! Each segment starts with the value and the velocity that the previous one reached, so the motion stays smooth
//! whatever arrives. It ends at a packet, with the slope of the parabola through that packet and its two neighbours.

use std::array::from_fn;

use fearless_simd::{dispatch, f32x8, prelude::*};
use glam::Vec4;

use crate::math::simd::{Level, pair_normalize, prefetch_bytes};
use crate::skeleton::{HumanRotations, PADDED_BONES};

/// An instant within a segment.
#[derive(Clone, Copy, Debug)]
pub(super) struct SegmentTime {
    /// From 0 at the segment's start to 1 at its end.
    pub t: f32,
    /// The segment's length in seconds.
    pub duration: f32,
}

/// A packet's values, which the spline passes through.
#[derive(Clone, Copy)]
pub(super) struct Knot<const N: usize> {
    pub values: [Vec4; N],
    /// The seconds since the knot before.
    pub interval: f32,
}

/// The straight line from one knot to the next.
#[derive(Clone, Copy)]
pub(super) struct Chord<const N: usize> {
    /// Each channel's mean velocity.
    pub velocities: [Vec4; N],
    /// The seconds between the knots.
    pub interval: f32,
}

/// One segment of `N` channels, the first `QUATERNIONS` of which are rotations. Velocities are per second.
///
/// The layout is fixed, so that SIMD loads are aligned and what a frame reads can be prefetched as one range.
#[derive(Debug)]
#[repr(C, align(32))]
pub(super) struct Curve<const N: usize, const QUATERNIONS: usize> {
    pub start: [Vec4; N],
    pub start_velocity: [Vec4; N],
    pub end: [Vec4; N],
    pub end_velocity: [Vec4; N],
    /// The last packet's values. They differ from `end` while the curve coasts, and after it is truncated.
    last_knot: [Vec4; N],
}

impl<const N: usize, const QUATERNIONS: usize> Curve<N, QUATERNIONS> {
    pub fn resting_at(values: [Vec4; N]) -> Self {
        let zero = [Vec4::ZERO; N];
        Self { start: values, start_velocity: zero, end: values, end_velocity: zero, last_knot: values }
    }

    /// One channel's value. A quaternion is not normalised.
    #[inline]
    pub fn value(&self, channel: usize, SegmentTime { t, duration }: SegmentTime) -> Vec4 {
        let eased = (self.end[channel] - self.start[channel]) * (t * t * (3.0 - 2.0 * t));
        let tangents = self.start_velocity[channel] * (1.0 - t) - self.end_velocity[channel] * t;
        self.start[channel] + (eased + tangents * (duration * t * (1.0 - t)))
    }

    /// The derivative of [`Self::value`] with respect to seconds.
    #[inline]
    fn velocity(&self, channel: usize, SegmentTime { t, duration }: SegmentTime) -> Vec4 {
        (self.end[channel] - self.start[channel]) * (6.0 * t * (1.0 - t) / duration)
            + self.start_velocity[channel] * ((1.0 - t) * (1.0 - 3.0 * t))
            + self.end_velocity[channel] * (t * (3.0 * t - 2.0))
    }

    /// Makes one channel end at rest at `value`, so that the next segment starts from there.
    pub fn reset_channel(&mut self, channel: usize, value: Vec4) {
        self.end[channel] = value;
        self.last_knot[channel] = value;
        self.end_velocity[channel] = Vec4::ZERO;
    }

    /// Makes a segment of `duration` seconds start at its mean velocity. Use it where no segment came before.
    pub fn start_at_mean_velocity(&mut self, duration: f32) {
        self.start_velocity = from_fn(|channel| (self.end[channel] - self.start[channel]) / duration);
    }

    /// Ends the segment at `time`, so that the next one starts from the value and the velocity there.
    pub fn truncate(&mut self, time: SegmentTime) {
        for channel in 0..N {
            let value = self.value(channel, time);
            let velocity = self.velocity(channel, time);
            self.end[channel] = value;
            self.end_velocity[channel] = velocity;
        }
    }

    /// Begins a segment where the previous one ended.
    fn continue_from_end(&mut self) {
        self.start = self.end;
        self.start_velocity = self.end_velocity;
    }

    /// Replaces the segment with its remainder from `time` on.
    ///
    /// If the knot that follows its end is given, the velocity at the end is recomputed to lead toward that.
    pub fn refit(&mut self, time: SegmentTime, following: Option<Knot<N>>) {
        let end = self.end;
        let end_velocity = self.end_velocity;
        self.truncate(time);
        self.continue_from_end();
        self.end = end;
        let seconds_left = time.duration * (1.0 - time.t);
        self.end_velocity = match following {
            Some(mut following) => {
                let outgoing = Self::chord(&self.last_knot, &mut following);
                let outgoing_weight = seconds_left / (seconds_left + outgoing.interval);
                from_fn(|channel| {
                    let incoming = (end[channel] - self.start[channel]) / seconds_left;
                    incoming.lerp(outgoing.velocities[channel], outgoing_weight)
                })
            }
            None => end_velocity,
        };
    }

    /// Begins a segment that slows to a stop over `duration` seconds, for when there is no packet to go to.
    pub fn coast(&mut self, duration: f32) {
        self.continue_from_end();
        // With the end this far away, the velocity falls as the square of the time left, and never reverses.
        self.end = from_fn(|channel| self.start[channel] + self.start_velocity[channel] * (duration / 3.0));
        self.end_velocity = [Vec4::ZERO; N];
    }

    /// The chords into the `next` knot and out of it. `next`'s quaternions are flipped to the last knot's hemisphere.
    pub fn chords_around(&self, next: &mut Knot<N>, following: Option<Knot<N>>) -> (Chord<N>, Option<Chord<N>>) {
        let incoming = Self::chord(&self.last_knot, next);
        let outgoing = following.map(|mut following| Self::chord(&next.values, &mut following));
        (incoming, outgoing)
    }

    fn chord(from: &[Vec4; N], to: &mut Knot<N>) -> Chord<N> {
        let interval = to.interval;
        let velocities =
            from_fn(|channel| Self::mean_velocity(channel, from[channel], &mut to.values[channel], interval));
        Chord { velocities, interval }
    }

    /// One channel's mean velocity between two values. A quaternion `to` is first flipped to `from`'s hemisphere.
    #[inline]
    fn mean_velocity(channel: usize, from: Vec4, to: &mut Vec4, seconds: f32) -> Vec4 {
        if channel < QUATERNIONS {
            *to = Vec4::select(to.dot_into_vec(from).cmplt(Vec4::ZERO), -*to, *to);
        }
        (*to - from) * seconds.recip()
    }

    /// Begins a segment that ends at the `next` knot, given the chords from [`Self::chords_around`].
    ///
    /// With no outgoing chord, the segment ends at the incoming one's velocity.
    pub fn begin_segment(&mut self, next: &Knot<N>, incoming: &Chord<N>, outgoing: Option<Chord<N>>) {
        let outgoing_weight = |outgoing: &Chord<N>| next.interval / (next.interval + outgoing.interval);
        for channel in 0..N {
            let outgoing = outgoing.as_ref().map(|outgoing| (outgoing.velocities[channel], outgoing_weight(outgoing)));
            self.begin_channel(channel, next.values[channel], incoming.velocities[channel], outgoing, 0.0);
        }
    }

    /// Begins one channel's segment to `value`. `incoming` is the mean velocity up to that value, and `outgoing` the
    /// one after it, with its weight in the end velocity.
    ///
    /// With no `outgoing`, the fraction `extrapolation` of the latest change in velocity is assumed to continue.
    #[inline]
    fn begin_channel(
        &mut self,
        channel: usize,
        value: Vec4,
        incoming: Vec4,
        outgoing: Option<(Vec4, f32)>,
        extrapolation: f32,
    ) {
        self.start[channel] = self.end[channel];
        self.start_velocity[channel] = self.end_velocity[channel];
        self.end[channel] = value;
        self.last_knot[channel] = value;
        self.end_velocity[channel] = match outgoing {
            Some((outgoing, weight)) => incoming.lerp(outgoing, weight),
            None => incoming + extrapolation * (incoming - self.start_velocity[channel]),
        };
    }
}

/// A curve with one quaternion for each human bone.
pub(super) type RotationCurve = Curve<PADDED_BONES, PADDED_BONES>;

impl RotationCurve {
    /// Does [`Self::chords_around`] and [`Self::begin_segment`] in one pass, with no large temporaries.
    ///
    /// Each packet's rotations come with the seconds since the packet before it.
    pub fn begin_rotation_segment(
        &mut self,
        (next, interval): (&HumanRotations, f32),
        following: Option<(&HumanRotations, f32)>,
    ) {
        /// The fraction of a bone's latest change in velocity that is assumed to continue, if no packet follows.
        const EXTRAPOLATION: f32 = 0.5;
        for bone in 0..PADDED_BONES {
            let mut value = next.0[bone].into();
            let incoming = Self::mean_velocity(bone, self.last_knot[bone], &mut value, interval);
            let outgoing = following.map(|(following, following_interval)| {
                let velocity = Self::mean_velocity(bone, value, &mut following.0[bone].into(), following_interval);
                (velocity, interval / (interval + following_interval))
            });
            self.begin_channel(bone, value, incoming, outgoing, EXTRAPOLATION);
        }
    }

    /// Prefetches what [`Self::sample_rotations`] reads.
    pub fn prefetch(&self) {
        prefetch_bytes(std::ptr::from_ref(self).addr(), std::mem::offset_of!(Self, last_knot));
    }

    /// [`Self::value`] for every bone, normalised, two bones at a time.
    pub fn sample_rotations(&self, SegmentTime { t, duration }: SegmentTime, out: &mut HumanRotations) {
        let end_weight = t * t * (3.0 - 2.0 * t);
        let tangent_weight = duration * t * (1.0 - t);
        let [start, end, start_velocity, end_velocity] =
            [&self.start, &self.end, &self.start_velocity, &self.end_velocity]
                .map(bytemuck::cast_ref::<_, [[f32; 8]; PADDED_BONES / 2]>);
        dispatch!(Level::new(), simd => for (pair, out) in out.pairs_mut().iter_mut().enumerate() {
            let start = f32x8::load_array_ref(simd, &start[pair]);
            let value = (f32x8::load_array_ref(simd, &end[pair]) - start).mul_add(end_weight, start);
            let value = f32x8::load_array_ref(simd, &start_velocity[pair]).mul_add(tangent_weight * (1.0 - t), value);
            let value = f32x8::load_array_ref(simd, &end_velocity[pair]).mul_add(-tangent_weight * t, value);
            *out = *pair_normalize(simd, value);
        });
    }
}
