//! `aether bench load`: a file in memory to a model that is ready to skin, from its own format and from `.aavatar`.

use std::hint::black_box;
use std::path::Path;

use aether_avatar::{LoadOptions, Metric, Model};
use anyhow::Result;

use super::{Figure, figure, medians, seconds};
use crate::{files, sample};

const ROUNDS: usize = 21;
const LARGE_ROUNDS: usize = 7;

/// The model, and the seconds that its file and its `.aavatar` take to load.
fn time(bytes: &[u8], options: &LoadOptions<'_>, rounds: usize) -> Result<(Model, [f64; 2])> {
    let model = Model::load(bytes, options)?;
    let native = model.to_aavatar();
    let load = |bytes: &[u8]| {
        let mut loaded = None;
        seconds(|| Ok(Model::load(black_box(bytes), options).map(|model| loaded = Some(model))?))
    };
    Ok((model, medians(rounds, || Ok([load(bytes)?, load(&native)?]))?))
}

pub fn run(path: Option<&Path>) -> Result<Vec<Figure>> {
    let measure = |bytes: &[u8], options: &LoadOptions<'_>| Ok((bytes.len(), time(bytes, options, ROUNDS)?));
    let (size, (model, [source, native])) = match path {
        Some(path) => files::load(path, measure)?,
        None => measure(&sample::large::vrm(1), &LoadOptions::default())?,
    };
    let mut figures = vec![
        figure("native_speedup", source / native, "times faster from .aavatar"),
        figure("source_ms", source * 1e3, "from the file's own format"),
        figure("native_ms", native * 1e3, "from .aavatar"),
        figure("source_mb", size as f64 / 1e6, ""),
        ("triangles", model.stats().get(Metric::Triangles).into(), ""),
        ("bones", model.stats().get(Metric::Bones).into(), ""),
        ("morph_targets", model.morphs().len().into(), ""),
    ];
    if path.is_none() {
        let (_, [large_source, large_native]) = time(&sample::large::vrm(10), &LoadOptions::default(), LARGE_ROUNDS)?;
        figures.push(figure("source_growth_10x", large_source / source, "times as long at ten times the size"));
        figures.push(figure("native_growth_10x", large_native / native, "the same from .aavatar"));
    }
    Ok(figures)
}
