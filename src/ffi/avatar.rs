//! Avatars.
//!
//! An avatar is an instance of a model in a world. Each of its inputs holds until it is set again, and shows from the
//! next update on. Its root is the origin of its play space, on the floor: trackers and results are relative to the
//! root.

use super::boundary::{AetherStatus, boundary};
use super::cell::AvatarEntry;
use super::face::AetherVisemes;
use super::handle::{AetherAvatar, AetherModel, AetherWorld, optional_index};
use super::pointer::{Out, read, read_sized};
use super::space::{AetherPose, AetherTransform};
use super::table::{register_avatar, release};
use super::tracking::AetherTrackingFrame;
use crate::VisemeWeights;

/// Adds an avatar to a world, at the origin and in its rest pose. Snapshots have it from the next update on.
///
/// - `model`: the avatar's model, which the avatar keeps alive.
/// - `out`: receives the avatar.
///
/// Fails: `SPACE_MISMATCH` if the model was loaded in another space; `BLOCKED` if it is rated below the world's
/// `minimum_rating` and was not loaded with `AETHER_LOAD_TRUSTED`; `LIMIT_EXCEEDED` if it has more joints than the
/// world's `max_joints`.
/// Threads: world writer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_avatar_create(
    world: AetherWorld,
    model: AetherModel,
    out: *mut AetherAvatar,
) -> AetherStatus {
    boundary(|| {
        let model = model.get()?;
        // SAFETY: the caller promises that a non-null `out` is writable.
        let out = unsafe { Out::new(out) }?;
        let cell = world.get()?;
        cell.write(|locked_world| {
            let id = locked_world.add_avatar(&model)?;
            let avatar = locked_world.avatar_mut(id)?;
            let handle = register_avatar(world, AvatarEntry { world: cell.clone(), id, link: avatar.link() })?;
            avatar.set_handle(handle.id);
            out.write(handle);
            Ok(())
        })
    })
}

/// Removes an avatar from its world. Its handle is stale at once, except in snapshots of earlier updates.
///
/// Fails: common failures only.
/// Threads: world writer.
#[unsafe(no_mangle)]
pub extern "C" fn aether_avatar_destroy(avatar: AetherAvatar) -> AetherStatus {
    boundary(|| {
        avatar.write_world(|world, id| {
            world.remove_avatar(id)?;
            release(avatar.id, "avatar")
        })
    })
}

/// Changes an avatar's model. The avatar keeps its root, trackers, calibration and voice, and the expressions and the
/// clip that the new model can show. All its meshes are shown and its morphs return to their defaults, unless it has
/// received an appearance, which is applied again. Snapshots and vertices show the change from the avatar's next update
/// or late update on, with `AetherAvatarState.model_swaps` one higher.
///
/// - `model`: the new model, which the avatar keeps alive.
///
/// Fails: `SPACE_MISMATCH`, `BLOCKED` or `LIMIT_EXCEEDED`, as `aether_avatar_create` does.
/// Threads: world writer.
#[unsafe(no_mangle)]
pub extern "C" fn aether_avatar_set_model(avatar: AetherAvatar, model: AetherModel) -> AetherStatus {
    boundary(|| avatar.write_world(|world, avatar| Ok(world.set_model(avatar, &model.get()?)?)))
}

/// Places the avatar's root. The whole body is carried along, as by a teleport or a moving platform. To make the avatar
/// walk there, use `aether_avatar_move_root`.
///
/// - `root`: the root's pose in the world, or in the vehicle that the avatar rides.
///
/// Fails: `INVALID_ARGUMENT` if the rotation is zero.
/// Threads: avatar input.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_avatar_set_root(avatar: AetherAvatar, root: *const AetherPose) -> AetherStatus {
    boundary(|| {
        // SAFETY: the caller promises that a non-null `root` is readable.
        let root = unsafe { read(root) }?;
        avatar.with_inputs(|inputs| Ok(inputs.set_root(root.position, root.rotation)?))
    })
}

/// Replaces the trackers that drive the avatar's body. A tracker that is no longer present fades out within a second,
/// except that the head stays where it was.
///
/// - `frame`: the trackers. One that is not finite or has a zero rotation counts as absent, and raises one warning.
///
/// Fails: common failures only.
/// Threads: avatar input.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_avatar_set_tracking(
    avatar: AetherAvatar,
    frame: *const AetherTrackingFrame,
) -> AetherStatus {
    boundary(|| {
        avatar.with_inputs(|inputs| {
            // SAFETY: the caller promises that a non-null `frame` is readable for as many bytes as its `struct_size`
            // says.
            let frame = unsafe { read_sized(frame) }?.present_trackers()?;
            inputs.set_tracking(&frame);
            Ok(())
        })
    })
}

/// Sets the visemes that the mouth moves toward while the avatar has no voice.
///
/// - `visemes`: the weights.
///
/// Fails: common failures only.
/// Threads: avatar input.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_avatar_set_visemes(
    avatar: AetherAvatar,
    visemes: *const AetherVisemes,
) -> AetherStatus {
    boundary(|| {
        // SAFETY: the caller promises that a non-null `visemes` is readable.
        let visemes = unsafe { read(visemes) }?;
        avatar.set_input(|inputs| inputs.set_visemes(&VisemeWeights(visemes.weights)))
    })
}

/// Sets the weight of an expression.
///
/// - `expression`: an index into the model's expressions.
/// - `weight`: clamped to the range from 0 to 1. NaN counts as 0.
///
/// Fails: `INVALID_ARGUMENT` if the model has no such expression.
/// Threads: avatar input.
#[unsafe(no_mangle)]
pub extern "C" fn aether_avatar_set_expression(avatar: AetherAvatar, expression: u32, weight: f32) -> AetherStatus {
    boundary(|| avatar.with_inputs(|inputs| Ok(inputs.set_expression(expression as usize, weight)?)))
}

/// Sets the weight of a morph, in place of the model's default. Expressions and visemes add to the weight, and a clip
/// that animates the morph replaces it.
///
/// - `morph`: an index into the model's morphs.
/// - `weight`: 1 for the shape as it was authored. It is clamped to the range from -100 to 100, and NaN counts as 0.
///
/// Fails: `INVALID_ARGUMENT` if the model has no such morph.
/// Threads: avatar input.
#[unsafe(no_mangle)]
pub extern "C" fn aether_avatar_set_morph(avatar: AetherAvatar, morph: u32, weight: f32) -> AetherStatus {
    boundary(|| avatar.with_inputs(|inputs| Ok(inputs.set_morph(morph as usize, weight)?)))
}

/// Shows or hides a mesh. A hidden mesh is not skinned, so do not draw its submeshes.
///
/// - `mesh`: an index into the model's meshes.
/// - `shown`: 0 hides the mesh, and any other value shows it.
///
/// Fails: `INVALID_ARGUMENT` if the model has no such mesh.
/// Threads: avatar input.
#[unsafe(no_mangle)]
pub extern "C" fn aether_avatar_set_mesh_shown(avatar: AetherAvatar, mesh: u32, shown: u32) -> AetherStatus {
    boundary(|| avatar.with_inputs(|inputs| Ok(inputs.set_mesh_shown(mesh as usize, shown != 0)?)))
}

/// Holds the avatar at one tier, whatever its distance and the crowd's budget.
///
/// - `tier`: an `AETHER_TIER_`, or `AETHER_NONE` to let the world choose again.
///
/// Fails: common failures only.
/// Threads: avatar input.
#[unsafe(no_mangle)]
pub extern "C" fn aether_avatar_pin_tier(avatar: AetherAvatar, tier: u32) -> AetherStatus {
    boundary(|| {
        let tier = optional_index(tier).map(super::lod::tier_from_constant).transpose()?;
        avatar.set_input(|inputs| inputs.pin_tier(tier))
    })
}

/// Gives one bone as it was last solved: for an attachment, or between `aether_world_solve` and `aether_world_finish`.
/// Billboards, dots and unseen avatars are not solved.
///
/// - `bone`: an index into the model's bones.
/// - `out`: receives the bone's transform, relative to the avatar's root.
///
/// Fails: `INVALID_ARGUMENT` if the model has no such bone.
/// Threads: world reader.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_avatar_get_bone(
    avatar: AetherAvatar,
    bone: u32,
    out: *mut AetherTransform,
) -> AetherStatus {
    boundary(|| {
        let transform = avatar.read(|avatar| Ok(avatar.bone(bone as usize)?))?;
        // SAFETY: the caller promises that a non-null `out` is writable.
        unsafe { Out::new(out) }?.write(bytemuck::cast(transform));
        Ok(())
    })
}

/// Moves a bone and its descendants for this frame only, as for a grip or a ragdoll. Call it between
/// `aether_world_solve` and `aether_world_finish`, for parents before their children. It has no effect on an avatar
/// that is not posed.
///
/// - `bone`: an index into the model's bones.
/// - `transform`: the bone's new transform, relative to the avatar's root.
///
/// Fails: `INVALID_ARGUMENT` if the call is not between solve and finish, the model has no such bone, or the rotation
/// is zero.
/// Threads: world writer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_avatar_override_bone(
    avatar: AetherAvatar,
    bone: u32,
    transform: *const AetherTransform,
) -> AetherStatus {
    boundary(|| {
        // SAFETY: the caller promises that a non-null `transform` is readable.
        let transform = bytemuck::cast(unsafe { read(transform) }?);
        avatar.write(|avatar| Ok(avatar.override_bone(bone as usize, &transform)?))
    })
}

/// Poses one avatar again from its newest inputs, and publishes a new snapshot. Call it for the local player just
/// before rendering, to cut latency. No time passes, overridden bones are lost, and the next update gives what it would
/// have given without this call.
///
/// Fails: `INVALID_ARGUMENT` between `aether_world_solve` and `aether_world_finish`; `INVALID_HANDLE` before the
/// avatar's first update.
/// Threads: world writer. It waits only for a GPU that is three submits behind.
#[unsafe(no_mangle)]
pub extern "C" fn aether_avatar_update_late(avatar: AetherAvatar) -> AetherStatus {
    boundary(|| avatar.write_world(|world, avatar| Ok(world.update_late(avatar)?)))
}
