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
    /// Images at one byte a texel with mips, rounded up. A thumbnail and a few that nothing draws are free.
    TextureMib,
    /// Vertices skinned.
    Vertices,
    /// Vertices moved, summed over morph targets. Widely scattered ones count several times.
    MorphDeltas,
    /// Spring joints times the colliders that each is tested against.
    CollisionChecks,
    /// Node constraints.
    Constraints,
    /// Nodes, all of which are posed each frame.
    Nodes,
    /// Meshes, encoded images and clips in memory, rounded up.
    SizeMib,
    /// Joints that springs move. It has a tier of its own, and never lowers the rating.
    SpringJoints,
    /// The longest side of a box around it, with its morphs and outlines, in percent of its eye height.
    Extent,
    /// The area of its triangles, in squares of its eye height.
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

    /// What it counts, in words that follow a number.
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
    /// The same with one count replaced.
    #[must_use]
    pub fn with(mut self, metric: Metric, count: u64) -> Self {
        self.0[metric as usize] = count;
        self
    }

    /// One count.
    pub fn get(&self, metric: Metric) -> u64 {
        self.0[metric as usize]
    }
}
