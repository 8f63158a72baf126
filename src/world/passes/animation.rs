//! The first pose of a frame: from a clip, a graph, the host's animator or packets.

use glam::{Quat, Vec3};

use crate::animation::{GraphPlayer, STANDARD_LEG_LENGTH};
use crate::model::Model;
use crate::replication::hips_units;
use crate::skeleton::{AvatarPose, HumanBone, HumanPose};
use crate::world::inputs::AvatarInputs;
use crate::world::inputs::source::{AnimationSource, GraphSource, scaled_hips};
use crate::world::schedule::Schedule;

/// In metres a second. A faster move of the root, as to a spawn point, does not count as walking.
const MAX_WALK_SPEED: f32 = 60.0;

/// Advances a graph, or packets, which then set the root. `facing` is the tracked body's heading in the play space, in
/// radians.
pub(in crate::world) fn advance(inputs: &mut AvatarInputs, graph: Option<&mut GraphPlayer>, facing: f32, dt: f32) {
    let humanoid = inputs.model.prepared.rig.humanoid.as_ref();
    match (&mut inputs.source, graph) {
        (AnimationSource::Graph(source), Some(player)) => {
            let leg = humanoid.map_or(STANDARD_LEG_LENGTH, |humanoid| humanoid.proportions.leg_length)
                * inputs.tracking.scale(humanoid);
            if dt > 0.0 {
                follow_root(source, inputs.root.quat(), facing, STANDARD_LEG_LENGTH / leg / dt);
            }
            player.advance(dt, &mut source.parameters, leg);
        }
        (AnimationSource::Packets(packets), _) => {
            packets.receiver.advance(dt);
            packets.placement = packets.receiver.placement();
            inputs.root = packets.root(inputs.origin);
        }
        _ => {}
    }
}

/// Sets the graph's motion parameters from how far the root has walked. `metres_to_speed` converts that distance to the
/// speed of an avatar with the standard leg length.
fn follow_root(source: &mut GraphSource, root_rotation: Quat, facing: f32, metres_to_speed: f32) {
    let walked = std::mem::take(&mut source.walked);
    if !source.follows_root {
        return;
    }
    let mut velocity = Vec3::ZERO;
    if walked != Vec3::ZERO {
        velocity = (root_rotation * Quat::from_rotation_y(facing)).inverse() * walked * metres_to_speed;
    }
    let velocity = if velocity.length() < MAX_WALK_SPEED { velocity.with_y(0.0) } else { Vec3::ZERO };
    for (parameter, value) in [velocity.length(), velocity.x, velocity.z].into_iter().enumerate() {
        source.parameters.set(parameter, value);
    }
}

/// Takes the place of [`sample`] for an avatar that is not posed. Stops decoding the bodies in packets, and resets the
/// cross-fades, which now have no pose to start from.
pub(in crate::world) fn skip(inputs: &mut AvatarInputs) {
    if let AnimationSource::Packets(packets) = &mut inputs.source {
        packets.receiver.set_body_wanted(false);
    }
    if let Some(actions) = &mut inputs.actions {
        actions.reset_cross_fades();
    }
}

/// Starts the frame's pose from the source of animation.
pub(in crate::world) fn sample(
    model: &Model,
    schedule: &Schedule,
    source: &mut AnimationSource,
    graph: Option<&mut GraphPlayer>,
    pose: &mut AvatarPose,
) {
    let rig = &model.prepared.rig;
    let plan = &schedule.body;
    if let AnimationSource::Packets(packets) = source {
        packets.receiver.set_body_wanted(true);
    }
    match (source, graph, &rig.humanoid) {
        (AnimationSource::Clip(clip), ..) => {
            let (player, instant) = clip.playback();
            player.pose(instant, rig, pose);
        }
        (AnimationSource::Graph(_), Some(player), _) => player.pose(rig, plan.dt.is_some(), pose),
        (AnimationSource::Host(locals), ..) => pose.start_locals(rig).copy_from_slice(locals),
        (AnimationSource::Humanoid(source_pose), _, Some(humanoid)) => {
            *pose.start_human() =
                HumanPose { hips: scaled_hips(source_pose, humanoid, schedule.placement.scale), ..**source_pose }
        }
        (AnimationSource::Packets(packets), _, Some(humanoid)) => {
            let human = pose.start_human();
            human.hips = humanoid.positions[HumanBone::Hips] + packets.placement.hips * hips_units(humanoid);
            human.stretch = packets.receiver.stretch(humanoid);
            packets.receiver.rotations(&mut human.rotations);
        }
        (AnimationSource::Rest, _, Some(humanoid)) if plan.is_tracked => *pose.start_human() = humanoid.t_pose(),
        _ => _ = pose.start_locals(rig),
    }
}
