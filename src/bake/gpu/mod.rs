//! Drawing a scene with wgpu and the exported shader, for the tool's pictures.

mod pipelines;
mod resources;

use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use glam::{Mat4, Vec3, Vec4, vec4};
use wgpu::util::DeviceExt;
use wgpu::{BufferUsages, TextureUsages};

use self::pipelines::{COLOR_FORMAT, DEPTH_FORMAT, DrawUniforms, Pipelines};
use self::resources::{GpuGeometry, GpuTexture, buffer, texture_descriptor};
use super::painter::Painter;
use super::scene::{Card, CardFace, LodFade, Scene};
use crate::error::{Result, ensure, error};
use crate::mesh::{MipChain, Texture, TextureSlot};
use crate::raster::{Canvas, Sampler, to_bytes};
use crate::shading::{Draw, MaterialConstants};
use crate::skinning::gpu::wgpu_backend::GpuDevice;

/// A painter's renderer, which is created for its first picture and kept for the rest.
pub(super) type SharedRenderer = Mutex<Option<Renderer>>;

pub(super) struct Renderer {
    gpu: Arc<GpuDevice>,
    pipelines: Pipelines,
    /// One for each of the painter's samplers.
    textures: Vec<GpuTexture>,
    /// Bound to the slots that have no texture.
    white: GpuTexture,
}

/// A draw call's inputs.
struct DrawCall<'a> {
    /// The name of the fragment shader in `preview.wgsl`.
    entry_point: &'static str,
    permutation: u32,
    fade: LodFade,
    material: &'a MaterialConstants,
    textures: [Option<&'a GpuTexture>; TextureSlot::COUNT],
    geometry: &'a GpuGeometry,
    indices: Range<usize>,
}

/// Draws the scene over what the canvas holds.
pub(super) fn draw(painter: &Painter, scene: &Scene, canvas: &mut Canvas) -> Result<()> {
    let mut shared = painter.gpu.lock().unwrap_or_else(PoisonError::into_inner);
    let gpu = match shared.as_ref() {
        Some(renderer) => renderer.gpu.clone(),
        None => GpuDevice::shared()?,
    };
    let result = gpu.capturing_errors(|| {
        let renderer = shared.get_or_insert_with(|| Renderer::new(gpu.clone(), painter));
        renderer.draw(painter, scene, canvas)
    });
    if result.is_err() {
        // The renderer's resources may be invalid now, so the next picture makes new ones.
        *shared = None;
    }
    result
}

impl Renderer {
    fn new(gpu: Arc<GpuDevice>, painter: &Painter) -> Self {
        let textures = painter.samplers.iter().map(|sampler| GpuTexture::new(&gpu, sampler)).collect();
        let white_texel = Sampler::new(MipChain::filled([1; 2], [255; 4]), Texture::default(), false);
        let white = GpuTexture::new(&gpu, &white_texel);
        Self { pipelines: Pipelines::new(&gpu.device), gpu, textures, white }
    }

    fn draw(&mut self, painter: &Painter, scene: &Scene, canvas: &mut Canvas) -> Result<()> {
        let gpu = &self.gpu;
        let size = [canvas.width as u32, canvas.height as u32];
        let fits = size[0].max(size[1]) <= gpu.device.limits().max_texture_dimension_2d;
        ensure!(fits, Gpu, "{} cannot draw a picture so large", gpu.name);

        let atlas = painter.atlas().map(|atlas| GpuTexture::new(gpu, atlas));
        let cards: Vec<_> = scene.cards.iter().map(|card| GpuGeometry::of_card(gpu, card)).collect();
        let meshes: Vec<_> = scene.meshes.iter().map(|mesh| GpuGeometry::of_mesh(gpu, mesh)).collect();
        let no_material = bytemuck::Zeroable::zeroed();
        let card_calls = scene.cards.iter().zip(&cards).map(|(card, geometry)| {
            let atlas = atlas.as_ref().filter(|_| matches!(card.face, CardFace::Billboard(_)));
            DrawCall {
                entry_point: "card_main",
                permutation: Draw::DEPTH_WRITE | atlas.map_or(0, |_| Draw::FIRST_TEXTURE),
                fade: card.fade,
                material: &no_material,
                textures: [atlas; TextureSlot::COUNT],
                geometry,
                indices: 0..Card::CORNERS.len(),
            }
        });
        let mesh_calls = scene.draws().into_iter().map(|(index, draw)| DrawCall {
            entry_point: "mesh_main",
            permutation: draw.permutation,
            fade: scene.meshes[index].fade,
            material: &scene.meshes[index].constants[draw.material as usize],
            textures: draw.uploads.map(|upload| upload.map(|upload| &self.textures[upload as usize])),
            geometry: &meshes[index],
            indices: scene.meshes[index].indices(&draw),
        });

        let background: Vec<[u8; 4]> = canvas.colors.iter().map(|&color| to_bytes(color)).collect();
        let descriptor =
            texture_descriptor(size, COLOR_FORMAT, TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC);
        let target =
            gpu.device.create_texture_with_data(&gpu.queue, &descriptor, Default::default(), background.as_flattened());
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let mut pass = begin_pass(gpu, &mut encoder, &target);
        for call in card_calls.chain(mesh_calls).filter(|call| !call.indices.is_empty()) {
            let uniforms = draw_uniforms(scene, size, &call);
            pass.set_pipeline(&self.pipelines.get(call.entry_point, call.permutation));
            pass.set_bind_group(0, &bind_group(gpu, &self.pipelines, &uniforms, &call, &self.white), &[]);
            pass.set_vertex_buffer(0, call.geometry.vertices.slice(..));
            pass.set_index_buffer(call.geometry.indices.slice(..), wgpu::IndexFormat::Uint32);
            pass.draw_indexed(call.indices.start as u32..call.indices.end as u32, 0, 0..1);
        }
        drop(pass);
        read_back(gpu, encoder, &target, canvas)
    }
}

/// Begins a pass that keeps the target's colours, with a new depth buffer.
fn begin_pass<'a>(
    gpu: &GpuDevice,
    encoder: &'a mut wgpu::CommandEncoder,
    target: &wgpu::Texture,
) -> wgpu::RenderPass<'a> {
    let size = [target.width(), target.height()];
    let depth = gpu.device.create_texture(&texture_descriptor(size, DEPTH_FORMAT, TextureUsages::RENDER_ATTACHMENT));
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: &target.create_view(&Default::default()),
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store },
        })],
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
            view: &depth.create_view(&Default::default()),
            depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(0.0), store: wgpu::StoreOp::Discard }),
            stencil_ops: None,
        }),
        ..Default::default()
    })
}

fn draw_uniforms(scene: &Scene, [width, height]: [u32; 2], call: &DrawCall<'_>) -> DrawUniforms {
    let (camera, lighting) = (&scene.camera, scene.lighting());
    // From pixels to clip space. Depth becomes `near / distance`: reversed, with no far plane.
    let canvas_to_clip = Mat4::from_cols(
        Vec4::X * 2.0 / width as f32,
        Vec4::NEG_Y * 2.0 / height as f32,
        vec4(-1.0, 1.0, 0.0, 1.0),
        Vec4::Z * camera.near,
    );
    DrawUniforms {
        to_clip: (canvas_to_clip * Mat4::from(camera.to_canvas)).to_cols_array(),
        eye: camera.eye.into(),
        seconds: scene.seconds,
        camera_up: (camera.rotation * Vec3::Y).into(),
        screen_height: camera.screen_height,
        to_light: lighting.to_light.into(),
        direct: lighting.direct,
        ambient: lighting.ambient,
        permutation: call.permutation,
        fade_weight: call.fade.weight,
        is_coarser: call.fade.is_coarser.into(),
    }
}

/// Binds a call's uniforms and textures, in the order of [`Pipelines::bindings`].
fn bind_group(
    gpu: &GpuDevice,
    pipelines: &Pipelines,
    uniforms: &DrawUniforms,
    call: &DrawCall<'_>,
    white: &GpuTexture,
) -> wgpu::BindGroup {
    let buffers =
        [buffer(gpu, &[*uniforms], BufferUsages::UNIFORM), buffer(gpu, &[*call.material], BufferUsages::UNIFORM)];
    let slots = call.textures.into_iter().map(|texture| texture.unwrap_or(white)).flat_map(|texture| {
        [wgpu::BindingResource::TextureView(&texture.view), wgpu::BindingResource::Sampler(&texture.sampler)]
    });
    let resources = buffers.iter().map(wgpu::Buffer::as_entire_binding).chain(slots);
    let entries: Vec<_> =
        (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
    gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &pipelines.bindings,
        entries: &entries,
    })
}

/// Submits the work, and copies its target to the canvas.
fn read_back(
    gpu: &GpuDevice,
    mut encoder: wgpu::CommandEncoder,
    target: &wgpu::Texture,
    canvas: &mut Canvas,
) -> Result<()> {
    let row_bytes = (4 * target.width()).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let size = u64::from(row_bytes) * u64::from(target.height());
    let readback = gpu.buffer("aether picture", size, BufferUsages::COPY_DST | BufferUsages::MAP_READ)?;
    let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(row_bytes), rows_per_image: None };
    encoder.copy_texture_to_buffer(
        target.as_image_copy(),
        wgpu::TexelCopyBufferInfo { buffer: &readback, layout },
        target.size(),
    );
    gpu.queue.submit([encoder.finish()]);
    readback.map_async(wgpu::MapMode::Read, .., drop);
    gpu.wait_for(None)?;
    let bytes = readback.get_mapped_range(..).map_err(|cause| error!(Gpu, "{} failed: {cause}", gpu.name))?;
    for (row, bytes) in canvas.colors.chunks_mut(canvas.width).zip(bytes.chunks(row_bytes as usize)) {
        for (color, texel) in row.iter_mut().zip(bytes.as_chunks::<4>().0) {
            *color = Vec4::from(texel.map(f32::from)) / 255.0;
        }
    }
    Ok(())
}
