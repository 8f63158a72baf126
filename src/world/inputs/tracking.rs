//! What the host has set for an avatar's user: trackers, fingers, calibration, size, and the ground that they stand on.

use glam::{Affine3A, Vec3};

use crate::ik::{
    BodyConfig, CalibrationFit, FingerInput, Ground, IkTarget, JointConstraint, TrackerRole, TrackingFrame,
};
use crate::skeleton::{HumanBone, Humanoid, Side};

/// The range of scales over which a resized model stays precise.
const MIN_SCALE: f32 = 1e-3;
const MAX_SCALE: f32 = 1e3;

fn clamp_scale(scale: f32) -> f32 {
    scale.clamp(MIN_SCALE, MAX_SCALE)
}

/// The tracking inputs, in the library's space. The fields that every avatar's update reads come first.
#[derive(Debug, Default)]
#[repr(C)]
pub(in crate::world) struct TrackingInput {
    /// Whether trackers or fingers have ever been set. If not, most other fields need not be read.
    pub is_in_use: bool,
    /// The eye height that the host has asked for, in metres.
    pub eye_height: Option<f32>,
    /// The scale at which the model reaches its world's limit on eye height.
    pub max_scale: Option<f32>,
    /// The calibration, fitted to the model.
    pub fit: Option<CalibrationFit>,
    /// The offset from the head's joint to the viewpoint that the host has set, in the unscaled model's metres.
    pub view_offset: Option<Vec3>,
    /// The trackers as the host gave them, without the unusable ones.
    devices: TrackingFrame,
    /// The headset where it was last seen.
    pub last_head: Option<IkTarget>,
    /// A bit for each `TrackerRole` whose last input was unusable.
    lost_roles: u32,
    /// A bit for each role that has been lost and not yet warned about.
    pub newly_lost: u32,
    pub config: BodyConfig,
    pub constraints: Vec<(HumanBone, JointConstraint)>,
    pub ground: Option<[Ground; 2]>,
    /// The root's walk since the last solve: it takes a fixed point of the world from that solve's play space to the
    /// current one.
    pub walked: Option<Affine3A>,
    pub fingers: [Option<FingerInput>; 2],
    /// How far apart each hand's fingers are, from 0 to 1.
    pub spreads: [f32; 2],
    /// How many times the solver has been told to restart. The body pass acts when this changes.
    pub restarts: u32,
    /// How many times each hand has switched between its tracker and hand tracking.
    pub hand_device_changes: [u32; 2],
}

impl TrackingInput {
    /// Replaces the trackers. `converted` is the host's frame in the library's space.
    pub fn set_devices(&mut self, converted: &TrackingFrame) {
        self.devices = converted.usable();
        let is_lost = |role: TrackerRole| converted.get(role).is_some() && self.devices.get(role).is_none();
        let mut lost_roles = 0;
        for &role in TrackerRole::ALL.iter() {
            lost_roles |= u32::from(is_lost(role)) << role as u32;
        }
        self.newly_lost |= lost_roles & !self.lost_roles;
        self.lost_roles = lost_roles;
        self.last_head = self.devices.get(TrackerRole::Head).or(self.last_head);
        self.is_in_use = true;
    }

    pub fn clear(&mut self) {
        self.set_devices(&TrackingFrame::default());
        self.fingers = [None; 2];
        self.spreads = [0.0; 2];
        self.last_head = None;
        self.restart();
    }

    pub fn restart(&mut self) {
        self.restarts = self.restarts.wrapping_add(1);
    }

    pub fn set_fingers(&mut self, side: Side, fingers: FingerInput) {
        self.is_in_use = true;
        let has_wrist = |fingers| matches!(fingers, Some(FingerInput::Tracked(Some(_), _)));
        let old_fingers = self.fingers[side as usize].replace(fingers);
        let changes_device = has_wrist(old_fingers) != has_wrist(Some(fingers));
        if changes_device && self.devices.get(TrackerRole::hand(side)).is_some() {
            self.hand_device_changes[side as usize] = self.hand_device_changes[side as usize].wrapping_add(1);
        }
    }

    /// Whether there is a head or a finger to follow.
    pub fn has_targets(&self) -> bool {
        self.devices.get(TrackerRole::Head).is_some() || self.fingers.iter().any(Option::is_some)
    }

    /// Whether a tracker or hand tracking gives this hand's pose.
    pub fn has_hand(&self, side: Side) -> bool {
        self.devices.get(TrackerRole::hand(side)).is_some()
            || matches!(self.fingers[side as usize], Some(FingerInput::Tracked(Some(_), _)))
    }

    /// The ground under each foot, in the metres of the model before `scale` enlarges it.
    pub fn model_ground(&self, scale: f32) -> [Ground; 2] {
        let shrink = |ground: Ground| Ground { point: ground.point.map(|length| length / scale), ..ground };
        self.ground.map_or([Ground::LEVEL; 2], |ground| ground.map(shrink))
    }

    /// The factor by which the model is enlarged.
    pub fn scale(&self, humanoid: Option<&Humanoid>) -> f32 {
        let chosen = self.eye_height.zip(humanoid).map(|(height, humanoid)| height / self.model_eye_height(humanoid));
        self.limit_scale(chosen.unwrap_or(self.user_scale()))
    }

    /// Clamps a scale to the range that the world allows.
    pub fn limit_scale(&self, scale: f32) -> f32 {
        self.max_scale.map_or(clamp_scale(scale), |max_scale| clamp_scale(scale).min(max_scale))
    }

    /// The height of the viewpoint, in the unscaled model's metres.
    pub fn model_eye_height(&self, humanoid: &Humanoid) -> f32 {
        humanoid.height_of_view(self.view_offset.unwrap_or(humanoid.view))
    }

    /// The scale at which the model matches its calibrated user, or 1 without a calibration.
    pub fn user_scale(&self) -> f32 {
        self.fit.as_ref().map_or(1.0, |fit| clamp_scale(fit.scale))
    }

    /// The offset that is added to every device's height, in the user's metres.
    pub fn lift(&self) -> f32 {
        self.fit.as_ref().map_or(0.0, |fit| fit.lift)
    }

    /// The joints to solve for, in the unscaled model's metres.
    pub fn targets(&self) -> TrackingFrame {
        let mut joints = self.fit.as_ref().map_or(self.devices, |fit| fit.joints(&self.devices, &self.config));
        for side in Side::BOTH {
            if let Some(FingerInput::Tracked(Some(wrist), _)) = self.fingers[side as usize] {
                joints.set(TrackerRole::hand(side), Some(wrist));
            }
        }
        let scale = self.user_scale();
        let lift = self.lift();
        joints.map(|joint| IkTarget { position: ((joint.point() + Vec3::Y * lift) / scale).into(), ..joint })
    }
}
