//! A lock-free ring buffer of analysed frames, which the audio thread writes and any number of avatars read.

use std::sync::Arc;
use std::sync::atomic::{AtomicU16, AtomicU64, Ordering};

use super::VisemeWeights;
use super::activity::Controls;
use crate::math::saturate;

/// The seconds of audio in one frame.
pub(super) const FRAME_SECONDS: f32 = 0.01;
/// The number of frames in the ring.
const CAPACITY: u64 = 256;
/// The most frames by which a reader may trail the writer. This keeps it well clear of the frame being overwritten.
pub(super) const MAX_BACKLOG: u64 = 200;

/// The 15 visemes' likelihoods and then the level, each as a fraction of `u16::MAX`. The level is the peak root mean
/// square, after gain, around the audio that the likelihoods describe.
type StoredFrame = [AtomicU16; 16];
const LEVEL_INDEX: usize = 15;

/// Everything that a voice shares with other threads.
#[derive(Debug)]
pub(crate) struct Feed {
    frames: Box<[StoredFrame]>,
    /// The number of frames ever written. Frame `n` is in slot `n % CAPACITY`.
    frames_written: AtomicU64,
    /// The gain, the level and whether someone is speaking, shared with each `VoiceControl`.
    pub(super) controls: Controls,
}

impl Feed {
    pub(super) fn new() -> Arc<Self> {
        let frames = (0..CAPACITY).map(|_| StoredFrame::default()).collect();
        Arc::new(Self { frames, frames_written: 0.into(), controls: Controls::new() })
    }

    /// Appends a frame. Only the voice that made the feed calls this, so there is one writer.
    pub(super) fn write(&self, likelihoods: &VisemeWeights, level: f32) {
        let index = self.frames_written.load(Ordering::Relaxed);
        let frame = &self.frames[(index % CAPACITY) as usize];
        let values = likelihoods.0.into_iter().chain([level]);
        for (stored, value) in frame.iter().zip(values) {
            stored.store((saturate(value) * f32::from(u16::MAX)).round() as u16, Ordering::Relaxed);
        }
        self.frames_written.store(index + 1, Ordering::Release);
    }

    /// The number of frames ever written. The last [`MAX_BACKLOG`] of them can be read.
    pub(super) fn frames_written(&self) -> u64 {
        self.frames_written.load(Ordering::Acquire)
    }

    /// The likelihoods and the level of a frame. The caller keeps `index` among the last [`MAX_BACKLOG`] written.
    pub(super) fn read(&self, index: u64) -> (VisemeWeights, f32) {
        let frame = &self.frames[(index % CAPACITY) as usize];
        let values = frame.each_ref().map(|stored| f32::from(stored.load(Ordering::Relaxed)) / f32::from(u16::MAX));
        (VisemeWeights(std::array::from_fn(|viseme| values[viseme])), values[LEVEL_INDEX])
    }
}
