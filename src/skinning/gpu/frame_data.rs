//! Writes a plan's data for the shader's `frame` buffer, in the layout that `shaders/skin.wgsl` describes. Each
//! dispatch has its batches' records, then its avatars' records, and then each avatar's pose.
//!
//! Poses are nearly all of the data. They are written in ascending order of address, since the memory may be across a
//! bus.

use super::plan::{AVATAR_VEC4S, BATCH_VEC4S, PlanEntry};
use super::{GpuJob, Planner, UploadMemory, VEC4_BYTES};
use crate::workers::Workers;

// These match the shader's constants of the same names.
const NO_MORPHS: u32 = u32::MAX;
const PLANAR: u32 = 1;
const PACKED: u32 = 2;

/// The poses that a thread takes at a time, so that it does not take the shared lock for each one.
const POSES_PER_TASK: usize = 32;
/// Less data than this is written on the calling thread, which finishes before other threads would wake.
const MIN_PARALLEL_BYTES: usize = 1 << 20;

impl Planner {
    /// Writes the latest plan's data to the first [`Self::data_size`] bytes of `out`. `job` must be the function that
    /// the plan was made with.
    pub fn write_data<'a>(
        &mut self,
        job: &(impl Fn(usize) -> Option<GpuJob<'a>> + Sync),
        mut out: UploadMemory<'_>,
        workers: &Workers,
    ) {
        self.write_records(job, &mut out);
        let tasks = self.entries.chunks(POSES_PER_TASK).map(move |entries| {
            let end = entries.last().map_or(0, |last| last.pose_offset + VEC4_BYTES * last.pose.total());
            (entries, out.split_off_before(end))
        });
        let this_thread_only = Workers::default();
        let workers = if self.data_size() < MIN_PARALLEL_BYTES { &this_thread_only } else { workers };
        workers.for_each(tasks, |(entries, mut out)| write_poses(entries, job, &mut out));
    }

    /// Writes the records of the batches and the avatars, and sets each entry's `pose_offset`.
    fn write_records<'a>(&mut self, job: &impl Fn(usize) -> Option<GpuJob<'a>>, out: &mut UploadMemory<'_>) {
        let planar_flag = if self.format.planar { PLANAR } else { 0 };
        let packed_flag = if self.format.packed { PACKED } else { 0 };
        let format = planar_flag | packed_flag;
        let staged_offset = self.staged_offset();
        for dispatch in &self.dispatches {
            // The positions below count vec4s from the start of this dispatch's data, as the shader does.
            let first_staged_palette = ((staged_offset - dispatch.data.start) / VEC4_BYTES as u64) as u32;
            let byte_offset = |vec4: usize| dispatch.data.start as usize + VEC4_BYTES * vec4;
            let entries = &mut self.entries[dispatch.entries.clone()];
            let first_avatar = BATCH_VEC4S * dispatch.groups[1] as usize;

            let mut next_batch = 0;
            for (index, entry) in entries.iter().enumerate().filter(|(_, entry)| entry.group_size > 0) {
                let Some(leader) = job(entry.job) else { continue };
                let avatar = (first_avatar + AVATAR_VEC4S * index) as u32;
                let mesh =
                    [entry.mesh.first_vec4(), leader.mesh.padded_vertex_count(), leader.mesh.fingerprint(), format];
                for batch in leader.batches(&self.config) {
                    let record = [[batch.start, batch.end, avatar, entry.group_size as u32], mesh];
                    out.write(byte_offset(next_batch), &record);
                    next_batch += BATCH_VEC4S;
                }
            }

            let mut next_pose = first_avatar + AVATAR_VEC4S * entries.len();
            for (index, entry) in entries.iter_mut().enumerate() {
                let morphs = if entry.pose.weights > 0 { (next_pose + entry.pose.palette) as u32 } else { NO_MORPHS };
                let palette = entry.staged_palette.map_or(next_pose as u32, |staged| first_staged_palette + staged);
                let record = [palette, morphs, entry.output.first_vec4(), entry.flags];
                out.write(byte_offset(first_avatar + AVATAR_VEC4S * index), &record);
                entry.pose_offset = byte_offset(next_pose);
                next_pose += entry.pose.total();
            }
        }
    }
}

/// Writes each entry's palette, unless it is staged, and its morph weights, if any is active.
fn write_poses<'a>(entries: &[PlanEntry], job: &impl Fn(usize) -> Option<GpuJob<'a>>, out: &mut UploadMemory<'_>) {
    let entries = entries.iter().filter(|entry| entry.pose.total() > 0);
    let mut jobs = entries.filter_map(|entry| Some((entry, job(entry.job)?))).peekable();
    while let Some((entry, job)) = jobs.next() {
        if entry.pose.palette > 0 {
            let next_palette = jobs.peek().map(|(_, next)| next.deformation.palette.entries());
            let palette = job.deformation.palette.entries();
            out.write_palette(entry.pose_offset, palette, &job.mesh.skin.used_joints, next_palette);
        }
        if entry.pose.weights > 0 {
            let mask_offset = entry.pose_offset + VEC4_BYTES * entry.pose.palette;
            out.write(mask_offset, &job.deformation.morphs.active);
            out.write(mask_offset + VEC4_BYTES * entry.pose.active_mask, &job.deformation.morphs.weights);
        }
    }
}
