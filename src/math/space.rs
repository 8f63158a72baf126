//! Conversions between the library's coordinate space, which is glTF's, and a host's.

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
    /// The conversion from the library's space to this one.
    #[inline]
    pub(crate) fn to_host(self) -> Basis {
        use Vec3A as V;
        let identity =
            Basis { axes: Mat3A::IDENTITY, units: 1.0, handedness: 1.0, reverses_winding: false, flips_v: false };
        match self {
            Self::Gltf => identity,
            Self::Unity => Basis {
                axes: Mat3A::from_cols(V::NEG_X, V::Y, V::Z),
                handedness: -1.0,
                reverses_winding: true,
                flips_v: true,
                ..identity
            },
            Self::Unreal => {
                Basis { axes: Mat3A::from_cols(V::NEG_Y, V::Z, V::X), units: 100.0, handedness: -1.0, ..identity }
            }
            Self::OpenXr => Basis { axes: Mat3A::from_cols(V::NEG_X, V::Y, V::NEG_Z), ..identity },
        }
    }

    /// [`Self::to_host`], or `None` if that is the identity, so that a caller can skip it.
    pub(crate) fn conversion(self) -> Option<Basis> {
        (self != Self::Gltf).then(|| self.to_host())
    }

    /// The conversion from this space to the library's.
    pub(crate) fn to_internal(self) -> Basis {
        self.to_host().inverse()
    }
}

/// A change of axes and units from a source space to a target space.
///
/// A transform `T` is converted by conjugation, `B T B⁻¹`, so a reflection in the basis never ends up in the transform.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Basis {
    /// A signed permutation. Its columns are the source's X, Y and Z in the target space.
    axes: Mat3A,
    /// Target units in one source unit of length.
    pub units: f32,
    /// -1 if the change is a reflection, else 1.
    pub handedness: f32,
    /// Whether the order of each triangle's vertices must be reversed.
    pub reverses_winding: bool,
    /// Whether the V texture coordinate runs the other way.
    pub flips_v: bool,
}

impl Basis {
    pub fn inverse(&self) -> Self {
        Self { axes: self.axes.transpose(), units: self.units.recip(), ..*self }
    }

    pub fn is_identity(&self) -> bool {
        *self == Space::Gltf.to_host()
    }

    /// The matrix that converts a point.
    pub fn matrix(&self) -> Affine3A {
        Affine3A { matrix3: self.axes * self.units, translation: Vec3A::ZERO }
    }

    /// For each target axis, the index of the source axis that maps to it, and the signed factor on its coordinate.
    pub fn axis_sources(&self) -> [(usize, f32); 3] {
        [0, 1, 2].map(|axis| {
            let row = self.axes.row(axis);
            (row.abs().max_position(), row.element_sum() * self.units)
        })
    }

    /// Converts a direction, whose length does not change.
    pub fn direction(&self, direction: [f32; 3]) -> [f32; 3] {
        (self.axes * Vec3::from(direction)).into()
    }

    /// Converts a position or an offset, units included.
    pub fn point(&self, point: [f32; 3]) -> [f32; 3] {
        (self.axes * Vec3::from(point) * self.units).into()
    }

    /// Converts a quaternion. Its axis is a pseudovector, so a reflection also negates it.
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
