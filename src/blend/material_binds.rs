//! The changes that expressions make to materials' colours and UV transforms.
//!
//! A property's value is its value at rest, plus each bind's difference from that times its expression's weight.

use std::collections::HashMap;

use glam::Vec4;
use serde::{Deserialize, Serialize};

use super::{Expression, UvBind};
use crate::mesh::{Material, TextureBinding};

/// A property of a material that expressions can change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum MaterialProperty {
    /// The base colour, in linear RGBA.
    BaseColor,
    /// The emission, in linear RGB. MToon's colours are linear RGB too.
    Emissive,
    /// MToon's shade colour.
    ShadeColor,
    /// MToon's matcap colour.
    MatcapColor,
    /// MToon's rim colour.
    RimColor,
    /// MToon's outline colour.
    OutlineColor,
    /// `[scale_u, scale_v, offset_u, offset_v]`, for every texture but the matcap.
    UvTransform,
}

/// The current value of one property of a material.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MaterialValue {
    /// An index into the model's materials.
    pub material: u32,
    /// The property that has this value.
    pub property: MaterialProperty,
    /// The value, as [`MaterialProperty`] lays it out. A colour that has no alpha ends with 1.
    pub value: [f32; 4],
}

/// Every material property that some expression of a model binds, with those binds.
#[derive(Debug, Default)]
pub(crate) struct MaterialBinds {
    at_rest: Vec<MaterialValue>,
    binds: Vec<PropertyBind>,
}

/// One expression's effect on one material property.
#[derive(Debug)]
struct PropertyBind {
    expression: usize,
    /// An index into [`MaterialBinds::at_rest`].
    slot: usize,
    /// What the expression adds to the property at weight 1.
    change: Vec4,
}

/// A property's value while no expression is active, laid out as [`MaterialValue::value`] is.
pub(crate) fn property_at_rest(material: &Material, property: MaterialProperty) -> [f32; 4] {
    let toon = &material.mtoon;
    let opaque = |[r, g, b]: [f32; 3]| [r, g, b, 1.0];
    match property {
        MaterialProperty::BaseColor => material.base_color,
        MaterialProperty::Emissive => opaque(material.emissive),
        MaterialProperty::ShadeColor => opaque(toon.shade_color),
        MaterialProperty::MatcapColor => opaque(toon.matcap_color),
        MaterialProperty::RimColor => opaque(toon.rim_color),
        MaterialProperty::OutlineColor => opaque(toon.outline_color),
        MaterialProperty::UvTransform => match material.uv_transformed_textures().next() {
            Some((_, binding)) => scale_and_offset(binding),
            None => [1.0, 1.0, 0.0, 0.0],
        },
    }
}

fn scale_and_offset(binding: &TextureBinding) -> [f32; 4] {
    [binding.scale[0], binding.scale[1], binding.offset[0], binding.offset[1]]
}

/// The value of [`MaterialProperty::UvTransform`] that a bind asks for, in the host's space.
fn uv_target(bind: &UvBind, material: &Material, flips_v: bool) -> [f32; 4] {
    let mut binding = TextureBinding { scale: bind.scale, offset: bind.offset, ..TextureBinding::new(0) };
    if flips_v {
        // Flipping the offset needs the rotation, which a bind does not change. The material's rotation is already
        // flipped, so negating it gives the file's.
        let first_texture = material.uv_transformed_textures().next();
        binding.rotation = first_texture.map_or(0.0, |(_, flipped)| -flipped.rotation);
        binding.flip_v();
    }
    scale_and_offset(&binding)
}

impl MaterialBinds {
    /// Collects the expressions' binds, which are in glTF's space. `materials` are in the host's, where V may be
    /// flipped.
    pub fn new(expressions: &[Expression], materials: &[Material], flips_v: bool) -> Self {
        let mut tints = Self::default();
        let mut slots = HashMap::new();
        for (index, expression) in expressions.iter().enumerate() {
            let colors = expression.colors.iter().map(|bind| (bind.material, bind.target, bind.value));
            let uvs = expression.uvs.iter().map(|bind| {
                let target = uv_target(bind, &materials[bind.material as usize], flips_v);
                (bind.material, MaterialProperty::UvTransform, target)
            });
            for (material, property, mut target) in colors.chain(uvs) {
                let value = property_at_rest(&materials[material as usize], property);
                let slot = *slots.entry((material, property)).or_insert_with(|| {
                    tints.at_rest.push(MaterialValue { material, property, value });
                    tints.at_rest.len() - 1
                });
                let is_rgb = !matches!(property, MaterialProperty::BaseColor | MaterialProperty::UvTransform);
                if is_rgb {
                    target[3] = 1.0;
                }
                let change = Vec4::from(target) - Vec4::from(value);
                tints.binds.push(PropertyBind { expression: index, slot, change });
            }
        }
        tints
    }

    /// Replaces `out` with the value of every bound property at these weights.
    pub fn evaluate(&self, expression_weights: &[f32], out: &mut Vec<MaterialValue>) {
        out.clone_from(&self.at_rest);
        for &PropertyBind { expression, slot, change } in &self.binds {
            out[slot].value = (Vec4::from(out[slot].value) + change * expression_weights[expression]).into();
        }
    }
}
