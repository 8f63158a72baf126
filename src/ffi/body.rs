//! The body: IK settings, walking, ground and fingers.
//!
//! Full-body IK poses a humanoid from its trackers. These calls tune it and give it its other inputs.

use super::boundary::{AetherStatus, Outcome, boundary, from_constant};
use super::handle::{AetherAvatar, AetherWorld};
use super::ik::{AetherJointConstraint, constraint_set};
use super::pointer::{Growable, Out, read, read_optional, read_sized, slice, write_defaults};
use super::space::AetherPose;
use super::table::poll_skipping_destroyed;
use crate::error::ensure;
use crate::{AvatarInputs, BodyConfig, Ground, Side, SpineLock, World};

/// A side of the body, as the avatar itself sees it.
pub const AETHER_SIDE_LEFT: u32 = 0;
pub const AETHER_SIDE_RIGHT: u32 = 1;

/// Which end of the spine stays on its tracker when the torso cannot span both. It matters only while the hips are
/// tracked.
pub const AETHER_SPINE_LOCK_HEAD: u32 = 0;
pub const AETHER_SPINE_LOCK_HIPS: u32 = 1;
/// Both ends stay on their trackers, and the spine stretches.
pub const AETHER_SPINE_LOCK_BOTH: u32 = 2;

/// A right angle in radians, with room for a host's rounding.
const MAX_GRIP_ANGLE: f32 = 1.58;

/// How a body follows its trackers. Each switch is off at 0, and on at any other value.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherBodyConfig {
    /// The size of this struct in bytes. Default: the `size` given to `aether_body_config_default`.
    pub struct_size: u32,
    /// The `AETHER_SPINE_LOCK_` that says which end of the spine stays on its tracker. Default: the head.
    pub lock: u32,
    /// A neural network corrects the posture. With 0, rules alone decide it. Default: 1.
    pub learned: u32,
    /// How much the trunk and head follow their trackers, from 0, which follows the animation, to 1. Default: 1.
    pub trunk_weight: f32,
    /// How much the left and the right arm follow their trackers, from 0 to 1. An arm with no tracker follows the
    /// animation anyway. Default: 1 for both.
    pub arm_weights: [f32; 2],
    /// How much the left and the right leg follow the tracked body, from 0 to 1. At 0, the animation's feet are set
    /// down under the tracked body. Default: 1 for both.
    pub leg_weights: [f32; 2],
    /// The arms stay out of the trunk, the head and tracked thighs. Default: 1.
    pub avoid_body: u32,
    /// The whole mesh stays above the floor. With 0, only the soles do. Default: 1.
    pub avoid_floor: u32,
    /// Once calibrated, the avatar's palm goes to the user's palm. With 0, wrist goes to wrist. Default: 1.
    pub match_palms: u32,
    /// Once calibrated, the arms change their length so that they straighten when the user's do. Default: 1.
    pub fit_arms: u32,
    /// A hand's roll and position guide its elbow, and the elbow cannot flip. Default: 1.
    pub guide_elbows: u32,
    /// The forearm takes part of the wrist's twist even with the thumb down. Default: 1.
    pub relax_wrists: u32,
    /// Once calibrated, an arm falls to the side when its controller has been put down. Default: 1.
    pub drop_idle_hands: u32,
    /// Finger curls go from a flat hand to a fist, whatever the hand's rest pose. With 0, the fingers bend from the
    /// rest pose. Default: 1.
    pub fit_fingers: u32,
    /// Once calibrated, the trunk leans to keep the eyes of a large head at the headset. With 0, the eyes leave the
    /// headset as the head nods. Default: 1.
    pub hold_view: u32,
    /// Untracked feet stay planted while the user stands and sways, and the knees cannot flip. Default: 1.
    pub steady_feet: u32,
    /// Calibration corrects for rolled palms and drooping arms in the user's T-pose. Set it before calibrating.
    /// Default: 1.
    pub straighten_t_pose: u32,
    /// 1 to use `grip_angle`. With 0, the angle is measured in the T-pose, or is 60 degrees after a calibration with no
    /// T-pose. Default: 0.
    pub has_grip_angle: u32,
    /// The angle from the fingers to the forward axis of an OpenXR grip pose, from 0 to pi / 2 radians. Give 0 for
    /// OpenXR's `grip_surface`: the pose is then also taken to lie on the palm, and not inside a handle. Default: 0.
    pub grip_angle: f32,
}

/// The plane of the ground under one foot, relative to the avatar's root.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherGround {
    /// Any point of the plane, in world units.
    pub point: [f32; 3],
    /// The plane's upward normal, of any length, within 75 degrees of the vertical.
    pub normal: [f32; 3],
}

/// A foot's landing. Avatars that follow trackers raise footsteps, whether or not their feet are tracked, and so do
/// avatars that play packets.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherFootstep {
    /// How many bytes of this struct the library wrote.
    pub struct_size: u32,
    /// The `AETHER_SIDE_` of the foot.
    pub side: u32,
    /// The avatar that stepped. Null if no footstep was waiting.
    pub avatar: AetherAvatar,
    /// The point on the ground under the ankle, in the world.
    pub position: [f32; 3],
    /// Always 0.
    pub reserved: u32,
}

// SAFETY: `repr(C)` with `struct_size` first. It has only 32-bit numbers, which leave no padding and accept any bytes.
unsafe impl Growable for AetherBodyConfig {
    fn defaults() -> Self {
        let config = BodyConfig::default();
        Self {
            struct_size: 0,
            lock: config.lock as u32,
            learned: config.learned.into(),
            trunk_weight: config.trunk_weight,
            arm_weights: config.arm_weights,
            leg_weights: config.leg_weights,
            avoid_body: config.avoid_body.into(),
            avoid_floor: config.avoid_floor.into(),
            match_palms: config.match_palms.into(),
            fit_arms: config.fit_arms.into(),
            guide_elbows: config.guide_elbows.into(),
            relax_wrists: config.relax_wrists.into(),
            drop_idle_hands: config.drop_idle_hands.into(),
            fit_fingers: config.fit_fingers.into(),
            hold_view: config.hold_view.into(),
            steady_feet: config.steady_feet.into(),
            straighten_t_pose: config.straighten_t_pose.into(),
            has_grip_angle: config.grip_angle.is_some().into(),
            grip_angle: config.grip_angle.unwrap_or_default(),
        }
    }
}

// SAFETY: `repr(C)` with `struct_size` first. Two 32-bit numbers, a 64-bit handle and four more 32-bit numbers leave no
// padding, and accept any bytes.
unsafe impl Growable for AetherFootstep {}

impl AetherBodyConfig {
    fn to_config(self) -> Outcome<BodyConfig> {
        let angle = self.grip_angle;
        let is_usable = self.has_grip_angle == 0 || (0.0..=MAX_GRIP_ANGLE).contains(&angle);
        ensure!(is_usable, InvalidArgument, "grip_angle is {angle}, but must be from 0 to pi / 2 radians");
        Ok(BodyConfig {
            lock: from_constant(&[SpineLock::Head, SpineLock::Hips, SpineLock::Both], self.lock, "AETHER_SPINE_LOCK")?,
            learned: self.learned != 0,
            trunk_weight: self.trunk_weight,
            arm_weights: self.arm_weights,
            leg_weights: self.leg_weights,
            avoid_body: self.avoid_body != 0,
            avoid_floor: self.avoid_floor != 0,
            match_palms: self.match_palms != 0,
            fit_arms: self.fit_arms != 0,
            guide_elbows: self.guide_elbows != 0,
            relax_wrists: self.relax_wrists != 0,
            drop_idle_hands: self.drop_idle_hands != 0,
            fit_fingers: self.fit_fingers != 0,
            hold_view: self.hold_view != 0,
            steady_feet: self.steady_feet != 0,
            straighten_t_pose: self.straighten_t_pose != 0,
            grip_angle: (self.has_grip_angle != 0).then_some(angle),
        })
    }
}

impl AetherGround {
    fn to_ground(self) -> Ground {
        Ground { point: self.point, normal: self.normal }
    }
}

/// Converts an `AETHER_SIDE_`.
fn to_side(constant: u32) -> Outcome<Side> {
    from_constant(&Side::BOTH, constant, "AETHER_SIDE")
}

/// Fills `out`, of `size` bytes, with the defaults of `AetherBodyConfig`.
///
/// Fails: common failures only.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_body_config_default(out: *mut AetherBodyConfig, size: usize) -> AetherStatus {
    // SAFETY: the caller promises that a non-null `out` has room for `size` bytes.
    unsafe { write_defaults(out, size) }
}

/// Sets how the avatar's body follows its trackers.
///
/// - `config`: the settings, which replace all the earlier ones.
///
/// Fails: `INVALID_ARGUMENT` if `has_grip_angle` is set and `grip_angle` is out of range.
/// Threads: avatar input.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_avatar_set_body_config(
    avatar: AetherAvatar,
    config: *const AetherBodyConfig,
) -> AetherStatus {
    boundary(|| {
        // SAFETY: the caller promises that a non-null `config` is readable for as many bytes as its `struct_size` says.
        let config = unsafe { read_sized(config) }?.to_config()?;
        avatar.set_input(|inputs| inputs.set_body_config(config))
    })
}

/// Sets angle limits on joints of the trunk and limbs. They replace all the limits that were set before, and the
/// built-in limits of those joints. A limit wins over reaching a tracker. The limits carry over to later models.
///
/// - `constraints`, `count`: the limits, with angles measured from the T-pose. A count of 0 restores the built-in
///   limits.
///
/// Fails: `INVALID_ARGUMENT` if a bone is the hips or is no joint of the humanoid's trunk or limbs, a minimum is above
/// its maximum, or a twist limit is negative.
/// Threads: world writer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_avatar_set_joint_constraints(
    avatar: AetherAvatar,
    constraints: *const AetherJointConstraint,
    count: usize,
) -> AetherStatus {
    boundary(|| {
        avatar.write(|avatar| {
            // SAFETY: the caller promises that a non-null `constraints` points to `count` constraints.
            let constraints = unsafe { slice(constraints, count) }?;
            Ok(avatar.set_joint_constraints(&constraint_set(constraints))?)
        })
    })
}

/// Moves the avatar's root as a walk, for stick locomotion. Untracked feet stay on the ground and step, where
/// `aether_avatar_set_root` would carry them along. The motion also drives the speed and velocity parameters of the
/// avatar's graph.
///
/// - `root`: the root's new pose in the world, or in the vehicle that the avatar rides.
///
/// Fails: `INVALID_ARGUMENT` if the rotation is zero.
/// Threads: avatar input.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_avatar_move_root(avatar: AetherAvatar, root: *const AetherPose) -> AetherStatus {
    boundary(|| {
        // SAFETY: the caller promises that a non-null `root` is readable.
        let root = unsafe { read(root) }?;
        avatar.with_inputs(|inputs| Ok(inputs.move_root(root.position, root.rotation)?))
    })
}

/// Sets the ground under each foot, for stairs and slopes. At first the ground is level, at the height of the root.
///
/// - `left`, `right`: the plane under each foot. Both may point to the same struct.
///
/// Fails: `INVALID_ARGUMENT` if a normal is zero, or more than 75 degrees from the vertical.
/// Threads: avatar input.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_avatar_set_ground(
    avatar: AetherAvatar,
    left: *const AetherGround,
    right: *const AetherGround,
) -> AetherStatus {
    boundary(|| {
        // SAFETY: the caller promises that a non-null `left` is readable.
        let left = unsafe { read(left) }?.to_ground();
        // SAFETY: the caller promises that a non-null `right` is readable.
        let right = unsafe { read(right) }?.to_ground();
        avatar.with_inputs(|inputs| Ok(inputs.set_ground([left, right])?))
    })
}

/// Curls the fingers of one hand, as from a controller's buttons.
///
/// - `side`: the hand's `AETHER_SIDE_`.
/// - `curls`: five floats, from the thumb to the little finger, each from 0 for straight to 1 for a fist.
///   NaN counts as 0.
///
/// Fails: common failures only.
/// Threads: avatar input.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_avatar_set_finger_curls(
    avatar: AetherAvatar,
    side: u32,
    curls: *const f32,
) -> AetherStatus {
    boundary(|| {
        let side = to_side(side)?;
        // SAFETY: the caller promises that a non-null `curls` points to five floats.
        let curls = unsafe { read(curls.cast::<[f32; 5]>()) }?;
        avatar.set_input(|inputs| inputs.set_finger_curls(side, curls))
    })
}

/// Spreads the fingers of one hand that its curls leave straight. A hand whose fingers have not been set yet is opened.
/// A hand that follows `aether_avatar_set_hand_joints` uses the spread only once curls are set.
///
/// - `side`: the hand's `AETHER_SIDE_`.
/// - `spread`: clamped to the range from 0 for together, as at first, to 1 for wide apart, as in a V. NaN counts as 0.
///
/// Fails: common failures only.
/// Threads: avatar input.
#[unsafe(no_mangle)]
pub extern "C" fn aether_avatar_set_finger_spread(avatar: AetherAvatar, side: u32, spread: f32) -> AetherStatus {
    boundary(|| {
        let side = to_side(side)?;
        avatar.set_input(|inputs| inputs.set_finger_spread(side, spread))
    })
}

/// Poses one hand from hand tracking. The wrist joint stands in for that hand's tracker until curls are set or the hand
/// is lost. The fingers of a lost hand keep their shape.
///
/// - `side`: the hand's `AETHER_SIDE_`.
/// - `positions`: OpenXR's 26 hand joints in its order, as three floats each, in the play space. Null, or a number that
///   is not finite, says that the hand is lost.
///
/// Fails: common failures only.
/// Threads: avatar input.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_avatar_set_hand_joints(
    avatar: AetherAvatar,
    side: u32,
    positions: *const f32,
) -> AetherStatus {
    boundary(|| {
        let side = to_side(side)?;
        // SAFETY: the caller promises that a non-null `positions` points to 26 positions of three floats.
        let positions = unsafe { read_optional(positions.cast::<[[f32; 3]; 26]>()) }?;
        avatar.set_input(|inputs| inputs.set_hand_joints(side, positions.as_ref()))
    })
}

/// Drops all of the avatar's trackers and finger inputs at once. The avatar returns to its animation, or to its rest
/// pose.
///
/// Fails: common failures only.
/// Threads: avatar input.
#[unsafe(no_mangle)]
pub extern "C" fn aether_avatar_clear_tracking(avatar: AetherAvatar) -> AetherStatus {
    boundary(|| avatar.set_input(AvatarInputs::clear_tracking))
}

/// Takes the oldest waiting footstep, skipping those of destroyed avatars. The world keeps the latest 256.
///
/// - `out`, `size`: receives an `AetherFootstep` of `size` bytes, whose avatar is null if none was waiting.
///
/// Fails: common failures only.
/// Threads: world writer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_world_poll_footstep(
    world: AetherWorld,
    out: *mut AetherFootstep,
    size: usize,
) -> AetherStatus {
    boundary(|| {
        // SAFETY: the caller promises that a non-null `out` has room for `size` bytes.
        let out = unsafe { Out::sized(out, size) }?;
        world.write(|world| {
            let footstep = match poll_skipping_destroyed(world, World::poll_footstep, |footstep| footstep.avatar) {
                Some((avatar, footstep)) => AetherFootstep {
                    struct_size: 0,
                    side: footstep.side as u32,
                    avatar,
                    position: footstep.position,
                    reserved: 0,
                },
                None => AetherFootstep::defaults(),
            };
            out.write(footstep);
            Ok(())
        })
    })
}
