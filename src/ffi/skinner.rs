//! Skinning into the host's own GPU buffers.

use std::sync::Arc;

use libc::{c_char, c_void};

use super::boundary::{AetherStatus, Outcome, boundary, characters};
use super::gpu::gpu_format;
use super::handle::{AetherAvatar, AetherModel, AetherSkinner, AetherSnapshot};
use super::lod::mesh_tier;
use super::pointer::{
    Growable, Out, OutArray, read_or_default, read_sized, read_strided, report, slice_mut, write_defaults,
};
use super::skinner_state::{SkinnerCell, SkinnerState};
use super::table::{Object, release};
use crate::error::{ErrorKind, Result};
use crate::{
    GpuAddress, GpuBinding, GpuDispatch, GpuTarget, Skinner, SkinnerConfig, SkinningPlan, Snapshot, VulkanDevice,
};

/// A host's Vulkan 1.1 device, which needs no feature or extension. Its instance's `apiVersion` is at least 1.1.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherVulkanDevice {
    pub struct_size: u32,
    /// Of `queue`. It must be able to compute.
    pub queue_family: u32,
    /// `vkGetInstanceProcAddr`, through which every call is made.
    pub get_instance_proc_addr: Option<unsafe extern "C" fn()>,
    /// The `VkInstance`, `VkPhysicalDevice`, `VkDevice` and `VkQueue`. They must outlive the skinner.
    pub instance: *mut c_void,
    pub physical_device: *mut c_void,
    pub device: *mut c_void,
    pub queue: *mut c_void,
}

/// What a skinner is created with.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherSkinnerConfig {
    pub struct_size: u32,
    /// `AETHER_GPU_FORMAT_` flags. None by default.
    pub format: u32,
    /// Vertices in a batch: 4,096. Larger meshes are split.
    pub batch_vertices: u32,
    /// The most bytes that the host's device can bind, from 1 MiB: 128 MiB. A Vulkan device's own is used if it is less.
    pub max_binding_bytes: u32,
    /// The device that the library dispatches on. Null, the default, if the host dispatches.
    pub vulkan: *const AetherVulkanDevice,
    /// 1 if a target that is wrong or passes a limit is only left out, and `aether_skinner_get_failures` names it. With 0,
    /// the default, it fails the whole call.
    pub skip_failed_targets: u32,
    /// Must be 0.
    pub reserved: u32,
}

/// One tier of one avatar, and where its vertices go. Offsets are bytes, and multiples of 16.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherGpuTarget {
    pub struct_size: u32,
    /// `AETHER_TIER_FULL_MESH`, the default, or `AETHER_TIER_SIMPLIFIED`.
    pub tier: u32,
    pub avatar: AetherAvatar,
    /// If the host dispatches, any number by which it knows the buffer. Otherwise a `VkBuffer` with storage usage.
    pub output_buffer: u64,
    pub output_offset: u64,
    /// Where the host has put `aether_model_get_gpu_mesh` of that tier. Unused if the library dispatches.
    pub mesh_buffer: u64,
    pub mesh_offset: u64,
    /// The bytes that there are from `output_offset` on: at least `AetherGpuLayout`'s size.
    pub output_size: u32,
    /// 1 if that memory may no longer hold what the last call had written there.
    pub force: u32,
}

/// Part of one of the host's buffers, in bytes. The offset is a multiple of 256.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherGpuBinding {
    pub buffer: u64,
    pub offset: u64,
    pub size: u64,
}

/// One dispatch of the shader.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherGpuDispatch {
    pub struct_size: u32,
    /// Workgroups along x, y and z.
    pub groups: [u32; 3],
    /// Binding 0, which is read.
    pub meshes: AetherGpuBinding,
    /// Binding 1, which is read: these bytes of the plan's data. The offset is a multiple of 256.
    pub data_offset: u64,
    pub data_size: u64,
    /// Binding 2, which is read and written.
    pub output: AetherGpuBinding,
}

/// A target that the last plan or submit could not take. Its output was not written.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherGpuFailure {
    pub struct_size: u32,
    /// Its index among the call's targets.
    pub target: u32,
    /// An `AetherStatus`. After `AETHER_STATUS_LIMIT_EXCEEDED` or `AETHER_STATUS_GPU`, skin the target with
    /// `aether_snapshot_skin`. Any other means that the target itself is wrong.
    pub status: i32,
    /// A sentence for a log.
    pub message: [c_char; 256],
}

// SAFETY: integers with no gaps, the size first.
unsafe impl Growable for AetherGpuFailure {}
// SAFETY: two 32-bit numbers, the size first, then pointers that may be null.
unsafe impl Growable for AetherVulkanDevice {}
// SAFETY: integers with no gaps, the size first.
unsafe impl Growable for AetherGpuTarget {}
// SAFETY: integers with no gaps, the size first.
unsafe impl Growable for AetherGpuDispatch {}
// SAFETY: four 32-bit numbers, the size first, then a pointer and two more numbers.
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

impl AetherGpuDispatch {
    pub(super) fn of(dispatch: &GpuDispatch) -> Self {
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

fn convert_target(target: AetherGpuTarget, snapshot: &Snapshot) -> Result<GpuTarget> {
    let state =
        target.avatar.state_in(snapshot).map_err(|failure| ErrorKind::UnknownAvatar.because(failure.message))?;
    Ok(GpuTarget {
        avatar: state.identity.id,
        tier: mesh_tier(target.tier).map_err(|failure| ErrorKind::InvalidArgument.because(failure.message))?,
        output: GpuAddress { buffer: target.output_buffer, offset: target.output_offset },
        output_size: target.output_size.into(),
        mesh: GpuAddress { buffer: target.mesh_buffer, offset: target.mesh_offset },
        force: target.force != 0,
    })
}

fn convert_device(host: AetherVulkanDevice) -> VulkanDevice {
    let raw = |handle: *mut c_void| handle.expose_provenance() as u64;
    VulkanDevice {
        get_instance_proc_addr: host.get_instance_proc_addr.map_or(std::ptr::null(), |find| find as *const c_void),
        instance: raw(host.instance),
        physical_device: raw(host.physical_device),
        device: raw(host.device),
        queue: raw(host.queue),
        queue_family: host.queue_family,
    }
}

/// Unless failed targets are skipped, the first is the call's failure.
fn plan<'a>(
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
    match plan.failures().first().filter(|_| !skips_failed_targets) {
        Some(first) => {
            Err(AetherStatus::of(&first.error).because(format_args!("target {}: {}", first.target, first.error)))
        }
        None => Ok(plan),
    }
}

/// Fills in the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_skinner_config_default(out: *mut AetherSkinnerConfig, size: usize) -> AetherStatus {
    // SAFETY: the header's rules.
    unsafe { write_defaults(out, size) }
}

/// Fills in nulls.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_vulkan_device_default(out: *mut AetherVulkanDevice, size: usize) -> AetherStatus {
    // SAFETY: the header's rules.
    unsafe { write_defaults(out, size) }
}

/// Fills in zeros.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_gpu_target_default(out: *mut AetherGpuTarget, size: usize) -> AetherStatus {
    // SAFETY: the header's rules.
    unsafe { write_defaults(out, size) }
}

/// Creates a skinner, which serves any world's snapshots, whatever its back end. A null `config` is the default. A Vulkan
/// device that lacks what is needed is `AETHER_STATUS_GPU`. It does not use the queue.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_skinner_create(
    config: *const AetherSkinnerConfig,
    out: *mut AetherSkinner,
) -> AetherStatus {
    // SAFETY: the header's rules.
    boundary(|| unsafe {
        let (config, out) = (read_or_default(config)?, Out::new(out)?);
        let settings = SkinnerConfig {
            format: gpu_format(config.format)?,
            batch_vertices: config.batch_vertices,
            max_binding_bytes: config.max_binding_bytes.into(),
        };
        let skinner = match config.vulkan.is_null() {
            true => Skinner::new(settings)?,
            false => Skinner::with_vulkan(settings, &convert_device(read_sized(config.vulkan)?))?,
        };
        let cell = SkinnerCell::new(skinner, config.skip_failed_targets != 0);
        out.write(AetherSkinner { id: Object::Skinner(Arc::new(cell)).register() });
        Ok(())
    })
}

/// Destroys a skinner. On a Vulkan device it waits for an upload that is under way, and for the work that it has submitted,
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

/// Gives the data to upload and the dispatches to make, which the host then owes. Pass every target that is to be drawn:
/// those that are as the last call left them, and avatars that are unseen or not posed, are left out.
///
/// With a null `data` or `dispatches`, or one that is too small, both sizes are written and nothing is owed.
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
    // SAFETY: the header's rules.
    boundary(|| unsafe {
        let (cell, snapshot, out) =
            (skinner.get()?, snapshot.get()?, OutArray::sized(dispatches, capacity, stride, count)?);
        cell.with_state(|state| {
            state.skinner.check_host_dispatches()?;
            let targets = read_strided(targets, target_count, target_stride)?;
            let plan = plan(state, &snapshot, targets, cell.skips_failed_targets)?;
            let size = plan.data_size();
            // Both sizes are reported before either may fail the call.
            let has_data = report(size, data, data_capacity, data_size, "bytes");
            let has_dispatches = out.prepare(plan.dispatches().len());
            if (has_data? & has_dispatches?) || size == 0 {
                out.fill(plan.commit(slice_mut(data.cast(), size)?)?.iter().map(AetherGpuDispatch::of))?;
            }
            Ok(())
        })
    })
}

/// As `aether_skinner_plan`, but the library uploads and dispatches, in one `vkQueueSubmit`. This is the only call that
/// uses the queue, and no other thread may meanwhile. It waits only for a device that is three calls behind.
///
/// A lost device or exhausted memory is `AETHER_STATUS_GPU`. The world is unharmed, and `aether_snapshot_skin` still works.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_skinner_submit(
    skinner: AetherSkinner,
    snapshot: AetherSnapshot,
    targets: *const AetherGpuTarget,
    count: usize,
    stride: usize,
) -> AetherStatus {
    // SAFETY: the header's rules.
    boundary(|| unsafe {
        let (cell, snapshot) = (skinner.get()?, snapshot.get()?);
        cell.with_state(|state| {
            state.skinner.check_library_dispatches()?;
            Ok(plan(state, &snapshot, read_strided(targets, count, stride)?, cell.skips_failed_targets)?.submit()?)
        })
    })
}

/// Gives the targets that the last plan or submit could not take, in their order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_skinner_get_failures(
    skinner: AetherSkinner,
    out: *mut AetherGpuFailure,
    capacity: usize,
    stride: usize,
    count: *mut usize,
) -> AetherStatus {
    boundary(|| {
        // SAFETY: the host gives `capacity` elements at `out`, and room for the count.
        let out = unsafe { OutArray::sized(out, capacity, stride, count) }?;
        skinner.get()?.with_state(|state| {
            out.fill(state.skinner.failures().iter().map(|failure| AetherGpuFailure {
                struct_size: 0,
                target: failure.target as u32,
                status: AetherStatus::of(&failure.error) as i32,
                message: characters(&failure.error.to_string()),
            }))
        })
    })
}

/// For a skinner with a Vulkan device, prepares the meshes of both of a model's tiers, so that its first frame need not. The
/// next submit copies them. It does not use the queue, so a loading thread may call it during any other call.
///
/// A mesh that is more than the device can bind gives `AETHER_STATUS_LIMIT_EXCEEDED`, and exhausted memory `AETHER_STATUS_GPU`.
#[unsafe(no_mangle)]
pub extern "C" fn aether_skinner_upload_model(skinner: AetherSkinner, model: AetherModel) -> AetherStatus {
    boundary(|| Ok(skinner.get()?.link.upload(&model.get()?)?))
}
