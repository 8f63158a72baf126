//! Trackers that come and go without a jump.
//!
//! A lost tracker leaves a *ghost*, which coasts to a stop while its weight fades. One that returns eases over from there.

use glam::{FloatExt, Quat, Vec3};

use super::tracking::{IkTarget, TrackerRole, TrackingFrame};
use crate::math::{Spring, Transform, smoothstep};

/// The stiffness that fades a tracker in or out in half a second, and how far past the end it aims so as to arrive.
const FADE_RATE: f32 = 7.0;
const AIM_PAST_END: f32 = 0.15;
/// Seconds in which a ghost coasts to a stop, and in which a tracker that returns takes over from it.
const COAST_SECONDS: f32 = 0.08;
const RETURN_SECONDS: f32 = 0.5;
/// After a shorter loss it returns sooner, so that a flickering tracker does not lag.
const FLICKER_SECONDS: f32 = 0.1;
/// How long it may be lost before it starts to fade.
const GRACE_SECONDS: f32 = 0.15;
/// The shortest time that anything is divided by.
const LEAST_SECONDS: f32 = 1e-3;
/// Metres a second. A tracker often gives a wild pose just as it is lost.
const MAX_COASTING_SPEED: f32 = 8.0;

/// What the solver follows in a tracker's place.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Followed {
    pub position: Vec3,
    pub rotation: Option<Quat>,
    /// Against the untracked solution.
    pub weight: f32,
    /// Whether it is the tracker itself, at full weight.
    pub is_live: bool,
    /// How much of it is the ghost.
    pub staleness: f32,
}

impl Followed {
    /// Its position, over the untracked one by its weight.
    pub fn position_over(&self, untracked: Vec3) -> Vec3 {
        untracked.lerp(self.position, self.weight)
    }

    pub fn rotation_over(&self, untracked: Quat) -> Quat {
        match self.rotation {
            Some(rotation) if self.weight == 1.0 => rotation,
            Some(rotation) if self.weight > 0.0 => untracked.slerp(rotation, self.weight),
            _ => untracked,
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Ghost {
    position: Vec3,
    rotation: Option<Quat>,
    velocity: Vec3,
}

impl Ghost {
    fn coast(&mut self, dt: f32) {
        let decay = (-dt / COAST_SECONDS).exp();
        self.position += self.velocity * COAST_SECONDS * (1.0 - decay);
        self.velocity *= decay;
    }
}

/// One tracker. Its positions are relative to an anchor.
#[derive(Clone, Copy, Debug, Default)]
struct Fade {
    presence: Spring<f32>,
    shown: Followed,
    velocity: Vec3,
    ghost: Ghost,
    /// Seconds until it has taken over from the ghost, and how long that takes in all.
    return_left: f32,
    return_seconds: f32,
    was_seen: bool,
    unseen_seconds: f32,
}

impl Fade {
    /// Leaves a ghost where it is, from which it will take `seconds` to return.
    fn interrupt(&mut self, seconds: f32) {
        let velocity = self.velocity.clamp_length_max(MAX_COASTING_SPEED);
        self.ghost = Ghost { position: self.shown.position, rotation: self.shown.rotation, velocity };
        self.return_left = seconds;
        self.return_seconds = seconds;
    }

    /// With `never_fades`, a lost tracker keeps its weight.
    fn update(&mut self, seen: Option<IkTarget>, anchor: Vec3, never_fades: bool, dt: f32) -> Followed {
        let is_faded_out = self.presence.value <= 0.0;
        if seen.is_none() && is_faded_out {
            return Followed::default();
        }
        self.count_time(seen.is_some(), dt);
        if is_faded_out {
            self.return_left = 0.0;
        }
        let mut position = seen.map_or(self.ghost.position, |seen| seen.point() - anchor);
        let mut rotation = seen.map_or(self.ghost.rotation, |seen| seen.quat());
        if self.return_left > 0.0 {
            self.ghost.coast(dt);
            let t = smoothstep(0.0, self.return_seconds, self.return_left);
            position = position.lerp(self.ghost.position, t);
            rotation = rotation.map(|live| live.slerp(self.ghost.rotation.unwrap_or(live), t));
        }
        if dt > 0.0 {
            let moved = if is_faded_out { Vec3::ZERO } else { position - self.shown.position };
            self.velocity = moved / dt.max(LEAST_SECONDS);
        }
        let weight = self.fade(never_fades || self.unseen_seconds < GRACE_SECONDS, dt);
        let is_live = weight == 1.0 && self.return_left == 0.0;
        self.shown = Followed { position, rotation, weight, is_live, staleness: self.return_left / RETURN_SECONDS };
        Followed { position: position + anchor, ..self.shown }
    }

    fn count_time(&mut self, is_seen: bool, dt: f32) {
        if is_seen {
            self.unseen_seconds = 0.0;
            self.return_left = (self.return_left - dt).max(0.0);
        } else {
            if self.was_seen {
                self.interrupt(self.return_left);
            }
            self.unseen_seconds += dt;
            let needed = RETURN_SECONDS * smoothstep(0.0, FLICKER_SECONDS, self.unseen_seconds);
            self.return_seconds = self.return_seconds.max(needed).max(LEAST_SECONDS);
            self.return_left = self.return_seconds;
        }
        self.was_seen = is_seen;
    }

    /// Returns the weight.
    fn fade(&mut self, is_wanted: bool, dt: f32) -> f32 {
        if !is_wanted || self.presence.value < 1.0 {
            self.presence.follow(if is_wanted { 1.0 + AIM_PAST_END } else { -AIM_PAST_END }, FADE_RATE, dt);
        }
        if !(0.0..1.0).contains(&self.presence.value) {
            self.presence = Spring::at(self.presence.value.clamp(0.0, 1.0));
        }
        smoothstep(0.0, 1.0, self.presence.value)
    }
}

#[derive(Clone, Debug)]
pub(super) struct Trackers {
    fades: [Fade; TrackerRole::COUNT],
    followed: [Followed; TrackerRole::COUNT],
}

impl Trackers {
    /// With those of `frame` at full weight.
    pub fn new(frame: &TrackingFrame) -> Self {
        let fades = std::array::from_fn(|role| Fade {
            presence: Spring::at(f32::from(frame.get(TrackerRole::ALL[role]).is_some())),
            ..Fade::default()
        });
        let mut trackers = Self { fades, followed: Default::default() };
        trackers.update(frame, 0.0);
        trackers
    }

    /// Eases over to a role's next pose, which comes from another device.
    pub fn hand_over(&mut self, role: TrackerRole) {
        self.fades[role as usize].interrupt(RETURN_SECONDS);
    }

    /// Has the solver follow `pose` by `weight` in a role's place, until the next update.
    pub fn pin(&mut self, role: TrackerRole, pose: &Transform, weight: f32) {
        let followed = &mut self.followed[role as usize];
        let total = followed.weight.lerp(1.0, weight);
        let t = if total > 0.0 { weight / total } else { 1.0 };
        *followed = Followed {
            position: followed.position.lerp(pose.position(), t),
            rotation: Some(followed.rotation.map_or(pose.quat(), |rotation| rotation.slerp(pose.quat(), t))),
            weight: total,
            is_live: followed.is_live || weight == 1.0,
            staleness: followed.staleness * (1.0 - weight),
        };
    }

    /// Has the solver follow a role less by `weight`, until the next update.
    pub fn loosen(&mut self, role: TrackerRole, weight: f32) {
        self.followed[role as usize].weight *= 1.0 - weight;
    }

    /// The body has no untracked solution for the head, so a lost one stays where it stops.
    pub fn update(&mut self, frame: &TrackingFrame, dt: f32) {
        for (index, &role) in TrackerRole::ALL.iter().enumerate() {
            // A lost tracker goes along with the head, but a lost foot stays on the ground.
            let anchor = match role {
                TrackerRole::Head | TrackerRole::LeftFoot | TrackerRole::RightFoot => Vec3::ZERO,
                _ => self[TrackerRole::Head].position,
            };
            self.followed[index] = self.fades[index].update(frame.get(role), anchor, role == TrackerRole::Head, dt);
        }
    }
}

impl std::ops::Index<TrackerRole> for Trackers {
    type Output = Followed;

    fn index(&self, role: TrackerRole) -> &Followed {
        &self.followed[role as usize]
    }
}
