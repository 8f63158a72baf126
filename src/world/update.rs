//! Takes a world through a frame: shares out the crowd's budget, splits the avatars into jobs for the worker threads,
//! and publishes the snapshot. `frame` has what each job does.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use super::avatar::Avatar;
use super::backend;
use super::crowd::World;
use super::frame::{self, FrameContext};
use super::id::{AvatarId, removed_error};
use super::instance::{FrameProgress, Instance};
use super::profile::{Pass, Profiler};
use super::schedule::{MAX_DT_SECONDS, SpringMode, Workload};
use crate::error::{Error, ensure};
use crate::lod::CrowdBudget;
use crate::math::lanes::LANES;
use crate::skinning::gpu::PaletteStaging;

/// About how many jobs a crowd is split into. With several for each thread, the threads finish close together.
const TARGET_JOB_COUNT: usize = 16;
/// The most avatars in one job, so that no thread is left with a long last job in a large crowd.
const MAX_JOB_SIZE: usize = 128;

/// Running a frame.
impl World {
    /// Advances every avatar by `dt` seconds, up to 60. This gives the same results as [`Self::solve`] and then
    /// [`Self::finish`], but is faster.
    ///
    /// # Errors
    /// `dt` is negative or not finite. Nothing changes.
    pub fn update(&mut self, dt: f32) -> Result<(), Error> {
        let dt = self.begin_frame(dt)?;
        self.with_gpu_skinning(|world, staging| {
            world.run_jobs(dt, staging, frame::update);
            world.queue_events();
            world.finish_springs_and_publish(staging);
        });
        Ok(())
    }

    /// Runs the first half of an update, up to IK. Bones can then be read and overridden.
    ///
    /// # Errors
    /// `dt` is negative or not finite. Nothing changes.
    pub fn solve(&mut self, dt: f32) -> Result<(), Error> {
        let dt = self.begin_frame(dt)?;
        self.run_jobs(dt, None, frame::solve);
        self.queue_events();
        Ok(())
    }

    /// Runs the second half of an update, publishes a new snapshot, and starts the GPU's work. It waits only for a
    /// GPU that is three submits behind, those of late updates included.
    pub fn finish(&mut self) {
        self.publisher.release_results();
        self.with_gpu_skinning(|world, staging| {
            world.run_jobs(0.0, staging, |context, avatars| {
                for avatar in avatars.iter_mut() {
                    // The avatar was added after `solve`, or `solve` was not called.
                    if !matches!(avatar.instance.state.progress, FrameProgress::Solved(_)) {
                        frame::solve_again(context, avatar);
                    }
                }
                frame::finish(context, avatars);
            });
            world.finish_springs_and_publish(staging);
        });
    }

    /// Poses one avatar again with its newest inputs, just before rendering. No time passes, its overridden bones are
    /// lost, and the next update gives what it would have without this call.
    ///
    /// # Errors
    /// The avatar has not been through an update, or the call is between [`Self::solve`] and [`Self::finish`].
    pub fn update_late(&mut self, avatar: AvatarId) -> Result<(), Error> {
        ensure!(!self.is_unfinished, InvalidArgument, "a late update comes after finish, not between solve and finish");
        let instance = &mut self.avatars.get_mut(avatar.key_in(self.id)?).ok_or_else(removed_error)?.instance;
        // A late update replaces the avatar's entry in the current snapshot, so there must be one.
        self.publisher.current.avatar(avatar)?;
        let context = self.surroundings.frame_context(&self.config, self.publisher.next_serial(), 0.0);
        frame::update_late(&context, instance);
        self.publisher.publish_late(
            &instance.identity,
            &instance.state.schedule.placement,
            instance.state.results.current(),
        );
        backend::skin(&mut self.gpu, &self.publisher.current, &self.workers, &mut self.events);
        Ok(())
    }

    /// Checks `dt` and does the work that comes before any job. Returns the seconds to advance by.
    fn begin_frame(&mut self, dt: f32) -> Result<f32, Error> {
        ensure!(dt >= 0.0 && dt.is_finite(), InvalidArgument, "dt is {dt}, but must be 0 or more seconds");
        self.is_unfinished = true;
        if let Some(profiler) = &mut self.surroundings.profiler {
            *profiler = Profiler::default();
            profiler.start();
        }
        self.publisher.release_results();
        if self.config.crowd != CrowdBudget::default() {
            self.apply_crowd_budget();
        }
        self.lap(Pass::Schedule, self.avatars.len());
        Ok(dt.min(MAX_DT_SECONDS))
    }

    /// Adds the time since this thread's last lap to `pass`, if the host is profiling.
    fn lap(&self, pass: Pass, avatars: usize) {
        if let Some(profiler) = &self.surroundings.profiler {
            profiler.lap(pass, avatars);
        }
    }

    /// Sets the most detailed tier that the crowd's budget allows each avatar.
    fn apply_crowd_budget(&mut self) {
        let avatars = self.avatars.values_as_mut_slice();
        self.claims.clear();
        self.claims.reserve(avatars.len());
        for (index, avatar) in avatars.iter_mut().enumerate() {
            let Instance { inputs, state, .. } = &mut avatar.instance;
            let cameras = &self.surroundings.cameras;
            if let Some(claim) = state.schedule.budget_claim(index, &inputs.lock(), cameras, &self.config) {
                self.claims.push(claim);
            }
        }
        self.config.crowd.allocate(&mut self.claims);
        for claim in &self.claims {
            avatars[claim.avatar].instance.state.schedule.allowed_tier = claim.tier;
        }
    }

    /// The number of avatars in each job.
    fn job_size(&self) -> usize {
        let count = self.avatars.len();
        // A single thread gets a single job, so that no batch is cut short at the end of a job.
        if self.workers.is_single_threaded() {
            count.max(1)
        } else {
            (count / TARGET_JOB_COUNT).next_multiple_of(LANES).clamp(LANES, MAX_JOB_SIZE)
        }
    }

    /// Runs `passes`, which end an update. With a GPU, gives them its staging memory for palettes, and then submits the
    /// skinning.
    fn with_gpu_skinning(&mut self, passes: impl FnOnce(&mut Self, Option<&PaletteStaging<'_>>)) {
        let Some(mut gpu) = self.gpu.take() else { return passes(self, None) };
        let staged = catch_unwind(AssertUnwindSafe(|| gpu.stage_palettes(|staging| passes(self, Some(staging)))));
        // Put the GPU back even after a panic in the host's job runner, since the host may catch that and carry on.
        self.gpu = Some(gpu);
        if let Err(panic) = staged {
            resume_unwind(panic);
        }
        backend::skin(&mut self.gpu, &self.publisher.current, &self.workers, &mut self.events);
        self.lap(Pass::Skinning, self.surroundings.posed_count);
    }

    /// Splits the avatars into jobs, and runs `job` on each, on the worker threads.
    fn run_jobs(
        &mut self,
        dt: f32,
        palette_staging: Option<&PaletteStaging<'_>>,
        job: impl Fn(&FrameContext<'_>, &mut [Avatar]) + Sync,
    ) {
        let context = self.surroundings.frame_context(&self.config, self.publisher.next_serial(), dt);
        let context = FrameContext { palette_staging, ..context };
        let job_size = self.job_size();
        let jobs = self.avatars.values_as_mut_slice().chunks_mut(job_size);
        self.workers.for_each(jobs, |avatars| job(&context, avatars));
        // The jobs have timed themselves, so leave the wait for them out of the next lap.
        context.start_stopwatch();
    }

    /// Gathers every avatar's hands, runs the springs and palettes that waited for them, and publishes the snapshot.
    fn finish_springs_and_publish(&mut self, palette_staging: Option<&PaletteStaging<'_>>) {
        self.gather_hands();
        let context = self.surroundings.frame_context(&self.config, self.publisher.next_serial(), 0.0);
        let context = FrameContext { palette_staging, ..context };
        let job_size = self.job_size();
        self.publisher.publish(
            self.avatars.values_as_mut_slice(),
            |avatar| &avatar.instance.identity,
            |avatars, states| {
                context.lap(Pass::Publish, avatars.len());
                let jobs = avatars.chunks_mut(job_size).zip(states.chunks_mut(job_size));
                self.workers.for_each(jobs, |(avatars, states)| {
                    frame::finish_springs_and_record(&context, &self.hands, avatars, states);
                });
                context.start_stopwatch();
            },
        );
        self.is_unfinished = false;
        self.lap(Pass::Publish, 0);
    }

    /// Collects the hands of the full-detail avatars, if any of those has springs that can be touched.
    fn gather_hands(&mut self) {
        let instances = self.avatars.values_as_slice().iter().map(|avatar| &avatar.instance);
        let full_detail = instances.filter(|instance| instance.state.schedule.workload == Workload::Full);
        if full_detail.clone().any(|instance| instance.state.schedule.springs == SpringMode::Touchable) {
            self.hands.gather(full_detail.filter_map(|Instance { identity, state, .. }| {
                Some((identity.serial, &state.schedule.placement.root, state.touch_points.as_ref()?))
            }));
        }
    }

    /// Moves each avatar's events to the world's queues. Also counts the posed avatars, to save a second loop.
    fn queue_events(&mut self) {
        self.surroundings.posed_count = 0;
        for Avatar { instance, .. } in self.avatars.values_mut() {
            self.surroundings.posed_count += usize::from(instance.state.schedule.workload != Workload::Unposed);
            instance.queue_events(&mut self.events);
        }
        self.lap(Pass::Publish, 0);
    }
}
