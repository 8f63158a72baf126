//! Pushing skin back under clothes, where simplification has made it poke through.
//!
//! A vertex that was hidden before simplification and is visible after it is moved a small step against its normal.
//! Visibility is then measured again, for a few rounds.

use glam::Vec3A;

use super::draft::ModelDraft;
use super::emphasis::joint_emphasis;
use super::optimizer::Optimizer;
use super::previews::TexturePreviews;
use super::visibility::Visibility;
use crate::error::Result;
use crate::lod::first_at_each_position;
use crate::skeleton::HumanBone;

/// A vertex is hidden if less than this fraction of the surface around it is visible.
const MAX_HIDDEN_FRACTION: f32 = 0.04;
/// A pixel pokes through if hidden corners have at least this much of its barycentric weight. With less, it is the
/// visible end of a long triangle that runs under a hem.
const POKE_THROUGH_WEIGHT: f32 = 0.7;
/// How far a vertex moves in one round, as a fraction of the avatar's height.
const STEP_LENGTH: f32 = 0.002;
const MAX_ROUNDS: usize = 5;

/// Which of a draft's vertices were hidden before it was simplified.
pub(super) struct HiddenVertices {
    /// For each vertex, the first vertex with the same position. Both sides of a seam move together through it.
    position_remap: Vec<usize>,
    is_hidden: Vec<bool>,
}

impl HiddenVertices {
    pub fn find(draft: &ModelDraft<'_>, visibility: &Visibility) -> Self {
        let position_remap = first_at_each_position(draft.vertices.iter().map(|vertex| vertex.skin.position));
        // For each position, the area of the triangles around it, and how much of that area is visible.
        let mut areas = vec![0.0_f32; position_remap.len()];
        let mut visible_areas = vec![0.0_f32; position_remap.len()];
        for ((triangle, area), visible_fraction) in
            draft.triangles.iter().zip(&visibility.areas).zip(&visibility.visible_fractions)
        {
            for &vertex in triangle {
                let first = position_remap[vertex as usize];
                areas[first] += area;
                visible_areas[first] += visible_fraction * area;
            }
        }
        // The head is left alone. Its hidden surfaces are the insides of the mouth and the eyelids, which face inward.
        let is_on_head = |first: usize| {
            let on_head = |(joint, _)| matches!(joint_emphasis(draft, joint), Some((HumanBone::Head, _)));
            draft.vertices[first].skin.influences().any(on_head)
        };
        let is_hidden = |first: usize| visible_areas[first] < MAX_HIDDEN_FRACTION * areas[first] && !is_on_head(first);
        Self { is_hidden: position_remap.iter().map(|&first| is_hidden(first)).collect(), position_remap }
    }

    /// Pushes in the hidden vertices that now show. The draft's triangles may have changed since [`Self::find`], but
    /// its vertices must not have.
    pub fn tuck(
        &self,
        draft: &mut ModelDraft<'_>,
        previews: &TexturePreviews,
        optimizer: &mut Optimizer<'_>,
    ) -> Result<()> {
        for _ in 0..MAX_ROUNDS {
            let mut pushes = vec![Vec3A::ZERO; self.position_remap.len()];
            let visibility = Visibility::measure(draft, previews, optimizer)?;
            for hit in visibility.hits.iter().filter(|hit| hit.is_front) {
                let corners = draft.triangles[hit.triangle as usize].map(|vertex| vertex as usize);
                let hidden_corners = || {
                    corners.into_iter().zip(hit.barycentric.to_array()).filter(|&(vertex, _)| self.is_hidden[vertex])
                };
                if hidden_corners().map(|(_, weight)| weight).sum::<f32>() >= POKE_THROUGH_WEIGHT {
                    for (vertex, _) in hidden_corners() {
                        pushes[self.position_remap[vertex]] -= Vec3A::from(draft.vertices[vertex].skin.normal);
                    }
                }
            }
            if pushes.iter().all(|&push| push == Vec3A::ZERO) {
                break;
            }
            for (vertex, &first) in draft.vertices.iter_mut().zip(&self.position_remap) {
                let step = STEP_LENGTH * draft.height * pushes[first].normalize_or_zero();
                vertex.skin.position = (Vec3A::from(vertex.skin.position) + step).into();
            }
        }
        Ok(())
    }
}
