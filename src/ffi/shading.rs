//! Drawing with the library's shading.
//!
//! The library exports MToon, PBR and unlit shading as source text for the host's own shader to call. These calls give
//! that text and what it needs: a model's textures, draw calls and material constants. The text, the constants and the
//! permutations suit only one another, so take them from the same release and store none of them.

use libc::{c_char, c_void};

use super::boundary::{AetherStatus, boundary, char_array, from_constant};
use super::handle::{AetherAvatar, AetherModel, AetherSnapshot, index_or_none};
use super::pointer::{Growable, Out, OutArray, output_buffer, report_needed, write_bytes, write_text};
use crate::error::error;
use crate::{ShadingLanguage, TextureFormat, shading_source};

/// The bytes of one material's constants. It is a multiple of every device's alignment for uniform buffers.
pub const AETHER_MATERIAL_CONSTANTS_SIZE: usize = 512;

/// The flags of a draw call's permutation. This one shades with the base colour alone. With neither this nor
/// `AETHER_DRAW_MTOON`, the shading is glTF's PBR.
pub const AETHER_DRAW_UNLIT: u32 = 1;
pub const AETHER_DRAW_MTOON: u32 = 2;
/// Discard pixels below the alpha cutoff.
pub const AETHER_DRAW_MASK: u32 = 4;
/// Blend by source alpha and one minus source alpha.
pub const AETHER_DRAW_BLEND: u32 = 8;
/// Write depth. With or without this flag, test depth so that an equal depth passes.
pub const AETHER_DRAW_DEPTH_WRITE: u32 = 16;
/// Cull back faces. With neither this nor `AETHER_DRAW_CULL_FRONT`, draw both sides.
pub const AETHER_DRAW_CULL_BACK: u32 = 32;
pub const AETHER_DRAW_CULL_FRONT: u32 = 64;
/// The draw is an outline whose width is in world units.
pub const AETHER_DRAW_WORLD_OUTLINE: u32 = 128;
/// The draw is an outline whose width is a fraction of the screen's height.
pub const AETHER_DRAW_SCREEN_OUTLINE: u32 = 256;
/// The UVs scroll or rotate with time.
pub const AETHER_DRAW_UV_ANIMATION: u32 = 512;
/// Shifted left by an `AETHER_SLOT_`, this is the flag that says that the slot has a texture.
pub const AETHER_DRAW_FIRST_TEXTURE: u32 = 65536;

/// The block-compressed formats in which an optimised model can hold its textures. BC7 is for PCs.
pub const AETHER_TEXTURE_FORMAT_BC7: u32 = 0;
/// ASTC with blocks of 4 by 4, in its LDR profile, for standalone headsets and phones.
pub const AETHER_TEXTURE_FORMAT_ASTC: u32 = 1;

/// A texture to create on the GPU, in RGBA8. An image has one for each way in which materials read it.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherTextureUpload {
    /// The bytes of this struct that the library wrote.
    pub struct_size: u32,
    /// The largest mip's width in texels. Each further mip halves the width and height, rounding down but not to 0.
    pub width: u32,
    /// The largest mip's height in texels.
    pub height: u32,
    /// The number of mips, down to 1 by 1.
    pub mip_count: u32,
    /// 1 if the colours are sRGB, which the sampler must decode, and 0 if they are linear.
    pub is_srgb: u32,
    /// An `AETHER_WRAP_` along U and along V.
    pub wrap: [u32; 2],
    /// 1 if the texture is magnified with nearest-neighbour filtering, and 0 if with linear.
    pub nearest: u32,
    /// 1 if the file's sampler asks for the largest mip alone. The other mips are given all the same, since the texture
    /// shimmers in a headset without them.
    pub skips_mips: u32,
    /// Always 0.
    pub reserved: u32,
    /// The bytes of all the mips, which is also what the texture takes on the GPU.
    pub byte_count: u64,
}

/// Whether `aether_model_decode_texture` could use a texture's image.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherTextureReport {
    /// The bytes of this struct that the library wrote.
    pub struct_size: u32,
    /// 1 if the image could not be used. The texels are then neutral, so the material shows its plain colours.
    pub is_neutral: u32,
    /// Why the image could not be used, as a sentence for a log. Otherwise empty.
    pub message: [c_char; 256],
}

/// The size of a texture upload in a block-compressed format. The fields after `struct_size` are all 0 if the model has
/// no such texture that fits.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherCompressedTexture {
    /// The bytes of this struct that the library wrote.
    pub struct_size: u32,
    /// The largest mip's width in texels, a multiple of 4. Each further mip halves the width and height, rounding down
    /// but not to 0.
    pub width: u32,
    /// The largest mip's height in texels, a multiple of 4.
    pub height: u32,
    /// The number of mips, down to 1 by 1.
    pub mip_count: u32,
    /// The bytes of all the mips: 16 for each block of 4 by 4 texels, whole or not.
    pub byte_count: u64,
}

/// One draw call: a submesh's surface, or its outline.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherDrawCall {
    /// The bytes of this struct that the library wrote.
    pub struct_size: u32,
    /// An index into the meshes. Skip the draw while this mesh is not shown.
    pub mesh: u32,
    /// An index into the submeshes, which says what indices to draw.
    pub submesh: u32,
    /// Which material constants to bind: those that start at this times `AETHER_MATERIAL_CONSTANTS_SIZE`. For the
    /// default material it is the model's `material_count`.
    pub material: u32,
    /// `AETHER_DRAW_` flags. Set the pipeline's state from them, and pass them to the shading functions.
    pub permutation: u32,
    /// The render queue. Draw lower queues first, across all avatars. Those above 2,500 are blended.
    pub queue: i32,
    /// For each texture slot, an index into the texture uploads, or `AETHER_NONE`.
    pub uploads: [u32; 11],
}

// SAFETY: `repr(C)`, with `struct_size` first among ten `u32`s, then a `u64`: no padding, and any bytes are valid.
unsafe impl Growable for AetherTextureUpload {}

// SAFETY: `repr(C)`, with `struct_size` first of two `u32`s, then 256 bytes: no padding, and any bytes are valid.
unsafe impl Growable for AetherTextureReport {}

// SAFETY: `repr(C)`, with `struct_size` first among four `u32`s, then a `u64`: no padding, and any bytes are valid.
unsafe impl Growable for AetherCompressedTexture {}

// SAFETY: `repr(C)`, with `struct_size` first and only 32-bit numbers, so it has no padding and any bytes are valid.
unsafe impl Growable for AetherDrawCall {}

/// Gives the source of the MToon, PBR and unlit shading, for the host's own shader to include and call. It is the same
/// as `shaders/shade.*` of this release.
///
/// - `language`: an `AETHER_SHADER_`.
/// - `out`, `capacity`, `size`: output text.
///
/// Fails: `UNSUPPORTED` for SPIR-V, which cannot be included.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_shading_get_source(
    language: u32,
    out: *mut c_char,
    capacity: usize,
    size: *mut usize,
) -> AetherStatus {
    use ShadingLanguage::{GlslEs, Hlsl, Msl, Wgsl};
    boundary(|| {
        // In the order of the constants, with `None` for SPIR-V.
        let languages = [None, Some(Hlsl), Some(GlslEs), Some(Msl), Some(Wgsl)];
        let Some(language) = from_constant(&languages, language, "AETHER_SHADER")? else {
            return Err(error!(Unsupported, "the shading is text to include, so it has no SPIR-V").into());
        };
        // SAFETY: the caller promises room for `capacity` bytes at a non-null `out`, and for a non-null `size`.
        unsafe { write_text(shading_source(language), out, capacity, size) }
    })
}

/// Lists the textures that a model's draw calls sample. It decodes nothing.
///
/// - `max_side`: in texels, at least 1. A texture with a longer side is shrunk to fit, keeping its aspect ratio.
/// - `out`, `capacity`, `stride`, `count`: an output array of `AetherTextureUpload`.
///
/// Fails: `INVALID_ARGUMENT` if `max_side` is 0 and the model has a texture to upload.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_model_get_texture_uploads(
    model: AetherModel,
    max_side: u32,
    out: *mut AetherTextureUpload,
    capacity: usize,
    stride: usize,
    count: *mut usize,
) -> AetherStatus {
    model.read(|model| {
        let uploads = model.texture_uploads(max_side)?;
        // SAFETY: the caller promises room for `capacity` elements at a non-null `out`, and for a non-null `count`.
        let out = unsafe { OutArray::sized(out, capacity, stride, count) }?;
        out.fill(uploads.into_iter().map(|upload| AetherTextureUpload {
            struct_size: 0,
            width: upload.size[0],
            height: upload.size[1],
            mip_count: upload.mip_count,
            is_srgb: upload.is_srgb.into(),
            wrap: upload.texture.wrap.map(|wrap| wrap as u32),
            nearest: upload.texture.nearest.into(),
            skips_mips: upload.texture.skips_mips.into(),
            reserved: 0,
            byte_count: upload.byte_count as u64,
        }))
    })
}

/// Gives a texture upload in a block-compressed format, if the optimiser has stored it so. It decodes nothing. If the
/// `byte_count` comes back as 0, use `aether_model_decode_texture` instead. Take the sampler and the colour space from
/// the upload, and the size and mips from this call.
///
/// - `upload`: an index into `aether_model_get_texture_uploads`.
/// - `format`: an `AETHER_TEXTURE_FORMAT_`.
/// - `max_side`: in texels, at least 1. Mips with a longer side are left out.
/// - `blocks`, `capacity`: gets every mip, largest first, in rows from the top. It needs `byte_count` bytes. With null,
///   only `out` is written.
/// - `out`, `size`: an output `AetherCompressedTexture`. It is written even if `blocks` is too small.
///
/// Fails: `INVALID_ARGUMENT` if there is no such upload, or `max_side` is 0.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_model_get_compressed_texture(
    model: AetherModel,
    upload: u32,
    format: u32,
    max_side: u32,
    blocks: *mut c_void,
    capacity: usize,
    out: *mut AetherCompressedTexture,
    size: usize,
) -> AetherStatus {
    model.read(|model| {
        let format = from_constant(&TextureFormat::ALL, format, "AETHER_TEXTURE_FORMAT")?;
        let ([width, height], mip_count, bytes) = match model.compressed_texture(upload as usize, format, max_side)? {
            Some(texture) => (texture.size, texture.mip_count, texture.blocks),
            None => ([0; 2], 0, &[][..]),
        };
        // SAFETY: the caller promises that a non-null `out` has room for `size` bytes.
        let out = unsafe { Out::sized(out, size) }?;
        out.write(AetherCompressedTexture { struct_size: 0, width, height, mip_count, byte_count: bytes.len() as u64 });
        // `write_bytes` accepts a null buffer only if it has somewhere to put the size.
        let mut unused_size = 0;
        // SAFETY: the caller promises room for `capacity` bytes at a non-null `blocks`.
        unsafe { write_bytes(bytes, blocks.cast(), capacity, &mut unused_size) }
    })
}

/// Decodes a texture upload with all its mips. An image that is missing, damaged or beyond the load limits is not a
/// failure: the texels are then neutral, and the report says why.
///
/// - `upload`, `max_side`: an index into `aether_model_get_texture_uploads`, and the `max_side` that was given there.
/// - `texels`, `capacity`: gets RGBA8 with straight alpha: every mip, largest first, in rows from the top, with no
///   padding. It needs the upload's `byte_count` bytes, and may not be null.
/// - `out`, `size`: an output `AetherTextureReport`.
///
/// Fails: `INVALID_ARGUMENT` if there is no such upload, or `max_side` is 0.
/// Threads: any. It takes tens of milliseconds, so call it on a worker.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_model_decode_texture(
    model: AetherModel,
    upload: u32,
    max_side: u32,
    texels: *mut c_void,
    capacity: usize,
    out: *mut AetherTextureReport,
    size: usize,
) -> AetherStatus {
    model.read(|model| {
        let needed = model.drawing().uploads.describe(upload as usize, model.images(), max_side)?.byte_count;
        // SAFETY: the caller promises that a non-null `out` has room for `size` bytes.
        let out = unsafe { Out::sized(out, size) }?;
        // Refuse a null or short buffer before the slow work.
        // SAFETY: with a null count, this writes nothing.
        unsafe { report_needed(needed, texels, capacity, std::ptr::null_mut(), "bytes") }?;
        let decoded = model.decode_texture(upload as usize, max_side)?;
        // SAFETY: the caller promises room for `capacity` bytes at `texels`.
        unsafe { write_bytes(decoded.texels.as_flattened(), texels.cast(), capacity, std::ptr::null_mut()) }?;
        out.write(AetherTextureReport {
            struct_size: 0,
            is_neutral: decoded.warning.is_some().into(),
            message: char_array(decoded.warning.as_deref().unwrap_or_default()),
        });
        Ok(())
    })
}

/// Gives a model's draw calls, in the order in which to make them. They never change, so ask once for the model and
/// once for its simplified view.
///
/// - `out`, `capacity`, `stride`, `count`: an output array of `AetherDrawCall`.
///
/// Fails: common failures only.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_model_get_draws(
    model: AetherModel,
    out: *mut AetherDrawCall,
    capacity: usize,
    stride: usize,
    count: *mut usize,
) -> AetherStatus {
    model.read(|model| {
        let draws = model.draws();
        // SAFETY: the caller promises room for `capacity` elements at a non-null `out`, and for a non-null `count`.
        let out = unsafe { OutArray::sized(out, capacity, stride, count) }?;
        out.fill(draws.into_iter().map(|draw| AetherDrawCall {
            struct_size: 0,
            mesh: draw.mesh,
            submesh: draw.submesh,
            material: draw.material,
            permutation: draw.permutation,
            queue: draw.queue,
            uploads: draw.uploads.map(index_or_none),
        }))
    })
}

/// Gives the contents of a uniform buffer: the shading's `AetherMaterialConstants` for each material, and then for the
/// default material. Do not store them: another release may lay them out differently.
///
/// - `out`, `capacity`, `size`: output bytes, `AETHER_MATERIAL_CONSTANTS_SIZE` for each material.
///
/// Fails: common failures only.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_model_get_material_constants(
    model: AetherModel,
    out: *mut c_void,
    capacity: usize,
    size: *mut usize,
) -> AetherStatus {
    model.read(|model| {
        let constants = model.material_constants();
        // SAFETY: the caller promises room for `capacity` bytes at a non-null `out`, and for a non-null `size`.
        unsafe { write_bytes(constants, out.cast(), capacity, size) }
    })
}

/// Gives the material constants of an avatar's model with the avatar's expressions applied. They can differ from
/// `aether_model_get_material_constants` only if `aether_snapshot_get_material_values` gives any values.
///
/// - `out`, `capacity`, `size`: output bytes, as many as the model's constants have.
///
/// Fails: common failures only.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_snapshot_get_material_constants(
    snapshot: AetherSnapshot,
    avatar: AetherAvatar,
    out: *mut c_void,
    capacity: usize,
    size: *mut usize,
) -> AetherStatus {
    snapshot.read(avatar, |state| {
        let needed = state.model().material_constants().len();
        // SAFETY: the caller promises room for `capacity` bytes at a non-null `out`, and for a non-null `size`.
        if let Some(buffer) = unsafe { output_buffer(needed, out.cast(), capacity, size) }? {
            state.write_material_constants(buffer)?;
        }
        Ok(())
    })
}
