//! Worlds.

use std::sync::Arc;

use libc::c_char;

use super::boundary::{AetherStatus, boundary, characters, choose};
use super::cell::WorldCell;
use super::handle::{AetherAvatar, AetherModel, AetherWorld};
use super::lod::{AetherLodConfig, read_lod_config};
use super::pointer::{Growable, Out, read, read_or_default, slice, write_defaults};
use super::rating::{AetherBudget, rating, read_budget};
use super::space::space;
use super::table::{Object, release};
use crate::{Backend, CrowdBudget, GpuFormat, GpuSkinningConfig, SkinningMethod, Warning, World, WorldConfig};

/// Vertices are skinned on the thread that asks for them, and only then.
pub const AETHER_BACKEND_CPU: u32 = 0;
/// The whole world is skinned on the library's own device at the end of each update.
pub const AETHER_BACKEND_GPU: u32 = 1;

/// Mixes matrices, as glTF specifies. Twisted limbs pinch.
pub const AETHER_SKINNING_LINEAR: u32 = 0;
/// Twisted limbs keep their girth. A pose with non-uniform scale is skinned linearly.
pub const AETHER_SKINNING_DUAL_QUATERNION: u32 = 1;

/// No warning was waiting.
pub const AETHER_WARNING_NONE: u32 = 0;
/// The GPU could not be opened, or has failed. The world skins on the CPU from now on.
pub const AETHER_WARNING_GPU_UNAVAILABLE: u32 = 1;
/// A tracker became NaN or had a zero rotation. It counts as absent until it recovers.
pub const AETHER_WARNING_TRACKER_LOST: u32 = 2;
/// An input has no effect, and the message says which. Each kind is raised once for an avatar.
pub const AETHER_WARNING_INPUT_IGNORED: u32 = 3;
/// The GPU could not take one of an avatar's meshes. That is skinned on the CPU until the avatar's model is set again.
pub const AETHER_WARNING_SKINNED_ON_CPU: u32 = 4;

/// What a world is created with.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherWorldConfig {
    pub struct_size: u32,
    /// An `AETHER_SPACE_`. Models must be loaded in the same one.
    pub space: u32,
    /// The `AETHER_BACKEND_` to try. The CPU by default.
    pub backend: u32,
    /// An `AETHER_SKINNING_`. Linear by default.
    pub skinning_method: u32,
    /// Vertices in a GPU workgroup: 16, 32, 64, 128 (the default) or 256.
    pub workgroup_size: u32,
    /// Models with more joints than this are refused: 4,096.
    pub max_joints: u32,
    /// Vertices in a GPU batch: 4,096. Larger meshes are split.
    pub batch_vertices: u32,
    /// Models rated below this `AETHER_RATING_` are refused. C by default.
    pub minimum_rating: u32,
    /// The most morphs that are active on one avatar. No limit by default.
    pub max_active_morphs: u32,
    /// Seconds in which the mouth follows a change of visemes: 0.05.
    pub viseme_smoothing: f32,
    /// The most avatars at full detail, and vertices of full and simplified meshes. Those that look smallest lose detail
    /// first. No limit by default.
    pub max_full_avatars: u32,
    pub max_skinned_vertices: u32,
    /// The threads that update it, from 1, the default, to 64. The calling thread is one, and a pool has the others.
    pub threads: u32,
    /// Must be 0.
    pub reserved: u32,
    /// Null for the default.
    pub lod: *const AetherLodConfig,
    /// Null for the default.
    pub budget: *const AetherBudget,
    /// Metres in every space. An avatar whose eyes would be higher is shrunk, whatever its model, its calibration or its
    /// sender's packets say. No limit by default.
    pub max_eye_height: f32,
    /// Must be 0.
    pub reserved_2: u32,
}

/// What a world runs on.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherWorldInfo {
    pub struct_size: u32,
    /// The `AETHER_BACKEND_` in use, which is the CPU once the GPU has failed.
    pub backend: u32,
    /// The GPU's name and API, or empty.
    pub adapter: [c_char; 128],
}

/// Something that went wrong without stopping the world.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherWarning {
    pub struct_size: u32,
    /// An `AETHER_WARNING_`. Later releases may add kinds.
    pub kind: u32,
    /// The avatar concerned. Null if there is none, or it has been destroyed.
    pub avatar: AetherAvatar,
    /// A sentence for a log.
    pub message: [c_char; 256],
}

// SAFETY: fourteen 32-bit numbers, the size first, then two pointers and two more numbers.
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

// SAFETY: integers with no gaps, the size first.
unsafe impl Growable for AetherWorldInfo {}

// SAFETY: integers with no gaps, the size first.
unsafe impl Growable for AetherWarning {}

/// Fills in the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_world_config_default(out: *mut AetherWorldConfig, size: usize) -> AetherStatus {
    // SAFETY: the header's rules.
    unsafe { write_defaults(out, size) }
}

/// Creates an empty world. A null `config` is the default. If it asks for the GPU and none is usable, the world
/// runs on the CPU and queues a warning.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_world_create(config: *const AetherWorldConfig, out: *mut AetherWorld) -> AetherStatus {
    // SAFETY: the header's rules.
    boundary(|| unsafe {
        let (config, out) = (read_or_default(config)?, Out::new(out)?);
        let AetherWorldConfig {
            workgroup_size,
            max_joints: max_bones,
            batch_vertices: max_vertices,
            max_active_morphs,
            viseme_smoothing,
            ..
        } = config;
        let method = choose(
            &[SkinningMethod::Linear, SkinningMethod::DualQuaternion],
            config.skinning_method,
            "AETHER_SKINNING",
        )?;
        let world = World::new(WorldConfig {
            space: space(config.space)?,
            backend: choose(&[Backend::Cpu, Backend::Gpu], config.backend, "AETHER_BACKEND")?,
            skinning: GpuSkinningConfig { workgroup_size, max_bones, max_vertices, method },
            gpu_format: GpuFormat::default(),
            crowd: CrowdBudget {
                max_full_avatars: config.max_full_avatars,
                max_skinned_vertices: config.max_skinned_vertices,
            },
            threads: config.threads,
            lod: read_lod_config(config.lod)?,
            details: read_or_default(config.lod)?.details(),
            budget: read_budget(config.budget)?,
            minimum_rating: rating(config.minimum_rating)?,
            viseme_smoothing,
            max_active_morphs,
            max_eye_height: config.max_eye_height,
        })?;
        out.write(AetherWorld { id: Object::World(Arc::new(WorldCell::new(world))).register() });
        Ok(())
    })
}

/// Destroys a world and its avatars. It does not wait for a call that is running on another thread, which keeps the
/// world alive until it returns.
#[unsafe(no_mangle)]
pub extern "C" fn aether_world_destroy(world: AetherWorld) -> AetherStatus {
    boundary(|| release(world.id, "world"))
}

/// Gives the back end in use.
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
                adapter: characters(world.adapter().unwrap_or("")),
            })
        })?;
        // SAFETY: the header's rules.
        unsafe { Out::sized(out, size) }.map(|out| out.write(info))
    })
}

/// Checks whether a model may enter, as `aether_avatar_create` would. If it is blocked, the message says what to cut.
/// Any thread may ask, during an update too.
#[unsafe(no_mangle)]
pub extern "C" fn aether_world_admit(world: AetherWorld, model: AetherModel) -> AetherStatus {
    boundary(|| Ok(world.get()?.link()?.admit(&model.get()?)?))
}

/// Puts the meshes of both of a model's tiers on the world's GPU, and makes room for one avatar's vertices, so that its first
/// frame need not. It waits for the device, so call it on a loading thread. It may overlap with any other call.
///
/// A world with no GPU, or one that is out of memory, gives `AETHER_STATUS_GPU`, and a mesh that is more than the device can
/// bind gives `AETHER_STATUS_LIMIT_EXCEEDED`. The model can be worn all the same.
#[unsafe(no_mangle)]
pub extern "C" fn aether_world_upload_model(world: AetherWorld, model: AetherModel) -> AetherStatus {
    boundary(|| Ok(world.get()?.link()?.upload(&model.get()?)?))
}

/// Sets the `count` cameras, three floats each, whose nearest picks each avatar's tier. With none, all is full detail.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_world_set_cameras(
    world: AetherWorld,
    positions: *const f32,
    count: usize,
) -> AetherStatus {
    // SAFETY: the header's rules.
    boundary(|| world.write(|world| Ok(world.set_cameras(unsafe { slice(positions.cast(), count) }?)?)))
}

/// Sets the wind on all spring bones: three floats, added to each spring's gravity direction times its power.
/// A length of 0.2 m, in the world's unit, is a breeze, and 1 m a gale.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_world_set_wind(world: AetherWorld, wind: *const f32) -> AetherStatus {
    // SAFETY: the header's rules.
    boundary(|| world.write(|world| Ok(world.set_wind(unsafe { read(wind.cast()) }?)?)))
}

/// Adds `offset`, three floats, to all that was set in the world, such as roots, targets, vehicles and cameras, as a change of coordinates and not as motion.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_world_shift_origin(world: AetherWorld, offset: *const f32) -> AetherStatus {
    // SAFETY: the header's rules.
    boundary(|| world.write(|world| Ok(world.shift_origin(unsafe { read(offset.cast()) }?)?)))
}

/// Advances every avatar by `dt` seconds: `aether_world_solve`, then `aether_world_finish`. A `dt` above 60 counts as
/// 60, and one that is negative or not finite is refused.
#[unsafe(no_mangle)]
pub extern "C" fn aether_world_update(world: AetherWorld, dt: f32) -> AetherStatus {
    boundary(|| world.write(|world| Ok(world.update(dt)?)))
}

/// The first half of an update, up to IK. After it, bones can be read and overridden.
#[unsafe(no_mangle)]
pub extern "C" fn aether_world_solve(world: AetherWorld, dt: f32) -> AetherStatus {
    boundary(|| world.write(|world| Ok(world.solve(dt)?)))
}

/// The second half of an update. It publishes a new snapshot, and starts the GPU's work. It waits only for a GPU
/// that is three frames behind.
#[unsafe(no_mangle)]
pub extern "C" fn aether_world_finish(world: AetherWorld) -> AetherStatus {
    boundary(|| {
        world.write(|world| {
            world.finish();
            Ok(())
        })
    })
}

/// Takes the oldest waiting warning. Its kind is `AETHER_WARNING_NONE` once there is none. The latest 64 are kept.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_world_poll_warning(
    world: AetherWorld,
    out: *mut AetherWarning,
    size: usize,
) -> AetherStatus {
    boundary(|| {
        // SAFETY: the header's rules.
        let out = unsafe { Out::sized(out, size) }?;
        world.write(|world| {
            let warning = world.poll_warning();
            let (kind, avatar) = match &warning {
                None => (AETHER_WARNING_NONE, None),
                Some(Warning::GpuUnavailable(_)) => (AETHER_WARNING_GPU_UNAVAILABLE, None),
                Some(Warning::TrackerLost(avatar, _)) => {
                    (AETHER_WARNING_TRACKER_LOST, Some(AetherAvatar::of(world, *avatar)))
                }
                Some(Warning::InputIgnored(avatar, _)) => {
                    (AETHER_WARNING_INPUT_IGNORED, Some(AetherAvatar::of(world, *avatar)))
                }
                Some(Warning::SkinnedOnCpu(avatar, _)) => {
                    (AETHER_WARNING_SKINNED_ON_CPU, Some(AetherAvatar::of(world, *avatar)))
                }
            };
            let message = characters(&warning.map(|warning| warning.to_string()).unwrap_or_default());
            out.write(AetherWarning {
                struct_size: 0,
                kind,
                avatar: avatar.unwrap_or(AetherAvatar { id: 0 }),
                message,
            });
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
        let (broken, other) = (create(), create());
        assert_eq!(boundary(|| broken.write(|_| panic!("planted"))), AetherStatus::Panic);
        assert_eq!(aether_world_update(broken, 0.01), AetherStatus::Poisoned);
        assert_eq!(aether_world_update(other, 0.01), AetherStatus::Ok);
        assert_eq!(aether_world_destroy(broken), AetherStatus::Ok);
    }

    #[test]
    fn inputs_packets_and_admission_work_during_a_write() {
        use crate::ffi::{avatar::*, packet::*};
        let bytes = &std::fs::read("tests/frozen/v1/figure.aavatar").unwrap();
        let (world, model) = (create(), AetherModel::new(crate::Model::load(bytes, &Default::default()).unwrap()));
        let mut avatar = AetherAvatar { id: 0 };
        // SAFETY: the output is a live value.
        assert_eq!(unsafe { aether_avatar_create(world, model, &mut avatar) }, AetherStatus::Ok);
        assert_eq!(aether_world_update(world, 0.01), AetherStatus::Ok);
        let elsewhere = || {
            let (mut packet, mut size, mut delay) = ([0_u8; AETHER_PACKET_CAPACITY], 0, 0.0);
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
