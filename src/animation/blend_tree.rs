//! Blend trees: the weights of a state's clips, and the phase matching that keeps their feet in step.
//!
//! Weights come from gradient band interpolation. Each clip's influence falls linearly toward every other clip's point
//! in the blend space, and the lowest of those values is its weight. On a line that is plain linear interpolation
//! between neighbours.

use glam::Vec2;
use smallvec::SmallVec;

use super::graph::{MAX_BLENDED_CLIPS, MOTION_PARAMETERS, State};
use crate::math::saturate;

/// The largest factor by which a walk is sped up when the avatar outruns its fastest clip.
const MAX_SPEED_UP: f32 = 2.0;
/// Keeps the speed-up finite where the blended clips' velocities cancel.
const MIN_SPEED_SQUARED: f32 = 1e-6;

/// Indices into [`State::children`], with weights that are above 0 and sum to 1.
pub(super) type BlendWeights = SmallVec<[(usize, f32); MAX_BLENDED_CLIPS]>;

/// How far a state has played.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct StateClock {
    /// How many times the state has played through. A stride-synced state counts strides instead.
    pub cycles: f64,
    /// The time since the state started, scaled by its speed.
    pub seconds: f64,
    /// As of the last update.
    pub cycles_per_second: f32,
}

/// The vector in the blend space from one clip's point to another's, along which the first fades out.
#[derive(Clone, Copy, Debug)]
pub(super) struct GradientBand {
    offset: Vec2,
    length_squared: f32,
    inverse_length_squared: f32,
}

impl GradientBand {
    /// The bands from `start` to each other point. The shortest come first, as the likeliest to give a weight of 0.
    pub fn all_from(start: Vec2, points: &[Vec2]) -> Vec<Self> {
        let offsets = points.iter().map(|&point| point - start).filter(|&offset| offset != Vec2::ZERO);
        let mut bands: Vec<_> = offsets.map(Self::new).collect();
        bands.sort_by(|a, b| a.length_squared.total_cmp(&b.length_squared));
        bands
    }

    fn new(offset: Vec2) -> Self {
        let length_squared = offset.dot(offset);
        Self { offset, length_squared, inverse_length_squared: length_squared.recip() }
    }
}

impl State {
    /// Replaces `out` with the clips' weights at `point` in the blend space.
    pub(super) fn blend_weights(&self, point: Vec2, out: &mut BlendWeights) {
        out.clear();
        for (index, child) in self.children.iter().enumerate() {
            let mut weight = 1.0_f32;
            for band in &child.bands {
                let remaining = band.length_squared - (point - child.point).dot(band.offset);
                weight = weight.min(saturate(remaining * band.inverse_length_squared));
                if weight == 0.0 {
                    break;
                }
            }
            if weight > 0.0 {
                out.push((index, weight));
            }
        }
        let total: f32 = out.iter().map(|&(_, weight)| weight).sum();
        for (_, weight) in out {
            *weight /= total;
        }
    }

    /// The total weight of the clips that are timed by [`StateClock::cycles`]. An idle within a walking blend is not.
    pub(super) fn cycling_weight(&self, weights: &BlendWeights) -> f32 {
        if !self.syncs_strides {
            return 1.0;
        }
        let walking = weights.iter().filter(|&&(child, _)| self.children[child].baked.strides.is_some());
        walking.map(|&(_, weight)| weight).sum()
    }

    /// The inverse of the weighted mean of the clips' cycle times, before the state's speed is applied.
    pub(super) fn cycles_per_second(&self, point: Vec2, weights: &BlendWeights) -> f32 {
        let mut weighted_seconds = 0.0;
        let mut total_weight = 0.0;
        let mut blended_point = Vec2::ZERO;
        for &(index, weight) in weights {
            let child = &self.children[index];
            let cycles_in_clip = match child.baked.strides {
                _ if !self.syncs_strides => 1.0,
                Some(strides) => strides.count,
                None => continue,
            };
            weighted_seconds += weight * child.baked.duration / cycles_in_clip;
            total_weight += weight;
            blended_point += child.point * weight;
        }
        // Where the blend space is the root's velocity, playing faster keeps the feet from sliding beyond its edge.
        let is_motion_parameter = |&parameter: &usize| parameter < MOTION_PARAMETERS.len();
        let follows_root = self.syncs_strides && self.blend_parameters.iter().all(is_motion_parameter);
        let speed_up = if follows_root && blended_point != Vec2::ZERO {
            let speed_ratio = point.dot(blended_point) / blended_point.length_squared().max(MIN_SPEED_SQUARED);
            speed_ratio.clamp(1.0, MAX_SPEED_UP)
        } else {
            1.0
        };
        if weighted_seconds > 0.0 { speed_up * total_weight / weighted_seconds } else { 1.0 }
    }

    /// One clip's normalized time, and its playback speed, where 1 is as it was authored.
    pub(super) fn clip_time_and_speed(&self, child: usize, clock: &StateClock) -> (f32, f32) {
        let baked = &self.children[child].baked;
        let StateClock { cycles, seconds, cycles_per_second } = *clock;
        let fraction = |value: f64| (value - value.floor()) as f32;
        let speed = cycles_per_second * baked.duration;
        match baked.strides {
            Some(strides) if self.syncs_strides => {
                let loops = (cycles + f64::from(strides.phase)) / f64::from(strides.count);
                (fraction(loops), speed / strides.count)
            }
            None if self.syncs_strides => (fraction(seconds / f64::from(baked.duration)), self.speed),
            _ if self.looped => (fraction(cycles), speed),
            _ => (cycles.min(1.0) as f32, if cycles < 1.0 { speed } else { 0.0 }),
        }
    }
}
