//! Models the avatar below the head: its sweater, scarf, hands, trousers and boots.

use std::f32::consts::TAU;

use glam::{Vec3, vec3};

use super::paint::Paint;
use super::skeleton::{FINGERS, KNEE_HEIGHT, LEG_X, SHOULDER_HEIGHT, SIDES, SPRING_CHAINS, Skeleton, finger_bones};
use super::surface::{Ring, Surface, on_sphere, smoothstep};

pub fn build(surface: &mut Surface, skeleton: &Skeleton) {
    trunk(surface, skeleton);
    scarf(surface, skeleton);
    for (side, sign) in SIDES {
        arm(surface, skeleton, side, sign);
        hand(surface, skeleton, side, sign);
        trouser_leg(surface, skeleton, side, sign);
        boot(surface, skeleton, side, sign);
    }
}

/// The rings of a vertical tube at `x`, from the height, half the width and half the depth of each.
fn vertical_rings<const N: usize>(x: f32, rings: [(f32, f32, f32); N]) -> [Ring; N] {
    rings.map(|(height, width, depth)| (vec3(x, height, 0.0), width, depth))
}

fn trunk(surface: &mut Surface, skeleton: &Skeleton) {
    let spine = skeleton.chain_weights(&["hips", "spine", "chest", "upperChest"], Vec3::Y, 0.07);
    #[rustfmt::skip]
    let sweater = [
        (0.725, 0.11, 0.08), (0.728, 0.143, 0.107), (0.765, 0.146, 0.112), (0.83, 0.14, 0.11), (0.91, 0.13, 0.104),
        (0.99, 0.128, 0.098), (1.06, 0.125, 0.082), (1.10, 0.09, 0.06), (1.118, 0.03, 0.03),
    ];
    surface.tube(Paint::Sweater, [20, 16], Vec3::X, &spine, &vertical_rings(0.0, sweater));
    let seat = [(0.615, 0.0, 0.0), (0.63, 0.06, 0.05), (0.67, 0.118, 0.082), (0.72, 0.132, 0.094), (0.77, 0.12, 0.09)];
    surface.tube(Paint::Shorts, [16, 6], Vec3::X, &spine, &vertical_rings(0.0, seat));
    let neck = skeleton.chain_weights(&["upperChest", "neck", "head"], Vec3::Y, 0.03);
    surface.tube(
        Paint::Skin,
        [10, 3],
        Vec3::X,
        &neck,
        &vertical_rings(0.0, [(1.08, 0.042, 0.042), (1.21, 0.04, 0.04)]),
    );
}

fn scarf(surface: &mut Surface, skeleton: &Skeleton) {
    // A torus around the neck, lower at the front.
    let neck = skeleton.chain_weights(&["upperChest", "neck"], Vec3::Y, 0.08);
    surface.grid(Paint::Scarf, [20, 8], true, &neck, |u, v| {
        let outward = on_sphere(u * TAU, TAU / 4.0);
        let roll = v * TAU;
        vec3(0.0, 1.125 - 0.012 * outward.z + 0.036 * roll.cos(), 0.0) + outward * (0.066 + 0.03 * roll.sin())
    });
    // The loose end, which swings.
    let (_, _, [top, upper, lower, tip]) = SPRING_CHAINS[3];
    let rings = [
        (top, 0.02, 0.012),
        (upper, 0.03, 0.012),
        (lower, 0.034, 0.011),
        (tip, 0.036, 0.01),
        (tip - Vec3::Y * 0.004, 0.0, 0.0),
    ];
    let weights = skeleton.chain_weights(&["scarf0", "scarf1", "scarf2"], Vec3::NEG_Y, 0.035);
    surface.tube(Paint::ScarfTail, [8, 12], Vec3::X, &weights, &rings);
}

fn arm(surface: &mut Surface, skeleton: &Skeleton, side: &str, sign: f32) {
    let bones = ["Shoulder", "UpperArm", "LowerArm"].map(|bone| format!("{side}{bone}"));
    // Each ring's X and radius.
    #[rustfmt::skip]
    let sleeve = [
        (0.05, 0.03), (0.09, 0.049), (0.135, 0.051), (0.2, 0.047), (0.28, 0.045), (0.34, 0.044), (0.40, 0.046),
        (0.47, 0.047), (0.505, 0.037), (0.532, 0.034), (0.536, 0.018),
    ];
    let rings = sleeve.map(|(x, radius)| (vec3(sign * x, SHOULDER_HEIGHT - 0.004, 0.0), radius, radius));
    surface.tube(Paint::Sleeve, [12, 20], Vec3::Z, &skeleton.chain_weights(&bones, Vec3::X * sign, 0.05), &rings);
}

fn hand(surface: &mut Surface, skeleton: &Skeleton, side: &str, sign: f32) {
    let mirror = vec3(sign, 1.0, 1.0);
    let hand = format!("{side}Hand");
    let palm = [
        (0.51, 0.022, 0.02),
        (0.545, 0.024, 0.019),
        (0.575, 0.037, 0.019),
        (0.607, 0.039, 0.015),
        (0.625, 0.028, 0.009),
        (0.629, 0.0, 0.0),
    ];
    let rings = palm.map(|(x, width, depth)| (vec3(sign * x, SHOULDER_HEIGHT, 0.0), width, depth));
    let weights = skeleton.chain_weights(&[format!("{side}LowerArm"), hand.clone()], Vec3::X * sign, 0.02);
    surface.tube(Paint::Skin, [12, 7], Vec3::Z, &weights, &rings);
    for (finger, knuckle, step) in FINGERS {
        let bones: Vec<String> = [hand.clone()].into_iter().chain(finger_bones(side, finger)).collect();
        let radius = if finger == "Thumb" { 0.0122 } else { 0.0098 };
        // Each ring's distance from the knuckle in finger bones, and its scale.
        let profile =
            [(-0.5, 1.0), (0.25, 1.08), (1.0, 1.02), (1.5, 1.0), (2.0, 0.98), (2.55, 0.94), (2.87, 0.62), (3.0, 0.0)];
        let rings =
            profile.map(|(distance, scale)| ((knuckle + step * distance) * mirror, radius * scale, radius * scale));
        surface.tube(Paint::Skin, [7, 7], Vec3::Y, &skeleton.chain_weights(&bones, step * mirror, 0.011), &rings);
    }
}

fn trouser_leg(surface: &mut Surface, skeleton: &Skeleton, side: &str, sign: f32) {
    let [upper, lower] = ["UpperLeg", "LowerLeg"].map(|bone| format!("{side}{bone}"));
    #[rustfmt::skip]
    let trousers = [
        (0.76, 0.04, 0.05), (0.70, 0.064, 0.076), (0.62, 0.065, 0.072), (0.52, 0.059, 0.063), (0.44, 0.055, 0.057),
        (0.39, 0.054, 0.056), (0.33, 0.054, 0.056), (0.22, 0.053, 0.055), (0.205, 0.059, 0.061), (0.17, 0.059, 0.061), (0.165, 0.03, 0.03),
    ];
    let x = LEG_X * sign;
    let weights = skeleton.chain_weights(&["hips", &upper, &lower], Vec3::NEG_Y, 0.06);
    surface.tube(Paint::Leg, [12, 20], Vec3::X, &weights, &vertical_rings(x, trousers));
}

fn boot(surface: &mut Surface, skeleton: &Skeleton, side: &str, sign: f32) {
    let [shin, foot, toes] = ["LowerLeg", "Foot", "Toes"].map(|bone| format!("{side}{bone}"));
    let x = LEG_X * sign;
    // Each level of the boot: its height, half its width, and how far it reaches back and forward.
    #[rustfmt::skip]
    let levels = [
        (0.0, 0.0, 0.0, 0.0), (0.0, 0.05, 0.056, 0.128), (0.02, 0.054, 0.06, 0.134), (0.048, 0.052, 0.057, 0.128), (0.074, 0.047, 0.051, 0.098),
        (0.095, 0.043, 0.046, 0.056), (0.125, 0.042, 0.044, 0.045), (0.15, 0.043, 0.045, 0.045), (0.19, 0.043, 0.045, 0.045),
    ];
    let foot_to_shin = skeleton.chain_weights(&[&foot, &shin], Vec3::Y, 0.02);
    let toes = skeleton.index(&toes);
    let weights = |point: Vec3| {
        let toe_weight = smoothstep(0.06, 0.1, point.z);
        // `foot_to_shin` blends at the shin's joint, which is the knee. So map the heights around the ankle to there.
        let mut influences = foot_to_shin(Vec3::Y * (KNEE_HEIGHT + 0.5 * (point.y - 0.125)));
        for (_, weight) in &mut influences {
            *weight *= 1.0 - toe_weight;
        }
        influences.push((toes, toe_weight));
        influences
    };
    surface.grid(Paint::Boot, [14, levels.len() - 1], true, &weights, |u, v| {
        let (height, width, back, front) = levels[(v * (levels.len() - 1) as f32).round() as usize];
        let outward = on_sphere(-u * TAU, TAU / 4.0);
        vec3(x + outward.x * width, height, (front - back + outward.z * (front + back)) / 2.0)
    });
}
