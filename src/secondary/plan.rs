//! A model's springs, laid out for SIMD lanes.
//!
//! The bones that swing are cut into chains, and eight chains make a bundle, one in each lane. A row is the bundle's
//! bones at one depth, so each row hangs from the row before it. A chain that branches off another is in a later bundle.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use glam::{Quat, Vec3, Vec3A};

use super::{ColliderShape, LimitShape, Spring, SpringJoint, Springs};
use crate::math::affine_rows;
use crate::math::lanes::{LANES, LaneSet, Lanes, padded};
use crate::skeleton::Hierarchy;

/// A step keeps matrices in slots: these two, then the anchors, then the swinging bones that something else reads.
/// This one is the centre of a spring that has none.
pub(super) const IDENTITY_SLOT: u32 = 0;
/// The model's origin, which moves with the root.
pub(super) const ORIGIN_SLOT: u32 = 1;

/// One bone of each of a bundle's chains. Lanes past `count` repeat the last.
#[derive(Debug)]
pub(super) struct Row {
    /// Relative to the parent.
    pub rest: Lanes<12>,
    /// The point that is simulated, in the bone's frame, and its direction.
    pub tail: Lanes<3>,
    pub axis: Lanes<3>,
    pub gravity: Lanes<3>,
    pub stiffness: Lanes<1>,
    /// The share of its velocity that a step keeps.
    pub inertia: Lanes<1>,
    pub radius: Lanes<1>,
    pub bones: [u32; LANES],
    pub count: usize,
    /// The lanes that are spring joints. The others only carry what hangs from them.
    pub joints: LaneSet,
    /// The slot of the first lane, if a chain, a collider or a centre reads any of the row. The others' follow it.
    pub first_slot: Option<u32>,
    /// Colliders, each with the joints that it pushes. Every joint meets its own in the order that the file gave.
    pub colliders: Arc<[(u32, LaneSet)]>,
    /// Each a lane, what takes its limit's frame to its bone's, and the limit.
    pub limits: Vec<(usize, Quat, LimitShape)>,
}

#[derive(Debug)]
pub(super) struct Bundle {
    pub rows: Range<usize>,
    /// What each chain hangs from: its bone, and its slot.
    pub parents: [Option<u32>; LANES],
    pub parent_slots: [u32; LANES],
    /// The chains that have a centre, and each chain's centre's slot.
    pub centered: LaneSet,
    pub center_slots: [u32; LANES],
}

#[derive(Debug)]
pub(super) struct PlannedCollider {
    pub slot: u32,
    pub offset: Vec3A,
    pub shape: ColliderShape,
}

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
    /// The other bones that hang from a joint, parents first.
    pub(super) followers: Vec<u32>,
}

/// Bones that each hang from the one before, and have one centre and one list of colliders.
struct Chain {
    bones: Vec<u32>,
    /// The spring whose centre and colliders it has. `None` until it has a joint.
    spring: Option<usize>,
    /// How many chains it hangs from.
    generation: usize,
}

/// What each bone is to the springs.
struct Roles {
    /// A joint's spring and settings.
    joints: Vec<Option<(usize, SpringJoint)>>,
    /// Whether it is a joint or hangs from one.
    swings: Vec<bool>,
    /// Whether a step has to know its matrix.
    is_needed: Vec<bool>,
    /// The bones in the longest run of needed ones below it.
    depth_below: Vec<usize>,
}

impl Roles {
    fn new(springs: &Springs, read: impl Iterator<Item = u32>, hierarchy: &Hierarchy) -> Self {
        let count = hierarchy.len();
        let mut joints = vec![None; count];
        for (index, spring) in springs.springs.iter().enumerate() {
            for joint in spring.joints.iter().filter(|joint| Vec3A::from(joint.tail).try_normalize().is_some()) {
                joints[joint.bone as usize].get_or_insert((index, *joint));
            }
        }
        let order: Vec<u32> = hierarchy.parents_first().collect();
        let mut swings = vec![false; count];
        for &bone in &order {
            swings[bone as usize] =
                joints[bone as usize].is_some() || hierarchy.parent(bone).is_some_and(|parent| swings[parent as usize]);
        }
        let mut is_needed: Vec<bool> = joints.iter().map(Option::is_some).collect();
        for bone in read {
            is_needed[bone as usize] = true;
        }
        let mut depth_below = vec![0; count];
        for &bone in order.iter().rev().filter(|&&bone| swings[bone as usize]) {
            if let Some(parent) = hierarchy.parent(bone).filter(|_| is_needed[bone as usize]) {
                is_needed[parent as usize] = true;
                depth_below[parent as usize] = depth_below[parent as usize].max(depth_below[bone as usize] + 1);
            }
        }
        Self { joints, swings, is_needed, depth_below }
    }

    fn is_simulated(&self, bone: u32) -> bool {
        self.swings[bone as usize] && self.is_needed[bone as usize]
    }

    /// A chain goes on into its deepest child, so that the branches that are left are few and short.
    fn chains(&self, springs: &[Spring], hierarchy: &Hierarchy) -> Vec<Chain> {
        let spring_of = |bone: u32| self.joints[bone as usize].map(|joint| joint.0);
        let are_alike = |a: &Spring, b: &Spring| a.center == b.center && a.groups == b.groups;
        let mut chains = Vec::<Chain>::new();
        let mut chain_of: Vec<Option<usize>> = vec![None; hierarchy.len()];
        for first in hierarchy.parents_first().filter(|&bone| self.is_simulated(bone)) {
            if chain_of[first as usize].is_some() {
                continue;
            }
            let above = hierarchy.parent(first).and_then(|parent| chain_of[parent as usize]);
            let generation = above.map_or(0, |above| chains[above].generation + 1);
            let mut chain = Chain { bones: Vec::new(), spring: None, generation };
            let mut next = Some(first);
            while let Some(bone) = next {
                chain.bones.push(bone);
                chain.spring = chain.spring.or(spring_of(bone));
                chain_of[bone as usize] = Some(chains.len());
                let fits = |&child: &u32| {
                    chain
                        .spring
                        .zip(spring_of(child))
                        .is_none_or(|(a, b)| a == b || are_alike(&springs[a], &springs[b]))
                };
                let children = hierarchy.children(bone).filter(|&child| self.is_simulated(child)).filter(fits);
                next = children.max_by_key(|&child| self.depth_below[child as usize]);
            }
            chains.push(chain);
        }
        chains
    }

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
            if let Some((_, joint)) = self.joints[bone as usize].filter(|_| lane < bones.len()) {
                row.joints.insert(lane);
                row.tail.set(lane, joint.tail);
                row.axis.set(lane, Vec3A::from(joint.tail).normalize().into());
                row.gravity.set(lane, joint.gravity);
                row.stiffness.set(lane, [joint.stiffness]);
                row.inertia.set(lane, [1.0 - joint.drag.clamp(0.0, 1.0)]);
                row.radius.set(lane, [joint.radius]);
                row.limits.extend(
                    joint.limit.map(|limit| (lane, limit.frame(Vec3::from(joint.tail).normalize()), limit.shape)),
                );
            }
        }
        row
    }
}

impl SpringPlan {
    pub fn new(springs: &Springs, hierarchy: &Hierarchy) -> Self {
        let colliders_of = |spring: usize| {
            springs.springs[spring].groups.iter().flat_map(|&group| &springs.groups[group as usize]).copied()
        };
        // The rating counts only the colliders that some spring names.
        let named = Vec::from_iter(BTreeSet::from_iter((0..springs.springs.len()).flat_map(colliders_of)));
        let colliders = || named.iter().map(|&collider| &springs.colliders[collider as usize]);
        let read = || {
            let centers = springs.springs.iter().filter_map(|spring| spring.center);
            colliders().map(|collider| collider.bone).chain(centers)
        };
        let roles = Roles::new(springs, read(), hierarchy);
        let mut chains = roles.chains(&springs.springs, hierarchy);
        // The longest come first, so that a row's bones fill its first lanes.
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
        let groups: Vec<&[Chain]> = generations.flat_map(|generation| generation.chunks(LANES)).collect();
        let rows: Vec<_> = groups.iter().map(|chains| plan.add_rows(chains, &roles, hierarchy)).collect();
        let parents = chains.iter().filter_map(|chain| hierarchy.parent(chain.bones[0]));
        let slots = plan.assign_slots(read().chain(parents));

        for (chains, rows) in groups.into_iter().zip(rows) {
            let parents = padded(chains).map(|chain| hierarchy.parent(chain.bones[0]));
            let centers = padded(chains).map(|chain| springs.springs[chain.spring?].center);
            let mut centered = LaneSet::default();
            (0..LANES).filter(|&lane| centers[lane].is_some()).for_each(|lane| centered.insert(lane));
            let index_in_plan = |collider: u32| named.partition_point(|&other| other < collider) as u32;
            // Only a row's joints bring their colliders, so that a step costs what the rating counts.
            for alike in plan.rows[rows.clone()].chunk_by_mut(|a, b| a.joints == b.joints) {
                let lists = alike[0]
                    .joints
                    .lanes()
                    .map(|lane| (lane, chains[lane].spring.into_iter().flat_map(colliders_of).map(index_in_plan)));
                let colliders: Arc<[_]> = merge_in_order(lists).into();
                for row in alike {
                    row.colliders = colliders.clone();
                }
            }
            plan.bundles.push(Bundle {
                rows,
                parents,
                parent_slots: parents.map(|parent| parent.map_or(ORIGIN_SLOT, |bone| slots[bone as usize])),
                centered,
                center_slots: centers.map(|center| center.map_or(IDENTITY_SLOT, |bone| slots[bone as usize])),
            });
        }
        plan.colliders.extend(colliders().map(|collider| PlannedCollider {
            slot: slots[collider.bone as usize],
            offset: collider.offset.into(),
            shape: collider.shape,
        }));
        plan
    }

    fn add_rows(&mut self, chains: &[Chain], roles: &Roles, hierarchy: &Hierarchy) -> Range<usize> {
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

    /// Returns the slot of each bone that is an anchor or is `read`.
    fn assign_slots(&mut self, read: impl Iterator<Item = u32>) -> Vec<u32> {
        let mut slots = vec![IDENTITY_SLOT; self.lanes_by_bone.len()];
        for (slot, &bone) in (ORIGIN_SLOT + 1..).zip(&self.anchors) {
            slots[bone as usize] = slot;
        }
        self.slot_count = ORIGIN_SLOT as usize + 1 + self.anchors.len();
        for bone in read {
            let Some((row, lane)) = self.lanes_by_bone[bone as usize] else { continue };
            let first = *self.rows[row as usize].first_slot.get_or_insert_with(|| {
                self.slot_count += LANES;
                (self.slot_count - LANES) as u32
            });
            slots[bone as usize] = first + u32::from(lane);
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

/// One list that holds each lane's in order. Each round takes the least that any lane has next, for every lane
/// that has the same next, so lanes with equal lists share every entry.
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
