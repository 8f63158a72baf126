//! Mapped memory for one submit at a time, which comes back once the device has copied from it.

use wgpu::util::StagingBelt;

use super::GpuDevice;
use crate::error::{Result, error};
use crate::skinning::gpu::MIN_FRAME_BYTES;

pub(super) struct Belt {
    chunks: StagingBelt,
    chunk_size: u64,
}

/// A whole chunk, while it is mapped.
pub(super) struct Mapped(wgpu::Buffer);

impl Belt {
    pub fn new(gpu: &GpuDevice, size: u64) -> Self {
        let chunk_size = size.max(MIN_FRAME_BYTES).next_power_of_two();
        Self { chunks: StagingBelt::new(gpu.device.clone(), chunk_size), chunk_size }
    }

    /// At least `size` bytes. Call it while errors are captured.
    pub fn map(&mut self, gpu: &GpuDevice, size: u64) -> Mapped {
        if self.chunk_size < size {
            *self = Self::new(gpu, size);
        }
        let size = wgpu::BufferSize::new(self.chunk_size).unwrap_or(wgpu::BufferSize::MIN);
        // The belt's own `write_buffer` would panic on a device that is lost or out of memory, so map by hand.
        // This asks for a whole chunk, so the slice starts where its buffer does.
        Mapped(self.chunks.allocate(size, wgpu::BufferSize::MIN).buffer().clone())
    }

    /// Records the copy of the first `size` bytes to `target`.
    pub fn upload(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        mapped: Mapped,
        size: u64,
        target: (&wgpu::Buffer, u64),
    ) {
        encoder.copy_buffer_to_buffer(&mapped.0, 0, target.0, target.1, size);
        self.chunks.finish_and_recall_on_submit(encoder);
    }
}

impl Mapped {
    pub fn size(&self) -> u64 {
        self.0.size()
    }

    /// Drop it before the next call to the device. If that is lost, the call would wait for the view for ever.
    pub fn view(&self, size: u64) -> Result<wgpu::BufferViewMut> {
        self.0.get_mapped_range_mut(..size).map_err(|cause| error!(Gpu, "staging memory could not be mapped: {cause}"))
    }
}
