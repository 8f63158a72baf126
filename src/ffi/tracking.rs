//! Trackers.
//!
//! The head drives an avatar's body, and any of the hands, hips, feet, chest, elbows and knees may join it. Pass each
//! frame's trackers to `aether_avatar_set_tracking`.

use super::boundary::{AetherStatus, Outcome};
use super::pointer::{Growable, write_defaults};
use super::space::AetherPose;
use crate::error::ensure;
use crate::{TrackerRole, TrackingFrame};

/// The trackers, as the bits of `AetherTrackingFrame.tracked`.
pub const AETHER_TRACKER_HEAD: u32 = 1;
pub const AETHER_TRACKER_LEFT_HAND: u32 = 2;
pub const AETHER_TRACKER_RIGHT_HAND: u32 = 4;
pub const AETHER_TRACKER_HIPS: u32 = 8;
pub const AETHER_TRACKER_LEFT_FOOT: u32 = 16;
pub const AETHER_TRACKER_RIGHT_FOOT: u32 = 32;
pub const AETHER_TRACKER_CHEST: u32 = 64;
pub const AETHER_TRACKER_LEFT_ELBOW: u32 = 128;
pub const AETHER_TRACKER_RIGHT_ELBOW: u32 = 256;
pub const AETHER_TRACKER_LEFT_KNEE: u32 = 512;
pub const AETHER_TRACKER_RIGHT_KNEE: u32 = 1024;

/// The trackers at one instant, in the play space: relative to the avatar's root, with the floor at height 0.
///
/// Until the avatar is calibrated, each pose is that of a joint, and its rotation is identity in a T-pose that faces
/// the space's forward with the palms down. Once it is calibrated, the poses are those of devices: the headset, the
/// grips and the body trackers.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherTrackingFrame {
    /// The size of this struct in bytes. Default: the `size` given to `aether_tracking_frame_default`.
    pub struct_size: u32,
    /// The `AETHER_TRACKER_` bits of the poses that are present. The body follows none unless it has the head.
    /// Default: 0.
    pub tracked: u32,
    /// The head joint, at the base of the skull. Default: identity.
    pub head: AetherPose,
    /// The left wrist. Default: identity.
    pub left_hand: AetherPose,
    /// The right wrist. Default: identity.
    pub right_hand: AetherPose,
    /// The hips joint. Default: identity.
    pub hips: AetherPose,
    /// The left ankle. Default: identity.
    pub left_foot: AetherPose,
    /// The right ankle. Default: identity.
    pub right_foot: AetherPose,
    /// The highest joint of the spine below the neck. Default: identity.
    pub chest: AetherPose,
    /// The left elbow, which rotates with the forearm. Default: identity.
    pub left_elbow: AetherPose,
    /// The right elbow, which rotates with the forearm. Default: identity.
    pub right_elbow: AetherPose,
    /// The left knee, which rotates with the shin. Default: identity.
    pub left_knee: AetherPose,
    /// The right knee, which rotates with the shin. Default: identity.
    pub right_knee: AetherPose,
}

// SAFETY: `repr(C)` with `struct_size` first. It has only 32-bit numbers, which leave no padding and accept any bytes.
unsafe impl Growable for AetherTrackingFrame {
    fn defaults() -> Self {
        Self {
            struct_size: 0,
            tracked: 0,
            head: AetherPose::IDENTITY,
            left_hand: AetherPose::IDENTITY,
            right_hand: AetherPose::IDENTITY,
            hips: AetherPose::IDENTITY,
            left_foot: AetherPose::IDENTITY,
            right_foot: AetherPose::IDENTITY,
            chest: AetherPose::IDENTITY,
            left_elbow: AetherPose::IDENTITY,
            right_elbow: AetherPose::IDENTITY,
            left_knee: AetherPose::IDENTITY,
            right_knee: AetherPose::IDENTITY,
        }
    }
}

impl AetherTrackingFrame {
    /// Converts the poses that `tracked` says are present, and leaves them in the host's space.
    pub(super) fn present_trackers(&self) -> Outcome<TrackingFrame> {
        // The order is that of `TrackerRole::ALL`, and of the bits.
        let poses = [
            self.head,
            self.left_hand,
            self.right_hand,
            self.hips,
            self.left_foot,
            self.right_foot,
            self.chest,
            self.left_elbow,
            self.right_elbow,
            self.left_knee,
            self.right_knee,
        ];
        ensure!(
            self.tracked >> poses.len() == 0,
            InvalidArgument,
            "tracked is {:#x}, which has an unknown bit",
            self.tracked
        );
        let mut frame = TrackingFrame::default();
        for (&role, pose) in TrackerRole::ALL.iter().zip(poses) {
            let role_bit = 1 << role as u32;
            if self.tracked & role_bit != 0 {
                frame = frame.with(role, pose.to_ik_target());
            }
        }
        Ok(frame)
    }
}

/// Fills `out`, of `size` bytes, with the defaults of `AetherTrackingFrame`.
///
/// Fails: common failures only.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_tracking_frame_default(out: *mut AetherTrackingFrame, size: usize) -> AetherStatus {
    // SAFETY: the caller promises that a non-null `out` has room for `size` bytes.
    unsafe { write_defaults(out, size) }
}
