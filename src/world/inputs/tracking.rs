//! What the host has set for an avatar's user: trackers, fingers, calibration, size, and the ground that they stand on.

use glam::{Affine3A, Vec3};

use crate::ik::{BodyConfig, Fingers, Fit, Ground, IkTarget, JointConstraint, TrackerRole, TrackingFrame};
use crate::skeleton::{HumanBone, Humanoid, Side};

/// Limits a factor by which a model is resized to what stays precise.
fn clamp_scale(scale: f32) -> f32 {
    scale.clamp(1e-3, 1e3)
}

/// In the library's space. What every avatar's update reads comes first.
#[derive(Debug, Default)]
#[repr(C)]
pub(in crate::world) struct TrackingInput {
    /// Whether trackers or fingers have ever been set, without which most of this need not be read.
    pub is_in_use: bool,
    pub eye_height: Option<f32>,
    /// The scale at which the model reaches its world's limit on eye height.
    pub max_scale: Option<f32>,
    /// The calibration, fitted to the model.
    pub fit: Option<Fit>,
    /// From the head's joint to the viewpoint that the host has set, in the model's own size.
    pub view: Option<Vec3>,
    /// As the host gave them, less the unusable.
    devices: TrackingFrame,
    /// The headset where it was last seen.
    pub last_head: Option<IkTarget>,
    /// A bit for each role whose last input was unusable, and for each of those not yet warned about.
    lost: u32,
    pub newly_lost: u32,
    pub config: BodyConfig,
    pub constraints: Vec<(HumanBone, JointConstraint)>,
    pub ground: Option<[Ground; 2]>,
    /// Takes a point of the world from the play space of the last solve to today's.
    pub walked: Option<Affine3A>,
    pub fingers: [Option<Fingers>; 2],
    /// How far apart each hand's fingers are, from 0 to 1.
    pub spreads: [f32; 2],
    /// How often the solver has been told to start afresh, and each hand has passed to another device.
    pub restarts: u32,
    pub hand_overs: [u32; 2],
}

impl TrackingInput {
    /// `converted` is what the host gave, in the library's space.
    pub fn set_devices(&mut self, converted: &TrackingFrame) {
        self.devices = converted.usable();
        let is_lost = |role: TrackerRole| converted.get(role).is_some() && self.devices.get(role).is_none();
        let lost = TrackerRole::ALL.iter().fold(0, |bits, &role| bits | u32::from(is_lost(role)) << role as u32);
        self.newly_lost |= lost & !self.lost;
        self.lost = lost;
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

    pub fn set_fingers(&mut self, side: Side, fingers: Fingers) {
        self.is_in_use = true;
        let has_wrist = |fingers| matches!(fingers, Some(Fingers::Tracked(Some(_), _)));
        let changes_device = has_wrist(self.fingers[side as usize].replace(fingers)) != has_wrist(Some(fingers));
        if changes_device && self.devices.get(TrackerRole::hand(side)).is_some() {
            self.hand_overs[side as usize] = self.hand_overs[side as usize].wrapping_add(1);
        }
    }

    /// Whether there is a head or a finger to follow.
    pub fn has_targets(&self) -> bool {
        self.devices.get(TrackerRole::Head).is_some() || self.fingers.iter().any(Option::is_some)
    }

    pub fn has_hand(&self, side: Side) -> bool {
        self.devices.get(TrackerRole::hand(side)).is_some()
            || matches!(self.fingers[side as usize], Some(Fingers::Tracked(Some(_), _)))
    }

    /// The ground in the size of a model that `scale` enlarges.
    pub fn model_ground(&self, scale: f32) -> [Ground; 2] {
        let shrink = |ground: Ground| Ground { point: ground.point.map(|length| length / scale), ..ground };
        self.ground.map_or([Ground::LEVEL; 2], |ground| ground.map(shrink))
    }

    /// The factor by which the model is enlarged.
    pub fn scale(&self, humanoid: Option<&Humanoid>) -> f32 {
        let chosen = self.eye_height.zip(humanoid).map(|(height, humanoid)| height / self.model_eye_height(humanoid));
        self.limit_scale(chosen.unwrap_or(self.user_scale()))
    }

    /// The nearest factor that the world allows.
    pub fn limit_scale(&self, scale: f32) -> f32 {
        self.max_scale.map_or(clamp_scale(scale), |most| clamp_scale(scale).min(most))
    }

    /// The height of the viewpoint, in the model's own size.
    pub fn model_eye_height(&self, humanoid: &Humanoid) -> f32 {
        humanoid.height_of_view(self.view.unwrap_or(humanoid.view))
    }

    /// The user's metres in one of the model's.
    pub fn user_scale(&self) -> f32 {
        self.fit.as_ref().map_or(1.0, |fit| clamp_scale(fit.scale))
    }

    /// What is added to every device's height, in the user's metres.
    pub fn lift(&self) -> f32 {
        self.fit.as_ref().map_or(0.0, |fit| fit.lift)
    }

    /// The joints to solve for, in the model's own size.
    pub fn targets(&self) -> TrackingFrame {
        let mut joints = self.fit.as_ref().map_or(self.devices, |fit| fit.joints(&self.devices, &self.config));
        for side in Side::BOTH {
            if let Some(Fingers::Tracked(Some(wrist), _)) = self.fingers[side as usize] {
                joints.set(TrackerRole::hand(side), Some(wrist));
            }
        }
        let (scale, lift) = (self.user_scale(), self.lift());
        joints.map(|joint| IkTarget { position: ((joint.point() + Vec3::Y * lift) / scale).into(), ..joint })
    }
}
