//! What to draw for an avatar at each tier: the tiers' weights, shader permutations, bounds, billboards and dots.

use glam::{Vec2, Vec3, Vec3A};

use super::state::AvatarState;
use crate::lod::{AvatarLodTier, BillboardAtlas, BodyPosture, facing_cell};
use crate::math::{are_bounded, heading_vector};
use crate::skinning::SkinningMethod;
use crate::world::id::AvatarId;

/// A dot's radius, in eye heights.
const DOT_RADIUS: f32 = 0.25;
/// The fraction by which the bounds grow for dual quaternion skinning, which bulges where linear skinning pinches.
const DUAL_QUATERNION_BULGE: f32 = 0.05;
/// The fraction of its length that a lying billboard has when it is seen from its head or its feet.
const MIN_LYING_LENGTH: f32 = 0.25;

/// What a shader has to do to draw an avatar's tier.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ShaderPermutation {
    /// The tier that is drawn.
    pub tier: AvatarLodTier,
    /// How the mesh is skinned.
    pub method: SkinningMethod,
    /// How many of a vertex's joints have weight: 1, 2 or 4, or with no mesh, 0.
    pub influences: u32,
    /// Whether any active morph moves the mesh.
    pub has_morphs: bool,
    /// Whether the avatar is fading between two tiers.
    pub is_fading: bool,
}

/// A square in the world, or for an avatar that lies, a rectangle. Its corners are `center ± right ± up`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Billboard {
    /// The avatar whose model's atlas the billboard shows.
    pub avatar: AvatarId,
    /// The billboard's centre.
    pub center: [f32; 3],
    /// The vector from the centre to the right edge, as the camera sees it.
    pub right: [f32; 3],
    /// The vector from the centre to the top edge.
    pub up: [f32; 3],
    /// The atlas UVs at the top left and the bottom right corner.
    pub uvs: [[f32; 2]; 2],
    /// How much of it shows, which is under 1 during a fade between tiers.
    pub weight: f32,
}

/// A spot of colour in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Dot {
    /// The avatar that the dot stands for.
    pub avatar: AvatarId,
    /// The dot's centre, halfway up the body.
    pub position: [f32; 3],
    /// The radius of a disc that covers about as much as the body.
    pub radius: f32,
    /// The mean colour of the model's atlas, or without one, of its materials, in linear RGB.
    pub color: [f32; 3],
    /// How much of it shows, which is under 1 during a fade between tiers.
    pub weight: f32,
}

impl AvatarState {
    /// How much of a tier shows. The four sum to 1, or to 0 for an avatar that is unseen.
    pub fn weight(&self, tier: AvatarLodTier) -> f32 {
        let lod = self.placement.lod;
        let fading_in = f32::from(tier == lod.tier) * lod.blend;
        let fading_out = f32::from(tier == lod.previous) * (1.0 - lod.blend);
        f32::from(self.placement.is_seen) * (fading_in + fading_out)
    }

    /// The shader permutation that draws a tier.
    pub fn permutation(&self, tier: AvatarLodTier) -> ShaderPermutation {
        let level = self.model().mesh_level(tier);
        let is_mesh = tier <= AvatarLodTier::Simplified;
        ShaderPermutation {
            tier,
            method: if is_mesh { self.palette().method() } else { SkinningMethod::Linear },
            influences: if is_mesh { self.model().prepared.skins[level].influences } else { 0 },
            has_morphs: is_mesh && self.result.as_ref().is_some_and(|result| result.face.has_morphs[level]),
            is_fading: self.placement.lod.tier != self.placement.lod.previous,
        }
    }

    /// The lowest and highest corners of a box around the avatar, relative to the root, with room for any one morph on
    /// each vertex. For an avatar that is not posed, the box is wide enough for arms and legs in any direction.
    pub fn bounds(&self) -> [[f32; 3]; 2] {
        let [low, high] = match &self.result {
            Some(result) if !result.palette.matrices().is_empty() => result.bounds,
            _ => {
                let measurements = &self.model().prepared.measurements;
                let to_host = self.model().space().to_host();
                let scale = self.placement.scale;
                let center = self.placement.stance.position + Vec3::Y * 0.5 * measurements.height * scale;
                let center = Vec3A::from(to_host.point(center.into()));
                let radius = measurements.bounding_radius * scale * to_host.units;
                [center - radius, center + radius]
            }
        };
        let bulge = (high - low).max_element()
            * DUAL_QUATERNION_BULGE
            * f32::from(self.palette().method() != SkinningMethod::Linear);
        [low - bulge, high + bulge].map(Into::into)
    }

    pub(crate) fn shows_billboard(&self) -> bool {
        self.has_atlas && self.weight(AvatarLodTier::Billboard) > 0.0
    }

    /// How much of the dot shows. It includes the billboard's weight if the model has no atlas.
    fn dot_weight(&self) -> f32 {
        self.weight(AvatarLodTier::Dot) + if self.has_atlas { 0.0 } else { self.weight(AvatarLodTier::Billboard) }
    }

    pub(crate) fn shows_dot(&self) -> bool {
        self.dot_weight() > 0.0
    }

    pub(crate) fn billboard(&self, camera: [f32; 3]) -> Option<Billboard> {
        let weight = Some(self.weight(AvatarLodTier::Billboard)).filter(|&weight| weight > 0.0)?;
        let atlas = self.atlas()?;
        let space = self.model().space();
        let to_host = space.to_host();
        let camera = Vec3::from(space.to_internal().point(if are_bounded(&camera) { camera } else { [0.0; 3] }));
        let (center, axes, corner) = self.billboard_quad(atlas, camera);
        let [right, up] =
            axes.map(|axis| to_host.point((axis * 0.5 * atlas.framing.side * self.placement.scale).into()));
        let uv = |at: Vec2| [at.x, if to_host.flips_v { 1.0 - at.y } else { at.y }];
        let uvs = [corner, corner + 1.0 / BillboardAtlas::CELLS as f32].map(uv);
        Some(Billboard { avatar: self.identity.id, center: to_host.point(center.into()), right, up, uvs, weight })
    }

    /// Returns a billboard's centre in the world, its right and up axes in units of half a side, and the top left
    /// corner of its cell in the atlas.
    fn billboard_quad(&self, atlas: &BillboardAtlas, camera: Vec3) -> (Vec3, [Vec3; 2], Vec2) {
        let placement = &self.placement;
        let measurements = &self.model().prepared.measurements;
        let middle = atlas.framing.center_height;
        let body_rotation = placement.root.quat() * placement.stance.rotation();
        let rise = placement.stance.rise * measurements.hips_above_soles;
        let upright = |center: Vec3, row: usize| {
            let (axes, corner) = facing_cell(heading_vector(body_rotation).normalize_or(Vec3::Z), camera - center, row);
            (center, axes, corner)
        };
        match (placement.stance.posture(), placement.walking_row) {
            (BodyPosture::Lying, _) => {
                let spine = body_rotation * Vec3::Y;
                let center = placement.above(measurements.hips_height + rise)
                    + spine * (middle - measurements.hips_height) * placement.scale;
                let toward_camera = (camera - center).normalize_or(Vec3::Z);
                let (axes, corner) =
                    facing_cell(Vec3::Z, body_rotation.inverse() * toward_camera, BillboardAtlas::STANDING_ROW);
                let foreshortening = spine.cross(toward_camera).length().max(MIN_LYING_LENGTH);
                (center, [body_rotation * axes[0], body_rotation * axes[1] * foreshortening], corner)
            }
            (BodyPosture::Sitting, row) if row.is_none() || placement.stance.is_seated => {
                let row = if atlas.has_seated_row { BillboardAtlas::SEATED_ROW } else { BillboardAtlas::STANDING_ROW };
                upright(placement.above(middle + rise), row)
            }
            // Low hips that move without a seat are a crouched walk.
            (BodyPosture::Sitting, row) => upright(placement.above(middle + rise), row.unwrap_or_default().into()),
            (BodyPosture::Standing, row) => {
                upright(placement.above(middle), row.map_or(BillboardAtlas::STANDING_ROW, usize::from))
            }
        }
    }

    pub(crate) fn dot(&self) -> Option<Dot> {
        let weight = Some(self.dot_weight()).filter(|&weight| weight > 0.0)?;
        let atlas = self.atlas();
        let measurements = &self.model().prepared.measurements;
        let to_host = self.model().space().to_host();
        let stance = &self.placement.stance;
        let rise =
            if stance.posture() == BodyPosture::Standing { 0.0 } else { stance.rise * measurements.hips_above_soles };
        Some(Dot {
            avatar: self.identity.id,
            position: to_host.point(self.placement.above(0.5 * measurements.height + rise).into()),
            radius: DOT_RADIUS * measurements.height * self.placement.scale * to_host.units,
            color: atlas.map_or(measurements.color, |atlas| atlas.framing.color),
            weight,
        })
    }
}
