//! The public description of a plan: its dispatches, their bindings, and the targets that it could not skin.

use std::ops::Range;

use crate::error::Error;

/// A position in a GPU buffer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct GpuAddress {
    /// Identifies the buffer. If the host dispatches, this is any number that the host chooses. If the library submits
    /// to a Vulkan device, it is a `VkBuffer`.
    pub buffer: u64,
    /// The offset in bytes from the start of the buffer.
    pub offset: u64,
}

/// A range of bytes in a GPU buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GpuBinding {
    /// The range's first byte. In a dispatch the offset is a multiple of 256.
    pub start: GpuAddress,
    /// The range's length in bytes.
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
    /// The number of workgroups along x, y and z.
    pub groups: [u32; 3],
    /// Binding 0, which the shader reads: the meshes.
    pub meshes: GpuBinding,
    /// Binding 1, which the shader reads: this range of bytes of the plan's data. It starts on a multiple of 256.
    pub data: Range<u64>,
    /// Binding 2, which the shader reads and writes: the skinned vertices.
    pub output: GpuBinding,
    /// The indices of the planner's entries that this dispatch skins.
    pub(super) entries: Range<usize>,
}

/// A target that a plan leaves out. Its output is not written.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GpuFailure {
    /// The target's index among those that were planned.
    pub target: usize,
    /// Why the target was left out.
    pub error: Error,
}
