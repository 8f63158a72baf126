//! Spring bones and constraints, in cases that three-vrm gives no reference for.

use aether_avatar::*;
use glam::{Quat, Vec3, vec3};
use serde_json::json;

use crate::support::*;
use crate::three_vrm::lively;

/// The ends of the three strands.
const TIPS: [usize; 3] = [FACE + 4, FACE + 8, FACE + 12];

fn tips(solo: &mut Solo) -> [Vec3; 3] {
    TIPS.map(|node| solo.avatar().bone(node).unwrap().translation.into())
}

fn settled(configure: impl FnOnce(&mut WorldConfig)) -> Solo {
    let mut solo = Solo::with(&lively().model(), configure);
    (0..300).for_each(|_| solo.world.update(1.0 / 90.0).unwrap());
    solo
}

fn gap(first: [Vec3; 3], second: [Vec3; 3]) -> f32 {
    first.into_iter().zip(second).map(|(first, second)| first.distance(second)).fold(0.0, f32::max)
}

#[test]
fn motion_is_the_same_at_any_frame_rate_scale_and_place() {
    let swing = |rate: usize, scale: f32, origin: f32| {
        let mut solo = Solo::new(&lively().model());
        solo.avatar().set_eye_height(Some(1.62 * scale)).unwrap();
        let frames = (0..=rate).map(|frame| {
            let wave = 1.0 - (frame as f32 / rate as f32 * 7.0).cos();
            solo.avatar()
                .set_root([origin, 0.0, 0.15 * wave * scale], Quat::from_rotation_y(0.4 * wave).into())
                .unwrap();
            solo.world.update(f32::from(frame > 0) / rate as f32).unwrap();
            tips(&mut solo).map(|tip| tip / scale)
        });
        frames.collect::<Vec<_>>().into_iter().step_by(rate / 6).collect::<Vec<_>>()
    };
    let usual = swing(60, 1.0, 0.0);
    assert!(gap(usual[2], usual[4]) > 0.02);
    for (rate, scale, origin) in [
        (30, 1.0, 0.0),
        (72, 1.0, 0.0),
        (90, 1.0, 0.0),
        (144, 1.0, 0.0),
        (60, 0.05, 0.0),
        (90, 20.0, 0.0),
        (60, 1.0, 50_000.0),
    ] {
        for (found, usual) in swing(rate, scale, origin).into_iter().zip(&usual) {
            // The third strand is wedged between its colliders, which magnifies the error of interpolating the
            // skeleton.
            [5e-4, 5e-4, 0.015]
                .into_iter()
                .enumerate()
                .for_each(|(strand, tolerance)| assert_near(found[strand], usual[strand], tolerance));
        }
    }
}

#[test]
fn nothing_jumps_on_a_first_frame_a_teleport_or_a_hitch() {
    let mut fresh = Solo::new(&lively().model());
    let at_rest = tips(&mut fresh);
    fresh.avatar().set_root([300.0, 20.0, 0.0], Quat::from_rotation_y(2.0).into()).unwrap();
    fresh.world.update(5.0).unwrap();
    assert!(gap(tips(&mut fresh), at_rest) < 0.03);

    let mut solo = settled(|_| {});
    let hanging = tips(&mut solo);
    assert!(gap(hanging, at_rest) > 0.03);
    for (x, yaw, dt) in [(50.0, 0.0, 0.011), (50.0, 0.8, 0.011), (51.0, 0.8, 3.0), (51.0, 0.8, 1e30)] {
        solo.avatar().set_root([x, 0.0, 0.0], Quat::from_rotation_y(yaw).into()).unwrap();
        solo.world.shift_origin([0.0; 3]).unwrap();
        for dt in [dt, 0.011, 0.011, 0.011] {
            solo.world.update(dt).unwrap();
            assert!(gap(tips(&mut solo), hanging) < 2e-3, "{x} {yaw} {dt}");
        }
    }
    solo.world.shift_origin([0.1, 0.0, 0.0]).unwrap();
    solo.world.update(0.011).unwrap();
    assert!(gap(tips(&mut solo), hanging) < 2e-3);
}

#[test]
fn small_snaps_and_resizing_throw_nothing_and_a_vehicle_is_no_teleport() {
    for dt in [1.0 / 30.0, 1.0 / 72.0, 1.0 / 144.0] {
        let mut solo = settled(|_| {});
        let hanging = tips(&mut solo);
        for (x, degrees, scale) in [(0.3, 0.0_f32, 1.0), (0.3, 15.0, 1.0), (0.3, -30.0, 1.0), (0.3, -30.0, 0.8)] {
            solo.avatar().set_root([x, 0.0, 0.0], Quat::from_rotation_y(degrees.to_radians()).into()).unwrap();
            let height = solo.avatar().viewpoint().unwrap().eye_height;
            solo.avatar().set_eye_height(Some(height * scale)).unwrap();
            for _ in 0..5 {
                solo.world.update(dt).unwrap();
                assert!(gap(tips(&mut solo).map(|tip| tip / scale), hanging) < 3e-3, "{dt} {x} {degrees} {scale}");
            }
        }
        let mut solo = settled(|_| {});
        for frame in 0..20 {
            solo.avatar().set_root([0.0, 0.0, 35.0 * dt * frame as f32], IDENTITY).unwrap();
            solo.world.update(dt).unwrap();
        }
        assert!(gap(tips(&mut solo), hanging) > 0.1, "{dt}");
    }
}

#[test]
fn wind_blows_along_the_worlds_axes() {
    let mut solo = settled(|_| {});
    let hanging = tips(&mut solo);
    solo.avatar().set_root([0.0; 3], Quat::from_rotation_y(std::f32::consts::PI).into()).unwrap();
    solo.world.set_wind([0.0, 0.0, 1.0]).unwrap();
    (0..90).for_each(|_| solo.world.update(0.011).unwrap());
    assert!(tips(&mut solo)[0].z < hanging[0].z - 0.1);
}

#[test]
fn another_avatars_hand_pushes_hair_unless_that_is_switched_off() {
    for touchable in [true, false] {
        let (mut solo, mut behavior) = (settled(|_| {}), Behavior::default());
        behavior.touchable = touchable;
        solo.avatar().set_behavior(behavior);
        let (hanging, other) = (tips(&mut solo), solo.world.add_avatar(&figure().model()).unwrap());
        let root = hanging[0] - vec3(-0.72, 1.4, -0.02);
        solo.world.avatar_mut(other).unwrap().set_root(root.into(), IDENTITY).unwrap();
        (0..30).for_each(|_| solo.world.update(0.011).unwrap());
        assert_eq!(tips(&mut solo)[0].distance(hanging[0]) > 0.02, touchable);
    }
}

#[test]
fn hand_is_felt_in_a_long_queue_along_either_axis() {
    for along in [Vec3::X, Vec3::Z] {
        let (mut solo, model) = (settled(|_| {}), figure().model());
        let hanging = tips(&mut solo)[0];
        let toucher = hanging - vec3(-0.72, 1.4, -0.02);
        // The others' hands lie between the toucher's and the head, along the other axis.
        let queue = (3..100).map(|metres| along * metres as f32 + vec3(0.72 + 0.5 * hanging.x, 0.0, 0.0));
        for root in queue.chain([toucher]) {
            let other = solo.world.add_avatar(&model).unwrap();
            solo.world.avatar_mut(other).unwrap().set_root(root.into(), IDENTITY).unwrap();
        }
        (0..30).for_each(|_| solo.world.update(0.011).unwrap());
        assert!(tips(&mut solo)[0].distance(hanging) > 0.02, "{along}");
    }
}

#[test]
fn springs_past_the_worlds_minimum_are_switched_off() {
    let mut solo = settled(|config| config.budget = config.budget.with(Metric::SpringJoints, [8; 4]));
    assert!(gap(tips(&mut solo), tips(&mut Solo::new(&lively().model()))) < 1e-6);
}

#[test]
fn flattened_bones_and_wild_settings_give_no_nan() {
    let mut file = lively();
    file.json["nodes"][FACE + 2]["scale"] = json!([0, 0, 0]);
    file.json["extensions"]["VRMC_springBone"]["springs"][1]["center"] = json!(FACE + 3);
    file.json["extensions"]["VRMC_springBone"]["springs"][2]["joints"][0] =
        json!({"node": FACE + 9, "stiffness": -1e9, "dragForce": -5, "hitRadius": 1e9, "gravityPower": 1e9});
    let mut solo = Solo::new(&file.model());
    for _ in 0..100 {
        solo.world.update(0.02).unwrap();
        assert!(tips(&mut solo).iter().all(|tip| tip.is_finite()));
    }
}

#[test]
fn constraints_in_a_cycle_are_left_out_with_a_warning() {
    let mut file = vrm1();
    for (node, source) in [(1, 2), (2, 1), (3, HEAD)] {
        file.json["nodes"][node]["extensions"]["VRMC_node_constraint"]["constraint"]["rotation"]["source"] =
            json!(source);
    }
    let model = file.model();
    assert!(model.stats().get(Metric::Constraints) == 1 && model.warnings()[0].contains("cycle"));
}
