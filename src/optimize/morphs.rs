//! Fitting morphs into a budget, by dropping the deltas that move least.

use glam::Vec3;

use super::optimizer::Optimizer;
use crate::mesh::{Geometry, VertexDelta, span};
use crate::model::{ModelData, rated_deltas};

/// How much more a delta counts in a morph that speaks, blinks or is on at rest.
const ESSENTIAL_WEIGHT: f32 = 8.0;
/// Turning a normal by a radian counts as moving by this fraction of the longest move.
const NORMAL_WEIGHT: f32 = 0.02;
/// Each round keeps at most this fraction of the deltas.
const MOST_KEPT: f64 = 0.97;

pub(super) fn fit(data: &mut ModelData, max_deltas: usize, optimizer: &mut Optimizer<'_>) {
    let excess = |geometry: &Geometry| rated_deltas(geometry) as f64 / max_deltas as f64;
    let (is_essential, geometry) = (data.essential_morphs(), &mut data.geometry);
    let before = geometry.deltas.len();
    // Tangents are a third of what scattered deltas count for, and only normal maps show them.
    if before <= max_deltas && excess(geometry) > 1.0 && geometry.deltas.iter().any(|delta| delta.tangent != [0.0; 3]) {
        for delta in &mut geometry.deltas {
            delta.tangent = [0.0; 3];
        }
        optimizer.losses.push("what morphs do to tangents".to_owned());
    }
    while excess(geometry) > 1.0 {
        let count = geometry.deltas.len();
        keep_largest(geometry, &is_essential, (count as f64 * excess(geometry).recip().min(MOST_KEPT)) as usize);
        if geometry.deltas.len() == count {
            break;
        }
    }
    optimizer.note_loss("the smallest morph deltas", before, geometry.deltas.len());
}

/// Each morph keeps its largest delta, however few are wanted: an empty morph would no longer speak or blink.
fn keep_largest(geometry: &mut Geometry, is_essential: &[bool], count: usize) {
    let longest = geometry.deltas.iter().map(|delta| Vec3::from(delta.position).length()).fold(0.0, f32::max);
    let size = |delta: &VertexDelta| {
        Vec3::from(delta.position).length() + NORMAL_WEIGHT * longest * Vec3::from(delta.normal).length()
    };
    let mut worths = Vec::with_capacity(geometry.deltas.len());
    for (morph, &is_essential) in geometry.morphs.iter().zip(is_essential) {
        let weight = if is_essential { ESSENTIAL_WEIGHT } else { 1.0 };
        worths.extend(geometry.deltas[span(&morph.deltas)].iter().map(|delta| weight * size(delta)));
        if let Some(largest) = worths[span(&morph.deltas)].iter_mut().max_by(|a, b| a.total_cmp(b)) {
            *largest = f32::INFINITY;
        }
    }
    let mut ranked: Vec<usize> = (0..worths.len()).collect();
    ranked.sort_by(|&a, &b| worths[b].total_cmp(&worths[a]));
    let mut is_kept: Vec<bool> = worths.iter().map(|worth| worth.is_infinite()).collect();
    for &delta in &ranked[..count] {
        is_kept[delta] = true;
    }

    let all = std::mem::take(&mut geometry.deltas);
    for morph in &mut geometry.morphs {
        let start = geometry.deltas.len() as u32;
        geometry.deltas.extend(span(&morph.deltas).filter(|&delta| is_kept[delta]).map(|delta| all[delta]));
        morph.deltas = start..geometry.deltas.len() as u32;
    }
}
