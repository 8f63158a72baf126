//! A copy of one output on its way to the CPU.

use std::ops::Range;
use std::sync::mpsc::{Receiver, channel};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use wgpu::BufferUsages;

use super::{Allocation, OwnSkinner};
use crate::error::{Error, Result, error};
use crate::mesh::span;
use crate::skinning::VertexLayout;
use crate::skinning::gpu::TIMEOUT;

pub(crate) struct ReadBack {
    staging: wgpu::Buffer,
    mapped: Mutex<Receiver<Result<(), wgpu::BufferAsyncError>>>,
    vertex_count: u32,
    runs: Vec<Range<u32>>,
}

fn failed(cause: impl std::fmt::Display) -> Error {
    error!(Gpu, "the vertices could not be read back: {cause}")
}

impl OwnSkinner {
    /// `spare` is an earlier one of the same output that has been read.
    pub fn start_read(
        &self,
        output: &Allocation,
        vertex_count: u32,
        runs: Vec<Range<u32>>,
        spare: Option<ReadBack>,
    ) -> Result<ReadBack> {
        let source = self.slice(output);
        let create =
            || self.gpu.buffer("aether read-back", source.size(), BufferUsages::MAP_READ | BufferUsages::COPY_DST);
        let staging = spare.map_or_else(create, |spare| Ok(spare.staging))?;
        let mut encoder = self.gpu.device.create_command_encoder(&wgpu::CommandEncoderDescriptor::default());
        encoder.copy_buffer_to_buffer(source.buffer(), source.offset(), &staging, 0, source.size());
        self.gpu.queue.submit([encoder.finish()]);
        let (sender, mapped) = channel();
        staging.map_async(wgpu::MapMode::Read, .., move |result| drop(sender.send(result)));
        self.gpu.check().map(|()| ReadBack { staging, mapped: Mutex::new(mapped), vertex_count, runs })
    }

    /// Writes its runs into a checked buffer, if it has arrived or `waits`, and returns whether it did.
    pub fn finish_read(&self, read: &ReadBack, waits: bool, layout: &VertexLayout, out: &mut [u8]) -> Result<bool> {
        if waits {
            self.gpu.wait_for(None)?
        } else {
            self.gpu.device.poll(wgpu::PollType::Poll).map(drop).map_err(failed)?
        }
        // Another reader's wait may be the one that runs the callback, a moment after ours returns.
        let mapped = read.mapped.lock().unwrap_or_else(PoisonError::into_inner);
        match mapped.recv_timeout(if waits { TIMEOUT } else { Duration::ZERO }) {
            Ok(outcome) => outcome.map_err(failed)?,
            Err(cause) if waits => return Err(failed(cause)),
            Err(_) => return self.gpu.check().map(|()| false),
        }
        let bytes = read.staging.get_mapped_range(..).map_err(failed)?;
        let written = self.format().vertex_layout(read.vertex_count);
        read.runs.iter().for_each(|run| layout.copy_from(&written, &bytes, span(run), out));
        drop(bytes);
        read.staging.unmap();
        Ok(true)
    }
}
