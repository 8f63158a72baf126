//! The tool's pictures: avatars at any level of detail, standing on a floor at y = 0.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec4, vec2};

use super::camera::{Camera, View};
use super::painter::Painter;
use super::scene::{Card, CardFace, LodFade, PosedMesh, Scene};
use crate::blend::MaterialValue;
use crate::error::{Error, Result, ensure};
use crate::lod::{AvatarLodTier, LodTransition};
use crate::math::{Transform, smoothstep};
use crate::mesh::SkinnedVertex;
use crate::model::Model;
use crate::raster::{Canvas, Faces, to_bytes, to_srgb};

/// Each pixel is the mean of this many samples along each side.
const SUPERSAMPLING: usize = 2;
/// Plain pictures are compared with each other, so they get more samples, up to [`MAX_FINELY_SAMPLED_SIDE`] pixels a
/// side.
const FINE_SUPERSAMPLING: usize = 3;
const MAX_FINELY_SAMPLED_SIDE: u32 = 1024;
/// The background's colours, in linear RGB.
const WALL_COLOR: Vec3 = Vec3::new(0.80, 0.86, 0.93);
const FLOOR_COLOR: Vec3 = Vec3::new(0.66, 0.73, 0.83);
/// The wall fades into the floor between these fractions of the picture's height, from the top.
const FLOOR_FADE_START: f32 = 0.55;
const FLOOR_FADE_END: f32 = 0.95;
/// Shadows do not fade, so a fading mesh casts one only from this weight up.
const MIN_SHADOW_CASTING_WEIGHT: f32 = 0.5;
/// The factor on the background's linear colour in a shadow.
const SHADOW_BRIGHTNESS: f32 = 0.78;
/// How far a shadow leans away from the light, for each metre of height.
const SHADOW_LEAN: f32 = 0.25;
/// The background of a plain picture, in sRGB.
const PLAIN_GREY: f32 = 128.0 / 255.0;
/// A line has at most this many points. One that runs far out of the picture gets gaps instead of taking too long.
const MAX_LINE_STEPS: f32 = 16_384.0;

/// How a picture is lit and drawn.
#[derive(Clone, Copy, Debug, Default)]
pub struct Style {
    /// The direction toward the light. With `None`, the light comes from above the camera's right shoulder.
    pub light: Option<[f32; 3]>,
    /// The time of UV animation, in seconds.
    pub seconds: f32,
    /// Whether the background is mid-grey, with no floor or shadow.
    pub is_plain: bool,
    /// Whether to draw on the GPU with the exported shader, instead of with the software rasteriser.
    pub uses_gpu: bool,
}

/// A picture that is being put together. All positions are in glTF's space.
pub struct Picture<'a> {
    painter: &'a Painter,
    style: Style,
    size: [u32; 2],
    /// The samples along each side of a pixel.
    samples: usize,
    scene: Scene,
    /// Each line's two ends and its linear RGB.
    lines: Vec<([Vec3; 2], Vec3)>,
}

/// The fade of `tier`, which is one of the two tiers of the transition `lod`.
fn tier_fade(lod: &LodTransition, tier: AvatarLodTier, weight: f32) -> LodFade {
    LodFade { weight, is_coarser: tier > lod.tier.min(lod.previous) }
}

impl<'a> Picture<'a> {
    /// Starts an empty picture, for avatars that use the painter's model.
    pub fn new(painter: &'a Painter, view: &View, style: Style) -> Self {
        let is_fine = style.is_plain && view.size[0].max(view.size[1]) <= MAX_FINELY_SAMPLED_SIDE;
        let samples = if is_fine { FINE_SUPERSAMPLING } else { SUPERSAMPLING };
        let mut scene = Scene::new(Camera::new(view, samples));
        scene.light = style.light.and_then(|light| Vec3::from(light).try_normalize());
        scene.seconds = style.seconds;
        Self { painter, style, size: view.size, samples, scene, lines: Vec::new() }
    }

    /// Adds a posed mesh of the painter's model, full or simplified.
    ///
    /// `values` are what expressions have done to the materials. For a mesh that may be fading, `fading` has the
    /// avatar's transition, the tier that this mesh belongs to, and that tier's weight.
    ///
    /// # Errors
    /// `InvalidArgument` if the model is not the painter's, or the number of vertices is not the model's.
    pub fn mesh(
        &mut self,
        model: &Model,
        vertices: &[SkinnedVertex],
        root: &Transform,
        values: &[MaterialValue],
        fading: Option<(&LodTransition, AvatarLodTier, f32)>,
    ) -> Result<(), Error> {
        let is_painters_model =
            Arc::ptr_eq(&model.prepared, &self.painter.model.prepared) && vertices.len() == model.vertices().len();
        ensure!(is_painters_model, InvalidArgument, "the vertices are not this model's");
        let root = root.affine();
        let to_world = |vertex: &SkinnedVertex| SkinnedVertex {
            position: root.transform_point3(vertex.position.into()).into(),
            normal: root.transform_vector3(vertex.normal.into()).normalize_or_zero().into(),
            tangent: root.transform_vector3(Vec3::from_slice(&vertex.tangent)).extend(vertex.tangent[3]).into(),
        };
        let mut constants = model.drawing().constants.clone();
        model.write_material_constants(values, bytemuck::cast_slice_mut(&mut constants))?;
        self.scene.meshes.push(PosedMesh {
            model: model.clone(),
            vertices: vertices.iter().map(to_world).collect(),
            constants,
            fade: fading.map_or(LodFade::NONE, |(lod, tier, weight)| tier_fade(lod, tier, weight)),
        });
        Ok(())
    }

    /// Adds a billboard. `quad` is its centre and the vectors from there to its right and top edges. `uvs` are those of
    /// its top left and bottom right corners, and `weight` is its weight in the transition `lod`.
    pub fn billboard(&mut self, quad: [[f32; 3]; 3], uvs: [[f32; 2]; 2], lod: &LodTransition, weight: f32) {
        let [centre, right, up] = quad.map(Vec3::from);
        let face = CardFace::Billboard(uvs.map(Vec2::from));
        self.scene.cards.push(Card { centre, right, up, face, fade: tier_fade(lod, AvatarLodTier::Billboard, weight) });
    }

    /// Adds a disc that faces the camera. Its colour is linear RGB, and `weight` is its weight in a fade.
    pub fn dot(&mut self, position: [f32; 3], radius: f32, color: [f32; 3], weight: f32) {
        let [right, up] = [Vec3::X, Vec3::Y].map(|axis| self.scene.camera.rotation * axis * radius);
        let fade = LodFade { weight, is_coarser: true };
        self.scene.cards.push(Card { centre: position.into(), right, up, face: CardFace::Dot(color.into()), fade });
    }

    /// Adds a line about a pixel wide, in front of everything else. Its colour is linear RGB.
    pub fn line(&mut self, ends: [[f32; 3]; 2], color: [f32; 3]) {
        self.lines.push((ends.map(Vec3::from), color.into()));
    }

    /// Draws the picture, and returns it in sRGB.
    ///
    /// # Errors
    /// `LimitExceeded` if the triangles overlap so many times that drawing them would take too long. `Gpu` if the style
    /// asks for a GPU and none can be used.
    pub fn finish(self) -> Result<image::RgbImage, Error> {
        let [width, height] = self.size;
        let mut canvas = Canvas::new(width as usize * self.samples, height as usize * self.samples);
        if self.style.is_plain {
            canvas.colors.fill(Vec3::splat(PLAIN_GREY).extend(1.0));
        } else {
            self.draw_room(&mut canvas)?;
        }
        match self.style.uses_gpu {
            #[cfg(feature = "gpu")]
            true => super::gpu::draw(self.painter, &self.scene, &mut canvas)?,
            #[cfg(not(feature = "gpu"))]
            true => return Err(crate::error::error!(Gpu, "this build has no GPU support")),
            false => super::software::draw(self.painter, &self.scene, &mut canvas)?,
        }
        for &(ends, color) in &self.lines {
            self.draw_line(ends, to_srgb(color.extend(1.0)), &mut canvas);
        }
        let pixels = canvas.resolve(self.samples);
        Ok(image::RgbImage::from_fn(width, height, |x, y| {
            let [r, g, b, _] = to_bytes(pixels[(y * width + x) as usize]);
            image::Rgb([r, g, b])
        }))
    }

    /// Draws a gradient from wall to floor, and the meshes' shadows, which are their triangles projected onto the
    /// floor.
    fn draw_room(&self, canvas: &mut Canvas) -> Result<()> {
        let height = canvas.height;
        let row_colors = |brightness: f32| -> Vec<Vec4> {
            let color = |y: usize| {
                WALL_COLOR.lerp(FLOOR_COLOR, smoothstep(FLOOR_FADE_START, FLOOR_FADE_END, y as f32 / height as f32))
                    * brightness
            };
            (0..height).map(|y| to_srgb(color(y).extend(1.0))).collect()
        };
        for (row, color) in canvas.colors.chunks_mut(canvas.width).zip(row_colors(1.0)) {
            row.fill(color);
        }

        let camera = &self.scene.camera;
        let shadowed = row_colors(SHADOW_BRIGHTNESS);
        if camera.eye.y <= 0.0 {
            return Ok(());
        }
        let toward_light = (self.scene.lighting().to_light * SHADOW_LEAN).with_y(1.0);
        for mesh in self.scene.meshes.iter().filter(|mesh| mesh.fade.weight >= MIN_SHADOW_CASTING_WEIGHT) {
            let on_floor = |&vertex: &u32| {
                let position = Vec3::from(mesh.vertices[vertex as usize].position);
                camera.project(position - toward_light * position.y)
            };
            for triangle in mesh.model.indices().as_chunks::<3>().0 {
                let corners = triangle.each_ref().map(on_floor);
                canvas.fill(corners, camera.near, Faces::BOTH, |fragment| *fragment.color = shadowed[fragment.y])?;
            }
        }
        Ok(())
    }

    /// Draws a line as a row of squares, each one output pixel wide. It is skipped if an end is behind the near plane.
    fn draw_line(&self, ends: [Vec3; 2], color: Vec4, canvas: &mut Canvas) {
        let ends = ends.map(|point| self.scene.camera.project(point));
        if ends.iter().any(|end| end.z < self.scene.camera.near) {
            return;
        }
        let [start, end] = ends.map(|end| end.truncate() / end.z);
        let limit = vec2(canvas.width as f32, canvas.height as f32) - self.samples as f32;
        let steps = start.distance(end).min(MAX_LINE_STEPS).ceil().max(1.0);
        let points = (0..=steps as usize).map(|step| start.lerp(end, step as f32 / steps));
        for point in points.filter(|point| point.cmpge(Vec2::ZERO).all() && point.cmplt(limit).all()) {
            for y in (point.y as usize..).take(self.samples) {
                canvas.colors[y * canvas.width + point.x as usize..][..self.samples].fill(color);
            }
        }
    }
}
