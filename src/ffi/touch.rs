//! Volumes, rays, grabs and the host's colliders.

use super::actions::{AETHER_ANCHOR_WORLD, anchor};
use super::boundary::{AetherStatus, Outcome, boundary, choose};
use super::handle::{AETHER_NONE, AetherAvatar, AetherSnapshot, AetherWorld, index_or_none};
use super::pointer::{Growable, Out, OutArray, read_sized, read_sized_optional, slice, write_defaults};
use crate::{HostCollider, Ray, SpringGrab, Volume, VolumeKind};

/// A capsule for each part of the body, fitted to its mesh. An avatar that is not posed, or is no humanoid, has one for all.
pub const AETHER_VOLUME_HIT: u32 = 0;
/// A capsule for each spring joint, from its bone to its tail, with its hit radius.
pub const AETHER_VOLUME_SPRING: u32 = 1;
/// The model's own colliders for its springs.
pub const AETHER_VOLUME_COLLIDER: u32 = 2;

/// All within the radius of the line from start to end. It is a sphere where those meet.
pub const AETHER_SHAPE_CAPSULE: u32 = 0;
/// The same, for a collider that keeps springs inside it.
pub const AETHER_SHAPE_HOLLOW_CAPSULE: u32 = 1;
/// A plane through the start. The end is one unit from there, on the side where springs stay.
pub const AETHER_SHAPE_PLANE: u32 = 2;

/// How many grabs one avatar can have at once.
pub const AETHER_GRAB_SLOTS: u32 = 4;
/// The most colliders that a world takes from the host.
pub const AETHER_MAX_COLLIDERS: usize = 256;
const _: () = assert!(AETHER_GRAB_SLOTS as usize == SpringGrab::SLOTS && AETHER_MAX_COLLIDERS == HostCollider::MAX);

/// The centres of two ends, and a radius. It is a sphere where the ends meet.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherCapsule {
    pub start: [f32; 3],
    pub end: [f32; 3],
    pub radius: f32,
}

/// One of an avatar's shapes, in the world.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherVolume {
    pub struct_size: u32,
    /// The `AETHER_SHAPE_` that the capsule's numbers describe.
    pub shape: u32,
    pub capsule: AetherCapsule,
    /// The bone that it moves with, or `AETHER_NONE` for one that stands for a whole body.
    pub bone: u32,
    /// For a spring joint, the top bone of the strand that it belongs to. Else `AETHER_NONE`.
    pub chain: u32,
}

/// A pointer, a shot or a fingertip, in the world.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherRay {
    pub struct_size: u32,
    /// The `AETHER_VOLUME_` that it meets: the hit volumes by default. It passes through planes and hollow colliders.
    pub kind: u32,
    /// An avatar that it passes through, such as the one who points, or null.
    pub ignored: AetherAvatar,
    pub origin: [f32; 3],
    /// Of any length but 0.
    pub direction: [f32; 3],
    /// How far it goes: by default, for ever. With 0 it only tests what its origin touches.
    pub max_distance: f32,
    /// Of a ball that is swept along it: 0 by default.
    pub radius: f32,
}

/// The first volume that a ray meets.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherRayHit {
    pub struct_size: u32,
    /// As the volume's.
    pub bone: u32,
    /// Null if it meets none.
    pub avatar: AetherAvatar,
    /// From the ray's origin. It is 0 if that is inside the volume.
    pub distance: f32,
    /// The point of the ray at that distance.
    pub position: [f32; 3],
}

/// A spring bone that is being pulled.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherGrab {
    pub struct_size: u32,
    /// A bone that swings. Its far end is what is held.
    pub bone: u32,
    /// Where to pull that.
    pub position: [f32; 3],
    /// The `AETHER_ANCHOR_` that the position is relative to: the world by default.
    pub anchor: u32,
    /// Its number, if that is a vehicle.
    pub vehicle: u32,
}

// SAFETY: only 32-bit numbers, the size first.
unsafe impl Growable for AetherVolume {}
// SAFETY: 32-bit numbers, the size first, and a handle that leaves no gap.
unsafe impl Growable for AetherRayHit {}

// SAFETY: 32-bit numbers, the size first, and a handle that leaves no gap.
unsafe impl Growable for AetherRay {
    fn defaults() -> Self {
        Self {
            struct_size: 0,
            kind: AETHER_VOLUME_HIT,
            ignored: AetherAvatar { id: 0 },
            origin: [0.0; 3],
            direction: [0.0, 0.0, 1.0],
            max_distance: f32::MAX,
            radius: 0.0,
        }
    }
}

// SAFETY: only 32-bit numbers, the size first.
unsafe impl Growable for AetherGrab {
    fn defaults() -> Self {
        Self { struct_size: 0, bone: 0, position: [0.0; 3], anchor: AETHER_ANCHOR_WORLD, vehicle: 0 }
    }
}

impl AetherGrab {
    fn grab(self) -> Outcome<SpringGrab> {
        Ok(SpringGrab { bone: self.bone as usize, position: self.position, anchor: anchor(self.anchor, self.vehicle)? })
    }
}

fn volume_kind(constant: u32) -> Outcome<VolumeKind> {
    choose(&[VolumeKind::Hit, VolumeKind::Spring, VolumeKind::Collider], constant, "AETHER_VOLUME")
}

/// Gives an avatar's volumes of one `AETHER_VOLUME_`. One that is not posed has no springs and no colliders.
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
    let convert = |Volume { shape, start, end, radius, bone, chain }| AetherVolume {
        struct_size: 0,
        shape: shape as u32,
        capsule: AetherCapsule { start, end, radius },
        bone: index_or_none(bone),
        chain: index_or_none(chain),
    };
    snapshot.read(avatar, |state| {
        let volumes = state.volumes(volume_kind(kind)?);
        // SAFETY: the header's rules.
        unsafe { OutArray::sized(out, capacity, stride, count) }?.fill(volumes.into_iter().map(convert))
    })
}

/// Fills in the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_ray_default(out: *mut AetherRay, size: usize) -> AetherStatus {
    // SAFETY: the header's rules.
    unsafe { write_defaults(out, size) }
}

/// Gives the nearest hit among all the snapshot's avatars, whatever their tiers, and seen or not.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_snapshot_cast_ray(
    snapshot: AetherSnapshot,
    ray: *const AetherRay,
    out: *mut AetherRayHit,
    size: usize,
) -> AetherStatus {
    boundary(|| {
        // SAFETY: the header's rules.
        let (ray, out) = unsafe { (read_sized(ray)?, Out::sized(out, size)?) };
        let (snapshot, AetherRay { origin, direction, max_distance, radius, .. }) = (snapshot.get()?, ray);
        let ignored = snapshot.find_handle(ray.ignored.id).map(|state| state.identity.id);
        let ray = Ray { origin, direction, max_distance, radius, kind: volume_kind(ray.kind)?, ignored };
        let miss = AetherRayHit {
            struct_size: 0,
            bone: AETHER_NONE,
            avatar: AetherAvatar { id: 0 },
            distance: 0.0,
            position: origin,
        };
        out.write(match snapshot.cast_ray(&ray)? {
            Some(hit) => AetherRayHit {
                bone: index_or_none(hit.bone),
                avatar: AetherAvatar { id: snapshot.avatar(hit.avatar)?.identity.handle },
                distance: hit.distance,
                position: hit.position,
                ..miss
            },
            None => miss,
        });
        Ok(())
    })
}

/// Fills in the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_grab_default(out: *mut AetherGrab, size: usize) -> AetherStatus {
    // SAFETY: the header's rules.
    unsafe { write_defaults(out, size) }
}

/// Pulls a spring bone toward a point, as far as its chain reaches. Null lets go. `slot` is below `AETHER_GRAB_SLOTS`. It is
/// refused for a bone that is no spring joint.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_avatar_grab_spring(
    avatar: AetherAvatar,
    slot: u32,
    grab: *const AetherGrab,
) -> AetherStatus {
    boundary(|| {
        // SAFETY: the header's rules.
        let grab = unsafe { read_sized_optional(grab) }?.map(AetherGrab::grab).transpose()?;
        avatar.with_inputs(|inputs| Ok(inputs.grab_spring(slot as usize, grab)?))
    })
}

/// Replaces the host's colliders, up to `AETHER_MAX_COLLIDERS`. They are in the world, and push every avatar's spring bones.
/// An avatar feels the nearest 8.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_world_set_colliders(
    world: AetherWorld,
    colliders: *const AetherCapsule,
    count: usize,
) -> AetherStatus {
    boundary(|| {
        // SAFETY: the header's rules, and the two structs are laid out alike.
        let colliders = unsafe { slice(colliders.cast::<HostCollider>(), count) }?;
        world.write(|world| Ok(world.set_colliders(colliders)?))
    })
}
