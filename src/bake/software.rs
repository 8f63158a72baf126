//! Drawing a scene on the CPU. `preview.wgsl` does the same on the GPU.

use std::ops::{Add, Mul};

use glam::{Vec2, Vec3, Vec4, vec2};

use super::painter::Painter;
use super::scene::{Card, CardFace, Fade, Figure, Scene};
use crate::error::Result;
use crate::mesh::TextureSlot;
use crate::raster::shading::{self, Lighting, OUTLINE, Pixel};
use crate::raster::{Canvas, Faces, Fragment, Sampler};
use crate::shading::{Draw, MaterialConstants};

/// Both UV sets at a pixel, at the pixel to its right, and at the one below.
type UvSets = [[Vec2; 2]; 3];

/// A vertex's attributes.
#[derive(Clone, Copy)]
struct Corner {
    position: Vec3,
    normal: Vec3,
    tangent: Vec4,
    uvs: [Vec2; 2],
    color: Vec4,
}

fn interpolate<T: Mul<f32, Output = T> + Add<Output = T>>([a, b, c]: [T; 3], weights: Vec3) -> T {
    a * weights.x + b * weights.y + c * weights.z
}

fn is_kept(fade: Fade, fragment: &Fragment<'_>) -> bool {
    fade.weight >= 1.0
        || shading::fade_keeps(vec2(fragment.x as f32, fragment.y as f32) + 0.5, fade.weight, fade.is_coarser)
}

pub(super) fn draw(painter: &Painter, scene: &Scene, canvas: &mut Canvas) -> Result<()> {
    let lighting = scene.lighting();
    for card in &scene.cards {
        draw_card(card, painter.atlas(), scene, canvas)?;
    }
    for (figure, draw) in scene.draws() {
        let figure = &scene.figures[figure];
        let material = &figure.constants[draw.material as usize];
        let samplers = draw.uploads.map(|upload| upload.map(|upload| &painter.samplers[upload as usize]));
        MeshShader { scene, lighting, figure, draw, material, samplers }.draw(canvas)?;
    }
    Ok(())
}

fn draw_card(card: &Card, atlas: Option<&Sampler>, scene: &Scene, canvas: &mut Canvas) -> Result<()> {
    let lighting = scene.lighting();
    for &corners in Card::CORNERS.as_chunks::<3>().0 {
        let projected = corners.map(|corner| scene.camera.project(card.position(corner)));
        canvas.fill(projected, scene.camera.near, Faces::BOTH, |fragment| {
            let uvs = fragment.weights.map(|weights| card.uv(interpolate(corners, weights)));
            let color = match card.face {
                CardFace::Billboard(_) => {
                    atlas.and_then(|atlas| shading::shade_billboard(atlas.sample(uvs), &lighting))
                }
                CardFace::Dot(color) => shading::shade_dot(color, uvs[0], &lighting),
            };
            if let Some(color) = color.filter(|_| is_kept(card.fade, &fragment)) {
                fragment.cover(color, true);
            }
        })?;
    }
    Ok(())
}

/// One draw of a figure.
struct MeshShader<'a> {
    scene: &'a Scene,
    lighting: Lighting,
    figure: &'a Figure,
    draw: Draw,
    material: &'a MaterialConstants,
    samplers: [Option<&'a Sampler>; TextureSlot::COUNT],
}

impl MeshShader<'_> {
    fn draw(&self, canvas: &mut Canvas) -> Result<()> {
        let camera = &self.scene.camera;
        let faces = Faces { front: !self.draw.has(Draw::CULL_FRONT), back: !self.draw.has(Draw::CULL_BACK) };
        for triangle in self.figure.model.indices()[self.figure.indices(&self.draw)].as_chunks::<3>().0 {
            let projected = triangle.map(|vertex| camera.project(self.position(vertex as usize)));
            // Most triangles of a billboard cover no pixel, so attributes are fetched only for one that does.
            let mut corners = None;
            canvas.fill(projected, camera.near, faces, |fragment| {
                let corners = corners.get_or_insert_with(|| triangle.map(|vertex| self.corner(vertex as usize)));
                if let Some(color) =
                    is_kept(self.figure.fade, &fragment).then(|| self.shade(corners, &fragment)).flatten()
                {
                    fragment.cover(color, self.draw.has(Draw::DEPTH_WRITE));
                }
            })?;
        }
        Ok(())
    }

    fn uvs(&self, vertex: usize) -> [Vec2; 2] {
        let model = &self.figure.model;
        [model.uvs(), model.second_uvs()].map(|set| set.get(vertex).map_or(Vec2::ZERO, |&uv| uv.into()))
    }

    /// Moved outward for an outline.
    fn position(&self, vertex: usize) -> Vec3 {
        let position = Vec3::from(self.figure.vertices[vertex].position);
        if !self.draw.has(OUTLINE) {
            return position;
        }
        let texel = self.sample(TextureSlot::OutlineWidth, &self.animated([self.uvs(vertex); 3]));
        let screen_height = self.scene.camera.screen_height * self.scene.camera.project(position).z;
        let width = shading::outline_width(self.material, &self.draw, texel.unwrap_or(Vec4::ONE), screen_height);
        position + Vec3::from(self.figure.vertices[vertex].normal) * width
    }

    fn corner(&self, vertex: usize) -> Corner {
        Corner {
            position: self.position(vertex),
            normal: self.figure.vertices[vertex].normal.into(),
            tangent: self.figure.vertices[vertex].tangent.into(),
            uvs: self.uvs(vertex),
            color: self.figure.model.colors().get(vertex).map_or(Vec4::ONE, |&color| color.into()),
        }
    }

    fn sample(&self, slot: TextureSlot, uvs: &UvSets) -> Option<Vec4> {
        Some(self.samplers[slot as usize]?.sample(uvs.map(|sets| shading::texture_uv(self.material, slot, sets))))
    }

    fn animated(&self, uvs: UvSets) -> UvSets {
        if !self.draw.has(Draw::UV_ANIMATION) {
            return uvs;
        }
        let mask = self.sample(TextureSlot::UvAnimationMask, &uvs).unwrap_or(Vec4::ONE);
        uvs.map(|sets| sets.map(|uv| shading::animate_uv(self.material, uv, mask, self.scene.seconds)))
    }

    fn shade(&self, corners: &[Corner; 3], fragment: &Fragment<'_>) -> Option<Vec4> {
        let [a, b, c] = corners;
        let camera = &self.scene.camera;
        let weights = fragment.weights[0];
        let uv_sets = |weights| [0, 1].map(|set| interpolate([a.uvs[set], b.uvs[set], c.uvs[set]], weights));
        let uvs = self.animated(fragment.weights.map(uv_sets));

        let mut normal = interpolate([a.normal, b.normal, c.normal], weights).normalize_or(Vec3::Z);
        if let Some(texel) = self.sample(TextureSlot::Normal, &uvs) {
            let tangent = interpolate([a.tangent, b.tangent, c.tangent], weights);
            normal = shading::mapped_normal(self.material, normal, tangent, texel);
        }
        let pixel = Pixel {
            normal: if fragment.is_front || self.draw.has(OUTLINE) { normal } else { -normal },
            to_eye: (camera.eye - interpolate([a.position, b.position, c.position], weights)).normalize_or(Vec3::Z),
            vertex_color: interpolate([a.color, b.color, c.color], weights),
        };
        shading::shade(self.material, &self.draw, &pixel, &self.lighting, |slot| match slot {
            TextureSlot::Matcap => self.samplers[slot as usize].map(|matcap| {
                matcap.sample(
                    [shading::matcap_uv(self.material, pixel.normal, pixel.to_eye, camera.rotation * Vec3::Y); 3],
                )
            }),
            _ => self.sample(slot, &uvs),
        })
    }
}
