//! What to cut for a better rating, and admission to a world.

use super::budget::rated_metrics;
use super::{AvatarMeshStats, AvatarRatingBucket, Metric, PerformanceBudgetTable, validate_avatar};
use crate::error::{Error, Result, WithCommas, error};

/// One reduction that an avatar needs for a better rating. It displays as "remove 2,752 triangles to reach A".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RatingAdvice {
    /// The metric that is over budget.
    pub metric: Metric,
    /// The amount by which the metric is over budget, in its [unit](Metric::unit).
    pub excess: u64,
    /// The rating whose budget the metric exceeds.
    pub goal: AvatarRatingBucket,
}

impl std::fmt::Display for RatingAdvice {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let unit = if self.excess == 1 { singular_unit(self.metric) } else { self.metric.unit() };
        write!(out, "remove {} {unit} to reach {}", WithCommas(self.excess), self.goal)
    }
}

/// [`Metric::unit`] for a count of 1.
fn singular_unit(metric: Metric) -> &'static str {
    let plural = metric.unit();
    match metric {
        Metric::Vertices => "vertex",
        Metric::SurfaceArea => "square of its height in surface area",
        Metric::TextureMib => plural,
        _ => plural.strip_suffix('s').unwrap_or(plural),
    }
}

impl PerformanceBudgetTable {
    /// Returns every reduction needed to earn `goal`. The list is empty if the avatar earns it already.
    pub fn advice(&self, stats: &AvatarMeshStats, goal: AvatarRatingBucket) -> Vec<RatingAdvice> {
        let advice_for = |metric| {
            let excess = stats.get(metric).saturating_sub(self.limit(metric, goal));
            RatingAdvice { metric, excess, goal }
        };
        rated_metrics().map(advice_for).filter(|advice| advice.excess > 0).collect()
    }

    /// Checks an avatar against a world's minimum rating.
    ///
    /// # Errors
    /// `Blocked` if the avatar is rated lower. The message gives each metric that is over budget and by how much.
    pub fn admit(&self, stats: &AvatarMeshStats, minimum: AvatarRatingBucket) -> Result<(), Error> {
        let cuts: Vec<String> = self.advice(stats, minimum).iter().map(RatingAdvice::to_string).collect();
        if cuts.is_empty() {
            return Ok(());
        }
        let rating = validate_avatar(stats, self);
        Err(error!(Blocked, "the avatar is rated {rating}, below the minimum of {minimum}: {}", cuts.join("; ")))
    }
}
