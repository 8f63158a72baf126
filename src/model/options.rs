//! What a host tells a load.

use super::{BvhOptions, LoadLimits};
use crate::math::Space;
use crate::skeleton::HumanBone;

/// How to load a model.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct LoadOptions<'a> {
    /// The space of the worlds that will use it.
    pub space: Space,
    /// What is refused as too large.
    pub limits: LoadLimits,
    /// The files that a `.gltf` refers to, by the names that [`Model::external_files`](crate::Model::external_files)
    /// gives. The library never opens a file itself.
    pub files: &'a [(&'a str, &'a [u8])],
    /// Corrections to the humanoid map, each a bone's index, or `None` to leave that human bone out.
    pub human_bones: &'a [(HumanBone, Option<u32>)],
    /// Makes no simplified mesh, which is most of a load's time. That tier then has the full mesh, unless the file has one.
    pub skip_simplifying: bool,
    /// For the host's own content, such as a game's skeleton: worlds admit it whatever its rating. A saved model does not keep this.
    pub is_trusted: bool,
    /// What would otherwise be guessed of a BVH file.
    pub bvh: BvhOptions,
}

impl LoadOptions<'_> {
    /// A host that names the hips has looked at the rig, and needs no doubts about it.
    pub(crate) fn names_hips(&self) -> bool {
        self.human_bones.iter().any(|entry| entry.0 == HumanBone::Hips)
    }

    /// The defaults, in `space`.
    pub fn in_space(space: Space) -> Self {
        Self { space, ..Self::default() }
    }
}
