//! The pose that a graph gives: blends, layers, events, root motion, and trackers on top.

use aether_avatar::HumanBone::*;
use aether_avatar::*;
use glam::{Quat, Vec3, vec3};
use serde_json::{Value, json};

use crate::graphs::graph;
use crate::support::*;

/// A clip of one second, in which the left arm rises from one angle to another.
fn arm(angles: [f32; 2]) -> Model {
    let keys = angles.map(|angle| Quat::from_rotation_z(angle).to_array());
    figure().with(|file| file.animate((LEFT_UPPER_ARM, "rotation"), "LINEAR", &[0.0, 1.0], &keys)).model()
}

fn playing(layers: Value, clips: &[(&str, &Model, usize)]) -> Solo {
    let mut solo = Solo::new(&figure().model());
    solo.avatar().set_graph(&graph(&json!({"layers": layers}), clips).unwrap());
    solo
}

fn arm_angle(solo: &mut Solo) -> f32 {
    solo.rotation(LeftUpperArm).to_scaled_axis().z
}

#[test]
fn blends_play_each_clip_alone_in_its_place_and_mix_between() {
    let [a, b, c] = [0.0, 0.2, -0.4].map(|angle| arm([angle; 2]));
    let angle = |blend: Value, clips: Value, values: [f32; 2]| {
        let layers = json!([{"states": [{"name": "s", "blend": blend, "clips": clips}]}]);
        let mut solo = playing(layers, &[("a", &a, 0), ("b", &b, 0), ("c", &c, 0)]);
        (0..2).for_each(|index| solo.avatar().set_parameter(index, values[index]).unwrap());
        arm_angle(&mut solo)
    };
    for (speed, expected) in [(-9.0, 0.0), (0.25, 0.05), (1.0, 0.2), (2.0, -0.1), (9.0, -0.4)] {
        assert_close(
            angle(json!(["speed"]), json!([["c", [3]], ["a", [0]], ["b", [1]]]), [speed, 0.0]),
            expected,
            1e-3,
        );
    }
    for (values, expected) in [([0.0, 0.0], 0.0), ([1.0, 0.0], 0.2), ([0.0, 1.0], -0.4), ([0.5, 0.5], -0.2 / 3.0)] {
        let clips = json!([["a", [0, 0]], ["b", [1, 0]], ["c", [0, 1]]]);
        assert_close(angle(json!(["speed", "velocity_x"]), clips, values), expected, 2e-3);
    }
}

#[test]
fn strides_of_other_lengths_counts_and_phases_stay_in_step() {
    let striding = |seconds: f32, strides: f32, phase: f32| {
        let times: Vec<f32> = (0..=60).map(|key| seconds * key as f32 / 60.0).collect();
        let mut file = figure();
        for (thigh, sign) in [(9, 0.5), (16, -0.5)] {
            let swing = |time: &f32| sign * (std::f32::consts::TAU * (time / seconds * strides + phase)).sin();
            let keys: Vec<_> = times.iter().map(|time| Quat::from_rotation_x(swing(time)).to_array()).collect();
            file.animate((thigh, "rotation"), "LINEAR", &times, &keys);
        }
        file.model()
    };
    let layers = json!([{"states": [{"name": "s", "blend": ["speed"], "clips": [["slow", [0]], ["fast", [1]]]}]}]);
    let mut solo = playing(layers, &[("slow", &striding(1.2, 1.0, 0.0), 0), ("fast", &striding(1.2, 2.0, 0.4), 0)]);
    solo.avatar().set_parameter(0, 0.5).unwrap();
    // An even blend gives a full swing, and a stride of 0.9 s.
    let first = solo.rotation(LeftUpperLeg).to_scaled_axis().x;
    for frame in 1..=300 {
        solo.world.update(0.01).unwrap();
        let expected = first * (std::f32::consts::TAU * frame as f32 / 90.0).cos();
        assert_close(solo.rotation(LeftUpperLeg).to_scaled_axis().x, expected, 0.01);
    }
    assert_close(first, -0.5, 0.01);
}

#[test]
fn layers_override_or_add_within_their_masks() {
    let (below, above) = (arm([0.2; 2]), arm([0.1, 0.5]));
    let cases = [
        (json!([]), false, 1.0, 0.5),
        (json!(["chest"]), false, 0.5, 0.35),
        (json!(["chest", "!leftShoulder"]), false, 1.0, 0.2),
        (json!(["rightShoulder"]), true, 1.0, 0.2),
        (json!(["!rightShoulder"]), true, 0.5, 0.4),
    ];
    for (mask, additive, weight, expected) in cases {
        let top = json!({"states": [{"name": "s", "clip": "above", "loop": false}], "mask": mask, "additive": additive, "weight": "speed"});
        let mut solo = playing(
            json!([{"states": [{"name": "s", "clip": "below"}]}, top]),
            &[("below", &below, 0), ("above", &above, 0)],
        );
        solo.avatar().set_parameter(0, weight).unwrap();
        solo.world.update(7.3).unwrap();
        assert_close(arm_angle(&mut solo), expected, 1e-3);
    }
}

#[test]
fn events_come_once_a_cycle_at_any_frame_rate() {
    for (frames, looped, expected) in [(7, true, "abababa"), (500, true, "abababa"), (500, false, "ab")] {
        let state = json!({"name": "s", "clip": "walk", "loop": looped, "events": [["a", 0], ["b", 0.6]]});
        let (mut solo, mut heard) = (playing(json!([{"states": [state]}]), &[]), String::new());
        for _ in 0..frames {
            solo.world.update(3.3 / frames as f32).unwrap();
            heard.extend(std::iter::from_fn(|| solo.world.poll_animation_event()).map(|fired| ['a', 'b'][fired.event]));
        }
        assert_eq!(heard, expected);
    }
}

#[test]
fn root_motion_leaves_the_hips_and_adds_up_over_loops() {
    let keys = [[0.0_f32, 0.95, 0.0], [0.3, 0.95, 2.0]];
    let clip = figure().with(|file| file.animate((HIPS, "translation"), "LINEAR", &[0.0, 2.0], &keys)).model();
    let mut solo = playing(json!([{"states": [{"name": "s", "clip": "c", "root_motion": true}]}]), &[("c", &clip, 0)]);
    (0..50).for_each(|_| solo.world.update(0.1).unwrap());
    assert_near(solo.position(Hips), [0.0, 0.95, 0.0], 1e-4);
    assert_near(solo.avatar().take_root_motion().translation, [0.75, 0.0, 5.0], 1e-3);
    assert_eq!(solo.avatar().take_root_motion(), Transform::IDENTITY);
}

#[test]
fn expression_tracks_follow_their_states_weight() {
    let mut file = vrm1();
    let (mut extension, node) = (remove(&mut file.json["extensions"], "VRMC_vrm"), file.node(None, json!({})));
    extension["expressions"] = json!({"custom": {"open": {"node": node}}});
    file.json["extensions"]["VRMC_vrm_animation"] = extension;
    file.animate((node, "translation"), "LINEAR", &[0.0, 1.0], &[[0.0_f32; 3], [1.0, 0.0, 0.0]]);
    let mut solo =
        playing(json!([{"states": [{"name": "s", "clip": "c"}], "weight": "speed"}]), &[("c", &file.model(), 0)]);
    solo.avatar().set_parameter(0, 0.5).unwrap();
    assert_close(solo.morphs(1.6)[0].1, 0.3, 1e-4);
}

/// Walks the root along for four seconds. Gives the mean speed of the lower ankle over the last two, and the footfalls.
fn walk(solo: &mut Solo, velocity: Vec3) -> (f32, usize) {
    let (mut before, mut speeds) = ([Vec3::ZERO; 2], Vec::new());
    for frame in 0..360 {
        let root = velocity * frame as f32 / 90.0;
        solo.avatar().move_root(root.into(), IDENTITY).unwrap();
        solo.world.update(1.0 / 90.0).unwrap();
        let feet = [LeftFoot, RightFoot].map(|foot| root + solo.position(foot));
        let lower = usize::from(feet[1].y < feet[0].y);
        speeds.push((feet[lower] - before[lower]).with_y(0.0).length() * 90.0);
        before = feet;
    }
    speeds[180..].sort_by(f32::total_cmp);
    (speeds[270], std::iter::from_fn(|| solo.world.poll_animation_event()).count())
}

#[test]
fn default_graph_plants_its_feet_in_each_direction_with_no_assets() {
    for velocity in [
        Vec3::ZERO,
        vec3(0.0, 0.0, 0.7),
        vec3(0.0, 0.0, 1.3),
        vec3(0.0, 0.0, -1.0),
        vec3(0.6, 0.0, 0.0),
        vec3(0.92, 0.0, 0.92),
        vec3(-0.9, 0.0, -0.9),
    ] {
        let mut solo = Solo::new(&figure().model());
        solo.avatar().set_graph(&AnimationGraph::locomotion());
        let (sliding, steps) = walk(&mut solo, velocity);
        assert!(sliding < 0.12 && (steps >= 7) == (velocity != Vec3::ZERO), "{velocity}: {sliding} m/s, {steps} steps");
        assert!(solo.position(LeftHand).y < 1.0);
    }
}

#[test]
fn legs_walk_by_clip_while_head_and_hands_follow_trackers() {
    let (mut solo, mut config) =
        (playing(json!([{"states": [{"name": "s", "clip": "walk"}]}]), &[]), BodyConfig::default());
    let mut stride = |config: BodyConfig| {
        solo.avatar().set_body_config(config);
        let leads = (0..40).map(|_| {
            solo.perform(0.05, |_| three_point([0.0, 1.5, 0.0], [0.3, 1.1, 0.2], [-0.3, 1.1, 0.2]));
            assert_near(solo.position(Head), [0.0, 1.5, 0.0], 1e-3);
            assert_near(solo.position(RightHand), [-0.3, 1.1, 0.2], 1e-3);
            (solo.position(LeftFoot) - solo.position(RightFoot)).z
        });
        (leads.skip(20).fold(0.0, f32::max), solo.position(LeftHand).y)
    };
    let (standing, tracked_hand) = stride(config);
    (config.leg_weights, config.arm_weights) = ([0.0; 2], [0.0, 1.0]);
    let (walking, swinging_hand) = stride(config);
    assert!(standing < 0.15 && walking > 0.5, "{standing} {walking}");
    assert!((tracked_hand - 1.1).abs() < 1e-3 && swinging_hand < 0.95, "{swinging_hand}");
}

#[test]
fn hosts_base_pose_shows_where_no_tracker_does() {
    let mut solo = Solo::new(&figure().model());
    let mut locals: Vec<_> = solo.avatar().model().bones().iter().map(|bone| bone.rest).collect();
    locals[LEFT_UPPER_ARM].rotation = Quat::from_rotation_z(std::f32::consts::FRAC_PI_2).into();
    assert_refused(solo.avatar().set_base_pose(&locals[1..]), ErrorKind::InvalidArgument, "19 bones");
    solo.avatar().set_base_pose(&locals).unwrap();
    assert_near(solo.position(LeftHand), [0.18, 1.94, 0.0], 1e-5);
    solo.perform(1.0, |_| TrackingFrame::default().with(TrackerRole::Head, at([0.0, 1.45, 0.0])));
    assert!(solo.position(LeftHand).y > 1.7 && (solo.position(Head).y - 1.45).abs() < 1e-3);
}

#[test]
fn real_clips_blend_from_idle_to_run_on_real_avatars() {
    let (Some(avatars), Some(clips)) = (data("avatars"), data("avatars/vrma")) else { return };
    let models = ["idle", "walk", "run"].map(|name| (name, load_path(&clips.join(name).with_extension("vrma"))));
    let state = StateDefinition::blend_1d("move", "speed", &[("idle", 0.0), ("walk", 1.3), ("run", 3.5)]);
    let definition = GraphDefinition::new(LayerDefinition::new([state], []));
    let graph = AnimationGraph::new(&definition, &models.each_ref().map(|(name, model)| (*name, model, 0))).unwrap();
    for name in ["vrm0/godette.vrm", "vrm1/godette_reexport.vrm"] {
        let mut solo = Solo::new(&load_path(&avatars.join(name)));
        solo.avatar().set_graph(&graph);
        let leads = [0.0, 1.3, 2.4, 3.5].map(|speed| {
            solo.avatar().set_parameter(0, speed).unwrap();
            let leads = (0..180)
                .map(|_| solo.world.update(0.011).map(|()| (solo.position(LeftFoot) - solo.position(RightFoot)).z));
            let leads: Vec<f32> = leads.map(Result::unwrap).skip(60).collect();
            leads.iter().copied().fold(-9.0, f32::max) - leads.iter().copied().fold(9.0, f32::min)
        });
        // If the walk and the run were out of phase, their strides would cancel at 2.4 m/s.
        assert!(leads[0] < 0.1 && leads[1] > 0.5 && leads[2] > 0.9 * leads[1].min(leads[3]), "{leads:?}");
    }
}
