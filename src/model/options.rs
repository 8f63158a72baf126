//! The options for loading a model.

use super::{BvhOptions, LoadLimits};
use crate::math::Space;
use crate::skeleton::HumanBone;

/// How to load a model.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct LoadOptions<'a> {
    /// The space to load the model in, which must be that of the worlds that will use it.
    pub space: Space,
    /// The sizes above which the load fails.
    pub limits: LoadLimits,
    /// The files that a `.gltf` refers to, by the names that [`Model::external_files`](crate::Model::external_files)
    /// gives. The library never opens a file itself.
    pub files: &'a [(&'a str, &'a [u8])],
    /// Corrections to the humanoid map. Each gives a human bone a bone's index, or `None` to leave that human bone out.
    pub human_bones: &'a [(HumanBone, Option<u32>)],
    /// Skips generating a simplified mesh, which is most of a load's time. The simplified tier then draws the full
    /// mesh, unless the file stores a simplified one.
    pub skip_simplifying: bool,
    /// Makes worlds admit the model whatever its rating. Use it for the host's own content, such as a game's skeleton.
    /// A saved model does not keep this flag.
    pub is_trusted: bool,
    /// The conventions of a BVH file, which are otherwise guessed.
    pub bvh: BvhOptions,
}

impl LoadOptions<'_> {
    /// Whether the corrections include the hips. A host that names them has looked at the rig, so it gets no warnings
    /// about the guessed map.
    pub(crate) fn names_hips(&self) -> bool {
        self.human_bones.iter().any(|&(human, _)| human == HumanBone::Hips)
    }

    /// Returns the default options, for loading in `space`.
    pub fn in_space(space: Space) -> Self {
        Self { space, ..Self::default() }
    }
}
