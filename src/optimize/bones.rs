//! Fitting bones, spring joints and nodes into their budgets.
//!
//! One bone at a time gives its vertices to the next above it that moves, the cheapest first. A spring's bone also leaves
//! its chain, whose joint before it grows longer, so chains thin out evenly before any goes stiff.

use glam::{Affine3A, Vec3A};

use super::draft::{Draft, JointList, retain_marked};
use super::limits::Limits;
use super::optimizer::Optimizer;
use crate::animation::Target;
use crate::error::Result;
use crate::math::{affine_from_rows, affine_rows, bounded};
use crate::mesh::strongest_influences;
use crate::model::ModelData;
use crate::skeleton::{Hierarchy, HumanBone, Joint};

// What merging a bone costs for each vertex that it moves, where a joint in the middle of a spring's chain costs 1.
/// The whole chain goes stiff.
const CHAIN_START_COST: f32 = 4.0;
/// A clip or a constraint no longer shows.
const DRIVEN_COST: f32 = 8.0;
/// It is the last resort.
const FINGER_COST: f32 = 1e4;
/// A joint's tail that is this near to a bone, as a fraction of its length, points at it.
const TAIL_TOLERANCE: f32 = 0.05;

/// What moves a bone relative to its parent.
#[derive(Clone, Copy, PartialEq)]
enum Motion {
    None,
    /// With its tail in model space.
    Spring(Vec3A),
    /// A clip or a constraint.
    Driven,
    /// Or a toe.
    Finger,
    /// Any other human bone. It is never merged.
    Body,
}

fn motions(draft: &Draft<'_>) -> Vec<Motion> {
    let (data, rest) = (&draft.data, &draft.rig.hierarchy.rest);
    let mut motions = vec![Motion::None; rest.len()];
    let animated = data.clips.iter().flat_map(|clip| &clip.tracks).filter_map(|track| track.target.bone());
    for bone in animated.chain(data.constraints.iter().map(|constraint| constraint.bone)) {
        motions[bone as usize] = Motion::Driven;
    }
    for joint in data.springs.springs.iter().flat_map(|spring| &spring.joints) {
        motions[joint.bone as usize] = Motion::Spring(rest[joint.bone as usize].transform_point3a(joint.tail.into()));
    }
    for (human, bone) in draft.rig.map.entries() {
        let is_toe = matches!(human, HumanBone::LeftToes | HumanBone::RightToes);
        let is_minor = is_toe || HumanBone::FINGERS.contains(&(human as usize));
        motions[bone as usize] = if is_minor { Motion::Finger } else { Motion::Body };
    }
    motions
}

/// For each bone, the sum of its vertices' weights.
fn masses(draft: &Draft<'_>) -> Vec<f32> {
    let mut masses = vec![0.0; draft.rig.hierarchy.len()];
    for (joint, weight) in draft.vertices.iter().flat_map(|vertex| vertex.skin.influences()) {
        masses[draft.data.joints[joint].bone as usize] += weight;
    }
    masses
}

/// The same, with all that hangs from each.
pub(super) fn subtree_masses(draft: &Draft<'_>) -> Vec<f32> {
    let (mut masses, hierarchy) = (masses(draft), &draft.rig.hierarchy);
    for bone in hierarchy.parents_first().collect::<Vec<_>>().into_iter().rev() {
        if let Some(parent) = hierarchy.parent(bone) {
            masses[parent as usize] += masses[bone as usize];
        }
    }
    masses
}

struct Merger<'a> {
    hierarchy: &'a Hierarchy,
    motions: Vec<Motion>,
    masses: Vec<f32>,
    subtree_masses: Vec<f32>,
    /// For each bone, the one that it has given its vertices to.
    heirs: Vec<Option<u32>>,
}

/// The merging of one bone into another.
#[derive(Clone, Copy)]
struct Merge {
    bone: u32,
    heir: u32,
    cost: f32,
}

impl Merger<'_> {
    fn is_spring(&self, bone: usize) -> bool {
        matches!(self.motions[bone], Motion::Spring(_))
    }

    fn bone_count(&self) -> usize {
        self.masses.iter().filter(|&&mass| mass > 0.0).count()
    }

    fn spring_count(&self) -> usize {
        (0..self.motions.len()).filter(|&bone| self.is_spring(bone)).count()
    }

    /// The nodes that cannot be dropped, given those that something other than skin and springs needs.
    fn node_count(&self, is_needed: &[bool]) -> usize {
        let is_used = |bone: usize| is_needed[bone] || self.masses[bone] > 0.0 || self.is_spring(bone);
        with_ancestors((0..is_needed.len()).map(is_used).collect(), self.hierarchy).iter().filter(|&&is| is).count()
    }

    /// Among the bones that `helps` to be rid of.
    fn cheapest(&self, helps: impl Fn(usize) -> bool) -> Option<Merge> {
        // For each bone, the nearest at or above it that has vertices or moves, or else its root.
        let mut anchors = vec![0; self.masses.len()];
        let mut cheapest: Option<Merge> = None;
        // It stands for the model's origin, as the parent of the later roots.
        let mut fixed_root = None;
        for bone in self.hierarchy.parents_first() {
            let index = bone as usize;
            let heir = self.hierarchy.parent(bone).map(|parent| anchors[parent as usize]).or(fixed_root);
            if heir.is_none() && self.motions[index] == Motion::None {
                fixed_root = Some(bone);
            }
            let is_anchor = self.masses[index] > 0.0 || self.motions[index] != Motion::None;
            anchors[index] = heir.filter(|_| !is_anchor).unwrap_or(bone);
            if let Some(heir) = heir.filter(|_| helps(index))
                && let Some(cost) = self.cost(index, heir as usize)
                && cheapest.is_none_or(|cheapest| cost < cheapest.cost)
            {
                cheapest = Some(Merge { bone, heir, cost });
            }
        }
        cheapest
    }

    fn cost(&self, bone: usize, heir: usize) -> Option<f32> {
        // A bone that is scaled to nothing cannot carry vertices.
        self.hierarchy.joint_at_rest(heir as u32)?;
        match self.motions[bone] {
            Motion::None => Some(0.0),
            Motion::Spring(_) if self.is_spring(heir) => Some(self.masses[bone] + self.masses[heir]),
            Motion::Spring(_) => Some(CHAIN_START_COST * self.subtree_masses[bone]),
            Motion::Driven => Some(DRIVEN_COST * self.masses[bone]),
            Motion::Finger => Some(FINGER_COST * self.subtree_masses[bone]),
            Motion::Body => None,
        }
    }

    fn apply(&mut self, Merge { bone, heir, .. }: Merge) {
        let (index, heir_index) = (bone as usize, heir as usize);
        self.masses[heir_index] += std::mem::take(&mut self.masses[index]);
        self.heirs[index] = Some(heir);
        if let Motion::Spring(tail) = self.motions[index] {
            self.motions[index] = Motion::None;
            let [position, heir_position] = [index, heir_index].map(|bone| self.hierarchy.rest[bone].translation);
            if let Motion::Spring(heir_tail) = &mut self.motions[heir_index]
                && heir_tail.distance(position) <= TAIL_TOLERANCE * heir_tail.distance(heir_position)
            {
                *heir_tail = tail;
            }
        }
    }

    /// The bone that has a bone's vertices in the end.
    fn last_heir(&self, bone: u32) -> u32 {
        std::iter::successors(Some(bone), |&bone| self.heirs[bone as usize]).last().unwrap_or(bone)
    }
}

/// Also drops the joints that move no vertex.
pub(super) fn merge(draft: &mut Draft<'_>, limits: &Limits, optimizer: &mut Optimizer<'_>) -> Result<()> {
    let hierarchy = &draft.rig.hierarchy;
    let mut merger = Merger {
        hierarchy,
        motions: motions(draft),
        masses: masses(draft),
        subtree_masses: subtree_masses(draft),
        heirs: vec![None; hierarchy.len()],
    };
    let is_needed = needed_by_rig(&draft.data);
    let (spring_joints, motions, masses) = (merger.spring_count(), merger.motions.clone(), merger.masses.clone());
    loop {
        let has_excess_nodes = hierarchy.len() > limits.nodes && merger.node_count(&is_needed) > limits.nodes;
        let needs_fewer_bones = has_excess_nodes || merger.bone_count() > limits.bones;
        let needs_fewer_springs = has_excess_nodes || merger.spring_count() > limits.spring_joints;
        let helps = |bone: usize| {
            (needs_fewer_bones && merger.masses[bone] > 0.0) || (needs_fewer_springs && merger.is_spring(bone))
        };
        let Some(merge) = merger.cheapest(helps) else { break };
        merger.apply(merge);
        optimizer.check_in()?;
    }
    let merged = (0..masses.len()).filter(|&bone| masses[bone] > 0.0 && merger.masses[bone] == 0.0);
    let count = |kinds: &[Motion]| merged.clone().filter(|&bone| kinds.contains(&motions[bone])).count();
    let (fixed_bones, moving_bones) = (count(&[Motion::None]), count(&[Motion::Driven, Motion::Finger]));
    let listed = draft.data.joints.iter().map(|joint| joint.bone).collect::<std::collections::BTreeSet<_>>().len();
    optimizer.note_saving("bones that move no vertex", listed, masses.iter().filter(|&&mass| mass > 0.0).count());
    if fixed_bones > 0 {
        optimizer.savings.push(format!("bones that moved as their parents do: {fixed_bones}"));
    }
    optimizer.note_loss("spring joints", spring_joints, merger.spring_count());
    if moving_bones > 0 {
        optimizer
            .losses
            .push(format!("the motion of the smallest bones, which now follow their parents: {moving_bones}"));
    }
    thin_springs(&mut draft.data, &merger);
    rebind(draft, &merger)
}

fn thin_springs(data: &mut ModelData, merger: &Merger<'_>) {
    for spring in &mut data.springs.springs {
        spring.joints.retain_mut(|joint| {
            let bone = joint.bone as usize;
            let rest = merger.hierarchy.rest[bone];
            match merger.motions[bone] {
                Motion::Spring(tail) if tail != rest.transform_point3a(joint.tail.into()) => {
                    let local: [f32; 3] = rest.inverse().transform_point3a(tail).into();
                    joint.tail = if bounded(&local) { local } else { joint.tail };
                    true
                }
                motion => motion != Motion::None,
            }
        });
    }
    data.springs.springs.retain(|spring| !spring.joints.is_empty());
}

fn rebind(draft: &mut Draft<'_>, merger: &Merger<'_>) -> Result<()> {
    if draft.vertices.is_empty() {
        return Ok(());
    }
    let rest = &merger.hierarchy.rest;
    let mut joints = JointList::new(draft.rig, draft.height);
    let mut new_joints = vec![None; draft.data.joints.len()];
    for vertex in &mut draft.vertices {
        let mut renumber = |joint: usize| {
            let Joint { bone, inverse_bind } = draft.data.joints[joint];
            *new_joints[joint].get_or_insert_with(|| {
                let heir = merger.last_heir(bone);
                let to_heir =
                    if heir == bone { Affine3A::IDENTITY } else { rest[heir as usize].inverse() * rest[bone as usize] };
                let matrix = to_heir * affine_from_rows(&inverse_bind);
                if bounded(&affine_rows(&matrix)) {
                    joints.find_or_add(heir, matrix)
                } else {
                    joints.find_or_add(bone, affine_from_rows(&inverse_bind))
                }
            })
        };
        let mut influences: Vec<_> =
            vertex.skin.influences().map(|(joint, weight)| (renumber(joint), weight)).collect();
        (vertex.skin.bone_indices, vertex.skin.bone_weights) = strongest_influences(&mut influences);
    }
    draft.data.joints = joints.finish()?;
    Ok(())
}

/// For each bone, whether the humanoid, a constraint, a collider or a spring's centre names it.
fn needed_by_rig(data: &ModelData) -> Vec<bool> {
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

fn with_ancestors(mut is_marked: Vec<bool>, hierarchy: &Hierarchy) -> Vec<bool> {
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

/// Drops nodes that nothing uses, the deepest and last first, but only until it fits: a host may hang things on them.
pub(super) fn drop_nodes(data: &mut ModelData, hierarchy: &Hierarchy, max_nodes: usize, optimizer: &mut Optimizer<'_>) {
    if data.bones.len() <= max_nodes {
        return;
    }
    let mut is_used = needed_by_rig(data);
    let springs = data.springs.springs.iter().flat_map(|spring| &spring.joints).map(|joint| joint.bone);
    for bone in data.joints.iter().map(|joint| joint.bone).chain(springs) {
        is_used[bone as usize] = true;
    }
    let mut is_kept = with_ancestors(is_used, hierarchy);
    let room = max_nodes.saturating_sub(is_kept.iter().filter(|&&is_kept| is_kept).count());
    let spared: Vec<u32> = hierarchy.parents_first().filter(|&bone| !is_kept[bone as usize]).take(room).collect();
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

/// All but those in clips.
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
