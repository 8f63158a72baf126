//! Clips.

use super::boundary::{AetherStatus, boundary};
use super::handle::{AetherAvatar, AetherModel};
use super::pointer::{Growable, OutArray};

/// An animation that a model holds.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherClip {
    pub struct_size: u32,
    /// The time of its last key.
    pub duration: f32,
}

// SAFETY: only 32-bit numbers, the size first.
unsafe impl Growable for AetherClip {}

/// Gives the clips. A VRMA or BVH file loads as a model that has clips and no meshes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_model_get_clips(
    model: AetherModel,
    out: *mut AetherClip,
    capacity: usize,
    stride: usize,
    count: *mut usize,
) -> AetherStatus {
    model.read(|model| {
        let clips = model.clips().iter().map(|clip| AetherClip { struct_size: 0, duration: clip.duration });
        // SAFETY: the header's rules.
        unsafe { OutArray::sized(out, capacity, stride, count) }?.fill(clips)
    })
}

/// Holds the avatar at `time` in a clip of `source`, which is its own model or any humanoid, loaded in any space.
/// Call it each frame to play the clip. Trackers apply on top, by the weights of `AetherBodyConfig`.
#[unsafe(no_mangle)]
pub extern "C" fn aether_avatar_set_clip(
    avatar: AetherAvatar,
    source: AetherModel,
    clip: u32,
    time: f32,
) -> AetherStatus {
    boundary(|| {
        source
            .get()
            .and_then(|source| avatar.with_inputs(|inputs| Ok(inputs.set_clip(&source, clip as usize, time)?)))
    })
}

/// Takes the avatar out of its clip, graph, pose or packets.
#[unsafe(no_mangle)]
pub extern "C" fn aether_avatar_clear_animation(avatar: AetherAvatar) -> AetherStatus {
    boundary(|| avatar.set(crate::AvatarInputs::clear_animation))
}
