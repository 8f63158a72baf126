//! A model's overall size and colour, which level of detail, billboards and packets use.

use glam::{Vec3A, Vec4};

use super::ModelData;
use crate::error::{Result, ensure};
use crate::lod::BillboardAtlas;
use crate::math::{Space, are_bounded};
use crate::skeleton::{HumanBone, Rig};
use crate::skinning::Skin;

/// The eye height, in metres, of the avatar for which the tiers' distances are given.
pub(crate) const REFERENCE_EYE_HEIGHT: f32 = 1.6;

// A file may store a simplified mesh and a billboard. These bounds stop it from making them larger than the rated
// model.
/// How far the simplified mesh's bounding box may stick out of the full one's, as a fraction of its longest side.
const MAX_SIMPLIFIED_OVERHANG: f32 = 0.25;
/// The most that a billboard's side may be, in multiples of [`Measurements::bounding_radius`].
const MAX_BILLBOARD_SIDE: f32 = 4.0;
/// The furthest that a billboard's middle may be above or below the root, in multiples of [`Measurements::bounding_radius`].
const MAX_BILLBOARD_OFFSET: f32 = 2.0;

/// A model's measurements at rest, in metres, and its average colour.
#[derive(Debug)]
pub(crate) struct Measurements {
    /// The eye height. For a model that is not a humanoid, the longest side of its bounding box.
    pub height: f32,
    /// `height`, limited to `bounding_radius`, so that a head bone high above the mesh does not make the model count as larger.
    pub drawn_height: f32,
    /// The eye height that packets use as their unit of length.
    pub nominal_height: f32,
    /// The hips' height above the root. 0 for a model that is not a humanoid.
    pub hips_height: f32,
    /// The hips' height above the soles. 0 for a model that is not a humanoid.
    pub hips_above_soles: f32,
    /// The distance from the root to the furthest corner of the bounding box.
    pub bounding_radius: f32,
    /// The mean of the materials' base colours in linear RGB, weighted by their triangles. Textures are ignored.
    pub color: [f32; 3],
}

impl Measurements {
    /// Measures `data`, which is in `space`. Fails if its simplified mesh or billboard is much larger than its full
    /// mesh.
    pub(super) fn new(data: &ModelData, rig: &Rig, skins: &[Skin], space: Space) -> Result<Self> {
        let to_host = space.to_host();
        let palette = rig.rest_palette();
        let at_rest = |joint: usize| to_host.affine(&palette[joint]);
        let bounds_in_metres = |skin: &Skin| skin.boxes.bounds(at_rest).map(|corner| corner / to_host.units);
        let [low, high]: [Vec3A; 2] = bounds_in_metres(&skins[0]);
        let extent = (high - low).max_element();
        let reach = low.abs().max(high.abs()).length();

        for skin in &skins[1..] {
            let [simplified_low, simplified_high] = bounds_in_metres(skin);
            let is_empty = simplified_low == simplified_high;
            let overhang = (low - simplified_low).max(simplified_high - high).max_element();
            ensure!(
                is_empty || overhang <= MAX_SIMPLIFIED_OVERHANG * extent,
                InvalidData,
                "the simplified mesh reaches well beyond the full one"
            );
        }
        if let Some(BillboardAtlas { framing, .. }) = data.atlas.get() {
            let fits_model = (0.0..=MAX_BILLBOARD_SIDE * reach).contains(&framing.side)
                && framing.center_height.abs() <= MAX_BILLBOARD_OFFSET * reach;
            ensure!(
                fits_model && are_bounded(&framing.color),
                InvalidData,
                "the billboard is NaN, or much larger than the model"
            );
        }

        let humanoid = rig.humanoid.as_ref();
        let height = match humanoid {
            Some(humanoid) => humanoid.eye_height(),
            None if extent > 0.0 => extent,
            None => REFERENCE_EYE_HEIGHT,
        };
        Ok(Self {
            height,
            drawn_height: if reach > 0.0 { height.min(reach) } else { height },
            nominal_height: humanoid.map_or(height, |humanoid| humanoid.nominal_height),
            hips_height: humanoid.map_or(0.0, |humanoid| humanoid.positions[HumanBone::Hips].y),
            hips_above_soles: humanoid.map_or(0.0, |humanoid| humanoid.proportions.leg_length),
            bounding_radius: reach,
            color: mean_base_color(data),
        })
    }
}

fn mean_base_color(data: &ModelData) -> [f32; 3] {
    /// White is mixed in with this small weight, so that a model with no triangles does not divide by zero.
    const WHITE_WEIGHT: f32 = 1e-3;
    // W is 1 in each colour, so it sums the weights.
    let base_color = |material: u32| Vec4::from(data.materials[material as usize].base_color).with_w(1.0);
    let submeshes = data.geometry.submeshes.iter();
    let weighted =
        submeshes.map(|submesh| submesh.material.map_or(Vec4::ONE, base_color) * submesh.indices.len() as f32);
    let total = weighted.sum::<Vec4>() + WHITE_WEIGHT;
    (total / total.w).truncate().into()
}
