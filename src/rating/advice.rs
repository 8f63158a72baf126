//! What to cut for a better rating, and admission to a world.

use super::budget::rated_metrics;
use super::{AvatarMeshStats, AvatarRatingBucket, Metric, PerformanceBudgetTable, validate_avatar};
use crate::error::{Error, Grouped, Result, error};

/// One cut that a rating needs. It displays as "remove 2,752 triangles to reach A".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RatingAdvice {
    /// What there is too much of.
    pub metric: Metric,
    /// By how much.
    pub excess: u64,
    /// The rating aimed at.
    pub goal: AvatarRatingBucket,
}

impl std::fmt::Display for RatingAdvice {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let singular = match self.metric {
            _ if self.excess != 1 => None,
            Metric::Vertices => Some("vertex"),
            Metric::SurfaceArea => Some("square of its height in surface area"),
            Metric::TextureMib => None,
            metric => metric.unit().strip_suffix('s'),
        };
        write!(out, "remove {} {} to reach {}", Grouped(self.excess), singular.unwrap_or(self.metric.unit()), self.goal)
    }
}

impl PerformanceBudgetTable {
    /// Every cut needed to earn `goal`. Empty if it is earned already.
    pub fn advice(&self, stats: &AvatarMeshStats, goal: AvatarRatingBucket) -> Vec<RatingAdvice> {
        let excess =
            |metric| RatingAdvice { metric, excess: stats.get(metric).saturating_sub(self.limit(metric, goal)), goal };
        rated_metrics().map(excess).filter(|advice| advice.excess > 0).collect()
    }

    /// Checks an avatar against a world's minimum.
    ///
    /// # Errors
    /// `Blocked`, with each metric that is over budget and by how much.
    pub fn admit(&self, stats: &AvatarMeshStats, minimum: AvatarRatingBucket) -> Result<(), Error> {
        let cuts: Vec<String> = self.advice(stats, minimum).iter().map(RatingAdvice::to_string).collect();
        if cuts.is_empty() {
            return Ok(());
        }
        let rating = validate_avatar(stats, self);
        Err(error!(Blocked, "the avatar is rated {rating}, below the minimum of {minimum}: {}", cuts.join("; ")))
    }
}
