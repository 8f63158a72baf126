//! A model's materials, textures and images.
//!
//! These are the file's own parameters, for a host that maps them to its engine's materials. To draw with the library's
//! shading instead, start from `aether_model_get_draws`.

use libc::c_void;

use super::boundary::AetherStatus;
use super::handle::{AetherAvatar, AetherModel, AetherSnapshot, index_or_none, item_at};
use super::pointer::{Growable, OutArray, report_needed, write_bytes};
use crate::Material;

/// A material's lighting model. This one is glTF's metallic-roughness.
pub const AETHER_SHADING_PBR: u32 = 0;
/// The base colour alone.
pub const AETHER_SHADING_UNLIT: u32 = 1;
/// VRM's toon shading.
pub const AETHER_SHADING_MTOON: u32 = 2;

/// What a material does with alpha. An opaque one ignores it.
pub const AETHER_ALPHA_OPAQUE: u32 = 0;
/// Pixels whose alpha is below the cutoff are discarded.
pub const AETHER_ALPHA_MASK: u32 = 1;
/// The surface is blended by its alpha.
pub const AETHER_ALPHA_BLEND: u32 = 2;

/// Whether an MToon material has an outline, and the unit of the outline's width.
pub const AETHER_OUTLINE_NONE: u32 = 0;
/// The width is in world units.
pub const AETHER_OUTLINE_WORLD: u32 = 1;
/// The width is a fraction of the screen's height.
pub const AETHER_OUTLINE_SCREEN: u32 = 2;

/// How a texture is sampled beyond its edges.
pub const AETHER_WRAP_REPEAT: u32 = 0;
pub const AETHER_WRAP_MIRROR: u32 = 1;
pub const AETHER_WRAP_CLAMP: u32 = 2;

/// The slots in which a material can have a texture. This one multiplies the base colour, and is sRGB.
pub const AETHER_SLOT_BASE_COLOR: u32 = 0;
/// Roughness in green and metalness in blue.
pub const AETHER_SLOT_METALLIC_ROUGHNESS: u32 = 1;
/// Tangent-space normals, with green up.
pub const AETHER_SLOT_NORMAL: u32 = 2;
/// Ambient occlusion, in red.
pub const AETHER_SLOT_OCCLUSION: u32 = 3;
/// Multiplies the emission. sRGB.
pub const AETHER_SLOT_EMISSIVE: u32 = 4;
/// Multiplies MToon's shade colour. sRGB.
pub const AETHER_SLOT_SHADE: u32 = 5;
/// Its red is added to MToon's shading shift.
pub const AETHER_SLOT_SHADING_SHIFT: u32 = 6;
/// MToon's matcap. sRGB.
pub const AETHER_SLOT_MATCAP: u32 = 7;
/// Multiplies MToon's rim light. sRGB.
pub const AETHER_SLOT_RIM: u32 = 8;
/// Its green multiplies MToon's outline width.
pub const AETHER_SLOT_OUTLINE_WIDTH: u32 = 9;
/// Its blue multiplies MToon's UV animation.
pub const AETHER_SLOT_UV_ANIMATION_MASK: u32 = 10;

/// The properties of a material that expressions can change. The base colour's value is linear RGBA.
pub const AETHER_PROPERTY_BASE_COLOR: u32 = 0;
/// Linear RGB and a 1, as are the next four.
pub const AETHER_PROPERTY_EMISSIVE: u32 = 1;
pub const AETHER_PROPERTY_SHADE_COLOR: u32 = 2;
pub const AETHER_PROPERTY_MATCAP_COLOR: u32 = 3;
pub const AETHER_PROPERTY_RIM_COLOR: u32 = 4;
pub const AETHER_PROPERTY_OUTLINE_COLOR: u32 = 5;
/// The scale along U and V, then the offset along U and V, of every texture but the matcap.
pub const AETHER_PROPERTY_UV_TRANSFORM: u32 = 6;

/// A material's parameters, with glTF's and VRM 1.0's meanings, to which those of VRM 0.x are converted. Colours are
/// linear. The `mtoon_` fields apply only to MToon shading.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherMaterial {
    /// The bytes of this struct that the library wrote.
    pub struct_size: u32,
    /// An `AETHER_SHADING_`.
    pub shading: u32,
    /// RGBA.
    pub base_color: [f32; 4],
    /// PBR's metalness, 0 to 1.
    pub metallic: f32,
    /// PBR's roughness, 0 to 1.
    pub roughness: f32,
    /// The emitted colour times the emissive strength, so it may exceed 1.
    pub emissive: [f32; 3],
    /// An `AETHER_ALPHA_`.
    pub alpha_mode: u32,
    /// The alpha below which a masked material discards a pixel.
    pub alpha_cutoff: f32,
    /// 1 if back faces are drawn.
    pub double_sided: u32,
    /// 1 if a blended surface writes depth.
    pub mtoon_transparent_with_z_write: u32,
    /// The draw order among blended materials, from -9, which is first, to 9.
    pub mtoon_render_queue_offset: i32,
    /// The colour of the side that faces away from the light.
    pub mtoon_shade_color: [f32; 3],
    /// Moves the border between lit and shaded. More gives more lit.
    pub mtoon_shading_shift: f32,
    /// The sharpness of that border, 0 to 1.
    pub mtoon_shading_toony: f32,
    /// How far ambient light is made the same from all directions, 0 to 1.
    pub mtoon_gi_equalization: f32,
    /// Multiplies the matcap texture.
    pub mtoon_matcap_color: [f32; 3],
    /// The colour of the rim light.
    pub mtoon_rim_color: [f32; 3],
    /// How far the scene's light tints the rim, 0 to 1.
    pub mtoon_rim_lighting_mix: f32,
    /// The rim's Fresnel exponent. More gives a narrower rim.
    pub mtoon_rim_fresnel_power: f32,
    /// Added to the rim's Fresnel term. More gives a wider rim.
    pub mtoon_rim_lift: f32,
    /// An `AETHER_OUTLINE_`.
    pub mtoon_outline_mode: u32,
    /// The outline's width, in the unit that `mtoon_outline_mode` names.
    pub mtoon_outline_width: f32,
    /// The colour of the outline.
    pub mtoon_outline_color: [f32; 3],
    /// How far the surface's shading tints the outline, 0 to 1.
    pub mtoon_outline_lighting_mix: f32,
    /// How far the UVs scroll in a second, along U and along V.
    pub mtoon_uv_scroll: [f32; 2],
    /// How fast the UVs rotate about the middle of the texture, in radians a second.
    pub mtoon_uv_rotation_speed: f32,
}

/// A material's use of a texture in one slot. UVs are scaled, then rotated, then offset.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherTextureBinding {
    /// The bytes of this struct that the library wrote.
    pub struct_size: u32,
    /// An `AETHER_SLOT_`.
    pub slot: u32,
    /// An index into the textures.
    pub texture: u32,
    /// 0 for the first UVs, 1 for the second.
    pub uv_set: u32,
    /// Multiplies U and V.
    pub scale: [f32; 2],
    /// In radians: (u, v) becomes (u cos + v sin, v cos - u sin).
    pub rotation: f32,
    /// Added to U and V.
    pub offset: [f32; 2],
    /// The normal scale, occlusion strength or shading shift scale. 1 in other slots.
    pub strength: f32,
}

/// An image with its sampler.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherTexture {
    /// The bytes of this struct that the library wrote.
    pub struct_size: u32,
    /// An index into the images, or `AETHER_NONE` if the file names none.
    pub image: u32,
    /// An `AETHER_WRAP_` along U and along V.
    pub wrap: [u32; 2],
    /// 1 if the texture is magnified with nearest-neighbour filtering, and 0 if with linear.
    pub nearest: u32,
    /// The image's width in texels. 0 if the image is missing or its format is unknown.
    pub width: u32,
    /// The image's height, likewise.
    pub height: u32,
}

/// The present value of a material's property that expressions can change.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherMaterialValue {
    /// An index into the materials.
    pub material: u32,
    /// An `AETHER_PROPERTY_`.
    pub property: u32,
    /// The value, in the form that the property's constant describes.
    pub value: [f32; 4],
}

// SAFETY: `repr(C)`, with `struct_size` first and only 32-bit numbers, so it has no padding and any bytes are valid.
unsafe impl Growable for AetherMaterial {}

// SAFETY: `repr(C)`, with `struct_size` first and only 32-bit numbers, so it has no padding and any bytes are valid.
unsafe impl Growable for AetherTextureBinding {}

// SAFETY: `repr(C)`, with `struct_size` first and only 32-bit numbers, so it has no padding and any bytes are valid.
unsafe impl Growable for AetherTexture {}

fn convert_material(material: &Material) -> AetherMaterial {
    let mtoon = &material.mtoon;
    AetherMaterial {
        struct_size: 0,
        shading: material.shading as u32,
        base_color: material.base_color,
        metallic: material.metallic,
        roughness: material.roughness,
        emissive: material.emissive,
        alpha_mode: material.alpha_mode as u32,
        alpha_cutoff: material.alpha_cutoff,
        double_sided: material.double_sided.into(),
        mtoon_transparent_with_z_write: mtoon.transparent_with_z_write.into(),
        mtoon_render_queue_offset: mtoon.render_queue_offset,
        mtoon_shade_color: mtoon.shade_color,
        mtoon_shading_shift: mtoon.shading_shift,
        mtoon_shading_toony: mtoon.shading_toony,
        mtoon_gi_equalization: mtoon.gi_equalization,
        mtoon_matcap_color: mtoon.matcap_color,
        mtoon_rim_color: mtoon.rim_color,
        mtoon_rim_lighting_mix: mtoon.rim_lighting_mix,
        mtoon_rim_fresnel_power: mtoon.rim_fresnel_power,
        mtoon_rim_lift: mtoon.rim_lift,
        mtoon_outline_mode: mtoon.outline_mode as u32,
        mtoon_outline_width: mtoon.outline_width,
        mtoon_outline_color: mtoon.outline_color,
        mtoon_outline_lighting_mix: mtoon.outline_lighting_mix,
        mtoon_uv_scroll: mtoon.uv_scroll,
        mtoon_uv_rotation_speed: mtoon.uv_rotation_speed,
    }
}

/// Gives the materials.
///
/// - `out`, `capacity`, `stride`, `count`: an output array of `AetherMaterial`.
///
/// Fails: common failures only.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_model_get_materials(
    model: AetherModel,
    out: *mut AetherMaterial,
    capacity: usize,
    stride: usize,
    count: *mut usize,
) -> AetherStatus {
    model.read(|model| {
        // SAFETY: the caller promises room for `capacity` elements at a non-null `out`, and for a non-null `count`.
        let out = unsafe { OutArray::sized(out, capacity, stride, count) }?;
        out.fill(model.materials().iter().map(convert_material))
    })
}

/// Gives a binding for each slot of a material that has a texture.
///
/// - `material`: an index into the materials.
/// - `out`, `capacity`, `stride`, `count`: an output array of `AetherTextureBinding`.
///
/// Fails: `INVALID_ARGUMENT` if there is no such material.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_model_get_texture_bindings(
    model: AetherModel,
    material: u32,
    out: *mut AetherTextureBinding,
    capacity: usize,
    stride: usize,
    count: *mut usize,
) -> AetherStatus {
    model.read(|model| {
        let material = item_at(model.materials(), material, "material")?;
        // SAFETY: the caller promises room for `capacity` elements at a non-null `out`, and for a non-null `count`.
        let out = unsafe { OutArray::sized(out, capacity, stride, count) }?;
        out.fill(material.textures.iter().map(|(&slot, binding)| AetherTextureBinding {
            struct_size: 0,
            slot: slot as u32,
            texture: binding.texture,
            uv_set: binding.uv_set,
            scale: binding.scale,
            rotation: binding.rotation,
            offset: binding.offset,
            strength: binding.strength,
        }))
    })
}

/// Gives the textures.
///
/// - `out`, `capacity`, `stride`, `count`: an output array of `AetherTexture`.
///
/// Fails: common failures only.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_model_get_textures(
    model: AetherModel,
    out: *mut AetherTexture,
    capacity: usize,
    stride: usize,
    count: *mut usize,
) -> AetherStatus {
    model.read(|model| {
        // SAFETY: the caller promises room for `capacity` elements at a non-null `out`, and for a non-null `count`.
        let out = unsafe { OutArray::sized(out, capacity, stride, count) }?;
        out.fill(model.textures().iter().map(|texture| {
            let image_size = texture.image.and_then(|image| model.images()[image as usize].size);
            let [width, height] = image_size.unwrap_or([0; 2]);
            AetherTexture {
                struct_size: 0,
                image: index_or_none(texture.image),
                wrap: texture.wrap.map(|wrap| wrap as u32),
                nearest: texture.nearest.into(),
                width,
                height,
            }
        }))
    })
}

/// Gives an image's encoded bytes, as the file stored them, whatever their format.
///
/// - `image`: an index into the images.
/// - `out`, `capacity`, `size`: output bytes. The size is 0 if the image is missing.
///
/// Fails: `INVALID_ARGUMENT` if there is no such image.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_model_get_image(
    model: AetherModel,
    image: u32,
    out: *mut c_void,
    capacity: usize,
    size: *mut usize,
) -> AetherStatus {
    model.read(|model| {
        let image = item_at(model.images(), image, "image")?;
        // SAFETY: the caller promises room for `capacity` bytes at a non-null `out`, and for a non-null `size`.
        unsafe { write_bytes(&image.bytes, out.cast(), capacity, size) }
    })
}

/// Decodes a PNG, JPEG, WebP or KTX2 image, such as a thumbnail. A renderer should use `aether_model_decode_texture`,
/// which keeps the aspect ratio and gives mips.
///
/// - `image`: an index into the images.
/// - `max_side`: in texels, at least 1. Each side that is longer is shrunk to this, whatever the other side does.
/// - `out`, `capacity`, `size`: output bytes, RGBA8 with straight alpha, in rows from the top. Asking only for the size
///   decodes nothing.
///
/// Fails: `INVALID_ARGUMENT` if there is no such image, or `max_side` is 0; `UNSUPPORTED` if the image is missing, is
/// in another format or has an unreadable header; `INVALID_DATA` if it is damaged; `LIMIT_EXCEEDED` if decoding it
/// would exceed the load limits, or memory runs out.
/// Threads: any. It takes milliseconds, so call it on a worker.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_model_decode_image(
    model: AetherModel,
    image: u32,
    max_side: u32,
    out: *mut c_void,
    capacity: usize,
    size: *mut usize,
) -> AetherStatus {
    model.read(|model| {
        let image = item_at(model.images(), image, "image")?;
        let [width, height] = image.decoded_size(max_side)?;
        let row_bytes = (width as usize).saturating_mul(size_of::<[u8; 4]>());
        let needed = row_bytes.saturating_mul(height as usize);
        // SAFETY: the caller promises that `size` is null or writable.
        let has_buffer = unsafe { report_needed(needed, out, capacity, size, "bytes") }?;
        if has_buffer {
            let texels = image.decode(max_side)?;
            // SAFETY: the caller promises room for `capacity` bytes at `out`, and for a non-null `size`.
            unsafe { write_bytes(texels.as_flattened(), out.cast(), capacity, size) }?;
        }
        Ok(())
    })
}

/// Gives the present value of each material property that one of an avatar's expressions can change. A model always has
/// the same properties, in the same order.
///
/// - `out`, `capacity`, `stride`, `count`: an output array of `AetherMaterialValue`.
///
/// Fails: common failures only.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_snapshot_get_material_values(
    snapshot: AetherSnapshot,
    avatar: AetherAvatar,
    out: *mut AetherMaterialValue,
    capacity: usize,
    stride: usize,
    count: *mut usize,
) -> AetherStatus {
    // SAFETY: the caller promises room for `capacity` elements at a non-null `out`, and for a non-null `count`.
    let out = unsafe { OutArray::new(out, capacity, stride, count) };
    snapshot.read(avatar, |state| {
        out.fill(state.material_values().iter().map(|entry| AetherMaterialValue {
            material: entry.material,
            property: entry.property as u32,
            value: entry.value,
        }))
    })
}
