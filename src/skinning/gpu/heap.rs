//! Many allocations in few buffers, since a dispatch can bind only one of each kind.

use std::ops::Range;

use range_alloc::RangeAllocator;

use super::device::Gpu;
use crate::error::{Result, error};

/// Every allocation starts on a boundary that any device accepts for a binding.
const ALIGNMENT: u64 = 256;

const FIRST_PAGE_BYTES: u64 = 4 << 20;

/// A new page is this many times the size of all before it, so that a crowd needs few, up to the largest.
const GROWTH: u64 = 2;
const LARGEST_PAGE_BYTES: u64 = 512 << 20;

#[derive(Debug)]
pub(super) struct Allocation {
    pub page: usize,
    pub bytes: Range<u64>,
}

impl Allocation {
    pub fn first_vec4(&self) -> u32 {
        (self.bytes.start / 16) as u32
    }
}

struct Page {
    buffer: wgpu::Buffer,
    space: RangeAllocator<u64>,
}

pub(super) struct Heap {
    label: &'static str,
    usage: wgpu::BufferUsages,
    /// `None` where a page emptied and was given back.
    pages: Vec<Option<Page>>,
}

impl Heap {
    pub fn new(label: &'static str, usage: wgpu::BufferUsages) -> Self {
        Self { label, usage, pages: Vec::new() }
    }

    pub fn allocate(&mut self, gpu: &Gpu, bytes: u64) -> Result<Allocation> {
        let size = bytes.max(1).next_multiple_of(ALIGNMENT);
        for (page, slot) in self.pages.iter_mut().enumerate() {
            if let Some(bytes) = slot.as_mut().and_then(|page| page.space.allocate_range(size).ok()) {
                return Ok(Allocation { page, bytes });
            }
        }
        let held: u64 = self.pages.iter().flatten().map(|page| page.buffer.size()).sum();
        let capacity = (held * GROWTH).clamp(FIRST_PAGE_BYTES, LARGEST_PAGE_BYTES).min(gpu.max_bytes).max(size);
        let mut new =
            Page { buffer: gpu.buffer(self.label, capacity, self.usage)?, space: RangeAllocator::new(0..capacity) };
        let bytes =
            new.space.allocate_range(size).map_err(|_| error!(Gpu, "a new page has no room for {size} bytes"))?;
        let page = self.pages.iter().position(Option::is_none).unwrap_or_else(|| {
            self.pages.push(None);
            self.pages.len() - 1
        });
        self.pages[page] = Some(new);
        Ok(Allocation { page, bytes })
    }

    pub fn free(&mut self, allocation: Allocation) {
        self.pages[allocation.page].take_if(|page| {
            page.space.free_range(allocation.bytes);
            page.space.is_empty()
        });
    }

    /// The buffer of a live allocation's page.
    pub fn buffer(&self, page: usize) -> &wgpu::Buffer {
        &self.pages[page].as_ref().expect("a page lives as long as its allocations").buffer
    }
}
