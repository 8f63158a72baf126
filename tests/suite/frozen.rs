//! What was released stays as it was: each header, a program built against it, and what its users stored.

mod bindings;
mod manifest;
mod sizes;

use aether_avatar::*;
use serde::Deserialize;
use serde_json::json;

use crate::support::*;

/// Each release's header, oldest first.
const HEADERS: [&str; 2] = ["tests/frozen/v1/aether_avatar.h", "tests/frozen/v2/aether_avatar.h"];

#[test]
fn first_program_runs_and_opens_the_first_formats() {
    // A quoted include finds the header beside the program first.
    let program = Program::new("tests/frozen/v1/program.c");
    succeed(&mut program.on(&program.pip()));
}

#[test]
fn second_program_runs_and_opens_the_second_formats() {
    let program = Program::new("tests/frozen/v2/program.c");
    let new_keys = program.0.path().join("new_keys.aavatar");
    std::fs::write(&new_keys, stored_new_keys()).unwrap();
    assert_optimiser_ran_if_built(&succeed(&mut program.on(&new_keys)).0);
}

/// The second release's programs accept a library with no optimiser, and print that they met one.
#[track_caller]
fn assert_optimiser_ran_if_built(printed: &str) {
    assert_eq!(printed.trim(), if cfg!(feature = "optimize") { "" } else { "no optimiser" });
}

/// Each constant, enumerator, struct and function, without comments or layout.
fn declarations(path: &str) -> Vec<String> {
    let (header, mut all, mut open) = (std::fs::read_to_string(path).unwrap(), Vec::new(), String::new());
    for line in header.lines().map(|line| line.split("//").next().unwrap().trim()).filter(|line| !line.is_empty()) {
        open += line;
        let is_inside = open.contains('{') && !open.contains('}') && open.starts_with("typedef struct");
        if !is_inside && open.matches('(').count() == open.matches(')').count() {
            all.push(std::mem::take(&mut open).replace(' ', ""));
        }
    }
    all
}

#[test]
fn header_still_declares_all_that_the_released_ones_did() {
    let (released, current) = (HEADERS.map(declarations), declarations("include/aether_avatar.h"));
    assert!(released.iter().all(|header| header.len() > 400));
    for old in released.iter().flatten().filter(|old| !old.starts_with("#defineAETHER_ABI_VERSION")) {
        // A struct with a size may have gained fields at its end.
        let start = old.split_once('}').filter(|_| old.contains("{uint32_tstruct_size;")).map(|parts| parts.0);
        assert!(
            current.iter().any(|new| start.map_or(new == old, |start| new.starts_with(start))),
            "{old} has changed"
        );
    }
}

fn unpack(path: &str) -> Vec<u8> {
    let (mut bytes, file) = (Vec::new(), std::fs::File::open(path).unwrap());
    std::io::Read::read_to_end(&mut flate2::read::GzDecoder::new(file), &mut bytes).unwrap();
    bytes
}

/// The built-in avatar as it was first converted.
fn stored_pip() -> Vec<u8> {
    unpack("tests/frozen/v1/pip.aavatar.gz")
}

/// A figure with every manifest key and chunk that the second release added.
fn stored_new_keys() -> Vec<u8> {
    unpack("tests/frozen/v2/new_keys.aavatar.gz")
}

fn billboard(model: &Model) -> Billboard {
    let mut solo = Solo::new(model);
    solo.avatar().pin_tier(Some(AvatarLodTier::Billboard));
    solo.world.update(0.0).unwrap();
    solo.world.snapshot().billboards([0.0, 1.0, 50.0]).next().unwrap()
}

#[test]
fn first_format_keeps_its_simplified_mesh_and_its_atlas() {
    let model = load(&stored_pip()).unwrap();
    assert!(model.simplified().indices().len() < model.indices().len() / 2);
    // Pip is about 1.4 m tall, and a cell holds all of it.
    assert!((0.7..1.0).contains(&billboard(&model).up[1]));
}

#[test]
fn damaged_atlas_is_refused_or_gives_finite_billboards() {
    let whole = stored_pip();
    let start = whole.windows(8).position(|tag| tag == b"BILL\0\0\0\0").unwrap() + 16;
    for (at, value) in
        (0..5).flat_map(|index| [f32::NAN, f32::INFINITY, 3e38, -1.0, 0.0].map(|value| (start + 4 * index, value)))
    {
        let mut bytes = whole.clone();
        bytes[at..at + 4].copy_from_slice(&value.to_le_bytes());
        crate::aavatar::seal(&mut bytes);
        let Ok(quad) = load(&bytes).map(|model| billboard(&model)) else { continue };
        assert!([quad.center, quad.right, quad.up].as_flattened().iter().all(|number| number.is_finite()));
    }
}

/// The types of a model are in `manifest.rs`. `.ci/semver` does not notice a lost serde implementation.
#[test]
fn calibration_and_graph_types_keep_their_serde_form() {
    let roles = json!([
        "head",
        "left_hand",
        "right_hand",
        "hips",
        "left_foot",
        "right_foot",
        "chest",
        "left_elbow",
        "right_elbow",
        "left_knee",
        "right_knee"
    ]);
    manifest::assert_serde_form(&TrackerRole::ALL[..11].to_vec(), &roles);
    let modes = [CalibrationMode::Height, CalibrationMode::ArmSpan, CalibrationMode::Seated];
    manifest::assert_serde_form(&modes, &json!(["height", "arm_span", "seated"]));
    manifest::assert_serde_form(&CalibrationMode::Headset, &json!("headset"));

    let state = json!({"name": "a", "clip": "walk"});
    let transition = json!({"from": "a", "to": "a", "curve": "linear"});
    let layer = json!({"states": [state], "transitions": [transition]});
    let graph = GraphDefinition::deserialize(json!({"layers": [layer]})).unwrap();
    assert_eq!(graph.layers, [LayerDefinition::deserialize(layer).unwrap()]);
    assert_eq!(graph.layers[0].states, [StateDefinition::deserialize(state).unwrap()]);
    assert_eq!(graph.layers[0].transitions, [TransitionDefinition::deserialize(transition).unwrap()]);
    assert_eq!(BlendCurve::deserialize(json!("linear")).unwrap(), BlendCurve::Linear);
    assert_eq!(ParameterKind::deserialize(json!("trigger")).unwrap(), ParameterKind::Trigger);
}
