//! Times each pass of a frame, for a host that has switched profiling on.

use std::cell::Cell;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

/// A part of a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pass {
    /// Clocks, packets' roots, vehicles and tiers, for every avatar.
    Schedule,
    /// Sampling clips, graphs and packets.
    Animation,
    /// IK, seats, emotes and targets, and the fit to the rig.
    Body,
    /// Gaze, expressions and node constraints.
    Face,
    /// Forward kinematics.
    Hierarchy,
    /// Spring bones.
    Springs,
    /// Skinning matrices and bounds.
    Palette,
    /// Events, everyone's hands, and the snapshot.
    Publish,
    /// Preparing and submitting the work of the world's own GPU. It is not the GPU's time.
    Skinning,
}

impl Pass {
    /// Every pass, in the order of a frame.
    pub const ALL: &[Self] = &[
        Self::Schedule,
        Self::Animation,
        Self::Body,
        Self::Face,
        Self::Hierarchy,
        Self::Springs,
        Self::Palette,
        Self::Publish,
        Self::Skinning,
    ];

    /// The pass's name, in lower case.
    pub fn name(self) -> &'static str {
        ["schedule", "animation", "body", "face", "hierarchy", "springs", "palette", "publish", "skinning"]
            [self as usize]
    }
}

/// The timing of one pass of the last frame.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PassProfile {
    /// The pass that was timed.
    pub pass: Pass,
    /// The time spent in the pass, summed over the threads that ran it.
    pub seconds: f32,
    /// How many avatars went through the pass.
    pub avatars: u32,
}

#[derive(Debug, Default)]
struct PassTotal {
    nanoseconds: AtomicU64,
    avatars: AtomicU64,
}

/// A stopwatch that any number of threads take laps on.
#[derive(Debug, Default)]
pub(super) struct Profiler([PassTotal; Pass::ALL.len()]);

thread_local! {
    static LAP_START: Cell<Option<Instant>> = const { Cell::new(None) };
}

impl Profiler {
    /// Starts this thread's first lap.
    pub fn start(&self) {
        LAP_START.set(Some(Instant::now()));
    }

    /// Adds the time since this thread's last lap, and a count of avatars, to `pass`.
    #[cold]
    pub fn lap(&self, pass: Pass, avatars: usize) {
        let now = Instant::now();
        let total = &self.0[pass as usize];
        let start = LAP_START.replace(Some(now)).unwrap_or(now);
        total.nanoseconds.fetch_add((now - start).as_nanos() as u64, Ordering::Relaxed);
        total.avatars.fetch_add(avatars as u64, Ordering::Relaxed);
    }

    pub fn read(&self, pass: Pass) -> PassProfile {
        let PassTotal { nanoseconds, avatars } = &self.0[pass as usize];
        let seconds = nanoseconds.load(Ordering::Relaxed) as f32 * 1e-9;
        PassProfile { pass, seconds, avatars: avatars.load(Ordering::Relaxed) as u32 }
    }
}
