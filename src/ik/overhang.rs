//! Keeps the eyes of a large head at the headset.
//!
//! Such eyes are much further from their neck than the user's are. If the whole body hung from them, each nod would lift
//! it and each glance would swing it round. So the body stands under a steady *anchor*, and the trunk leans to carry the
//! head's joint to where the eyes need it.

use glam::{Quat, Vec3};

use super::tracking::IkTarget;
use crate::math::ahead;

/// From the head's joint to the viewpoint, less what a person's head has of that. It is zero for most avatars.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Overhang(pub Vec3);

impl Overhang {
    /// The anchor, given where the head's joint would be if the head were a person's, and the level way that the body faces.
    pub fn anchor(self, head: IkTarget, forward: Vec3) -> IkTarget {
        IkTarget { position: (head.point() - self.level(forward)).into(), ..head }
    }

    /// From the anchor to the head's joint.
    pub fn head_offset(self, forward: Vec3, head: Quat) -> Vec3 {
        self.level(forward) - head * self.0
    }

    fn level(self, forward: Vec3) -> Vec3 {
        forward * self.0.z + Vec3::Y * self.0.y
    }
}

/// The level way that a head faces. It shortens as the head turns upside down.
pub(super) fn heading_of(head: &IkTarget) -> Vec3 {
    head.quat().map_or(Vec3::ZERO, |rotation| ahead(rotation).clamp_length_max(1.0))
}
