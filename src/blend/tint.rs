//! What expressions do to materials.

use std::collections::HashMap;

use glam::Vec4;
use serde::{Deserialize, Serialize};

use super::Expression;
use crate::mesh::{Material, TextureBinding};

/// A part of a material that expressions can change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum MaterialProperty {
    /// Linear RGBA.
    BaseColor,
    /// Linear RGB, as are the colours below.
    Emissive,
    /// MToon's shade colour.
    ShadeColor,
    /// MToon's matcap colour.
    MatcapColor,
    /// MToon's rim colour.
    RimColor,
    /// MToon's outline colour.
    OutlineColor,
    /// The scale along U and V and then the offset, of every texture but the matcap.
    UvTransform,
}

/// The value that a part of a material has now.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MaterialValue {
    /// An index into the model's materials.
    pub material: u32,
    /// Which part.
    pub property: MaterialProperty,
    /// A colour that has no alpha ends with 1.
    pub value: [f32; 4],
}

/// Every property that some expression binds.
#[derive(Debug, Default)]
pub(crate) struct Tints {
    at_rest: Vec<MaterialValue>,
    /// An expression, a place in `at_rest`, and what it adds there at weight 1.
    binds: Vec<(usize, usize, Vec4)>,
}

pub(crate) fn property_at_rest(material: &Material, property: MaterialProperty) -> [f32; 4] {
    let (toon, opaque) = (&material.mtoon, |[r, g, b]: [f32; 3]| [r, g, b, 1.0]);
    match property {
        MaterialProperty::BaseColor => material.base_color,
        MaterialProperty::Emissive => opaque(material.emissive),
        MaterialProperty::ShadeColor => opaque(toon.shade_color),
        MaterialProperty::MatcapColor => opaque(toon.matcap_color),
        MaterialProperty::RimColor => opaque(toon.rim_color),
        MaterialProperty::OutlineColor => opaque(toon.outline_color),
        MaterialProperty::UvTransform => {
            let first = material.moving_textures().next();
            first.map_or([1.0, 1.0, 0.0, 0.0], |(_, own)| [own.scale[0], own.scale[1], own.offset[0], own.offset[1]])
        }
    }
}

impl Tints {
    /// The materials are in the host's space, where V may be flipped. Binds are always in glTF's.
    pub fn new(list: &[Expression], materials: &[Material], flips_v: bool) -> Self {
        let (mut tints, mut places) = (Self::default(), HashMap::new());
        for (index, expression) in list.iter().enumerate() {
            let colors = expression.colors.iter().map(|bind| (bind.material, bind.target, bind.value));
            let uvs = expression.uvs.iter().map(|bind| {
                let mut moved = TextureBinding { scale: bind.scale, offset: bind.offset, ..TextureBinding::new(0) };
                if flips_v {
                    // A flipped offset depends on the rotation, which the bind leaves as the file has it.
                    let first = materials[bind.material as usize].moving_textures().next();
                    moved.rotation = first.map_or(0.0, |(_, flipped)| -flipped.rotation);
                    moved.flip_v();
                }
                (
                    bind.material,
                    MaterialProperty::UvTransform,
                    [moved.scale[0], moved.scale[1], moved.offset[0], moved.offset[1]],
                )
            });
            for (material, property, mut target) in colors.chain(uvs) {
                let value = property_at_rest(&materials[material as usize], property);
                let place = *places.entry((material, property)).or_insert_with(|| {
                    tints.at_rest.push(MaterialValue { material, property, value });
                    tints.at_rest.len() - 1
                });
                if !matches!(property, MaterialProperty::BaseColor | MaterialProperty::UvTransform) {
                    target[3] = 1.0;
                }
                tints.binds.push((index, place, Vec4::from(target) - Vec4::from(value)));
            }
        }
        tints
    }

    pub fn evaluate(&self, expression_weights: &[f32], out: &mut Vec<MaterialValue>) {
        out.clone_from(&self.at_rest);
        for &(expression, place, change) in &self.binds {
            out[place].value = (Vec4::from(out[place].value) + change * expression_weights[expression]).into();
        }
    }
}
