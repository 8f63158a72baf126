//! Poses as packets, and packets as motion.

use aether_avatar::HumanBone::*;
use aether_avatar::*;
use glam::{Quat, Vec3, vec3};

use crate::support::*;

pub fn packet_with(solo: &mut Solo, choose: impl FnOnce(&mut PacketOptions)) -> Vec<u8> {
    let (mut options, mut bytes) = (PacketOptions::default(), [0; PacketOptions::MAX_BYTES]);
    choose(&mut options);
    let length = solo.avatar().write_packet(&options, &mut bytes).unwrap();
    bytes[..length].to_vec()
}

pub fn packet(solo: &mut Solo) -> Vec<u8> {
    packet_with(solo, |_| {})
}

pub fn showing(model: &Model, packet: &[u8]) -> Solo {
    let mut solo = Solo::new(model);
    solo.avatar().receive_packet(packet).unwrap();
    solo.world.update(0.0).unwrap();
    solo
}

pub fn in_world(solo: &mut Solo, bone: HumanBone) -> Vec3 {
    let root = solo.after(0.0, AvatarState::root);
    Vec3::from(root.translation) + Quat::from_array(root.rotation) * solo.position(bone)
}

pub fn walker(model: &Model) -> Solo {
    let mut solo = Solo::new(model);
    solo.avatar().set_graph(&AnimationGraph::locomotion());
    solo
}

/// The figure, with three bones and a tip on each finger.
pub fn with_fingers() -> (Model, Vec<(usize, HumanBone)>) {
    let (mut file, mut tips) = (vrm1(), Vec::new());
    let fingers = HumanBone::ALL.iter().skip_while(|&&bone| bone != LeftThumbMetacarpal).take(30).collect::<Vec<_>>();
    for (index, bones) in fingers.chunks(3).enumerate() {
        let (mut parent, sign, hand) = if index < 5 { (LEFT_HAND, 1.0, LeftHand) } else { (15, -1.0, RightHand) };
        for (step, length) in [0.09, 0.045, 0.028, 0.022].into_iter().enumerate() {
            let across = if step == 0 { 0.04 - 0.02 * (index % 5) as f32 } else { 0.0 };
            parent = file.node(Some(parent), serde_json::json!({"translation": [sign * length, 0.0, across]}));
            bones.get(step).iter().for_each(|bone| {
                file.json["extensions"]["VRMC_vrm"]["humanoid"]["humanBones"][bone.name()]["node"] = parent.into()
            });
        }
        tips.push((parent, hand));
    }
    (file.model(), tips)
}

#[test]
fn fingertips_and_wrists_are_within_five_millimetres_five_kilometres_out() {
    let ((model, tips), mut random) = (with_fingers(), fastrand::Rng::with_seed(5));
    let (mut sender, mut worst) = (walker(&model), [0.0_f32; 2]);
    for round in 0..200 {
        let heading = Quat::from_rotation_y(7.0 * random.f32());
        sender.avatar().move_root([3_500.0, 40.0, -3_600.0 + 0.1 * round as f32], heading.into()).unwrap();
        for (side, sign) in [(Side::Left, 1.0), (Side::Right, -1.0)] {
            let mut joints = [[0.0; 3]; 26];
            for (first, count, across) in [(2, 4, 0.04), (6, 5, 0.02), (11, 5, 0.0), (16, 5, -0.02), (21, 5, -0.04)] {
                let (mut position, mut rotation) = (vec3(0.02, 0.0, across), Quat::IDENTITY);
                for (step, joint) in joints[first..][..count].iter_mut().enumerate() {
                    *joint = (position * vec3(sign, 1.0, 1.0)).into();
                    let spread = if step == count - 4 { 0.5 * random.f32() - 0.25 } else { 0.0 };
                    rotation *= Quat::from_rotation_y(spread)
                        * Quat::from_rotation_z(if step + 4 < count { 0.0 } else { -1.4 * random.f32() });
                    position += rotation * Vec3::X * 0.04;
                }
            }
            match round % 2 {
                0 => sender.avatar().set_hand_joints(side, Some(&joints)),
                _ => sender.avatar().set_finger_curls(side, [(); 5].map(|()| random.f32())),
            }
        }
        sender.world.update(0.07).unwrap();
        let bytes = packet(&mut sender);
        let mut both = [&mut sender, &mut showing(&model, &bytes)];
        for &(tip, hand) in &tips {
            let [truth, found] = both.each_mut().map(|solo| {
                let tip = Vec3::from(solo.avatar().bone(tip).unwrap().translation);
                [solo.rotation(hand).inverse() * (tip - solo.position(hand)), in_world(solo, hand)]
            });
            worst = [0, 1].map(|part| worst[part].max(truth[part].distance(found[part])));
        }
        assert!(bytes.len() <= 128);
        for (quality, most) in [(PacketQuality::Medium, 96), (PacketQuality::Low, 64), (PacketQuality::Lowest, 48)] {
            assert!(packet_with(&mut sender, |options| options.quality = quality).len() <= most);
        }
    }
    println!("at worst, tips and wrists are off by {worst:?} m");
    assert!(worst[0] < 0.005 && worst[1] < 0.005);
}

#[test]
fn stand_in_of_another_build_and_space_takes_the_place_and_the_size() {
    let mut sender = Solo::new(&figure().model());
    sender.avatar().set_root([2.0, 0.0, 3.0], IDENTITY).unwrap();
    sender.avatar().set_eye_height(Some(2.0)).unwrap();
    sender.perform(1.0, |_| three_point([0.5, 1.5, 0.0], [0.7, 1.9, 0.1], [0.2, 0.9, 0.1]));
    let mut copy = showing(&Model::load(&PIP, &LoadOptions::in_space(Space::Unreal)).unwrap(), &packet(&mut sender));
    let [copy_hips, sender_hips] = [&mut copy, &mut sender].map(|solo| in_world(solo, Hips));
    assert_near(copy_hips.with_z(0.0), [100.0 * sender_hips.z, -100.0 * sender_hips.x, 0.0], 3.0);
    assert_close(copy.avatar().viewpoint().unwrap().eye_height, 200.0, 0.2);
    assert!(copy.position(LeftHand).z > copy.position(Head).z && copy.position(RightHand).z < copy.position(Chest).z);
}

#[test]
fn face_travels_only_when_asked_for() {
    let (mut sender, mut shapes) = (Solo::new(&pip()), [0.0; 52]);
    sender.express("happy", 0.6);
    sender.avatar().set_gaze(Gaze::Target([2.0, 1.0, 2.0])).unwrap();
    shapes[24] = 1.0;
    sender.avatar().set_face_tracking(Some(&shapes));
    let expected = sender.morphs(0.0);
    assert_eq!(showing(&pip(), &packet(&mut sender)).morphs(0.0), []);
    let bytes = packet_with(&mut sender, |options| {
        (options.gaze, options.expressions, options.face_tracking) = (true, true, true)
    });
    let mut copy = showing(&pip(), &bytes);
    assert!(expected.len() >= 2 && copy.morphs(0.0).len() == expected.len());
    copy.morphs(0.0).iter().zip(expected).for_each(|(found, expected)| assert_close(found.1, expected.1, 0.01));
    let eye_rotation = sender.rotation(LeftEye);
    assert!(eye_rotation.angle_between(Quat::IDENTITY) > 0.02);
    assert_near(copy.rotation(LeftEye).to_scaled_axis(), eye_rotation.to_scaled_axis(), 0.004);
}

fn sealed(mut body: Vec<u8>) -> Vec<u8> {
    body.extend((crc32fast::hash(&body) as u16).to_le_bytes());
    body
}

#[test]
fn garbage_is_refused_and_forged_packets_give_no_nan() {
    let (mut sender, mut copy, mut random) = (walker(&pip()), Solo::new(&pip()), fastrand::Rng::with_seed(9));
    sender.world.update(0.1).unwrap();
    let good = packet(&mut sender);
    assert_refused(
        sender.avatar().write_packet(&PacketOptions::default(), &mut [0; 9]),
        ErrorKind::BufferTooSmall,
        "holds 9",
    );
    for offset in 0..good.len() {
        let mut flipped = good.clone();
        flipped[offset] ^= 0x10;
        [&good[..offset], &flipped]
            .into_iter()
            .for_each(|bad| assert_refused(copy.avatar().receive_packet(bad), ErrorKind::InvalidData, "damaged"));
    }
    assert_refused(copy.avatar().receive_packet(&sealed(vec![2; 40])), ErrorKind::Unsupported, "version 2");
    let mut accepted = 0;
    for _ in 0..20_000 {
        let mut body = good[..good.len() - 2].to_vec();
        (0..3).for_each(|_| *random.choice(&mut body).unwrap() = random.u8(..));
        if copy.avatar().receive_packet(&sealed(body)).is_ok() {
            accepted += 1;
            let is_finite = |state: &AvatarState| {
                state
                    .palette()
                    .matrices()
                    .as_flattened()
                    .iter()
                    .chain(&state.root().translation)
                    .all(|number| number.is_finite())
            };
            assert!(copy.after(0.02, is_finite));
        }
    }
    assert!(accepted > 500, "{accepted}");
}

/// Walks at 1.2 m/s and sends 20 packets a second of the sender's clock. `link` gives the delays, in seconds, at
/// which a packet arrives: none if it is lost, and several if it is duplicated. Returns the copy's lag in each frame
/// after the first two seconds, and the largest second difference of a joint's position.
fn follow(seconds: f32, rate: f32, drift: f32, mut link: impl FnMut(f32) -> Vec<f32>) -> (Vec<f32>, f32) {
    let model = figure().model();
    let (mut sender, mut copy, mut wire, mut sent) = (walker(&model), Solo::new(&model), Vec::new(), 0);
    let (mut lags, mut positions) = (Vec::new(), Vec::new());
    for now in (0..(seconds * rate) as usize).map(|frame| frame as f32 / rate) {
        while sent as f32 * 0.05 / drift <= now {
            let time = sent as f32 * 0.05 / drift;
            sender.avatar().move_root([0.0, 0.0, 1.2 * time], IDENTITY).unwrap();
            sender.world.update(0.05).unwrap();
            wire.extend(link(time).into_iter().map(|delay| (time + delay, packet(&mut sender))));
            sent += 1;
        }
        for (_, bytes) in wire.extract_if(.., |(arrival, _)| *arrival <= now) {
            copy.avatar().receive_packet(&bytes).unwrap();
        }
        let root = copy.after(1.0 / rate, AvatarState::root);
        if now > 2.0 {
            lags.push(now - root.translation[2] / 1.2);
            positions.push([LeftFoot, RightHand, Head].map(|bone| in_world(&mut copy, bone)));
        }
    }
    let jolts = positions.windows(3).flat_map(|frames| {
        [0, 1, 2].map(|joint| (frames[2][joint] - 2.0 * frames[1][joint] + frames[0][joint]).length())
    });
    (lags, jolts.fold(0.0, f32::max))
}

#[test]
fn playback_is_smooth_through_loss_reordering_duplicates_and_drift() {
    for (rate, drift) in [(60.0, 1.0), (144.0, 1.01), (72.0, 0.99)] {
        let mut random = fastrand::Rng::with_seed(3);
        let (lags, jolt) = follow(40.0, rate, drift, |_| {
            (0..[0, 1, 1, 1, 1, 1, 1, 1, 2, 2][random.usize(..10)]).map(|_| 0.08 * random.f32()).collect()
        });
        assert!(
            jolt < 0.03 && lags.iter().all(|lag| (0.05..0.28).contains(lag)),
            "{rate} {jolt} {:?}",
            lags.iter().fold(0.0, |a: f32, &b| a.max(b))
        );
    }
}

/// The most by which the lag changes in a frame, in frames: 1 is a standstill or double speed.
fn unevenness(lags: &[f32]) -> f32 {
    lags.windows(2).map(|pair| (pair[1] - pair[0]).abs() * 60.0).fold(0.0, f32::max)
}

#[test]
fn playback_recovers_from_an_outage_a_stall_and_a_new_route() {
    for gap in [0.4, 3.0] {
        for is_lost in [true, false] {
            let late = |time: f32| if is_lost { vec![] } else { vec![3.0 + gap - time] };
            let (lags, _) =
                follow(16.0, 60.0, 1.0, |time| if (3.0..3.0 + gap).contains(&time) { late(time) } else { vec![0.0] });
            assert!(lags[lags.len() - 240..].iter().all(|lag| (0.05..0.2).contains(lag)), "{gap} {is_lost}");
            assert!(lags.iter().all(|&lag| lag > 0.0), "{gap} {is_lost}");
        }
    }
    for (before, after) in [(0.05, 0.15), (0.0, 0.5), (0.0, 2.0), (0.5, 0.0)] {
        let (lags, _) = follow(20.0, 60.0, 1.0, |time| vec![if time < 3.0 { before } else { after }]);
        assert!((0.05..0.25).contains(&(lags[lags.len() - 1] - after)), "{before} {after} {:?}", lags.last());
        assert!(
            lags.iter().all(|&lag| lag > 0.0) && (after > 1.0 || after < before || unevenness(&lags) < 2.5),
            "{before} {after}"
        );
    }
}

#[test]
fn rate_may_change_at_any_time() {
    let (lags, _) = follow(16.0, 60.0, 1.0, |time| {
        vec![0.0; usize::from(time < 3.0 || ((time * 20.0).round() as u32).is_multiple_of(10))]
    });
    assert!(lags.iter().all(|&lag| lag > 0.0) && unevenness(&lags[240..]) < 0.15, "{}", unevenness(&lags[240..]));
}

/// The copy's X position and heading in each frame, when a packet is sent every `every` frames.
fn roots(copy: &mut Solo, every: usize, root: impl Fn(usize) -> (f32, f32)) -> Vec<(f32, f32)> {
    let mut sender = walker(&figure().model());
    let frames = (0..360).map(|frame| {
        let (x, yaw) = root(frame);
        sender.avatar().set_root([x, 0.0, 0.0], Quat::from_rotation_y(yaw).into()).unwrap();
        sender.world.update(1.0 / 60.0).unwrap();
        if frame % every == 0 {
            copy.avatar().receive_packet(&packet(&mut sender)).unwrap();
        }
        let root = copy.after(1.0 / 60.0, AvatarState::root);
        (root.translation[0], Quat::from_array(root.rotation).to_scaled_axis().y)
    });
    frames.collect()
}

#[test]
fn teleport_and_snap_turn_are_not_swept_through_but_a_vehicle_is() {
    for every in [3, 6] {
        for end in [(30.0, 0.0), (1.0, 0.0), (0.0, 0.5)] {
            let shown =
                roots(&mut Solo::new(&figure().model()), every, |frame| if frame < 180 { (0.0, 0.0) } else { end });
            let is_at = |root: (f32, f32), expected: (f32, f32)| {
                (root.0 - expected.0).abs() < 0.01 && (root.1 - expected.1).abs() < 0.01
            };
            assert!(
                shown.iter().all(|&root| is_at(root, end) || is_at(root, (0.0, 0.0))) && is_at(shown[210], end),
                "{every} {end:?}"
            );
        }
        let shown = roots(&mut Solo::new(&figure().model()), every, |frame| (frame.saturating_sub(60) as f32, 0.0));
        shown[120..].windows(2).for_each(|pair| assert_close(pair[1].0 - pair[0].0, 1.0, 0.1));
    }
}

#[test]
fn restarted_sender_is_followed_and_its_size_goes_with_its_packets() {
    let mut copy = Solo::new(&pip());
    let original_height = copy.avatar().viewpoint().unwrap().eye_height;
    for x in [5.0, -8.0] {
        assert_close(roots(&mut copy, 3, |_| (x, 0.0))[20].0, x, 0.01);
    }
    copy.avatar().clear_animation();
    assert_eq!(copy.avatar().viewpoint().unwrap().eye_height, original_height);
}

#[test]
fn each_world_shifts_its_origin_alone() {
    let mut sender = Solo::new(&figure().model());
    sender.avatar().set_root([900.0, 0.0, 0.0], IDENTITY).unwrap();
    sender.world.shift_origin([-900.0, 0.0, 0.0]).unwrap();
    sender.world.update(0.1).unwrap();
    let mut copy = showing(&figure().model(), &packet(&mut sender));
    copy.world.shift_origin([-850.0, 0.0, 0.0]).unwrap();
    assert_near(copy.after(0.0, AvatarState::root).translation, [50.0, 0.0, 0.0], 1e-3);
}

#[test]
fn sending_and_playing_allocate_nothing() {
    let (mut sender, mut copy, mut before) = (walker(&pip()), Solo::new(&pip()), 0);
    for frame in 0..60 {
        before = if frame == 10 { heap::allocations() } else { before };
        let mut bytes = [0; PacketOptions::MAX_BYTES];
        sender.avatar().move_root([0.0, 0.0, 0.03 * frame as f32], IDENTITY).unwrap();
        sender.world.update(0.03).unwrap();
        let length = sender.avatar().write_packet(&PacketOptions::default(), &mut bytes).unwrap();
        copy.avatar().receive_packet(&bytes[..length]).unwrap();
        copy.world.update(0.03).unwrap();
    }
    assert_eq!(heap::allocations(), before);
}
