//! What a voice has heard, passed from the audio thread to any number of avatars with no lock.

use std::sync::Arc;
use std::sync::atomic::{AtomicU16, AtomicU64, Ordering};

use super::activity::Controls;
use super::gesture::{Prosody, StressMeter};
use super::{LipSyncFrame, Viseme, VisemeEvaluator, VisemeWeights};
use crate::math::{saturate, smoothstep};

/// The seconds of one frame of analysis.
pub(super) const HOP: f32 = 0.01;
/// Frames that are kept. A listener stays well clear of the one that is being replaced.
const CAPACITY: u64 = 256;
const MAX_BACKLOG: u64 = 200;
/// Seconds without audio after which the mouth closes.
const PATIENCE: f32 = 0.12;
/// The decibels below full scale at which the mouth opens least and most, and how far it opens at the least.
const LOUDNESS_RANGE: [f32; 2] = [-58.0, -28.0];
const LEAST_OPENING: f32 = 0.3;

/// One frame: the visemes' likelihoods, then the root-mean-square level.
type Heard = [f32; 16];

#[derive(Debug)]
pub(crate) struct Feed {
    frames: Box<[[AtomicU16; 16]]>,
    written: AtomicU64,
    pub(super) controls: Controls,
}

impl Feed {
    pub(super) fn new() -> Arc<Self> {
        let frames = (0..CAPACITY).map(|_| Default::default()).collect();
        Arc::new(Self { frames, written: 0.into(), controls: Controls::new() })
    }

    /// For the one writer.
    pub(super) fn write(&self, visemes: &VisemeWeights, level: f32) {
        let index = self.written.load(Ordering::Relaxed);
        for (slot, value) in self.frames[(index % CAPACITY) as usize].iter().zip(visemes.0.into_iter().chain([level])) {
            slot.store((saturate(value) * f32::from(u16::MAX)).round() as u16, Ordering::Relaxed);
        }
        self.written.store(index + 1, Ordering::Release);
    }

    fn read(&self, index: u64) -> Heard {
        self.frames[(index % CAPACITY) as usize]
            .each_ref()
            .map(|slot| f32::from(slot.load(Ordering::Relaxed)) / f32::from(u16::MAX))
    }
}

/// Plays a feed out at the pace of the frames, however large the chunks in which the audio came.
#[derive(Debug)]
pub(crate) struct Listener {
    feed: Arc<Feed>,
    next: u64,
    /// Frames that are due and have not been played. It is under 1 between updates.
    due: f32,
    /// Seconds since a frame was played.
    starved: f32,
    /// The frames written as of the last update, and how many came in each of the last two updates that had any.
    seen: u64,
    bursts: [u64; 2],
    stress_meter: StressMeter,
    /// Of the last frame that was played.
    prosody: Prosody,
}

impl Listener {
    pub fn new(feed: Arc<Feed>) -> Self {
        let next = feed.written.load(Ordering::Acquire);
        Self {
            next,
            feed,
            due: 0.0,
            starved: 0.0,
            seen: next,
            bursts: [1; 2],
            stress_meter: StressMeter::default(),
            prosody: Prosody::default(),
        }
    }

    pub fn shares_feed(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.feed, &other.feed)
    }

    /// Moves `shown` on by `dt`. With no smoothing it is the recogniser's own answer. Returns how that is spoken.
    pub fn advance(&mut self, shown: &mut VisemeWeights, smoothing: f32, dt: f32) -> Prosody {
        let written = self.feed.written.load(Ordering::Acquire);
        self.next = self.next.max(written.saturating_sub(MAX_BACKLOG));
        if written > self.seen {
            self.bursts = [written - std::mem::replace(&mut self.seen, written), self.bursts[0]];
        }
        let (waiting, burst) = (written - self.next, self.bursts[0].max(self.bursts[1]));
        self.due += (dt / HOP).min(MAX_BACKLOG as f32);
        let due = (self.due + 1e-3) as u64;
        self.due -= due as f32;
        // More than one chunk behind, it hurries, so that the mouth does not drift from the sound.
        let hurry = if dt > 0.0 { waiting.saturating_sub(due + burst).div_ceil(4) } else { 0 };
        let (count, evaluator) = (waiting.min(due + hurry), VisemeEvaluator::new(smoothing));

        for index in self.next..self.next + count {
            let heard = self.feed.read(index);
            let raw = VisemeWeights(std::array::from_fn(|viseme| heard[viseme]));
            let decibels = 20.0 * heard[15].max(1e-6).log10();
            let target = if smoothing > 0.0 { shaped(&raw, decibels) } else { raw };
            self.prosody = self.stress_meter.hear(decibels, 1.0 - raw[Viseme::Sil]);
            *shown = evaluator.evaluate(&LipSyncFrame { previous: *shown, target, elapsed: HOP });
        }
        self.next += count;
        self.starved = if count > 0 { 0.0 } else { self.starved + dt };
        if self.starved > PATIENCE {
            *shown =
                evaluator.evaluate(&LipSyncFrame { previous: *shown, target: VisemeWeights::default(), elapsed: dt });
            self.prosody = Prosody::default();
        }
        self.prosody
    }
}

/// Likelihoods as a mouth: the likeliest shapes stand out, and all but closed lips open with the loudness.
fn shaped(likelihoods: &VisemeWeights, decibels: f32) -> VisemeWeights {
    let opening = LEAST_OPENING + (1.0 - LEAST_OPENING) * smoothstep(LOUDNESS_RANGE[0], LOUDNESS_RANGE[1], decibels);
    let squares = likelihoods.0.map(|likelihood| likelihood * likelihood);
    let total = squares.iter().sum::<f32>().max(1e-6);
    // Faint shapes are dropped, since each one that is active costs skinning.
    let weight = |viseme: Viseme| {
        saturate((squares[viseme as usize] / total - 0.01) / 0.99) * if viseme == Viseme::Pp { 1.0 } else { opening }
    };
    let mut weights = Viseme::ALL.map(weight);
    weights[0] = saturate(1.0 - weights[1..].iter().sum::<f32>());
    VisemeWeights(weights)
}
