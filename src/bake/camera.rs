//! Where a picture is taken from.

use glam::{Affine3A, Mat3, Quat, Vec2, Vec3, vec3};

/// Nothing is drawn nearer than this fraction of the way from the eye to the view's centre.
const NEAR: f32 = 0.01;

/// A camera that looks at a point, with no roll.
#[derive(Clone, Copy, Debug)]
pub struct View {
    /// The point in the middle of the picture.
    pub centre: [f32; 3],
    /// Metres from the picture's bottom to its top, at that point.
    pub extent: f32,
    /// From the eye to that point, in extents: 3.2 is a portrait lens.
    pub distance: f32,
    /// Radians from the front, toward the avatar's left.
    pub yaw: f32,
    /// Radians above the horizon.
    pub pitch: f32,
    /// Width and height in pixels.
    pub size: [u32; 2],
}

impl View {
    /// From `eye` toward `centre`, with a vertical field of view in radians.
    pub fn looking(eye: [f32; 3], centre: [f32; 3], field_of_view: f32, size: [u32; 2]) -> Self {
        let back = Vec3::from(eye) - Vec3::from(centre);
        let distance = 0.5 / (0.5 * field_of_view).tan();
        let pitch = back.y.atan2(back.x.hypot(back.z));
        Self { centre, extent: back.length() / distance, distance, yaw: back.x.atan2(back.z), pitch, size }
    }

    /// Where it is seen from.
    pub fn eye(&self) -> [f32; 3] {
        (Vec3::from(self.centre) + self.rotation() * Vec3::Z * self.extent * self.distance).into()
    }

    /// The vertical field of view, in radians.
    pub fn field_of_view(&self) -> f32 {
        2.0 * (0.5 / self.distance).atan()
    }

    fn rotation(&self) -> Quat {
        Quat::from_rotation_y(self.yaw) * Quat::from_rotation_x(-self.pitch)
    }
}

/// A view on a canvas.
pub(super) struct Camera {
    /// It looks along its -Z.
    pub rotation: Quat,
    pub eye: Vec3,
    pub near: f32,
    /// The length that fills the picture's height at a distance of 1.
    pub screen_height: f32,
    /// From the world to the corners that [`Canvas::fill`](crate::raster::Canvas::fill) takes.
    pub to_canvas: Affine3A,
}

impl Camera {
    /// For a canvas with `samples` pixels along each side of the view's.
    pub fn new(view: &View, samples: usize) -> Self {
        let canvas: Vec2 = glam::UVec2::from(view.size).as_vec2() * samples as f32;
        let focal = view.distance * canvas.y;
        let lens = Mat3::from_cols(Vec3::X * focal, Vec3::NEG_Y * focal, -vec3(canvas.x / 2.0, canvas.y / 2.0, 1.0));
        let (rotation, eye) = (view.rotation(), view.eye().into());
        Self {
            rotation,
            eye,
            near: NEAR * view.extent * view.distance,
            screen_height: view.distance.recip(),
            to_canvas: Affine3A::from_mat3(lens) * Affine3A::from_rotation_translation(rotation, eye).inverse(),
        }
    }

    pub fn project(&self, point: Vec3) -> Vec3 {
        self.to_canvas.transform_point3(point)
    }
}
