//! How gaze and blinks reach a model: through eye bones, VRM's expressions or ARKit's shapes.

use glam::{Quat, Vec2};

use super::arkit::{ArkitMap, shape};
use super::expression::{Presets, add_weights};
use super::gaze::{LookAt, MAX_HUMAN_GAZE};
use crate::math::saturate;
use crate::skeleton::Side;

/// Where the eyes are to look.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct EyeAngles {
    /// Radians to the left and down, for the left eye and the right.
    pub angles: [Vec2; 2],
    /// Whether the angles are measured from the T-pose. If not, they are only a saccade, which is added to whatever
    /// rotation a clip has given the eye bones.
    pub is_aimed: bool,
}

impl EyeAngles {
    /// Adds a saccade to the gaze angles in `aim`. Returns `None` if there is neither an aim nor a saccade.
    pub fn new(aim: Option<[Vec2; 2]>, saccade: Vec2) -> Option<Self> {
        let angles = aim.unwrap_or_default().map(|angles| angles + saccade);
        (aim.is_some() || saccade != Vec2::ZERO).then_some(Self { angles, is_aimed: aim.is_some() })
    }
}

/// The bones, expressions and shapes that a model looks and blinks with, found once at load.
#[derive(Debug)]
pub(crate) struct EyeRig {
    look_at: LookAt,
    /// Whether the left eye and the right each have a bone.
    has_bones: [bool; 2],
    /// The indices of `lookUp`, `lookDown`, `lookLeft` and `lookRight`.
    look_expressions: [Option<usize>; 4],
    /// The indices of `blink`, `blinkLeft` and `blinkRight`.
    blink_expressions: [Option<usize>; 3],
    has_look_shapes: bool,
    has_blink_shapes: bool,
    /// Whether the gaze drives any expression or morph.
    pub looks_by_weights: bool,
}

/// The left eye's ARKit gaze shapes. Adding 1 gives the right eye's.
const LOOK_SHAPES: [usize; 4] = [shape::LOOK_OUT, shape::LOOK_IN, shape::LOOK_DOWN, shape::LOOK_UP];

impl EyeRig {
    pub fn new(look_at: LookAt, has_bones: [bool; 2], presets: &Presets, arkit: &ArkitMap) -> Self {
        let looks_by_shapes = |side: usize| !has_bones[side] && LOOK_SHAPES.iter().any(|shape| arkit.has(shape + side));
        Self {
            look_at,
            has_bones,
            look_expressions: presets.looks,
            blink_expressions: presets.blinks,
            has_look_shapes: arkit.has(shape::LOOK_OUT),
            has_blink_shapes: arkit.has(shape::BLINK),
            looks_by_weights: look_at.by_expression || looks_by_shapes(0) || looks_by_shapes(1),
        }
    }

    /// What [`Self::add_blink`] moves, in words.
    #[cfg(feature = "cli")]
    pub fn means_of_blinking(&self) -> Option<&'static str> {
        match self.blink_expressions {
            [Some(_), ..] | [_, Some(_), Some(_)] => Some("expressions"),
            _ => self.has_blink_shapes.then_some("morphs"),
        }
    }

    /// What a gaze moves, in words.
    #[cfg(feature = "cli")]
    pub fn means_of_looking(&self) -> Option<&'static str> {
        if self.look_at.by_expression {
            self.look_expressions.iter().any(Option::is_some).then_some("expressions")
        } else if self.has_bones.contains(&true) {
            Some("eye bones")
        } else {
            self.looks_by_weights.then_some("ARKit shapes")
        }
    }

    /// Converts tracked ARKit shapes to each eye's gaze angles. Returns `None` if the model has those shapes, and so
    /// can show them directly.
    pub fn tracked_aim(&self, shapes: &[f32; 52]) -> Option<[Vec2; 2]> {
        let angles = |side: Side| {
            let [outward, inward, down, up] = LOOK_SHAPES.map(|shape| shapes[shape + side as usize]);
            Vec2::new((outward - inward) * side.sign(), down - up) * MAX_HUMAN_GAZE
        };
        (!self.has_look_shapes).then(|| Side::BOTH.map(angles))
    }

    /// An eye bone's rotation in the head's axes, if the model looks with that bone.
    pub fn bone_rotation(&self, look: &EyeAngles, side: Side) -> Option<Quat> {
        let uses_bone = !self.look_at.by_expression && self.has_bones[side as usize];
        uses_bone.then(|| self.look_at.eye_rotation(side, look.angles[side as usize]))
    }

    /// Adds the gaze to the weights of the look expressions, or else writes it over ARKit's gaze shapes.
    pub fn add_look(&self, look: &EyeAngles, expressions: &mut [f32], shapes: &mut [f32; 52]) {
        if self.look_at.by_expression {
            let weights = self.look_at.expression_weights(look.angles[0].midpoint(look.angles[1]));
            return add_weights(expressions, self.look_expressions, weights);
        }
        for (side, angles) in Side::BOTH.into_iter().zip(look.angles) {
            let outward = angles.x * side.sign();
            for (shape, angle) in LOOK_SHAPES.into_iter().zip([outward, -outward, angles.y, -angles.y]) {
                // An eye that has a bone gets no shapes, which would rotate it a second time.
                shapes[shape + side as usize] =
                    if self.has_bones[side as usize] { 0.0 } else { saturate(angle / MAX_HUMAN_GAZE) };
            }
        }
    }

    /// Closes the lids, through the blink expressions or else ARKit's blink shapes.
    ///
    /// `automatic` is the weight of an idle blink. It is `None` if the face is tracked, and the weights then come from
    /// `shapes`.
    pub fn add_blink(&self, automatic: Option<f32>, expressions: &mut [f32], shapes: &mut [f32; 52]) {
        let lids = match automatic {
            None if self.has_blink_shapes => return,
            None => [shapes[shape::BLINK], shapes[shape::BLINK + 1]],
            Some(blink) => {
                // Lids that the host has closed must not close twice.
                let already_closed =
                    self.blink_expressions.iter().flatten().map(|&index| expressions[index]).fold(0.0, f32::max);
                [blink * saturate(1.0 - already_closed); 2]
            }
        };
        let [both, left, right] = self.blink_expressions;
        if left.is_some() && right.is_some() && (both.is_none() || lids[0] != lids[1]) {
            add_weights(expressions, [left, right], lids);
        } else if both.is_some() {
            add_weights(expressions, [both], [lids[0].min(lids[1])]);
        } else {
            shapes[shape::BLINK..][..2].copy_from_slice(&lids);
        }
    }
}
