//! Measuring how visible each triangle and material is.
//!
//! The avatar is rasterised in its rest pose from directions on a Fibonacci spiral, and each triangle's pixels are
//! counted. The lossy steps weigh their errors by the result, which is called importance.

use std::f32::consts::TAU;

use glam::{Quat, Vec2, Vec3, Vec3A, Vec4, Vec4Swizzles};

use super::draft::ModelDraft;
use super::emphasis::vertex_emphasis;
use super::optimizer::Optimizer;
use super::previews::TexturePreviews;
use crate::error::Result;
use crate::mesh::{AlphaMode, Audience, TextureSlot};
use crate::raster::{Canvas, Faces};

const VIEW_COUNT: usize = 24;
/// The width and height of a view, in pixels.
const VIEW_SIDE: usize = 448;
/// The camera's distance from the centre, in radii of the bounding sphere. It is far enough that the rasteriser's
/// perspective-correct interpolation is nearly linear.
const CAMERA_DISTANCE: f32 = 16.0;
/// The near plane's distance in the same unit, which is well in front of the avatar.
const NEAR_DISTANCE: f32 = 1.0;
/// A measurement advances progress by this fraction of what is left of its stage.
const PROGRESS_FRACTION: f32 = 0.3;
/// The sines of the lowest and the highest angle above the horizon from which other people see an avatar.
const ELEVATION_SINES: [f32; 2] = [-0.6, 0.8];
/// The fractional parts of this number's multiples spread evenly from 0 to 1, however many are taken.
pub(super) const INVERSE_GOLDEN_RATIO: f32 = 0.618_034;
/// Up to this many of a material's visible pixels are kept, for comparing its shading with another material's.
const SAMPLES_PER_MATERIAL: usize = 48;

/// What is hidden at rest may appear in motion or in speech, so this fraction of a hidden surface counts as visible.
pub(super) const MIN_VISIBLE_FRACTION: f32 = 0.04;

/// The inputs to shading at one pixel in which a material was visible.
#[derive(Clone, Copy)]
pub(super) struct SurfaceSample {
    pub uvs: [Vec2; 2],
    /// The interpolated vertex colour.
    pub color: Vec4,
    /// The unit normal, flipped if the back face was seen.
    pub normal: Vec3,
    pub to_eye: Vec3,
}

#[derive(Clone, Default)]
pub(super) struct MaterialVisibility {
    /// The sum of the importances of the material's triangles.
    pub importance: f32,
    /// The importance of its back faces alone, including those that are culled.
    pub back_importance: f32,
    pub samples: Vec<SurfaceSample>,
}

pub(super) struct Visibility {
    /// For each triangle, its area at rest in square metres.
    pub areas: Vec<f32>,
    /// For each triangle, the fraction of its area that is visible, from 0 to about 1.
    pub visible_fractions: Vec<f32>,
    /// For each triangle, its visible area times the square of its emphasis.
    pub importances: Vec<f32>,
    pub materials: Vec<MaterialVisibility>,
    /// Every visible hit of every view.
    pub hits: Vec<PixelHit>,
}

/// The point of a triangle that one pixel sees.
#[derive(Clone, Copy)]
pub(super) struct PixelHit {
    pub triangle: u32,
    pub barycentric: Vec3,
    pub is_front: bool,
    alpha: f32,
}

/// How many pixels a triangle covers in one view, each weighted by its alpha.
#[derive(Clone, Copy, Default)]
struct PixelCounts {
    /// Pixels in which either side of the triangle is visible.
    visible: f32,
    /// Pixels in which its back is visible, or would be if back faces were not culled.
    back: f32,
}

/// What is visible from one direction.
struct ViewResult {
    /// One for each triangle.
    pixels: Vec<PixelCounts>,
    /// Each sample with the index of its material.
    samples: Vec<(usize, SurfaceSample)>,
    hits: Vec<PixelHit>,
}

impl ViewResult {
    fn empty(triangle_count: usize) -> Self {
        Self { pixels: vec![PixelCounts::default(); triangle_count], samples: Vec::new(), hits: Vec::new() }
    }
}

impl Visibility {
    pub fn measure(draft: &ModelDraft<'_>, previews: &TexturePreviews, optimizer: &mut Optimizer<'_>) -> Result<Self> {
        let scene = RestScene::new(draft, previews);
        // A view that exceeds the rasteriser's limit on overdraw sees nothing. If all views do, every triangle counts
        // by its area alone.
        let render =
            |&view: &usize| Ok(scene.render(view).unwrap_or_else(|_| ViewResult::empty(draft.triangles.len())));
        let view_indices: Vec<usize> = (0..VIEW_COUNT).collect();
        let views = optimizer.parallel_map(&view_indices, PROGRESS_FRACTION, render)?;

        // The surface area that one pixel of one view stands for. The factor of 4 is there because, averaged over all
        // directions, one side of a surface projects to a quarter of its area.
        let pixel_area = 4.0 * (2.0 * scene.radius / VIEW_SIDE as f32).powi(2) / VIEW_COUNT as f32;
        let emphases: Vec<f32> = draft.vertices.iter().map(|vertex| vertex_emphasis(draft, vertex)).collect();
        let mut visibility = Self {
            hits: views.iter().flat_map(|view| &view.hits).copied().collect(),
            areas: Vec::new(),
            visible_fractions: Vec::new(),
            importances: Vec::new(),
            materials: vec![MaterialVisibility::default(); draft.data.materials.len()],
        };
        for (index, triangle) in draft.triangles.iter().enumerate() {
            let [a, b, c] = triangle.map(|vertex| scene.positions[vertex as usize]);
            let area = 0.5 * (b - a).cross(c - a).length();
            let visible_area = pixel_area * views.iter().map(|view| view.pixels[index].visible).sum::<f32>();
            let back_area = pixel_area * views.iter().map(|view| view.pixels[index].back).sum::<f32>();
            let area_emphasis = emphases[triangle[0] as usize].powi(2);
            let importance = (visible_area + MIN_VISIBLE_FRACTION * area) * area_emphasis;
            visibility.areas.push(area);
            visibility.visible_fractions.push(visible_area / area.max(f32::MIN_POSITIVE));
            visibility.importances.push(importance);
            let material = &mut visibility.materials[draft.material_of(triangle)];
            material.importance += importance;
            material.back_importance += back_area * area_emphasis;
        }
        for (material, sample) in views.into_iter().flat_map(|view| view.samples) {
            visibility.materials[material].samples.push(sample);
        }
        Ok(visibility)
    }

    /// Sums the importances by the draft's current materials. Its triangles must begin with those that were measured,
    /// in the same order.
    pub fn material_importances(&self, draft: &ModelDraft<'_>) -> Vec<f32> {
        let mut sums = vec![0.0; draft.data.materials.len()];
        for (triangle, importance) in draft.triangles.iter().zip(&self.importances) {
            sums[draft.material_of(triangle)] += importance;
        }
        sums
    }
}

/// The avatar in its rest pose, with its bounding sphere.
struct RestScene<'a> {
    draft: &'a ModelDraft<'a>,
    previews: &'a TexturePreviews,
    positions: Vec<Vec3A>,
    normals: Vec<Vec3A>,
    center: Vec3A,
    radius: f32,
}

impl<'a> RestScene<'a> {
    fn new(draft: &'a ModelDraft<'a>, previews: &'a TexturePreviews) -> Self {
        let (positions, normals) = draft.rest_positions_and_normals();
        let min = positions.iter().copied().fold(Vec3A::MAX, Vec3A::min);
        let max = positions.iter().copied().fold(Vec3A::MIN, Vec3A::max);
        let center = min.midpoint(max);
        let radius = positions.iter().map(|position| position.distance(center)).fold(f32::MIN_POSITIVE, f32::max);
        Self { draft, previews, positions, normals, center, radius }
    }

    /// Renders the view with this index. Fails if there is too much overdraw.
    fn render(&self, view: usize) -> Result<ViewResult> {
        let [lowest, highest] = ELEVATION_SINES;
        let elevation_sine = lowest + (highest - lowest) * (view as f32 + 0.5) / VIEW_COUNT as f32;
        let yaw = TAU * INVERSE_GOLDEN_RATIO * view as f32;
        let camera = Quat::from_rotation_y(yaw) * Quat::from_rotation_x(-elevation_sine.asin());

        let mut pixels = vec![PixelCounts::default(); self.draft.triangles.len()];
        let hits = self.rasterize(camera, &mut pixels)?;
        for hit in &hits {
            let counts = &mut pixels[hit.triangle as usize];
            counts.visible += hit.alpha;
            counts.back += if hit.is_front { 0.0 } else { hit.alpha };
        }
        let samples = self.pick_samples(view, &hits, camera * Vec3::Z);
        Ok(ViewResult { pixels, samples, hits })
    }

    /// Returns every visible hit. Back faces that would be visible, but are culled, are counted in `pixels` instead.
    fn rasterize(&self, camera: Quat, pixels: &mut [PixelCounts]) -> Result<Vec<PixelHit>> {
        let draft = self.draft;
        let corners: Vec<Vec3> = self.positions.iter().map(|&position| self.project(position, camera)).collect();
        let mut canvas = Canvas::new(VIEW_SIDE, VIEW_SIDE);
        let mut nearest_occluders: Vec<Option<PixelHit>> = vec![None; VIEW_SIDE * VIEW_SIDE];
        let mut hits = Vec::new();
        // The first pass draws the occluders, and writes depth. The second tests everything else against that depth:
        // the triangles that do not occlude, and the culled backs of all triangles.
        for is_occluder_pass in [true, false] {
            for (index, triangle) in (0..).zip(&draft.triangles) {
                let material = &draft.data.materials[draft.material_of(triangle)];
                let is_in_pass = self.occludes(triangle) == is_occluder_pass;
                let back = if material.double_sided { is_in_pass } else { !is_occluder_pass };
                let faces = Faces { front: is_in_pass, back };
                canvas.fill(triangle.map(|vertex| corners[vertex as usize]), NEAR_DISTANCE, faces, |fragment| {
                    let barycentric = fragment.barycentrics[0];
                    let alpha = self.alpha(triangle, barycentric);
                    let hit = PixelHit { triangle: index, barycentric, is_front: fragment.is_front, alpha };
                    if !hit.is_front && !material.double_sided {
                        pixels[index as usize].back += alpha;
                    } else if alpha > 0.0 && is_occluder_pass {
                        nearest_occluders[fragment.y * VIEW_SIDE + fragment.x] = Some(hit);
                        // A transparent colour: only the depth is written.
                        fragment.blend(Vec4::ZERO, true);
                    } else if alpha > 0.0 {
                        hits.push(hit);
                    }
                })?;
            }
        }
        hits.extend(nearest_occluders.into_iter().flatten());
        Ok(hits)
    }

    /// Picks this view's part of each material's samples, spread evenly over the material's hits.
    fn pick_samples(&self, view: usize, hits: &[PixelHit], to_eye: Vec3) -> Vec<(usize, SurfaceSample)> {
        let draft = self.draft;
        let mut by_material = vec![Vec::new(); draft.data.materials.len()];
        for hit in hits {
            by_material[draft.material_of(&draft.triangles[hit.triangle as usize])].push(hit);
        }
        let mut samples = Vec::new();
        for (material, hits) in by_material.iter().enumerate().filter(|(_, hits)| !hits.is_empty()) {
            for sample_index in (view..SAMPLES_PER_MATERIAL).step_by(VIEW_COUNT) {
                let fraction = (sample_index as f32 * INVERSE_GOLDEN_RATIO).fract();
                let hit = hits[(fraction * hits.len() as f32) as usize % hits.len()];
                samples.push((material, self.sample(hit, to_eye)));
            }
        }
        samples
    }

    /// Projects orthographically, into the form of a corner for [`Canvas::fill`].
    fn project(&self, position: Vec3A, camera: Quat) -> Vec3 {
        let in_view = camera.inverse() * (position - self.center) / self.radius;
        let pixel = Vec2::new(1.0 + in_view.x, 1.0 - in_view.y) * (VIEW_SIDE as f32 / 2.0);
        pixel.extend(1.0) * (CAMERA_DISTANCE - in_view.z)
    }

    /// Whether a triangle always hides what is behind it. Blended, toggled and first-person-only triangles do not.
    fn occludes(&self, triangle: &[u32; 3]) -> bool {
        let draft = self.draft;
        let submesh = draft.submesh_of(triangle);
        draft.data.materials[submesh.material].alpha_mode != AlphaMode::Blend
            && !draft.is_toggle[submesh.mesh]
            && draft.data.geometry.meshes[submesh.mesh].audience != Audience::FirstPersonOnly
    }

    /// Interpolates both UV sets.
    fn uvs(&self, triangle: &[u32; 3], barycentric: Vec3) -> [Vec2; 2] {
        let [a, b, c] = triangle.map(|vertex| self.draft.vertices[vertex as usize].uvs.map(Vec2::from));
        [0, 1].map(|set| a[set] * barycentric.x + b[set] * barycentric.y + c[set] * barycentric.z)
    }

    /// How opaque a point of a triangle is, from 0 to 1.
    fn alpha(&self, triangle: &[u32; 3], barycentric: Vec3) -> f32 {
        let index = self.draft.material_of(triangle);
        let material = &self.draft.data.materials[index];
        let alpha = || {
            let texel = self.previews.texel(index, material, TextureSlot::BaseColor, self.uvs(triangle, barycentric));
            material.base_color[3] * texel.map_or(1.0, |texel| texel.w)
        };
        match material.alpha_mode {
            AlphaMode::Opaque => 1.0,
            AlphaMode::Mask => f32::from(alpha() >= material.alpha_cutoff),
            AlphaMode::Blend => alpha().clamp(0.0, 1.0),
        }
    }

    fn sample(&self, hit: &PixelHit, to_eye: Vec3) -> SurfaceSample {
        let triangle = &self.draft.triangles[hit.triangle as usize];
        let interpolate = |[a, b, c]: [Vec4; 3]| a * hit.barycentric.x + b * hit.barycentric.y + c * hit.barycentric.z;
        let normal =
            interpolate(triangle.map(|vertex| self.normals[vertex as usize].extend(0.0))).xyz().normalize_or(to_eye);
        SurfaceSample {
            uvs: self.uvs(triangle, hit.barycentric),
            color: interpolate(triangle.map(|vertex| self.draft.vertices[vertex as usize].color.into())),
            normal: if hit.is_front { normal } else { -normal },
            to_eye,
        }
    }
}
