//! The manifest's bones, joints and humanoid.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::stored::{Stored, choice, object};
use crate::math;
use crate::skeleton::{self, HumanBone, HumanoidMap};

object! {
    Bone stores skeleton::RigBone {
        "name" => name: String,
        "parent" => parent: Option<u32>,
        "rest" => rest: Transform,
    }
}

object! {
    Transform stores math::Transform {
        "translation" => translation: [f32; 3],
        "rotation" => rotation: [f32; 4],
        "scale" => scale: [f32; 3],
    }
}

object! {
    Joint stores skeleton::Joint {
        "bone" => bone: u32,
        "inverse_bind" => inverse_bind: [f32; 12],
    }
}

choice! {
    RestPose stores skeleton::RestPose {
        "t_pose" => TPose,
        "unknown" => Unknown,
    }
}

/// Maps each human bone to the index of a bone of the rig.
pub(super) type Humanoid = BTreeMap<VrmBone, u32>;

impl Stored<HumanoidMap> for Humanoid {
    fn store(map: &HumanoidMap) -> Self {
        map.entries().map(|(human, bone)| (VrmBone(human), bone)).collect()
    }

    fn restore(self) -> HumanoidMap {
        let entries: BTreeMap<_, _> = self.into_iter().map(|(VrmBone(human), bone)| (human, bone)).collect();
        entries.into()
    }
}

/// A human bone, stored as the name that VRM 1.0 gives it.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "&str", try_from = "String")]
pub(super) struct VrmBone(HumanBone);

impl From<VrmBone> for &str {
    fn from(bone: VrmBone) -> Self {
        bone.0.name()
    }
}

impl TryFrom<String> for VrmBone {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let found = HumanBone::ALL.iter().find(|bone| bone.name() == name);
        found.copied().map(Self).ok_or_else(|| format!("unknown human bone `{name}`"))
    }
}
