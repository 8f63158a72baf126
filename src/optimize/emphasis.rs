//! How closely people look at each part of an avatar. An emphasis of 2 treats a part as if it were twice as large.

use super::draft::{DraftVertex, ModelDraft};
use crate::skeleton::HumanBone;

const HEAD_EMPHASIS: f32 = 2.5;
const HAND_EMPHASIS: f32 = 1.5;
/// A further factor for what essential morphs move: mostly the mouth and the eyelids.
pub(super) const FACE_EMPHASIS: f32 = 2.0;

/// If a joint is on the head or on a hand, returns that human bone and its emphasis.
pub(super) fn joint_emphasis(draft: &ModelDraft<'_>, joint: usize) -> Option<(HumanBone, f32)> {
    let nearest_human = draft.rig.nearest_human_bone(draft.data.joints[joint].bone)?;
    [nearest_human].into_iter().chain(nearest_human.ancestors()).find_map(|human| match human {
        HumanBone::Head => Some((human, HEAD_EMPHASIS)),
        HumanBone::LeftHand | HumanBone::RightHand => Some((human, HAND_EMPHASIS)),
        _ => None,
    })
}

/// The emphasis of a vertex's joints, blended by its skin weights, and raised if the vertex is on the face.
pub(super) fn vertex_emphasis(draft: &ModelDraft<'_>, vertex: &DraftVertex) -> f32 {
    let of_joint = |joint| joint_emphasis(draft, joint).map_or(1.0, |(_, emphasis)| emphasis);
    let blended: f32 = vertex.skin.influences().map(|(joint, weight)| weight * of_joint(joint)).sum();
    if draft.has_essential_morph(vertex) { FACE_EMPHASIS * blended } else { blended }
}
