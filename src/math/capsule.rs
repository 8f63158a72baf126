//! Capsules, with distance and ray queries.

use glam::Vec3;

use super::{MIN_LENGTH, Transform};

/// All the points within `radius` of the segment from `start` to `end`. If the two coincide, it is a sphere.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Capsule {
    pub start: Vec3,
    pub end: Vec3,
    pub radius: f32,
}

impl Capsule {
    /// A capsule that roughly fills the axis-aligned box from `low` to `high`. It lies along the box's longest side,
    /// and its radius is the mean of the other two half extents.
    pub fn in_box(low: Vec3, high: Vec3) -> Self {
        let center = low.midpoint(high);
        let half_extents = 0.5 * (high - low);
        let radius = 0.5 * (half_extents.element_sum() - half_extents.max_element());
        let half_segment = Vec3::AXES[half_extents.max_position()] * (half_extents.max_element() - radius);
        Self { start: center - half_segment, end: center + half_segment, radius }
    }

    /// This capsule, moved by a rigid transform.
    pub fn transformed(&self, transform: &Transform) -> Self {
        Self {
            start: transform.transform_point(self.start),
            end: transform.transform_point(self.end),
            radius: self.radius,
        }
    }

    /// This capsule, scaled about the origin.
    pub fn scaled(&self, factor: f32) -> Self {
        Self { start: self.start * factor, end: self.end * factor, radius: self.radius * factor }
    }

    /// The minimum and maximum corners of the capsule's axis-aligned bounding box.
    pub fn bounds(&self) -> [Vec3; 2] {
        [self.start.min(self.end) - self.radius, self.start.max(self.end) + self.radius]
    }

    /// The signed distance from the capsule's surface to `point`, which is negative inside.
    pub fn distance(&self, point: Vec3) -> f32 {
        let segment = self.end - self.start;
        let t =
            ((point - self.start).dot(segment) / segment.length_squared().max(MIN_LENGTH * MIN_LENGTH)).clamp(0.0, 1.0);
        point.distance(self.start + segment * t) - self.radius
    }

    /// The distance along the unit vector `direction` at which a ray enters the capsule. Returns 0 if the ray starts
    /// inside, and `None` if it misses.
    pub fn raycast(&self, origin: Vec3, direction: Vec3) -> Option<f32> {
        if self.distance(origin) <= 0.0 {
            return Some(0.0);
        }
        let (axis, length) = (self.end - self.start).normalize_and_length();
        let from_start = origin - self.start;
        // With the axis projected out, the cylinder is a circle, which the sphere's formula handles.
        let radial = |vector: Vec3| vector.reject_from_normalized(axis);
        let is_between_caps = |&t: &f32| (0.0..=length).contains(&(from_start + direction * t).dot(axis));
        let cylinder_hit =
            sphere_entry_time(radial(from_start), radial(direction), self.radius).filter(is_between_caps);
        let cap_hits = [self.start, self.end].map(|center| sphere_entry_time(origin - center, direction, self.radius));
        cap_hits.into_iter().chain([cylinder_hit]).flatten().reduce(f32::min)
    }
}

/// The time at which a point moving from `start` at constant `velocity` enters a sphere around the origin, or `None` if
/// it never does. `start` is outside the sphere.
fn sphere_entry_time(start: Vec3, velocity: Vec3, radius: f32) -> Option<f32> {
    let nearest_time = -start.dot(velocity) / velocity.length_squared();
    let half_chord_squared = radius * radius - (start + velocity * nearest_time).length_squared();
    let time = nearest_time - (half_chord_squared / velocity.length_squared()).sqrt();
    // A miss and a point that does not move both give NaN.
    (time >= 0.0).then_some(time)
}

#[cfg(test)]
mod tests {
    use glam::vec3;

    use super::*;

    #[test]
    fn ray_enters_by_the_side_or_an_end_and_misses_behind_and_beside() {
        let capsule = Capsule { start: Vec3::ZERO, end: Vec3::Y * 2.0, radius: 0.5 };
        assert_eq!(capsule.raycast(vec3(3.0, 1.0, 0.0), Vec3::NEG_X), Some(2.5));
        assert_eq!(capsule.raycast(Vec3::Y * 5.0, Vec3::NEG_Y), Some(2.5));
        assert_eq!(capsule.raycast(vec3(0.2, 1.0, 0.0), Vec3::X), Some(0.0));
        let over_the_top = capsule.raycast(vec3(3.0, 2.4, 0.0), Vec3::NEG_X).unwrap();
        assert!((over_the_top - 2.7).abs() < 1e-5);
        assert_eq!(capsule.raycast(vec3(3.0, 1.0, 0.0), Vec3::X), None);
        assert_eq!(capsule.raycast(vec3(3.0, 2.6, 0.0), Vec3::NEG_X), None);
        assert_eq!(capsule.raycast(vec3(0.6, 5.0, 0.0), Vec3::NEG_Y), None);
    }
}
