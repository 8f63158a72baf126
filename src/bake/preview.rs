//! A textured picture of a posed avatar.

use glam::{Quat, Vec2, Vec3, Vec4};

use crate::blend::{MaterialProperty, MaterialValue};
use crate::error::{Error, Result, ensure};
use crate::math::{Space, smoothstep};
use crate::mesh::{AlphaMode, Material, SkinnedVertex, Submesh, span};
use crate::model::Model;
use crate::raster::{Canvas, Fragment, LIGHT, Surface, Texels};

const SAMPLES: usize = 2;

/// The eye's distance, in heights of the picture: a portrait lens.
const DISTANCE: f32 = 3.2;

/// Images past this many texels in all are left out, so that a small file cannot ask for minutes of decoding.
const MAX_TEXELS: u64 = 1 << 28;

const WALL: Vec3 = Vec3::new(0.80, 0.86, 0.93);
const FLOOR: Vec3 = Vec3::new(0.66, 0.73, 0.83);
const SHADOW: f32 = 0.78;

/// Where a picture is taken from.
#[derive(Clone, Copy, Debug)]
pub struct View {
    /// The point in the middle of the picture.
    pub centre: [f32; 3],
    /// Metres from the picture's bottom to its top, at that point.
    pub extent: f32,
    /// Radians from the front, toward the avatar's left.
    pub yaw: f32,
    /// Radians above the horizon.
    pub pitch: f32,
    /// Width and height in pixels.
    pub size: [u32; 2],
}

/// A model with its textures decoded.
pub struct Preview {
    model: Model,
    materials: Vec<Material>,
    images: Vec<Option<Texels>>,
}

struct Camera {
    into_view: Quat,
    centre: Vec3,
    distance: f32,
    canvas: Vec2,
}

impl Camera {
    fn project(&self, point: Vec3) -> Vec3 {
        let seen = self.into_view * (point - self.centre);
        let nearness = (self.distance - seen.z).recip();
        (self.canvas / 2.0 + Vec2::new(seen.x, -seen.y) * nearness * DISTANCE * self.canvas.y).extend(nearness)
    }
}

impl Preview {
    /// Decodes the images that the picture needs. One that cannot be decoded is drawn white.
    ///
    /// # Errors
    /// The model is not in glTF's space.
    pub fn new(model: &Model) -> Result<Self, Error> {
        ensure!(model.space() == Space::Gltf, SpaceMismatch, "a preview needs a model in glTF's space");
        let mut wanted = vec![false; model.images().len()];
        for binding in model
            .materials()
            .iter()
            .flat_map(|material| Surface::SLOTS.iter().filter_map(|slot| material.textures.get(slot)))
        {
            model.textures()[binding.texture as usize]
                .image
                .into_iter()
                .for_each(|image| wanted[image as usize] = true);
        }
        let mut texels_left = MAX_TEXELS;
        let images = model.images().iter().zip(wanted).map(|(image, wanted)| {
            let [width, height] = image.size.filter(|_| wanted && image.is_decodable())?;
            texels_left = texels_left.checked_sub(u64::from(width) * u64::from(height))?;
            Texels::decode(image)
        });
        Ok(Self { images: images.collect(), model: model.clone(), materials: model.materials().to_vec() })
    }

    /// Takes on what expressions have done to the materials.
    pub fn recolor(&mut self, values: &[MaterialValue]) {
        for &MaterialValue { material, property, value: [r, g, b, a] } in values {
            let Some(material) = self.materials.get_mut(material as usize) else { continue };
            match property {
                MaterialProperty::BaseColor => material.base_color = [r, g, b, a],
                MaterialProperty::Emissive => material.emissive = [r, g, b],
                MaterialProperty::ShadeColor => material.mtoon.shade_color = [r, g, b],
                MaterialProperty::UvTransform => {
                    material.textures.values_mut().for_each(|own| (own.scale, own.offset) = ([r, g], [b, a]))
                }
                _ => {}
            }
        }
    }

    /// Draws the model's skinned vertices on a floor at y = 0.
    ///
    /// # Errors
    /// The vertices are not the model's, or its triangles overlap beyond reason.
    pub fn render(&self, vertices: &[SkinnedVertex], view: &View) -> Result<image::RgbImage, Error> {
        ensure!(vertices.len() == self.model.vertices().len(), InvalidArgument, "the vertices are not this model's");
        let mut canvas = Canvas::new(view.size[0] as usize * SAMPLES, view.size[1] as usize * SAMPLES);
        let camera = Camera {
            into_view: Quat::from_rotation_x(view.pitch) * Quat::from_rotation_y(-view.yaw),
            centre: view.centre.into(),
            distance: view.extent * DISTANCE,
            canvas: Vec2::new(canvas.width as f32, canvas.height as f32),
        };
        self.draw_backdrop(&mut canvas, &camera, vertices)?;

        let default = Material::default();
        let material =
            |submesh: &Submesh| submesh.material.map_or(&default, |material| &self.materials[material as usize]);
        let mut submeshes: Vec<_> = self.model.submeshes().iter().map(|submesh| (submesh, material(submesh))).collect();
        submeshes.sort_by_key(|(_, material)| {
            (material.alpha_mode as u8, !material.mtoon.transparent_with_z_write, material.mtoon.render_queue_offset)
        });
        let projected: Vec<Vec3> = vertices.iter().map(|vertex| camera.project(vertex.position.into())).collect();
        for (submesh, material) in submeshes {
            let surface = Surface { material, textures: self.model.textures(), images: &self.images };
            for triangle in self.model.indices()[span(&submesh.third_person)].as_chunks::<3>().0 {
                let corners = triangle.map(|corner| corner as usize);
                let normals = corners.map(|corner| camera.into_view * Vec3::from(vertices[corner].normal));
                canvas.fill(corners.map(|corner| projected[corner]), material.double_sided, |pixel| {
                    self.draw_pixel(pixel, &surface, corners, normals)
                })?;
            }
        }
        Ok(canvas.resolve(SAMPLES))
    }

    fn draw_pixel(&self, pixel: Fragment<'_>, surface: &Surface<'_>, corners: [usize; 3], normals: [Vec3; 3]) {
        let shares = || corners.into_iter().zip(pixel.weights.to_array());
        let normal = glam::Mat3::from_cols(normals[0], normals[1], normals[2]) * pixel.weights;
        let normal = normal.normalize_or(Vec3::Z) * if pixel.is_front { 1.0 } else { -1.0 };
        let uv = |set: &[[f32; 2]]| {
            shares().map(|(corner, share)| set.get(corner).map_or(Vec2::ZERO, |&uv| Vec2::from(uv)) * share).sum()
        };
        let tint = shares()
            .map(|(corner, share)| self.model.colors().get(corner).map_or(Vec4::ONE, |&color| color.into()) * share)
            .sum();
        let color = surface.shade(normal, [uv(self.model.uvs()), uv(self.model.second_uvs())], tint);
        *pixel.color = pixel.color.lerp(color.truncate(), color.w);
        // Blended triangles are not sorted, so their solid parts must hide one another by depth.
        if color.w > if surface.material.alpha_mode == AlphaMode::Blend { 0.9 } else { 0.0 } {
            *pixel.stored_nearness = pixel.nearness;
        }
    }

    /// A wall that fades into a floor, with the avatar's shadow on it.
    fn draw_backdrop(&self, canvas: &mut Canvas, camera: &Camera, vertices: &[SkinnedVertex]) -> Result<()> {
        let height = canvas.height as f32;
        let backdrop: Vec<Vec3> =
            (0..canvas.height).map(|y| WALL.lerp(FLOOR, smoothstep(0.55, 0.95, y as f32 / height))).collect();
        let width = canvas.width;
        canvas.colors.chunks_mut(width).zip(&backdrop).for_each(|(row, &color)| row.fill(color));
        let light = camera.into_view.inverse() * LIGHT * Vec3::new(0.25, 0.0, 0.25) + Vec3::Y;
        let on_floor =
            |vertex: &SkinnedVertex| camera.project(Vec3::from(vertex.position) - light * vertex.position[1]);
        let shadow: Vec<Vec3> = vertices.iter().map(on_floor).collect();
        for triangle in self.model.indices().as_chunks::<3>().0 {
            canvas.fill(triangle.map(|corner| shadow[corner as usize]), true, |pixel| {
                *pixel.color = backdrop[pixel.index / width] * SHADOW
            })?;
        }
        Ok(())
    }
}
