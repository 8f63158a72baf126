//! Drawing a model with the exported shading: its source, the draws, their constants and their textures.

use libc::{c_char, c_void};

use super::boundary::{AetherStatus, boundary, characters, choose};
use super::handle::{AetherAvatar, AetherModel, AetherSnapshot, index_or_none};
use super::pointer::{Growable, Out, OutArray, report, slice_mut, write_bytes, write_text};
use crate::error::error;
use crate::{ShadingLanguage, TextureFormat, shading_source};

/// The bytes of one material's constants. It is a multiple of every device's alignment for uniform buffers.
pub const AETHER_MATERIAL_CONSTANTS_SIZE: usize = 512;

/// The base colour alone. With neither this nor `AETHER_DRAW_MTOON`, it is glTF's PBR.
pub const AETHER_DRAW_UNLIT: u32 = 1;
pub const AETHER_DRAW_MTOON: u32 = 2;
/// Pixels below the alpha cutoff are discarded.
pub const AETHER_DRAW_MASK: u32 = 4;
/// Blend by source alpha and one minus source alpha.
pub const AETHER_DRAW_BLEND: u32 = 8;
/// Write depth. Every draw tests it, and passes where it is equal.
pub const AETHER_DRAW_DEPTH_WRITE: u32 = 16;
/// Which faces to cull. With neither, both sides are drawn.
pub const AETHER_DRAW_CULL_BACK: u32 = 32;
pub const AETHER_DRAW_CULL_FRONT: u32 = 64;
/// It is an outline, whose width is a length or a fraction of the screen's height.
pub const AETHER_DRAW_WORLD_OUTLINE: u32 = 128;
pub const AETHER_DRAW_SCREEN_OUTLINE: u32 = 256;
/// UVs scroll or rotate with time.
pub const AETHER_DRAW_UV_ANIMATION: u32 = 512;
/// Shifted left by an `AETHER_SLOT_`, it says that the slot has a texture.
pub const AETHER_DRAW_FIRST_TEXTURE: u32 = 65536;

/// BC7, for PCs.
pub const AETHER_TEXTURE_FORMAT_BC7: u32 = 0;
/// ASTC with blocks of 4 by 4, in its LDR profile, for standalone headsets and phones.
pub const AETHER_TEXTURE_FORMAT_ASTC: u32 = 1;

/// One draw call: a submesh's surface, or its outline.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherDrawCall {
    pub struct_size: u32,
    /// Skip the draw while this mesh is not shown.
    pub mesh: u32,
    pub submesh: u32,
    /// Its constants start at this times `AETHER_MATERIAL_CONSTANTS_SIZE`.
    pub material: u32,
    /// `AETHER_DRAW_` flags: the pipeline's state, and what the shading functions take.
    pub permutation: u32,
    /// Lower queues are drawn first, across all avatars. Those above 2,500 are blended.
    pub queue: i32,
    /// For each texture slot, an index among the texture uploads, or `AETHER_NONE`.
    pub uploads: [u32; 11],
}

/// What to make on the GPU for a texture of RGBA bytes.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherTextureUpload {
    pub struct_size: u32,
    /// Of the largest mip. Each further mip halves both, rounding down but not to 0.
    pub width: u32,
    pub height: u32,
    /// Down to 1 by 1.
    pub mip_count: u32,
    /// 1 if its colours are sRGB, which the sampler must decode, and 0 if they are linear.
    pub is_srgb: u32,
    /// An `AETHER_WRAP_` along U and along V.
    pub wrap: [u32; 2],
    /// 1 if magnified texels stay square.
    pub nearest: u32,
    /// 1 if the file asks for the largest mip alone. The others are there too, since a headset shimmers without them.
    pub skips_mips: u32,
    /// 0.
    pub reserved: u32,
    /// The bytes of all its mips, which is also what it takes on the GPU.
    pub byte_count: u64,
}

/// A texture upload in a GPU's own format. All is 0 if the model has none that fits.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherCompressedTexture {
    pub struct_size: u32,
    /// Of the largest mip: multiples of 4. Each further mip halves both, rounding down but not to 0.
    pub width: u32,
    pub height: u32,
    /// Down to 1 by 1.
    pub mip_count: u32,
    /// Of all its mips: 16 for each block of 4 by 4 texels, whole or not.
    pub byte_count: u64,
}

// SAFETY: four 32-bit numbers, the size first, and then a 64-bit one, so there is no padding.
unsafe impl Growable for AetherCompressedTexture {}

/// How decoding a texture went.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherTextureReport {
    pub struct_size: u32,
    /// 1 if the image could not be used. The texels are then neutral: the material shows its plain colours.
    pub is_neutral: u32,
    /// Why, as a sentence for a log. Otherwise empty.
    pub message: [c_char; 256],
}

// SAFETY: only 32-bit numbers, the size first.
unsafe impl Growable for AetherDrawCall {}

// SAFETY: ten 32-bit numbers, the size first, and then a 64-bit one, so there is no padding.
unsafe impl Growable for AetherTextureUpload {}

// SAFETY: two 32-bit numbers, the size first, and then 256 characters.
unsafe impl Growable for AetherTextureReport {}

/// Copies out MToon, PBR and unlit shading as text, for a host's own shader to include and call. It is the same as
/// `shaders/shade.*`, and suits only the constants and permutations of the same library. `language` is an
/// `AETHER_SHADER_`. SPIR-V cannot be included, and is `AETHER_STATUS_UNSUPPORTED`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_shading_get_source(
    language: u32,
    out: *mut c_char,
    capacity: usize,
    size: *mut usize,
) -> AetherStatus {
    use ShadingLanguage::*;
    boundary(|| {
        let language = choose(&[None, Some(Hlsl), Some(GlslEs), Some(Msl), Some(Wgsl)], language, "AETHER_SHADER")?;
        let language =
            language.ok_or_else(|| error!(Unsupported, "the shading is text to include, so it has no SPIR-V"))?;
        // SAFETY: the header's rules promise `capacity` bytes at `out`, unless that is null.
        unsafe { write_text(shading_source(language), out, capacity, size) }
    })
}

/// Gives a model's draw calls, in the order in which to make them. They never change, so ask once for the model and once
/// for its simplified view.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_model_get_draws(
    model: AetherModel,
    out: *mut AetherDrawCall,
    capacity: usize,
    stride: usize,
    count: *mut usize,
) -> AetherStatus {
    model.read(|model| {
        let draws = model.draws().into_iter().map(|draw| AetherDrawCall {
            struct_size: 0,
            mesh: draw.mesh,
            submesh: draw.submesh,
            material: draw.material,
            permutation: draw.permutation,
            queue: draw.queue,
            uploads: draw.uploads.map(index_or_none),
        });
        // SAFETY: the header's rules promise room for `capacity` draws at `stride`.
        unsafe { OutArray::sized(out, capacity, stride, count) }?.fill(draws)
    })
}

/// Gives the bytes of a uniform buffer: the shading's `AetherMaterialConstants` for each material, and then for the
/// default material. They are not for storing: another release may lay them out differently.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_model_get_material_constants(
    model: AetherModel,
    out: *mut c_void,
    capacity: usize,
    size: *mut usize,
) -> AetherStatus {
    // SAFETY: the header's rules promise `capacity` bytes at `out`, unless that is null.
    model.read(|model| unsafe { write_bytes(model.material_constants(), out.cast(), capacity, size) })
}

/// Gives the same bytes as `aether_model_get_material_constants`, with what the avatar's expressions have done to them.
/// They differ from the model's only if `aether_snapshot_get_material_values` gives any.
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
        // SAFETY: the header's rules promise `capacity` bytes at `out`, which `report` finds to be at least `needed`.
        unsafe {
            if report(needed, out, capacity, size, "bytes")? {
                state.write_material_constants(slice_mut(out.cast(), needed)?)?;
            }
        }
        Ok(())
    })
}

/// Gives the textures that a model's draws sample. One whose longer side is above `max_side` is shrunk to it, keeping its
/// shape. It decodes nothing. A `max_side` of 0 is refused.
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
        let uploads = model.texture_uploads(max_side)?.into_iter().map(|upload| AetherTextureUpload {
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
        });
        // SAFETY: the header's rules promise room for `capacity` uploads at `stride`.
        unsafe { OutArray::sized(out, capacity, stride, count) }?.fill(uploads)
    })
}

/// Decodes one of `aether_model_get_texture_uploads`, with the same `max_side`, into `texels`: RGBA bytes with straight
/// alpha, every mip, largest first, with no padding. Rows start at the top. `capacity` must be at least
/// the upload's `byte_count`. It takes tens of milliseconds, so call it on a worker; any threads may at once.
/// An image that is missing, damaged or past the load limits is no failure: its texels are neutral, and `out` says why.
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
        // SAFETY: the header's rules promise `size` bytes at `out`. With no count, `report` only compares its arguments.
        let (out, _) =
            unsafe { (Out::sized(out, size)?, report(needed, texels, capacity, std::ptr::null_mut(), "bytes")?) };
        let decoded = model.decode_texture(upload as usize, max_side)?;
        // SAFETY: the header's rules promise `capacity` bytes at `texels`.
        unsafe { write_bytes(decoded.texels.as_flattened(), texels.cast(), capacity, std::ptr::null_mut()) }?;
        out.write(AetherTextureReport {
            struct_size: 0,
            is_neutral: decoded.warning.is_some().into(),
            message: characters(decoded.warning.as_deref().unwrap_or_default()),
        });
        Ok(())
    })
}

/// Gives one of `aether_model_get_texture_uploads` in an `AETHER_TEXTURE_FORMAT_`, if the optimiser has stored it so, without
/// the mips that are longer than `max_side`. It decodes nothing. If `out` has a `byte_count` of 0, use
/// `aether_model_decode_texture`. Unless `blocks` is null, it gets every mip, largest first, in rows from the top, and
/// `capacity` must be at least that `byte_count`. The sampler and the colour space are the upload's.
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
        let format = choose(&TextureFormat::ALL, format, "AETHER_TEXTURE_FORMAT")?;
        let texture = model.compressed_texture(upload as usize, format, max_side)?;
        let ([width, height], mip_count, bytes) =
            texture.map_or(([0; 2], 0, &[][..]), |texture| (texture.size, texture.mip_count, texture.blocks));
        let description =
            AetherCompressedTexture { struct_size: 0, width, height, mip_count, byte_count: bytes.len() as u64 };
        // SAFETY: the header's rules promise `size` bytes at `out`, and `capacity` bytes at `blocks` unless that is null.
        unsafe {
            Out::sized(out, size)?.write(description);
            write_bytes(bytes, blocks.cast(), capacity, &mut 0)
        }
    })
}
