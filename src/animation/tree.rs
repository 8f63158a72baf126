//! How a state's clips share its weight, and stay in step.
//!
//! Weights come from gradient band interpolation: each clip fades on the way toward every other, and the steepest fade
//! counts. On a line that is plain interpolation between neighbours.

use glam::Vec2;
use smallvec::SmallVec;

use super::graph::{MAX_BLENDED, MOTION_PARAMETERS, State};
use crate::math::saturate;

/// The most by which a walk quickens beyond its fastest clip.
const MAX_SPEED_UP: f32 = 2.0;

/// Clips by their indices in a state, with weights that are above 0 and sum to 1.
pub(super) type BlendWeights = SmallVec<[(usize, f32); MAX_BLENDED]>;

/// How far a state has played.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Progress {
    /// How many times it has played, or for clips in step, the strides.
    pub cycles: f64,
    pub seconds: f64,
    /// Cycles a second, as of the last update.
    pub rate: f32,
}

/// The way from one clip of a blend to another.
#[derive(Clone, Copy, Debug)]
pub(super) struct Band {
    way: Vec2,
    length_squared: f32,
    inverse_length_squared: f32,
}

impl Band {
    /// From `start` to each other point, nearest first, since those are the likeliest to fade a clip out.
    pub fn all_from(start: Vec2, points: &[Vec2]) -> Vec<Self> {
        let ways = points.iter().map(|&point| point - start).filter(|&way| way != Vec2::ZERO);
        let band = |way: Vec2| Self { way, length_squared: way.dot(way), inverse_length_squared: way.dot(way).recip() };
        let mut bands: Vec<_> = ways.map(band).collect();
        bands.sort_by(|a, b| a.length_squared.total_cmp(&b.length_squared));
        bands
    }
}

impl State {
    pub(super) fn blend_weights(&self, point: Vec2, out: &mut BlendWeights) {
        out.clear();
        for (index, child) in self.children.iter().enumerate() {
            let mut weight = 1.0_f32;
            for band in &child.bands {
                let left = band.length_squared - (point - child.at).dot(band.way);
                weight = weight.min(saturate(left * band.inverse_length_squared));
                if weight == 0.0 {
                    break;
                }
            }
            if weight > 0.0 {
                out.push((index, weight));
            }
        }
        let total: f32 = out.iter().map(|entry| entry.1).sum();
        for (_, weight) in out {
            *weight /= total;
        }
    }

    /// The share of it that follows its cycles.
    pub(super) fn striding(&self, weights: &BlendWeights) -> f32 {
        if !self.is_in_step {
            return 1.0;
        }
        weights.iter().filter(|entry| self.children[entry.0].motion.strides.is_some()).map(|entry| entry.1).sum()
    }

    /// Cycles a second.
    pub(super) fn rate(&self, point: Vec2, weights: &BlendWeights) -> f32 {
        let (mut seconds, mut total, mut reached) = (0.0, 0.0, Vec2::ZERO);
        for &(index, weight) in weights {
            let child = &self.children[index];
            let cycles = match child.motion.strides {
                _ if !self.is_in_step => 1.0,
                Some(strides) => strides.count,
                None => continue,
            };
            seconds += weight * child.motion.duration / cycles;
            total += weight;
            reached += child.at * weight;
        }
        let follows_root = self.is_in_step && self.blend.iter().all(|&parameter| parameter < MOTION_PARAMETERS.len());
        let speed_up = if follows_root && reached != Vec2::ZERO {
            (point.dot(reached) / reached.length_squared().max(1e-6)).clamp(1.0, MAX_SPEED_UP)
        } else {
            1.0
        };
        if seconds > 0.0 { speed_up * total / seconds } else { 1.0 }
    }

    /// Where a clip is, from 0 to 1, and its seconds in one of the player's.
    pub(super) fn locate(&self, child: usize, progress: &Progress) -> (f32, f32) {
        let (motion, Progress { cycles, seconds, rate }) = (&self.children[child].motion, *progress);
        let fraction = |value: f64| (value - value.floor()) as f32;
        match motion.strides.filter(|_| self.is_in_step) {
            Some(strides) => (
                fraction((cycles + f64::from(strides.first)) / f64::from(strides.count)),
                rate * motion.duration / strides.count,
            ),
            None if self.is_in_step => (fraction(seconds / f64::from(motion.duration)), self.speed),
            None if self.looped => (fraction(cycles), rate * motion.duration),
            None => (cycles.min(1.0) as f32, if cycles < 1.0 { rate * motion.duration } else { 0.0 }),
        }
    }
}
