//! Which of a world's avatars are on the library's own device.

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
use crate::skinning::gpu::own::{DeviceMemory, GpuDevice, OutputMemory, OwnSkinner, ReadBack};
use crate::skinning::gpu::{GpuAddress, Job, PaletteStaging};
use crate::workers::Workers;

/// The tiers that have a mesh.
const MESH_TIERS: [AvatarLodTier; 2] = [AvatarLodTier::FullMesh, AvatarLodTier::Simplified];

/// Where one skin of one avatar is on the device.
struct Output {
    memory: OutputMemory,
    mesh: GpuAddress,
    read: Option<PendingRead>,
}

struct PendingRead {
    copy: ReadBack,
    /// The update that it is of, and the vertices that were shown then.
    frame: u64,
    runs: Vec<std::ops::Range<u32>>,
}

#[derive(Default)]
struct AvatarOutputs {
    /// The avatar's count of model changes when these were made.
    model_swaps: u32,
    /// For each skin that the published state shows.
    outputs: [Option<Output>; 2],
    /// For each skin that the device could not take. It stays on the CPU until the avatar's model is set again.
    failures: [Option<Box<Error>>; 2],
}

/// A skin of an avatar that the frame has a job for.
#[derive(Clone, Copy)]
struct Shown {
    avatar: DefaultKey,
    level: usize,
    mesh: GpuAddress,
    output: GpuAddress,
}

pub(super) struct GpuCrowd {
    skinner: OwnSkinner,
    avatars: SecondaryMap<DefaultKey, AvatarOutputs>,
    /// Room for a frame's list.
    shown: Vec<Shown>,
}

/// A world's memory on the device, for as long as the world uses that.
#[derive(Clone, Debug, Default)]
pub(super) struct GpuLink(Weak<DeviceMemory>);

impl GpuLink {
    pub fn upload(&self, model: &Model) -> Result<()> {
        let memory = self.0.upgrade().ok_or_else(|| error!(Gpu, "the world has no GPU to upload to"))?;
        let mut output_bytes = 0;
        let uploaded = model.for_each_gpu_mesh(|mesh| memory.upload_ahead(mesh).map(|bytes| output_bytes += bytes));
        // An avatar shows both tiers while it fades.
        uploaded.and(memory.reserve_output(output_bytes))
    }
}

pub(super) fn unskinned() -> Error {
    error!(Gpu, "the GPU has not skinned this mesh: the world has none, or the tier is not showing")
}

impl GpuCrowd {
    pub fn new(config: &WorldConfig) -> Result<Self> {
        Ok(Self {
            skinner: OwnSkinner::new(config.skinning, config.gpu_format)?,
            avatars: SecondaryMap::new(),
            shown: Vec::new(),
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

    /// Skins the avatars that have changed, in one submit. With `passes`, it skins them all so many times.
    ///
    /// # Errors
    /// The device as a whole has failed. What fails for one avatar is a warning.
    pub fn skin(
        &mut self,
        snapshot: &Snapshot,
        passes: Option<u32>,
        workers: &Workers,
        events: &mut Events,
    ) -> Result<()> {
        let new = self.list_shown(snapshot);
        self.add_outputs(&new, events)?;
        let shown = &self.shown;
        let has_staged_palettes = self.skinner.has_staged_palettes();
        let job = |index: usize| {
            let Shown { avatar, level, mesh, output } = shown[index];
            let state = snapshot.find(avatar)?;
            let staged_palette = snapshot.staged_palette(state, level).filter(|_| has_staged_palettes);
            Some(Job { staged_palette, ..snapshot.gpu_job(state, level, mesh, output, passes.is_some())? })
        };
        let failures = self.skinner.submit(shown.len(), &job, passes.unwrap_or(1), workers)?.to_vec();
        for failure in failures {
            let Shown { avatar, level, .. } = self.shown[failure.target];
            if let Some(state) = snapshot.find(avatar) {
                self.fall_back(state, level, failure.error, events);
            }
        }
        Ok(())
    }

    /// Lists the skins that are showing, and frees the outputs of the others. Returns those that have no output yet.
    fn list_shown<'a>(&mut self, snapshot: &'a Snapshot) -> Vec<(&'a AvatarState, usize)> {
        self.shown.clear();
        let mut new = Vec::new();
        for state in snapshot.iter() {
            let avatar = state.identity.id.key;
            let Some(known) = self.avatars.get_mut(avatar) else { continue };
            state.prefetch();
            if known.model_swaps != state.identity.model_swaps {
                *known = AvatarOutputs { model_swaps: state.identity.model_swaps, ..AvatarOutputs::default() };
            }
            for (level, output) in known.outputs.iter_mut().enumerate() {
                let shows = |tier: AvatarLodTier| state.weight(tier) > 0.0 && state.model().level(tier) == level;
                if !state.is_posed() || !MESH_TIERS.into_iter().any(shows) {
                    *output = None;
                } else if let Some(output) = output {
                    self.shown.push(Shown { avatar, level, mesh: output.mesh, output: output.memory.address() });
                } else if known.failures[level].is_none() {
                    new.push((state, level));
                }
            }
        }
        new
    }

    fn add_outputs(&mut self, new: &[(&AvatarState, usize)], events: &mut Events) -> Result<()> {
        let mut demand = self.skinner.memory.demand(new.iter().map(|(state, level)| state.model().gpu_mesh(*level)));
        for &(state, level) in new {
            let avatar = state.identity.id.key;
            match self.skinner.memory.add_output(&state.model().gpu_mesh(level), &mut demand) {
                Ok((mesh, memory)) => {
                    self.shown.push(Shown { avatar, level, mesh, output: memory.address() });
                    self.avatars[avatar].outputs[level] = Some(Output { memory, mesh, read: None });
                }
                Err(cause) => {
                    // A lost device is no fault of this avatar's.
                    self.device().check()?;
                    self.fall_back(state, level, cause, events);
                }
            }
        }
        Ok(())
    }

    fn fall_back(&mut self, state: &AvatarState, level: usize, cause: Error, events: &mut Events) {
        let known = &mut self.avatars[state.identity.id.key];
        known.outputs[level] = None;
        known.failures[level] = Some(Box::new(cause.clone()));
        events.warn(Warning::SkinnedOnCpu(state.identity.id, cause));
    }

    fn output(&self, state: &AvatarState, level: usize) -> Result<&Output> {
        let known = self.avatars.get(state.identity.id.key).ok_or_else(unskinned)?;
        known.outputs[level].as_ref().ok_or_else(|| match &known.failures[level] {
            Some(cause) => error!(Gpu, "this avatar is skinned on the CPU, because {cause}"),
            None => unskinned(),
        })
    }

    pub fn vertices(&self, state: &AvatarState, level: usize) -> Result<wgpu::BufferSlice<'_>> {
        Ok(self.output(state, level)?.memory.slice())
    }

    fn start_read(
        &self,
        state: &AvatarState,
        level: usize,
        frame: u64,
        spare: Option<ReadBack>,
    ) -> Result<PendingRead> {
        let copy = ReadBack::start(self.device(), &self.output(state, level)?.memory, spare)?;
        Ok(PendingRead { copy, frame, runs: state.runs(level).collect() })
    }

    /// Writes the vertices into a checked buffer, if they have arrived or it `waits`, and returns whether it did.
    fn finish_read(
        &self,
        read: &PendingRead,
        vertex_count: u32,
        waits: bool,
        layout: &VertexLayout,
        out: &mut [u8],
    ) -> Result<bool> {
        let written = self.skinner.memory.format.vertex_layout(vertex_count);
        let convert = |bytes: &[u8]| read.runs.iter().for_each(|run| layout.copy_from(&written, bytes, span(run), out));
        Ok(read.copy.finish(self.device(), waits, convert)?.is_some())
    }

    pub fn read(&self, state: &AvatarState, level: usize, layout: &VertexLayout, out: &mut [u8]) -> Result<()> {
        let vertex_count = state.model().gpu_mesh(level).vertex_count();
        self.finish_read(&self.start_read(state, level, 0, None)?, vertex_count, true, layout, out).map(drop)
    }

    /// Returns the age of what it wrote, as of the update `frame`.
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
        let output = self.avatars.get_mut(state.identity.id.key).and_then(|known| known.outputs[level].as_mut());
        Ok(&mut output.ok_or_else(unskinned)?.read)
    }
}
