//! The parts of a humanoid pose that translate joints instead of rotating them.

use glam::{FloatExt, Vec3};

/// How far joints are moved from where a pose's rotations put them. The default moves none.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Stretch {
    /// The fraction by which the bones of the left and the right arm are longer than the rig's.
    pub arms: [f32; 2],
    /// How far the head is moved, in model space. The offset is spread along the spine.
    pub spine: Vec3,
    /// The position of each hand that has no arm, in model space. `None` leaves it at the end of its virtual arm.
    pub free_hands: [Option<Vec3>; 2],
}

impl Stretch {
    /// Interpolates toward `other`. A free hand that is `None` in either takes `other`'s value at once.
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
