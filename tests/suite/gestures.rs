//! The nods, sway and raised brows that go with speech.

use aether_avatar::HumanBone::{Head, LeftEye, RightHand};
use aether_avatar::*;
use glam::{Quat, Vec3};

use crate::support::sample::voice::speak;
use crate::support::*;

const RATE: u32 = 16_000;
/// The frames of 10 ms at which the speech has gone on evenly for a while, and at which its loud syllable ends.
const EVEN: usize = 140;
const STRESSED: usize = 175;

/// 2.4 s of speech with one syllable that is 14 dB louder, and then 4 s of silence.
fn speech() -> Vec<f32> {
    let mut samples = speak(&format!("{}{}", "aaoo".repeat(6), " ".repeat(40)), RATE);
    for (index, sample) in samples.iter_mut().enumerate() {
        *sample *= if (150..STRESSED).contains(&(index / 160)) { 1.0 } else { 0.2 };
    }
    samples
}

/// The head's rotation and the brows' weight after each 10 ms of the speech. `prepare` runs before each frame.
fn perform(model: &Model, mut prepare: impl FnMut(&mut Solo)) -> Vec<(Quat, f32)> {
    let (mut solo, mut voice) = (Solo::new(model), Voice::new(RATE, 1).unwrap());
    solo.avatar().set_voice(Some(&voice));
    let frame = |chunk: &[f32]| {
        voice.push(chunk);
        prepare(&mut solo);
        let brows = solo.morphs(0.01).into_iter().find(|morph| morph.0.to_lowercase().contains("br"));
        (solo.rotation(Head), brows.map_or(0.0, |morph| morph.1))
    };
    speech().chunks(160).map(frame).collect()
}

/// Whether the head has ever turned, and whether the brows have ever risen.
fn moves(frames: &[(Quat, f32)]) -> [bool; 2] {
    [frames.iter().any(|frame| !frame.0.abs_diff_eq(frames[0].0, 1e-3)), frames.iter().any(|frame| frame.1 > 0.0)]
}

#[test]
fn stressed_syllable_nods_and_raises_the_brows_and_silence_comes_to_rest() {
    let frames = perform(&pip(), |_| {});
    let bow = |frame: usize| -(frames[frame].0 * Vec3::Z).y.asin().to_degrees();
    assert!((2.0..7.0).contains(&(bow(STRESSED) - bow(EVEN))), "{} {}", bow(EVEN), bow(STRESSED));
    assert!(frames[EVEN].1 < 0.1 && (0.25..0.5).contains(&frames[STRESSED].1));
    // Under 40 degrees a second.
    assert!(frames.windows(2).all(|pair| (pair[0].0 * Vec3::Z).distance(pair[1].0 * Vec3::Z) < 0.007));
    assert_eq!(frames.last(), Some(&(Quat::IDENTITY, 0.0)));
}

#[test]
fn brows_are_found_by_arkits_vroids_and_mmds_names() {
    for (name, raises) in
        [("browInnerUp", true), ("Fcl_BRW_Surprised", true), ("Fcl_BRW_Angry", false), ("L_Eyebrow_Up", false)]
    {
        assert_eq!(moves(&perform(&with_morphs(figure(), &[name]).model(), |_| {}))[1], raises, "{name}");
    }
    let mut solo = Solo::new(&with_morphs(figure(), &["上"]).model());
    solo.avatar().set_face_tracking(Some(&ARKIT_SHAPES.map(|name| f32::from(name == "browInnerUp"))));
    assert_eq!(solo.morphs(0.0), [("上".into(), 1.0)]);
}

#[test]
fn each_gesture_has_a_switch() {
    for switches in [[false, true], [true, false]] {
        let mut behavior = Behavior::default();
        [behavior.speech_head, behavior.speech_brows] = switches;
        assert_eq!(moves(&perform(&pip(), |solo| solo.avatar().set_behavior(behavior))), switches);
    }
}

#[test]
fn tracked_face_has_no_gestures_and_a_tracked_head_only_brows() {
    assert_eq!(moves(&perform(&pip(), |solo| solo.avatar().set_face_tracking(Some(&[0.0; 52])))), [false; 2]);
    let track = |solo: &mut Solo| solo.avatar().set_tracking(&standing(Vec3::ZERO, 0.0));
    let mut still = Behavior::default();
    still.speech_head = false;
    let without = perform(&pip(), |solo| {
        solo.avatar().set_behavior(still);
        track(solo);
    });
    assert!(perform(&pip(), track) == without && moves(&without)[1]);
}

#[test]
fn copy_does_not_nod_on_top_of_its_packets() {
    let (mut sender, mut packet) = (Solo::new(&pip()), [0; PacketOptions::MAX_BYTES]);
    let frames = perform(&pip(), |copy| {
        let length = sender.after(0.01, |state| state.write_packet(&PacketOptions::default(), &mut packet)).unwrap();
        copy.avatar().receive_packet(&packet[..length]).unwrap();
    });
    assert_eq!(moves(&frames[30..]), [false, true]);
}

#[test]
fn eyes_move_against_a_nod_to_hold_their_target() {
    let mut eyes = Vec::new();
    let frames = perform(&pip(), |solo| {
        solo.avatar().set_gaze(Gaze::Target([0.0, 1.0, 50.0])).unwrap();
        eyes.push(solo.rotation(LeftEye));
    });
    let rise_in_head = |frame: usize| (frames[frame].0.inverse() * eyes[frame + 1] * Vec3::Z).y;
    assert!(rise_in_head(STRESSED) > rise_in_head(EVEN) + 0.002);
}

#[test]
fn target_or_override_holds_the_head_and_a_grip_does_not() {
    let target = BodyTarget::at([0.0, 1.0, 0.0]).with_rotation(Quat::IDENTITY.into());
    let held = perform(&pip(), |solo| solo.avatar().set_target(TargetKind::Head, Some(target)).unwrap());
    assert!(!moves(&held[100..])[0]);
    for (bone, nods) in [(Head, false), (RightHand, true)] {
        let (mut solo, mut voice) = (Solo::new(&pip()), Voice::new(RATE, 1).unwrap());
        solo.avatar().set_voice(Some(&voice));
        let [index, head] = [bone, Head].map(|bone| solo.avatar().model().human_bone(bone).unwrap());
        let rest = solo.after(0.0, |state| state.bones().nth(index).unwrap());
        for chunk in speech().chunks(160).take(STRESSED) {
            voice.push(chunk);
            solo.world.solve(0.01).unwrap();
            solo.avatar().override_bone(index, &rest).unwrap();
            solo.world.finish();
        }
        let rotation =
            Quat::from_array(solo.world.snapshot().avatar(solo.id).unwrap().bones().nth(head).unwrap().rotation);
        assert_eq!(rotation.x > 0.01, nods, "{bone:?}");
    }
}
