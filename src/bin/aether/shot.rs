//! The flags that set a picture's camera, light and renderer.

use aether_avatar::tool::{Style, View};
use anyhow::{Context, Result, ensure};
use glam::Vec3;

/// Coordinates are metres on an avatar's stage.
const MAX_COORDINATE: f32 = 1e6;
/// The camera must be at least this far from its target.
const MIN_DISTANCE: f32 = 1e-4;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Renderer {
    Cpu,
    /// With the exported shading. Fail if there is no GPU
    Gpu,
}

#[derive(clap::Args)]
pub struct Shot {
    /// Draw on mid-grey, with no floor or shadow, and as `pose` does: with no blinks, constraints or springs
    #[arg(long)]
    pub plain: bool,
    /// Where the camera is, in metres [default: where it sees the whole avatar]
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true, conflicts_with = "yaw")]
    camera: Option<[f32; 3]>,
    /// Where the camera looks [default: the middle of the avatar, or of its face]
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true)]
    target: Option<[f32; 3]>,
    /// The vertical field of view [default: 17.8]. With no --camera, the camera moves to keep the avatar's size
    #[arg(long, value_name = "DEGREES", value_parser = field_of_view)]
    fov: Option<f32>,
    /// The direction toward the light [default: above the camera's right shoulder]
    #[arg(long, value_name = "X,Y,Z", value_parser = direction, allow_hyphen_values = true)]
    light: Option<[f32; 3]>,
    /// Where to draw
    #[arg(long, value_enum, default_value = "cpu")]
    renderer: Renderer,
}

pub fn point(text: &str) -> Result<[f32; 3]> {
    let numbers: Result<Vec<f32>, _> = text.split(',').map(|number| number.trim().parse()).collect();
    let point: [f32; 3] =
        numbers.ok().and_then(|numbers| numbers.try_into().ok()).context("write three numbers, as X,Y,Z")?;
    ensure!(point.iter().all(|value| value.abs() <= MAX_COORDINATE), "each number must be within a million");
    Ok(point)
}

fn direction(text: &str) -> Result<[f32; 3]> {
    Ok(Vec3::from(point(text)?).try_normalize().context("a direction cannot be zero")?.into())
}

/// In radians.
fn field_of_view(text: &str) -> Result<f32> {
    let degrees = text.parse().ok().filter(|degrees: &f32| (1.0..=170.0).contains(degrees));
    Ok(degrees.context("give 1 to 170 degrees")?.to_radians())
}

impl Shot {
    /// `framed` holds the avatar. With no camera given, another lens moves the camera to keep it so.
    pub fn view(&self, framed: View) -> Result<View> {
        let centre = self.target.unwrap_or(framed.centre);
        let field_of_view = self.fov.unwrap_or(framed.field_of_view());
        let Some(eye) = self.camera else {
            return Ok(View { centre, distance: 0.5 / (0.5 * field_of_view).tan(), ..framed });
        };
        ensure!(Vec3::from(eye).distance(centre.into()) >= MIN_DISTANCE, "the camera is at its target");
        Ok(View::looking(eye, centre, field_of_view, framed.size))
    }

    pub fn style(&self, seconds: f32) -> Style {
        Style { light: self.light, seconds, is_plain: self.plain, uses_gpu: self.renderer == Renderer::Gpu }
    }
}
