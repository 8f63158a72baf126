//! Keeps the eyes of a large head at the headset.
//!
//! Such eyes are much further from their neck than the user's are, and the excess is the *overhang*. If the whole body
//! hung from them, each nod would lift it and each glance would swing it round. So the body stands under a steady
//! *anchor*, where the head joint would be with the head upright and facing the way that the body does. The trunk then
//! leans to carry the joint to where the eyes need it.

use glam::{Quat, Vec3};

use super::tracking::IkTarget;
use crate::math::heading_vector;

/// The part of the offset from the head joint to the viewpoint that is beyond a human head's, in the T-pose's axes. It
/// is zero for most avatars.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Overhang(pub Vec3);

impl Overhang {
    /// Returns the anchor. `head` is where the joint of a human-sized head would be, and `forward` is the body's
    /// horizontal heading.
    pub fn anchor(self, head: IkTarget, forward: Vec3) -> IkTarget {
        IkTarget { position: (head.point() - self.upright_offset(forward)).into(), ..head }
    }

    /// The offset from the anchor to the head joint, for a head with the rotation `head`.
    pub fn head_offset(self, forward: Vec3, head: Quat) -> Vec3 {
        self.upright_offset(forward) - head * self.0
    }

    /// The overhang of an upright head that faces `forward`.
    fn upright_offset(self, forward: Vec3) -> Vec3 {
        forward * self.0.z + Vec3::Y * self.0.y
    }
}

/// The horizontal direction that a head faces. It shortens from 1 to 0 as the head turns upside down.
pub(super) fn head_heading(head: &IkTarget) -> Vec3 {
    head.quat().map_or(Vec3::ZERO, |rotation| heading_vector(rotation).clamp_length_max(1.0))
}
