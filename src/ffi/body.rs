//! How an avatar's body moves: its settings, ground, fingers and footsteps.

use super::boundary::{AetherStatus, Outcome, boundary, choose};
use super::handle::{AetherAvatar, AetherWorld};
use super::ik::{AetherJointConstraint, constraint_set};
use super::pointer::{Growable, Out, read, read_optional, read_sized, slice, write_defaults};
use super::space::AetherPose;
use super::table::poll_living;
use crate::error::ensure;
use crate::{AvatarInputs, BodyConfig, Ground, Side, SpineLock};

/// The avatar's own left and right.
pub const AETHER_SIDE_LEFT: u32 = 0;
pub const AETHER_SIDE_RIGHT: u32 = 1;

/// Which end stays on its tracker where the torso cannot span both. With both, the spine stretches.
pub const AETHER_SPINE_LOCK_HEAD: u32 = 0;
pub const AETHER_SPINE_LOCK_HIPS: u32 = 1;
pub const AETHER_SPINE_LOCK_BOTH: u32 = 2;

/// A right angle, with room for a host's rounding.
const MAX_GRIP_ANGLE: f32 = 1.58;

/// How a body follows its trackers.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherBodyConfig {
    pub struct_size: u32,
    /// An `AETHER_SPINE_LOCK_`. The head by default.
    pub lock: u32,
    /// 1, the default, lets the learned model correct the posture. With 0, rules alone decide.
    pub learned: u32,
    /// How far the trunk and head follow their trackers and not the animation, from 0 to 1. These are all 1 by default.
    pub trunk_weight: f32,
    /// The same for the left and the right arm. An arm with no tracker follows the animation anyway.
    pub arm_weights: [f32; 2],
    /// The same for each leg. At 0 the animation's feet are set down under the tracked body.
    pub leg_weights: [f32; 2],
    /// Arms stay out of the trunk, the head and tracked thighs. This and the switches below are 1 by default.
    pub avoid_body: u32,
    /// The mesh stays above the floor.
    pub avoid_floor: u32,
    /// Once calibrated, the avatar's palm goes to the user's palm. With 0, wrist goes to wrist.
    pub match_palms: u32,
    /// Once calibrated, the arms change their length so as to straighten when the user's do.
    pub fit_arms: u32,
    /// A hand's roll and position guide its elbow, and the elbow cannot flip.
    pub guide_elbows: u32,
    /// The forearm takes its part of the wrist's twist even with the thumb down.
    pub relax_wrists: u32,
    /// Once calibrated, the arm of a controller that has been put down falls to the side.
    pub drop_idle_hands: u32,
    /// Finger curls go from a flat hand to a fist, whatever the hand's rest pose. With 0 they bend from that pose.
    pub fit_fingers: u32,
    /// Once calibrated, the trunk leans to keep the eyes of a large head at the headset. With 0 they part as it nods.
    pub hold_view: u32,
    /// Untracked feet stay planted while the user stands and sways, and knees cannot flip.
    pub steady_feet: u32,
    /// Calibrating takes out the roll of the palms and the droop of the arms. It is read only when calibrating.
    pub straighten_t_pose: u32,
    /// 1 if `grip_angle` is given. With 0, the default, it is measured in the T-pose, or is 60 degrees where there was none.
    pub has_grip_angle: u32,
    /// The radians from the fingers to the forward axis of an OpenXR grip pose, up to pi / 2, or 0 for `grip_surface`.
    /// With 0 the pose is also taken to lie on the palm, and not in a handle.
    pub grip_angle: f32,
}

/// The ground under a foot, relative to the avatar's root.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherGround {
    /// Any point of it.
    pub point: [f32; 3],
    /// Up from it, within 75 degrees of the vertical.
    pub normal: [f32; 3],
}

/// A foot that has come down, tracked or not.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherFootstep {
    pub struct_size: u32,
    /// An `AETHER_SIDE_`.
    pub side: u32,
    /// Null if no footstep was waiting.
    pub avatar: AetherAvatar,
    /// On the ground under the ankle, in the world.
    pub position: [f32; 3],
    /// Zero.
    pub reserved: u32,
}

// SAFETY: only 32-bit numbers, the size first.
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
// SAFETY: two 32-bit numbers, the size first, a handle, and four more.
unsafe impl Growable for AetherFootstep {}

impl AetherBodyConfig {
    fn config(&self) -> Outcome<BodyConfig> {
        let angle = self.grip_angle;
        let is_usable = self.has_grip_angle == 0 || (0.0..=MAX_GRIP_ANGLE).contains(&angle);
        ensure!(is_usable, InvalidArgument, "grip_angle is {angle}, but must be from 0 to pi / 2 radians");
        Ok(BodyConfig {
            lock: choose(&[SpineLock::Head, SpineLock::Hips, SpineLock::Both], self.lock, "AETHER_SPINE_LOCK")?,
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

fn side(constant: u32) -> Outcome<Side> {
    choose(&Side::BOTH, constant, "AETHER_SIDE")
}

/// Fills in the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_body_config_default(out: *mut AetherBodyConfig, size: usize) -> AetherStatus {
    // SAFETY: the header's rules.
    unsafe { write_defaults(out, size) }
}

/// Changes how the body follows its trackers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_avatar_set_body_config(
    avatar: AetherAvatar,
    config: *const AetherBodyConfig,
) -> AetherStatus {
    boundary(|| {
        // SAFETY: the header's rules.
        let config = unsafe { read_sized(config) }?.config()?;
        avatar.set(|inputs| inputs.set_body_config(config))
    })
}

/// Limits `count` joints of the trunk and limbs, in place of any earlier limits and of the built-in ones on those
/// joints. Angles are from the T-pose, and a limit wins over reach.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_avatar_set_joint_constraints(
    avatar: AetherAvatar,
    constraints: *const AetherJointConstraint,
    count: usize,
) -> AetherStatus {
    // SAFETY: the header's rules.
    let set = || unsafe { slice(constraints, count) }.map(constraint_set);
    boundary(|| avatar.write(|avatar| Ok(avatar.set_joint_constraints(&set()?)?)))
}

/// Lets go of trackers and fingers at once. The avatar returns to its animation, or to rest.
#[unsafe(no_mangle)]
pub extern "C" fn aether_avatar_clear_tracking(avatar: AetherAvatar) -> AetherStatus {
    boundary(|| avatar.set(AvatarInputs::clear_tracking))
}

/// As `aether_avatar_set_root`, but the avatar walks there: its feet stay on the ground and step. For stick locomotion.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_avatar_move_root(avatar: AetherAvatar, root: *const AetherPose) -> AetherStatus {
    boundary(|| {
        // SAFETY: the header's rules.
        let root = unsafe { read(root) }?;
        avatar.with_inputs(|inputs| Ok(inputs.move_root(root.position, root.rotation)?))
    })
}

/// Sets the ground under each foot. Both may be the same. At first it is level, at the root's height.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_avatar_set_ground(
    avatar: AetherAvatar,
    left: *const AetherGround,
    right: *const AetherGround,
) -> AetherStatus {
    boundary(|| {
        // SAFETY: the header's rules.
        let ground =
            unsafe { [read(left)?, read(right)?] }.map(|AetherGround { point, normal }| Ground { point, normal });
        avatar.with_inputs(|inputs| Ok(inputs.set_ground(ground)?))
    })
}

/// Curls the fingers of an `AETHER_SIDE_`: five floats, from the thumb on, with 0 for straight and 1 for a fist.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_avatar_set_finger_curls(
    avatar: AetherAvatar,
    side: u32,
    curls: *const f32,
) -> AetherStatus {
    boundary(|| {
        // SAFETY: the header's rules.
        let (side, curls) = (self::side(side)?, unsafe { read(curls.cast()) }?);
        avatar.set(|inputs| inputs.set_finger_curls(side, curls))
    })
}

/// Spreads the fingers of an `AETHER_SIDE_` that curls leave straight: 0, the default, is together and 1 wide apart, as
/// in a V. A hand that has no curls yet is opened. Any thread may call it.
#[unsafe(no_mangle)]
pub extern "C" fn aether_avatar_set_finger_spread(avatar: AetherAvatar, side: u32, spread: f32) -> AetherStatus {
    boundary(|| {
        let side = self::side(side)?;
        avatar.set(|inputs| inputs.set_finger_spread(side, spread))
    })
}

/// Poses a hand from OpenXR's 26 joints, in its order: three floats of position each, in the play space. The wrist takes
/// the place of that hand's tracker until curls are set or the hand is lost, which null and NaN both say.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_avatar_set_hand_joints(
    avatar: AetherAvatar,
    side: u32,
    positions: *const f32,
) -> AetherStatus {
    boundary(|| {
        // SAFETY: the header's rules.
        let (side, positions) = (self::side(side)?, unsafe { read_optional(positions.cast()) }?);
        avatar.set(|inputs| inputs.set_hand_joints(side, positions.as_ref()))
    })
}

/// Takes the oldest waiting footstep of an avatar that still exists. The latest 256 are kept.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_world_poll_footstep(
    world: AetherWorld,
    out: *mut AetherFootstep,
    size: usize,
) -> AetherStatus {
    boundary(|| {
        // SAFETY: the header's rules.
        let out = unsafe { Out::sized(out, size) }?;
        world.write(|world| {
            let (found, none) =
                (poll_living(world, crate::World::poll_footstep, |step| step.avatar), AetherFootstep::defaults());
            out.write(found.map_or(none, |(avatar, step)| AetherFootstep {
                side: step.side as u32,
                avatar,
                position: step.position,
                ..none
            }));
            Ok(())
        })
    })
}
