//! The tool's pictures: avatars of any tier on a floor at y = 0.

use glam::{Affine3A, Vec2, Vec3, Vec4, vec2};

use super::painter::{Camera, Painter, View};
use crate::error::Error;
use crate::lod::BillboardAtlas;
use crate::math::{Transform, smoothstep, srgb_to_linear};
use crate::mesh::SkinnedVertex;
use crate::model::Model;
use crate::raster::{Canvas, LIGHT, encode};

const SAMPLES: usize = 2;
const WALL: Vec3 = Vec3::new(0.80, 0.86, 0.93);
const FLOOR: Vec3 = Vec3::new(0.66, 0.73, 0.83);
const SHADOW: f32 = 0.78;
/// A line that runs far out of the picture is drawn with gaps, and not for ever.
const MAX_LINE_STEPS: f32 = 16_384.0;

/// A picture that is being drawn. All is in glTF's space.
pub struct Picture {
    canvas: Canvas,
    camera: Camera,
    /// For each row: a wall that fades into a floor.
    backdrop: Vec<Vec3>,
}

impl Picture {
    /// An empty one.
    pub fn new(view: &View) -> Self {
        let [width, height] = view.size.map(|side| side as usize * SAMPLES);
        let backdrop: Vec<Vec3> =
            (0..height).map(|y| WALL.lerp(FLOOR, smoothstep(0.55, 0.95, y as f32 / height as f32))).collect();
        let mut canvas = Canvas::new(width, height);
        canvas.colors.chunks_mut(width).zip(&backdrop).for_each(|(row, color)| row.fill(color.extend(1.0)));
        Self { canvas, camera: Camera::new(view, SAMPLES), backdrop }
    }

    /// Where it is seen from.
    pub fn eye(&self) -> [f32; 3] {
        self.camera.eye().into()
    }

    /// Adds the painter's model, full or simplified, with its shadow.
    ///
    /// # Errors
    /// The vertices are not the model's, or its triangles overlap beyond reason.
    pub fn mesh(
        &mut self,
        painter: &Painter,
        model: &Model,
        vertices: &[SkinnedVertex],
        root: &Transform,
    ) -> Result<(), Error> {
        let root: Affine3A = root.affine();
        let placed = |own: &SkinnedVertex| SkinnedVertex {
            position: root.transform_point3(own.position.into()).into(),
            normal: root.transform_vector3(own.normal.into()).into(),
            ..*own
        };
        let (vertices, width): (Vec<_>, _) = (vertices.iter().map(placed).collect(), self.canvas.width);
        let light = self.camera.into_view.inverse() * LIGHT * Vec3::new(0.25, 0.0, 0.25) + Vec3::Y;
        let shadow: Vec<Vec3> = vertices
            .iter()
            .map(|own| self.camera.project(Vec3::from(own.position) - light * own.position[1]))
            .collect();
        for triangle in model.indices().as_chunks::<3>().0.iter().filter(|_| vertices.len() == model.vertices().len()) {
            let corners = triangle.map(|corner| shadow[corner as usize]);
            self.canvas.fill(corners, true, |pixel| {
                *pixel.color = (self.backdrop[pixel.index / width] * SHADOW).extend(1.0)
            })?;
        }
        painter.draw(&mut self.canvas, &self.camera, model, &vertices)
    }

    /// Adds a billboard, given its centre, right and up, and the UVs of its top left and bottom right.
    ///
    /// # Errors
    /// The picture is covered beyond reason.
    pub fn billboard(&mut self, atlas: &BillboardAtlas, quad: [[f32; 3]; 3], uvs: [[f32; 2]; 2]) -> Result<(), Error> {
        let [from, to] = uvs.map(|uv| Vec2::from(uv) * BillboardAtlas::SIZE as f32);
        self.quad(quad.map(Vec3::from), |at| {
            let [x, y] = (from + (to - from) * (0.5 + at * vec2(0.5, -0.5)))
                .to_array()
                .map(|own| (own as usize).min(BillboardAtlas::SIZE - 1));
            let [r, g, b, a] = atlas.pixels()[y * BillboardAtlas::SIZE + x].map(|level| f32::from(level) / 255.0);
            Vec3::from([r, g, b].map(srgb_to_linear)).extend(a)
        })
    }

    /// Adds a disc.
    ///
    /// # Errors
    /// The picture is covered beyond reason.
    pub fn dot(&mut self, position: [f32; 3], radius: f32, color: [f32; 3]) -> Result<(), Error> {
        let [right, up] = [Vec3::X, Vec3::Y].map(|axis| self.camera.into_view.inverse() * axis * radius);
        self.quad([position.into(), right, up], |at| Vec3::from(color).extend(f32::from(at.length() < 1.0)))
    }

    /// Adds a line about a pixel wide, in front of all that has been drawn. Its colour is linear RGB.
    pub fn line(&mut self, ends: [[f32; 3]; 2], color: [f32; 3]) {
        let [start, end] = ends.map(|point| self.camera.project(point.into()).truncate());
        let size = vec2(self.canvas.width as f32, self.canvas.height as f32);
        let steps = start.distance(end).min(MAX_LINE_STEPS).ceil().max(1.0);
        for point in (0..=steps as usize).map(|step| start.lerp(end, step as f32 / steps)) {
            let is_inside = point.cmpge(Vec2::ZERO).all() && point.cmplt(size - SAMPLES as f32).all();
            for y in (point.y as usize..).take(if is_inside { SAMPLES } else { 0 }) {
                self.canvas.colors[y * self.canvas.width + point.x as usize..][..SAMPLES]
                    .fill(Vec3::from(color).extend(1.0));
            }
        }
    }

    fn quad(&mut self, [centre, right, up]: [Vec3; 3], color: impl Fn(Vec2) -> Vec4) -> Result<(), Error> {
        for sign in [1.0, -1.0] {
            let corners = [vec2(-1.0, -1.0), vec2(1.0, -1.0), vec2(1.0, 1.0)].map(|corner| corner * sign);
            self.canvas.fill(
                corners.map(|at| self.camera.project(centre + right * at.x + up * at.y)),
                true,
                |pixel| {
                    let color = color((0..3).map(|corner| corners[corner] * pixel.weights[corner]).sum());
                    pixel.cover(color, 0.5);
                },
            )?;
        }
        Ok(())
    }

    /// In sRGB.
    pub fn finish(self) -> image::RgbImage {
        let (pixels, [width, height]) =
            (self.canvas.resolve(SAMPLES), [self.canvas.width, self.canvas.height].map(|side| (side / SAMPLES) as u32));
        image::RgbImage::from_fn(width, height, |x, y| {
            let [r, g, b, _] = encode(pixels[(y * width + x) as usize]);
            image::Rgb([r, g, b])
        })
    }
}
