//! Drawing a scene on the CPU. `preview.wgsl` does the same on the GPU.

use std::ops::{Add, Mul};

use glam::{Vec2, Vec3, Vec4, vec2};

use super::painter::Painter;
use super::scene::{Card, CardFace, LodFade, PosedMesh, Scene};
use crate::error::Result;
use crate::mesh::TextureSlot;
use crate::raster::shading::{self, Lighting, OUTLINE, Pixel};
use crate::raster::{Canvas, Faces, Fragment, Sampler};
use crate::shading::{Draw, MaterialConstants};

/// Both UV sets at a pixel, at the pixel to its right, and at the one below.
type UvFootprint = [[Vec2; 2]; 3];

/// What is interpolated across a triangle.
#[derive(Clone, Copy)]
struct VertexAttributes {
    position: Vec3,
    normal: Vec3,
    tangent: Vec4,
    uvs: [Vec2; 2],
    color: Vec4,
}

fn interpolate<T: Mul<f32, Output = T> + Add<Output = T>>([a, b, c]: [T; 3], barycentric: Vec3) -> T {
    a * barycentric.x + b * barycentric.y + c * barycentric.z
}

/// Whether the dither of a cross-fade keeps this pixel.
fn survives_fade(fade: LodFade, fragment: &Fragment<'_>) -> bool {
    fade.weight >= 1.0
        || shading::fade_keeps(vec2(fragment.x as f32, fragment.y as f32) + 0.5, fade.weight, fade.is_coarser)
}

/// Draws the scene over what the canvas holds. Fails if there is too much overdraw.
pub(super) fn draw(painter: &Painter, scene: &Scene, canvas: &mut Canvas) -> Result<()> {
    let lighting = scene.lighting();
    for card in &scene.cards {
        draw_card(card, painter.atlas(), scene, canvas)?;
    }
    for (mesh_index, draw) in scene.draws() {
        let mesh = &scene.meshes[mesh_index];
        let material = &mesh.constants[draw.material as usize];
        let samplers = draw.uploads.map(|upload| upload.map(|upload| &painter.samplers[upload as usize]));
        MeshShader { scene, lighting, mesh, draw, material, samplers }.draw(canvas)?;
    }
    Ok(())
}

fn draw_card(card: &Card, atlas: Option<&Sampler>, scene: &Scene, canvas: &mut Canvas) -> Result<()> {
    let lighting = scene.lighting();
    for &corners in Card::CORNERS.as_chunks::<3>().0 {
        let projected = corners.map(|corner| scene.camera.project(card.position(corner)));
        canvas.fill(projected, scene.camera.near, Faces::BOTH, |fragment| {
            let uvs = fragment.barycentrics.map(|barycentric| card.uv(interpolate(corners, barycentric)));
            let color = match card.face {
                CardFace::Billboard(_) => {
                    atlas.and_then(|atlas| shading::shade_billboard(atlas.sample(uvs), &lighting))
                }
                CardFace::Dot(color) => shading::shade_dot(color, uvs[0], &lighting),
            };
            if let Some(color) = color
                && survives_fade(card.fade, &fragment)
            {
                fragment.blend(color, true);
            }
        })?;
    }
    Ok(())
}

/// The vertex and fragment stages for one draw of a mesh.
struct MeshShader<'a> {
    scene: &'a Scene,
    lighting: Lighting,
    mesh: &'a PosedMesh,
    draw: Draw,
    material: &'a MaterialConstants,
    samplers: [Option<&'a Sampler>; TextureSlot::COUNT],
}

impl MeshShader<'_> {
    fn draw(&self, canvas: &mut Canvas) -> Result<()> {
        let camera = &self.scene.camera;
        let faces = Faces { front: !self.draw.has(Draw::CULL_FRONT), back: !self.draw.has(Draw::CULL_BACK) };
        let indices = &self.mesh.model.indices()[self.mesh.indices(&self.draw)];
        for triangle in indices.as_chunks::<3>().0 {
            let projected = triangle.map(|vertex| camera.project(self.position(vertex as usize)));
            // In a picture as small as a billboard's, most triangles cover no pixel, so attributes are fetched lazily.
            let mut corners = None;
            canvas.fill(projected, camera.near, faces, |fragment| {
                let corners = corners.get_or_insert_with(|| triangle.map(|vertex| self.attributes(vertex as usize)));
                if survives_fade(self.mesh.fade, &fragment)
                    && let Some(color) = self.shade(corners, &fragment)
                {
                    fragment.blend(color, self.draw.has(Draw::DEPTH_WRITE));
                }
            })?;
        }
        Ok(())
    }

    fn uvs(&self, vertex: usize) -> [Vec2; 2] {
        let model = &self.mesh.model;
        [model.uvs(), model.second_uvs()].map(|set| set.get(vertex).map_or(Vec2::ZERO, |&uv| uv.into()))
    }

    /// A vertex's position in world space. For an outline's draw, it is pushed out along the normal.
    fn position(&self, vertex: usize) -> Vec3 {
        let position = Vec3::from(self.mesh.vertices[vertex].position);
        if !self.draw.has(OUTLINE) {
            return position;
        }
        let texel = self.sample(TextureSlot::OutlineWidth, &self.animate_uvs([self.uvs(vertex); 3]));
        let screen_height = self.scene.camera.screen_height * self.scene.camera.project(position).z;
        let width = shading::outline_width(self.material, &self.draw, texel.unwrap_or(Vec4::ONE), screen_height);
        position + Vec3::from(self.mesh.vertices[vertex].normal) * width
    }

    fn attributes(&self, vertex: usize) -> VertexAttributes {
        VertexAttributes {
            position: self.position(vertex),
            normal: self.mesh.vertices[vertex].normal.into(),
            tangent: self.mesh.vertices[vertex].tangent.into(),
            uvs: self.uvs(vertex),
            color: self.mesh.model.colors().get(vertex).map_or(Vec4::ONE, |&color| color.into()),
        }
    }

    /// Samples a slot's texture, if it has one.
    fn sample(&self, slot: TextureSlot, uvs: &UvFootprint) -> Option<Vec4> {
        let sampler = self.samplers[slot as usize]?;
        Some(sampler.sample(uvs.map(|sets| shading::texture_uv(self.material, slot, sets))))
    }

    /// Applies the material's UV scrolling and rotation, if it has any.
    fn animate_uvs(&self, uvs: UvFootprint) -> UvFootprint {
        if !self.draw.has(Draw::UV_ANIMATION) {
            return uvs;
        }
        let mask = self.sample(TextureSlot::UvAnimationMask, &uvs).unwrap_or(Vec4::ONE);
        uvs.map(|sets| sets.map(|uv| shading::animate_uv(self.material, uv, mask, self.scene.seconds)))
    }

    /// Returns a pixel's linear colour with straight alpha, or `None` if the pixel is discarded.
    fn shade(&self, corners: &[VertexAttributes; 3], fragment: &Fragment<'_>) -> Option<Vec4> {
        let [a, b, c] = corners;
        let camera = &self.scene.camera;
        let barycentric = fragment.barycentrics[0];
        let uv_sets = |barycentric| [0, 1].map(|set| interpolate([a.uvs[set], b.uvs[set], c.uvs[set]], barycentric));
        let uvs = self.animate_uvs(fragment.barycentrics.map(uv_sets));

        let mut normal = interpolate([a.normal, b.normal, c.normal], barycentric).normalize_or(Vec3::Z);
        if let Some(texel) = self.sample(TextureSlot::Normal, &uvs) {
            let tangent = interpolate([a.tangent, b.tangent, c.tangent], barycentric);
            normal = shading::mapped_normal(self.material, normal, tangent, texel);
        }
        let pixel = Pixel {
            normal: if fragment.is_front || self.draw.has(OUTLINE) { normal } else { -normal },
            to_eye: (camera.eye - interpolate([a.position, b.position, c.position], barycentric)).normalize_or(Vec3::Z),
            vertex_color: interpolate([a.color, b.color, c.color], barycentric),
        };
        shading::shade(self.material, &self.draw, &pixel, &self.lighting, |slot| match slot {
            TextureSlot::Matcap => self.samplers[slot as usize].map(|matcap| {
                let uv = shading::matcap_uv(self.material, pixel.normal, pixel.to_eye, camera.rotation * Vec3::Y);
                matcap.sample([uv; 3])
            }),
            _ => self.sample(slot, &uvs),
        })
    }
}
