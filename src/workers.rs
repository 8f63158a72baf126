//! A parallel `for_each` that runs on the calling thread, helped by a thread pool or by the host's job system.
//!
//! The caller wraps its jobs in one *work loop*, a closure that takes jobs from a shared iterator until none is left.
//! Every thread that helps calls that same closure. Jobs are independent, so the results do not depend on which thread
//! takes which, and distributing them allocates nothing.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, Condvar, Mutex, PoisonError, RwLock};
use std::thread::JoinHandle;

use crate::error::{Result, error};

/// A closure that runs jobs until none is left. Several threads may call it at once, and it never unwinds.
type WorkLoop<'a> = &'a (dyn Fn() + Sync);
/// Runs a work loop on any number of threads, and returns once none of them is still in it.
type Runner = dyn Fn(WorkLoop<'_>) + Send + Sync;

/// A slot through which one thread lends a work loop on its stack to helper threads.
#[derive(Default)]
pub(crate) struct SharedWork(RwLock<Option<WorkLoop<'static>>>);

/// Empties the slot when it is dropped, even during unwinding. Taking the write lock waits for the helpers to leave.
struct RevokeOnDrop<'a>(&'a SharedWork);

impl Drop for RevokeOnDrop<'_> {
    fn drop(&mut self) {
        let SharedWork(slot) = self.0;
        *slot.write().unwrap_or_else(PoisonError::into_inner) = None;
    }
}

impl SharedWork {
    /// Puts `work` in the slot, calls `wake_helpers`, and runs `work` on this thread too. Returns once every helper has
    /// left the work loop.
    #[allow(unsafe_code)]
    pub fn share(&self, work: WorkLoop<'_>, wake_helpers: impl FnOnce()) {
        let _revoke = RevokeOnDrop(self);
        // SAFETY: helpers call `work` only under the read lock, and `_revoke` empties the slot under the write lock
        // before this function ends, so no call outlives the borrow.
        let extended = unsafe { std::mem::transmute::<WorkLoop<'_>, WorkLoop<'static>>(work) };
        *self.0.write().unwrap_or_else(PoisonError::into_inner) = Some(extended);
        wake_helpers();
        work();
    }

    /// Runs the work loop that is in the slot, if there is one.
    pub fn help(&self) {
        // `try_read` fails only while the slot is being filled or emptied, when there is nothing to help with.
        if let Ok(slot) = self.0.try_read()
            && let Some(work) = *slot
        {
            work();
        }
    }
}

/// What the pool's sleeping threads wait for.
#[derive(Default)]
struct WakeState {
    /// Incremented each time that there is new work.
    generation: u64,
    is_shutting_down: bool,
}

#[derive(Default)]
struct PoolState {
    work: SharedWork,
    wake_state: Mutex<WakeState>,
    wake_state_changed: Condvar,
}

impl PoolState {
    fn update_and_wake(&self, change: impl FnOnce(&mut WakeState)) {
        change(&mut self.wake_state.lock().unwrap_or_else(PoisonError::into_inner));
        self.wake_state_changed.notify_all();
    }

    /// The main loop of a pool thread: sleeps until there is new work, helps with it, and repeats until shutdown.
    fn run_helper_thread(&self) {
        let mut seen_generation = 0;
        loop {
            let is_idle = |state: &mut WakeState| state.generation == seen_generation && !state.is_shutting_down;
            let state = self.wake_state.lock().unwrap_or_else(PoisonError::into_inner);
            let state = self.wake_state_changed.wait_while(state, is_idle).unwrap_or_else(PoisonError::into_inner);
            if state.is_shutting_down {
                return;
            }
            seen_generation = state.generation;
            drop(state);
            self.work.help();
        }
    }
}

/// Helper threads that sleep between work loops. Dropping the pool joins them, so the host may then unload the library.
#[derive(Default)]
struct ThreadPool {
    state: Arc<PoolState>,
    threads: Vec<JoinHandle<()>>,
}

impl ThreadPool {
    fn run(&self, work: WorkLoop<'_>) {
        self.state.work.share(work, || self.state.update_and_wake(|wake_state| wake_state.generation += 1));
    }
}

impl Drop for ThreadPool {
    fn drop(&mut self) {
        self.state.update_and_wake(|wake_state| wake_state.is_shutting_down = true);
        for thread in self.threads.drain(..) {
            drop(thread.join());
        }
    }
}

/// The threads that run a set of jobs. The default is the calling thread alone.
#[derive(Default)]
pub(crate) struct Workers(Option<Box<Runner>>);

impl Workers {
    /// The calling thread and a pool of `helpers` more threads. Fails if the system cannot start them.
    pub fn with_pool(helpers: usize) -> Result<Self> {
        if helpers == 0 {
            return Ok(Self(None));
        }
        let mut pool = ThreadPool::default();
        for _ in 0..helpers {
            let state = pool.state.clone();
            let thread = std::thread::Builder::new().name("aether".into()).spawn(move || state.run_helper_thread());
            let thread = thread.map_err(|cause| error!(LimitExceeded, "the threads could not be started: {cause}"))?;
            pool.threads.push(thread);
        }
        Ok(Self::with_runner(move |work| pool.run(work)))
    }

    /// The calling thread and whichever threads `runner` calls the work loop on.
    pub fn with_runner(runner: impl Fn(WorkLoop<'_>) + Send + Sync + 'static) -> Self {
        Self(Some(Box::new(runner)))
    }

    /// Whether the calling thread does all the work.
    pub fn is_single_threaded(&self) -> bool {
        self.0.is_none()
    }

    /// Calls `job` once for each item of `jobs`, in any order, and returns when all are done. If a job panics, the
    /// panic resumes on the calling thread.
    pub fn for_each<T>(&self, jobs: impl ExactSizeIterator<Item = T> + Send, job: impl Fn(T) + Sync) {
        let Some(runner) = self.0.as_ref().filter(|_| jobs.len() > 1) else { return jobs.for_each(job) };
        let jobs = Mutex::new(jobs);
        let caught_panic = Mutex::new(None);
        let work = || {
            // The lock is released when this closure returns, before the job runs.
            let take_next = || jobs.lock().unwrap_or_else(PoisonError::into_inner).next();
            let run_jobs = || {
                while let Some(item) = take_next() {
                    job(item);
                }
            };
            if let Err(panic) = catch_unwind(AssertUnwindSafe(run_jobs)) {
                *caught_panic.lock().unwrap_or_else(PoisonError::into_inner) = Some(panic);
            }
        };
        runner(&work);
        // A host's runner need not call the work loop at all, so run any jobs that are left.
        work();
        if let Some(panic) = caught_panic.into_inner().unwrap_or_else(PoisonError::into_inner) {
            resume_unwind(panic);
        }
    }
}
