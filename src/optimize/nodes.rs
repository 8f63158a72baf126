//! Dropping nodes (entries of `ModelData::bones`) that nothing uses, to fit the budget of nodes.

use super::indexing::retain_marked;
use super::optimizer::Optimizer;
use crate::animation::Target;
use crate::model::ModelData;
use crate::skeleton::Hierarchy;

/// For each bone, whether the humanoid, a constraint, a collider or a spring's centre refers to it.
pub(super) fn needed_by_rig(data: &ModelData) -> Vec<bool> {
    let humans = data.humanoid.iter().flat_map(|map| map.entries()).map(|(_, bone)| bone);
    let constraints = data.constraints.iter().flat_map(|constraint| [constraint.bone, constraint.source]);
    let colliders = data.springs.colliders.iter().map(|collider| collider.bone);
    let centers = data.springs.springs.iter().filter_map(|spring| spring.center);
    let mut is_needed = vec![false; data.bones.len()];
    for bone in humans.chain(constraints).chain(colliders).chain(centers) {
        is_needed[bone as usize] = true;
    }
    is_needed
}

/// Also marks every ancestor of each marked bone.
pub(super) fn with_ancestors(mut is_marked: Vec<bool>, hierarchy: &Hierarchy) -> Vec<bool> {
    for bone in 0..is_marked.len() {
        if is_marked[bone] {
            for ancestor in hierarchy.ancestors(bone as u32) {
                if std::mem::replace(&mut is_marked[ancestor as usize], true) {
                    break;
                }
            }
        }
    }
    is_marked
}

/// Drops unused nodes, the last in hierarchy order first. It stops at `max_nodes`, since a host may attach things to
/// nodes that the model itself does not use.
pub(super) fn drop_unused(
    data: &mut ModelData,
    hierarchy: &Hierarchy,
    max_nodes: usize,
    optimizer: &mut Optimizer<'_>,
) {
    if data.bones.len() <= max_nodes {
        return;
    }
    let mut is_used = needed_by_rig(data);
    let springs = data.springs.springs.iter().flat_map(|spring| &spring.joints).map(|joint| joint.bone);
    for bone in data.joints.iter().map(|joint| joint.bone).chain(springs) {
        is_used[bone as usize] = true;
    }
    let mut is_kept = with_ancestors(is_used, hierarchy);
    let spare_count = max_nodes.saturating_sub(is_kept.iter().filter(|&&is_kept| is_kept).count());
    let spared: Vec<u32> =
        hierarchy.parents_first().filter(|&bone| !is_kept[bone as usize]).take(spare_count).collect();
    for bone in spared {
        is_kept[bone as usize] = true;
    }

    let new_bones = retain_marked(&mut data.bones, &is_kept);
    optimizer.note_loss("nodes that nothing used", is_kept.len(), data.bones.len());
    for bone in bone_references(data) {
        *bone = new_bones[*bone as usize].unwrap_or_default();
    }
    for clip in &mut data.clips {
        *clip = clip.retargeted(|target| match *target {
            Target::Translation(bone) => new_bones[bone as usize].map(Target::Translation),
            Target::Rotation(bone) => new_bones[bone as usize].map(Target::Rotation),
            Target::Scale(bone) => new_bones[bone as usize].map(Target::Scale),
            _ => Some(target.clone()),
        });
    }
}

/// Every bone index in the data, except those in clips.
fn bone_references(data: &mut ModelData) -> Vec<&mut u32> {
    let mut references: Vec<&mut u32> = data.bones.iter_mut().filter_map(|bone| bone.parent.as_mut()).collect();
    references.extend(data.joints.iter_mut().map(|joint| &mut joint.bone));
    references.extend(data.humanoid.iter_mut().flat_map(|map| map.0.0.iter_mut().flatten()));
    references
        .extend(data.constraints.iter_mut().flat_map(|constraint| [&mut constraint.bone, &mut constraint.source]));
    references.extend(data.springs.colliders.iter_mut().map(|collider| &mut collider.bone));
    for spring in &mut data.springs.springs {
        references.extend(spring.joints.iter_mut().map(|joint| &mut joint.bone).chain(&mut spring.center));
    }
    references
}
