//! Worlds.
//!
//! A world holds avatars that are updated together. Each frame, set the avatars' inputs, call `aether_world_update`,
//! and read the results from a snapshot. "World units" are the unit of length of the world's space: centimetres in
//! Unreal's, and metres in the others.

use std::sync::Arc;

use libc::c_char;

use super::boundary::{AetherStatus, Outcome, boundary, char_array, from_constant};
use super::cell::WorldCell;
use super::handle::{AetherAvatar, AetherModel, AetherWorld};
use super::lod::{AetherLodConfig, read_lod_config};
use super::pointer::{Growable, Out, read, read_or_default, slice, write_defaults};
use super::rating::{AetherBudget, rating_from_constant, read_budget};
use super::space::space_from_constant;
use super::table::{Object, release};
use crate::error::ensure;
use crate::{Backend, CrowdBudget, GpuFormat, GpuSkinningConfig, SkinningMethod, Warning, World, WorldConfig};

/// Where vertices are skinned. On the CPU, they are skinned only on request, by the thread that asks for them.
pub const AETHER_BACKEND_CPU: u32 = 0;
/// Every update ends by skinning the whole world on the library's own GPU device.
pub const AETHER_BACKEND_GPU: u32 = 1;

/// How joints deform vertices. Linear blend skinning mixes matrices, as glTF specifies, and pinches twisted limbs.
pub const AETHER_SKINNING_LINEAR: u32 = 0;
/// Dual quaternion skinning keeps the volume of twisted limbs. A pose with non-uniform scale is skinned linearly.
pub const AETHER_SKINNING_DUAL_QUATERNION: u32 = 1;

/// The kinds of `AetherWarning`. This one means that no warning was waiting.
pub const AETHER_WARNING_NONE: u32 = 0;
/// The GPU could not be opened, or has failed. The world skins on the CPU from now on.
pub const AETHER_WARNING_GPU_UNAVAILABLE: u32 = 1;
/// A tracker's pose became NaN or huge, or its rotation zero. The tracker counts as absent until it recovers.
pub const AETHER_WARNING_TRACKER_LOST: u32 = 2;
/// An input was accepted but has no effect, and the message says which. Each cause is raised once for an avatar.
pub const AETHER_WARNING_INPUT_IGNORED: u32 = 3;
/// The GPU could not take one of an avatar's meshes, which is skinned on the CPU until the avatar's model is set again.
pub const AETHER_WARNING_SKINNED_ON_CPU: u32 = 4;

/// The settings of a new world.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherWorldConfig {
    /// The size of this struct in bytes. Default: the `size` given to `aether_world_config_default`.
    pub struct_size: u32,
    /// The `AETHER_SPACE_` of all inputs and results. Models must be loaded in the same one. Default: glTF's.
    pub space: u32,
    /// The `AETHER_BACKEND_` to try. Default: the CPU.
    pub backend: u32,
    /// The `AETHER_SKINNING_` method, on either back end. Default: linear.
    pub skinning_method: u32,
    /// Vertices in a GPU workgroup: 16, 32, 64, 128 or 256. Default: 128.
    pub workgroup_size: u32,
    /// The most joints that a model may have to enter the world. Default: 4,096.
    pub max_joints: u32,
    /// The most vertices in a GPU batch, at least `workgroup_size`. Larger meshes are split. Default: 4,096.
    pub batch_vertices: u32,
    /// The lowest `AETHER_RATING_` with which a model may enter the world. Default: C.
    pub minimum_rating: u32,
    /// The most morphs that are active on one avatar. The largest weights are kept. Default: no limit.
    pub max_active_morphs: u32,
    /// Seconds in which the mouth covers 95% of a change of visemes, 0 or more. Default: 0.05.
    pub viseme_smoothing: f32,
    /// The most avatars at full detail. Those that look smallest lose detail first. Default: no limit.
    pub max_full_avatars: u32,
    /// The most vertices in all the full and simplified meshes that show. The avatars that look smallest lose detail
    /// first. Default: no limit.
    pub max_skinned_vertices: u32,
    /// How many threads run an update, from 1 to 64. The calling thread is one, and the world starts a pool with the
    /// others. Default: 1.
    pub threads: u32,
    /// Must be 0. Default: 0.
    pub reserved: u32,
    /// The distances at which avatars lose detail, or null for the default distances. Default: null.
    pub lod: *const AetherLodConfig,
    /// The limits by which models are rated on entry, or null for the default limits. Default: null.
    pub budget: *const AetherBudget,
    /// The greatest eye height, above 0, in metres in every space. A taller avatar is shrunk, whether its model, its
    /// calibration or its sender's packets made it so. Default: no limit.
    pub max_eye_height: f32,
    /// Must be 0. Default: 0.
    pub reserved_2: u32,
}

/// The back end and the GPU that a world runs on.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherWorldInfo {
    /// How many bytes of this struct the library wrote.
    pub struct_size: u32,
    /// The `AETHER_BACKEND_` in use, which is the CPU once the GPU has failed.
    pub backend: u32,
    /// The GPU's name and API, or empty if the world has no GPU.
    pub adapter: [c_char; 128],
}

/// Something that went wrong in a world without failing a call.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherWarning {
    /// How many bytes of this struct the library wrote.
    pub struct_size: u32,
    /// The `AETHER_WARNING_` that says what happened. Later releases may add kinds.
    pub kind: u32,
    /// The avatar concerned. Null if the warning is about no avatar, or the avatar has been destroyed.
    pub avatar: AetherAvatar,
    /// A sentence for a log.
    pub message: [c_char; 256],
}

// SAFETY: `repr(C)` with `struct_size` first. Fourteen 32-bit numbers, two pointers and two more 32-bit numbers leave
// no padding, and accept any bytes.
unsafe impl Growable for AetherWorldConfig {
    fn defaults() -> Self {
        let config = WorldConfig::default();
        Self {
            struct_size: 0,
            space: config.space as u32,
            backend: config.backend as u32,
            skinning_method: config.skinning.method as u32,
            workgroup_size: config.skinning.workgroup_size,
            max_joints: config.skinning.max_bones,
            batch_vertices: config.skinning.max_vertices,
            minimum_rating: config.minimum_rating as u32,
            max_active_morphs: config.max_active_morphs,
            viseme_smoothing: config.viseme_smoothing,
            max_full_avatars: config.crowd.max_full_avatars,
            max_skinned_vertices: config.crowd.max_skinned_vertices,
            threads: config.threads,
            reserved: 0,
            lod: std::ptr::null(),
            budget: std::ptr::null(),
            max_eye_height: config.max_eye_height,
            reserved_2: 0,
        }
    }
}

// SAFETY: `repr(C)` with `struct_size` first. Its integers and characters leave no padding, and accept any bytes.
unsafe impl Growable for AetherWorldInfo {}

// SAFETY: `repr(C)` with `struct_size` first. Its integers and characters leave no padding, and accept any bytes.
unsafe impl Growable for AetherWarning {}

impl AetherWorldConfig {
    /// Checks the constants, and reads the structs that `lod` and `budget` point to.
    ///
    /// # Safety
    /// `lod` and `budget` are each null, or readable for as many bytes as their `struct_size` says.
    unsafe fn to_config(self) -> Outcome<WorldConfig> {
        let methods = [SkinningMethod::Linear, SkinningMethod::DualQuaternion];
        let method = from_constant(&methods, self.skinning_method, "AETHER_SKINNING")?;
        Ok(WorldConfig {
            space: space_from_constant(self.space)?,
            backend: from_constant(&[Backend::Cpu, Backend::Gpu], self.backend, "AETHER_BACKEND")?,
            skinning: GpuSkinningConfig {
                workgroup_size: self.workgroup_size,
                max_bones: self.max_joints,
                max_vertices: self.batch_vertices,
                method,
            },
            gpu_format: GpuFormat::default(),
            crowd: CrowdBudget {
                max_full_avatars: self.max_full_avatars,
                max_skinned_vertices: self.max_skinned_vertices,
            },
            threads: self.threads,
            // SAFETY: the caller promises that a non-null `lod` is readable.
            lod: unsafe { read_lod_config(self.lod) }?,
            // SAFETY: the caller promises that a non-null `lod` is readable.
            details: unsafe { read_or_default(self.lod) }?.detail_distances(),
            // SAFETY: the caller promises that a non-null `budget` is readable.
            budget: unsafe { read_budget(self.budget) }?,
            minimum_rating: rating_from_constant(self.minimum_rating)?,
            viseme_smoothing: self.viseme_smoothing,
            max_active_morphs: self.max_active_morphs,
            max_eye_height: self.max_eye_height,
        })
    }
}

impl AetherWarning {
    /// Converts a warning of `world`, or the lack of one.
    fn of(world: &World, warning: Option<Warning>) -> Self {
        let (kind, avatar) = match &warning {
            None => (AETHER_WARNING_NONE, None),
            Some(Warning::GpuUnavailable(_)) => (AETHER_WARNING_GPU_UNAVAILABLE, None),
            Some(Warning::TrackerLost(avatar, _)) => (AETHER_WARNING_TRACKER_LOST, Some(*avatar)),
            Some(Warning::InputIgnored(avatar, _)) => (AETHER_WARNING_INPUT_IGNORED, Some(*avatar)),
            Some(Warning::SkinnedOnCpu(avatar, _)) => (AETHER_WARNING_SKINNED_ON_CPU, Some(*avatar)),
        };
        let avatar = avatar.map_or(AetherAvatar { id: 0 }, |avatar| AetherAvatar::from_id(world, avatar));
        let message = warning.map(|warning| warning.to_string()).unwrap_or_default();
        Self { struct_size: 0, kind, avatar, message: char_array(&message) }
    }
}

/// Fills `out`, of `size` bytes, with the defaults of `AetherWorldConfig`.
///
/// Fails: common failures only.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_world_config_default(out: *mut AetherWorldConfig, size: usize) -> AetherStatus {
    // SAFETY: the caller promises that a non-null `out` has room for `size` bytes.
    unsafe { write_defaults(out, size) }
}

/// Creates an empty world. If `config` asks for the GPU and none is usable, the world runs on the CPU and queues a
/// warning.
///
/// - `config`: the settings, or null for the defaults.
/// - `out`: receives the world.
///
/// Fails: `INVALID_ARGUMENT` if a setting is out of range; `LIMIT_EXCEEDED` if the pool's threads cannot be started.
/// Threads: any. With the GPU back end, it waits for the GPU.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_world_create(config: *const AetherWorldConfig, out: *mut AetherWorld) -> AetherStatus {
    boundary(|| {
        // SAFETY: the caller promises that a non-null `config` is readable for as many bytes as its `struct_size` says.
        let config = unsafe { read_or_default(config) }?;
        // SAFETY: the caller promises that a non-null `out` is writable.
        let out = unsafe { Out::new(out) }?;
        ensure!(config.reserved_2 == 0, InvalidArgument, "the world's reserved_2 field must be 0");
        // SAFETY: the caller promises that `config.lod` and `config.budget` are each null or readable.
        let config = unsafe { config.to_config() }?;
        let cell = WorldCell::new(World::new(config)?);
        out.write(AetherWorld { id: Object::World(Arc::new(cell)).register() });
        Ok(())
    })
}

/// Destroys a world and its avatars. It does not wait for a call that is running on another thread: that call keeps the
/// world alive until it returns. Snapshots stay valid, and must still be released.
///
/// Fails: common failures only.
/// Threads: any. With the GPU back end, it waits for the GPU.
#[unsafe(no_mangle)]
pub extern "C" fn aether_world_destroy(world: AetherWorld) -> AetherStatus {
    boundary(|| release(world.id, "world"))
}

/// Gives the back end and the GPU that the world is using.
///
/// - `out`, `size`: receives an `AetherWorldInfo` of `size` bytes.
///
/// Fails: common failures only.
/// Threads: world reader.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_world_get_info(
    world: AetherWorld,
    out: *mut AetherWorldInfo,
    size: usize,
) -> AetherStatus {
    boundary(|| {
        let info = world.read(|world| {
            Ok(AetherWorldInfo {
                struct_size: 0,
                backend: world.backend() as u32,
                adapter: char_array(world.adapter().unwrap_or("")),
            })
        })?;
        // SAFETY: the caller promises that a non-null `out` has room for `size` bytes.
        unsafe { Out::sized(out, size) }?.write(info);
        Ok(())
    })
}

/// Checks whether a model may enter the world, as `aether_avatar_create` would, without adding an avatar.
///
/// - `model`: the model to check.
///
/// Fails: `SPACE_MISMATCH` if the model was loaded in another space; `BLOCKED` if it is rated below `minimum_rating`
/// and was not loaded with `AETHER_LOAD_TRUSTED`, and the message then says what to cut; `LIMIT_EXCEEDED` if it has
/// more than `max_joints` joints.
/// Threads: any.
#[unsafe(no_mangle)]
pub extern "C" fn aether_world_admit(world: AetherWorld, model: AetherModel) -> AetherStatus {
    boundary(|| Ok(world.get()?.link()?.admit(&model.get()?)?))
}

/// Uploads a model's full and simplified meshes to the world's GPU, and reserves room for one avatar's vertices, so
/// that the avatar's first frame does neither. The call is optional: avatars can use the model even if it fails.
///
/// - `model`: the model to upload.
///
/// Fails: `GPU` if the world has no GPU, or the GPU is out of memory; `LIMIT_EXCEEDED` if a mesh is larger than the
/// device can bind.
/// Threads: any. It waits for the GPU, so call it on a loading thread.
#[unsafe(no_mangle)]
pub extern "C" fn aether_world_upload_model(world: AetherWorld, model: AetherModel) -> AetherStatus {
    boundary(|| Ok(world.get()?.link()?.upload(&model.get()?)?))
}

/// Replaces the cameras. An avatar's distance to the nearest camera picks its tier. With no camera, as at first,
/// distance costs no avatar any detail.
///
/// - `positions`, `count`: `count` positions in the world, of three floats each.
///
/// Fails: common failures only.
/// Threads: world writer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_world_set_cameras(
    world: AetherWorld,
    positions: *const f32,
    count: usize,
) -> AetherStatus {
    boundary(|| {
        world.write(|world| {
            // SAFETY: the caller promises that a non-null `positions` points to `count` positions of three floats.
            let positions = unsafe { slice(positions.cast::<[f32; 3]>(), count) }?;
            Ok(world.set_cameras(positions)?)
        })
    })
}

/// Sets the wind on all spring bones. At first there is none.
///
/// - `wind`: a vector of three floats, in world units, that is added to each spring's gravity direction times its
///   power. A length of 0.2 m is a breeze, and 1 m is a gale.
///
/// Fails: common failures only.
/// Threads: world writer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_world_set_wind(world: AetherWorld, wind: *const f32) -> AetherStatus {
    boundary(|| {
        world.write(|world| {
            // SAFETY: the caller promises that a non-null `wind` points to three floats.
            let wind = unsafe { read(wind.cast::<[f32; 3]>()) }?;
            Ok(world.set_wind(wind)?)
        })
    })
}

/// Shifts every position that has been set in the world, such as roots, targets, vehicles and cameras, for a host with
/// a floating origin. The shift is a change of coordinates: springs and feet do not take it for motion.
///
/// - `offset`: three floats, in world units, that are added to each position.
///
/// Fails: common failures only.
/// Threads: world writer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_world_shift_origin(world: AetherWorld, offset: *const f32) -> AetherStatus {
    boundary(|| {
        world.write(|world| {
            // SAFETY: the caller promises that a non-null `offset` points to three floats.
            let offset = unsafe { read(offset.cast::<[f32; 3]>()) }?;
            Ok(world.shift_origin(offset)?)
        })
    })
}

/// Advances and poses every avatar, and publishes a new snapshot. It gives the results of `aether_world_solve` followed
/// by `aether_world_finish`, in less time.
///
/// - `dt`: the seconds since the last update. More than 60 counts as 60.
///
/// Fails: `INVALID_ARGUMENT` if `dt` is negative.
/// Threads: world writer. It waits only for a GPU that is three submits behind.
#[unsafe(no_mangle)]
pub extern "C" fn aether_world_update(world: AetherWorld, dt: f32) -> AetherStatus {
    boundary(|| world.write(|world| Ok(world.update(dt)?)))
}

/// Runs the first half of an update: animation and IK. The host can then read and override bones, and ends the update
/// with `aether_world_finish`.
///
/// - `dt`: the seconds since the last update. More than 60 counts as 60.
///
/// Fails: `INVALID_ARGUMENT` if `dt` is negative.
/// Threads: world writer.
#[unsafe(no_mangle)]
pub extern "C" fn aether_world_solve(world: AetherWorld, dt: f32) -> AetherStatus {
    boundary(|| world.write(|world| Ok(world.solve(dt)?)))
}

/// Runs the second half of an update: faces, constraints, springs and palettes. It publishes a new snapshot, and with
/// the GPU back end, starts the GPU's work.
///
/// Fails: common failures only.
/// Threads: world writer. It waits only for a GPU that is three submits behind.
#[unsafe(no_mangle)]
pub extern "C" fn aether_world_finish(world: AetherWorld) -> AetherStatus {
    boundary(|| {
        world.write(|world| {
            world.finish();
            Ok(())
        })
    })
}

/// Takes the next waiting warning. The world keeps the latest 64.
///
/// - `out`, `size`: receives an `AetherWarning` of `size` bytes, whose kind is `AETHER_WARNING_NONE` if none was
///   waiting.
///
/// Fails: common failures only.
/// Threads: world writer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_world_poll_warning(
    world: AetherWorld,
    out: *mut AetherWarning,
    size: usize,
) -> AetherStatus {
    boundary(|| {
        // SAFETY: the caller promises that a non-null `out` has room for `size` bytes.
        let out = unsafe { Out::sized(out, size) }?;
        world.write(|world| {
            let warning = world.poll_warning();
            out.write(AetherWarning::of(world, warning));
            Ok(())
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ffi::handle::AetherSnapshot;
    use crate::ffi::snapshot::{aether_snapshot_acquire, aether_snapshot_release};

    fn create() -> AetherWorld {
        let mut world = AetherWorld { id: 0 };
        // SAFETY: null is allowed, and the output is a live value.
        assert_eq!(unsafe { aether_world_create(std::ptr::null(), &mut world) }, AetherStatus::Ok);
        world
    }

    #[test]
    fn panic_poisons_that_world_alone() {
        let broken = create();
        let other = create();
        assert_eq!(boundary(|| broken.write(|_| panic!("planted"))), AetherStatus::Panic);
        assert_eq!(aether_world_update(broken, 0.01), AetherStatus::Poisoned);
        assert_eq!(aether_world_update(other, 0.01), AetherStatus::Ok);
        assert_eq!(aether_world_destroy(broken), AetherStatus::Ok);
    }

    #[test]
    fn inputs_packets_and_admission_work_during_a_write() {
        use crate::ffi::{avatar::*, packet::*};
        let bytes = &std::fs::read("tests/frozen/v1/figure.aavatar").unwrap();
        let world = create();
        let model = AetherModel::new(crate::Model::load(bytes, &Default::default()).unwrap());
        let mut avatar = AetherAvatar { id: 0 };
        // SAFETY: the output is a live value.
        assert_eq!(unsafe { aether_avatar_create(world, model, &mut avatar) }, AetherStatus::Ok);
        assert_eq!(aether_world_update(world, 0.01), AetherStatus::Ok);
        let elsewhere = || {
            let mut packet = [0_u8; AETHER_PACKET_CAPACITY];
            let mut size = 0;
            let mut delay = 0.0;
            // SAFETY: each pointer is to a live value of the stated size.
            unsafe {
                [
                    aether_world_admit(world, model),
                    aether_avatar_set_morph(avatar, 0, 0.5),
                    aether_avatar_write_packet(avatar, 0, 0, packet.as_mut_ptr().cast(), packet.len(), &mut size),
                    aether_avatar_receive_packet(avatar, packet.as_ptr().cast(), size),
                    aether_avatar_get_packet_delay(avatar, &mut delay),
                ]
            }
        };
        let statuses = world.write(|_| Ok(std::thread::scope(|scope| scope.spawn(elsewhere).join().unwrap())));
        assert_eq!(statuses.unwrap(), [AetherStatus::Ok; 5]);
        assert_eq!(aether_world_destroy(world), AetherStatus::Ok);
    }

    #[test]
    fn during_a_write_others_are_busy_but_snapshots_and_destruction_work() {
        let world = create();
        let elsewhere = || {
            let mut snapshot = AetherSnapshot { id: 0 };
            // SAFETY: the output is a live value.
            let acquired = unsafe { aether_snapshot_acquire(world, &mut snapshot) };
            [aether_world_update(world, 0.01), acquired, aether_snapshot_release(snapshot), aether_world_destroy(world)]
        };
        let statuses = world.write(|world| {
            let statuses = std::thread::scope(|scope| scope.spawn(elsewhere).join().unwrap());
            world.update(0.01)?;
            Ok(statuses)
        });
        assert_eq!(statuses.unwrap(), [AetherStatus::Busy, AetherStatus::Ok, AetherStatus::Ok, AetherStatus::Ok]);
        assert_eq!(aether_world_update(world, 0.01), AetherStatus::InvalidHandle);
    }
}
