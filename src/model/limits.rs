//! What a load refuses outright, apart from any rating.

use std::cell::Cell;

use crate::error::{Grouped, Result, ensure};
use crate::memory::{LARGE_BYTES, ensure_available};

/// Inclusive maxima that protect the host's memory and time. The defaults are well above real avatars.
///
/// Each is checked before the memory that it guards is allocated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LoadLimits {
    /// Of the file and the external files given with it. 256 MiB.
    pub file_bytes: u64,
    /// Of all that is parsed, decompressed or built from it, counted each time. 640 MiB.
    /// It also bounds the memory in which any one of its images is decoded later.
    pub decoded_bytes: u64,
    /// Nodes. 16,384.
    pub nodes: u64,
    /// Nodes on the longest path from a root. 256.
    pub depth: u64,
    /// Vertices, counting a mesh once for each node that draws it. 1,000,000.
    pub vertices: u64,
    /// Triangles, counted likewise. 2,000,000.
    pub triangles: u64,
    /// Vertices moved, summed over morph targets. 6,000,000.
    pub morph_deltas: u64,
    /// Texels along either side of an image. 16,384.
    pub image_size: u64,
}

impl Default for LoadLimits {
    fn default() -> Self {
        Self {
            file_bytes: 256 << 20,
            decoded_bytes: 640 << 20,
            nodes: 16_384,
            depth: 256,
            vertices: 1_000_000,
            triangles: 2_000_000,
            morph_deltas: 6_000_000,
            image_size: 16_384,
        }
    }
}

impl LoadLimits {
    pub(crate) const NONE: Self = Self {
        file_bytes: u64::MAX,
        decoded_bytes: u64::MAX,
        nodes: u64::MAX,
        depth: u64::MAX,
        vertices: u64::MAX,
        triangles: u64::MAX,
        morph_deltas: u64::MAX,
        image_size: u64::MAX,
    };

    /// Refuses a count above its limit. `what` follows the number in the message.
    pub(crate) fn check(what: &str, count: u64, limit: u64) -> Result<()> {
        // Indices are 32 bits wide, whatever a host allows.
        let limit = limit.min(u64::from(u32::MAX) / 4);
        ensure!(
            count <= limit,
            LimitExceeded,
            "{} {what} is past the load limit of {}",
            Grouped(count),
            Grouped(limit)
        );
        Ok(())
    }
}

/// Of some 30 ns each. The exact tangents of 200,000 triangles take about this many.
const MAX_STEPS: u64 = 24 << 20;

/// What is left of one load's decoded bytes. Nothing is given back, so it bounds time as well as memory.
#[derive(Debug)]
pub(crate) struct Allowance {
    pub limits: LoadLimits,
    /// Of the file that is being read, with its external files.
    pub file_bytes: u64,
    spent: Cell<u64>,
    /// What may be spent in all before the system is asked again whether it has the memory.
    assured: Cell<u64>,
    /// The steps that optional, slow work may still take.
    steps_left: Cell<u64>,
}

impl Allowance {
    pub fn new(limits: LoadLimits) -> Self {
        Self {
            limits,
            file_bytes: 0,
            spent: Cell::new(0),
            assured: Cell::new(LARGE_BYTES),
            steps_left: Cell::new(MAX_STEPS),
        }
    }

    pub fn spent(&self) -> u64 {
        self.spent.get()
    }

    /// Takes the time for work that a load can do without. Returns whether there was enough.
    pub fn take_steps(&self, steps: u64) -> bool {
        self.steps_left.get().checked_sub(steps).map(|left| self.steps_left.set(left)).is_some()
    }

    pub fn remaining(&self) -> u64 {
        self.limits.decoded_bytes.saturating_sub(self.spent.get())
    }

    /// Takes room for `count` items of `size` bytes, on behalf of `what`.
    pub fn spend(&self, count: usize, size: usize, what: impl std::fmt::Display) -> Result<()> {
        self.spend_bytes((count as u64).saturating_mul(size as u64), what)
    }

    /// Fails past the limit, and if the system has too little memory.
    pub fn spend_bytes(&self, bytes: u64, what: impl std::fmt::Display) -> Result<()> {
        let limit = Grouped(self.limits.decoded_bytes);
        ensure!(
            bytes <= self.remaining(),
            LimitExceeded,
            "{what} needs {} bytes, which passes the load limit of {limit} decoded bytes",
            Grouped(bytes)
        );
        let spent = self.spent.get() + bytes;
        if spent > self.assured.get() {
            // An array that grows doubles, and may be copied as it does.
            let assured = spent.saturating_add(LARGE_BYTES);
            ensure_available(assured.saturating_mul(2), what)?;
            self.assured.set(assured);
        }
        self.spent.set(spent);
        Ok(())
    }
}
