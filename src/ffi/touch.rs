//! Touch: volumes, ray casts, grabs and colliders.
//!
//! These calls find what is hit on an avatar, and push and pull its spring bones. None of it is replicated.

use super::actions::{AETHER_ANCHOR_WORLD, anchor};
use super::boundary::{AetherStatus, Outcome, boundary, from_constant};
use super::handle::{AETHER_NONE, AetherAvatar, AetherSnapshot, AetherWorld, index_or_none};
use super::pointer::{Growable, Out, OutArray, read_sized, read_sized_optional, slice, write_defaults};
use crate::{HostCollider, Ray, Snapshot, SpringGrab, Volume, VolumeKind};

/// The kinds of volume that an avatar has. Hit volumes are a capsule for each part of the body, fitted to the mesh. An
/// avatar that is not posed, or is no humanoid, has one capsule for its whole body.
pub const AETHER_VOLUME_HIT: u32 = 0;
/// A capsule for each spring joint, from its bone to its tail, with the joint's hit radius.
pub const AETHER_VOLUME_SPRING: u32 = 1;
/// The colliders that the model has for its springs.
pub const AETHER_VOLUME_COLLIDER: u32 = 2;

/// The shapes of volumes. A capsule is every point within `radius` of the segment from `start` to `end`.
pub const AETHER_SHAPE_CAPSULE: u32 = 0;
/// A capsule that keeps springs inside it.
pub const AETHER_SHAPE_HOLLOW_CAPSULE: u32 = 1;
/// A plane through `start`. `end` is one unit along its normal, on the side where springs stay.
pub const AETHER_SHAPE_PLANE: u32 = 2;

/// How many grabs one avatar can have at once.
pub const AETHER_GRAB_SLOTS: u32 = 4;
/// The most colliders that a world takes from the host.
pub const AETHER_MAX_COLLIDERS: usize = 256;
const _: () = assert!(AETHER_GRAB_SLOTS as usize == SpringGrab::SLOTS && AETHER_MAX_COLLIDERS == HostCollider::MAX);

/// A capsule in the world. It is a sphere if its two ends are the same point.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherCapsule {
    /// The centre of one end.
    pub start: [f32; 3],
    /// The centre of the other end.
    pub end: [f32; 3],
    /// The radius in world units, 0 or more.
    pub radius: f32,
}

/// One of an avatar's volumes, in the world.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherVolume {
    /// How many bytes of this struct the library wrote.
    pub struct_size: u32,
    /// The `AETHER_SHAPE_` that says how to read `capsule`.
    pub shape: u32,
    /// The volume's position and size.
    pub capsule: AetherCapsule,
    /// The index of the bone that the volume moves with, or `AETHER_NONE` if it stands for the whole body.
    pub bone: u32,
    /// For a spring joint, the index of the top bone of its strand. Otherwise `AETHER_NONE`.
    pub chain_root: u32,
}

/// A ray or a swept sphere in the world, such as a pointer, a shot or a fingertip.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherRay {
    /// The size of this struct in bytes. Default: the `size` given to `aether_ray_default`.
    pub struct_size: u32,
    /// The `AETHER_VOLUME_` to test against. The ray passes through planes and hollow capsules. Default: hit volumes.
    pub volume_kind: u32,
    /// An avatar that the ray passes through, such as the one who points. A handle that is not in the snapshot counts
    /// as null. Default: null.
    pub ignored: AetherAvatar,
    /// Where the ray starts. Default: (0, 0, 0).
    pub origin: [f32; 3],
    /// The ray's direction, of any length but 0. Default: (0, 0, 1).
    pub direction: [f32; 3],
    /// The ray's length in world units, 0 or more. With 0, it tests only what its origin touches. Default: no limit.
    pub max_distance: f32,
    /// The radius of a sphere that is swept along the ray, in world units, 0 or more. Default: 0.
    pub radius: f32,
}

/// The first volume that a ray hits.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherRayHit {
    /// How many bytes of this struct the library wrote.
    pub struct_size: u32,
    /// The index of the volume's bone. `AETHER_NONE` for a miss, or a volume that stands for the whole body.
    pub bone: u32,
    /// The avatar that was hit. Null for a miss.
    pub avatar: AetherAvatar,
    /// The distance from the ray's origin, in world units. It is 0 if the origin is inside the volume, and for a miss.
    pub distance: f32,
    /// The point of the ray at that distance, in the world.
    pub position: [f32; 3],
}

/// A pull on a spring bone.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherGrab {
    /// The size of this struct in bytes. Default: the `size` given to `aether_grab_default`.
    pub struct_size: u32,
    /// The index of a bone that is a spring joint. The grab holds its tail. Default: 0.
    pub bone: u32,
    /// Where to pull the tail, in world units. Default: (0, 0, 0).
    pub position: [f32; 3],
    /// The `AETHER_ANCHOR_` that `position` is relative to. Default: the world.
    pub anchor: u32,
    /// The vehicle's number, if the anchor is a vehicle. Default: 0.
    pub vehicle: u32,
}

// SAFETY: `repr(C)` with `struct_size` first. It has only 32-bit numbers, which leave no padding and accept any bytes.
unsafe impl Growable for AetherVolume {}

// SAFETY: `repr(C)` with `struct_size` first. Two 32-bit numbers, a 64-bit handle and four floats leave no padding, and
// accept any bytes.
unsafe impl Growable for AetherRayHit {}

// SAFETY: `repr(C)` with `struct_size` first. Two 32-bit numbers, a 64-bit handle and eight floats leave no padding,
// and accept any bytes.
unsafe impl Growable for AetherRay {
    fn defaults() -> Self {
        Self {
            struct_size: 0,
            volume_kind: AETHER_VOLUME_HIT,
            ignored: AetherAvatar { id: 0 },
            origin: [0.0; 3],
            direction: [0.0, 0.0, 1.0],
            max_distance: f32::MAX,
            radius: 0.0,
        }
    }
}

// SAFETY: `repr(C)` with `struct_size` first. It has only 32-bit numbers, which leave no padding and accept any bytes.
unsafe impl Growable for AetherGrab {
    fn defaults() -> Self {
        Self { struct_size: 0, bone: 0, position: [0.0; 3], anchor: AETHER_ANCHOR_WORLD, vehicle: 0 }
    }
}

impl AetherVolume {
    fn of(volume: Volume) -> Self {
        Self {
            struct_size: 0,
            shape: volume.shape as u32,
            capsule: AetherCapsule { start: volume.start, end: volume.end, radius: volume.radius },
            bone: index_or_none(volume.bone),
            chain_root: index_or_none(volume.chain_root),
        }
    }
}

impl AetherRay {
    /// Converts the ray, and looks its ignored avatar up in `snapshot`.
    fn to_ray(self, snapshot: &Snapshot) -> Outcome<Ray> {
        Ok(Ray {
            origin: self.origin,
            direction: self.direction,
            max_distance: self.max_distance,
            radius: self.radius,
            volume_kind: volume_kind(self.volume_kind)?,
            ignored: snapshot.find_handle(self.ignored.id).map(|state| state.identity.id),
        })
    }
}

impl AetherGrab {
    fn to_grab(self) -> Outcome<SpringGrab> {
        Ok(SpringGrab { bone: self.bone as usize, position: self.position, anchor: anchor(self.anchor, self.vehicle)? })
    }
}

/// Converts an `AETHER_VOLUME_`.
fn volume_kind(constant: u32) -> Outcome<VolumeKind> {
    from_constant(&[VolumeKind::Hit, VolumeKind::Spring, VolumeKind::Collider], constant, "AETHER_VOLUME")
}

/// Gives the avatar's volumes of one kind. An avatar that is not posed has no spring volumes and no colliders.
///
/// - `kind`: an `AETHER_VOLUME_`.
/// - `out`, `capacity`, `stride`, `count`: an output array of `AetherVolume`.
///
/// Fails: common failures only.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_snapshot_get_volumes(
    snapshot: AetherSnapshot,
    avatar: AetherAvatar,
    kind: u32,
    out: *mut AetherVolume,
    capacity: usize,
    stride: usize,
    count: *mut usize,
) -> AetherStatus {
    snapshot.read(avatar, |state| {
        let volumes = state.volumes(volume_kind(kind)?);
        // SAFETY: the caller promises that a non-null `out` has room for `capacity` elements that are `stride` bytes
        // apart, and that a non-null `count` is writable.
        let out = unsafe { OutArray::sized(out, capacity, stride, count) }?;
        out.fill(volumes.into_iter().map(AetherVolume::of))
    })
}

/// Fills `out`, of `size` bytes, with the defaults of `AetherRay`.
///
/// Fails: common failures only.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_ray_default(out: *mut AetherRay, size: usize) -> AetherStatus {
    // SAFETY: the caller promises that a non-null `out` has room for `size` bytes.
    unsafe { write_defaults(out, size) }
}

/// Finds the nearest volume that a ray hits, among all of the snapshot's avatars, at any tier and seen or not.
///
/// - `ray`: the ray.
/// - `out`, `size`: receives an `AetherRayHit` of `size` bytes. A miss is no failure, and has a null avatar.
///
/// Fails: `INVALID_ARGUMENT` if the direction is zero, or `max_distance` or `radius` is negative.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_snapshot_cast_ray(
    snapshot: AetherSnapshot,
    ray: *const AetherRay,
    out: *mut AetherRayHit,
    size: usize,
) -> AetherStatus {
    boundary(|| {
        // SAFETY: the caller promises that a non-null `ray` is readable for as many bytes as its `struct_size` says.
        let ray = unsafe { read_sized(ray) }?;
        // SAFETY: the caller promises that a non-null `out` has room for `size` bytes.
        let out = unsafe { Out::sized(out, size) }?;
        let snapshot = snapshot.get()?;
        let hit = match snapshot.cast_ray(&ray.to_ray(&snapshot)?)? {
            Some(hit) => AetherRayHit {
                struct_size: 0,
                bone: index_or_none(hit.bone),
                avatar: AetherAvatar { id: snapshot.avatar(hit.avatar)?.identity.handle },
                distance: hit.distance,
                position: hit.position,
            },
            None => AetherRayHit {
                struct_size: 0,
                bone: AETHER_NONE,
                avatar: AetherAvatar { id: 0 },
                distance: 0.0,
                position: ray.origin,
            },
        };
        out.write(hit);
        Ok(())
    })
}

/// Fills `out`, of `size` bytes, with the defaults of `AetherGrab`.
///
/// Fails: common failures only.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_grab_default(out: *mut AetherGrab, size: usize) -> AetherStatus {
    // SAFETY: the caller promises that a non-null `out` has room for `size` bytes.
    unsafe { write_defaults(out, size) }
}

/// Pulls a spring bone toward a point, as far as its chain reaches. Call it each frame to follow a hand. A grab does
/// nothing while the avatar's springs are off or held by distance, and ends when the model changes.
///
/// - `slot`: which of the avatar's grabs to set, below `AETHER_GRAB_SLOTS`.
/// - `grab`: the grab, or null to let go over 0.2 seconds.
///
/// Fails: `INVALID_ARGUMENT` if there is no such slot, or the bone is no spring joint.
/// Threads: avatar input.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_avatar_grab_spring(
    avatar: AetherAvatar,
    slot: u32,
    grab: *const AetherGrab,
) -> AetherStatus {
    boundary(|| {
        // SAFETY: the caller promises that a non-null `grab` is readable for as many bytes as its `struct_size` says.
        let grab = unsafe { read_sized_optional(grab) }?;
        let grab = grab.map(AetherGrab::to_grab).transpose()?;
        avatar.with_inputs(|inputs| Ok(inputs.grab_spring(slot as usize, grab)?))
    })
}

/// Replaces the host's colliders, which push every avatar's spring bones. Each avatar collides with the nearest 8.
///
/// - `colliders`, `count`: up to `AETHER_MAX_COLLIDERS` capsules in the world.
///
/// Fails: `INVALID_ARGUMENT` if there are too many, or a radius is negative.
/// Threads: world writer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_world_set_colliders(
    world: AetherWorld,
    colliders: *const AetherCapsule,
    count: usize,
) -> AetherStatus {
    boundary(|| {
        // SAFETY: the caller promises that a non-null `colliders` points to `count` capsules. `AetherCapsule` and
        // `HostCollider` are both `repr(C)`, with the same fields.
        let colliders = unsafe { slice(colliders.cast::<HostCollider>(), count) }?;
        world.write(|world| Ok(world.set_colliders(colliders)?))
    })
}
