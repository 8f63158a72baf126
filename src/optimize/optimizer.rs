//! What all steps of one run share: the worker threads, the progress callback and the report.

use crate::error::{Result, WithCommas, ensure};
use crate::workers::Workers;

/// A line of the report lists at most this many names.
const MAX_NAMES: usize = 5;
/// A longer name is cut short in the report.
const MAX_NAME_CHARS: usize = 48;

pub(super) struct Optimizer<'a> {
    workers: Workers,
    threads: usize,
    progress: &'a mut dyn FnMut(f32) -> bool,
    /// The fraction of the run that is done.
    done: f32,
    /// The fraction of the run that will be done when the current stage ends.
    stage_end: f32,
    /// The lines of the report, as in [`Optimized`](super::Optimized).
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

    /// Ends the current stage, and begins one that lasts until the fraction `end` of the run.
    pub fn begin_stage(&mut self, end: f32) -> Result<()> {
        self.done = self.stage_end;
        self.stage_end = end;
        self.report_progress()
    }

    /// Calls the host's progress callback. Fails if the host cancels.
    pub fn report_progress(&mut self) -> Result<()> {
        ensure!((self.progress)(self.done), Cancelled, "the optimisation was cancelled");
        Ok(())
    }

    /// Runs `job` for each item on all threads, and returns the results in order. Progress advances by `fraction` of
    /// what is left of the current stage.
    pub fn parallel_map<T: Sync, R: Send>(
        &mut self,
        items: &[T],
        fraction: f32,
        job: impl Fn(&T) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        let progress_per_item = fraction * (self.stage_end - self.done) / items.len() as f32;
        let mut results = Vec::with_capacity(items.len());
        // Only this thread may call the host, so the jobs run in batches with a progress report after each.
        for batch in items.chunks(self.threads) {
            let mut slots: Vec<Option<Result<R>>> = batch.iter().map(|_| None).collect();
            self.workers.for_each(batch.iter().zip(&mut slots), |(item, slot)| *slot = Some(job(item)));
            for result in slots.into_iter().flatten() {
                results.push(result?);
            }
            self.done = (self.done + progress_per_item * batch.len() as f32).min(self.stage_end);
            self.report_progress()?;
        }
        Ok(results)
    }

    /// Reports a lossless step, if it removed anything.
    pub fn note_saving(&mut self, what: &str, before: usize, after: usize) {
        if after < before {
            self.savings.push(describe_reduction(what, before, after));
        }
    }

    /// Reports a lossy step, if it removed anything.
    pub fn note_loss(&mut self, what: &str, before: usize, after: usize) {
        if after < before {
            self.losses.push(describe_reduction(what, before, after));
        }
    }
}

fn describe_reduction(what: &str, before: usize, after: usize) -> String {
    format!("{what}, from {} to {}", WithCommas(before as u64), WithCommas(after as u64))
}

/// Lists the first few names in quotes, and counts the rest. The names come from a file, so they may be many and long.
pub(super) fn quote_names<'a>(names: impl Iterator<Item = &'a str>) -> String {
    let quote = |name: &str| match name.char_indices().nth(MAX_NAME_CHARS) {
        Some((end, _)) => format!("{:?}...", &name[..end]),
        None => format!("{name:?}"),
    };
    let mut quoted: Vec<String> = names.map(quote).collect();
    let omitted = quoted.len().saturating_sub(MAX_NAMES);
    quoted.truncate(MAX_NAMES);
    if omitted > 0 { format!("{} and {omitted} more", quoted.join(", ")) } else { quoted.join(", ") }
}
