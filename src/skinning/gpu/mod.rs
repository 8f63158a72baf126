//! Skinning on a GPU, with the compute shader in `shaders/skin.wgsl`.
//!
//! The [`Planner`] turns a frame's [`GpuJob`]s into a *plan*: a few dispatches, and the data that they read. Planning
//! needs no device. A plan is then executed by one of:
//!
//! - the host, with its own graphics API;
//! - `vulkan`, on the host's Vulkan device;
//! - `wgpu_backend`, on a wgpu device that the library opens.

mod dispatch;
mod format;
mod frame_data;
mod history;
mod job;
mod mesh;
mod plan;
mod pool;
mod self_test;
pub(crate) mod shaders;
#[cfg(feature = "gpu")]
mod spir_v;
mod staging;
mod store;
mod upload_memory;
pub(crate) mod vulkan;
#[cfg(feature = "gpu")]
pub(crate) mod wgpu_backend;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use self::dispatch::{GpuAddress, GpuBinding, GpuDispatch, GpuFailure};
pub use self::format::{GpuFormat, GpuLayout};
pub(crate) use self::history::VertexStamp;
pub(crate) use self::job::GpuJob;
pub(crate) use self::mesh::GpuMesh;
pub(crate) use self::plan::Planner;
pub use self::self_test::GpuSelfTest;
pub use self::shaders::SkinningShader;
pub(crate) use self::staging::PaletteStaging;
pub(crate) use self::upload_memory::UploadMemory;
pub use self::vulkan::VulkanDevice;

/// Bindings start on multiples of this many bytes, which every device accepts.
const BINDING_ALIGNMENT: u64 = 256;
/// The shader's buffers are arrays of vec4s, so every index in them counts units of this many bytes.
const VEC4_BYTES: usize = 16;
/// The shader stores whole vec4s, so vertex counts and ranges are rounded to multiples of this.
const VERTEX_ALIGNMENT: u32 = 4;
/// The values, in bytes, that the planner supports as the largest size of a binding. The shader's addresses have 32
/// bits.
const BINDING_LIMIT_RANGE: std::ops::RangeInclusive<u64> = 1 << 20..=1 << 31;
/// The most submits that may be unfinished. The next one waits, so that staging memory cannot pile up.
const FRAMES_IN_FLIGHT: usize = 3;
/// The smallest buffer for a plan's data, so that a small crowd can grow without new buffers.
const MIN_FRAME_BYTES: u64 = 256 << 10;
/// A device that takes this long over one frame is treated as hung.
const TIMEOUT: std::time::Duration = std::time::Duration::from_secs(30);

/// Locks a mutex and ignores poisoning. The data under this module's locks is consistent between any two statements.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
