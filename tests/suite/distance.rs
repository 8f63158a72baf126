//! What stops with distance, and what a distant avatar still shows.

use std::f32::consts::FRAC_PI_2;

use aether_avatar::HumanBone::*;
use aether_avatar::*;
use glam::{Quat, Vec3};

use crate::actions::play;
use crate::packets::{packet, showing, walker, with_fingers};
use crate::support::*;

fn seen_from(solo: &mut Solo, metres: f32) {
    solo.world.set_cameras(&[[0.0, 1.6, metres]]).unwrap();
    play(solo, 1.0);
}

#[test]
fn fingers_move_up_to_the_hosts_distance_and_hold_their_shape_beyond() {
    let model = with_fingers().0;
    for (limit, metres, moves) in
        [(None, 3.0, true), (None, 10.0, false), (Some(12.0), 10.0, true), (Some(1.0), 4.0, false)]
    {
        let mut solo = Solo::with(&model, |config| config.details.fingers = limit);
        let curl = |solo: &mut Solo| solo.rotation(LeftHand).angle_between(solo.rotation(LeftRingProximal));
        solo.avatar().set_finger_curls(Side::Left, [1.0, 0.0, 0.0, 1.0, 1.0]);
        seen_from(&mut solo, 0.5);
        let in_a_v = curl(&mut solo);
        seen_from(&mut solo, metres);
        assert!(in_a_v > 0.8 && (curl(&mut solo) - in_a_v).abs() < 1e-3);
        solo.avatar().set_finger_curls(Side::Left, [0.0; 5]);
        play(&mut solo, 0.5);
        assert_eq!(curl(&mut solo) < 0.3, moves, "{limit:?} {metres}");
    }
}

#[test]
fn springs_swing_up_to_the_hosts_distance() {
    let model = crate::three_vrm::lively().model();
    for (limit, metres, moves) in [(None, 10.0, false), (Some(12.0), 10.0, true), (Some(1.0), 4.0, false)] {
        let mut solo = Solo::with(&model, |config| config.details.springs = limit);
        seen_from(&mut solo, 0.5);
        seen_from(&mut solo, metres);
        let hanging = Vec3::from(solo.avatar().bone(FACE + 4).unwrap().translation);
        solo.world.set_wind([0.0, 0.0, 2.0]).unwrap();
        play(&mut solo, 1.0);
        assert_eq!(hanging.distance(solo.avatar().bone(FACE + 4).unwrap().translation.into()) > 0.01, moves);
    }
}

#[test]
fn face_that_stops_keeps_its_shapes_and_its_outfit_and_closes_its_mouth() {
    let model = with_morphs(figure(), &["browInnerUp", "viseme_aa", "collar"]).model();
    let mut solo = Solo::with(&model, |config| config.details.face = Some(8.0));
    let brow = ARKIT_SHAPES.iter().position(|&name| name == "browInnerUp").unwrap();
    let act = |solo: &mut Solo, weight: f32| {
        solo.avatar().set_face_tracking(Some(&std::array::from_fn(|shape| if shape == brow { weight } else { 0.0 })));
        solo.avatar().set_morph(2, weight).unwrap();
        solo.avatar().set_visemes(&Viseme::Aa.into());
        play(solo, 1.0);
        solo.after(0.0, |state| Vec3::from_slice(state.morph_weights()))
    };
    seen_from(&mut solo, 7.5);
    assert_near(act(&mut solo, 0.75), [0.75, 1.0, 0.75], 0.01);
    seen_from(&mut solo, 15.0);
    assert_near(act(&mut solo, 0.25), [0.75, 0.0, 0.25], 0.01);
    seen_from(&mut solo, 2.0);
    assert_near(act(&mut solo, 0.25), [0.25, 1.0, 0.25], 0.01);
}

#[test]
fn every_morph_moves_the_simplified_mesh_as_it_does_the_full_one() {
    let model = pip();
    let small = model.simplified();
    let full_index =
        |vertex: u32| model.vertices().iter().position(|full| *full == small.vertices()[vertex as usize]).unwrap();
    let moved = |model: &Model, morph: usize| {
        let deltas = &model.morphs()[morph].deltas;
        model.morph_deltas()[deltas.start as usize..deltas.end as usize].to_vec()
    };
    for morph in (0..model.morphs().len()).filter(|&morph| moved(&model, morph).len() > 20) {
        let delta = moved(&small, morph)[0];
        assert!(
            moved(&model, morph)
                .iter()
                .any(|full| full.vertex as usize == full_index(delta.vertex) && full.position == delta.position)
        );
    }
}

fn billboard(solo: &mut Solo, camera: [f32; 3]) -> Billboard {
    solo.avatar().pin_tier(Some(AvatarLodTier::Billboard));
    play(solo, 1.0);
    solo.world.snapshot().billboards(camera).next().unwrap()
}

#[test]
fn billboard_of_someone_who_sits_or_lies_does_not_stand_up() {
    const ROW: f32 = 1.0 / 8.0;
    let model = pip();
    model.bake_atlas().unwrap();
    let saved = load(&model.to_aavatar()).unwrap();
    assert_eq!(saved.atlas(), model.atlas());
    let (camera, hips) = ([40.0, 1.0, 0.0], Solo::new(&model).position(Hips).y);
    let standing = billboard(&mut walker(&model), camera);
    assert_eq!(standing.uvs[0][1], 0.0);

    let mut tracked = Solo::new(&model);
    let head = at(tracked.position(Head));
    tracked.avatar().set_tracking(&TrackingFrame::default().with(TrackerRole::Head, head));
    assert_eq!(billboard(&mut tracked, camera).uvs[0][1], 0.0);

    let mut sitter = walker(&model);
    sitter.avatar().set_seat(Some(Seat::new([0.0, 0.3, 0.0], IDENTITY))).unwrap();
    play(&mut sitter, 1.0);
    let mut copy = showing(&saved, &packet(&mut sitter));
    for solo in [&mut sitter, &mut copy] {
        let seated = billboard(solo, camera);
        assert_eq!(seated.uvs[0][1], ROW);
        assert_close(seated.center[1], standing.center[1] - (hips - 0.3), 0.01);
    }

    let (mut sleeper, mut pose) = (Solo::new(&model), HumanoidPose::new([0.0, 0.1, 0.0], false));
    pose.rotations[Hips as usize] = Quat::from_rotation_x(-FRAC_PI_2).into();
    sleeper.avatar().set_humanoid_pose(&pose).unwrap();
    sleeper.world.update(0.0).unwrap();
    let mut copy = showing(&saved, &packet(&mut sleeper));
    for solo in [&mut sleeper, &mut copy] {
        let lying = billboard(solo, camera);
        assert_close(lying.center[1], 0.1, 0.01);
        assert_near(lying.up, Vec3::NEG_Z * Vec3::from(standing.up).length(), 0.02);
    }
}

#[test]
fn graph_that_sits_a_target_and_a_low_head_lower_the_billboard() {
    let clip = figure()
        .with(|file| file.animate((HIPS, "translation"), "LINEAR", &[0.0, 1.0], &[[0.0_f32, 0.5, 0.0]; 2]))
        .model();
    clip.bake_atlas().unwrap();
    let definition = GraphDefinition::new(LayerDefinition::new([StateDefinition::clip("sit", "own")], []));
    let [mut standing, mut animated, mut tracked] = [(); 3].map(|()| Solo::new(&clip));
    animated.avatar().set_graph(&AnimationGraph::new(&definition, &[("own", &clip, 0)]).unwrap());
    tracked.avatar().set_tracking(&TrackingFrame::default().with(TrackerRole::Head, at([0.0, 1.1, 0.0])));
    let mut held = Solo::new(&clip);
    held.avatar().set_target(TargetKind::Hips, Some(BodyTarget::at([0.0, 0.5, 0.0]))).unwrap();
    let height = |solo: &mut Solo| billboard(solo, [0.0, 1.0, 40.0]).center[1];
    assert_close(height(&mut held), height(&mut standing) - 0.45, 0.02);
    assert_close(height(&mut animated), height(&mut standing) - 0.45, 0.02);
    assert_close(height(&mut tracked), height(&mut standing) - 0.45, 0.1);
}

#[test]
fn copy_that_is_a_dot_still_raises_footsteps_where_it_walks() {
    let (mut sender, mut copy) = (walker(&pip()), Solo::new(&pip()));
    copy.avatar().pin_tier(Some(AvatarLodTier::Dot));
    let (mut sent, mut heard) = (0, Vec::new());
    for frame in 0..240 {
        sender.avatar().move_root([0.0, 0.0, 0.05 * frame.min(200) as f32], IDENTITY).unwrap();
        sender.world.update(0.05).unwrap();
        copy.avatar().receive_packet(&packet(&mut sender)).unwrap();
        copy.world.update(0.05).unwrap();
        sent += std::iter::from_fn(|| sender.world.poll_animation_event()).count();
        heard.extend(std::iter::from_fn(|| copy.world.poll_footstep()));
    }
    assert!(sent > 15 && heard.len() == sent, "{sent} {}", heard.len());
    assert!(heard.windows(2).all(|two| two[0].side != two[1].side && two[0].position[2] <= two[1].position[2]));
}
