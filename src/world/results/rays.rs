//! Casts a ray against every avatar's volumes, with a bounding sphere for each avatar as the broad phase.

use glam::{Vec3, Vec3A};

use super::snapshot::Snapshot;
use super::state::AvatarState;
use super::volumes::{LocalVolume, VolumeKind, VolumeShape};
use crate::error::{Error, ensure};
use crate::math::{Capsule, are_bounded};
use crate::world::id::AvatarId;

/// How far the bounding sphere reaches past the mesh's bounds, in eye heights, since volumes may stand out of the mesh.
const BOUNDS_MARGIN: f32 = 1.0;

/// A pointer, a shot or a fingertip, in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ray {
    /// Where the ray starts.
    pub origin: [f32; 3],
    /// The ray's direction, of any length but 0.
    pub direction: [f32; 3],
    /// How far the ray goes: without limit by default. With 0, it only tests what its origin touches.
    pub max_distance: f32,
    /// The radius of a sphere that is swept along the ray: 0 by default.
    pub radius: f32,
    /// The volumes to test: the hit volumes by default. The ray passes through planes and hollow colliders.
    pub volume_kind: VolumeKind,
    /// An avatar that the ray passes through, such as the one who points.
    pub ignored: Option<AvatarId>,
}

impl Ray {
    /// A thin, endless ray against hit volumes.
    pub fn new(origin: [f32; 3], direction: [f32; 3]) -> Self {
        Self {
            origin,
            direction,
            max_distance: f32::INFINITY,
            radius: 0.0,
            volume_kind: VolumeKind::Hit,
            ignored: None,
        }
    }
}

/// The first volume that a ray meets.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RayHit {
    /// The avatar that was hit.
    pub avatar: AvatarId,
    /// As [`Volume::bone`](crate::Volume::bone).
    pub bone: Option<usize>,
    /// The distance from the ray's origin, or 0 if the origin is inside the volume.
    pub distance: f32,
    /// The point of the ray at that distance.
    pub position: [f32; 3],
}

impl Snapshot {
    /// Returns the nearest hit among all avatars, whatever their tiers and whether seen or not, or `None` for a miss.
    ///
    /// # Errors
    /// A number is NaN, huge or negative where it must not be, or the direction is zero.
    pub fn cast_ray(&self, ray: &Ray) -> Result<Option<RayHit>, Error> {
        let direction = Vec3::from(ray.direction).normalize_or_zero();
        let is_usable = are_bounded(&ray.origin) && direction != Vec3::ZERO && are_bounded(&[ray.radius]);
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
    /// Returns the nearest hit on this avatar. `direction` is the ray's, normalised.
    fn cast(&self, ray: &Ray, direction: Vec3) -> Option<RayHit> {
        let to_internal = self.model().space().to_internal();
        let root = &self.placement.root;
        let origin = root.quat().inverse() * (Vec3::from(to_internal.point(ray.origin)) - root.position());
        let local_direction = root.quat().inverse() * Vec3::from(to_internal.direction(direction.into()));
        let distance_to = |capsule: Capsule| {
            let distance = Capsule { radius: capsule.radius + ray.radius * to_internal.units, ..capsule }
                .raycast(origin, local_direction)?;
            Some(distance / to_internal.units).filter(|&distance| distance <= ray.max_distance)
        };
        let [low, high] = self.bounds().map(|corner| Vec3A::from(to_internal.point(corner)));
        let center = low.midpoint(high).into();
        let margin = BOUNDS_MARGIN * self.model().prepared.measurements.height * self.placement.scale;
        // A ray that misses the bounding sphere misses every volume.
        distance_to(Capsule { start: center, end: center, radius: 0.5 * low.distance(high) + margin })?;

        let mut nearest: Option<(f32, Option<usize>)> = None;
        self.for_each_local_volume(ray.volume_kind, |LocalVolume { shape, capsule, bone, .. }| {
            if shape == VolumeShape::Capsule
                && let Some(distance) = distance_to(capsule)
                && nearest.is_none_or(|(nearest_distance, _)| distance < nearest_distance)
            {
                nearest = Some((distance, bone));
            }
        });
        let (distance, bone) = nearest?;
        let position = (Vec3::from(ray.origin) + direction * distance).into();
        Some(RayHit { avatar: self.identity.id, bone, distance, position })
    }
}
