//! The manifest's expressions and gaze ranges.

use super::stored::{Stored, choice, object};
use crate::blend;

object! {
    Expression stores blend::Expression {
        "name" => name: String,
        "is_binary" => is_binary: bool,
        "overrides" => overrides: [Override; 3],
        "morphs" => morphs: Vec<MorphBind>,
        "colors" => colors: Vec<ColorBind>,
        "uvs" => uvs: Vec<UvBind>,
    }
}

choice! {
    Override stores blend::Override {
        "none" => None,
        "block" => Block,
        "blend" => Blend,
    }
}

object! {
    MorphBind stores blend::MorphBind {
        "morph" => morph: u32,
        "weight" => weight: f32,
    }
}

object! {
    ColorBind stores blend::ColorBind {
        "material" => material: u32,
        "target" => target: MaterialProperty,
        "value" => value: [f32; 4],
    }
}

choice! {
    MaterialProperty stores blend::MaterialProperty {
        "base_color" => BaseColor,
        "emissive" => Emissive,
        "shade_color" => ShadeColor,
        "matcap_color" => MatcapColor,
        "rim_color" => RimColor,
        "outline_color" => OutlineColor,
        "uv_transform" => UvTransform,
    }
}

object! {
    UvBind stores blend::UvBind {
        "material" => material: u32,
        "scale" => scale: [f32; 2],
        "offset" => offset: [f32; 2],
    }
}

object! {
    LookAt stores blend::LookAt {
        "by_expression" => by_expression: bool,
        "inner" => inner: RangeMap,
        "outer" => outer: RangeMap,
        "down" => down: RangeMap,
        "up" => up: RangeMap,
    }
}

object! {
    RangeMap stores blend::RangeMap {
        "input" => input: f32,
        "output" => output: f32,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        "curve" => curve: Option<[f32; 17]>,
    }
}
