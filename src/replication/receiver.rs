//! Packets that come late, twice, out of order or never, played as one smooth motion.
//!
//! Playback trails the sender by the worst recent lateness and two packets more. Its clock only ever runs a little fast or
//! slow. Each cubic segment starts with the value and the velocity that the last one reached, so nothing pops.

use std::collections::VecDeque;

use glam::{FloatExt, Quat, Vec3, Vec4};

use super::Packet;
use super::packet::{CLOCK_BITS, TICKS_A_SECOND};
use crate::math::approach;
use crate::skeleton::HumanBone;

const MAX_WAITING: usize = 24;
/// The rotations, then the root's turn, the root's place with the eyes' height, and the hips.
const BONES: usize = HumanBone::ALL.len();
const CHANNELS: usize = BONES + 3;
/// The seconds a second by which the worst lateness is forgotten, and the most by which playback hurries or lingers.
const FORGETTING: f64 = 0.02;
const MAX_SKEW: f64 = 0.08;
/// Seconds. A packet that is this far off is from another clock, and so many in a row are believed.
const OTHER_CLOCK: f64 = 1.0;
const STRANGERS_TO_BELIEVE: u32 = 3;
/// With no packet to go to, motion dies away over these seconds.
const COASTING: f64 = 0.25;
/// A root that goes further than the first of these metres, and the second for each second, has teleported.
const TELEPORT: [f32; 2] = [0.4, 20.0];

type Channels = [Vec4; CHANNELS];

#[derive(Clone, Debug)]
struct Key {
    time: f64,
    values: Channels,
    velocities: Channels,
}

#[derive(Debug)]
pub(crate) struct Receiver {
    /// By rising time, all later than `to`.
    waiting: VecDeque<Packet>,
    /// The segment that is playing, and the packets that its face is between.
    from: Key,
    to: Key,
    faces: [Packet; 2],
    is_coasting: bool,
    /// The sender's time that is showing, and that which a packet would have if it came now with the worst lateness.
    now: f64,
    horizon: f64,
    newest: f64,
    /// Seconds between packets.
    interval: f64,
    strangers: u32,
}

fn channels(packet: &Packet, near: Option<&Channels>) -> Channels {
    std::array::from_fn(|index| {
        let turn = Vec4::from(*packet.rotations.0.get(index).unwrap_or(&packet.root.1));
        match index {
            ..=BONES if near.is_some_and(|near| near[index].dot(turn) < 0.0) => -turn,
            ..=BONES => turn,
            _ if index == BONES + 1 => packet.root.0.extend(packet.eye_height),
            _ => packet.hips.extend(0.0),
        }
    })
}

/// Whether the second is too far from the first, in place or in heading, to have been reached in `seconds`.
fn is_teleport(first: &Channels, second: &Channels, seconds: f64) -> bool {
    let turned = first[BONES].distance(second[BONES]) > 0.12 + 4.0 * seconds as f32;
    turned
        || first[BONES + 1].truncate().distance(second[BONES + 1].truncate())
            > TELEPORT[0] + TELEPORT[1] * seconds as f32
}

impl Receiver {
    pub fn new(first: Packet) -> Self {
        let key = Key { time: first.time, values: channels(&first, None), velocities: [Vec4::ZERO; CHANNELS] };
        let (time, interval) = (first.time, 0.05);
        Self {
            waiting: VecDeque::with_capacity(MAX_WAITING),
            from: key.clone(),
            to: key,
            faces: [first.clone(), first],
            is_coasting: false,
            now: time - 2.5 * interval,
            horizon: time,
            newest: time,
            interval,
            strangers: 0,
        }
    }

    pub fn receive(&mut self, mut packet: Packet) {
        let round = f64::from(1 << CLOCK_BITS) / TICKS_A_SECOND;
        packet.time += ((self.horizon - packet.time) / round).round() * round;
        if (packet.time - self.horizon).abs() > OTHER_CLOCK + 2.0 * self.interval {
            self.strangers += 1;
            if self.strangers >= STRANGERS_TO_BELIEVE {
                *self = Self::new(packet);
            }
            return;
        }
        self.strangers = 0;
        let place = self.waiting.partition_point(|waiting| waiting.time < packet.time - 1e-4);
        let is_repeat = self.waiting.get(place).is_some_and(|waiting| waiting.time < packet.time + 1e-4);
        if is_repeat || packet.time < self.faces[1].time + 1e-4 && packet.time > self.faces[1].time - 1e-4 {
            return;
        }
        // One that is already played may be an old copy, and can slow playback only so far.
        self.horizon = self.horizon.min(
            packet.time.max(self.horizon - if packet.time > self.newest { OTHER_CLOCK } else { 0.3 * self.interval }),
        );
        if packet.time > self.newest {
            let gap = packet.time - std::mem::replace(&mut self.newest, packet.time);
            // A long gap is more likely a loss than a new rate.
            self.interval +=
                (gap.min(2.0 * self.interval) - self.interval) * if gap < self.interval { 0.3 } else { 0.1 };
            self.horizon += (packet.time - self.horizon).max(0.0) * FORGETTING;
        }
        if packet.time > self.faces[1].time && self.waiting.len() < MAX_WAITING {
            self.waiting.insert(place, packet);
        }
    }

    /// Seconds by which what is showing is older than the newest packet.
    pub fn delay(&self) -> f32 {
        (self.newest - self.now) as f32
    }

    pub fn advance(&mut self, dt: f32) {
        let seconds = f64::from(dt.min(60.0));
        self.horizon += seconds;
        self.now += seconds;
        // A fast sender must not overfill the buffer.
        let delay = (2.0 * self.interval).max(0.04);
        let error = self.horizon - delay - self.now;
        self.now += (error * f64::from(approach(dt, 0.3))).clamp(-MAX_SKEW * seconds, MAX_SKEW * seconds);

        if self.is_coasting && self.waiting.back().is_some_and(|last| last.time > self.now + 0.5 * self.interval) {
            let time = (self.now - seconds).max(self.from.time);
            self.to = Key { time, values: self.values(time), velocities: self.velocities(time) };
            while self.waiting.pop_front_if(|first| first.time <= self.now + 0.5 * self.interval).is_some() {}
        }
        while self.now >= self.to.time && !(self.is_coasting && self.waiting.is_empty()) {
            self.begin_segment();
        }
    }

    fn begin_segment(&mut self) {
        self.from.clone_from(&self.to);
        self.faces[0] = self.faces[1].clone();
        let (from, next) = (&mut self.from, self.waiting.pop_front());
        self.is_coasting = next.is_none();
        let Some(next) = next else {
            let values =
                std::array::from_fn(|index| from.values[index] + from.velocities[index] * (COASTING / 3.0) as f32);
            self.to = Key { time: from.time + COASTING, values, velocities: [Vec4::ZERO; CHANNELS] };
            return;
        };
        let (values, seconds) = (channels(&next, Some(&from.values)), (next.time - from.time).max(1e-3));
        if is_teleport(&from.values, &values, seconds.min(0.2)) {
            from.values[BONES..BONES + 2].copy_from_slice(&values[BONES..BONES + 2]);
            from.velocities[BONES..BONES + 2].fill(Vec4::ZERO);
        }
        // The slope of the parabola through this packet and its neighbours, or with none after it, a cautious guess.
        let after = self.waiting.front().map(|after| (channels(after, Some(&values)), after.time - next.time));
        let after = after.filter(|(after, later)| !is_teleport(&values, after, *later));
        let velocities = std::array::from_fn(|index| {
            let before = (values[index] - from.values[index]) / seconds as f32;
            match &after {
                Some((after, later)) => {
                    before.lerp((after[index] - values[index]) / *later as f32, (seconds / (seconds + later)) as f32)
                }
                None => before + 0.5 * (before - from.velocities[index]),
            }
        });
        self.to = Key { time: from.time + seconds, values, velocities };
        self.faces[1] = next;
    }

    fn along(&self, time: f64) -> (f32, f32) {
        let seconds = (self.to.time - self.from.time).max(1e-3);
        (((time - self.from.time) / seconds).clamp(0.0, 1.0) as f32, seconds as f32)
    }

    /// `base` of the start, and shares of the change and of the two velocities.
    fn mix(&self, base: f32, [change, leaving, arriving]: [f32; 3]) -> Channels {
        let (from, to) = (&self.from, &self.to);
        std::array::from_fn(|index| {
            from.values[index] * base
                + ((to.values[index] - from.values[index]) * change
                    + from.velocities[index] * leaving
                    + to.velocities[index] * arriving)
        })
    }

    fn values(&self, time: f64) -> Channels {
        let (t, seconds) = self.along(time);
        self.mix(1.0, [t * t * (3.0 - 2.0 * t), seconds * t * (1.0 - t) * (1.0 - t), seconds * t * t * (t - 1.0)])
    }

    fn velocities(&self, time: f64) -> Channels {
        let (t, seconds) = self.along(time);
        self.mix(0.0, [6.0 * t * (1.0 - t) / seconds, (1.0 - t) * (1.0 - 3.0 * t), t * (3.0 * t - 2.0)])
    }

    /// The root and the eyes' height alone.
    pub fn root(&self) -> (Vec3, Quat, f32) {
        let ((t, seconds), from, to) = (self.along(self.now), &self.from, &self.to);
        let [turn, place] = [BONES, BONES + 1].map(|index| {
            let slopes = from.velocities[index] * (1.0 - t) - to.velocities[index] * t;
            from.values[index]
                + ((to.values[index] - from.values[index]) * (t * t * (3.0 - 2.0 * t))
                    + slopes * (seconds * t * (1.0 - t)))
        });
        (
            place.truncate(),
            Quat::from_vec4(turn.normalize_or(Vec4::W)),
            place.w.clamp(0.5 * self.faces[1].eye_height, 2.0 * self.faces[1].eye_height),
        )
    }

    /// The hips as a packet has them, and the rotations.
    pub fn body(&self) -> (Vec3, [Quat; BONES]) {
        let values = self.values(self.now);
        (values[BONES + 2].truncate(), std::array::from_fn(|bone| Quat::from_vec4(values[bone].normalize_or(Vec4::W))))
    }

    pub fn gaze(&self) -> Option<[glam::Vec2; 2]> {
        let (to, share) = (self.faces[1].gaze?, self.along(self.now).0);
        Some([0, 1].map(|eye| self.faces[0].gaze.unwrap_or(to)[eye].lerp(to[eye], share)))
    }

    pub fn face(&self) -> Option<[f32; 52]> {
        let (to, share) = (self.faces[1].face.as_ref()?, self.along(self.now).0);
        Some(std::array::from_fn(|shape| self.faces[0].face.as_ref().unwrap_or(to)[shape].lerp(to[shape], share)))
    }

    /// Names' hashes, each with a weight to add. One may come twice.
    pub fn expressions(&self) -> impl Iterator<Item = (u16, f32)> {
        let share = self.along(self.now).0;
        self.faces
            .iter()
            .zip([1.0 - share, share])
            .flat_map(|(packet, share)| packet.expressions.iter().map(move |&(name, weight)| (name, weight * share)))
    }
}
