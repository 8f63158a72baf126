//! What is counted about an avatar.

/// One cost of an avatar.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Metric {
    /// Triangles drawn.
    Triangles,
    /// Distinct bones that skins list.
    Bones,
    /// Submeshes, each a draw call.
    MaterialSlots,
    /// MiB of images, at one byte a texel with mips, rounded up. A thumbnail and a few undrawn images are free.
    TextureMib,
    /// Vertices skinned.
    Vertices,
    /// Vertices moved, summed over morph targets. Widely scattered vertices count several times.
    MorphDeltas,
    /// Spring joints times the colliders that each is tested against.
    CollisionChecks,
    /// Node constraints.
    Constraints,
    /// Nodes, all of which are posed each frame.
    Nodes,
    /// MiB of meshes, encoded images and clips in memory, rounded up.
    SizeMib,
    /// Joints that springs move. This metric is rated separately, and never lowers the avatar's rating.
    SpringJoints,
    /// The longest side of a box around the avatar, with its morphs and outlines, in percent of its eye height.
    Extent,
    /// The area of the avatar's triangles, in squares of its eye height.
    SurfaceArea,
}

impl Metric {
    /// Every metric.
    pub const ALL: &[Self] = {
        use Metric::*;
        &[
            Triangles,
            Bones,
            MaterialSlots,
            TextureMib,
            Vertices,
            MorphDeltas,
            CollisionChecks,
            Constraints,
            Nodes,
            SizeMib,
            SpringJoints,
            Extent,
            SurfaceArea,
        ]
    };

    /// What the metric counts, in words that follow a number, such as `material slots`.
    pub fn unit(self) -> &'static str {
        match self {
            Self::Triangles => "triangles",
            Self::Bones => "bones",
            Self::MaterialSlots => "material slots",
            Self::TextureMib => "MiB of textures",
            Self::Vertices => "vertices",
            Self::MorphDeltas => "morph deltas",
            Self::CollisionChecks => "collision checks",
            Self::Constraints => "constraints",
            Self::Nodes => "nodes",
            Self::SizeMib => "MiB of data",
            Self::SpringJoints => "spring joints",
            Self::Extent => "percent of its height in extent",
            Self::SurfaceArea => "squares of its height in surface area",
        }
    }
}

/// An avatar's count of each [`Metric`]. The default is all zeros.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct AvatarMeshStats([u64; Metric::ALL.len()]);

impl AvatarMeshStats {
    /// Returns these stats with one metric's count replaced.
    #[must_use]
    pub fn with(mut self, metric: Metric, count: u64) -> Self {
        self.0[metric as usize] = count;
        self
    }

    /// Returns one metric's count.
    pub fn get(&self, metric: Metric) -> u64 {
        self.0[metric as usize]
    }
}
