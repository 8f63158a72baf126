//! How much room a model can take up, which decides how many pixels it can cover.

use glam::{Affine3A, Vec3A};

use super::ModelData;
use crate::mesh::{Geometry, Morph, span};
use crate::skeleton::Rig;

/// In the model's own size.
pub(super) struct Bulk {
    /// The longest side of a box around all that its morphs can do, its outlines, and the bones that can swing it.
    pub extent: f32,
    /// Of its triangles: at rest, with every morph on, or with each vertex at its furthest, whichever is most.
    pub area: f32,
}

/// How far morphs move a vertex, in the bind pose.
#[derive(Clone, Copy, Default)]
struct Travel {
    at_rest: Vec3A,
    /// The most that any mix of them adds to that, along each axis, and the most that any takes from it.
    forward: Vec3A,
    backward: Vec3A,
    /// The longest move of any one.
    furthest: Vec3A,
}

impl Bulk {
    /// `data` is in the library's space, and `geometry` is its full or its simplified mesh.
    pub fn of(data: &ModelData, geometry: &Geometry, rig: &Rig) -> Self {
        if geometry.indices.is_empty() {
            return Self { extent: 0.0, area: 0.0 };
        }
        let palette = rig.rest_palette();
        let (mut low, mut high) = (Vec3A::MAX, Vec3A::MIN);
        let mut positions = Vec::with_capacity(geometry.vertices.len());
        for (vertex, travel) in geometry.vertices.iter().zip(travels(data, geometry)) {
            let matrix: Affine3A = vertex.skin_matrix(&palette);
            let at_rest = matrix.transform_point3a(Vec3A::from(vertex.position) + travel.at_rest);
            let all_on = at_rest + matrix.matrix3 * (travel.forward + travel.backward);
            let middle = at_rest.midpoint(all_on);
            let half_size = matrix.matrix3.abs() * (0.5 * (travel.forward - travel.backward));
            low = low.min(middle - half_size);
            high = high.max(middle + half_size);
            positions.push([at_rest, all_on, at_rest + matrix.matrix3 * travel.furthest]);
        }
        for bone in pivots(data, rig) {
            let position = rig.hierarchy.rest[bone as usize].translation;
            low = low.min(position);
            high = high.max(position);
        }

        let mut doubled_areas = [0.0_f64; 3];
        for triangle in geometry.indices.as_chunks::<3>().0 {
            let [a, b, c] = triangle.map(|vertex| positions[vertex as usize]);
            for (pose, sum) in doubled_areas.iter_mut().enumerate() {
                *sum += f64::from((b[pose] - a[pose]).cross(c[pose] - a[pose]).length());
            }
        }
        let size = (high - low).max_element();
        Self {
            extent: size + 2.0 * widest_outline(data, size),
            area: (0.5 * doubled_areas.into_iter().fold(0.0, f64::max)) as f32,
        }
    }
}

fn travels(data: &ModelData, geometry: &Geometry) -> Vec<Travel> {
    let mut travels = vec![Travel::default(); geometry.vertices.len()];
    for (morph, weight) in geometry.morphs.iter().zip(strongest_weights(data)) {
        for delta in &geometry.deltas[span(&morph.deltas)] {
            let (travel, offset) = (&mut travels[delta.vertex as usize], Vec3A::from(delta.position));
            travel.at_rest += offset * morph.default_weight;
            travel.forward += (offset * weight).max(Vec3A::ZERO);
            travel.backward += (offset * weight).min(Vec3A::ZERO);
            if (offset * weight).length_squared() > travel.furthest.length_squared() {
                travel.furthest = offset * weight;
            }
        }
    }
    travels
}

/// For each morph, the weight of the expression that drives it hardest, or 1 if that is more.
fn strongest_weights(data: &ModelData) -> Vec<f32> {
    let mut strongest = vec![1.0_f32; data.geometry.morphs.len()];
    // An expression may bind a morph several times.
    let mut totals = vec![0.0; strongest.len()];
    for expression in &data.expressions {
        for bind in &expression.morphs {
            totals[bind.morph as usize] += bind.weight;
        }
        for morph in expression.morphs.iter().map(|bind| bind.morph as usize) {
            let weight = Morph::usable_weight(std::mem::take(&mut totals[morph]));
            if weight.abs() > strongest[morph].abs() {
                strongest[morph] = weight;
            }
        }
    }
    strongest
}

/// The bones that rotate by themselves. A distant one would fling its vertices far.
fn pivots<'a>(data: &'a ModelData, rig: &'a Rig) -> impl Iterator<Item = u32> + 'a {
    let springs = data.springs.springs.iter().flat_map(|spring| &spring.joints).map(|joint| joint.bone);
    let constraints = data.constraints.iter().map(|constraint| constraint.bone);
    rig.map.entries().map(|(_, bone)| bone).chain(springs).chain(constraints)
}

/// As a length, for a model of this size that fills the screen.
fn widest_outline(data: &ModelData, size: f32) -> f32 {
    let materials = data.geometry.submeshes.iter().filter_map(|submesh| submesh.material);
    materials.map(|material| data.materials[material as usize].outline_length(size)).fold(0.0, f32::max)
}
