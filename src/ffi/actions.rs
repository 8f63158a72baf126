//! Seats, vehicles and targets.

use super::boundary::{AetherStatus, Outcome, boundary, choose};
use super::handle::{AETHER_NONE, AetherAvatar, AetherWorld, optional_index};
use super::pointer::{Growable, read_optional, read_sized_optional, write_defaults};
use super::space::AetherPose;
use crate::error::ensure;
use crate::{Anchor, BodyTarget, Seat, TargetKind, Transform};

/// What a pose is relative to: the world, the avatar's root, or a vehicle, which the avatar need not ride.
pub const AETHER_ANCHOR_WORLD: u32 = 0;
pub const AETHER_ANCHOR_ROOT: u32 = 1;
pub const AETHER_ANCHOR_VEHICLE: u32 = 2;

/// A palm's socket goes to the pose.
pub const AETHER_TARGET_LEFT_HAND: u32 = 0;
pub const AETHER_TARGET_RIGHT_HAND: u32 = 1;
/// An ankle goes to the pose.
pub const AETHER_TARGET_LEFT_FOOT: u32 = 2;
pub const AETHER_TARGET_RIGHT_FOOT: u32 = 3;
/// The hips' joint goes to the pose. The feet stay where they are, as do a tracked head and tracked hands.
pub const AETHER_TARGET_HIPS: u32 = 4;
/// The head's joint goes to the pose. The spine bends toward it, and hips that have no target make up the rest.
pub const AETHER_TARGET_HEAD: u32 = 5;
/// An elbow or a knee swings toward the position, while its hand or foot stays.
pub const AETHER_TARGET_LEFT_ELBOW: u32 = 6;
pub const AETHER_TARGET_RIGHT_ELBOW: u32 = 7;
pub const AETHER_TARGET_LEFT_KNEE: u32 = 8;
pub const AETHER_TARGET_RIGHT_KNEE: u32 = 9;
/// Eyes, head and chest turn toward the position.
pub const AETHER_TARGET_LOOK: u32 = 10;
/// An arm and its index finger point at the position.
pub const AETHER_TARGET_LEFT_POINT: u32 = 11;
pub const AETHER_TARGET_RIGHT_POINT: u32 = 12;

/// Where an avatar sits.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherSeat {
    pub struct_size: u32,
    /// Of the hips' joint. With no rotation the body is upright, and faces as its root would.
    pub pose: AetherPose,
    /// The `AETHER_ANCHOR_` that the pose is relative to: the world by default.
    pub anchor: u32,
    /// Its number, if that is a vehicle.
    pub vehicle: u32,
    /// 1 if the position is on the surface that the thighs rest on, which suits avatars of any size. 0 by default.
    pub is_surface: u32,
    /// With 1, the default, the view turns so that the way that the user faces becomes the seat's.
    pub turns_view: u32,
    /// The seconds in which it sits down, and stands up: 0.8.
    pub fade: f32,
}

/// Where to hold a part of the body, or what to look or point at.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherTarget {
    pub struct_size: u32,
    /// Its rotation is the turn away from a T-pose that faces forward with the palms down.
    pub pose: AetherPose,
    /// Clamped to 0 to 1: 1 by default.
    pub position_weight: f32,
    /// From 0 to 1. With 0, the default, a hand turns with its forearm, and feet, hips and head keep their rotation.
    pub rotation_weight: f32,
    /// The `AETHER_ANCHOR_` that the pose is relative to: the world by default.
    pub anchor: u32,
    /// Its number, if that is a vehicle.
    pub vehicle: u32,
    /// The seconds in which it takes hold, and lets go: 0.4.
    pub fade: f32,
}

// SAFETY: only 32-bit numbers, the size first.
unsafe impl Growable for AetherSeat {
    fn defaults() -> Self {
        let pose = AetherPose::IDENTITY;
        let Seat { is_surface, turns_view, fade, .. } = Seat::new(pose.position, pose.rotation);
        let [is_surface, turns_view] = [is_surface, turns_view].map(u32::from);
        Self { struct_size: 0, pose, anchor: AETHER_ANCHOR_WORLD, vehicle: 0, is_surface, turns_view, fade }
    }
}

// SAFETY: only 32-bit numbers, the size first.
unsafe impl Growable for AetherTarget {
    fn defaults() -> Self {
        let pose = AetherPose::IDENTITY;
        let BodyTarget { position_weight, rotation_weight, fade, .. } = BodyTarget::at(pose.position);
        Self { struct_size: 0, pose, position_weight, rotation_weight, anchor: AETHER_ANCHOR_WORLD, vehicle: 0, fade }
    }
}

pub(super) fn anchor(constant: u32, vehicle: u32) -> Outcome<Anchor> {
    choose(&[Anchor::World, Anchor::Root, Anchor::Vehicle(vehicle)], constant, "AETHER_ANCHOR")
}

impl AetherSeat {
    fn seat(self) -> Outcome<Seat> {
        Ok(Seat {
            position: self.pose.position,
            rotation: self.pose.rotation,
            anchor: anchor(self.anchor, self.vehicle)?,
            is_surface: self.is_surface != 0,
            turns_view: self.turns_view != 0,
            fade: self.fade,
        })
    }
}

impl AetherTarget {
    fn target(self) -> Outcome<BodyTarget> {
        Ok(BodyTarget {
            position: self.pose.position,
            rotation: self.pose.rotation,
            position_weight: self.position_weight,
            rotation_weight: self.rotation_weight,
            anchor: anchor(self.anchor, self.vehicle)?,
            fade: self.fade,
        })
    }
}

/// Fills in the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_seat_default(out: *mut AetherSeat, size: usize) -> AetherStatus {
    // SAFETY: the header's rules.
    unsafe { write_defaults(out, size) }
}

/// Seats a humanoid, or with null stands it up. The seat holds the hips and the feet, and trackers keep the head and the
/// hands. The play space moves until the user's head is where the seated avatar's is, whether they really sit or stand, so
/// move the camera by the viewpoint's `seat_offset`. Setting a seat again moves it at once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_avatar_set_seat(avatar: AetherAvatar, seat: *const AetherSeat) -> AetherStatus {
    boundary(|| {
        // SAFETY: the header's rules.
        let seat = unsafe { read_sized_optional(seat) }?.map(AetherSeat::seat).transpose()?;
        avatar.with_inputs(|inputs| Ok(inputs.set_seat(seat)?))
    })
}

/// Fills in the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_target_default(out: *mut AetherTarget, size: usize) -> AetherStatus {
    // SAFETY: the header's rules.
    unsafe { write_defaults(out, size) }
}

/// Sets one `AETHER_TARGET_` of a humanoid, over trackers, animation and emotes alike. Null lets go. No bone stretches, and
/// calibration does not apply. Setting a target again moves it at once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_avatar_set_target(
    avatar: AetherAvatar,
    kind: u32,
    target: *const AetherTarget,
) -> AetherStatus {
    boundary(|| {
        let kind = choose(TargetKind::ALL, kind, "AETHER_TARGET")?;
        // SAFETY: the header's rules.
        let target = unsafe { read_sized_optional(target) }?.map(AetherTarget::target).transpose()?;
        avatar.with_inputs(|inputs| Ok(inputs.set_target(kind, target)?))
    })
}

/// Names a moving frame, such as a car, a lift or a prop, and sets its pose in the world. Null forgets it. The number is
/// the host's own, any but `AETHER_NONE`, and must mean the same in every world that exchanges packets.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_world_set_vehicle(
    world: AetherWorld,
    vehicle: u32,
    pose: *const AetherPose,
) -> AetherStatus {
    boundary(|| {
        ensure!(vehicle != AETHER_NONE, InvalidArgument, "AETHER_NONE cannot name a vehicle");
        // SAFETY: the header's rules.
        let pose = unsafe { read_optional(pose) }?;
        let pose =
            pose.map(|pose| Transform { translation: pose.position, rotation: pose.rotation, ..Transform::IDENTITY });
        world.write(|world| Ok(world.set_vehicle(vehicle, pose.as_ref())?))
    })
}

/// Has a vehicle carry the avatar, or with `AETHER_NONE`, no longer. The avatar stays where it is in the world. While it
/// rides, its root is set relative to the vehicle, and its packets are relative to it too. It is refused for a vehicle that
/// has not been set, and for an avatar that plays packets.
#[unsafe(no_mangle)]
pub extern "C" fn aether_avatar_ride(avatar: AetherAvatar, vehicle: u32) -> AetherStatus {
    boundary(|| avatar.write_world(|world, avatar| Ok(world.ride(avatar, optional_index(vehicle))?)))
}
