//! Fitting morphs into a budget, by dropping the deltas that move least.

use glam::Vec3;

use super::optimizer::Optimizer;
use crate::mesh::{Geometry, VertexDelta, span};
use crate::model::{ModelData, rated_deltas};

/// How many times more a delta counts in an essential morph: one that is on by default, or used for a vowel or a blink.
const ESSENTIAL_WEIGHT: f32 = 8.0;
/// Rotating a normal by a radian counts as a move of this fraction of the model's longest position delta.
const NORMAL_WEIGHT: f32 = 0.02;
/// Each round keeps at most this fraction of the deltas, so that every round makes progress.
const MAX_KEPT_FRACTION: f64 = 0.97;

/// Drops the smallest deltas until the rated count is at most `max_deltas`, or no more can be dropped.
///
/// The rated count can exceed the number of deltas, since it also counts the memory that scattered deltas take.
pub(super) fn fit(data: &mut ModelData, max_deltas: usize, optimizer: &mut Optimizer<'_>) {
    let budget_ratio = |geometry: &Geometry| rated_deltas(geometry) as f64 / max_deltas as f64;
    let is_essential = data.essential_morphs();
    let geometry = &mut data.geometry;
    let before = geometry.deltas.len();
    // If only their memory is over budget, drop the tangents first. They take a third of it, and only normal maps show
    // them.
    if before <= max_deltas
        && budget_ratio(geometry) > 1.0
        && geometry.deltas.iter().any(|delta| delta.tangent != [0.0; 3])
    {
        for delta in &mut geometry.deltas {
            delta.tangent = [0.0; 3];
        }
        optimizer.losses.push("what morphs do to tangents".to_owned());
    }
    while budget_ratio(geometry) > 1.0 {
        let count = geometry.deltas.len();
        let kept_fraction = budget_ratio(geometry).recip().min(MAX_KEPT_FRACTION);
        keep_largest(geometry, &is_essential, (count as f64 * kept_fraction) as usize);
        if geometry.deltas.len() == count {
            break;
        }
    }
    optimizer.note_loss("the smallest morph deltas", before, geometry.deltas.len());
}

/// Keeps the `count` deltas that score highest. Each morph also keeps its largest delta, since an empty morph would no
/// longer speak or blink.
fn keep_largest(geometry: &mut Geometry, is_essential: &[bool], count: usize) {
    let longest_move = geometry.deltas.iter().map(|delta| Vec3::from(delta.position).length()).fold(0.0, f32::max);
    let magnitude = |delta: &VertexDelta| {
        Vec3::from(delta.position).length() + NORMAL_WEIGHT * longest_move * Vec3::from(delta.normal).length()
    };
    let mut scores = Vec::with_capacity(geometry.deltas.len());
    for (morph, &is_essential) in geometry.morphs.iter().zip(is_essential) {
        let weight = if is_essential { ESSENTIAL_WEIGHT } else { 1.0 };
        scores.extend(geometry.deltas[span(&morph.deltas)].iter().map(|delta| weight * magnitude(delta)));
        if let Some(largest) = scores[span(&morph.deltas)].iter_mut().max_by(|a, b| a.total_cmp(b)) {
            *largest = f32::INFINITY;
        }
    }
    let mut ranked: Vec<usize> = (0..scores.len()).collect();
    ranked.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
    let mut is_kept: Vec<bool> = scores.iter().map(|score| score.is_infinite()).collect();
    for &delta in &ranked[..count] {
        is_kept[delta] = true;
    }

    let old_deltas = std::mem::take(&mut geometry.deltas);
    for morph in &mut geometry.morphs {
        let start = geometry.deltas.len() as u32;
        geometry.deltas.extend(span(&morph.deltas).filter(|&delta| is_kept[delta]).map(|delta| old_deltas[delta]));
        morph.deltas = start..geometry.deltas.len() as u32;
    }
}
