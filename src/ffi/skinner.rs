//! Skinning on the GPU.
//!
//! A skinner skins the avatars of a snapshot into the host's own GPU buffers. Each frame, give it a target for each
//! mesh that will be drawn. With `aether_skinner_plan` the host makes the dispatches, in any graphics API. With
//! `aether_skinner_submit` the library makes them, on the host's Vulkan device.
//!
//! A skinner remembers its last call, and does not skin again what is unchanged. So give each world, camera or
//! alternating buffer a skinner of its own.

use std::sync::Arc;

use libc::{c_char, c_void};

use super::boundary::{AetherStatus, Outcome, boundary, char_array};
use super::gpu::gpu_format;
use super::handle::{AetherAvatar, AetherModel, AetherSkinner, AetherSnapshot};
use super::lod::mesh_tier;
use super::pointer::{
    Growable, Out, OutArray, read_or_default, read_sized_optional, read_strided, report_needed, slice_mut,
    write_defaults,
};
use super::skinner_state::{SkinnerCell, SkinnerState};
use super::table::{Object, release};
use crate::error::{ErrorKind, Result, ensure};
use crate::{
    GpuAddress, GpuBinding, GpuDispatch, GpuTarget, Skinner, SkinnerConfig, SkinningPlan, Snapshot, VulkanDevice,
};

/// The host's Vulkan device. It needs Vulkan 1.1, in the instance's `apiVersion` too, but no feature or extension. The
/// handles must outlive the skinner.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherVulkanDevice {
    /// The size of this struct in bytes, as its `_default` call sets it.
    pub struct_size: u32,
    /// The index of the family of `queue`, which must support compute. Default: 0.
    pub queue_family: u32,
    /// `vkGetInstanceProcAddr`, through which the library finds every Vulkan function. Default: null.
    pub get_instance_proc_addr: Option<unsafe extern "C" fn()>,
    /// The `VkInstance`. Default: null.
    pub instance: *mut c_void,
    /// The `VkPhysicalDevice`. Default: null.
    pub physical_device: *mut c_void,
    /// The `VkDevice`. Default: null.
    pub device: *mut c_void,
    /// The `VkQueue` that `aether_skinner_submit` submits to. Default: null.
    pub queue: *mut c_void,
}

/// The settings of a new skinner.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherSkinnerConfig {
    /// The size of this struct in bytes, as its `_default` call sets it.
    pub struct_size: u32,
    /// The vertex format to write, as `AETHER_GPU_FORMAT_` flags. Default: none.
    pub format: u32,
    /// The most vertices in one batch of the shader's work, at least 128. A larger mesh is split. Default: 4,096.
    pub batch_vertices: u32,
    /// The most bytes that the host's device can bind at once, at least 1 MiB. A Vulkan device's own limit is used if
    /// it is lower. Default: 128 MiB.
    pub max_binding_bytes: u32,
    /// The device for the library to dispatch on, or null if the host makes the dispatches. Default: null.
    pub vulkan: *const AetherVulkanDevice,
    /// With 1, a target that is wrong or exceeds a limit is left out, and `aether_skinner_get_failures` lists it. With
    /// 0, it fails the whole call. Default: 0.
    pub skip_failed_targets: u32,
    /// Must be 0. Default: 0.
    pub reserved: u32,
}

/// A request to skin one tier of one avatar, and where its vertices go.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherGpuTarget {
    /// The size of this struct in bytes, as its `_default` call sets it.
    pub struct_size: u32,
    /// `AETHER_TIER_FULL_MESH` or `AETHER_TIER_SIMPLIFIED`. Default: the full mesh.
    pub tier: u32,
    /// The avatar, which must be in the snapshot. Default: null.
    pub avatar: AetherAvatar,
    /// The buffer for the vertices. If the host makes the dispatches, any number by which it knows the buffer.
    /// Otherwise a `VkBuffer` with storage usage. Default: 0.
    pub output_buffer: u64,
    /// Where the vertices start in that buffer, in bytes: a multiple of 16. Default: 0.
    pub output_offset: u64,
    /// The host's number for the buffer that holds `aether_model_get_gpu_mesh` of this tier. Unused if the library
    /// makes the dispatches. Default: 0.
    pub mesh_buffer: u64,
    /// Where the mesh starts in that buffer, in bytes: a multiple of 16. Default: 0.
    pub mesh_offset: u64,
    /// The bytes available from `output_offset` on: at least the `size` of the mesh's `AetherGpuLayout`. Default: 0.
    pub output_size: u32,
    /// 1 to skin the avatar even if it is unchanged, because the output may no longer hold what the last call wrote
    /// there. Default: 0.
    pub force: u32,
}

/// A range of one of the host's buffers, to bind for a dispatch.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherGpuBinding {
    /// The host's number for the buffer, as a target gave it.
    pub buffer: u64,
    /// Where the range starts, in bytes: a multiple of 256.
    pub offset: u64,
    /// The range's length in bytes.
    pub size: u64,
}

/// One dispatch of the skinning shader, with its three bindings.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherGpuDispatch {
    /// The bytes of this struct that the library wrote.
    pub struct_size: u32,
    /// The number of workgroups along x, y and z.
    pub groups: [u32; 3],
    /// Binding 0, which the shader reads.
    pub meshes: AetherGpuBinding,
    /// Where binding 1, which the shader reads, starts in the plan's data. In bytes, and a multiple of 256.
    pub data_offset: u64,
    /// The length of binding 1 in bytes.
    pub data_size: u64,
    /// Binding 2, which the shader reads and writes.
    pub output: AetherGpuBinding,
}

/// A target that the last plan or submit could not skin. Its output was not written.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherGpuFailure {
    /// The bytes of this struct that the library wrote.
    pub struct_size: u32,
    /// The target's index among that call's targets.
    pub target: u32,
    /// An `AetherStatus`. After `AETHER_STATUS_LIMIT_EXCEEDED` or `AETHER_STATUS_GPU`, skin the target with
    /// `aether_snapshot_skin`. Any other status means that the target itself is wrong.
    pub status: i32,
    /// The cause, as a sentence for a log.
    pub message: [c_char; 256],
}

// SAFETY: `repr(C)`, with `struct_size` first of two `u32`s, then pointers that may be null: no padding, and any bytes
// are valid.
unsafe impl Growable for AetherVulkanDevice {}

// SAFETY: `repr(C)`, with `struct_size` first among four `u32`s, then a raw pointer and two more: no padding, and any
// bytes are valid.
unsafe impl Growable for AetherSkinnerConfig {
    fn defaults() -> Self {
        let config = SkinnerConfig::default();
        Self {
            struct_size: 0,
            format: 0,
            batch_vertices: config.batch_vertices,
            max_binding_bytes: config.max_binding_bytes as u32,
            vulkan: std::ptr::null(),
            skip_failed_targets: 0,
            reserved: 0,
        }
    }
}

// SAFETY: `repr(C)`, with `struct_size` first and only integers. The 32-bit ones come in pairs, so it has no padding.
unsafe impl Growable for AetherGpuTarget {}

// SAFETY: `repr(C)`, with `struct_size` first among four `u32`s, then only `u64`s: no padding, and any bytes are valid.
unsafe impl Growable for AetherGpuDispatch {}

// SAFETY: `repr(C)`, with `struct_size` first of three 32-bit integers, then 256 bytes: no padding, and any are valid.
unsafe impl Growable for AetherGpuFailure {}

impl AetherGpuDispatch {
    pub(super) fn from_dispatch(dispatch: &GpuDispatch) -> Self {
        let binding =
            |GpuBinding { start, size }| AetherGpuBinding { buffer: start.buffer, offset: start.offset, size };
        Self {
            struct_size: 0,
            groups: dispatch.groups,
            meshes: binding(dispatch.meshes),
            data_offset: dispatch.data.start,
            data_size: dispatch.data.end - dispatch.data.start,
            output: binding(dispatch.output),
        }
    }
}

/// Converts a host's target. A wrong one gives the Rust API's kind of error, since the skinner lists it beside the
/// failures that it finds itself.
fn convert_target(target: AetherGpuTarget, snapshot: &Snapshot) -> Result<GpuTarget> {
    let state =
        target.avatar.state_in(snapshot).map_err(|failure| ErrorKind::UnknownAvatar.because(failure.message))?;
    let tier = mesh_tier(target.tier).map_err(|failure| ErrorKind::InvalidArgument.because(failure.message))?;
    Ok(GpuTarget {
        avatar: state.identity.id,
        tier,
        output: GpuAddress { buffer: target.output_buffer, offset: target.output_offset },
        output_size: target.output_size.into(),
        mesh: GpuAddress { buffer: target.mesh_buffer, offset: target.mesh_offset },
        force: target.force != 0,
    })
}

fn convert_device(host: AetherVulkanDevice) -> VulkanDevice {
    let address = |handle: *mut c_void| handle.expose_provenance() as u64;
    VulkanDevice {
        get_instance_proc_addr: host
            .get_instance_proc_addr
            .map_or(std::ptr::null(), |function| function as *const c_void),
        instance: address(host.instance),
        physical_device: address(host.physical_device),
        device: address(host.device),
        queue: address(host.queue),
        queue_family: host.queue_family,
    }
}

/// Converts the host's targets and plans their skinning.
///
/// A target with a wrong `struct_size` always fails the call. Any other failed target fails it too, unless
/// `skips_failed_targets` is set.
fn plan_targets<'a>(
    state: &'a mut SkinnerState,
    snapshot: &'a Snapshot,
    targets: impl Iterator<Item = Outcome<AetherGpuTarget>>,
    skips_failed_targets: bool,
) -> Outcome<SkinningPlan<'a>> {
    state.targets.clear();
    for (index, target) in targets.enumerate() {
        let target =
            target.map_err(|failure| failure.status.because(format_args!("target {index}: {}", failure.message)))?;
        state.targets.push(convert_target(target, snapshot));
    }
    let plan = state.skinner.plan_each(snapshot, state.targets.drain(..))?;
    if !skips_failed_targets && let Some(first) = plan.failures().first() {
        let status = AetherStatus::from_error(&first.error);
        return Err(status.because(format_args!("target {}: {}", first.target, first.error)));
    }
    Ok(plan)
}

/// Fills `out`, of `size` bytes, with the defaults of `AetherSkinnerConfig`.
///
/// Fails: common failures only.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_skinner_config_default(out: *mut AetherSkinnerConfig, size: usize) -> AetherStatus {
    // SAFETY: the caller promises that a non-null `out` has room for `size` bytes.
    unsafe { write_defaults(out, size) }
}

/// Fills `out`, of `size` bytes, with the defaults of `AetherVulkanDevice`.
///
/// Fails: common failures only.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_vulkan_device_default(out: *mut AetherVulkanDevice, size: usize) -> AetherStatus {
    // SAFETY: the caller promises that a non-null `out` has room for `size` bytes.
    unsafe { write_defaults(out, size) }
}

/// Creates a skinner. It takes the snapshots of any world, whatever that world's back end.
///
/// - `config`: null for the defaults.
/// - `out`: the new skinner. End it with `aether_skinner_destroy`.
///
/// Fails: `INVALID_ARGUMENT` if a setting is out of range, or a Vulkan handle is null; `GPU` if the Vulkan device lacks
/// something that is needed.
/// Threads: any. It does not use the Vulkan queue.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_skinner_create(
    config: *const AetherSkinnerConfig,
    out: *mut AetherSkinner,
) -> AetherStatus {
    boundary(|| {
        // SAFETY: the caller promises that a non-null `config` is as long as its `struct_size`.
        let config = unsafe { read_or_default(config) }?;
        // SAFETY: the caller promises that a non-null `out` has room for a handle.
        let out = unsafe { Out::new(out) }?;
        ensure!(config.reserved == 0, InvalidArgument, "the skinner's reserved field must be 0");
        let settings = SkinnerConfig {
            format: gpu_format(config.format)?,
            batch_vertices: config.batch_vertices,
            max_binding_bytes: config.max_binding_bytes.into(),
        };
        // SAFETY: the caller promises that a non-null `vulkan` is as long as its `struct_size`.
        let skinner = match unsafe { read_sized_optional(config.vulkan) }? {
            None => Skinner::new(settings)?,
            // SAFETY: the caller promises that the Vulkan handles are live, belong together and outlive the skinner.
            Some(device) => unsafe { Skinner::with_vulkan(settings, &convert_device(device)) }?,
        };
        let cell = SkinnerCell::new(skinner, config.skip_failed_targets != 0);
        out.write(AetherSkinner { id: Object::Skinner(Arc::new(cell)).register() });
        Ok(())
    })
}

/// Prepares both of a model's meshes for a skinner that has a Vulkan device, so that the model's first frame need not.
/// The next submit copies them to the device. If one tier fails, the other is still prepared.
///
/// - `model`: the model. Its meshes stay on the device until it is freed.
///
/// Fails: `INVALID_ARGUMENT` if the skinner has no Vulkan device; `LIMIT_EXCEEDED` if a mesh is larger than the device
/// can bind; `GPU` if the device's memory runs out.
/// Threads: any. It does not use the queue, so a loading thread may call it during a submit.
#[unsafe(no_mangle)]
pub extern "C" fn aether_skinner_upload_model(skinner: AetherSkinner, model: AetherModel) -> AetherStatus {
    boundary(|| {
        let cell = skinner.get()?;
        let model = model.get()?;
        Ok(cell.link.upload(&model)?)
    })
}

/// Fills `out`, of `size` bytes, with the defaults of `AetherGpuTarget`.
///
/// Fails: common failures only.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_gpu_target_default(out: *mut AetherGpuTarget, size: usize) -> AetherStatus {
    // SAFETY: the caller promises that a non-null `out` has room for `size` bytes.
    unsafe { write_defaults(out, size) }
}

/// Plans a frame's skinning for a host that makes the dispatches itself. The host must then upload the data and make
/// every dispatch, in order, because the next call assumes that it did. If it drops a plan, it must set `force` on
/// those targets.
///
/// If `data` or `dispatches` is null or too small, the call only writes both sizes, and the skinner assumes nothing.
///
/// - `snapshot`: the frame to skin.
/// - `targets`, `target_count`, `target_stride`: an array of `AetherGpuTarget`, one for every mesh that will be drawn.
///   Those that are unchanged since the last call, and those whose avatar is unseen or not posed, are left out.
/// - `data`, `data_capacity`, `data_size`: output bytes, to upload for binding 1. They are only written, so `data` may
///   be mapped memory.
/// - `dispatches`, `capacity`, `stride`, `count`: an output array of `AetherGpuDispatch`.
///
/// Fails: `INVALID_ARGUMENT` if the skinner has a Vulkan device, or two targets' outputs overlap. Without
/// `skip_failed_targets`, also `INVALID_ARGUMENT` if a target's offset or `output_size` is wrong; `LIMIT_EXCEEDED` if
/// its mesh or output is larger than a binding.
/// Threads: one at a time for each skinner.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_skinner_plan(
    skinner: AetherSkinner,
    snapshot: AetherSnapshot,
    targets: *const AetherGpuTarget,
    target_count: usize,
    target_stride: usize,
    data: *mut c_void,
    data_capacity: usize,
    data_size: *mut usize,
    dispatches: *mut AetherGpuDispatch,
    capacity: usize,
    stride: usize,
    count: *mut usize,
) -> AetherStatus {
    boundary(|| {
        let cell = skinner.get()?;
        let snapshot = snapshot.get()?;
        // SAFETY: the caller promises room for `capacity` elements at a non-null `dispatches`, and for a non-null
        // `count`.
        let out = unsafe { OutArray::sized(dispatches, capacity, stride, count) }?;
        cell.with_state(|state| {
            state.skinner.check_host_dispatches()?;
            // SAFETY: the caller promises `target_count` targets, `target_stride` bytes apart.
            let targets = unsafe { read_strided(targets, target_count, target_stride) }?;
            let plan = plan_targets(state, &snapshot, targets, cell.skips_failed_targets)?;

            // Both sizes are written before either may fail the call.
            let needed = plan.data_size();
            // SAFETY: the caller promises that `data_size` is null or writable.
            let data_check = unsafe { report_needed(needed, data, data_capacity, data_size, "bytes") };
            let dispatch_check = out.prepare(plan.dispatches().len());
            let has_data_buffer = data_check?;
            let has_dispatch_array = dispatch_check?;

            // An empty plan needs no buffers, so it is committed even if the host asked only for the sizes.
            if (has_data_buffer && has_dispatch_array) || needed == 0 {
                // SAFETY: the caller promises `data_capacity` bytes at `data`, and `needed` is 0 or was found to fit.
                let data = unsafe { slice_mut(data.cast(), needed) }?;
                let committed = plan.commit(data)?;
                out.fill(committed.iter().map(AetherGpuDispatch::from_dispatch))?;
            }
            Ok(())
        })
    })
}

/// Skins a frame on the host's Vulkan device, with one `vkQueueSubmit`. Call it before you submit the draws, which on
/// the same queue need no barrier.
///
/// - `snapshot`: the frame to skin.
/// - `targets`, `count`, `stride`: an array of `AetherGpuTarget`, as for `aether_skinner_plan`. Keep each output buffer
///   until the work that writes it is done.
///
/// Fails: `INVALID_ARGUMENT` if the skinner has no Vulkan device, or two targets' outputs overlap; `GPU` if the device
/// is lost or out of memory, after which `aether_snapshot_skin` still works. Without `skip_failed_targets`, also
/// `INVALID_ARGUMENT` if a target's buffer, offset or `output_size` is wrong; `LIMIT_EXCEEDED` if its mesh or output is
/// larger than a binding.
/// Threads: one at a time for each skinner. This is the only call that uses the queue, and no other thread may use the
/// queue meanwhile. It waits for the GPU only if that is three submits behind.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_skinner_submit(
    skinner: AetherSkinner,
    snapshot: AetherSnapshot,
    targets: *const AetherGpuTarget,
    count: usize,
    stride: usize,
) -> AetherStatus {
    boundary(|| {
        let cell = skinner.get()?;
        let snapshot = snapshot.get()?;
        cell.with_state(|state| {
            state.skinner.check_library_dispatches()?;
            // SAFETY: the caller promises `count` targets, `stride` bytes apart.
            let targets = unsafe { read_strided(targets, count, stride) }?;
            let plan = plan_targets(state, &snapshot, targets, cell.skips_failed_targets)?;
            // SAFETY: the caller promises that each output is a live storage `VkBuffer` as large as its target says,
            // and that no other thread is using the queue.
            Ok(unsafe { plan.submit() }?)
        })
    })
}

/// Gives the targets that the last plan or submit could not skin, in the order in which they were passed.
///
/// - `out`, `capacity`, `stride`, `count`: an output array of `AetherGpuFailure`.
///
/// Fails: common failures only.
/// Threads: one at a time for each skinner.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_skinner_get_failures(
    skinner: AetherSkinner,
    out: *mut AetherGpuFailure,
    capacity: usize,
    stride: usize,
    count: *mut usize,
) -> AetherStatus {
    boundary(|| {
        // SAFETY: the caller promises room for `capacity` elements at a non-null `out`, and for a non-null `count`.
        let out = unsafe { OutArray::sized(out, capacity, stride, count) }?;
        skinner.get()?.with_state(|state| {
            out.fill(state.skinner.failures().iter().map(|failure| AetherGpuFailure {
                struct_size: 0,
                target: failure.target as u32,
                status: AetherStatus::from_error(&failure.error) as i32,
                message: char_array(&failure.error.to_string()),
            }))
        })
    })
}

/// Destroys a skinner. Do so before you destroy its Vulkan device.
///
/// Fails: common failures only.
/// Threads: any. With a Vulkan device it waits for an upload that is under way, and for the work that it has submitted,
/// without using the queue. After 30 seconds it gives up, and leaks what that work uses.
#[unsafe(no_mangle)]
pub extern "C" fn aether_skinner_destroy(skinner: AetherSkinner) -> AetherStatus {
    boundary(|| {
        let cell = skinner.get()?;
        release(skinner.id, "skinner")?;
        cell.close();
        Ok(())
    })
}
