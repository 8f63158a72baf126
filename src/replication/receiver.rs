//! Packets that come late, twice, out of order or never, played as one smooth motion.
//!
//! The root always plays. The body is decoded only while it is asked for, so a distant avatar costs next to nothing.

use glam::{FloatExt, Vec2};

use super::body_curve::BodyCurve;
use super::clock::Clock;
use super::cues::{Ride, StepCounts};
use super::curve::Along;
use super::packet::{EncodedPacket, Placement};
use super::pins::Pins;
use super::root_curve::RootCurve;
use crate::math::Transform;
use crate::math::simd::{prefetch_all, prefetch_bytes};
use crate::skeleton::{HumanRotations, Humanoid, Stretch};

const MAX_WAITING: usize = 32;
/// The most by which playback hurries or lingers, and the seconds behind, beyond a packet's, from which it skips.
const MAX_SKEW: f64 = 0.08;
const MAX_LAG: f64 = 0.25;
/// After so many packets in a row from another clock, playback starts afresh on that clock.
const RESYNC_AFTER_PACKETS: u32 = 3;
/// With no packet to go to, motion dies away over these seconds.
const COASTING: f64 = 0.25;

#[derive(Debug)]
pub(crate) struct Receiver {
    clock: Clock,
    /// The sender's time that is showing, and the ends of the segment that is playing.
    now: f64,
    span: [f64; 2],
    is_coasting: bool,
    /// Whether the segment bridges a loss, and had to guess its last slope.
    is_blind: bool,
    /// Whether `body` has been kept up.
    has_body: bool,
    foreign_packets: u32,
    /// Whether the last packet to arrive had cues, so that the next one's need not be verified.
    expects_cues: bool,
    /// As of `last`, and whether each foot has come down since the world last asked.
    is_seated: bool,
    steps: StepCounts,
    new_steps: [bool; 2],
    root: RootCurve,
    /// `None` until a packet names a vehicle.
    ride: Option<Box<RideCurve>>,
    /// By rising time, all later than `last`.
    waiting: Vec<EncodedPacket>,
    last: Box<EncodedPacket>,
    /// The one before `last`.
    earlier: Box<EncodedPacket>,
    body: Box<BodyCurve>,
}

/// The root within a vehicle.
#[derive(Debug)]
struct RideCurve {
    /// `None` unless both ends of the segment are in one.
    vehicle: Option<u32>,
    root: RootCurve,
}

/// A packet's vehicle, and its placement within that.
fn placement_in_vehicle(packet: &EncodedPacket) -> Option<(u32, Placement)> {
    let Ride { vehicle, root } = packet.cues().ride?;
    Some((vehicle, Placement { position: root.position(), rotation: root.quat(), ..packet.placement }))
}

impl RideCurve {
    fn at(packet: &EncodedPacket) -> Option<Self> {
        placement_in_vehicle(packet)
            .map(|(vehicle, placement)| Self { vehicle: Some(vehicle), root: RootCurve::at(&placement) })
    }

    /// Begins a segment between two packets, which plays for `duration`.
    fn head_for(&mut self, [last, next]: [&EncodedPacket; 2], after: Option<&EncodedPacket>, duration: f32) {
        let ends = placement_in_vehicle(last).zip(placement_in_vehicle(next));
        let Some(((vehicle, from), (next_vehicle, to))) = ends else {
            self.vehicle = None;
            return;
        };
        if next_vehicle != vehicle {
            // It stays in the old one until the next segment, and so is never shown in the world, where it would be late.
            return self.root.curve.coast(duration);
        }
        let has_boarded = self.vehicle.replace(vehicle) != Some(vehicle);
        if has_boarded {
            self.root = RootCurve::at(&from);
        }
        let onward = after.and_then(placement_in_vehicle).filter(|onward| onward.0 == vehicle);
        let onward = onward.as_ref().zip(after).map(|(onward, after)| (&onward.1, (after.time - next.time) as f32));
        let seconds = (next.time - last.time) as f32;
        self.root.head_for((&to, seconds), onward, duration);
        if has_boarded {
            self.root.curve.leave_straight(seconds);
        }
    }
}

impl Receiver {
    pub fn new(mut first: EncodedPacket) -> Self {
        first.verify_cues();
        let (clock, cues) = (Clock::new(first.time), first.cues());
        Self {
            now: clock.target() - 0.5 * clock.interval,
            span: [first.time; 2],
            clock,
            is_coasting: false,
            is_blind: false,
            has_body: true,
            foreign_packets: 0,
            expects_cues: first.has_cues,
            is_seated: cues.is_seated,
            steps: cues.steps,
            new_steps: [false; 2],
            root: RootCurve::at(&first.placement),
            ride: RideCurve::at(&first).map(Box::new),
            waiting: Vec::with_capacity(MAX_WAITING / 4),
            body: Box::new(BodyCurve::at(&first)),
            last: Box::new(first),
            earlier: Box::new(first),
        }
    }

    pub fn receive(&mut self, mut packet: EncodedPacket) {
        let Some(time) = self.clock.place(packet.time) else {
            self.foreign_packets += 1;
            if self.foreign_packets >= RESYNC_AFTER_PACKETS {
                *self = Self::new(packet);
            }
            return;
        };
        self.foreign_packets = 0;
        let is_same = |other: &EncodedPacket| (other.time - time).abs() < 1e-4;
        let place = self.waiting.partition_point(|waiting| waiting.time < time - 1e-4);
        if is_same(&self.last) || self.waiting.get(place).is_some_and(is_same) {
            return;
        }
        self.clock.note_arrival(time);
        self.prepare_for_cues(&mut packet);
        if time > self.last.time {
            let dropped = usize::from(self.waiting.len() == MAX_WAITING);
            if place >= dropped {
                self.waiting.drain(..dropped);
                packet.time = time;
                self.waiting.insert(place - dropped, packet);
            }
        }
    }

    fn prepare_for_cues(&mut self, packet: &mut EncodedPacket) {
        if packet.has_cues && !self.expects_cues {
            packet.verify_cues();
        }
        self.expects_cues = packet.has_cues;
        if packet.has_cues && self.ride.is_none() {
            self.ride = RideCurve::at(packet).map(|ride| Box::new(RideCurve { vehicle: None, ..ride }));
        }
    }

    /// The root's curve in the world, and any within a vehicle.
    fn roots(&mut self) -> impl Iterator<Item = &mut RootCurve> {
        std::iter::once(&mut self.root).chain(self.ride.as_mut().map(|ride| &mut ride.root))
    }

    /// Seconds by which what is showing trails a packet that comes with the worst recent lateness.
    pub fn delay(&self) -> f32 {
        (self.clock.horizon - self.now).max(0.0) as f32
    }

    pub fn advance(&mut self, dt: f32) {
        let (seconds, interval) = (f64::from(dt.min(60.0)), self.clock.interval);
        let shown = self.along();
        if self.is_blind && !self.waiting.is_empty() && self.span[1] - self.now > 0.5 * interval {
            for root in self.roots() {
                root.curve.steer(shown, None);
            }
            if self.has_body {
                let after = &self.waiting[0];
                self.body.steer(shown, after, (after.time - self.last.time) as f32);
            }
            (self.span[0], self.is_blind) = (self.now, false);
        }
        let shown = self.along();
        self.clock.horizon += seconds;
        self.now += seconds;
        let lag = self.clock.target() - self.now;
        self.now += (lag / 0.3).clamp(-MAX_SKEW, MAX_SKEW) * seconds.min(0.3);
        // A segment starts from what is showing, so here the clock can be set unseen.
        let must_skip = (self.is_coasting || lag > MAX_LAG + interval) && dt > 0.0;
        if let Some(newest) = self.waiting.last().filter(|_| must_skip).map(|newest| newest.time) {
            for root in self.roots() {
                root.curve.cut(shown);
            }
            if self.has_body {
                self.body.cut(shown);
            }
            self.now = self.clock.target().min(newest - 0.5 * interval);
            let skipped = self.waiting.partition_point(|waiting| waiting.time < self.now + 0.4 * interval);
            self.waiting.drain(..skipped);
            self.span[1] = self.now - seconds.min(interval);
            self.begin_segment();
        }
        while self.now >= self.span[1] && !self.is_coasting {
            self.begin_segment();
        }
    }

    /// Says whether the body and the face will be asked for. Once they are again, their segment is made afresh.
    pub fn keep_body(&mut self, is_wanted: bool) {
        if is_wanted && !self.has_body {
            let seconds = (self.last.time - self.earlier.time) as f32;
            let is_between = !self.is_coasting && seconds > 0.0;
            *self.body = BodyCurve::at(if is_between { &self.earlier } else { &self.last });
            if is_between {
                self.body.head_for(&self.last, seconds, self.waiting.first());
                self.body.turns.leave_straight(seconds);
            }
        }
        self.has_body = is_wanted;
    }

    fn begin_segment(&mut self) {
        (self.is_coasting, self.is_blind) = (self.waiting.is_empty(), false);
        if self.is_coasting {
            self.span = [self.span[1], self.span[1] + COASTING];
            for root in self.roots() {
                root.curve.coast(COASTING as f32);
            }
            if self.has_body {
                self.body.coast(COASTING as f32);
            }
            return;
        }
        let next = self.waiting.remove(0);
        let seconds = (next.time - self.last.time) as f32;
        self.span = [self.span[1], next.time];
        self.is_blind = self.waiting.is_empty() && f64::from(seconds) > 1.5 * self.clock.interval;
        self.move_root(&next, seconds);
        if self.has_body {
            self.body.head_for(&next, seconds, self.waiting.first());
        }
        std::mem::swap(&mut self.earlier, &mut self.last);
        *self.last = next;
        self.note_cues();
    }

    fn move_root(&mut self, next: &EncodedPacket, seconds: f32) {
        let (after, duration) = (self.waiting.first(), (self.span[1] - self.span[0]) as f32);
        let onward = after.map(|after| (&after.placement, (after.time - next.time) as f32));
        self.root.head_for((&next.placement, seconds), onward, duration);
        if let Some(ride) = &mut self.ride {
            ride.head_for([&self.last, next], after, duration);
        }
    }

    fn note_cues(&mut self) {
        let cues = self.last.cues();
        let steps = cues.steps.steps_since(std::mem::replace(&mut self.steps, cues.steps));
        self.new_steps = [0, 1].map(|foot| self.new_steps[foot] || steps[foot]);
        self.is_seated = cues.is_seated;
    }

    fn along(&self) -> Along {
        let seconds = (self.span[1] - self.span[0]).max(1e-3);
        Along { share: ((self.now - self.span[0]) / seconds).clamp(0.0, 1.0) as f32, seconds: seconds as f32 }
    }

    pub fn placement(&self) -> Placement {
        self.root.sample(self.along())
    }

    /// Whether any packet has named a vehicle.
    pub fn has_ridden(&self) -> bool {
        self.ride.is_some()
    }

    pub fn ride(&self) -> Option<Ride> {
        let ride = self.ride.as_ref()?;
        let (vehicle, placement) = (ride.vehicle?, ride.root.sample(self.along()));
        Some(Ride { vehicle, root: Transform::rigid(placement.position, placement.rotation) })
    }

    pub fn is_seated(&self) -> bool {
        self.is_seated
    }

    /// Whether each foot has come down since this was last called.
    pub fn take_steps(&mut self) -> [bool; 2] {
        std::mem::take(&mut self.new_steps)
    }

    pub fn pins(&self) -> Option<Pins> {
        self.body.has_pins.then(|| self.body.pins.sample(self.along()))
    }

    pub fn rotations(&self, out: &mut HumanRotations) {
        self.body.turns.sample_rotations(self.along(), out);
    }

    /// In the model's own size.
    pub fn stretch(&self, humanoid: &Humanoid) -> Stretch {
        let [from, to] = &self.body.trailers;
        let goal = to.stretch(humanoid);
        if from == to { goal } else { from.stretch(humanoid).lerp(&goal, self.along().share) }
    }

    /// Asks for what [`Self::receive`] reads beyond the receiver itself.
    pub fn prefetch_queue(&self) {
        prefetch_all(&self.last.time);
        self.waiting.iter().for_each(|packet| prefetch_all(&packet.time));
        prefetch_bytes(self.waiting.as_ptr_range().end.addr(), size_of::<EncodedPacket>());
    }

    /// Asks for what a frame reads of the body.
    pub fn prefetch_body(&self) {
        prefetch_all(&self.body.has_pins);
        prefetch_all(&self.body.trailers);
        prefetch_all(&self.body.faces);
        self.body.turns.prefetch();
    }

    /// Whether packets have stopped, and the motion has died away.
    pub fn is_still(&self) -> bool {
        self.is_coasting && self.now >= self.span[1]
    }

    /// Whether the packets that are playing have expressions or face tracking.
    pub fn has_face_weights(&self) -> bool {
        self.body.faces.iter().any(|face| !face.expressions.is_empty() || face.shapes.is_some())
    }

    pub fn gaze(&self) -> Option<[Vec2; 2]> {
        let [from, to] = self.body.faces.each_ref().map(|face| face.gaze);
        to.map(|to| [0, 1].map(|eye| from.unwrap_or(to)[eye].lerp(to[eye], self.along().share)))
    }

    pub fn face(&self) -> Option<[f32; 52]> {
        let (to, share) = (self.body.faces[1].shapes.as_ref()?, self.along().share);
        Some(std::array::from_fn(|shape| {
            self.body.faces[0].shapes.as_ref().unwrap_or(to)[shape].lerp(to[shape], share)
        }))
    }

    /// Names' hashes, each with a weight to add. One may come twice.
    pub fn expressions(&self) -> impl Iterator<Item = (u16, f32)> {
        let share = self.along().share;
        let faces = self.body.faces.iter().zip([1.0 - share, share]);
        faces.flat_map(|(face, share)| face.expressions.iter().map(move |&(name, weight)| (name, weight * share)))
    }
}
