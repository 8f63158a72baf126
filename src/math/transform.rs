//! Translation, rotation and scale as plain arrays.

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Mat3A, Quat, Vec3, Vec3A};
use serde::{Deserialize, Serialize};

use super::{bounded, frame, unit_quat};

/// Scale, then rotation, then translation.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable, Serialize, Deserialize)]
#[repr(C)]
pub struct Transform {
    /// In the length unit of its space.
    pub translation: [f32; 3],
    /// A unit quaternion, xyzw.
    pub rotation: [f32; 4],
    /// Along each axis.
    pub scale: [f32; 3],
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl Transform {
    /// Changes nothing.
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

    /// Takes a point out of this rigid frame.
    pub(crate) fn transform_point(&self, point: Vec3) -> Vec3 {
        self.position() + self.quat() * point
    }

    /// Takes a rigid transform out of this rigid frame.
    pub(crate) fn compose(&self, inner: &Self) -> Self {
        Self::rigid(self.transform_point(inner.position()), (self.quat() * inner.quat()).normalize())
    }

    /// The same rigid transform within a rigid frame.
    pub(crate) fn relative_to(&self, frame: &Self) -> Self {
        let inward = frame.quat().inverse();
        Self::rigid(inward * (self.position() - frame.position()), (inward * self.quat()).normalize())
    }

    /// A fraction of the way to another.
    pub(crate) fn blended(&self, goal: &Self, t: f32) -> Self {
        Self {
            translation: self.position().lerp(goal.position(), t).into(),
            rotation: self.quat().slerp(goal.quat(), t).into(),
            scale: Vec3::from(self.scale).lerp(goal.scale.into(), t).into(),
        }
    }

    pub(crate) fn shift(&mut self, offset: Vec3) {
        self.translation = (self.position() + offset).into();
    }

    pub(crate) fn affine(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale.into(), self.quat(), self.translation.into())
    }

    /// The same, enlarged about its parent's origin.
    pub(crate) fn scaled(&self, factor: f32) -> Self {
        Self {
            translation: self.translation.map(|axis| axis * factor),
            scale: self.scale.map(|axis| axis * factor),
            ..*self
        }
    }

    /// Takes a fixed point from the frame of `before` to this one's. Both are rigid, and may be far from the origin.
    pub(crate) fn change_since(&self, before: &Self) -> Affine3A {
        if self == before {
            return Affine3A::IDENTITY;
        }
        let inward = self.quat().inverse();
        Affine3A::from_rotation_translation(
            inward * before.quat(),
            inward * (Vec3::from(before.translation) - Vec3::from(self.translation)),
        )
    }

    /// Drops any shear. A flattened matrix still gives a unit rotation.
    pub(crate) fn from_affine(matrix: &Affine3A) -> Self {
        let Mat3A { x_axis: x, y_axis: y, z_axis: z } = matrix.matrix3;
        let mirror = if matrix.matrix3.determinant() < 0.0 { -1.0 } else { 1.0 };
        let or = |axis: Vec3A, other: Vec3A| Vec3::from(if axis == Vec3A::ZERO { other } else { axis });
        Self {
            translation: matrix.translation.into(),
            rotation: frame(or(y, z.cross(x)), or(z, x.cross(y))).into(),
            scale: [x.length() * mirror, y.length(), z.length()],
        }
    }

    /// The same with a unit rotation, or `None` if a number is unusable.
    pub(crate) fn checked(&self) -> Option<Self> {
        let rotation = unit_quat(self.rotation)?;
        // Left alone when already unit, so that saving and loading a model changes no bit.
        let rotation = if rotation.abs_diff_eq(self.quat(), 1e-6) { self.rotation } else { rotation.into() };
        bounded(bytemuck::cast_ref::<Self, [f32; 10]>(self)).then_some(Self { rotation, ..*self })
    }
}
