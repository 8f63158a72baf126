//! The optimiser, which reduces a model until it fits a performance budget. `pipeline.rs` runs the steps in order, and
//! docs/optimizing.md describes them.
//!
//! Without the `optimize` feature only the public types are compiled, and [`Model::optimize`] returns `Unsupported`.

#[cfg(feature = "optimize")]
mod assemble;
#[cfg(feature = "optimize")]
mod bones;
#[cfg(feature = "optimize")]
mod compress;
#[cfg(feature = "optimize")]
mod draft;
#[cfg(feature = "optimize")]
mod emphasis;
#[cfg(feature = "optimize")]
mod indexing;
#[cfg(feature = "optimize")]
mod joints;
#[cfg(feature = "optimize")]
mod limits;
#[cfg(feature = "optimize")]
mod materials;
#[cfg(feature = "optimize")]
mod morphs;
#[cfg(feature = "optimize")]
mod nodes;
#[cfg(feature = "optimize")]
mod optimizer;
mod options;
#[cfg(feature = "optimize")]
mod pipeline;
#[cfg(feature = "optimize")]
mod previews;
#[cfg(feature = "optimize")]
mod simplify;
#[cfg(feature = "optimize")]
mod springs;
#[cfg(feature = "optimize")]
mod textures;
#[cfg(feature = "optimize")]
mod tuck;
#[cfg(feature = "optimize")]
mod visibility;

pub use options::{OptimizeOptions, Optimized};

use crate::error::Error;
use crate::model::Model;

impl Model {
    /// Returns a copy of the model that meets the rating `options.goal` with as little loss as possible, and a report
    /// of what was lost.
    ///
    /// The call takes seconds, so make it on a worker thread. `progress` is called on the calling thread with the
    /// fraction that is done, and cancels by returning `false`. The same model and options always give the same bytes.
    ///
    /// # Errors
    /// - `Blocked` if the goal cannot be met. The message names the metric.
    /// - `Cancelled` if `progress` returns `false`.
    /// - `InvalidArgument` if a toggle names no mesh, or `options.threads` is out of range.
    /// - `LimitExceeded` if memory runs out.
    /// - `Unsupported` in a build without the `optimize` feature.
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
