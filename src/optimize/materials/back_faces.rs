//! Explicit back faces, for double-sided materials that are merged into a single-sided one.
//!
//! The material's triangles are duplicated with the opposite winding, if the budgets have room for them.

use std::collections::HashMap;

use glam::Vec3;

use crate::optimize::draft::{ModelDraft, MorphDelta};

#[derive(Clone, Copy, Default)]
struct GeometryCount {
    triangles: usize,
    vertices: usize,
}

/// Tracks how many triangles and vertices may still be added.
pub(super) struct BackFaceBudget {
    /// For each material, how much geometry uses it, which is also what its back faces would add.
    by_material: Vec<GeometryCount>,
    left: GeometryCount,
}

impl BackFaceBudget {
    pub fn new(draft: &ModelDraft<'_>, max_triangles: usize, max_vertices: usize) -> Self {
        let mut by_material = vec![GeometryCount::default(); draft.data.materials.len()];
        for triangle in &draft.triangles {
            by_material[draft.material_of(triangle)].triangles += 1;
        }
        for vertex in &draft.vertices {
            by_material[draft.material_of_vertex(vertex)].vertices += 1;
        }
        let left = GeometryCount {
            triangles: max_triangles.saturating_sub(draft.triangles.len()),
            vertices: max_vertices.saturating_sub(draft.vertices.len()),
        };
        Self { by_material, left }
    }

    pub fn has_room_for(&self, material: usize) -> bool {
        let needed = self.by_material[material];
        needed.triangles <= self.left.triangles && needed.vertices <= self.left.vertices
    }

    /// Appends a flipped copy of a material's vertices and triangles. Does nothing if there is no room.
    pub fn add_back_faces(&mut self, draft: &mut ModelDraft<'_>, material: usize) {
        if !self.has_room_for(material) {
            return;
        }
        self.left.triangles -= self.by_material[material].triangles;
        self.left.vertices -= self.by_material[material].vertices;
        let mut copies = HashMap::new();
        for index in 0..draft.vertices.len() {
            let mut copy = draft.vertices[index];
            if draft.material_of_vertex(&copy) == material {
                copy.skin.normal = reversed(copy.skin.normal);
                copy.skin.tangent = copy.skin.tangent.map(|value| -value);
                let deltas = draft.deltas_of(&copy).iter().map(reversed_delta).collect();
                copy.delta_list = draft.delta_lists.len() as u32;
                draft.delta_lists.push(deltas);
                copies.insert(index as u32, draft.vertices.len() as u32);
                draft.vertices.push(copy);
            }
        }
        let flipped_copy = |&[a, b, c]: &[u32; 3]| Some([*copies.get(&a)?, *copies.get(&c)?, *copies.get(&b)?]);
        let back_faces: Vec<[u32; 3]> = draft.triangles.iter().filter_map(flipped_copy).collect();
        draft.triangles.extend(back_faces);
    }
}

fn reversed(direction: [f32; 3]) -> [f32; 3] {
    (-Vec3::from(direction)).into()
}

fn reversed_delta(entry: &MorphDelta) -> MorphDelta {
    let mut entry = *entry;
    entry.delta.normal = reversed(entry.delta.normal);
    entry.delta.tangent = reversed(entry.delta.tangent);
    entry
}
