//! A ray against every avatar's volumes.

use glam::{Vec3, Vec3A};

use super::snapshot::Snapshot;
use super::state::AvatarState;
use super::volumes::{Part, VolumeKind, VolumeShape};
use crate::error::{Error, ensure};
use crate::math::{Capsule, bounded};
use crate::world::id::AvatarId;

/// Volumes may stand out of the mesh. A ray that misses its bounds by more than so many eye heights misses them too.
const MARGIN: f32 = 1.0;

/// A pointer, a shot or a fingertip, in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ray {
    /// Where it starts.
    pub origin: [f32; 3],
    /// Of any length but 0.
    pub direction: [f32; 3],
    /// How far it goes: by default, for ever. With 0 it only tests what its origin touches.
    pub max_distance: f32,
    /// Of a ball that is swept along it: 0 by default.
    pub radius: f32,
    /// What it meets: by default, the hit volumes. It passes through planes and hollow colliders.
    pub kind: VolumeKind,
    /// An avatar that it passes through, such as the one who points.
    pub ignored: Option<AvatarId>,
}

impl Ray {
    /// A thin, endless ray against hit volumes.
    pub fn new(origin: [f32; 3], direction: [f32; 3]) -> Self {
        Self { origin, direction, max_distance: f32::INFINITY, radius: 0.0, kind: VolumeKind::Hit, ignored: None }
    }
}

/// The first volume that a ray meets.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RayHit {
    /// Whose it is.
    pub avatar: AvatarId,
    /// As [`Volume::bone`](crate::Volume::bone).
    pub bone: Option<usize>,
    /// From the ray's origin. It is 0 if that is inside the volume.
    pub distance: f32,
    /// The point of the ray at that distance.
    pub position: [f32; 3],
}

impl Snapshot {
    /// The nearest hit among all its avatars, whatever their tiers, and seen or not.
    ///
    /// # Errors
    /// A number is NaN, huge or negative where it must not be, or the direction is zero.
    pub fn cast_ray(&self, ray: &Ray) -> Result<Option<RayHit>, Error> {
        let direction = Vec3::from(ray.direction).normalize_or_zero();
        let is_usable = bounded(&ray.origin) && direction != Vec3::ZERO && bounded(&[ray.radius]);
        ensure!(is_usable, InvalidArgument, "the ray is NaN or huge, or has no direction");
        ensure!(
            ray.max_distance >= 0.0 && ray.radius >= 0.0,
            InvalidArgument,
            "the ray's length and radius must be 0 or more"
        );
        let others = self.iter().filter(|state| Some(state.identity.id) != ray.ignored);
        let hits = others.filter_map(|state| state.cast(ray, direction));
        Ok(hits.min_by(|a, b| a.distance.total_cmp(&b.distance)))
    }
}

impl AvatarState {
    /// `direction` is the ray's, of unit length.
    fn cast(&self, ray: &Ray, direction: Vec3) -> Option<RayHit> {
        let (inward, root) = (self.model().space().inward(), &self.placement.root);
        let origin = root.quat().inverse() * (Vec3::from(inward.point(ray.origin)) - root.position());
        let along = root.quat().inverse() * Vec3::from(inward.direction(direction.into()));
        let cast = |capsule: Capsule| {
            let distance =
                Capsule { radius: capsule.radius + ray.radius * inward.units, ..capsule }.cast(origin, along)?;
            Some(distance / inward.units).filter(|&distance| distance <= ray.max_distance)
        };
        let [low, high] = self.bounds().map(|corner| Vec3A::from(inward.point(corner)));
        let (center, margin) =
            (low.midpoint(high).into(), MARGIN * self.model().0.figure.height * self.placement.scale);
        cast(Capsule { start: center, end: center, radius: 0.5 * low.distance(high) + margin })?;

        let mut nearest: Option<(f32, Option<usize>)> = None;
        self.for_each_part(ray.kind, |Part { shape, capsule, bone, .. }| {
            let distance = cast(capsule).filter(|_| shape == VolumeShape::Capsule);
            if let Some(distance) = distance.filter(|&distance| nearest.is_none_or(|nearest| distance < nearest.0)) {
                nearest = Some((distance, bone));
            }
        });
        let (distance, bone) = nearest?;
        let position = (Vec3::from(ray.origin) + direction * distance).into();
        Some(RayHit { avatar: self.identity.id, bone, distance, position })
    }
}
