//! Vowels and blinks under the names that modellers give them.

use aether_avatar::*;

use crate::support::*;

#[test]
fn one_set_of_vowels_talks_under_any_common_name() {
    let sets: [(&[&str], &str); 4] = [
        (&["あ", "い", "う", "え", "お"], "う"),
        (&["A", "I", "U", "E", "O", "Brow_U"], "U"),
        (&["Fcl_MTH_A", "Fcl_MTH_I", "Fcl_MTH_U"], "Fcl_MTH_U"),
        (&["あ", "い", "う", "vrc.v_aa", "vrc.v_ih", "vrc.v_ou", "vrc.v_pp"], "vrc.v_ou"),
    ];
    for (names, expected) in sets {
        let mut solo = Solo::new(&with_morphs(figure(), names).model());
        solo.avatar().set_visemes(&Viseme::Ou.into());
        assert_eq!(solo.morphs(10.0), [(expected.to_owned(), 1.0)]);
    }
}

#[test]
fn blink_morphs_close_the_eyes_under_any_common_name() {
    for names in [&["vrc_blink_left", "vrc_blink_right"][..], &["まばたき"], &["eyesClosed"], &["Blink_L", "Blink_R"]]
    {
        let mut solo = Solo::new(&with_morphs(vrm1(), names).model());
        solo.avatar().set_behavior(Behavior::default());
        let frames: Vec<_> = (0..3000).map(|_| solo.morphs(0.005)).collect();
        let is_closed =
            |morphs: &Vec<(String, f32)>| morphs.iter().filter(|morph| morph.1 > 0.9).count() == names.len();
        assert!(frames.iter().any(is_closed) && frames.iter().any(Vec::is_empty), "{names:?}");
    }
}

#[test]
fn mouth_that_will_not_move_is_a_warning() {
    assert_warned(&with_morphs(figure(), &["Key 1", "Key 2", "Key 3", "Mouth_U", "A"]).model(), "mouth will not move");
}

#[test]
fn expressions_that_packets_cannot_tell_apart_are_a_warning() {
    // Among 2,000 names, two almost surely have the same 16-bit hash.
    let names: Vec<_> = (0..2000_u64).map(|number| format!("face {}", number.pow(3) * 7919)).collect();
    let model = with_morphs(figure(), &names.iter().map(String::as_str).collect::<Vec<_>>()).model();
    assert_warned(&model, "packets cannot tell the expression");
}
