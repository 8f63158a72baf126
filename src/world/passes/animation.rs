//! The first pose of a frame: from a clip, a graph, the host's animator or packets.

use glam::{Quat, Vec3};

use crate::animation::{GraphPlayer, STANDARD_LEG};
use crate::model::Model;
use crate::replication::hips_units;
use crate::skeleton::{AvatarPose, HumanBone, HumanPose};
use crate::world::inputs::AvatarInputs;
use crate::world::inputs::source::{GraphSource, Source, given_hips};
use crate::world::schedule::Schedule;

/// Metres a second. A faster move of the root, as to a spawn point, is no walk.
const MAX_SPEED: f32 = 60.0;

/// Lets time pass for a graph, or for packets, which then set the root. `facing` is the tracked body's heading.
pub(in crate::world) fn advance(inputs: &mut AvatarInputs, graph: Option<&mut GraphPlayer>, facing: f32, dt: f32) {
    let humanoid = inputs.model.0.rig.humanoid.as_ref();
    match (&mut inputs.source, graph) {
        (Source::Graph(source), Some(player)) => {
            let leg = humanoid.map_or(STANDARD_LEG, |humanoid| humanoid.build.leg) * inputs.tracking.scale(humanoid);
            if dt > 0.0 {
                follow_root(source, inputs.root.quat(), facing, STANDARD_LEG / leg / dt);
            }
            player.advance(dt, &mut source.parameters, leg);
        }
        (Source::Packets(packets), _) => {
            packets.receiver.advance(dt);
            packets.placement = packets.receiver.placement();
            inputs.root = packets.root(inputs.origin);
        }
        _ => {}
    }
}

/// Sets the parameters of motion from how far the root has walked. `to_speed` turns metres into their unit.
fn follow_root(source: &mut GraphSource, root_rotation: Quat, facing: f32, to_speed: f32) {
    let walked = std::mem::take(&mut source.walked);
    if !source.follows_root {
        return;
    }
    let mut velocity = Vec3::ZERO;
    if walked != Vec3::ZERO {
        velocity = (root_rotation * Quat::from_rotation_y(facing)).inverse() * walked * to_speed;
    }
    let velocity = if velocity.length() < MAX_SPEED { velocity.with_y(0.0) } else { Vec3::ZERO };
    for (parameter, value) in [velocity.length(), velocity.x, velocity.z].into_iter().enumerate() {
        source.parameters.set(parameter, value);
    }
}

/// Stops decoding the bodies in packets, until [`sample`] is called again. There is then nothing to cross-fade from.
pub(in crate::world) fn skip(inputs: &mut AvatarInputs) {
    if let Source::Packets(packets) = &mut inputs.source {
        packets.receiver.keep_body(false);
    }
    if let Some(actions) = &mut inputs.actions {
        actions.forget_poses();
    }
}

/// Starts the frame's pose.
pub(in crate::world) fn sample(
    model: &Model,
    schedule: &Schedule,
    source: &mut Source,
    graph: Option<&mut GraphPlayer>,
    pose: &mut AvatarPose,
) {
    let (rig, plan) = (&model.0.rig, &schedule.body);
    if let Source::Packets(packets) = source {
        packets.receiver.keep_body(true);
    }
    match (source, graph, &rig.humanoid) {
        (Source::Clip(clip), ..) => {
            let (player, instant) = clip.open();
            player.pose(instant, rig, pose);
        }
        (Source::Graph(_), Some(player), _) => player.pose(rig, plan.dt.is_some(), pose),
        (Source::Host(locals), ..) => pose.start_locals(rig).copy_from_slice(locals),
        (Source::Humanoid(given), _, Some(humanoid)) => {
            *pose.start_human() = HumanPose { hips: given_hips(given, humanoid, schedule.placement.scale), ..**given }
        }
        (Source::Packets(packets), _, Some(humanoid)) => {
            let human = pose.start_human();
            human.hips = humanoid.positions[HumanBone::Hips] + packets.placement.hips * hips_units(humanoid);
            human.stretch = packets.receiver.stretch(humanoid);
            packets.receiver.rotations(&mut human.rotations);
        }
        (Source::Rest, _, Some(humanoid)) if plan.is_tracked => *pose.start_human() = humanoid.t_pose(),
        _ => _ = pose.start_locals(rig),
    }
}
