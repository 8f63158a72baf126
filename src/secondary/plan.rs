//! A model's springs, laid out for simulation.

use std::collections::BTreeSet;

use glam::Vec3A;

use super::{ColliderShape, Spring, SpringJoint, Springs};
use crate::skeleton::Hierarchy;

/// A bone at or below a spring joint, whose matrix the simulation has to work out.
#[derive(Debug)]
pub(super) struct Link {
    pub bone: u32,
    /// A slot.
    pub parent: usize,
    pub joint: Option<PlannedJoint>,
}

#[derive(Debug)]
pub(super) struct PlannedJoint {
    pub settings: SpringJoint,
    /// The unit direction of the tail in the bone's frame.
    pub axis: Vec3A,
    /// Its spring's index.
    pub spring: usize,
    /// A slot.
    pub center: Option<usize>,
}

/// Matrices are kept in slots: the model's origin, then the anchors, then the links.
#[derive(Debug, Default)]
pub(crate) struct SpringPlan {
    /// The bones that springs need and do not move. `None` is the model's origin.
    pub(super) anchors: Vec<Option<u32>>,
    /// Parents first.
    pub(super) links: Vec<Link>,
    /// Each collider's slot, offset and shape.
    pub(super) colliders: Vec<(usize, Vec3A, ColliderShape)>,
    /// For each spring, its colliders.
    pub(super) obstacles: Vec<Vec<u32>>,
    /// The joints that hang from no other.
    pub(super) tops: Vec<u32>,
}

impl SpringPlan {
    pub fn new<'a>(springs: &'a Springs, hierarchy: &Hierarchy) -> Self {
        let mut joints = vec![None; hierarchy.len()];
        for (index, spring) in springs.springs.iter().enumerate() {
            for joint in spring.joints.iter().filter(|joint| Vec3A::from(joint.tail).try_normalize().is_some()) {
                joints[joint.bone as usize].get_or_insert((index, *joint));
            }
        }
        let (mut swings, mut needed) = (vec![false; hierarchy.len()], vec![false; hierarchy.len()]);
        let order: Vec<u32> = hierarchy.parents_first().collect();
        for &bone in &order {
            swings[bone as usize] =
                joints[bone as usize].is_some() || hierarchy.parent(bone).is_some_and(|parent| swings[parent as usize]);
        }
        let colliders_of = |spring: &'a Spring| spring.groups.iter().flat_map(|&group| &springs.groups[group as usize]);
        // The rating counts only the colliders that some spring names.
        let named: Vec<u32> =
            BTreeSet::from_iter(springs.springs.iter().flat_map(colliders_of).copied()).into_iter().collect();
        let colliders = || named.iter().map(|&collider| &springs.colliders[collider as usize]);
        let used =
            colliders().map(|collider| collider.bone).chain(springs.springs.iter().filter_map(|spring| spring.center));
        used.for_each(|bone| needed[bone as usize] = true);
        for &bone in order.iter().rev().filter(|&&bone| swings[bone as usize]) {
            needed[bone as usize] |= joints[bone as usize].is_some();
            hierarchy.parent(bone).into_iter().for_each(|parent| needed[parent as usize] |= needed[bone as usize]);
        }

        let (linked, anchored): (Vec<u32>, Vec<u32>) =
            order.into_iter().filter(|&bone| needed[bone as usize]).partition(|&bone| swings[bone as usize]);
        let mut slots = vec![0; hierarchy.len()];
        anchored.iter().chain(&linked).zip(1..).for_each(|(&bone, slot)| slots[bone as usize] = slot);
        let slot = |bone: u32| slots[bone as usize];
        let links = linked.iter().map(|&bone| {
            let joint = joints[bone as usize].map(|(spring, settings)| PlannedJoint {
                settings,
                axis: Vec3A::from(settings.tail).normalize(),
                spring,
                center: springs.springs[spring].center.map(slot),
            });
            Link { bone, parent: hierarchy.parent(bone).map_or(0, slot), joint }
        });
        let obstacles = springs
            .springs
            .iter()
            .map(|spring| colliders_of(spring).map(|own| named.partition_point(|other| other < own) as u32).collect());
        Self {
            anchors: [None].into_iter().chain(anchored.into_iter().map(Some)).collect(),
            links: links.collect(),
            colliders: colliders()
                .map(|collider| (slot(collider.bone), collider.offset.into(), collider.shape))
                .collect(),
            obstacles: obstacles.collect(),
            tops: linked
                .into_iter()
                .filter(|&bone| hierarchy.parent(bone).is_none_or(|parent| !swings[parent as usize]))
                .collect(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.links.is_empty()
    }
}
