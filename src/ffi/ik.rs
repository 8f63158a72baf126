//! IK without a world.
//!
//! These calls solve a chain, solve a body or measure a user on plain arrays of bones, and keep no state. Lengths are
//! in the unit of the `AETHER_SPACE_` that is given.

use libc::c_char;

use super::boundary::{AetherStatus, Outcome, boundary};
use super::handle::optional_index;
use super::pointer::{
    Growable, Out, OutArray, read, read_optional, read_or_default, read_sized, slice, slice_mut, text, write_defaults,
};
use super::space::{AETHER_SPACE_GLTF, AetherPose, space_from_constant};
use super::tracking::AetherTrackingFrame;
use crate::error::ensure;
use crate::math::Basis;
use crate::{
    Bone, CalibrationStatus, ConstraintSet, FabrikConfig, FabrikSolver, IkStatus, IkTarget, JointConstraint, Skeleton,
    TrackingFrame, calibrate_from_tpose,
};

/// A joint, and the bone that starts at it.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherIkBone {
    /// The joint's pose in model space, and not relative to its parent.
    pub pose: AetherPose,
    /// For a bone with no child, the distance to its tip, in the space's unit.
    pub length: f32,
    /// The parent's index in the same array, or `AETHER_NONE`. `aether_fabrik_solve` does not read it.
    pub parent: u32,
}

/// How far a joint may rotate from its rest pose. The axes are the joint's own, and are the same in every space: X is
/// the hinge, about which a positive angle flexes, and Y runs along the bone. Y and Z are mirrored on the avatar's
/// right, so the same limits serve both sides.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherJointConstraint {
    /// An index into the chain, or into the bones of an avatar's model.
    pub bone: u32,
    /// The least angles about X, Y and Z, in radians.
    pub min_angle: [f32; 3],
    /// The greatest angles about X, Y and Z, in radians. Each is at least its minimum.
    pub max_angle: [f32; 3],
    /// The greatest twist in either direction, in radians, 0 or more. The tighter of this and the Y range holds.
    pub twist_limit: f32,
}

/// The settings of `aether_fabrik_solve`.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherFabrikConfig {
    /// The size of this struct in bytes. Default: the `size` given to `aether_fabrik_config_default`.
    pub struct_size: u32,
    /// The `AETHER_SPACE_` of the bones and the target. Default: glTF's.
    pub space: u32,
    /// The most iterations, each of a forward and a backward pass. More than 1,000 counts as 1,000. Default: 10.
    pub max_iterations: u32,
    /// The distance from the target that counts as reaching it, 0 or more, in metres in every space. Default: 0.001.
    pub tolerance: f32,
    /// The chain's bones in their rest pose, from which limits are measured, or null if the chain is at rest now.
    /// Default: null.
    pub rest: *const AetherIkBone,
    /// The limits on the chain's joints. A limit wins over reaching the target. Default: null.
    pub constraints: *const AetherJointConstraint,
    /// How many limits there are. Default: 0.
    pub constraint_count: usize,
}

/// How close a solve came to its targets.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherIkResult {
    /// How many bytes of this struct the library wrote.
    pub struct_size: u32,
    /// 1 if every target was reached within the tolerance, and otherwise 0.
    pub reached: u32,
    /// The iterations that a chain took. It is 0 for a body, and for a chain that was solved in closed form.
    pub iterations: u32,
    /// The largest distance left between a joint and its target, in the space's unit.
    pub distance: f32,
}

/// A user's measurements.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherProportions {
    /// How many bytes of this struct the library wrote.
    pub struct_size: u32,
    /// The height of the head joint above the floor, in the space's unit.
    pub height: f32,
    /// The distance from wrist to wrist, in the space's unit.
    pub arm_span: f32,
}

// SAFETY: `repr(C)` with `struct_size` first. Four 32-bit numbers and three pointer-sized fields leave no padding, and
// accept any bytes.
unsafe impl Growable for AetherFabrikConfig {
    fn defaults() -> Self {
        let FabrikConfig { max_iterations, tolerance } = FabrikConfig::default();
        Self {
            struct_size: 0,
            space: AETHER_SPACE_GLTF,
            max_iterations,
            tolerance,
            rest: std::ptr::null(),
            constraints: std::ptr::null(),
            constraint_count: 0,
        }
    }
}

// SAFETY: `repr(C)` with `struct_size` first. It has only 32-bit numbers, which leave no padding and accept any bytes.
unsafe impl Growable for AetherIkResult {}

// SAFETY: `repr(C)` with `struct_size` first. It has only 32-bit numbers, which leave no padding and accept any bytes.
unsafe impl Growable for AetherProportions {}

pub(super) fn constraint_set(limits: &[AetherJointConstraint]) -> ConstraintSet {
    let convert = |&AetherJointConstraint { bone, min_angle, max_angle, twist_limit }| {
        (bone as usize, JointConstraint { min_angle, max_angle, twist_limit })
    };
    ConstraintSet { constraints: limits.iter().map(convert).collect() }
}

/// Converts the host's bones to the library's space.
fn convert_bones(bones: &[AetherIkBone], to_internal: &Basis) -> Vec<Bone> {
    let convert = |bone: &AetherIkBone| Bone {
        position: to_internal.point(bone.pose.position),
        rotation: to_internal.rotation(bone.pose.rotation),
        length: bone.length * to_internal.units,
        parent: optional_index(bone.parent).map(|parent| parent as usize),
    };
    bones.iter().map(convert).collect()
}

/// Fails if the solver refused its input. Missing a target is no failure.
fn require_solved(status: IkStatus) -> Outcome {
    ensure!(
        status != IkStatus::NotHumanoid,
        InvalidArgument,
        "no hips, head and limbs were found among the bones' names"
    );
    ensure!(
        status != IkStatus::InvalidInput,
        InvalidArgument,
        "a bone, target, parent or limit is unusable, or there are too few bones"
    );
    Ok(())
}

/// Writes the solved poses over those of the host's `bones`, in the host's space.
fn write_poses(solved: &[Bone], to_host: &Basis, bones: &mut [AetherIkBone]) {
    for (bone, solved) in bones.iter_mut().zip(solved) {
        bone.pose =
            AetherPose { position: to_host.point(solved.position), rotation: to_host.rotation(solved.rotation) };
    }
}

/// Copies the host's skeleton and trackers into the library's space.
///
/// # Safety
/// Each pointer is null or valid: `tracking` for as many bytes as its `struct_size` says, and `names` and `bones` for
/// `count` elements. Each name is null or ends with a NUL.
unsafe fn read_skeleton_and_tracking(
    to_internal: &Basis,
    tracking: *const AetherTrackingFrame,
    names: *const *const c_char,
    bones: *const AetherIkBone,
    count: usize,
) -> Outcome<(Skeleton, TrackingFrame)> {
    // SAFETY: the caller promises that a non-null `names` points to `count` pointers.
    let names = unsafe { slice(names, count) }?;
    let mut bone_names = Vec::new();
    for &name in names {
        // SAFETY: the caller promises that each name is null or ends with a NUL.
        bone_names.push(unsafe { text(name) }?.to_owned());
    }
    // SAFETY: the caller promises that a non-null `tracking` is readable for as many bytes as its `struct_size` says.
    let tracking = unsafe { read_sized(tracking) }?.present_trackers()?;
    let tracking = tracking.map(|target| target.converted(to_internal));
    // SAFETY: the caller promises that a non-null `bones` points to `count` bones.
    let bones = convert_bones(unsafe { slice(bones, count) }?, to_internal);
    Ok((Skeleton { bones, bone_names }, tracking))
}

/// Fills `out`, of `size` bytes, with the defaults of `AetherFabrikConfig`.
///
/// Fails: common failures only.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_fabrik_config_default(out: *mut AetherFabrikConfig, size: usize) -> AetherStatus {
    // SAFETY: the caller promises that a non-null `out` has room for `size` bytes.
    unsafe { write_defaults(out, size) }
}

/// Moves a chain of bones with FABRIK until its last joint is at a target. The first joint stays, and no bone
/// stretches. A target that is out of reach is no failure: the chain takes the nearest pose that was found.
///
/// - `config`: the settings, or null for the defaults.
/// - `target`: three floats for the position of the last joint.
/// - `rotation`: four floats for the rotation of the last joint, or null to leave it free.
/// - `chain`, `count`: the bones, from the root to the end. Their poses are changed in place.
/// - `out`, `size`: receives an `AetherIkResult` of `size` bytes.
///
/// Fails: `INVALID_ARGUMENT` if there are fewer than two bones, a rotation is zero, the tolerance is negative, or a
/// limit names no bone of the chain or allows no angle.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_fabrik_solve(
    config: *const AetherFabrikConfig,
    target: *const f32,
    rotation: *const f32,
    chain: *mut AetherIkBone,
    count: usize,
    out: *mut AetherIkResult,
    size: usize,
) -> AetherStatus {
    boundary(|| {
        // SAFETY: the caller promises that a non-null `config` is readable for as many bytes as its `struct_size` says.
        let config = unsafe { read_or_default(config) }?;
        // SAFETY: the caller promises that a non-null `out` has room for `size` bytes.
        let out = unsafe { Out::sized(out, size) }?;
        let space = space_from_constant(config.space)?;
        let to_internal = space.to_internal();
        let to_host = space.to_host();

        // SAFETY: the caller promises that a non-null `target` points to three floats.
        let position = unsafe { read(target.cast::<[f32; 3]>()) }?;
        // SAFETY: the caller promises that a non-null `rotation` points to four floats.
        let rotation = unsafe { read_optional(rotation.cast::<[f32; 4]>()) }?;
        let target = IkTarget { position, rotation }.converted(&to_internal);

        let rest = if config.rest.is_null() { chain.cast_const() } else { config.rest };
        // SAFETY: the caller promises that `config.rest` and `chain` are each null or point to `count` bones.
        let rest = convert_bones(unsafe { slice(rest, count) }?, &to_internal);
        // SAFETY: the caller promises that a non-null `config.constraints` points to `config.constraint_count`
        // constraints.
        let constraints = constraint_set(unsafe { slice(config.constraints, config.constraint_count) }?);
        // SAFETY: the caller promises that a non-null `chain` points to `count` writable bones. The rest pose may be
        // the same array, but it has been copied and is no longer borrowed.
        let chain = unsafe { slice_mut(chain, count) }?;

        let mut bones = convert_bones(chain, &to_internal);
        let solver =
            FabrikSolver::new(FabrikConfig { max_iterations: config.max_iterations, tolerance: config.tolerance });
        let result = solver.solve_constrained(&mut bones, &rest, &target, &constraints);
        require_solved(result.status)?;
        write_poses(&bones, &to_host, chain);
        out.write(AetherIkResult {
            struct_size: 0,
            reached: (result.status == IkStatus::Reached).into(),
            iterations: result.iterations,
            distance: result.distance * to_host.units,
        });
        Ok(())
    })
}

/// Poses a humanoid skeleton from one frame of trackers, with every switch of `AetherBodyConfig` off. The floor is at
/// height 0.
///
/// - `space`: the `AETHER_SPACE_` of the trackers and the bones.
/// - `tracking`: the poses of the head joint and of any other joints.
/// - `names`, `bones`, `count`: the skeleton in its rest pose, and a name for each bone, by which the human bones are
///   found. The bones' poses are changed in place.
/// - `out`, `size`: receives an `AetherIkResult` of `size` bytes.
///
/// Fails: `INVALID_ARGUMENT` if the head is not tracked, a rotation is zero, the parents do not make a tree, or the
/// names do not make a humanoid.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_skeleton_solve(
    space: u32,
    tracking: *const AetherTrackingFrame,
    names: *const *const c_char,
    bones: *mut AetherIkBone,
    count: usize,
    out: *mut AetherIkResult,
    size: usize,
) -> AetherStatus {
    boundary(|| {
        let space = self::space_from_constant(space)?;
        // SAFETY: the caller promises that a non-null `out` has room for `size` bytes.
        let out = unsafe { Out::sized(out, size) }?;
        // SAFETY: the caller promises that `tracking` is readable, that `names` and `bones` hold `count` elements, and
        // that each name ends with a NUL. Any of them may be null instead.
        let (skeleton, tracking) =
            unsafe { read_skeleton_and_tracking(&space.to_internal(), tracking, names, bones, count) }?;
        let result = crate::ik::solve_skeleton(&skeleton, &tracking);
        // SAFETY: the caller promises that a non-null `bones` points to `count` writable bones.
        let bones = unsafe { slice_mut(bones, count) }?;
        require_solved(result.status)?;
        let to_host = space.to_host();
        write_poses(&result.bones, &to_host, bones);
        out.write(AetherIkResult {
            struct_size: 0,
            reached: (result.status == IkStatus::Reached).into(),
            iterations: 0,
            distance: result.distance * to_host.units,
        });
        Ok(())
    })
}

/// Measures a user who stands in a T-pose, and scales a skeleton's bone lengths to fit. Shoulders, arms and hands are
/// scaled by the arm span, and the other bones by the height.
///
/// - `space`: the `AETHER_SPACE_` of the trackers, the bones and the results.
/// - `tracking`: the poses of the user's head joint and wrists.
/// - `names`, `bones`, `count`: the skeleton in its rest pose, and a name for each bone, by which the human bones are
///   found.
/// - `lengths`: receives `count` scaled lengths. May be null.
/// - `out`, `size`: receives an `AetherProportions` of `size` bytes.
///
/// Fails: `INVALID_ARGUMENT` if the head or a hand is not tracked, the pose is no T, or the skeleton is no humanoid
/// with a head above the floor and two hands.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_skeleton_calibrate(
    space: u32,
    tracking: *const AetherTrackingFrame,
    names: *const *const c_char,
    bones: *const AetherIkBone,
    count: usize,
    lengths: *mut f32,
    out: *mut AetherProportions,
    size: usize,
) -> AetherStatus {
    boundary(|| {
        let space = self::space_from_constant(space)?;
        // SAFETY: the caller promises that a non-null `out` has room for `size` bytes.
        let out = unsafe { Out::sized(out, size) }?;
        // SAFETY: the caller promises that `tracking` is readable, that `names` and `bones` hold `count` elements, and
        // that each name ends with a NUL. Any of them may be null instead.
        let (skeleton, tracking) =
            unsafe { read_skeleton_and_tracking(&space.to_internal(), tracking, names, bones, count) }?;
        let measured = calibrate_from_tpose(&tracking, &skeleton);
        ensure!(measured.status == CalibrationStatus::Calibrated, InvalidArgument, "{}", measured.status);

        let units_per_metre = space.to_host().units;
        // An output array may be null only if its count has somewhere to go.
        let mut unused_count = 0;
        // SAFETY: the caller promises that a non-null `lengths` has room for `count` floats. `unused_count` outlives
        // the array.
        let lengths = unsafe { OutArray::new(lengths, count, 0, &raw mut unused_count) };
        lengths.fill(measured.bone_lengths.iter().map(|length| length * units_per_metre))?;
        out.write(AetherProportions {
            struct_size: 0,
            height: measured.height * units_per_metre,
            arm_span: measured.arm_span * units_per_metre,
        });
        Ok(())
    })
}
