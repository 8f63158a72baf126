//! The setters for the body of an avatar's user.

use glam::Vec3;

use super::avatar_inputs::AvatarInputs;
use crate::error::{Error, ensure};
use crate::ik::{BodyConfig, FingerInput, Ground, TrackerRole, TrackingFrame};
use crate::math::{are_bounded, saturate};
use crate::skeleton::Side;
use crate::world::warner::IgnoredInput;

/// The cosine of the steepest ground, 75 degrees.
const MIN_GROUND_NORMAL_Y: f32 = 0.26;
/// Indices into OpenXR's hand joints. A hand counts as lost if these two joints coincide.
const WRIST: usize = 1;
const MIDDLE_KNUCKLE: usize = 12;

/// Trackers, fingers and the ground.
impl AvatarInputs {
    /// Replaces the trackers: joints' poses, or devices' once the avatar is calibrated. The head drives the body.
    ///
    /// A tracker that disappears fades out within a second, but the head stays where it was. A tracker whose numbers
    /// are unusable counts as absent, and raises one [`Warning`](crate::Warning).
    pub fn set_tracking(&mut self, frame: &TrackingFrame) {
        let to_internal = self.model.space().to_internal();
        self.tracking.set_devices(&frame.map(|target| target.converted(&to_internal)));
        self.warn_of_ignored_trackers(frame);
    }

    fn warn_of_ignored_trackers(&self, frame: &TrackingFrame) {
        for &slot in TrackerRole::ALL.iter().filter(|&&slot| frame.get(slot).is_some()) {
            if self.model.prepared.body.is_none() {
                self.warner.warn(IgnoredInput::TrackingOfNonHumanoid);
            } else if self.tracking.fit.as_ref().is_some_and(|fit| !fit.has_device(slot)) {
                self.warner.warn(IgnoredInput::UncalibratedTracker(slot));
            }
        }
    }

    /// Clears trackers and fingers at once. The avatar returns to its animation, or to rest.
    pub fn clear_tracking(&mut self) {
        self.tracking.clear();
    }

    /// Sets the ground under the left and the right foot, relative to the root. At first it is level, at height 0.
    ///
    /// # Errors
    /// A number is not finite, or a slope is steeper than 75 degrees.
    pub fn set_ground(&mut self, ground: [Ground; 2]) -> Result<(), Error> {
        let to_internal = self.model.space().to_internal();
        let ground = ground.map(|Ground { point, normal }| Ground {
            point: to_internal.point(point),
            normal: Vec3::from(to_internal.direction(normal)).normalize_or_zero().into(),
        });
        let is_usable =
            ground.iter().all(|ground| are_bounded(&ground.point) && ground.normal[1] >= MIN_GROUND_NORMAL_Y);
        ensure!(is_usable, InvalidArgument, "the ground is NaN or huge, or its normal does not point up");
        self.revision += u64::from(self.behavior.springs_hit_floor && self.tracking.ground != Some(ground));
        self.tracking.ground = Some(ground);
        Ok(())
    }

    /// Changes how the body follows its trackers.
    pub fn set_body_config(&mut self, config: BodyConfig) {
        self.tracking.config = config;
    }

    /// Curls a hand's fingers, from the thumb on: 0 is straight and 1 a fist. NaN counts as 0.
    pub fn set_finger_curls(&mut self, side: Side, curls: [f32; 5]) {
        self.tracking.set_fingers(side, FingerInput::Curls(curls));
    }

    /// Spreads the fingers that curls leave straight: 0 is together and 1 wide apart, as in a V. NaN counts as 0.
    ///
    /// A hand that has no curls yet is opened. A tracked hand has its own spread, and keeps this for when curls are
    /// set.
    pub fn set_finger_spread(&mut self, side: Side, spread: f32) {
        self.tracking.spreads[side as usize] = saturate(spread);
        if self.tracking.fingers[side as usize].is_none() {
            self.set_finger_curls(side, [0.0; 5]);
        }
    }

    /// Poses a hand from the positions of OpenXR's 26 joints, in its order, in the play space. The wrist takes the
    /// place of that hand's tracker until curls are set or the hand is lost, which `None` and NaN both mean. A lost
    /// hand's fingers keep their pose.
    pub fn set_hand_joints(&mut self, side: Side, positions: Option<&[[f32; 3]; 26]>) {
        let to_internal = self.model.space().to_internal();
        let usable =
            positions.filter(|joints| are_bounded(joints.as_flattened()) && joints[WRIST] != joints[MIDDLE_KNUCKLE]);
        let fingers = match (usable, self.tracking.fingers[side as usize]) {
            (Some(joints), _) => FingerInput::tracked(side, &joints.map(|joint| to_internal.point(joint).into())),
            (None, Some(FingerInput::Tracked(_, bones))) => FingerInput::Tracked(None, bones),
            (None, _) => return,
        };
        self.tracking.set_fingers(side, fingers);
    }
}
