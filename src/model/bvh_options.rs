//! What a host can say about a BVH file, which itself says none of it.

use glam::Vec3;

use crate::error::{Result, ensure};

/// Whatever is `None` is judged from the file.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct BvhOptions {
    /// The file's axis that points up.
    pub up: Option<UpAxis>,
    /// From 0.000001 to 1,000.
    pub metres_per_unit: Option<f32>,
    /// What its root's position channels mean.
    pub root_positions: Option<RootPositions>,
    /// The pose in which its body stands, which is straightened to a T-pose.
    pub rest: Option<BvhRest>,
    /// Leaves a body that is never on the floor where it is, as for one that swims or stands on a stage.
    pub keeps_height: bool,
}

/// An axis of a file.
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
    /// They take the place of its `OFFSET`.
    ReplaceOffset,
    /// They are relative to it.
    AddToOffset,
}

/// A pose of a BVH file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BvhRest {
    /// Its offsets, with no rotation.
    Offsets,
    /// A frame, counting from 0.
    Frame(u32),
}

impl UpAxis {
    pub(crate) const ALL: [Self; 6] = [Self::X, Self::Y, Self::Z, Self::NegativeX, Self::NegativeY, Self::NegativeZ];

    pub(crate) fn direction(self) -> Vec3 {
        [Vec3::X, Vec3::Y, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Y, Vec3::NEG_Z][self as usize]
    }
}

/// As `Z` or `-Z`.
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
