//! The load options for BVH files, which do not state their own conventions.

use glam::Vec3;

use crate::error::{Result, ensure};

/// The conventions of a BVH file. Each field that is `None` is guessed from the file.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct BvhOptions {
    /// The file's axis that points up.
    pub up: Option<UpAxis>,
    /// The length of the file's unit in metres, from 0.000001 to 1,000. The load fails for any other value.
    pub metres_per_unit: Option<f32>,
    /// Whether the root's position channels replace its `OFFSET` or add to it.
    pub root_positions: Option<RootPositions>,
    /// The pose in which the body stands, from which the rest pose is made.
    pub rest: Option<BvhRest>,
    /// Whether to keep the height of a body that is never on the floor, such as one that swims or stands on a stage.
    /// Otherwise it is moved to the floor.
    pub keeps_height: bool,
}

/// The axis of a file that points up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum UpAxis {
    X,
    Y,
    Z,
    NegativeX,
    NegativeY,
    NegativeZ,
}

/// What a BVH root's position channels mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RootPositions {
    /// The channels are the root's position, and its `OFFSET` is ignored.
    ReplaceOffset,
    /// The channels are added to the root's `OFFSET`.
    AddToOffset,
}

/// Which pose of a BVH file becomes the rest pose.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BvhRest {
    /// The joints' offsets, with no rotation.
    Offsets,
    /// The frame with this index, counting from 0.
    Frame(u32),
}

impl UpAxis {
    pub(crate) const ALL: [Self; 6] = [Self::X, Self::Y, Self::Z, Self::NegativeX, Self::NegativeY, Self::NegativeZ];

    pub(crate) fn direction(self) -> Vec3 {
        [Vec3::X, Vec3::Y, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Y, Vec3::NEG_Z][self as usize]
    }
}

/// Displays the axis as, for example, `Z` or `-Z`.
impl std::fmt::Display for UpAxis {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(["X", "Y", "Z", "-X", "-Y", "-Z"][*self as usize])
    }
}

impl BvhOptions {
    pub(crate) fn validate(&self) -> Result<()> {
        let is_usable = self.metres_per_unit.is_none_or(|unit| (1e-6..=1e3).contains(&unit));
        ensure!(is_usable, InvalidArgument, "a BVH's unit must be from 0.000001 to 1,000 metres");
        Ok(())
    }
}
