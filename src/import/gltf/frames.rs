//! The normals and tangents that glTF prescribes for a primitive that has none: flat, and MikkTSpace's.

use std::ops::Range;

use gltf::json::mesh::Semantic;

use super::mesh::VERTEX_BYTES;
use super::primitive::Source;
use crate::error::Result;
use crate::mesh::{Corners, Geometry, Material, TextureSlot, VertexDelta};
use crate::model::Warnings;

/// What a corner costs while its frame is worked out.
const CORNER_BYTES: usize = 128;
const CORNER_STEPS: u64 = 10;

/// What a primitive lacks.
#[derive(Clone, Copy)]
pub(super) struct MissingFrames {
    normals: bool,
    /// The UV set of the normal map that needs tangents.
    tangents: Option<u32>,
}

impl MissingFrames {
    /// `None` if it lacks nothing that shows. Only a normal map reads tangents, so only it pays for exact ones.
    pub fn of(source: &Source<'_>, material: Option<u32>, materials: &[Material]) -> Option<Self> {
        let normal_map = material.and_then(|index| {
            // VRM 0.x may name one only among its own properties, which are migrated later.
            let properties = &source.document.json["extensions"]["VRM"]["materialProperties"][index as usize];
            let migrated = properties["textureProperties"]["_BumpMap"].is_u64().then_some(0);
            migrated.or(materials[index as usize].textures.get(&TextureSlot::Normal).map(|binding| binding.uv_set))
        });
        let normals = !source.has(Semantic::Normals);
        let tangents = normal_map.filter(|_| normals || !source.has(Semantic::Tangents));
        (normals || tangents.is_some()).then_some(Self { normals, tangents })
    }
}

/// Generates them for `parts` of the indices, in the mesh that is being read. `source` is any of its primitives,
/// and `indices` and the morphs from `first_morph` on are its own.
pub(super) fn generate(
    source: &Source<'_>,
    parts: Vec<(MissingFrames, Range<usize>)>,
    indices: Range<usize>,
    first_morph: usize,
    geometry: &mut Geometry,
    warnings: &mut Warnings,
) -> Result<()> {
    let (allowance, owner) = (source.document.allowance, source.owner);
    let (old_vertices, old_deltas) = (geometry.vertices.len(), geometry.deltas.len());
    let morphs = first_morph..geometry.morphs.len();
    let too_large =
        format!("{owner} lacks normals or tangents, and is too large to get exact ones; export it with them");
    // They are a refinement, so they leave most of what is left to the rest of the load.
    let affords = |bytes: usize| bytes as u64 <= allowance.remaining() / 4;
    if !affords(indices.len().saturating_mul(CORNER_BYTES))
        || !allowance.take_steps(CORNER_STEPS * indices.len() as u64)
    {
        warnings.add(too_large);
        return Ok(());
    }
    allowance.spend(indices.len(), CORNER_BYTES, owner)?;

    let mut corners = Corners::new(geometry, indices);
    for (missing, part) in parts {
        if missing.normals {
            corners.flatten(part.clone());
        }
        if missing
            .tangents
            .is_some_and(|uv_set| !corners.generate_tangents(part, uv_set, |steps| allowance.take_steps(steps)))
        {
            warnings.add(format_args!(
                "{owner} has too many triangles, in all or in one point, to get exact tangents; export it with them"
            ));
        }
    }
    let splits = corners.split();
    let [vertices, deltas] = splits.totals(morphs.clone());
    let bytes = (vertices - old_vertices)
        .saturating_mul(VERTEX_BYTES)
        .saturating_add((deltas - old_deltas).saturating_mul(size_of::<VertexDelta>()));
    // Half of each limit is left for the meshes that are still to be read.
    let limits = &allowance.limits;
    let fits = vertices as u64 <= limits.vertices / 2 && deltas as u64 <= limits.morph_deltas / 2 && affords(bytes);
    if vertices > old_vertices && !fits {
        warnings.add(too_large);
        return Ok(());
    }
    allowance.spend(bytes, 1, owner)?;
    splits.apply(morphs);
    Ok(())
}
