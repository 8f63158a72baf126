//! All the points within a radius of a line segment.

use glam::Vec3;

use super::{TINY, Transform};

/// With its ends together, it is a sphere.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Capsule {
    pub start: Vec3,
    pub end: Vec3,
    pub radius: f32,
}

impl Capsule {
    /// One that about fills a box, along its longest side.
    pub fn in_box(low: Vec3, high: Vec3) -> Self {
        let (center, half) = (low.midpoint(high), 0.5 * (high - low));
        let radius = 0.5 * (half.element_sum() - half.max_element());
        let reach = Vec3::AXES[half.max_position()] * (half.max_element() - radius);
        Self { start: center - reach, end: center + reach, radius }
    }

    /// Takes it out of a rigid frame.
    pub fn placed(&self, frame: &Transform) -> Self {
        Self { start: frame.transform_point(self.start), end: frame.transform_point(self.end), radius: self.radius }
    }

    pub fn scaled(&self, factor: f32) -> Self {
        Self { start: self.start * factor, end: self.end * factor, radius: self.radius * factor }
    }

    /// The lowest and the highest corner of a box around it.
    pub fn bounds(&self) -> [Vec3; 2] {
        [self.start.min(self.end) - self.radius, self.start.max(self.end) + self.radius]
    }

    /// From its surface. It is negative inside.
    pub fn distance(&self, point: Vec3) -> f32 {
        let span = self.end - self.start;
        let t = ((point - self.start).dot(span) / span.length_squared().max(TINY * TINY)).clamp(0.0, 1.0);
        point.distance(self.start + span * t) - self.radius
    }

    /// How far a ray goes along its unit direction before it is inside: 0 if it starts there.
    pub fn cast(&self, origin: Vec3, direction: Vec3) -> Option<f32> {
        if self.distance(origin) <= 0.0 {
            return Some(0.0);
        }
        let (axis, length) = (self.end - self.start).normalize_and_length();
        let (from_start, across) = (origin - self.start, |vector: Vec3| vector.reject_from_normalized(axis));
        let side = entry(across(from_start), across(direction), self.radius)
            .filter(|&t| (0.0..=length).contains(&(from_start + direction * t).dot(axis)));
        let ends = [self.start, self.end].map(|center| entry(origin - center, direction, self.radius));
        ends.into_iter().chain([side]).flatten().reduce(f32::min)
    }
}

/// When a point that starts outside a ball around the origin, and moves steadily, enters it.
fn entry(start: Vec3, velocity: Vec3, radius: f32) -> Option<f32> {
    let nearest_time = -start.dot(velocity) / velocity.length_squared();
    let depth_squared = radius * radius - (start + velocity * nearest_time).length_squared();
    let time = nearest_time - (depth_squared / velocity.length_squared()).sqrt();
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
        assert_eq!(capsule.cast(vec3(3.0, 1.0, 0.0), Vec3::NEG_X), Some(2.5));
        assert_eq!(capsule.cast(Vec3::Y * 5.0, Vec3::NEG_Y), Some(2.5));
        assert_eq!(capsule.cast(vec3(0.2, 1.0, 0.0), Vec3::X), Some(0.0));
        let over_the_top = capsule.cast(vec3(3.0, 2.4, 0.0), Vec3::NEG_X).unwrap();
        assert!((over_the_top - 2.7).abs() < 1e-5);
        assert_eq!(capsule.cast(vec3(3.0, 1.0, 0.0), Vec3::X), None);
        assert_eq!(capsule.cast(vec3(3.0, 2.6, 0.0), Vec3::NEG_X), None);
        assert_eq!(capsule.cast(vec3(0.6, 5.0, 0.0), Vec3::NEG_Y), None);
    }
}
