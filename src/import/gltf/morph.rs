//! Morph targets, their names and their default weights.

use gltf::json::mesh::Semantic;
use serde_json::Value;

use super::primitive::Source;
use crate::error::Result;
use crate::import::json::Loose;
use crate::mesh::VertexDelta;
use crate::model::{LoadLimits, short_name};

/// Exporters keep names in three places. `primitive` is the one of the mesh with the most targets.
pub(super) fn name(mesh: &Value, primitive: &Value, target: usize) -> String {
    let own = &primitive["targets"][target];
    let homes = [
        &mesh["extras"]["targetNames"][target],
        &primitive["extras"]["targetNames"][target],
        &own["extra"]["targetName"],
        &own["extras"]["targetName"],
    ];
    homes.into_iter().map(Loose::text).find(|name| !name.is_empty()).map_or_else(|| target.to_string(), short_name)
}

impl Source<'_> {
    /// Appends the deltas of the vertices that a target moves. A target or an attribute that is missing moves none.
    pub fn read_deltas(&self, target: usize, first_vertex: u32, out: &mut Vec<VertexDelta>) -> Result<()> {
        let Some(own) = self.primitive.targets.as_ref().and_then(|targets| targets.get(target)) else { return Ok(()) };
        let document = self.document;
        let read = |index: Option<_>, attribute: &str| {
            let Some(index) = index else { return Ok(Vec::new()) };
            let user = format!("{attribute} of morph target {target} of {}", self.owner);
            let accessor = document.accessor(index, user, &[3], document.vector_components())?;
            if accessor.count == 0 {
                Ok(Vec::new())
            } else {
                accessor.for_vertices(self.vertex_count())?.read_non_zero()
            }
        };
        // Deltas for a direction that had to be generated would not fit it.
        let lists = [
            read(own.positions, "POSITION")?,
            read(own.normals.filter(|_| self.has(Semantic::Normals)), "NORMAL")?,
            read(own.tangents.filter(|_| self.has(Semantic::Tangents)), "TANGENT")?,
        ];
        let longest = lists.iter().map(Vec::len).max().unwrap_or(0);
        LoadLimits::check("morph deltas", (out.len() + longest) as u64, document.allowance.limits.morph_deltas)?;
        document.allowance.spend(longest, size_of::<VertexDelta>(), "the morph targets")?;

        let mut lists = lists.map(|list| list.into_iter().peekable());
        while let Some(vertex) = lists.iter_mut().filter_map(|list| list.peek().map(|entry| entry.0)).min() {
            let [position, normal, tangent] =
                lists.each_mut().map(|list| list.next_if(|entry| entry.0 == vertex).map_or([0.0; 3], |entry| entry.1));
            out.push(VertexDelta { vertex: first_vertex + vertex, position, normal, tangent });
        }
        Ok(())
    }
}
