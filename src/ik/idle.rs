//! Controllers that have been put down.
//!
//! A held controller is never quite still, and goes where its user goes. So one that stays still while the headset moves
//! is lying somewhere. Lengths are in eye heights.

use glam::{Quat, Vec3};

use super::scene::BodyInput;
use super::tracking::{TrackerRole, TrackingFrame};
use crate::skeleton::Side;

/// A controller is still within this distance and angle, which allow for the noise of tracking.
const STILL: Motion = Motion { distance: 0.005, radians: 0.035 };
/// It has been picked up once it is further than this from where it lay.
const PICKED_UP: Motion = Motion { distance: 0.015, radians: 0.12 };
/// The headset must have moved or turned by this meanwhile, or the user may just be holding a pose.
const USER_HAS_MOVED: Motion = Motion { distance: 0.04, radians: 0.5 };
/// No hand is further than this from its head joint.
const FURTHEST_REACH: f32 = 0.7;
/// How long it must be still: out of the user's reach, and within it, where a hand may be resting on a desk.
const OUT_OF_REACH_SECONDS: f32 = 1.0;
const WITHIN_REACH_SECONDS: f32 = 8.0;

#[derive(Clone, Copy)]
struct Motion {
    distance: f32,
    radians: f32,
}

#[derive(Clone, Copy, Debug, Default)]
struct Pose {
    position: Vec3,
    rotation: Quat,
}

impl Pose {
    fn is_within(&self, limit: Motion, other: &Self) -> bool {
        // For small angles, the distance between unit quaternions is half the angle.
        let chord_squared = 2.0 - 2.0 * self.rotation.dot(other.rotation).abs();
        self.position.distance(other.position) <= limit.distance && chord_squared <= (0.5 * limit.radians).powi(2)
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct IdleHand {
    /// The hand and the head, as of when the hand last moved.
    hand: Pose,
    head: Pose,
    still_seconds: f32,
    has_user_moved: bool,
    is_put_down: bool,
}

impl IdleHand {
    /// Returns whether the controller is lying somewhere.
    pub fn update(&mut self, input: &BodyInput<'_>, side: Side, tracking: &TrackingFrame, dt: f32) -> bool {
        // An uncalibrated tracker may be no device at all, but a wrist that the host holds on a prop.
        if input.arms.is_none() {
            return false;
        }
        let unit = input.humanoid.eye_height();
        let pose = |role| {
            let tracker = tracking.get(role)?;
            Some(Pose { position: tracker.point() / unit, rotation: tracker.quat().unwrap_or_default() })
        };
        // A controller that lies out of the cameras' sight comes back where it was.
        let (Some(hand), Some(head)) = (pose(TrackerRole::hand(side)), pose(TrackerRole::Head)) else {
            return self.is_put_down;
        };
        if !hand.is_within(if self.is_put_down { PICKED_UP } else { STILL }, &self.hand) {
            *self = Self { hand, head, ..Self::default() };
            return false;
        }
        self.still_seconds += dt;
        self.has_user_moved |= !head.is_within(USER_HAS_MOVED, &self.head);
        let is_out_of_reach = hand.position.distance(head.position) > FURTHEST_REACH;
        let needed_seconds = if is_out_of_reach { OUT_OF_REACH_SECONDS } else { WITHIN_REACH_SECONDS };
        self.is_put_down |= self.has_user_moved && self.still_seconds > needed_seconds;
        self.is_put_down
    }
}
