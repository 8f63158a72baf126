//! `aether demo`: three made-up trackers and a synthetic voice drive the whole pipeline.

use std::f32::consts::{FRAC_PI_2, TAU};
use std::path::PathBuf;

use aether_avatar::tool::Style;
use aether_avatar::{Gaze, HumanBone, IkTarget, TrackerRole, TrackingFrame, WorldConfig};
use anyhow::{Result, ensure};
use glam::{Quat, Vec3, vec3};
use indicatif::ProgressIterator;

use crate::audio::Audio;
use crate::picture::{self, Bounds, FRAME_RATE, FaceCamera};
use crate::stage::{BackendChoice, Stage};
use crate::{files, sample, terminal};

const SECONDS: u16 = 7;
/// "Hello, I'm Pip. Nice to meet you."
const SPEECH: &str = "   eeloou aaim piip    naais tumiit iuu";
const VOICE_RATE: u32 = 24_000;

/// A PNG gets every so many frames.
const SHEET_STEP: usize = 12;

#[derive(clap::Args)]
pub struct Options {
    /// The built-in avatar if left out
    model: Option<PathBuf>,
    /// Draw a thousand of it, across all four levels of detail
    #[arg(long)]
    crowd: bool,
    /// Where to skin
    #[arg(long, value_enum, default_value = "auto")]
    backend: BackendChoice,
    /// Pixels from top to bottom
    #[arg(long, default_value = "360", value_parser = clap::value_parser!(u32).range(16..=1024))]
    size: u32,
    /// The .gif file to write, or a .png for a contact sheet
    #[arg(long, value_name = "FILE", default_value = "demo.gif", value_parser = picture::path)]
    out: PathBuf,
}

pub fn run(options: &Options) -> Result<()> {
    let model = files::model_or_sample(options.model.as_deref())?;
    let name = options.model.as_ref().map_or("the built-in avatar".to_owned(), |path| path.display().to_string());
    ensure!(!model.indices().is_empty(), "{name}: the model has no triangles to draw");
    if options.crowd {
        return crate::crowd::run(&model, options.size, &options.out);
    }
    let mut stage = Stage::new(&model, options.backend, WorldConfig::default())?;
    let performer = Performer::fitting(&stage);
    if performer.is_none() {
        terminal::note(format_args!("warning: {name} has no head and hands for the trackers to move"));
    }
    let face = FaceCamera::new(&stage, &stage.vertices()?.0);

    let (count, dt) = (usize::from(SECONDS * FRAME_RATE), f32::from(FRAME_RATE).recip());
    let audio = Audio { samples: sample::voice::speak(SPEECH, VOICE_RATE), rate: VOICE_RATE, channels: 1 };
    let (mut speaker, viewer) = (audio.speaker()?, stage.position(HumanBone::Head).unwrap_or_default() + Vec3::Z * 3.0);
    stage.avatar().set_voice(Some(&speaker.voice));
    let mut poses = Vec::new();
    for frame in 0..count {
        let time = frame as f32 * dt;
        let avatar = stage.avatar();
        avatar.set_tracking(
            &performer.as_ref().map_or_else(TrackingFrame::default, |performer| performer.trackers(time)),
        );
        speaker.speak_until(time.into());
        // It meets the viewer's eye, and glances at its own outstretched hand.
        avatar.set_gaze(Gaze::Target(viewer.lerp(vec3(3.0, 0.0, 1.0), beat(time, 2.6, 3.6, 0.1)).into()))?;
        for (name, weight) in moods(time) {
            model.find_expression(name).map(|expression| avatar.set_expression(expression, weight)).transpose()?;
        }
        stage.advance(dt)?;
        if picture::is_animated(&options.out) || frame % SHEET_STEP == 0 {
            poses.push(stage.vertices()?.0);
        }
    }

    let panel = [options.size * 8 / 9, options.size];
    let (painter, body) = (picture::painter(&model)?, Bounds::EMPTY.including(poses.iter().flatten()).view(0.3, panel));
    let frames = poses.iter().progress_with(terminal::progress("drawing", poses.len())).map(|vertices| {
        Ok(picture::sheet(
            &[
                picture::portrait(&painter, &model, vertices, &[], &body, Style::default())?,
                picture::portrait(
                    &painter,
                    &model,
                    vertices,
                    &[],
                    &face.view(vertices, -0.08, panel),
                    Style::default(),
                )?,
            ],
            2,
        ))
    });
    picture::write(&options.out, &frames.collect::<Result<Vec<_>>>()?)?;
    terminal::note(format_args!(
        "wrote {}: {name}, rated {}, skinned on {}",
        options.out.display(),
        model.rating(),
        stage.processor()
    ));
    Ok(())
}

/// Rises from 0 at `start`, holds at 1, and is back by `end`, taking `ease` seconds each way.
fn beat(time: f32, start: f32, end: f32, ease: f32) -> f32 {
    let t = ((time - start).min(end - time) / ease).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

fn moods(time: f32) -> [(&'static str, f32); 2] {
    [("surprised", beat(time, 4.2, 5.3, 0.25)), ("happy", beat(time, 5.45, 6.8, 0.2))]
}

/// A pretend user with the avatar's own proportions.
struct Performer {
    head: Vec3,
    /// From the head to the left shoulder.
    shoulder: Vec3,
    arm: f32,
    leg: f32,
}

impl Performer {
    fn fitting(stage: &Stage) -> Option<Self> {
        let (head, hand) = (stage.position(HumanBone::Head)?, stage.position(HumanBone::LeftHand)?);
        let shoulder = stage.position(HumanBone::LeftUpperArm).unwrap_or(head.lerp(hand, 0.25));
        let elbow = stage.position(HumanBone::LeftLowerArm).unwrap_or(hand);
        let leg = stage.position(HumanBone::LeftFoot).and(stage.position(HumanBone::Hips)).map_or(0.0, |hips| hips.y);
        let shoulder_offset = vec3((shoulder - head).with_y(0.0).length(), shoulder.y - head.y, 0.0);
        Some(Self { head, shoulder: shoulder_offset, arm: shoulder.distance(elbow) + elbow.distance(hand), leg })
    }

    /// Waves, holds out a hand, crouches, and cheers.
    fn trackers(&self, time: f32) -> TrackingFrame {
        let [wave, offer, crouch, cheer] =
            [(0.0, 2.2), (2.1, 4.1), (4.0, 5.7), (5.3, 7.0)].map(|(start, end)| beat(time, start, end, 0.55));
        let (swing, sway) = ((time * 1.8 * TAU).sin(), (time / f32::from(SECONDS) * 2.0 * TAU).sin());
        let head = self.head + vec3(0.025 * sway, -0.004 - 0.36 * crouch, 0.04 * offer + 0.2 * crouch) * self.leg;
        let look = Quat::from_rotation_y(0.2 * offer)
            * Quat::from_rotation_x(0.06 * crouch - 0.08 * cheer)
            * Quat::from_rotation_z(0.1 * wave - 0.04 * sway);
        let mut frame = TrackingFrame::default()
            .with(TrackerRole::Head, IkTarget { position: head.into(), rotation: Some(look.into()) });

        // Each is a left hand's place, in arm lengths from its shoulder, and its rotation.
        let palm_forward = |tilt: f32| Quat::from_rotation_z(tilt) * Quat::from_rotation_x(-FRAC_PI_2);
        let hanging = (vec3(0.3, -0.9, 0.12), Quat::from_rotation_z(-1.25));
        let waving = (vec3(0.66 + 0.09 * swing, 0.2, 0.32), palm_forward(1.3 - 0.3 * swing));
        let offering = (vec3(0.42, -0.25, 0.82), Quat::from_rotation_y(-1.1) * Quat::from_rotation_x(-2.0));
        let balancing = (vec3(0.3, -0.42, 0.55), Quat::from_rotation_y(-1.4));
        let cheering = (vec3(0.78, 0.5, 0.2), palm_forward(0.8));
        for (role, sign, gesture) in
            [(TrackerRole::LeftHand, 1.0, (offering, offer)), (TrackerRole::RightHand, -1.0, (waving, wave))]
        {
            let mixes = [gesture, (balancing, crouch), (cheering, cheer)];
            let (place, turn) =
                mixes.into_iter().fold(hanging, |now, (to, share)| (now.0.lerp(to.0, share), now.1.slerp(to.1, share)));
            let position = head + (self.shoulder + place * self.arm) * vec3(sign, 1.0, 1.0);
            frame.set(
                role,
                Some(IkTarget {
                    position: position.into(),
                    rotation: Some([turn.x, turn.y * sign, turn.z * sign, turn.w]),
                }),
            );
        }
        frame
    }
}
