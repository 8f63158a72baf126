//! Wraps the host's Vulkan device after checking that it can run the shader, and creates buffers on it.

use std::ffi::{CStr, c_void};
use std::ops::Range;
use std::ptr::NonNull;
use std::sync::Arc;

use ash::vk::{self, Handle};

use crate::error::{Error, Result, ensure, error};
use crate::skinning::gpu::UploadMemory;
use crate::skinning::gpu::shaders::WORKGROUP_SIZE;

/// Every instance function that the library calls. Each is looked up first, since ash aborts when a missing one is
/// called.
const INSTANCE_FUNCTIONS: [&CStr; 4] = [
    c"vkGetDeviceProcAddr",
    c"vkGetPhysicalDeviceMemoryProperties",
    c"vkGetPhysicalDeviceProperties",
    c"vkGetPhysicalDeviceQueueFamilyProperties",
];
/// Every device function that the library calls, without its `vk` prefix.
const DEVICE_FUNCTIONS: &str = "\
    AllocateCommandBuffers AllocateDescriptorSets AllocateMemory BeginCommandBuffer BindBufferMemory \
    CmdBindDescriptorSets CmdBindPipeline CmdCopyBuffer CmdDispatch CmdPipelineBarrier CreateBuffer CreateCommandPool \
    CreateComputePipelines CreateDescriptorPool CreateDescriptorSetLayout CreateFence CreatePipelineLayout \
    CreateShaderModule DestroyBuffer DestroyCommandPool DestroyDescriptorPool DestroyDescriptorSetLayout DestroyFence \
    DestroyPipeline DestroyPipelineLayout DestroyShaderModule EndCommandBuffer FreeMemory GetBufferMemoryRequirements \
    MapMemory QueueSubmit ResetCommandPool ResetDescriptorPool ResetFences UpdateDescriptorSets WaitForFences";

/// A host's Vulkan 1.1 device. No feature or extension needs to be enabled, but the instance's `apiVersion` must be at
/// least 1.1.
///
/// The handles are raw, so that any version of any binding can supply them. The library never destroys them.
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
    /// The index of the queue's family, which must support compute.
    pub queue_family: u32,
}

/// The host's device, with its functions loaded. It owns no Vulkan object.
pub(super) struct Device {
    pub raw: ash::Device,
    pub queue: vk::Queue,
    pub queue_family: u32,
    /// The largest storage buffer binding that the device allows, in bytes.
    pub max_bytes: u64,
    memory_properties: vk::PhysicalDeviceMemoryProperties,
}

pub(super) fn vulkan_error(cause: vk::Result) -> Error {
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
    /// Loads the device's functions. Fails if a handle is null, or the device lacks something that skinning needs.
    ///
    /// # Safety
    /// The handles that are not null must be live and belong together.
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
        // SAFETY: the caller promises live handles and a real `vkGetInstanceProcAddr`, and each function is looked up
        // before it is called.
        unsafe {
            let get_instance_proc_addr =
                std::mem::transmute::<*const c_void, vk::PFN_vkGetInstanceProcAddr>(host.get_instance_proc_addr);
            for name in INSTANCE_FUNCTIONS {
                ensure!(
                    get_instance_proc_addr(raw_instance, name.as_ptr()).is_some(),
                    Gpu,
                    "the Vulkan instance lacks {name:?}"
                );
            }
            let instance = ash::Instance::load(&ash::StaticFn { get_instance_proc_addr }, raw_instance);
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
            let can_compute = families
                .get(host.queue_family as usize)
                .is_some_and(|family| family.queue_flags.contains(vk::QueueFlags::COMPUTE));
            ensure!(can_compute, Gpu, "the device has no queue family {} that can compute", host.queue_family);
            for name in DEVICE_FUNCTIONS.split(' ') {
                let found = instance.get_device_proc_addr(raw_device, format!("vk{name}\0").as_ptr().cast());
                ensure!(found.is_some(), Gpu, "the Vulkan device lacks vk{name}");
            }
            Ok(Self {
                raw: ash::Device::load(instance.fp_v1_0(), raw_device),
                queue: vk::Queue::from_raw(host.queue),
                queue_family: host.queue_family,
                max_bytes: limits.max_storage_buffer_range.into(),
                memory_properties: instance.get_physical_device_memory_properties(physical_device),
            })
        }
    }

    /// The index of the first memory type that has a bit in `allowed_types` and has all of `properties`.
    fn find_memory_type(&self, allowed_types: u32, properties: vk::MemoryPropertyFlags) -> Result<u32> {
        for (index, memory_type) in (0..).zip(self.memory_properties.memory_types_as_slice()) {
            if allowed_types >> index & 1 == 1 && memory_type.property_flags.contains(properties) {
                return Ok(index);
            }
        }
        Err(error!(Gpu, "the Vulkan device has no memory for buffers"))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum BufferKind {
    /// For the CPU to write and the device to copy from.
    Staging,
    /// For the device to copy to and the shader to read.
    DeviceLocal,
}

/// A buffer with dedicated memory. Dropping it frees both at once, so its owner must keep it until the device is done
/// with it.
pub(super) struct Buffer {
    device: Arc<Device>,
    pub raw: vk::Buffer,
    memory: vk::DeviceMemory,
    pub size: u64,
    /// The persistent mapping of a staging buffer. Null for other kinds.
    mapped: *mut u8,
}

// SAFETY: Vulkan lets any thread use or free a buffer and its mapping.
unsafe impl Send for Buffer {}
// SAFETY: the mapping is reached only through `Buffer::mapped`, whose callers promise disjoint ranges.
unsafe impl Sync for Buffer {}

impl Buffer {
    pub fn new(device: &Arc<Device>, size: u64, kind: BufferKind) -> Result<Self> {
        use vk::{BufferUsageFlags as Usage, MemoryPropertyFlags as Properties};
        let (usage, properties) = match kind {
            BufferKind::Staging => (Usage::TRANSFER_SRC, Properties::HOST_VISIBLE | Properties::HOST_COHERENT),
            BufferKind::DeviceLocal => (Usage::TRANSFER_DST | Usage::STORAGE_BUFFER, Properties::DEVICE_LOCAL),
        };
        // SAFETY: the host keeps the device alive, and each call takes only objects that were just created on it.
        unsafe {
            let buffer_info = vk::BufferCreateInfo::default().size(size).usage(usage);
            let raw = device.raw.create_buffer(&buffer_info, None).map_err(vulkan_error)?;
            // If a later step fails, dropping this frees whatever has been created.
            let mut buffer = Self {
                device: device.clone(),
                raw,
                memory: vk::DeviceMemory::null(),
                size,
                mapped: std::ptr::null_mut(),
            };
            let requirements = device.raw.get_buffer_memory_requirements(raw);
            let type_index = device.find_memory_type(requirements.memory_type_bits, properties)?;
            let memory_info =
                vk::MemoryAllocateInfo::default().allocation_size(requirements.size).memory_type_index(type_index);
            buffer.memory = device.raw.allocate_memory(&memory_info, None).map_err(vulkan_error)?;
            device.raw.bind_buffer_memory(raw, buffer.memory, 0).map_err(vulkan_error)?;
            if kind == BufferKind::Staging {
                let mapping = device.raw.map_memory(buffer.memory, 0, size, vk::MemoryMapFlags::empty());
                buffer.mapped = mapping.map_err(vulkan_error)?.cast();
            }
            Ok(buffer)
        }
    }

    /// Write access to `bytes` of a staging buffer, with offsets counted from the start of that range.
    ///
    /// # Safety
    /// Neither the device nor another thread may touch those bytes while the result lives.
    pub unsafe fn mapped(&self, bytes: Range<u64>) -> UploadMemory<'_> {
        let mapped = NonNull::new(self.mapped).expect("only staging buffers are written");
        assert!(bytes.start <= bytes.end && bytes.end <= self.size);
        // SAFETY: the range was just checked to be within the mapping, and the caller promises exclusive use of it.
        unsafe { UploadMemory::new(mapped.add(bytes.start as usize), (bytes.end - bytes.start) as usize) }
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        // SAFETY: each handle was created by `new` or is null, and the owner keeps a buffer until the device is done
        // with it.
        unsafe {
            self.device.raw.destroy_buffer(self.raw, None);
            self.device.raw.free_memory(self.memory, None);
        }
    }
}
