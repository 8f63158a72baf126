//! Chooses views that fit a whole avatar, or its head, in the picture.

use aether_avatar::tool::View;
use aether_avatar::{HumanBone, Model, SkinnedVertex};
use glam::Vec3;

/// The camera's distance in heights of the picture. It gives a portrait lens, with little perspective.
const PORTRAIT_DISTANCE: f32 = 3.2;
/// The least size of what is framed, in metres, so that a flat or empty model still has a view.
const MIN_SIZE: f32 = 1e-3;
/// The picture's size as a multiple of the body's, which leaves a margin.
const BODY_MARGIN: f32 = 1.08;
/// The fraction of the body's depth that is added to the picture's height, because the nearer parts look larger.
const DEPTH_MARGIN: f32 = 0.2;
/// The radians by which the camera looks down on a body.
const BODY_PITCH: f32 = 0.12;
/// The picture's height as a multiple of the head's size, which leaves room for the neck and shoulders.
const HEAD_MARGIN: f32 = 1.75;
/// How far below the head's centre the camera aims, as a fraction of the picture's height.
const HEAD_AIM_DROP: f32 = 0.04;

/// An axis-aligned bounding box.
#[derive(Clone, Copy)]
pub struct Bounds {
    min: Vec3,
    max: Vec3,
}

impl Bounds {
    pub const EMPTY: Self = Self { min: Vec3::MAX, max: Vec3::MIN };

    /// Returns the box grown to hold `vertices`.
    pub fn including<'a>(self, vertices: impl IntoIterator<Item = &'a SkinnedVertex>) -> Self {
        let points = vertices.into_iter().map(|vertex| Vec3::from(vertex.position));
        points.fold(self, |bounds, point| Self { min: bounds.min.min(point), max: bounds.max.max(point) })
    }

    fn centre(self) -> Vec3 {
        self.min.midpoint(self.max)
    }

    /// Returns a view from `yaw` radians that fits the box in a picture of `size` pixels.
    pub fn view(self, yaw: f32, size: [u32; 2]) -> View {
        let span = (self.max - self.min).max(Vec3::splat(MIN_SIZE));
        // The box's width and depth as the camera sees them.
        let (sin, cos) = (yaw.sin().abs(), yaw.cos().abs());
        let width = span.x * cos + span.z * sin;
        let depth = span.x * sin + span.z * cos;
        let height_to_fit_width = width * size[1] as f32 / size[0] as f32;
        let extent = BODY_MARGIN * span.y.max(height_to_fit_width) + DEPTH_MARGIN * depth;
        View { centre: self.centre().into(), extent, distance: PORTRAIT_DISTANCE, yaw, pitch: BODY_PITCH, size }
    }
}

/// A camera that follows the head's vertices, or all the vertices of a model that has no head.
pub struct FaceCamera {
    /// The indices of the vertices that it follows.
    head_vertices: Vec<usize>,
    /// The picture's height in metres. It is measured once, so that the zoom stays constant as the head turns.
    extent: f32,
}

impl FaceCamera {
    /// Finds the head, and measures it in the skinned `vertices`. A vertex belongs to the head if its first joint does.
    pub fn new(model: &Model, vertices: &[SkinnedVertex]) -> Self {
        let head_bone = model.human_bone(HumanBone::Head);
        let is_on_head = |&vertex: &usize| {
            let first_joint = usize::from(model.vertices()[vertex].bone_indices[0]);
            Some(model.joints()[first_joint].bone as usize) == head_bone
        };
        let mut head_vertices: Vec<usize> = (0..vertices.len()).filter(is_on_head).collect();
        if head_vertices.is_empty() {
            head_vertices = (0..vertices.len()).collect();
        }
        let bounds = Bounds::EMPTY.including(head_vertices.iter().map(|&vertex| &vertices[vertex]));
        Self { extent: HEAD_MARGIN * (bounds.max - bounds.min).max_element().max(MIN_SIZE), head_vertices }
    }

    /// Returns a level view of the head in the skinned `vertices`, from `yaw` radians, for a picture of `size` pixels.
    pub fn view(&self, vertices: &[SkinnedVertex], yaw: f32, size: [u32; 2]) -> View {
        let bounds = Bounds::EMPTY.including(self.head_vertices.iter().map(|&vertex| &vertices[vertex]));
        let centre = bounds.centre() - Vec3::Y * HEAD_AIM_DROP * self.extent;
        View { centre: centre.into(), extent: self.extent, distance: PORTRAIT_DISTANCE, yaw, pitch: 0.0, size }
    }
}
