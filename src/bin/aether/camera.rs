//! The flags that set a picture's camera, light and renderer.

use aether_avatar::tool::{Style, View};
use anyhow::{Context, Result, ensure};
use glam::Vec3;

use crate::parse;

/// The least distance from the camera to its target, in metres. Any nearer, the view has no reliable direction.
const MIN_DISTANCE: f32 = 1e-4;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Renderer {
    Cpu,
    /// With the exported shading. Fail if there is no GPU
    Gpu,
}

#[derive(clap::Args)]
pub struct CameraFlags {
    /// Draw on mid-grey, with no floor or shadow, and as `pose` does: with no blinks, constraints or springs
    #[arg(long)]
    pub plain: bool,
    /// Where the camera is, in metres [default: where it sees the whole avatar]
    #[arg(long, value_name = "X,Y,Z", value_parser = parse::point, allow_hyphen_values = true, conflicts_with = "yaw")]
    camera: Option<[f32; 3]>,
    /// Where the camera looks [default: the middle of the avatar, or of its face]
    #[arg(long, value_name = "X,Y,Z", value_parser = parse::point, allow_hyphen_values = true)]
    target: Option<[f32; 3]>,
    /// The vertical field of view [default: 17.8]. With no --camera, the camera moves to keep the avatar's size
    #[arg(long, value_name = "DEGREES", value_parser = parse_field_of_view)]
    fov: Option<f32>,
    /// The direction toward the light [default: above the camera's right shoulder]
    #[arg(long, value_name = "X,Y,Z", value_parser = parse_direction, allow_hyphen_values = true)]
    light: Option<[f32; 3]>,
    /// Where to draw
    #[arg(long, value_enum, default_value = "cpu")]
    renderer: Renderer,
}

/// Parses `X,Y,Z` into a unit vector.
fn parse_direction(text: &str) -> Result<[f32; 3]> {
    Ok(Vec3::from(parse::point(text)?).try_normalize().context("a direction cannot be zero")?.into())
}

/// Parses degrees, and returns radians.
fn parse_field_of_view(text: &str) -> Result<f32> {
    let degrees = text.parse().ok().filter(|degrees: &f32| (1.0..=170.0).contains(degrees));
    Ok(degrees.context("give 1 to 170 degrees")?.to_radians())
}

impl CameraFlags {
    /// Applies the flags to `framed`, the default view that fits the avatar. With `--fov` but no `--camera`, the camera
    /// moves so that the avatar keeps its size in the picture.
    pub fn view(&self, framed: View) -> Result<View> {
        let centre = self.target.unwrap_or(framed.centre);
        let field_of_view = self.fov.unwrap_or(framed.field_of_view());
        let Some(eye) = self.camera else {
            return Ok(View { centre, distance: 0.5 / (0.5 * field_of_view).tan(), ..framed });
        };
        ensure!(Vec3::from(eye).distance(centre.into()) >= MIN_DISTANCE, "the camera is at its target");
        Ok(View::looking(eye, centre, field_of_view, framed.size))
    }

    /// The light, background and renderer for a frame. `seconds` is the time for animated materials.
    pub fn style(&self, seconds: f32) -> Style {
        Style { light: self.light, seconds, is_plain: self.plain, uses_gpu: self.renderer == Renderer::Gpu }
    }
}
