//! `aether demo`: three scripted trackers and a synthetic voice drive the whole pipeline.

use std::f32::consts::{FRAC_PI_2, TAU};
use std::path::PathBuf;

use aether_avatar::tool::Style;
use aether_avatar::{Gaze, HumanBone, IkTarget, Model, SkinnedVertex, TrackerRole, TrackingFrame, WorldConfig};
use anyhow::{Result, ensure};
use glam::{Quat, Vec3, vec3};
use image::RgbImage;
use indicatif::ProgressIterator;

use crate::audio::Audio;
use crate::framing::{Bounds, FaceCamera};
use crate::picture::{self, FRAME_RATE};
use crate::solo_world::{BackendChoice, SoloWorld};
use crate::{demo_crowd, files, sample, terminal};

/// The length of the performance.
const SECONDS: u16 = 7;
/// "Hello, I'm Pip. Nice to meet you.", spelt for [`sample::voice::speak`].
const SPEECH: &str = "   eeloou aaim piip    naais tumiit iuu";
/// The voice's samples per second.
const VOICE_RATE: u32 = 24_000;

/// A contact sheet shows one frame in this many.
const SHEET_STEP: usize = 12;
/// The yaws of the two panels' cameras, in radians.
const BODY_YAW: f32 = 0.3;
const FACE_YAW: f32 = -0.08;
/// The metres from the avatar's head to the viewer, whom it looks at.
const VIEWER_DISTANCE: f32 = 3.0;
/// A point beyond the outstretched left hand, at which the avatar glances.
const GLANCE_TARGET: Vec3 = vec3(3.0, 0.0, 1.0);
/// The seconds in which a gesture fades in or out.
const GESTURE_FADE: f32 = 0.55;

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
    #[arg(long, value_name = "FILE", default_value = "demo.gif", value_parser = picture::parse_path)]
    out: PathBuf,
}

pub fn run(options: &Options) -> Result<()> {
    files::ensure_folder_exists(&options.out)?;
    let model = files::load_model_or_sample(options.model.as_deref())?;
    let name = options.model.as_ref().map_or("the built-in avatar".to_owned(), |path| path.display().to_string());
    ensure!(!model.indices().is_empty(), "{name}: the model has no triangles to draw");
    if options.crowd {
        return demo_crowd::run(&model, options.size, &options.out);
    }
    let mut world = SoloWorld::new(&model, options.backend, WorldConfig::default())?;
    let performer = Performer::matching(&world);
    if performer.is_none() {
        terminal::note(format_args!("warning: {name} has no head and hands for the trackers to move"));
    }
    let face_camera = FaceCamera::new(&model, &world.vertices()?);
    let frame_step = if picture::is_animated(&options.out) { 1 } else { SHEET_STEP };
    let poses = perform(&mut world, &model, performer.as_ref(), frame_step)?;
    picture::write(&options.out, &draw(&model, &poses, &face_camera, options.size)?)?;
    terminal::note(format_args!(
        "wrote {}: {name}, rated {}, skinned on {}",
        options.out.display(),
        model.rating(),
        world.processor_name()
    ));
    Ok(())
}

/// Plays the whole performance, and returns the skinned vertices of one frame in every `frame_step`.
fn perform(
    world: &mut SoloWorld,
    model: &Model,
    performer: Option<&Performer>,
    frame_step: usize,
) -> Result<Vec<Vec<SkinnedVertex>>> {
    let audio = Audio { samples: sample::voice::speak(SPEECH, VOICE_RATE), rate: VOICE_RATE, channels: 1 };
    let mut feed = audio.feed()?;
    let viewer = world.bone_position(HumanBone::Head).unwrap_or_default() + Vec3::Z * VIEWER_DISTANCE;
    world.avatar().set_voice(Some(&feed.voice));
    let dt = f32::from(FRAME_RATE).recip();
    let mut poses = Vec::new();
    for frame in 0..usize::from(SECONDS * FRAME_RATE) {
        let time = frame as f32 * dt;
        let avatar = world.avatar();
        let trackers = performer.map(|performer| performer.trackers(time)).unwrap_or_default();
        avatar.set_tracking(&trackers);
        feed.push_until(time.into());
        let glance = envelope(time, 2.6, 3.6, 0.1);
        avatar.set_gaze(Gaze::Target(viewer.lerp(GLANCE_TARGET, glance).into()))?;
        for (name, weight) in expression_weights(time) {
            if let Some(expression) = model.find_expression(name) {
                avatar.set_expression(expression, weight)?;
            }
        }
        world.update(dt)?;
        if frame % frame_step == 0 {
            poses.push(world.vertices()?);
        }
    }
    Ok(poses)
}

/// Draws each pose as two panels of `height` pixels: the whole body, and the face beside it.
fn draw(model: &Model, poses: &[Vec<SkinnedVertex>], face_camera: &FaceCamera, height: u32) -> Result<Vec<RgbImage>> {
    let panel_size = [height * 8 / 9, height];
    let painter = picture::painter(model)?;
    let body_view = Bounds::EMPTY.including(poses.iter().flatten()).view(BODY_YAW, panel_size);
    let mut frames = Vec::new();
    for vertices in poses.iter().progress_with(terminal::progress("drawing", poses.len())) {
        let face_view = face_camera.view(vertices, FACE_YAW, panel_size);
        let draw_panel = |view| picture::draw_mesh(&painter, model, vertices, &[], view, Style::default());
        frames.push(picture::contact_sheet(&[draw_panel(&body_view)?, draw_panel(&face_view)?], 2));
    }
    Ok(frames)
}

/// A weight that rises smoothly from 0 at `start`, holds at 1, and is back at 0 by `end`. It takes `fade` each way. All
/// are in seconds.
fn envelope(time: f32, start: f32, end: f32, fade: f32) -> f32 {
    let t = ((time - start).min(end - time) / fade).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// The performance's expressions, with their weights at `time`.
fn expression_weights(time: f32) -> [(&'static str, f32); 2] {
    [("surprised", envelope(time, 4.2, 5.3, 0.25)), ("happy", envelope(time, 5.45, 6.8, 0.2))]
}

/// A key pose of the left hand. The right hand uses its mirror image.
#[derive(Clone, Copy)]
struct HandPose {
    /// The offset from the shoulder, in arm lengths.
    offset: Vec3,
    rotation: Quat,
}

impl HandPose {
    fn blend(self, other: Self, weight: f32) -> Self {
        Self { offset: self.offset.lerp(other.offset, weight), rotation: self.rotation.slerp(other.rotation, weight) }
    }
}

/// A simulated user who has the avatar's proportions. Lengths are in metres.
struct Performer {
    /// The head's position when standing.
    head: Vec3,
    /// The offset from the head to the left shoulder.
    shoulder_offset: Vec3,
    arm_length: f32,
    /// The hips' height, or 0 for an avatar with no legs, whose head then stays in place.
    leg_length: f32,
}

impl Performer {
    /// Measures the avatar, which must be at rest. `None` if it has no head or no left hand.
    fn matching(world: &SoloWorld) -> Option<Self> {
        let head = world.bone_position(HumanBone::Head)?;
        let hand = world.bone_position(HumanBone::LeftHand)?;
        let shoulder = world.bone_position(HumanBone::LeftUpperArm).unwrap_or(head.lerp(hand, 0.25));
        let elbow = world.bone_position(HumanBone::LeftLowerArm).unwrap_or(hand);
        let leg_length = match (world.bone_position(HumanBone::LeftFoot), world.bone_position(HumanBone::Hips)) {
            (Some(_), Some(hips)) => hips.y,
            _ => 0.0,
        };
        Some(Self {
            head,
            shoulder_offset: vec3((shoulder - head).with_y(0.0).length(), shoulder.y - head.y, 0.0),
            arm_length: shoulder.distance(elbow) + elbow.distance(hand),
            leg_length,
        })
    }

    /// The head and hands at `time`. The performer waves, holds out a hand, crouches, and cheers. The numbers are the
    /// animation's keys, chosen for their look, with angles in radians.
    fn trackers(&self, time: f32) -> TrackingFrame {
        let wave = envelope(time, 0.0, 2.2, GESTURE_FADE);
        let offer = envelope(time, 2.1, 4.1, GESTURE_FADE);
        let crouch = envelope(time, 4.0, 5.7, GESTURE_FADE);
        let cheer = envelope(time, 5.3, 7.0, GESTURE_FADE);
        let hand_swing = (time * 1.8 * TAU).sin();
        // The body sways exactly twice, so that the GIF loops.
        let sway = (time / f32::from(SECONDS) * 2.0 * TAU).sin();

        let head =
            self.head + vec3(0.025 * sway, -0.004 - 0.36 * crouch, 0.04 * offer + 0.2 * crouch) * self.leg_length;
        let head_rotation = Quat::from_rotation_y(0.2 * offer)
            * Quat::from_rotation_x(0.06 * crouch - 0.08 * cheer)
            * Quat::from_rotation_z(0.1 * wave - 0.04 * sway);
        let mut frame = TrackingFrame::default()
            .with(TrackerRole::Head, IkTarget { position: head.into(), rotation: Some(head_rotation.into()) });

        let palm_forward = |tilt: f32| Quat::from_rotation_z(tilt) * Quat::from_rotation_x(-FRAC_PI_2);
        let key = |offset, rotation| HandPose { offset, rotation };
        let hanging = key(vec3(0.3, -0.9, 0.12), Quat::from_rotation_z(-1.25));
        let waving = key(vec3(0.66 + 0.09 * hand_swing, 0.2, 0.32), palm_forward(1.3 - 0.3 * hand_swing));
        let offering = key(vec3(0.42, -0.25, 0.82), Quat::from_rotation_y(-1.1) * Quat::from_rotation_x(-2.0));
        let balancing = key(vec3(0.3, -0.42, 0.55), Quat::from_rotation_y(-1.4));
        let cheering = key(vec3(0.78, 0.5, 0.2), palm_forward(0.8));
        let hands = [(TrackerRole::LeftHand, 1.0, offering, offer), (TrackerRole::RightHand, -1.0, waving, wave)];
        for (role, sign, gesture, weight) in hands {
            let HandPose { offset, rotation } =
                hanging.blend(gesture, weight).blend(balancing, crouch).blend(cheering, cheer);
            // A sign of -1 mirrors the pose in X.
            let position = head + (self.shoulder_offset + offset * self.arm_length) * vec3(sign, 1.0, 1.0);
            let rotation = [rotation.x, rotation.y * sign, rotation.z * sign, rotation.w];
            frame.set(role, Some(IkTarget { position: position.into(), rotation: Some(rotation) }));
        }
        frame
    }
}
