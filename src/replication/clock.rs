//! The timing of an adaptive jitter buffer: which instant of the sender's time a receiver should be showing.
//!
//! The estimate of the sender's clock drops at once to the time of a late packet, and rises only slowly toward that of
//! early ones. So it follows the worst recent lateness. All times are in seconds.

use super::packet::{TICKS_PER_SECOND, TIMESTAMP_BITS};

/// The fraction of its lag that the horizon makes up in a second, and the most that it makes up for one packet.
const RECOVERY_PER_SECOND: f64 = 0.4;
const MAX_RECOVERY_PER_PACKET: f64 = 0.2;
/// The most lateness that is waited for.
const MAX_JITTER: f64 = 0.4;
/// A packet that is out of order may be an old copy, so it can set the horizon back by only this many intervals.
const MAX_SETBACK_INTERVALS: f64 = 0.3;
/// A packet that is this far from the horizon is from another clock, as after the sender has restarted.
const MAX_CLOCK_ERROR: f64 = 1.0;

/// Playback trails the horizon by this many intervals, so that one packet may be lost, and by at least `MIN_DELAY`.
const DELAY_INTERVALS: f64 = 2.0;
const MIN_DELAY: f64 = 0.04;

/// The interval that is assumed until two packets have come: 20 packets a second.
const DEFAULT_INTERVAL: f64 = 0.05;
/// The range of send rates that is followed.
const MIN_INTERVAL: f64 = 1e-3;
const MAX_INTERVAL: f64 = 2.0;
/// The interval is the median of this many gaps, so that two with losses in them do not move it.
const GAP_COUNT: usize = 5;

#[derive(Debug)]
pub(super) struct PlaybackClock {
    /// The time that a packet would carry if it came now, as late as the worst recent one. The receiver advances it.
    pub horizon: f64,
    /// The latest time of any packet.
    newest_time: f64,
    /// The differences between the times of the newest packets, with the oldest first.
    gaps: Option<[f32; GAP_COUNT]>,
    /// The estimated time between the sender's packets.
    pub interval: f64,
}

impl PlaybackClock {
    /// Starts at the time of the first packet.
    pub fn new(time: f64) -> Self {
        Self { horizon: time, newest_time: time, gaps: None, interval: DEFAULT_INTERVAL }
    }

    /// The sender's time that should be showing now.
    pub fn target_time(&self) -> f64 {
        self.horizon - (DELAY_INTERVALS * self.interval).max(MIN_DELAY)
    }

    /// Adds to a packet's wrapped time the whole periods that bring it nearest the horizon.
    ///
    /// `None` if it is still too far off to be from this sender's clock.
    pub fn unwrap_time(&self, wrapped: f64) -> Option<f64> {
        let period = f64::from(1 << TIMESTAMP_BITS) / TICKS_PER_SECOND;
        let time = wrapped + ((self.horizon - wrapped) / period).round() * period;
        ((time - self.horizon).abs() < MAX_CLOCK_ERROR).then_some(time)
    }

    /// Updates the estimates with a packet that has just arrived. `time` must be unwrapped.
    pub fn note_arrival(&mut self, time: f64) {
        if time <= self.newest_time {
            self.horizon = time.clamp(self.horizon - MAX_SETBACK_INTERVALS * self.interval, self.horizon);
            return;
        }
        let gap = time - self.newest_time;
        self.newest_time = time;
        self.update_interval(gap as f32);
        let recovery = (RECOVERY_PER_SECOND * gap).min(MAX_RECOVERY_PER_PACKET);
        self.horizon = (self.horizon + (time - self.horizon) * recovery).clamp(time - MAX_JITTER, time);
    }

    fn update_interval(&mut self, gap: f32) {
        let gaps = self.gaps.get_or_insert([gap; GAP_COUNT]);
        gaps.rotate_left(1);
        gaps[GAP_COUNT - 1] = gap;
        let mut reordered = *gaps;
        let (_, median, _) = reordered.select_nth_unstable_by(GAP_COUNT / 2, f32::total_cmp);
        self.interval = f64::from(*median).clamp(MIN_INTERVAL, MAX_INTERVAL);
    }
}
