//! Audio to visemes, on the built-in voice.

use std::f32::consts::{SQRT_2, TAU};

use aether_avatar::*;

use crate::support::sample::voice::speak;
use crate::support::*;

fn listening(voice: &Voice, smoothing: f32) -> Solo {
    let mut solo = Solo::with(&figure().model(), |config| config.viseme_smoothing = smoothing);
    solo.avatar().set_voice(Some(voice));
    solo
}

/// What the mouth shows after each 10 ms, when the audio comes that fast in chunks of up to `chunk`.
fn live(samples: &[f32], (rate, channels): (u32, u32), chunk: usize, smoothing: f32) -> Vec<VisemeWeights> {
    let mut voice = Voice::new(rate, channels).unwrap();
    let mut solo = listening(&voice, smoothing);
    let end = |frame: usize| frame * rate as usize / 100 * channels as usize;
    let frames = (0..).take_while(|&frame| end(frame + 1) <= samples.len()).map(|frame| {
        samples[end(frame)..end(frame + 1)].chunks(chunk).for_each(|chunk| voice.push(chunk));
        solo.after(0.01, AvatarState::visemes)
    });
    frames.collect()
}

fn leader(weights: &VisemeWeights) -> Viseme {
    Viseme::ALL.into_iter().max_by(|&a, &b| weights[a].total_cmp(&weights[b])).unwrap()
}

#[test]
fn vowels_and_a_hiss_are_recognised_at_every_common_rate() {
    for rate in [8_000, 11_025, 16_000, 22_050, 24_000, 32_000, 44_100, 48_000, 96_000, 192_000] {
        let frames = live(&speak("   aaa   iii   ooo   aasss", rate), (rate, 1), 512, 0.0);
        let heard = [25, 50, 110, 170, 245].map(|frame| leader(&frames[frame]));
        // Telephone sample rates cut off the frequencies of "ss".
        let count = if rate < 16_000 { 4 } else { 5 };
        assert_eq!(heard[..count], [Viseme::Sil, Viseme::Aa, Viseme::Ih, Viseme::Oh, Viseme::Ss][..count], "{rate} Hz");
    }
}

#[test]
fn chunks_channels_and_sample_types_make_no_difference() {
    let mono: Vec<f32> =
        speak(" mamisu ", 22_050).into_iter().map(|sample| (sample * 32_768.0).round() / 32_768.0).collect();
    let expected = live(&mono, (22_050, 1), 4_096, 0.0);
    for (channels, chunk) in [(1, 1), (2, 7), (2, 64), (4, 101)] {
        let spread: Vec<f32> = mono.iter().flat_map(|&sample| vec![sample; channels as usize]).collect();
        assert!(live(&spread, (22_050, channels), chunk, 0.0) == expected, "{channels} {chunk}");
    }
    // The audio is pushed once, and two avatars then play it.
    let mut voice = Voice::new(22_050, 1).unwrap();
    let mut both = [listening(&voice, 0.0), listening(&voice, 0.0)];
    voice.push_i16(&mono.iter().map(|sample| (sample * 32_768.0) as i16).collect::<Vec<_>>());
    assert!(expected.iter().all(|frame| both.iter_mut().all(|solo| solo.after(0.01, AvatarState::visemes) == *frame)));
}

#[test]
fn held_vowel_stays_and_opens_with_its_loudness() {
    let opening = |gain: f32| {
        let samples: Vec<f32> =
            speak(&format!("  {}", "a".repeat(80)), 16_000).into_iter().map(|sample| sample * gain).collect();
        let frames = live(&samples, (16_000, 1), 160, 0.05);
        frames[40..].iter().map(|frame| 1.0 - frame[Viseme::Sil]).fold(1.0, f32::min)
    };
    let [loud, quiet] = [1.0, 0.05].map(opening);
    assert!(loud > 0.85 && (0.2..0.6).contains(&quiet), "{loud} {quiet}");
}

#[test]
fn smoothing_keeps_a_short_lip_closure() {
    let step = LipSyncFrame { previous: Viseme::Aa.into(), target: Viseme::Pp.into(), elapsed: 0.01 };
    let closed = VisemeEvaluator::new(0.05).evaluate(&step);
    assert!(closed[Viseme::Pp] > 0.9 && closed[Viseme::Aa] < 0.1);
}

#[test]
fn mouth_closes_when_audio_stops_and_wakes_from_a_long_silence() {
    let (mut voice, vowel) = (Voice::new(48_000, 1).unwrap(), speak("aaa", 48_000));
    let mut solo = listening(&voice, 0.05);
    for silence in [0, 48_000 * 30] {
        voice.push(&vec![f32::NAN; silence]);
        solo.world.update(3.0).unwrap();
        for chunk in vowel.chunks(533) {
            voice.push(chunk);
            solo.world.update(1.0 / 90.0).unwrap();
        }
        assert!(solo.after(0.05, AvatarState::visemes)[Viseme::Sil] < 0.3);
        (0..27).for_each(|_| solo.world.update(1.0 / 90.0).unwrap());
        assert!(solo.after(0.0, AvatarState::visemes)[Viseme::Sil] > 0.99);
    }
    assert_refused(Voice::new(4_000, 1), ErrorKind::InvalidArgument, "4000 Hz");
    assert_refused(Voice::new(48_000, 0), ErrorKind::InvalidArgument, "0 channels");
}

#[test]
fn chunk_in_two_parts_and_a_voice_set_every_frame_change_nothing() {
    let speech = speak(" mamisu ao ", 16_000);
    let play = |first_part: usize, sets_again: bool| {
        let mut voice = Voice::new(16_000, 1).unwrap();
        let (mut solo, mut shown) = (listening(&voice, 0.05), Vec::new());
        for chunk in speech.as_chunks::<1_600>().0 {
            chunk.chunks(first_part).for_each(|part| voice.push(part));
            for _ in 0..10 {
                if sets_again {
                    solo.avatar().set_voice(Some(&voice));
                }
                shown.push(solo.after(0.01, AvatarState::visemes));
            }
        }
        shown
    };
    let plain = play(1_600, false);
    assert!(plain.iter().any(|frame| frame[Viseme::Sil] < 0.3));
    assert!(play(1_500, false) == plain && play(1_600, true) == plain);
}

/// The activity after each 10 ms of 16 kHz audio.
fn activities(samples: &[f32], gain: f32) -> Vec<VoiceActivity> {
    let mut voice = Voice::new(16_000, 1).unwrap();
    let control = voice.control();
    control.set_gain(gain).unwrap();
    let activity_after = |chunk: &[f32]| {
        voice.push(chunk);
        control.activity()
    };
    samples.chunks(160).map(activity_after).collect()
}

#[test]
fn speaking_starts_with_the_first_word_bridges_a_gap_and_ends() {
    // Each letter takes 0.1 s.
    let frames = activities(&speak("     aaooo iiaaa          ", 16_000), 1.0);
    let is_speaking = |span: std::ops::Range<usize>| frames[span].iter().map(|frame| frame.is_speaking);
    assert!(is_speaking(0..50).all(|is| !is));
    assert!(is_speaking(65..180).all(|is| is));
    assert!(is_speaking(220..260).all(|is| !is));
}

#[test]
fn level_is_the_root_mean_square_after_the_gain_and_falls_back() {
    let mut samples: Vec<f32> = (0..1_600).map(|index| 0.3 + 0.1 * (index as f32 * TAU / 40.0).sin()).collect();
    samples.resize(48_000, 0.3);
    for gain in [1.0, 4.0] {
        let frames = activities(&samples, gain);
        assert_close(frames[9].level, gain * 0.1 / SQRT_2, 1e-4);
        assert!(frames[12].level > frames[9].level / 2.0 && frames[299].level < 1e-5);
    }
}

#[test]
fn gain_makes_a_quiet_speaker_a_loud_one_and_zero_mutes() {
    let speech = speak("  aaooo", 16_000);
    let mouth = |loudness: f32, gain: f32| {
        let mut voice = Voice::new(16_000, 1).unwrap();
        let mut solo = listening(&voice, 0.05);
        voice.control().set_gain(gain).unwrap();
        voice.push(&speech.iter().map(|sample| sample * loudness).collect::<Vec<_>>());
        solo.after(0.6, AvatarState::visemes)[Viseme::Sil]
    };
    assert!(mouth(1.0, 1.0) < 0.15 && mouth(1.0 / 64.0, 1.0) > 0.5);
    assert_close(mouth(1.0 / 64.0, 64.0), mouth(1.0, 1.0), 1e-3);
    assert!(mouth(1.0, 0.0) > 0.99);
    assert!(activities(&speech, 0.0).iter().all(|frame| *frame == VoiceActivity::default()));
    for gain in [-1.0, 101.0, f32::NAN] {
        assert_refused(Voice::new(16_000, 1).unwrap().control().set_gain(gain), ErrorKind::InvalidArgument, "gain");
    }
}

#[test]
fn network_gives_what_the_training_script_does() {
    #[derive(serde::Deserialize)]
    struct Reference {
        samples: Vec<i16>,
        likelihoods: Vec<[f32; 15]>,
    }
    let reference: Reference = serde_json::from_str(include_str!("../lipsync_network.json")).unwrap();
    let samples: Vec<f32> = reference.samples.iter().map(|&sample| f32::from(sample) / 32_768.0).collect();
    let frames = live(&samples, (16_000, 1), 160, 0.0);
    assert_eq!(frames.len(), reference.likelihoods.len());
    assert!([Viseme::Aa, Viseme::Ih, Viseme::Ss].iter().all(|&viseme| frames.iter().any(|frame| frame[viseme] > 0.3)));
    for (found, expected) in frames.iter().flat_map(|frame| frame.0).zip(reference.likelihoods.concat()) {
        assert_close(found, expected, 2e-3);
    }
}

/// Three seconds of a plucked chord, struck four times a second, at 16 kHz.
fn music() -> Vec<f32> {
    let sample = |index: usize| {
        let (beat, since) = (index / 4_000, (index % 4_000) as f32 / 16_000.0);
        let root = [196.0, 262.0, 220.0, 294.0][beat % 4];
        let partials =
            [1.0, 1.26, 1.5, 2.0, 2.52, 3.0, 4.0, 6.0].map(|ratio| (TAU * root * ratio * since).sin() / ratio);
        0.02 * partials.iter().sum::<f32>() * (-5.0 * since).exp()
    };
    (0..48_000).map(sample).collect()
}

/// The fraction of frames in which the strongest viseme is not silence.
fn open_fraction(frames: &[VisemeWeights]) -> f32 {
    frames.iter().filter(|frame| leader(frame) != Viseme::Sil).count() as f32 / frames.len() as f32
}

#[test]
fn music_clicks_hum_and_a_constant_leave_the_mouth_shut() {
    let mut random = fastrand::Rng::with_seed(1);
    let clicks =
        (0..48_000).map(|index| (random.f32() - 0.5) * (0.003 + 0.4 * (-((index % 2_500) as f32) / 60.0).exp()));
    let hum = (0..48_000).map(|index| 0.1 * (TAU * index as f32 / 320.0).sin().powi(3));
    for (name, sound) in
        [("music", music()), ("clicks", clicks.collect()), ("hum", hum.collect()), ("constant", vec![0.3; 48_000])]
    {
        let open = open_fraction(&live(&sound, (16_000, 1), 160, 0.0));
        assert!(open < 0.05, "{name}: {open}");
        assert!(activities(&sound, 1.0)[50..].iter().all(|frame| !frame.is_speaking), "{name}");
    }
}

#[test]
fn speech_that_starts_under_music_opens_the_mouth() {
    let mut mixed = music();
    for (sample, speech) in mixed[32_000..].iter_mut().zip(speak("maasooniia", 16_000)) {
        *sample += speech;
    }
    let frames = live(&mixed, (16_000, 1), 160, 0.0);
    assert!(open_fraction(&frames[..200]) < 0.05 && open_fraction(&frames[215..]) > 0.8);
}
