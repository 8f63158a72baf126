//! The mapping from the humanoid's bones to a rig's.

use std::collections::BTreeMap;

use super::{HumanBone, PerBone};

/// For each human bone, the index of the rig's bone that it is mapped to.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct HumanoidMap(pub PerBone<Option<u32>>);

impl HumanoidMap {
    pub fn get(&self, bone: HumanBone) -> Option<u32> {
        self.0[bone]
    }

    pub fn has(&self, bone: HumanBone) -> bool {
        self.0[bone].is_some()
    }

    /// Applies a host's overrides, in order. Each first unmaps any other human bone from the bone that it names.
    pub fn apply_overrides(&mut self, overrides: &[(HumanBone, Option<u32>)]) {
        for &(human, bone) in overrides {
            for other in self.0.0.iter_mut().filter(|other| **other == bone) {
                *other = None;
            }
            self.0[human] = bone;
        }
    }

    /// The mapped human bones with the rig's indices, in the order of [`HumanBone::ALL`].
    pub fn entries(&self) -> impl Iterator<Item = (HumanBone, u32)> {
        HumanBone::ALL.iter().filter_map(|&human| Some((human, self.0[human]?)))
    }
}

impl From<BTreeMap<HumanBone, u32>> for HumanoidMap {
    fn from(entries: BTreeMap<HumanBone, u32>) -> Self {
        Self(PerBone::from_fn(|bone| entries.get(&bone).copied()))
    }
}
