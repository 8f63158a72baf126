//! What a host asks of the optimiser, and what it gets back.

use crate::model::Model;
use crate::rating::{AvatarRatingBucket, PerformanceBudgetTable};
use crate::shading::TextureFormat;

/// How to optimise a model.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct OptimizeOptions<'a> {
    /// The rating that the result must meet. With `OverBudget`, only the lossless steps run.
    pub goal: AvatarRatingBucket,
    /// The budgets by which the result is rated.
    pub budget: PerformanceBudgetTable,
    /// The names of meshes that the host switches on and off. They are not merged, so each costs at least one material
    /// slot.
    pub toggles: &'a [&'a str],
    /// The GPU formats in which to store the textures, in addition to their images. BC7 and ASTC by default.
    pub texture_formats: &'a [TextureFormat],
    /// Whether to also thin spring chains to the goal's limit on spring joints, so that they still swing in a world
    /// whose minimum rating is the goal. Off by default.
    pub fits_springs: bool,
    /// How many threads do the work, counting the calling thread: from 1, the default, to 64. The result does not
    /// depend on it.
    pub threads: u32,
}

impl OptimizeOptions<'_> {
    /// Returns the default options for a goal.
    pub fn new(goal: AvatarRatingBucket) -> Self {
        Self {
            goal,
            budget: PerformanceBudgetTable::default(),
            toggles: &[],
            texture_formats: &[TextureFormat::Bc7, TextureFormat::Astc4x4],
            fits_springs: false,
            threads: 1,
        }
    }
}

/// An optimised model, with a report for its owner. `Display` prints the report, an entry on each line.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Optimized {
    /// The new model, in the same space as the source. Its meshes, morphs, materials and joints have new indices, and
    /// its billboard is not baked yet.
    pub model: Model,
    /// What was removed with no visible change.
    pub savings: Vec<String>,
    /// What was given up to meet the goal.
    pub losses: Vec<String>,
    /// Anything else that the owner should know, such as that the licence forbids modification.
    pub warnings: Vec<String>,
}

impl std::fmt::Display for Optimized {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        for (label, lines) in [("warning", &self.warnings), ("gave up", &self.losses), ("saved", &self.savings)] {
            for line in lines {
                writeln!(out, "{label}: {line}")?;
            }
        }
        Ok(())
    }
}
