//! What is drawn of an avatar at each tier.

use glam::{Vec2, Vec3, Vec3A};

use super::state::AvatarState;
use crate::lod::{Attitude, AvatarLodTier, BillboardAtlas, facing_cell};
use crate::math::{ahead, bounded};
use crate::skinning::SkinningMethod;
use crate::world::id::AvatarId;

/// A dot's radius, in eye heights.
const DOT_RADIUS: f32 = 0.25;
/// The share by which a box grows for dual quaternions, which bulge where matrices pinch.
const BULGE: f32 = 0.05;
/// The fraction of its length that a lying billboard has when it is seen from its head or its feet.
const LEAST_LYING_LENGTH: f32 = 0.25;

/// What a shader has to do to draw an avatar's tier.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ShaderPermutation {
    /// What is drawn.
    pub tier: AvatarLodTier,
    /// How it is skinned.
    pub method: SkinningMethod,
    /// How many of a vertex's joints have weight: 1, 2 or 4, or with no mesh, 0.
    pub influences: u32,
    /// Whether any morph moves it.
    pub has_morphs: bool,
    /// Whether its weight is under 1.
    pub is_fading: bool,
}

/// A square in the world, or for an avatar that lies, a rectangle. Its corners are `center ± right ± up`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Billboard {
    /// Whose model's atlas it shows.
    pub avatar: AvatarId,
    /// Its middle.
    pub center: [f32; 3],
    /// From there to its right edge, as the camera sees it.
    pub right: [f32; 3],
    /// And to its top.
    pub up: [f32; 3],
    /// The atlas's UVs at its top left and its bottom right.
    pub uvs: [[f32; 2]; 2],
    /// Under 1 during a fade.
    pub weight: f32,
}

/// A spot of colour in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Dot {
    /// Whose it is.
    pub avatar: AvatarId,
    /// Halfway up the body.
    pub position: [f32; 3],
    /// Of a disc that covers about as much as the body.
    pub radius: f32,
    /// Linear RGB: the mean of its model's atlas, or with none, of its materials' colours.
    pub color: [f32; 3],
    /// Under 1 during a fade.
    pub weight: f32,
}

impl AvatarState {
    /// How much of a tier shows. The four sum to 1, or to 0 for an avatar that is unseen.
    pub fn weight(&self, tier: AvatarLodTier) -> f32 {
        let lod = self.placement.lod;
        f32::from(self.placement.is_seen)
            * (f32::from(tier == lod.tier) * lod.blend + f32::from(tier == lod.previous) * (1.0 - lod.blend))
    }

    /// The shader for a tier.
    pub fn permutation(&self, tier: AvatarLodTier) -> ShaderPermutation {
        let (level, is_mesh) = (self.model().level(tier), tier <= AvatarLodTier::Simplified);
        ShaderPermutation {
            tier,
            method: if is_mesh { self.palette().method() } else { SkinningMethod::Linear },
            influences: if is_mesh { self.model().0.skins[level].influences } else { 0 },
            has_morphs: is_mesh && self.result.as_ref().is_some_and(|result| result.face.has_morphs[level]),
            is_fading: self.placement.lod.tier != self.placement.lod.previous,
        }
    }

    /// The lowest and highest corners of a box around it, relative to the root, with room for any one morph on each
    /// vertex. For an avatar that is not posed, it is wide enough for arms and legs in any direction.
    pub fn bounds(&self) -> [[f32; 3]; 2] {
        let [low, high] = match &self.result {
            Some(result) if !result.palette.matrices().is_empty() => result.bounds,
            _ => {
                let (figure, outward, scale) =
                    (&self.model().0.figure, self.model().space().outward(), self.placement.scale);
                let middle = self.placement.stance.position + Vec3::Y * 0.5 * figure.height * scale;
                let (middle, radius) =
                    (Vec3A::from(outward.point(middle.into())), figure.reach * scale * outward.units);
                [middle - radius, middle + radius]
            }
        };
        let bulge = (high - low).max_element() * BULGE * f32::from(self.palette().method() != SkinningMethod::Linear);
        [low - bulge, high + bulge].map(Into::into)
    }

    pub(crate) fn shows_billboard(&self) -> bool {
        self.has_atlas && self.weight(AvatarLodTier::Billboard) > 0.0
    }

    /// A billboard whose model has no atlas is a dot.
    fn dot_weight(&self) -> f32 {
        self.weight(AvatarLodTier::Dot) + if self.has_atlas { 0.0 } else { self.weight(AvatarLodTier::Billboard) }
    }

    pub(crate) fn shows_dot(&self) -> bool {
        self.dot_weight() > 0.0
    }

    pub(crate) fn billboard(&self, camera: [f32; 3]) -> Option<Billboard> {
        let weight = Some(self.weight(AvatarLodTier::Billboard)).filter(|&weight| weight > 0.0)?;
        let (atlas, space) = (self.atlas()?, self.model().space());
        let (framing, outward) = (atlas.framing, space.outward());
        let camera = Vec3::from(space.inward().point(if bounded(&camera) { camera } else { [0.0; 3] }));
        let (center, axes, corner) = self.quad(atlas, camera);
        let [right, up] = axes.map(|axis| outward.point((axis * 0.5 * framing.side * self.placement.scale).into()));
        let uv = |at: Vec2| [at.x, if outward.flips_v { 1.0 - at.y } else { at.y }];
        let uvs = [corner, corner + 1.0 / BillboardAtlas::CELLS as f32].map(uv);
        Some(Billboard { avatar: self.identity.id, center: outward.point(center.into()), right, up, uvs, weight })
    }

    /// A billboard's middle, its axes in half sides, and its cell's corner.
    fn quad(&self, atlas: &BillboardAtlas, camera: Vec3) -> (Vec3, [Vec3; 2], Vec2) {
        let (placement, figure, middle) = (&self.placement, &self.model().0.figure, atlas.framing.middle);
        let (body, rise) = (placement.root.quat() * placement.stance.rotation(), placement.stance.rise * figure.leg);
        let upright = |center: Vec3, row: usize| {
            let (axes, corner) = facing_cell(ahead(body).normalize_or(Vec3::Z), camera - center, row);
            (center, axes, corner)
        };
        match (placement.stance.attitude(), placement.walking_row) {
            (Attitude::Lying, _) => {
                let spine = body * Vec3::Y;
                let center = placement.above(figure.hips_height + rise)
                    + spine * (middle - figure.hips_height) * placement.scale;
                let toward = (camera - center).normalize_or(Vec3::Z);
                let (axes, corner) = facing_cell(Vec3::Z, body.inverse() * toward, BillboardAtlas::STANDING_ROW);
                let foreshortening = spine.cross(toward).length().max(LEAST_LYING_LENGTH);
                (center, [body * axes[0], body * axes[1] * foreshortening], corner)
            }
            (Attitude::Sitting, row) if row.is_none() || placement.stance.is_seated => {
                let row = if atlas.has_seated_row { BillboardAtlas::SEATED_ROW } else { BillboardAtlas::STANDING_ROW };
                upright(placement.above(middle + rise), row)
            }
            (Attitude::Sitting, row) => upright(placement.above(middle + rise), row.unwrap_or_default().into()),
            (Attitude::Standing, row) => {
                upright(placement.above(middle), row.map_or(BillboardAtlas::STANDING_ROW, usize::from))
            }
        }
    }

    pub(crate) fn dot(&self) -> Option<Dot> {
        let weight = Some(self.dot_weight()).filter(|&weight| weight > 0.0)?;
        let (atlas, figure, outward) = (self.atlas(), &self.model().0.figure, self.model().space().outward());
        let stance = &self.placement.stance;
        let rise = if stance.attitude() == Attitude::Standing { 0.0 } else { stance.rise * figure.leg };
        Some(Dot {
            avatar: self.identity.id,
            position: outward.point(self.placement.above(0.5 * figure.height + rise).into()),
            radius: DOT_RADIUS * figure.height * self.placement.scale * outward.units,
            color: atlas.map_or(figure.color, |atlas| atlas.framing.color),
            weight,
        })
    }
}
