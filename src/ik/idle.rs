//! Detects a controller that has been put down, so that its arm can fall to the side.
//!
//! A held controller is never quite still, and goes where its user goes. So one that stays within a small threshold for
//! long enough, while the headset moves, is lying somewhere. A larger threshold ends that state. Lengths are in eye
//! heights.

use glam::{Quat, Vec3};

use super::context::BodyInput;
use super::tracking::{TrackerRole, TrackingFrame};
use crate::skeleton::Side;

/// A controller counts as still within this threshold, which allows for tracking noise.
const STILL: PoseThreshold = PoseThreshold { distance: 0.005, radians: 0.035 };
/// A controller has been picked up once it passes this threshold, which is larger so that a nudge of the desk does not
/// count.
const PICKED_UP: PoseThreshold = PoseThreshold { distance: 0.015, radians: 0.12 };
/// The headset must pass this threshold while the controller is still, or the user may just be holding a pose.
const USER_HAS_MOVED: PoseThreshold = PoseThreshold { distance: 0.04, radians: 0.5 };
/// The furthest that a person's hand gets from their head joint, in eye heights.
const FURTHEST_REACH: f32 = 0.7;
/// The seconds for which a controller must be still if it is out of reach, where nobody can be holding it.
const OUT_OF_REACH_SECONDS: f32 = 1.0;
/// The seconds for which it must be still within reach, where the hand may be resting on a desk.
const WITHIN_REACH_SECONDS: f32 = 8.0;

/// A limit on the difference between two poses.
#[derive(Clone, Copy)]
struct PoseThreshold {
    distance: f32,
    radians: f32,
}

/// A tracker's pose, with its position in eye heights.
#[derive(Clone, Copy, Debug, Default)]
struct DevicePose {
    position: Vec3,
    rotation: Quat,
}

impl DevicePose {
    fn is_within(&self, limit: PoseThreshold, other: &Self) -> bool {
        // For small angles, the distance between unit quaternions is half the angle.
        let chord_squared = 2.0 - 2.0 * self.rotation.dot(other.rotation).abs();
        self.position.distance(other.position) <= limit.distance && chord_squared <= (0.5 * limit.radians).powi(2)
    }
}

/// The detector's state for one hand.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct IdleHand {
    /// The hand's pose when it last moved.
    hand: DevicePose,
    /// The head's pose at that time.
    head: DevicePose,
    still_seconds: f32,
    has_user_moved: bool,
    is_put_down: bool,
}

impl IdleHand {
    /// Advances by `dt` seconds, and returns whether the controller is put down.
    pub fn update(&mut self, input: &BodyInput<'_>, side: Side, tracking: &TrackingFrame, dt: f32) -> bool {
        // An uncalibrated tracker may be no device at all, but a wrist that the host holds on a prop.
        if input.arms.is_none() {
            return false;
        }
        let eye_height = input.humanoid.eye_height();
        let pose = |role| {
            let tracker = tracking.get(role)?;
            Some(DevicePose { position: tracker.point() / eye_height, rotation: tracker.quat().unwrap_or_default() })
        };
        // Keep the state while a tracker is lost, since a controller that lies out of the cameras' sight comes back
        // where it was.
        let (Some(hand), Some(head)) = (pose(TrackerRole::hand(side)), pose(TrackerRole::Head)) else {
            return self.is_put_down;
        };
        let threshold = if self.is_put_down { PICKED_UP } else { STILL };
        if !hand.is_within(threshold, &self.hand) {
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
