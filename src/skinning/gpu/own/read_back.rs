//! A copy of one output on its way to the CPU.

use std::sync::Mutex;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use wgpu::BufferUsages;

use super::{GpuDevice, OutputMemory};
use crate::error::{Error, Result, error};
use crate::skinning::gpu::{TIMEOUT, lock};

pub(crate) struct ReadBack {
    staging: wgpu::Buffer,
    submission: Option<wgpu::SubmissionIndex>,
    mapped: Mutex<Receiver<Result<(), wgpu::BufferAsyncError>>>,
}

fn failed(cause: impl std::fmt::Display) -> Error {
    error!(Gpu, "the vertices could not be read back: {cause}")
}

impl ReadBack {
    /// `spare` is an earlier one of the same output that has been read.
    pub fn start(gpu: &GpuDevice, output: &OutputMemory, spare: Option<Self>) -> Result<Self> {
        let source = output.slice();
        let create = || gpu.buffer("aether read-back", source.size(), BufferUsages::MAP_READ | BufferUsages::COPY_DST);
        let staging = spare.map_or_else(create, |spare| Ok(spare.staging))?;
        gpu.capturing_errors(|| {
            let mut encoder = gpu.device.create_command_encoder(&Default::default());
            encoder.copy_buffer_to_buffer(source.buffer(), source.offset(), &staging, 0, source.size());
            let submission = gpu.queue.submit([encoder.finish()]);
            let (sender, mapped) = channel();
            staging.map_async(wgpu::MapMode::Read, .., move |result| drop(sender.send(result)));
            Ok(Self { staging, submission, mapped: Mutex::new(mapped) })
        })
    }

    /// Calls `read` with the output's bytes, if they have arrived or it `waits`.
    pub fn finish<T>(&self, gpu: &GpuDevice, waits: bool, read: impl FnOnce(&[u8]) -> T) -> Result<Option<T>> {
        if waits {
            gpu.wait_for(self.submission.clone())?;
        } else {
            gpu.poll(wgpu::PollType::Poll)?;
        }
        // Another thread's poll may be the one that runs the callback, a moment after ours returns.
        match lock(&self.mapped).recv_timeout(if waits { TIMEOUT } else { Duration::ZERO }) {
            Ok(outcome) => outcome.map_err(failed)?,
            Err(cause) if waits => return Err(failed(cause)),
            Err(_) => return Ok(None),
        }
        let value = read(&self.staging.get_mapped_range(..).map_err(failed)?);
        self.staging.unmap();
        Ok(Some(value))
    }
}
