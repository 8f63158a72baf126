//! A frame's results, which outlive the frame.

use std::ops::Range;
use std::sync::Arc;

use slotmap::{DefaultKey, SecondaryMap};

use super::AvatarId;
use crate::blend::MaterialValue;
use crate::error::{Error, Result, error};
use crate::lipsync::VisemeWeights;
use crate::lod::{AvatarLodTier, LodTransition};
use crate::math::Transform;
use crate::math::simd::Level;
use crate::mesh::{SkinnedVertex, span};
use crate::model::Model;
use crate::skeleton::{HumanBone, SkeletonPose};
use crate::skinning::cpu::CpuJob;
use crate::skinning::{BoneMatrixPalette, Deformation, MorphWeights, VertexLayout};

pub(super) type States = SecondaryMap<DefaultKey, Arc<AvatarState>>;

/// Every avatar's results from one update. Cloning it is cheap, and any number of threads may read it.
#[derive(Clone, Debug)]
pub struct Snapshot {
    pub(super) world: u64,
    pub(super) states: Arc<States>,
}

impl Snapshot {
    pub(super) fn empty(world: u64) -> Self {
        Self { world, states: Arc::default() }
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (DefaultKey, &AvatarState)> {
        self.states.iter().map(|(key, state)| (key, &**state))
    }

    /// One avatar's results.
    ///
    /// # Errors
    /// The avatar belongs to another world, or was not in this one during the update.
    pub fn avatar(&self, avatar: AvatarId) -> Result<&AvatarState, Error> {
        let state = self.states.get(avatar.key_in(self.world)?).map(Arc::as_ref);
        state.ok_or_else(|| {
            error!(UnknownAvatar, "the avatar was not in the world during this update; a new one needs an update first")
        })
    }
}

/// One avatar after an update, in the world's space. Bones and vertices are relative to its root.
#[derive(Debug)]
pub struct AvatarState {
    pub(super) model: Model,
    /// In the library's space, as is the pose.
    pub(super) root: Transform,
    pub(super) pose: SkeletonPose,
    pub(super) palette: BoneMatrixPalette,
    pub(super) morphs: MorphWeights,
    pub(super) visemes: VisemeWeights,
    pub(super) expressions: Vec<f32>,
    pub(super) materials: Vec<MaterialValue>,
    pub(super) lod: LodTransition,
    /// How often the avatar's model had changed.
    pub(crate) swaps: u32,
    shown_meshes: Vec<bool>,
    /// The vertices of the meshes that are on, with neighbours joined.
    pub(super) runs: Vec<Range<u32>>,
}

impl AvatarState {
    pub(super) fn new(model: &Model) -> Self {
        Self {
            model: model.clone(),
            root: Transform::IDENTITY,
            pose: SkeletonPose::at_rest(model.0.rig.clone()),
            palette: BoneMatrixPalette::default(),
            morphs: MorphWeights::default(),
            lod: LodTransition::new(AvatarLodTier::FullMesh),
            visemes: VisemeWeights::default(),
            expressions: Vec::new(),
            materials: Vec::new(),
            swaps: 0,
            shown_meshes: Vec::new(),
            runs: Vec::with_capacity(model.meshes().len().div_ceil(2)),
        }
    }

    pub(super) fn show_meshes(&mut self, shown: &[bool]) {
        shown.clone_into(&mut self.shown_meshes);
        self.runs.clear();
        for (mesh, _) in self.model.meshes().iter().zip(shown).filter(|entry| *entry.1) {
            match self.runs.last_mut() {
                Some(run) if run.end == mesh.vertices.start => run.end = mesh.vertices.end,
                _ => self.runs.push(mesh.vertices.clone()),
            }
        }
    }

    pub(super) fn deformation(&self) -> Deformation<'_> {
        Deformation { palette: &self.palette, morphs: &self.morphs }
    }

    /// The model that it wore.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// Where its root is in the world.
    pub fn root(&self) -> Transform {
        self.model.space().outward().transform(&self.root)
    }

    /// Each of the model's bones, relative to the root.
    pub fn bones(&self) -> impl ExactSizeIterator<Item = Transform> {
        let outward = self.model.space().outward();
        self.pose.model.iter().map(move |matrix| outward.transform(&Transform::from_affine(matrix)))
    }

    /// Each of the model's bones, relative to its parent.
    pub fn local_bones(&self) -> impl ExactSizeIterator<Item = Transform> {
        let outward = self.model.space().outward();
        self.pose.locals.iter().map(move |local| outward.transform(local))
    }

    /// A matrix for each of the model's joints.
    pub fn palette(&self) -> &BoneMatrixPalette {
        &self.palette
    }

    /// The same matrices with the head and all that hangs from it shrunk away, for the wearer's own view.
    pub fn first_person_palette(&self) -> impl ExactSizeIterator<Item = [f32; 12]> {
        /// Not zero, so that normals can still be normalised.
        const SHRUNK: f32 = 1e-4;
        let head =
            self.model.human_bone(HumanBone::Head).map_or([0.0; 3], |head| self.pose.model[head].translation.into());
        let head = self.model.space().outward().point(head);
        self.palette.matrices().iter().zip(&self.model.0.rig.head_joints).map(move |(rows, &on_head)| {
            let shrunk = |index: usize| {
                rows[index] * SHRUNK + if index % 4 == 3 { head[index / 4] * (1.0 - SHRUNK) } else { 0.0 }
            };
            if on_head { std::array::from_fn(shrunk) } else { *rows }
        })
    }

    /// The visemes that its mouth shows, after smoothing.
    pub fn visemes(&self) -> VisemeWeights {
        self.visemes
    }

    /// A weight for each of the model's expressions, after `isBinary` and overrides.
    pub fn expression_weights(&self) -> &[f32] {
        &self.expressions
    }

    /// Each part of a material that some expression binds. A model always has the same ones, in the same order.
    pub fn material_values(&self) -> &[MaterialValue] {
        &self.materials
    }

    /// A weight for each of the model's morphs.
    pub fn morph_weights(&self) -> &[f32] {
        &self.morphs.weights
    }

    /// Whether each of the model's meshes is on. Skinning leaves the others' part of a buffer as it was.
    pub fn shown_meshes(&self) -> &[bool] {
        &self.shown_meshes
    }

    /// Its tier, and any fade between tiers.
    pub fn lod(&self) -> LodTransition {
        self.lod
    }

    /// Morphs and skins the meshes that are on into `out`, on this thread, with the processor's widest SIMD.
    ///
    /// # Errors
    /// A stride is too short, attributes overlap, or `out` is smaller than [`VertexLayout::size`]. Nothing is written.
    pub fn skin(&self, layout: &VertexLayout, out: &mut [u8]) -> Result<(), Error> {
        layout.check(self.model.vertices().len(), out.len())?;
        let job = CpuJob {
            blocks: &self.model.0.blocks,
            patches: &self.model.0.patches,
            deformation: self.deformation(),
            layout,
        };
        self.runs.iter().for_each(|run| job.run(Level::new(), span(run), out));
        Ok(())
    }

    /// As [`Self::skin`], into a new vector.
    pub fn vertices(&self) -> Vec<SkinnedVertex> {
        let mut vertices = vec![SkinnedVertex::default(); self.model.vertices().len()];
        self.skin(&VertexLayout::default(), bytemuck::cast_slice_mut(&mut vertices))
            .expect("the default layout fits this buffer");
        vertices
    }
}
