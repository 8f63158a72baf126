//! The host's job system.
//!
//! A world can share its work among the host's threads, in place of a pool of its own.

use std::sync::Arc;

use libc::c_void;

use super::boundary::{AetherStatus, boundary};
use super::handle::{AetherJobs, AetherWorld};
use super::table::{Object, release};
use crate::workers::SharedWork;

/// The host's function that hands out work. A thread that updates the world or calls `aether_world_skin` calls it
/// whenever there is work to share. It passes `jobs` to any number of the host's threads, which each call
/// `aether_jobs_run`, and need not wait for them. It must not call the world, throw or unwind.
pub type AetherJobDispatcher = Option<unsafe extern "C" fn(user: *mut c_void, jobs: AetherJobs)>;

/// Makes the host's threads share the world's updates and `aether_world_skin`, in place of any pool. The results are
/// the same on any number of threads.
///
/// - `dispatcher`: the function that hands out work. With null, the calling thread does all the work.
/// - `user`: passed to `dispatcher`, and may be null. Both must stay valid until they are replaced or the world is
///   gone.
///
/// Fails: common failures only.
/// Threads: world writer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_world_set_job_dispatcher(
    world: AetherWorld,
    dispatcher: AetherJobDispatcher,
    user: *mut c_void,
) -> AetherStatus {
    // The runner must be `Send` and `Sync`, which a pointer is not.
    let user_address = user.expose_provenance();
    let shared_work = Arc::<SharedWork>::default();
    let runner = move |work: &(dyn Fn() + Sync)| {
        // The world also calls `work` itself, so with no dispatcher the calling thread takes every job.
        let Some(dispatch) = dispatcher else { return };
        let jobs = AetherJobs { id: Object::Jobs(shared_work.clone()).register() };
        let user = std::ptr::with_exposed_provenance_mut(user_address);
        // SAFETY: the caller promises that `dispatcher` can be called with `user` while it is set, and does not unwind.
        shared_work.share(work, || unsafe { dispatch(user, jobs) });
        drop(release(jobs.id, "jobs"));
    };
    boundary(|| {
        world.write(|world| {
            world.set_job_runner(runner);
            Ok(())
        })
    })
}

/// Runs jobs on the calling thread until none is left.
///
/// Fails: `INVALID_HANDLE` if all the jobs were done before this thread came, which is harmless.
/// Threads: any.
#[unsafe(no_mangle)]
pub extern "C" fn aether_jobs_run(jobs: AetherJobs) -> AetherStatus {
    boundary(|| {
        jobs.get()?.help();
        Ok(())
    })
}
