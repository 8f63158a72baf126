//! What a host asks of the optimiser, and what it gets back.

use crate::model::Model;
use crate::rating::{AvatarRatingBucket, PerformanceBudgetTable};
use crate::shading::TextureFormat;

/// How to optimise a model.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct OptimizeOptions<'a> {
    /// The rating to earn. With `OverBudget`, nothing is given up.
    pub goal: AvatarRatingBucket,
    /// The budgets by which it is rated.
    pub budget: PerformanceBudgetTable,
    /// The names of meshes that the host switches on and off. They stay apart, at a material slot or more each.
    pub toggles: &'a [&'a str],
    /// The GPU formats in which textures are stored, beside their images. Both by default.
    pub texture_formats: &'a [TextureFormat],
    /// Also thins spring chains to the goal's spring joints, so that they swing in a world whose minimum is the goal.
    pub fits_springs: bool,
    /// The threads that do the work, from 1, the default, to 64. The calling thread is one. The result is the same.
    pub threads: u32,
}

impl OptimizeOptions<'_> {
    /// The defaults, for this rating.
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

/// An optimised model, with sentences for its owner. It displays as those, a line each.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Optimized {
    /// In the same space. Its meshes, morphs, materials and joints have new indices, and it has no billboard yet.
    pub model: Model,
    /// The steps that changed nothing that shows.
    pub savings: Vec<String>,
    /// What was given up.
    pub losses: Vec<String>,
    /// What else to know, such as that the licence forbids modification.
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
