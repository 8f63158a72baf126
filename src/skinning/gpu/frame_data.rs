//! Writes a plan's data, in the layout that `shaders/skin.wgsl` describes: for each dispatch, the batches' records, the
//! avatars' records, and then each avatar's pose.
//!
//! Poses are nearly all of it. They are written in rising order, since the memory may be across a bus.

use super::plan::{AVATAR_VEC4S, BATCH_VEC4S, Entry};
use super::{Job, Planner, UploadMemory, VEC4};
use crate::workers::Workers;

/// The shader's constants of the same names.
const NO_MORPHS: u32 = u32::MAX;
const PLANAR: u32 = 1;
const PACKED: u32 = 2;

/// How many poses a thread writes at a time.
const POSES_PER_TASK: usize = 32;
/// Less data than this is written sooner than other threads would wake.
const SHARED_BYTES: usize = 1 << 20;

impl Planner {
    /// Fills [`Self::data_size`] bytes. `job` is the function that the plan was made with.
    pub fn write_data<'a>(
        &mut self,
        job: &(impl Fn(usize) -> Option<Job<'a>> + Sync),
        mut out: UploadMemory<'_>,
        workers: &Workers,
    ) {
        self.write_records(job, &mut out);
        let parts = self.entries.chunks(POSES_PER_TASK).map(move |entries| {
            let end = entries.last().map_or(0, |last| last.pose_offset + VEC4 * last.pose.total());
            (entries, out.take_until(end))
        });
        let alone = Workers::default();
        let workers = if self.data_size() < SHARED_BYTES { &alone } else { workers };
        workers.for_each(parts, |(entries, mut out)| write_poses(entries, job, &mut out));
    }

    fn write_records<'a>(&mut self, job: &impl Fn(usize) -> Option<Job<'a>>, out: &mut UploadMemory<'_>) {
        let format = if self.format.planar { PLANAR } else { 0 } | if self.format.packed { PACKED } else { 0 };
        let staged_offset = self.staged_offset();
        for dispatch in &self.dispatches {
            let first_staged = ((staged_offset - dispatch.data.start) / VEC4 as u64) as u32;
            let byte_of = |vec4: usize| dispatch.data.start as usize + VEC4 * vec4;
            let entries = &mut self.entries[dispatch.entries.clone()];
            let first_avatar = BATCH_VEC4S * dispatch.groups[1] as usize;

            let mut next_batch = 0;
            for (index, entry) in entries.iter().enumerate().filter(|(_, entry)| entry.group_size > 0) {
                let Some(leader) = job(entry.job) else { continue };
                let avatar = (first_avatar + AVATAR_VEC4S * index) as u32;
                let mesh = [entry.mesh.first_vec4(), leader.mesh.padded_count(), leader.mesh.fingerprint(), format];
                for batch in leader.batches(&self.config) {
                    out.write(byte_of(next_batch), &[[batch.start, batch.end, avatar, entry.group_size as u32], mesh]);
                    next_batch += BATCH_VEC4S;
                }
            }

            let mut next_pose = first_avatar + AVATAR_VEC4S * entries.len();
            for (index, entry) in entries.iter_mut().enumerate() {
                let morphs = if entry.pose.weights > 0 { (next_pose + entry.pose.palette) as u32 } else { NO_MORPHS };
                let palette = entry.staged_palette.map_or(next_pose as u32, |staged| first_staged + staged);
                let record = [palette, morphs, entry.output.first_vec4(), entry.flags];
                out.write(byte_of(first_avatar + AVATAR_VEC4S * index), &record);
                entry.pose_offset = byte_of(next_pose);
                next_pose += entry.pose.total();
            }
        }
    }
}

fn write_poses<'a>(entries: &[Entry], job: &impl Fn(usize) -> Option<Job<'a>>, out: &mut UploadMemory<'_>) {
    let entries = entries.iter().filter(|entry| entry.pose.total() > 0);
    let mut jobs = entries.filter_map(|entry| Some((entry, job(entry.job)?))).peekable();
    while let Some((entry, job)) = jobs.next() {
        if entry.pose.palette > 0 {
            let next_palette = jobs.peek().map(|(_, next)| next.deformation.palette.entries());
            let palette = job.deformation.palette.entries();
            out.gather(entry.pose_offset, palette, &job.mesh.skin.used_joints, next_palette);
        }
        if entry.pose.weights > 0 {
            let bits_offset = entry.pose_offset + VEC4 * entry.pose.palette;
            out.write(bits_offset, &job.deformation.morphs.active);
            out.write(bits_offset + VEC4 * entry.pose.active_bits, &job.deformation.morphs.weights);
        }
    }
}
