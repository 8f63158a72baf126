//! Spring bones and their colliders, in one form for VRM 0.x and 1.0.

use super::SwingLimit;
use crate::error::{Result, ensure};
use crate::math::{Basis, are_bounded};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ColliderShape {
    /// A capsule from the collider's offset to `tail`, or a sphere if those are equal. `inside` keeps joints in, not
    /// out.
    Capsule { tail: [f32; 3], radius: f32, inside: bool },
    /// A plane through the collider's offset, which keeps joints on the side that `normal` points to.
    Plane { normal: [f32; 3] },
}

/// A shape that is attached to a bone and pushes spring joints. Its vectors are in that bone's frame.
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
    /// The point that is simulated, in the bone's frame.
    pub tail: [f32; 3],
    /// The radius of the sphere around the tail that colliders push.
    pub radius: f32,
    /// How strongly the tail is pulled toward its animated direction.
    pub stiffness: f32,
    /// VRM's gravity direction times its gravity power, in model space.
    pub gravity: [f32; 3],
    /// The fraction of the tail's velocity that each step removes.
    pub drag: f32,
    pub limit: Option<SwingLimit>,
}

/// Joints that share their colliders and their centre.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Spring {
    /// The joints, parents first.
    pub joints: Vec<SpringJoint>,
    /// Indices into [`Springs::groups`].
    pub groups: Vec<u32>,
    /// The bone in whose frame the tails keep their inertia, so that its motion causes no swing.
    pub center: Option<u32>,
}

/// All of a model's springs and colliders.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Springs {
    pub colliders: Vec<Collider>,
    /// The collider groups, each a list of indices into `colliders`.
    pub groups: Vec<Vec<u32>>,
    pub springs: Vec<Spring>,
}

impl Springs {
    pub fn joint_count(&self) -> u64 {
        self.springs.iter().map(|spring| spring.joints.len() as u64).sum()
    }

    /// The number of joint-against-collider tests in one step. A spring with no joints counts as having one.
    pub fn collision_checks(&self) -> u64 {
        let checks = |spring: &Spring| {
            let colliders: u64 = spring.groups.iter().map(|&group| self.groups[group as usize].len() as u64).sum();
            colliders.saturating_mul(spring.joints.len().max(1) as u64)
        };
        self.springs.iter().map(checks).fold(0, u64::saturating_add)
    }

    /// Drops each spring's references to empty groups, which take time to visit and count toward no budget.
    pub fn skip_empty_groups(&mut self) {
        for spring in &mut self.springs {
            spring.groups.retain(|&group| !self.groups[group as usize].is_empty());
        }
    }

    /// Converts every vector to other axes that have the same unit of length.
    pub fn convert_axes(&mut self, basis: &Basis) {
        for Collider { offset, shape, .. } in &mut self.colliders {
            let (ColliderShape::Capsule { tail: vector, .. } | ColliderShape::Plane { normal: vector }) = shape;
            *offset = basis.direction(*offset);
            *vector = basis.direction(*vector);
        }
        for joint in self.springs.iter_mut().flat_map(|spring| &mut spring.joints) {
            joint.tail = basis.direction(joint.tail);
            joint.gravity = basis.direction(joint.gravity);
        }
    }

    pub fn validate(&self, bone_count: usize) -> Result<()> {
        let bone_exists = |bone: u32| (bone as usize) < bone_count;
        for (index, Collider { bone, offset, shape }) in self.colliders.iter().enumerate() {
            let is_shape_usable = match *shape {
                ColliderShape::Capsule { tail, radius, .. } => are_bounded(&tail) && are_bounded(&[radius]),
                ColliderShape::Plane { normal } => are_bounded(&normal),
            };
            ensure!(
                bone_exists(*bone) && are_bounded(offset) && is_shape_usable,
                InvalidData,
                "collider {index} has an absent node or a NaN or huge shape"
            );
        }
        let are_groups_valid = self.groups.iter().flatten().all(|&collider| (collider as usize) < self.colliders.len());
        ensure!(are_groups_valid, InvalidData, "a collider group names an absent collider");
        for (index, Spring { joints, groups, center }) in self.springs.iter().enumerate() {
            let is_usable = |joint: &SpringJoint| {
                bone_exists(joint.bone)
                    && joint.limit.is_none_or(|limit| limit.is_usable())
                    && are_bounded(&joint.tail)
                    && are_bounded(&joint.gravity)
                    && are_bounded(&[joint.radius, joint.stiffness, joint.drag])
            };
            let are_links_valid =
                center.is_none_or(bone_exists) && groups.iter().all(|&group| (group as usize) < self.groups.len());
            ensure!(
                are_links_valid && joints.iter().all(is_usable),
                InvalidData,
                "spring {index} has an absent node or group, or a NaN or huge setting"
            );
        }
        Ok(())
    }
}
