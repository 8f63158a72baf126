//! VRM expressions: named mixes of morphs and material changes, which can override speech, blinks and gaze.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::MaterialProperty;
use crate::error::{Result, ensure};
use crate::math::{are_bounded, saturate};
use crate::mesh::Morph;

/// What an active expression does to the mouth, blink or gaze presets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Override {
    #[default]
    None,
    /// Turns the presets off while the expression has any weight.
    Block,
    /// Scales the presets by one minus the expression's weight.
    Blend,
}

/// A morph's weight when the expression is at weight 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct MorphBind {
    pub morph: u32,
    pub weight: f32,
}

/// A material's colour, in linear RGBA, when the expression is at weight 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ColorBind {
    pub material: u32,
    pub target: MaterialProperty,
    pub value: [f32; 4],
}

/// A material's texture transform when the expression is at weight 1, with glTF's UV origin.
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
    /// Whether the expression is fully on above weight 0.5, and off otherwise.
    pub is_binary: bool,
    /// What the expression does to the mouth, blink and gaze presets, in that order.
    pub(crate) overrides: [Override; 3],
    pub(crate) morphs: Vec<MorphBind>,
    pub(crate) colors: Vec<ColorBind>,
    pub(crate) uvs: Vec<UvBind>,
}

/// The names of the presets that each of [`Expression::overrides`] acts on.
const PRESET_GROUPS: [&[&str]; 3] = [&VOWEL_PRESETS, &BLINK_PRESETS, &LOOK_PRESETS];
const VOWEL_PRESETS: [&str; 5] = ["aa", "ih", "ou", "ee", "oh"];
const BLINK_PRESETS: [&str; 3] = ["blink", "blinkLeft", "blinkRight"];
const LOOK_PRESETS: [&str; 4] = ["lookUp", "lookDown", "lookLeft", "lookRight"];

impl Expression {
    pub(crate) fn validate(&self, morph_count: usize, material_count: usize) -> Result<()> {
        let name = &self.name;
        let has_material = |material: u32| (material as usize) < material_count;
        let are_morphs_valid =
            self.morphs.iter().all(|bind| (bind.morph as usize) < morph_count && are_bounded(&[bind.weight]));
        let are_colors_valid = self.colors.iter().all(|bind| has_material(bind.material) && are_bounded(&bind.value));
        let are_uvs_valid = self
            .uvs
            .iter()
            .all(|bind| has_material(bind.material) && are_bounded(&bind.scale) && are_bounded(&bind.offset));
        ensure!(
            are_morphs_valid && are_colors_valid && are_uvs_valid,
            InvalidData,
            "expression {name:?} binds something absent, or a NaN or huge value"
        );
        Ok(())
    }

    /// Makes an expression for each distinct morph name, up to `max_count`, for a model that declares no expressions.
    pub(crate) fn from_morph_names(morphs: &[Morph], max_count: usize) -> Vec<Self> {
        let mut expressions = Vec::<Self>::new();
        let mut index_by_name = HashMap::new();
        for (morph, Morph { name, .. }) in (0..).zip(morphs) {
            // A morph that the file leaves unnamed is named by its index, and gets no expression.
            if name.chars().all(|c| c.is_ascii_digit()) {
                continue;
            }
            let index = *index_by_name.entry(name).or_insert(expressions.len());
            if index == expressions.len() && index < max_count {
                expressions.push(Self { name: name.clone(), ..Self::default() });
            }
            if let Some(expression) = expressions.get_mut(index) {
                expression.morphs.push(MorphBind { morph, weight: 1.0 });
            }
        }
        expressions
    }

    pub(crate) fn bind_count(&self) -> usize {
        self.morphs.len() + self.colors.len() + self.uvs.len()
    }

    /// The weight at which the binds apply, before any override: clamped to 0..=1, or 0 or 1 if the expression is
    /// binary.
    fn strength(&self, weight: f32) -> f32 {
        if self.is_binary { f32::from(u8::from(weight > 0.5)) } else { saturate(weight) }
    }
}

/// The index of the first expression that has this name, ignoring case, and binds something.
pub(super) fn find_bound_expression(expressions: &[Expression], name: &str) -> Option<usize> {
    expressions.iter().position(|expression| expression.name.eq_ignore_ascii_case(name) && expression.bind_count() > 0)
}

/// The indices of VRM's presets among a model's expressions, found once so that a frame compares no names.
///
/// A preset that binds nothing counts as absent.
#[derive(Debug)]
pub(crate) struct Presets {
    /// For each expression, the index in [`PRESET_GROUPS`] of the group that it belongs to.
    groups: Vec<Option<usize>>,
    /// The expression for each of [`VOWEL_PRESETS`].
    pub vowels: [Option<usize>; 5],
    /// The expression for each of [`BLINK_PRESETS`].
    pub blinks: [Option<usize>; 3],
    /// The expression for each of [`LOOK_PRESETS`].
    pub looks: [Option<usize>; 4],
}

impl Presets {
    pub fn new(expressions: &[Expression]) -> Self {
        let group_of = |expression: &Expression| {
            PRESET_GROUPS.iter().position(|names| names.iter().any(|name| name.eq_ignore_ascii_case(&expression.name)))
        };
        let find = |name: &str| find_bound_expression(expressions, name);
        Self {
            groups: expressions.iter().map(group_of).collect(),
            vowels: VOWEL_PRESETS.map(find),
            blinks: BLINK_PRESETS.map(find),
            looks: LOOK_PRESETS.map(find),
        }
    }

    /// Applies the overrides to `weights`, and then adds each expression's morph binds to `morph_weights`.
    ///
    /// `expressions` is the list that [`Self::new`] was given, and `weights` has an entry for each. Returns the
    /// fractions of speech, blinks and gaze that the overrides allow, from 0 to 1.
    pub fn apply(&self, expressions: &[Expression], weights: &mut [f32], morph_weights: &mut [f32]) -> [f32; 3] {
        let allowed_by_group = self.allowed_fractions(expressions, weights);
        for ((expression, weight), &group) in expressions.iter().zip(weights).zip(&self.groups) {
            if *weight == 0.0 {
                continue;
            }
            let allowed = group.map_or(1.0, |group| allowed_by_group[group]);
            // A binary expression cannot be partly on, so any override turns it off.
            let strength =
                if expression.is_binary && allowed < 1.0 { 0.0 } else { expression.strength(*weight) * allowed };
            *weight = strength;
            if strength > 0.0 {
                for bind in &expression.morphs {
                    morph_weights[bind.morph as usize] += bind.weight * strength;
                }
            }
        }
        allowed_by_group
    }

    /// For each of [`PRESET_GROUPS`], the fraction from 0 to 1 that the active expressions' overrides leave.
    #[inline]
    fn allowed_fractions(&self, expressions: &[Expression], weights: &[f32]) -> [f32; 3] {
        let mut allowed = [1.0_f32; 3];
        for ((expression, &weight), &expression_group) in expressions.iter().zip(weights).zip(&self.groups) {
            if weight > 0.0 {
                let strength = expression.strength(weight);
                for (group, kind) in expression.overrides.iter().enumerate() {
                    allowed[group] -= match kind {
                        // A preset does not override the group that it belongs to.
                        _ if Some(group) == expression_group => 0.0,
                        Override::Block if strength > 0.0 => 1.0,
                        Override::Blend => strength,
                        _ => 0.0,
                    };
                }
            }
        }
        allowed.map(saturate)
    }
}

/// Adds each amount to the weight of the matching expression, skipping the expressions that the model lacks.
pub(crate) fn add_weights<const N: usize>(weights: &mut [f32], expressions: [Option<usize>; N], amounts: [f32; N]) {
    for (expression, amount) in expressions.into_iter().zip(amounts) {
        if let Some(expression) = expression {
            weights[expression] += amount;
        }
    }
}
