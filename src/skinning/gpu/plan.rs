//! A crowd's skinning as a few dispatches. It needs no device.
//!
//! Each job that has changed becomes an entry. Entries are sorted by the buffers that they need bound, and then by mesh.
//! Neighbours that show the same vertices of one mesh form a group, for which the shader reads each vertex once. Groups
//! join the last dispatch until it is full or needs other bindings.

use super::history::Held;
use super::job::PoseSize;
use super::{
    ALIGNMENT, BINDING_BYTES, GpuAddress, GpuBinding, GpuDispatch, GpuFailure, GpuFormat, GpuMesh, Job, Stamp, VEC4,
};
use crate::error::{Grouped, Result, ensure, error};
use crate::skinning::dispatch::MAX_WORKGROUPS;
use crate::skinning::{GpuSkinningConfig, SkinningMethod};

/// The most avatars that share one reading of a mesh.
const INSTANCES_PER_BATCH: usize = 10;
/// The vec4s of a batch's record, and of an avatar's.
pub(super) const BATCH_VEC4S: usize = 2;
pub(super) const AVATAR_VEC4S: usize = 1;
/// The shader's flag for dual quaternions.
const DUAL: u32 = 1;
/// No buffer is this large, so a greater offset is a mistake, and could overflow.
const MAX_OFFSET: u64 = 1 << 48;

/// Bytes of a buffer that a job uses.
#[derive(Clone, Copy, Debug)]
pub(super) struct Region {
    pub bytes: GpuBinding,
    /// The start of the binding that holds them. Regions that are near each other share one.
    pub window: GpuAddress,
}

impl Region {
    /// Where the shader finds it.
    pub fn first_vec4(&self) -> u32 {
        ((self.bytes.start.offset - self.window.offset) / VEC4 as u64) as u32
    }
}

/// What is needed of a job after the first look at it, since a crowd's jobs are not in the cache.
#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    pub job: usize,
    pub flags: u32,
    pub output: Region,
    pub mesh: Region,
    pub pose: PoseSize,
    pub staged_palette: Option<u32>,
    /// If it is the first of a group, how many that has. Otherwise 0.
    pub group_size: usize,
    /// Its pose's first byte in the plan's data, once the records are written.
    pub pose_offset: usize,
    stamp: Stamp,
    is_forced: bool,
    /// The address of its skin, and whether all its meshes are on.
    skin: usize,
    shows_all: bool,
}

/// It remembers what the last committed plan left in each output, and leaves out what would not change.
pub(crate) struct Planner {
    pub(super) config: GpuSkinningConfig,
    pub format: GpuFormat,
    max_bytes: u64,
    /// Both by output.
    committed: Vec<Held>,
    planned: Vec<Held>,
    pub(super) entries: Vec<Entry>,
    pub dispatches: Vec<GpuDispatch>,
    /// The jobs that the last plan could not take, by rising index.
    pub failures: Vec<GpuFailure>,
}

/// Refuses a mesh that a device with this limit cannot bind, or whose output it cannot.
pub(super) fn admit(mesh: &GpuMesh<'_>, format: GpuFormat, max_bytes: u64) -> Result<()> {
    admit_size("mesh", mesh.size() as u64, max_bytes)?;
    admit_size("output", format.output_size(mesh.vertex_count()) as u64, max_bytes)
}

fn admit_size(name: &str, size: u64, max_bytes: u64) -> Result<()> {
    ensure!(
        size <= max_bytes,
        LimitExceeded,
        "the {name} needs {} bytes, more than the device can bind, which is {}",
        Grouped(size),
        Grouped(max_bytes)
    );
    Ok(())
}

/// What follows from a job's mesh, and which of its parts are on. A crowd has few, so the last one is kept.
#[derive(Clone, Copy)]
struct MeshCosts {
    /// The address of the skin.
    skin: usize,
    shows_all: bool,
    mesh_bytes: u64,
    output_bytes: u64,
    batches: usize,
}

impl Planner {
    /// `max_bytes` is the most that the device can bind.
    pub fn new(config: GpuSkinningConfig, format: GpuFormat, max_bytes: u64) -> Result<Self> {
        config.validate()?;
        ensure!(
            max_bytes >= *BINDING_BYTES.start(),
            InvalidArgument,
            "max_binding_bytes is {max_bytes}, which is too small; 1 MiB is the least"
        );
        let max_bytes = max_bytes.min(*BINDING_BYTES.end());
        Ok(Self {
            config,
            format,
            // Windows also start at half of this.
            max_bytes: max_bytes - max_bytes % (2 * ALIGNMENT),
            committed: Vec::new(),
            planned: Vec::new(),
            entries: Vec::new(),
            dispatches: Vec::new(),
            failures: Vec::new(),
        })
    }

    /// The most that a dispatch binds.
    pub fn max_bytes(&self) -> u64 {
        self.max_bytes
    }

    /// The bytes of the last plan's data.
    pub fn data_size(&self) -> usize {
        self.dispatches.last().map_or(0, |last| last.data.end as usize)
    }

    /// Where the staged palettes are taken to start, in the buffer of the last plan's data.
    pub(super) fn staged_offset(&self) -> u64 {
        (self.data_size() as u64).next_multiple_of(ALIGNMENT)
    }

    /// Plans `count` jobs, less those that are `None`. One that passes a limit goes to the failures.
    ///
    /// # Errors
    /// Two outputs overlap.
    pub fn plan<'a>(&mut self, count: usize, job: &impl Fn(usize) -> Option<Job<'a>>) -> Result<()> {
        self.entries.clear();
        self.dispatches.clear();
        self.failures.clear();
        let mut last_costs = None;
        for index in 0..count {
            if let Some(Err(error)) = job(index).as_ref().map(|job| self.add_entry(index, job, &mut last_costs)) {
                self.failures.push(GpuFailure { target: index, error });
            }
        }
        self.entries.sort_unstable_by_key(|entry| entry.output.bytes.start);
        for pair in self.entries.windows(2) {
            let (first, second) = (pair[0].output.bytes, pair[1].output.bytes);
            let is_apart = first.start.buffer != second.start.buffer || first.end() <= second.start.offset;
            ensure!(is_apart, InvalidArgument, "the outputs of targets {} and {} overlap", pair[0].job, pair[1].job);
        }
        self.drop_unchanged();
        // By mesh within a dispatch, so that its wearers form groups, and it stays in the device's cache.
        self.entries.sort_unstable_by_key(|entry| {
            (entry.output.window, entry.mesh.window, entry.mesh.bytes.start.offset, entry.output.bytes.start.offset)
        });
        let mut next = 0;
        while let Some(leader) = self.entries.get(next).and_then(|entry| job(entry.job)) {
            next += self.add_group(next, &leader, job);
        }
        Ok(())
    }

    fn costs(&self, job: &Job<'_>, last: Option<MeshCosts>) -> Result<MeshCosts> {
        let skin = std::ptr::from_ref(job.mesh.skin).addr();
        let shows_all = job.shown.is_none();
        if let Some(last) = last.filter(|last| last.skin == skin && last.shows_all && shows_all) {
            return Ok(last);
        }
        admit(&job.mesh, self.format, self.max_bytes)?;
        Ok(MeshCosts {
            skin,
            shows_all,
            mesh_bytes: job.mesh.size() as u64,
            output_bytes: self.format.output_size(job.mesh.vertex_count()) as u64,
            batches: job.batches(&self.config).count(),
        })
    }

    /// A job that shows no vertex gets none.
    #[inline]
    fn add_entry(&mut self, index: usize, job: &Job<'_>, last_costs: &mut Option<MeshCosts>) -> Result<()> {
        let costs = *last_costs.insert(self.costs(job, *last_costs)?);
        let output = self.region("output", GpuBinding { start: job.output, size: costs.output_bytes })?;
        let mesh = self.region("mesh", GpuBinding { start: job.mesh_address, size: costs.mesh_bytes })?;
        let pose = job.pose_size();
        ensure!(
            costs.batches <= MAX_WORKGROUPS as usize
                && batch_bytes(costs.batches) + avatar_bytes(pose) <= self.max_bytes,
            LimitExceeded,
            "the avatar needs more than a dispatch can hold; make batches larger"
        );
        if costs.batches > 0 {
            let is_dual = job.deformation.palette.method() == SkinningMethod::DualQuaternion;
            self.entries.push(Entry {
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
                skin: costs.skin,
                shows_all: costs.shows_all,
            });
        }
        Ok(())
    }

    /// Its window is the most coarsely aligned one that holds it.
    #[inline]
    fn region(&self, name: &str, bytes: GpuBinding) -> Result<Region> {
        let offset = bytes.start.offset;
        ensure!(
            offset.is_multiple_of(VEC4 as u64),
            InvalidArgument,
            "the {name}'s offset, {offset}, is no multiple of 16"
        );
        ensure!(offset < MAX_OFFSET, InvalidArgument, "the {name}'s offset, {offset}, is past any buffer");
        let holds = |window: &u64| bytes.end() - window <= self.max_bytes;
        let steps = [self.max_bytes, self.max_bytes / 2, ALIGNMENT];
        let window = Some(0).filter(holds).or_else(|| steps.into_iter().map(|step| offset - offset % step).find(holds));
        let offset = window.ok_or_else(|| {
            error!(LimitExceeded, "the {name} is so large that its offset must be a multiple of {ALIGNMENT}")
        })?;
        Ok(Region { bytes, window: GpuAddress { offset, ..bytes.start } })
    }

    /// Notes what each output will hold, and keeps the entries for which that is something new. They are by output.
    fn drop_unchanged(&mut self) {
        self.planned.clear();
        let mut committed = self.committed.as_slice();
        self.entries.retain_mut(|entry| {
            let output = entry.output.bytes.start;
            committed = &committed[committed.iter().take_while(|held| held.output < output).count()..];
            let known = committed.first().filter(|held| held.output == output && !entry.is_forced);
            let (held, flags) = Held::after(known, output, entry.stamp, self.format.previous_positions);
            self.planned.push(held);
            entry.flags |= flags.unwrap_or(0);
            flags.is_some()
        });
    }

    /// Puts the entries from `first` on that can share batches into a dispatch, and returns how many they are.
    fn add_group<'a>(&mut self, first: usize, leader: &Job<'a>, job: &impl Fn(usize) -> Option<Job<'a>>) -> usize {
        let lead = self.entries[first];
        let (mut batches, mut widest) = (0, 0);
        for batch in leader.batches(&self.config) {
            batches += 1;
            widest = widest.max(batch.len() as u32);
        }

        let shows_the_same = |entry: &Entry| {
            (entry.shows_all && lead.shows_all) || job(entry.job).is_some_and(|other| other.shown == leader.shown)
        };
        let mut bytes = batch_bytes(batches as usize) + avatar_bytes(lead.pose);
        let mut end = first + 1;
        for entry in self.entries[end..].iter().take(INSTANCES_PER_BATCH - 1) {
            let is_alike = entry.output.window == lead.output.window
                && entry.mesh.bytes.start == lead.mesh.bytes.start
                && entry.skin == lead.skin;
            if !is_alike || !shows_the_same(entry) || bytes + avatar_bytes(entry.pose) > self.max_bytes {
                break;
            }
            bytes += avatar_bytes(entry.pose);
            end += 1;
        }
        self.entries[first].group_size = end - first;

        let has_room = |last: &mut GpuDispatch| {
            last.output.start == lead.output.window
                && last.meshes.start == lead.mesh.window
                && last.groups[1] + batches <= MAX_WORKGROUPS
                && last.data.end - last.data.start + bytes <= self.max_bytes
        };
        let data_start = (self.data_size() as u64).next_multiple_of(ALIGNMENT);
        let mut dispatch = self.dispatches.pop_if(has_room).unwrap_or(GpuDispatch {
            groups: [0, 0, 1],
            meshes: GpuBinding { start: lead.mesh.window, size: 0 },
            data: data_start..data_start,
            output: GpuBinding { start: lead.output.window, size: 0 },
            entries: first..first,
        });
        let last = &self.entries[end - 1];
        for (binding, region) in [(&mut dispatch.output, last.output), (&mut dispatch.meshes, last.mesh)] {
            binding.size = binding.size.max(region.bytes.end() - binding.start.offset);
        }
        dispatch.groups[0] = dispatch.groups[0].max(widest.div_ceil(self.config.workgroup_size));
        dispatch.groups[1] += batches;
        dispatch.data.end += bytes;
        dispatch.entries.end = end;
        self.dispatches.push(dispatch);
        end - first
    }

    /// Takes it that the last plan has been, or will be, carried out.
    pub fn commit(&mut self) {
        std::mem::swap(&mut self.committed, &mut self.planned);
    }
}

fn batch_bytes(batches: usize) -> u64 {
    (VEC4 * BATCH_VEC4S * batches) as u64
}

/// Of an avatar's record and its pose.
fn avatar_bytes(pose: PoseSize) -> u64 {
    (VEC4 * (AVATAR_VEC4S + pose.total())) as u64
}
