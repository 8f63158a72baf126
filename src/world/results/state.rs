//! One avatar's results.

use std::ops::Range;
use std::sync::OnceLock;

use triomphe::Arc;

use super::packet::{PacketResults, write_packet};
use super::pose::{HEADER_BYTES, PoseResult};
use crate::blend::MaterialValue;
use crate::error::{Error, Result, ensure};
use crate::lipsync::VisemeWeights;
use crate::lod::{AvatarLodTier, BillboardAtlas, LodTransition};
use crate::math::Transform;
use crate::math::simd::prefetch_bytes;
use crate::mesh::{SkinnedVertex, shown_runs, span};
use crate::model::Model;
use crate::replication::PacketOptions;
use crate::skeleton::{BoneReader, HumanBone};
use crate::skinning::{BoneMatrixPalette, Deformation, VertexLayout};
use crate::world::identity::Identity;
use crate::world::schedule::WorldPlacement;

/// One avatar after an update, in the world's space. Bones and vertices are relative to its root.
///
/// Billboards, dots and unseen avatars are not posed, and their bones, palette and weights are empty.
#[derive(Debug)]
pub struct AvatarState {
    pub(crate) identity: Identity,
    pub(super) placement: WorldPlacement,
    /// Whether the model had an atlas at the update. Another thread may bake one at any time, and a snapshot must not
    /// change.
    pub(super) has_atlas: bool,
    /// `None` if the avatar is not posed.
    pub(super) result: Option<Arc<PoseResult>>,
    /// The state that a late update has replaced this one with. Several late updates form a chain.
    late: OnceLock<Box<LateState>>,
}

#[derive(Debug)]
pub(super) struct LateState {
    /// The serial number of the first snapshot that shows this state.
    pub serial: u64,
    pub state: AvatarState,
}

/// The methods that the publisher writes a state with.
impl AvatarState {
    pub(super) fn new(identity: &Identity) -> Self {
        Self {
            identity: identity.clone(),
            placement: WorldPlacement::default(),
            has_atlas: false,
            result: None,
            late: OnceLock::new(),
        }
    }

    /// Clones this state without its late updates.
    pub(super) fn copy(&self) -> Self {
        Self { identity: self.identity.clone(), result: self.result.clone(), late: OnceLock::new(), ..*self }
    }

    pub(super) fn set_identity(&mut self, identity: &Identity) {
        if (self.identity.id, self.identity.model_swaps) != (identity.id, identity.model_swaps) {
            self.identity = identity.clone();
        }
    }

    pub(in crate::world) fn record(&mut self, placement: &WorldPlacement, result: Option<&Arc<PoseResult>>) {
        self.placement = *placement;
        self.has_atlas = self.model().atlas().is_some();
        self.result = result.cloned();
    }

    /// Drops the result. Releases the chain of late states too, and moves them to `spare`.
    #[allow(clippy::vec_box)]
    pub(super) fn release(&mut self, spare: &mut Vec<Box<LateState>>) {
        self.result = None;
        if let Some(mut late) = self.late.take() {
            late.state.release(spare);
            spare.push(late);
        }
    }

    /// The length of the chain of late states.
    pub(super) fn late_updates(&self) -> usize {
        self.late.get().map_or(0, |late| 1 + late.state.late_updates())
    }

    pub(super) fn append_late(&self, late: Box<LateState>) {
        self.as_of(u64::MAX).late.get_or_init(|| late);
    }

    /// Returns the state that the snapshot with this serial number shows: this one, or the last late state up to that
    /// number.
    pub(super) fn as_of(&self, serial: u64) -> &Self {
        let mut state = self;
        while let Some(late) = state.late.get().filter(|late| late.serial <= serial) {
            state = &late.state;
        }
        state
    }
}

/// Reading an avatar's results.
impl AvatarState {
    pub(super) fn atlas(&self) -> Option<&BillboardAtlas> {
        self.model().atlas().filter(|_| self.has_atlas)
    }

    /// A slice of the result, or an empty one if the avatar is not posed.
    fn result_slice<'a, T>(&'a self, select: impl FnOnce(&'a PoseResult) -> &'a [T]) -> &'a [T] {
        self.result.as_deref().map_or(&[], select)
    }

    /// The ranges of a skin's vertices that belong to meshes that are on.
    pub(in crate::world) fn shown_vertex_ranges(&self, level: usize) -> impl Iterator<Item = Range<u32>> {
        shown_runs(&self.model().geometry_at(level).meshes, self.shown_meshes())
    }

    pub(super) fn deformation(&self) -> Option<Deformation<'_>> {
        self.result.as_deref().map(|result| Deformation { palette: &result.palette, morphs: &result.face.morphs })
    }

    pub(crate) fn is_seen(&self) -> bool {
        self.placement.is_seen
    }

    pub(crate) fn bone_count(&self) -> usize {
        if self.is_posed() { self.model().bones().len() } else { 0 }
    }

    /// Calls `visit` with the first index and the transforms of each run of [`Self::bones`]. This is faster than
    /// iterating.
    pub(crate) fn for_each_bone_run(&self, mut visit: impl FnMut(usize, &[Transform])) {
        const RUN_LENGTH: usize = 32;
        let Some(result) = &self.result else { return };
        let model = self.model();
        let mut reader = BoneReader::empty();
        result.open_bones(model, &mut reader);
        let mut run = [Transform::IDENTITY; RUN_LENGTH];
        for first in (0..model.bones().len()).step_by(RUN_LENGTH) {
            let run = &mut run[..RUN_LENGTH.min(model.bones().len() - first)];
            for (index, bone) in run.iter_mut().enumerate() {
                *bone = reader.bone(first + index);
            }
            if let Some(to_host) = model.space().conversion() {
                for bone in run.iter_mut() {
                    *bone = to_host.transform(bone);
                }
            }
            visit(first, run);
        }
    }

    pub(super) fn bone_reader(&self) -> BoneReader<'_> {
        let mut reader = BoneReader::empty();
        if let Some(result) = &self.result {
            result.open_bones(self.model(), &mut reader);
        }
        reader
    }

    /// Prefetches what [`Self::bounds`] and [`Self::permutation`] read.
    pub(crate) fn prefetch(&self) {
        if let Some(result) = &self.result {
            prefetch_bytes(Arc::heap_ptr(result).addr(), HEADER_BYTES);
        }
    }

    /// Whether the avatar has bones, a palette and weights.
    pub fn is_posed(&self) -> bool {
        self.result.is_some()
    }

    /// The model that the avatar had at this update.
    pub fn model(&self) -> &Model {
        &self.identity.model
    }

    /// The root's pose in the world.
    pub fn root(&self) -> Transform {
        self.model().space().to_host().transform(&self.placement.root)
    }

    /// Each of the model's bones, relative to the root.
    pub fn bones(&self) -> impl ExactSizeIterator<Item = Transform> {
        let to_host = self.model().space().to_host();
        let mut reader = self.bone_reader();
        (0..self.bone_count()).map(move |index| to_host.transform(&reader.bone(index)))
    }

    /// Each of the model's bones, relative to its parent.
    pub fn local_bones(&self) -> impl ExactSizeIterator<Item = Transform> {
        let model = &self.model().prepared;
        let conversion = self.model().space().conversion();
        (0..self.bone_count() as u32).map(move |bone| {
            let Some(result) = &self.result else { return Transform::IDENTITY };
            let mut local = result.pose.local(&model.rig, bone);
            if let Some(swing) = result.swings.of(&model.springs, bone) {
                local.rotation = (local.quat() * swing).into();
            }
            conversion.map_or(local, |to_host| to_host.transform(&local))
        })
    }

    /// A matrix for each of the model's joints.
    pub fn palette(&self) -> &BoneMatrixPalette {
        static EMPTY: BoneMatrixPalette = BoneMatrixPalette::EMPTY;
        self.result.as_deref().map_or(&EMPTY, |result| &result.palette)
    }

    /// The matrices of [`Self::palette`] with the head and all that hangs from it shrunk away, for the user's
    /// first-person view.
    pub fn first_person_palette(&self) -> impl ExactSizeIterator<Item = [f32; 12]> {
        /// The scale to which the head shrinks about its joint. It is not zero, so that normals can still be
        /// normalised.
        const HEAD_SCALE: f32 = 1e-4;
        let model = self.model();
        let head_bone = model.prepared.rig.map.get(HumanBone::Head).filter(|_| self.is_posed());
        let head_position = head_bone.map(|bone| self.bone_reader().bone(bone as usize).translation);
        let head_position = model.space().to_host().point(head_position.unwrap_or_default());
        self.palette().matrices().iter().zip(&self.model().prepared.rig.head_joints).map(move |(rows, &on_head)| {
            let shrunk = |index: usize| {
                // The matrix is three rows of four, each of which ends with a translation.
                rows[index] * HEAD_SCALE
                    + if index % 4 == 3 { head_position[index / 4] * (1.0 - HEAD_SCALE) } else { 0.0 }
            };
            if on_head { std::array::from_fn(shrunk) } else { *rows }
        })
    }

    /// The visemes that the mouth shows, after smoothing.
    pub fn visemes(&self) -> VisemeWeights {
        self.result.as_ref().map(|result| result.face.visemes).unwrap_or_default()
    }

    /// A weight for each of the model's expressions, after `isBinary` and overrides.
    pub fn expression_weights(&self) -> &[f32] {
        self.result_slice(|result| &result.face.expressions)
    }

    /// Each part of a material that some expression binds. A model always has the same ones, in the same order.
    pub fn material_values(&self) -> &[MaterialValue] {
        self.result_slice(|result| &result.face.materials)
    }

    /// Writes [`Model::material_constants`] with the [material values](Self::material_values) in them. It does not
    /// allocate.
    ///
    /// # Errors
    /// `out` is shorter than the model's constants.
    pub fn write_material_constants(&self, out: &mut [u8]) -> Result<(), Error> {
        self.model().write_material_constants(self.material_values(), out)
    }

    /// A weight for each of the model's morphs.
    pub fn morph_weights(&self) -> &[f32] {
        self.result_slice(|result| &result.face.morphs.weights)
    }

    /// Whether each of the model's meshes is on. Skinning leaves the others' part of a buffer as it was.
    pub fn shown_meshes(&self) -> &[bool] {
        self.result_slice(|result| &result.face.shown_meshes)
    }

    /// The avatar's tier, and any fade between tiers.
    pub fn lod(&self) -> LodTransition {
        self.placement.lod
    }

    /// As [`Avatar::write_packet`](crate::Avatar::write_packet), on any thread.
    ///
    /// # Errors
    /// The model is not a humanoid, the avatar is not posed, or the packet does not fit.
    pub fn write_packet(&self, options: &PacketOptions, out: &mut [u8]) -> Result<usize, Error> {
        let results = self.result.as_deref().map(|result| PacketResults { body: result, face: result });
        write_packet(&self.identity, &self.placement, results, options, out)
    }

    /// Checks that the tier can be skinned into a buffer of `bytes` with this layout. Returns the index of the tier's
    /// skin.
    pub(crate) fn check_skinning(&self, tier: AvatarLodTier, layout: &VertexLayout, bytes: usize) -> Result<usize> {
        ensure!(tier <= AvatarLodTier::Simplified, InvalidArgument, "the tier {tier:?} has no mesh");
        ensure!(self.is_posed(), InvalidArgument, "the avatar was not posed, since it is a billboard, a dot or unseen");
        let level = self.model().mesh_level(tier);
        layout.check(self.model().geometry_at(level).vertices.len(), bytes)?;
        Ok(level)
    }

    /// Morphs and skins the meshes that are on, full or simplified, into `out`, on this thread.
    ///
    /// # Errors
    /// The tier has no mesh, the avatar is not posed, a stride is too short, attributes overlap, or `out` is smaller
    /// than [`VertexLayout::size`]. Nothing is written.
    pub fn skin(&self, tier: AvatarLodTier, layout: &VertexLayout, out: &mut [u8]) -> Result<(), Error> {
        let level = self.check_skinning(tier, layout, out.len())?;
        if let Some(deformation) = self.deformation() {
            for range in self.shown_vertex_ranges(level) {
                self.model().prepared.skins[level].run(deformation, layout, span(&range), out);
            }
        }
        Ok(())
    }

    /// As [`Self::skin`], into a new vector, which is empty if there is nothing to skin.
    pub fn vertices(&self, tier: AvatarLodTier) -> Vec<SkinnedVertex> {
        let vertex_count = self.model().geometry_at(self.model().mesh_level(tier)).vertices.len();
        let mut vertices = vec![SkinnedVertex::default(); vertex_count];
        match self.skin(tier, &VertexLayout::default(), bytemuck::cast_slice_mut(&mut vertices)) {
            Ok(()) => vertices,
            Err(_) => Vec::new(),
        }
    }
}
