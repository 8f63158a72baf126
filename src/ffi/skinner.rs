//! Skinning into the host's own GPU buffers.

use std::sync::{Arc, Mutex};

use ash::vk::{self, Handle};
use libc::c_void;

use super::boundary::{AetherStatus, Outcome, boundary, refusal};
use super::gpu::gpu_format;
use super::handle::{AetherAvatar, AetherSkinner, AetherSnapshot};
use super::lod::mesh_tier;
use super::pointer::{
    Growable, Out, OutArray, read_or_default, read_sized, read_strided, report, slice_mut, write_defaults,
};
use super::skinner_state::{CheckedTarget, Skinner};
use super::table::{Object, release};
use crate::error::{Grouped, ensure, error};
use crate::skinning::gpu::vulkan::{HostDevice, VulkanSkinner};
use crate::skinning::gpu::{Binding, Job, Place, Planner, shaders};
use crate::{GpuSkinningConfig, Snapshot};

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

// SAFETY: two 32-bit numbers, the size first, then pointers that may be null.
unsafe impl Growable for AetherVulkanDevice {}
// SAFETY: integers with no gaps, the size first.
unsafe impl Growable for AetherGpuTarget {}
// SAFETY: integers with no gaps, the size first.
unsafe impl Growable for AetherGpuDispatch {}
// SAFETY: four 32-bit numbers, the size first, then a pointer.
unsafe impl Growable for AetherSkinnerConfig {
    fn defaults() -> Self {
        let batch_vertices = GpuSkinningConfig::default().max_vertices;
        Self { struct_size: 0, format: 0, batch_vertices, max_binding_bytes: 128 << 20, vulkan: std::ptr::null() }
    }
}

impl Skinner {
    fn take_targets(
        &mut self,
        snapshot: &Snapshot,
        targets: impl Iterator<Item = Outcome<AetherGpuTarget>>,
    ) -> Outcome {
        self.targets.clear();
        for (index, target) in targets.enumerate() {
            target
                .and_then(|target| self.take_target(snapshot, target))
                .map_err(|failure| failure.status.because(format_args!("target {index}: {}", failure.message)))?;
        }
        Ok(())
    }

    fn take_target(&mut self, snapshot: &Snapshot, target: AetherGpuTarget) -> Outcome {
        let state = target.avatar.state_in(snapshot)?;
        let level = state.model().level(mesh_tier(target.tier)?);
        let mesh = state.model().gpu_mesh(level);
        let (needed, given) = (self.planner.format.layout(mesh.vertex_count()).size as u64, target.output_size.into());
        ensure!(
            needed <= given,
            InvalidArgument,
            "the vertices need {} bytes, but output_size is {}",
            Grouped(needed),
            Grouped(given)
        );
        let mut place = Place { buffer: target.mesh_buffer, offset: target.mesh_offset };
        if let Some(vulkan) = self.vulkan.as_mut().filter(|_| state.is_posed()) {
            ensure!(target.output_buffer != 0, InvalidArgument, "output_buffer is null");
            place = vulkan.place(&mesh)?;
        }
        let output = Place { buffer: target.output_buffer, offset: target.output_offset };
        self.targets.push(CheckedTarget {
            avatar: state.identity.id,
            level,
            mesh: place,
            output,
            is_forced: target.force != 0,
        });
        Ok(())
    }
}

fn jobs<'a>(snapshot: &'a Snapshot, targets: &[CheckedTarget]) -> impl Fn(usize) -> Option<Job<'a>> {
    move |index| targets[index].job(snapshot)
}

unsafe fn adopt(host: AetherVulkanDevice) -> Outcome<VulkanSkinner> {
    let [instance, physical_device, device, queue] =
        [host.instance, host.physical_device, host.device, host.queue].map(|handle| handle.expose_provenance() as u64);
    let find = host.get_instance_proc_addr.filter(|_| ![instance, physical_device, device, queue].contains(&0));
    let find = find.ok_or_else(|| {
        error!(InvalidArgument, "a handle of the Vulkan device, or its get_instance_proc_addr, is null")
    })?;
    // SAFETY: the header says what each is.
    unsafe {
        Ok(VulkanSkinner::new(&HostDevice {
            get_instance_proc_addr: std::mem::transmute::<unsafe extern "C" fn(), vk::PFN_vkGetInstanceProcAddr>(find),
            instance: Handle::from_raw(instance),
            physical_device: Handle::from_raw(physical_device),
            device: Handle::from_raw(device),
            queue: Handle::from_raw(queue),
            queue_family: host.queue_family,
        })?)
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
        let vulkan = (!config.vulkan.is_null()).then(|| adopt(read_sized(config.vulkan)?)).transpose()?;
        let max_bytes = vulkan.as_ref().map_or(u64::MAX, VulkanSkinner::max_bytes).min(config.max_binding_bytes.into());
        // A world has admitted each avatar already.
        let shape = GpuSkinningConfig {
            workgroup_size: shaders::WORKGROUP_SIZE,
            max_bones: u32::MAX,
            max_vertices: config.batch_vertices,
            ..GpuSkinningConfig::default()
        };
        let skinner = Skinner {
            planner: Planner::new(shape, gpu_format(config.format)?, max_bytes)?,
            vulkan,
            targets: Vec::new(),
        };
        out.write(AetherSkinner { id: Object::Skinner(Arc::new(Mutex::new(skinner))).register() });
        Ok(())
    })
}

/// Destroys a skinner. On a Vulkan device it waits for the work that it has submitted, without using the queue. After 30
/// seconds it gives up, and leaks what that work uses.
#[unsafe(no_mangle)]
pub extern "C" fn aether_skinner_destroy(skinner: AetherSkinner) -> AetherStatus {
    boundary(|| release(skinner.id, "skinner"))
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
        let skinner = &mut *cell.try_lock().map_err(refusal("skinner"))?;
        ensure!(
            skinner.vulkan.is_none(),
            InvalidArgument,
            "this skinner dispatches by itself; call aether_skinner_submit"
        );
        skinner.take_targets(&snapshot, read_strided(targets, target_count, target_stride)?)?;
        let (planner, job) = (&mut skinner.planner, jobs(&snapshot, &skinner.targets));
        let size = planner.plan(target_count, &job)?;
        let given = [report(size, data, data_capacity, data_size, "bytes"), out.prepare(planner.dispatches.len())];
        if given.into_iter().try_fold(true, |all, given| given.map(|given| all && given))? || size == 0 {
            let data = slice_mut(data.cast::<u8>(), size)?;
            planner.commit(&job, |at, bytes| data[at..][..bytes.len()].copy_from_slice(bytes));
            let binding =
                |own: Binding| AetherGpuBinding { buffer: own.start.buffer, offset: own.start.offset, size: own.size };
            out.fill(planner.dispatches.iter().map(|own| AetherGpuDispatch {
                struct_size: 0,
                groups: [own.groups[0], own.groups[1], 1],
                meshes: binding(own.meshes),
                data_offset: own.data.start,
                data_size: own.data.end - own.data.start,
                output: binding(own.output),
            }))?;
        }
        Ok(())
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
        let skinner = &mut *cell.try_lock().map_err(refusal("skinner"))?;
        skinner.take_targets(&snapshot, read_strided(targets, count, stride)?)?;
        let vulkan = skinner
            .vulkan
            .as_mut()
            .ok_or_else(|| error!(InvalidArgument, "this skinner has no Vulkan device; call aether_skinner_plan"))?;
        Ok(vulkan.submit(&mut skinner.planner, count, &jobs(&snapshot, &skinner.targets))?)
    })
}
