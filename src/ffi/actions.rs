//! Seats, targets and vehicles.
//!
//! A seat or a target holds part of a humanoid in place, over its animation and trackers. A vehicle is a moving frame
//! of reference that can carry avatars, seats and targets.

use super::boundary::{AetherStatus, Outcome, boundary, from_constant};
use super::handle::{AETHER_NONE, AetherAvatar, AetherWorld, optional_index};
use super::pointer::{Growable, read_optional, read_sized_optional, write_defaults};
use super::space::AetherPose;
use crate::error::ensure;
use crate::{Anchor, BodyTarget, Seat, TargetKind, Transform};

/// What the pose of a seat, a target or a grab is relative to. Lengths are in world units, whatever the size of the
/// avatar. The first anchor is the world itself.
pub const AETHER_ANCHOR_WORLD: u32 = 0;
/// The avatar's root.
pub const AETHER_ANCHOR_ROOT: u32 = 1;
/// A vehicle of `aether_world_set_vehicle`, which the avatar need not ride.
pub const AETHER_ANCHOR_VEHICLE: u32 = 2;

/// What a target moves. A hand's target takes the socket of the palm to its pose.
pub const AETHER_TARGET_LEFT_HAND: u32 = 0;
pub const AETHER_TARGET_RIGHT_HAND: u32 = 1;
/// A foot's target takes the ankle to its pose.
pub const AETHER_TARGET_LEFT_FOOT: u32 = 2;
pub const AETHER_TARGET_RIGHT_FOOT: u32 = 3;
/// Takes the hips joint to the pose. The feet stay where they are, as do a tracked head and tracked hands.
pub const AETHER_TARGET_HIPS: u32 = 4;
/// Takes the head joint to the pose. The spine bends toward it, and hips that have no target move the rest of the way.
pub const AETHER_TARGET_HEAD: u32 = 5;
/// An elbow or a knee swings toward its target's position, while the hand or foot stays.
pub const AETHER_TARGET_LEFT_ELBOW: u32 = 6;
pub const AETHER_TARGET_RIGHT_ELBOW: u32 = 7;
pub const AETHER_TARGET_LEFT_KNEE: u32 = 8;
pub const AETHER_TARGET_RIGHT_KNEE: u32 = 9;
/// Turns the eyes, head and chest toward the position.
pub const AETHER_TARGET_LOOK: u32 = 10;
/// Points an arm and its index finger at the position.
pub const AETHER_TARGET_LEFT_POINT: u32 = 11;
pub const AETHER_TARGET_RIGHT_POINT: u32 = 12;

/// Where and how an avatar sits.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherSeat {
    /// The size of this struct in bytes. Default: the `size` given to `aether_seat_default`.
    pub struct_size: u32,
    /// The pose of the hips joint. With an identity rotation, the body is upright and faces the anchor's forward.
    /// Default: identity.
    pub pose: AetherPose,
    /// The `AETHER_ANCHOR_` that `pose` is relative to. Default: the world.
    pub anchor: u32,
    /// The vehicle's number, if the anchor is a vehicle. Default: 0.
    pub vehicle: u32,
    /// 1 if the position is on the surface that the thighs rest on, which suits avatars of any size, or 0 if it is the
    /// hips joint's. Default: 0.
    pub is_surface: u32,
    /// 1 to rotate the play space, so that the user faces the way that the seat does. Default: 1.
    pub turns_view: u32,
    /// The seconds that sitting down and standing up each take, from 0 to 60. Default: 0.8.
    pub fade: f32,
}

/// Where to hold a part of the body, or what to look or point at.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherTarget {
    /// The size of this struct in bytes. Default: the `size` given to `aether_target_default`.
    pub struct_size: u32,
    /// The pose to reach. Its rotation is relative to a T-pose that faces forward with the palms down, on any rig.
    /// Default: identity.
    pub pose: AetherPose,
    /// How strongly the position applies, clamped to the range from 0 to 1. Default: 1.
    pub position_weight: f32,
    /// How strongly the rotation applies, clamped to the range from 0 to 1. At 0, a hand rotates with its forearm, and
    /// the feet, hips and head keep their rotations. Default: 0.
    pub rotation_weight: f32,
    /// The `AETHER_ANCHOR_` that `pose` is relative to. Default: the world.
    pub anchor: u32,
    /// The vehicle's number, if the anchor is a vehicle. Default: 0.
    pub vehicle: u32,
    /// The seconds that fading in and fading out each take, from 0 to 60. Default: 0.4.
    pub fade: f32,
}

// SAFETY: `repr(C)` with `struct_size` first. It has only 32-bit numbers, which leave no padding and accept any bytes.
unsafe impl Growable for AetherSeat {
    fn defaults() -> Self {
        let pose = AetherPose::IDENTITY;
        let seat = Seat::new(pose.position, pose.rotation);
        Self {
            struct_size: 0,
            pose,
            anchor: AETHER_ANCHOR_WORLD,
            vehicle: 0,
            is_surface: seat.is_surface.into(),
            turns_view: seat.turns_view.into(),
            fade: seat.fade,
        }
    }
}

// SAFETY: `repr(C)` with `struct_size` first. It has only 32-bit numbers, which leave no padding and accept any bytes.
unsafe impl Growable for AetherTarget {
    fn defaults() -> Self {
        let pose = AetherPose::IDENTITY;
        let BodyTarget { position_weight, rotation_weight, fade, .. } = BodyTarget::at(pose.position);
        Self { struct_size: 0, pose, position_weight, rotation_weight, anchor: AETHER_ANCHOR_WORLD, vehicle: 0, fade }
    }
}

/// Converts an `AETHER_ANCHOR_`. `vehicle` counts only for `AETHER_ANCHOR_VEHICLE`.
pub(super) fn anchor(constant: u32, vehicle: u32) -> Outcome<Anchor> {
    from_constant(&[Anchor::World, Anchor::Root, Anchor::Vehicle(vehicle)], constant, "AETHER_ANCHOR")
}

impl AetherSeat {
    fn to_seat(self) -> Outcome<Seat> {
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
    fn to_target(self) -> Outcome<BodyTarget> {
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

/// Fills `out`, of `size` bytes, with the defaults of `AetherSeat`.
///
/// Fails: common failures only.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_seat_default(out: *mut AetherSeat, size: usize) -> AetherStatus {
    // SAFETY: the caller promises that a non-null `out` has room for `size` bytes.
    unsafe { write_defaults(out, size) }
}

/// Seats a humanoid, or stands it up. The seat holds the hips and the feet, while trackers keep the head and the hands.
/// The play space moves until the user's head is at the seated avatar's, whether the user really sits or stands, so
/// move the camera by `AetherViewpoint.seat_offset`. Setting a seat while seated moves the body at once.
///
/// - `seat`: the seat, or null to stand up.
///
/// Fails: `INVALID_ARGUMENT` if a seat is given and the model is no humanoid, the rotation is zero, or `fade` is out of
/// range.
/// Threads: avatar input.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_avatar_set_seat(avatar: AetherAvatar, seat: *const AetherSeat) -> AetherStatus {
    boundary(|| {
        // SAFETY: the caller promises that a non-null `seat` is readable for as many bytes as its `struct_size` says.
        let seat = unsafe { read_sized_optional(seat) }?;
        let seat = seat.map(AetherSeat::to_seat).transpose()?;
        avatar.with_inputs(|inputs| Ok(inputs.set_seat(seat)?))
    })
}

/// Fills `out`, of `size` bytes, with the defaults of `AetherTarget`.
///
/// Fails: common failures only.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_target_default(out: *mut AetherTarget, size: usize) -> AetherStatus {
    // SAFETY: the caller promises that a non-null `out` has room for `size` bytes.
    unsafe { write_defaults(out, size) }
}

/// Sets or clears an IK target of a humanoid. A target wins over trackers, animation and emotes. No bone stretches, and
/// calibration does not apply. Setting an active target again moves it at once, so set it each frame to follow a prop.
///
/// - `kind`: the `AETHER_TARGET_` to set.
/// - `target`: the target, or null to fade it out.
///
/// Fails: `INVALID_ARGUMENT` if a target is given and the model is no humanoid, the rotation is zero, or `fade` is out
/// of range.
/// Threads: avatar input.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_avatar_set_target(
    avatar: AetherAvatar,
    kind: u32,
    target: *const AetherTarget,
) -> AetherStatus {
    boundary(|| {
        let kind = from_constant(TargetKind::ALL, kind, "AETHER_TARGET")?;
        // SAFETY: the caller promises that a non-null `target` is readable for as many bytes as its `struct_size` says.
        let target = unsafe { read_sized_optional(target) }?;
        let target = target.map(AetherTarget::to_target).transpose()?;
        avatar.with_inputs(|inputs| Ok(inputs.set_target(kind, target)?))
    })
}

/// Adds, moves or removes a vehicle, such as a car, a lift or a prop.
///
/// - `vehicle`: a number that the host chooses. It must mean the same vehicle in every world that exchanges packets.
/// - `pose`: the vehicle's pose in the world, or null to remove it.
///
/// Fails: `INVALID_ARGUMENT` if `vehicle` is `AETHER_NONE`, or the rotation is zero.
/// Threads: world writer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_world_set_vehicle(
    world: AetherWorld,
    vehicle: u32,
    pose: *const AetherPose,
) -> AetherStatus {
    boundary(|| {
        ensure!(vehicle != AETHER_NONE, InvalidArgument, "AETHER_NONE cannot name a vehicle");
        // SAFETY: the caller promises that a non-null `pose` is readable.
        let pose = unsafe { read_optional(pose) }?;
        let transform =
            pose.map(|pose| Transform { translation: pose.position, rotation: pose.rotation, ..Transform::IDENTITY });
        world.write(|world| Ok(world.set_vehicle(vehicle, transform.as_ref())?))
    })
}

/// Makes the avatar board or leave a vehicle, without moving it in the world. While it rides, the vehicle carries it,
/// and both the roots that the host sets and the avatar's packets are relative to the vehicle.
///
/// - `vehicle`: a number that was given to `aether_world_set_vehicle`, or `AETHER_NONE` to leave.
///
/// Fails: `INVALID_ARGUMENT` if the vehicle has not been set, or the avatar plays packets, which say what it rides.
/// Threads: world writer.
#[unsafe(no_mangle)]
pub extern "C" fn aether_avatar_ride(avatar: AetherAvatar, vehicle: u32) -> AetherStatus {
    boundary(|| avatar.write_world(|world, avatar| Ok(world.ride(avatar, optional_index(vehicle))?)))
}
