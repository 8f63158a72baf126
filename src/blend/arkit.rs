//! ARKit's 52 face-tracking shapes, found among a model's expressions and morphs.

use std::collections::HashMap;

use super::blink_names::blink_morphs;
use super::brow_names::brow_morphs;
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

/// Places in that list. Where there is a left and a right, the right is the next.
pub(crate) mod shape {
    pub const BROW_INNER_UP: usize = 2;
    /// The inner and both outer ones.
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

/// What each shape moves on one model.
#[derive(Debug)]
pub(crate) struct ArkitMap {
    /// `(shape, morph, weight)`.
    morphs: Vec<(usize, u32, f32)>,
    /// An expression of a shape's name, as "perfect sync" avatars have, is used in place of its morphs.
    expressions: [Option<usize>; 52],
    present: [bool; 52],
}

/// `Face.eyeBlink_L` becomes `eyeblinkleft`.
fn plain(name: &str) -> String {
    let name = name.to_ascii_lowercase();
    let sided = [("_l", "left"), ("_r", "right")]
        .into_iter()
        .find_map(|(short, long)| Some(name.strip_suffix(short)?.to_owned() + long));
    sided.as_deref().unwrap_or(&name).rsplit(['.', '_', ' ', ':']).next().unwrap_or("").to_owned()
}

impl ArkitMap {
    pub fn new(list: &[Expression], morphs: &[Morph]) -> Self {
        let shapes: HashMap<String, usize> = ARKIT_SHAPES.into_iter().map(str::to_ascii_lowercase).zip(0..).collect();
        let named = Morph::usable(morphs);
        let mut found: Vec<_> =
            named.filter_map(|(index, morph)| Some((*shapes.get(&plain(&morph.name))?, index, 1.0))).collect();
        let blinks_otherwise =
            found.iter().any(|entry| entry.0 == shape::BLINK) || Presets::new(list).blinks.iter().any(Option::is_some);
        if !blinks_otherwise {
            for (shape, morphs) in (shape::BLINK..).zip(blink_morphs(morphs)) {
                found.extend(morphs.into_iter().map(|(morph, weight)| (shape, morph, weight)));
            }
        }
        if !found.iter().any(|entry| shape::BROWS_UP.contains(&entry.0)) {
            found.extend(brow_morphs(morphs).map(|morph| (shape::BROW_INNER_UP, morph, 1.0)));
        }
        let morphs = found;
        let expressions = ARKIT_SHAPES
            .map(|name| list.iter().position(|own| own.name.eq_ignore_ascii_case(name) && own.bind_count() > 0));
        let present =
            std::array::from_fn(|shape| expressions[shape].is_some() || morphs.iter().any(|entry| entry.0 == shape));
        Self { morphs, expressions, present }
    }

    pub fn has(&self, shape: usize) -> bool {
        self.present[shape]
    }

    /// The morphs of the shape with this name.
    pub fn morphs_of(&self, name: &str) -> Vec<u32> {
        self.morphs.iter().filter(|entry| ARKIT_SHAPES[entry.0] == name).map(|entry| entry.1).collect()
    }

    pub fn add(&self, weights: &[f32; 52], expressions: &mut [f32], morphs: &mut [f32]) {
        for (expression, weight) in self.expressions.iter().zip(weights) {
            expression.iter().for_each(|&expression| expressions[expression] += weight);
        }
        for &(shape, morph, weight) in self.morphs.iter().filter(|entry| self.expressions[entry.0].is_none()) {
            morphs[morph as usize] += weight * weights[shape];
        }
    }
}

#[test]
fn places_name_their_shapes() {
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
