//! Animation graphs, and a host's own base pose.

use libc::{c_char, c_void};

use super::boundary::{AetherStatus, Outcome, boundary};
use super::handle::{AetherAvatar, AetherGraph, AetherModel, AetherWorld, index_or_none};
use super::pointer::{Growable, Out, OutArray, slice, text};
use super::space::AetherTransform;
use super::table::{Object, poll_living, release};
use crate::error::error;
use crate::{AnimationGraph, GraphDefinition};

/// A clip, under the name by which a graph's JSON knows it.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherNamedClip {
    pub name: *const c_char,
    pub model: AetherModel,
    /// An index into that model's clips.
    pub clip: u32,
    /// Padding.
    pub reserved: u32,
}

/// A state that is playing.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherStateWeight {
    /// Its place in its layer's JSON.
    pub state: u32,
    pub weight: f32,
}

/// An event of a graph that an avatar has passed.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherAnimationEvent {
    pub struct_size: u32,
    /// As `aether_graph_find_event` numbers them.
    pub event: u32,
    /// Null if no event was waiting.
    pub avatar: AetherAvatar,
}

// SAFETY: two 32-bit numbers, the size first, and a handle.
unsafe impl Growable for AetherAnimationEvent {}

/// Builds a graph from its JSON and the clips that it names, which need not outlive it. A fault's message names the state
/// or the transition. With null and 0 for the JSON, it is the built-in graph, which walks as `aether_avatar_move_root` does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_graph_create(
    json: *const c_void,
    byte_count: usize,
    clips: *const AetherNamedClip,
    clip_count: usize,
    out: *mut AetherGraph,
) -> AetherStatus {
    // SAFETY: the header's rules.
    boundary(|| unsafe {
        let (bytes, out) = (slice(json.cast(), byte_count)?, Out::new(out)?);
        let owned = slice(clips, clip_count)?
            .iter()
            .map(|own| Ok((text(own.name)?, own.model.get()?, own.clip as usize)))
            .collect::<Outcome<Vec<_>>>()?;
        let clips: Vec<_> = owned.iter().map(|(name, model, clip)| (*name, model, *clip)).collect();
        let graph = if json.is_null() {
            AnimationGraph::locomotion()
        } else {
            AnimationGraph::new(&GraphDefinition::from_json(bytes)?, &clips)?
        };
        out.write(AetherGraph { id: Object::Graph(graph).register() });
        Ok(())
    })
}

/// Gives up a graph. Avatars that play it keep it alive.
#[unsafe(no_mangle)]
pub extern "C" fn aether_graph_destroy(graph: AetherGraph) -> AetherStatus {
    boundary(|| release(graph.id, "graph"))
}

/// Gives the index of a parameter, or `AETHER_NONE`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_graph_find_parameter(
    graph: AetherGraph,
    name: *const c_char,
    parameter: *mut u32,
) -> AetherStatus {
    // SAFETY: the header's rules.
    boundary(|| unsafe {
        Out::new(parameter)?.write(index_or_none(graph.get()?.find_parameter(text(name)?)));
        Ok(())
    })
}

/// Gives the index of an event, or `AETHER_NONE`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_graph_find_event(
    graph: AetherGraph,
    name: *const c_char,
    event: *mut u32,
) -> AetherStatus {
    // SAFETY: the header's rules.
    boundary(|| unsafe {
        Out::new(event)?.write(index_or_none(graph.get()?.find_event(text(name)?)));
        Ok(())
    })
}

/// Plays a graph from its start, in place of any clip, base pose or packets.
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

/// Sets a parameter of the avatar's graph. Any value but 0 is true, and fires a trigger. `speed`, `velocity_x` and
/// `velocity_z` follow `aether_avatar_move_root` until one of them is set. In every space they are to the avatar's
/// left and forward, in metres a second for hips that are 0.95 m high.
#[unsafe(no_mangle)]
pub extern "C" fn aether_avatar_set_parameter(avatar: AetherAvatar, parameter: u32, value: f32) -> AetherStatus {
    boundary(|| avatar.with_inputs(|inputs| Ok(inputs.set_parameter(parameter as usize, value)?)))
}

/// Gives the states that are playing in a layer of the avatar's graph. Their weights sum to 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_avatar_get_state_weights(
    avatar: AetherAvatar,
    layer: u32,
    out: *mut AetherStateWeight,
    capacity: usize,
    stride: usize,
    count: *mut usize,
) -> AetherStatus {
    // SAFETY: the header's rules.
    let out = unsafe { OutArray::new(out, capacity, stride, count) };
    boundary(|| {
        avatar.read(|avatar| {
            let machine = avatar.state_machine().ok_or_else(|| error!(InvalidArgument, "the avatar plays no graph"))?;
            if out.prepare(machine.weights(layer as usize).count())? {
                machine.weights(layer as usize).enumerate().for_each(|(index, (state, weight))| {
                    out.set(index, AetherStateWeight { state: state as u32, weight })
                });
            }
            Ok(())
        })
    })
}

/// Gives how far states with root motion have moved the avatar since the last call, relative to its root.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_avatar_take_root_motion(
    avatar: AetherAvatar,
    out: *mut AetherTransform,
) -> AetherStatus {
    // SAFETY: the header's rules.
    let out = unsafe { Out::new(out) };
    boundary(|| {
        out.and_then(|out| {
            avatar.write(|avatar| Ok(avatar.take_root_motion())).map(|motion| out.write(bytemuck::cast(motion)))
        })
    })
}

/// Takes the pose of the host's own animator: each of the model's `count` bones, relative to its parent.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_avatar_set_base_pose(
    avatar: AetherAvatar,
    bones: *const AetherTransform,
    count: usize,
) -> AetherStatus {
    boundary(|| {
        // SAFETY: the header's rules, and the two transforms have one layout.
        let bones = unsafe { slice(bones.cast(), count) }?;
        avatar.with_inputs(|inputs| Ok(inputs.set_base_pose(bones)?))
    })
}

/// Takes the oldest waiting event of an avatar that still exists. The latest 256 are kept.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_world_poll_animation_event(
    world: AetherWorld,
    out: *mut AetherAnimationEvent,
    size: usize,
) -> AetherStatus {
    boundary(|| {
        // SAFETY: the header's rules.
        let out = unsafe { Out::sized(out, size) }?;
        world.write(|world| {
            let found = poll_living(world, crate::World::poll_animation_event, |own| own.avatar);
            out.write(found.map_or(AetherAnimationEvent::defaults(), |(avatar, own)| AetherAnimationEvent {
                struct_size: 0,
                event: own.event as u32,
                avatar,
            }));
            Ok(())
        })
    })
}
