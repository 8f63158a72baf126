//! Skinning on a GPU. A plan needs no device, and three can carry it out: the host, the library on the host's Vulkan
//! device, and the library on a device of its own.

mod dispatch;
mod format;
mod frame_data;
mod history;
mod job;
mod mesh;
#[cfg(feature = "gpu")]
pub(crate) mod own;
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

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use self::dispatch::{GpuAddress, GpuBinding, GpuDispatch, GpuFailure};
pub use self::format::{GpuFormat, GpuLayout};
pub(crate) use self::history::Stamp;
pub(crate) use self::job::Job;
pub(crate) use self::mesh::GpuMesh;
pub(crate) use self::plan::Planner;
pub use self::self_test::GpuSelfTest;
pub use self::shaders::SkinningShader;
pub(crate) use self::staging::PaletteStaging;
pub(crate) use self::upload_memory::UploadMemory;
pub use self::vulkan::VulkanDevice;

/// Bindings start on multiples of this many bytes, which every device accepts.
const ALIGNMENT: u64 = 256;
/// The bytes of the shader's unit of memory, in which all its indices count.
const VEC4: usize = 16;
/// The limits on a binding that can be planned for. The shader's addresses have 32 bits.
const BINDING_BYTES: std::ops::RangeInclusive<u64> = 1 << 20..=1 << 31;
/// A host that asks faster than the device can skin waits, so that staging memory cannot pile up.
const FRAMES_IN_FLIGHT: usize = 3;
/// The least room for a frame's data, so that a small crowd can grow without new buffers.
const MIN_FRAME_BYTES: u64 = 256 << 10;
/// A device that takes this long over one frame is taken to have hung.
const TIMEOUT: std::time::Duration = std::time::Duration::from_secs(30);

/// What these locks guard is whole between any two statements, so a panic elsewhere does not spoil it.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
