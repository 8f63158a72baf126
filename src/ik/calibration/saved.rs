//! A [`Calibration`]: a user's devices in one T-pose, which fits any avatar to them, and its JSON form.

use glam::{Quat, Vec3, vec3};
use serde::{Deserialize, Serialize};

use super::grip::{PLAIN_DEPTH, USUAL_GRIP_ANGLE, grip_rotation, grip_to_wrist};
use super::proportions::{FORGIVEN_DROP, LEVEL_DROP, measure_t_pose};
use super::roles;
use super::t_pose::Straightening;
use crate::error::{Error, Result, ensure, error};
use crate::ik::tracking::{TrackerRole, TrackingFrame};
use crate::math::{are_bounded, unit_quat, yaw};
use crate::skeleton::Side;

/// The version of the JSON form.
const VERSION: u32 = 1;
/// The longest JSON that is parsed. A calibration is about 2 KB, so anything near this is something else.
const MAX_BYTES: usize = 1 << 16;
/// The number of devices that every calibration starts with: the headset and the two grips.
const HEAD_AND_HANDS: usize = 3;
/// The left grip of an average adult in a T-pose, in eye heights from the floor under the headset.
const AVERAGE_GRIP: Vec3 = vec3(0.465, 0.86, -0.05);
/// The offset from an average adult's head joint to their eyes, in eye heights.
const AVERAGE_VIEW: Vec3 = vec3(0.0, 0.045, 0.06);
/// An average adult's eye height, in spans from grip to grip. It stands in for a seated user's.
const AVERAGE_STATURE: f32 = 1.05;
/// The cosine of the greatest tilt, 32 degrees, at which a headset counts as looking ahead.
const UPRIGHT_COSINE: f32 = 0.85;
/// The cosine between the head's forward and the body's below which the controllers must be swapped, since no neck
/// turns 120 degrees.
const BACKWARD_COSINE: f32 = -0.5;
/// The heights and spans in metres that are accepted, from a doll's to a giant's.
const SIZES: std::ops::Range<f32> = 0.05..50.0;
/// The least height in metres of a headset on someone who stands. A lower one is probably lying on the floor.
const LOWEST_HEADSET: f32 = 0.5;

/// The measure in which an avatar is made to match its user.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum CalibrationMode {
    /// The eyes' height, so that the floor is where it feels to be.
    #[default]
    Height,
    /// The arms' span, so that the arms straighten when the user's do. The view is raised or lowered to fit.
    ArmSpan,
    /// As `ArmSpan`, for a user who sits and an avatar that stands. Trackers below the chest are not followed.
    Seated,
    /// As `Height` with no T-pose: the height is measured from the headset of a user who stands, and the rest is as in
    /// [`Calibration::from_eye_height`]. It is saved as `Height`.
    Headset,
}

/// A device in the T-pose, with the headset above the origin and the user facing +Z.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Device {
    /// The role under which the host passes the device in its frames.
    pub slot: TrackerRole,
    /// The joint that the device was found to be worn on.
    pub role: TrackerRole,
    pub position: [f32; 3],
    pub rotation: Option<[f32; 4]>,
}

impl Device {
    pub fn point(&self) -> Vec3 {
        self.position.into()
    }

    pub fn quat(&self) -> Option<Quat> {
        self.rotation.and_then(unit_quat)
    }

    fn set(&mut self, position: Vec3, rotation: Option<Quat>) {
        self.position = position.into();
        self.rotation = rotation.map(Into::into);
    }
}

/// What one T-pose showed about a user. It holds nothing of an avatar or a host's space, so it serves any.
#[derive(Clone, Debug, PartialEq)]
pub struct Calibration {
    pub(super) mode: CalibrationMode,
    /// The headset, the left grip, the right grip, and then any others.
    pub(super) devices: Vec<Device>,
}

/// The stored form. It is a separate type, so that no [`Calibration`] can be deserialised without being validated.
#[derive(Serialize, Deserialize)]
struct Saved {
    /// The format's version.
    aether_calibration: u32,
    mode: CalibrationMode,
    devices: Vec<Device>,
}

impl Calibration {
    /// Calibrates from a T-pose, or says why the frame is none. `frame` is in the library's space. With `straightens`,
    /// rolled palms and drooping arms are corrected.
    pub(crate) fn new(frame: &TrackingFrame, mode: CalibrationMode, straightens: bool) -> Result<Self> {
        let frame = frame.usable();
        let is_seated = mode == CalibrationMode::Seated;
        if mode == CalibrationMode::Headset {
            return Self::from_headset(&frame);
        }
        let max_drop = if straightens { FORGIVEN_DROP } else { LEVEL_DROP };
        let [head, left, right] =
            measure_t_pose(&frame, is_seated, max_drop).map_err(|status| error!(InvalidArgument, "{status}"))?;
        // The line between the hands gives the user's heading.
        let into_user_axes = Quat::from_rotation_y(-yaw((left - right).cross(Vec3::Y)));
        let device = |&slot: &TrackerRole| {
            let pose = frame.get(slot)?;
            let position = (into_user_axes * (pose.point() - head.with_y(0.0))).into();
            Some(Device {
                slot,
                role: slot,
                position,
                rotation: pose.quat().map(|rotation| (into_user_axes * rotation).into()),
            })
        };
        let mut calibration = Self { mode, devices: TrackerRole::ALL.iter().filter_map(device).collect() };
        let headset = calibration.devices[0].quat().unwrap_or_default();
        ensure!((headset * Vec3::Y).y > UPRIGHT_COSINE, InvalidArgument, "the pose is no T: look straight ahead");
        ensure!(
            (headset * Vec3::Z).z > BACKWARD_COSINE,
            InvalidArgument,
            "the pose is no T: the left and right controllers are in each other's hands"
        );

        let stature = if is_seated { AVERAGE_STATURE * left.distance(right) } else { head.y };
        calibration.assign_roles(stature);
        if straightens {
            calibration.straighten(stature);
        }
        calibration.devices.retain(|device| !is_seated || !device.role.is_below_chest());
        ensure!(calibration.validate().is_ok(), InvalidArgument, "the pose is no T: it is not of a person's size");
        Ok(calibration)
    }

    /// Drops the body trackers that nobody wears, and finds the others' joints. `stature` is the standing eye height.
    fn assign_roles(&mut self, stature: f32) {
        // Heights are measured down from the head, since the user may be seated.
        let eyes = Vec3::Y * self.eye_height();
        let in_eye_heights = |device: &Device| (device.point() - eyes) / stature + Vec3::Y;
        self.devices.retain(|device| (device.slot as usize) < HEAD_AND_HANDS || roles::is_worn(in_eye_heights(device)));
        let trackers = &mut self.devices[HEAD_AND_HANDS..];
        let labelled: Vec<_> = trackers.iter().map(|device| (device.slot, in_eye_heights(device))).collect();
        for (device, role) in trackers.iter_mut().zip(roles::assign(&labelled)) {
            device.role = role;
        }
    }

    /// Corrects the grips and the elbows' trackers for drooping arms and rolled palms.
    fn straighten(&mut self, stature: f32) {
        for side in Side::BOTH {
            let grip = *self.grip(side);
            let arm = Straightening::from_grip(side, grip.point(), grip.quat(), self.eye_height(), stature);
            for device in &mut self.devices {
                if device.role == grip.role {
                    device.set(arm.grip_position, grip.quat().map(|rotation| arm.grip_rotation(rotation)));
                } else if device.role == TrackerRole::elbow(side) {
                    let (position, rotation) = arm.tracker(device.point(), device.quat());
                    device.set(position, rotation);
                }
            }
        }
    }

    /// Calibrates from the height of the headset alone.
    fn from_headset(frame: &TrackingFrame) -> Result<Self> {
        let headset = frame.get(TrackerRole::Head);
        let headset = headset.ok_or_else(|| error!(InvalidArgument, "measuring the height needs the headset"))?;
        let height = headset.point().y;
        let rotation = headset.quat().unwrap_or_default();
        ensure!(
            height > LOWEST_HEADSET,
            InvalidArgument,
            "the headset is {height:.2} m high: put it on and stand upright, with the tracking origin on the floor"
        );
        ensure!((rotation * Vec3::Y).y > UPRIGHT_COSINE, InvalidArgument, "the headset is tilted: look straight ahead");
        // A nod lowers the eyes, so correct the height to that of a level head.
        Self::from_eye_height(height / (1.0 + (rotation * AVERAGE_VIEW).y - AVERAGE_VIEW.y))
    }

    /// Calibrates with no T-pose, for a headset this many metres above the floor and two OpenXR grip poses. It takes
    /// the user to be of average build and the grips to be 60 degrees from the fingers, and follows no body tracker.
    ///
    /// # Errors
    /// The height is not a person's.
    pub fn from_eye_height(metres: f32) -> Result<Self, Error> {
        let device = |role, position: Vec3, rotation: Quat| Device {
            slot: role,
            role,
            position: (metres * position).into(),
            rotation: Some(rotation.into()),
        };
        let [left, right] = Side::BOTH.map(|side| {
            device(TrackerRole::hand(side), AVERAGE_GRIP * side.mirror(), grip_rotation(side, USUAL_GRIP_ANGLE))
        });
        let devices = vec![device(TrackerRole::Head, Vec3::Y, Quat::IDENTITY), left, right];
        let calibration = Self { mode: CalibrationMode::Height, devices };
        ensure!(calibration.validate().is_ok(), InvalidArgument, "an eye height of {metres} m is not a person's");
        Ok(calibration)
    }

    /// The headset's height above the floor, in metres.
    pub fn eye_height(&self) -> f32 {
        self.devices[0].position[1]
    }

    /// The distance from wrist to wrist, in metres.
    pub fn arm_span(&self) -> f32 {
        self.wrist(Side::Left).distance(self.wrist(Side::Right))
    }

    /// The joint that the tracker in this slot of the frame was found to be worn on. `None` if the tracker is not
    /// followed.
    pub fn role_of(&self, slot: TrackerRole) -> Option<TrackerRole> {
        self.devices.iter().find(|device| device.slot == slot).map(|device| device.role)
    }

    fn grip(&self, side: Side) -> &Device {
        &self.devices[TrackerRole::hand(side) as usize]
    }

    pub(super) fn grip_span(&self) -> f32 {
        self.grip(Side::Left).point().distance(self.grip(Side::Right).point())
    }

    /// The position of the user's wrist in the T-pose.
    pub(super) fn wrist(&self, side: Side) -> Vec3 {
        self.grip(side).point() + grip_to_wrist(side, PLAIN_DEPTH) * self.grip_span()
    }

    /// Writes versioned JSON, which [`Self::from_bytes`] of this or any later release reads.
    pub fn to_bytes(&self) -> Vec<u8> {
        serde_json::to_vec(&Saved { aether_calibration: VERSION, mode: self.mode, devices: self.devices.clone() })
            .expect("a calibration has only strings as keys")
    }

    /// Reads what [`Self::to_bytes`] wrote.
    ///
    /// # Errors
    /// The bytes are damaged, or come from a later release.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        #[derive(Deserialize)]
        struct Header {
            aether_calibration: u32,
        }
        ensure!(bytes.len() <= MAX_BYTES, InvalidData, "{} bytes are too many for a calibration", bytes.len());
        // An editor may have added a UTF-8 byte order mark.
        let bytes = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes);
        let damaged = |cause: serde_json::Error| error!(InvalidData, "the calibration is damaged: {cause:.200}");
        let version = serde_json::from_slice::<Header>(bytes).map_err(damaged)?.aether_calibration;
        ensure!(
            version == VERSION,
            Unsupported,
            "the calibration is version {version}, but this library reads version {VERSION}"
        );
        let Saved { mode, devices, .. } = serde_json::from_slice(bytes).map_err(damaged)?;
        let calibration = Self { mode, devices };
        calibration.validate().map(|()| calibration)
    }

    /// Checks what the rest of the code relies on: the head and hands come first, every device is usable and unique,
    /// and the size is a person's.
    fn validate(&self) -> Result<()> {
        let first = self.devices.iter().take(HEAD_AND_HANDS).map(|device| (device.slot, device.role));
        ensure!(
            first.eq(TrackerRole::ALL[..HEAD_AND_HANDS].iter().map(|&role| (role, role))),
            InvalidData,
            "the calibration lacks the head or a hand"
        );
        for (index, device) in self.devices.iter().enumerate() {
            let is_usable =
                are_bounded(&device.position) && device.rotation.is_none_or(|rotation| unit_quat(rotation).is_some());
            let is_new =
                self.devices[..index].iter().all(|other| other.slot != device.slot && other.role != device.role);
            ensure!(
                is_usable && is_new,
                InvalidData,
                "the calibration's {} is unusable or repeated",
                device.role.name()
            );
        }
        let is_person = [self.eye_height(), self.arm_span()].iter().all(|metres| SIZES.contains(metres));
        ensure!(is_person, InvalidData, "the calibration's height or arm span is not a person's");
        Ok(())
    }
}
