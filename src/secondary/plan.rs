//! A model's springs, laid out for SIMD lanes.
//!
//! The bones that swing are cut into chains, and eight chains make a bundle, one in each lane. A row is the bundle's
//! bones at one depth, so each row hangs from the row before it. A chain that branches off another is in a later
//! bundle.
//!
//! A step keeps the matrices that it reads in an array of slots: the identity, the model's origin, the anchors, and
//! then the rows that a chain, a collider or a centre reads. An anchor is a bone that springs read and do not move.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use glam::{Quat, Vec3, Vec3A};

use super::{ColliderShape, LimitShape, Spring, SpringJoint, Springs};
use crate::math::affine_rows;
use crate::math::lanes::{LANES, LaneSet, Lanes, padded};
use crate::skeleton::Hierarchy;

/// The slot that always holds the identity. A spring that has no centre uses it as one.
pub(super) const IDENTITY_SLOT: u32 = 0;
/// The slot of the model's origin, which moves with the root. The anchors' slots follow it.
pub(super) const ORIGIN_SLOT: u32 = 1;

/// One bone of each of a bundle's chains. Lanes past `count` repeat the last.
#[derive(Debug)]
pub(super) struct Row {
    /// Each bone's rest transform relative to its parent, as the rows of an affine matrix.
    pub rest: Lanes<12>,
    /// The point that is simulated, in the bone's frame.
    pub tail: Lanes<3>,
    /// The unit direction of `tail`.
    pub axis: Lanes<3>,
    pub gravity: Lanes<3>,
    pub stiffness: Lanes<1>,
    /// The fraction of the tail's velocity that a step keeps, which is 1 minus the drag.
    pub inertia: Lanes<1>,
    pub radius: Lanes<1>,
    pub bones: [u32; LANES],
    /// The number of lanes in use.
    pub count: usize,
    /// The lanes that are spring joints. The others only carry what hangs from them.
    pub joints: LaneSet,
    /// The slot of the first lane, if a chain, a collider or a centre reads any bone of the row. The other lanes' slots
    /// follow it.
    pub first_slot: Option<u32>,
    /// Indices into [`SpringPlan::colliders`], each with the lanes that it pushes. Each lane meets its colliders in the
    /// order that the file gave.
    pub colliders: Arc<[(u32, LaneSet)]>,
    /// For each joint that has a limit: its lane, the rotation from the limit's frame to the bone's, and the shape.
    pub limits: Vec<(usize, Quat, LimitShape)>,
}

/// Up to eight chains that are simulated together. Unused lanes repeat the last chain.
#[derive(Debug)]
pub(super) struct Bundle {
    /// The bundle's part of [`SpringPlan::rows`], from the top of the chains down.
    pub rows: Range<usize>,
    /// The bone that each chain hangs from, or `None` for a chain that starts at a root of the hierarchy.
    pub parents: [Option<u32>; LANES],
    pub parent_slots: [u32; LANES],
    /// The lanes whose chains have a centre.
    pub centered: LaneSet,
    pub center_slots: [u32; LANES],
}

/// A collider that some spring uses, with the slot of its bone.
#[derive(Debug)]
pub(super) struct PlannedCollider {
    pub slot: u32,
    pub offset: Vec3A,
    pub shape: ColliderShape,
}

/// Everything about a model's springs that is the same for each avatar.
#[derive(Debug, Default)]
pub(crate) struct SpringPlan {
    /// The bones that springs read and do not move.
    pub(super) anchors: Vec<u32>,
    pub(super) slot_count: usize,
    pub(super) bundles: Vec<Bundle>,
    pub(super) rows: Vec<Row>,
    pub(super) colliders: Vec<PlannedCollider>,
    /// For each bone that is in a row, that row and its lane.
    pub(super) lanes_by_bone: Vec<Option<(u32, u8)>>,
    /// The bones that hang from a joint and are in no row, parents first.
    pub(super) followers: Vec<u32>,
}

/// Bones that each hang from the one before, and have one centre and one list of colliders.
struct Chain {
    bones: Vec<u32>,
    /// The spring whose centre and colliders the chain uses. `None` until the chain has a joint.
    spring: Option<usize>,
    /// The number of chains above this one.
    generation: usize,
}

/// What each bone is to the springs. Every list is indexed by bone.
struct BoneRoles {
    /// For a spring joint, the index of its spring and its settings.
    joints: Vec<Option<(usize, SpringJoint)>>,
    /// Whether the bone is a joint or hangs from one.
    swings: Vec<bool>,
    /// Whether a step has to know the bone's matrix.
    is_needed: Vec<bool>,
    /// The length of the longest run of simulated bones below the bone.
    depth_below: Vec<usize>,
}

impl BoneRoles {
    /// `read_bones` are the bones of the colliders and the centres.
    fn new(springs: &Springs, read_bones: impl Iterator<Item = u32>, hierarchy: &Hierarchy) -> Self {
        let count = hierarchy.len();
        // A joint whose tail has no direction cannot swing. A bone that is in several springs belongs to the first.
        let mut joints = vec![None; count];
        for (index, spring) in springs.springs.iter().enumerate() {
            for joint in spring.joints.iter().filter(|joint| Vec3A::from(joint.tail).try_normalize().is_some()) {
                joints[joint.bone as usize].get_or_insert((index, *joint));
            }
        }
        let parents_first: Vec<u32> = hierarchy.parents_first().collect();
        let mut swings = vec![false; count];
        for &bone in &parents_first {
            swings[bone as usize] =
                joints[bone as usize].is_some() || hierarchy.parent(bone).is_some_and(|parent| swings[parent as usize]);
        }
        let mut is_needed: Vec<bool> = joints.iter().map(Option::is_some).collect();
        for bone in read_bones {
            is_needed[bone as usize] = true;
        }
        let mut depth_below = vec![0; count];
        // A swinging bone's matrix comes from its parent's, so the need passes up to the first bone that does not
        // swing.
        for &bone in parents_first.iter().rev() {
            if swings[bone as usize]
                && is_needed[bone as usize]
                && let Some(parent) = hierarchy.parent(bone)
            {
                is_needed[parent as usize] = true;
                depth_below[parent as usize] = depth_below[parent as usize].max(depth_below[bone as usize] + 1);
            }
        }
        Self { joints, swings, is_needed, depth_below }
    }

    fn is_simulated(&self, bone: u32) -> bool {
        self.swings[bone as usize] && self.is_needed[bone as usize]
    }

    /// Cuts the simulated bones into chains, parents first. A chain continues into its deepest child, so that the
    /// branches that are left are few and short.
    fn chains(&self, springs: &[Spring], hierarchy: &Hierarchy) -> Vec<Chain> {
        let spring_of = |bone: u32| self.joints[bone as usize].map(|(spring, _)| spring);
        let are_alike = |a: &Spring, b: &Spring| a.center == b.center && a.groups == b.groups;
        let mut chains = Vec::<Chain>::new();
        let mut chain_of: Vec<Option<usize>> = vec![None; hierarchy.len()];
        for first in hierarchy.parents_first().filter(|&bone| self.is_simulated(bone)) {
            if chain_of[first as usize].is_some() {
                continue;
            }
            let parent_chain = hierarchy.parent(first).and_then(|parent| chain_of[parent as usize]);
            let generation = parent_chain.map_or(0, |index| chains[index].generation + 1);
            let mut chain = Chain { bones: Vec::new(), spring: None, generation };
            let mut next = Some(first);
            while let Some(bone) = next {
                chain.bones.push(bone);
                chain.spring = chain.spring.or(spring_of(bone));
                chain_of[bone as usize] = Some(chains.len());
                let can_join = |&child: &u32| match (chain.spring, spring_of(child)) {
                    (Some(a), Some(b)) => a == b || are_alike(&springs[a], &springs[b]),
                    _ => true,
                };
                let children = hierarchy.children(bone).filter(|&child| self.is_simulated(child)).filter(can_join);
                next = children.max_by_key(|&child| self.depth_below[child as usize]);
            }
            chains.push(chain);
        }
        chains
    }

    /// Makes a row from up to eight bones.
    fn row(&self, bones: &[u32], hierarchy: &Hierarchy) -> Row {
        let mut row = Row {
            rest: Lanes::splat([0.0; 12]),
            tail: Lanes::splat([1.0, 0.0, 0.0]),
            axis: Lanes::splat([1.0, 0.0, 0.0]),
            gravity: Lanes::splat([0.0; 3]),
            stiffness: Lanes::splat([0.0]),
            inertia: Lanes::splat([0.0]),
            radius: Lanes::splat([0.0]),
            bones: padded(bones).map(|&bone| bone),
            count: bones.len(),
            joints: LaneSet::default(),
            first_slot: None,
            colliders: Arc::default(),
            limits: Vec::new(),
        };
        for (lane, bone) in row.bones.into_iter().enumerate() {
            row.rest.set(lane, affine_rows(&hierarchy.rest_transforms[bone as usize].affine()));
            if lane < row.count
                && let Some((_, joint)) = self.joints[bone as usize]
            {
                row.joints.insert(lane);
                row.tail.set(lane, joint.tail);
                row.axis.set(lane, Vec3A::from(joint.tail).normalize().into());
                row.gravity.set(lane, joint.gravity);
                row.stiffness.set(lane, [joint.stiffness]);
                row.inertia.set(lane, [1.0 - joint.drag.clamp(0.0, 1.0)]);
                row.radius.set(lane, [joint.radius]);
                if let Some(limit) = joint.limit {
                    row.limits.push((lane, limit.frame(Vec3::from(joint.tail).normalize()), limit.shape));
                }
            }
        }
        row
    }
}

impl Bundle {
    /// `slots` gives the slot of each bone that a chain hangs from or has as its centre.
    fn new(rows: Range<usize>, chains: &[Chain], springs: &Springs, hierarchy: &Hierarchy, slots: &[u32]) -> Self {
        let parents = padded(chains).map(|chain| hierarchy.parent(chain.bones[0]));
        let centers = padded(chains).map(|chain| springs.springs[chain.spring?].center);
        let mut centered = LaneSet::default();
        for (lane, center) in centers.iter().enumerate() {
            if center.is_some() {
                centered.insert(lane);
            }
        }
        Self {
            rows,
            parents,
            parent_slots: parents.map(|parent| parent.map_or(ORIGIN_SLOT, |bone| slots[bone as usize])),
            centered,
            center_slots: centers.map(|center| center.map_or(IDENTITY_SLOT, |bone| slots[bone as usize])),
        }
    }
}

impl SpringPlan {
    pub fn new(springs: &Springs, hierarchy: &Hierarchy) -> Self {
        // Only the colliders that some spring uses are planned, since the rating counts only those.
        let used_colliders: BTreeSet<u32> =
            (0..springs.springs.len()).flat_map(|spring| colliders_of(springs, spring)).collect();
        let used_colliders = Vec::from_iter(used_colliders);
        let colliders = || used_colliders.iter().map(|&collider| &springs.colliders[collider as usize]);
        let read_bones = || {
            let centers = springs.springs.iter().filter_map(|spring| spring.center);
            colliders().map(|collider| collider.bone).chain(centers)
        };
        let roles = BoneRoles::new(springs, read_bones(), hierarchy);
        let mut chains = roles.chains(&springs.springs, hierarchy);
        // Within a generation the longest chains come first, so that a row's bones fill its first lanes.
        chains.sort_by_key(|chain| (chain.generation, Reverse(chain.bones.len()), chain.spring));

        let is_anchor = |&bone: &u32| roles.is_needed[bone as usize] && !roles.swings[bone as usize];
        let is_follower = |&bone: &u32| roles.swings[bone as usize] && !roles.is_needed[bone as usize];
        let mut plan = Self {
            anchors: hierarchy.parents_first().filter(is_anchor).collect(),
            followers: hierarchy.parents_first().filter(is_follower).collect(),
            lanes_by_bone: vec![None; hierarchy.len()],
            ..Self::default()
        };
        let generations = chains.chunk_by(|a, b| a.generation == b.generation);
        let bundles: Vec<&[Chain]> = generations.flat_map(|generation| generation.chunks(LANES)).collect();
        let bundle_rows: Vec<_> = bundles.iter().map(|chains| plan.add_rows(chains, &roles, hierarchy)).collect();
        let parents = chains.iter().filter_map(|chain| hierarchy.parent(chain.bones[0]));
        let slots = plan.assign_slots(read_bones().chain(parents));

        for (chains, rows) in bundles.into_iter().zip(bundle_rows) {
            assign_colliders(&mut plan.rows[rows.clone()], chains, springs, &used_colliders);
            plan.bundles.push(Bundle::new(rows, chains, springs, hierarchy, &slots));
        }
        plan.colliders.extend(colliders().map(|collider| PlannedCollider {
            slot: slots[collider.bone as usize],
            offset: collider.offset.into(),
            shape: collider.shape,
        }));
        plan
    }

    /// Appends the rows of a bundle whose chains are sorted longest first, and returns their range.
    fn add_rows(&mut self, chains: &[Chain], roles: &BoneRoles, hierarchy: &Hierarchy) -> Range<usize> {
        let start = self.rows.len();
        for depth in 0..chains[0].bones.len() {
            let bones: Vec<u32> = chains.iter().map_while(|chain| chain.bones.get(depth).copied()).collect();
            for (lane, &bone) in (0..).zip(&bones) {
                self.lanes_by_bone[bone as usize] = Some((self.rows.len() as u32, lane));
            }
            self.rows.push(roles.row(&bones, hierarchy));
        }
        start..self.rows.len()
    }

    /// Gives slots to the anchors and to the rows of `read_bones`. Returns the slot of each of those bones, by bone.
    fn assign_slots(&mut self, read_bones: impl Iterator<Item = u32>) -> Vec<u32> {
        let mut slots = vec![IDENTITY_SLOT; self.lanes_by_bone.len()];
        for (slot, &bone) in (ORIGIN_SLOT + 1..).zip(&self.anchors) {
            slots[bone as usize] = slot;
        }
        self.slot_count = ORIGIN_SLOT as usize + 1 + self.anchors.len();
        for bone in read_bones {
            let Some((row, lane)) = self.lanes_by_bone[bone as usize] else { continue };
            let first_slot = *self.rows[row as usize].first_slot.get_or_insert_with(|| {
                self.slot_count += LANES;
                (self.slot_count - LANES) as u32
            });
            slots[bone as usize] = first_slot + u32::from(lane);
        }
        slots
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// The row and the lane of a bone that is a spring joint.
    pub(super) fn joint_lane(&self, bone: u32) -> Option<(usize, usize)> {
        let (row, lane) = self.lanes_by_bone[bone as usize].map(|(row, lane)| (row as usize, usize::from(lane)))?;
        self.rows[row].joints.lanes().any(|joint| joint == lane).then_some((row, lane))
    }

    pub fn is_joint(&self, bone: u32) -> bool {
        self.joint_lane(bone).is_some()
    }

    /// The bones whose matrices the springs write, parents first.
    pub fn moved_bones(&self) -> Vec<u32> {
        self.rows.iter().flat_map(|row| &row.bones[..row.count]).copied().collect()
    }
}

/// A spring's colliders in the file's order, as indices into [`Springs::colliders`].
fn colliders_of(springs: &Springs, spring: usize) -> impl Iterator<Item = u32> {
    springs.springs[spring].groups.iter().flat_map(|&group| &springs.groups[group as usize]).copied()
}

/// Fills in [`Row::colliders`] for one bundle's rows. `used_colliders` lists the plan's colliders in rising order, as
/// indices into [`Springs::colliders`].
fn assign_colliders(rows: &mut [Row], chains: &[Chain], springs: &Springs, used_colliders: &[u32]) {
    let index_in_plan = |collider: u32| used_colliders.partition_point(|&other| other < collider) as u32;
    let lane_colliders = |lane: usize| {
        chains[lane].spring.into_iter().flat_map(|spring| colliders_of(springs, spring)).map(index_in_plan)
    };
    // Only a row's joints bring their colliders, so that a step costs what the rating counts. Consecutive rows that
    // have joints in the same lanes share one list.
    for run in rows.chunk_by_mut(|a, b| a.joints == b.joints) {
        let lists = run[0].joints.lanes().map(|lane| (lane, lane_colliders(lane)));
        let colliders: Arc<[_]> = merge_in_order(lists).into();
        for row in run {
            row.colliders = colliders.clone();
        }
    }
}

/// Merges each lane's list of colliders into one list that keeps every lane's order.
///
/// Each round takes the lowest collider that any lane has next, for all the lanes that have it next. So lanes with
/// equal lists share every entry.
fn merge_in_order(lists: impl Iterator<Item = (usize, impl Iterator<Item = u32>)>) -> Vec<(u32, LaneSet)> {
    let mut lists: Vec<_> = lists.map(|(lane, list)| (lane, list.peekable())).collect();
    let mut merged = Vec::new();
    while let Some(collider) = lists.iter_mut().filter_map(|(_, list)| list.peek().copied()).min() {
        let mut lanes = LaneSet::default();
        for (lane, list) in &mut lists {
            if list.next_if_eq(&collider).is_some() {
                lanes.insert(*lane);
            }
        }
        merged.push((collider, lanes));
    }
    merged
}
