//! Which of a world's avatars are on its own device.

use slotmap::{DefaultKey, SecondaryMap};

use super::config::WorldConfig;
use super::results::snapshot::Snapshot;
use super::results::state::AvatarState;
use crate::error::{Error, Result, error};
use crate::lod::AvatarLodTier;
use crate::skinning::VertexLayout;
use crate::skinning::gpu::Place;
use crate::skinning::gpu::own::{Allocation, GpuDevice, OwnSkinner, ReadBack};
use crate::workers::Workers;

struct Output {
    allocation: Allocation,
    mesh: Place,
    /// The avatar's count of model changes when it was made.
    swaps: u32,
    /// With the update that it is of.
    read: Option<(ReadBack, u64)>,
}

pub(super) struct GpuCrowd {
    skinner: OwnSkinner,
    /// For each skin that the published state shows.
    outputs: SecondaryMap<DefaultKey, [Option<Output>; 2]>,
    /// Room for a frame's avatars, each with the index of a skin, its mesh and its output.
    jobs: Vec<(DefaultKey, usize, Place, Place)>,
}

pub(super) fn unskinned() -> Error {
    error!(Gpu, "the GPU has not skinned this mesh: the world has none, or the tier is not showing")
}

impl GpuCrowd {
    pub fn new(config: &WorldConfig) -> Result<Self> {
        Ok(Self {
            skinner: OwnSkinner::new(config.skinning, config.gpu_format)?,
            outputs: SecondaryMap::new(),
            jobs: Vec::new(),
        })
    }

    pub fn adapter(&self) -> &str {
        &self.skinner.gpu.name
    }

    pub fn add(&mut self, avatar: DefaultKey) {
        self.outputs.insert(avatar, [None, None]);
    }

    pub fn remove(&mut self, avatar: DefaultKey) {
        let outputs = self.outputs.remove(avatar).into_iter().flatten().flatten();
        outputs.for_each(|output| self.skinner.remove_output(output.allocation));
    }

    /// Skins the avatars that have changed, in one submit. With `passes`, it skins them all so many times.
    pub fn skin(&mut self, snapshot: &Snapshot, passes: Option<u32>, workers: &Workers) -> Result<()> {
        self.jobs.clear();
        let mut new = Vec::new();
        for state in snapshot.iter() {
            for (level, slot) in self.outputs.get_mut(state.identity.id.key).into_iter().flatten().enumerate() {
                let shows = |&tier: &AvatarLodTier| state.weight(tier) > 0.0 && state.model().level(tier) == level;
                let is_shown = state.is_posed() && AvatarLodTier::ALL[..2].iter().any(shows);
                if let Some(old) = slot.take_if(|output| !is_shown || output.swaps != state.identity.model_swaps) {
                    self.skinner.remove_output(old.allocation);
                }
                match slot {
                    Some(output) => {
                        self.jobs.push((state.identity.id.key, level, output.mesh, output.allocation.place()))
                    }
                    None => new.extend(is_shown.then_some((state, level))),
                }
            }
        }
        self.skinner.expect(new.iter().map(|(state, level)| state.model().gpu_mesh(*level)));
        for (state, level) in new {
            let mesh = state.model().gpu_mesh(level);
            let (allocation, mesh) = (self.skinner.add_output(&mesh)?, self.skinner.place(&mesh)?);
            self.jobs.push((state.identity.id.key, level, mesh, allocation.place()));
            self.outputs[state.identity.id.key][level] =
                Some(Output { allocation, mesh, swaps: state.identity.model_swaps, read: None });
        }
        let job = |&(key, level, mesh, output): &_| {
            snapshot.gpu_job(snapshot.find(key)?, level, mesh, output, passes.is_some())
        };
        let jobs: Vec<_> = self.jobs.iter().filter_map(job).collect();
        self.skinner.submit(&jobs, passes.unwrap_or(1), workers)
    }

    fn output(&self, state: &AvatarState, level: usize) -> Result<&Output> {
        self.outputs.get(state.identity.id.key).and_then(|outputs| outputs[level].as_ref()).ok_or_else(unskinned)
    }

    fn start_read(&self, state: &AvatarState, level: usize, spare: Option<ReadBack>) -> Result<ReadBack> {
        let count = state.model().gpu_mesh(level).vertex_count();
        self.skinner.start_read(&self.output(state, level)?.allocation, count, state.runs(level).collect(), spare)
    }

    pub fn read(&self, state: &AvatarState, level: usize, layout: &VertexLayout, out: &mut [u8]) -> Result<()> {
        self.skinner.finish_read(&self.start_read(state, level, None)?, true, layout, out).map(drop)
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
        let pending =
            self.outputs.get_mut(state.identity.id.key).and_then(|outputs| outputs[level].as_mut()?.read.take());
        let (read, age) = match pending {
            None => ((self.start_read(state, level, None)?, frame), None),
            Some((read, asked)) if self.skinner.finish_read(&read, false, layout, out)? => {
                ((self.start_read(state, level, Some(read))?, frame), Some((frame - asked) as u32))
            }
            Some(waiting) => (waiting, None),
        };
        self.outputs[state.identity.id.key][level].as_mut().ok_or_else(unskinned)?.read = Some(read);
        Ok(age)
    }

    pub fn device(&self) -> &GpuDevice {
        &self.skinner.gpu
    }

    pub fn vertices(&self, state: &AvatarState, level: usize) -> Result<wgpu::BufferSlice<'_>> {
        Ok(self.skinner.slice(&self.output(state, level)?.allocation))
    }
}
