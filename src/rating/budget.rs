//! Budgets, and the rating that they give.

use super::{AvatarMeshStats, Metric};

/// A rating. Better ones compare greater, so `rating < minimum` finds the avatars to block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum AvatarRatingBucket {
    /// Beyond every budget.
    OverBudget,
    /// Poor: world owners may block it.
    C,
    /// Medium: may slow a crowded scene.
    B,
    /// Good: suits most worlds.
    A,
    /// Excellent: runs on all hardware.
    S,
}

impl AvatarRatingBucket {
    /// Every rating, worst first.
    pub(crate) const ALL: [Self; 5] = [Self::OverBudget, Self::C, Self::B, Self::A, Self::S];

    /// The next better rating, or `None` for `S`.
    pub fn better(self) -> Option<Self> {
        Self::ALL.get(self as usize + 1).copied()
    }
}

impl std::fmt::Display for AvatarRatingBucket {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        std::fmt::Debug::fmt(self, out)
    }
}

/// The largest count of each metric that each rating allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PerformanceBudgetTable([[u64; 4]; Metric::ALL.len()]);

impl Default for PerformanceBudgetTable {
    fn default() -> Self {
        Self(std::array::from_fn(|row| match Metric::ALL[row] {
            Metric::Triangles => [10_000, 25_000, 50_000, 75_000],
            Metric::Bones => [90, 150, 256, 400],
            Metric::MaterialSlots => [2, 8, 16, 32],
            Metric::TextureMib => [18, 40, 75, 150],
            // Three for each triangle, as in a mesh whose triangles share no vertices.
            Metric::Vertices => [30_000, 75_000, 150_000, 225_000],
            Metric::MorphDeltas => [500_000, 1_000_000, 2_000_000, 4_000_000],
            Metric::CollisionChecks => [4_096, 8_192, 16_384, 32_768],
            Metric::Constraints => [64, 128, 256, 512],
            Metric::Nodes => [512, 1_024, 2_048, 4_096],
            Metric::SizeMib => [64, 128, 192, 256],
            Metric::SpringJoints => [16, 64, 128, 256],
            Metric::Extent => [400, 600, 800, 1_200],
            Metric::SurfaceArea => [48, 96, 192, 384],
        }))
    }
}

impl PerformanceBudgetTable {
    /// Returns the table with one metric's inclusive maxima replaced. `maxima` are for S, A, B and C, in that order.
    #[must_use]
    pub fn with(mut self, metric: Metric, maxima: [u64; 4]) -> Self {
        self.0[metric as usize] = maxima;
        self
    }

    /// The largest count of `metric` that still earns `rating`. For `OverBudget` it is `u64::MAX`.
    pub fn limit(&self, metric: Metric, rating: AvatarRatingBucket) -> u64 {
        // A row runs from S down to C. `OverBudget` is past its end, and has no limit.
        let column = AvatarRatingBucket::S as usize - rating as usize;
        let Some(maxima) = self.0[metric as usize].get(..=column) else { return u64::MAX };
        // Taking the largest among the better ratings too makes a row that is out of order still rank avatars in order.
        maxima.iter().copied().fold(0, u64::max)
    }

    /// The best rating that this count of `metric` earns.
    pub fn rate(&self, metric: Metric, count: u64) -> AvatarRatingBucket {
        let earned = AvatarRatingBucket::ALL.into_iter().rfind(|&rating| count <= self.limit(metric, rating));
        earned.unwrap_or(AvatarRatingBucket::OverBudget)
    }
}

/// The metrics that decide a rating.
pub(super) fn rated_metrics() -> impl Iterator<Item = Metric> {
    Metric::ALL.iter().copied().filter(|&metric| metric != Metric::SpringJoints)
}

/// Rates an avatar. Its worst metric decides.
pub fn validate_avatar(mesh_stats: &AvatarMeshStats, budget: &PerformanceBudgetTable) -> AvatarRatingBucket {
    rated_metrics().map(|metric| budget.rate(metric, mesh_stats.get(metric))).fold(AvatarRatingBucket::S, Ord::min)
}
