//! Making a model fit a budget. docs/optimizing.md describes each step.
//!
//! Without the `optimize` feature, only the types are here, and the call says so.

#[cfg(feature = "optimize")]
mod assemble;
#[cfg(feature = "optimize")]
mod bones;
#[cfg(feature = "optimize")]
mod compress;
#[cfg(feature = "optimize")]
mod draft;
#[cfg(feature = "optimize")]
mod exposure;
#[cfg(feature = "optimize")]
mod limits;
#[cfg(feature = "optimize")]
mod materials;
#[cfg(feature = "optimize")]
mod morphs;
#[cfg(feature = "optimize")]
mod optimizer;
mod options;
#[cfg(feature = "optimize")]
mod pipeline;
#[cfg(feature = "optimize")]
mod simplify;
#[cfg(feature = "optimize")]
mod springs;
#[cfg(feature = "optimize")]
mod textures;
#[cfg(feature = "optimize")]
mod tuck;

pub use options::{OptimizeOptions, Optimized};

use crate::error::Error;
use crate::model::Model;

impl Model {
    /// A copy that earns `options.goal`, having given up as little as it can, with a report of what that was.
    ///
    /// It takes seconds, so call it on a worker. `progress` is called on this thread with the fraction that is done, and
    /// cancels by returning `false`. The same model and options give the same bytes.
    ///
    /// # Errors
    /// `Blocked` if the goal cannot be met, naming the metric. `Cancelled`. `InvalidArgument` for a toggle that names no
    /// mesh. `LimitExceeded` if memory runs out. `Unsupported` in a build without the `optimize` feature.
    pub fn optimize(
        &self,
        options: &OptimizeOptions<'_>,
        mut progress: impl FnMut(f32) -> bool,
    ) -> Result<Optimized, Error> {
        pipeline::run(self, options, &mut progress)
    }
}

#[cfg(not(feature = "optimize"))]
mod pipeline {
    use super::{Error, Model, OptimizeOptions, Optimized};

    pub fn run(_: &Model, _: &OptimizeOptions<'_>, _: &mut dyn FnMut(f32) -> bool) -> Result<Optimized, Error> {
        Err(crate::error::error!(Unsupported, "this library was built without the optimiser"))
    }
}
