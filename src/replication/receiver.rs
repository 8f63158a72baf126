//! Packets that come late, twice, out of order or never, played as one smooth motion.
//!
//! The root always plays. The body is decoded only while it is asked for, so a distant avatar costs next to nothing.

use glam::{FloatExt, Quat, Vec2, Vec3, Vec4};

use super::clock::Clock;
use super::curve::{Along, Curve, Step};
use super::packet::{EncodedPacket, FaceData, Placement};
use super::trailers::Trailers;
use crate::math::simd::{prefetch_all, prefetch_bytes};
use crate::skeleton::{HumanRotations, Humanoid, PADDED_BONES, Stretch};

const MAX_WAITING: usize = 32;
/// The most by which playback hurries or lingers, and the seconds behind, beyond a packet's, from which it skips.
const MAX_SKEW: f64 = 0.08;
const MAX_LAG: f64 = 0.25;
/// After so many packets in a row from another clock, playback starts afresh on that clock.
const RESYNC_AFTER_PACKETS: u32 = 3;
/// With no packet to go to, motion dies away over these seconds.
const COASTING: f64 = 0.25;

/// The channels of a placement: the root's turn, the hips' turn, the root's place with the eyes' height, and the hips'.
const ROTATION: usize = 0;
const POSITION: usize = 2;
/// A step of the root that differs from its neighbours by more than the first of these, and the second for each second,
/// is a snap turn or a teleport: in half radians, and in metres.
const JUMPS: [(usize, [f32; 2]); 2] = [(ROTATION, [0.05, 0.8]), (POSITION, [0.2, 4.0])];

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
    root: Curve<4, 2>,
    /// The root's mean velocities up to `last`.
    pace: [Vec4; 4],
    /// By rising time, all later than `last`.
    waiting: Vec<EncodedPacket>,
    last: Box<EncodedPacket>,
    /// The one before `last`.
    earlier: Box<EncodedPacket>,
    /// The sender's size, as of that packet.
    eye_height: f32,
    body: Box<BodyCurve>,
}

#[derive(Debug)]
#[repr(C)]
struct BodyCurve {
    /// Of the packets that the segment is between.
    trailers: [Trailers; 2],
    faces: [FaceData; 2],
    turns: Curve<PADDED_BONES, PADDED_BONES>,
    /// The time of the packet after those, if it has been decoded.
    ahead_time: Option<f64>,
    ahead: DecodedBody,
}

#[derive(Debug, Default)]
struct DecodedBody {
    rotations: HumanRotations,
    trailers: Trailers,
    face: FaceData,
}

impl DecodedBody {
    fn of(packet: &EncodedPacket) -> Self {
        let mut body = Self::default();
        body.decode(packet);
        body
    }

    fn decode(&mut self, packet: &EncodedPacket) {
        self.trailers = packet.decode(&mut self.rotations, &mut self.face);
    }
}

impl BodyCurve {
    fn new(packet: &EncodedPacket) -> Self {
        let body = DecodedBody::of(packet);
        let faces = [body.face.clone(), body.face.clone()];
        let turns = Curve::at(bytemuck::cast(body.rotations));
        Self { trailers: [body.trailers; 2], faces, turns, ahead_time: None, ahead: body }
    }

    fn head_for(&mut self, next: &EncodedPacket, seconds: f32, after: Option<&EncodedPacket>) {
        if self.ahead_time != Some(next.time) {
            self.ahead.decode(next);
        }
        let rotations = self.ahead.rotations;
        self.trailers = [self.trailers[1], self.ahead.trailers];
        self.faces.swap(0, 1);
        std::mem::swap(&mut self.faces[1], &mut self.ahead.face);
        self.ahead_time = after.map(|after| after.time);
        if let Some(after) = after {
            self.ahead.decode(after);
        }
        let after = after.map(|after| (&self.ahead.rotations, (after.time - next.time) as f32));
        self.turns.head_for_rotations((&rotations, seconds), after);
    }
}

fn channels(placement: &Placement) -> [Vec4; 4] {
    let Placement { position, rotation, eye_height, hips, hips_rotation } = *placement;
    [rotation.into(), hips_rotation.into(), position.extend(eye_height), hips.extend(0.0)]
}

/// Whether a step of these mean velocities and seconds is too unlike one of the `other` velocities.
fn is_jump((velocities, seconds): &Step<4>, other: &[Vec4; 4]) -> bool {
    JUMPS.into_iter().any(|(channel, [least, rate])| {
        velocities[channel].distance(other[channel]).min(velocities[channel].length()) * seconds
            > least + rate * seconds
    })
}

impl Receiver {
    pub fn new(first: EncodedPacket) -> Self {
        let clock = Clock::new(first.time);
        Self {
            now: clock.target() - 0.5 * clock.interval,
            span: [first.time; 2],
            clock,
            is_coasting: false,
            is_blind: false,
            has_body: true,
            foreign_packets: 0,
            root: Curve::at(channels(&first.placement)),
            pace: [Vec4::ZERO; 4],
            waiting: Vec::with_capacity(MAX_WAITING / 4),
            body: Box::new(BodyCurve::new(&first)),
            eye_height: first.placement.eye_height,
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
        if time > self.last.time {
            let dropped = usize::from(self.waiting.len() == MAX_WAITING);
            if place >= dropped {
                self.waiting.drain(..dropped);
                packet.time = time;
                self.waiting.insert(place - dropped, packet);
            }
        }
    }

    /// Seconds by which what is showing trails a packet that comes with the worst recent lateness.
    pub fn delay(&self) -> f32 {
        (self.clock.horizon - self.now).max(0.0) as f32
    }

    pub fn advance(&mut self, dt: f32) {
        let (seconds, interval) = (f64::from(dt.min(60.0)), self.clock.interval);
        let shown = self.along();
        if self.is_blind && !self.waiting.is_empty() && self.span[1] - self.now > 0.5 * interval {
            self.root.steer(shown, None);
            if self.has_body {
                let after = &self.waiting[0];
                self.body.turns.steer(
                    shown,
                    Some((bytemuck::cast(DecodedBody::of(after).rotations), (after.time - self.last.time) as f32)),
                );
            }
            (self.span[0], self.is_blind) = (self.now, false);
        }
        let shown = self.along();
        self.clock.horizon += seconds;
        self.now += seconds;
        let lag = self.clock.target() - self.now;
        self.now += (lag / 0.3).clamp(-MAX_SKEW, MAX_SKEW) * seconds.min(0.3);
        // A segment starts from what is showing, so here the clock can be set unseen.
        if let Some(newest) = self.waiting.last().filter(|_| (self.is_coasting || lag > MAX_LAG + interval) && dt > 0.0)
        {
            self.root.cut(shown);
            if self.has_body {
                self.body.turns.cut(shown);
            }
            self.now = self.clock.target().min(newest.time - 0.5 * interval);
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
            *self.body = BodyCurve::new(if is_between { &self.earlier } else { &self.last });
            if is_between {
                self.body.head_for(&self.last, seconds, self.waiting.first());
                let turns = &mut self.body.turns;
                turns.leaving = std::array::from_fn(|bone| (turns.to[bone] - turns.from[bone]) / seconds);
            }
        }
        self.has_body = is_wanted;
    }

    fn begin_segment(&mut self) {
        (self.is_coasting, self.is_blind) = (self.waiting.is_empty(), false);
        if self.is_coasting {
            self.span = [self.span[1], self.span[1] + COASTING];
            self.root.coast(COASTING as f32);
            if self.has_body {
                self.body.turns.coast(COASTING as f32);
                self.body.faces[0] = self.body.faces[1].clone();
                self.body.trailers[0] = self.body.trailers[1];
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
        (*self.last, self.eye_height) = (next, next.placement.eye_height);
    }

    fn move_root(&mut self, next: &EncodedPacket, seconds: f32) {
        let mut step = (channels(&next.placement), seconds);
        let after = self.waiting.first().map(|after| (channels(&after.placement), (after.time - next.time) as f32));
        let (mut before, after) = self.root.slopes(&mut step, after);
        let (own, earlier) = ((before, seconds), std::mem::replace(&mut self.pace, before));
        let jumps = is_jump(&own, &earlier) && after.is_none_or(|after| is_jump(&own, &after.0));
        for (channel, _) in JUMPS.into_iter().filter(|_| jumps) {
            before[channel] = self.root.arriving[channel];
            self.root.to[channel] = step.0[channel] - before[channel] * (self.span[1] - self.span[0]) as f32;
        }
        self.root.head_for(step, &before, after.filter(|after| !is_jump(after, &before)), 0.0);
    }

    fn along(&self) -> Along {
        let seconds = (self.span[1] - self.span[0]).max(1e-3);
        Along { share: ((self.now - self.span[0]) / seconds).clamp(0.0, 1.0) as f32, seconds: seconds as f32 }
    }

    pub fn placement(&self) -> Placement {
        let along = self.along();
        let [rotation, hips_rotation, position, hips] = std::array::from_fn(|channel| self.root.value(channel, along));
        let [rotation, hips_rotation] =
            [rotation, hips_rotation].map(|turn| Quat::from_vec4(turn.normalize_or(Vec4::W)));
        let eye_height = self.root.from[POSITION].w.lerp(self.eye_height, along.share).max(1e-3);
        Placement {
            position: position.truncate(),
            rotation,
            eye_height,
            hips: Vec3::from_slice(hips.as_ref()),
            hips_rotation,
        }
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
