//! Sweater, trousers, boots, hands and scarf.

use std::f32::consts::TAU;

use glam::{Vec3, vec3};

use super::paint::Paint;
use super::shape::{Ring, Shape, smoothstep, sphere};
use super::skeleton::{CHAINS, FINGERS, SHOULDER_HEIGHT, SIDES, Skeleton, finger_bones};

pub fn build(shape: &mut Shape, skeleton: &Skeleton) {
    trunk(shape, skeleton);
    scarf(shape, skeleton);
    for (side, sign) in SIDES {
        arm(shape, skeleton, side, sign);
        hand(shape, skeleton, side, sign);
        leg(shape, skeleton, side, sign);
    }
}

fn upright<const N: usize>(x: f32, rings: [(f32, f32, f32); N]) -> [Ring; N] {
    rings.map(|(height, width, depth)| (vec3(x, height, 0.0), width, depth))
}

fn trunk(shape: &mut Shape, skeleton: &Skeleton) {
    let spine = skeleton.blended(&["hips", "spine", "chest", "upperChest"], Vec3::Y, 0.07);
    #[rustfmt::skip]
    let sweater = [
        (0.725, 0.11, 0.08), (0.728, 0.143, 0.107), (0.765, 0.146, 0.112), (0.83, 0.14, 0.11), (0.91, 0.13, 0.104),
        (0.99, 0.128, 0.098), (1.06, 0.125, 0.082), (1.10, 0.09, 0.06), (1.118, 0.03, 0.03),
    ];
    shape.tube(Paint::Sweater, [20, 16], Vec3::X, &spine, &upright(0.0, sweater));
    let seat = [(0.615, 0.0, 0.0), (0.63, 0.06, 0.05), (0.67, 0.118, 0.082), (0.72, 0.132, 0.094), (0.77, 0.12, 0.09)];
    shape.tube(Paint::Shorts, [16, 6], Vec3::X, &spine, &upright(0.0, seat));
    let neck = skeleton.blended(&["upperChest", "neck", "head"], Vec3::Y, 0.03);
    shape.tube(Paint::Skin, [10, 3], Vec3::X, &neck, &upright(0.0, [(1.08, 0.042, 0.042), (1.21, 0.04, 0.04)]));
}

fn scarf(shape: &mut Shape, skeleton: &Skeleton) {
    shape.grid(Paint::Scarf, [20, 8], true, &skeleton.blended(&["upperChest", "neck"], Vec3::Y, 0.08), |u, v| {
        let (outward, roll) = (sphere(u * TAU, TAU / 4.0), v * TAU);
        vec3(0.0, 1.125 - 0.012 * outward.z + 0.036 * roll.cos(), 0.0) + outward * (0.066 + 0.03 * roll.sin())
    });
    let [top, upper, lower, tip] = CHAINS[3].2;
    let rings = [
        (top, 0.02, 0.012),
        (upper, 0.03, 0.012),
        (lower, 0.034, 0.011),
        (tip, 0.036, 0.01),
        (tip - Vec3::Y * 0.004, 0.0, 0.0),
    ];
    shape.tube(
        Paint::ScarfTail,
        [8, 12],
        Vec3::X,
        &skeleton.blended(&["scarf0", "scarf1", "scarf2"], Vec3::NEG_Y, 0.035),
        &rings,
    );
}

fn arm(shape: &mut Shape, skeleton: &Skeleton, side: &str, sign: f32) {
    let bones = ["Shoulder", "UpperArm", "LowerArm"].map(|bone| format!("{side}{bone}"));
    #[rustfmt::skip]
    let sleeve = [
        (0.05, 0.03), (0.09, 0.049), (0.135, 0.051), (0.2, 0.047), (0.28, 0.045), (0.34, 0.044), (0.40, 0.046),
        (0.47, 0.047), (0.505, 0.037), (0.532, 0.034), (0.536, 0.018),
    ];
    let rings = sleeve.map(|(x, radius)| (vec3(sign * x, SHOULDER_HEIGHT - 0.004, 0.0), radius, radius));
    shape.tube(Paint::Sleeve, [12, 20], Vec3::Z, &skeleton.blended(&bones, Vec3::X * sign, 0.05), &rings);
}

fn hand(shape: &mut Shape, skeleton: &Skeleton, side: &str, sign: f32) {
    let (mirror, hand) = (vec3(sign, 1.0, 1.0), format!("{side}Hand"));
    let palm = [
        (0.51, 0.022, 0.02),
        (0.545, 0.024, 0.019),
        (0.575, 0.037, 0.019),
        (0.607, 0.039, 0.015),
        (0.625, 0.028, 0.009),
        (0.629, 0.0, 0.0),
    ];
    let rings = palm.map(|(x, width, depth)| (vec3(sign * x, SHOULDER_HEIGHT, 0.0), width, depth));
    shape.tube(
        Paint::Skin,
        [12, 7],
        Vec3::Z,
        &skeleton.blended(&[format!("{side}LowerArm"), hand.clone()], Vec3::X * sign, 0.02),
        &rings,
    );
    for (finger, knuckle, step) in FINGERS {
        let bones: Vec<String> = [hand.clone()].into_iter().chain(finger_bones(side, finger)).collect();
        let radius = if finger == "Thumb" { 0.0122 } else { 0.0098 };
        let profile =
            [(-0.5, 1.0), (0.25, 1.08), (1.0, 1.02), (1.5, 1.0), (2.0, 0.98), (2.55, 0.94), (2.87, 0.62), (3.0, 0.0)];
        let rings = profile.map(|(joints, share)| ((knuckle + step * joints) * mirror, radius * share, radius * share));
        shape.tube(Paint::Skin, [7, 7], Vec3::Y, &skeleton.blended(&bones, step * mirror, 0.011), &rings);
    }
}

fn leg(shape: &mut Shape, skeleton: &Skeleton, side: &str, sign: f32) {
    let [upper, lower, foot, toes] = ["UpperLeg", "LowerLeg", "Foot", "Toes"].map(|bone| format!("{side}{bone}"));
    #[rustfmt::skip]
    let trousers = [
        (0.76, 0.04, 0.05), (0.70, 0.064, 0.076), (0.62, 0.065, 0.072), (0.52, 0.059, 0.063), (0.44, 0.055, 0.057),
        (0.39, 0.054, 0.056), (0.33, 0.054, 0.056), (0.22, 0.053, 0.055), (0.205, 0.059, 0.061), (0.17, 0.059, 0.061), (0.165, 0.03, 0.03),
    ];
    let x = 0.068 * sign;
    shape.tube(
        Paint::Leg,
        [12, 20],
        Vec3::X,
        &skeleton.blended(&["hips", &upper, &lower], Vec3::NEG_Y, 0.06),
        &upright(x, trousers),
    );

    // Each level of the boot: its height, half its width, and how far it reaches back and forward.
    #[rustfmt::skip]
    let boot = [
        (0.0, 0.0, 0.0, 0.0), (0.0, 0.05, 0.056, 0.128), (0.02, 0.054, 0.06, 0.134), (0.048, 0.052, 0.057, 0.128), (0.074, 0.047, 0.051, 0.098),
        (0.095, 0.043, 0.046, 0.056), (0.125, 0.042, 0.044, 0.045), (0.15, 0.043, 0.045, 0.045), (0.19, 0.043, 0.045, 0.045),
    ];
    let (ankle, toes) = (skeleton.blended(&[&foot, &lower], Vec3::Y, 0.02), skeleton.index(&toes));
    let rigging = |point: Vec3| {
        let toe = smoothstep(0.06, 0.1, point.z);
        // The shin takes over above the ankle, not at its own joint.
        let mut influences = ankle(Vec3::Y * (0.39 + 0.5 * (point.y - 0.125)));
        influences.iter_mut().for_each(|influence| influence.1 *= 1.0 - toe);
        influences.push((toes, toe));
        influences
    };
    shape.grid(Paint::Boot, [14, boot.len() - 1], true, &rigging, |u, v| {
        let (height, width, back, front) = boot[(v * (boot.len() - 1) as f32).round() as usize];
        let outward = sphere(-u * TAU, TAU / 4.0);
        vec3(x + outward.x * width, height, (front - back + outward.z * (front + back)) / 2.0)
    });
}
