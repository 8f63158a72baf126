//! Building a list of joints without duplicates. A joint is a bone together with an inverse bind matrix.

use std::collections::HashMap;

use glam::Affine3A;

use crate::error::Result;
use crate::math::{affine_from_rows, affine_rows};
use crate::model::LoadLimits;
use crate::skeleton::{Joint, Rig};

/// Skinning matrices whose elements differ by less than this move no vertex visibly apart. For translations it is a
/// fraction of the avatar's height.
const BIND_TOLERANCE: f32 = 1e-4;
/// A new joint is compared with at most this many of its bone's joints, so that the search cannot take quadratic time.
const MAX_BINDS_COMPARED: usize = 64;

/// Collects joints, so that a bone has one joint for each distinct inverse bind matrix.
pub(super) struct JointListBuilder<'a> {
    rig: &'a Rig,
    /// The avatar's height, which scales the tolerance of translations.
    height: f32,
    joints: Vec<Joint>,
    /// For each bone, the indices of its joints.
    by_bone: HashMap<u32, Vec<usize>>,
}

impl<'a> JointListBuilder<'a> {
    pub fn new(rig: &'a Rig, height: f32) -> Self {
        Self { rig, height, joints: Vec::new(), by_bone: HashMap::new() }
    }

    /// Whether two skinning matrices, which both lead to model space, are within [`BIND_TOLERANCE`].
    pub fn are_nearly_equal(&self, a: Affine3A, b: Affine3A) -> bool {
        a.matrix3.abs_diff_eq(b.matrix3, BIND_TOLERANCE)
            && a.translation.abs_diff_eq(b.translation, BIND_TOLERANCE * self.height)
    }

    /// Returns the index of a matching joint, which is added if there is none. An index past `u16::MAX` wraps, and
    /// [`Self::finish`] then fails.
    pub fn find_or_add(&mut self, bone: u32, inverse_bind: Affine3A) -> u16 {
        let rest = self.rig.hierarchy.rest[bone as usize];
        let matches = |&&joint: &&usize| {
            self.are_nearly_equal(rest * affine_from_rows(&self.joints[joint].inverse_bind), rest * inverse_bind)
        };
        let existing = self.by_bone.get(&bone).and_then(|joints| joints.iter().take(MAX_BINDS_COMPARED).find(matches));
        if let Some(&joint) = existing {
            return joint as u16;
        }
        self.by_bone.entry(bone).or_default().push(self.joints.len());
        self.joints.push(Joint { bone, inverse_bind: affine_rows(&inverse_bind) });
        (self.joints.len() - 1) as u16
    }

    /// Returns the joints. Fails if there are more than a vertex's 16-bit index can address.
    pub fn finish(self) -> Result<Vec<Joint>> {
        LoadLimits::check("joints", self.joints.len() as u64, 1 << u16::BITS)?;
        Ok(self.joints)
    }
}
