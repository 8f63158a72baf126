//! What a picture shows, for either renderer. All is in glTF's space.

use glam::{Vec2, Vec3};

use super::camera::Camera;
use crate::mesh::{SkinnedVertex, span};
use crate::model::Model;
use crate::raster::shading::Lighting;
use crate::shading::{Draw, MaterialConstants};

/// Toward the light, in the camera's axes, unless a scene has its own.
const STUDIO_LIGHT: Vec3 = Vec3::new(0.36, 0.6, 0.714);

/// A tier's part in a fade.
#[derive(Clone, Copy)]
pub(super) struct Fade {
    pub weight: f32,
    pub is_coarser: bool,
}

impl Fade {
    pub const NONE: Self = Self { weight: 1.0, is_coarser: false };
}

/// A posed mesh.
pub(super) struct Figure {
    /// The full or the simplified view of the painter's model.
    pub model: Model,
    /// In the world.
    pub vertices: Vec<SkinnedVertex>,
    pub constants: Vec<MaterialConstants>,
    pub fade: Fade,
}

impl Figure {
    /// The indices of a draw, as others see the avatar.
    pub fn indices(&self, draw: &Draw) -> std::ops::Range<usize> {
        span(&self.model.submeshes()[draw.submesh as usize].third_person)
    }
}

/// A billboard or a dot. Its corners are `centre ± right ± up`.
pub(super) struct Card {
    pub centre: Vec3,
    pub right: Vec3,
    pub up: Vec3,
    pub face: CardFace,
    pub fade: Fade,
}

#[derive(Clone, Copy)]
pub(super) enum CardFace {
    /// The atlas's UVs at the top left and the bottom right.
    Billboard([Vec2; 2]),
    /// Linear RGB.
    Dot(Vec3),
}

impl Card {
    /// The corners of its two triangles, from -1 to 1 along its right and its up.
    pub const CORNERS: [Vec2; 6] =
        [Vec2::NEG_ONE, Vec2::new(1.0, -1.0), Vec2::ONE, Vec2::ONE, Vec2::new(-1.0, 1.0), Vec2::NEG_ONE];

    pub fn position(&self, corner: Vec2) -> Vec3 {
        self.centre + self.right * corner.x + self.up * corner.y
    }

    /// The atlas's UV for a billboard, and the corner itself for a dot.
    pub fn uv(&self, corner: Vec2) -> Vec2 {
        match self.face {
            CardFace::Billboard([first, last]) => first + (last - first) * (0.5 + corner * Vec2::new(0.5, -0.5)),
            CardFace::Dot(_) => corner,
        }
    }
}

pub(super) struct Scene {
    pub camera: Camera,
    /// Toward the light, of unit length.
    pub light: Option<Vec3>,
    /// The clock of UV animation.
    pub seconds: f32,
    pub figures: Vec<Figure>,
    pub cards: Vec<Card>,
}

impl Scene {
    pub fn new(camera: Camera) -> Self {
        Self { camera, light: None, seconds: 0.0, figures: Vec::new(), cards: Vec::new() }
    }

    pub fn lighting(&self) -> Lighting {
        Lighting::studio(self.light.unwrap_or(self.camera.rotation * STUDIO_LIGHT.normalize()))
    }

    /// Every figure's draws in order, each with the index of its figure. Cards are opaque, and go before them.
    pub fn draws(&self) -> Vec<(usize, Draw)> {
        let of_figure =
            |(index, figure): (usize, &Figure)| figure.model.draws().into_iter().map(move |draw| (index, draw));
        let mut draws: Vec<_> = self.figures.iter().enumerate().flat_map(of_figure).collect();
        draws.sort_by_key(|(_, draw)| draw.queue);
        draws
    }
}
