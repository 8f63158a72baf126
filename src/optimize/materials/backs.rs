//! Giving a two-sided member of a one-sided atlas its back, as a second set of triangles, where the budget has room.

use std::collections::HashMap;

use glam::Vec3;

use crate::optimize::draft::{Draft, MorphDelta};

/// The triangles and vertices that may still be added.
pub(super) struct Room {
    /// For each material, its own.
    sizes: Vec<[usize; 2]>,
    left: [usize; 2],
}

impl Room {
    pub fn new(draft: &Draft<'_>, max_triangles: usize, max_vertices: usize) -> Self {
        let mut sizes = vec![[0; 2]; draft.data.materials.len()];
        for triangle in &draft.triangles {
            sizes[draft.part_of(triangle).material][0] += 1;
        }
        for vertex in &draft.vertices {
            sizes[draft.parts[vertex.part as usize].material][1] += 1;
        }
        let left =
            [max_triangles.saturating_sub(draft.triangles.len()), max_vertices.saturating_sub(draft.vertices.len())];
        Self { sizes, left }
    }

    pub fn holds_back_of(&self, material: usize) -> bool {
        self.sizes[material].iter().zip(self.left).all(|(&size, left)| size <= left)
    }

    /// Does nothing if there is no room.
    pub fn add_back(&mut self, draft: &mut Draft<'_>, material: usize) {
        if !self.holds_back_of(material) {
            return;
        }
        self.left = [0, 1].map(|kind| self.left[kind] - self.sizes[material][kind]);
        let mut copies = HashMap::new();
        for index in 0..draft.vertices.len() {
            let mut copy = draft.vertices[index];
            if draft.parts[copy.part as usize].material == material {
                copy.skin.normal = reversed(copy.skin.normal);
                copy.skin.tangent = copy.skin.tangent.map(|value| -value);
                let deltas = draft.deltas_of(&copy).iter().map(reversed_delta).collect();
                copy.deltas = draft.delta_lists.len() as u32;
                draft.delta_lists.push(deltas);
                copies.insert(index as u32, draft.vertices.len() as u32);
                draft.vertices.push(copy);
            }
        }
        let back = |&[a, b, c]: &[u32; 3]| Some([*copies.get(&a)?, *copies.get(&c)?, *copies.get(&b)?]);
        let backs: Vec<[u32; 3]> = draft.triangles.iter().filter_map(back).collect();
        draft.triangles.extend(backs);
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
