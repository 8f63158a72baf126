//! An avatar's shapes in the world: its hit volumes, its spring joints, and its springs' colliders.

use glam::Vec3;

use super::state::AvatarState;
use crate::ik::PoseAdjuster;
use crate::lod::BodyPosture;
use crate::math::{Capsule, Transform};
use crate::secondary::ColliderShape;
use crate::skeleton::{BoneReader, HumanBone};

/// The radius of the one capsule that stands for a model which is not a humanoid, as a fraction of the model's height.
const BODY_RADIUS: f32 = 0.14;
/// That capsule's length, caps included, as a fraction of the model's height.
const BODY_LENGTH: f32 = 1.07;

/// Which of an avatar's shapes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum VolumeKind {
    /// A capsule for each part of the body, fitted to its mesh. An avatar that is not posed, or is not a humanoid, has
    /// one capsule for its whole body.
    #[default]
    Hit,
    /// A capsule for each spring joint, from its bone to its tail, with its hit radius.
    Spring,
    /// The model's own colliders for its springs.
    Collider,
}

/// What a volume's numbers describe.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum VolumeShape {
    /// All within the radius of the line from start to end. It is a sphere where those meet.
    Capsule,
    /// A capsule that keeps springs inside it.
    HollowCapsule,
    /// A plane through the start. The end is one unit from there, on the side where springs stay.
    Plane,
}

/// A shape in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Volume {
    /// The kind of shape.
    pub shape: VolumeShape,
    /// The centre of one end.
    pub start: [f32; 3],
    /// The centre of the other.
    pub end: [f32; 3],
    /// The radius, which is 0 for a plane.
    pub radius: f32,
    /// The bone that the volume moves with. `None` for a volume that stands for a whole body.
    pub bone: Option<usize>,
    /// For a spring joint, the top bone of the strand that it belongs to.
    pub chain_root: Option<usize>,
}

/// A volume relative to the root, in the library's space.
pub(super) struct LocalVolume {
    pub shape: VolumeShape,
    pub capsule: Capsule,
    pub bone: Option<usize>,
    pub chain_root: Option<usize>,
}

impl LocalVolume {
    fn solid(capsule: Capsule, bone: Option<usize>) -> Self {
        Self { shape: VolumeShape::Capsule, capsule, bone, chain_root: None }
    }
}

/// Volumes.
impl AvatarState {
    /// The avatar's volumes of one kind. An avatar that is not posed has no springs and no colliders.
    pub fn volumes(&self, kind: VolumeKind) -> Vec<Volume> {
        let to_host = self.model().space().to_host();
        let mut volumes = Vec::new();
        self.for_each_local_volume(kind, |LocalVolume { shape, capsule, bone, chain_root }| {
            let Capsule { start, end, radius } = capsule.transformed(&self.placement.root);
            // A plane's normal must have unit length in the host's unit.
            let end = if shape == VolumeShape::Plane { start + (end - start) / to_host.units } else { end };
            let [start, end] = [start, end].map(|point| to_host.point(point.into()));
            volumes.push(Volume { shape, start, end, radius: radius * to_host.units, bone, chain_root });
        });
        volumes
    }

    pub(super) fn for_each_local_volume(&self, kind: VolumeKind, mut visit: impl FnMut(LocalVolume)) {
        let mut bones = self.bone_reader();
        match kind {
            VolumeKind::Hit if self.is_posed() && self.model().prepared.body.is_some() => {
                self.body_volumes(&mut bones, visit)
            }
            VolumeKind::Hit => visit(LocalVolume::solid(self.whole_body(), None)),
            _ if !self.is_posed() => {}
            VolumeKind::Spring => self.spring_volumes(&mut bones, visit),
            VolumeKind::Collider => self.collider_volumes(&mut bones, visit),
        }
    }

    /// A human bone's joint relative to the root, with its rotation away from the T-pose. The avatar must be posed.
    pub(super) fn joint(&self, bones: &mut BoneReader<'_>, bone: HumanBone) -> Option<Transform> {
        let rig = &self.model().prepared.rig;
        let posed = bones.bone(rig.map.get(bone)? as usize);
        Some(Transform::rigid(posed.position(), rig.humanoid.as_ref()?.rotation_from_t_pose(bone, posed.quat())))
    }

    fn body_volumes(&self, bones: &mut BoneReader<'_>, mut visit: impl FnMut(LocalVolume)) {
        for &(bone, capsule) in self.model().prepared.body.iter().flat_map(|body| &body.shape.capsules) {
            if let Some(joint) = self.joint(bones, bone) {
                visit(LocalVolume::solid(
                    capsule.scaled(self.placement.scale).transformed(&joint),
                    self.model().human_bone(bone),
                ));
            }
        }
    }

    /// One capsule from the feet to the top of the head, oriented by the stance, relative to the root.
    pub(super) fn whole_body(&self) -> Capsule {
        let stance = &self.placement.stance;
        let measurements = &self.model().prepared.measurements;
        let scale = self.placement.scale;
        let (radius, length) = match self.model().adjuster() {
            Some(PoseAdjuster { humanoid, shape, .. }) => (
                shape.capsules.iter().fold(0.0, |widest, (_, capsule)| capsule.radius.max(widest)),
                humanoid.positions[HumanBone::Head].y + shape.crown.y,
            ),
            None => (BODY_RADIUS * measurements.height, BODY_LENGTH * measurements.height),
        };
        // The heights of the centres of the two caps, when the body stands.
        let low = radius;
        let high = length - radius;
        let hips = Vec3::Y * (measurements.hips_height + stance.rise * measurements.hips_above_soles);
        let along_spine = |height: f32| hips + stance.rotation() * Vec3::Y * (height - measurements.hips_height);
        let [start, end] = match stance.posture() {
            BodyPosture::Standing => [Vec3::Y * low, Vec3::Y * high],
            BodyPosture::Sitting => [hips, hips + Vec3::Y * (high - measurements.hips_height)],
            BodyPosture::Lying => [along_spine(low), along_spine(high)],
        };
        Capsule { start: stance.position + start * scale, end: stance.position + end * scale, radius: radius * scale }
    }

    fn spring_volumes(&self, bones: &mut BoneReader<'_>, mut visit: impl FnMut(LocalVolume)) {
        let model = &self.model().prepared;
        for spring in &model.data.springs.springs {
            for joint in spring.joints.iter().filter(|joint| model.springs.is_joint(joint.bone)) {
                let bone = bones.bone(joint.bone as usize);
                let end = bone.affine().transform_point3(joint.tail.into());
                let capsule =
                    Capsule { start: bone.position(), end, radius: joint.radius.max(0.0) * self.placement.scale };
                let spring_ancestors =
                    model.rig.hierarchy.ancestors(joint.bone).take_while(|&bone| model.springs.is_joint(bone));
                let chain_root = Some(spring_ancestors.last().unwrap_or(joint.bone) as usize);
                visit(LocalVolume { chain_root, ..LocalVolume::solid(capsule, Some(joint.bone as usize)) });
            }
        }
    }

    fn collider_volumes(&self, bones: &mut BoneReader<'_>, mut visit: impl FnMut(LocalVolume)) {
        for collider in &self.model().prepared.data.springs.colliders {
            let bone = bones.bone(collider.bone as usize);
            let to_root = |point: [f32; 3]| bone.affine().transform_point3(point.into());
            let start = to_root(collider.offset);
            let (shape, end, radius) = match collider.shape {
                ColliderShape::Capsule { tail, radius, inside: false } => (VolumeShape::Capsule, to_root(tail), radius),
                ColliderShape::Capsule { tail, radius, inside: true } => {
                    (VolumeShape::HollowCapsule, to_root(tail), radius)
                }
                ColliderShape::Plane { normal } => {
                    (VolumeShape::Plane, start + bone.quat() * Vec3::from(normal).normalize_or_zero(), 0.0)
                }
            };
            let capsule = Capsule { start, end, radius: radius.max(0.0) * self.placement.scale };
            visit(LocalVolume { shape, ..LocalVolume::solid(capsule, Some(collider.bone as usize)) });
        }
    }
}
