//! How much each triangle and material shows, found by drawing the resting avatar from all around.

use std::f32::consts::TAU;

use glam::{Quat, Vec2, Vec3, Vec3A, Vec4, Vec4Swizzles};

use super::draft::{Draft, Vertex};
use super::optimizer::Optimizer;
use crate::error::Result;
use crate::mesh::{AlphaMode, Audience, Material, TextureSlot};
use crate::raster::{Canvas, Faces, Sampler};
use crate::shading::Uploads;
use crate::skeleton::HumanBone;

const VIEWS: usize = 24;
const VIEW_SIDE: usize = 448;
/// The sines of the lowest and the highest angle from which others see an avatar.
const ELEVATIONS: [f32; 2] = [-0.6, 0.8];
/// Turns by this fraction of a circle spread evenly, however many there are.
pub(super) const GOLDEN_TURN: f32 = 0.618_034;
/// Of the pixels that show a material, about this many are kept.
const SAMPLES: usize = 48;

/// Previews are no larger than this, and have no more texels than this in all.
const PREVIEW_SIDE: u32 = 512;
const PREVIEW_TEXELS: usize = 1 << 24;
const MAX_IMAGE_WARNINGS: usize = 5;

/// How many times closer people look at the head and at the hands than at the rest.
const HEAD_FOCUS: f32 = 2.5;
const HAND_FOCUS: f32 = 1.5;
/// And how many times closer again at what speaks or blinks.
pub(super) const FACE_FOCUS: f32 = 2.0;
/// What is hidden at rest may show in motion or in speech, so it counts as showing this much.
pub(super) const LEAST_VISIBILITY: f32 = 0.04;

/// Small copies of the textures of a draft's materials, as they are before any is merged.
pub(super) struct Previews {
    pub uploads: Uploads,
    samplers: Vec<Sampler>,
}

impl Previews {
    pub fn decode(draft: &Draft<'_>, optimizer: &mut Optimizer<'_>) -> Result<Self> {
        let data = &draft.data;
        let uploads = Uploads::new(&data.materials, 0..data.materials.len() as u32, &data.textures);
        let side = ((PREVIEW_TEXELS / uploads.len().max(1)).isqrt() as u32).clamp(1, PREVIEW_SIDE);
        let decode = |&index: &usize| Sampler::decode(&uploads, index, &data.images, side);
        let (samplers, warnings): (_, Vec<_>) =
            optimizer.map(&(0..uploads.len()).collect::<Vec<_>>(), 1.0, decode)?.into_iter().unzip();
        let consequence = |warning| format!("{warning}; if it is merged or shrunk, a plain colour takes its place");
        optimizer.warnings.extend(warnings.into_iter().flatten().take(MAX_IMAGE_WARNINGS).map(consequence));
        Ok(Self { uploads, samplers })
    }

    pub fn sampler(&self, material: usize, slot: TextureSlot) -> Option<&Sampler> {
        Some(&self.samplers[self.uploads.of_material(material as u32)[slot as usize]? as usize])
    }

    /// What a slot of the material at `index` holds at a point, if it has a texture.
    pub fn texel(&self, index: usize, material: &Material, slot: TextureSlot, uvs: [Vec2; 2]) -> Option<Vec4> {
        let binding = material.textures.get(&slot)?;
        let footprint = [binding.uv_matrix().transform_point2(uvs[binding.uv_set as usize]); 3];
        Some(self.sampler(index, slot)?.sample(footprint))
    }
}

/// A pixel that showed a material.
#[derive(Clone, Copy)]
pub(super) struct Sample {
    pub uvs: [Vec2; 2],
    pub color: Vec4,
    /// On the side that was seen.
    pub normal: Vec3,
    pub to_eye: Vec3,
}

#[derive(Clone, Default)]
pub(super) struct MaterialExposure {
    /// The sum of its triangles' importance.
    pub importance: f32,
    /// The same for the back faces that show, or that would if they were drawn.
    pub back_importance: f32,
    pub samples: Vec<Sample>,
}

pub(super) struct Exposure {
    /// For each triangle: its area, and the part of that which shows, from 0 to about 1.
    pub areas: Vec<f32>,
    pub visibilities: Vec<f32>,
    /// For each triangle, its area that shows, times the square of how closely people look at it.
    pub importances: Vec<f32>,
    pub materials: Vec<MaterialExposure>,
    /// Every pixel of every view.
    pub hits: Vec<Hit>,
}

/// A triangle's part in a pixel.
#[derive(Clone, Copy)]
pub(super) struct Hit {
    pub triangle: u32,
    pub weights: Vec3,
    pub is_front: bool,
    alpha: f32,
}

/// What one view saw.
struct Sighting {
    /// For each triangle, the pixels that it shows in, and those that its back does or would.
    pixels: Vec<[f32; 2]>,
    /// Each with its material.
    samples: Vec<(usize, Sample)>,
    hits: Vec<Hit>,
}

impl Exposure {
    pub fn measure(draft: &Draft<'_>, previews: &Previews, optimizer: &mut Optimizer<'_>) -> Result<Self> {
        let (positions, normals) = draft.at_rest();
        let low = positions.iter().copied().fold(Vec3A::MAX, Vec3A::min);
        let center = low.midpoint(positions.iter().copied().fold(Vec3A::MIN, Vec3A::max));
        let radius = positions.iter().map(|position| position.distance(center)).fold(f32::MIN_POSITIVE, f32::max);
        let stage = Stage { draft, previews, positions: &positions, normals: &normals, center, radius };
        // A view that is covered too many times over sees nothing. If all are, every triangle counts by its area.
        let nothing =
            || Sighting { pixels: vec![[0.0; 2]; draft.triangles.len()], samples: Vec::new(), hits: Vec::new() };
        let sightings = optimizer
            .map(&(0..VIEWS).collect::<Vec<_>>(), 0.3, |&view| Ok(stage.look(view).unwrap_or_else(|_| nothing())))?;

        // Averaged over all directions, one side of a surface shows a quarter of its area.
        let pixel_area = 4.0 * (2.0 * radius / VIEW_SIDE as f32).powi(2) / VIEWS as f32;
        let focuses: Vec<f32> = draft.vertices.iter().map(|vertex| focus(draft, vertex)).collect();
        let mut exposure = Self {
            hits: sightings.iter().flat_map(|view| &view.hits).copied().collect(),
            areas: Vec::new(),
            visibilities: Vec::new(),
            importances: Vec::new(),
            materials: vec![MaterialExposure::default(); draft.data.materials.len()],
        };
        for (index, triangle) in draft.triangles.iter().enumerate() {
            let [a, b, c] = triangle.map(|vertex| positions[vertex as usize]);
            let area = 0.5 * (b - a).cross(c - a).length();
            let [shown, back] =
                [0, 1].map(|side| pixel_area * sightings.iter().map(|view| view.pixels[index][side]).sum::<f32>());
            let closeness = focuses[triangle[0] as usize].powi(2);
            let importance = (shown + LEAST_VISIBILITY * area) * closeness;
            exposure.areas.push(area);
            exposure.visibilities.push(shown / area.max(f32::MIN_POSITIVE));
            exposure.importances.push(importance);
            let material = &mut exposure.materials[draft.part_of(triangle).material];
            material.importance += importance;
            material.back_importance += back * closeness;
        }
        for (material, sample) in sightings.into_iter().flat_map(|view| view.samples) {
            exposure.materials[material].samples.push(sample);
        }
        Ok(exposure)
    }

    /// The importance of each material that the draft has now. Its triangles must be those that were measured.
    pub fn of_materials(&self, draft: &Draft<'_>) -> Vec<f32> {
        let mut sums = vec![0.0; draft.data.materials.len()];
        for (triangle, importance) in draft.triangles.iter().zip(&self.importances) {
            sums[draft.part_of(triangle).material] += importance;
        }
        sums
    }
}

/// The head or the hand that a joint is part of, and how closely people look at that.
pub(super) fn focus_of_joint(draft: &Draft<'_>, joint: usize) -> Option<(HumanBone, f32)> {
    let carrier = draft.rig.carrier(draft.data.joints[joint].bone)?;
    [carrier].into_iter().chain(carrier.ancestors()).find_map(|human| match human {
        HumanBone::Head => Some((human, HEAD_FOCUS)),
        HumanBone::LeftHand | HumanBone::RightHand => Some((human, HAND_FOCUS)),
        _ => None,
    })
}

fn focus(draft: &Draft<'_>, vertex: &Vertex) -> f32 {
    let of_joint = |joint| focus_of_joint(draft, joint).map_or(1.0, |(_, focus)| focus);
    let of_bones: f32 = vertex.skin.influences().map(|(joint, weight)| weight * of_joint(joint)).sum();
    if draft.speaks(vertex) { FACE_FOCUS * of_bones } else { of_bones }
}

/// The resting avatar, within a sphere.
struct Stage<'a> {
    draft: &'a Draft<'a>,
    previews: &'a Previews,
    positions: &'a [Vec3A],
    normals: &'a [Vec3A],
    center: Vec3A,
    radius: f32,
}

impl Stage<'_> {
    fn look(&self, view: usize) -> Result<Sighting> {
        let draft = self.draft;
        let sine = ELEVATIONS[0] + (ELEVATIONS[1] - ELEVATIONS[0]) * (view as f32 + 0.5) / VIEWS as f32;
        let camera = Quat::from_rotation_y(TAU * GOLDEN_TURN * view as f32) * Quat::from_rotation_x(-sine.asin());
        let corners: Vec<Vec3> = self.positions.iter().map(|&position| self.project(position, camera)).collect();
        let mut canvas = Canvas::new(VIEW_SIDE, VIEW_SIDE);
        let mut nearest: Vec<Option<Hit>> = vec![None; VIEW_SIDE * VIEW_SIDE];
        let mut hits = Vec::new();
        let mut pixels = vec![[0.0; 2]; draft.triangles.len()];
        // First what hides other things, and then all that may be in front of that.
        for is_occluding_pass in [true, false] {
            for (index, triangle) in (0..).zip(&draft.triangles) {
                let material = &draft.data.materials[draft.part_of(triangle).material];
                let is_drawn_now = self.occludes(triangle) == is_occluding_pass;
                let back = if material.double_sided { is_drawn_now } else { !is_occluding_pass };
                let faces = Faces { front: is_drawn_now, back };
                canvas.fill(triangle.map(|vertex| corners[vertex as usize]), 1.0, faces, |fragment| {
                    let (weights, is_front) = (fragment.weights[0], fragment.is_front);
                    let hit = Hit { triangle: index, weights, is_front, alpha: self.alpha(triangle, weights) };
                    if !is_front && !material.double_sided {
                        pixels[index as usize][1] += hit.alpha;
                    } else if hit.alpha > 0.0 && is_occluding_pass {
                        nearest[fragment.y * VIEW_SIDE + fragment.x] = Some(hit);
                        fragment.cover(Vec4::ZERO, true);
                    } else if hit.alpha > 0.0 {
                        hits.push(hit);
                    }
                })?;
            }
        }

        hits.extend(nearest.into_iter().flatten());
        let mut by_material = vec![Vec::new(); draft.data.materials.len()];
        for hit in &hits {
            let [shown, back] = &mut pixels[hit.triangle as usize];
            *shown += hit.alpha;
            *back += if hit.is_front { 0.0 } else { hit.alpha };
            by_material[draft.part_of(&draft.triangles[hit.triangle as usize]).material].push(hit);
        }
        let mut samples = Vec::new();
        for (material, hits) in by_material.iter().enumerate().filter(|(_, hits)| !hits.is_empty()) {
            for number in (view..SAMPLES).step_by(VIEWS) {
                let hit = hits[((number as f32 * GOLDEN_TURN).fract() * hits.len() as f32) as usize % hits.len()];
                samples.push((material, self.sample(hit, camera * Vec3::Z)));
            }
        }
        Ok(Sighting { pixels, samples, hits })
    }

    /// As [`Canvas::fill`] takes a corner, with no perspective.
    fn project(&self, position: Vec3A, camera: Quat) -> Vec3 {
        /// In radii. It is far enough that interpolation is nearly linear.
        const DISTANCE: f32 = 16.0;
        let seen = camera.inverse() * (position - self.center) / self.radius;
        let pixel = Vec2::new(1.0 + seen.x, 1.0 - seen.y) * (VIEW_SIDE as f32 / 2.0);
        pixel.extend(1.0) * (DISTANCE - seen.z)
    }

    /// Whether it always hides what is behind it.
    fn occludes(&self, triangle: &[u32; 3]) -> bool {
        let (draft, part) = (self.draft, self.draft.part_of(triangle));
        draft.data.materials[part.material].alpha_mode != AlphaMode::Blend
            && !draft.is_toggle[part.mesh]
            && draft.data.geometry.meshes[part.mesh].audience != Audience::FirstPersonOnly
    }

    fn uvs(&self, triangle: &[u32; 3], weights: Vec3) -> [Vec2; 2] {
        let [a, b, c] = triangle.map(|vertex| self.draft.vertices[vertex as usize].uvs.map(Vec2::from));
        [0, 1].map(|set| a[set] * weights.x + b[set] * weights.y + c[set] * weights.z)
    }

    fn alpha(&self, triangle: &[u32; 3], weights: Vec3) -> f32 {
        let index = self.draft.part_of(triangle).material;
        let material = &self.draft.data.materials[index];
        let alpha = || {
            let texel = self.previews.texel(index, material, TextureSlot::BaseColor, self.uvs(triangle, weights));
            material.base_color[3] * texel.map_or(1.0, |texel| texel.w)
        };
        match material.alpha_mode {
            AlphaMode::Opaque => 1.0,
            AlphaMode::Mask => f32::from(alpha() >= material.alpha_cutoff),
            AlphaMode::Blend => alpha().clamp(0.0, 1.0),
        }
    }

    fn sample(&self, hit: &Hit, to_eye: Vec3) -> Sample {
        let triangle = &self.draft.triangles[hit.triangle as usize];
        let blend = |[a, b, c]: [Vec4; 3]| a * hit.weights.x + b * hit.weights.y + c * hit.weights.z;
        let normal = blend(triangle.map(|vertex| self.normals[vertex as usize].extend(0.0))).xyz().normalize_or(to_eye);
        Sample {
            uvs: self.uvs(triangle, hit.weights),
            color: blend(triangle.map(|vertex| self.draft.vertices[vertex as usize].color.into())),
            normal: if hit.is_front { normal } else { -normal },
            to_eye,
        }
    }
}
