//! The immutable, validated avatar that any number of instances, worlds and threads share.

#[cfg(feature = "cli")]
pub(crate) mod abilities;
mod arrays;
mod body;
mod bvh_options;
mod data;
mod drawing;
mod face;
mod find;
mod gpu;
mod graph;
mod humanoid;
mod limits;
mod measurements;
mod meta;
mod neck;
mod options;
mod simplified;
mod size_bounds;
mod stats;
mod text;

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

pub use arrays::{MeshArrays, MorphArrays};
pub(crate) use body::BodyRig;
pub use bvh_options::{BvhOptions, BvhRest, RootPositions, UpAxis};
pub(crate) use data::ModelData;
use face::FaceRig;
pub(crate) use face::FaceSignals;
pub use find::NameKind;
pub(crate) use limits::LoadBudget;
pub use limits::LoadLimits;
use measurements::Measurements;
pub(crate) use measurements::REFERENCE_EYE_HEIGHT;
pub use meta::{CommercialUse, LicenseTerms, Meta, Modification, Wearers};
pub use options::LoadOptions;
#[cfg(feature = "optimize")]
pub(crate) use stats::rated_deltas;
pub(crate) use text::{MAX_NAME_CHARS, Warnings, short_name, shorten};

use crate::animation::Clip;
use crate::blend::Expression;
use crate::error::Result;
use crate::math::Space;
use crate::memory::ensure_available;
use crate::mesh::{Geometry, Image, Material, Mesh, Morph, SkinVertex, Submesh, Texture, VertexDelta};
use crate::rating::{AvatarMeshStats, AvatarRatingBucket, Metric, PerformanceBudgetTable, validate_avatar};
use crate::secondary::SpringPlan;
use crate::skeleton::{HumanBone, Joint, PoseLayout, Rig, RigBone};
use crate::skinning::cpu::SkinBlocks;
use crate::skinning::{JointBoxGroup, MorphPatches, Skin};

/// The memory charged for each vertex while the body's shape and the model's size are measured.
const MEASURING_BYTES: usize = 80;

/// A loaded avatar: rig, meshes, materials and expressions, in the space that it was loaded in.
///
/// Cloning is cheap, because clones share their data. That data never changes, except that the billboard's atlas may be
/// baked once.
#[derive(Clone)]
pub struct Model {
    pub(crate) prepared: Arc<PreparedModel>,
    /// The mesh level that the accessors return: 0 for the full mesh, and 1 for the simplified one.
    shown_level: usize,
}

/// A model's validated data, with what each stage precomputes from it.
pub(crate) struct PreparedModel {
    pub space: Space,
    /// The parts that a host can read are in `space`. The rest is in the library's space.
    pub data: ModelData,
    pub rig: Arc<Rig>,
    /// Each expression's index by its exact name.
    expression_by_name: HashMap<String, usize>,
    /// Each expression's index by its name in ASCII lower case.
    expression_by_lowercase_name: HashMap<String, usize>,
    /// `None` unless the model is a humanoid.
    pub body: Option<Box<BodyRig>>,
    pub face: FaceRig,
    pub springs: SpringPlan,
    pub layout: PoseLayout,
    /// Bounding boxes around the vertices of every mesh level, from which a pose's bounds are computed.
    pub boxes: Vec<JointBoxGroup>,
    /// The skinning data for each mesh level: the full mesh, and then the simplified mesh if there is one.
    pub skins: Vec<Skin>,
    /// The indices that close the neck, by mesh level and then by submesh. They are computed on first use.
    neck_caps: [OnceLock<Vec<Vec<u32>>>; 2],
    drawing: OnceLock<drawing::Drawing>,
    pub measurements: Measurements,
    pub stats: AvatarMeshStats,
    /// Whether worlds admit the model whatever its rating.
    pub is_trusted: bool,
}

/// Precomputed data that an `.aavatar` file stored to speed up loading. Each part may be empty, and is used only as far
/// as it agrees with the model's data.
#[derive(Clone, Copy, Default)]
pub(crate) struct Caches<'a> {
    /// The joints that each skinning block of the full mesh uses.
    pub block_joints: &'a [u8],
}

impl std::fmt::Debug for Model {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Model").field("name", &self.meta().name).field("stats", self.stats()).finish_non_exhaustive()
    }
}

impl Model {
    /// Validates `data`, which is in the library's space, and precomputes what the stages need.
    ///
    /// Every model is made here, so all data is validated, whatever its importer has already checked.
    pub(crate) fn new(
        mut data: ModelData,
        caches: Caches<'_>,
        options: &LoadOptions<'_>,
        budget: &LoadBudget,
    ) -> Result<Self> {
        let reading_bytes = budget.file_bytes.saturating_add(budget.spent());
        let mut rig = data.validate(options)?;
        budget.spend(data.materials.len(), stats::MATERIAL_BYTES, "the materials")?;
        budget.spend(data.geometry.vertices.len(), MEASURING_BYTES, "measuring the model")?;
        let springs = SpringPlan::new(&data.springs, &rig.hierarchy);
        let body = BodyRig::fit(&data, &mut rig, &springs.moved_bones());
        data.check_simplified()?;
        // The stats cover a stored simplified mesh, but not one that is generated next.
        let stats = data.measure_stats(&rig, reading_bytes);
        data.prepare_simplified(&rig, options, budget);

        // From here on, the data is in the host's space.
        let to_host = options.space.to_host();
        data.convert(&to_host);
        let skins = prepare_skins(&data, caches, budget)?;
        let layout = PoseLayout::new(&rig, &springs.moved_bones(), !data.constraints.is_empty(), &to_host);
        let prepared = PreparedModel {
            space: options.space,
            measurements: Measurements::new(&data, &rig, &skins, options.space)?,
            body,
            neck_caps: Default::default(),
            drawing: OnceLock::new(),
            springs,
            layout,
            boxes: JointBoxGroup::enclosing(skins.iter().map(|skin| &skin.boxes), data.joints.len()),
            rig: Arc::new(rig),
            expression_by_name: index_expressions(&data.expressions, str::to_owned),
            expression_by_lowercase_name: index_expressions(&data.expressions, str::to_ascii_lowercase),
            face: FaceRig::new(&data, options.space),
            skins,
            stats,
            is_trusted: options.is_trusted,
            data,
        };
        Ok(Self { prepared: Arc::new(prepared), shown_level: 0 })
    }

    /// Returns a copy in `space`, after applying `change` to its data and validating that again. `change` sees the data
    /// in this model's space. No simplified mesh is generated.
    pub(crate) fn modified_copy(&self, space: Space, change: impl FnOnce(&mut ModelData)) -> Result<Self> {
        ensure_available(self.stats().get(Metric::SizeMib) << 20, "a copy of the model")?;
        let mut data = self.prepared.data.clone();
        change(&mut data);
        data.convert(&self.space().to_internal());
        let is_trusted = self.prepared.is_trusted;
        Self::from_derived_data(
            data,
            LoadOptions { space, skip_simplifying: true, is_trusted, ..LoadOptions::default() },
        )
    }

    /// Builds a model from data that was derived from a loaded model's, so the load limits do not apply. `data` is in
    /// the library's space.
    pub(crate) fn from_derived_data(data: ModelData, options: LoadOptions<'_>) -> Result<Self> {
        let options = LoadOptions { limits: LoadLimits::NONE, ..options };
        Self::new(data, Caches::default(), &options, &LoadBudget::new(options.limits))
    }

    /// The geometry of the mesh level that this handle shows.
    fn geometry(&self) -> &Geometry {
        self.geometry_at(self.shown_level)
    }

    /// The space that the model was loaded in.
    pub fn space(&self) -> Space {
        self.prepared.space
    }

    /// The model's name, authors and licence.
    pub fn meta(&self) -> &Meta {
        &self.prepared.data.meta
    }

    /// Messages about what the load repaired, left out or found missing in the file.
    pub fn warnings(&self) -> &[String] {
        self.prepared.data.warnings.list()
    }

    /// The counts by which the model is rated, such as its triangles and bones.
    pub fn stats(&self) -> &AvatarMeshStats {
        &self.prepared.stats
    }

    /// The model's rating under the default budgets. A world rates it again under the world's budgets.
    pub fn rating(&self) -> AvatarRatingBucket {
        validate_avatar(self.stats(), &PerformanceBudgetTable::default())
    }

    /// Every bone, in the order of the file's nodes or of the host's array.
    pub fn bones(&self) -> &[RigBone] {
        &self.prepared.data.bones
    }

    /// The index in [`Self::bones`] of a human bone. `None` if the model lacks that bone.
    pub fn human_bone(&self, bone: HumanBone) -> Option<usize> {
        self.prepared.rig.map.get(bone).map(|index| index as usize)
    }

    /// The bones at rest, for the solvers that need no world. Like those solvers, the skeleton is in glTF's space. Its
    /// human bones have VRM's names.
    pub fn skeleton(&self) -> crate::skeleton::Skeleton {
        crate::skeleton::Skeleton::of(&self.prepared.rig)
    }

    /// The entries of the skinning palette.
    pub fn joints(&self) -> &[Joint] {
        &self.prepared.data.joints
    }

    /// The meshes. Each owns a range of the vertices, of the submeshes and of the morphs.
    pub fn meshes(&self) -> &[Mesh] {
        &self.geometry().meshes
    }

    /// The submeshes. Each is a range of the indices that is drawn with one material.
    pub fn submeshes(&self) -> &[Submesh] {
        &self.geometry().submeshes
    }

    /// All meshes' vertices, in the bind pose. A rigid mesh is bound to one joint.
    pub fn vertices(&self) -> &[SkinVertex] {
        &self.geometry().vertices
    }

    /// Three vertex indices for each triangle, wound as the model's space expects.
    pub fn indices(&self) -> &[u32] {
        &self.geometry().indices
    }

    /// The first UV set, with one UV for each vertex.
    pub fn uvs(&self) -> &[[f32; 2]] {
        &self.geometry().uvs
    }

    /// The second UV set, with one UV for each vertex. Empty if no mesh has a second set.
    pub fn second_uvs(&self) -> &[[f32; 2]] {
        &self.geometry().second_uvs
    }

    /// The vertex colours in linear RGBA, one for each vertex. Empty if no mesh has colours.
    pub fn colors(&self) -> &[[f32; 4]] {
        &self.geometry().colors
    }

    /// All meshes' morph targets.
    pub fn morphs(&self) -> &[Morph] {
        &self.geometry().morphs
    }

    /// All morph targets' deltas.
    pub fn morph_deltas(&self) -> &[VertexDelta] {
        &self.geometry().deltas
    }

    /// The materials, in the file's order.
    pub fn materials(&self) -> &[Material] {
        &self.prepared.data.materials
    }

    /// The textures, in the file's order.
    pub fn textures(&self) -> &[Texture] {
        &self.prepared.data.textures
    }

    /// The encoded images, in the file's order.
    pub fn images(&self) -> &[Image] {
        &self.prepared.data.images
    }

    /// The clips, in the file's order.
    pub fn clips(&self) -> &[Clip] {
        &self.prepared.data.clips
    }

    /// The expressions. An avatar's expression weights are set by index into this list.
    pub fn expressions(&self) -> &[Expression] {
        &self.prepared.data.expressions
    }

    /// The index of the expression with this name, or failing that, with this name in another letter case.
    /// `None` if there is neither.
    pub fn find_expression(&self, name: &str) -> Option<usize> {
        let exact = self.prepared.expression_by_name.get(name);
        exact.or_else(|| self.prepared.expression_by_lowercase_name.get(&name.to_ascii_lowercase())).copied()
    }
}

/// Builds the skinning data for the full mesh, and for the simplified mesh if there is one.
fn prepare_skins(data: &ModelData, caches: Caches<'_>, budget: &LoadBudget) -> Result<Vec<Skin>> {
    let prepare = |geometry: &Geometry, cached_block_joints: &[u8]| -> Result<Skin> {
        budget.spend(geometry.vertices.len(), SkinBlocks::MAX_VERTEX_BYTES, "the skinning blocks")?;
        budget.spend_bytes(MorphPatches::byte_count(geometry), "the morphs, once prepared,")?;
        Ok(Skin::new(geometry, data.joints.len(), cached_block_joints))
    };
    let mut skins = vec![prepare(&data.geometry, caches.block_joints)?];
    if let Some(simplified) = &data.simplified {
        skins.push(prepare(simplified, &[])?);
    }
    Ok(skins)
}

/// Maps the `key` of each expression's name to its index. They are inserted in reverse, so the first with a key wins.
fn index_expressions(expressions: &[Expression], key: fn(&str) -> String) -> HashMap<String, usize> {
    expressions.iter().enumerate().rev().map(|(index, expression)| (key(&expression.name), index)).collect()
}
