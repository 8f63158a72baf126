//! One avatar's life and inputs.

use super::boundary::{AetherStatus, boundary};
use super::cell::AvatarEntry;
use super::face::AetherVisemes;
use super::handle::{AetherAvatar, AetherModel, AetherWorld, optional_index};
use super::pointer::{Out, read, read_sized};
use super::space::{AetherPose, AetherTransform};
use super::table::{register_avatar, release};
use super::tracking::AetherTrackingFrame;
use crate::VisemeWeights;

/// Adds an avatar at the origin, at rest. Snapshots have it from the next update on. It keeps the model alive.
/// A model rated below the world's minimum is `AETHER_STATUS_BLOCKED`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_avatar_create(
    world: AetherWorld,
    model: AetherModel,
    out: *mut AetherAvatar,
) -> AetherStatus {
    boundary(|| {
        // SAFETY: the header's rules.
        let (model, out) = (model.get()?, unsafe { Out::new(out) }?);
        let cell = world.get()?;
        cell.write(|contents| {
            let id = contents.add_avatar(&model)?;
            let avatar = contents.avatar_mut(id)?;
            let handle = register_avatar(world, AvatarEntry { world: cell.clone(), id, link: avatar.link() })?;
            avatar.set_handle(handle.id);
            out.write(handle);
            Ok(())
        })
    })
}

/// Removes an avatar. Its handle is stale at once, except in snapshots of earlier updates.
#[unsafe(no_mangle)]
pub extern "C" fn aether_avatar_destroy(avatar: AetherAvatar) -> AetherStatus {
    boundary(|| {
        avatar.write_world(|world, id| {
            world.remove_avatar(id)?;
            release(avatar.id, "avatar")
        })
    })
}

/// Changes the model that an avatar wears, if the world admits it. The avatar keeps its root, trackers, calibration
/// and voice, and the expressions and the clip that the new model can show. Its meshes are all on, and its morphs at
/// their defaults. Snapshots and vertices show it from its next update on, whole or late, with `model_swaps` one higher.
#[unsafe(no_mangle)]
pub extern "C" fn aether_avatar_set_model(avatar: AetherAvatar, model: AetherModel) -> AetherStatus {
    boundary(|| avatar.write_world(|world, avatar| Ok(world.set_model(avatar, &model.get()?)?)))
}

/// Places the avatar's root in the world, or in the vehicle that it rides. The root is the origin of the play space, on the floor. The whole body is
/// carried along, as by a teleport or a moving platform.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_avatar_set_root(avatar: AetherAvatar, root: *const AetherPose) -> AetherStatus {
    boundary(|| {
        // SAFETY: the header's rules.
        let root = unsafe { read(root) }?;
        avatar.with_inputs(|inputs| Ok(inputs.set_root(root.position, root.rotation)?))
    })
}

/// Replaces the trackers that drive the avatar from the next update on. A tracker that goes fades out within a
/// second, but the head stays where it was. One that is NaN or has a zero rotation counts as absent, with one warning.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_avatar_set_tracking(
    avatar: AetherAvatar,
    frame: *const AetherTrackingFrame,
) -> AetherStatus {
    boundary(|| {
        // SAFETY: the header's rules.
        avatar.with_inputs(|inputs| unsafe { read_sized(frame) }?.frame().map(|frame| inputs.set_tracking(&frame)))
    })
}

/// Sets the visemes that the mouth moves toward while it has no voice.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_avatar_set_visemes(
    avatar: AetherAvatar,
    visemes: *const AetherVisemes,
) -> AetherStatus {
    boundary(|| {
        // SAFETY: the header's rules.
        let visemes = VisemeWeights(unsafe { read(visemes) }?.weights);
        avatar.set(|inputs| inputs.set_visemes(&visemes))
    })
}

/// Sets the weight of one of the model's expressions, clamped to 0 to 1.
#[unsafe(no_mangle)]
pub extern "C" fn aether_avatar_set_expression(avatar: AetherAvatar, expression: u32, weight: f32) -> AetherStatus {
    boundary(|| avatar.with_inputs(|inputs| Ok(inputs.set_expression(expression as usize, weight)?)))
}

/// Sets the weight of one of the model's morphs, within -100 to 100, in place of its default. Expressions and visemes
/// add to it, and a clip that animates it replaces it.
#[unsafe(no_mangle)]
pub extern "C" fn aether_avatar_set_morph(avatar: AetherAvatar, morph: u32, weight: f32) -> AetherStatus {
    boundary(|| avatar.with_inputs(|inputs| Ok(inputs.set_morph(morph as usize, weight)?)))
}

/// Switches one of the model's meshes off with 0, or on. One that is off is not skinned, so do not draw its submeshes.
#[unsafe(no_mangle)]
pub extern "C" fn aether_avatar_set_mesh_shown(avatar: AetherAvatar, mesh: u32, shown: u32) -> AetherStatus {
    boundary(|| avatar.with_inputs(|inputs| Ok(inputs.set_mesh_shown(mesh as usize, shown != 0)?)))
}

/// Holds the avatar at an `AETHER_TIER_`, whatever its distance and the crowd's budget. `AETHER_NONE` lets go.
#[unsafe(no_mangle)]
pub extern "C" fn aether_avatar_pin_tier(avatar: AetherAvatar, tier: u32) -> AetherStatus {
    boundary(|| {
        optional_index(tier)
            .map(super::lod::tier)
            .transpose()
            .and_then(|tier| avatar.set(|inputs| inputs.pin_tier(tier)))
    })
}

/// Gives a bone as last solved, relative to the root. Use it for an attachment, or between solve and finish.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_avatar_get_bone(
    avatar: AetherAvatar,
    bone: u32,
    out: *mut AetherTransform,
) -> AetherStatus {
    boundary(|| {
        let transform = avatar.read(|avatar| Ok(avatar.bone(bone as usize)?))?;
        // SAFETY: the header's rules.
        unsafe { Out::new(out) }.map(|out| out.write(bytemuck::cast(transform)))
    })
}

/// Moves a bone, with all below it, to a transform relative to the root, for this frame: a grip or a ragdoll. Call
/// it between solve and finish, parents before children.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_avatar_override_bone(
    avatar: AetherAvatar,
    bone: u32,
    transform: *const AetherTransform,
) -> AetherStatus {
    boundary(|| {
        // SAFETY: the header's rules.
        let transform = bytemuck::cast(unsafe { read(transform) }?);
        avatar.write(|avatar| Ok(avatar.override_bone(bone as usize, &transform)?))
    })
}

/// Poses one avatar again with its newest inputs, after an update and just before rendering. No time passes, its
/// overridden bones are lost, and the next update gives what it would have without this call. It publishes a new
/// snapshot. It is refused between solve and finish, and before the avatar's first update.
#[unsafe(no_mangle)]
pub extern "C" fn aether_avatar_update_late(avatar: AetherAvatar) -> AetherStatus {
    boundary(|| avatar.write_world(|world, avatar| Ok(world.update_late(avatar)?)))
}
