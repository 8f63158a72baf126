//! Checks that this network gives the training script's outputs, as `tools/body_reference.py` recorded them.

use std::collections::BTreeMap;

use glam::{Quat, Vec3};
use serde::Deserialize;

use super::*;
use crate::ik::fade::FadedTrackers;
use crate::ik::{BodyConfig, BodyInput, BodyShape, Ground, IkTarget, TPoseMesh, TrackingFrame};
use crate::math::Transform;
use crate::skeleton::{Hierarchy, Humanoid, RigBone};

/// The contents of `tests/body_network.json`.
#[derive(Deserialize)]
struct Reference {
    /// Each joint's position in the T-pose.
    rest: BTreeMap<HumanBone, [f32; 3]>,
    /// For each tick, each tracker's position and rotation vector.
    trackers: Vec<Vec<f32>>,
    runs: Vec<Run>,
}

/// The script's results for one set of trackers.
#[derive(Deserialize)]
struct Run {
    /// The number of trackers that the network was given.
    points: usize,
    /// The smoothed heading at each tick, in radians.
    facing: Vec<f32>,
    /// The outputs at each tick.
    outputs: Vec<Vec<f32>>,
}

fn humanoid(rest: &BTreeMap<HumanBone, [f32; 3]>) -> Humanoid {
    let bone = |&translation| RigBone {
        name: String::new(),
        parent: None,
        rest: Transform { translation, ..Transform::IDENTITY },
    };
    let hierarchy = Hierarchy::new(rest.values().map(bone).collect()).unwrap();
    let map: BTreeMap<_, _> = rest.keys().copied().zip(0..).collect();
    Humanoid::new(&hierarchy, &map.into(), hierarchy.rest_locals(), None).unwrap()
}

/// A posture in the order of the script's outputs, with each foot's contact as a probability.
fn as_outputs(posture: &Posture, facing: f32, head: Vec3) -> Vec<f32> {
    let into_heading = Quat::from_rotation_y(-facing);
    let vectors =
        [(into_heading * posture.hips).to_scaled_axis()].into_iter().chain(posture.spine).chain(posture.shoulders);
    let feet = Side::BOTH.into_iter().zip(posture.feet).flat_map(|(side, foot)| {
        let offset = into_heading * (foot.position - head.with_y(0.0));
        [offset.x - STANCE_WIDENING * side.sign(), offset.z, offset.y, foot.yaw - facing, foot.pitch, foot.contact]
    });
    vectors.flat_map(|vector| vector.to_array()).chain(posture.elbows).chain(posture.knees).chain(feet).collect()
}

#[test]
fn network_gives_what_the_training_script_does() {
    let reference: Reference = serde_json::from_slice(&std::fs::read("tests/body_network.json").unwrap()).unwrap();
    let humanoid = &humanoid(&reference.rest);
    let input = BodyInput {
        humanoid,
        shape: &BodyShape::new(humanoid, &TPoseMesh::default()),
        arms: None,
        metres_per_unit: 1.0,
        overhang: Default::default(),
        config: &BodyConfig::default(),
        constraints: &[],
        ground: [Ground::LEVEL; 2],
        seated: None,
        is_animated: false,
        dt: 1.0 / TICK_RATE,
    };
    assert_eq!(reference.runs.len(), 2);
    for run in reference.runs {
        let mut learned = None;
        for (tick, (poses, mut expected)) in reference.trackers.iter().zip(run.outputs).enumerate() {
            let mut frame = TrackingFrame::default();
            for (&role, &[x, y, z, a, b, c]) in TrackerRole::ALL[..run.points].iter().zip(poses.as_chunks().0) {
                let rotation = Quat::from_scaled_axis(Vec3::new(a, b, c));
                frame.set(role, Some(IkTarget { position: [x, y, z], rotation: Some(rotation.into()) }));
            }
            let trackers = FadedTrackers::new(&frame);
            let context = SolveContext::new(&input, &trackers, 0.0, tick == 0);
            let learned = learned.get_or_insert_with(|| LearnedPosture::new(&context));
            learned.observe(&context);
            run_queued_ticks([&mut *learned]);

            for [_, _, lift, _, _, contact] in expected[FEET..].as_chunks_mut().0 {
                *lift = lift.max(0.0);
                *contact = 1.0 / (1.0 + (-*contact).exp());
            }
            let found = as_outputs(&learned.posture(&context), run.facing[tick], Vec3::from_slice(poses));
            assert_eq!(found.len(), expected.len());
            for (output, (found, expected)) in found.into_iter().zip(expected).enumerate() {
                assert!((found - expected).abs() < 2e-3, "output {output} of tick {tick} is {found}, not {expected}");
            }
        }
    }
}
