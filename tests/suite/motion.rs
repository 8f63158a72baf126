//! The body solver on motion capture, under conditions that the capture itself lacks.

use aether_avatar::HumanBone::*;
use aether_avatar::*;
use glam::{Affine3A, Quat, Vec3};

use crate::support::*;

const TAKES: [&str; 10] = [
    "box_02_05",
    "crouch_02_06",
    "dance_05_02",
    "gesture_29_02",
    "reach_14_07",
    "run_127_04",
    "sidestep_09_12",
    "sit_14_27",
    "turn_16_18",
    "walk_05_01",
];
const JOINTS: [HumanBone; 19] = [
    Head,
    LeftHand,
    RightHand,
    Hips,
    LeftFoot,
    RightFoot,
    UpperChest,
    LeftLowerArm,
    RightLowerArm,
    LeftLowerLeg,
    RightLowerLeg,
    Chest,
    Neck,
    LeftUpperArm,
    RightUpperArm,
    LeftUpperLeg,
    RightUpperLeg,
    LeftToes,
    RightToes,
];

/// For each frame, where [`JOINTS`] are. The first eleven are the trackers' roles.
type Joints = Vec<[Vec3; 19]>;

fn takes() -> Vec<Model> {
    let folder = data("motion/clips");
    folder
        .iter()
        .flat_map(|folder| {
            TAKES.map(|name| load(&std::fs::read(folder.join(name).with_extension("bvh")).unwrap()).unwrap())
        })
        .collect()
}

fn joints(solo: &mut Solo, dt: f32) -> [Transform; 19] {
    solo.after(dt, |state| JOINTS.map(|bone| state.bones().nth(state.model().human_bone(bone).unwrap()).unwrap()))
}

/// The solved and the true joints of up to eight seconds, with the first `points` trackers.
fn follow(
    take: &Model,
    points: usize,
    mut dt: impl FnMut() -> f32,
    mut change: impl FnMut(f32, &mut TrackingFrame),
) -> [Joints; 2] {
    let (mut performer, mut avatar, mut both) = (Solo::new(take), Solo::new(take), [vec![], vec![]]);
    // The first frame is a T-pose.
    let (mut time, mut step) = (1.0 / 60.0, 0.0);
    while time < take.clips()[0].duration.min(8.0) {
        performer.avatar().set_clip(take, 0, time).unwrap();
        let (truth, mut frame) = (joints(&mut performer, 0.0), TrackingFrame::default());
        for (&role, joint) in TrackerRole::ALL[..points].iter().zip(truth) {
            frame.set(role, Some(IkTarget { position: joint.translation, rotation: Some(joint.rotation) }));
        }
        change(time, &mut frame);
        avatar.avatar().set_tracking(&frame);
        for (list, pose) in both.iter_mut().zip([joints(&mut avatar, step), truth]) {
            list.push(pose.map(|joint| joint.translation.into()));
        }
        step = dt();
        time += step;
    }
    both
}

fn at_60() -> f32 {
    1.0 / 60.0
}

fn mean(values: impl Iterator<Item = f32>) -> f32 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}

fn error([solved, truth]: &[Joints; 2], transform: Affine3A) -> f32 {
    mean(
        solved
            .as_flattened()
            .iter()
            .zip(truth.as_flattened())
            .map(|(solved, truth)| solved.distance(transform.transform_point3(*truth))),
    )
}

fn edit(frame: &mut TrackingFrame, mut change: impl FnMut(TrackerRole, IkTarget) -> Option<IkTarget>) {
    TrackerRole::ALL.iter().for_each(|&role| frame.set(role, frame.get(role).and_then(|target| change(role, target))));
}

/// The second difference of each joint's position, in each frame.
fn jolts(joints: &Joints) -> impl Iterator<Item = [Vec3; 19]> {
    joints
        .windows(3)
        .map(|three| std::array::from_fn(|joint| three[0][joint] - 2.0 * three[1][joint] + three[2][joint]))
}

#[test]
fn error_does_not_depend_on_frame_rate_heading_or_place() {
    let takes = takes();
    for points in [3, 6].into_iter().filter(|_| !takes.is_empty()) {
        let measure = |rates: [f32; 2], transform: Affine3A| {
            let (mut random, rotation) = (fastrand::Rng::with_seed(1), Quat::from_mat3a(&transform.matrix3));
            let moved = |_, target: IkTarget| {
                Some(IkTarget {
                    position: transform.transform_point3(target.position.into()).into(),
                    rotation: target.rotation.map(|tracked| (rotation * Quat::from_array(tracked)).into()),
                })
            };
            mean(takes.iter().map(|take| {
                let dt = || 1.0 / (rates[0] + random.f32() * (rates[1] - rates[0]));
                error(&follow(take, points, dt, |_, frame| edit(frame, moved)), transform)
            }))
        };
        let usual = measure([60.0; 2], Affine3A::IDENTITY);
        let others = [[30.0; 2], [72.0; 2], [90.0; 2], [144.0; 2], [30.0, 144.0]]
            .map(|rates| measure(rates, Affine3A::IDENTITY));
        let moved = [
            Affine3A::from_rotation_y(3.1),
            Affine3A::from_rotation_y(-1.0),
            Affine3A::from_translation(Vec3::new(700.0, 0.0, -700.0)),
        ]
        .map(|transform| measure([60.0; 2], transform));
        println!("{points} points: {usual} m; at other rates {others:?}; turned and moved {moved:?}");
        others.into_iter().chain(moved).for_each(|other| assert_close(other / usual, 1.0, 0.05));
    }
}

#[test]
fn two_millimetres_of_noise_are_not_amplified() {
    let takes = takes();
    for points in [3, 6].into_iter().filter(|_| !takes.is_empty()) {
        let mut random = fastrand::Rng::with_seed(2);
        // The sum of twelve uniform numbers is close to normally distributed.
        let mut noise = || Vec3::from([(); 3].map(|()| (0..12).map(|_| random.f32() - 0.5).sum::<f32>() * 0.002));
        let mut added = Vec::new();
        for take in &takes {
            let [clean, _] = follow(take, points, at_60, |_, _| {});
            let [noisy, _] = follow(take, points, at_60, |_, frame| {
                edit(frame, |_, target| {
                    Some(IkTarget { position: (Vec3::from(target.position) + noise()).into(), ..target })
                })
            });
            added.extend(jolts(&noisy).zip(jolts(&clean)).map(|(noisy, clean)| {
                [0; 19]
                    .into_iter()
                    .zip(noisy)
                    .zip(clean)
                    .map(|((_, noisy), clean)| noisy.distance(clean))
                    .collect::<Vec<_>>()
            }));
        }
        // The head is on its tracker, so its jolts are the noise itself.
        let shaking: Vec<f32> = (0..19)
            .map(|joint| mean(added.iter().map(|frame| frame[joint])) / mean(added.iter().map(|frame| frame[0])))
            .collect();
        println!("{points} points: each joint shakes {shaking:.2?} times as much as a tracker");
        assert!(mean(shaking.iter().copied()) <= 1.0 && shaking.iter().all(|&times| times < 1.5));
    }
}

#[test]
fn dropouts_cause_no_pop() {
    use TrackerRole as Role;
    let pops = |[solved, truth]: &[Joints; 2]| -> Vec<f32> {
        jolts(solved)
            .zip(jolts(truth))
            .map(|(solved, truth)| {
                solved.iter().zip(truth).map(|(solved, truth)| solved.length() - truth.length()).fold(0.0, f32::max)
            })
            .collect()
    };
    for (take, name) in takes().iter().zip(TAKES) {
        let cases = [
            (3, Role::LeftHand),
            (3, Role::Head),
            (6, Role::Hips),
            (6, Role::RightFoot),
            (11, Role::Chest),
            (11, Role::RightElbow),
            (11, Role::LeftKnee),
        ];
        for ((points, lost), seconds) in cases.into_iter().flat_map(|case| [(case, 0.1), (case, 1.2)]) {
            // A body cannot go on walking without its head.
            if lost == Role::Head && ["run", "walk", "turn", "side", "dance"].iter().any(|kind| name.starts_with(kind))
            {
                continue;
            }
            let steady = pops(&follow(take, points, at_60, |_, _| {}));
            let broken = pops(&follow(take, points, at_60, |time, frame| {
                if (0.6..0.6 + seconds).contains(&time) {
                    frame.set(lost, Some(at([f32::NAN; 3])));
                }
            }));
            // These frames cover the tracker's loss, the fade and its return.
            let window = 33..broken.len().min((60.0 * (1.2 + seconds)) as usize);
            for frame in window.filter(|&frame| steady[frame] < 0.03) {
                assert!(
                    broken[frame] < 0.03,
                    "{name}, {lost:?} lost for {seconds} s: {} m at frame {frame}",
                    broken[frame]
                );
            }
        }
    }
}

#[test]
fn each_further_tracker_helps() {
    let takes = takes();
    let errors = [1, 3, 4, 6, 7, 9, 11].map(|points| {
        mean(takes.iter().map(|take| error(&follow(take, points, at_60, |_, _| {}), Affine3A::IDENTITY)))
    });
    println!("{errors:?}");
    assert!(takes.is_empty() || errors.is_sorted_by(|fewer, more| more < fewer));
}
