//! The immutable, validated avatar that any number of instances, worlds and threads share.

#[cfg(feature = "cli")]
pub(crate) mod abilities;
mod arrays;
mod body;
mod bulk;
mod bvh_options;
mod data;
mod detail;
mod drawing;
mod face;
mod find;
mod gpu;
mod graph;
mod humanoid;
mod limits;
mod meta;
mod neck;
mod options;
mod stats;
#[cfg(feature = "cli")]
pub(crate) mod strands;
mod text;

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

pub use arrays::{MeshArrays, MorphArrays};
pub(crate) use body::BodyRig;
pub use bvh_options::{BvhOptions, BvhRest, RootPositions, UpAxis};
pub(crate) use data::ModelData;
use detail::Figure;
pub(crate) use detail::USUAL_HEIGHT;
use face::FaceRig;
pub(crate) use face::FaceSignals;
pub use find::NameKind;
pub(crate) use limits::Allowance;
pub use limits::LoadLimits;
pub use meta::{CommercialUse, LicenseTerms, Meta, Modification, Wearers};
pub use options::LoadOptions;
#[cfg(feature = "optimize")]
pub(crate) use stats::rated_deltas;
pub(crate) use text::{MAX_NAME_CHARS, Warnings, short_name, shorten};

use crate::animation::Clip;
use crate::blend::Expression;
use crate::error::Result;
use crate::math::Space;
use crate::mesh::{Geometry, Image, Material, Mesh, Morph, SkinVertex, Submesh, Texture, VertexDelta};
use crate::rating::{AvatarMeshStats, AvatarRatingBucket, PerformanceBudgetTable, validate_avatar};
use crate::secondary::SpringPlan;
use crate::skeleton::{HumanBone, Joint, PoseLayout, Rig, RigBone};
use crate::skinning::cpu::SkinBlocks;
use crate::skinning::{BoxGroup, MorphPatches, Skin};

/// What a vertex takes while the body is fitted and the bulk is measured.
const MEASURING_BYTES: usize = 80;

/// A loaded avatar: rig, meshes, materials and expressions, in the space that it was loaded in.
///
/// A clone shares its data, which never changes, but for an atlas that may be baked once.
#[derive(Clone)]
pub struct Model(
    pub(crate) Arc<Prepared>,
    /// Which of its skins it shows.
    usize,
);

/// A model's data with what each stage derives from it.
pub(crate) struct Prepared {
    pub space: Space,
    /// What a host can read is in its space. The rest is in the library's.
    pub data: ModelData,
    pub rig: Arc<Rig>,
    /// Expressions by exact name, and by lower-case name.
    expression_names: [HashMap<String, usize>; 2],
    /// `None` unless it is a humanoid.
    pub body: Option<Box<BodyRig>>,
    pub face: FaceRig,
    pub springs: SpringPlan,
    pub layout: PoseLayout,
    /// Around the vertices of all its skins.
    pub boxes: Vec<BoxGroup>,
    /// The full mesh's, and the simplified one's if there is one.
    pub skins: Vec<Skin>,
    /// For each skin and submesh, once a host has asked.
    neck_caps: [OnceLock<Vec<Vec<u32>>>; 2],
    drawing: OnceLock<drawing::Drawing>,
    pub figure: Figure,
    pub stats: AvatarMeshStats,
    /// Whether worlds admit it whatever its rating.
    pub is_trusted: bool,
}

/// What an `.aavatar` stored to save work. Each is used only as far as it agrees with the data, and may be empty.
#[derive(Clone, Copy, Default)]
pub(crate) struct Caches<'a> {
    pub block_joints: &'a [u8],
}

impl std::fmt::Debug for Model {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Model").field("name", &self.meta().name).field("stats", self.stats()).finish_non_exhaustive()
    }
}

impl Model {
    /// The one way in: every source's data is validated here, whatever its reader already checked.
    pub(crate) fn new(
        mut data: ModelData,
        caches: Caches<'_>,
        options: &LoadOptions<'_>,
        allowance: &Allowance,
    ) -> Result<Self> {
        let reading_bytes = allowance.file_bytes.saturating_add(allowance.spent());
        let mut rig = data.validate(options)?;
        allowance.spend(data.materials.len(), stats::MATERIAL_BYTES, "the materials")?;
        allowance.spend(data.geometry.vertices.len(), MEASURING_BYTES, "measuring the model")?;
        let springs = SpringPlan::new(&data.springs, &rig.hierarchy);
        let body = BodyRig::fit(&data, &mut rig, &springs.moved_bones());
        data.check_simplified()?;
        let stats = data.count(&rig, reading_bytes);
        data.prepare_simplified(&rig, options, allowance);
        data.convert(&options.space.outward());
        let skins = [&data.geometry].into_iter().chain(&data.simplified).zip([caches.block_joints, &[]]).map(
            |(geometry, cached)| {
                allowance.spend(geometry.vertices.len(), SkinBlocks::MAX_VERTEX_BYTES, "the skinning blocks")?;
                allowance.spend_bytes(MorphPatches::byte_count(geometry), "the morphs, once prepared,")?;
                Ok(Skin::new(geometry, data.joints.len(), cached))
            },
        );
        let skins = skins.collect::<Result<Vec<_>>>()?;
        let layout =
            PoseLayout::new(&rig, &springs.moved_bones(), !data.constraints.is_empty(), &options.space.outward());
        Ok(Self(
            Arc::new(Prepared {
                space: options.space,
                figure: Figure::new(&data, &rig, &skins, options.space)?,
                body,
                neck_caps: Default::default(),
                drawing: OnceLock::new(),
                springs,
                layout,
                boxes: BoxGroup::around(skins.iter().map(|skin| &skin.boxes), data.joints.len()),
                rig: Arc::new(rig),
                expression_names: [str::to_owned, str::to_ascii_lowercase].map(|key| {
                    data.expressions
                        .iter()
                        .enumerate()
                        .rev()
                        .map(|(index, expression)| (key(&expression.name), index))
                        .collect()
                }),
                face: FaceRig::new(&data, options.space),
                skins,
                stats,
                is_trusted: options.is_trusted,
                data,
            }),
            0,
        ))
    }

    fn geometry(&self) -> &Geometry {
        self.geometry_at(self.1)
    }

    /// The space that it was loaded in.
    pub fn space(&self) -> Space {
        self.0.space
    }

    /// Name, authors and licence.
    pub fn meta(&self) -> &Meta {
        &self.0.data.meta
    }

    /// What was mended, dropped or missing in the file.
    pub fn warnings(&self) -> &[String] {
        self.0.data.warnings.list()
    }

    /// What it costs.
    pub fn stats(&self) -> &AvatarMeshStats {
        &self.0.stats
    }

    /// Its rating under the default budgets. A world rates it again under its own.
    pub fn rating(&self) -> AvatarRatingBucket {
        validate_avatar(self.stats(), &PerformanceBudgetTable::default())
    }

    /// Every bone, in the order of the file's nodes or of the host's array.
    pub fn bones(&self) -> &[RigBone] {
        &self.0.data.bones
    }

    /// The index of the bone that plays a human bone, if any does.
    pub fn human_bone(&self, bone: HumanBone) -> Option<usize> {
        self.0.rig.map.get(bone).map(|index| index as usize)
    }

    /// Its bones at rest, for the solvers that need no world, and so in glTF's space. Human bones have VRM's names.
    pub fn skeleton(&self) -> crate::skeleton::Skeleton {
        crate::skeleton::Skeleton::of(&self.0.rig)
    }

    /// The entries of the skinning palette.
    pub fn joints(&self) -> &[Joint] {
        &self.0.data.joints
    }

    /// The meshes, which divide the vertices, submeshes and morphs among them.
    pub fn meshes(&self) -> &[Mesh] {
        &self.geometry().meshes
    }

    /// The draw calls, which divide the indices among them.
    pub fn submeshes(&self) -> &[Submesh] {
        &self.geometry().submeshes
    }

    /// All meshes' vertices, in the bind pose. A rigid mesh is bound to one joint.
    pub fn vertices(&self) -> &[SkinVertex] {
        &self.geometry().vertices
    }

    /// Three for each triangle, wound as the model's space expects.
    pub fn indices(&self) -> &[u32] {
        &self.geometry().indices
    }

    /// One for each vertex.
    pub fn uvs(&self) -> &[[f32; 2]] {
        &self.geometry().uvs
    }

    /// One for each vertex, or none if no mesh has a second set.
    pub fn second_uvs(&self) -> &[[f32; 2]] {
        &self.geometry().second_uvs
    }

    /// Linear RGBA: one for each vertex, or none if no mesh has colours.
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
        &self.0.data.materials
    }

    /// The textures, in the file's order.
    pub fn textures(&self) -> &[Texture] {
        &self.0.data.textures
    }

    /// The encoded images, in the file's order.
    pub fn images(&self) -> &[Image] {
        &self.0.data.images
    }

    /// The clips, in the file's order.
    pub fn clips(&self) -> &[Clip] {
        &self.0.data.clips
    }

    /// The expressions. Their indices are what an avatar takes.
    pub fn expressions(&self) -> &[Expression] {
        &self.0.data.expressions
    }

    /// The index of the expression with this name, or failing that, with this name in another letter case.
    pub fn find_expression(&self, name: &str) -> Option<usize> {
        let [exact, lower] = &self.0.expression_names;
        exact.get(name).or_else(|| lower.get(&name.to_ascii_lowercase())).copied()
    }
}
