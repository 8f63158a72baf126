//! An avatar that a calibrated user drives with a headset and controllers. This file has what its tests share.

mod arms;
mod calibration;
mod floor;
mod trailers;
mod view;

use aether_avatar::HumanBone::*;
use aether_avatar::*;
use glam::Vec3;

use crate::support::*;

/// The default config, with one switch turned off.
fn without(switch: impl Fn(&mut BodyConfig) -> &mut bool) -> BodyConfig {
    let mut config = BodyConfig::default();
    *switch(&mut config) = false;
    config
}

/// The positions of the left shoulder, elbow and wrist.
fn left_arm(solo: &mut Solo) -> [Vec3; 3] {
    [LeftUpperArm, LeftLowerArm, LeftHand].map(|bone| solo.position(bone))
}

/// The position of the left palm.
fn palm(solo: &mut Solo) -> Vec3 {
    solo.position(LeftHand).lerp(solo.position(LeftMiddleProximal), 0.75)
}

/// The height of the lowest vertex on a human bone, which leaves out those that springs swing.
fn lowest_vertex(solo: &mut Solo) -> f32 {
    let model = solo.avatar().model().clone();
    let human_bones: Vec<_> = HumanBone::ALL.iter().filter_map(|&bone| model.human_bone(bone)).collect();
    let is_firm = |vertex: &SkinVertex| {
        human_bones.contains(&(model.joints()[usize::from(vertex.bone_indices[0])].bone as usize))
    };
    let heights = solo.vertices().into_iter().zip(model.vertices()).filter(|(_, vertex)| is_firm(vertex));
    heights.map(|(vertex, _)| vertex.position[1]).fold(f32::MAX, f32::min)
}
