//! The manifest's materials, textures and images.

use std::collections::BTreeMap;

use super::stored::{Stored, choice, object};
use crate::mesh;
use crate::shading;

object! {
    Material stores mesh::Material {
        "name" => name: String,
        "shading" => shading: Shading,
        "base_color" => base_color: [f32; 4],
        "metallic" => metallic: f32,
        "roughness" => roughness: f32,
        "emissive" => emissive: [f32; 3],
        "alpha_mode" => alpha_mode: AlphaMode,
        "alpha_cutoff" => alpha_cutoff: f32,
        "double_sided" => double_sided: bool,
        "mtoon" => mtoon: Mtoon,
        "textures" => textures: BTreeMap<TextureSlot, TextureBinding>,
    }
}

choice! {
    Shading stores mesh::Shading {
        "pbr" => Pbr,
        "unlit" => Unlit,
        "mtoon" => Mtoon,
    }
}

choice! {
    AlphaMode stores mesh::AlphaMode {
        "opaque" => Opaque,
        "mask" => Mask,
        "blend" => Blend,
    }
}

object! {
    Mtoon stores mesh::Mtoon {
        "transparent_with_z_write" => transparent_with_z_write: bool,
        "render_queue_offset" => render_queue_offset: i32,
        "shade_color" => shade_color: [f32; 3],
        "shading_shift" => shading_shift: f32,
        "shading_toony" => shading_toony: f32,
        "gi_equalization" => gi_equalization: f32,
        "matcap_color" => matcap_color: [f32; 3],
        "rim_color" => rim_color: [f32; 3],
        "rim_lighting_mix" => rim_lighting_mix: f32,
        "rim_fresnel_power" => rim_fresnel_power: f32,
        "rim_lift" => rim_lift: f32,
        "outline_mode" => outline_mode: OutlineMode,
        "outline_width" => outline_width: f32,
        "outline_color" => outline_color: [f32; 3],
        "outline_lighting_mix" => outline_lighting_mix: f32,
        "uv_scroll" => uv_scroll: [f32; 2],
        "uv_rotation_speed" => uv_rotation_speed: f32,
    }
}

choice! {
    OutlineMode stores mesh::OutlineMode {
        "none" => None,
        "world" => World,
        "screen" => Screen,
    }
}

choice! {
    TextureSlot stores mesh::TextureSlot {
        "base_color" => BaseColor,
        "metallic_roughness" => MetallicRoughness,
        "normal" => Normal,
        "occlusion" => Occlusion,
        "emissive" => Emissive,
        "shade" => Shade,
        "shading_shift" => ShadingShift,
        "matcap" => Matcap,
        "rim" => Rim,
        "outline_width" => OutlineWidth,
        "uv_animation_mask" => UvAnimationMask,
    }
}

object! {
    TextureBinding stores mesh::TextureBinding {
        "texture" => texture: u32,
        "uv_set" => uv_set: u32,
        "offset" => offset: [f32; 2],
        "rotation" => rotation: f32,
        "scale" => scale: [f32; 2],
        "strength" => strength: f32,
    }
}

object! {
    Texture stores mesh::Texture {
        "image" => image: Option<u32>,
        "wrap" => wrap: [Wrap; 2],
        "nearest" => nearest: bool,
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        "skips_mips" => skips_mips: bool,
    }
}

choice! {
    Wrap stores mesh::Wrap {
        "repeat" => Repeat,
        "mirror" => Mirror,
        "clamp" => Clamp,
    }
}

object! {
    Image stores mesh::Image {
        "name" => name: String,
        "mime_type" => mime_type: String,
    }
    without { size, bytes, decoding }
}

object! {
    CompressedImage stores shading::CompressedImage {
        "reading" => usage: Reading,
        "format" => format: TextureFormat,
        "size" => size: [u32; 2],
    }
    without { blocks }
}

object! {
    Reading stores shading::ImageUsage {
        "image" => image: u32,
        "is_srgb" => is_srgb: bool,
        "has_coverage" => has_coverage: bool,
        "cutoff" => cutoff: Option<u8>,
    }
}

choice! {
    TextureFormat stores shading::TextureFormat {
        "bc7" => Bc7,
        "astc" => Astc4x4,
    }
}
