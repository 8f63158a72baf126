//! What a material, the member, loses by being merged into another, the leader.
//!
//! Sample pixels in which the member was visible are shaded before and after the merge, with the software shader. The
//! error is the mean squared difference in sRGB, from 0 to 1, and the loss is that error times the member's importance.
//! What the samples cannot show is estimated by constants.

use glam::{Vec2, Vec3, Vec4, Vec4Swizzles};

use super::animation::MaterialAnimation;
use super::back_faces::BackFaceBudget;
use super::merged::{ATLAS_SLOTS, ColorGains, MergedMaterial, merged_vertex_color};
use crate::math::Space;
use crate::mesh::{AlphaMode, Material, Shading, TextureSlot};
use crate::optimize::draft::ModelDraft;
use crate::optimize::previews::TexturePreviews;
use crate::optimize::visibility::{SurfaceSample, Visibility};
use crate::raster::shading::{self, Lighting, Pixel};
use crate::raster::to_srgb;
use crate::shading::{Draw, MaterialConstants, SlotUploads};

/// The error of resampling textures into an atlas, which makes every merge cost a little.
const RESAMPLING_ERROR: f32 = 2e-5;
/// The error of a pixel in which a back face appears or vanishes.
const BACK_FACE_ERROR: f32 = 0.1;
/// The error of a pixel of outline that vanishes.
const OUTLINE_ERROR: f32 = 0.1;
/// Losing an animation counts as this error over the whole avatar, which is more than any change of shading.
const ANIMATION_ERROR: f32 = 2.0;
/// The background is assumed to differ from the surface by this much, which turns a change of alpha into one of colour.
const BACKGROUND_CONTRAST: f32 = 0.5;
/// An outline's area as a fraction of its surface's is about this many times its width in avatar heights.
const OUTLINE_COVERAGE: f32 = 30.0;

/// The values that the search for [`ColorGains`] tries.
const CANDIDATE_GAINS: [f32; 10] = [1.0, 0.8, 0.64, 0.5, 0.4, 0.3, 0.22, 0.15, 0.1, 0.05];

/// The cost of merging a member into a leader.
#[derive(Clone, Copy, Default)]
pub(super) struct MergeCost {
    /// The gains with which the member changes least.
    pub gains: ColorGains,
    /// The root mean square change of the member's pixels, in sRGB from 0 to 1.
    pub rms_difference: f32,
    /// What the clustering minimises. It is infinite if the merge is not allowed.
    pub loss: f32,
}

/// Everything that is needed to measure a [`MergeCost`].
pub(super) struct CostModel<'a> {
    pub draft: &'a ModelDraft<'a>,
    pub previews: &'a TexturePreviews,
    pub visibility: &'a Visibility,
    pub animations: &'a [MaterialAnimation],
    pub back_face_budget: &'a BackFaceBudget,
}

impl CostModel<'_> {
    /// Both arguments are indices of the draft's materials.
    pub fn cost(&self, member_index: usize, leader_index: usize) -> MergeCost {
        let materials = &self.draft.data.materials;
        let member = &materials[member_index];
        let leader = &materials[leader_index];
        if member_index == leader_index {
            return MergeCost::default();
        }
        // Blended triangles are not sorted, so a solid surface among them would be drawn inside out.
        if leader.alpha_mode == AlphaMode::Blend && member.alpha_mode != AlphaMode::Blend {
            return MergeCost { loss: f32::INFINITY, ..MergeCost::default() };
        }
        let visibility = &self.visibility.materials[member_index];
        let gains = self.best_gains(member_index, leader_index);
        let mut error = self.shading_error(member_index, leader_index, gains) + self.outline_error(member, leader);
        let keeps_back_faces = member.double_sided && self.back_face_budget.has_room_for(member_index);
        if member.double_sided != leader.double_sided && !keeps_back_faces {
            error += BACK_FACE_ERROR * visibility.back_importance / visibility.importance.max(f32::MIN_POSITIVE);
        }
        let mut loss = (error + RESAMPLING_ERROR) * visibility.importance;

        let member_animation = &self.animations[member_index];
        let leader_animation = &self.animations[leader_index];
        if !leader_animation.can_lead(leader, member, member_animation) {
            let total_importance: f32 = self.visibility.materials.iter().map(|material| material.importance).sum();
            let animations_lost =
                [member_animation, leader_animation].into_iter().filter(|animation| !animation.is_static()).count();
            loss += ANIMATION_ERROR * total_importance * animations_lost as f32;
        }
        MergeCost { gains, rms_difference: error.sqrt(), loss: if loss.is_finite() { loss } else { f32::MAX } }
    }

    /// Searches for the gains with the least shading error, by coordinate descent. They stay 1 unless a lit member
    /// changes its shading model.
    fn best_gains(&self, member: usize, leader: usize) -> ColorGains {
        let [member_shading, leader_shading] = [member, leader].map(|index| self.draft.data.materials[index].shading);
        let mut gains = ColorGains::default();
        if member_shading != leader_shading && member_shading != Shading::Unlit {
            let best = |candidates: [ColorGains; CANDIDATE_GAINS.len()]| {
                let errors = candidates.map(|gains| (self.shading_error(member, leader, gains), gains));
                errors.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).map_or(ColorGains::default(), |(_, gains)| gains)
            };
            gains = best(CANDIDATE_GAINS.map(|gain| ColorGains { lit: gain, shade: gain }));
            gains = best(CANDIDATE_GAINS.map(|shade| ColorGains { shade, ..gains }));
            gains = best(CANDIDATE_GAINS.map(|lit| ColorGains { lit, ..gains }));
        }
        gains
    }

    /// The error from the member's outline taking the leader's colour, or vanishing if the leader has none.
    fn outline_error(&self, member: &Material, leader: &Material) -> f32 {
        let height = self.draft.height;
        let coverage = (OUTLINE_COVERAGE * member.outline_length(height) / height).min(1.0);
        let color = |material: &Material| to_srgb(Vec3::from(material.mtoon.outline_color).extend(1.0));
        let pixel_error = if leader.outline_length(height) > 0.0 {
            (color(member) - color(leader)).abs().max_element().powi(2)
        } else {
            OUTLINE_ERROR
        };
        coverage * pixel_error
    }

    /// The mean squared change of the member's sample pixels.
    fn shading_error(&self, member_index: usize, leader_index: usize, gains: ColorGains) -> f32 {
        let materials = &self.draft.data.materials;
        let member = &materials[member_index];
        let leader = &materials[leader_index];
        let merged = MergedMaterial::new(leader, &[leader, member], &[], self.draft.height);
        let mut with_atlases = merged.material.clone();
        with_atlases.textures.extend(ATLAS_SLOTS.map(|slot| (slot, MergedMaterial::binding(slot, 0))));
        let member_shader = SampleShader::new(member);
        let merged_shader = SampleShader::new(&with_atlases);

        let sample_error = |(index, sample): (usize, &SurfaceSample)| {
            let member_texel = |slot| self.previews.texel(member_index, member, slot, sample.uvs);
            let atlas_texel = |slot| {
                let transform = merged.texel_transform(member, false, gains, slot)?;
                Some(transform.apply(transform.source.and_then(member_texel).unwrap_or_default()))
            };
            let matcap_texel = |material: usize| {
                let disc = shading::matcap_uv(&member_shader.constants, sample.normal, sample.to_eye, Vec3::Y);
                let uv = Vec2::splat(0.5) + 0.5 * disc;
                self.previews.sampler(material, TextureSlot::Matcap).map(|matcap| matcap.sample([uv; 3]))
            };
            // The light is above the viewer, and alternates between the viewer's left and right.
            let side = sample.to_eye.cross(Vec3::Y) * if index % 2 == 0 { 1.0 } else { -1.0 };
            let to_light = (sample.to_eye + side + Vec3::Y).normalize_or(Vec3::Y);
            let before = member_shader.shade(sample, sample.color, to_light, |slot| match slot {
                TextureSlot::Matcap => matcap_texel(member_index),
                _ => member_texel(slot),
            });
            let after =
                merged_shader.shade(sample, merged_vertex_color(member, sample.color), to_light, |slot| match slot {
                    TextureSlot::Matcap => matcap_texel(leader_index),
                    _ => atlas_texel(slot),
                });
            let color_change = (before.xyz() - after.xyz()).abs().max_element() * before.w.min(after.w);
            (color_change + BACKGROUND_CONTRAST * (before.w - after.w).abs()).powi(2)
        };
        let samples = &self.visibility.materials[member_index].samples;
        samples.iter().enumerate().map(sample_error).sum::<f32>() / samples.len().max(1) as f32
    }
}

/// A material, prepared for shading samples with the software shader.
struct SampleShader {
    constants: MaterialConstants,
    draw: Draw,
}

impl SampleShader {
    fn new(material: &Material) -> Self {
        let mut draws = Draw::of_submesh(0, 0, 0, material, SlotUploads::default());
        let draw = draws.next().expect("every material draws its surface");
        // Without a matcap binding, `matcap_uv` returns a point of the unit disc, which suits any material's matcap.
        let mut material = material.clone();
        material.textures.remove(&TextureSlot::Matcap);
        Self { constants: MaterialConstants::new(&material, &Space::Gltf.to_host()), draw }
    }

    /// Returns sRGB with straight alpha. A pixel that is discarded or not finite is transparent black.
    fn shade(
        &self,
        sample: &SurfaceSample,
        vertex_color: Vec4,
        to_light: Vec3,
        texel: impl Fn(TextureSlot) -> Option<Vec4>,
    ) -> Vec4 {
        let pixel = Pixel { normal: sample.normal, to_eye: sample.to_eye, vertex_color };
        let color = shading::shade(&self.constants, &self.draw, &pixel, &Lighting::studio(to_light), texel);
        to_srgb(color.filter(|color| color.is_finite()).unwrap_or_default().clamp(Vec4::ZERO, Vec4::ONE))
    }
}
