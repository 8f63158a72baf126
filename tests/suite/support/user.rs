//! A user with a headset and OpenXR's grips, and an avatar of plain shapes to test against.

use std::f32::consts::{FRAC_PI_2, TAU};

use aether_avatar::*;
use glam::{Mat3, Quat, Vec3, vec3};
use serde_json::json;

use super::{Glb, HEAD, Solo, at, figure, turned};

/// The position of the user's head joint, in metres.
pub const USER_HEAD: Vec3 = vec3(0.0, 1.57, 0.0);
/// The offset from the head joint to the eyes, where the headset is.
pub const USER_VIEW: Vec3 = vec3(0.0, 0.07, 0.1);
/// The position of the user's left shoulder.
pub const USER_SHOULDER: Vec3 = vec3(0.18, 1.43, 0.0);

const WRIST_TO_PALM: f32 = 0.08;
/// A grip is inside the fist, this far below the palm.
const PALM_TO_GRIP: f32 = 0.025;
/// The usual angle between a controller's grip and the fingers.
const GRIP_DEGREES: f32 = 60.0;

/// The user's left hand. The right is its mirror image.
#[derive(Clone, Copy)]
pub struct Hand {
    pub wrist: Vec3,
    /// The rotation from a T-pose with the palm down.
    pub rotation: Quat,
}

impl Hand {
    pub const T_POSE: Self = Self { wrist: vec3(0.72, 1.43, 0.0), rotation: Quat::IDENTITY };
    pub const HANGING: Self = Self { wrist: vec3(0.26, 0.91, 0.03), rotation: Quat::from_xyzw(0.0, 0.0, -0.6, 0.8) };

    /// A hand whose fingers point along `fingers`, and whose back faces as near to `back` as that allows.
    pub fn pointing(wrist: Vec3, fingers: Vec3, back: Vec3) -> Self {
        let x = fingers.normalize();
        let y = back.reject_from(fingers).normalize();
        Self { wrist, rotation: Quat::from_mat3(&Mat3::from_cols(x, y, x.cross(y))) }
    }

    pub fn palm(&self) -> Vec3 {
        self.wrist + self.rotation * Vec3::X * WRIST_TO_PALM
    }
}

/// The headset and both grips, for controllers whose grips are `grip_degrees` from the fingers.
pub fn devices_with(hand: Hand, grip_degrees: f32) -> TrackingFrame {
    let position = hand.palm() - hand.rotation * Vec3::Y * PALM_TO_GRIP;
    let rotation =
        hand.rotation * Quat::from_rotation_y((90.0 - grip_degrees).to_radians()) * Quat::from_rotation_z(FRAC_PI_2);
    let mirrored = Quat::from_xyzw(rotation.x, -rotation.y, -rotation.z, rotation.w);
    TrackingFrame::default()
        .with(TrackerRole::Head, at(USER_HEAD + USER_VIEW))
        .with(TrackerRole::LeftHand, turned(position, rotation))
        .with(TrackerRole::RightHand, turned(position.with_x(-position.x), mirrored))
}

/// The headset and both grips, for the usual controllers.
pub fn devices(hand: Hand) -> TrackingFrame {
    devices_with(hand, GRIP_DEGREES)
}

/// An avatar that is calibrated to the user, from a good T-pose.
pub fn worn(model: &Model, config: BodyConfig) -> Solo {
    let mut solo = Solo::new(model);
    solo.avatar().set_body_config(config);
    solo.avatar().calibrate(&devices(Hand::T_POSE), CalibrationMode::Height).unwrap();
    solo
}

pub const BARREL_RADIUS: f32 = 0.16;
pub const BARREL_TOP: f32 = 1.38;
pub const HEAD_RADIUS: f32 = 0.09;

/// The figure with an open tube for a trunk and another for a head. Its morph moves one vertex of the face,
/// 1.73 m high.
pub fn barrel() -> Glb {
    const SIDES: u16 = 32;
    const SPINE: usize = 1;
    // The height, radius and bone of each ring of vertices.
    let rings = [
        (1.73, HEAD_RADIUS, HEAD),
        (1.8, HEAD_RADIUS, HEAD),
        (1.56, HEAD_RADIUS, HEAD),
        (0.85, BARREL_RADIUS, SPINE),
        (BARREL_TOP, BARREL_RADIUS, SPINE),
    ];
    let (mut positions, mut joints, mut indices) = (Vec::new(), Vec::new(), Vec::new());
    for (height, radius, bone) in rings {
        for side in 0..SIDES {
            let (sin, cos) = (TAU * f32::from(side) / f32::from(SIDES)).sin_cos();
            positions.push([radius * sin, height, radius * cos]);
            joints.push([bone as u8, 0, 0, 0]);
        }
    }
    // Join pairs of rings with quads: two bands for the head, and one for the trunk.
    for [low_ring, high_ring] in [[2, 0], [0, 1], [3, 4]] {
        let low = low_ring * SIDES;
        let high = high_ring * SIDES;
        for side in 0..SIDES {
            let next = (side + 1) % SIDES;
            let quad = [low + side, low + next, high + next, low + side, high + next, high + side];
            indices.extend(quad.map(|index| [index]));
        }
    }
    let mut eyelid_deltas = vec![[0.0; 3]; positions.len()];
    eyelid_deltas[0][1] = -0.01_f32;

    let mut file = figure();
    *file.primitive() =
        json!({"indices": file.accessor(&indices), "targets": [{"POSITION": file.accessor(&eyelid_deltas)}]});
    file.attribute("POSITION", &positions);
    file.attribute("JOINTS_0", &joints);
    file.attribute("WEIGHTS_0", &vec![[1.0_f32, 0.0, 0.0, 0.0]; positions.len()]);
    file
}
