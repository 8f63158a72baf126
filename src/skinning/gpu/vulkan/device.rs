//! The host's device, checked for what we need, and buffers on it.

use std::ffi::{CStr, c_void};
use std::ops::Range;
use std::ptr::NonNull;
use std::sync::Arc;

use ash::vk::{self, Handle};

use crate::error::{Error, Result, ensure, error};
use crate::skinning::gpu::UploadMemory;
use crate::skinning::gpu::shaders::WORKGROUP_SIZE;

/// All that is called. ash would abort at the call of one that is missing.
const INSTANCE_CALLS: [&CStr; 4] = [
    c"vkGetDeviceProcAddr",
    c"vkGetPhysicalDeviceMemoryProperties",
    c"vkGetPhysicalDeviceProperties",
    c"vkGetPhysicalDeviceQueueFamilyProperties",
];
const DEVICE_CALLS: &str = "AllocateCommandBuffers AllocateDescriptorSets AllocateMemory BeginCommandBuffer BindBufferMemory \
    CmdBindDescriptorSets CmdBindPipeline CmdCopyBuffer CmdDispatch CmdPipelineBarrier CreateBuffer CreateCommandPool \
    CreateComputePipelines CreateDescriptorPool CreateDescriptorSetLayout CreateFence CreatePipelineLayout \
    CreateShaderModule DestroyBuffer DestroyCommandPool DestroyDescriptorPool DestroyDescriptorSetLayout DestroyFence \
    DestroyPipeline DestroyPipelineLayout DestroyShaderModule EndCommandBuffer FreeMemory GetBufferMemoryRequirements \
    MapMemory QueueSubmit ResetCommandPool ResetDescriptorPool ResetFences UpdateDescriptorSets WaitForFences";

/// A host's Vulkan 1.1 device, which needs no feature or extension. Its instance's `apiVersion` is at least 1.1.
///
/// The handles are raw, so that any version of any binding can give them. The library destroys none.
#[derive(Clone, Copy, Debug)]
pub struct VulkanDevice {
    /// The address of `vkGetInstanceProcAddr`, through which every call is made.
    pub get_instance_proc_addr: *const c_void,
    /// The `VkInstance`.
    pub instance: u64,
    /// The `VkPhysicalDevice`.
    pub physical_device: u64,
    /// The `VkDevice`.
    pub device: u64,
    /// The `VkQueue`.
    pub queue: u64,
    /// That queue's family. It must be able to compute.
    pub queue_family: u32,
}

pub(super) struct Device {
    pub raw: ash::Device,
    pub queue: vk::Queue,
    pub queue_family: u32,
    pub max_bytes: u64,
    memory: vk::PhysicalDeviceMemoryProperties,
}

pub(super) fn failed(cause: vk::Result) -> Error {
    match cause {
        vk::Result::ERROR_DEVICE_LOST => error!(Gpu, "the Vulkan device was lost"),
        vk::Result::ERROR_OUT_OF_DEVICE_MEMORY | vk::Result::ERROR_OUT_OF_HOST_MEMORY => {
            error!(Gpu, "the Vulkan device is out of memory")
        }
        vk::Result::TIMEOUT => error!(Gpu, "the Vulkan device did not finish a frame"),
        other => error!(Gpu, "a Vulkan call failed with VkResult {}", other.as_raw()),
    }
}

impl Device {
    /// # Safety
    /// The handles are live and belong together.
    pub unsafe fn adopt(host: &VulkanDevice) -> Result<Self> {
        let handles = [host.instance, host.physical_device, host.device, host.queue];
        ensure!(
            !host.get_instance_proc_addr.is_null() && !handles.contains(&0),
            InvalidArgument,
            "a handle of the Vulkan device, or its get_instance_proc_addr, is null"
        );
        let raw_instance = vk::Instance::from_raw(host.instance);
        let physical_device = vk::PhysicalDevice::from_raw(host.physical_device);
        let raw_device = vk::Device::from_raw(host.device);
        // SAFETY: the caller's contract, and each function is found before it is called.
        unsafe {
            let find = std::mem::transmute::<*const c_void, vk::PFN_vkGetInstanceProcAddr>(host.get_instance_proc_addr);
            for name in INSTANCE_CALLS {
                ensure!(find(raw_instance, name.as_ptr()).is_some(), Gpu, "the Vulkan instance lacks {name:?}");
            }
            let instance = ash::Instance::load(&ash::StaticFn { get_instance_proc_addr: find }, raw_instance);
            let vk::PhysicalDeviceProperties { api_version, limits, .. } =
                instance.get_physical_device_properties(physical_device);
            ensure!(api_version >= vk::API_VERSION_1_1, Gpu, "the device has only Vulkan 1.0, and 1.1 is needed");
            let threads = limits.max_compute_work_group_invocations.min(limits.max_compute_work_group_size[0]);
            ensure!(
                threads >= WORKGROUP_SIZE,
                Gpu,
                "the device has workgroups of {threads} threads, and {WORKGROUP_SIZE} are needed"
            );
            let families = instance.get_physical_device_queue_family_properties(physical_device);
            let computes = families
                .get(host.queue_family as usize)
                .is_some_and(|own| own.queue_flags.contains(vk::QueueFlags::COMPUTE));
            ensure!(computes, Gpu, "the device has no queue family {} that can compute", host.queue_family);
            for name in DEVICE_CALLS.split(' ') {
                let found = instance.get_device_proc_addr(raw_device, format!("vk{name}\0").as_ptr().cast());
                ensure!(found.is_some(), Gpu, "the Vulkan device lacks vk{name}");
            }
            Ok(Self {
                raw: ash::Device::load(instance.fp_v1_0(), raw_device),
                queue: vk::Queue::from_raw(host.queue),
                queue_family: host.queue_family,
                max_bytes: limits.max_storage_buffer_range.into(),
                memory: instance.get_physical_device_memory_properties(physical_device),
            })
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Memory {
    /// For the CPU to write and the device to copy from.
    Staging,
    /// For the device to copy to and the shader to read.
    OnDevice,
}

/// Dropping it frees it, so it is kept until the device is done with it.
pub(super) struct Buffer {
    device: Arc<Device>,
    pub raw: vk::Buffer,
    memory: vk::DeviceMemory,
    pub size: u64,
    /// Null unless it is for staging.
    mapped: *mut u8,
}

// SAFETY: Vulkan lets any thread use or free a buffer and its mapping.
unsafe impl Send for Buffer {}
// SAFETY: the mapping is reached only through `mapped`, whose callers keep to bytes of their own.
unsafe impl Sync for Buffer {}

impl Buffer {
    pub fn new(device: &Arc<Device>, size: u64, memory: Memory) -> Result<Self> {
        use vk::{BufferUsageFlags as Usage, MemoryPropertyFlags as Kind};
        let (usage, kind) = match memory {
            Memory::Staging => (Usage::TRANSFER_SRC, Kind::HOST_VISIBLE | Kind::HOST_COHERENT),
            Memory::OnDevice => (Usage::TRANSFER_DST | Usage::STORAGE_BUFFER, Kind::DEVICE_LOCAL),
        };
        // SAFETY: the device is live, and `own` frees whatever has been made if a step fails.
        unsafe {
            let raw = device
                .raw
                .create_buffer(&vk::BufferCreateInfo::default().size(size).usage(usage), None)
                .map_err(failed)?;
            let mut own = Self {
                device: device.clone(),
                raw,
                memory: vk::DeviceMemory::null(),
                size,
                mapped: std::ptr::null_mut(),
            };
            let needs = device.raw.get_buffer_memory_requirements(raw);
            let mut types = (0..).zip(device.memory.memory_types_as_slice());
            let (index, _) = types
                .find(|(index, own)| needs.memory_type_bits >> index & 1 == 1 && own.property_flags.contains(kind))
                .ok_or_else(|| error!(Gpu, "the Vulkan device has no memory for buffers"))?;
            let wanted = vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(index);
            own.memory = device.raw.allocate_memory(&wanted, None).map_err(failed)?;
            device.raw.bind_buffer_memory(raw, own.memory, 0).map_err(failed)?;
            if memory == Memory::Staging {
                own.mapped =
                    device.raw.map_memory(own.memory, 0, size, vk::MemoryMapFlags::empty()).map_err(failed)?.cast();
            }
            Ok(own)
        }
    }

    /// Some bytes of a staging buffer.
    ///
    /// # Safety
    /// Neither the device nor another thread touches them while the result lives.
    pub unsafe fn mapped(&self, bytes: Range<u64>) -> UploadMemory<'_> {
        let mapped = NonNull::new(self.mapped).expect("only staging buffers are written");
        assert!(bytes.start <= bytes.end && bytes.end <= self.size);
        // SAFETY: it is mapped that far, and the caller has those bytes to itself.
        unsafe { UploadMemory::new(mapped.add(bytes.start as usize), (bytes.end - bytes.start) as usize) }
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        // SAFETY: both are ours or null, and the device is done with them.
        unsafe {
            self.device.raw.destroy_buffer(self.raw, None);
            self.device.raw.free_memory(self.memory, None);
        }
    }
}
