//! Builds smooth skinned surfaces from parametric grids: ellipsoids, and tubes along Catmull-Rom splines.

use std::collections::HashMap;
use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3};

use super::paint::Paint;
use super::skeleton::Skeleton;

/// A vertex's `(bone, weight)` pairs, whose weights sum to 1.
pub type Influences = Vec<(usize, f32)>;

/// A function that gives the influences of a vertex from its position.
pub type SkinWeights<'a> = &'a dyn Fn(Vec3) -> Influences;

/// A tube's cross-section: its centre, and its radii along the tube's `across` direction and at right angles to it.
pub type Ring = (Vec3, f32, f32);

/// Vertices whose positions round to the same cell of a grid with this many cells in a metre share a normal.
const WELD_CELLS_PER_METRE: f32 = 1e5;

/// A triangle mesh that is being built. Each vertex has a position, a UV and influences.
#[derive(Default)]
pub struct Surface {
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
    /// Weights that bind every vertex to one bone.
    pub fn rigid_weights(&self, bone: &str) -> impl Fn(Vec3) -> Influences + use<> {
        let bone = self.index(bone);
        move |_| vec![(bone, 1.0)]
    }

    /// Weights for a chain of `bones` that runs in the direction `along`. The weight passes smoothly from each bone to
    /// the next, over `blend` metres on either side of the next bone's joint.
    pub fn chain_weights<S: AsRef<str>>(
        &self,
        bones: &[S],
        along: Vec3,
        blend: f32,
    ) -> impl Fn(Vec3) -> Influences + use<S> {
        let joints: Vec<_> =
            bones.iter().map(|name| self.index(name.as_ref())).map(|bone| (bone, self.bones[bone].position)).collect();
        move |point| {
            // From the last bone back, each takes its part of the weight that remains. The first takes all the rest.
            let mut remaining = 1.0;
            let mut influences = Influences::new();
            for (link, &(bone, joint)) in joints.iter().enumerate().rev() {
                let distance_past_joint = (point - joint).dot(along.normalize());
                let weight =
                    if link == 0 { remaining } else { remaining * smoothstep(-blend, blend, distance_past_joint) };
                remaining -= weight;
                if weight > 0.0 {
                    influences.push((bone, weight));
                }
            }
            influences
        }
    }
}

impl Surface {
    /// Adds a grid of `columns` by `rows` quads, whose vertices are at `point(u, v)` for u and v from 0 to 1.
    ///
    /// Seen from the front, u runs right and v runs down. A closed grid joins its last column to its first.
    pub fn grid(
        &mut self,
        paint: Paint,
        [columns, rows]: [usize; 2],
        is_closed: bool,
        weights: SkinWeights<'_>,
        point: impl Fn(f32, f32) -> Vec3,
    ) {
        let first_vertex = self.positions.len();
        let row_vertices = columns + usize::from(!is_closed);
        for (row, column) in (0..=rows).flat_map(|row| (0..row_vertices).map(move |column| (row, column))) {
            let v = row as f32 / rows as f32;
            let position = point(column as f32 / columns as f32, v);
            self.positions.push(position);
            self.uvs.push(paint.uv(v));
            self.influences.push(weights(position));
            if row < rows && column < columns {
                let corner = |down: usize, right: usize| {
                    (first_vertex + (row + down) * row_vertices + (column + right) % row_vertices) as u16
                };
                self.triangles.push([corner(0, 0), corner(1, 0), corner(1, 1)]);
                self.triangles.push([corner(0, 0), corner(1, 1), corner(0, 1)]);
            }
        }
    }

    /// Adds a tube of `rows` rows of `sides` quads, whose centre and radii follow a Catmull-Rom spline through `rings`.
    /// `across` is the direction of each ring's first radius.
    pub fn tube(
        &mut self,
        paint: Paint,
        [sides, rows]: [usize; 2],
        across: Vec3,
        weights: SkinWeights<'_>,
        rings: &[Ring],
    ) {
        let ring = |index: f32| rings[(index.max(0.0) as usize).min(rings.len() - 1)];
        self.grid(paint, [sides, rows], true, weights, |u, v| {
            let spline_position = v * (rings.len() - 1) as f32;
            let (index, t) = (spline_position.floor(), spline_position.fract());
            // Twice the Catmull-Rom basis functions.
            let basis = [
                t * (t * (2.0 - t) - 1.0),
                t * t * (3.0 * t - 5.0) + 2.0,
                t * (t * (4.0 - 3.0 * t) + 1.0),
                t * t * (t - 1.0),
            ];
            let controls = [-1.0, 0.0, 1.0, 2.0].map(|step| ring(index + step));
            let centres = controls.map(|(centre, ..)| centre);
            let control_radii = controls.map(|(_, first, second)| Vec2::new(first, second));
            let centre: Vec3 = centres.into_iter().zip(basis).map(|(centre, weight)| centre * weight / 2.0).sum();
            let radii: Vec2 = control_radii.into_iter().zip(basis).map(|(radii, weight)| radii * weight / 2.0).sum();
            let tangent = (centres[2] - centres[0]).lerp(centres[3] - centres[1], t).normalize();
            let first_axis = across.reject_from(tangent).normalize();
            let second_axis = first_axis.cross(tangent);
            centre + first_axis * radii.x * (u * TAU).cos() + second_axis * radii.y * (u * TAU).sin()
        });
    }

    /// Adds an axis-aligned ellipsoid. `quads` is the number around it, and from pole to pole.
    pub fn ellipsoid(&mut self, paint: Paint, quads: [usize; 2], weights: SkinWeights<'_>, centre: Vec3, radii: Vec3) {
        self.grid(paint, quads, true, weights, |u, v| centre + radii * on_sphere(u * TAU, v * PI));
    }

    /// Each vertex's area-weighted normal. Vertices at one position share their normal, so that a pole is smooth.
    pub fn normals(&self) -> Vec<[f32; 3]> {
        let cell = |position: Vec3| (position * WELD_CELLS_PER_METRE).round().as_ivec3();
        let mut sums = HashMap::<_, Vec3>::new();
        for triangle in &self.triangles {
            let [a, b, c] = triangle.map(|corner| self.positions[usize::from(corner)]);
            for corner in [a, b, c] {
                *sums.entry(cell(corner)).or_default() += (b - a).cross(c - a);
            }
        }
        let normal_at = |position| sums.get(&cell(position)).and_then(|sum| sum.try_normalize()).unwrap_or(Vec3::Z);
        self.positions.iter().map(|&position| normal_at(position).into()).collect()
    }
}

/// The point of the unit sphere that is `around` radians from the front and `down` radians from the top.
pub fn on_sphere(around: f32, down: f32) -> Vec3 {
    Vec3::new(around.sin() * down.sin(), down.cos(), around.cos() * down.sin())
}
