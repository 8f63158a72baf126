//! Fitting an avatar to its user, and the user's view to the avatar.

use libc::c_void;

use super::boundary::{AetherStatus, Outcome, boundary, choose};
use super::handle::AetherAvatar;
use super::pointer::{Growable, Out, read_optional, read_sized, slice, write_bytes};
use super::space::AetherPose;
use super::tracking::AetherTrackingFrame;
use crate::error::error;
use crate::{Avatar, Calibration, CalibrationMode, TrackerRole, Viewpoint};

/// The avatar's eyes are as high as the user's, so the floor is where it feels to be.
pub const AETHER_CALIBRATION_HEIGHT: u32 = 0;
/// Its arms are as long as the user's. The view is raised or lowered to fit.
pub const AETHER_CALIBRATION_ARM_SPAN: u32 = 1;
/// By arm span, for a user who sits and an avatar that stands. Trackers below the chest are not followed.
pub const AETHER_CALIBRATION_SEATED: u32 = 2;
/// By height with no T-pose: it is measured from the headset of a user who stands, and the rest is as in
/// `aether_avatar_calibrate_by_height`.
pub const AETHER_CALIBRATION_HEADSET: u32 = 3;

/// What a calibration found.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherCalibrationInfo {
    pub struct_size: u32,
    /// The headset's height above the floor.
    pub eye_height: f32,
    /// From wrist to wrist.
    pub arm_span: f32,
    /// For each pose of a frame, in order, the `AETHER_TRACKER_` bit of the joint that it is worn on, or 0.
    pub roles: [u32; 11],
}

/// What a host needs to place its camera rig. A tracked point, raised by `play_lift` and then multiplied by
/// `play_scale`, is relative to the avatar's root.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherViewpoint {
    pub struct_size: u32,
    /// Between the avatar's eyes as last solved, relative to the root.
    pub position: [f32; 3],
    /// The height of that point when the avatar stands.
    pub eye_height: f32,
    /// 1 unless the avatar has been resized.
    pub play_scale: f32,
    /// 0 unless the calibration is by arm span or seated.
    pub play_lift: f32,
    /// 1 if it was guessed from the model's shape, since the file has no viewpoint or eyes and the host has set none.
    pub guessed: u32,
    /// The point in the model's T-pose and its own size, as `aether_avatar_set_viewpoint` takes it.
    pub model_position: [f32; 3],
    /// Where a seat has taken the play space, relative to the root. It applies last, and is identity off a seat.
    pub seat_offset: AetherPose,
}

// SAFETY: only 32-bit numbers, the size first.
unsafe impl Growable for AetherCalibrationInfo {}
// SAFETY: only 32-bit numbers, the size first.
unsafe impl Growable for AetherViewpoint {}

fn calibration(avatar: &Avatar) -> Outcome<&Calibration> {
    Ok(avatar.calibration().ok_or_else(|| error!(InvalidArgument, "the avatar is not calibrated"))?)
}

/// Calibrates by an `AETHER_CALIBRATION_` from the devices of a user who stands in a T-pose with the feet under the
/// hips, and forgets any earlier calibration. From now on, trackers are those devices. Body trackers may be in any of
/// the frame's other poses, if each keeps its place. A pose that is no T is `AETHER_STATUS_INVALID_ARGUMENT`.
/// `AETHER_CALIBRATION_HEADSET` needs no T-pose, and reads only the headset.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_avatar_calibrate(
    avatar: AetherAvatar,
    frame: *const AetherTrackingFrame,
    mode: u32,
) -> AetherStatus {
    boundary(|| {
        let mode = choose(
            &[CalibrationMode::Height, CalibrationMode::ArmSpan, CalibrationMode::Seated, CalibrationMode::Headset],
            mode,
            "AETHER_CALIBRATION",
        )?;
        // SAFETY: the header's rules.
        avatar.write(|avatar| Ok(avatar.calibrate(&unsafe { read_sized(frame) }?.frame()?, mode)?))
    })
}

/// Calibrates with no T-pose, for a user of average build whose headset is this high when they stand. From now on,
/// trackers are the headset and OpenXR's two grip poses.
#[unsafe(no_mangle)]
pub extern "C" fn aether_avatar_calibrate_by_height(avatar: AetherAvatar, eye_height: f32) -> AetherStatus {
    boundary(|| {
        avatar.write(|avatar| {
            let metres = eye_height * avatar.model().space().inward().units;
            avatar.set_calibration(Some(Calibration::from_eye_height(metres)?));
            Ok(())
        })
    })
}

/// Gives what the calibration in use found. It is refused if there is none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_avatar_get_calibration(
    avatar: AetherAvatar,
    out: *mut AetherCalibrationInfo,
    size: usize,
) -> AetherStatus {
    boundary(|| {
        avatar.read(|avatar| {
            let (found, units) = (calibration(avatar)?, avatar.model().space().outward().units);
            let roles =
                std::array::from_fn(|slot| found.role_of(TrackerRole::ALL[slot]).map_or(0, |role| 1 << role as u32));
            let info = AetherCalibrationInfo {
                struct_size: 0,
                eye_height: found.eye_height() * units,
                arm_span: found.arm_span() * units,
                roles,
            };
            // SAFETY: the header's rules.
            unsafe { Out::sized(out, size) }.map(|out| out.write(info))
        })
    })
}

/// Gives the calibration in use as bytes, which serve any avatar and space, in this or any later release.
/// It is refused if there is none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_avatar_save_calibration(
    avatar: AetherAvatar,
    out: *mut c_void,
    capacity: usize,
    size: *mut usize,
) -> AetherStatus {
    boundary(|| {
        let bytes = avatar.read(|avatar| Ok(calibration(avatar)?.to_bytes()))?;
        // SAFETY: the header's rules.
        unsafe { write_bytes(&bytes, out.cast(), capacity, size) }
    })
}

/// Restores a saved calibration. With null and 0 there is none, and trackers are joints again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_avatar_load_calibration(
    avatar: AetherAvatar,
    bytes: *const c_void,
    byte_count: usize,
) -> AetherStatus {
    boundary(|| {
        // SAFETY: the header's rules.
        let saved = unsafe { slice(bytes.cast(), byte_count) }?;
        let calibration = (!bytes.is_null()).then(|| Calibration::from_bytes(saved)).transpose()?;
        avatar.write(|avatar| {
            avatar.set_calibration(calibration);
            Ok(())
        })
    })
}

/// Resizes the avatar, and the play space with it, so that its eyes are this high when it stands. With 0 it has its
/// user's size once calibrated, and else its own.
#[unsafe(no_mangle)]
pub extern "C" fn aether_avatar_set_eye_height(avatar: AetherAvatar, height: f32) -> AetherStatus {
    boundary(|| avatar.with_inputs(|inputs| Ok(inputs.set_eye_height((height != 0.0).then_some(height))?)))
}

/// Sets where the headset goes: three floats for a point between the eyes of the model in its T-pose, in the model's own
/// size. With null it is the model's own again, as it is after a change of model. A calibrated avatar is sized and
/// fitted anew. It is refused for a model that is no humanoid, and for a point that is far from the head.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_avatar_set_viewpoint(avatar: AetherAvatar, position: *const f32) -> AetherStatus {
    boundary(|| {
        // SAFETY: the header's rules promise three floats, or null.
        let position = unsafe { read_optional(position.cast()) }?;
        avatar.write(|avatar| Ok(avatar.set_viewpoint(position)?))
    })
}

/// Gives where a humanoid sees from, and how its play space lies in the world. It is refused for other models.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_avatar_get_viewpoint(
    avatar: AetherAvatar,
    out: *mut AetherViewpoint,
    size: usize,
) -> AetherStatus {
    boundary(|| {
        let found = avatar.read(|avatar| {
            Ok(avatar.viewpoint().ok_or_else(|| error!(InvalidArgument, "the avatar is no humanoid"))?)
        })?;
        let Viewpoint { position, eye_height, play_scale, play_lift, is_guessed, model_position, seat_offset } = found;
        let guessed = is_guessed.into();
        // SAFETY: the header's rules.
        unsafe { Out::sized(out, size) }.map(|out| {
            out.write(AetherViewpoint {
                struct_size: 0,
                position,
                eye_height,
                play_scale,
                play_lift,
                guessed,
                model_position,
                seat_offset: AetherPose { position: seat_offset.translation, rotation: seat_offset.rotation },
            })
        })
    })
}
