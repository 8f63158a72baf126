//! Spaces, poses and transforms.
//!
//! Give the host's space to both the load and the world. Every position, rotation, matrix, vertex and UV is then in
//! that space. "World units" are its unit of length: centimetres in Unreal's space, and metres in the others.

use bytemuck::{Pod, Zeroable};

use super::boundary::{Outcome, from_constant};
use crate::{IkTarget, Space};

/// The coordinate conventions that a host can work in. glTF's is right-handed, Y up, forward +Z, metres,
/// counter-clockwise front faces, UV origin top left.
pub const AETHER_SPACE_GLTF: u32 = 0;
/// Left-handed, Y up, forward +Z, metres, clockwise front faces, UV origin bottom left.
pub const AETHER_SPACE_UNITY: u32 = 1;
/// Left-handed, Z up, forward +X, centimetres, counter-clockwise front faces, UV origin top left.
pub const AETHER_SPACE_UNREAL: u32 = 2;
/// Right-handed, Y up, forward -Z, metres, counter-clockwise front faces, UV origin top left.
pub const AETHER_SPACE_OPENXR: u32 = 3;

/// Converts an `AETHER_SPACE_` constant.
pub(super) fn space_from_constant(constant: u32) -> Outcome<Space> {
    from_constant(&[Space::Gltf, Space::Unity, Space::Unreal, Space::OpenXr], constant, "AETHER_SPACE")
}

/// A position and a rotation.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherPose {
    /// In world units.
    pub position: [f32; 3],
    /// A quaternion, xyzw, which the library normalises when it reads one. The identity is {0, 0, 0, 1}.
    pub rotation: [f32; 4],
}

impl AetherPose {
    pub(super) const IDENTITY: Self = Self { position: [0.0; 3], rotation: [0.0, 0.0, 0.0, 1.0] };

    /// This pose as an IK target that has a rotation.
    pub(super) fn to_ik_target(self) -> IkTarget {
        IkTarget { position: self.position, rotation: Some(self.rotation) }
    }
}

/// A transform that applies its scale, then its rotation, then its translation.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct AetherTransform {
    /// In world units.
    pub translation: [f32; 3],
    /// A unit quaternion, xyzw.
    pub rotation: [f32; 4],
    /// The factor along each axis.
    pub scale: [f32; 3],
}

/// An affine matrix of 3 rows and 4 columns.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherMatrix {
    /// Row after row, each ending with its translation: `x' = rows[0] x + rows[1] y + rows[2] z + rows[3]`.
    pub rows: [f32; 12],
}
