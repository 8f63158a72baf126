//! The result that the passes write for one posed avatar, and the pool of buffers that holds it.
//!
//! The buffers are reference counted. Snapshots share them without a copy, and a buffer is reused once no snapshot
//! holds it.

use std::num::NonZeroU64;

use glam::{Vec2, Vec3A};
use smallvec::SmallVec;
use triomphe::{Arc, UniqueArc};

use super::restraints::Restraints;
use crate::blend::MaterialValue;
use crate::lipsync::VisemeWeights;
use crate::math::simd::prefetch_bytes;
use crate::model::{FaceSignals, Model};
use crate::secondary::Swings;
use crate::skeleton::{AvatarPose, BoneReader};
use crate::skinning::{BoneMatrixPalette, MorphWeights};
use crate::world::config::WorldConfig;

/// The most spare buffers that an avatar keeps, which is more than a render thread and late updates need. A host that
/// holds more snapshots causes allocations.
const MAX_SPARE: usize = 12;
/// How much of a buffer to prefetch: its reference count, and the fields that every update compares.
pub(super) const HEADER_BYTES: usize = 256;

/// A result that the passes are still writing.
pub(in crate::world) type WritableResult = UniqueArc<PoseResult>;

/// All that the passes write for one posed avatar in one frame.
// The fields that a host reads of every avatar come first.
#[derive(Debug)]
#[repr(C)]
pub(in crate::world) struct PoseResult {
    /// The lowest and highest corners of a box around the vertices, in the host's space.
    pub bounds: [Vec3A; 2],
    pub palette: BoneMatrixPalette,
    /// The serial number of the snapshot in which the set of shown meshes last changed.
    pub mesh_revision: u64,
    /// The serial number of the snapshot in which the skinned vertices last changed.
    pub pose_revision: u64,
    /// Set if the update also wrote the palette to the GPU's staging memory.
    pub staged_palette: Option<StagedPalette>,
    pub face: FaceResult,
    /// Each eye's angles, if anything says where to look.
    pub aim: Option<[Vec2; 2]>,
    pub swings: Swings,
    pub pose: AvatarPose,
    /// `None` if the avatar has no actions, pins or vehicle.
    pub restraints: Option<Restraints>,
}

/// Where a palette is in the GPU's staging memory.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(feature = "gpu"), allow(dead_code))]
pub(in crate::world) struct StagedPalette {
    /// The serial number of the snapshot that the update made. The staged palette is valid only for that snapshot.
    pub serial: NonZeroU64,
    /// The index of the skin whose joints were staged.
    pub level: u8,
    pub first_vec4: u32,
}

/// All that a [`FaceResult`] depends on, when no animation sets its weights.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::world) struct FaceDependencies {
    pub input_revision: u64,
    pub signals: FaceSignals,
    /// Whether the face is too far away to move.
    pub is_frozen: bool,
}

/// The weights of an avatar's expressions, morphs and materials, and which of its meshes are on.
#[derive(Debug)]
#[repr(C)]
pub(in crate::world) struct FaceResult {
    /// For each skin, whether an active morph moves it.
    pub has_morphs: [bool; 2],
    /// Whether all of `shown_meshes` are true. This spares the GPU's planner reading that vector, which is not in the
    /// cache.
    pub shows_all_meshes: bool,
    /// The radians by which the jaw bone is open.
    pub jaw: f32,
    /// The fraction of their rotation that expressions allow the eye bones.
    pub gaze_freedom: f32,
    pub morphs: MorphWeights,
    /// The input's count of changes to `shown_meshes`.
    pub mesh_revision: u64,
    /// The values that this result was computed from, or `None` if animation had a part in it too.
    pub dependencies: Option<FaceDependencies>,
    pub visemes: VisemeWeights,
    pub expressions: Vec<f32>,
    /// The expressions before speech, blinks and gaze joined them.
    pub chosen_expressions: Vec<f32>,
    pub materials: Vec<MaterialValue>,
    pub shown_meshes: Vec<bool>,
    /// Scratch space for ranking the morphs against the limit on active ones.
    pub morph_order: Vec<usize>,
    pub tracked_shapes: Option<[f32; 52]>,
}

impl PoseResult {
    /// Allocates a result at rest, with enough capacity for any frame.
    fn new(model: &Model, config: &WorldConfig) -> WritableResult {
        let morph_count = model.morphs().len();
        let mut morphs = MorphWeights::default();
        morphs.set(&vec![0.0; morph_count]);
        let expressions = vec![0.0; model.expressions().len()];
        let mut materials = Vec::new();
        model.prepared.face.tints.evaluate(&expressions, &mut materials);
        let ranked_morph_count = if morph_count > config.max_active_morphs as usize { morph_count } else { 0 };
        let face = FaceResult {
            has_morphs: [false; 2],
            shows_all_meshes: true,
            jaw: 0.0,
            gaze_freedom: 1.0,
            morphs,
            // No input has this revision, so the first frame copies the shown meshes.
            mesh_revision: u64::MAX,
            dependencies: None,
            visemes: VisemeWeights::default(),
            chosen_expressions: expressions.clone(),
            expressions,
            materials,
            shown_meshes: vec![true; model.meshes().len()],
            morph_order: Vec::with_capacity(ranked_morph_count),
            tracked_shapes: None,
        };
        UniqueArc::new(Self {
            bounds: [Vec3A::ZERO; 2],
            palette: BoneMatrixPalette::with_capacity(model.joints().len(), config.skinning.method),
            face,
            mesh_revision: 0,
            pose_revision: 0,
            staged_palette: None,
            aim: None,
            swings: Swings::with_room_for(&model.prepared.springs),
            pose: AvatarPose::at_rest(&model.prepared.rig),
            restraints: None,
        })
    }

    /// Points an empty reader at this result's bones, relative to the root and in the library's space.
    pub fn open_bones<'a>(&'a self, model: &'a Model, reader: &mut BoneReader<'a>) {
        self.pose.open_bones(&model.prepared.layout, |bone| self.swings.of(&model.prepared.springs, bone), reader);
    }

    /// Sets the mesh and pose revisions. Each is copied from `last` if what it covers is unchanged, and is otherwise
    /// `serial`.
    fn set_revisions(&mut self, last: Option<&Self>, serial: u64) {
        let same_meshes = last.filter(|last| last.face.mesh_revision == self.face.mesh_revision);
        // Nearly any motion moves the bounds, which spares comparing the rest.
        let same_vertices = same_meshes.filter(|last| {
            last.bounds == self.bounds
                && last.palette == self.palette
                && last.face.morphs.weights == self.face.morphs.weights
        });
        self.mesh_revision = same_meshes.map_or(serial, |last| last.mesh_revision);
        self.pose_revision = same_vertices.map_or(serial, |last| last.pose_revision);
    }
}

/// One avatar's results. A buffer is written again once no snapshot holds it, so a steady frame allocates nothing.
#[derive(Debug)]
pub(in crate::world) struct ResultBuffers {
    /// The result of the last whole update that posed the avatar, or the rest pose before any.
    committed: Arc<PoseResult>,
    /// The result of a late update since `committed`.
    late: Option<Arc<PoseResult>>,
    /// Whether the last update posed the avatar.
    is_current: bool,
    /// Replaced buffers, oldest first. Snapshots may still hold some of them.
    spare: SmallVec<[Arc<PoseResult>; 2]>,
}

impl ResultBuffers {
    pub fn new(model: &Model, config: &WorldConfig) -> Self {
        let [committed, spare] = [(); 2].map(|()| PoseResult::new(model, config).shareable());
        Self { committed, late: None, is_current: false, spare: smallvec::smallvec![spare] }
    }

    /// The result that the next frame continues from.
    pub fn committed(&self) -> &PoseResult {
        &self.committed
    }

    /// The newest result, whole or late, however long ago the avatar was posed.
    pub fn latest(&self) -> &Arc<PoseResult> {
        self.late.as_ref().unwrap_or(&self.committed)
    }

    /// The newest result, or `None` unless the last update posed the avatar.
    pub fn current(&self) -> Option<&Arc<PoseResult>> {
        self.is_current.then(|| self.latest())
    }

    /// Returns a buffer for the passes to write. It may hold some earlier frame's results.
    pub fn take_writable(&mut self, model: &Model, config: &WorldConfig) -> WritableResult {
        let idle = self.spare.iter().rposition(Arc::is_unique).map(|index| self.spare.remove(index));
        idle.and_then(|idle| Arc::try_unique(idle).ok()).unwrap_or_else(|| PoseResult::new(model, config))
    }

    /// Prefetches the start of the buffers that a frame will touch.
    pub fn prefetch(&self) {
        prefetch_bytes(Arc::heap_ptr(&self.committed).addr(), HEADER_BYTES);
        if let Some(next) = self.spare.last() {
            prefetch_bytes(Arc::heap_ptr(next).addr(), HEADER_BYTES);
        }
    }

    /// Adds a buffer to the spares.
    pub fn recycle(&mut self, buffer: Arc<PoseResult>) {
        if self.spare.len() == MAX_SPARE {
            self.spare.remove(0);
        }
        self.spare.push(buffer);
    }

    /// Makes `result` the result of the update whose snapshot has this serial number.
    pub fn commit(&mut self, mut result: WritableResult, serial: u64) {
        result.set_revisions(self.current().map(|last| &**last), serial);
        self.keep_last(true);
        let old = std::mem::replace(&mut self.committed, result.shareable());
        self.recycle(old);
    }

    /// As [`Self::commit`], for a late update, which the next frame does not continue from.
    pub fn commit_late(&mut self, mut result: WritableResult, serial: u64) {
        result.set_revisions(self.current().map(|last| &**last), serial);
        self.keep_last(true);
        self.late = Some(result.shareable());
    }

    /// Keeps the committed result, drops any late one, and records whether the avatar counts as posed. This ends an
    /// update in which the avatar sleeps or is not posed.
    pub fn keep_last(&mut self, is_posed: bool) {
        self.is_current = is_posed;
        if let Some(late) = self.late.take() {
            self.recycle(late);
        }
    }
}
