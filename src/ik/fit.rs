//! From one user's devices to one avatar's joints.

use glam::{Quat, Vec3};

use super::{Calibration, CalibrationMode, IkTarget, TrackerRole, TrackingFrame, eye_height};
use crate::math::unit_quat;
use crate::skeleton::HumanBone::{Head, LeftHand, RightHand};
use crate::skeleton::Humanoid;

/// A headset whose up is this near the vertical is on straight, and its owner was just not looking dead ahead.
const UPRIGHT_COSINE: f32 = 0.85;

/// How a device sits on a joint.
#[derive(Clone, Copy, Debug)]
struct Mount {
    slot: TrackerRole,
    role: TrackerRole,
    /// From the device to the joint, in the joint's axes and the user's metres.
    offset: Vec3,
    /// Takes the device's rotation to the joint's. `None` if it had none.
    turn: Option<Quat>,
}

#[derive(Clone, Debug)]
pub(crate) struct Fit {
    /// The user's metres in one of the model's.
    pub scale: f32,
    /// What is added to every device's height, in the user's metres.
    pub lift: f32,
    mounts: Vec<Mount>,
}

impl Fit {
    pub fn new(calibration: &Calibration, humanoid: &Humanoid) -> Self {
        let (rest, eyes) = (&humanoid.positions, eye_height(humanoid));
        let span = rest[LeftHand].distance(rest[RightHand]);
        let has_span = humanoid.present[LeftHand] && humanoid.present[RightHand] && span > 0.05 * eyes;
        let scale = match calibration.mode {
            CalibrationMode::ArmSpan | CalibrationMode::Seated if has_span => calibration.arm_span() / span,
            CalibrationMode::Seated => 1.15 * calibration.arm_span() / eyes,
            _ => calibration.eye_height() / eyes,
        };

        // The avatar stands in the user's place, with its viewpoint at the headset.
        let headset = Vec3::from(calibration.devices[0].position);
        let mounts = calibration.devices.iter().map(|device| {
            let mut turn = device.rotation.and_then(unit_quat).map(Quat::inverse);
            let bone = if device.role == TrackerRole::Chest { humanoid.chest() } else { device.role.bone() };
            let joint = match device.role {
                // A wrist stays the user's own, or turning the hand would swing it about the grip.
                TrackerRole::LeftHand => calibration.wrist(0),
                TrackerRole::RightHand => calibration.wrist(1),
                _ => headset + (rest[bone] - rest[Head] - humanoid.view) * scale,
            };
            if device.role == TrackerRole::Head {
                turn = turn.map(|turn| if (turn * Vec3::Y).y > UPRIGHT_COSINE { Quat::IDENTITY } else { turn });
            }
            Mount { slot: device.slot, role: device.role, offset: joint - Vec3::from(device.position), turn }
        });
        Self { scale, lift: eyes * scale - calibration.eye_height(), mounts: mounts.collect() }
    }

    /// The joints' poses, still in the user's play space. A device that was not calibrated is left out.
    pub fn joints(&self, devices: &TrackingFrame) -> TrackingFrame {
        let mut joints = TrackingFrame::default();
        for mount in &self.mounts {
            let Some(device) = devices.get(mount.slot) else { continue };
            let rotation = device.quat().zip(mount.turn).map(|(own, turn)| own * turn);
            let offset = rotation.map_or(Vec3::Y * mount.offset.y, |rotation| rotation * mount.offset);
            joints.set(
                mount.role,
                Some(IkTarget { position: (device.point() + offset).into(), rotation: rotation.map(Into::into) }),
            );
        }
        joints
    }
}
