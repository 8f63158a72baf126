//! The hard limits on a load, and the budget that tracks its memory and time. They apply before any rating.

use std::cell::Cell;

use crate::error::{Result, WithCommas, ensure};
use crate::memory::{LARGE_BYTES, ensure_available};

/// Inclusive maxima that protect the host's memory and time. The defaults are well above real avatars.
///
/// Each is checked before the memory that it guards is allocated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LoadLimits {
    /// The size of the file plus the external files given with it. The default is 256 MiB.
    pub file_bytes: u64,
    /// The total size of all that the load parses, decompresses or builds, including what it frees again. This also
    /// bounds the memory for decoding any one image later. The default is 640 MiB.
    pub decoded_bytes: u64,
    /// The number of nodes. The default is 16,384.
    pub nodes: u64,
    /// The number of nodes on the longest path from a root. The default is 256.
    pub depth: u64,
    /// The number of vertices, counting a mesh once for each node that draws it. The default is 1,000,000.
    pub vertices: u64,
    /// The number of triangles, counting a mesh once for each node that draws it. The default is 2,000,000.
    pub triangles: u64,
    /// The number of vertices that a morph target changes, summed over all targets. The default is 6,000,000.
    pub morph_deltas: u64,
    /// The width or height of an image, in texels. The default is 16,384.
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
    /// Limits that allow everything, for data that was derived from a model that is already loaded.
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

    /// Fails if `count` is above `limit`. `what` names the things counted, and follows the number in the message.
    pub(crate) fn check(what: &str, count: u64, limit: u64) -> Result<()> {
        // Whatever a host allows, a count must fit in 32 bits with room to spare, as for a triangle's three indices.
        let limit = limit.min(u64::from(u32::MAX) / 4);
        ensure!(
            count <= limit,
            LimitExceeded,
            "{} {what} is past the load limit of {}",
            WithCommas(count),
            WithCommas(limit)
        );
        Ok(())
    }
}

/// The time that one load may spend on optional work, in steps of about 30 ns. Generating MikkTSpace tangents for
/// 200,000 triangles takes about this many.
const MAX_OPTIONAL_STEPS: u64 = 24 << 20;

/// Tracks one load's use of [`LoadLimits::decoded_bytes`]. Code charges it before allocating.
///
/// Freed memory is never refunded, so the budget bounds time as well as memory.
#[derive(Debug)]
pub(crate) struct LoadBudget {
    pub limits: LoadLimits,
    /// The size of the file that is being read, with its external files.
    pub file_bytes: u64,
    /// The bytes charged so far.
    spent: Cell<u64>,
    /// Once `spent` passes this, the system is asked again whether it has enough memory.
    next_memory_check: Cell<u64>,
    /// The steps that optional, slow work may still take.
    steps_left: Cell<u64>,
}

impl LoadBudget {
    pub fn new(limits: LoadLimits) -> Self {
        Self {
            limits,
            file_bytes: 0,
            spent: Cell::new(0),
            next_memory_check: Cell::new(LARGE_BYTES),
            steps_left: Cell::new(MAX_OPTIONAL_STEPS),
        }
    }

    pub fn spent(&self) -> u64 {
        self.spent.get()
    }

    /// Charges time for optional work. Returns false, and charges nothing, if too few steps are left.
    pub fn take_steps(&self, steps: u64) -> bool {
        let Some(left) = self.steps_left.get().checked_sub(steps) else { return false };
        self.steps_left.set(left);
        true
    }

    /// The bytes that may still be charged.
    pub fn remaining(&self) -> u64 {
        self.limits.decoded_bytes.saturating_sub(self.spent.get())
    }

    /// Charges for `count` items of `size` bytes, as [`Self::spend_bytes`] does.
    pub fn spend(&self, count: usize, size: usize, what: impl std::fmt::Display) -> Result<()> {
        self.spend_bytes((count as u64).saturating_mul(size as u64), what)
    }

    /// Charges for `bytes`. Fails if that exceeds the limit, or if the system has too little memory. The message starts
    /// with `what`.
    pub fn spend_bytes(&self, bytes: u64, what: impl std::fmt::Display) -> Result<()> {
        let limit = WithCommas(self.limits.decoded_bytes);
        ensure!(
            bytes <= self.remaining(),
            LimitExceeded,
            "{what} needs {} bytes, which passes the load limit of {limit} decoded bytes",
            WithCommas(bytes)
        );
        let spent = self.spent.get() + bytes;
        if spent > self.next_memory_check.get() {
            // Ask for twice the total, because a growing vector doubles, and may be copied as it does.
            let next_memory_check = spent.saturating_add(LARGE_BYTES);
            ensure_available(next_memory_check.saturating_mul(2), what)?;
            self.next_memory_check.set(next_memory_check);
        }
        self.spent.set(spent);
        Ok(())
    }
}
