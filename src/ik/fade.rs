//! Hides the loss and the return of trackers, by dead reckoning and cross-fades.
//!
//! A lost tracker is replaced by an *extrapolated* pose, which starts with the tracker's last velocity and coasts to a
//! stop. After a grace period its weight fades to 0, which hands the joint to the untracked solution. A tracker that
//! returns is cross-faded in from the extrapolated pose, while its weight rises again.

use glam::{FloatExt, Quat, Vec3};

use super::tracking::{IkTarget, TrackerRole, TrackingFrame};
use crate::math::{DampedSpring, Transform, smoothstep};

/// The spring rate of a tracker's weight, which fades it in or out in about half a second.
const FADE_SPRING_RATE: f32 = 7.0;
/// How far past 0 or 1 that spring aims. A critically damped spring would never reach an exact goal.
const FADE_OVERSHOOT: f32 = 0.15;
/// The time constant in seconds with which an extrapolated pose slows. It is short, since the guess soon goes wrong.
const COAST_SECONDS: f32 = 0.08;
/// The seconds of the cross-fade to a tracker that returns, which may be far from the extrapolated pose.
const RETURN_SECONDS: f32 = 0.5;
/// A loss of fewer seconds than this gets a shorter cross-fade, so that a flickering tracker does not lag.
const FLICKER_SECONDS: f32 = 0.1;
/// The seconds for which a lost tracker keeps its weight, so that a brief occlusion does not show.
const GRACE_SECONDS: f32 = 0.15;
/// The shortest time, in seconds, that anything is divided by.
const MIN_FRAME_SECONDS: f32 = 1e-3;
/// The fastest that an extrapolated pose starts, in metres per second. A tracker often gives a wild pose just as it is
/// lost.
const MAX_COASTING_SPEED: f32 = 8.0;

/// A tracker's pose as the solver follows it, with losses hidden.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct FadedTracker {
    pub position: Vec3,
    pub rotation: Option<Quat>,
    /// The blend weight against the untracked solution, from 0 to 1.
    pub weight: f32,
    /// Whether the pose is the tracker's, unblended and at full weight.
    pub is_live: bool,
    /// How much of the cross-fade from the extrapolated pose is still to go, from 0 to 1.
    pub staleness: f32,
}

impl FadedTracker {
    /// Blends from `untracked` toward the tracker's position by its weight.
    pub fn blend_position(&self, untracked: Vec3) -> Vec3 {
        untracked.lerp(self.position, self.weight)
    }

    /// Blends from `untracked` toward the tracker's rotation by its weight. Returns `untracked` if the tracker has no
    /// rotation.
    pub fn blend_rotation(&self, untracked: Quat) -> Quat {
        match self.rotation {
            Some(rotation) if self.weight == 1.0 => rotation,
            Some(rotation) if self.weight > 0.0 => untracked.slerp(rotation, self.weight),
            _ => untracked,
        }
    }
}

/// The pose that stands in for a lost tracker.
#[derive(Clone, Copy, Debug, Default)]
struct ExtrapolatedPose {
    position: Vec3,
    rotation: Option<Quat>,
    velocity: Vec3,
}

impl ExtrapolatedPose {
    /// Advances by `dt` seconds, with a velocity that decays exponentially.
    fn coast(&mut self, dt: f32) {
        let decay = (-dt / COAST_SECONDS).exp();
        self.position += self.velocity * COAST_SECONDS * (1.0 - decay);
        self.velocity *= decay;
    }
}

/// One tracker's state. Its positions are relative to the origin that [`Self::update`] is given.
#[derive(Clone, Copy, Debug, Default)]
struct TrackerFade {
    /// The weight before easing, from 0 to 1.
    presence: DampedSpring<f32>,
    /// The result of the last update.
    last_output: FadedTracker,
    /// The velocity with which an extrapolated pose would start.
    velocity: Vec3,
    extrapolated: ExtrapolatedPose,
    /// The seconds that are left of the cross-fade from the extrapolated pose.
    crossfade_left: f32,
    /// The whole duration of that cross-fade.
    crossfade_seconds: f32,
    was_seen: bool,
    unseen_seconds: f32,
}

impl TrackerFade {
    /// Starts an extrapolated pose from the last output, with a cross-fade of `seconds` back to the tracker.
    fn start_extrapolating(&mut self, seconds: f32) {
        let FadedTracker { position, rotation, .. } = self.last_output;
        self.extrapolated = ExtrapolatedPose { position, rotation, velocity: self.velocity };
        self.crossfade_left = seconds;
        self.crossfade_seconds = seconds;
    }

    /// Advances by `dt` seconds. `seen` is the tracker's pose, or `None` while it is lost. With `never_fades`, a lost
    /// tracker keeps its weight. `max_speed` is [`MAX_COASTING_SPEED`] in model units.
    fn update(
        &mut self,
        seen: Option<IkTarget>,
        origin: Vec3,
        never_fades: bool,
        max_speed: f32,
        dt: f32,
    ) -> FadedTracker {
        let is_faded_out = self.presence.value <= 0.0;
        if seen.is_none() && is_faded_out {
            return FadedTracker::default();
        }
        self.update_timers(seen.is_some(), dt);
        if is_faded_out {
            self.crossfade_left = 0.0;
        }
        let mut position = seen.map_or(self.extrapolated.position, |seen| seen.point() - origin);
        let mut rotation = seen.map_or(self.extrapolated.rotation, |seen| seen.quat());
        if self.crossfade_left > 0.0 {
            self.extrapolated.coast(dt);
            let t = smoothstep(0.0, self.crossfade_seconds, self.crossfade_left);
            position = position.lerp(self.extrapolated.position, t);
            rotation = rotation.map(|live| live.slerp(self.extrapolated.rotation.unwrap_or(live), t));
        }
        if dt > 0.0 {
            let displacement = if is_faded_out { Vec3::ZERO } else { position - self.last_output.position };
            self.velocity = (displacement / dt.max(MIN_FRAME_SECONDS)).clamp_length_max(max_speed);
        }
        let weight = self.update_weight(never_fades || self.unseen_seconds < GRACE_SECONDS, dt);
        let is_live = weight == 1.0 && self.crossfade_left == 0.0;
        self.last_output =
            FadedTracker { position, rotation, weight, is_live, staleness: self.crossfade_left / RETURN_SECONDS };
        FadedTracker { position: position + origin, ..self.last_output }
    }

    /// Runs the cross-fade down while the tracker is seen, and winds it up while the tracker is lost.
    fn update_timers(&mut self, is_seen: bool, dt: f32) {
        if is_seen {
            self.unseen_seconds = 0.0;
            self.crossfade_left = (self.crossfade_left - dt).max(0.0);
        } else {
            if self.was_seen {
                self.start_extrapolating(self.crossfade_left);
            }
            self.unseen_seconds += dt;
            let needed = RETURN_SECONDS * smoothstep(0.0, FLICKER_SECONDS, self.unseen_seconds);
            self.crossfade_seconds = self.crossfade_seconds.max(needed).max(MIN_FRAME_SECONDS);
            self.crossfade_left = self.crossfade_seconds;
        }
        self.was_seen = is_seen;
    }

    /// Fades the tracker in or out, and returns its weight.
    fn update_weight(&mut self, is_present: bool, dt: f32) -> f32 {
        if !is_present || self.presence.value < 1.0 {
            let goal = if is_present { 1.0 + FADE_OVERSHOOT } else { -FADE_OVERSHOOT };
            self.presence.follow(goal, FADE_SPRING_RATE, dt);
        }
        if !(0.0..1.0).contains(&self.presence.value) {
            self.presence = DampedSpring::at(self.presence.value.clamp(0.0, 1.0));
        }
        smoothstep(0.0, 1.0, self.presence.value)
    }
}

/// Every role's tracker, with losses hidden. Index it by [`TrackerRole`].
#[derive(Clone, Debug)]
pub(super) struct FadedTrackers {
    fades: [TrackerFade; TrackerRole::COUNT],
    outputs: [FadedTracker; TrackerRole::COUNT],
}

impl FadedTrackers {
    /// Starts with the trackers of `frame` at full weight.
    pub fn new(frame: &TrackingFrame) -> Self {
        let fades = std::array::from_fn(|role| TrackerFade {
            presence: DampedSpring::at(f32::from(frame.get(TrackerRole::ALL[role]).is_some())),
            ..TrackerFade::default()
        });
        let mut trackers = Self { fades, outputs: Default::default() };
        // No time passes, so nothing has a speed, and any unit of length will do.
        let metres_per_unit = 1.0;
        trackers.update(frame, metres_per_unit, 0.0);
        trackers
    }

    /// Cross-fades a role to its next pose, which comes from a different device.
    pub fn hand_over(&mut self, role: TrackerRole) {
        self.fades[role as usize].start_extrapolating(RETURN_SECONDS);
    }

    /// Blends `pose` over a role's tracker by `weight`, until the next update.
    pub fn override_pose(&mut self, role: TrackerRole, pose: &Transform, weight: f32) {
        let tracker = &mut self.outputs[role as usize];
        let total = tracker.weight.lerp(1.0, weight);
        let t = if total > 0.0 { weight / total } else { 1.0 };
        *tracker = FadedTracker {
            position: tracker.position.lerp(pose.position(), t),
            rotation: Some(tracker.rotation.map_or(pose.quat(), |rotation| rotation.slerp(pose.quat(), t))),
            weight: total,
            is_live: tracker.is_live || weight == 1.0,
            staleness: tracker.staleness * (1.0 - weight),
        };
    }

    /// Takes the fraction `weight` off a role's weight, until the next update.
    pub fn weaken(&mut self, role: TrackerRole, weight: f32) {
        self.outputs[role as usize].weight *= 1.0 - weight;
    }

    /// Advances every tracker by `dt` seconds. The head has no untracked solution, so a lost one keeps its weight and
    /// stays where it stops.
    pub fn update(&mut self, frame: &TrackingFrame, metres_per_unit: f32, dt: f32) {
        let max_speed = MAX_COASTING_SPEED / metres_per_unit;
        for (index, &role) in TrackerRole::ALL.iter().enumerate() {
            // A lost tracker goes along with the head, but a lost foot stays on the ground.
            let origin = match role {
                TrackerRole::Head | TrackerRole::LeftFoot | TrackerRole::RightFoot => Vec3::ZERO,
                _ => self[TrackerRole::Head].position,
            };
            let never_fades = role == TrackerRole::Head;
            self.outputs[index] = self.fades[index].update(frame.get(role), origin, never_fades, max_speed, dt);
        }
    }
}

impl std::ops::Index<TrackerRole> for FadedTrackers {
    type Output = FadedTracker;

    fn index(&self, role: TrackerRole) -> &FadedTracker {
        &self.outputs[role as usize]
    }
}
