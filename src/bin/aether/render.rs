//! `aether render`.

use std::path::PathBuf;

use aether_avatar::AvatarLodTier::{Billboard, Dot, FullMesh, Simplified};
use aether_avatar::{Avatar, BodyTarget, DebugKind, Gaze, Seat, TargetKind, TrackingFrame, Transform};
use anyhow::{Context, Result, ensure};
use indicatif::ProgressIterator;

use crate::audio::{Audio, Speaker};
use crate::clip::ChosenClip;
use crate::picture::{self, Bounds, FRAME_RATE, FaceCamera};
use crate::shot::{self, Shot};
use crate::stage::{BackendChoice, Posing, Stage};
use crate::tracking::{Following, Recording};
use crate::{files, terminal};

/// Frames are held in memory until they are written.
const MAX_PIXELS: usize = 1 << 28;
/// The seconds of a frame where no recording sets them, and those before a picture that are played in such frames.
const STEP: f32 = 1.0 / 60.0;
const MEMORY: f32 = 3.0;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Tier {
    Full,
    Simplified,
    Billboard,
    Dot,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Lines {
    Bones,
    Trackers,
    Targets,
    Volumes,
    Springs,
    Colliders,
}

impl Lines {
    fn kind(self) -> DebugKind {
        use DebugKind::*;
        [Bone, Tracker, Target, Volume, Spring, Collider][self as usize]
    }
}

#[derive(clap::Args)]
pub struct Options {
    /// The avatar's file
    model: PathBuf,
    #[command(flatten)]
    posing: Posing,
    /// Drive the body from recorded trackers, one JSON object a line
    #[arg(long, value_name = "FILE")]
    tracking: Option<PathBuf>,
    #[command(flatten)]
    following: Following,
    #[command(flatten)]
    animating: crate::graph::Animating,
    /// The second at which to stop [default: the end of the clip, tracking or audio]
    #[arg(long, value_name = "S", value_parser = crate::stage::seconds)]
    until: Option<f32>,
    /// Speak a WAV file
    #[arg(long, value_name = "FILE")]
    audio: Option<PathBuf>,
    /// Look at a point, in metres
    #[arg(long, value_name = "X,Y,Z", value_delimiter = ',', allow_hyphen_values = true)]
    look_at: Option<Vec<f32>>,
    /// Hold a part of the body at a point, in metres, or look or point at it, as in left-hand=0.3,1.2,0.4; may be repeated
    #[arg(long, value_name = "KIND=X,Y,Z", value_parser = target)]
    hold: Vec<(TargetKind, [f32; 3])>,
    /// Sit on a seat whose surface is so many metres high
    #[arg(long, value_name = "HEIGHT")]
    seat: Option<f32>,

    /// Frames to draw. A PNG spreads them to the motion's end, side by side [default: 1, or for a GIF, all]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    frames: Option<u16>,
    /// Degrees from the front, toward the avatar's left
    #[arg(long, default_value = "20", allow_negative_numbers = true, value_parser = clap::value_parser!(i16).range(-360..=360))]
    yaw: i16,
    #[command(flatten)]
    shot: Shot,
    /// The level of detail to draw
    #[arg(long, value_enum, default_value = "full")]
    tier: Tier,
    /// Draw debug lines over the avatar
    #[arg(long, value_enum, value_name = "KINDS", value_delimiter = ',')]
    debug: Vec<Lines>,
    /// Frame the head
    #[arg(long)]
    face: bool,
    /// Pixels along each side of a frame
    #[arg(long, default_value = "512", value_parser = clap::value_parser!(u32).range(16..=4096))]
    size: u32,
    /// Where to skin
    #[arg(long, value_enum, default_value = "cpu")]
    backend: BackendChoice,
    /// The .png or .gif file to write
    #[arg(long, value_name = "FILE", value_parser = picture::path)]
    out: PathBuf,
}

fn target(text: &str) -> Result<(TargetKind, [f32; 3])> {
    let (name, point) = text.split_once('=').context("write it as KIND=X,Y,Z")?;
    let kind = TargetKind::ALL.iter().find(|kind| format!("{kind:?}").eq_ignore_ascii_case(&name.replace('-', "")));
    let kind = kind.context("the kinds are hips, head, look, and left- or right- hand, foot, elbow, knee and point")?;
    Ok((*kind, shot::point(point)?))
}

impl Options {
    /// The seat and the targets, with no fade.
    fn hold(&self, avatar: &mut Avatar) -> Result<()> {
        if let Some(height) = self.seat {
            let mut seat = Seat::new([0.0, height, 0.0], Transform::IDENTITY.rotation);
            seat.is_surface = true;
            seat.fade = 0.0;
            avatar.set_seat(Some(seat))?;
        }
        for &(kind, point) in &self.hold {
            let mut target = BodyTarget::at(point);
            target.fade = 0.0;
            avatar.set_target(kind, Some(target))?;
        }
        Ok(())
    }

    /// The second that each frame shows.
    fn times(&self, duration: f32) -> Result<Vec<f32>> {
        let (left, rate) = ((self.until.unwrap_or(duration) - self.posing.time).max(0.0), f32::from(FRAME_RATE));
        let is_animated = picture::is_animated(&self.out);
        let count =
            self.frames.map_or(if is_animated { ((left * rate).round() as usize).max(1) } else { 1 }, usize::from);
        let fits = count.saturating_mul(self.size.pow(2) as usize) <= MAX_PIXELS;
        ensure!(fits, "{count} frames of {} pixels a side are too much; lower --frames or --size", self.size);
        let step = if is_animated { rate.recip() } else { left / (count - 1).max(1) as f32 };
        Ok((0..count).map(|frame| self.posing.time + step * frame as f32).collect())
    }
}

/// A stage that lives through all the time up to each picture, since body and springs remember it.
struct Playback<'a> {
    stage: Stage,
    /// The recorded frames that are still to come, last first.
    steps: Vec<(f32, &'a TrackingFrame)>,
    speaker: Option<Speaker<'a>>,
    time: f32,
}

impl Playback<'_> {
    /// Times must not go back.
    fn play_until(&mut self, time: f32) -> Result<()> {
        while self.steps.last().map_or(self.time < time, |step| self.time + step.0 <= time + 1e-3) {
            let (dt, frame) = self.steps.pop().unzip();
            frame.into_iter().for_each(|frame| self.stage.avatar().set_tracking(frame));
            // Long ago does not matter, so that is crossed in one step.
            let dt = dt.unwrap_or((time - self.time - MEMORY).max(STEP).min(time - self.time));
            self.time = (self.time + dt).max(self.time.next_up());
            self.speaker.iter_mut().for_each(|speaker| speaker.speak_until(self.time.into()));
            self.stage.seek(self.time)?;
            self.stage.advance(dt)?;
        }
        self.stage.seek(time)?;
        self.stage.advance(0.0)
    }
}

pub fn run(options: &Options) -> Result<()> {
    let named = || options.model.display().to_string();
    let model = files::model(&options.model)?;
    ensure!(!model.indices().is_empty(), "{}: the model has no triangles to draw", named());
    let recording = options.tracking.as_deref().map(Recording::read).transpose()?;
    let audio = options.audio.as_deref().map(Audio::read).transpose()?;
    let start = || {
        let mut stage = options.posing.stage(&model, options.backend, audio.is_some()).with_context(named)?;
        if options.shot.plain {
            stage.hold_still();
        }
        let speaker = audio.as_ref().map(Audio::speaker).transpose()?;
        stage.avatar().set_voice(speaker.as_ref().map(|speaker| &speaker.voice));
        if let Some(point) = &options.look_at {
            stage.avatar().set_gaze(Gaze::Target(point[..].try_into().context("--look-at takes three numbers")?))?;
        }
        if let Some((recording, path)) = recording.as_ref().zip(options.tracking.as_ref()) {
            options.following.prepare(stage.avatar(), recording).with_context(|| path.display().to_string())?;
        }
        options.animating.prepare(stage.avatar(), &mut options.following.config())?;
        options.hold(stage.avatar()).with_context(named)?;
        stage.advance(0.0)?;
        let mut steps: Vec<_> = recording.iter().flat_map(Recording::steps).collect();
        steps.reverse();
        anyhow::Ok(Playback { stage, steps, speaker, time: 0.0 })
    };
    let mut playback = start()?;
    let stage = &playback.stage;
    let face = options.face.then_some(FaceCamera::new(stage, &stage.vertices()?.0));
    let times = options.times(
        recording
            .as_ref()
            .map_or(0.0, Recording::duration)
            .max(audio.as_ref().map_or(0.0, Audio::duration))
            .max(stage.clip.as_ref().map_or(0.0, ChosenClip::duration)),
    )?;
    let (yaw, size, mut bounds, mut faces) =
        (f32::from(options.yaw).to_radians(), [options.size; 2], Bounds::EMPTY, Vec::new());
    for &time in &times {
        playback.play_until(time)?;
        let vertices = playback.stage.vertices()?.0;
        bounds = bounds.including(&vertices);
        faces.push(face.as_ref().map(|face| face.view(&vertices, yaw, size)));
    }
    if matches!(options.tier, Tier::Billboard | Tier::Dot) {
        model.bake_atlas().with_context(named)?;
    }
    let (mut playback, painter) = (start()?, picture::painter(&model)?);
    playback.stage.avatar().pin_tier(Some([FullMesh, Simplified, Billboard, Dot][options.tier as usize]));
    let debug: Vec<_> = options.debug.iter().copied().map(Lines::kind).collect();
    let frames =
        times.iter().zip(faces).progress_with(terminal::progress("drawing", times.len())).map(|(&time, face)| {
            playback.play_until(time)?;
            let view = options.shot.view(face.unwrap_or(bounds.view(yaw, size)))?;
            let (stage, style) = (&playback.stage, options.shot.style(time));
            match options.tier {
                Tier::Full if debug.is_empty() => {
                    let values = stage.read(|state| state.material_values().to_vec())?;
                    picture::portrait(&painter, &model, &stage.vertices()?.0, &values, &view, style)
                }
                _ => stage.draw(&painter, &view, style, &debug),
            }
            .with_context(named)
        });
    picture::write(&options.out, &frames.collect::<Result<Vec<_>>>()?)?;
    terminal::note(format_args!("wrote {}", options.out.display()));
    Ok(())
}
