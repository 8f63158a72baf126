//! Performance budgets: what an avatar costs, its rating, and what to cut for a better one.

mod advice;
mod budget;
mod stats;

pub use advice::RatingAdvice;
pub use budget::{AvatarRatingBucket, PerformanceBudgetTable, validate_avatar};
pub use stats::{AvatarMeshStats, Metric};
