//! A jitter buffer: plays packets that come late, twice, out of order or never as one smooth motion.
//!
//! Packets wait in a queue, and playback runs a little behind the sender, one spline segment at a time. A segment ends
//! at a packet, or if the queue is empty, coasts to a stop. Times are in seconds on the sender's clock.
//!
//! The root always plays. The body is decoded only while it is asked for, so a distant avatar costs next to nothing.

use glam::{FloatExt, Vec2};

use super::PacketPlacement;
use super::body_curve::BodyCurve;
use super::clock::PlaybackClock;
use super::cues::{Ride, StepCounts};
use super::curve::SegmentTime;
use super::packet::EncodedPacket;
use super::pins::Pins;
use super::ride_curve::RideCurve;
use super::root_curve::RootCurve;
use crate::math::Transform;
use crate::math::simd::{prefetch_bytes, prefetch_value};
use crate::skeleton::{HumanRotations, Humanoid, Stretch};

/// A full queue drops its oldest packet. Memory is reserved for the few that a steady link keeps waiting.
const MAX_QUEUED_PACKETS: usize = 32;
const RESERVED_PACKETS: usize = 8;
/// After this many packets in a row from another clock, playback starts afresh on that clock.
const RESYNC_AFTER_PACKETS: u32 = 3;
/// Packets whose times differ by less than this are copies of each other. It is well under one tick.
const SAME_TIME: f64 = 1e-4;

/// A longer update counts as this many seconds.
const MAX_UPDATE_SECONDS: f32 = 60.0;
/// Playback changes its speed so as to reach the clock's target in about this long, but by no more than `MAX_SKEW`.
const CATCH_UP_SECONDS: f64 = 0.3;
const MAX_SKEW: f64 = 0.08;
/// Playback that is behind its target by this much more than one interval skips ahead.
const MAX_LAG: f64 = 0.25;
/// With no packet to go to, the motion slows to a stop over this long.
const COASTING_SECONDS: f64 = 0.25;
/// The shortest duration of a segment, so that it can be divided by.
const MIN_SEGMENT_SECONDS: f64 = 1e-3;

// These are multiples of the interval between the sender's packets.
/// Playback starts this much further back than its target, since nothing is known of the jitter yet.
const INITIAL_MARGIN: f64 = 0.5;
/// A longer gap between two packets means that one was lost.
const LOSS_GAP: f64 = 1.5;
/// A segment is refitted only if more than this is left of it, or the correction would be abrupt.
const MIN_REFIT_REMAINDER: f64 = 0.5;
/// A skip lands at least this far before the newest packet, so that there is still one to go to.
const SKIP_MARGIN: f64 = 0.5;
/// A skip drops the packets that are less than this far ahead of where it lands. It must be under `SKIP_MARGIN`.
const MIN_LEAD_AFTER_SKIP: f64 = 0.4;

#[derive(Debug)]
pub(crate) struct Receiver {
    clock: PlaybackClock,
    /// The time that is showing.
    playback_time: f64,
    /// The times between which the current segment plays.
    segment_start: f64,
    segment_end: f64,
    /// Whether the segment ends at no packet, because the queue was empty.
    is_coasting: bool,
    /// Whether the segment bridges a loss, and had no later packet from which to get its end velocity.
    has_guessed_end_velocity: bool,
    /// Whether `body` is being kept up to date.
    is_body_current: bool,
    /// How many packets in a row have come from another clock.
    foreign_packets: u32,
    /// Whether the last packet to arrive had cues, so that the next one's need not be verified.
    expects_cues: bool,
    /// As `latest` has it.
    is_seated: bool,
    /// As `latest` has them.
    step_counts: StepCounts,
    /// Whether each foot has landed since the last [`Self::take_steps`].
    new_steps: [bool; 2],
    /// The root in the world.
    root: RootCurve,
    /// The root within a vehicle. `None` until a packet names one.
    ride: Option<Box<RideCurve>>,
    /// The packets that are later than `latest`, in order of time.
    queue: Vec<EncodedPacket>,
    /// The last packet to have been taken from the queue. Unless the segment coasts, it ends there.
    latest: Box<EncodedPacket>,
    /// The packet that was taken before `latest`.
    previous: Box<EncodedPacket>,
    body: Box<BodyCurve>,
}

impl Receiver {
    /// Starts at rest in the pose of the `first` packet.
    pub fn new(mut first: EncodedPacket) -> Self {
        first.verify_cues();
        let clock = PlaybackClock::new(first.time);
        let cues = first.cues();
        Self {
            playback_time: clock.target_time() - INITIAL_MARGIN * clock.interval,
            segment_start: first.time,
            segment_end: first.time,
            clock,
            is_coasting: false,
            has_guessed_end_velocity: false,
            is_body_current: true,
            foreign_packets: 0,
            expects_cues: first.has_cues,
            is_seated: cues.is_seated,
            step_counts: cues.steps,
            new_steps: [false; 2],
            root: RootCurve::resting_at(&first.placement),
            ride: RideCurve::resting_at(&first).map(Box::new),
            queue: Vec::with_capacity(RESERVED_PACKETS),
            body: Box::new(BodyCurve::resting_at(&first)),
            latest: Box::new(first),
            previous: Box::new(first),
        }
    }

    /// Queues a packet. A duplicate is ignored, and one that is too late to play only adjusts the clock.
    pub fn receive(&mut self, mut packet: EncodedPacket) {
        let Some(time) = self.clock.unwrap_time(packet.time) else {
            self.foreign_packets += 1;
            if self.foreign_packets >= RESYNC_AFTER_PACKETS {
                *self = Self::new(packet);
            }
            return;
        };
        self.foreign_packets = 0;
        let is_duplicate = |other: &EncodedPacket| (other.time - time).abs() < SAME_TIME;
        let index = self.queue.partition_point(|queued| queued.time < time - SAME_TIME);
        if is_duplicate(&self.latest) || self.queue.get(index).is_some_and(is_duplicate) {
            return;
        }
        self.clock.note_arrival(time);
        self.prepare_for_cues(&mut packet);
        if time > self.latest.time {
            packet.time = time;
            if self.queue.len() < MAX_QUEUED_PACKETS {
                self.queue.insert(index, packet);
            } else if index > 0 {
                self.queue.remove(0);
                self.queue.insert(index - 1, packet);
            }
        }
    }

    /// Verifies cues that come unexpectedly, and allocates the vehicle's curve now, so that an update need not.
    fn prepare_for_cues(&mut self, packet: &mut EncodedPacket) {
        if packet.has_cues && !self.expects_cues {
            packet.verify_cues();
        }
        self.expects_cues = packet.has_cues;
        if packet.has_cues && self.ride.is_none() {
            // The ride itself starts only when playback reaches this packet.
            self.ride = RideCurve::resting_at(packet).map(|ride| Box::new(RideCurve { vehicle: None, ..ride }));
        }
    }

    /// The root's curve in the world, and any within a vehicle.
    fn root_curves(&mut self) -> impl Iterator<Item = &mut RootCurve> {
        std::iter::once(&mut self.root).chain(self.ride.as_mut().map(|ride| &mut ride.root))
    }

    /// The seconds by which playback trails a packet that comes with the worst recent lateness.
    pub fn delay(&self) -> f32 {
        (self.clock.horizon - self.playback_time).max(0.0) as f32
    }

    /// Advances playback by about `dt` seconds.
    pub fn advance(&mut self, dt: f32) {
        let elapsed = f64::from(dt.min(MAX_UPDATE_SECONDS));
        self.refit_guessed_segment();
        let last_shown = self.segment_time();

        self.clock.horizon += elapsed;
        self.playback_time += elapsed;
        let lag = self.clock.target_time() - self.playback_time;
        let skew = (lag / CATCH_UP_SECONDS).clamp(-MAX_SKEW, MAX_SKEW);
        self.playback_time += skew * elapsed.min(CATCH_UP_SECONDS);

        let must_skip = (self.is_coasting || lag > MAX_LAG + self.clock.interval) && dt > 0.0;
        if must_skip {
            self.skip_to_target(last_shown, elapsed);
        }
        while self.playback_time >= self.segment_end && !self.is_coasting {
            self.begin_segment();
        }
    }

    /// Corrects the rest of a segment whose end velocity was guessed, once the packet after its end has come.
    fn refit_guessed_segment(&mut self) {
        let can_refit = self.has_guessed_end_velocity
            && !self.queue.is_empty()
            && self.segment_end - self.playback_time > MIN_REFIT_REMAINDER * self.clock.interval;
        if !can_refit {
            return;
        }
        // All curves share the segment's times, so the roots must restart too, although their ends do not change.
        let time = self.segment_time();
        for root in self.root_curves() {
            root.curve.refit(time, None);
        }
        if self.is_body_current {
            let following = &self.queue[0];
            self.body.refit(time, following, following.seconds_since(&self.latest));
        }
        self.segment_start = self.playback_time;
        self.has_guessed_end_velocity = false;
    }

    /// Sets playback to the clock's target, unless the queue is empty. `elapsed` is this update's length.
    ///
    /// The new segment starts from the pose at `last_shown`, so the jump in time shows as no jump in the pose.
    fn skip_to_target(&mut self, last_shown: SegmentTime, elapsed: f64) {
        let Some(newest_time) = self.queue.last().map(|newest| newest.time) else { return };
        for root in self.root_curves() {
            root.curve.truncate(last_shown);
        }
        if self.is_body_current {
            self.body.truncate(last_shown);
        }
        let interval = self.clock.interval;
        self.playback_time = self.clock.target_time().min(newest_time - SKIP_MARGIN * interval);
        let earliest_kept = self.playback_time + MIN_LEAD_AFTER_SKIP * interval;
        let skipped = self.queue.partition_point(|queued| queued.time < earliest_kept);
        self.queue.drain(..skipped);
        self.segment_end = self.playback_time - elapsed.min(interval);
        self.begin_segment();
    }

    /// Sets whether the bones, the face and the pins will be read. When they are wanted again, their segment is
    /// rebuilt.
    pub fn set_body_wanted(&mut self, is_wanted: bool) {
        if is_wanted && !self.is_body_current {
            let interval = self.latest.seconds_since(&self.previous);
            let is_between_packets = !self.is_coasting && interval > 0.0;
            *self.body = BodyCurve::resting_at(if is_between_packets { &self.previous } else { &self.latest });
            if is_between_packets {
                self.body.begin_segment(&self.latest, interval, self.queue.first());
                self.body.rotations.start_at_mean_velocity(interval);
            }
        }
        self.is_body_current = is_wanted;
    }

    /// Begins the segment that follows the current one: to the first queued packet, or else coasting.
    fn begin_segment(&mut self) {
        self.segment_start = self.segment_end;
        if self.queue.is_empty() {
            self.begin_coasting();
            return;
        }
        let next = self.queue.remove(0);
        let interval = next.seconds_since(&self.latest);
        self.segment_end = next.time;
        self.is_coasting = false;
        self.has_guessed_end_velocity = self.queue.is_empty() && f64::from(interval) > LOSS_GAP * self.clock.interval;
        self.begin_root_segments(&next, interval);
        if self.is_body_current {
            self.body.begin_segment(&next, interval, self.queue.first());
        }
        std::mem::swap(&mut self.previous, &mut self.latest);
        *self.latest = next;
        self.note_cues();
    }

    fn begin_coasting(&mut self) {
        self.segment_end = self.segment_start + COASTING_SECONDS;
        self.is_coasting = true;
        self.has_guessed_end_velocity = false;
        for root in self.root_curves() {
            root.curve.coast(COASTING_SECONDS as f32);
        }
        if self.is_body_current {
            self.body.coast(COASTING_SECONDS as f32);
        }
    }

    /// `next` comes `interval` seconds after `latest`. The segment may be shorter than that, after a skip.
    fn begin_root_segments(&mut self, next: &EncodedPacket, interval: f32) {
        let duration = (self.segment_end - self.segment_start) as f32;
        let following = self.queue.first();
        let following_placement = following.map(|following| (&following.placement, following.seconds_since(next)));
        self.root.begin_segment((&next.placement, interval), following_placement, duration);
        if let Some(ride) = &mut self.ride {
            ride.begin_segment(&self.latest, next, following, duration);
        }
    }

    /// Takes the footsteps and the seated flag from `latest`.
    fn note_cues(&mut self) {
        let cues = self.latest.cues();
        let [left, right] = cues.steps.steps_since(self.step_counts);
        self.new_steps[0] |= left;
        self.new_steps[1] |= right;
        self.step_counts = cues.steps;
        self.is_seated = cues.is_seated;
    }

    /// Where playback is within the current segment.
    fn segment_time(&self) -> SegmentTime {
        let duration = (self.segment_end - self.segment_start).max(MIN_SEGMENT_SECONDS);
        let t = ((self.playback_time - self.segment_start) / duration).clamp(0.0, 1.0);
        SegmentTime { t: t as f32, duration: duration as f32 }
    }

    /// The root in the world, with the hips and the size.
    pub fn placement(&self) -> PacketPlacement {
        self.root.sample(self.segment_time())
    }

    /// Whether any packet has named a vehicle.
    pub fn has_ridden(&self) -> bool {
        self.ride.is_some()
    }

    /// The vehicle and the root within it. `None` while the avatar is in none.
    pub fn ride(&self) -> Option<Ride> {
        let ride = self.ride.as_ref()?;
        let vehicle = ride.vehicle?;
        let placement = ride.root.sample(self.segment_time());
        Some(Ride { vehicle, root: Transform::rigid(placement.position, placement.rotation) })
    }

    pub fn is_seated(&self) -> bool {
        self.is_seated
    }

    /// Whether the left and the right foot have landed since this was last called.
    pub fn take_steps(&mut self) -> [bool; 2] {
        std::mem::take(&mut self.new_steps)
    }

    /// `None` while no joint is pinned.
    pub fn pins(&self) -> Option<Pins> {
        self.body.has_pins.then(|| self.body.pins.sample(self.segment_time()))
    }

    /// Writes every bone's rotation to `out`.
    pub fn rotations(&self, out: &mut HumanRotations) {
        self.body.rotations.sample_rotations(self.segment_time(), out);
    }

    /// The pose's stretch, converted to this humanoid's unscaled size.
    pub fn stretch(&self, humanoid: &Humanoid) -> Stretch {
        let [from, to] = &self.body.trailers;
        let goal = to.stretch(humanoid);
        if from == to { goal } else { from.stretch(humanoid).lerp(&goal, self.segment_time().t) }
    }

    /// Prefetches the heap memory that [`Self::receive`] touches.
    pub fn prefetch_queue(&self) {
        prefetch_value(&self.latest.time);
        for packet in &self.queue {
            prefetch_value(&packet.time);
        }
        // The next packet will most likely be written just past the end.
        prefetch_bytes(self.queue.as_ptr_range().end.addr(), size_of::<EncodedPacket>());
    }

    /// Prefetches the parts of the body that a frame reads.
    pub fn prefetch_body(&self) {
        prefetch_value(&self.body.has_pins);
        prefetch_value(&self.body.trailers);
        prefetch_value(&self.body.faces);
        self.body.rotations.prefetch();
    }

    /// Whether packets have stopped, and the motion has come to rest.
    pub fn is_still(&self) -> bool {
        self.is_coasting && self.playback_time >= self.segment_end
    }

    /// Whether either end of the segment has expressions or face tracking.
    pub fn has_face_weights(&self) -> bool {
        self.body.faces.iter().any(|face| !face.expressions.is_empty() || face.shapes.is_some())
    }

    /// The yaw and pitch of each eye, in radians. `None` if the packet at the segment's end has no gaze.
    pub fn gaze(&self) -> Option<[Vec2; 2]> {
        let to = self.body.faces[1].gaze?;
        let from = self.body.faces[0].gaze.unwrap_or(to);
        let t = self.segment_time().t;
        Some([0, 1].map(|eye| from[eye].lerp(to[eye], t)))
    }

    /// The weights of ARKit's blend shapes. `None` if the packet at the segment's end has none.
    pub fn arkit_weights(&self) -> Option<[f32; 52]> {
        let to = self.body.faces[1].shapes.as_ref()?;
        let from = self.body.faces[0].shapes.as_ref().unwrap_or(to);
        let t = self.segment_time().t;
        Some(std::array::from_fn(|shape| from[shape].lerp(to[shape], t)))
    }

    /// The hashes of expressions' names, each with a weight to add. One that is at both ends of the segment comes
    /// twice.
    pub fn expressions(&self) -> impl Iterator<Item = (u16, f32)> {
        let t = self.segment_time().t;
        let faces = self.body.faces.iter().zip([1.0 - t, t]);
        faces.flat_map(|(face, factor)| face.expressions.iter().map(move |&(hash, weight)| (hash, weight * factor)))
    }
}
