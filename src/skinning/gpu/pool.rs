//! Suballocates GPU memory from a few large buffers, called *pages*. A dispatch can bind only one buffer of each kind,
//! and a device allows only a limited number of allocations.
//!
//! Any thread may allocate. No lock is held while a buffer is created, so a loading thread never stalls a frame.

use std::ops::Range;
use std::sync::{Arc, Mutex, Weak};

use range_alloc::RangeAllocator;

use super::{BINDING_ALIGNMENT, GpuAddress, lock};
use crate::error::{Result, error};

pub(super) const FIRST_PAGE_BYTES: u64 = 4 << 20;
/// A new page is this many times the total size of the live ones, so that a crowd needs few pages.
const GROWTH_FACTOR: u64 = 2;
/// Pages stop growing here, unless a caller expects to need more.
const LARGEST_PAGE_BYTES: u64 = 512 << 20;
/// The largest page that a pool of meshes or outputs keeps while it is empty.
pub(super) const MAX_KEPT_PAGE_BYTES: u64 = 64 << 20;

/// One buffer of the back end's type `B`. It is freed with its last allocation, unless the pool keeps it.
pub(super) struct Page<B> {
    /// Stands for the buffer in a [`GpuAddress`].
    id: u64,
    size: u64,
    pub buffer: B,
    free_ranges: Mutex<RangeAllocator<u64>>,
}

/// A range of bytes in a page. Dropping the allocation frees the range.
pub(crate) struct Allocation<B> {
    page: Arc<Page<B>>,
    pub(super) bytes: Range<u64>,
}

impl<B> Allocation<B> {
    fn try_in_page(page: Arc<Page<B>>, size: u64) -> Option<Self> {
        let bytes = lock(&page.free_ranges).allocate_range(size).ok()?;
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
        lock(&self.page.free_ranges).free_range(self.bytes.clone());
    }
}

struct Pages<B> {
    /// Each page with its id, so that one can be found without keeping the others alive.
    all: Vec<(u64, Weak<Page<B>>)>,
    /// The newest page of at most `max_kept_page_bytes`. This reference keeps it alive while it is empty.
    kept: Option<Arc<Page<B>>>,
    last_id: u64,
}

pub(super) struct Pool<B> {
    /// The size of the largest buffer that can be bound whole.
    max_binding_bytes: u64,
    max_kept_page_bytes: u64,
    pages: Mutex<Pages<B>>,
}

/// The bytes that an allocation of `size` takes.
pub(super) fn aligned_size(size: usize) -> u64 {
    (size as u64).max(1).next_multiple_of(BINDING_ALIGNMENT)
}

impl<B> Pool<B> {
    pub fn new(max_binding_bytes: u64, max_kept_page_bytes: u64) -> Self {
        Self {
            max_binding_bytes,
            max_kept_page_bytes,
            pages: Mutex::new(Pages { all: Vec::new(), kept: None, last_id: 0 }),
        }
    }

    /// Allocates `size` bytes, calling `create_buffer` with a size if a new page is needed.
    ///
    /// `expected_bytes` is the total that the caller is about to allocate, this allocation included. A new page is
    /// sized for that much, as far as the binding limit and free memory allow. Each further page would need its own
    /// dispatch, and the GPU stalls between dispatches.
    pub fn allocate(
        &self,
        size: usize,
        expected_bytes: u64,
        create_buffer: impl Fn(u64) -> Result<B>,
    ) -> Result<Allocation<B>> {
        self.allocate_with(aligned_size(size), create_buffer, |grown_size| {
            grown_size.min(LARGEST_PAGE_BYTES).max(expected_bytes)
        })
    }

    /// Creates a page ahead of time if an allocation of `size` would need one. Does nothing if such a page would be too
    /// large to keep while empty.
    #[cfg(feature = "gpu")]
    pub fn reserve(&self, size: usize, create_buffer: impl Fn(u64) -> Result<B>) -> Result<()> {
        if aligned_size(size) <= self.max_kept_page_bytes {
            self.allocate_with(aligned_size(size), create_buffer, |grown_size| {
                grown_size.min(self.max_kept_page_bytes)
            })?;
        }
        Ok(())
    }

    /// Allocates from the first page with room, or else from a new one. `choose_page_size` adjusts the size that the
    /// growth policy proposes for a new page.
    fn allocate_with(
        &self,
        size: u64,
        create_buffer: impl Fn(u64) -> Result<B>,
        choose_page_size: impl FnOnce(u64) -> u64,
    ) -> Result<Allocation<B>> {
        let live: Vec<_> = lock(&self.pages).all.iter().filter_map(|(_, page)| page.upgrade()).collect();
        let total_bytes: u64 = live.iter().map(|page| page.size).sum();
        if let Some(allocation) = live.into_iter().find_map(|page| Allocation::try_in_page(page, size)) {
            return Ok(allocation);
        }
        let grown_size = (total_bytes * GROWTH_FACTOR).max(FIRST_PAGE_BYTES);
        let mut page_size = choose_page_size(grown_size).min(self.max_binding_bytes).max(size);
        // A device that is short of memory may still have room for a smaller page.
        let buffer = loop {
            match create_buffer(page_size) {
                Err(_) if page_size > size => page_size = (page_size / 2).next_multiple_of(BINDING_ALIGNMENT).max(size),
                result => break result?,
            }
        };

        let mut pages = lock(&self.pages);
        pages.last_id += 1;
        let free_ranges = Mutex::new(RangeAllocator::new(0..page_size));
        let page = Arc::new(Page { id: pages.last_id, size: page_size, buffer, free_ranges });
        pages.all.retain(|(_, page)| page.strong_count() > 0);
        pages.all.push((page.id, Arc::downgrade(&page)));
        let replaced = if page_size <= self.max_kept_page_bytes { pages.kept.replace(page.clone()) } else { None };
        let allocation = Allocation::try_in_page(page, size);
        // Dropping the replaced page may free its buffer, which must not happen under the lock.
        drop(pages);
        drop(replaced);
        allocation.ok_or_else(|| error!(Gpu, "a new buffer has no room for {size} bytes"))
    }

    /// The page that `address` is in. Panics if that page has been freed.
    pub fn page(&self, address: GpuAddress) -> Arc<Page<B>> {
        let pages = lock(&self.pages);
        let found = pages.all.iter().find(|(id, _)| *id == address.buffer).and_then(|(_, page)| page.upgrade());
        found.expect("a page lives as long as its allocations")
    }
}
