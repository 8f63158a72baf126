//! Smooth skinned surfaces: grids, tubes and ellipsoids.

use std::collections::HashMap;
use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3};

use super::paint::Paint;
use super::skeleton::Skeleton;

/// `(bone, weight)`, summing to 1.
pub type Influences = Vec<(usize, f32)>;

/// What moves the point at a position.
pub type Rigging<'a> = &'a dyn Fn(Vec3) -> Influences;

/// A tube's cross-section: its centre, and its radii along the tube's `across` direction and at right angles to it.
pub type Ring = (Vec3, f32, f32);

#[derive(Default)]
pub struct Shape {
    pub positions: Vec<Vec3>,
    pub uvs: Vec<[f32; 2]>,
    pub influences: Vec<Influences>,
    pub triangles: Vec<[u16; 3]>,
}

pub fn smoothstep(from: f32, to: f32, value: f32) -> f32 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

impl Skeleton {
    pub fn rigid(&self, bone: &str) -> impl Fn(Vec3) -> Influences + use<> {
        let bone = self.index(bone);
        move |_| vec![(bone, 1.0)]
    }

    /// Hands the weight from each bone to the next across the next one's joint, over `blend` metres either side.
    pub fn blended<S: AsRef<str>>(&self, bones: &[S], along: Vec3, blend: f32) -> impl Fn(Vec3) -> Influences + use<S> {
        let bones: Vec<_> =
            bones.iter().map(|name| self.index(name.as_ref())).map(|bone| (bone, self.bones[bone].position)).collect();
        move |point| {
            let mut left = 1.0;
            let shares = bones.iter().rev().map(|&(bone, joint)| {
                let share = if bone == bones[0].0 {
                    left
                } else {
                    left * smoothstep(-blend, blend, (point - joint).dot(along.normalize()))
                };
                left -= share;
                (bone, share)
            });
            shares.filter(|share| share.1 > 0.0).collect()
        }
    }
}

impl Shape {
    /// `point(u, v)` with both from 0 to 1. Seen from the front, u runs right and v down. A closed grid joins u's ends.
    pub fn grid(
        &mut self,
        paint: Paint,
        [columns, rows]: [usize; 2],
        is_closed: bool,
        rigging: Rigging<'_>,
        point: impl Fn(f32, f32) -> Vec3,
    ) {
        let (first, width) = (self.positions.len(), columns + usize::from(!is_closed));
        for (row, column) in (0..=rows).flat_map(|row| (0..width).map(move |column| (row, column))) {
            let v = row as f32 / rows as f32;
            let position = point(column as f32 / columns as f32, v);
            self.positions.push(position);
            self.uvs.push(paint.uv(v));
            self.influences.push(rigging(position));
            if row < rows && column < columns {
                let [a, b, c, d] = [(0, 0), (0, 1), (1, 0), (1, 1)]
                    .map(|(down, right)| (first + (row + down) * width + (column + right) % width) as u16);
                self.triangles.extend([[a, c, d], [a, d, b]]);
            }
        }
    }

    /// A smooth tube through `rings`, with `rows` rows of `sides` faces.
    pub fn tube(
        &mut self,
        paint: Paint,
        [sides, rows]: [usize; 2],
        across: Vec3,
        rigging: Rigging<'_>,
        rings: &[Ring],
    ) {
        let ring = |index: f32| rings[(index.max(0.0) as usize).min(rings.len() - 1)];
        self.grid(paint, [sides, rows], true, rigging, |u, v| {
            let place = v * (rings.len() - 1) as f32;
            let (index, t) = (place.floor(), place.fract());
            // Catmull-Rom.
            let shares = [
                t * (t * (2.0 - t) - 1.0),
                t * t * (3.0 * t - 5.0) + 2.0,
                t * (t * (4.0 - 3.0 * t) + 1.0),
                t * t * (t - 1.0),
            ];
            let near = [-1.0, 0.0, 1.0, 2.0].map(|step| ring(index + step));
            let centre: Vec3 = near.iter().zip(shares).map(|(ring, share)| ring.0 * share / 2.0).sum();
            let radii: Vec2 =
                near.iter().zip(shares).map(|(ring, share)| Vec2::new(ring.1, ring.2) * share / 2.0).sum();
            let along = (near[2].0 - near[0].0).lerp(near[3].0 - near[1].0, t).normalize();
            let x = across.reject_from(along).normalize();
            centre + x * radii.x * (u * TAU).cos() + x.cross(along) * radii.y * (u * TAU).sin()
        });
    }

    pub fn ellipsoid(&mut self, paint: Paint, size: [usize; 2], rigging: Rigging<'_>, centre: Vec3, radii: Vec3) {
        self.grid(paint, size, true, rigging, |u, v| centre + radii * sphere(u * TAU, v * PI));
    }

    /// Area-weighted, and shared between vertices in one place, so that a pole is smooth.
    pub fn normals(&self) -> Vec<[f32; 3]> {
        let place = |position: Vec3| (position * 1e5).round().as_ivec3();
        let mut sums = HashMap::<_, Vec3>::new();
        for triangle in &self.triangles {
            let [a, b, c] = triangle.map(|corner| self.positions[usize::from(corner)]);
            [a, b, c].into_iter().for_each(|corner| *sums.entry(place(corner)).or_default() += (b - a).cross(c - a));
        }
        self.positions
            .iter()
            .map(|&position| sums.get(&place(position)).and_then(|sum| sum.try_normalize()).unwrap_or(Vec3::Z).into())
            .collect()
    }
}

/// The point of the unit sphere that is `around` radians from the front and `down` radians from the top.
pub fn sphere(around: f32, down: f32) -> Vec3 {
    Vec3::new(around.sin() * down.sin(), down.cos(), around.cos() * down.sin())
}
