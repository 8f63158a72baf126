//! Models the avatar's skull, nose, ears and hair.

use std::f32::consts::{PI, TAU};

use glam::{Vec3, vec3};

use super::paint::Paint;
use super::skeleton::{SIDES, SPRING_CHAINS, Skeleton};
use super::surface::{SkinWeights, Surface, on_sphere, smoothstep};

/// The ellipsoid of the skull.
pub const CENTRE: Vec3 = vec3(0.0, 1.315, 0.005);
pub const RADII: Vec3 = vec3(0.175, 0.16, 0.158);

/// The locks of hair around the head, and the quads across each.
const LOCKS: usize = 14;
const QUADS_PER_LOCK: usize = 4;

/// The point of the face at `(x, y)` from the head's centre, `lift` metres off the skin.
pub fn on_face(x: f32, y: f32, lift: f32) -> Vec3 {
    let depth = (1.0 - (x / RADII.x).powi(2) - (y / RADII.y).powi(2)).max(0.0).sqrt();
    CENTRE + vec3(x, y, RADII.z * depth + lift)
}

pub fn build(surface: &mut Surface, skeleton: &Skeleton) {
    let head = skeleton.rigid_weights("head");
    skull(surface, &head);
    hair_cap(surface, &head);
    swinging_hair(surface, skeleton, &head);
}

/// The skull, the nose and the ears.
fn skull(surface: &mut Surface, head: SkinWeights<'_>) {
    surface.ellipsoid(Paint::Skin, [28, 18], head, CENTRE, RADII);
    surface.ellipsoid(Paint::Skin, [8, 5], head, on_face(0.0, -0.045, -0.001), vec3(0.011, 0.008, 0.009));
    for (_, sign) in SIDES {
        let ear = CENTRE + vec3(0.173 * sign, -0.035, 0.01);
        surface.ellipsoid(Paint::Skin, [8, 6], head, ear, vec3(0.022, 0.03, 0.014));
    }
}

/// The hair that lies on the skull. Its columns run from the crown down to the hairline.
fn hair_cap(surface: &mut Surface, head: SkinWeights<'_>) {
    surface.grid(Paint::Hair, [LOCKS * QUADS_PER_LOCK, 10], true, head, |u, v| {
        let from_front = (u.min(1.0 - u) * TAU).abs();
        // A triangle wave, which is 1 along the middle of each lock.
        let lock = 1.0 - (2.0 * (u * LOCKS as f32 + 0.25).fract() - 1.0).abs();
        // The hairline is in radians from the crown. From the front it makes a fringe, sideburns, a gap for the ears,
        // and then drops to the nape.
        let sideburn = 0.55 * (-((from_front - 1.2) / 0.2).powi(2)).exp();
        let hairline = 1.02
            + 0.24 * lock
            + 0.42 * smoothstep(0.5, 1.3, from_front)
            + sideburn
            + 0.75 * smoothstep(1.7, 2.3, from_front);
        // The last row turns under, to give the hair thickness.
        let (to_hairline, scale) =
            if v < 0.95 { (v / 0.9, 1.09 + 0.035 * lock * (v * PI).sin()) } else { (0.96, 0.98) };
        CENTRE + RADII * scale * on_sphere(u * TAU, hairline * to_hairline)
    });
}

/// The tuft, and the two pigtails with their ties.
fn swinging_hair(surface: &mut Surface, skeleton: &Skeleton, head: SkinWeights<'_>) {
    for (name, _, [root, upper, lower, tip]) in &SPRING_CHAINS[..3] {
        let is_tuft = *name == "tuft";
        let radii = if is_tuft { [0.008, 0.012, 0.011, 0.0] } else { [0.018, 0.05, 0.052, 0.0] };
        let rings: Vec<_> = [root, upper, lower, tip]
            .into_iter()
            .zip(radii)
            .map(|(&centre, radius)| (centre, radius, radius))
            .collect();
        let bones = [0, 1, 2].map(|joint| format!("{name}{joint}"));
        let direction = (tip - root).normalize() + (upper - root).normalize() * 0.5;
        let weights = skeleton.chain_weights(&bones, direction, 0.025);
        surface.tube(Paint::Hair, if is_tuft { [6, 8] } else { [10, 11] }, Vec3::Z, &weights, &rings);
        if !is_tuft {
            let tie = root.lerp(*upper, 0.22) + Vec3::Y * 0.008;
            surface.ellipsoid(Paint::Scarf, [8, 5], head, tie, vec3(0.018, 0.036, 0.036));
        }
    }
}
