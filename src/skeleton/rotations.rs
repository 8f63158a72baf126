//! A humanoid's rotations, laid out so that SIMD takes them two at a time.

use std::ops::{Index, IndexMut};

use bytemuck::{Pod, Zeroable};
use glam::Quat;

use super::HumanBone;

/// The number of human bones, rounded up to an even number.
pub(crate) const PADDED_BONES: usize = HumanBone::ALL.len().next_multiple_of(2);

/// Two neighbouring quaternions.
pub(crate) type RotationPair = [f32; 8];

/// A quaternion for each human bone. The padding is identity.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(32))]
pub(crate) struct HumanRotations(pub [Quat; PADDED_BONES]);

impl HumanRotations {
    pub const IDENTITY: Self = Self([Quat::IDENTITY; PADDED_BONES]);

    #[inline(always)]
    pub fn pairs(&self) -> &[RotationPair; PADDED_BONES / 2] {
        bytemuck::cast_ref(self)
    }

    #[inline(always)]
    pub fn pairs_mut(&mut self) -> &mut [RotationPair; PADDED_BONES / 2] {
        bytemuck::cast_mut(self)
    }
}

impl Default for HumanRotations {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl Index<HumanBone> for HumanRotations {
    type Output = Quat;

    fn index(&self, bone: HumanBone) -> &Quat {
        &self.0[bone as usize]
    }
}

impl IndexMut<HumanBone> for HumanRotations {
    fn index_mut(&mut self, bone: HumanBone) -> &mut Quat {
        &mut self.0[bone as usize]
    }
}
