//! A cubic Hermite spline through packets' values. Each segment starts with the value and the velocity that the last one reached.

use std::array::from_fn;

use fearless_simd::{dispatch, f32x8, prelude::*};
use glam::Vec4;

use crate::math::simd::{Level, pair_normalize, prefetch_bytes};
use crate::skeleton::{HumanRotations, PADDED_BONES};

/// A place within a segment.
#[derive(Clone, Copy, Debug)]
pub(super) struct Along {
    pub share: f32,
    pub seconds: f32,
}

/// A packet's values, and the seconds since the one before it.
pub(super) type Step<const N: usize> = ([Vec4; N], f32);

/// `N` channels, the first `TURNS` of which are quaternions.
#[derive(Debug)]
#[repr(C, align(32))]
pub(super) struct Curve<const N: usize, const TURNS: usize> {
    pub from: [Vec4; N],
    pub leaving: [Vec4; N],
    pub to: [Vec4; N],
    pub arriving: [Vec4; N],
    /// The last packet's values, which differ from `to` while it coasts.
    last: [Vec4; N],
}

impl<const N: usize, const TURNS: usize> Curve<N, TURNS> {
    pub fn at(values: [Vec4; N]) -> Self {
        Self { from: values, leaving: [Vec4::ZERO; N], to: values, arriving: [Vec4::ZERO; N], last: values }
    }

    #[inline]
    pub fn value(&self, channel: usize, Along { share: t, seconds }: Along) -> Vec4 {
        let slopes = self.leaving[channel] * (1.0 - t) - self.arriving[channel] * t;
        self.from[channel]
            + ((self.to[channel] - self.from[channel]) * (t * t * (3.0 - 2.0 * t)) + slopes * (seconds * t * (1.0 - t)))
    }

    /// Makes one channel end the segment at a value, and at rest.
    pub fn rest_at(&mut self, channel: usize, value: Vec4) {
        self.to[channel] = value;
        self.last[channel] = value;
        self.arriving[channel] = Vec4::ZERO;
    }

    /// Makes the segment leave straight for its end, which is `seconds` away. It is for one that has none before it.
    pub fn leave_straight(&mut self, seconds: f32) {
        self.leaving = from_fn(|channel| (self.to[channel] - self.from[channel]) / seconds);
    }

    /// Ends the segment here.
    pub fn cut(&mut self, along: Along) {
        let Along { share: t, seconds } = along;
        for channel in 0..N {
            let velocity = (self.to[channel] - self.from[channel]) * (6.0 * t * (1.0 - t) / seconds)
                + self.leaving[channel] * ((1.0 - t) * (1.0 - 3.0 * t))
                + self.arriving[channel] * (t * (3.0 * t - 2.0));
            (self.to[channel], self.arriving[channel]) = (self.value(channel, along), velocity);
        }
    }

    /// Begins a segment from here to the same end, which it reaches heading for `after`, if that is known.
    pub fn steer(&mut self, along: Along, after: Option<Step<N>>) {
        let (to, arriving) = (self.to, self.arriving);
        self.cut(along);
        (self.from, self.leaving, self.to) = (self.to, self.arriving, to);
        let left = along.seconds * (1.0 - along.share);
        self.arriving = after.map_or(arriving, |mut after| {
            let onward = self.slopes(&mut after, None).0;
            from_fn(|channel| {
                ((to[channel] - self.from[channel]) / left).lerp(onward[channel], left / (left + after.1))
            })
        });
    }

    /// Begins a segment in which motion dies away.
    pub fn coast(&mut self, seconds: f32) {
        (self.from, self.leaving) = (self.to, self.arriving);
        self.to = from_fn(|channel| self.from[channel] + self.leaving[channel] * (seconds / 3.0));
        self.arriving = [Vec4::ZERO; N];
    }

    /// The mean velocities up to the next packet, and from there to the one after it. Gives their turns the nearer sign.
    pub fn slopes(&self, next: &mut Step<N>, after: Option<Step<N>>) -> ([Vec4; N], Option<Step<N>>) {
        let slopes = |from: &[Vec4; N], (to, seconds): &mut Step<N>| {
            from_fn(|channel| Self::slope(channel, from[channel], &mut to[channel], *seconds))
        };
        (slopes(&self.last, next), after.map(|mut after| (slopes(&next.0, &mut after), after.1)))
    }

    #[inline]
    fn slope(channel: usize, from: Vec4, to: &mut Vec4, seconds: f32) -> Vec4 {
        if channel < TURNS {
            *to = Vec4::select(to.dot_into_vec(from).cmplt(Vec4::ZERO), -*to, *to);
        }
        (*to - from) * seconds.recip()
    }

    /// Begins a segment that reaches a packet with the slope of the parabola through it and its neighbours. With none
    /// after it, `foresight` is how far the last change of slope is taken to go on.
    pub fn head_for(&mut self, (values, seconds): Step<N>, before: &[Vec4; N], after: Option<Step<N>>, foresight: f32) {
        for channel in 0..N {
            let onward = after.as_ref().map(|(slopes, later)| (slopes[channel], seconds / (seconds + later)));
            self.head_channel_for(channel, values[channel], before[channel], onward, foresight);
        }
    }

    /// `onward` is the slope after the packet, and its weight.
    #[inline]
    fn head_channel_for(
        &mut self,
        channel: usize,
        value: Vec4,
        before: Vec4,
        onward: Option<(Vec4, f32)>,
        foresight: f32,
    ) {
        self.from[channel] = std::mem::replace(&mut self.to[channel], value);
        self.leaving[channel] = self.arriving[channel];
        self.last[channel] = value;
        self.arriving[channel] = match onward {
            Some((after, weight)) => before.lerp(after, weight),
            None => before + foresight * (before - self.leaving[channel]),
        };
    }
}

impl Curve<PADDED_BONES, PADDED_BONES> {
    /// [`Self::slopes`] and [`Self::head_for`] in one sweep. Each packet comes with the seconds since the one before it.
    pub fn head_for_rotations(
        &mut self,
        (next, seconds): (&HumanRotations, f32),
        after: Option<(&HumanRotations, f32)>,
    ) {
        /// How far the last change of slope is taken to go on, with no packet after the next.
        const FORESIGHT: f32 = 0.5;
        for bone in 0..PADDED_BONES {
            let mut value = next.0[bone].into();
            let before = Self::slope(bone, self.last[bone], &mut value, seconds);
            let onward = after.map(|(after, later)| {
                (Self::slope(bone, value, &mut after.0[bone].into(), later), seconds / (seconds + later))
            });
            self.head_channel_for(bone, value, before, onward, FORESIGHT);
        }
    }

    /// Asks for what [`Self::sample_rotations`] reads.
    pub fn prefetch(&self) {
        prefetch_bytes(std::ptr::from_ref(self).addr(), std::mem::offset_of!(Self, last));
    }

    /// [`Self::value`] for every bone, normalised.
    pub fn sample_rotations(&self, Along { share: t, seconds }: Along, out: &mut HumanRotations) {
        let (rise, bulge) = (t * t * (3.0 - 2.0 * t), seconds * t * (1.0 - t));
        let [from, to, leaving, arriving] = [&self.from, &self.to, &self.leaving, &self.arriving]
            .map(bytemuck::cast_ref::<_, [[f32; 8]; PADDED_BONES / 2]>);
        dispatch!(Level::new(), simd => for (pair, out) in out.pairs_mut().iter_mut().enumerate() {
            let from = f32x8::load_array_ref(simd, &from[pair]);
            let value = (f32x8::load_array_ref(simd, &to[pair]) - from).mul_add(rise, from);
            let value = f32x8::load_array_ref(simd, &leaving[pair]).mul_add(bulge * (1.0 - t), value);
            let value = f32x8::load_array_ref(simd, &arriving[pair]).mul_add(-bulge * t, value);
            *out = *pair_normalize(simd, value);
        });
    }
}
