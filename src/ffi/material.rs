//! A model's materials, textures and encoded images.

use libc::c_void;

use super::boundary::AetherStatus;
use super::handle::{AetherAvatar, AetherModel, AetherSnapshot, index_or_none, indexed};
use super::pointer::{Growable, OutArray, report, write_bytes};
use crate::Material;

/// The lighting models.
pub const AETHER_SHADING_PBR: u32 = 0;
pub const AETHER_SHADING_UNLIT: u32 = 1;
pub const AETHER_SHADING_MTOON: u32 = 2;

/// What alpha means: nothing, a hole below the cutoff, or coverage.
pub const AETHER_ALPHA_OPAQUE: u32 = 0;
pub const AETHER_ALPHA_MASK: u32 = 1;
pub const AETHER_ALPHA_BLEND: u32 = 2;

/// How an outline's width is measured: there is none, in the space's unit, or as a share of the screen's height.
pub const AETHER_OUTLINE_NONE: u32 = 0;
pub const AETHER_OUTLINE_WORLD: u32 = 1;
pub const AETHER_OUTLINE_SCREEN: u32 = 2;

/// What lies beyond a texture's edge.
pub const AETHER_WRAP_REPEAT: u32 = 0;
pub const AETHER_WRAP_MIRROR: u32 = 1;
pub const AETHER_WRAP_CLAMP: u32 = 2;

/// sRGB.
pub const AETHER_SLOT_BASE_COLOR: u32 = 0;
/// Roughness in green and metalness in blue.
pub const AETHER_SLOT_METALLIC_ROUGHNESS: u32 = 1;
/// Tangent space, green up.
pub const AETHER_SLOT_NORMAL: u32 = 2;
/// In red.
pub const AETHER_SLOT_OCCLUSION: u32 = 3;
/// sRGB.
pub const AETHER_SLOT_EMISSIVE: u32 = 4;
/// MToon's shade colour. sRGB.
pub const AETHER_SLOT_SHADE: u32 = 5;
/// In red.
pub const AETHER_SLOT_SHADING_SHIFT: u32 = 6;
/// sRGB.
pub const AETHER_SLOT_MATCAP: u32 = 7;
/// sRGB.
pub const AETHER_SLOT_RIM: u32 = 8;
/// In green.
pub const AETHER_SLOT_OUTLINE_WIDTH: u32 = 9;
/// In blue.
pub const AETHER_SLOT_UV_ANIMATION_MASK: u32 = 10;

/// How a surface looks, with glTF's and VRM 1.0's meanings, to which VRM 0.x is migrated. Colours are linear.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherMaterial {
    pub struct_size: u32,
    /// An `AETHER_SHADING_`.
    pub shading: u32,
    pub base_color: [f32; 4],
    pub metallic: f32,
    pub roughness: f32,
    /// With the emissive strength multiplied in.
    pub emissive: [f32; 3],
    /// An `AETHER_ALPHA_`.
    pub alpha_mode: u32,
    pub alpha_cutoff: f32,
    /// 1 if back faces are drawn.
    pub double_sided: u32,
    /// 1 if a blended surface writes depth.
    pub mtoon_transparent_with_z_write: u32,
    /// Draw order among blended materials, -9 to 9.
    pub mtoon_render_queue_offset: i32,
    pub mtoon_shade_color: [f32; 3],
    pub mtoon_shading_shift: f32,
    pub mtoon_shading_toony: f32,
    pub mtoon_gi_equalization: f32,
    pub mtoon_matcap_color: [f32; 3],
    pub mtoon_rim_color: [f32; 3],
    pub mtoon_rim_lighting_mix: f32,
    pub mtoon_rim_fresnel_power: f32,
    pub mtoon_rim_lift: f32,
    /// An `AETHER_OUTLINE_`.
    pub mtoon_outline_mode: u32,
    pub mtoon_outline_width: f32,
    pub mtoon_outline_color: [f32; 3],
    pub mtoon_outline_lighting_mix: f32,
    /// U and V a second.
    pub mtoon_uv_scroll: [f32; 2],
    /// Radians a second.
    pub mtoon_uv_rotation_speed: f32,
}

/// A material's use of a texture. UVs are scaled, then rotated, then offset.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherTextureBinding {
    pub struct_size: u32,
    /// An `AETHER_SLOT_`.
    pub slot: u32,
    pub texture: u32,
    /// 0 for the first UVs, 1 for the second.
    pub uv_set: u32,
    pub scale: [f32; 2],
    /// (u, v) becomes (u cos + v sin, v cos - u sin).
    pub rotation: f32,
    pub offset: [f32; 2],
    /// The normal scale, occlusion strength or shading shift scale. 1 in other slots.
    pub strength: f32,
}

/// An image with its sampler.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherTexture {
    pub struct_size: u32,
    /// `AETHER_NONE` if the file names none.
    pub image: u32,
    /// An `AETHER_WRAP_` along U and along V.
    pub wrap: [u32; 2],
    /// 1 if magnified texels stay square.
    pub nearest: u32,
    /// The image's, in texels. 0 if it is missing or its format unknown.
    pub width: u32,
    pub height: u32,
}

// SAFETY: only 32-bit numbers, the size first.
unsafe impl Growable for AetherMaterial {}

// SAFETY: only 32-bit numbers, the size first.
unsafe impl Growable for AetherTextureBinding {}

// SAFETY: only 32-bit numbers, the size first.
unsafe impl Growable for AetherTexture {}

fn material(material: &Material) -> AetherMaterial {
    let toon = &material.mtoon;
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
        mtoon_transparent_with_z_write: toon.transparent_with_z_write.into(),
        mtoon_render_queue_offset: toon.render_queue_offset,
        mtoon_shade_color: toon.shade_color,
        mtoon_shading_shift: toon.shading_shift,
        mtoon_shading_toony: toon.shading_toony,
        mtoon_gi_equalization: toon.gi_equalization,
        mtoon_matcap_color: toon.matcap_color,
        mtoon_rim_color: toon.rim_color,
        mtoon_rim_lighting_mix: toon.rim_lighting_mix,
        mtoon_rim_fresnel_power: toon.rim_fresnel_power,
        mtoon_rim_lift: toon.rim_lift,
        mtoon_outline_mode: toon.outline_mode as u32,
        mtoon_outline_width: toon.outline_width,
        mtoon_outline_color: toon.outline_color,
        mtoon_outline_lighting_mix: toon.outline_lighting_mix,
        mtoon_uv_scroll: toon.uv_scroll,
        mtoon_uv_rotation_speed: toon.uv_rotation_speed,
    }
}

/// Gives the materials.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_model_get_materials(
    model: AetherModel,
    out: *mut AetherMaterial,
    capacity: usize,
    stride: usize,
    count: *mut usize,
) -> AetherStatus {
    model.read(|model| {
        // SAFETY: the header's rules.
        unsafe { OutArray::sized(out, capacity, stride, count) }?.fill(model.materials().iter().map(material))
    })
}

/// Gives the slots of one material that have a texture.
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
        let bindings = indexed(model.materials(), material, "material")?.textures.iter().map(|(&slot, binding)| {
            let crate::TextureBinding { texture, uv_set, offset, rotation, scale, strength } = *binding;
            AetherTextureBinding {
                struct_size: 0,
                slot: slot as u32,
                texture,
                uv_set,
                scale,
                rotation,
                offset,
                strength,
            }
        });
        // SAFETY: the header's rules.
        unsafe { OutArray::sized(out, capacity, stride, count) }?.fill(bindings)
    })
}

/// Gives the textures.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_model_get_textures(
    model: AetherModel,
    out: *mut AetherTexture,
    capacity: usize,
    stride: usize,
    count: *mut usize,
) -> AetherStatus {
    model.read(|model| {
        let textures = model.textures().iter().map(|texture| {
            let [width, height] = texture.image.and_then(|image| model.images()[image as usize].size).unwrap_or([0; 2]);
            let (image, wrap) = (index_or_none(texture.image), texture.wrap.map(|wrap| wrap as u32));
            AetherTexture { struct_size: 0, image, wrap, nearest: texture.nearest.into(), width, height }
        });
        // SAFETY: the header's rules.
        unsafe { OutArray::sized(out, capacity, stride, count) }?.fill(textures)
    })
}

/// Gives an image's bytes as the file stored them, whatever their format. The size is 0 if it is missing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_model_get_image(
    model: AetherModel,
    image: u32,
    out: *mut c_void,
    capacity: usize,
    size: *mut usize,
) -> AetherStatus {
    // SAFETY: the header's rules.
    model.read(|model| unsafe {
        write_bytes(&indexed(model.images(), image, "image")?.bytes, out.cast(), capacity, size)
    })
}

/// Decodes a PNG, JPEG, WebP or KTX2 image to RGBA bytes with straight alpha, in rows from the top. Each side that is
/// longer than `max_side` is shrunk to it. It takes milliseconds, so call it on a worker. Any other image is
/// `AETHER_STATUS_UNSUPPORTED`, and a damaged one `AETHER_STATUS_INVALID_DATA`. A renderer wants
/// `aether_model_decode_texture`, which keeps the shape and gives mips.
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
        let image = indexed(model.images(), image, "image")?;
        let needed =
            image.decoded_size(max_side)?.iter().fold(4, |bytes: usize, &side| bytes.saturating_mul(side as usize));
        // SAFETY: the header's rules.
        unsafe {
            if report(needed, out, capacity, size, "bytes")? {
                write_bytes(image.decode(max_side)?.as_flattened(), out.cast(), capacity, size)?;
            }
        }
        Ok(())
    })
}

/// Linear RGBA.
pub const AETHER_PROPERTY_BASE_COLOR: u32 = 0;
/// Linear RGB and a 1, as are the four after it.
pub const AETHER_PROPERTY_EMISSIVE: u32 = 1;
pub const AETHER_PROPERTY_SHADE_COLOR: u32 = 2;
pub const AETHER_PROPERTY_MATCAP_COLOR: u32 = 3;
pub const AETHER_PROPERTY_RIM_COLOR: u32 = 4;
pub const AETHER_PROPERTY_OUTLINE_COLOR: u32 = 5;
/// The scale along U and V and then the offset, of every texture but the matcap.
pub const AETHER_PROPERTY_UV_TRANSFORM: u32 = 6;

/// The value that a part of a material has now.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherMaterialValue {
    pub material: u32,
    /// An `AETHER_PROPERTY_`.
    pub property: u32,
    pub value: [f32; 4],
}

/// Gives each part of a material that some expression binds. A model always has the same ones, in the same order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_snapshot_get_material_values(
    snapshot: AetherSnapshot,
    avatar: AetherAvatar,
    out: *mut AetherMaterialValue,
    capacity: usize,
    stride: usize,
    count: *mut usize,
) -> AetherStatus {
    // SAFETY: the header's rules.
    let out = unsafe { OutArray::new(out, capacity, stride, count) };
    snapshot.read(avatar, |state| {
        out.fill(state.material_values().iter().map(|own| AetherMaterialValue {
            material: own.material,
            property: own.property as u32,
            value: own.value,
        }))
    })
}
