//! Estimates how large a model can become under its morphs. The rating uses that to bound the pixels that it can cover.
//!
//! The extent comes from a box around each vertex, which holds every mix of the morphs. The area is measured in three
//! extreme poses.

use glam::{Affine3A, Vec3A};

use super::ModelData;
use crate::mesh::{Geometry, Morph, span};
use crate::skeleton::Rig;

/// Upper estimates of a model's size, in metres and before any avatar's scale.
pub(super) struct SizeBounds {
    /// The longest side of a box around every position that morphs can give a vertex, around the bones that rotate, and
    /// around the outlines.
    pub extent: f32,
    /// The triangles' total area in square metres. It is the greatest of three: at rest, with every morph on, and with
    /// each vertex moved by the one morph that moves it furthest.
    pub area: f32,
}

/// The offsets that morphs can give one vertex, in the bind pose.
#[derive(Clone, Copy, Default)]
struct MorphRange {
    /// The offset at the morphs' default weights.
    at_rest: Vec3A,
    /// Along each axis, the most that any mix of morphs adds to that offset. No component is negative.
    max_increase: Vec3A,
    /// Along each axis, the most that any mix takes from that offset. No component is positive.
    max_decrease: Vec3A,
    /// The longest offset of any single morph.
    longest: Vec3A,
}

impl SizeBounds {
    /// Measures the model in its rest pose. `data` must be in the library's space, and `geometry` is its full or its
    /// simplified mesh.
    pub fn measure(data: &ModelData, geometry: &Geometry, rig: &Rig) -> Self {
        if geometry.indices.is_empty() {
            return Self { extent: 0.0, area: 0.0 };
        }
        let palette = rig.rest_palette();
        let mut low = Vec3A::MAX;
        let mut high = Vec3A::MIN;
        // Each vertex's position in the three poses in which the area is measured.
        let mut positions = Vec::with_capacity(geometry.vertices.len());
        for (vertex, range) in geometry.vertices.iter().zip(morph_ranges(data, geometry)) {
            let matrix: Affine3A = vertex.skin_matrix(&palette);
            let at_rest = matrix.transform_point3a(Vec3A::from(vertex.position) + range.at_rest);
            let all_on = at_rest + matrix.matrix3 * (range.max_increase + range.max_decrease);
            let middle = at_rest.midpoint(all_on);
            let half_size = matrix.matrix3.abs() * (0.5 * (range.max_increase - range.max_decrease));
            low = low.min(middle - half_size);
            high = high.max(middle + half_size);
            positions.push([at_rest, all_on, at_rest + matrix.matrix3 * range.longest]);
        }
        for bone in rotating_bones(data, rig) {
            let position = rig.hierarchy.rest[bone as usize].translation;
            low = low.min(position);
            high = high.max(position);
        }

        let size = (high - low).max_element();
        Self { extent: size + 2.0 * widest_outline(data, size), area: largest_area(&geometry.indices, &positions) }
    }
}

/// The triangles' total area in whichever of three poses makes it largest. `positions` has each vertex in every pose.
fn largest_area(indices: &[u32], positions: &[[Vec3A; 3]]) -> f32 {
    let mut doubled_areas = [0.0_f64; 3];
    for triangle in indices.as_chunks::<3>().0 {
        let [a, b, c] = triangle.map(|vertex| positions[vertex as usize]);
        for (pose, sum) in doubled_areas.iter_mut().enumerate() {
            *sum += f64::from((b[pose] - a[pose]).cross(c[pose] - a[pose]).length());
        }
    }
    (0.5 * doubled_areas.into_iter().fold(0.0, f64::max)) as f32
}

/// The range of each vertex, with every morph at the strongest weight that it can get.
fn morph_ranges(data: &ModelData, geometry: &Geometry) -> Vec<MorphRange> {
    let mut ranges = vec![MorphRange::default(); geometry.vertices.len()];
    for (morph, weight) in geometry.morphs.iter().zip(strongest_weights(data)) {
        for delta in &geometry.deltas[span(&morph.deltas)] {
            let range = &mut ranges[delta.vertex as usize];
            let offset = Vec3A::from(delta.position);
            let strongest_offset = offset * weight;
            range.at_rest += offset * morph.default_weight;
            range.max_increase += strongest_offset.max(Vec3A::ZERO);
            range.max_decrease += strongest_offset.min(Vec3A::ZERO);
            if strongest_offset.length_squared() > range.longest.length_squared() {
                range.longest = strongest_offset;
            }
        }
    }
    ranges
}

/// For each morph, the weight of largest magnitude that one expression gives it, or 1 if no magnitude is above 1.
fn strongest_weights(data: &ModelData) -> Vec<f32> {
    let mut strongest = vec![1.0_f32; data.geometry.morphs.len()];
    // An expression may bind a morph several times, so its binds are summed. Taking a total resets it for the next.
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

/// The bones that the humanoid, springs or constraints rotate. They count toward the extent, because a bone that is far
/// from its vertices would swing them far.
fn rotating_bones<'a>(data: &'a ModelData, rig: &'a Rig) -> impl Iterator<Item = u32> + 'a {
    let springs = data.springs.springs.iter().flat_map(|spring| &spring.joints).map(|joint| joint.bone);
    let constraints = data.constraints.iter().map(|constraint| constraint.bone);
    rig.map.entries().map(|(_, bone)| bone).chain(springs).chain(constraints)
}

/// The width in metres of the widest outline, when a model of `size` metres fills the screen.
fn widest_outline(data: &ModelData, size: f32) -> f32 {
    let materials = data.geometry.submeshes.iter().filter_map(|submesh| submesh.material);
    materials.map(|material| data.materials[material as usize].outline_length(size)).fold(0.0, f32::max)
}
