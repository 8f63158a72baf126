//! Skull, ears, nose and hair.

use std::f32::consts::{PI, TAU};

use glam::{Vec3, vec3};

use super::paint::Paint;
use super::shape::{Shape, smoothstep, sphere};
use super::skeleton::{CHAINS, SIDES, Skeleton};

pub const CENTRE: Vec3 = vec3(0.0, 1.315, 0.005);
pub const RADII: Vec3 = vec3(0.175, 0.16, 0.158);

/// Locks around the head, and faces across each.
const LOCKS: usize = 14;
const LOCK_FACES: usize = 4;

/// The point of the face at `(x, y)` from the head's centre, `lift` metres off the skin.
pub fn on_face(x: f32, y: f32, lift: f32) -> Vec3 {
    let depth = (1.0 - (x / RADII.x).powi(2) - (y / RADII.y).powi(2)).max(0.0).sqrt();
    CENTRE + vec3(x, y, RADII.z * depth + lift)
}

pub fn build(shape: &mut Shape, skeleton: &Skeleton) {
    let head = skeleton.rigid("head");
    shape.ellipsoid(Paint::Skin, [28, 18], &head, CENTRE, RADII);
    shape.ellipsoid(Paint::Skin, [8, 5], &head, on_face(0.0, -0.045, -0.001), vec3(0.011, 0.008, 0.009));
    for (_, sign) in SIDES {
        shape.ellipsoid(
            Paint::Skin,
            [8, 6],
            &head,
            CENTRE + vec3(0.173 * sign, -0.035, 0.01),
            vec3(0.022, 0.03, 0.014),
        );
    }

    shape.grid(Paint::Hair, [LOCKS * LOCK_FACES, 10], true, &head, |u, v| {
        let from_front = (u.min(1.0 - u) * TAU).abs();
        let point = 1.0 - (2.0 * (u * LOCKS as f32 + 0.25).fract() - 1.0).abs();
        // A fringe, locks in front of the ears, a gap for them, and the back down to the nape.
        let sideburn = 0.55 * (-((from_front - 1.2) / 0.2).powi(2)).exp();
        let hairline = 1.02
            + 0.24 * point
            + 0.42 * smoothstep(0.5, 1.3, from_front)
            + sideburn
            + 0.75 * smoothstep(1.7, 2.3, from_front);
        // The last row turns under, to give the hair thickness.
        let (down, swell) = if v < 0.95 { (v / 0.9, 1.09 + 0.035 * point * (v * PI).sin()) } else { (0.96, 0.98) };
        CENTRE + RADII * swell * sphere(u * TAU, hairline * down)
    });

    for (name, _, [root, upper, lower, tip]) in &CHAINS[..3] {
        let is_tuft = *name == "tuft";
        let radii = if is_tuft { [0.008, 0.012, 0.011, 0.0] } else { [0.018, 0.05, 0.052, 0.0] };
        let rings: Vec<_> = [root, upper, lower, tip]
            .into_iter()
            .zip(radii)
            .map(|(&centre, radius)| (centre, radius, radius))
            .collect();
        let bones = [0, 1, 2].map(|joint| format!("{name}{joint}"));
        let rigging = skeleton.blended(&bones, (tip - root).normalize() + (upper - root).normalize() * 0.5, 0.025);
        shape.tube(Paint::Hair, if is_tuft { [6, 8] } else { [10, 11] }, Vec3::Z, &rigging, &rings);
        if !is_tuft {
            shape.ellipsoid(
                Paint::Scarf,
                [8, 5],
                &head,
                root.lerp(*upper, 0.22) + Vec3::Y * 0.008,
                vec3(0.018, 0.036, 0.036),
            );
        }
    }
}
