//! Pushing skin back under its clothes, where simplifying has let it come through.
//!
//! A vertex that was hidden, and that now shows, is moved a little against its normal. That is repeated a few times.

use glam::{Vec2, Vec3A};

use super::draft::Draft;
use super::exposure::{Exposure, Previews, focus_of_joint};
use super::optimizer::Optimizer;
use crate::error::Result;
use crate::lod::first_at_each_position;
use crate::skeleton::HumanBone;

/// A vertex is hidden if less than this of the surface around it shows.
const HIDDEN_VISIBILITY: f32 = 0.04;
/// A pixel has come through if hidden corners have this much of its weight. Less is a long triangle that runs under a hem.
const THROUGH_WEIGHT: f32 = 0.7;
/// In heights of the avatar.
const STEP: f32 = 0.002;
const ROUNDS: usize = 5;

/// A draft's vertices before it was simplified, by position, so that both sides of a seam move together.
pub(super) struct Covered {
    /// For each vertex, the first at its position.
    firsts: Vec<usize>,
    is_hidden: Vec<bool>,
}

impl Covered {
    pub fn find(draft: &Draft<'_>, exposure: &Exposure) -> Self {
        let firsts = first_at_each_position(draft.vertices.iter().map(|vertex| vertex.skin.position));
        // The area around each position, and the area that shows.
        let mut areas = vec![Vec2::ZERO; firsts.len()];
        for ((triangle, area), visibility) in draft.triangles.iter().zip(&exposure.areas).zip(&exposure.visibilities) {
            for &vertex in triangle {
                areas[firsts[vertex as usize]] += Vec2::new(1.0, *visibility) * area;
            }
        }
        // In a head, what is hidden is the inside of a mouth or of an eyelid, whose normals point the other way.
        let is_on_head = |first: usize| {
            let on_head = |(joint, _)| matches!(focus_of_joint(draft, joint), Some((HumanBone::Head, _)));
            draft.vertices[first].skin.influences().any(on_head)
        };
        let is_hidden = |first: usize| areas[first].y < HIDDEN_VISIBILITY * areas[first].x && !is_on_head(first);
        Self { is_hidden: firsts.iter().map(|&first| is_hidden(first)).collect(), firsts }
    }

    /// The draft has fewer triangles now, and the same vertices.
    pub fn tuck(&self, draft: &mut Draft<'_>, previews: &Previews, optimizer: &mut Optimizer<'_>) -> Result<()> {
        for _ in 0..ROUNDS {
            let mut pushes = vec![Vec3A::ZERO; self.firsts.len()];
            for hit in Exposure::measure(draft, previews, optimizer)?.hits.iter().filter(|hit| hit.is_front) {
                let corners = draft.triangles[hit.triangle as usize].map(|vertex| vertex as usize);
                let hidden =
                    || corners.into_iter().zip(hit.weights.to_array()).filter(|&(vertex, _)| self.is_hidden[vertex]);
                if hidden().map(|(_, weight)| weight).sum::<f32>() >= THROUGH_WEIGHT {
                    for (vertex, _) in hidden() {
                        pushes[self.firsts[vertex]] -= Vec3A::from(draft.vertices[vertex].skin.normal);
                    }
                }
            }
            if pushes.iter().all(|&push| push == Vec3A::ZERO) {
                break;
            }
            for (vertex, &first) in draft.vertices.iter_mut().zip(&self.firsts) {
                let step = STEP * draft.height * pushes[first].normalize_or_zero();
                vertex.skin.position = (Vec3A::from(vertex.skin.position) + step).into();
            }
        }
        Ok(())
    }
}
