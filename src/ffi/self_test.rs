//! The dispatch with which a host checks its driver.

use libc::c_void;

use super::boundary::{AetherStatus, boundary, choose};
use super::gpu::gpu_format;
use super::pointer::{Out, slice, write_bytes};
use super::skinner::AetherGpuDispatch;
use crate::GpuSelfTest;

/// Gives a small dispatch of the skinning shader, with `AETHER_GPU_FORMAT_` flags, for a host to make once at start-up. Each
/// of its three bindings is a whole buffer. The output may start with any contents.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_self_test_get_dispatch(
    format: u32,
    out: *mut AetherGpuDispatch,
    size: usize,
) -> AetherStatus {
    boundary(|| {
        // SAFETY: the host gives `size` bytes at `out`.
        let out = unsafe { Out::sized(out, size) }?;
        out.write(AetherGpuDispatch::of(&GpuSelfTest::new(gpu_format(format)?).dispatch()));
        Ok(())
    })
}

/// Copies out the contents of that dispatch's `binding`: 0, the meshes, or 1, the data.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_self_test_get_input(
    format: u32,
    binding: u32,
    out: *mut c_void,
    capacity: usize,
    size: *mut usize,
) -> AetherStatus {
    boundary(|| {
        let inputs: [fn(&GpuSelfTest) -> Vec<u8>; 2] = [GpuSelfTest::meshes, GpuSelfTest::data];
        let contents = choose(&inputs, binding, "input binding")?;
        // SAFETY: the host gives `capacity` bytes at `out`, and room for the size.
        unsafe { write_bytes(&contents(&GpuSelfTest::new(gpu_format(format)?)), out.cast(), capacity, size) }
    })
}

/// Checks the `count` bytes that the dispatch left in its output. If a vertex is wrong the status is `AETHER_STATUS_GPU`,
/// and the host should skin on the CPU.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_self_test_check(format: u32, bytes: *const c_void, count: usize) -> AetherStatus {
    // SAFETY: the host gives `count` bytes at `bytes`.
    boundary(|| Ok(GpuSelfTest::new(gpu_format(format)?).check(unsafe { slice(bytes.cast(), count) }?)?))
}
