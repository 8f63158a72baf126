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

/// The trackers at one instant, in the play space: relative to the avatar's root, with the floor at height 0.
///
/// Each pose is a joint's own. Its rotation is identity in a T-pose that faces the space's forward, palms down.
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
}

// SAFETY: only 32-bit numbers, the size first.
unsafe impl Growable for AetherTrackingFrame {
    fn defaults() -> Self {
        let [head, left_hand, right_hand, hips, left_foot, right_foot] = [AetherPose::IDENTITY; 6];
        Self { struct_size: 0, tracked: 0, head, left_hand, right_hand, hips, left_foot, right_foot }
    }
}

impl AetherTrackingFrame {
    pub(super) fn frame(&self) -> Outcome<TrackingFrame> {
        let poses = [self.head, self.left_hand, self.right_hand, self.hips, self.left_foot, self.right_foot];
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
