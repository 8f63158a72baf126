//! Gaze, face tracking, wind, and what an avatar does by itself.

use super::boundary::{AetherStatus, boundary, choose};
use super::face::AetherVisemes;
use super::handle::{AetherAvatar, AetherSnapshot, AetherWorld};
use super::pointer::{Growable, Out, OutArray, read, read_optional, read_sized, write_defaults};
use super::space::AetherMatrix;
use crate::{Behavior, Gaze};

/// Straight on, or where the clip or the face tracking says. No numbers are read.
pub const AETHER_GAZE_AHEAD: u32 = 0;
/// At a point of the world: three floats.
pub const AETHER_GAZE_TARGET: u32 = 1;
/// Along the left eye's direction and the right's, in the head's axes: six floats. There are then no saccades.
pub const AETHER_GAZE_EYES: u32 = 2;

/// Linear RGBA.
pub const AETHER_PROPERTY_BASE_COLOR: u32 = 0;
/// Linear RGB and a 1, as are the four after it.
pub const AETHER_PROPERTY_EMISSIVE: u32 = 1;
pub const AETHER_PROPERTY_SHADE_COLOR: u32 = 2;
pub const AETHER_PROPERTY_MATCAP_COLOR: u32 = 3;
pub const AETHER_PROPERTY_RIM_COLOR: u32 = 4;
pub const AETHER_PROPERTY_OUTLINE_COLOR: u32 = 5;
/// The scale along U and V and then the offset, of every texture but the matcap.
pub const AETHER_PROPERTY_UV_TRANSFORM: u32 = 6;

/// What an avatar does by itself. Each switch is 1 by default.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherBehavior {
    pub struct_size: u32,
    /// It blinks every few seconds.
    pub blinks: u32,
    /// Its eyes dart a little around where it looks.
    pub saccades: u32,
    /// Its node constraints apply.
    pub constraints: u32,
    /// Its spring bones swing, unless there are more of them than the world's minimum rating allows.
    pub springs: u32,
    /// Other avatars' hands push its spring bones.
    pub touchable: u32,
    /// For blinks and saccades. With 0, the world gives each avatar its own.
    pub seed: u64,
}

/// The value that a part of a material has now.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherMaterialValue {
    pub material: u32,
    /// An `AETHER_PROPERTY_`.
    pub property: u32,
    pub value: [f32; 4],
}

// SAFETY: six 32-bit numbers, the size first, and a 64-bit one.
unsafe impl Growable for AetherBehavior {
    fn defaults() -> Self {
        let own = Behavior::default();
        let [blinks, saccades, constraints, springs, touchable] =
            [own.blinks, own.saccades, own.constraints, own.springs, own.touchable].map(u32::from);
        Self { struct_size: 0, blinks, saccades, constraints, springs, touchable, seed: own.seed }
    }
}

/// Fills in the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_behavior_default(out: *mut AetherBehavior, size: usize) -> AetherStatus {
    // SAFETY: the header's rules.
    unsafe { write_defaults(out, size) }
}

/// Changes what an avatar does by itself.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_avatar_set_behavior(
    avatar: AetherAvatar,
    behavior: *const AetherBehavior,
) -> AetherStatus {
    boundary(|| {
        // SAFETY: the header's rules.
        let own = unsafe { read_sized(behavior) }?;
        let [blinks, saccades, constraints, springs, touchable] =
            [own.blinks, own.saccades, own.constraints, own.springs, own.touchable].map(|on| on != 0);
        avatar.change(|avatar| {
            avatar.set_behavior(Behavior { blinks, saccades, constraints, springs, touchable, seed: own.seed })
        })
    })
}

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
        avatar.write(|avatar| Ok(avatar.set_gaze(gaze)?))
    })
}

/// Sets ARKit's 52 weights, from 0 to 1, in the alphabetical order of their names, from browDownLeft to tongueOut. That
/// stops blinks and saccades until null is set. docs/face.md lists them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_avatar_set_face_tracking(avatar: AetherAvatar, weights: *const f32) -> AetherStatus {
    // SAFETY: the header's rules.
    let weights = unsafe { read_optional(weights.cast()) };
    boundary(|| weights.and_then(|weights| avatar.change(|avatar| avatar.set_face_tracking(weights.as_ref()))))
}

/// Sets the wind on all spring bones: three floats, added to each spring's gravity direction times its power.
/// A length of 0.2 m, in the world's unit, is a breeze, and 1 m a gale.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_world_set_wind(world: AetherWorld, wind: *const f32) -> AetherStatus {
    // SAFETY: the header's rules.
    boundary(|| world.write(|hosted| Ok(hosted.world.set_wind(unsafe { read(wind.cast()) }?)?)))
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
    snapshot.read(avatar, |state| out.fill(state.expression_weights().iter().copied()))
}

/// Gives each part of a material that some expression binds. A model always has the same ones, in the same order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_snapshot_get_material_values(
    snapshot: AetherSnapshot,
    avatar: AetherAvatar,
    out: *mut AetherMaterialValue,
    capacity: usize,
    stride: usize,
    count: *mut usize,
) -> AetherStatus {
    // SAFETY: the header's rules.
    let out = unsafe { OutArray::new(out, capacity, stride, count) };
    snapshot.read(avatar, |state| {
        out.fill(state.material_values().iter().map(|own| AetherMaterialValue {
            material: own.material,
            property: own.property as u32,
            value: own.value,
        }))
    })
}

/// As `aether_snapshot_get_palette`, with the head and all that hangs from it shrunk away, for the wearer's own view.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_snapshot_get_first_person_palette(
    snapshot: AetherSnapshot,
    avatar: AetherAvatar,
    out: *mut AetherMatrix,
    capacity: usize,
    stride: usize,
    count: *mut usize,
) -> AetherStatus {
    // SAFETY: the header's rules.
    let out = unsafe { OutArray::new(out, capacity, stride, count) };
    snapshot.read(avatar, |state| out.fill(state.first_person_palette().map(|rows| AetherMatrix { rows })))
}
