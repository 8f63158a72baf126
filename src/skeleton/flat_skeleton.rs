//! A skeleton as a flat list of model-space bones, for callers that use the solvers without a model.

use std::sync::Arc;

use glam::Vec3;

use super::{Hierarchy, HumanoidGuess, RestPose, Rig, RigBone, SkeletonPose};
use crate::error::{Error, Result, error};
use crate::math::{Transform, are_bounded, unit_quat};

/// A joint and the bone that starts at it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bone {
    /// The joint's position in model space, in metres.
    pub position: [f32; 3],
    /// The bone's rotation in model space, as an xyzw quaternion.
    pub rotation: [f32; 4],
    /// The length in metres of a bone that has no child. Any other bone's length is the distance to its child.
    pub length: f32,
    /// The parent's index in the same list. `None` for a root.
    pub parent: Option<usize>,
}

impl Bone {
    /// The bone in model space, or `None` if its position or rotation is unusable.
    pub(crate) fn transform(&self) -> Option<Transform> {
        are_bounded(&self.position).then_some(Transform::rigid(self.position.into(), unit_quat(self.rotation)?))
    }
}

/// A tree of bones in its rest pose.
///
/// The body solvers find hips, head and limbs by name, in the conventions that imported models may use.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Skeleton {
    /// The bones, in any order.
    pub bones: Vec<Bone>,
    /// The name of each bone, in the same order.
    pub bone_names: Vec<String>,
}

impl Skeleton {
    /// The pose that the bones describe, which is also the bind pose.
    ///
    /// # Errors
    /// `InvalidData` if a parent is out of range, parents form a cycle, or a position or rotation is not finite.
    pub fn rest_pose(&self) -> Result<SkeletonPose, Error> {
        let model_transform = |index: usize| {
            let bone = self.bones.get(index).ok_or_else(|| error!(InvalidData, "parent {index} is not a bone"))?;
            bone.transform().ok_or_else(|| error!(InvalidData, "bone {index} has a NaN or huge position or rotation"))
        };
        let bones = self.bones.iter().enumerate().map(|(index, bone)| {
            let transform = model_transform(index)?;
            let parent = bone.parent.map_or(Ok(Transform::IDENTITY), model_transform)?;
            let into_parent = parent.quat().inverse();
            let offset = Vec3::from(transform.translation) - Vec3::from(parent.translation);
            Ok(RigBone {
                name: self.bone_names.get(index).cloned().unwrap_or_default(),
                parent: bone.parent.map(|parent| parent as u32),
                rest: Transform::rigid(into_parent * offset, into_parent * transform.quat()),
            })
        });
        let hierarchy = Hierarchy::new(bones.collect::<Result<_>>()?)?;
        let joints = hierarchy.joints_at_rest();
        let map = HumanoidGuess::new(&hierarchy, &[]).map;
        let rig = Rig::new(hierarchy, &joints, map, RestPose::Unknown, None)?;
        Ok(SkeletonPose::at_rest(Arc::new(rig)))
    }

    /// A rig's rest pose. Its human bones get their VRM names, so that the solvers find the same humanoid.
    pub(crate) fn of(rig: &Rig) -> Self {
        let hierarchy = &rig.hierarchy;
        let bones = hierarchy.bones.iter().zip(&hierarchy.rest).map(|(bone, rest)| {
            let Transform { translation: position, rotation, .. } = Transform::from_affine(rest);
            Bone { position, rotation, length: 0.0, parent: bone.parent.map(|parent| parent as usize) }
        });
        let mut bone_names: Vec<String> = hierarchy.bones.iter().map(|bone| bone.name.clone()).collect();
        for (human, bone) in rig.map.entries() {
            bone_names[bone as usize] = human.name().into();
        }
        Self { bones: bones.collect(), bone_names }
    }

    /// A copy of the bones, with their positions and rotations in `pose`.
    pub(crate) fn posed(&self, pose: &SkeletonPose) -> Vec<Bone> {
        let posed = self.bones.iter().zip(&pose.model).map(|(bone, matrix)| {
            let Transform { translation: position, rotation, .. } = Transform::from_affine(matrix);
            Bone { position, rotation, ..*bone }
        });
        posed.collect()
    }
}
