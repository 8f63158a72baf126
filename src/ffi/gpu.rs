//! What a host sets up once for skinning on its GPU: the shader, meshes and layouts.

use libc::c_void;

use super::boundary::{AetherStatus, Outcome, boundary, choose};
use super::handle::AetherModel;
use super::lod::mesh_tier;
use super::pointer::{Growable, Out, report, slice_mut, write_bytes, write_text};
use crate::error::ensure;
use crate::{GpuFormat, SkinningShader};

/// All positions, then all normals, then all tangents, in place of whole vertices one after the other.
pub const AETHER_GPU_FORMAT_PLANAR: u32 = 1;
/// Normals and tangents as four signed normalised bytes each, the bitangent's sign last in both.
pub const AETHER_GPU_FORMAT_PACKED: u32 = 2;
/// The positions that were last written there follow all the rest, for motion vectors.
pub const AETHER_GPU_FORMAT_PREVIOUS_POSITIONS: u32 = 4;

/// For Vulkan 1.1.
pub const AETHER_SHADER_SPIR_V: u32 = 0;
/// Shader model 5.0.
pub const AETHER_SHADER_HLSL: u32 = 1;
/// Version 3.10.
pub const AETHER_SHADER_GLSL_ES: u32 = 2;
/// Version 2.0.
pub const AETHER_SHADER_MSL: u32 = 3;
pub const AETHER_SHADER_WGSL: u32 = 4;

/// Where the GPU puts a mesh's first vertex, and how far on the next, in bytes from the start of its output.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherGpuLayout {
    pub struct_size: u32,
    /// Of the whole, for the vertices rounded up to a multiple of four.
    pub size: u32,
    pub position_offset: u32,
    pub position_stride: u32,
    pub normal_offset: u32,
    pub normal_stride: u32,
    pub tangent_offset: u32,
    pub tangent_stride: u32,
    /// Both 0 unless the format has previous positions.
    pub previous_position_offset: u32,
    pub previous_position_stride: u32,
}

// SAFETY: only 32-bit numbers, the size first.
unsafe impl Growable for AetherGpuLayout {}

pub(super) fn gpu_format(flags: u32) -> Outcome<GpuFormat> {
    ensure!(
        flags < 2 * AETHER_GPU_FORMAT_PREVIOUS_POSITIONS,
        InvalidArgument,
        "{flags} has unknown AETHER_GPU_FORMAT flags"
    );
    let [planar, packed, previous_positions] =
        [AETHER_GPU_FORMAT_PLANAR, AETHER_GPU_FORMAT_PACKED, AETHER_GPU_FORMAT_PREVIOUS_POSITIONS]
            .map(|flag| flags & flag != 0);
    Ok(GpuFormat { planar, packed, previous_positions })
}

/// Copies out the skinning shader in an `AETHER_SHADER_` language. All but SPIR-V are text. It suits only the plans and
/// meshes of the same library. Its entry point is `skin`, or in GLSL `main`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_shader_get_code(
    language: u32,
    out: *mut c_void,
    capacity: usize,
    size: *mut usize,
) -> AetherStatus {
    use SkinningShader::{GlslEs, Hlsl, Msl, SpirV, Wgsl};
    // SAFETY: the header's rules.
    boundary(|| unsafe {
        match choose(&[SpirV, Hlsl, GlslEs, Msl, Wgsl], language, "AETHER_SHADER")? {
            SpirV => write_bytes(SpirV.code(), out.cast(), capacity, size),
            text => write_text(&String::from_utf8_lossy(text.code()), out.cast(), capacity, size),
        }
    })
}

/// Gives the bytes that the shader reads for the mesh of an `AETHER_TIER_`, a multiple of 16, for a host that dispatches to
/// upload once. They are not for storing: another release may lay them out differently.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_model_get_gpu_mesh(
    model: AetherModel,
    tier: u32,
    out: *mut c_void,
    capacity: usize,
    size: *mut usize,
) -> AetherStatus {
    // SAFETY: the header's rules.
    boundary(|| unsafe {
        let model = model.get()?;
        let mesh = model.gpu_mesh_of(mesh_tier(tier)?)?;
        if report(mesh.size(), out, capacity, size, "bytes")? {
            mesh.write(slice_mut(out.cast(), mesh.size())?);
        }
        Ok(())
    })
}

/// Gives the layout of the GPU's output for the mesh of an `AETHER_TIER_`, with `AETHER_GPU_FORMAT_` flags.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_model_get_gpu_layout(
    model: AetherModel,
    tier: u32,
    format: u32,
    out: *mut AetherGpuLayout,
    size: usize,
) -> AetherStatus {
    boundary(|| {
        // SAFETY: the header's rules.
        let (model, out) = (model.get()?, unsafe { Out::sized(out, size) }?);
        let layout = model.gpu_layout(mesh_tier(tier)?, gpu_format(format)?)?;
        ensure!(u32::try_from(layout.size).is_ok(), LimitExceeded, "the vertices need more than 4 GiB");
        let places = [Some(layout.position), Some(layout.normal), Some(layout.tangent), layout.previous_position];
        let [position, normal, tangent, previous] =
            places.map(|own| own.map_or([0; 2], |own| [own.offset as u32, own.stride as u32]));
        out.write(AetherGpuLayout {
            struct_size: 0,
            size: layout.size as u32,
            position_offset: position[0],
            position_stride: position[1],
            normal_offset: normal[0],
            normal_stride: normal[1],
            tangent_offset: tangent[0],
            tangent_stride: tangent[1],
            previous_position_offset: previous[0],
            previous_position_stride: previous[1],
        });
        Ok(())
    })
}
