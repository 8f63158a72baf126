//! The manifest's springs, colliders and node constraints.

use serde::{Deserialize, Serialize};

use super::stored::{Stored, object};
use crate::secondary;

object! {
    Springs stores secondary::Springs {
        "colliders" => colliders: Vec<Collider>,
        "groups" => groups: Vec<Vec<u32>>,
        "springs" => springs: Vec<Spring>,
    }
}

object! {
    Spring stores secondary::Spring {
        "joints" => joints: Vec<SpringJoint>,
        "groups" => groups: Vec<u32>,
        "center" => center: Option<u32>,
    }
}

object! {
    SpringJoint stores secondary::SpringJoint {
        "bone" => bone: u32,
        "tail" => tail: [f32; 3],
        "radius" => radius: f32,
        "stiffness" => stiffness: f32,
        "gravity" => gravity: [f32; 3],
        "drag" => drag: f32,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        "limit" => limit: Option<SwingLimit>,
    }
}

object! {
    SwingLimit stores secondary::SwingLimit {
        "shape" => shape: LimitShape,
        "rotation" => rotation: [f32; 4],
    }
}

/// The shape of a spring joint's swing limit. The names of the variants and fields are part of the format.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum LimitShape {
    Cone { angle: f32 },
    Hinge { angle: f32 },
    Spherical { pitch: f32, yaw: f32 },
}

impl Stored<secondary::LimitShape> for LimitShape {
    fn store(shape: &secondary::LimitShape) -> Self {
        match *shape {
            secondary::LimitShape::Cone { angle } => Self::Cone { angle },
            secondary::LimitShape::Hinge { angle } => Self::Hinge { angle },
            secondary::LimitShape::Spherical { pitch, yaw } => Self::Spherical { pitch, yaw },
        }
    }

    fn restore(self) -> secondary::LimitShape {
        match self {
            Self::Cone { angle } => secondary::LimitShape::Cone { angle },
            Self::Hinge { angle } => secondary::LimitShape::Hinge { angle },
            Self::Spherical { pitch, yaw } => secondary::LimitShape::Spherical { pitch, yaw },
        }
    }
}

object! {
    Collider stores secondary::Collider {
        "bone" => bone: u32,
        "offset" => offset: [f32; 3],
        "shape" => shape: Shape,
    }
}

/// A collider's shape. The names of the variants and fields are part of the format.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Shape {
    Capsule { tail: [f32; 3], radius: f32, inside: bool },
    Plane { normal: [f32; 3] },
}

impl Stored<secondary::ColliderShape> for Shape {
    fn store(value: &secondary::ColliderShape) -> Self {
        match *value {
            secondary::ColliderShape::Capsule { tail, radius, inside } => Self::Capsule { tail, radius, inside },
            secondary::ColliderShape::Plane { normal } => Self::Plane { normal },
        }
    }

    fn restore(self) -> secondary::ColliderShape {
        match self {
            Self::Capsule { tail, radius, inside } => secondary::ColliderShape::Capsule { tail, radius, inside },
            Self::Plane { normal } => secondary::ColliderShape::Plane { normal },
        }
    }
}

object! {
    Constraint stores secondary::NodeConstraint {
        "bone" => bone: u32,
        "source" => source: u32,
        "kind" => kind: Kind,
        "weight" => weight: f32,
    }
}

/// A node constraint's kind. The names of the variants and fields are part of the format.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Kind {
    Roll { axis: [f32; 3] },
    Aim { axis: [f32; 3] },
    Rotation,
}

impl Stored<secondary::ConstraintKind> for Kind {
    fn store(value: &secondary::ConstraintKind) -> Self {
        match *value {
            secondary::ConstraintKind::Roll { axis } => Self::Roll { axis },
            secondary::ConstraintKind::Aim { axis } => Self::Aim { axis },
            secondary::ConstraintKind::Rotation => Self::Rotation,
        }
    }

    fn restore(self) -> secondary::ConstraintKind {
        match self {
            Self::Roll { axis } => secondary::ConstraintKind::Roll { axis },
            Self::Aim { axis } => secondary::ConstraintKind::Aim { axis },
            Self::Rotation => secondary::ConstraintKind::Rotation,
        }
    }
}
