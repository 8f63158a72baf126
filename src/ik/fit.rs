//! From one user's devices to one avatar's joints.

use glam::{Quat, Vec3};

use super::{Calibration, CalibrationMode, IkTarget, TrackerRole, TrackingFrame};
use crate::math::{ahead, unit_quat};
use crate::skeleton::HumanBone::{Head, LeftHand, RightHand};
use crate::skeleton::Humanoid;

/// The furthest that a person's eyes are from their head joint along any axis, in eye heights.
const HUMAN_VIEW: f32 = 0.06;

/// How a device sits on a joint.
#[derive(Clone, Copy, Debug)]
struct Mount {
    slot: TrackerRole,
    role: TrackerRole,
    /// From the device to the joint, in the joint's axes and the user's metres.
    offset: Vec3,
    /// The rest of the way, for an avatar with a large head. It follows only the heading, or a nod would lift the body.
    level_offset: Vec3,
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
        let (rest, eyes) = (&humanoid.positions, humanoid.eye_height());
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
            let whole = joint - Vec3::from(device.position);
            let mut offset = whole;
            if device.role == TrackerRole::Head {
                // A headset is on straight, wherever its owner was looking.
                turn = turn.map(|_| Quat::IDENTITY);
                offset = whole.clamp(Vec3::splat(-HUMAN_VIEW * eyes * scale), Vec3::splat(HUMAN_VIEW * eyes * scale));
            }
            Mount { slot: device.slot, role: device.role, offset, level_offset: whole - offset, turn }
        });
        Self { scale, lift: eyes * scale - calibration.eye_height(), mounts: mounts.collect() }
    }

    /// The joints' poses, still in the user's play space. A device that was not calibrated is left out.
    pub fn joints(&self, devices: &TrackingFrame) -> TrackingFrame {
        let mut joints = TrackingFrame::default();
        for mount in &self.mounts {
            let Some(device) = devices.get(mount.slot) else { continue };
            let rotation = device.quat().zip(mount.turn).map(|(own, turn)| own * turn);
            let offset = rotation.map_or(Vec3::Y * mount.offset.y, |rotation| {
                rotation * mount.offset + ahead(rotation).clamp_length_max(1.0) * mount.level_offset.z
            }) + Vec3::Y * mount.level_offset.y;
            joints.set(
                mount.role,
                Some(IkTarget { position: (device.point() + offset).into(), rotation: rotation.map(Into::into) }),
            );
        }
        joints
    }
}
