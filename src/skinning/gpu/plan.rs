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

impl Entry {
    fn data_bytes(&self) -> u64 {
        (VEC4 * (AVATAR_VEC4S + self.pose.total())) as u64
    }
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
    let sizes = [("the mesh needs", mesh.size()), ("the vertices need", format.layout(mesh.vertex_count()).size)];
    for (subject, size) in sizes {
        ensure!(
            size as u64 <= max_bytes,
            LimitExceeded,
            "{subject} {} bytes, more than the device can bind, which is {}",
            Grouped(size as u64),
            Grouped(max_bytes)
        );
    }
    Ok(())
}

impl Planner {
    /// `max_bytes` is the most that the device can bind.
    pub fn new(config: GpuSkinningConfig, format: GpuFormat, max_bytes: u64) -> Result<Self> {
        config.validate()?;
        ensure!(
            max_bytes >= *BINDING_BYTES.start(),
            InvalidArgument,
            "a binding of {max_bytes} bytes is too small; 1 MiB is the least"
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

    /// Plans `count` jobs, less those that are `None`. One that passes a limit goes to the failures.
    ///
    /// # Errors
    /// Two outputs overlap.
    pub fn plan<'a>(&mut self, count: usize, job: &impl Fn(usize) -> Option<Job<'a>>) -> Result<()> {
        self.entries.clear();
        self.dispatches.clear();
        self.failures.clear();
        for index in 0..count {
            match job(index).map(|job| self.entry(index, &job)) {
                Some(Ok(entry)) => self.entries.extend(entry),
                Some(Err(error)) => self.failures.push(GpuFailure { target: index, error }),
                None => {}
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

    /// `None` if no vertex is shown.
    fn entry(&self, index: usize, job: &Job<'_>) -> Result<Option<Entry>> {
        self.config.admit_joints(job.mesh.joints)?;
        admit(&job.mesh, self.format, self.max_bytes)?;
        let is_dual = job.deformation.palette.method() == SkinningMethod::DualQuaternion;
        let entry = Entry {
            job: index,
            flags: if is_dual { DUAL } else { 0 },
            output: self.region(job.output, self.format.layout(job.mesh.vertex_count()).size)?,
            mesh: self.region(job.mesh_address, job.mesh.size())?,
            pose: job.pose_size(),
            group_size: 0,
            pose_offset: 0,
            stamp: job.stamp,
            is_forced: job.is_forced,
            skin: std::ptr::from_ref(job.mesh.skin).addr(),
            shows_all: !job.shown.contains(&false),
        };
        let batches = job.batches(&self.config).count();
        ensure!(
            batches <= MAX_WORKGROUPS as usize && batch_bytes(batches) + entry.data_bytes() <= self.max_bytes,
            LimitExceeded,
            "the avatar needs more than a dispatch can hold; make batches larger"
        );
        Ok((batches > 0).then_some(entry))
    }

    /// Its window is the most coarsely aligned one that holds it.
    fn region(&self, start: GpuAddress, size: usize) -> Result<Region> {
        let offset = start.offset;
        ensure!(
            offset.is_multiple_of(VEC4 as u64) && offset < MAX_OFFSET,
            InvalidArgument,
            "the offset {offset} is huge, or no multiple of 16"
        );
        let bytes = GpuBinding { start, size: size as u64 };
        let window = |step: u64| offset - offset % step;
        let steps = [self.max_bytes, self.max_bytes / 2, ALIGNMENT];
        let offset = steps.into_iter().map(window).find(|window| bytes.end() - window <= self.max_bytes);
        let window = offset.map(|offset| GpuAddress { offset, ..start }).ok_or_else(|| {
            error!(LimitExceeded, "{} bytes can be bound only from a multiple of 256", Grouped(bytes.size))
        })?;
        Ok(Region { bytes, window })
    }

    /// Notes what each output will hold, and keeps the entries for which that is something new. They are by output.
    fn drop_unchanged(&mut self) {
        self.planned.clear();
        let mut committed = self.committed.iter().peekable();
        self.entries.retain_mut(|entry| {
            let output = entry.output.bytes.start;
            while committed.next_if(|held| held.output < output).is_some() {}
            let known = committed.next_if(|held| held.output == output && !entry.is_forced);
            let (held, flags) = Held::after(known, output, entry.stamp, self.format.previous_positions);
            self.planned.push(held);
            entry.flags |= flags.unwrap_or(0);
            flags.is_some()
        });
    }

    /// Puts the entries from `first` on that can share batches into a dispatch, and returns how many they are.
    fn add_group<'a>(&mut self, first: usize, leader: &Job<'a>, job: &impl Fn(usize) -> Option<Job<'a>>) -> usize {
        let lead = self.entries[first];
        let batches = leader.batches(&self.config).count() as u32;
        let widest = leader.batches(&self.config).map(|batch| batch.len() as u32).max().unwrap_or(0);

        let shows_the_same = |entry: &Entry| {
            (entry.shows_all && lead.shows_all) || job(entry.job).is_some_and(|other| other.shown == leader.shown)
        };
        let mut bytes = batch_bytes(batches as usize) + lead.data_bytes();
        let mut end = first + 1;
        for entry in self.entries[end..].iter().take(INSTANCES_PER_BATCH - 1) {
            let is_alike = entry.output.window == lead.output.window
                && entry.mesh.bytes.start == lead.mesh.bytes.start
                && entry.skin == lead.skin;
            if !is_alike || !shows_the_same(entry) || bytes + entry.data_bytes() > self.max_bytes {
                break;
            }
            bytes += entry.data_bytes();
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
