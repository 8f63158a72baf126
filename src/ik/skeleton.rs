//! Runs the body solver for a single frame on a bare [`Skeleton`], which has no mesh and no history.

use super::config::BodyConfig;
use super::context::BodyInput;
use super::fabrik::{FabrikConfig, IkStatus};
use super::ground::Ground;
use super::shape::surface::TPoseMesh;
use super::shape::volumes::BodyShape;
use super::solver::{BodySolver, Observation};
use super::tracking::{IkTarget, TrackerRole, TrackingFrame};
use crate::skeleton::{Bone, Skeleton, SkeletonPose};

/// A solved body.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct IkResult {
    /// How the solve ended. Unless this is `Reached` or `Unreached`, the bones are at rest.
    pub status: IkStatus,
    /// The skeleton's bones in the solved pose.
    pub bones: Vec<Bone>,
    /// The solved pose in the form that a palette is built from. It has no bones if the skeleton is not a valid tree.
    pub pose: SkeletonPose,
    /// The largest distance from a joint to its target, metres. Infinite if nothing was solved.
    pub distance: f32,
}

/// Poses a body from its head and wrists. The hips hang from the head, and the feet stand on the floor at y = 0.
/// Limbs take the closed-form answer, on which FABRIK would converge.
///
/// If a target or the skeleton is unusable, [`IkResult::status`] says so and the bones are at rest.
pub fn solve_three_point(
    skeleton: &Skeleton,
    head: &IkTarget,
    left_hand: &IkTarget,
    right_hand: &IkTarget,
) -> IkResult {
    solve(skeleton, &[head, left_hand, right_hand])
}

/// Poses a body from its head, wrists, hips and ankles. If the spine cannot span from the hips' target to the head's,
/// the hips give way.
///
/// If a target or the skeleton is unusable, [`IkResult::status`] says so and the bones are at rest.
pub fn solve_six_point(
    skeleton: &Skeleton,
    head: &IkTarget,
    left_hand: &IkTarget,
    right_hand: &IkTarget,
    hip: &IkTarget,
    left_foot: &IkTarget,
    right_foot: &IkTarget,
) -> IkResult {
    solve(skeleton, &[head, left_hand, right_hand, hip, left_foot, right_foot])
}

/// Poses a body from `targets`, which are in the order of [`TrackerRole::ALL`].
fn solve(skeleton: &Skeleton, targets: &[&IkTarget]) -> IkResult {
    let mut tracking = TrackingFrame::default();
    for (&role, &&target) in TrackerRole::ALL.iter().zip(targets) {
        tracking.set(role, Some(target));
    }
    solve_skeleton(skeleton, &tracking)
}

/// Poses a body from a head and any other trackers.
pub(crate) fn solve_skeleton(skeleton: &Skeleton, tracking: &TrackingFrame) -> IkResult {
    let at_rest = |status, pose| IkResult { status, bones: skeleton.bones.clone(), pose, distance: f32::INFINITY };
    let Ok(mut pose) = skeleton.rest_pose() else { return at_rest(IkStatus::InvalidInput, SkeletonPose::empty()) };
    if tracking.usable() != *tracking || tracking.get(TrackerRole::Head).is_none() {
        return at_rest(IkStatus::InvalidInput, pose);
    }
    let rig = pose.rig.clone();
    let Some(humanoid) = &rig.humanoid else { return at_rest(IkStatus::NotHumanoid, pose) };

    let mut human = humanoid.t_pose();
    let input = BodyInput {
        humanoid,
        shape: &BodyShape::new(humanoid, &TPoseMesh::default()),
        arms: None,
        metres_per_unit: 1.0,
        overhang: Default::default(),
        // One frame gives the learned model no motion to go by, and a bare skeleton has no mesh to keep clear.
        config: &BodyConfig::PLAIN,
        constraints: &[],
        ground: [Ground::LEVEL; 2],
        seated: None,
        is_animated: false,
        dt: 0.0,
    };
    let mut solver = None;
    BodySolver::observe(&mut solver, &input, &Observation { tracking, root_change: None });
    if let Some(solver) = &mut solver {
        solver.solve(&input, &mut human);
    }
    pose.set_human(&human);
    pose.refresh();

    let errors = TrackerRole::ALL.iter().filter_map(|&role| {
        let target = tracking.get(role)?;
        let bone = rig.map.get(role.bone())?;
        Some(target.point().distance(pose.model[bone as usize].translation.into()))
    });
    let distance = errors.fold(0.0, f32::max);
    let status = if distance <= FabrikConfig::default().tolerance { IkStatus::Reached } else { IkStatus::Unreached };
    IkResult { status, bones: skeleton.posed(&pose), pose, distance }
}
