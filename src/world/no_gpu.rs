//! Takes the place of `gpu.rs` in a build without the `gpu` feature, in which no device can be opened.

use slotmap::DefaultKey;

use super::config::WorldConfig;
use super::events::Events;
use super::results::snapshot::Snapshot;
use super::results::state::AvatarState;
use crate::error::{Error, Result, error};
use crate::model::Model;
use crate::skinning::VertexLayout;
use crate::skinning::gpu::PaletteStaging;

/// Has no values, so no method that takes `self` can be called.
pub(super) enum GpuCrowd {}

#[derive(Clone, Debug, Default)]
pub(super) struct GpuLink {}

fn no_feature_error() -> Error {
    error!(Gpu, "this library was built without the gpu feature")
}

impl GpuLink {
    pub fn upload(&self, _: &Model) -> Result<()> {
        Err(no_feature_error())
    }
}

impl GpuCrowd {
    pub fn new(_: &WorldConfig) -> Result<Self> {
        Err(no_feature_error())
    }

    pub fn adapter(&self) -> &str {
        match *self {}
    }

    pub fn link(&self) -> GpuLink {
        match *self {}
    }

    pub fn stage_palettes(&mut self, _: impl FnOnce(&PaletteStaging<'_>)) {
        match *self {}
    }

    pub fn add(&mut self, _: DefaultKey) {
        match *self {}
    }

    pub fn remove(&mut self, _: DefaultKey) {
        match *self {}
    }

    pub fn skin(&mut self, _: &Snapshot, _: Option<u32>, _: &crate::workers::Workers, _: &mut Events) -> Result<()> {
        match *self {}
    }

    pub fn read(&self, _: &AvatarState, _: usize, _: &VertexLayout, _: &mut [u8]) -> Result<()> {
        match *self {}
    }

    pub fn poll(&mut self, _: &AvatarState, _: usize, _: u64, _: &VertexLayout, _: &mut [u8]) -> Result<Option<u32>> {
        match *self {}
    }
}
