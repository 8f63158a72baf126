//! The pipelines of `preview.wgsl`, and the layout of what they read.

use std::collections::HashMap;

use bytemuck::{Pod, Zeroable};

use crate::mesh::{SkinnedVertex, TextureSlot};
use crate::shading::{Draw, ShadingLanguage, shading_source};

pub(super) const COLOR_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
pub(super) const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
/// The flags of a permutation that are pipeline state. The shader branches on the others.
const PIPELINE_FLAGS: u32 = Draw::BLEND | Draw::DEPTH_WRITE | Draw::CULL_BACK | Draw::CULL_FRONT;

/// Matches `DrawUniforms` in `preview.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct DrawUniforms {
    pub to_clip: [f32; 16],
    pub eye: [f32; 3],
    pub seconds: f32,
    pub camera_up: [f32; 3],
    pub screen_height: f32,
    pub to_light: [f32; 3],
    pub direct: f32,
    pub ambient: f32,
    pub permutation: u32,
    pub fade_weight: f32,
    pub is_coarser: u32,
}

/// Matches `Vertex` in `preview.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Vertex {
    pub skinned: SkinnedVertex,
    pub uvs: [[f32; 2]; 2],
    pub color: [f32; 4],
}

/// Creates render pipelines on demand, and caches them.
pub(super) struct Pipelines {
    /// The layout of the one bind group: two uniform buffers, and then a texture and a sampler for each slot.
    pub bindings: wgpu::BindGroupLayout,
    device: wgpu::Device,
    module: wgpu::ShaderModule,
    /// Keyed by the fragment entry point and the [`PIPELINE_FLAGS`] of the permutation.
    cache: HashMap<(&'static str, u32), wgpu::RenderPipeline>,
}

impl Pipelines {
    pub fn new(device: &wgpu::Device) -> Self {
        let source = [shading_source(ShadingLanguage::Wgsl), include_str!("preview.wgsl")].concat();
        let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: Some("preview.wgsl"),
            source: wgpu::ShaderSource::Wgsl(source.into()),
        });
        let uniform = wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let texture = wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: true },
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let slots = [[texture, wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering)]; TextureSlot::COUNT];
        let entries: Vec<_> = (0..)
            .zip([uniform; 2].into_iter().chain(slots.into_iter().flatten()))
            .map(|(binding, ty)| wgpu::BindGroupLayoutEntry {
                binding,
                visibility: wgpu::ShaderStages::VERTEX_FRAGMENT,
                ty,
                count: None,
            })
            .collect();
        let bindings =
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries });
        Self { bindings, device: device.clone(), module, cache: HashMap::new() }
    }

    /// Returns the pipeline for a fragment entry point and a draw's permutation.
    pub fn get(&mut self, entry_point: &'static str, permutation: u32) -> wgpu::RenderPipeline {
        let key = (entry_point, permutation & PIPELINE_FLAGS);
        if !self.cache.contains_key(&key) {
            self.cache.insert(key, self.create(entry_point, permutation));
        }
        self.cache[&key].clone()
    }

    fn create(&self, entry_point: &str, permutation: u32) -> wgpu::RenderPipeline {
        let has = |flag: u32| permutation & flag != 0;
        let layout = self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&self.bindings)],
            ..Default::default()
        });
        let vertices = wgpu::VertexBufferLayout {
            array_stride: size_of::<Vertex>() as u64,
            step_mode: wgpu::VertexStepMode::Vertex,
            attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x4, 3 => Float32x4, 4 => Float32x4],
        };
        let target = wgpu::ColorTargetState {
            format: COLOR_FORMAT,
            blend: has(Draw::BLEND).then_some(wgpu::BlendState::ALPHA_BLENDING),
            write_mask: wgpu::ColorWrites::ALL,
        };
        let cull_mode = if has(Draw::CULL_BACK) {
            Some(wgpu::Face::Back)
        } else if has(Draw::CULL_FRONT) {
            Some(wgpu::Face::Front)
        } else {
            None
        };
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module: &self.module,
                entry_point: Some("vertex_main"),
                compilation_options: Default::default(),
                buffers: &[Some(vertices)],
            },
            fragment: Some(wgpu::FragmentState {
                module: &self.module,
                entry_point: Some(entry_point),
                compilation_options: Default::default(),
                targets: &[Some(target)],
            }),
            primitive: wgpu::PrimitiveState { cull_mode, ..Default::default() },
            // Depth is reversed: 1 at the near plane, and 0 at infinity.
            depth_stencil: Some(wgpu::DepthStencilState {
                format: DEPTH_FORMAT,
                depth_write_enabled: Some(has(Draw::DEPTH_WRITE)),
                depth_compare: Some(wgpu::CompareFunction::GreaterEqual),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        })
    }
}
