//! Many allocations in few buffers, since a dispatch can bind only one of each kind, and a device has few to give.
//!
//! Any threads may allocate. No lock is held while a buffer is made, so a loading thread never stalls a frame.

use std::ops::Range;
use std::sync::{Arc, Mutex, Weak};

use range_alloc::RangeAllocator;

use super::{ALIGNMENT, GpuAddress, lock};
use crate::error::{Result, error};

pub(super) const FIRST_PAGE_BYTES: u64 = 4 << 20;
/// A new page is this many times the size of all before it, so that a crowd needs few, up to the largest.
const GROWTH: u64 = 2;
const LARGEST_PAGE_BYTES: u64 = 512 << 20;
/// The largest empty page that a pool of meshes or outputs keeps.
pub(super) const KEPT_BYTES: u64 = 64 << 20;

/// One of a device's buffers, `B`. It is freed with its last allocation.
pub(super) struct Page<B> {
    id: u64,
    size: u64,
    pub buffer: B,
    space: Mutex<RangeAllocator<u64>>,
}

/// Dropping it frees its bytes.
pub(crate) struct Allocation<B> {
    page: Arc<Page<B>>,
    pub(super) bytes: Range<u64>,
}

impl<B> Allocation<B> {
    fn within(page: Arc<Page<B>>, size: u64) -> Option<Self> {
        let bytes = lock(&page.space).allocate_range(size).ok()?;
        Some(Self { page, bytes })
    }

    pub(super) fn buffer(&self) -> &B {
        &self.page.buffer
    }

    pub fn address(&self) -> GpuAddress {
        GpuAddress { buffer: self.page.id, offset: self.bytes.start }
    }
}

impl<B> Drop for Allocation<B> {
    fn drop(&mut self) {
        lock(&self.page.space).free_range(self.bytes.clone());
    }
}

struct Pages<B> {
    all: Vec<Weak<Page<B>>>,
    kept: Option<Arc<Page<B>>>,
    created: u64,
}

pub(super) struct Pool<B> {
    /// The largest buffer that can be bound whole.
    max_bytes: u64,
    /// The newest page that is no larger than this is kept while it is empty.
    kept_bytes: u64,
    pages: Mutex<Pages<B>>,
}

/// The bytes that an allocation of `size` takes.
pub(super) fn padded(size: usize) -> u64 {
    (size as u64).max(1).next_multiple_of(ALIGNMENT)
}

impl<B> Pool<B> {
    pub fn new(max_bytes: u64, kept_bytes: u64) -> Self {
        Self { max_bytes, kept_bytes, pages: Mutex::new(Pages { all: Vec::new(), kept: None, created: 0 }) }
    }

    /// `expected` is all that is about to be asked for, this included. A device drains between two pages' dispatches, so
    /// a new page has room for that much. `create` makes a buffer of a size.
    pub fn allocate(&self, size: usize, expected: u64, create: impl Fn(u64) -> Result<B>) -> Result<Allocation<B>> {
        self.allocate_with(padded(size), create, |grown| grown.min(LARGEST_PAGE_BYTES).max(expected))
    }

    /// Makes sure that an allocation of `size` needs no new buffer, unless it is too large to keep room for.
    #[cfg(feature = "gpu")]
    pub fn reserve(&self, size: usize, create: impl Fn(u64) -> Result<B>) -> Result<()> {
        if padded(size) <= self.kept_bytes {
            self.allocate_with(padded(size), create, |grown| grown.min(self.kept_bytes))?;
        }
        Ok(())
    }

    fn allocate_with(
        &self,
        size: u64,
        create: impl Fn(u64) -> Result<B>,
        choose_size: impl FnOnce(u64) -> u64,
    ) -> Result<Allocation<B>> {
        let live: Vec<_> = lock(&self.pages).all.iter().filter_map(Weak::upgrade).collect();
        let held: u64 = live.iter().map(|page| page.size).sum();
        if let Some(allocation) = live.into_iter().find_map(|page| Allocation::within(page, size)) {
            return Ok(allocation);
        }
        let mut page_size = choose_size((held * GROWTH).max(FIRST_PAGE_BYTES)).min(self.max_bytes).max(size);
        // A device that is short of memory may still have room for a smaller page.
        let buffer = loop {
            match create(page_size) {
                Err(_) if page_size > size => page_size = (page_size / 2).next_multiple_of(ALIGNMENT).max(size),
                created => break created?,
            }
        };

        let mut pages = lock(&self.pages);
        pages.created += 1;
        let space = Mutex::new(RangeAllocator::new(0..page_size));
        let page = Arc::new(Page { id: pages.created, size: page_size, buffer, space });
        pages.all.retain(|page| page.strong_count() > 0);
        pages.all.push(Arc::downgrade(&page));
        let replaced = if page_size <= self.kept_bytes { pages.kept.replace(page.clone()) } else { None };
        let allocation = Allocation::within(page, size);
        drop(pages);
        drop(replaced);
        allocation.ok_or_else(|| error!(Gpu, "a new buffer has no room for {size} bytes"))
    }

    /// The page of a live allocation's address.
    pub fn page(&self, address: GpuAddress) -> Arc<Page<B>> {
        let pages = lock(&self.pages);
        let found = pages.all.iter().filter_map(Weak::upgrade).find(|page| page.id == address.buffer);
        found.expect("a page lives as long as its allocations")
    }
}
