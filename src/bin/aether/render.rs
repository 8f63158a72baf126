//! `aether render`: draws an avatar in motion, with no display.
//!
//! The motion is played twice: first to find a view that fits every frame, and then to draw the frames.

use std::path::PathBuf;

use aether_avatar::tool::View;
use aether_avatar::{
    Avatar, AvatarLodTier, BodyTarget, DebugKind, Gaze, Model, Seat, TargetKind, TrackingFrame, Transform,
};
use anyhow::{Context, Result, ensure};
use indicatif::ProgressIterator;

use crate::audio::{Audio, VoiceFeed};
use crate::camera::CameraFlags;
use crate::clip::ChosenClip;
use crate::framing::{Bounds, FaceCamera};
use crate::graph::GraphFlags;
use crate::picture::{self, FRAME_RATE};
use crate::posing::PosingFlags;
use crate::recording::Recording;
use crate::solo_world::{BackendChoice, SoloWorld};
use crate::tracking::TrackingFlags;
use crate::{files, parse, terminal};

/// The limit on the pixels of all frames together, because the frames are held in memory until they are written.
const MAX_PIXELS: usize = 1 << 28;
/// The seconds of an update when no recording sets them.
const DEFAULT_STEP: f32 = 1.0 / 60.0;
/// The seconds before a picture that are played in default steps. The body and the springs settle within this time, so
/// anything earlier is crossed in one update.
const SETTLING_SECONDS: f32 = 3.0;
/// The seconds by which a recorded frame may follow a picture and still count as before it, to allow for rounding.
const TIME_TOLERANCE: f32 = 1e-3;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum TierChoice {
    Full,
    Simplified,
    Billboard,
    Dot,
}

impl TierChoice {
    fn tier(self) -> AvatarLodTier {
        match self {
            Self::Full => AvatarLodTier::FullMesh,
            Self::Simplified => AvatarLodTier::Simplified,
            Self::Billboard => AvatarLodTier::Billboard,
            Self::Dot => AvatarLodTier::Dot,
        }
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum DebugChoice {
    Bones,
    Trackers,
    Targets,
    Volumes,
    Springs,
    Colliders,
}

impl DebugChoice {
    fn kind(self) -> DebugKind {
        match self {
            Self::Bones => DebugKind::Bone,
            Self::Trackers => DebugKind::Tracker,
            Self::Targets => DebugKind::Target,
            Self::Volumes => DebugKind::Volume,
            Self::Springs => DebugKind::Spring,
            Self::Colliders => DebugKind::Collider,
        }
    }
}

#[derive(clap::Args)]
pub struct Options {
    /// The avatar's file
    model: PathBuf,
    #[command(flatten)]
    posing: PosingFlags,
    /// Drive the body from recorded trackers, one JSON object a line
    #[arg(long, value_name = "FILE")]
    tracking: Option<PathBuf>,
    #[command(flatten)]
    tracking_flags: TrackingFlags,
    #[command(flatten)]
    graph_flags: GraphFlags,
    /// The second at which to stop [default: the end of the clip, tracking or audio]
    #[arg(long, value_name = "S", value_parser = parse::seconds, allow_negative_numbers = true)]
    until: Option<f32>,
    /// Speak a WAV file
    #[arg(long, value_name = "FILE")]
    audio: Option<PathBuf>,
    /// Look at a point, in metres
    #[arg(long, value_name = "X,Y,Z", value_delimiter = ',', allow_hyphen_values = true)]
    look_at: Option<Vec<f32>>,
    /// Hold a part of the body at a point, in metres, or look or point at it, as in left-hand=0.3,1.2,0.4; may be repeated
    #[arg(long, value_name = "KIND=X,Y,Z", value_parser = parse_target)]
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
    camera_flags: CameraFlags,
    /// The level of detail to draw
    #[arg(long, value_enum, default_value = "full")]
    tier: TierChoice,
    /// Draw debug lines over the avatar
    #[arg(long, value_enum, value_name = "KINDS", value_delimiter = ',')]
    debug: Vec<DebugChoice>,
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
    #[arg(long, value_name = "FILE", value_parser = picture::parse_path)]
    out: PathBuf,
}

/// Parses `KIND=X,Y,Z`. The kind is a [`TargetKind`]'s name in any case, and hyphens in it are ignored.
fn parse_target(text: &str) -> Result<(TargetKind, [f32; 3])> {
    let (name, point) = text.split_once('=').context("write it as KIND=X,Y,Z")?;
    let kind = TargetKind::ALL.iter().find(|kind| format!("{kind:?}").eq_ignore_ascii_case(&name.replace('-', "")));
    let kind = kind.context("the kinds are hips, head, look, and left- or right- hand, foot, elbow, knee and point")?;
    Ok((*kind, parse::point(point)?))
}

impl Options {
    /// Applies `--seat` and `--hold`, with no fade.
    fn apply_seat_and_targets(&self, avatar: &mut Avatar) -> Result<()> {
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

    /// The time in seconds that each frame shows, for a motion that lasts `duration` seconds.
    fn frame_times(&self, duration: f32) -> Result<Vec<f32>> {
        let start = self.posing.time;
        let span = (self.until.unwrap_or(duration) - start).max(0.0);
        let rate = f32::from(FRAME_RATE);
        let is_animated = picture::is_animated(&self.out);
        let count = match self.frames {
            Some(count) => usize::from(count),
            None if is_animated => ((span * rate).round() as usize).max(1),
            None => 1,
        };
        let fits = count.saturating_mul(self.size.pow(2) as usize) <= MAX_PIXELS;
        ensure!(fits, "{count} frames of {} pixels a side are too much; lower --frames or --size", self.size);
        if span == 0.0 && (is_animated || count > 1) {
            terminal::note(format_args!("warning: no time passes after {start} s; give a later --until"));
        }
        let step = if is_animated { rate.recip() } else { span / (count - 1).max(1) as f32 };
        Ok((0..count).map(|frame| start + step * frame as f32).collect())
    }

    /// The model's path, as the context of an error.
    fn model_name(&self) -> String {
        self.model.display().to_string()
    }
}

/// The files that the options name, loaded.
struct InputFiles {
    model: Model,
    recording: Option<Recording>,
    audio: Option<Audio>,
}

impl InputFiles {
    fn load(options: &Options) -> Result<Self> {
        let model = files::load_model(&options.model)?;
        ensure!(!model.indices().is_empty(), "{}: the model has no triangles to draw", options.model_name());
        let recording = options.tracking.as_deref().map(Recording::read).transpose()?;
        let audio = options.audio.as_deref().map(Audio::read).transpose()?;
        Ok(Self { model, recording, audio })
    }

    /// The seconds of the longest of the recording, the audio and `clip`.
    fn duration(&self, clip: Option<&ChosenClip>) -> f32 {
        let recording = self.recording.as_ref().map_or(0.0, Recording::duration);
        let audio = self.audio.as_ref().map_or(0.0, Audio::duration);
        recording.max(audio).max(clip.map_or(0.0, ChosenClip::duration))
    }
}

/// Plays the inputs forward from time 0. It cannot jump to a picture's time, because the body solver and the springs
/// depend on what came before.
struct Playback<'a> {
    world: SoloWorld,
    /// The recorded frames that are still to come, last first, each with the seconds since the one before.
    pending_frames: Vec<(f32, &'a TrackingFrame)>,
    voice_feed: Option<VoiceFeed<'a>>,
    /// The seconds that have been played.
    time: f32,
}

impl<'a> Playback<'a> {
    /// Makes a world at time 0, with every flag applied to its avatar.
    fn new(options: &Options, inputs: &'a InputFiles) -> Result<Self> {
        let has_voice = inputs.audio.is_some();
        let mut world = options
            .posing
            .posed_world(&inputs.model, options.backend, has_voice)
            .with_context(|| options.model_name())?;
        if options.camera_flags.plain {
            world.disable_automatic_motion();
        }
        let avatar = world.avatar();
        let voice_feed = inputs.audio.as_ref().map(Audio::feed).transpose()?;
        avatar.set_voice(voice_feed.as_ref().map(|feed| &feed.voice));
        if let Some(point) = &options.look_at {
            avatar.set_gaze(Gaze::Target(point[..].try_into().context("--look-at takes three numbers")?))?;
        }
        if let (Some(recording), Some(path)) = (&inputs.recording, &options.tracking) {
            options.tracking_flags.apply(avatar, recording).with_context(|| path.display().to_string())?;
        }
        options.graph_flags.apply(avatar, options.tracking_flags.body_config())?;
        options.apply_seat_and_targets(avatar).with_context(|| options.model_name())?;
        world.update(0.0)?;
        let mut pending_frames: Vec<_> = inputs.recording.iter().flat_map(Recording::steps).collect();
        pending_frames.reverse();
        Ok(Self { world, pending_frames, voice_feed, time: 0.0 })
    }

    /// Plays up to `end`, in seconds, which must not be earlier than the last call's.
    fn play_until(&mut self, end: f32) -> Result<()> {
        loop {
            let dt = match self.pending_frames.last() {
                Some(&(dt, frame)) if self.time + dt <= end + TIME_TOLERANCE => {
                    self.pending_frames.pop();
                    self.world.avatar().set_tracking(frame);
                    dt
                }
                None if self.time < end => {
                    let remaining = end - self.time;
                    (remaining - SETTLING_SECONDS).max(DEFAULT_STEP).min(remaining)
                }
                _ => break,
            };
            // Always move on, even if `dt` is too small to change a large time.
            self.time = (self.time + dt).max(self.time.next_up());
            if let Some(feed) = &mut self.voice_feed {
                feed.push_until(self.time.into());
            }
            self.world.seek_clip(self.time)?;
            self.world.update(dt)?;
        }
        self.world.seek_clip(end)?;
        self.world.update(0.0)
    }
}

/// Plays the motion once, and returns each frame's time and its view before the camera's flags are applied. With
/// `--face` the views follow the head. Otherwise they are all one view, which fits every frame.
fn plan_frames(options: &Options, inputs: &InputFiles) -> Result<Vec<(f32, View)>> {
    let mut playback = Playback::new(options, inputs)?;
    let first_vertices = playback.world.vertices()?;
    let face_camera = options.face.then(|| FaceCamera::new(&inputs.model, &first_vertices));
    let times = options.frame_times(inputs.duration(playback.world.clip.as_ref()))?;
    let yaw = f32::from(options.yaw).to_radians();
    let size = [options.size; 2];
    let mut bounds = Bounds::EMPTY;
    let mut face_views = Vec::new();
    for &time in &times {
        playback.play_until(time)?;
        let vertices = playback.world.vertices()?;
        bounds = bounds.including(&vertices);
        face_views.push(face_camera.as_ref().map(|camera| camera.view(&vertices, yaw, size)));
    }
    let views = face_views.into_iter().map(|face_view| face_view.unwrap_or(bounds.view(yaw, size)));
    Ok(times.into_iter().zip(views).collect())
}

pub fn run(options: &Options) -> Result<()> {
    files::ensure_folder_exists(&options.out)?;
    options.tracking_flags.warn_of_unused();
    let inputs = InputFiles::load(options)?;
    let model = &inputs.model;
    let plan = plan_frames(options, &inputs)?;
    if matches!(options.tier, TierChoice::Billboard | TierChoice::Dot) {
        model.bake_atlas().with_context(|| options.model_name())?;
    }

    let mut playback = Playback::new(options, &inputs)?;
    let painter = picture::painter(model)?;
    playback.world.avatar().pin_tier(Some(options.tier.tier()));
    let debug_kinds: Vec<_> = options.debug.iter().copied().map(DebugChoice::kind).collect();
    let progress = terminal::progress("drawing", plan.len());
    let mut frames = Vec::new();
    for (time, framed) in plan.into_iter().progress_with(progress) {
        playback.play_until(time)?;
        let world = &playback.world;
        let view = options.camera_flags.view(framed)?;
        let style = options.camera_flags.style(time);
        let frame = if options.tier == TierChoice::Full && debug_kinds.is_empty() {
            // Only this path takes its vertices from the back end that `--backend` chose.
            let material_values = world.read(|state| state.material_values().to_vec())?;
            picture::draw_mesh(&painter, model, &world.vertices()?, &material_values, &view, style)
        } else {
            world.draw(&painter, &view, style, &debug_kinds)
        };
        frames.push(frame.with_context(|| options.model_name())?);
    }
    picture::write(&options.out, &frames)?;
    terminal::note(format_args!("wrote {}", options.out.display()));
    Ok(())
}
