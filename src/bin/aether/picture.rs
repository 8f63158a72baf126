//! Framing, contact sheets, and PNG and GIF files.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use aether_avatar::tool::{Painter, Picture, Style, View};
use aether_avatar::{HumanBone, MaterialValue, Model, SkinnedVertex, Transform};
use anyhow::{Result, ensure};
use glam::Vec3;
use image::RgbImage;

use crate::stage::Stage;
use crate::{files, terminal};

/// Frames a second of an animated picture. A GIF counts in hundredths of a second.
pub const FRAME_RATE: u16 = 20;

/// The eye's distance, in heights of the picture.
const PORTRAIT: f32 = 3.2;
const SHEET_COLUMNS: usize = 6;

/// The index of a GIF's palette that leaves a pixel as the frame before had it.
const UNCHANGED: u8 = 255;

/// About this many pixels decide a GIF's palette.
const PALETTE_SAMPLES: usize = 300_000;

pub fn path(text: &str) -> Result<PathBuf> {
    ensure!(
        has_extension(Path::new(text), "png") || is_animated(Path::new(text)),
        "the name must end with .png or .gif"
    );
    Ok(text.into())
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

pub fn is_animated(path: &Path) -> bool {
    has_extension(path, "gif")
}

/// A box around points.
#[derive(Clone, Copy)]
pub struct Bounds {
    pub low: Vec3,
    pub high: Vec3,
}

impl Bounds {
    pub const EMPTY: Self = Self { low: Vec3::MAX, high: Vec3::MIN };

    pub fn including<'a>(self, vertices: impl IntoIterator<Item = &'a SkinnedVertex>) -> Self {
        let points = vertices.into_iter().map(|vertex| Vec3::from(vertex.position));
        points.fold(self, |bounds, point| Self { low: bounds.low.min(point), high: bounds.high.max(point) })
    }

    /// A view from `yaw` radians that holds the box.
    pub fn view(self, yaw: f32, size: [u32; 2]) -> View {
        let (centre, span) = (self.low.midpoint(self.high), (self.high - self.low).max(Vec3::splat(1e-3)));
        let (sin, cos) = (yaw.sin().abs(), yaw.cos().abs());
        let (width, depth) = (span.x * cos + span.z * sin, span.x * sin + span.z * cos);
        let extent = 1.08 * span.y.max(width * size[1] as f32 / size[0] as f32) + 0.2 * depth;
        View { centre: centre.into(), extent, distance: PORTRAIT, yaw, pitch: 0.12, size }
    }
}

/// A view of all that moves with the head. For a model with no head, of the whole.
pub struct FaceCamera {
    /// Indices of vertices.
    head: Vec<usize>,
    /// From the pose in which it was made, so that the picture does not breathe.
    extent: f32,
}

impl FaceCamera {
    pub fn new(stage: &Stage, vertices: &[SkinnedVertex]) -> Self {
        let (model, bone) = (&stage.model, stage.model.human_bone(HumanBone::Head));
        let is_head = |&vertex: &usize| {
            Some(model.joints()[usize::from(model.vertices()[vertex].bone_indices[0])].bone as usize) == bone
        };
        let mut head: Vec<usize> = (0..vertices.len()).filter(is_head).collect();
        if head.is_empty() {
            head = (0..vertices.len()).collect();
        }
        let bounds = Bounds::EMPTY.including(head.iter().map(|&vertex| &vertices[vertex]));
        Self { extent: 1.75 * (bounds.high - bounds.low).max_element().max(1e-3), head }
    }

    pub fn view(&self, vertices: &[SkinnedVertex], yaw: f32, size: [u32; 2]) -> View {
        let centre = Bounds::EMPTY.including(self.head.iter().map(|&vertex| &vertices[vertex])).view(yaw, size).centre;
        View {
            centre: (Vec3::from(centre) - Vec3::Y * 0.04 * self.extent).into(),
            extent: self.extent,
            distance: PORTRAIT,
            yaw,
            pitch: 0.0,
            size,
        }
    }
}

/// Decodes a model's textures, and reports those that cannot be.
pub fn painter(model: &Model) -> Result<Painter> {
    let painter = Painter::new(model)?;
    painter.warnings().iter().for_each(|warning| terminal::note(format_args!("warning: {warning}")));
    Ok(painter)
}

/// A full mesh at the origin, with what expressions have done to its materials.
pub fn portrait(
    painter: &Painter,
    model: &Model,
    vertices: &[SkinnedVertex],
    values: &[MaterialValue],
    view: &View,
    style: Style,
) -> Result<RgbImage> {
    let mut picture = Picture::new(painter, view, style);
    picture.mesh(model, vertices, &Transform::IDENTITY, values, None)?;
    Ok(picture.finish()?)
}

/// Pictures of one size in rows of `columns`.
pub fn sheet(pictures: &[RgbImage], columns: usize) -> RgbImage {
    let (width, height) = pictures[0].dimensions();
    let rows = pictures.len().div_ceil(columns);
    let mut sheet =
        RgbImage::from_pixel(width * columns.min(pictures.len()) as u32, height * rows as u32, image::Rgb([255; 3]));
    for (index, picture) in pictures.iter().enumerate() {
        image::imageops::replace(
            &mut sheet,
            picture,
            (index % columns) as i64 * i64::from(width),
            (index / columns) as i64 * i64::from(height),
        );
    }
    sheet
}

/// Writes frames as a GIF, or side by side as a PNG.
pub fn write(path: &Path, frames: &[RgbImage]) -> Result<()> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    if is_animated(path) {
        encode_gif(frames, &mut bytes)?;
    } else {
        sheet(frames, SHEET_COLUMNS).write_to(&mut bytes, image::ImageFormat::Png)?;
    }
    files::write(path, bytes.get_ref())
}

/// One palette serves all frames, so colours do not flicker, and each frame stores only what changed.
fn encode_gif(frames: &[RgbImage], out: impl std::io::Write) -> Result<()> {
    let (width, height) = (u16::try_from(frames[0].width())?, u16::try_from(frames[0].height())?);
    let step = (frames.len() * usize::from(width) * usize::from(height) / PALETTE_SAMPLES) | 1;
    let opaque = |&image::Rgb([r, g, b]): &image::Rgb<u8>| [r, g, b, 255];
    let samples: Vec<u8> = frames.iter().flat_map(RgbImage::pixels).step_by(step).flat_map(opaque).collect();
    let palette = color_quant::NeuQuant::new(1, usize::from(UNCHANGED), &samples);
    let mut encoder = gif::Encoder::new(out, width, height, &palette.color_map_rgb())?;
    encoder.set_repeat(gif::Repeat::Infinite)?;
    let mut shown = vec![UNCHANGED; usize::from(width) * usize::from(height)];
    for frame in frames {
        let changes = frame.pixels().zip(&mut shown).map(|(pixel, shown)| {
            let index = palette.index_of(&opaque(pixel)) as u8;
            if std::mem::replace(shown, index) == index { UNCHANGED } else { index }
        });
        let buffer = Cow::Owned(changes.collect());
        let (delay, transparent) = (100 / FRAME_RATE, Some(UNCHANGED));
        encoder.write_frame(&gif::Frame { width, height, delay, transparent, buffer, ..gif::Frame::default() })?;
    }
    Ok(())
}
