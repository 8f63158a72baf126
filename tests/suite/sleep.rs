//! Avatars that are idle keep their results, and those that are far or unseen are never posed.

use aether_avatar::*;
use glam::Vec3;

use crate::batches::bits;
use crate::recorded::rigs;
use crate::support::*;
use crate::three_vrm::lively;

const DT: f32 = 1.0 / 90.0;

/// Updates, and returns whether the new snapshot shares its palette's buffer with the last one.
fn sleeps_through_a_frame(solo: &mut Solo) -> bool {
    let before = solo.world.snapshot();
    let memory = |state: &AvatarState| state.palette().matrices().as_ptr();
    solo.after(DT, memory) == memory(before.avatar(solo.id).unwrap())
}

fn settled(model: &Model) -> Solo {
    let mut solo = Solo::new(model);
    (0..900).for_each(|_| solo.world.update(DT).unwrap());
    assert!(sleeps_through_a_frame(&mut solo));
    solo
}

/// A behavior with no motion that would keep an avatar awake.
fn statue() -> Behavior {
    let mut behavior = Behavior::default();
    (behavior.springs, behavior.blinks, behavior.saccades) = (false, false, false);
    behavior
}

fn palette(state: &AvatarState) -> Vec<[f32; 12]> {
    state.palette().matrices().to_vec()
}

/// A model with one strand of hair, which hangs free of any collider.
fn hairy() -> Model {
    let mut file = lively();
    file.json["extensions"]["VRMC_springBone"]["springs"].as_array_mut().unwrap().truncate(1);
    file.model()
}

#[test]
fn each_input_wakes_an_idle_avatar_and_the_same_value_again_does_not() {
    let (model, performer) = (pip(), rigs::dressed().model());
    let bent: Vec<_> = model.bones().iter().map(|bone| Transform { scale: [1.01; 3], ..bone.rest }).collect();
    let inputs: [&dyn Fn(&mut Avatar); 9] = [
        &|avatar| avatar.set_expression(0, 0.7).unwrap(),
        &|avatar| avatar.set_morph(0, 0.7).unwrap(),
        &|avatar| avatar.set_visemes(&Viseme::Aa.into()),
        &|avatar| avatar.set_gaze(Gaze::Target([1.0, 1.0, 1.0])).unwrap(),
        &|avatar| avatar.set_face_tracking(Some(&[0.5; 52])),
        &|avatar| avatar.set_eye_height(Some(1.0)).unwrap(),
        &|avatar| avatar.set_clip(&performer, 0, 0.5).unwrap(),
        &|avatar| avatar.set_base_pose(&bent).unwrap(),
        &|avatar| avatar.set_root([0.03, 0.0, 0.0], IDENTITY).unwrap(),
    ];
    for (index, set) in inputs.into_iter().enumerate() {
        let mut solo = settled(&model);
        let before = solo.after(DT, bits);
        set(solo.avatar());
        assert!(solo.after(DT, bits) != before, "input {index}");
        (0..900).for_each(|_| solo.world.update(DT).unwrap());
        set(solo.avatar());
        assert!(sleeps_through_a_frame(&mut solo), "input {index}");
    }
}

#[test]
fn input_that_comes_between_solve_and_finish_shows_in_the_next_update() {
    let model = pip();
    let bent: Vec<_> = model.bones().iter().map(|bone| Transform { scale: [1.01; 3], ..bone.rest }).collect();
    let [mut solo, mut expected] = [(); 2].map(|()| {
        let mut solo = Solo::new(&model);
        solo.avatar().set_behavior(statue());
        solo.world.update(DT).unwrap();
        solo
    });
    solo.world.solve(DT).unwrap();
    solo.avatar().set_base_pose(&bent).unwrap();
    solo.world.finish();
    expected.avatar().set_base_pose(&bent).unwrap();
    assert!(solo.after(DT, palette) == expected.after(DT, palette));
}

#[test]
fn packet_that_is_written_between_solve_and_finish_has_the_solved_pose() {
    let mut solo = Solo::new(&pip());
    solo.avatar().set_graph(&AnimationGraph::locomotion());
    solo.world.update(DT).unwrap();
    let packet = |solo: &mut Solo| {
        let mut bytes = [0; PacketOptions::MAX_BYTES];
        solo.avatar().write_packet(&PacketOptions::default(), &mut bytes).unwrap();
        bytes
    };
    solo.avatar().move_root([0.5, 0.0, 0.0], IDENTITY).unwrap();
    solo.world.solve(0.4).unwrap();
    let solved = packet(&mut solo);
    solo.world.finish();
    assert_eq!(solved, packet(&mut solo));
}

#[test]
fn wind_wakes_hair_that_has_settled() {
    let mut solo = settled(&hairy());
    let tip = |solo: &mut Solo| Vec3::from(solo.avatar().bone(FACE + 4).unwrap().translation);
    let hanging = tip(&mut solo);
    solo.world.set_wind([1.0, 0.0, 0.0]).unwrap();
    (0..60).for_each(|_| solo.world.update(DT).unwrap());
    assert!(tip(&mut solo).x > hanging.x + 0.02);
}

#[test]
fn hand_wakes_hair_that_has_settled() {
    let mut solo = settled(&hairy());
    let tip = |solo: &mut Solo| Vec3::from(solo.avatar().bone(FACE + 4).unwrap().translation);
    let (hanging, other) = (tip(&mut solo), solo.world.add_avatar(&figure().model()).unwrap());
    let right_wrist = Vec3::new(-0.72, 1.4, -0.02);
    solo.world.avatar_mut(other).unwrap().set_root((hanging - right_wrist).into(), IDENTITY).unwrap();
    (0..30).for_each(|_| solo.world.update(DT).unwrap());
    assert!(tip(&mut solo).distance(hanging) > 0.02);
}

#[test]
fn override_lasts_one_frame_on_an_idle_avatar() {
    let mut solo = settled(&figure().model());
    let at_rest = solo.position(HumanBone::LeftHand);
    for _ in 0..2 {
        solo.world.solve(DT).unwrap();
        solo.avatar().override_bone(LEFT_HAND, &Transform::IDENTITY).unwrap();
        solo.world.finish();
        assert_near(solo.avatar().bone(LEFT_HAND).unwrap().translation, Vec3::ZERO, 1e-6);
    }
    assert_eq!(solo.position(HumanBone::LeftHand), at_rest);
}

#[test]
fn far_avatar_follows_its_clip_with_no_pose() {
    let model = rigs::dressed().model();
    let mut solo = Solo::new(&model);
    solo.avatar().pin_tier(Some(AvatarLodTier::Dot));
    solo.avatar().set_clip(&model, 0, 2.0).unwrap();
    assert!(!solo.after(DT, AvatarState::is_posed));
    // The clip takes the hips to (0.3, 0.85, 0.6), but no bone has been moved.
    let [x, _, z] = solo.world.snapshot().dots().next().unwrap().position;
    assert_near([x, 0.0, z], [0.3, 0.0, 0.6], 1e-5);
    assert_eq!(solo.avatar().bone(HIPS).unwrap().translation, [0.0, 0.95, 0.0]);
}

#[test]
fn eyes_hold_still_in_the_simplified_tier() {
    let mut solo = Solo::new(&rigs::dressed().model());
    let ahead = solo.rotation(HumanBone::LeftEye);
    solo.avatar().set_graph(&AnimationGraph::locomotion());
    solo.avatar().set_gaze(Gaze::Target([2.0, 1.6, 1.0])).unwrap();
    let eye = solo.avatar().model().human_bone(HumanBone::LeftEye).unwrap();
    let local = |solo: &mut Solo| {
        solo.after(DT, |state| glam::Quat::from_array(state.local_bones().nth(eye).unwrap().rotation))
    };
    let turned = local(&mut solo);
    assert!(turned.angle_between(ahead) > 0.05);
    solo.avatar().pin_tier(Some(AvatarLodTier::Simplified));
    (0..60).for_each(|_| _ = local(&mut solo));
    solo.avatar().set_gaze(Gaze::Ahead).unwrap();
    assert!(local(&mut solo).angle_between(turned) < 0.01);
}
