//! Spring bones and their colliders, in one form for VRM 0.x and 1.0.

use super::SwingLimit;
use crate::error::{Result, ensure};
use crate::math::{Basis, bounded};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ColliderShape {
    /// A sphere is a capsule whose ends meet. `inside` keeps joints in, not out.
    Capsule {
        tail: [f32; 3],
        radius: f32,
        inside: bool,
    },
    Plane {
        normal: [f32; 3],
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Collider {
    pub bone: u32,
    pub offset: [f32; 3],
    pub shape: ColliderShape,
}

/// A bone that swings.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct SpringJoint {
    pub bone: u32,
    /// The point that is simulated, at rest.
    pub tail: [f32; 3],
    pub radius: f32,
    pub stiffness: f32,
    /// Direction times power, in model space.
    pub gravity: [f32; 3],
    pub drag: f32,
    pub limit: Option<SwingLimit>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Spring {
    /// Parents first.
    pub joints: Vec<SpringJoint>,
    /// Indices into [`Springs::groups`].
    pub groups: Vec<u32>,
    /// The bone whose motion causes no swing.
    pub center: Option<u32>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Springs {
    pub colliders: Vec<Collider>,
    /// Each a list of indices into `colliders`.
    pub groups: Vec<Vec<u32>>,
    pub springs: Vec<Spring>,
}

impl Springs {
    pub fn joint_count(&self) -> u64 {
        self.springs.iter().map(|spring| spring.joints.len() as u64).sum()
    }

    /// Joint-against-collider tests in one step.
    pub fn collision_checks(&self) -> u64 {
        let colliders =
            |spring: &Spring| spring.groups.iter().map(|&group| self.groups[group as usize].len() as u64).sum::<u64>();
        self.springs
            .iter()
            .map(|spring| colliders(spring).saturating_mul(spring.joints.len().max(1) as u64))
            .fold(0, u64::saturating_add)
    }

    /// Drops each spring's references to groups that hold nothing, which no budget counts.
    pub fn skip_empty_groups(&mut self) {
        for spring in &mut self.springs {
            spring.groups.retain(|&group| !self.groups[group as usize].is_empty());
        }
    }

    /// Rewrites every vector in other axes of the same unit.
    pub fn turn(&mut self, basis: &Basis) {
        for Collider { offset, shape, .. } in &mut self.colliders {
            let (ColliderShape::Capsule { tail: vector, .. } | ColliderShape::Plane { normal: vector }) = shape;
            (*offset, *vector) = (basis.direction(*offset), basis.direction(*vector));
        }
        for joint in self.springs.iter_mut().flat_map(|spring| &mut spring.joints) {
            (joint.tail, joint.gravity) = (basis.direction(joint.tail), basis.direction(joint.gravity));
        }
    }

    pub fn validate(&self, bones: usize) -> Result<()> {
        let exists = |bone: u32| (bone as usize) < bones;
        for (index, Collider { bone, offset, shape }) in self.colliders.iter().enumerate() {
            let shape = match *shape {
                ColliderShape::Capsule { tail, radius, .. } => bounded(&tail) && bounded(&[radius]),
                ColliderShape::Plane { normal } => bounded(&normal),
            };
            ensure!(
                exists(*bone) && bounded(offset) && shape,
                InvalidData,
                "collider {index} has an absent node or a NaN or huge shape"
            );
        }
        let grouped = self.groups.iter().flatten().all(|&collider| (collider as usize) < self.colliders.len());
        ensure!(grouped, InvalidData, "a collider group names an absent collider");
        for (index, Spring { joints, groups, center }) in self.springs.iter().enumerate() {
            let usable = |joint: &SpringJoint| {
                exists(joint.bone)
                    && joint.limit.is_none_or(|limit| limit.is_usable())
                    && [joint.tail, joint.gravity, [joint.radius, joint.stiffness, joint.drag]]
                        .iter()
                        .all(|v| bounded(v))
            };
            let linked = center.is_none_or(exists) && groups.iter().all(|&group| (group as usize) < self.groups.len());
            ensure!(
                linked && joints.iter().all(usable),
                InvalidData,
                "spring {index} has an absent node or group, or a NaN or huge setting"
            );
        }
        Ok(())
    }
}
