//! Who does a frame's work: the calling thread, with a pool or the host's own jobs.
//!
//! Jobs are independent, so the results are the same whoever takes which. Sharing them out allocates nothing.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, Condvar, Mutex, PoisonError, RwLock};
use std::thread::JoinHandle;

use crate::error::{Result, error};

/// Takes jobs until none is left. It never unwinds.
type Work<'a> = &'a (dyn Fn() + Sync);
type Runner = dyn Fn(Work<'_>) + Send + Sync;

/// Work that is on one thread's stack, lent to others.
#[derive(Default)]
pub(crate) struct SharedWork(RwLock<Option<Work<'static>>>);

/// Ends a loan when it is dropped, by unwinding too.
struct Loan<'a>(&'a SharedWork);

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        *self.0.0.write().unwrap_or_else(PoisonError::into_inner) = None;
    }
}

impl SharedWork {
    /// Offers the work, calls `invite` to wake helpers, and works too. Returns once every helper has left the work.
    #[allow(unsafe_code)]
    pub fn share(&self, work: Work<'_>, invite: impl FnOnce()) {
        let _loan = Loan(self);
        // SAFETY: helpers call the work only under the read lock, and `_loan` takes it back under the write lock before
        // this function ends, so no call outlives the borrow.
        let lent = unsafe { std::mem::transmute::<Work<'_>, Work<'static>>(work) };
        *self.0.write().unwrap_or_else(PoisonError::into_inner) = Some(lent);
        invite();
        work();
    }

    /// Joins in any work that is on offer.
    pub fn help(&self) {
        // The lock is refused only while work is being offered or taken back.
        if let Ok(offer) = self.0.try_read()
            && let Some(work) = *offer
        {
            work();
        }
    }
}

#[derive(Default)]
struct Invitations {
    count: u64,
    is_closed: bool,
}

#[derive(Default)]
struct PoolState {
    work: SharedWork,
    invitations: Mutex<Invitations>,
    invited: Condvar,
}

impl PoolState {
    fn announce(&self, change: impl FnOnce(&mut Invitations)) {
        change(&mut self.invitations.lock().unwrap_or_else(PoisonError::into_inner));
        self.invited.notify_all();
    }

    /// The whole life of one of the pool's threads.
    fn serve(&self) {
        let mut answered = 0;
        loop {
            let invitations = self.invitations.lock().unwrap_or_else(PoisonError::into_inner);
            let invitations = self.invited.wait_while(invitations, |now| now.count == answered && !now.is_closed);
            let invitations = invitations.unwrap_or_else(PoisonError::into_inner);
            if invitations.is_closed {
                return;
            }
            answered = invitations.count;
            drop(invitations);
            self.work.help();
        }
    }
}

/// Its threads have ended by the time that it is gone, so the host may then unload the library.
#[derive(Default)]
struct ThreadPool {
    state: Arc<PoolState>,
    threads: Vec<JoinHandle<()>>,
}

impl ThreadPool {
    fn run(&self, work: Work<'_>) {
        self.state.work.share(work, || self.state.announce(|invitations| invitations.count += 1));
    }
}

impl Drop for ThreadPool {
    fn drop(&mut self) {
        self.state.announce(|invitations| invitations.is_closed = true);
        for thread in self.threads.drain(..) {
            drop(thread.join());
        }
    }
}

#[derive(Default)]
pub(crate) struct Workers(Option<Box<Runner>>);

impl Workers {
    /// The calling thread and a pool of `helpers` more.
    pub fn with_pool(helpers: usize) -> Result<Self> {
        if helpers == 0 {
            return Ok(Self(None));
        }
        let mut pool = ThreadPool::default();
        for _ in 0..helpers {
            let state = pool.state.clone();
            let thread = std::thread::Builder::new().name("aether".into()).spawn(move || state.serve());
            pool.threads
                .push(thread.map_err(|cause| error!(LimitExceeded, "the threads could not be started: {cause}"))?);
        }
        Ok(Self::with_runner(move |work| pool.run(work)))
    }

    pub fn with_runner(runner: impl Fn(Work<'_>) + Send + Sync + 'static) -> Self {
        Self(Some(Box::new(runner)))
    }

    /// Whether the calling thread does all the work.
    pub fn is_alone(&self) -> bool {
        self.0.is_none()
    }

    /// Does each job once. A job's panic goes on from the calling thread.
    pub fn for_each<T>(&self, jobs: impl ExactSizeIterator<Item = T> + Send, job: impl Fn(T) + Sync) {
        let Some(runner) = self.0.as_ref().filter(|_| jobs.len() > 1) else { return jobs.for_each(job) };
        let (jobs, fault) = (Mutex::new(jobs), Mutex::new(None));
        let work = || {
            let next = || jobs.lock().unwrap_or_else(PoisonError::into_inner).next();
            if let Err(panic) = catch_unwind(AssertUnwindSafe(|| std::iter::from_fn(next).for_each(&job))) {
                *fault.lock().unwrap_or_else(PoisonError::into_inner) = Some(panic);
            }
        };
        runner(&work);
        // A host's runner may have done none of it.
        work();
        if let Some(panic) = fault.into_inner().unwrap_or_else(PoisonError::into_inner) {
            resume_unwind(panic);
        }
    }
}
