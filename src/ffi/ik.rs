//! IK and calibration on bare bones, as stages that can be called alone.

use libc::c_char;

use super::boundary::{AetherStatus, Outcome, boundary};
use super::handle::optional_index;
use super::pointer::{
    Growable, Out, OutArray, read, read_optional, read_or_default, read_sized, slice, slice_mut, text, write_defaults,
};
use super::space::{AetherPose, space};
use super::tracking::AetherTrackingFrame;
use crate::error::{ensure, error};
use crate::math::Basis;
use crate::{
    Bone, CalibrationStatus, ConstraintSet, FabrikConfig, FabrikSolver, IkStatus, IkTarget, JointConstraint, Skeleton,
    TrackingFrame, calibrate_from_tpose,
};

/// A joint and the bone that starts at it.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherIkBone {
    /// In model space.
    pub pose: AetherPose,
    /// To the tip of a bone that has no child.
    pub length: f32,
    /// An index into the same array, or `AETHER_NONE`. A chain does not read it.
    pub parent: u32,
}

/// How far a joint may turn from its rest pose, whatever the space. X is the hinge, and a positive angle flexes; Y
/// runs along the bone. Y and Z are mirrored on the avatar's right.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherJointConstraint {
    /// An index into the chain, or into an avatar's bones.
    pub bone: u32,
    pub min_angle: [f32; 3],
    pub max_angle: [f32; 3],
    /// The greatest twist either way. The tighter of this and the Y range holds.
    pub twist_limit: f32,
}

/// How to solve a chain.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherFabrikConfig {
    pub struct_size: u32,
    /// An `AETHER_SPACE_`.
    pub space: u32,
    /// 10 by default. At most 1,000 are run.
    pub max_iterations: u32,
    /// The metres from the target that count as reaching it, in every space: 0.001.
    pub tolerance: f32,
    /// The same bones at rest, from which limits are measured. Null if the chain is at rest now.
    pub rest: *const AetherIkBone,
    /// A limit wins over reach.
    pub constraints: *const AetherJointConstraint,
    pub constraint_count: usize,
}

/// What a solve achieved.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherIkResult {
    pub struct_size: u32,
    /// 1 if every target was reached within the tolerance, else 0.
    pub reached: u32,
    /// The passes that a chain took. 0 for a body.
    pub iterations: u32,
    /// The largest gap left between a joint and its target.
    pub distance: f32,
}

/// A user's measurements.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherProportions {
    pub struct_size: u32,
    /// Of the head joint above the floor.
    pub height: f32,
    /// From wrist to wrist.
    pub arm_span: f32,
}

// SAFETY: four 32-bit numbers, the size first, then pointer-sized fields.
unsafe impl Growable for AetherFabrikConfig {
    fn defaults() -> Self {
        let FabrikConfig { max_iterations, tolerance } = FabrikConfig::default();
        Self {
            struct_size: 0,
            space: 0,
            max_iterations,
            tolerance,
            rest: std::ptr::null(),
            constraints: std::ptr::null(),
            constraint_count: 0,
        }
    }
}

// SAFETY: only 32-bit numbers, the size first.
unsafe impl Growable for AetherIkResult {}

// SAFETY: only 32-bit numbers, the size first.
unsafe impl Growable for AetherProportions {}

pub(super) fn constraint_set(limits: &[AetherJointConstraint]) -> ConstraintSet {
    let convert = |&AetherJointConstraint { bone, min_angle, max_angle, twist_limit }| {
        (bone as usize, JointConstraint { min_angle, max_angle, twist_limit })
    };
    ConstraintSet { constraints: limits.iter().map(convert).collect() }
}

fn inward(bones: &[AetherIkBone], basis: &Basis) -> Vec<Bone> {
    let convert = |bone: &AetherIkBone| Bone {
        position: basis.point(bone.pose.position),
        rotation: basis.rotation(bone.pose.rotation),
        length: bone.length * basis.units,
        parent: optional_index(bone.parent).map(|parent| parent as usize),
    };
    bones.iter().map(convert).collect()
}

/// Writes a solve back to the host, unless it was refused.
fn write_solved(solved: &[Bone], status: IkStatus, basis: &Basis, bones: &mut [AetherIkBone]) -> Outcome<u32> {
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
    for (bone, solved) in bones.iter_mut().zip(solved) {
        bone.pose = AetherPose { position: basis.point(solved.position), rotation: basis.rotation(solved.rotation) };
    }
    Ok(u32::from(status == IkStatus::Reached))
}

unsafe fn read_body(
    basis: &Basis,
    tracking: *const AetherTrackingFrame,
    names: *const *const c_char,
    bones: *const AetherIkBone,
    count: usize,
) -> Outcome<(Skeleton, TrackingFrame)> {
    // SAFETY: the header's rules.
    unsafe {
        let bone_names =
            slice(names, count)?.iter().map(|&name| text(name).map(str::to_owned)).collect::<Outcome<_>>()?;
        let tracking = read_sized(tracking)?.frame()?.map(|target| target.converted(basis));
        Ok((Skeleton { bones: inward(slice(bones, count)?, basis), bone_names }, tracking))
    }
}

/// Fills in the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_fabrik_config_default(out: *mut AetherFabrikConfig, size: usize) -> AetherStatus {
    // SAFETY: the header's rules.
    unsafe { write_defaults(out, size) }
}

/// Moves a chain, root first, in place, until its last bone is at `target`: three floats. `rotation` is four floats
/// for the last bone, or null. A null `config` is the default.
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
    // SAFETY: the header's rules. The chain is borrowed mutably only after `rest`, which may be the same, is copied.
    boundary(|| unsafe {
        let (config, out) = (read_or_default(config)?, Out::sized(out, size)?);
        let space = space(config.space)?;
        let target = IkTarget { position: read(target.cast())?, rotation: read_optional(rotation.cast())? }
            .converted(&space.inward());
        let rest = inward(slice(if config.rest.is_null() { chain } else { config.rest }, count)?, &space.inward());
        let constraints = constraint_set(slice(config.constraints, config.constraint_count)?);
        let chain = slice_mut(chain, count)?;
        let mut bones = inward(chain, &space.inward());
        let solver =
            FabrikSolver::new(FabrikConfig { max_iterations: config.max_iterations, tolerance: config.tolerance });
        let result = solver.solve_constrained(&mut bones, &rest, &target, &constraints);
        let reached = write_solved(&bones, result.status, &space.outward(), chain)?;
        out.write(AetherIkResult {
            struct_size: 0,
            reached,
            iterations: result.iterations,
            distance: result.distance * space.outward().units,
        });
        Ok(())
    })
}

/// Poses a skeleton at rest, in place, from a head and any other trackers. Its bones are found by their `names`.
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
    // SAFETY: the header's rules.
    boundary(|| unsafe {
        let (space, out) = (self::space(space)?, Out::sized(out, size)?);
        let (skeleton, tracking) = read_body(&space.inward(), tracking, names, bones, count)?;
        let result = crate::ik::solve_skeleton(&skeleton, &tracking);
        let reached = write_solved(&result.bones, result.status, &space.outward(), slice_mut(bones, count)?)?;
        out.write(AetherIkResult {
            struct_size: 0,
            reached,
            iterations: 0,
            distance: result.distance * space.outward().units,
        });
        Ok(())
    })
}

/// Measures a user who stands in a T-pose, and gives the `count` bones' `lengths` scaled to them. `lengths` may be
/// null. A pose that is no T is `AETHER_STATUS_INVALID_ARGUMENT`.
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
    // SAFETY: the header's rules.
    boundary(|| unsafe {
        let (space, out) = (self::space(space)?, Out::sized(out, size)?);
        let (skeleton, tracking) = read_body(&space.inward(), tracking, names, bones, count)?;
        let (measured, units) = (calibrate_from_tpose(&tracking, &skeleton), space.outward().units);
        if measured.status != CalibrationStatus::Calibrated {
            return Err(error!(InvalidArgument, "{}", measured.status).into());
        }
        OutArray::new(lengths, count, 0, &mut 0).fill(measured.bone_lengths.iter().map(|length| length * units))?;
        out.write(AetherProportions {
            struct_size: 0,
            height: measured.height * units,
            arm_span: measured.arm_span * units,
        });
        Ok(())
    })
}
