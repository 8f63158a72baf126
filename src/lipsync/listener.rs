//! One avatar's playback of a voice's feed.
//!
//! Audio arrives in chunks of any size, so the feed acts as a jitter buffer. A listener plays its frames in real time,
//! and faster while it is more than a chunk behind.

use std::sync::Arc;

use super::feed::{FRAME_SECONDS, Feed, MAX_BACKLOG};
use super::gesture::{Prosody, StressMeter};
use super::{LipSyncFrame, Viseme, VisemeEvaluator, VisemeWeights};
use crate::math::{saturate, smoothstep};

/// The seconds without a frame to play after which the mouth closes.
const STARVATION_TIMEOUT: f32 = 0.12;
/// A frame that is due to within this fraction is played, so that rounding does not delay it by an update.
const DUE_TOLERANCE: f32 = 1e-3;
/// Each update plays one in this many of the frames by which the listener is too far behind.
const CATCH_UP_DIVISOR: u64 = 4;
/// The level that silence counts as, so that it has finite decibels: 120 dB below full scale.
const MIN_LEVEL: f32 = 1e-6;
/// The levels at which the mouth opens least and most, in decibels relative to full scale.
const QUIET_DECIBELS: f32 = -58.0;
const LOUD_DECIBELS: f32 = -28.0;
/// How far the mouth opens for the quietest speech, as a fraction of its full opening.
const MIN_OPENING: f32 = 0.3;
/// A viseme's weight up to this is dropped, since each active morph costs skinning time.
const FAINT_WEIGHT: f32 = 0.01;
/// A floor for the sum of squared likelihoods, which is a divisor.
const MIN_SQUARES_SUM: f32 = 1e-6;

/// A reader of a feed, which plays it in real time.
#[derive(Debug)]
pub(crate) struct FeedPlayer {
    feed: Arc<Feed>,
    /// The index in the feed of the next frame to play.
    next_frame: u64,
    /// Time that has passed and has not been played, in frames. It is under 1 between updates.
    frames_due: f32,
    /// The seconds since a frame was played.
    starved_seconds: f32,
    /// The number of frames that had been written at the last update.
    frames_seen: u64,
    /// How many frames arrived in each of the last two updates that had any, newest first.
    chunk_sizes: [u64; 2],
    stress_meter: StressMeter,
    /// The prosody of the last frame that was played.
    prosody: Prosody,
}

impl FeedPlayer {
    /// Starts at the end of the feed, so that earlier audio is not played.
    pub fn new(feed: Arc<Feed>) -> Self {
        let written = feed.frames_written();
        Self {
            feed,
            next_frame: written,
            frames_due: 0.0,
            starved_seconds: 0.0,
            frames_seen: written,
            chunk_sizes: [1; 2],
            stress_meter: StressMeter::default(),
            prosody: Prosody::default(),
        }
    }

    pub fn shares_feed(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.feed, &other.feed)
    }

    /// Plays `dt` seconds of the feed into `visemes`, and returns the prosody of the last frame played.
    ///
    /// `smoothing` is the [`VisemeEvaluator`]'s interpolation time. At 0, `visemes` gets the recogniser's raw
    /// likelihoods.
    pub fn advance(&mut self, visemes: &mut VisemeWeights, smoothing: f32, dt: f32) -> Prosody {
        let count = self.frames_to_play(dt);
        let evaluator = VisemeEvaluator::new(smoothing);
        for index in self.next_frame..self.next_frame + count {
            let (likelihoods, level) = self.feed.read(index);
            let decibels = 20.0 * level.max(MIN_LEVEL).log10();
            let target = if smoothing > 0.0 { mouth_weights(&likelihoods, decibels) } else { likelihoods };
            self.prosody = self.stress_meter.add_frame(decibels, 1.0 - likelihoods[Viseme::Sil]);
            *visemes = evaluator.evaluate(&LipSyncFrame { previous: *visemes, target, elapsed: FRAME_SECONDS });
        }
        self.next_frame += count;

        self.starved_seconds = if count > 0 { 0.0 } else { self.starved_seconds + dt };
        if self.starved_seconds > STARVATION_TIMEOUT {
            let silence = VisemeWeights::default();
            *visemes = evaluator.evaluate(&LipSyncFrame { previous: *visemes, target: silence, elapsed: dt });
            self.prosody = Prosody::default();
        }
        self.prosody
    }

    /// Advances the playback clock by `dt` seconds, and returns how many frames to play from `next_frame` on.
    fn frames_to_play(&mut self, dt: f32) -> u64 {
        let written = self.feed.frames_written();
        self.next_frame = self.next_frame.max(written.saturating_sub(MAX_BACKLOG));
        if written > self.frames_seen {
            self.chunk_sizes = [written - self.frames_seen, self.chunk_sizes[0]];
            self.frames_seen = written;
        }

        self.frames_due += (dt / FRAME_SECONDS).min(MAX_BACKLOG as f32);
        let due = (self.frames_due + DUE_TOLERANCE) as u64;
        self.frames_due -= due as f32;

        // A backlog of more than one chunk is played off early, so that the mouth does not drift from the sound.
        let backlog = written - self.next_frame;
        let chunk_size = self.chunk_sizes[0].max(self.chunk_sizes[1]);
        let catch_up = if dt > 0.0 { backlog.saturating_sub(due + chunk_size).div_ceil(CATCH_UP_DIVISOR) } else { 0 };
        backlog.min(due + catch_up)
    }
}

/// Converts the recogniser's likelihoods to the weights that a mouth shows.
///
/// Squaring makes the likeliest visemes stand out. All but closed lips are then scaled by the loudness, and silence
/// takes the weight that is left.
fn mouth_weights(likelihoods: &VisemeWeights, decibels: f32) -> VisemeWeights {
    let opening = MIN_OPENING + (1.0 - MIN_OPENING) * smoothstep(QUIET_DECIBELS, LOUD_DECIBELS, decibels);
    let squares = likelihoods.0.map(|likelihood| likelihood * likelihood);
    let total = squares.iter().sum::<f32>().max(MIN_SQUARES_SUM);
    let mut weights = Viseme::ALL.map(|viseme| {
        let sharpened = squares[viseme as usize] / total;
        let weight = saturate((sharpened - FAINT_WEIGHT) / (1.0 - FAINT_WEIGHT));
        if viseme == Viseme::Pp { weight } else { weight * opening }
    });
    weights[Viseme::Sil as usize] = saturate(1.0 - weights[1..].iter().sum::<f32>());
    VisemeWeights(weights)
}
