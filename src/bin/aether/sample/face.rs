//! Models the eyes, brows, cheeks and mouth as flat patches, layered just off the skin.
//!
//! A morph target is the same patches, built from another [`FacePose`]. Lengths here are in millimetres, and positions
//! are relative to the head's centre.

use std::f32::consts::PI;

use glam::Vec2;

use super::head::on_face;
use super::paint::Paint;
use super::skeleton::{SIDES, Skeleton};
use super::surface::{SkinWeights, Surface};

/// The settings that shape the face.
#[derive(Clone, Copy)]
pub struct FacePose {
    mouth_half_width: f32,
    /// How far each lip is from the line of the closed mouth.
    upper_lip: f32,
    lower_lip: f32,
    /// How far the mouth's corners are raised.
    smile: f32,
    /// How much of the upper teeth, the lower teeth and the tongue shows.
    teeth: [f32; 2],
    tongue: f32,
    /// How far the left and the right eye are closed, from 0 to 1.
    closed: [f32; 2],
    /// How far the middle of a closed eye is above its corners.
    lid_arch: f32,
    eye_scale: f32,
    brow_lift: f32,
    /// How far the inner end of a brow is above the outer.
    brow_tilt: f32,
}

pub const NEUTRAL: FacePose = FacePose {
    mouth_half_width: 20.0,
    upper_lip: 0.0,
    lower_lip: 0.0,
    smile: 7.0,
    teeth: [0.0; 2],
    tongue: 0.0,
    closed: [0.0; 2],
    lid_arch: -9.0,
    eye_scale: 1.0,
    brow_lift: 0.0,
    brow_tilt: 2.0,
};

/// The neutral face with another mouth.
const fn mouth(
    mouth_half_width: f32,
    [upper_lip, lower_lip]: [f32; 2],
    smile: f32,
    teeth: [f32; 2],
    tongue: f32,
) -> FacePose {
    FacePose { mouth_half_width, upper_lip, lower_lip, smile, teeth, tongue, ..NEUTRAL }
}

/// Every morph target's name and pose.
pub const MORPHS: [(&str, FacePose); 23] = [
    ("viseme_sil", mouth(20.0, [0.0, 0.0], 6.0, [0.0, 0.0], 0.0)),
    ("viseme_PP", mouth(15.0, [0.5, 0.5], 0.5, [0.0, 0.0], 0.0)),
    ("viseme_FF", mouth(21.0, [5.0, 1.0], 2.0, [6.0, 0.0], 0.0)),
    ("viseme_TH", mouth(20.0, [5.0, 8.0], 3.0, [4.0, 0.0], 9.0)),
    ("viseme_DD", mouth(22.0, [5.0, 9.0], 4.0, [4.0, 3.0], 6.0)),
    ("viseme_kk", mouth(22.0, [5.0, 13.0], 4.0, [3.5, 2.0], 5.0)),
    ("viseme_CH", mouth(17.0, [8.0, 8.0], 0.0, [7.0, 7.0], 0.0)),
    ("viseme_SS", mouth(26.0, [5.0, 6.0], 5.0, [5.0, 5.0], 0.0)),
    ("viseme_nn", mouth(21.0, [4.0, 7.0], 4.0, [3.0, 0.0], 5.0)),
    ("viseme_RR", mouth(15.0, [6.0, 7.0], 1.0, [3.5, 2.0], 0.0)),
    ("viseme_aa", mouth(23.0, [7.0, 27.0], 5.0, [5.0, 0.0], 12.0)),
    ("viseme_E", mouth(27.0, [5.0, 16.0], 6.0, [5.0, 0.0], 7.0)),
    ("viseme_ih", mouth(28.0, [4.0, 9.0], 7.0, [5.0, 2.5], 0.0)),
    ("viseme_oh", mouth(15.0, [12.0, 20.0], 0.0, [2.5, 0.0], 8.0)),
    ("viseme_ou", mouth(9.0, [7.0, 10.0], 0.0, [0.0, 0.0], 3.0)),
    ("blinkLeft", FacePose { closed: [1.0, 0.0], ..NEUTRAL }),
    ("blinkRight", FacePose { closed: [0.0, 1.0], ..NEUTRAL }),
    (
        "happy",
        FacePose {
            closed: [1.0; 2],
            lid_arch: 13.0,
            brow_lift: 3.0,
            ..mouth(29.0, [0.0, 20.0], 10.0, [4.5, 0.0], 9.0)
        },
    ),
    (
        "angry",
        FacePose {
            eye_scale: 0.88,
            brow_lift: -10.0,
            brow_tilt: -15.0,
            ..mouth(16.0, [0.0, 0.0], -6.0, [0.0, 0.0], 0.0)
        },
    ),
    (
        "sad",
        FacePose {
            closed: [0.18; 2],
            brow_lift: -3.0,
            brow_tilt: 15.0,
            ..mouth(15.0, [0.0, 0.0], -8.0, [0.0, 0.0], 0.0)
        },
    ),
    (
        "relaxed",
        FacePose {
            closed: [0.5; 2],
            brow_lift: -4.0,
            brow_tilt: 6.0,
            ..mouth(24.0, [0.0, 0.0], 10.0, [0.0, 0.0], 0.0)
        },
    ),
    (
        "surprised",
        FacePose { eye_scale: 1.16, brow_lift: 7.0, brow_tilt: 5.0, ..mouth(11.0, [9.0, 15.0], 0.0, [0.0, 0.0], 5.0) },
    ),
    ("browsUp", FacePose { brow_lift: 14.0, brow_tilt: 5.0, ..NEUTRAL }),
];

/// The distance between layers. Layer 0 is half of this off the skin.
const LAYER_SPACING: f32 = 0.9;

/// Half the thickness of the line that a closed mouth makes.
const LIP_LINE: f32 = 1.5;
/// The left eye's centre.
const LEFT_EYE: Vec2 = Vec2::new(66.0, -16.0);
const MOUTH_HEIGHT: f32 = -76.0;

/// Adds a patch that lies between a top and a bottom edge.
///
/// `edges(across, bulge)` returns the x, top y and bottom y of a column. `across` runs from -1 to 1, and `bulge` is the
/// height of the unit circle there, which gives a patch its round outline.
fn patch(
    surface: &mut Surface,
    paint: Paint,
    layer: f32,
    quads: [usize; 2],
    weights: SkinWeights<'_>,
    edges: impl Fn(f32, f32) -> [f32; 3],
) {
    surface.grid(paint, quads, false, weights, |u, v| {
        let [x, top, bottom] = edges(-(u * PI).cos(), (u * PI).sin());
        on_face(x / 1000.0, (top + (bottom - top) * v) / 1000.0, (layer + 0.5) * LAYER_SPACING / 1000.0)
    });
}

impl FacePose {
    /// Builds the face's mesh. Every pose gives the same vertices in the same order.
    pub fn build(&self, skeleton: &Skeleton) -> Surface {
        let mut surface = Surface::default();
        let head = skeleton.rigid_weights("head");
        for ((side, sign), closed) in SIDES.into_iter().zip(self.closed) {
            self.eye(&mut surface, &skeleton.rigid_weights(&format!("{side}Eye")), sign, closed);
            patch(&mut surface, Paint::Blush, 0.0, [8, 2], &head, |across, bulge| {
                [sign * 100.0 + 19.0 * across, -60.0 + 10.0 * bulge, -60.0 - 10.0 * bulge]
            });
            patch(&mut surface, Paint::Brow, 1.0, [8, 1], &head, |across, bulge| {
                let middle = 30.0 + self.brow_lift + 4.0 * bulge * bulge - 0.5 * self.brow_tilt * across * sign;
                [sign * LEFT_EYE.x + 20.0 * across, middle + 2.4 * bulge, middle - 2.4 * bulge]
            });
        }
        self.mouth(&mut surface, &head);
        surface
    }

    fn eye(&self, surface: &mut Surface, weights: SkinWeights<'_>, sign: f32, closed: f32) {
        let radii = Vec2::new(22.0, 29.0) * self.eye_scale;
        // An oval's centre and half size are in the eye's radii. As the eye closes, the oval flattens onto the curve of
        // the lid, keeping `closed_half_height`. Only the outline keeps any, so it becomes the line of the closed eye.
        let mut oval =
            |paint: Paint, layer: f32, quads: [usize; 2], centre: Vec2, half_size: Vec2, closed_half_height: f32| {
                patch(surface, paint, layer, quads, weights, |across, bulge| {
                    let x = centre.x + half_size.x * across;
                    let lid = self.lid_arch * (0.6 - x * x) - 4.0;
                    let [top, bottom] = [bulge, -bulge].map(|edge| {
                        (centre.y + half_size.y * edge) * radii.y * (1.0 - closed)
                            + (lid + closed_half_height * edge) * closed
                    });
                    [sign * LEFT_EYE.x + x * radii.x * (1.0 + 0.12 * closed), LEFT_EYE.y + top, LEFT_EYE.y + bottom]
                });
            };
        // The outline, the iris, the pupil and two highlights.
        oval(Paint::Ink, 1.0, [14, 4], Vec2::ZERO, Vec2::ONE, 3.0);
        oval(Paint::Iris, 2.0, [12, 4], Vec2::new(0.0, -0.06), Vec2::splat(0.8), 0.0);
        oval(Paint::Ink, 3.0, [8, 2], Vec2::new(0.0, 0.04), Vec2::splat(0.44), 0.0);
        oval(Paint::White, 4.0, [8, 1], Vec2::new(0.3, 0.4), Vec2::new(0.33, 0.27), 0.0);
        oval(Paint::White, 4.0, [5, 1], Vec2::new(-0.36, -0.36), Vec2::new(0.14, 0.11), 0.0);
    }

    fn mouth(&self, surface: &mut Surface, weights: SkinWeights<'_>) {
        // The x, top y and bottom y of the mouth's opening, widened by `line` at the top and at the bottom.
        let lips = |across: f32, line: f32| {
            let middle = MOUTH_HEIGHT + self.smile * (across * across - 0.4);
            let bulge = (1.0 - across * across).max(0.0).sqrt();
            [
                self.mouth_half_width * across,
                middle + (self.upper_lip + line) * bulge,
                middle - (self.lower_lip + line) * bulge,
            ]
        };
        // The opening, the tongue, the upper teeth and the lower teeth.
        patch(surface, Paint::Mouth, 1.0, [14, 3], weights, |across, _| lips(across, LIP_LINE));
        patch(surface, Paint::Tongue, 2.0, [8, 2], weights, |across, bulge| {
            let [x, top, bottom] = lips(0.7 * across, 0.0);
            [x, top.min(bottom + self.tongue * bulge), bottom]
        });
        patch(surface, Paint::White, 3.0, [10, 1], weights, |across, bulge| {
            let [x, top, bottom] = lips(0.85 * across, 0.0);
            [x, top, bottom.max(top - self.teeth[0] * bulge.sqrt().max(0.0))]
        });
        patch(surface, Paint::White, 3.0, [10, 1], weights, |across, bulge| {
            let [x, top, bottom] = lips(0.8 * across, 0.0);
            [x, top.min(bottom + self.teeth[1] * bulge), bottom]
        });
    }
}
