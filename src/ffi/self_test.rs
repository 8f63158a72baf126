//! The GPU self-test.
//!
//! A driver can compile a shader wrongly. A host that makes the dispatches itself should run this small one once at
//! start-up, in the format that it uses: create the three buffers, dispatch, read the output back and check it.

use libc::c_void;

use super::boundary::{AetherStatus, boundary, from_constant};
use super::gpu::gpu_format;
use super::pointer::{Out, slice, write_bytes};
use super::skinner::AetherGpuDispatch;
use crate::GpuSelfTest;

/// Gives the self-test's dispatch: its workgroups and the sizes of its three buffers, each of which is bound whole. The
/// output buffer may start with any contents.
///
/// - `format`: `AETHER_GPU_FORMAT_` flags.
/// - `out`, `size`: an output `AetherGpuDispatch`.
///
/// Fails: common failures only.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_self_test_get_dispatch(
    format: u32,
    out: *mut AetherGpuDispatch,
    size: usize,
) -> AetherStatus {
    boundary(|| {
        // SAFETY: the caller promises that a non-null `out` has room for `size` bytes.
        let out = unsafe { Out::sized(out, size) }?;
        let test = GpuSelfTest::new(gpu_format(format)?);
        out.write(AetherGpuDispatch::from_dispatch(&test.dispatch()));
        Ok(())
    })
}

/// Gives the contents of one of the self-test's two input buffers.
///
/// - `format`: the flags that were given to `aether_self_test_get_dispatch`.
/// - `binding`: 0 for the meshes, or 1 for the dispatch's data, which has its palettes and morph weights.
/// - `out`, `capacity`, `size`: output bytes.
///
/// Fails: `INVALID_ARGUMENT` if `binding` is neither 0 nor 1.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_self_test_get_input(
    format: u32,
    binding: u32,
    out: *mut c_void,
    capacity: usize,
    size: *mut usize,
) -> AetherStatus {
    boundary(|| {
        let inputs_by_binding: [fn(&GpuSelfTest) -> Vec<u8>; 2] = [GpuSelfTest::meshes, GpuSelfTest::data];
        let make_input = from_constant(&inputs_by_binding, binding, "input binding")?;
        let test = GpuSelfTest::new(gpu_format(format)?);
        let contents = make_input(&test);
        // SAFETY: the caller promises room for `capacity` bytes at a non-null `out`, and for a non-null `size`.
        unsafe { write_bytes(&contents, out.cast(), capacity, size) }
    })
}

/// Compares the self-test's output with what the CPU computes.
///
/// - `format`: the flags that were given to `aether_self_test_get_dispatch`.
/// - `bytes`, `count`: the contents of the output buffer after the dispatch, and their length in bytes.
///
/// Fails: `GPU` if a vertex is wrong, and the host should then skin on the CPU; `INVALID_ARGUMENT` if `count` is less
/// than the output's size.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_self_test_check(format: u32, bytes: *const c_void, count: usize) -> AetherStatus {
    boundary(|| {
        let test = GpuSelfTest::new(gpu_format(format)?);
        // SAFETY: the caller promises `count` bytes at `bytes`.
        let output = unsafe { slice(bytes.cast(), count) }?;
        Ok(test.check(output)?)
    })
}
