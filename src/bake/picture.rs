//! The tool's pictures: avatars of any tier on a floor at y = 0.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec4, vec2};

use super::camera::{Camera, View};
use super::painter::Painter;
use super::scene::{Card, CardFace, Fade, Figure, Scene};
use crate::blend::MaterialValue;
use crate::error::{Error, Result, ensure};
use crate::lod::{AvatarLodTier, LodTransition};
use crate::math::{Transform, smoothstep};
use crate::mesh::SkinnedVertex;
use crate::model::Model;
use crate::raster::{Canvas, Faces, to_bytes, to_srgb};

/// A picture is drawn twice as large and averaged. A plain one, which is for comparing, three times, up to this side.
const FINELY_SAMPLED_SIDE: u32 = 1024;
const WALL: Vec3 = Vec3::new(0.80, 0.86, 0.93);
const FLOOR: Vec3 = Vec3::new(0.66, 0.73, 0.83);
const SHADOW: f32 = 0.78;
/// How far a shadow leans away from the light, for each metre of height.
const SHADOW_LEAN: f32 = 0.25;
/// In sRGB.
const PLAIN_GREY: f32 = 128.0 / 255.0;
/// A line that runs far out of the picture is drawn with gaps, and not for ever.
const MAX_LINE_STEPS: f32 = 16_384.0;

/// How a picture is lit and drawn.
#[derive(Clone, Copy, Debug, Default)]
pub struct Style {
    /// Toward the light. With none, it comes from above the camera's right shoulder.
    pub light: Option<[f32; 3]>,
    /// The clock of UV animation.
    pub seconds: f32,
    /// Mid-grey behind, with no floor or shadow.
    pub is_plain: bool,
    /// Whether the GPU draws it, with the exported shading.
    pub uses_gpu: bool,
}

/// A picture that is being put together. All is in glTF's space.
pub struct Picture<'a> {
    painter: &'a Painter,
    style: Style,
    size: [u32; 2],
    samples: usize,
    scene: Scene,
    /// Ends, and linear RGB.
    lines: Vec<([Vec3; 2], Vec3)>,
}

fn fade(lod: &LodTransition, tier: AvatarLodTier, weight: f32) -> Fade {
    Fade { weight, is_coarser: tier > lod.tier.min(lod.previous) }
}

impl<'a> Picture<'a> {
    /// An empty one, for avatars that wear the painter's model.
    pub fn new(painter: &'a Painter, view: &View, style: Style) -> Self {
        let is_fine = style.is_plain && view.size[0].max(view.size[1]) <= FINELY_SAMPLED_SIDE;
        let samples = if is_fine { 3 } else { 2 };
        let mut scene = Scene::new(Camera::new(view, samples));
        scene.light = style.light.and_then(|light| Vec3::from(light).try_normalize());
        scene.seconds = style.seconds;
        Self { painter, style, size: view.size, samples, scene, lines: Vec::new() }
    }

    /// Adds the painter's model, full or simplified, with what expressions have done to its materials.
    /// `fading` is the avatar's level of detail, and the tier that this mesh is with its weight.
    ///
    /// # Errors
    /// The model is not the painter's, or the vertices are not the model's.
    pub fn mesh(
        &mut self,
        model: &Model,
        vertices: &[SkinnedVertex],
        root: &Transform,
        values: &[MaterialValue],
        fading: Option<(&LodTransition, AvatarLodTier, f32)>,
    ) -> Result<(), Error> {
        let fits = Arc::ptr_eq(&model.0, &self.painter.model.0) && vertices.len() == model.vertices().len();
        ensure!(fits, InvalidArgument, "the vertices are not this model's");
        let root = root.affine();
        let placed = |vertex: &SkinnedVertex| SkinnedVertex {
            position: root.transform_point3(vertex.position.into()).into(),
            normal: root.transform_vector3(vertex.normal.into()).normalize_or_zero().into(),
            tangent: root.transform_vector3(Vec3::from_slice(&vertex.tangent)).extend(vertex.tangent[3]).into(),
        };
        let mut constants = model.drawing().constants.clone();
        model.write_material_constants(values, bytemuck::cast_slice_mut(&mut constants))?;
        self.scene.figures.push(Figure {
            model: model.clone(),
            vertices: vertices.iter().map(placed).collect(),
            constants,
            fade: fading.map_or(Fade::NONE, |(lod, tier, weight)| fade(lod, tier, weight)),
        });
        Ok(())
    }

    /// Adds a billboard, given its centre, right and up, and the UVs of its top left and bottom right.
    pub fn billboard(&mut self, quad: [[f32; 3]; 3], uvs: [[f32; 2]; 2], lod: &LodTransition, weight: f32) {
        let [centre, right, up] = quad.map(Vec3::from);
        let face = CardFace::Billboard(uvs.map(Vec2::from));
        self.scene.cards.push(Card { centre, right, up, face, fade: fade(lod, AvatarLodTier::Billboard, weight) });
    }

    /// Adds a disc.
    pub fn dot(&mut self, position: [f32; 3], radius: f32, color: [f32; 3], weight: f32) {
        let [right, up] = [Vec3::X, Vec3::Y].map(|axis| self.scene.camera.rotation * axis * radius);
        let fade = Fade { weight, is_coarser: true };
        self.scene.cards.push(Card { centre: position.into(), right, up, face: CardFace::Dot(color.into()), fade });
    }

    /// Adds a line about a pixel wide, in front of all else. Its colour is linear RGB.
    pub fn line(&mut self, ends: [[f32; 3]; 2], color: [f32; 3]) {
        self.lines.push((ends.map(Vec3::from), color.into()));
    }

    /// Draws it, in sRGB.
    ///
    /// # Errors
    /// Its triangles overlap beyond reason, or it asks for a GPU that cannot be used.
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

    /// A wall that fades into a floor, with the figures' shadows.
    fn draw_room(&self, canvas: &mut Canvas) -> Result<()> {
        let height = canvas.height;
        let rows = |brightness: f32| -> Vec<Vec4> {
            let color = |y: usize| WALL.lerp(FLOOR, smoothstep(0.55, 0.95, y as f32 / height as f32)) * brightness;
            (0..height).map(|y| to_srgb(color(y).extend(1.0))).collect()
        };
        canvas.colors.chunks_mut(canvas.width).zip(rows(1.0)).for_each(|(row, color)| row.fill(color));

        let (camera, shadowed) = (&self.scene.camera, rows(SHADOW));
        if camera.eye.y <= 0.0 {
            return Ok(());
        }
        let toward_light = (self.scene.lighting().to_light * SHADOW_LEAN).with_y(1.0);
        for figure in self.scene.figures.iter().filter(|figure| figure.fade.weight >= 0.5) {
            let on_floor = |&vertex: &u32| {
                let position = Vec3::from(figure.vertices[vertex as usize].position);
                camera.project(position - toward_light * position.y)
            };
            for triangle in figure.model.indices().as_chunks::<3>().0 {
                let corners = triangle.each_ref().map(on_floor);
                canvas.fill(corners, camera.near, Faces::BOTH, |fragment| *fragment.color = shadowed[fragment.y])?;
            }
        }
        Ok(())
    }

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
