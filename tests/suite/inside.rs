//! Seeing inside a world: its passes, its debug lines, and warnings of inputs that do nothing.

use aether_avatar::*;
use glam::Vec3;

use crate::actions::{nameless, play};
use crate::appearance::{moods, with_expressions};
use crate::packets::{packet, packet_with};
use crate::support::user::{self, Hand};
use crate::support::*;

fn ignored(solo: &mut Solo) -> Vec<IgnoredInput> {
    let warnings = std::iter::from_fn(|| solo.world.poll_warning());
    let input = |warning| match warning {
        Warning::InputIgnored(avatar, input) if avatar == solo.id => input,
        other => panic!("{other}"),
    };
    warnings.map(input).collect()
}

#[test]
fn profile_counts_the_avatars_that_each_pass_took() {
    for threads in [1, 3] {
        let mut solo = Solo::with(&pip(), |config| config.threads = threads);
        for index in 0..29 {
            let id = solo.world.add_avatar(&pip()).unwrap();
            let avatar = solo.world.avatar_mut(id).unwrap();
            avatar.set_graph(&AnimationGraph::locomotion());
            avatar.pin_tier(Some([AvatarLodTier::FullMesh, AvatarLodTier::Simplified, AvatarLodTier::Dot][index % 3]));
        }
        assert_eq!(solo.world.profile().count(), 0);
        solo.world.set_profiling(true);
        solo.world.update(0.01).unwrap();
        solo.avatar().set_graph(&AnimationGraph::locomotion());
        solo.world.update(0.01).unwrap();
        solo.world.update_late(solo.id).unwrap();
        let profile: Vec<_> = solo.world.profile().collect();
        assert_eq!(Vec::from_iter(profile.iter().map(|pass| pass.avatars)), [30, 21, 21, 21, 21, 11, 21, 30, 0]);
        assert!(profile.iter().all(|pass| (pass.seconds > 0.0) == (pass.avatars > 0)), "{profile:?}");
    }
}

#[test]
fn debug_lines_are_where_the_bones_trackers_and_targets_are() {
    let mut solo = Solo::new(&crate::three_vrm::lively().model());
    solo.avatar().set_root([3.0, 0.0, 0.0], IDENTITY).unwrap();
    solo.avatar().set_tracking(&TrackingFrame::default().with(TrackerRole::Head, at([0.0, 1.5, 0.1])));
    solo.avatar().set_target(TargetKind::Look, Some(BodyTarget::at([3.0, 1.0, 9.0]))).unwrap();
    play(&mut solo, 0.1);
    let lines = solo.world.debug_lines(solo.id).unwrap();
    let passes = |kind: DebugKind, point: Vec3| {
        let middles = |line: &DebugLine| [line.end.into(), Vec3::from(line.start).midpoint(line.end.into())];
        lines
            .iter()
            .filter(|line| line.kind == kind)
            .flat_map(middles)
            .any(|on_line: Vec3| on_line.distance(point) < 1e-4)
    };
    assert!(passes(DebugKind::Bone, solo.position(HumanBone::LeftHand) + Vec3::X * 3.0));
    assert!(passes(DebugKind::Tracker, [3.0, 1.5, 0.1].into()) && passes(DebugKind::Target, [3.0, 1.0, 9.0].into()));
    for kind in [DebugKind::Volume, DebugKind::Spring, DebugKind::Collider] {
        let mut of_kind = lines.iter().filter(|line| line.kind == kind).peekable();
        assert!(
            of_kind.peek().is_some()
                && of_kind.all(|line| Vec3::from(line.start).distance([3.0, 1.0, 0.0].into()) < 1.2)
        );
    }
}

#[test]
fn root_and_size_of_a_copy_warn_once_each() {
    let mut solo = Solo::new(&pip());
    solo.avatar().set_root([1.0, 0.0, 0.0], IDENTITY).unwrap();
    solo.world.update(0.0).unwrap();
    let bytes = packet(&mut solo);
    solo.avatar().receive_packet(&bytes).unwrap();
    assert_eq!(ignored(&mut solo), []);
    for _ in 0..2 {
        solo.avatar().set_root([0.0; 3], IDENTITY).unwrap();
        solo.avatar().set_eye_height(Some(1.0)).unwrap();
    }
    assert_eq!(ignored(&mut solo), [IgnoredInput::RootOfCopy, IgnoredInput::EyeHeightOfCopy]);
}

#[test]
fn tracker_that_nothing_follows_warns() {
    let mut solo = user::worn(&pip(), BodyConfig::default());
    solo.avatar().set_tracking(&user::devices(Hand::HANGING));
    assert_eq!(ignored(&mut solo), []);
    solo.avatar().set_tracking(&user::devices(Hand::HANGING).with(TrackerRole::Hips, at([0.0, 1.0, 0.0])));
    assert_eq!(ignored(&mut solo), [IgnoredInput::UncalibratedTracker(TrackerRole::Hips)]);

    let mut thing = Solo::new(&nameless().model());
    thing.avatar().set_tracking(&user::devices(Hand::HANGING));
    assert_eq!(ignored(&mut thing), [IgnoredInput::TrackingOfNonHumanoid]);
}

#[test]
fn sixteenth_expression_and_colliding_names_warn_when_a_packet_would_lose_them() {
    let hash = |name: &String| crc32fast::hash(name.as_bytes()) as u16;
    let twin = (0..).map(|index| format!("twin{index}")).find(|name| hash(name) == hash(&moods(1)[0])).unwrap();
    for (names, active) in [(moods(16), moods(16)), (vec![moods(1).remove(0), twin.clone()], vec![twin])] {
        let model = with_expressions(&names);
        let mut solo = Solo::new(&model);
        active.iter().for_each(|name| solo.express(name, 1.0));
        solo.world.update(0.0).unwrap();
        packet(&mut solo);
        assert_eq!(ignored(&mut solo), []);
        packet_with(&mut solo, |options| options.expressions = true);
        let [first, last] = [&names[0], &names[names.len() - 1]].map(|name| model.find_expression(name).unwrap());
        let expected = if names.len() == 2 {
            IgnoredInput::ExpressionHashes([first, last])
        } else {
            IgnoredInput::ExtraExpression(last)
        };
        assert_eq!(ignored(&mut solo), [expected]);
    }
}
