//! Reads morph targets' names and deltas.

use gltf::json::mesh::Semantic;
use serde_json::Value;

use super::primitive::TrianglePrimitive;
use crate::error::Result;
use crate::import::json::LenientJson;
use crate::mesh::VertexDelta;
use crate::model::{LoadLimits, short_name};

/// A morph target's name, or failing that its index. glTF has no field for the name, so exporters put it in the
/// `extras` of the mesh, of the primitive or of the target.
///
/// `primitive` is the mesh's primitive that has the most targets.
pub(super) fn target_name(mesh: &Value, primitive: &Value, target: usize) -> String {
    let target_json = &primitive["targets"][target];
    let candidates = [
        &mesh["extras"]["targetNames"][target],
        &primitive["extras"]["targetNames"][target],
        // Some files do spell the key this way.
        &target_json["extra"]["targetName"],
        &target_json["extras"]["targetName"],
    ];
    candidates
        .into_iter()
        .map(LenientJson::text)
        .find(|name| !name.is_empty())
        .map_or_else(|| target.to_string(), short_name)
}

impl TrianglePrimitive<'_> {
    /// Appends a delta for each vertex that morph target `target` changes, in rising order of vertex. `first_vertex` is
    /// added to their indices. A target or an attribute that is missing changes nothing.
    pub fn read_deltas(&self, target: usize, first_vertex: u32, out: &mut Vec<VertexDelta>) -> Result<()> {
        let Some(accessors) = self.schema.targets.as_ref().and_then(|targets| targets.get(target)) else {
            return Ok(());
        };
        let document = self.document;
        let read = |index: Option<_>, attribute: &str| {
            let Some(index) = index else { return Ok(Vec::new()) };
            let usage = format!("{attribute} of morph target {target} of {}", self.mesh_label);
            let accessor = document.accessor(index, usage, &[3], document.vector_components())?;
            if accessor.count == 0 {
                Ok(Vec::new())
            } else {
                accessor.expect_vertex_count(self.vertex_count())?.read_non_zero()
            }
        };
        // Where normals or tangents are generated, the file's deltas for them would not match, so those are skipped.
        let lists = [
            read(accessors.positions, "POSITION")?,
            read(accessors.normals.filter(|_| self.has(Semantic::Normals)), "NORMAL")?,
            read(accessors.tangents.filter(|_| self.has(Semantic::Tangents)), "TANGENT")?,
        ];
        let longest = lists.iter().map(Vec::len).max().unwrap_or(0);
        LoadLimits::check("morph deltas", (out.len() + longest) as u64, document.budget.limits.morph_deltas)?;
        document.budget.spend(longest, size_of::<VertexDelta>(), "the morph targets")?;

        // Merge the three lists, each of which is sorted by vertex.
        let charged_end = out.len() + longest;
        let mut lists = lists.map(|list| list.into_iter().peekable());
        while let Some(vertex) = lists.iter_mut().filter_map(|list| list.peek().map(|&(vertex, _)| vertex)).min() {
            let [position, normal, tangent] = lists.each_mut().map(|list| {
                let entry = list.next_if(|&(next_vertex, _)| next_vertex == vertex);
                entry.map_or([0.0; 3], |(_, delta)| delta)
            });
            out.push(VertexDelta { vertex: first_vertex + vertex, position, normal, tangent });
        }
        // Lists that name different vertices give more deltas than the longest has.
        document.budget.spend(out.len() - charged_end, size_of::<VertexDelta>(), "the morph targets")
    }
}
