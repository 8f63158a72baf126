//! Trackers.

use super::boundary::{AetherStatus, Outcome};
use super::pointer::{Growable, write_defaults};
use super::space::AetherPose;
use crate::error::ensure;
use crate::{TrackerRole, TrackingFrame};

/// The bits of `AetherTrackingFrame.tracked`.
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
/// Until the avatar is calibrated, each pose is a joint's own, and its rotation is identity in a T-pose that faces the
/// space's forward, palms down. After that they are the devices' poses: the headset, the grips and the body trackers.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherTrackingFrame {
    pub struct_size: u32,
    /// The `AETHER_TRACKER_` bits of the poses that are present. None by default. The body needs the head.
    pub tracked: u32,
    /// The head joint, at the base of the skull.
    pub head: AetherPose,
    /// The wrists.
    pub left_hand: AetherPose,
    pub right_hand: AetherPose,
    pub hips: AetherPose,
    /// The ankles.
    pub left_foot: AetherPose,
    pub right_foot: AetherPose,
    /// The highest joint of the spine below the neck.
    pub chest: AetherPose,
    /// They turn with the forearms.
    pub left_elbow: AetherPose,
    pub right_elbow: AetherPose,
    /// They turn with the shins.
    pub left_knee: AetherPose,
    pub right_knee: AetherPose,
}

// SAFETY: only 32-bit numbers, the size first.
unsafe impl Growable for AetherTrackingFrame {
    fn defaults() -> Self {
        let [
            head,
            left_hand,
            right_hand,
            hips,
            left_foot,
            right_foot,
            chest,
            left_elbow,
            right_elbow,
            left_knee,
            right_knee,
        ] = [AetherPose::IDENTITY; _];
        Self {
            struct_size: 0,
            tracked: 0,
            head,
            left_hand,
            right_hand,
            hips,
            left_foot,
            right_foot,
            chest,
            left_elbow,
            right_elbow,
            left_knee,
            right_knee,
        }
    }
}

impl AetherTrackingFrame {
    pub(super) fn frame(&self) -> Outcome<TrackingFrame> {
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
        let present = TrackerRole::ALL.iter().zip(poses).filter(|(role, _)| self.tracked >> **role as u32 & 1 == 1);
        Ok(present.fold(TrackingFrame::default(), |frame, (&role, pose)| frame.with(role, pose.target())))
    }
}

/// Fills a frame with no trackers and identity poses.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_tracking_frame_default(out: *mut AetherTrackingFrame, size: usize) -> AetherStatus {
    // SAFETY: the header's rules.
    unsafe { write_defaults(out, size) }
}
