//! What is known of each bone of a rig whose humanoid is sought.

use glam::Vec3;

use super::names::{Label, Part};
use crate::skeleton::{Hierarchy, Side};

pub(super) struct Evidence<'a> {
    pub hierarchy: &'a Hierarchy,
    pub labels: Vec<Label>,
    /// For each bone, whether it moves any vertex. Empty if that is not known.
    pub carries_skin: &'a [bool],
    /// For each bone, the length of the longest run of bones below it, and that run's first.
    reaches: Vec<(f32, Option<u32>)>,
}

impl<'a> Evidence<'a> {
    pub fn new(hierarchy: &'a Hierarchy, labels: Vec<Label>, carries_skin: &'a [bool]) -> Self {
        let mut evidence = Self { hierarchy, labels, carries_skin, reaches: vec![(0.0, None); hierarchy.len()] };
        for bone in hierarchy.parents_first().collect::<Vec<_>>().into_iter().rev() {
            if let Some(parent) = hierarchy.parent(bone) {
                let reach = evidence.reach(bone) + evidence.distance(parent, bone);
                if reach >= evidence.reach(parent) {
                    evidence.reaches[parent as usize] = (reach, Some(bone));
                }
            }
        }
        evidence
    }

    pub fn part(&self, bone: u32) -> Option<Part> {
        self.labels[bone as usize].part
    }

    pub fn is(&self, bone: u32, side: Option<Side>, parts: &[Part]) -> bool {
        self.labels[bone as usize].side == side && self.part(bone).is_some_and(|part| parts.contains(&part))
    }

    pub fn is_skinned(&self, bone: u32) -> bool {
        self.carries_skin.get(bone as usize) == Some(&true)
    }

    pub fn position(&self, bone: u32) -> Vec3 {
        self.hierarchy.rest[bone as usize].translation.into()
    }

    pub fn distance(&self, a: u32, b: u32) -> f32 {
        self.position(a).distance(self.position(b))
    }

    /// The length of the longest run of bones below a bone.
    pub fn reach(&self, bone: u32) -> f32 {
        self.reaches[bone as usize].0
    }

    /// That run, starting with the bone.
    pub fn longest_run(&self, bone: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(bone), |&bone| self.reaches[bone as usize].1)
    }

    /// The best run of such bones, each below the last: with the most kinds of part that carry skin, then with the most
    /// kinds, then the longest. A second skeleton carries no skin, and a mesh or a control that shares a name stands alone.
    pub fn chain(&self, side: Option<Side>, parts: &[Part], below: Option<u32>) -> Vec<u32> {
        let wanted =
            |&bone: &u32| self.is(bone, side, parts) && below.is_none_or(|top| self.hierarchy.is_below(bone, top));
        let run = |last: u32| [last].into_iter().chain(self.hierarchy.ancestors(last)).filter(wanted);
        let bit =
            |bone: u32| parts.iter().position(|&part| Some(part) == self.part(bone)).map_or(0, |index| 1_u32 << index);
        let merit = |&last: &u32| {
            let (mut skinned_kinds, mut kinds, mut count) = (0, 0, 0);
            for bone in run(last) {
                skinned_kinds |= if self.is_skinned(bone) { bit(bone) } else { 0 };
                kinds |= bit(bone);
                count += 1;
            }
            let depth = self.hierarchy.ancestors(last).count();
            (skinned_kinds.count_ones(), kinds.count_ones(), count, self.hierarchy.subtree(last).len(), depth)
        };
        let last = (0..self.hierarchy.len() as u32).rev().filter(wanted).max_by_key(merit);
        let mut chain: Vec<u32> = last.into_iter().flat_map(run).collect();
        chain.reverse();
        chain
    }
}
