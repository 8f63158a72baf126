//! What the passes write for one posed avatar, and the few buffers that it is written into in turn.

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

/// More than a render thread and late updates need. A host that hoards snapshots gets fresh buffers, which are not kept.
const MAX_SPARE: usize = 12;
/// What holds a buffer's count of readers, and what every update compares.
pub(super) const HEADER_BYTES: usize = 256;

/// A result that the passes are still writing.
pub(in crate::world) type Draft = UniqueArc<PoseResult>;

// What a host reads of every avatar comes first.
#[derive(Debug)]
#[repr(C)]
pub(in crate::world) struct PoseResult {
    /// The lowest and highest corners of a box around its vertices, in the host's space.
    pub bounds: [Vec3A; 2],
    pub palette: BoneMatrixPalette,
    /// Its world's count of snapshots when its meshes last changed, and when its vertices did.
    pub mesh_revision: u64,
    pub pose_revision: u64,
    /// If the update that wrote it also gave the palette to the GPU's staging memory.
    pub staged_palette: Option<StagedPalette>,
    pub face: FaceResult,
    /// Each eye's angles, if anything says where to look.
    pub aim: Option<[Vec2; 2]>,
    pub swings: Swings,
    pub pose: AvatarPose,
    /// `None` if nothing holds or carries it.
    pub restraints: Option<Restraints>,
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(feature = "gpu"), allow(dead_code))]
pub(in crate::world) struct StagedPalette {
    /// Of the snapshot that the update made. Each update's staging memory is new.
    pub serial: NonZeroU64,
    /// The index of the skin whose joints it has.
    pub level: u8,
    pub first_vec4: u32,
}

#[derive(Debug)]
#[repr(C)]
pub(in crate::world) struct FaceResult {
    /// For each skin, whether an active morph moves it.
    pub has_morphs: [bool; 2],
    /// It spares a GPU's planner reading `shown_meshes`, which is not in the cache.
    pub shows_all_meshes: bool,
    /// The radians by which the jaw bone is open.
    pub jaw: f32,
    /// The fraction of their turn that expressions allow the eye bones.
    pub gaze_freedom: f32,
    pub morphs: MorphWeights,
    /// The input's count of changes to `shown_meshes`.
    pub mesh_revision: u64,
    /// What all this follows from: the input's revision, the signals, and whether the face has stopped. `None` if animation has a part in it too.
    pub causes: Option<(u64, FaceSignals, bool)>,
    pub visemes: VisemeWeights,
    pub expressions: Vec<f32>,
    /// The expressions before speech, blinks and gaze joined them.
    pub chosen_expressions: Vec<f32>,
    pub materials: Vec<MaterialValue>,
    pub shown_meshes: Vec<bool>,
    /// Room to rank the morphs in.
    pub morph_order: Vec<usize>,
    pub tracked_shapes: Option<[f32; 52]>,
}

impl PoseResult {
    /// At rest, with room for any frame.
    fn new(model: &Model, config: &WorldConfig) -> Draft {
        let (morph_count, expression_count) = (model.morphs().len(), model.expressions().len());
        let (mut morphs, mut materials) = (MorphWeights::default(), Vec::new());
        morphs.set(&vec![0.0; morph_count]);
        let expressions = vec![0.0; expression_count];
        model.0.face.tints.evaluate(&expressions, &mut materials);
        let face = FaceResult {
            has_morphs: [false; 2],
            shows_all_meshes: true,
            jaw: 0.0,
            gaze_freedom: 1.0,
            morphs,
            mesh_revision: u64::MAX,
            causes: None,
            visemes: VisemeWeights::default(),
            chosen_expressions: expressions.clone(),
            expressions,
            materials,
            shown_meshes: vec![true; model.meshes().len()],
            morph_order: Vec::with_capacity(if morph_count > config.max_active_morphs as usize {
                morph_count
            } else {
                0
            }),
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
            swings: Swings::with_room_for(&model.0.springs),
            pose: AvatarPose::at_rest(&model.0.rig),
            restraints: None,
        })
    }

    /// Opens an empty reader on its bones, relative to the root and in the library's space.
    pub fn open_bones<'a>(&'a self, model: &'a Model, reader: &mut BoneReader<'a>) {
        self.pose.open_bones(&model.0.layout, |bone| self.swings.of(&model.0.springs, bone), reader);
    }

    /// Keeps the revisions of `last` as far as this shows the same, and else takes `serial`.
    fn stamp(&mut self, last: Option<&Self>, serial: u64) {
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
    /// Of the last whole update that posed it, or at rest before any.
    committed: Arc<PoseResult>,
    /// Of a late update since then.
    late: Option<Arc<PoseResult>>,
    /// Whether the last update posed it.
    is_current: bool,
    /// The one that was replaced last comes last.
    spare: SmallVec<[Arc<PoseResult>; 2]>,
}

impl ResultBuffers {
    pub fn new(model: &Model, config: &WorldConfig) -> Self {
        let [committed, spare] = [(); 2].map(|()| PoseResult::new(model, config).shareable());
        Self { committed, late: None, is_current: false, spare: smallvec::smallvec![spare] }
    }

    /// What the next frame goes on from.
    pub fn committed(&self) -> &PoseResult {
        &self.committed
    }

    /// The newest that there is, however old.
    pub fn latest(&self) -> &Arc<PoseResult> {
        self.late.as_ref().unwrap_or(&self.committed)
    }

    /// `None` unless the last update posed it.
    pub fn current(&self) -> Option<&Arc<PoseResult>> {
        self.is_current.then(|| self.latest())
    }

    /// A buffer for the passes to write. It holds some earlier frame's results.
    pub fn take_draft(&mut self, model: &Model, config: &WorldConfig) -> Draft {
        let idle = self.spare.iter().rposition(Arc::is_unique).map(|index| self.spare.remove(index));
        idle.and_then(|idle| Arc::try_unique(idle).ok()).unwrap_or_else(|| PoseResult::new(model, config))
    }

    /// Asks for the start of the buffers that a frame will touch.
    pub fn prefetch(&self) {
        prefetch_bytes(Arc::heap_ptr(&self.committed).addr(), HEADER_BYTES);
        if let Some(next) = self.spare.last() {
            prefetch_bytes(Arc::heap_ptr(next).addr(), HEADER_BYTES);
        }
    }

    pub fn give_back(&mut self, buffer: Arc<PoseResult>) {
        if self.spare.len() == MAX_SPARE {
            self.spare.remove(0);
        }
        self.spare.push(buffer);
    }

    /// Makes a draft the result of the update whose snapshot has this serial number.
    pub fn commit(&mut self, mut draft: Draft, serial: u64) {
        draft.stamp(self.current().map(|last| &**last), serial);
        self.keep(true);
        let old = std::mem::replace(&mut self.committed, draft.shareable());
        self.give_back(old);
    }

    /// The same for a late update, which the next frame does not go on from.
    pub fn commit_late(&mut self, mut draft: Draft, serial: u64) {
        draft.stamp(self.current().map(|last| &**last), serial);
        self.keep(true);
        self.late = Some(draft.shareable());
    }

    /// Ends an update that wrote nothing, because the avatar sleeps or is not posed.
    pub fn keep(&mut self, is_posed: bool) {
        self.is_current = is_posed;
        if let Some(late) = self.late.take() {
            self.give_back(late);
        }
    }
}
