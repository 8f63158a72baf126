//! The face: gaze, face tracking, visemes and weights.

use super::boundary::choose;
use super::boundary::{AetherStatus, boundary};
use super::handle::{AetherAvatar, AetherSnapshot};
use super::pointer::{Out, read, slice, slice_mut};
use super::pointer::{OutArray, read_optional};
use crate::Gaze;
use crate::blend::limit_active;
use crate::mesh::Morph;
use crate::{FaceTracker, LipSyncFrame, VisemeEvaluator, VisemeWeights};

/// The 15 Oculus visemes, as indices into `AetherVisemes.weights`.
pub const AETHER_VISEME_SIL: u32 = 0;
pub const AETHER_VISEME_PP: u32 = 1;
pub const AETHER_VISEME_FF: u32 = 2;
pub const AETHER_VISEME_TH: u32 = 3;
pub const AETHER_VISEME_DD: u32 = 4;
pub const AETHER_VISEME_KK: u32 = 5;
pub const AETHER_VISEME_CH: u32 = 6;
pub const AETHER_VISEME_SS: u32 = 7;
pub const AETHER_VISEME_NN: u32 = 8;
pub const AETHER_VISEME_RR: u32 = 9;
pub const AETHER_VISEME_AA: u32 = 10;
pub const AETHER_VISEME_E: u32 = 11;
pub const AETHER_VISEME_IH: u32 = 12;
pub const AETHER_VISEME_OH: u32 = 13;
pub const AETHER_VISEME_OU: u32 = 14;

/// A mouth's shape. All zeros is a closed mouth.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherVisemes {
    /// From 0 to 1, by `AETHER_VISEME_` index. Others are clamped, and NaN counts as 0.
    pub weights: [f32; 15],
}

/// Moves `previous` toward `target` by `elapsed` seconds. 95% of a change takes `interpolation_time` seconds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_visemes_smooth(
    previous: *const AetherVisemes,
    target: *const AetherVisemes,
    elapsed: f32,
    interpolation_time: f32,
    out: *mut AetherVisemes,
) -> AetherStatus {
    boundary(|| {
        // SAFETY: the header's rules.
        let (previous, target, out) = unsafe { (read(previous)?, read(target)?, Out::new(out)?) };
        let frame =
            LipSyncFrame { previous: VisemeWeights(previous.weights), target: VisemeWeights(target.weights), elapsed };
        out.write(AetherVisemes { weights: VisemeEvaluator::new(interpolation_time).evaluate(&frame).0 });
        Ok(())
    })
}

/// Zeroes all but the `max_active` largest weights, in place. The last one in fades as the first one out nears it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_morph_weights_limit(max_active: u32, weights: *mut f32, count: usize) -> AetherStatus {
    boundary(|| {
        // SAFETY: the header's rules.
        let weights = unsafe { slice_mut(weights, count) }?;
        weights.iter_mut().for_each(|weight| *weight = Morph::usable_weight(*weight));
        limit_active(weights, max_active as usize, &mut Vec::new());
        Ok(())
    })
}

/// Straight on, or where the clip or the face tracking says. No numbers are read.
pub const AETHER_GAZE_AHEAD: u32 = 0;
/// At a point of the world: three floats.
pub const AETHER_GAZE_TARGET: u32 = 1;
/// Along the left eye's direction and the right's, in the head's axes: six floats. There are then no saccades.
pub const AETHER_GAZE_EYES: u32 = 2;

/// Sets where an avatar looks, by an `AETHER_GAZE_` and its numbers. The eyes turn as far as the model's author allows.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_avatar_set_gaze(avatar: AetherAvatar, kind: u32, numbers: *const f32) -> AetherStatus {
    // SAFETY: the header's rules.
    boundary(|| unsafe {
        let gaze = match choose(&[AETHER_GAZE_AHEAD, AETHER_GAZE_TARGET, AETHER_GAZE_EYES], kind, "AETHER_GAZE")? {
            AETHER_GAZE_TARGET => Gaze::Target(read(numbers.cast())?),
            AETHER_GAZE_EYES => Gaze::Eyes(read(numbers.cast())?),
            _ => Gaze::Ahead,
        };
        avatar.with_inputs(|inputs| Ok(inputs.set_gaze(gaze)?))
    })
}

/// Sets ARKit's 52 weights, from 0 to 1, in the alphabetical order of their names, from browDownLeft to tongueOut. That
/// stops blinks and saccades until null is set. docs/face.md lists them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_avatar_set_face_tracking(avatar: AetherAvatar, weights: *const f32) -> AetherStatus {
    // SAFETY: the header's rules.
    let weights = unsafe { read_optional(weights.cast()) };
    boundary(|| weights.and_then(|weights| avatar.set(|inputs| inputs.set_face_tracking(weights.as_ref()))))
}

/// ARKit's 52 weights, in the alphabetical order of their names.
pub const AETHER_FACE_TRACKER_ARKIT: u32 = 0;
/// The 70 of `XR_FB_face_tracking2`.
pub const AETHER_FACE_TRACKER_META: u32 = 1;
/// The 68 of `XR_ANDROID_face_tracking`.
pub const AETHER_FACE_TRACKER_ANDROID_XR: u32 = 2;
/// The 37 lip weights of `XR_HTC_facial_tracking`, and then its 14 eye weights.
pub const AETHER_FACE_TRACKER_HTC: u32 = 3;
/// The 52 of `XR_BD_facial_simulation`.
pub const AETHER_FACE_TRACKER_PICO: u32 = 4;
/// The 52 of MediaPipe's face landmarker, which start with `_neutral`.
pub const AETHER_FACE_TRACKER_MEDIA_PIPE: u32 = 5;

/// As `aether_avatar_set_face_tracking`, with the weights in the order in which an `AETHER_FACE_TRACKER_` gives them.
/// A `count` that is not that tracker's is refused, and so is null: only `aether_avatar_set_face_tracking` stops tracking.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_avatar_set_face_tracking_from(
    avatar: AetherAvatar,
    tracker: u32,
    weights: *const f32,
    count: usize,
) -> AetherStatus {
    boundary(|| {
        let tracker = choose(FaceTracker::ALL, tracker, "AETHER_FACE_TRACKER")?;
        // SAFETY: the caller promises `count` floats.
        let weights = unsafe { slice(weights, count) }?;
        avatar.with_inputs(|inputs| Ok(inputs.set_face_tracking_from(tracker, weights)?))
    })
}

/// Gives the visemes that the mouth shows, after smoothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_snapshot_get_visemes(
    snapshot: AetherSnapshot,
    avatar: AetherAvatar,
    out: *mut AetherVisemes,
) -> AetherStatus {
    snapshot.read(avatar, |state| {
        // SAFETY: the header's rules.
        unsafe { Out::new(out) }.map(|out| out.write(AetherVisemes { weights: state.visemes().0 }))
    })
}

/// Gives a weight for each of the model's expressions, after `isBinary` and overrides.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_snapshot_get_expression_weights(
    snapshot: AetherSnapshot,
    avatar: AetherAvatar,
    out: *mut f32,
    capacity: usize,
    stride: usize,
    count: *mut usize,
) -> AetherStatus {
    // SAFETY: the header's rules.
    let out = unsafe { OutArray::new(out, capacity, stride, count) };
    snapshot.read(avatar, |state| out.copy_from(state.expression_weights()))
}
