//! What is known about each bone while a rig's humanoid is being guessed: its label, its skin and the bones below it.

use glam::Vec3;

use super::names::{BodyPart, Label};
use crate::skeleton::{Hierarchy, Side};

pub(super) struct Evidence<'a> {
    pub hierarchy: &'a Hierarchy,
    /// One for each bone.
    pub labels: Vec<Label>,
    /// For each bone, whether it moves any vertex. Empty if that is not known.
    pub carries_skin: &'a [bool],
    /// One for each bone.
    longest_paths: Vec<LongestPath>,
}

/// The longest path from a bone down to a leaf, measured along the bones at rest.
#[derive(Clone, Copy, Default)]
struct LongestPath {
    length: f32,
    /// The child that the path goes through. `None` for a leaf.
    child: Option<u32>,
}

/// Ranks chains of bones. The fields are compared in order, and greater is better.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct ChainRank {
    /// How many different body parts the chain's skinned bones are. A second skeleton for controls carries no skin.
    skinned_parts: u32,
    /// How many different body parts all its bones are. A mesh or a control that shares a bone's name stands alone.
    parts: u32,
    bones: usize,
    /// These two describe the chain's last bone.
    subtree_size: usize,
    depth: usize,
}

impl<'a> Evidence<'a> {
    pub fn new(hierarchy: &'a Hierarchy, labels: Vec<Label>, carries_skin: &'a [bool]) -> Self {
        let longest_paths = vec![LongestPath::default(); hierarchy.len()];
        let mut evidence = Self { hierarchy, labels, carries_skin, longest_paths };
        let parents_first: Vec<u32> = hierarchy.parents_first().collect();
        for &bone in parents_first.iter().rev() {
            if let Some(parent) = hierarchy.parent(bone) {
                let length = evidence.longest_path_length(bone) + evidence.distance(parent, bone);
                if length >= evidence.longest_path_length(parent) {
                    evidence.longest_paths[parent as usize] = LongestPath { length, child: Some(bone) };
                }
            }
        }
        evidence
    }

    pub fn part(&self, bone: u32) -> Option<BodyPart> {
        self.labels[bone as usize].part
    }

    /// Whether a bone is labelled as one of `parts`, on exactly this side. `None` is the body's centre line.
    pub fn has_label(&self, bone: u32, side: Option<Side>, parts: &[BodyPart]) -> bool {
        self.labels[bone as usize].side == side && self.part(bone).is_some_and(|part| parts.contains(&part))
    }

    /// Whether a bone is known to move a vertex.
    pub fn is_skinned(&self, bone: u32) -> bool {
        self.carries_skin.get(bone as usize) == Some(&true)
    }

    /// A bone's position at rest, in model space.
    pub fn position(&self, bone: u32) -> Vec3 {
        self.hierarchy.rest[bone as usize].translation.into()
    }

    pub fn distance(&self, a: u32, b: u32) -> f32 {
        self.position(a).distance(self.position(b))
    }

    /// The length of [`Self::longest_path`], along its bones.
    pub fn longest_path_length(&self, bone: u32) -> f32 {
        self.longest_paths[bone as usize].length
    }

    /// The bones on the longest path from `bone` down to a leaf, starting with `bone`.
    pub fn longest_path(&self, bone: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(bone), |&bone| self.longest_paths[bone as usize].child)
    }

    /// The chain with the best [`ChainRank`], from the top down, or an empty one.
    ///
    /// A chain is the bones that have one of these labels along a path to the root. With `below`, only its descendants
    /// count.
    pub fn best_chain(&self, side: Option<Side>, parts: &[BodyPart], below: Option<u32>) -> Vec<u32> {
        let is_wanted = |&bone: &u32| {
            self.has_label(bone, side, parts) && below.is_none_or(|top| self.hierarchy.is_below(bone, top))
        };
        let chain_up_from = |last: u32| [last].into_iter().chain(self.hierarchy.ancestors(last)).filter(is_wanted);
        let part_bit =
            |bone: u32| parts.iter().position(|&part| Some(part) == self.part(bone)).map_or(0, |index| 1_u32 << index);
        let rank = |&last: &u32| {
            let mut skinned_part_bits = 0_u32;
            let mut part_bits = 0_u32;
            let mut bones = 0;
            for bone in chain_up_from(last) {
                if self.is_skinned(bone) {
                    skinned_part_bits |= part_bit(bone);
                }
                part_bits |= part_bit(bone);
                bones += 1;
            }
            ChainRank {
                skinned_parts: skinned_part_bits.count_ones(),
                parts: part_bits.count_ones(),
                bones,
                subtree_size: self.hierarchy.subtree(last).len(),
                depth: self.hierarchy.ancestors(last).count(),
            }
        };
        // `max_by_key` takes the last of equals, so going backward gives a tie to the lowest index.
        let best = (0..self.hierarchy.len() as u32).rev().filter(is_wanted).max_by_key(rank);
        let mut chain: Vec<u32> = best.into_iter().flat_map(chain_up_from).collect();
        chain.reverse();
        chain
    }

    /// The top bone of the best chain of one body part among the descendants of `ancestor`.
    pub fn find_below(&self, ancestor: u32, side: Option<Side>, part: BodyPart) -> Option<u32> {
        self.best_chain(side, &[part], Some(ancestor)).first().copied()
    }
}
