//! Packet trailers, which carry a fitted body's proportions to a copy.

use aether_avatar::HumanBone::*;
use aether_avatar::TrackerRole as Role;
use aether_avatar::*;
use glam::Vec3;

use super::left_arm;
use crate::support::user::*;
use crate::support::*;

#[test]
fn copy_has_the_same_arms_spine_and_free_hands() {
    let mut stretched = BodyConfig::default();
    stretched.lock = SpineLock::Both;
    let mut tall = Solo::new(&figure().model());
    tall.avatar().set_body_config(stretched);
    let joints = standing(Vec3::Y * 0.1, 0.0).with(Role::Hips, at([0.0, 0.9, 0.0]));
    let far = standing(Vec3::ZERO, 0.0).with(Role::LeftHand, at([1.2, 1.4, 0.3]));
    let armless = Solo::new(&crate::recorded::rigs::armless().model());
    for (mut sender, frame) in
        [(worn(&pip(), BodyConfig::default()), devices(Hand::T_POSE)), (tall, joints), (armless, far)]
    {
        let mut copy = Solo::new(sender.avatar().model());
        for _ in 0..30 {
            sender.perform(0.045, |_| frame);
            let mut bytes = [0; PacketOptions::MAX_BYTES];
            let length = sender.avatar().write_packet(&PacketOptions::default(), &mut bytes).unwrap();
            assert!(length <= 128);
            copy.avatar().receive_packet(&bytes[..length]).unwrap();
            copy.world.update(4.0 / 90.0).unwrap();
        }
        [LeftHand, Head].into_iter().for_each(|bone| assert_near(copy.position(bone), sender.position(bone), 0.008));
    }
}

/// An avatar of `model` that has received one packet from `sender`.
fn copy_of(sender: &mut Solo, model: &Model) -> Solo {
    let mut bytes = [0; PacketOptions::MAX_BYTES];
    let length = sender.avatar().write_packet(&PacketOptions::default(), &mut bytes).unwrap();
    let mut copy = Solo::new(model);
    copy.avatar().receive_packet(&bytes[..length]).unwrap();
    copy
}

#[test]
fn fitted_arms_reach_a_copy_after_an_override_and_a_stand_in_of_another_build() {
    let mut sender = worn(&pip(), BodyConfig::default());
    sender.perform(0.5, |_| devices(Hand::T_POSE));
    let length = |[shoulder, elbow, wrist]: [Vec3; 3]| shoulder.distance(elbow) + elbow.distance(wrist);
    let fitted = length(left_arm(&mut sender));
    assert_close(length(left_arm(&mut copy_of(&mut sender, &figure().model()))), fitted, 0.002);

    sender.world.solve(0.0).unwrap();
    let head = sender.avatar().model().human_bone(Head).unwrap();
    let transform = sender.avatar().bone(head).unwrap();
    sender.avatar().override_bone(head, &transform).unwrap();
    sender.world.finish();
    assert_close(length(left_arm(&mut copy_of(&mut sender, &pip()))), fitted, 0.002);
}

#[test]
fn guessed_viewpoint_does_not_change_the_size_that_packets_give() {
    // The two have the same bones, and only the barrel has a head to guess from.
    let bare = Model::from_arrays(&rig_bones(&person()), &[], &[], &LoadOptions::default()).unwrap();
    let mut sender = Solo::new(&bare);
    let head = sender.position(Head);
    assert_near(copy_of(&mut sender, &barrel().model()).position(Head), head, 0.002);
}

#[test]
fn trailers_that_are_unknown_or_cut_off_are_skipped() {
    let mut sender = worn(&pip(), BodyConfig::default());
    sender.perform(0.5, |_| devices(Hand::T_POSE));
    let mut bytes = [0; PacketOptions::MAX_BYTES];
    let length = sender.avatar().write_packet(&PacketOptions::default(), &mut bytes).unwrap();
    let (fields, arms) = bytes[..length - 2].split_at(length - 7);
    assert_eq!(arms[..2], [1, 3]);
    let wrist = |trailers: &[&[u8]]| {
        let mut packet = [fields, &trailers.concat()].concat();
        packet.extend((crc32fast::hash(&packet) as u16).to_le_bytes());
        let mut copy = Solo::new(&pip());
        copy.avatar().receive_packet(&packet).unwrap();
        copy.position(LeftHand)
    };
    assert_eq!(wrist(&[&[200, 3, 1, 2, 99], arms]), wrist(&[arms]));
    assert_eq!(wrist(&[&[1, 250, 9, 9]]), wrist(&[]));
    assert!(wrist(&[arms]).x > wrist(&[]).x + 0.03);
}
