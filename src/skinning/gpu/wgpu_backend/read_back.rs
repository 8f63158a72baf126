//! Asynchronous read-back of one avatar's skinned vertices.

use std::sync::Mutex;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use wgpu::BufferUsages;

use super::{GpuDevice, OutputMemory};
use crate::error::{Error, Result, error};
use crate::skinning::gpu::{TIMEOUT, lock};

/// A copy of one output on its way from the device to the CPU.
pub(crate) struct ReadBack {
    staging: wgpu::Buffer,
    submission: Option<wgpu::SubmissionIndex>,
    /// Receives the result of mapping `staging`, once the copy has finished.
    map_result: Mutex<Receiver<Result<(), wgpu::BufferAsyncError>>>,
}

fn read_back_error(cause: impl std::fmt::Display) -> Error {
    error!(Gpu, "the vertices could not be read back: {cause}")
}

impl ReadBack {
    /// Submits the copy. `spare` is a finished read-back of the same output, whose buffer is reused.
    pub fn start(gpu: &GpuDevice, output: &OutputMemory, spare: Option<Self>) -> Result<Self> {
        let source = output.slice();
        let create = || gpu.buffer("aether read-back", source.size(), BufferUsages::MAP_READ | BufferUsages::COPY_DST);
        let staging = spare.map_or_else(create, |spare| Ok(spare.staging))?;
        gpu.capturing_errors(|| {
            let mut encoder = gpu.device.create_command_encoder(&Default::default());
            encoder.copy_buffer_to_buffer(source.buffer(), source.offset(), &staging, 0, source.size());
            let submission = gpu.queue.submit([encoder.finish()]);
            let (sender, map_result) = channel();
            staging.map_async(wgpu::MapMode::Read, .., move |result| drop(sender.send(result)));
            Ok(Self { staging, submission, map_result: Mutex::new(map_result) })
        })
    }

    /// Calls `read` with the output's bytes, and returns its result. If the copy is unfinished, this waits for it if
    /// `should_wait`, and otherwise returns `None`.
    pub fn finish<T>(&self, gpu: &GpuDevice, should_wait: bool, read: impl FnOnce(&[u8]) -> T) -> Result<Option<T>> {
        if should_wait {
            gpu.wait_for(self.submission.clone())?;
        } else {
            gpu.poll(wgpu::PollType::Poll)?;
        }
        // Another thread's poll may be the one that runs the callback, a moment after ours returns.
        match lock(&self.map_result).recv_timeout(if should_wait { TIMEOUT } else { Duration::ZERO }) {
            Ok(outcome) => outcome.map_err(read_back_error)?,
            Err(cause) if should_wait => return Err(read_back_error(cause)),
            Err(_) => return Ok(None),
        }
        let value = read(&self.staging.get_mapped_range(..).map_err(read_back_error)?);
        self.staging.unmap();
        Ok(Some(value))
    }
}
