//! `.aavatar` files that a release wrote open whole, and are written again as they were.

use std::collections::BTreeMap;

use aether_avatar::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::aavatar::{join, split};
use crate::support::*;

fn stored(name: &str) -> Vec<u8> {
    std::fs::read(format!("tests/frozen/v1/{name}.aavatar")).unwrap()
}

fn manifest_in(file: &[u8]) -> Value {
    serde_json::from_slice(&split(file)[0].1).unwrap()
}

fn with_manifest(file: &[u8], manifest: &Value) -> Vec<u8> {
    let mut chunks = split(file);
    chunks[0].1 = manifest.to_string().into_bytes();
    join(&chunks)
}

#[test]
fn first_files_are_saved_as_they_were_loaded() {
    // A cache's tag starts with a small letter. Any release may write other caches.
    let content = |file: &[u8]| Vec::from_iter(split(file).into_iter().filter(|(tag, _)| tag[0].is_ascii_uppercase()));
    for file in [stored("figure"), stored("every_key"), super::stored_pip()] {
        let saved = load(&file).unwrap().to_aavatar();
        assert_eq!(manifest_in(&saved), manifest_in(&file));
        assert!(content(&saved) == content(&file), "the manifests mean the same, but a chunk's bytes differ");
    }
}

#[test]
fn second_files_are_saved_as_they_were_loaded() {
    // These two caches cannot be made again at a load, so they must be kept too.
    let is_kept = |tag: &[u8; 4]| tag[0].is_ascii_uppercase() || [b"sit1", b"gpu1"].contains(&tag);
    let content = |file: &[u8]| Vec::from_iter(split(file).into_iter().filter(|(tag, _)| is_kept(tag)));
    for file in [std::fs::read("tests/frozen/v2/optimized.aavatar").unwrap(), super::stored_new_keys()] {
        let saved = load(&file).unwrap().to_aavatar();
        assert_eq!(manifest_in(&saved), manifest_in(&file));
        assert!(content(&saved) == content(&file), "the manifests mean the same, but a chunk's bytes differ");
    }
}

#[test]
fn second_releases_keys_and_chunks_are_kept() {
    let saved = load(&super::stored_new_keys()).unwrap().to_aavatar();
    let manifest = manifest_in(&saved);
    let expected = [
        ("/look_at/inner/curve/8", json!(0.25)),
        ("/geometry/meshes/0/audience_runs/1", json!({"vertices": {"start": 2, "end": 3}, "audience": "both"})),
        ("/textures/0/skips_mips", json!(true)),
        ("/compressed_images/0/format", json!("bc7")),
        ("/compressed_images/1/format", json!("astc")),
        ("/compressed_images/1/size", json!([8, 8])),
        ("/compressed_images/1/reading", json!({"image": 0, "is_srgb": true, "has_coverage": true, "cutoff": 77})),
        ("/springs/springs/0/joints/0/limit/rotation", json!([0.0, 0.6, 0.0, 0.8])),
        ("/springs/springs/0/joints/0/limit/shape", json!({"cone": {"angle": 0.5}})),
        ("/springs/springs/0/joints/1/limit/shape", json!({"hinge": {"angle": 0.75}})),
        ("/springs/springs/0/joints/2/limit/shape", json!({"spherical": {"pitch": 0.25, "yaw": 1.0}})),
    ];
    for (path, value) in expected {
        assert_eq!(manifest.pointer(path), Some(&value), "{path}");
    }
    let chunks = split(&saved);
    let length = |wanted: &[u8; 4]| chunks.iter().find(|(tag, _)| tag == wanted).map(|(_, bytes)| bytes.len());
    assert_eq!(length(b"sit1"), Some(512 * 64 * 4));
    // Four textures, whose mips have seven blocks in all.
    assert_eq!(length(b"gpu1"), Some(4 * 7 * 16));
}

/// One file cannot hold every word of these choices.
#[test]
fn every_word_of_a_choice_is_kept() {
    let file = stored("every_key");
    let choices: [(&str, &[&str]); 5] = [
        ("/meta/terms/wearers", &["only_author", "licensed", "everyone"]),
        ("/meta/terms/commercial_use", &["personal_non_profit", "personal_profit", "corporation"]),
        ("/meta/terms/modification", &["prohibited", "allowed", "allowed_with_redistribution"]),
        ("/rest_pose", &["t_pose", "unknown"]),
        ("/geometry/meshes/0/audience", &["auto", "both", "third_person_only", "first_person_only"]),
    ];
    for (path, words) in choices {
        for word in words {
            let mut changed = manifest_in(&file);
            *changed.pointer_mut(path).unwrap() = json!(word);
            let model = load(&with_manifest(&file, &changed)).unwrap();
            assert_eq!(manifest(&model).pointer(path), Some(&json!(word)));
            assert_serde_form(model.meta(), &changed["meta"]);
            assert_serde_form(&model.meshes().to_vec(), &changed["geometry"]["meshes"]);
        }
    }
}

#[test]
fn absent_keys_are_empty_and_unknown_ones_are_ignored() {
    let file = stored("every_key");
    let mut changed = manifest_in(&file);
    for key in ["meta", "expressions", "springs", "constraints", "look_at", "warnings"] {
        changed.as_object_mut().unwrap().remove(key).unwrap();
    }
    changed["later"] = json!([1]);
    changed["materials"][0]["later"] = json!({});
    let model = load(&with_manifest(&file, &changed)).unwrap();
    assert!(model.meta().name.is_empty() && model.expressions().is_empty() && model.warnings().is_empty());
    assert_eq!(manifest(&model)["materials"], manifest_in(&file)["materials"]);
}

/// Holds what a value writes, and what it writes after reading, to `expected`.
#[track_caller]
pub fn assert_serde_form<T: Serialize + DeserializeOwned>(value: &T, expected: &Value) {
    // By way of text, in which a float has only the digits that an `f32` needs.
    let written = |value: &T| serde_json::from_str::<Value>(&serde_json::to_string(value).unwrap()).unwrap();
    assert_eq!(&written(value), expected);
    assert_eq!(&written(&T::deserialize(expected).unwrap()), expected);
}

/// The first release wrote its manifests with these implementations, which are public.
#[test]
fn public_types_keep_their_serde_form() {
    let file = stored("every_key");
    let (model, first) = (load(&file).unwrap(), manifest_in(&file));
    assert_serde_form(model.meta(), &first["meta"]);
    assert_serde_form(&model.bones().to_vec(), &first["bones"]);
    assert_serde_form(&model.joints().to_vec(), &first["joints"]);
    assert_serde_form(&model.meshes().to_vec(), &first["geometry"]["meshes"]);
    assert_serde_form(&model.submeshes().to_vec(), &first["geometry"]["submeshes"]);
    assert_serde_form(&model.morphs().to_vec(), &first["geometry"]["morphs"]);
    assert_serde_form(&model.materials().to_vec(), &first["materials"]);
    assert_serde_form(&model.textures().to_vec(), &first["textures"]);
    assert_serde_form(&model.images().to_vec(), &first["images"]);
    assert_serde_form(&model.expressions().to_vec(), &first["expressions"]);
    assert_serde_form(&model.clips().to_vec(), &first["clips"]);
    let humanoid = HumanBone::ALL.iter().filter_map(|&human| Some((human, model.human_bone(human)?)));
    assert_serde_form(&BTreeMap::from_iter(humanoid), &first["humanoid"]);
}
