//! A skeleton as a flat list of model-space bones, for callers that use the solvers without a model.

use std::sync::Arc;

use glam::Vec3;

use super::{Guess, Hierarchy, RestPose, Rig, RigBone, SkeletonPose};
use crate::error::{Error, Result, error};
use crate::math::{Transform, bounded, unit_quat};

/// A joint and the bone that starts at it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bone {
    /// In model space, metres.
    pub position: [f32; 3],
    /// In model space, xyzw.
    pub rotation: [f32; 4],
    /// Metres to the tip of a bone that has no child. Other lengths are the distances between joints.
    pub length: f32,
    /// An index into the same list. `None` for a root.
    pub parent: Option<usize>,
}

impl Bone {
    /// `None` if the position or rotation is unusable.
    pub(crate) fn transform(&self) -> Option<Transform> {
        bounded(&self.position).then_some(Transform::rigid(self.position.into(), unit_quat(self.rotation)?))
    }
}

/// A tree of bones in its rest pose.
///
/// The body solvers find hips, head and limbs by name, in the conventions that imported models may use.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Skeleton {
    /// In any order.
    pub bones: Vec<Bone>,
    /// One for each bone.
    pub bone_names: Vec<String>,
}

impl Skeleton {
    /// The pose that the bones describe, which is also the bind pose.
    ///
    /// # Errors
    /// A parent is out of range, parents form a cycle, or a position or rotation is not finite.
    pub fn rest_pose(&self) -> Result<SkeletonPose, Error> {
        let model = |index: usize| {
            let bone = self.bones.get(index).ok_or_else(|| error!(InvalidData, "parent {index} is not a bone"))?;
            bone.transform().ok_or_else(|| error!(InvalidData, "bone {index} has a NaN or huge position or rotation"))
        };
        let bones = self.bones.iter().enumerate().map(|(index, bone)| {
            let (own, parent) = (model(index)?, bone.parent.map_or(Ok(Transform::IDENTITY), model)?);
            let into_parent = parent.quat().inverse();
            let offset = Vec3::from(own.translation) - Vec3::from(parent.translation);
            Ok(RigBone {
                name: self.bone_names.get(index).cloned().unwrap_or_default(),
                parent: bone.parent.map(|parent| parent as u32),
                rest: Transform::rigid(into_parent * offset, into_parent * own.quat()),
            })
        });
        let hierarchy = Hierarchy::new(bones.collect::<Result<_>>()?)?;
        let (joints, map) = (hierarchy.joints_at_rest(), Guess::new(&hierarchy, &[]).map);
        Ok(SkeletonPose::at_rest(Arc::new(Rig::new(hierarchy, &joints, map, RestPose::Unknown, None)?)))
    }

    pub(crate) fn of(rig: &Rig) -> Self {
        let bones = rig.hierarchy.bones.iter().zip(&rig.hierarchy.rest).map(|(bone, rest)| {
            let Transform { translation: position, rotation, .. } = Transform::from_affine(rest);
            (
                Bone { position, rotation, length: 0.0, parent: bone.parent.map(|parent| parent as usize) },
                bone.name.clone(),
            )
        });
        let (bones, mut bone_names): (_, Vec<_>) = bones.unzip();
        rig.map.entries().for_each(|(human, bone)| bone_names[bone as usize] = human.name().into());
        Self { bones, bone_names }
    }

    /// The same bones, moved to `pose`.
    pub(crate) fn posed(&self, pose: &SkeletonPose) -> Vec<Bone> {
        let moved = self.bones.iter().zip(pose.model.iter().map(Transform::from_affine));
        moved.map(|(bone, at)| Bone { position: at.translation, rotation: at.rotation, ..*bone }).collect()
    }
}
