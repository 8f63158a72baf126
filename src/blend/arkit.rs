//! ARKit's 52 face-tracking shapes, found among a model's expressions and morphs.

use std::collections::HashMap;

use super::blink_names::blink_morphs;
use super::brow_names::brow_morphs;
use super::expression::find_bound_expression;
use super::{Expression, Presets};
use crate::mesh::Morph;

/// The names of ARKit's shapes, in the alphabetical order in which their weights are given.
#[rustfmt::skip]
pub const ARKIT_SHAPES: [&str; 52] = [
    "browDownLeft", "browDownRight", "browInnerUp", "browOuterUpLeft", "browOuterUpRight", "cheekPuff",
    "cheekSquintLeft", "cheekSquintRight", "eyeBlinkLeft", "eyeBlinkRight", "eyeLookDownLeft", "eyeLookDownRight",
    "eyeLookInLeft", "eyeLookInRight", "eyeLookOutLeft", "eyeLookOutRight", "eyeLookUpLeft", "eyeLookUpRight",
    "eyeSquintLeft", "eyeSquintRight", "eyeWideLeft", "eyeWideRight", "jawForward", "jawLeft", "jawOpen", "jawRight",
    "mouthClose", "mouthDimpleLeft", "mouthDimpleRight", "mouthFrownLeft", "mouthFrownRight", "mouthFunnel",
    "mouthLeft", "mouthLowerDownLeft", "mouthLowerDownRight", "mouthPressLeft", "mouthPressRight", "mouthPucker",
    "mouthRight", "mouthRollLower", "mouthRollUpper", "mouthShrugLower", "mouthShrugUpper", "mouthSmileLeft",
    "mouthSmileRight", "mouthStretchLeft", "mouthStretchRight", "mouthUpperUpLeft", "mouthUpperUpRight",
    "noseSneerLeft", "noseSneerRight", "tongueOut",
];

/// Indices into [`ARKIT_SHAPES`]. Where a shape has two sides, the index is that of the left, and the right follows.
pub(crate) mod shape {
    pub const BROW_INNER_UP: usize = 2;
    /// `browInnerUp`, `browOuterUpLeft` and `browOuterUpRight`.
    pub const BROWS_UP: std::ops::Range<usize> = BROW_INNER_UP..BROW_INNER_UP + 3;
    pub const BLINK: usize = 8;
    pub const LOOK_DOWN: usize = 10;
    pub const LOOK_IN: usize = 12;
    pub const LOOK_OUT: usize = 14;
    pub const LOOK_UP: usize = 16;
    pub const JAW_OPEN: usize = 24;
    pub const FUNNEL: usize = 31;
    pub const PUCKER: usize = 37;
}

/// A morph that an ARKit shape drives.
#[derive(Debug)]
struct ShapeMorph {
    /// An index into [`ARKIT_SHAPES`].
    shape: usize,
    morph: u32,
    /// The morph's weight when the shape is at 1.
    weight: f32,
}

/// The morphs or the expression that each ARKit shape drives on one model.
#[derive(Debug)]
pub(crate) struct ArkitMap {
    morphs: Vec<ShapeMorph>,
    /// For each shape, the expression of the same name, which "perfect sync" avatars have. A shape that has an
    /// expression drives it in place of its morphs.
    expressions: [Option<usize>; 52],
    /// For each shape, whether it drives anything.
    is_present: [bool; 52],
}

/// Lowercases a morph's name, spells out its side and drops any prefix: `Face.eyeBlink_L` becomes `eyeblinkleft`.
fn normalize_name(name: &str) -> String {
    let mut name = name.to_ascii_lowercase();
    if let Some(stem) = name.strip_suffix("_l") {
        name = format!("{stem}left");
    } else if let Some(stem) = name.strip_suffix("_r") {
        name = format!("{stem}right");
    }
    name.rsplit(['.', '_', ' ', ':']).next().unwrap_or("").to_owned()
}

/// Finds the morphs that are named for ARKit's shapes. If none blinks or raises the brows, morphs that do so under
/// other common names stand in.
fn find_shape_morphs(expressions: &[Expression], morphs: &[Morph]) -> Vec<ShapeMorph> {
    let shapes_by_name: HashMap<String, usize> =
        ARKIT_SHAPES.into_iter().map(str::to_ascii_lowercase).zip(0..).collect();
    let mut found = Vec::new();
    for (morph, Morph { name, .. }) in Morph::usable(morphs) {
        if let Some(&shape) = shapes_by_name.get(&normalize_name(name)) {
            found.push(ShapeMorph { shape, morph, weight: 1.0 });
        }
    }

    let can_blink = found.iter().any(|entry| entry.shape == shape::BLINK)
        || Presets::new(expressions).blinks.iter().any(Option::is_some);
    if !can_blink {
        for (shape, eye_morphs) in (shape::BLINK..).zip(blink_morphs(morphs)) {
            found.extend(eye_morphs.into_iter().map(|(morph, weight)| ShapeMorph { shape, morph, weight }));
        }
    }

    let can_raise_brows = found.iter().any(|entry| shape::BROWS_UP.contains(&entry.shape));
    if !can_raise_brows {
        found.extend(brow_morphs(morphs).map(|morph| ShapeMorph { shape: shape::BROW_INNER_UP, morph, weight: 1.0 }));
    }
    found
}

impl ArkitMap {
    pub fn new(definitions: &[Expression], morphs: &[Morph]) -> Self {
        let morphs = find_shape_morphs(definitions, morphs);
        let expressions = ARKIT_SHAPES.map(|name| find_bound_expression(definitions, name));
        let is_present = std::array::from_fn(|shape| {
            expressions[shape].is_some() || morphs.iter().any(|entry| entry.shape == shape)
        });
        Self { morphs, expressions, is_present }
    }

    /// Whether the shape at this index drives anything.
    pub fn has(&self, shape: usize) -> bool {
        self.is_present[shape]
    }

    /// The morphs of the shape with this name.
    pub fn morphs_of(&self, name: &str) -> Vec<u32> {
        self.morphs.iter().filter(|entry| ARKIT_SHAPES[entry.shape] == name).map(|entry| entry.morph).collect()
    }

    /// Adds the shapes' weights to the weights of the expressions and morphs that they drive.
    pub fn add(&self, shape_weights: &[f32; 52], expression_weights: &mut [f32], morph_weights: &mut [f32]) {
        for (&expression, weight) in self.expressions.iter().zip(shape_weights) {
            if let Some(expression) = expression {
                expression_weights[expression] += weight;
            }
        }
        for &ShapeMorph { shape, morph, weight } in &self.morphs {
            if self.expressions[shape].is_none() {
                morph_weights[morph as usize] += weight * shape_weights[shape];
            }
        }
    }
}

#[test]
fn indices_name_their_shapes() {
    use shape::*;
    let names =
        [BLINK, LOOK_DOWN, LOOK_IN, LOOK_OUT, LOOK_UP, JAW_OPEN, FUNNEL, PUCKER].map(|shape| ARKIT_SHAPES[shape]);
    assert_eq!(
        names.join(" "),
        "eyeBlinkLeft eyeLookDownLeft eyeLookInLeft eyeLookOutLeft eyeLookUpLeft jawOpen mouthFunnel mouthPucker"
    );
    assert_eq!(ARKIT_SHAPES[BROWS_UP], ["browInnerUp", "browOuterUpLeft", "browOuterUpRight"]);
    assert!(ARKIT_SHAPES.is_sorted());
}
