//! Setting up GPU skinning.
//!
//! One compute shader morphs and skins a whole crowd into the host's buffers. These calls give what a host prepares
//! once: the layout of the shader's output and, for a host that makes the dispatches itself, the shader's code and each
//! model's meshes.

use libc::c_void;

use super::boundary::{AetherStatus, Outcome, boundary, from_constant};
use super::handle::AetherModel;
use super::lod::mesh_tier;
use super::pointer::{Growable, Out, output_buffer, write_bytes, write_text};
use crate::error::ensure;
use crate::{GpuFormat, SkinningShader};

/// The flags of the vertex format that the GPU writes. With none, it writes an `AetherSkinnedVertex` for each vertex.
/// With this one, it writes all positions, then all normals, then all tangents.
pub const AETHER_GPU_FORMAT_PLANAR: u32 = 1;
/// Normals and tangents are each `R8G8B8A8_SNORM`, with the bitangent's sign last in both.
pub const AETHER_GPU_FORMAT_PACKED: u32 = 2;
/// The positions that the output held before follow all the other attributes, for motion vectors.
pub const AETHER_GPU_FORMAT_PREVIOUS_POSITIONS: u32 = 4;

/// The languages of the library's shaders. The SPIR-V is for Vulkan 1.1.
pub const AETHER_SHADER_SPIR_V: u32 = 0;
/// Shader model 5.0.
pub const AETHER_SHADER_HLSL: u32 = 1;
/// Version 3.10.
pub const AETHER_SHADER_GLSL_ES: u32 = 2;
/// Version 2.0.
pub const AETHER_SHADER_MSL: u32 = 3;
pub const AETHER_SHADER_WGSL: u32 = 4;

/// Where the GPU writes a mesh's vertices. An offset is the bytes from the start of the output to the first vertex's
/// attribute, and a stride the bytes from one vertex's to the next.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherGpuLayout {
    /// The bytes of this struct that the library wrote.
    pub struct_size: u32,
    /// The bytes of the whole output, for the vertex count rounded up to a multiple of four.
    pub size: u32,
    /// The offset of the positions. Each is three floats, in world units and relative to the avatar's root.
    pub position_offset: u32,
    /// The stride of the positions.
    pub position_stride: u32,
    /// The offset of the normals. Each is three floats, or four bytes if packed.
    pub normal_offset: u32,
    /// The stride of the normals.
    pub normal_stride: u32,
    /// The offset of the tangents. Each is four floats, or four bytes if packed.
    pub tangent_offset: u32,
    /// The stride of the tangents.
    pub tangent_stride: u32,
    /// The offset of the previous positions, or 0 if the format has none.
    pub previous_position_offset: u32,
    /// The stride of the previous positions, or 0 if the format has none.
    pub previous_position_stride: u32,
}

// SAFETY: `repr(C)`, with `struct_size` first and only 32-bit numbers, so it has no padding and any bytes are valid.
unsafe impl Growable for AetherGpuLayout {}

/// Converts `AETHER_GPU_FORMAT_` flags.
pub(super) fn gpu_format(flags: u32) -> Outcome<GpuFormat> {
    let known_flags = AETHER_GPU_FORMAT_PLANAR | AETHER_GPU_FORMAT_PACKED | AETHER_GPU_FORMAT_PREVIOUS_POSITIONS;
    ensure!(flags & !known_flags == 0, InvalidArgument, "{flags} has unknown AETHER_GPU_FORMAT flags");
    Ok(GpuFormat {
        planar: flags & AETHER_GPU_FORMAT_PLANAR != 0,
        packed: flags & AETHER_GPU_FORMAT_PACKED != 0,
        previous_positions: flags & AETHER_GPU_FORMAT_PREVIOUS_POSITIONS != 0,
    })
}

/// Gives the code of the skinning shader, whose entry point is `skin`, or in GLSL `main`. It suits only the plans and
/// meshes of the same release.
///
/// - `language`: an `AETHER_SHADER_`.
/// - `out`, `capacity`, `size`: output bytes for SPIR-V, and output text for the other languages.
///
/// Fails: common failures only.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_shader_get_code(
    language: u32,
    out: *mut c_void,
    capacity: usize,
    size: *mut usize,
) -> AetherStatus {
    use SkinningShader::{GlslEs, Hlsl, Msl, SpirV, Wgsl};
    boundary(|| {
        let shader = from_constant(&[SpirV, Hlsl, GlslEs, Msl, Wgsl], language, "AETHER_SHADER")?;
        // SAFETY: the caller promises room for `capacity` bytes at a non-null `out`, and for a non-null `size`.
        unsafe {
            match shader {
                SpirV => write_bytes(shader.code(), out.cast(), capacity, size),
                _ => write_text(&String::from_utf8_lossy(shader.code()), out.cast(), capacity, size),
            }
        }
    })
}

/// Gives a model's mesh as the skinning shader reads it, for a host that makes the dispatches itself to upload once. Do
/// not store the bytes: another release may lay them out differently.
///
/// - `tier`: `AETHER_TIER_FULL_MESH` or `AETHER_TIER_SIMPLIFIED`.
/// - `out`, `capacity`, `size`: output bytes. Their size is a multiple of 16.
///
/// Fails: common failures only.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_model_get_gpu_mesh(
    model: AetherModel,
    tier: u32,
    out: *mut c_void,
    capacity: usize,
    size: *mut usize,
) -> AetherStatus {
    model.read(|model| {
        let mesh = model.gpu_mesh_for_tier(mesh_tier(tier)?)?;
        // SAFETY: the caller promises room for `capacity` bytes at a non-null `out`, and for a non-null `size`.
        if let Some(buffer) = unsafe { output_buffer(mesh.size(), out.cast(), capacity, size) }? {
            mesh.write(buffer);
        }
        Ok(())
    })
}

/// Gives the size and layout of the vertices that the GPU writes for a model's mesh.
///
/// - `tier`: `AETHER_TIER_FULL_MESH` or `AETHER_TIER_SIMPLIFIED`.
/// - `format`: `AETHER_GPU_FORMAT_` flags.
/// - `out`, `size`: an output `AetherGpuLayout`.
///
/// Fails: `LIMIT_EXCEEDED` if the vertices need 4 GiB or more.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_model_get_gpu_layout(
    model: AetherModel,
    tier: u32,
    format: u32,
    out: *mut AetherGpuLayout,
    size: usize,
) -> AetherStatus {
    model.read(|model| {
        // SAFETY: the caller promises that a non-null `out` has room for `size` bytes.
        let out = unsafe { Out::sized(out, size) }?;
        let layout = model.gpu_layout(mesh_tier(tier)?, gpu_format(format)?)?;
        ensure!(u32::try_from(layout.size).is_ok(), LimitExceeded, "the vertices need more than 4 GiB");
        out.write(AetherGpuLayout {
            struct_size: 0,
            size: layout.size as u32,
            position_offset: layout.position.offset as u32,
            position_stride: layout.position.stride as u32,
            normal_offset: layout.normal.offset as u32,
            normal_stride: layout.normal.stride as u32,
            tangent_offset: layout.tangent.offset as u32,
            tangent_stride: layout.tangent.stride as u32,
            previous_position_offset: layout.previous_position.map_or(0, |previous| previous.offset as u32),
            previous_position_stride: layout.previous_position.map_or(0, |previous| previous.stride as u32),
        });
        Ok(())
    })
}
