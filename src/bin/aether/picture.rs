//! Draws single meshes, and writes frames as a PNG contact sheet or a GIF.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use aether_avatar::tool::{Painter, Picture, Style, View};
use aether_avatar::{MaterialValue, Model, SkinnedVertex, Transform};
use anyhow::{Result, ensure};
use image::RgbImage;

use crate::{files, terminal};

/// The frames per second of an animated picture. It must divide 100, because a GIF counts in hundredths of a second.
pub const FRAME_RATE: u16 = 20;

/// The number of frames in a row of a contact sheet.
const SHEET_COLUMNS: usize = 6;

/// The GIF's transparent palette index, which leaves a pixel as the frame before had it. The colours come before it.
const UNCHANGED: u8 = 255;

/// The approximate number of pixels from which a GIF's palette is chosen.
const PALETTE_SAMPLES: usize = 300_000;

/// Parses the path of a picture to write, whose extension chooses the format.
pub fn parse_path(text: &str) -> Result<PathBuf> {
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

/// Decodes a model's textures, and prints a warning for each that cannot be decoded.
pub fn painter(model: &Model) -> Result<Painter> {
    let painter = Painter::new(model)?;
    for warning in painter.warnings() {
        terminal::note(format_args!("warning: {warning}"));
    }
    Ok(painter)
}

/// Draws a model's skinned `vertices` at the origin. `material_values` are what expressions have done to its materials.
pub fn draw_mesh(
    painter: &Painter,
    model: &Model,
    vertices: &[SkinnedVertex],
    material_values: &[MaterialValue],
    view: &View,
    style: Style,
) -> Result<RgbImage> {
    let mut picture = Picture::new(painter, view, style);
    picture.mesh(model, vertices, &Transform::IDENTITY, material_values, None)?;
    Ok(picture.finish()?)
}

/// Lays out pictures of one size in rows of `columns`, on white. There must be at least one.
pub fn contact_sheet(pictures: &[RgbImage], columns: usize) -> RgbImage {
    let (width, height) = pictures[0].dimensions();
    let rows = pictures.len().div_ceil(columns);
    let mut sheet =
        RgbImage::from_pixel(width * columns.min(pictures.len()) as u32, height * rows as u32, image::Rgb([255; 3]));
    for (index, picture) in pictures.iter().enumerate() {
        let x = (index % columns) as i64 * i64::from(width);
        let y = (index / columns) as i64 * i64::from(height);
        image::imageops::replace(&mut sheet, picture, x, y);
    }
    sheet
}

/// Writes frames as a GIF, or side by side as a PNG.
pub fn write(path: &Path, frames: &[RgbImage]) -> Result<()> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    if is_animated(path) {
        encode_gif(frames, &mut bytes)?;
    } else {
        contact_sheet(frames, SHEET_COLUMNS).write_to(&mut bytes, image::ImageFormat::Png)?;
    }
    files::write(path, bytes.get_ref())
}

/// Encodes a looping GIF. All frames share one NeuQuant palette, so that colours do not flicker, and each frame stores
/// only the pixels that changed.
fn encode_gif(frames: &[RgbImage], out: impl std::io::Write) -> Result<()> {
    let (width, height) = (u16::try_from(frames[0].width())?, u16::try_from(frames[0].height())?);
    // An odd step keeps the samples from falling on the same few columns of a frame of even width.
    let step = (frames.len() * usize::from(width) * usize::from(height) / PALETTE_SAMPLES) | 1;
    let opaque = |&image::Rgb([r, g, b]): &image::Rgb<u8>| [r, g, b, 255];
    let samples: Vec<u8> = frames.iter().flat_map(RgbImage::pixels).step_by(step).flat_map(opaque).collect();
    let palette = color_quant::NeuQuant::new(1, usize::from(UNCHANGED), &samples);
    let mut encoder = gif::Encoder::new(out, width, height, &palette.color_map_rgb())?;
    encoder.set_repeat(gif::Repeat::Infinite)?;
    let mut previous_indices = vec![UNCHANGED; usize::from(width) * usize::from(height)];
    for frame in frames {
        let changes = frame.pixels().zip(&mut previous_indices).map(|(pixel, previous)| {
            let index = palette.index_of(&opaque(pixel)) as u8;
            let is_unchanged = *previous == index;
            *previous = index;
            if is_unchanged { UNCHANGED } else { index }
        });
        let buffer = Cow::Owned(changes.collect());
        let delay = 100 / FRAME_RATE;
        let transparent = Some(UNCHANGED);
        encoder.write_frame(&gif::Frame { width, height, delay, transparent, buffer, ..gif::Frame::default() })?;
    }
    Ok(())
}
