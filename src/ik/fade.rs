//! Trackers that come and go without a jump.

use glam::{Quat, Vec3};

use super::{IkTarget, TrackerRole, TrackingFrame};
use crate::math::{Spring, smoothstep};

/// The stiffness that fades a tracker in or out in half a second, and how far past the end it aims so as to arrive.
const FADE_RATE: f32 = 7.0;
const OVERSHOOT: f32 = 0.15;
/// Seconds in which a lost tracker coasts to a stop, and in which one that returns takes over from where it stopped.
const COAST: f32 = 0.08;
const RETURN: f32 = 0.5;
/// After a loss of less than these seconds it returns sooner, so that a flickering tracker does not lag.
const FLICKER: f32 = 0.1;
/// Metres a second. A tracker often gives a wild pose just as it is lost.
const MAX_COASTING: f32 = 8.0;
/// Seconds for which it may be lost before it starts to fade.
const GRACE: f32 = 0.15;

/// What the solver follows in a tracker's place.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Followed {
    pub position: Vec3,
    pub rotation: Option<Quat>,
    /// Against the untracked solution.
    pub weight: f32,
    /// Whether it is the tracker itself, at full weight.
    pub is_live: bool,
    /// The share of it that is a memory.
    pub staleness: f32,
}

impl Followed {
    pub fn place(&self, untracked: Vec3) -> Vec3 {
        untracked.lerp(self.position, self.weight)
    }

    pub fn turn(&self, untracked: Quat) -> Quat {
        match self.rotation {
            Some(rotation) if self.weight == 1.0 => rotation,
            Some(rotation) if self.weight > 0.0 => untracked.slerp(rotation, self.weight),
            _ => untracked,
        }
    }
}

/// Positions are relative to the head, so that a lost tracker goes with the body. Its own and the feet's are absolute.
#[derive(Clone, Copy, Debug, Default)]
struct Fade {
    presence: Spring<f32>,
    shown: Followed,
    velocity: Vec3,
    /// Where it would be if it had stayed lost, and how fast that moves.
    ghost: (Vec3, Option<Quat>),
    ghost_velocity: Vec3,
    /// Seconds until it has taken over from the ghost.
    returning: f32,
    return_seconds: f32,
    was_seen: bool,
    /// Seconds since it was.
    unseen: f32,
}

impl Fade {
    /// Leaves a ghost where it is, from which it will take `seconds` to return.
    fn interrupt(&mut self, seconds: f32) {
        (self.ghost, self.ghost_velocity) =
            ((self.shown.position, self.shown.rotation), self.velocity.clamp_length_max(MAX_COASTING));
        (self.returning, self.return_seconds) = (seconds, seconds);
    }

    fn update(&mut self, seen: Option<IkTarget>, anchor: Vec3, stays: bool, dt: f32) -> Followed {
        if seen.is_none() && self.presence.value <= 0.0 {
            return Followed::default();
        }
        if seen.is_none() && self.was_seen {
            self.interrupt(self.returning);
        }
        self.unseen = if seen.is_some() { 0.0 } else { self.unseen + dt };
        if seen.is_some() {
            self.returning = (self.returning - dt).max(0.0);
        } else {
            self.return_seconds = self.return_seconds.max(RETURN * smoothstep(0.0, FLICKER, self.unseen)).max(1e-3);
            self.returning = self.return_seconds;
        }
        if self.presence.value <= 0.0 {
            self.returning = 0.0;
        }
        let (mut position, mut rotation) = seen.map_or(self.ghost, |seen| (seen.point() - anchor, seen.quat()));
        if self.returning > 0.0 {
            let (left, share) = ((-dt / COAST).exp(), smoothstep(0.0, self.return_seconds, self.returning));
            self.ghost.0 += self.ghost_velocity * COAST * (1.0 - left);
            self.ghost_velocity *= left;
            position = position.lerp(self.ghost.0, share);
            rotation = rotation.map(|live| live.slerp(self.ghost.1.unwrap_or(live), share));
        }
        if dt > 0.0 {
            self.velocity =
                if self.presence.value > 0.0 { (position - self.shown.position) / dt.max(1e-3) } else { Vec3::ZERO };
        }

        let is_wanted = self.unseen < GRACE || stays;
        if !is_wanted || self.presence.value < 1.0 {
            self.presence.follow(if is_wanted { 1.0 + OVERSHOOT } else { -OVERSHOOT }, FADE_RATE, dt);
        }
        if !(0.0..1.0).contains(&self.presence.value) {
            self.presence = Spring::at(self.presence.value.clamp(0.0, 1.0));
        }
        let weight = smoothstep(0.0, 1.0, self.presence.value);
        self.was_seen = seen.is_some();
        self.shown = Followed {
            position,
            rotation,
            weight,
            is_live: weight == 1.0 && self.returning == 0.0,
            staleness: self.returning / RETURN,
        };
        Followed { position: position + anchor, ..self.shown }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Trackers {
    fades: [Fade; TrackerRole::COUNT],
    now: [Followed; TrackerRole::COUNT],
}

impl Trackers {
    /// With those of `frame` at full weight.
    pub fn new(frame: &TrackingFrame) -> Self {
        let fades = std::array::from_fn(|role| Fade {
            presence: Spring::at(f32::from(frame.get(TrackerRole::ALL[role]).is_some())),
            ..Fade::default()
        });
        let mut trackers = Self { fades, now: Default::default() };
        trackers.update(frame, 0.0);
        trackers
    }

    /// Eases over to a role's next pose, which comes from another device.
    pub fn hand_over(&mut self, role: TrackerRole) {
        self.fades[role as usize].interrupt(RETURN);
    }

    /// The body has no untracked solution for the head, so a lost one stays where it stops.
    pub fn update(&mut self, frame: &TrackingFrame, dt: f32) {
        for (index, &role) in TrackerRole::ALL.iter().enumerate() {
            let is_head = role == TrackerRole::Head;
            let anchor = if is_head || matches!(role, TrackerRole::LeftFoot | TrackerRole::RightFoot) {
                Vec3::ZERO
            } else {
                self[TrackerRole::Head].position
            };
            self.now[index] = self.fades[index].update(frame.get(role), anchor, is_head, dt);
        }
    }
}

impl std::ops::Index<TrackerRole> for Trackers {
    type Output = Followed;

    fn index(&self, role: TrackerRole) -> &Followed {
        &self.now[role as usize]
    }
}
