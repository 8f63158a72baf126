//! A model's simplified mesh: generating it, checking a stored one, and taking one from another model.
//!
//! A model has one or two mesh levels. Level 0 is the full mesh, and level 1 is the simplified mesh if there is one.

use std::collections::HashMap;

use super::{LoadBudget, LoadOptions, Model, ModelData};
use crate::error::{Error, Result, ensure, error};
use crate::lod::{AvatarLodTier, BillboardAtlas};
use crate::math::affine_from_rows;
use crate::mesh::{Geometry, Morph, span};
use crate::skeleton::{Joint, Rig};

/// Two inverse bind matrices count as the same if no element differs by more than this. For a translation longer than
/// one unit, the tolerance grows in proportion.
const BIND_TOLERANCE: f32 = 1e-3;

impl ModelData {
    /// Checks the simplified mesh that a file or a host supplied, if any. It must have the full mesh's structure, and
    /// be no larger.
    pub(super) fn check_simplified(&self) -> Result<()> {
        let Some(simplified) = &self.simplified else { return Ok(()) };
        let full = &self.geometry;
        let mesh_ranges = |geometry: &Geometry| -> Vec<_> {
            geometry.meshes.iter().map(|mesh| (mesh.submeshes.clone(), mesh.morphs.clone())).collect()
        };
        let materials = simplified.submeshes.iter().map(|submesh| submesh.material);
        let full_materials = full.submeshes.iter().map(|submesh| submesh.material);
        ensure!(
            mesh_ranges(simplified) == mesh_ranges(full) && materials.eq(full_materials),
            InvalidData,
            "the simplified mesh has other meshes, materials or morphs than the full one"
        );
        let is_no_larger = simplified.vertices.len() <= full.vertices.len()
            && simplified.indices.len() <= full.indices.len()
            && simplified.deltas.len() <= full.deltas.len();
        ensure!(
            is_no_larger,
            InvalidData,
            "the simplified mesh has more vertices, triangles or morph deltas than the full one"
        );
        simplified.validate(self.joints.len(), self.materials.len())
    }

    /// Generates a simplified mesh if there is none and the load can afford one. Then orders the simplified mesh's
    /// triangles for the first-person view.
    pub(super) fn prepare_simplified(&mut self, rig: &Rig, options: &LoadOptions<'_>, budget: &LoadBudget) {
        if self.simplified.is_none() && !options.skip_simplifying && !self.geometry.indices.is_empty() {
            self.simplified = self.simplify(rig, budget);
        }
        if let Some(simplified) = &mut self.simplified {
            simplified.split_by_view(&rig.head_joints);
        }
    }

    #[cfg(not(feature = "meshopt"))]
    fn simplify(&self, _: &Rig, _: &LoadBudget) -> Option<Geometry> {
        None
    }

    /// `None` if the mesh is too large, or if simplifying would take over half of the budget that the load can spare.
    #[cfg(feature = "meshopt")]
    fn simplify(&self, rig: &Rig, budget: &LoadBudget) -> Option<Geometry> {
        /// Larger meshes are far past any rating, and would take seconds.
        const MAX_TRIANGLES: usize = 300_000;
        /// The working memory and the result, for each vertex and each index of the full mesh.
        const BYTES_PER_ELEMENT: usize = 200;
        let full = &self.geometry;
        let bytes =
            ((full.vertices.len() + full.indices.len()) * BYTES_PER_ELEMENT + size_of_val(&full.deltas[..])) as u64;
        // The morphs of both meshes are still to be prepared, and the simplified mesh's may need as much as the full
        // one's.
        let still_needed = 2 * crate::skinning::MorphPatches::byte_count(full);
        let has_room = bytes <= budget.remaining().saturating_sub(still_needed) / 2;
        if full.indices.len() > 3 * MAX_TRIANGLES || !has_room {
            return None;
        }
        budget.spend_bytes(bytes, "simplifying").ok()?;
        Some(crate::lod::simplify(full, rig, self.essential_morphs()))
    }
}

impl Model {
    /// Returns a view of this model that has its simplified mesh in place of the full one, for reading and drawing.
    ///
    /// The view has the same bones, joints, meshes, submeshes and morphs. If there is no simplified mesh, it has the
    /// full one.
    pub fn simplified(&self) -> Self {
        self.at_tier(AvatarLodTier::Simplified)
    }

    /// The mesh level that a tier draws, which is also the index of its skin.
    pub(crate) fn mesh_level(&self, tier: AvatarLodTier) -> usize {
        (tier as usize).min(self.prepared.skins.len() - 1)
    }

    /// A view of this model whose accessors return the mesh that `tier` draws.
    pub(crate) fn at_tier(&self, tier: AvatarLodTier) -> Self {
        Self { prepared: self.prepared.clone(), shown_level: self.mesh_level(tier) }
    }

    /// The geometry of a mesh level.
    pub(crate) fn geometry_at(&self, level: usize) -> &Geometry {
        match &self.prepared.data.simplified {
            Some(simplified) if level > 0 => simplified,
            _ => &self.prepared.data.geometry,
        }
    }

    /// Returns a copy of this model that uses the mesh of `other` as its simplified mesh.
    ///
    /// `other` must be the same avatar with fewer triangles. It needs the same meshes and submeshes in the same order,
    /// skinned to bones with the same names and bind poses. Morphs are matched by name, and `other` may lack some.
    ///
    /// # Errors
    /// Fails if `other` is in another space, does not match this model, or is larger.
    pub fn with_simplified(&self, other: &Self) -> Result<Self, Error> {
        ensure!(self.space() == other.space(), SpaceMismatch, "the two models were loaded in different spaces");
        let full = &self.prepared.data.geometry;
        let mut simplified = other.geometry().clone();
        let submesh_counts =
            |geometry: &Geometry| -> Vec<usize> { geometry.meshes.iter().map(|mesh| mesh.submeshes.len()).collect() };
        ensure!(
            submesh_counts(full) == submesh_counts(&simplified),
            InvalidData,
            "the simplified model has other meshes or submeshes than the full one"
        );
        let matching_joints = self.match_joints(other);
        for vertex in &mut simplified.vertices {
            for joint in &mut vertex.bone_indices {
                let name = &other.bones()[other.joints()[usize::from(*joint)].bone as usize].name;
                *joint = matching_joints[usize::from(*joint)]
                    .ok_or_else(|| error!(InvalidData, "the full model has no bone {name:?} that is bound alike"))?;
            }
        }
        for (submesh, full_submesh) in simplified.submeshes.iter_mut().zip(&full.submeshes) {
            submesh.material = full_submesh.material;
        }
        for (mesh, full_mesh) in simplified.meshes.iter_mut().zip(&full.meshes) {
            mesh.audience = full_mesh.audience;
        }
        match_morphs(&mut simplified, full);
        self.modified_copy(self.space(), |data| data.simplified = Some(simplified))
    }

    /// For each joint of `other`, the index of this model's joint with the same bone name and inverse bind matrix, if
    /// any.
    fn match_joints(&self, other: &Self) -> Vec<Option<u16>> {
        let mut joints_by_name = HashMap::<_, Vec<_>>::new();
        for (index, joint) in self.joints().iter().enumerate() {
            joints_by_name.entry(&self.bones()[joint.bone as usize].name).or_default().push((index as u16, joint));
        }
        let find_match = |other_joint: &Joint| {
            let inverse_bind = affine_from_rows(&other_joint.inverse_bind);
            let tolerance = BIND_TOLERANCE * inverse_bind.translation.length().max(1.0);
            let same_name = joints_by_name.get(&other.bones()[other_joint.bone as usize].name)?;
            let same_bind = same_name
                .iter()
                .filter(|(_, joint)| affine_from_rows(&joint.inverse_bind).abs_diff_eq(inverse_bind, tolerance));
            // Among several, prefer the joint whose bone also has the same index.
            same_bind.min_by_key(|(_, joint)| joint.bone != other_joint.bone).map(|&(index, _)| index)
        };
        other.joints().iter().map(find_match).collect()
    }

    /// The billboard's pictures. `None` until [`Self::bake_atlas`] has made them, unless the file stored them.
    pub fn atlas(&self) -> Option<&BillboardAtlas> {
        self.prepared.data.atlas.get()
    }
}

/// Gives each mesh of `simplified` the morphs of the same mesh of `full`, in that order. Each takes the deltas of the
/// simplified mesh's morph with the same name, or has none.
fn match_morphs(simplified: &mut Geometry, full: &Geometry) {
    let old_morphs = std::mem::take(&mut simplified.morphs);
    let old_deltas = std::mem::take(&mut simplified.deltas);
    for (mesh, full_mesh) in simplified.meshes.iter_mut().zip(&full.meshes) {
        let mut deltas_by_name: HashMap<_, _> =
            old_morphs[span(&mesh.morphs)].iter().map(|morph| (&morph.name, span(&morph.deltas))).collect();
        for morph in &full.morphs[span(&full_mesh.morphs)] {
            let first_delta = simplified.deltas.len() as u32;
            let old_range = deltas_by_name.remove(&morph.name).unwrap_or(0..0);
            simplified.deltas.extend(&old_deltas[old_range]);
            simplified.morphs.push(Morph { deltas: first_delta..simplified.deltas.len() as u32, ..morph.clone() });
        }
        mesh.morphs = full_mesh.morphs.clone();
    }
}
