//! Translation, rotation and scale as plain arrays.
//!
//! A transform is *rigid* if its scale is 1. Methods for rigid transforms ignore the scale.

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Mat3A, Quat, Vec3, Vec3A};
use serde::{Deserialize, Serialize};

use super::{are_bounded, rotation_from_y_z, unit_quat};

/// A transform from a local space to its parent's. It applies scale, then rotation, then translation.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable, Serialize, Deserialize)]
#[repr(C)]
pub struct Transform {
    /// The position of the local origin, in the length unit of the parent's space.
    pub translation: [f32; 3],
    /// A unit quaternion, xyzw.
    pub rotation: [f32; 4],
    /// The scale factor along each local axis.
    pub scale: [f32; 3],
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl Transform {
    /// The transform that changes nothing.
    pub const IDENTITY: Self = Self { translation: [0.0; 3], rotation: [0.0, 0.0, 0.0, 1.0], scale: [1.0; 3] };

    pub(crate) fn rigid(translation: Vec3, rotation: Quat) -> Self {
        Self { translation: translation.into(), rotation: rotation.into(), scale: [1.0; 3] }
    }

    pub(crate) fn quat(&self) -> Quat {
        Quat::from_array(self.rotation)
    }

    pub(crate) fn position(&self) -> Vec3 {
        self.translation.into()
    }

    /// Converts a point from this rigid transform's local space to its parent's.
    pub(crate) fn transform_point(&self, point: Vec3) -> Vec3 {
        self.position() + self.quat() * point
    }

    /// `self * child` for rigid transforms: converts `child` from this transform's local space to its parent's.
    pub(crate) fn compose(&self, child: &Self) -> Self {
        Self::rigid(self.transform_point(child.position()), (self.quat() * child.quat()).normalize())
    }

    /// `parent⁻¹ * self` for rigid transforms: expresses this transform in the local space of `parent`.
    pub(crate) fn relative_to(&self, parent: &Self) -> Self {
        let to_local = parent.quat().inverse();
        Self::rigid(to_local * (self.position() - parent.position()), (to_local * self.quat()).normalize())
    }

    /// Interpolates from `self` at `t` = 0 to `goal` at 1: the rotation spherically, and the rest linearly.
    pub(crate) fn blended(&self, goal: &Self, t: f32) -> Self {
        Self {
            translation: self.position().lerp(goal.position(), t).into(),
            rotation: self.quat().slerp(goal.quat(), t).into(),
            scale: Vec3::from(self.scale).lerp(goal.scale.into(), t).into(),
        }
    }

    /// Adds `offset` to the translation.
    pub(crate) fn translate(&mut self, offset: Vec3) {
        self.translation = (self.position() + offset).into();
    }

    pub(crate) fn affine(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale.into(), self.quat(), self.translation.into())
    }

    /// This transform, uniformly scaled about its parent's origin.
    pub(crate) fn scaled(&self, factor: f32) -> Self {
        Self {
            translation: self.translation.map(|axis| axis * factor),
            scale: self.scale.map(|axis| axis * factor),
            ..*self
        }
    }

    /// The matrix that converts a stationary point from the local space of `before` to this transform's.
    ///
    /// Both transforms are rigid. Their positions are subtracted first, so the result stays precise far from the
    /// origin.
    pub(crate) fn change_since(&self, before: &Self) -> Affine3A {
        if self == before {
            return Affine3A::IDENTITY;
        }
        let to_local = self.quat().inverse();
        Affine3A::from_rotation_translation(
            to_local * before.quat(),
            to_local * (Vec3::from(before.translation) - Vec3::from(self.translation)),
        )
    }

    /// Decomposes a matrix, dropping any shear. A reflection becomes a negative X scale, and a singular matrix still
    /// gives a unit rotation.
    pub(crate) fn from_affine(matrix: &Affine3A) -> Self {
        let Mat3A { x_axis: x, y_axis: y, z_axis: z } = matrix.matrix3;
        let x_sign = if matrix.matrix3.determinant() < 0.0 { -1.0 } else { 1.0 };
        let nonzero_or = |axis: Vec3A, fallback: Vec3A| Vec3::from(if axis == Vec3A::ZERO { fallback } else { axis });
        Self {
            translation: matrix.translation.into(),
            rotation: rotation_from_y_z(nonzero_or(y, z.cross(x)), nonzero_or(z, x.cross(y))).into(),
            scale: [x.length() * x_sign, y.length(), z.length()],
        }
    }

    /// This transform with its rotation normalised, or `None` if the rotation is zero or any number fails [`are_bounded`].
    pub(crate) fn sanitized(&self) -> Option<Self> {
        /// A rotation this close to its normalised form is kept as it is, so that saving and loading changes no bit.
        const UNIT_TOLERANCE: f32 = 1e-6;
        let normalized = unit_quat(self.rotation)?;
        let is_unit = normalized.abs_diff_eq(self.quat(), UNIT_TOLERANCE);
        let rotation = if is_unit { self.rotation } else { normalized.into() };
        let floats: &[f32; 10] = bytemuck::cast_ref(self);
        are_bounded(floats).then_some(Self { rotation, ..*self })
    }
}
