//! Packs a crowd's skinning jobs into a few dispatches. Planning needs no device.
//!
//! 1. Each job whose output would change becomes an *entry*.
//! 2. Entries are sorted by the *windows* that they need bound, and then by mesh. A window is the part of a buffer that
//!    one binding covers, since a buffer may be larger than a device can bind.
//! 3. Neighbouring entries that show the same vertices of one mesh form a *group*. The shader reads each vertex once
//!    for the whole group. A group's vertices are split into *batches*, each one row of workgroups.
//! 4. Groups join the last dispatch until it is full or they need other bindings.

use super::history::OutputContents;
use super::job::PoseSize;
use super::{
    BINDING_ALIGNMENT, BINDING_LIMIT_RANGE, GpuAddress, GpuBinding, GpuDispatch, GpuFailure, GpuFormat, GpuJob,
    GpuMesh, VEC4_BYTES, VertexStamp,
};
use crate::error::{Result, WithCommas, ensure, error};
use crate::skinning::dispatch::MAX_WORKGROUPS;
use crate::skinning::{GpuSkinningConfig, SkinningMethod};

/// The most avatars in a group. A thread reads its vertex once and skins it for each in turn, so larger groups save
/// reads but leave fewer workgroups to run in parallel.
const INSTANCES_PER_BATCH: usize = 10;
/// The size in vec4s of a batch's record in the plan's data.
pub(super) const BATCH_VEC4S: usize = 2;
/// The size in vec4s of an avatar's record.
pub(super) const AVATAR_VEC4S: usize = 1;
/// The shader's flag for dual quaternions.
const DUAL: u32 = 1;
/// No buffer is this large, so a greater offset is a mistake, and arithmetic on it could overflow.
const MAX_OFFSET: u64 = 1 << 48;

/// The bytes of a job's mesh or output, and the window through which the shader reaches them.
#[derive(Clone, Copy, Debug)]
pub(super) struct BoundRegion {
    pub bytes: GpuBinding,
    /// The start of the binding that covers `bytes`. Regions that are near each other share a window.
    pub window: GpuAddress,
}

impl BoundRegion {
    /// The region's offset within its window, in vec4s, which is its index in the shader.
    pub fn first_vec4(&self) -> u32 {
        ((self.bytes.start.offset - self.window.offset) / VEC4_BYTES as u64) as u32
    }
}

/// What planning needs of a job. It is copied out in one pass, because a crowd's jobs are not in the cache.
#[derive(Clone, Copy, Debug)]
pub(super) struct PlanEntry {
    /// The job's index.
    pub job: usize,
    /// The flags of the avatar's record in the shader.
    pub flags: u32,
    pub output: BoundRegion,
    pub mesh: BoundRegion,
    pub pose: PoseSize,
    pub staged_palette: Option<u32>,
    /// For the first entry of a group, the number of entries in the group. For the others, 0.
    pub group_size: usize,
    /// The byte offset of the pose in the plan's data. It is set when the records are written.
    pub pose_offset: usize,
    stamp: VertexStamp,
    is_forced: bool,
    /// The address of the job's `Skin`, which is used only to compare identities.
    skin_address: usize,
    shows_all_meshes: bool,
}

/// Makes plans. It remembers what the last committed plan left in each output, and skips jobs that would change
/// nothing.
pub(crate) struct Planner {
    pub(super) config: GpuSkinningConfig,
    pub format: GpuFormat,
    max_bytes: u64,
    /// What each output holds after the last committed plan, sorted by address.
    committed: Vec<OutputContents>,
    /// What each output will hold if the latest plan is committed, sorted by address.
    planned: Vec<OutputContents>,
    pub(super) entries: Vec<PlanEntry>,
    pub dispatches: Vec<GpuDispatch>,
    /// The jobs that the latest plan could not take, in ascending order of index.
    pub failures: Vec<GpuFailure>,
}

/// Fails if a mesh, or its output in `format`, is larger than `max_bytes`, the most that the device can bind.
pub(super) fn ensure_bindable(mesh: &GpuMesh<'_>, format: GpuFormat, max_bytes: u64) -> Result<()> {
    ensure_size_bindable("mesh", mesh.size() as u64, max_bytes)?;
    ensure_size_bindable("output", format.output_size(mesh.vertex_count()) as u64, max_bytes)
}

fn ensure_size_bindable(name: &str, size: u64, max_bytes: u64) -> Result<()> {
    ensure!(
        size <= max_bytes,
        LimitExceeded,
        "the {name} needs {} bytes, more than the device can bind, which is {}",
        WithCommas(size),
        WithCommas(max_bytes)
    );
    Ok(())
}

/// The sizes that depend only on a job's mesh and on which parts of it are shown. A crowd has few distinct meshes, so
/// the previous job's sizes are often reused.
#[derive(Clone, Copy)]
struct MeshSizes {
    skin_address: usize,
    shows_all_meshes: bool,
    mesh_bytes: u64,
    output_bytes: u64,
    batches: usize,
}

impl Planner {
    /// `max_bytes` is the most that the device can bind.
    pub fn new(config: GpuSkinningConfig, format: GpuFormat, max_bytes: u64) -> Result<Self> {
        config.validate()?;
        ensure!(
            max_bytes >= *BINDING_LIMIT_RANGE.start(),
            InvalidArgument,
            "max_binding_bytes is {max_bytes}, which is too small; 1 MiB is the least"
        );
        let max_bytes = max_bytes.min(*BINDING_LIMIT_RANGE.end());
        Ok(Self {
            config,
            format,
            // Windows start at multiples of half the limit, so that half must be aligned too.
            max_bytes: max_bytes - max_bytes % (2 * BINDING_ALIGNMENT),
            committed: Vec::new(),
            planned: Vec::new(),
            entries: Vec::new(),
            dispatches: Vec::new(),
            failures: Vec::new(),
        })
    }

    /// The largest binding that a dispatch may have, in bytes.
    pub fn max_bytes(&self) -> u64 {
        self.max_bytes
    }

    /// The size in bytes of the latest plan's data.
    pub fn data_size(&self) -> usize {
        self.dispatches.last().map_or(0, |last| last.data.end as usize)
    }

    /// The byte offset at which the staged palettes must be put, in the buffer that holds the latest plan's data.
    pub(super) fn staged_offset(&self) -> u64 {
        (self.data_size() as u64).next_multiple_of(BINDING_ALIGNMENT)
    }

    /// Plans the jobs that `job` returns for the indices below `count`, skipping each `None`. A job that exceeds a
    /// limit or has an invalid address is left out, and listed in `failures`.
    ///
    /// # Errors
    /// Two outputs overlap.
    pub fn plan<'a>(&mut self, count: usize, job: &impl Fn(usize) -> Option<GpuJob<'a>>) -> Result<()> {
        self.entries.clear();
        self.dispatches.clear();
        self.failures.clear();
        let mut last_sizes = None;
        for index in 0..count {
            if let Some(job) = &job(index)
                && let Err(error) = self.add_entry(index, job, &mut last_sizes)
            {
                self.failures.push(GpuFailure { target: index, error });
            }
        }
        self.entries.sort_unstable_by_key(|entry| entry.output.bytes.start);
        self.ensure_outputs_disjoint()?;
        self.remove_unchanged();
        // Within a dispatch, sort by mesh, so that a mesh's avatars form groups and it stays in the device's cache.
        self.entries.sort_unstable_by_key(|entry| {
            (entry.output.window, entry.mesh.window, entry.mesh.bytes.start.offset, entry.output.bytes.start.offset)
        });
        let mut next = 0;
        while let Some(leader) = self.entries.get(next).and_then(|entry| job(entry.job)) {
            next += self.add_group(next, &leader, job);
        }
        Ok(())
    }

    /// The entries must be sorted by output address.
    fn ensure_outputs_disjoint(&self) -> Result<()> {
        for pair in self.entries.windows(2) {
            let (first, second) = (pair[0].output.bytes, pair[1].output.bytes);
            let are_disjoint = first.start.buffer != second.start.buffer || first.end() <= second.start.offset;
            ensure!(
                are_disjoint,
                InvalidArgument,
                "the outputs of targets {} and {} overlap",
                pair[0].job,
                pair[1].job
            );
        }
        Ok(())
    }

    /// Returns `last` if it is for the same mesh, fully shown. Otherwise measures the job's mesh, and fails if the
    /// device cannot bind it.
    fn mesh_sizes(&self, job: &GpuJob<'_>, last: Option<MeshSizes>) -> Result<MeshSizes> {
        let skin_address = std::ptr::from_ref(job.mesh.skin).addr();
        let shows_all_meshes = job.shown.is_none();
        if let Some(last) =
            last.filter(|last| last.skin_address == skin_address && last.shows_all_meshes && shows_all_meshes)
        {
            return Ok(last);
        }
        ensure_bindable(&job.mesh, self.format, self.max_bytes)?;
        Ok(MeshSizes {
            skin_address,
            shows_all_meshes,
            mesh_bytes: job.mesh.size() as u64,
            output_bytes: self.format.output_size(job.mesh.vertex_count()) as u64,
            batches: job.batches(&self.config).count(),
        })
    }

    /// Adds an entry for a job, unless the job shows no vertex.
    #[inline]
    fn add_entry(&mut self, index: usize, job: &GpuJob<'_>, last_sizes: &mut Option<MeshSizes>) -> Result<()> {
        let sizes = self.mesh_sizes(job, *last_sizes)?;
        *last_sizes = Some(sizes);
        let output = self.region("output", GpuBinding { start: job.output, size: sizes.output_bytes })?;
        let mesh = self.region("mesh", GpuBinding { start: job.mesh_address, size: sizes.mesh_bytes })?;
        let pose = job.pose_size();
        ensure!(
            sizes.batches <= MAX_WORKGROUPS as usize
                && batch_bytes(sizes.batches) + avatar_bytes(pose) <= self.max_bytes,
            LimitExceeded,
            "the avatar needs more than a dispatch can hold; make batches larger"
        );
        if sizes.batches > 0 {
            let is_dual = job.deformation.palette.method() == SkinningMethod::DualQuaternion;
            self.entries.push(PlanEntry {
                job: index,
                flags: if is_dual { DUAL } else { 0 },
                output,
                mesh,
                pose,
                staged_palette: job.staged_palette,
                group_size: 0,
                pose_offset: 0,
                stamp: job.stamp,
                is_forced: job.is_forced,
                skin_address: sizes.skin_address,
                shows_all_meshes: sizes.shows_all_meshes,
            });
        }
        Ok(())
    }

    /// Chooses the window for `bytes`, and fails if their offset is unusable. `name` is for the error's message.
    ///
    /// The window is the most coarsely aligned one that covers the bytes, so that as many regions as possible share it.
    #[inline]
    fn region(&self, name: &str, bytes: GpuBinding) -> Result<BoundRegion> {
        let offset = bytes.start.offset;
        ensure!(
            offset.is_multiple_of(VEC4_BYTES as u64),
            InvalidArgument,
            "the {name}'s offset, {offset}, is no multiple of 16"
        );
        ensure!(offset < MAX_OFFSET, InvalidArgument, "the {name}'s offset, {offset}, is past any buffer");
        let fits_in_window = |window: &u64| bytes.end() - window <= self.max_bytes;
        let alignments = [self.max_bytes, self.max_bytes / 2, BINDING_ALIGNMENT];
        let mut candidates = alignments.into_iter().map(|alignment| offset - offset % alignment);
        let window_offset = if fits_in_window(&0) { Some(0) } else { candidates.find(fits_in_window) };
        let window_offset = window_offset.ok_or_else(|| {
            error!(LimitExceeded, "the {name} is so large that its offset must be a multiple of {BINDING_ALIGNMENT}")
        })?;
        Ok(BoundRegion { bytes, window: GpuAddress { offset: window_offset, ..bytes.start } })
    }

    /// Records in `planned` what each output will hold, and removes the entries whose output holds that already. The
    /// entries must be sorted by output address, so that one pass can merge them with `committed`.
    fn remove_unchanged(&mut self) {
        self.planned.clear();
        let mut committed = self.committed.as_slice();
        self.entries.retain_mut(|entry| {
            let output = entry.output.bytes.start;
            let skipped = committed.iter().take_while(|contents| contents.output < output).count();
            committed = &committed[skipped..];
            let before = committed.first().filter(|contents| contents.output == output && !entry.is_forced);
            let (contents, flags) = OutputContents::after(before, output, entry.stamp, self.format.previous_positions);
            self.planned.push(contents);
            entry.flags |= flags.unwrap_or(0);
            flags.is_some()
        });
    }

    /// Forms a group from the entries at `first` and after, and adds it to a dispatch. Returns the number of entries in
    /// the group. `leader` is the job of the entry at `first`.
    fn add_group<'a>(
        &mut self,
        first: usize,
        leader: &GpuJob<'a>,
        job: &impl Fn(usize) -> Option<GpuJob<'a>>,
    ) -> usize {
        let leader_entry = self.entries[first];
        let mut batches = 0;
        let mut max_batch_vertices = 0;
        for batch in leader.batches(&self.config) {
            batches += 1;
            max_batch_vertices = max_batch_vertices.max(batch.len() as u32);
        }

        let shows_same_meshes = |entry: &PlanEntry| {
            (entry.shows_all_meshes && leader_entry.shows_all_meshes)
                || job(entry.job).is_some_and(|other| other.shown == leader.shown)
        };
        let mut bytes = batch_bytes(batches as usize) + avatar_bytes(leader_entry.pose);
        let mut end = first + 1;
        for entry in self.entries[end..].iter().take(INSTANCES_PER_BATCH - 1) {
            let shares_bindings = entry.output.window == leader_entry.output.window
                && entry.mesh.bytes.start == leader_entry.mesh.bytes.start
                && entry.skin_address == leader_entry.skin_address;
            if !shares_bindings || !shows_same_meshes(entry) || bytes + avatar_bytes(entry.pose) > self.max_bytes {
                break;
            }
            bytes += avatar_bytes(entry.pose);
            end += 1;
        }
        self.entries[first].group_size = end - first;

        // Extend the last dispatch if the group fits in it, or else start a new one.
        let can_extend = |last: &mut GpuDispatch| {
            last.output.start == leader_entry.output.window
                && last.meshes.start == leader_entry.mesh.window
                && last.groups[1] + batches <= MAX_WORKGROUPS
                && last.data.end - last.data.start + bytes <= self.max_bytes
        };
        let data_start = (self.data_size() as u64).next_multiple_of(BINDING_ALIGNMENT);
        let mut dispatch = self.dispatches.pop_if(can_extend).unwrap_or(GpuDispatch {
            groups: [0, 0, 1],
            meshes: GpuBinding { start: leader_entry.mesh.window, size: 0 },
            data: data_start..data_start,
            output: GpuBinding { start: leader_entry.output.window, size: 0 },
            entries: first..first,
        });
        // The entries ascend by offset, so the last one's regions reach furthest.
        let last = &self.entries[end - 1];
        for (binding, region) in [(&mut dispatch.output, last.output), (&mut dispatch.meshes, last.mesh)] {
            binding.size = binding.size.max(region.bytes.end() - binding.start.offset);
        }
        dispatch.groups[0] = dispatch.groups[0].max(max_batch_vertices.div_ceil(self.config.workgroup_size));
        dispatch.groups[1] += batches;
        dispatch.data.end += bytes;
        dispatch.entries.end = end;
        self.dispatches.push(dispatch);
        end - first
    }

    /// Records that the latest plan has been, or will be, executed. Later plans skip the outputs that it left up to
    /// date.
    pub fn commit(&mut self) {
        std::mem::swap(&mut self.committed, &mut self.planned);
    }
}

/// The size of the records of `batches` batches.
fn batch_bytes(batches: usize) -> u64 {
    (VEC4_BYTES * BATCH_VEC4S * batches) as u64
}

/// The size of one avatar's record and its pose.
fn avatar_bytes(pose: PoseSize) -> u64 {
    (VEC4_BYTES * (AVATAR_VEC4S + pose.total())) as u64
}
