//! VRM expressions: named mixes of morphs, some of which hold others back.

use std::array::from_fn;
use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::MaterialProperty;
use crate::error::{Result, ensure};
use crate::math::{bounded, saturate};
use crate::mesh::Morph;

/// What an active expression does to the mouth, blink or gaze presets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Override {
    #[default]
    None,
    Block,
    Blend,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct MorphBind {
    pub morph: u32,
    pub weight: f32,
}

/// A material's colour at weight 1. Linear RGBA.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ColorBind {
    pub material: u32,
    pub target: MaterialProperty,
    pub value: [f32; 4],
}

/// A material's texture transform at weight 1, with glTF's UV origin.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct UvBind {
    pub material: u32,
    pub scale: [f32; 2],
    pub offset: [f32; 2],
}

/// A face that the avatar can make.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Expression {
    /// A VRM 1.0 preset such as `happy` or `aa`, or a custom name as its author wrote it.
    pub name: String,
    /// Whether it is fully on above weight 0.5, and off otherwise.
    pub is_binary: bool,
    /// For the mouth, blink and gaze presets.
    pub(crate) overrides: [Override; 3],
    pub(crate) morphs: Vec<MorphBind>,
    pub(crate) colors: Vec<ColorBind>,
    pub(crate) uvs: Vec<UvBind>,
}

/// The presets that each of [`Expression::overrides`] holds back.
const GROUPS: [&[&str]; 3] = [
    &["aa", "ih", "ou", "ee", "oh"],
    &["blink", "blinkLeft", "blinkRight"],
    &["lookUp", "lookDown", "lookLeft", "lookRight"],
];

impl Expression {
    pub(crate) fn validate(&self, morphs: usize, materials: usize) -> Result<()> {
        let name = &self.name;
        let morphs_exist = self.morphs.iter().all(|bind| (bind.morph as usize) < morphs && bounded(&[bind.weight]));
        let colors = self.colors.iter().all(|bind| (bind.material as usize) < materials && bounded(&bind.value));
        let uvs = self
            .uvs
            .iter()
            .all(|bind| (bind.material as usize) < materials && bounded(&bind.scale) && bounded(&bind.offset));
        ensure!(
            morphs_exist && colors && uvs,
            InvalidData,
            "expression {name:?} binds something absent, or a NaN or huge value"
        );
        Ok(())
    }

    /// For a model that declares no expressions: one for each name that its morphs have, up to `most`.
    pub(crate) fn from_morph_names(morphs: &[Morph], most: usize) -> Vec<Self> {
        let (mut places, mut expressions) = (HashMap::new(), Vec::<Self>::new());
        // A morph with no name of its own has its index as one.
        for (morph, Morph { name, .. }) in
            (0..).zip(morphs).filter(|entry| entry.1.name.contains(|c: char| !c.is_ascii_digit()))
        {
            let place = *places.entry(name).or_insert(expressions.len());
            if place == expressions.len() && place < most {
                expressions.push(Self { name: name.clone(), ..Self::default() });
            }
            expressions.get_mut(place).into_iter().for_each(|own| own.morphs.push(MorphBind { morph, weight: 1.0 }));
        }
        expressions
    }

    pub(crate) fn bind_count(&self) -> usize {
        self.morphs.len() + self.colors.len() + self.uvs.len()
    }

    fn strength(&self, weight: f32) -> f32 {
        if self.is_binary { f32::from(u8::from(weight > 0.5)) } else { saturate(weight) }
    }
}

/// The presets among a model's expressions, found once, so that a frame uses only indices.
#[derive(Debug)]
pub(crate) struct Presets {
    /// The entry of [`GROUPS`] that each belongs to.
    groups: Vec<Option<usize>>,
    /// Each group's expressions, in its order. One that moves nothing counts as absent.
    pub vowels: [Option<usize>; 5],
    pub blinks: [Option<usize>; 3],
    pub looks: [Option<usize>; 4],
}

impl Presets {
    pub fn new(list: &[Expression]) -> Self {
        let group = |expression: &Expression| {
            GROUPS.iter().position(|names| names.iter().any(|name| name.eq_ignore_ascii_case(&expression.name)))
        };
        let find = |group: usize, member: usize| {
            list.iter().position(|own| own.name.eq_ignore_ascii_case(GROUPS[group][member]) && own.bind_count() > 0)
        };
        Self {
            groups: list.iter().map(group).collect(),
            vowels: from_fn(|member| find(0, member)),
            blinks: from_fn(|member| find(1, member)),
            looks: from_fn(|member| find(2, member)),
        }
    }

    /// Adds the same list's expressions, at one weight each, to the morph weights. Leaves the weights as they took effect.
    ///
    /// Returns the fractions of speech, blinks and gaze that their overrides allow.
    pub fn apply(&self, list: &[Expression], weights: &mut [f32], morph_weights: &mut [f32]) -> [f32; 3] {
        let mut allowed = [1.0_f32; 3];
        for ((expression, &weight), &own_group) in
            list.iter().zip(&*weights).zip(&self.groups).filter(|entry| *entry.0.1 > 0.0)
        {
            let strength = expression.strength(weight);
            for (group, kind) in expression.overrides.iter().enumerate().filter(|entry| Some(entry.0) != own_group) {
                allowed[group] -= match kind {
                    Override::Block if strength > 0.0 => 1.0,
                    Override::Blend => strength,
                    _ => 0.0,
                };
            }
        }
        for ((expression, weight), &group) in
            list.iter().zip(weights).zip(&self.groups).filter(|entry| *entry.0.1 != 0.0)
        {
            let allowed = group.map_or(1.0, |group| saturate(allowed[group]));
            let strength =
                if expression.is_binary && allowed < 1.0 { 0.0 } else { expression.strength(*weight) * allowed };
            *weight = strength;
            if strength > 0.0 {
                expression.morphs.iter().for_each(|bind| morph_weights[bind.morph as usize] += bind.weight * strength);
            }
        }
        allowed.map(saturate)
    }
}

/// Adds to each of these expressions that the model has.
pub(crate) fn add_weights<const N: usize>(weights: &mut [f32], expressions: [Option<usize>; N], amounts: [f32; N]) {
    for (expression, amount) in expressions.into_iter().zip(amounts) {
        if let Some(expression) = expression {
            weights[expression] += amount;
        }
    }
}
