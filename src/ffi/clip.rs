//! Animation clips.
//!
//! A model holds its file's clips. A VRMA or BVH file loads as a model that has a skeleton and clips but no meshes.

use super::boundary::{AetherStatus, boundary};
use super::handle::{AetherAvatar, AetherModel};
use super::pointer::{Growable, OutArray};
use crate::AvatarInputs;

/// One of a model's animation clips.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherClip {
    /// The bytes of this struct that the library wrote.
    pub struct_size: u32,
    /// The time of the clip's last key, in seconds.
    pub duration: f32,
}

// SAFETY: `repr(C)`, with `struct_size` first and only 32-bit numbers, so it has no padding and any bytes are valid.
unsafe impl Growable for AetherClip {}

/// Gives a model's clips.
///
/// - `out`, `capacity`, `stride`, `count`: an output array of `AetherClip`.
///
/// Fails: common failures only.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_model_get_clips(
    model: AetherModel,
    out: *mut AetherClip,
    capacity: usize,
    stride: usize,
    count: *mut usize,
) -> AetherStatus {
    model.read(|model| {
        // SAFETY: the caller promises room for `capacity` elements at a non-null `out`, and for a non-null `count`.
        let out = unsafe { OutArray::sized(out, capacity, stride, count) }?;
        out.fill(model.clips().iter().map(|clip| AetherClip { struct_size: 0, duration: clip.duration }))
    })
}

/// Poses an avatar at one moment of a clip, in place of its graph, pose, packets or other clip. To play the clip, call
/// this each frame with a later time. Trackers apply on top, by the weights of `AetherBodyConfig`.
///
/// - `source`: the model that holds the clip: the avatar's own, or any humanoid, loaded in any space.
/// - `clip`: an index into the clips of `source`.
/// - `time`: seconds from the clip's start. The clip does not loop: beyond its ends, it holds its first or last pose.
///
/// Fails: `INVALID_ARGUMENT` if there is no such clip, or if the clip is another model's, either model is not a
/// humanoid, and the clip drives none of the avatar's expressions.
/// Threads: avatar input.
#[unsafe(no_mangle)]
pub extern "C" fn aether_avatar_set_clip(
    avatar: AetherAvatar,
    source: AetherModel,
    clip: u32,
    time: f32,
) -> AetherStatus {
    boundary(|| {
        let source = source.get()?;
        avatar.with_inputs(|inputs| Ok(inputs.set_clip(&source, clip as usize, time)?))
    })
}

/// Stops the clip, graph, pose or packets that animate an avatar. Trackers still apply.
///
/// Fails: common failures only.
/// Threads: avatar input.
#[unsafe(no_mangle)]
pub extern "C" fn aether_avatar_clear_animation(avatar: AetherAvatar) -> AetherStatus {
    boundary(|| avatar.set_input(AvatarInputs::clear_animation))
}
