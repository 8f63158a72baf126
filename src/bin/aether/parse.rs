//! Parsers for the kinds of flag value that several commands take.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

/// The limit on a coordinate's magnitude, in metres.
const MAX_COORDINATE: f32 = 1e6;
/// The named length units, each with its length in metres.
const LENGTH_UNITS: [(&str, f32); 4] = [("mm", 0.001), ("cm", 0.01), ("m", 1.0), ("in", 0.0254)];

/// Returns a parser for an output's path, which must have `extension` or none. Any other extension is most likely a
/// slip that would overwrite an input.
pub fn output_path(extension: &'static str) -> impl Fn(&str) -> Result<PathBuf> + Clone {
    move |path| {
        let matches = Path::new(path).extension().is_none_or(|given| given.eq_ignore_ascii_case(extension));
        ensure!(matches, "give a name that ends in .{extension}");
        Ok(path.into())
    }
}

/// Parses `NAME=NUMBER`. The name may contain `=`, and the number must be finite.
pub fn named_weight(text: &str) -> Result<(String, f32)> {
    let (name, weight) = text.rsplit_once('=').context("write it as NAME=WEIGHT")?;
    let weight = weight.parse().ok().filter(|weight: &f32| weight.is_finite()).context("the weight is not a number")?;
    Ok((name.to_owned(), weight))
}

/// Parses a finite number of seconds that is not negative.
pub fn seconds(text: &str) -> Result<f32> {
    text.parse().ok().filter(|time: &f32| time.is_finite() && *time >= 0.0).context("give 0 or more seconds")
}

/// Parses `X,Y,Z`.
pub fn point(text: &str) -> Result<[f32; 3]> {
    let numbers: Result<Vec<f32>, _> = text.split(',').map(|number| number.trim().parse()).collect();
    let point: [f32; 3] =
        numbers.ok().and_then(|numbers| numbers.try_into().ok()).context("write three numbers, as X,Y,Z")?;
    ensure!(point.iter().all(|value| value.abs() <= MAX_COORDINATE), "each number must be within a million");
    Ok(point)
}

/// Parses a length unit, given by name or as a number of metres, and returns its length in metres.
pub fn length_unit(text: &str) -> Result<f32> {
    let metres = match LENGTH_UNITS.into_iter().find(|&(name, _)| name == text) {
        Some((_, metres)) => Some(metres),
        None => text.parse().ok(),
    };
    metres.filter(|metres| (1e-4..=10.0).contains(metres)).context("give mm, cm, m, in, or from 0.0001 to 10 metres")
}
