//! The table that converts between the library's space and a host's.

use glam::{Affine3A, Mat3A, Quat, Vec3, Vec3A};

use super::Transform;

/// A host's coordinate conventions. In each, an unrotated avatar faces the host's forward.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Space {
    /// Right-handed, Y up, forward +Z, metres, counter-clockwise front faces, UV origin top left.
    #[default]
    Gltf,
    /// Left-handed, Y up, forward +Z, metres, clockwise front faces, UV origin bottom left.
    Unity,
    /// Left-handed, Z up, forward +X, centimetres, counter-clockwise front faces, UV origin top left.
    Unreal,
    /// Right-handed, Y up, forward -Z, metres, counter-clockwise front faces, UV origin top left.
    OpenXr,
}

impl Space {
    /// Converts from the library's space to this one.
    #[inline]
    pub(crate) fn outward(self) -> Basis {
        use Vec3A as V;
        // Where the library's X, Y and Z go; units in a metre; handedness; whether winding and V are reversed.
        let ([x, y, z], units, handedness, reversed) = match self {
            Self::Gltf => ([V::X, V::Y, V::Z], 1.0, 1.0, false),
            Self::Unity => ([V::NEG_X, V::Y, V::Z], 1.0, -1.0, true),
            Self::Unreal => ([V::NEG_Y, V::Z, V::X], 100.0, -1.0, false),
            Self::OpenXr => ([V::NEG_X, V::Y, V::NEG_Z], 1.0, 1.0, false),
        };
        Basis { axes: Mat3A::from_cols(x, y, z), units, handedness, reverses_winding: reversed, flips_v: reversed }
    }

    /// As [`Self::outward`], or `None` where that would change nothing.
    pub(crate) fn conversion(self) -> Option<Basis> {
        (self != Self::Gltf).then(|| self.outward())
    }

    /// Converts from this space to the library's.
    pub(crate) fn inward(self) -> Basis {
        self.outward().inverse()
    }
}

/// A change of axes and units. Transforms are conjugated by it, so that they never hold its reflection.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Basis {
    axes: Mat3A,
    /// What one unit of length becomes.
    pub units: f32,
    /// -1 if the change is a reflection, else 1.
    pub handedness: f32,
    pub reverses_winding: bool,
    pub flips_v: bool,
}

impl Basis {
    pub fn inverse(&self) -> Self {
        Self { axes: self.axes.transpose(), units: self.units.recip(), ..*self }
    }

    pub fn is_identity(&self) -> bool {
        *self == Space::Gltf.outward()
    }

    /// What it does to a point.
    pub fn matrix(&self) -> Affine3A {
        Affine3A { matrix3: self.axes * self.units, translation: Vec3A::ZERO }
    }

    /// For each new axis, the old axis that it comes from, and the factor on lengths along it.
    pub fn sources(&self) -> [(usize, f32); 3] {
        [0, 1, 2].map(|axis| {
            let row = self.axes.row(axis);
            (row.abs().max_position(), row.element_sum() * self.units)
        })
    }

    pub fn direction(&self, direction: [f32; 3]) -> [f32; 3] {
        (self.axes * Vec3::from(direction)).into()
    }

    pub fn point(&self, point: [f32; 3]) -> [f32; 3] {
        (self.axes * Vec3::from(point) * self.units).into()
    }

    pub fn rotation(&self, [x, y, z, w]: [f32; 4]) -> [f32; 4] {
        Quat::from_vec4((self.axes * Vec3::new(x, y, z) * self.handedness).extend(w)).into()
    }

    pub fn transform(&self, transform: &Transform) -> Transform {
        Transform {
            translation: self.point(transform.translation),
            rotation: self.rotation(transform.rotation),
            scale: (self.axes.abs() * Vec3::from(transform.scale)).into(),
        }
    }

    pub fn affine(&self, matrix: &Affine3A) -> Affine3A {
        Affine3A {
            matrix3: self.axes * matrix.matrix3 * self.axes.transpose(),
            translation: self.axes * matrix.translation * self.units,
        }
    }
}
