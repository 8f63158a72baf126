//! What a humanoid pose does beyond turning its joints.

use glam::{FloatExt, Vec3};

/// How far joints are moved from where a pose's rotations put them. The default moves none.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Stretch {
    /// The fraction by which the bones of the left and the right arm are longer than the rig's.
    pub arms: [f32; 2],
    /// How far the head is moved, in model space. The spine spreads that along its length.
    pub spine: Vec3,
    /// Where to put a hand that has no arm, in model space. `None` leaves it at the end of an imagined arm.
    pub free_hands: [Option<Vec3>; 2],
}

impl Stretch {
    pub fn lerp(&self, other: &Self, t: f32) -> Self {
        let free_hand = |side: usize| {
            let goal = other.free_hands[side]?;
            Some(self.free_hands[side].unwrap_or(goal).lerp(goal, t))
        };
        Self {
            arms: [0, 1].map(|side| self.arms[side].lerp(other.arms[side], t)),
            spine: self.spine.lerp(other.spine, t),
            free_hands: [0, 1].map(free_hand),
        }
    }
}
