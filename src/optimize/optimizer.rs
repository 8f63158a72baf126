//! One run's threads, progress and report.

use crate::error::{Grouped, Result, ensure};
use crate::workers::Workers;

/// A report names at most this many things in a line, each cut to this many characters.
const MAX_NAMES: usize = 5;
const MAX_NAME_CHARS: usize = 48;

pub(super) struct Optimizer<'a> {
    workers: Workers,
    threads: usize,
    progress: &'a mut dyn FnMut(f32) -> bool,
    /// The fraction of the run that is done, and that will be when the stage at hand ends.
    done: f32,
    stage_end: f32,
    pub savings: Vec<String>,
    pub losses: Vec<String>,
    pub warnings: Vec<String>,
}

impl<'a> Optimizer<'a> {
    pub fn new(threads: u32, progress: &'a mut dyn FnMut(f32) -> bool) -> Result<Self> {
        ensure!((1..=64).contains(&threads), InvalidArgument, "threads is {threads}, but must be from 1 to 64");
        Ok(Self {
            workers: Workers::with_pool(threads as usize - 1)?,
            threads: threads as usize,
            progress,
            done: 0.0,
            stage_end: 0.0,
            savings: Vec::new(),
            losses: Vec::new(),
            warnings: Vec::new(),
        })
    }

    /// Ends a stage, and begins one that lasts until this fraction of the run.
    pub fn begin_stage(&mut self, end: f32) -> Result<()> {
        self.done = std::mem::replace(&mut self.stage_end, end);
        self.check_in()
    }

    /// Tells the host how far the run is. Fails if it cancels.
    pub fn check_in(&mut self) -> Result<()> {
        ensure!((self.progress)(self.done), Cancelled, "the optimisation was cancelled");
        Ok(())
    }

    /// Does a job for each item, on all threads, and returns the results in order. The jobs are this `fraction` of what
    /// is left of the stage.
    pub fn map<T: Sync, R: Send>(
        &mut self,
        items: &[T],
        fraction: f32,
        job: impl Fn(&T) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        let step = fraction * (self.stage_end - self.done) / items.len() as f32;
        let mut results = Vec::with_capacity(items.len());
        // In rounds, since only this thread may call the host.
        for round in items.chunks(self.threads) {
            let mut slots: Vec<Option<Result<R>>> = round.iter().map(|_| None).collect();
            self.workers.for_each(round.iter().zip(&mut slots), |(item, slot)| *slot = Some(job(item)));
            for result in slots.into_iter().flatten() {
                results.push(result?);
            }
            self.done = (self.done + step * round.len() as f32).min(self.stage_end);
            self.check_in()?;
        }
        Ok(results)
    }

    /// Reports a lossless step, if it removed anything.
    pub fn note_saving(&mut self, what: &str, before: usize, after: usize) {
        self.savings.extend(reduction(what, before, after));
    }

    /// Reports a lossy step, if it removed anything.
    pub fn note_loss(&mut self, what: &str, before: usize, after: usize) {
        self.losses.extend(reduction(what, before, after));
    }
}

fn reduction(what: &str, before: usize, after: usize) -> Option<String> {
    (after < before).then(|| format!("{what}, from {} to {}", Grouped(before as u64), Grouped(after as u64)))
}

/// The first few of a file's names, quoted.
pub(super) fn quoted<'a>(names: impl Iterator<Item = &'a str>) -> String {
    let quote = |name: &str| match name.char_indices().nth(MAX_NAME_CHARS) {
        Some((end, _)) => format!("{:?}...", &name[..end]),
        None => format!("{name:?}"),
    };
    let mut list: Vec<String> = names.map(quote).collect();
    let others = list.len().saturating_sub(MAX_NAMES);
    list.truncate(MAX_NAMES);
    if others > 0 { format!("{} and {others} more", list.join(", ")) } else { list.join(", ") }
}
