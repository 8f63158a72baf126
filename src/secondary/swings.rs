//! How far each spring bone is swung, and the matrices that follow from that.

use fearless_simd::{dispatch, f32x8, prelude::*};
use glam::Quat;

use super::plan::SpringPlan;
use super::step::{TailState, row_locals};
use crate::math::Matrix;
use crate::math::lanes::{LANES, Lanes, Matrixx8, Quatx8};
use crate::math::simd::Level;
use crate::skeleton::{Frames, Hierarchy};

/// Each spring bone's rotation away from its animated pose, by row. It is empty while the springs are off.
#[derive(Debug)]
pub(crate) struct Swings(Vec<Lanes<4>>);

impl Swings {
    pub fn with_room_for(plan: &SpringPlan) -> Self {
        Self(Vec::with_capacity(plan.rows.len()))
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub(super) fn copy_from(&mut self, tails: &[TailState]) {
        self.0.clear();
        self.0.extend(tails.iter().map(|tails| tails.shown));
    }

    /// A bone's swing in its own frame. Returns `None` if the bone is not simulated, or the springs are off.
    pub fn of(&self, plan: &SpringPlan, bone: u32) -> Option<Quat> {
        let (row, lane) = plan.lanes_by_bone[bone as usize]?;
        Some(Quat::from_array(self.0.get(row as usize)?.get(lane.into())))
    }

    /// Writes the matrices of the spring bones, and of all that hangs from them. The other bones' matrices in `frames`
    /// must be up to date.
    pub fn apply(&self, plan: &SpringPlan, hierarchy: &Hierarchy, frames: &mut Frames<'_>) {
        let locals = frames.locals;
        dispatch!(Level::new(), simd => for bundle in &plan.bundles {
            let mut parents = [Matrix::IDENTITY; LANES];
            for (lane, &parent) in bundle.parents.iter().enumerate() {
                parents[lane] = match parent {
                    // Neighbouring chains mostly hang from the same bone, whose matrix is then computed once.
                    _ if lane > 0 && parent == bundle.parents[lane - 1] => parents[lane - 1],
                    Some(bone) => frames.matrix(bone),
                    None => Matrix::IDENTITY,
                };
            }
            let mut matrix = Matrixx8::gather(simd, parents.each_ref());
            for index in bundle.rows.clone() {
                let row = &plan.rows[index];
                matrix = matrix * row_locals(simd, row, locals);
                if let Some(swing) = self.0.get(index) {
                    matrix = matrix.mul_linear(Quatx8::load(simd, swing).to_axes(f32x8::splat(simd, 1.0)));
                }
                // From the last lane down, so that a bone's own lane overwrites the padding that repeats it.
                let matrices = matrix.scatter(simd);
                for lane in (0..LANES).rev() {
                    frames.set(row.bones[lane], matrices[lane]);
                }
            }
        });
        // A pose with no local transforms holds each follower as a fixed offset from a bone above it, so it is done.
        let Some(locals) = locals else { return };
        for &bone in &plan.followers {
            let parent = hierarchy.parent(bone).map_or(Matrix::IDENTITY, |parent| frames.matrices[parent as usize]);
            frames.matrices[bone as usize] = parent * Matrix::from(locals[bone as usize].affine());
        }
    }
}
