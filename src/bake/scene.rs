//! What a picture shows, for either the CPU or the GPU renderer. All positions are in glTF's space.

use glam::{Vec2, Vec3};

use super::camera::Camera;
use crate::mesh::{SkinnedVertex, span};
use crate::model::Model;
use crate::raster::shading::Lighting;
use crate::shading::{Draw, MaterialConstants};

/// The direction toward the light in the camera's axes, for a scene that sets none.
const DEFAULT_TO_LIGHT: Vec3 = Vec3::new(0.36, 0.6, 0.714);

/// How one level of detail is dithered during a cross-fade.
#[derive(Clone, Copy)]
pub(super) struct LodFade {
    /// The fraction of its pixels that are drawn.
    pub weight: f32,
    /// Whether it is the coarser of the two levels, which keep complementary pixels.
    pub is_coarser: bool,
}

impl LodFade {
    pub const NONE: Self = Self { weight: 1.0, is_coarser: false };
}

/// A model's skinned vertices, with its materials' current values.
pub(super) struct PosedMesh {
    /// The full or the simplified view of the painter's model.
    pub model: Model,
    /// In world space.
    pub vertices: Vec<SkinnedVertex>,
    /// One for each material.
    pub constants: Vec<MaterialConstants>,
    pub fade: LodFade,
}

impl PosedMesh {
    /// The range of the model's indices that a draw covers, in third person.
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
    pub fade: LodFade,
}

/// What a card shows.
#[derive(Clone, Copy)]
pub(super) enum CardFace {
    /// The atlas's UVs at the top left and the bottom right.
    Billboard([Vec2; 2]),
    /// A disc of this linear RGB.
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
            CardFace::Billboard([top_left, bottom_right]) => {
                top_left + (bottom_right - top_left) * (0.5 + corner * Vec2::new(0.5, -0.5))
            }
            CardFace::Dot(_) => corner,
        }
    }
}

pub(super) struct Scene {
    pub camera: Camera,
    /// The unit direction toward the light, or `None` for the default.
    pub light: Option<Vec3>,
    /// The time of UV animation, in seconds.
    pub seconds: f32,
    pub meshes: Vec<PosedMesh>,
    pub cards: Vec<Card>,
}

impl Scene {
    pub fn new(camera: Camera) -> Self {
        Self { camera, light: None, seconds: 0.0, meshes: Vec::new(), cards: Vec::new() }
    }

    pub fn lighting(&self) -> Lighting {
        Lighting::studio(self.light.unwrap_or(self.camera.rotation * DEFAULT_TO_LIGHT.normalize()))
    }

    /// The draws of all meshes in order of render queue, each with its mesh's index. Cards are opaque, so the renderers
    /// draw them before these.
    pub fn draws(&self) -> Vec<(usize, Draw)> {
        let of_mesh =
            |(index, mesh): (usize, &PosedMesh)| mesh.model.draws().into_iter().map(move |draw| (index, draw));
        let mut draws: Vec<_> = self.meshes.iter().enumerate().flat_map(of_mesh).collect();
        draws.sort_by_key(|(_, draw)| draw.queue);
        draws
    }
}
