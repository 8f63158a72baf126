//! Calibration, size and viewpoint.
//!
//! Calibration measures a user, sizes the avatar to match, and finds how each device sits on the user's body. From then
//! on, the poses in an `AetherTrackingFrame` are those of devices, and not of joints.

use libc::c_void;

use super::boundary::{AetherStatus, Outcome, boundary, from_constant};
use super::handle::AetherAvatar;
use super::pointer::{Growable, Out, read_optional, read_sized, slice, write_bytes};
use super::space::AetherPose;
use super::tracking::AetherTrackingFrame;
use crate::error::error;
use crate::{Avatar, Calibration, CalibrationMode, TrackerRole, Viewpoint};

/// How an avatar is sized to its user. By height, its eyes are as high as the user's, so the floors match.
pub const AETHER_CALIBRATION_HEIGHT: u32 = 0;
/// The avatar's arms are as long as the user's. The view is raised or lowered to fit.
pub const AETHER_CALIBRATION_ARM_SPAN: u32 = 1;
/// By arm span, for a user who sits while the avatar stands. Trackers below the chest are not followed.
pub const AETHER_CALIBRATION_SEATED: u32 = 2;
/// By height, with no T-pose. The height is measured from the headset of a user who stands and looks ahead, and the
/// rest is as in `aether_avatar_calibrate_by_height`.
pub const AETHER_CALIBRATION_HEADSET: u32 = 3;

/// What a calibration measured.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherCalibrationInfo {
    /// How many bytes of this struct the library wrote.
    pub struct_size: u32,
    /// The headset's height above the floor, in world units.
    pub eye_height: f32,
    /// The distance from wrist to wrist, in world units.
    pub arm_span: f32,
    /// For each pose of an `AetherTrackingFrame`, in order, the `AETHER_TRACKER_` bit of the joint that its device is
    /// strapped to, or 0 if the calibration has no device there.
    pub roles: [u32; 11],
}

/// What a host needs to place its camera rig. To make a tracked point relative to the avatar's root, raise it by
/// `play_lift`, multiply it by `play_scale`, and then transform it by `seat_offset`. Lengths are in world units.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherViewpoint {
    /// How many bytes of this struct the library wrote.
    pub struct_size: u32,
    /// The point between the avatar's eyes as last solved, relative to the root.
    pub position: [f32; 3],
    /// The height of the eyes when the avatar stands.
    pub eye_height: f32,
    /// The scale of the play space about the root. It is 1 unless the avatar has been resized.
    pub play_scale: f32,
    /// How far the play space is raised. It is 0 unless the calibration is by arm span or seated.
    pub play_lift: f32,
    /// 1 if the viewpoint was guessed from the model's shape, because the file has neither a viewpoint nor eye bones,
    /// and the host has set none. Otherwise 0.
    pub is_guessed: u32,
    /// The viewpoint in the model's T-pose, at the model's own size, as `aether_avatar_set_viewpoint` takes it.
    pub model_position: [f32; 3],
    /// Where a seat has moved the play space, relative to the root. It is identity while the avatar is not seated.
    pub seat_offset: AetherPose,
}

// SAFETY: `repr(C)` with `struct_size` first. It has only 32-bit numbers, which leave no padding and accept any bytes.
unsafe impl Growable for AetherCalibrationInfo {}
// SAFETY: `repr(C)` with `struct_size` first. It has only 32-bit numbers, which leave no padding and accept any bytes.
unsafe impl Growable for AetherViewpoint {}

impl AetherCalibrationInfo {
    /// `units_per_metre` converts the calibration's lengths to the world's.
    fn of(calibration: &Calibration, units_per_metre: f32) -> Self {
        let role_bit = |slot: usize| calibration.role_of(TrackerRole::ALL[slot]).map_or(0, |role| 1 << role as u32);
        Self {
            struct_size: 0,
            eye_height: calibration.eye_height() * units_per_metre,
            arm_span: calibration.arm_span() * units_per_metre,
            roles: std::array::from_fn(role_bit),
        }
    }
}

impl AetherViewpoint {
    fn of(viewpoint: &Viewpoint) -> Self {
        let seat_offset = viewpoint.seat_offset;
        Self {
            struct_size: 0,
            position: viewpoint.position,
            eye_height: viewpoint.eye_height,
            play_scale: viewpoint.play_scale,
            play_lift: viewpoint.play_lift,
            is_guessed: viewpoint.is_guessed.into(),
            model_position: viewpoint.model_position,
            seat_offset: AetherPose { position: seat_offset.translation, rotation: seat_offset.rotation },
        }
    }
}

fn require_calibration(avatar: &Avatar) -> Outcome<&Calibration> {
    Ok(avatar.calibration().ok_or_else(|| error!(InvalidArgument, "the avatar is not calibrated"))?)
}

/// Calibrates the avatar from the devices of a user who holds a T-pose, with the feet under the hips. It replaces any
/// earlier calibration. `AETHER_CALIBRATION_HEADSET` needs no T-pose, and reads only the headset.
///
/// - `frame`: the devices' poses, with the headset as the head and the grips as the hands. Body trackers may be in any
///   of the other poses, provided that each stays in the same one afterwards.
/// - `mode`: an `AETHER_CALIBRATION_`.
///
/// Fails: `INVALID_ARGUMENT` if the head or a hand is missing, or the pose is no T. In the headset mode, if the headset
/// is missing, under 0.5 m high, or tilted by over 32 degrees. The earlier calibration then stays.
/// Threads: world writer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_avatar_calibrate(
    avatar: AetherAvatar,
    frame: *const AetherTrackingFrame,
    mode: u32,
) -> AetherStatus {
    boundary(|| {
        let modes =
            [CalibrationMode::Height, CalibrationMode::ArmSpan, CalibrationMode::Seated, CalibrationMode::Headset];
        let mode = from_constant(&modes, mode, "AETHER_CALIBRATION")?;
        avatar.write(|avatar| {
            // SAFETY: the caller promises that a non-null `frame` is readable for as many bytes as its `struct_size`
            // says.
            let frame = unsafe { read_sized(frame) }?.present_trackers()?;
            Ok(avatar.calibrate(&frame, mode)?)
        })
    })
}

/// Calibrates the avatar with no T-pose, for a user of average build. From now on, the trackers are the headset and
/// OpenXR's two grip poses, and body trackers are not followed.
///
/// - `eye_height`: the height of the headset when the user stands, in world units.
///
/// Fails: `INVALID_ARGUMENT` if the height is not from about 0.05 m to 50 m.
/// Threads: world writer.
#[unsafe(no_mangle)]
pub extern "C" fn aether_avatar_calibrate_by_height(avatar: AetherAvatar, eye_height: f32) -> AetherStatus {
    boundary(|| {
        avatar.write(|avatar| {
            let metres = eye_height * avatar.model().space().to_internal().units;
            avatar.set_calibration(Some(Calibration::from_eye_height(metres)?));
            Ok(())
        })
    })
}

/// Gives what the avatar's calibration measured.
///
/// - `out`, `size`: receives an `AetherCalibrationInfo` of `size` bytes.
///
/// Fails: `INVALID_ARGUMENT` if the avatar is not calibrated.
/// Threads: world reader.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_avatar_get_calibration(
    avatar: AetherAvatar,
    out: *mut AetherCalibrationInfo,
    size: usize,
) -> AetherStatus {
    boundary(|| {
        avatar.read(|avatar| {
            let units_per_metre = avatar.model().space().to_host().units;
            let info = AetherCalibrationInfo::of(require_calibration(avatar)?, units_per_metre);
            // SAFETY: the caller promises that a non-null `out` has room for `size` bytes.
            unsafe { Out::sized(out, size) }?.write(info);
            Ok(())
        })
    })
}

/// Writes the avatar's calibration as about 2 KB of JSON, with no NUL. Any avatar in any space can load it, in this
/// release or a later one.
///
/// - `out`, `capacity`, `size`: a buffer of `capacity` bytes, and the calibration's size. With a null `out`, only the
///   size is written.
///
/// Fails: `INVALID_ARGUMENT` if the avatar is not calibrated.
/// Threads: world reader.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_avatar_save_calibration(
    avatar: AetherAvatar,
    out: *mut c_void,
    capacity: usize,
    size: *mut usize,
) -> AetherStatus {
    boundary(|| {
        let bytes = avatar.read(|avatar| Ok(require_calibration(avatar)?.to_bytes()))?;
        // SAFETY: the caller promises that a non-null `out` has room for `capacity` bytes, and that a non-null `size`
        // is writable.
        unsafe { write_bytes(&bytes, out.cast(), capacity, size) }
    })
}

/// Restores a saved calibration, or removes the avatar's calibration.
///
/// - `bytes`, `byte_count`: what `aether_avatar_save_calibration` wrote. With null and 0, the avatar is uncalibrated,
///   and its trackers are joints again.
///
/// Fails: `INVALID_DATA` if the bytes are damaged or are no calibration; `UNSUPPORTED` if they are of a later version.
/// Threads: world writer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_avatar_load_calibration(
    avatar: AetherAvatar,
    bytes: *const c_void,
    byte_count: usize,
) -> AetherStatus {
    boundary(|| {
        // SAFETY: the caller promises that a non-null `bytes` points to `byte_count` bytes.
        let saved = unsafe { slice(bytes.cast::<u8>(), byte_count) }?;
        let calibration = if bytes.is_null() { None } else { Some(Calibration::from_bytes(saved)?) };
        avatar.write(|avatar| {
            avatar.set_calibration(calibration);
            Ok(())
        })
    })
}

/// Resizes the avatar, and its play space with it. An avatar that plays packets keeps its sender's size.
///
/// - `height`: the height of the eyes when the avatar stands, in world units. With 0, a calibrated avatar has its
///   user's size, and any other has its model's.
///
/// Fails: `INVALID_ARGUMENT` if `height` is negative.
/// Threads: avatar input.
#[unsafe(no_mangle)]
pub extern "C" fn aether_avatar_set_eye_height(avatar: AetherAvatar, height: f32) -> AetherStatus {
    let height = (height != 0.0).then_some(height);
    boundary(|| avatar.with_inputs(|inputs| Ok(inputs.set_eye_height(height)?)))
}

/// Gives the point that a humanoid sees from, and how its play space lies relative to its root.
///
/// - `out`, `size`: receives an `AetherViewpoint` of `size` bytes.
///
/// Fails: `INVALID_ARGUMENT` if the model is no humanoid.
/// Threads: world reader.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_avatar_get_viewpoint(
    avatar: AetherAvatar,
    out: *mut AetherViewpoint,
    size: usize,
) -> AetherStatus {
    boundary(|| {
        let viewpoint = avatar.read(|avatar| {
            Ok(avatar.viewpoint().ok_or_else(|| error!(InvalidArgument, "the avatar is no humanoid"))?)
        })?;
        // SAFETY: the caller promises that a non-null `out` has room for `size` bytes.
        unsafe { Out::sized(out, size) }?.write(AetherViewpoint::of(&viewpoint));
        Ok(())
    })
}

/// Sets the point of the model that the headset goes to, until the avatar's model changes. A calibrated avatar is sized
/// and fitted again.
///
/// - `position`: three floats for a point between the eyes, in the model's T-pose, at the model's own size and in world
///   units. Null restores the model's own viewpoint.
///
/// Fails: `INVALID_ARGUMENT` if the model is no humanoid, or the point is further from the head joint than that joint
/// is high, or below half that height.
/// Threads: world writer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_avatar_set_viewpoint(avatar: AetherAvatar, position: *const f32) -> AetherStatus {
    boundary(|| {
        // SAFETY: the caller promises that a non-null `position` points to three floats.
        let position = unsafe { read_optional(position.cast::<[f32; 3]>()) }?;
        avatar.write(|avatar| Ok(avatar.set_viewpoint(position)?))
    })
}
