//! A humanoid pose in the form that hosts pass in and read back. [`HumanPose`] is the library's form.

use glam::{Quat, Vec3};

use super::{HumanBone, HumanPose, HumanRotations};
use crate::error::{Result, ensure, error};
use crate::math::{Basis, are_bounded, unit_quat};

const IDENTITY: [f32; 4] = [0.0, 0.0, 0.0, 1.0];

/// A pose that fits any humanoid, whatever its bones' axes. Every rotation is identity in a T-pose that faces forward
/// with the palms down.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct HumanoidPose {
    /// The hips' position, relative to the avatar's root. All zeros means that it is missing, and the hips stay at
    /// rest.
    pub hips: [f32; 3],
    /// The bones' xyzw quaternions, in the order of [`HumanBone::ALL`]. All zeros means that a rotation is missing, and
    /// its bone follows its parent.
    pub rotations: [[f32; 4]; HumanBone::ALL.len()],
    /// Whether the rotations are relative to the root, as body tracking gives them. Otherwise each is relative to its
    /// parent in a complete humanoid, as in VMC.
    pub is_relative_to_root: bool,
}

impl HumanoidPose {
    /// A T-pose, with every rotation missing.
    pub fn new(hips: [f32; 3], is_relative_to_root: bool) -> Self {
        Self { hips, rotations: [[0.0; 4]; HumanBone::ALL.len()], is_relative_to_root }
    }

    /// Converts a pose for a host. `scale` is the factor by which the model is enlarged, and `to_host` leads to the
    /// host's space.
    pub(crate) fn of(pose: &HumanPose, scale: f32, is_relative_to_root: bool, to_host: &Basis) -> Self {
        let rotations = if is_relative_to_root { pose.model_rotations() } else { pose.rotations };
        Self {
            hips: to_host.point((pose.hips * scale).into()),
            rotations: std::array::from_fn(|bone| to_host.rotation(rotations.0[bone].into())),
            is_relative_to_root,
        }
    }

    /// Converts to the library's space, with each rotation relative to its parent. Fails if a number is NaN or huge.
    pub(crate) fn converted(&self, to_internal: &Basis) -> Result<HumanPose> {
        ensure!(are_bounded(&self.hips), InvalidArgument, "the hips' position is NaN or huge");
        let mut local = HumanRotations::IDENTITY;
        let mut model = HumanRotations::IDENTITY;
        for (&bone, &given) in HumanBone::ALL.iter().zip(&self.rotations) {
            let is_missing = given == [0.0; 4];
            let rotation = unit_quat(to_internal.rotation(if is_missing { IDENTITY } else { given }));
            let rotation =
                rotation.ok_or_else(|| error!(InvalidArgument, "the rotation of {} is NaN or huge", bone.name()))?;
            let parent = bone.parent().map_or(Quat::IDENTITY, |parent| model[parent]);
            local[bone] = if self.is_relative_to_root && !is_missing { parent.inverse() * rotation } else { rotation };
            model[bone] = parent * local[bone];
        }
        Ok(HumanPose { hips: Vec3::from(to_internal.point(self.hips)), rotations: local, ..HumanPose::default() })
    }
}
