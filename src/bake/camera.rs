//! The perspective camera of a picture.

use glam::{Affine3A, Mat3, Quat, Vec2, Vec3, vec3};

/// The near plane's distance, as a fraction of the distance from the eye to the view's centre.
const NEAR_FRACTION: f32 = 0.01;

/// A camera that looks at a point, with no roll.
#[derive(Clone, Copy, Debug)]
pub struct View {
    /// The point in the middle of the picture.
    pub centre: [f32; 3],
    /// The height of the picture at `centre`, in metres.
    pub extent: f32,
    /// The distance from the eye to `centre`, in multiples of `extent`. 3.2 gives a portrait lens.
    pub distance: f32,
    /// The eye's angle from the avatar's front toward its left, in radians.
    pub yaw: f32,
    /// The eye's angle above the horizon, in radians.
    pub pitch: f32,
    /// Width and height in pixels.
    pub size: [u32; 2],
}

impl View {
    /// Returns the view from `eye` toward `centre`, with a vertical field of view in radians.
    pub fn looking(eye: [f32; 3], centre: [f32; 3], field_of_view: f32, size: [u32; 2]) -> Self {
        let to_eye = Vec3::from(eye) - Vec3::from(centre);
        let distance = 0.5 / (0.5 * field_of_view).tan();
        let pitch = to_eye.y.atan2(to_eye.x.hypot(to_eye.z));
        Self { centre, extent: to_eye.length() / distance, distance, yaw: to_eye.x.atan2(to_eye.z), pitch, size }
    }

    /// The position of the eye.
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

/// A [`View`], prepared for drawing on a canvas.
pub(super) struct Camera {
    /// From the camera's axes to the world's. The camera looks along its -Z.
    pub rotation: Quat,
    pub eye: Vec3,
    /// The distance of the near plane, in metres.
    pub near: f32,
    /// The length that fills the picture's height at a distance of 1.
    pub screen_height: f32,
    /// From world space to the homogeneous pixel coordinates that [`Canvas::fill`](crate::raster::Canvas::fill) takes.
    pub to_canvas: Affine3A,
}

impl Camera {
    /// The canvas has `samples` pixels along each side of each of the view's pixels.
    pub fn new(view: &View, samples: usize) -> Self {
        let canvas_size: Vec2 = glam::UVec2::from(view.size).as_vec2() * samples as f32;
        let focal_length = view.distance * canvas_size.y;
        let projection = Mat3::from_cols(
            Vec3::X * focal_length,
            Vec3::NEG_Y * focal_length,
            -vec3(canvas_size.x / 2.0, canvas_size.y / 2.0, 1.0),
        );
        let rotation = view.rotation();
        let eye = view.eye().into();
        Self {
            rotation,
            eye,
            near: NEAR_FRACTION * view.extent * view.distance,
            screen_height: view.distance.recip(),
            to_canvas: Affine3A::from_mat3(projection) * Affine3A::from_rotation_translation(rotation, eye).inverse(),
        }
    }

    /// Applies `to_canvas`. The result's z is the point's depth in front of the eye.
    pub fn project(&self, point: Vec3) -> Vec3 {
        self.to_canvas.transform_point3(point)
    }
}
