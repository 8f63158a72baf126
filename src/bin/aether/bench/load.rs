//! `aether bench load`: the time from a file in memory to a model that is ready to skin, from the source format and
//! from `.aavatar`.

use std::hint::black_box;
use std::path::Path;

use aether_avatar::{LoadOptions, Metric, Model};
use anyhow::Result;

use super::{Figure, exact_figure, figure, medians, seconds_taken};
use crate::{files, sample};

const ROUNDS: usize = 21;
const LARGE_ROUNDS: usize = 7;

/// Returns the model, and the seconds that loading takes from `bytes` and from the same model as `.aavatar`.
fn time_loads(bytes: &[u8], options: &LoadOptions<'_>, rounds: usize) -> Result<(Model, [f64; 2])> {
    let model = Model::load(bytes, options)?;
    let native = model.to_aavatar();
    let load = |bytes: &[u8]| {
        // The model outlives the timing, so that freeing it is not counted.
        let mut loaded = None;
        seconds_taken(|| {
            loaded = Some(Model::load(black_box(bytes), options)?);
            Ok(())
        })
    };
    Ok((model, medians(rounds, || Ok([load(bytes)?, load(&native)?]))?))
}

pub fn run(path: Option<&Path>) -> Result<Vec<Figure>> {
    let measure = |bytes: &[u8], options: &LoadOptions<'_>| Ok((bytes.len(), time_loads(bytes, options, ROUNDS)?));
    let (file_bytes, (model, [source, native])) = match path {
        Some(path) => files::with_contents(path, measure)?,
        None => measure(&sample::large::vrm(1), &LoadOptions::default())?,
    };
    let mut figures = vec![
        figure("native_speedup", source / native, "times faster from .aavatar"),
        figure("source_ms", source * 1e3, "from the file's own format"),
        figure("native_ms", native * 1e3, "from .aavatar"),
        figure("source_mb", file_bytes as f64 / 1e6, ""),
        exact_figure("triangles", model.stats().get(Metric::Triangles), ""),
        exact_figure("bones", model.stats().get(Metric::Bones), ""),
        exact_figure("morph_targets", model.morphs().len(), ""),
    ];
    if path.is_none() {
        let (_, [large_source, large_native]) =
            time_loads(&sample::large::vrm(10), &LoadOptions::default(), LARGE_ROUNDS)?;
        figures.push(figure("source_growth_10x", large_source / source, "times as long at ten times the size"));
        figures.push(figure("native_growth_10x", large_native / native, "the same from .aavatar"));
    }
    Ok(figures)
}
