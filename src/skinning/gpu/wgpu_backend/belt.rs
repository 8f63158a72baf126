//! A wrapper of wgpu's staging belt that maps one whole chunk for each submit. A chunk is reused once the device has
//! copied from it.

use wgpu::util::StagingBelt;

use super::GpuDevice;
use crate::error::{Result, error};
use crate::skinning::gpu::MIN_FRAME_BYTES;

pub(super) struct UploadBelt {
    chunks: StagingBelt,
    chunk_size: u64,
}

/// A whole chunk of the belt, while it is mapped for writing.
pub(super) struct MappedChunk(wgpu::Buffer);

impl UploadBelt {
    pub fn new(gpu: &GpuDevice, size: u64) -> Self {
        let chunk_size = size.max(MIN_FRAME_BYTES).next_power_of_two();
        Self { chunks: StagingBelt::new(gpu.device.clone(), chunk_size), chunk_size }
    }

    /// Maps a chunk of at least `size` bytes. Call this within [`GpuDevice::capturing_errors`].
    pub fn map(&mut self, gpu: &GpuDevice, size: u64) -> MappedChunk {
        if self.chunk_size < size {
            *self = Self::new(gpu, size);
        }
        let size = wgpu::BufferSize::new(self.chunk_size).unwrap_or(wgpu::BufferSize::MIN);
        // The belt's own `write_buffer` would panic on a device that is lost or out of memory, so map by hand.
        // This asks for a whole chunk, so the slice starts where its buffer does.
        MappedChunk(self.chunks.allocate(size, wgpu::BufferSize::MIN).buffer().clone())
    }

    /// Records a copy of the chunk's first `size` bytes to `target`, and returns the chunk to the belt.
    pub fn upload(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        chunk: MappedChunk,
        size: u64,
        target: &wgpu::Buffer,
        target_offset: u64,
    ) {
        encoder.copy_buffer_to_buffer(&chunk.0, 0, target, target_offset, size);
        self.chunks.finish_and_recall_on_submit(encoder);
    }
}

impl MappedChunk {
    pub fn size(&self) -> u64 {
        self.0.size()
    }

    /// A view for writing the first `size` bytes. Drop it before the next call to the device: if the device is lost,
    /// that call would wait for the view for ever.
    pub fn view(&self, size: u64) -> Result<wgpu::BufferViewMut> {
        self.0.get_mapped_range_mut(..size).map_err(|cause| error!(Gpu, "staging memory could not be mapped: {cause}"))
    }
}
