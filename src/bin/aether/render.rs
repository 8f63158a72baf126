//! `aether render`.

use std::path::PathBuf;

use aether_avatar::tool::Preview;
use anyhow::{Context, Result, ensure};
use indicatif::ProgressIterator;

use crate::clip::ChosenClip;
use crate::picture::{self, Bounds, FRAME_RATE, FaceCamera};
use crate::stage::{BackendChoice, Posing};
use crate::tracking::Recording;
use crate::{files, terminal};

/// Frames are held in memory until they are written.
const MAX_PIXELS: usize = 1 << 28;

#[derive(clap::Args)]
pub struct Options {
    /// The avatar's file
    model: PathBuf,
    #[command(flatten)]
    posing: Posing,
    /// Drive the body from recorded joint poses, one JSON object a line
    #[arg(long, value_name = "FILE")]
    tracking: Option<PathBuf>,

    /// Frames to draw. A PNG spreads them to the motion's end, side by side [default: 1, or for a GIF, all]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    frames: Option<u16>,
    /// Degrees from the front, toward the avatar's left
    #[arg(long, default_value = "20", allow_negative_numbers = true, value_parser = clap::value_parser!(i16).range(-360..=360))]
    yaw: i16,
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

impl Options {
    /// The second that each frame shows.
    fn times(&self, duration: f32) -> Result<Vec<f32>> {
        let (left, rate) = ((duration - self.posing.time).max(0.0), f32::from(FRAME_RATE));
        let is_animated = picture::is_animated(&self.out);
        let count =
            self.frames.map_or(if is_animated { ((left * rate).round() as usize).max(1) } else { 1 }, usize::from);
        let fits = count.saturating_mul(self.size.pow(2) as usize) <= MAX_PIXELS;
        ensure!(fits, "{count} frames of {} pixels a side are too much; lower --frames or --size", self.size);
        let step = if is_animated { rate.recip() } else { left / (count - 1).max(1) as f32 };
        Ok((0..count).map(|frame| self.posing.time + step * frame as f32).collect())
    }
}

pub fn run(options: &Options) -> Result<()> {
    let named = || options.model.display().to_string();
    let model = files::model(&options.model)?;
    ensure!(!model.indices().is_empty(), "{}: the model has no triangles to draw", named());
    let recording = options.tracking.as_deref().map(Recording::read).transpose()?;
    let mut stage = options.posing.stage(&model, options.backend).with_context(named)?;
    let face = options.face.then_some(FaceCamera::new(&stage, &stage.vertices()?.0));
    let times = options.times(
        recording.as_ref().map_or(0.0, Recording::duration).max(stage.clip.as_ref().map_or(0.0, ChosenClip::duration)),
    )?;
    let mut vertices_at = |time: f32| {
        if let Some(recording) = &recording {
            stage.avatar().set_tracking(recording.at(time));
        }
        stage.seek(time)?;
        stage.advance(0.0)?;
        anyhow::Ok(stage.vertices()?.0)
    };

    let bounds =
        times.iter().try_fold(Bounds::EMPTY, |bounds, &time| anyhow::Ok(bounds.including(&vertices_at(time)?)))?;
    let (preview, yaw, size) = (Preview::new(&model)?, f32::from(options.yaw).to_radians(), [options.size; 2]);
    let frames = times.iter().progress_with(terminal::progress("drawing", times.len())).map(|&time| {
        let vertices = vertices_at(time)?;
        let view = face.as_ref().map_or_else(|| bounds.view(yaw, size), |face| face.view(&vertices, yaw, size));
        preview.render(&vertices, &view).with_context(named)
    });
    picture::write(&options.out, &frames.collect::<Result<Vec<_>>>()?)?;
    terminal::note(format_args!("wrote {}", options.out.display()));
    Ok(())
}
