//! Fits one user's calibration to one avatar, and converts each frame's device poses into joint poses.
//!
//! The avatar is scaled to the user's height or arm span, and stood in their T-pose with its viewpoint at the headset.
//! The rigid offset from each device to its joint in that pose is the device's *mount*, which is applied in every
//! frame.

use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec3};

use super::grip::{HANDLE_DEPTH, PALM_LENGTH, PLAIN_DEPTH, SURFACE_DEPTH, grip_rotation, grip_to_wrist};
use super::saved::{Calibration, CalibrationMode, Device};
use crate::ik::config::BodyConfig;
use crate::ik::overhang::Overhang;
use crate::ik::shape::volumes::BodyShape;
use crate::ik::tracking::{IkTarget, TrackerRole, TrackingFrame};
use crate::math::{MIN_LENGTH, heading_vector, saturate};
use crate::skeleton::HumanBone::{Head, LeftHand, RightHand};
use crate::skeleton::{Humanoid, Side};

/// The furthest that a person's eyes are above or in front of their head joint, in eye heights. Any more is an
/// [`Overhang`].
const MAX_HUMAN_VIEW_OFFSET: f32 = 0.06;
/// The furthest that a tracker is worn above or below its joint, in eye heights. Any more comes from the avatar's
/// proportions.
const MAX_STRAP_HEIGHT: f32 = 0.05;
/// The furthest that a tracker is worn in front of or behind its joint, in eye heights.
const MAX_STRAP_DEPTH: f32 = 0.1;
/// A person's eye height, in spans from wrist to wrist. It sizes an avatar that has no span for a seated user.
const HUMAN_HEIGHT: f32 = 1.15;
/// A person's shoulder joint is this fraction of the way from the spine to the wrist.
const HUMAN_SHOULDER: f32 = 0.26;
/// The least span of an avatar that it can be scaled by, in eye heights. Hands that are closer are not on outstretched
/// arms.
const MIN_SPAN: f32 = 0.05;
/// The greatest fraction by which fitting changes an arm's length, so that the avatar keeps its look.
const MAX_ARM_CHANGE: f32 = 0.28;

/// The rigid offset from a device to its joint.
#[derive(Clone, Copy, Debug)]
struct DeviceMount {
    /// The role under which the host passes the device.
    slot: TrackerRole,
    /// The joint that the device is worn on.
    role: TrackerRole,
    /// From the device to the joint, in the joint's axes and the user's metres.
    offset: Vec3,
    /// The rest of the offset, to a joint that is far from the user's. It rotates only with the heading, or each tilt
    /// would swing the joint.
    upright_offset: Vec3,
    /// Takes the device's rotation to the joint's. `None` if it had none.
    rotation: Option<Quat>,
}

/// How a user's arm compares with an avatar's, in model units and the T-pose's axes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ArmFit {
    /// From the user's wrist to the avatar's, when their palms are together.
    pub wrist_offset: Vec3,
    /// From the avatar's shoulder to the user's.
    pub shoulder_offset: Vec3,
    /// The distance from the user's shoulder to their wrist.
    pub user_length: f32,
    /// The factors on the avatar's arm length that make it straight in the T-pose: with wrists matched, and with palms
    /// matched.
    length_factors: [f32; 2],
}

impl ArmFit {
    /// Compares the arms. `wrist` is the user's, `center` is the X of their spine, and `span` is from grip to grip, all
    /// in model units.
    fn new(side: Side, humanoid: &Humanoid, shape: &BodyShape, wrist: Vec3, center: f32, span: f32) -> Self {
        let [_, upper_arm, ..] = side.arm();
        let shoulder = humanoid.positions[upper_arm];
        let user_shoulder = wrist.with_x(center + (wrist.x - center) * HUMAN_SHOULDER);
        let wrist_offset = Vec3::X * side.sign() * PALM_LENGTH * span - shape.arms[side as usize].palm;
        let factor = |wrist: Vec3| {
            let needed = wrist.distance(shoulder) / humanoid.arm_length(side).max(MIN_LENGTH);
            needed.clamp(1.0 - MAX_ARM_CHANGE, 1.0 + MAX_ARM_CHANGE)
        };
        Self {
            wrist_offset,
            shoulder_offset: user_shoulder - shoulder,
            user_length: wrist.distance(user_shoulder).max(MIN_LENGTH),
            length_factors: [factor(wrist), factor(wrist + wrist_offset)],
        }
    }

    /// The factor on the avatar's arm length under these settings.
    pub fn length_factor(&self, config: &BodyConfig) -> f32 {
        self.length_factors[usize::from(config.match_palms)]
    }
}

/// A calibration as it applies to one avatar.
#[derive(Clone, Debug)]
pub(crate) struct CalibrationFit {
    /// The user's metres in one model unit.
    pub scale: f32,
    /// What is added to every device's height, in the user's metres.
    pub lift: f32,
    pub arms: Box<[ArmFit; 2]>,
    pub overhang: Overhang,
    /// The distance from grip to grip in the T-pose, in the user's metres.
    grip_span: f32,
    mounts: Vec<DeviceMount>,
}

impl CalibrationFit {
    /// Fits a calibration to an avatar. `view` is the offset from the avatar's head joint to its viewpoint.
    pub fn new(calibration: &Calibration, humanoid: &Humanoid, shape: &BodyShape, view: Vec3) -> Self {
        let rest = &humanoid.positions;
        let eye_height = humanoid.height_of_view(view);
        let span = rest[LeftHand].distance(rest[RightHand]);
        let has_span = humanoid.present[LeftHand] && humanoid.present[RightHand] && span > MIN_SPAN * eye_height;
        let scale = match calibration.mode {
            CalibrationMode::ArmSpan | CalibrationMode::Seated if has_span => calibration.arm_span() / span,
            CalibrationMode::Seated => HUMAN_HEIGHT * calibration.arm_span() / eye_height,
            _ => calibration.eye_height() / eye_height,
        };

        // The avatar stands where the user did, with its viewpoint at the headset.
        let headset = calibration.devices[0].point();
        let viewpoint = rest[Head] + view;
        let scaled_eye_height = eye_height * scale;
        let human_limit = Vec3::new(f32::INFINITY, MAX_HUMAN_VIEW_OFFSET, MAX_HUMAN_VIEW_OFFSET) * eye_height;
        let human_view = view.clamp(-human_limit, human_limit);
        let mount = |device: &Device| {
            let bone = if device.role == TrackerRole::Chest { humanoid.chest() } else { device.role.bone() };
            let offset = headset + (rest[bone] - viewpoint) * scale - device.point();
            let rotation = device.quat().map(Quat::inverse);
            let mount =
                DeviceMount { slot: device.slot, role: device.role, offset, upright_offset: Vec3::ZERO, rotation };
            match device.role {
                // A headset is worn straight, so its rotation is the head's wherever the user looked in the T-pose.
                TrackerRole::Head => {
                    DeviceMount { offset: -human_view * scale, rotation: rotation.and(Some(Quat::IDENTITY)), ..mount }
                }
                TrackerRole::Hips => {
                    mount.with_limited_lever(MAX_STRAP_HEIGHT * scaled_eye_height, MAX_STRAP_DEPTH * scaled_eye_height)
                }
                TrackerRole::LeftFoot | TrackerRole::RightFoot => {
                    mount.with_limited_lever(f32::INFINITY, MAX_STRAP_DEPTH * scaled_eye_height)
                }
                _ => mount,
            }
        };
        let grip_span = calibration.grip_span();
        let arms = Side::BOTH.map(|side| {
            let [wrist, center] = [calibration.wrist(side), headset].map(|point| viewpoint + (point - headset) / scale);
            ArmFit::new(side, humanoid, shape, wrist, center.x, grip_span / scale)
        });
        Self {
            scale,
            lift: eye_height * scale - calibration.eye_height(),
            arms: Box::new(arms),
            overhang: Overhang(view - human_view),
            grip_span,
            mounts: calibration.devices.iter().map(mount).collect(),
        }
    }

    /// Whether a device in this slot was calibrated.
    pub fn has_device(&self, slot: TrackerRole) -> bool {
        self.mounts.iter().any(|mount| mount.slot == slot)
    }

    /// The joints' poses, still in the user's play space. A device that was not calibrated is left out.
    ///
    /// The wrists are the user's. The arm solver offsets them to the avatar's.
    pub fn joints(&self, devices: &TrackingFrame, config: &BodyConfig) -> TrackingFrame {
        let mut joints = TrackingFrame::default();
        for mount in &self.mounts {
            let Some(device) = devices.get(mount.slot) else { continue };
            let mount = match mount.role {
                TrackerRole::LeftHand => self.grip_mount(mount, Side::Left, config),
                TrackerRole::RightHand => self.grip_mount(mount, Side::Right, config),
                _ => *mount,
            };
            joints.set(mount.role, Some(mount.joint(&device)));
        }
        joints
    }

    /// A hand's mount. It comes from how a grip sits in a hand and from the settings, not from the avatar's
    /// proportions.
    fn grip_mount(&self, calibrated: &DeviceMount, side: Side, config: &BodyConfig) -> DeviceMount {
        let grip_angle = config.grip_angle.map(|angle| saturate(angle / FRAC_PI_2) * FRAC_PI_2);
        let depth = match grip_angle {
            Some(0.0) => SURFACE_DEPTH,
            _ if config.match_palms => HANDLE_DEPTH,
            _ => PLAIN_DEPTH,
        };
        let rotation = grip_angle.map(|angle| grip_rotation(side, angle).inverse()).or(calibrated.rotation);
        DeviceMount { offset: grip_to_wrist(side, depth) * self.grip_span, rotation, ..*calibrated }
    }
}

impl DeviceMount {
    /// Limits the part of the offset that rotates with the device to this `height` and `depth`. The rest stays upright.
    fn with_limited_lever(self, height: f32, depth: f32) -> Self {
        let limit = Vec3::new(f32::INFINITY, height, depth);
        let offset = self.offset.clamp(-limit, limit);
        Self { offset, upright_offset: self.offset - offset, ..self }
    }

    /// The joint's pose, given the device's. Without a rotation, only the vertical part of the offset is known.
    fn joint(&self, device: &IkTarget) -> IkTarget {
        let rotation = device.quat().zip(self.rotation).map(|(device, mount)| device * mount);
        let offset = match rotation {
            Some(rotation) => {
                rotation * self.offset + heading_vector(rotation).clamp_length_max(1.0) * self.upright_offset.z
            }
            None => Vec3::Y * self.offset.y,
        };
        let position = device.point() + offset + Vec3::Y * self.upright_offset.y;
        IkTarget { position: position.into(), rotation: rotation.map(Into::into) }
    }
}
