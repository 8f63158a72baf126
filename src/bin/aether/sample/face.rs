//! Eyes, brows and mouth, drawn just off the skin. A morph target is the same drawing with other settings.

use std::f32::consts::PI;

use glam::Vec2;

use super::head::on_face;
use super::paint::Paint;
use super::shape::{Rigging, Shape};
use super::skeleton::{SIDES, Skeleton};

/// Lengths are millimetres.
#[derive(Clone, Copy)]
pub struct Face {
    half_width: f32,
    /// How far each lip is from the line of the closed mouth.
    upper: f32,
    lower: f32,
    /// How far the corners are raised.
    smile: f32,
    /// How much of the upper teeth, the lower teeth and the tongue shows.
    teeth: [f32; 2],
    tongue: f32,
    /// For the left and the right eye, from 0 to 1.
    closed: [f32; 2],
    /// How far the middle of a closed eye is above its corners.
    lid_arch: f32,
    eye_size: f32,
    brow_lift: f32,
    /// How far the inner end of a brow is above the outer.
    brow_tilt: f32,
}

pub const NEUTRAL: Face = Face {
    half_width: 20.0,
    upper: 0.0,
    lower: 0.0,
    smile: 7.0,
    teeth: [0.0; 2],
    tongue: 0.0,
    closed: [0.0; 2],
    lid_arch: -9.0,
    eye_size: 1.0,
    brow_lift: 0.0,
    brow_tilt: 2.0,
};

const fn mouth(half_width: f32, [upper, lower]: [f32; 2], smile: f32, teeth: [f32; 2], tongue: f32) -> Face {
    Face { half_width, upper, lower, smile, teeth, tongue, ..NEUTRAL }
}

/// Every morph target.
pub const MORPHS: [(&str, Face); 23] = [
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
    ("blinkLeft", Face { closed: [1.0, 0.0], ..NEUTRAL }),
    ("blinkRight", Face { closed: [0.0, 1.0], ..NEUTRAL }),
    (
        "happy",
        Face { closed: [1.0; 2], lid_arch: 13.0, brow_lift: 3.0, ..mouth(29.0, [0.0, 20.0], 10.0, [4.5, 0.0], 9.0) },
    ),
    (
        "angry",
        Face { eye_size: 0.88, brow_lift: -10.0, brow_tilt: -15.0, ..mouth(16.0, [0.0, 0.0], -6.0, [0.0, 0.0], 0.0) },
    ),
    (
        "sad",
        Face { closed: [0.18; 2], brow_lift: -3.0, brow_tilt: 15.0, ..mouth(15.0, [0.0, 0.0], -8.0, [0.0, 0.0], 0.0) },
    ),
    (
        "relaxed",
        Face { closed: [0.5; 2], brow_lift: -4.0, brow_tilt: 6.0, ..mouth(24.0, [0.0, 0.0], 10.0, [0.0, 0.0], 0.0) },
    ),
    (
        "surprised",
        Face { eye_size: 1.16, brow_lift: 7.0, brow_tilt: 5.0, ..mouth(11.0, [9.0, 15.0], 0.0, [0.0, 0.0], 5.0) },
    ),
    ("browsUp", Face { brow_lift: 14.0, brow_tilt: 5.0, ..NEUTRAL }),
];

/// Millimetres between the skin and the lowest layer, and between layers.
const LAYER: f32 = 0.9;

const LINE: f32 = 1.5;
const EYE: Vec2 = Vec2::new(66.0, -16.0);
const MOUTH_HEIGHT: f32 = -76.0;

/// A shape between a top and a bottom edge. `edges(across, bulge)` gives x and the two heights, where `across`
/// runs from -1 to 1 and `bulge` is the height of the unit circle there.
fn patch(
    shape: &mut Shape,
    paint: Paint,
    layer: f32,
    size: [usize; 2],
    rigging: Rigging<'_>,
    edges: impl Fn(f32, f32) -> [f32; 3],
) {
    shape.grid(paint, size, false, rigging, |u, v| {
        let [x, top, bottom] = edges(-(u * PI).cos(), (u * PI).sin());
        on_face(x / 1000.0, (top + (bottom - top) * v) / 1000.0, (layer + 0.5) * LAYER / 1000.0)
    });
}

impl Face {
    pub fn build(&self, skeleton: &Skeleton) -> Shape {
        let (mut shape, head) = (Shape::default(), skeleton.rigid("head"));
        for ((side, sign), closed) in SIDES.into_iter().zip(self.closed) {
            self.eye(&mut shape, &skeleton.rigid(&format!("{side}Eye")), sign, closed);
            patch(&mut shape, Paint::Blush, 0.0, [8, 2], &head, |across, bulge| {
                [sign * 100.0 + 19.0 * across, -60.0 + 10.0 * bulge, -60.0 - 10.0 * bulge]
            });
            patch(&mut shape, Paint::Brow, 1.0, [8, 1], &head, |across, bulge| {
                let middle = 30.0 + self.brow_lift + 4.0 * bulge * bulge - 0.5 * self.brow_tilt * across * sign;
                [sign * EYE.x + 20.0 * across, middle + 2.4 * bulge, middle - 2.4 * bulge]
            });
        }
        self.mouth(&mut shape, &head);
        shape
    }

    fn eye(&self, shape: &mut Shape, rigging: Rigging<'_>, sign: f32, closed: f32) {
        let radii = Vec2::new(22.0, 29.0) * self.eye_size;
        // The outline closes to a line, and what is inside it to nothing.
        let mut oval = |paint: Paint, layer: f32, size: [usize; 2], centre: Vec2, own: Vec2, when_closed: f32| {
            patch(shape, paint, layer, size, rigging, |across, bulge| {
                let x = centre.x + own.x * across;
                let lid = self.lid_arch * (0.6 - x * x) - 4.0;
                let [top, bottom] = [bulge, -bulge].map(|edge| {
                    (centre.y + own.y * edge) * radii.y * (1.0 - closed) + (lid + when_closed * edge) * closed
                });
                [sign * EYE.x + x * radii.x * (1.0 + 0.12 * closed), EYE.y + top, EYE.y + bottom]
            });
        };
        oval(Paint::Ink, 1.0, [14, 4], Vec2::ZERO, Vec2::ONE, 3.0);
        oval(Paint::Iris, 2.0, [12, 4], Vec2::new(0.0, -0.06), Vec2::splat(0.8), 0.0);
        oval(Paint::Ink, 3.0, [8, 2], Vec2::new(0.0, 0.04), Vec2::splat(0.44), 0.0);
        oval(Paint::White, 4.0, [8, 1], Vec2::new(0.3, 0.4), Vec2::new(0.33, 0.27), 0.0);
        oval(Paint::White, 4.0, [5, 1], Vec2::new(-0.36, -0.36), Vec2::new(0.14, 0.11), 0.0);
    }

    fn mouth(&self, shape: &mut Shape, rigging: Rigging<'_>) {
        let lips = |across: f32, line: f32| {
            let (middle, bulge) =
                (MOUTH_HEIGHT + self.smile * (across * across - 0.4), (1.0 - across * across).max(0.0).sqrt());
            [self.half_width * across, middle + (self.upper + line) * bulge, middle - (self.lower + line) * bulge]
        };
        patch(shape, Paint::Mouth, 1.0, [14, 3], rigging, |across, _| lips(across, LINE));
        patch(shape, Paint::Tongue, 2.0, [8, 2], rigging, |across, bulge| {
            let [x, top, bottom] = lips(0.7 * across, 0.0);
            [x, top.min(bottom + self.tongue * bulge), bottom]
        });
        patch(shape, Paint::White, 3.0, [10, 1], rigging, |across, bulge| {
            let [x, top, bottom] = lips(0.85 * across, 0.0);
            [x, top, bottom.max(top - self.teeth[0] * bulge.sqrt().max(0.0))]
        });
        patch(shape, Paint::White, 3.0, [10, 1], rigging, |across, bulge| {
            let [x, top, bottom] = lips(0.8 * across, 0.0);
            [x, top.min(bottom + self.teeth[1] * bulge), bottom]
        });
    }
}
