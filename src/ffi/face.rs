//! The face: gaze, face tracking and visemes.

use super::boundary::{AetherStatus, boundary, from_constant};
use super::handle::{AetherAvatar, AetherSnapshot};
use super::pointer::{Out, OutArray, read, read_optional, slice, slice_mut};
use crate::blend::limit_active;
use crate::mesh::Morph;
use crate::{FaceTracker, Gaze, LipSyncFrame, VisemeEvaluator, VisemeWeights};

/// The 15 Oculus visemes, as indices into `AetherVisemes.weights`. The first is silence.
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

/// How a gaze is given. Ahead looks straight on, or where a clip or face tracking says, and takes no numbers.
pub const AETHER_GAZE_AHEAD: u32 = 0;
/// Looks at a point in the world: three floats.
pub const AETHER_GAZE_TARGET: u32 = 1;
/// Looks along a direction for the left eye and one for the right, in the head's axes: six floats. Saccades stop.
pub const AETHER_GAZE_EYES: u32 = 2;

/// The layouts of face trackers' weights. ARKit has 52, in the alphabetical order of their names.
pub const AETHER_FACE_TRACKER_ARKIT: u32 = 0;
/// The 70 weights of `XR_FB_face_tracking2`.
pub const AETHER_FACE_TRACKER_META: u32 = 1;
/// The 68 weights of `XR_ANDROID_face_tracking`.
pub const AETHER_FACE_TRACKER_ANDROID_XR: u32 = 2;
/// The 37 lip weights of `XR_HTC_facial_tracking`, and then its 14 eye weights.
pub const AETHER_FACE_TRACKER_HTC: u32 = 3;
/// The 52 weights of `XR_BD_facial_simulation`.
pub const AETHER_FACE_TRACKER_PICO: u32 = 4;
/// The 52 weights of MediaPipe's face landmarker, which start with `_neutral`.
pub const AETHER_FACE_TRACKER_MEDIA_PIPE: u32 = 5;

/// A mouth's shape, as a mix of visemes. All zeros is a closed mouth.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherVisemes {
    /// A weight from 0 to 1 for each `AETHER_VISEME_`. Other values are clamped, and NaN counts as 0.
    pub weights: [f32; 15],
}

/// Sets where the avatar looks. The eyes turn only as far as the model allows.
///
/// - `kind`: an `AETHER_GAZE_`.
/// - `numbers`: as many floats as `kind` takes. May be null for `AETHER_GAZE_AHEAD`.
///
/// Fails: common failures only.
/// Threads: avatar input.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_avatar_set_gaze(avatar: AetherAvatar, kind: u32, numbers: *const f32) -> AetherStatus {
    boundary(|| {
        let kind = from_constant(&[AETHER_GAZE_AHEAD, AETHER_GAZE_TARGET, AETHER_GAZE_EYES], kind, "AETHER_GAZE")?;
        let gaze = match kind {
            // SAFETY: the caller promises that for this kind, a non-null `numbers` points to three floats.
            AETHER_GAZE_TARGET => Gaze::Target(unsafe { read(numbers.cast::<[f32; 3]>()) }?),
            // SAFETY: the caller promises that for this kind, a non-null `numbers` points to six floats.
            AETHER_GAZE_EYES => Gaze::Eyes(unsafe { read(numbers.cast::<[[f32; 3]; 2]>()) }?),
            _ => Gaze::Ahead,
        };
        avatar.with_inputs(|inputs| Ok(inputs.set_gaze(gaze)?))
    })
}

/// Drives the face from ARKit's blend shapes, or stops face tracking. Automatic blinks and saccades stop while the face
/// is tracked. A model that lacks the shapes uses the blinks, gaze and vowels that it has.
///
/// - `weights`: 52 floats, in the alphabetical order of ARKit's names, from browDownLeft to tongueOut, as docs/face.md
///   lists them. Each is clamped to the range from 0 to 1, and NaN counts as 0. Null stops face tracking.
///
/// Fails: common failures only.
/// Threads: avatar input.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_avatar_set_face_tracking(avatar: AetherAvatar, weights: *const f32) -> AetherStatus {
    boundary(|| {
        // SAFETY: the caller promises that a non-null `weights` points to 52 floats.
        let weights = unsafe { read_optional(weights.cast::<[f32; 52]>()) }?;
        avatar.set_input(|inputs| inputs.set_face_tracking(weights.as_ref()))
    })
}

/// Does `aether_avatar_set_face_tracking` with the weights of another tracker, which it converts to ARKit's. To stop
/// face tracking, pass null to `aether_avatar_set_face_tracking`.
///
/// - `tracker`: an `AETHER_FACE_TRACKER_`.
/// - `weights`, `count`: the weights in that tracker's order. Never null.
///
/// Fails: `INVALID_ARGUMENT` if `count` is not the number of weights that the tracker has.
/// Threads: avatar input.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_avatar_set_face_tracker_weights(
    avatar: AetherAvatar,
    tracker: u32,
    weights: *const f32,
    count: usize,
) -> AetherStatus {
    boundary(|| {
        let tracker = from_constant(FaceTracker::ALL, tracker, "AETHER_FACE_TRACKER")?;
        // SAFETY: the caller promises that a non-null `weights` points to `count` floats.
        let weights = unsafe { slice(weights, count) }?;
        avatar.with_inputs(|inputs| Ok(inputs.set_face_tracker_weights(tracker, weights)?))
    })
}

/// Gives the visemes that the avatar's mouth shows, after smoothing.
///
/// - `out`: receives the weights, which are those of silence if the avatar is not posed.
///
/// Fails: common failures only.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_snapshot_get_visemes(
    snapshot: AetherSnapshot,
    avatar: AetherAvatar,
    out: *mut AetherVisemes,
) -> AetherStatus {
    snapshot.read(avatar, |state| {
        // SAFETY: the caller promises that a non-null `out` is writable.
        unsafe { Out::new(out) }?.write(AetherVisemes { weights: state.visemes().0 });
        Ok(())
    })
}

/// Gives the weight of each of the model's expressions, after VRM's `isBinary` and overrides have applied.
///
/// - `out`, `capacity`, `stride`, `count`: an output array of floats, which is empty if the avatar is not posed.
///
/// Fails: common failures only.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_snapshot_get_expression_weights(
    snapshot: AetherSnapshot,
    avatar: AetherAvatar,
    out: *mut f32,
    capacity: usize,
    stride: usize,
    count: *mut usize,
) -> AetherStatus {
    // SAFETY: the caller promises that a non-null `out` has room for `capacity` elements that are `stride` bytes apart,
    // and that a non-null `count` is writable.
    let out = unsafe { OutArray::new(out, capacity, stride, count) };
    snapshot.read(avatar, |state| out.copy_from(state.expression_weights()))
}

/// Does one step of the smoothing that a world applies to visemes, for a host that uses no world. The result is the
/// same at any frame rate. Lips that close do so five times as fast.
///
/// - `previous`, `target`: the last step's result, and the weights to move toward.
/// - `elapsed`: the seconds since the last step.
/// - `interpolation_time`: the seconds in which 95% of a change is done. With 0, there is no smoothing.
/// - `out`: receives the weights. It may be the same as `previous`.
///
/// Fails: common failures only.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_visemes_smooth(
    previous: *const AetherVisemes,
    target: *const AetherVisemes,
    elapsed: f32,
    interpolation_time: f32,
    out: *mut AetherVisemes,
) -> AetherStatus {
    boundary(|| {
        // SAFETY: the caller promises that a non-null `previous` is readable.
        let previous = VisemeWeights(unsafe { read(previous) }?.weights);
        // SAFETY: the caller promises that a non-null `target` is readable.
        let target = VisemeWeights(unsafe { read(target) }?.weights);
        // SAFETY: the caller promises that a non-null `out` is writable.
        let out = unsafe { Out::new(out) }?;
        let smoothed = VisemeEvaluator::new(interpolation_time).evaluate(&LipSyncFrame { previous, target, elapsed });
        out.write(AetherVisemes { weights: smoothed.0 });
        Ok(())
    })
}

/// Caps the number of active morphs as a world's `max_active_morphs` does, for a host that uses no world. It zeroes all
/// but the weights of the largest magnitudes. The smallest weight that is kept fades out as the largest one that is
/// dropped nears it, so the two can swap without a pop.
///
/// - `max_active`: how many weights to keep.
/// - `weights`, `count`: the weights, changed in place. Each is first clamped to the range from -100 to 100, and NaN
///   becomes 0.
///
/// Fails: common failures only.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_morph_weights_limit(max_active: u32, weights: *mut f32, count: usize) -> AetherStatus {
    boundary(|| {
        // SAFETY: the caller promises that a non-null `weights` points to `count` writable floats.
        let weights = unsafe { slice_mut(weights, count) }?;
        for weight in &mut *weights {
            *weight = Morph::usable_weight(*weight);
        }
        limit_active(weights, max_active as usize, &mut Vec::new());
        Ok(())
    })
}
