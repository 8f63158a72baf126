//! A scene's textures and vertices on the GPU.

use wgpu::util::DeviceExt;

use super::pipelines::Vertex;
use crate::bake::scene::{Card, CardFace, PosedMesh};
use crate::mesh::{SkinnedVertex, Wrap};
use crate::raster::Sampler;
use crate::skinning::gpu::wgpu_backend::GpuDevice;

/// Creates a buffer that holds `items`.
pub(super) fn buffer<T: bytemuck::Pod>(gpu: &GpuDevice, items: &[T], usage: wgpu::BufferUsages) -> wgpu::Buffer {
    gpu.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
        label: None,
        contents: bytemuck::cast_slice(items),
        usage,
    })
}

/// Describes a 2D texture with one mip.
pub(super) fn texture_descriptor(
    [width, height]: [u32; 2],
    format: wgpu::TextureFormat,
    usage: wgpu::TextureUsages,
) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
        texture_binding_view_dimension: None,
    }
}

pub(super) struct GpuTexture {
    pub view: wgpu::TextureView,
    pub sampler: wgpu::Sampler,
}

impl GpuTexture {
    pub fn new(gpu: &GpuDevice, source: &Sampler) -> Self {
        let format = if source.is_srgb { wgpu::TextureFormat::Rgba8UnormSrgb } else { wgpu::TextureFormat::Rgba8Unorm };
        let descriptor = wgpu::TextureDescriptor {
            mip_level_count: if source.texture.skips_mips { 1 } else { source.chain.mips().count() as u32 },
            ..texture_descriptor(source.chain.size, format, wgpu::TextureUsages::TEXTURE_BINDING)
        };
        let texels = source.chain.texels.as_flattened();
        let texture = gpu.device.create_texture_with_data(&gpu.queue, &descriptor, Default::default(), texels);
        let [address_mode_u, address_mode_v] = source.texture.wrap.map(|wrap| match wrap {
            Wrap::Repeat => wgpu::AddressMode::Repeat,
            Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
            Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
        });
        let sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            address_mode_u,
            address_mode_v,
            mag_filter: if source.texture.nearest { wgpu::FilterMode::Nearest } else { wgpu::FilterMode::Linear },
            min_filter: wgpu::FilterMode::Linear,
            mipmap_filter: wgpu::MipmapFilterMode::Linear,
            ..Default::default()
        });
        Self { view: texture.create_view(&Default::default()), sampler }
    }
}

pub(super) struct GpuGeometry {
    pub vertices: wgpu::Buffer,
    pub indices: wgpu::Buffer,
}

impl GpuGeometry {
    fn new(gpu: &GpuDevice, vertices: &[Vertex], indices: &[u32]) -> Self {
        Self {
            vertices: buffer(gpu, vertices, wgpu::BufferUsages::VERTEX),
            indices: buffer(gpu, indices, wgpu::BufferUsages::INDEX),
        }
    }

    pub fn of_mesh(gpu: &GpuDevice, mesh: &PosedMesh) -> Self {
        let model = &mesh.model;
        let vertex = |(index, &skinned): (usize, &SkinnedVertex)| Vertex {
            skinned,
            uvs: [model.uvs(), model.second_uvs()].map(|set| set.get(index).copied().unwrap_or_default()),
            color: model.colors().get(index).copied().unwrap_or([1.0; 4]),
        };
        let vertices: Vec<Vertex> = mesh.vertices.iter().enumerate().map(vertex).collect();
        Self::new(gpu, &vertices, model.indices())
    }

    pub fn of_card(gpu: &GpuDevice, card: &Card) -> Self {
        let vertices = Card::CORNERS.map(|corner| Vertex {
            skinned: SkinnedVertex { position: card.position(corner).into(), ..Default::default() },
            uvs: [card.uv(corner).into(); 2],
            color: if let CardFace::Dot(color) = card.face { color.extend(1.0).into() } else { [1.0; 4] },
        });
        Self::new(gpu, &vertices, &[0, 1, 2, 3, 4, 5])
    }
}
