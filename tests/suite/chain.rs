//! FABRIK and joint constraints.

use aether_avatar::*;
use glam::{Quat, Vec3};

use crate::support::*;

fn straight(joints: usize, step: Vec3) -> Vec<Bone> {
    let bone = |index: usize| Bone {
        position: (step * index as f32).into(),
        rotation: IDENTITY,
        length: step.length(),
        parent: index.checked_sub(1),
    };
    (0..joints).map(bone).collect()
}

fn span(chain: &[Bone], bone: usize) -> Vec3 {
    Vec3::from(chain[bone + 1].position) - Vec3::from(chain[bone].position)
}

fn elbow(bone: usize) -> ConstraintSet {
    let elbow_constraint =
        JointConstraint { min_angle: [0.0, -0.1, -0.1], max_angle: [2.6, 0.1, 0.1], twist_limit: 0.2 };
    ConstraintSet { constraints: vec![(bone, elbow_constraint)] }
}

#[test]
fn chain_reaches_and_its_rotations_follow_its_positions() {
    let config = FabrikConfig { max_iterations: 10, tolerance: 0.001 };
    let solver = FabrikSolver::new(config);
    let target = IkTarget { position: [1.0, 0.5, 0.0], rotation: None };
    let mut chain = straight(5, Vec3::Y * 0.4);
    let result = solver.solve(&mut chain, &target);
    assert_eq!(result.status, IkStatus::Reached);
    assert!(result.iterations <= 10 && result.distance <= 0.001);
    assert_near(chain[4].position, target.position, 0.001);
    assert_eq!(chain[0].position, [0.0; 3]);
    (0..4)
        .for_each(|bone| assert_near(span(&chain, bone), Quat::from_array(chain[bone].rotation) * Vec3::Y * 0.4, 1e-5));
}

#[test]
fn straight_chain_bends_for_a_target_on_its_own_line() {
    for joints in [3, 4, 7] {
        let mut chain = straight(joints, Vec3::X / (joints - 1) as f32);
        assert_eq!(FabrikSolver::default().solve(&mut chain, &at([0.6, 0.0, 0.0])).status, IkStatus::Reached);
        assert_near(chain[joints - 1].position, [0.6, 0.0, 0.0], 0.001);
        assert!(Quat::from_array(chain[joints - 1].rotation).angle_between(Quat::IDENTITY) < 2e-3);
    }
}

#[test]
fn target_out_of_reach_is_pointed_at() {
    let mut chain = straight(4, Vec3::Y * 0.5);
    let result = FabrikSolver::default().solve(&mut chain, &at([4.0, 0.0, 3.0]));
    assert_eq!(result.status, IkStatus::Unreached);
    assert_close(result.distance, 3.5, 1e-4);
    assert_near(chain[3].position, [1.2, 0.0, 0.9], 1e-3);
}

#[test]
fn limit_wins_over_reach() {
    let rest = straight(3, Vec3::X * 0.3);
    let mut chain = rest.clone();
    let result = FabrikSolver::default().solve_constrained(&mut chain, &rest, &at([0.02, 0.0, 0.0]), &elbow(1));
    assert_eq!(result.status, IkStatus::Unreached);
    assert_close(span(&chain, 0).angle_between(span(&chain, 1)), 2.6, 0.01);
}

#[test]
fn one_constraint_flexes_both_elbows_forward() {
    for side in [1.0, -1.0] {
        let rest = straight(3, Vec3::X * 0.3 * side);
        let mut chain = rest.clone();
        let result =
            FabrikSolver::default().solve_constrained(&mut chain, &rest, &at([0.4 * side, 0.0, 0.0]), &elbow(1));
        assert_eq!(result.status, IkStatus::Reached);
        assert!(span(&chain, 1).z > 0.2);
    }
}

#[test]
fn twist_is_held_by_the_tighter_of_its_two_limits() {
    let rest = straight(4, Vec3::X * 0.3);
    let mut chain = rest.clone();
    let target = IkTarget { position: rest[3].position, rotation: Some(Quat::from_rotation_x(1.0).into()) };
    FabrikSolver::default().solve_constrained(&mut chain, &rest, &target, &elbow(3));
    assert!(Quat::from_array(chain[3].rotation).abs_diff_eq(Quat::from_rotation_x(0.1), 1e-5));
}

#[test]
fn degenerate_chains_never_give_nan() {
    let solver = FabrikSolver::default();
    for (mut chain, target) in [(straight(3, Vec3::ZERO), Vec3::X), (straight(5, Vec3::Y), Vec3::ZERO)] {
        assert!(solver.solve(&mut chain, &at(target)).distance.is_finite());
        assert!(
            chain
                .iter()
                .all(|bone| Vec3::from(bone.position).is_finite() && Quat::from_array(bone.rotation).is_finite())
        );
    }
    for (rest, target) in
        [(straight(0, Vec3::Y), Vec3::X), (straight(1, Vec3::Y), Vec3::X), (straight(3, Vec3::Y), Vec3::NAN)]
    {
        let mut chain = rest.clone();
        assert_eq!(solver.solve(&mut chain, &at(target)).status, IkStatus::InvalidInput);
        assert_eq!(chain, rest);
    }
}
