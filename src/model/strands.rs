//! More spring bones for a model, so that a benchmark can give every avatar the same number.

use super::Model;
use crate::error::Error;
use crate::math::Transform;
use crate::secondary::{Collider, ColliderShape, Spring, SpringJoint};
use crate::skeleton::{HumanBone, Joint, RigBone};

/// A copy with strands of up to four skinned joints on its head, which collide with its head and hips, until it has
/// `count` spring joints. A model that is no humanoid stays as it is.
///
/// # Errors
/// It would have too many joints.
pub fn with_spring_joints(model: &Model, count: usize) -> Result<Model, Error> {
    let [Some(head), Some(hips)] = [HumanBone::Head, HumanBone::Hips].map(|bone| model.0.rig.map.get(bone)) else {
        return Ok(model.clone());
    };
    model.rebuilt(model.space(), |data| {
        let (springs, shape) =
            (&mut data.springs, ColliderShape::Capsule { tail: [0.0, 0.1, 0.0], radius: 0.1, inside: false });
        springs.groups.push(vec![springs.colliders.len() as u32, springs.colliders.len() as u32 + 1]);
        springs.colliders.extend([head, hips].map(|bone| Collider { bone, offset: [0.0; 3], shape }));
        for index in 0..count.saturating_sub(springs.joint_count() as usize) {
            let (bone, tail, (sin, cos)) = (data.bones.len() as u32, [0.0, -0.06, 0.0], (index as f32).sin_cos());
            let (parent, translation) =
                if index % 4 == 0 { (head, [0.12 * sin, 0.12, 0.12 * cos]) } else { (bone - 1, tail) };
            springs.springs.extend((parent == head).then(|| Spring {
                joints: Vec::new(),
                groups: vec![springs.groups.len() as u32 - 1],
                center: None,
            }));
            let joint = SpringJoint {
                bone,
                tail,
                radius: 0.02,
                stiffness: 1.0,
                gravity: [0.0, -0.3, 0.0],
                drag: 0.4,
                limit: None,
            };
            springs.springs.last_mut().into_iter().for_each(|spring| spring.joints.push(joint));
            data.bones.push(RigBone {
                name: String::new(),
                parent: Some(parent),
                rest: Transform { translation, ..Transform::IDENTITY },
            });
            data.joints.push(Joint::unbound(bone));
        }
    })
}
