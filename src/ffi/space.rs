//! Spaces, poses and transforms.

use bytemuck::{Pod, Zeroable};

use super::boundary::{Outcome, choose};
use crate::{IkTarget, Space};

/// Right-handed, Y up, forward +Z, metres, counter-clockwise front faces, UV origin top left.
pub const AETHER_SPACE_GLTF: u32 = 0;
/// Left-handed, Y up, forward +Z, metres, clockwise front faces, UV origin bottom left.
pub const AETHER_SPACE_UNITY: u32 = 1;
/// Left-handed, Z up, forward +X, centimetres, counter-clockwise front faces, UV origin top left.
pub const AETHER_SPACE_UNREAL: u32 = 2;
/// Right-handed, Y up, forward -Z, metres, counter-clockwise front faces, UV origin top left.
pub const AETHER_SPACE_OPENXR: u32 = 3;

pub(super) fn space(constant: u32) -> Outcome<Space> {
    choose(&[Space::Gltf, Space::Unity, Space::Unreal, Space::OpenXr], constant, "AETHER_SPACE")
}

/// A position and a rotation.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherPose {
    /// In the space's unit of length.
    pub position: [f32; 3],
    /// Normalised on the way in. Identity is {0, 0, 0, 1}.
    pub rotation: [f32; 4],
}

impl AetherPose {
    pub(super) const IDENTITY: Self = Self { position: [0.0; 3], rotation: [0.0, 0.0, 0.0, 1.0] };

    pub(super) fn target(self) -> IkTarget {
        IkTarget { position: self.position, rotation: Some(self.rotation) }
    }
}

/// Scale, then rotation, then translation.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct AetherTransform {
    /// In the space's unit of length.
    pub translation: [f32; 3],
    /// A unit quaternion.
    pub rotation: [f32; 4],
    /// Along each axis.
    pub scale: [f32; 3],
}

/// An affine matrix.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherMatrix {
    /// Three rows of four, each ending with its translation: x' = rows[0] x + rows[1] y + rows[2] z + rows[3].
    pub rows: [f32; 12],
}
