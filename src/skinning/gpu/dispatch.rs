//! What a plan tells whoever carries it out.

use std::ops::Range;

use crate::error::Error;

/// A byte of a GPU buffer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct GpuAddress {
    /// If the host dispatches, any number by which it knows the buffer. Otherwise a `VkBuffer`.
    pub buffer: u64,
    /// In bytes.
    pub offset: u64,
}

/// Part of a GPU buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GpuBinding {
    /// Its first byte. In a dispatch the offset is a multiple of 256.
    pub start: GpuAddress,
    /// In bytes.
    pub size: u64,
}

impl GpuBinding {
    pub(super) fn end(&self) -> u64 {
        self.start.offset + self.size
    }
}

/// One dispatch of the skinning shader.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GpuDispatch {
    /// Workgroups along x, y and z.
    pub groups: [u32; 3],
    /// Binding 0, which is read.
    pub meshes: GpuBinding,
    /// Binding 1, which is read: these bytes of the plan's data. They start on a multiple of 256.
    pub data: Range<u64>,
    /// Binding 2, which is read and written.
    pub output: GpuBinding,
    /// The planner's entries that it skins.
    pub(super) entries: Range<usize>,
}

/// A target that a plan leaves out. Its output is not written.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GpuFailure {
    /// Its index among the targets.
    pub target: usize,
    /// Why.
    pub error: Error,
}
