//! Running a frame's work on the host's own job system.

use std::sync::Arc;

use libc::c_void;

use super::boundary::{AetherStatus, boundary};
use super::handle::{AetherJobs, AetherWorld};
use super::table::{Object, release};
use crate::workers::SharedWork;

/// Called when there is work to share, on each thread that updates or calls `aether_world_skin`. It hands `jobs` to any number of the host's threads,
/// which each call `aether_jobs_run`, and need not wait for them. It must not call the world, or unwind.
pub type AetherJobDispatcher = Option<unsafe extern "C" fn(user: *mut c_void, jobs: AetherJobs)>;

/// Has the host's threads share a world's updates and `aether_world_skin`, in place of any pool. With null, the calling
/// thread does all the work. The results are the same either way.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_world_set_job_dispatcher(
    world: AetherWorld,
    dispatcher: AetherJobDispatcher,
    user: *mut c_void,
) -> AetherStatus {
    let (user, slot) = (user.expose_provenance(), Arc::<SharedWork>::default());
    let runner = move |work: &(dyn Fn() + Sync)| {
        let Some(dispatch) = dispatcher else { return };
        let id = Object::Jobs(slot.clone()).register();
        // SAFETY: the host has promised that its dispatcher can be called with `user`, and does not unwind.
        slot.share(work, || unsafe { dispatch(std::ptr::with_exposed_provenance_mut(user), AetherJobs { id }) });
        drop(release(id, "jobs"));
    };
    boundary(|| {
        world.write(|world| {
            world.set_job_runner(runner);
            Ok(())
        })
    })
}

/// Takes jobs until none is left. A thread that comes after all are done gets `AETHER_STATUS_INVALID_HANDLE`, which is
/// harmless.
#[unsafe(no_mangle)]
pub extern "C" fn aether_jobs_run(jobs: AetherJobs) -> AetherStatus {
    boundary(|| jobs.get().map(|work| work.help()))
}
