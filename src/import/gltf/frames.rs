//! Generates the tangent frames that glTF prescribes for a primitive that lacks them: flat normals, and MikkTSpace
//! tangents.
//!
//! Both are computed for each triangle corner, and a vertex whose corners disagree is split. If the load cannot afford
//! that, the mesh keeps the approximate normals and tangents that it was given as it was read, and gets a warning.

use std::ops::Range;

use gltf::json::mesh::Semantic;

use super::mesh::VERTEX_BYTES;
use super::primitive::TrianglePrimitive;
use crate::error::Result;
use crate::mesh::{Corners, Geometry, Material, TextureSlot, VertexDelta};
use crate::model::Warnings;

/// The memory charged for each triangle corner while its frame is computed.
const CORNER_BYTES: usize = 128;
/// The time charged for each triangle corner, in the budget's work steps.
const CORNER_STEPS: u64 = 10;

/// Which parts of its tangent frames a primitive needs to have generated.
#[derive(Clone, Copy)]
pub(super) struct MissingFrames {
    normals: bool,
    /// The UV set of the normal map, if tangents are needed.
    tangents: Option<u32>,
}

impl MissingFrames {
    /// `None` if the primitive lacks nothing that would show. Only a normal map reads tangents, so a material without
    /// one needs no exact tangents.
    pub fn find(primitive: &TrianglePrimitive<'_>, material: Option<u32>, materials: &[Material]) -> Option<Self> {
        let normal_map_uv_set = material.and_then(|index| {
            // VRM 0.x may name a normal map only in its material properties, which have not been migrated yet.
            let properties = &primitive.document.json["extensions"]["VRM"]["materialProperties"][index as usize];
            let vrm0_uv_set = properties["textureProperties"]["_BumpMap"].is_u64().then_some(0);
            vrm0_uv_set.or(materials[index as usize].textures.get(&TextureSlot::Normal).map(|binding| binding.uv_set))
        });
        let normals = !primitive.has(Semantic::Normals);
        // glTF ignores the tangents of a primitive that has no normals.
        let tangents = normal_map_uv_set.filter(|_| normals || !primitive.has(Semantic::Tangents));
        (normals || tangents.is_some()).then_some(Self { normals, tangents })
    }
}

/// Generates the missing frames of the mesh that is being read, which is the last in `geometry`.
///
/// `primitive` is any of the mesh's primitives. `parts` pairs what is missing with the range of `geometry.indices` that
/// lacks it. `indices` is the whole mesh's range, and the morphs from `first_morph` on are the mesh's.
pub(super) fn generate(
    primitive: &TrianglePrimitive<'_>,
    parts: Vec<(MissingFrames, Range<usize>)>,
    indices: Range<usize>,
    first_morph: usize,
    geometry: &mut Geometry,
    warnings: &mut Warnings,
) -> Result<()> {
    let budget = primitive.document.budget;
    let mesh_label = primitive.mesh_label;
    let old_vertices = geometry.vertices.len();
    let old_deltas = geometry.deltas.len();
    let morphs = first_morph..geometry.morphs.len();
    let too_large_warning =
        format!("{mesh_label} lacks normals or tangents, and is too large to get exact ones; export it with them");
    // Exact frames are optional, so they may take only a quarter of the remaining budget.
    let can_afford = |bytes: usize| bytes as u64 <= budget.remaining() / 4;
    if !can_afford(indices.len().saturating_mul(CORNER_BYTES))
        || !budget.take_steps(CORNER_STEPS * indices.len() as u64)
    {
        warnings.add(too_large_warning);
        return Ok(());
    }
    budget.spend(indices.len(), CORNER_BYTES, mesh_label)?;

    let mut corners = Corners::new(geometry, indices);
    for (missing, part) in parts {
        if missing.normals {
            corners.set_flat_normals(part.clone());
        }
        if let Some(uv_set) = missing.tangents
            && !corners.generate_tangents(part, uv_set, |steps| budget.take_steps(steps))
        {
            warnings.add(format_args!(
                "{mesh_label} has too many triangles, in all or in one point, to get exact tangents; export it with them"
            ));
        }
    }
    let splits = corners.split();
    let [vertices, deltas] = splits.totals(morphs.clone());
    let added_vertex_bytes = (vertices - old_vertices).saturating_mul(VERTEX_BYTES);
    let added_delta_bytes = (deltas - old_deltas).saturating_mul(size_of::<VertexDelta>());
    let bytes = added_vertex_bytes.saturating_add(added_delta_bytes);
    // Half of each limit is left for the meshes that are still to be read.
    let limits = &budget.limits;
    let fits = vertices as u64 <= limits.vertices / 2 && deltas as u64 <= limits.morph_deltas / 2 && can_afford(bytes);
    if vertices > old_vertices && !fits {
        warnings.add(too_large_warning);
        return Ok(());
    }
    budget.spend(bytes, 1, mesh_label)?;
    splits.apply(morphs);
    Ok(())
}
