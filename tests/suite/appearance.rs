//! Appearance messages, which send shown meshes, morphs and expressions to a copy.

use aether_avatar::*;
use serde_json::json;

use crate::packets::{packet, packet_with};
use crate::support::*;

/// The figure with an expression of each name.
pub fn with_expressions(names: &[String]) -> Model {
    let mut file = with_morphs(vrm1(), &["open", "collar", "collar"]);
    let custom = names.iter().map(|name| (name.clone(), json!({})));
    file.json["extensions"]["VRMC_vrm"]["expressions"] = json!({"custom": custom.collect::<serde_json::Value>()});
    file.model()
}

pub fn moods(count: usize) -> Vec<String> {
    (0..count).map(|index| format!("mood{index:02}")).collect()
}

fn shown(solo: &mut Solo) -> (Vec<bool>, Vec<f32>, Vec<f32>) {
    solo.after(0.0, |state| {
        (state.shown_meshes().to_vec(), state.morph_weights().to_vec(), state.expression_weights().to_vec())
    })
}

#[test]
fn late_joiner_has_every_mesh_morph_and_expression_from_one_message() {
    let model = with_expressions(&moods(40));
    let (mut sender, mut copy) = (Solo::new(&model), Solo::new(&model));
    assert_eq!(sender.avatar().write_appearance().unwrap().len(), 20);
    sender.avatar().set_mesh_shown(0, false).unwrap();
    sender.avatar().set_morph(2, -1.5).unwrap();
    moods(40).iter().for_each(|name| sender.express(name, 0.25));
    let message = sender.avatar().write_appearance().unwrap();
    assert_eq!(message.len(), 20 + 6 * 42);

    copy.avatar().set_morph(1, 1.0).unwrap();
    copy.avatar().receive_appearance(&message).unwrap();
    let (meshes, morphs, expressions) = shown(&mut copy);
    assert_eq!((meshes, morphs), (vec![false], vec![0.0, 0.0, -1.5]));
    assert_eq!(expressions.iter().filter(|&&weight| weight == 0.25).count(), 40);

    // Packets have some of the same expressions, which must not count twice.
    sender.world.update(0.0).unwrap();
    copy.avatar().receive_packet(&packet_with(&mut sender, |options| options.expressions = true)).unwrap();
    assert!(shown(&mut copy).2.iter().all(|&weight| weight < 0.26));
}

#[test]
fn revision_changes_only_with_what_the_message_holds() {
    let mut solo = Solo::new(&pip());
    let first = solo.avatar().appearance_revision();
    solo.avatar().set_face_tracking(Some(&[0.5; 52]));
    solo.avatar().set_mesh_shown(0, true).unwrap();
    solo.world.update(0.1).unwrap();
    assert_eq!(solo.avatar().appearance_revision(), first);
    solo.avatar().set_mesh_shown(0, false).unwrap();
    assert!(solo.avatar().appearance_revision() > first);
}

#[test]
fn older_message_is_ignored_unless_the_sender_has_started_again() {
    let model = with_expressions(&[]);
    let (mut sender, mut copy) = (Solo::new(&model), Solo::new(&model));
    let [older, newer] = [0.5, 1.0].map(|weight| {
        sender.avatar().set_morph(0, weight).unwrap();
        sender.avatar().write_appearance().unwrap()
    });
    let restarted = Solo::new(&model).avatar().write_appearance().unwrap();
    for (message, weight) in [(newer, 1.0), (older, 1.0), (restarted, 0.0)] {
        copy.avatar().receive_appearance(&message).unwrap();
        assert_eq!(shown(&mut copy).1[0], weight);
    }
}

#[test]
fn appearance_goes_by_name_and_waits_for_the_model_that_has_the_names() {
    let mut sender = Solo::new(&with_expressions(&[]));
    sender.avatar().set_morph(1, 0.5).unwrap();
    let mut copy = Solo::new(&pip());
    let plain = shown(&mut copy);
    copy.avatar().receive_appearance(&sender.avatar().write_appearance().unwrap()).unwrap();
    assert_eq!(shown(&mut copy), plain);
    copy.world.set_model(copy.id, &with_morphs(vrm1(), &["collar", "open"]).model()).unwrap();
    assert_eq!(shown(&mut copy).1, [0.5, 0.0]);
}

#[test]
fn message_written_from_the_format_is_read_and_a_damaged_one_changes_nothing() {
    let signed = |version: u8| {
        let mut bytes = vec![0xA0, version, 1, 0, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0];
        bytes.extend(crc32fast::hash(b"open").to_le_bytes());
        bytes.extend([0x00, 0x38, 0, 0, 0xEE]);
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    };
    let (mut copy, message) = (Solo::new(&figure().model()), signed(1));
    assert_refused(copy.avatar().receive_appearance(&signed(2)), ErrorKind::Unsupported, "version 2");
    for index in 0..message.len() {
        let mut damaged = message.clone();
        damaged[index] ^= 4;
        for bytes in [&damaged[..], &message[..index]] {
            assert_refused(copy.avatar().receive_appearance(bytes), ErrorKind::InvalidData, "damaged");
        }
    }
    assert_eq!(shown(&mut copy).1, [0.0]);
    let pose = packet(&mut copy);
    assert!(copy.avatar().receive_appearance(&pose).is_err() && copy.avatar().receive_packet(&message).is_err());
    copy.avatar().receive_appearance(&message).unwrap();
    assert_eq!(shown(&mut copy).1, [0.5]);
}

#[test]
fn parts_are_found_by_name_and_else_in_another_letter_case() {
    let model = with_morphs(figure(), &["Collar", "collar", "collar"]).model();
    assert_eq!(model.find(NameKind::Morph, "collar"), [1, 2]);
    assert_eq!(model.find(NameKind::Morph, "COLLAR"), [0, 1, 2]);
    assert_eq!(model.find(NameKind::Bone, "leftHand"), [LEFT_HAND]);
    assert_eq!(model.find(NameKind::Mesh, "face"), [0]);
    assert_eq!(model.find(NameKind::Bone, "tail"), [0; 0]);
}
