//! A clip at one instant, on its own rig or on another humanoid.

use super::{Clip, Target};
use crate::math::Transform;
use crate::mesh::span;
use crate::skeleton::{HumanBone, HumanPose, Humanoid, Rig};

/// Replaces what the clip animates among its own rig's local transforms.
pub(crate) fn pose_own_rig(clip: &Clip, time: f32, locals: &mut [Transform]) {
    let of_bones =
        |target| Some(target).filter(|target| !matches!(target, &&Target::Morphs(_) | &&Target::Expression(_)));
    for (target, at) in clip.sample(time, of_bones) {
        match *target {
            Target::Translation(bone) => locals[bone as usize].translation = at.numbers(),
            Target::Rotation(bone) => locals[bone as usize].rotation = at.rotation().into(),
            Target::Scale(bone) => locals[bone as usize].scale = at.numbers(),
            _ => {}
        }
    }
}

/// Replaces what the clip animates among its own model's morph weights.
pub(crate) fn morph_weights(clip: &Clip, time: f32, weights: &mut [f32]) {
    for (run, at) in clip.sample(time, |target| if let Target::Morphs(run) = target { Some(span(run)) } else { None }) {
        weights[run].iter_mut().enumerate().for_each(|(place, weight)| *weight = at.number(place));
    }
}

/// The pose that a clip of `source` gives `target`. `None` if the source is no humanoid.
pub(crate) fn retarget(
    clip: &Clip,
    time: f32,
    source: &Rig,
    target: &Humanoid,
    scratch: &mut Vec<Transform>,
) -> Option<HumanPose> {
    let (performer, hips, hierarchy) = (source.humanoid.as_ref()?, source.map.get(HumanBone::Hips)?, &source.hierarchy);
    scratch.clear();
    scratch.extend(hierarchy.bones.iter().map(|bone| bone.rest));
    pose_own_rig(clip, time, scratch);
    let mut pose = performer.extract(hierarchy, scratch);
    let moves_hips = clip.tracks.iter().any(|track| match track.target {
        Target::Translation(bone) => bone == hips || hierarchy.is_below(hips, bone),
        _ => false,
    });
    pose.hips = if moves_hips { target.hips_from(performer, pose.hips) } else { target.positions[HumanBone::Hips] };
    Some(pose)
}
