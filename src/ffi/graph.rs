//! Animation graphs and base poses.
//!
//! A graph is a state machine over clips, described in JSON as docs/animation.md explains. An avatar has one source of
//! animation: a clip, a graph, a base pose, a humanoid pose or packets. Setting one replaces the last, and trackers
//! apply on top of it.

use libc::{c_char, c_void};

use super::boundary::{AetherStatus, Outcome, boundary};
use super::handle::{AetherAvatar, AetherGraph, AetherModel, AetherWorld, index_or_none};
use super::pointer::{Growable, Out, OutArray, slice, text};
use super::space::AetherTransform;
use super::table::{Object, poll_skipping_destroyed, release};
use crate::error::error;
use crate::{AnimationGraph, GraphDefinition, Model, Transform, World};

/// A clip, and the name by which a graph's JSON refers to it.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherNamedClip {
    /// The name in the JSON. Never null.
    pub name: *const c_char,
    /// The model that has the clip, in any space.
    pub model: AetherModel,
    /// An index into that model's clips.
    pub clip: u32,
    /// Padding, which is not read.
    pub reserved: u32,
}

/// A state of a graph that is playing.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherStateWeight {
    /// The state's index in its layer's `states` in the JSON.
    pub state: u32,
    /// The state's weight in its layer, above 0 and up to 1.
    pub weight: f32,
}

/// An event that an avatar's graph has raised.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherAnimationEvent {
    /// How many bytes of this struct the library wrote.
    pub struct_size: u32,
    /// The event's index, as `aether_graph_find_event` gives it.
    pub event: u32,
    /// The avatar that raised it. Null if no event was waiting.
    pub avatar: AetherAvatar,
}

// SAFETY: `repr(C)` with `struct_size` first. Two 32-bit numbers and a 64-bit handle leave no padding, and accept any
// bytes.
unsafe impl Growable for AetherAnimationEvent {}

/// Returns each clip's name, its model, and its index in that model.
///
/// # Safety
/// Each clip's `name` is null, or ends with a NUL and stays valid while `clips` is borrowed.
unsafe fn resolve_clips(clips: &[AetherNamedClip]) -> Outcome<Vec<(&str, Model, usize)>> {
    let mut resolved = Vec::new();
    for clip in clips {
        // SAFETY: the caller promises that `clip.name` is null or ends with a NUL.
        let name = unsafe { text(clip.name) }?;
        resolved.push((name, clip.model.get()?, clip.clip as usize));
    }
    Ok(resolved)
}

/// Builds a graph, which any number of avatars can share.
///
/// - `json`, `byte_count`: the graph's JSON, with no NUL. Null and 0 give the built-in graph, which idles, walks and
///   runs to match `aether_avatar_move_root`.
/// - `clips`, `clip_count`: the clips that the JSON names, other than built-in ones. Their models may be destroyed
///   after the call.
/// - `out`: receives the graph.
///
/// Fails: `INVALID_ARGUMENT` if a model has no such clip; `INVALID_DATA` if the JSON is malformed or contradicts
/// itself, and the message then names the layer and the state or transition; `LIMIT_EXCEEDED` if the JSON is over 1
/// MiB, the graph has over 1,024 parameters, events or expressions, or its clips last over about 40 minutes.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_graph_create(
    json: *const c_void,
    byte_count: usize,
    clips: *const AetherNamedClip,
    clip_count: usize,
    out: *mut AetherGraph,
) -> AetherStatus {
    boundary(|| {
        // SAFETY: the caller promises that a non-null `json` points to `byte_count` bytes.
        let json_bytes = unsafe { slice(json.cast::<u8>(), byte_count) }?;
        // SAFETY: the caller promises that a non-null `out` is writable.
        let out = unsafe { Out::new(out) }?;
        // SAFETY: the caller promises that a non-null `clips` points to `clip_count` clips.
        let clips = unsafe { slice(clips, clip_count) }?;
        // SAFETY: the caller promises that each clip's `name` is null or ends with a NUL.
        let resolved = unsafe { resolve_clips(clips) }?;
        let clips: Vec<_> = resolved.iter().map(|(name, model, index)| (*name, model, *index)).collect();
        let graph = if json.is_null() {
            AnimationGraph::locomotion()
        } else {
            AnimationGraph::new(&GraphDefinition::from_json(json_bytes)?, &clips)?
        };
        out.write(AetherGraph { id: Object::Graph(graph).register() });
        Ok(())
    })
}

/// Destroys a graph's handle. Avatars that play the graph keep it alive.
///
/// Fails: common failures only.
/// Threads: any.
#[unsafe(no_mangle)]
pub extern "C" fn aether_graph_destroy(graph: AetherGraph) -> AetherStatus {
    boundary(|| release(graph.id, "graph"))
}

/// Finds a parameter of a graph by its name.
///
/// - `name`: the parameter's name in the JSON.
/// - `parameter`: receives its index, or `AETHER_NONE` if the graph has no such parameter.
///
/// Fails: common failures only.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_graph_find_parameter(
    graph: AetherGraph,
    name: *const c_char,
    parameter: *mut u32,
) -> AetherStatus {
    boundary(|| {
        // SAFETY: the caller promises that a non-null `parameter` is writable.
        let out = unsafe { Out::new(parameter) }?;
        let graph = graph.get()?;
        // SAFETY: the caller promises that `name` is null or ends with a NUL.
        let name = unsafe { text(name) }?;
        out.write(index_or_none(graph.find_parameter(name)));
        Ok(())
    })
}

/// Finds an event of a graph by its name.
///
/// - `name`: the event's name in the JSON.
/// - `event`: receives its index, or `AETHER_NONE` if the graph has no such event.
///
/// Fails: common failures only.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_graph_find_event(
    graph: AetherGraph,
    name: *const c_char,
    event: *mut u32,
) -> AetherStatus {
    boundary(|| {
        // SAFETY: the caller promises that a non-null `event` is writable.
        let out = unsafe { Out::new(event) }?;
        let graph = graph.get()?;
        // SAFETY: the caller promises that `name` is null or ends with a NUL.
        let name = unsafe { text(name) }?;
        out.write(index_or_none(graph.find_event(name)));
        Ok(())
    })
}

/// Plays a graph from its start, in place of the avatar's source of animation. A model that is no humanoid takes only
/// the graph's expressions, and the tracks of its own clips.
///
/// - `graph`: the graph, which the avatar keeps alive.
///
/// Fails: common failures only.
/// Threads: world writer.
#[unsafe(no_mangle)]
pub extern "C" fn aether_avatar_set_graph(avatar: AetherAvatar, graph: AetherGraph) -> AetherStatus {
    boundary(|| {
        let graph = graph.get()?;
        avatar.write(|avatar| {
            avatar.set_graph(&graph);
            Ok(())
        })
    })
}

/// Sets a parameter of the avatar's graph. Every graph has `speed`, `velocity_x` and `velocity_z`, which follow
/// `aether_avatar_move_root` until the host sets one of them. In every space, x is to the avatar's left and z is
/// forward, in metres a second for a person whose hips are 0.95 m high.
///
/// - `parameter`: an index from `aether_graph_find_parameter`.
/// - `value`: the new value. Anything but 0 makes a bool true, and fires a trigger. NaN counts as 0.
///
/// Fails: `INVALID_ARGUMENT` if the avatar plays no graph, or the graph has no such parameter.
/// Threads: avatar input.
#[unsafe(no_mangle)]
pub extern "C" fn aether_avatar_set_parameter(avatar: AetherAvatar, parameter: u32, value: f32) -> AetherStatus {
    boundary(|| avatar.with_inputs(|inputs| Ok(inputs.set_parameter(parameter as usize, value)?)))
}

/// Gives the states that are playing in one layer of the avatar's graph. Their weights sum to 1.
///
/// - `layer`: the layer's index in the JSON. A layer that does not exist has no states.
/// - `out`, `capacity`, `stride`, `count`: an output array of `AetherStateWeight`.
///
/// Fails: `INVALID_ARGUMENT` if the avatar plays no graph.
/// Threads: world reader.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_avatar_get_state_weights(
    avatar: AetherAvatar,
    layer: u32,
    out: *mut AetherStateWeight,
    capacity: usize,
    stride: usize,
    count: *mut usize,
) -> AetherStatus {
    // SAFETY: the caller promises that a non-null `out` has room for `capacity` elements that are `stride` bytes apart,
    // and that a non-null `count` is writable.
    let out = unsafe { OutArray::new(out, capacity, stride, count) };
    boundary(|| {
        avatar.read(|avatar| {
            let machine = avatar.state_machine().ok_or_else(|| error!(InvalidArgument, "the avatar plays no graph"))?;
            let state_count = machine.weights(layer as usize).count();
            let weights = machine.weights(layer as usize);
            out.fill_counted(
                state_count,
                weights.map(|(state, weight)| AetherStateWeight { state: state as u32, weight }),
            )
        })
    })
}

/// Takes the motion that states with `root_motion` have built up since the last call, for the host to apply to the
/// root.
///
/// - `out`: receives the motion, relative to the avatar's root. It is identity if the avatar plays no graph.
///
/// Fails: common failures only.
/// Threads: world writer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_avatar_take_root_motion(
    avatar: AetherAvatar,
    out: *mut AetherTransform,
) -> AetherStatus {
    boundary(|| {
        // SAFETY: the caller promises that a non-null `out` is writable.
        let out = unsafe { Out::new(out) }?;
        let motion = avatar.write(|avatar| Ok(avatar.take_root_motion()))?;
        out.write(bytemuck::cast(motion));
        Ok(())
    })
}

/// Takes the oldest waiting event of any avatar's graph, skipping those of destroyed avatars. The world keeps the
/// latest 256.
///
/// - `out`, `size`: receives an `AetherAnimationEvent` of `size` bytes, whose avatar is null if none was waiting.
///
/// Fails: common failures only.
/// Threads: world writer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_world_poll_animation_event(
    world: AetherWorld,
    out: *mut AetherAnimationEvent,
    size: usize,
) -> AetherStatus {
    boundary(|| {
        // SAFETY: the caller promises that a non-null `out` has room for `size` bytes.
        let out = unsafe { Out::sized(out, size) }?;
        world.write(|world| {
            let event = match poll_skipping_destroyed(world, World::poll_animation_event, |raised| raised.avatar) {
                Some((avatar, raised)) => AetherAnimationEvent { struct_size: 0, event: raised.event as u32, avatar },
                None => AetherAnimationEvent::defaults(),
            };
            out.write(event);
            Ok(())
        })
    })
}

/// Poses the avatar from the host's own animator, in place of its source of animation. Call it again for each new pose.
///
/// - `bones`, `count`: a transform for each of the model's bones, relative to its parent.
///
/// Fails: `INVALID_ARGUMENT` if `count` is not the model's number of bones, or a rotation is zero.
/// Threads: avatar input.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_avatar_set_base_pose(
    avatar: AetherAvatar,
    bones: *const AetherTransform,
    count: usize,
) -> AetherStatus {
    boundary(|| {
        // SAFETY: the caller promises that a non-null `bones` points to `count` transforms. `AetherTransform` and
        // `Transform` have the same layout.
        let bones = unsafe { slice(bones.cast::<Transform>(), count) }?;
        avatar.with_inputs(|inputs| Ok(inputs.set_base_pose(bones)?))
    })
}
