//! Named morph targets, and the cap on how many are active.

use std::collections::BTreeMap;

use crate::math::{saturate, smoothstep};
use crate::mesh::{SkinVertex, VertexDelta};

/// A morph target.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BlendShapeTarget {
    /// The name by which [`BlendShapeWeights`] refers to the target.
    pub name: String,
    /// A delta for each vertex that the target moves.
    pub vertex_deltas: Vec<VertexDelta>,
}

/// A mesh's morph targets.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BlendShapeSet {
    /// The targets, in the order of the weights that [`Self::resolve`] returns.
    pub targets: Vec<BlendShapeTarget>,
    /// How many targets may be active at once. Those with the largest weights are kept.
    pub max_active: usize,
}

impl BlendShapeSet {
    /// Returns a weight for each target, of which at most `max_active` are not zero.
    ///
    /// The smallest weight that is kept fades out as the largest that is dropped nears it, so that the two can swap
    /// without a pop.
    pub fn resolve(&self, weights: &BlendShapeWeights) -> Vec<f32> {
        let mut resolved: Vec<f32> = self.targets.iter().map(|target| weights.get(&target.name)).collect();
        limit_active(&mut resolved, self.max_active, &mut Vec::new());
        resolved
    }

    /// Adds the targets to `vertices` at their resolved weights, ready for skinning. A delta whose vertex is out of
    /// range is ignored.
    pub fn apply(&self, weights: &BlendShapeWeights, vertices: &mut [SkinVertex]) {
        for (target, weight) in self.targets.iter().zip(self.resolve(weights)) {
            if weight == 0.0 {
                continue;
            }
            let add = |attribute: &mut [f32], delta: [f32; 3]| {
                for (component, change) in attribute.iter_mut().zip(delta) {
                    *component += weight * change;
                }
            };
            for delta in &target.vertex_deltas {
                let Some(vertex) = vertices.get_mut(delta.vertex as usize) else { continue };
                add(&mut vertex.position, delta.position);
                add(&mut vertex.normal, delta.normal);
                add(&mut vertex.tangent, delta.tangent);
            }
        }
    }
}

/// The weights of morph targets, by name.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BlendShapeWeights {
    weights: BTreeMap<String, f32>,
}

impl BlendShapeWeights {
    /// Makes a set in which every weight is 0.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets a weight, clamped to 0..=1. NaN counts as 0.
    pub fn set(&mut self, name: &str, weight: f32) {
        // Looking first avoids allocating a name that is already there.
        if let Some(stored) = self.weights.get_mut(name) {
            *stored = saturate(weight);
        } else {
            self.weights.insert(name.to_owned(), saturate(weight));
        }
    }

    /// Returns a weight, or 0 if it was never set.
    pub fn get(&self, name: &str) -> f32 {
        self.weights.get(name).copied().unwrap_or(0.0)
    }
}

/// How far the smallest kept weight must exceed the largest dropped weight to be shown in full.
const FADE_BAND: f32 = 0.1;

/// Zeroes all but the `max_active` weights of largest magnitude. Ties go to the lower index.
pub(crate) fn limit_active(weights: &mut [f32], max_active: usize, scratch: &mut Vec<usize>) {
    if weights.len() <= max_active {
        return;
    }
    scratch.clear();
    scratch.reserve(weights.len());
    scratch.extend((0..weights.len()).filter(|&index| weights[index] != 0.0));
    if scratch.len() <= max_active {
        return;
    }
    scratch.sort_unstable_by(|&a, &b| weights[b].abs().total_cmp(&weights[a].abs()).then(a.cmp(&b)));
    let (kept, dropped) = scratch.split_at(max_active);
    let largest_dropped = weights[dropped[0]].abs();
    if let Some(&last_kept) = kept.last() {
        // The band shrinks with the dropped weight, so that nothing jumps when that weight first rises from zero.
        let band = largest_dropped.min(FADE_BAND);
        weights[last_kept] *= smoothstep(0.0, band, weights[last_kept].abs() - largest_dropped);
    }
    for &index in dropped {
        weights[index] = 0.0;
    }
}
