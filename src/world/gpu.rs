//! The GPU back end: keeps each avatar's output buffers on the library's device, submits the skinning, and reads
//! vertices back.
//!
//! A `level` is the index of one of a model's skins: 0 for the full mesh and 1 for the simplified.

use std::sync::{Arc, Weak};

use slotmap::{DefaultKey, SecondaryMap};

use super::config::WorldConfig;
use super::events::{Events, Warning};
use super::results::snapshot::Snapshot;
use super::results::state::AvatarState;
use crate::error::{Error, Result, error};
use crate::lod::AvatarLodTier;
use crate::mesh::span;
use crate::model::Model;
use crate::skinning::VertexLayout;
use crate::skinning::gpu::wgpu_backend::{DeviceMemory, GpuDevice, OutputMemory, ReadBack, WgpuSkinner};
use crate::skinning::gpu::{GpuAddress, GpuJob, PaletteStaging};
use crate::workers::Workers;

/// The tiers that have a mesh.
const MESH_TIERS: [AvatarLodTier; 2] = [AvatarLodTier::FullMesh, AvatarLodTier::Simplified];

/// The device memory for one skin of one avatar: its output vertices, and the address of its source mesh.
struct SkinOutput {
    memory: OutputMemory,
    mesh: GpuAddress,
    read: Option<PendingRead>,
}

/// A copy of an output's vertices that is on its way back from the device.
struct PendingRead {
    copy: ReadBack,
    /// The world's count of updates when the copy was started.
    frame: u64,
    /// The vertices of the meshes that were switched on then.
    shown_vertex_ranges: Vec<std::ops::Range<u32>>,
}

#[derive(Default)]
struct AvatarOutputs {
    /// The avatar's count of model changes when these were made.
    model_swaps: u32,
    /// The output for each skin that the published state shows.
    outputs: [Option<SkinOutput>; 2],
    /// The error for each skin that the device could not take. That skin stays on the CPU until the avatar's model is
    /// set again.
    failures: [Option<Box<Error>>; 2],
}

/// A skin of an avatar that is showing, and so may need skinning in this frame.
#[derive(Clone, Copy)]
struct SkinTarget {
    avatar: DefaultKey,
    level: usize,
    mesh: GpuAddress,
    output: GpuAddress,
}

pub(super) struct GpuCrowd {
    skinner: WgpuSkinner,
    avatars: SecondaryMap<DefaultKey, AvatarOutputs>,
    /// This frame's targets. The vector is kept to reuse its memory.
    targets: Vec<SkinTarget>,
}

/// A weak reference to a world's device memory, which lapses when the world stops using the GPU.
#[derive(Clone, Debug, Default)]
pub(super) struct GpuLink(Weak<DeviceMemory>);

impl GpuLink {
    pub fn upload(&self, model: &Model) -> Result<()> {
        let memory = self.0.upgrade().ok_or_else(|| error!(Gpu, "the world has no GPU to upload to"))?;
        let mut output_bytes = 0;
        let uploaded = model.for_each_gpu_mesh(|mesh| memory.upload_ahead(mesh).map(|bytes| output_bytes += bytes));
        // Reserve for both tiers, since an avatar shows both while it fades.
        uploaded.and(memory.reserve_output(output_bytes))
    }
}

pub(super) fn not_skinned_error() -> Error {
    error!(Gpu, "the GPU has not skinned this mesh: the world has none, or the tier is not showing")
}

impl GpuCrowd {
    pub fn new(config: &WorldConfig) -> Result<Self> {
        Ok(Self {
            skinner: WgpuSkinner::new(config.skinning, config.gpu_format)?,
            avatars: SecondaryMap::new(),
            targets: Vec::new(),
        })
    }

    pub fn device(&self) -> &GpuDevice {
        &self.skinner.memory.gpu
    }

    pub fn adapter(&self) -> &str {
        &self.device().name
    }

    pub fn link(&self) -> GpuLink {
        GpuLink(Arc::downgrade(&self.skinner.memory))
    }

    pub fn add(&mut self, avatar: DefaultKey) {
        self.avatars.insert(avatar, AvatarOutputs::default());
    }

    pub fn remove(&mut self, avatar: DefaultKey) {
        self.avatars.remove(avatar);
    }

    /// Runs an update's passes, which may write palettes where the next [`Self::skin`] uploads them from.
    pub fn stage_palettes(&mut self, passes: impl FnOnce(&PaletteStaging<'_>)) {
        self.skinner.stage_palettes(passes);
    }

    /// Skins the avatars that have changed, in one submit. With `repeat_count`, skins them all that many times, for
    /// benchmarks.
    ///
    /// # Errors
    /// The device as a whole has failed. A failure for one avatar only queues a warning.
    pub fn skin(
        &mut self,
        snapshot: &Snapshot,
        repeat_count: Option<u32>,
        workers: &Workers,
        events: &mut Events,
    ) -> Result<()> {
        let missing_outputs = self.list_targets(snapshot);
        self.add_outputs(&missing_outputs, events)?;
        let targets = &self.targets;
        let has_staged_palettes = self.skinner.has_staged_palettes();
        let job = |index: usize| {
            let SkinTarget { avatar, level, mesh, output } = targets[index];
            let state = snapshot.find(avatar)?;
            let staged_palette = snapshot.staged_palette(state, level).filter(|_| has_staged_palettes);
            let is_forced = repeat_count.is_some();
            let job = snapshot.gpu_job(state, level, mesh, output, is_forced)?;
            Some(GpuJob { staged_palette, ..job })
        };
        let failures = self.skinner.submit(targets.len(), &job, repeat_count.unwrap_or(1), workers)?.to_vec();
        for failure in failures {
            let SkinTarget { avatar, level, .. } = self.targets[failure.target];
            if let Some(state) = snapshot.find(avatar) {
                self.fall_back_to_cpu(state, level, failure.error, events);
            }
        }
        Ok(())
    }

    /// Lists the skins that are showing in `targets`, and frees the outputs of the others. Returns the avatar and level
    /// of each showing skin that has no output yet.
    fn list_targets<'a>(&mut self, snapshot: &'a Snapshot) -> Vec<(&'a AvatarState, usize)> {
        self.targets.clear();
        let mut missing_outputs = Vec::new();
        for state in snapshot.iter() {
            let avatar = state.identity.id.key;
            let Some(avatar_outputs) = self.avatars.get_mut(avatar) else { continue };
            state.prefetch();
            if avatar_outputs.model_swaps != state.identity.model_swaps {
                *avatar_outputs = AvatarOutputs { model_swaps: state.identity.model_swaps, ..AvatarOutputs::default() };
            }
            for (level, output) in avatar_outputs.outputs.iter_mut().enumerate() {
                let is_showing =
                    |tier: AvatarLodTier| state.weight(tier) > 0.0 && state.model().mesh_level(tier) == level;
                if !state.is_posed() || !MESH_TIERS.into_iter().any(is_showing) {
                    *output = None;
                } else if let Some(output) = output {
                    self.targets.push(SkinTarget { avatar, level, mesh: output.mesh, output: output.memory.address() });
                } else if avatar_outputs.failures[level].is_none() {
                    missing_outputs.push((state, level));
                }
            }
        }
        missing_outputs
    }

    /// Allocates an output for each of these avatars and levels, and adds it to the targets.
    fn add_outputs(&mut self, missing_outputs: &[(&AvatarState, usize)], events: &mut Events) -> Result<()> {
        let mut demand =
            self.skinner.memory.demand(missing_outputs.iter().map(|(state, level)| state.model().gpu_mesh(*level)));
        for &(state, level) in missing_outputs {
            let avatar = state.identity.id.key;
            match self.skinner.memory.add_output(&state.model().gpu_mesh(level), &mut demand) {
                Ok((mesh, memory)) => {
                    self.targets.push(SkinTarget { avatar, level, mesh, output: memory.address() });
                    self.avatars[avatar].outputs[level] = Some(SkinOutput { memory, mesh, read: None });
                }
                Err(cause) => {
                    // A lost device is no fault of this avatar's.
                    self.device().ensure_not_lost()?;
                    self.fall_back_to_cpu(state, level, cause, events);
                }
            }
        }
        Ok(())
    }

    fn fall_back_to_cpu(&mut self, state: &AvatarState, level: usize, cause: Error, events: &mut Events) {
        let avatar_outputs = &mut self.avatars[state.identity.id.key];
        avatar_outputs.outputs[level] = None;
        avatar_outputs.failures[level] = Some(Box::new(cause.clone()));
        events.warn(Warning::SkinnedOnCpu(state.identity.id, cause));
    }

    fn output(&self, state: &AvatarState, level: usize) -> Result<&SkinOutput> {
        let avatar_outputs = self.avatars.get(state.identity.id.key).ok_or_else(not_skinned_error)?;
        avatar_outputs.outputs[level].as_ref().ok_or_else(|| match &avatar_outputs.failures[level] {
            Some(cause) => error!(Gpu, "this avatar is skinned on the CPU, because {cause}"),
            None => not_skinned_error(),
        })
    }

    pub fn vertices(&self, state: &AvatarState, level: usize) -> Result<wgpu::BufferSlice<'_>> {
        Ok(self.output(state, level)?.memory.slice())
    }

    /// Starts to copy an output back from the device. `spare` is a finished copy whose buffer can be reused.
    fn start_read(
        &self,
        state: &AvatarState,
        level: usize,
        frame: u64,
        spare: Option<ReadBack>,
    ) -> Result<PendingRead> {
        let copy = ReadBack::start(self.device(), &self.output(state, level)?.memory, spare)?;
        Ok(PendingRead { copy, frame, shown_vertex_ranges: state.shown_vertex_ranges(level).collect() })
    }

    /// Writes the vertices of `read` into `out`, and returns true. Returns false if they have not arrived, unless
    /// `should_wait`. The caller has checked `out` against `layout`.
    fn finish_read(
        &self,
        read: &PendingRead,
        vertex_count: u32,
        should_wait: bool,
        layout: &VertexLayout,
        out: &mut [u8],
    ) -> Result<bool> {
        let gpu_layout = self.skinner.memory.format.vertex_layout(vertex_count);
        let convert = |bytes: &[u8]| {
            for range in &read.shown_vertex_ranges {
                layout.copy_from(&gpu_layout, bytes, span(range), out);
            }
        };
        Ok(read.copy.finish(self.device(), should_wait, convert)?.is_some())
    }

    /// Reads an output back into `out`, and waits for the device to do so.
    pub fn read(&self, state: &AvatarState, level: usize, layout: &VertexLayout, out: &mut [u8]) -> Result<()> {
        let vertex_count = state.model().gpu_mesh(level).vertex_count();
        let read = self.start_read(state, level, 0, None)?;
        self.finish_read(&read, vertex_count, true, layout, out).map(drop)
    }

    /// Writes the pending read into `out` if it has arrived, and starts the next. Returns how many updates before
    /// `frame` the written vertices are from, or `None` if nothing was written.
    pub fn poll(
        &mut self,
        state: &AvatarState,
        level: usize,
        frame: u64,
        layout: &VertexLayout,
        out: &mut [u8],
    ) -> Result<Option<u32>> {
        let vertex_count = state.model().gpu_mesh(level).vertex_count();
        let (next, age) = match self.pending_read(state, level)?.take() {
            None => (self.start_read(state, level, frame, None)?, None),
            Some(read) if self.finish_read(&read, vertex_count, false, layout, out)? => {
                let age = (frame - read.frame) as u32;
                (self.start_read(state, level, frame, Some(read.copy))?, Some(age))
            }
            Some(waiting) => (waiting, None),
        };
        *self.pending_read(state, level)? = Some(next);
        Ok(age)
    }

    fn pending_read(&mut self, state: &AvatarState, level: usize) -> Result<&mut Option<PendingRead>> {
        let avatar_outputs = self.avatars.get_mut(state.identity.id.key).ok_or_else(not_skinned_error)?;
        let output = avatar_outputs.outputs[level].as_mut();
        Ok(&mut output.ok_or_else(not_skinned_error)?.read)
    }
}
