//! Blend shapes, visemes and expressions.

use aether_avatar::*;

use crate::support::*;

#[test]
fn weights_are_set_by_name_and_clamped() {
    let smile = BlendShapeTarget { name: "smile".to_string(), vertex_deltas: vec![] };
    let face = BlendShapeSet { targets: vec![smile], max_active: 8 };
    let mut weights = BlendShapeWeights::new();
    for (given, expected) in [(0.75, 0.75), (3.0, 1.0), (-1.0, 0.0), (f32::NAN, 0.0)] {
        weights.set("smile", given);
        assert_eq!(face.resolve(&weights), [expected]);
    }
}

#[test]
fn largest_weights_win_and_change_places_without_a_pop() {
    let targets = ["a", "b", "c"].map(|name| BlendShapeTarget { name: name.into(), vertex_deltas: vec![] });
    let face = BlendShapeSet { targets: targets.into(), max_active: 2 };
    let with_c_at = |step: u32| {
        let mut weights = BlendShapeWeights::new();
        [("a", 0.9), ("b", 0.4), ("c", step as f32 / 1000.0)].into_iter().for_each(|(name, w)| weights.set(name, w));
        <[f32; 3]>::try_from(face.resolve(&weights)).unwrap()
    };
    assert_eq!([with_c_at(200), with_c_at(700)], [[0.9, 0.4, 0.0], [0.9, 0.0, 0.7]]);
    (0..1000).for_each(|step| assert_near(with_c_at(step), with_c_at(step + 1), 0.01));
}

#[test]
fn viseme_smoothing_is_the_same_at_any_frame_rate() {
    let evaluator = VisemeEvaluator::new(0.05);
    for steps in [1, 4, 50] {
        let mut lip_sync_frame =
            LipSyncFrame { previous: Viseme::Sil.into(), target: Viseme::Aa.into(), elapsed: 0.05 / steps as f32 };
        for _ in 0..steps {
            let weights: VisemeWeights = evaluator.evaluate(&lip_sync_frame);
            lip_sync_frame.previous = weights;
        }
        assert_close(lip_sync_frame.previous[Viseme::Aa], 0.95, 0.001);
        assert_close(lip_sync_frame.previous[Viseme::Sil], 0.05, 0.001);
    }
}

#[test]
fn visemes_move_the_five_vowels_and_silence_closes_them() {
    let mut solo = Solo::new(&pip());
    for viseme in [Viseme::Aa, Viseme::Ih, Viseme::Ou, Viseme::E, Viseme::Oh] {
        solo.avatar().set_visemes(&viseme.into());
        assert_eq!(solo.morphs(1.0), [(format!("viseme_{}", viseme.name()), 1.0)]);
    }
    solo.avatar().set_visemes(&Viseme::Sil.into());
    assert_close(solo.morphs(0.05)[0].1, 0.05, 0.001);
    assert_eq!(solo.morphs(1.0), []);
}

#[test]
fn expression_moves_only_the_face() {
    let mut solo = Solo::new(&pip());
    let (rest, neck) = (solo.vertices(), solo.position(HumanBone::Neck).y);
    solo.express("blink", 1.0);
    let moved: Vec<_> = solo.vertices().into_iter().zip(rest).filter(|(now, rest)| now != rest).collect();
    assert!(!moved.is_empty() && moved.iter().all(|(now, _)| now.position[1] > neck));
}
