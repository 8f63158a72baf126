//! Files that are damaged, or built to do harm.

use aether_avatar::ErrorKind::*;
use aether_avatar::*;
use serde_json::json;

use crate::support::*;

#[track_caller]
fn assert_cheaply_refused(bytes: &[u8], kind: ErrorKind, words: &str) {
    let (outcome, peak) = heap::peak(|| load(bytes));
    assert_refused(outcome, kind, words);
    assert!(peak < (1 << 20) + 64 * bytes.len(), "{peak} bytes were taken for a file of {}", bytes.len());
}

#[track_caller]
fn refused(kind: ErrorKind, words: &str, change: impl FnOnce(&mut Glb)) {
    assert_cheaply_refused(&vrm1().with(change).to_bytes(), kind, words);
}

#[test]
fn node_cycles_are_refused() {
    refused(InvalidData, "cycle", |file| file.json["nodes"][HEAD]["children"] = json!([HIPS]));
    refused(InvalidData, "cycle", |file| file.json["nodes"][HEAD]["children"] = json!([1]));
    refused(InvalidData, "cycle", |file| file.json["nodes"][FACE]["children"] = json!([FACE]));
}

#[test]
fn accessors_past_their_bytes_are_refused() {
    let past = "(POSITION of mesh \"Face\") reads 12 bytes past its buffer view";
    refused(InvalidData, past, |file| file.attribute("POSITION", &SQUARE)["count"] = json!(5));
    refused(InvalidData, "past its buffer view", |file| {
        file.attribute("POSITION", &SQUARE)["byteOffset"] = json!(u64::MAX)
    });
    refused(InvalidData, "past its buffer view", |file| file.attribute("POSITION", &SQUARE)["count"] = json!(u64::MAX));
    refused(InvalidData, "past buffer 0", |file| file.json["bufferViews"][0]["byteOffset"] = json!(u64::MAX));
    refused(InvalidData, "stride", |file| file.json["bufferViews"][0]["byteStride"] = json!(4));
    refused(InvalidData, "3 elements for 4 vertices", |file| _ = file.attribute("NORMAL", &SQUARE[..3]));
}

#[test]
fn wrong_component_types_are_refused() {
    refused(InvalidData, "(JOINTS_0 of mesh \"Face\") has the component type F32", |file| {
        _ = file.attribute("JOINTS_0", &[[0.0_f32; 4]; 4])
    });
    refused(InvalidData, "component type U16", |file| _ = file.attribute("POSITION", &[[0_u16; 3]; 4]));
    refused(InvalidData, "needs 3 components", |file| _ = file.attribute("POSITION", &[[0.0_f32; 2]; 4]));
    refused(InvalidData, "unknown type", |file| file.attribute("POSITION", &SQUARE)["componentType"] = json!(1));
}

#[test]
fn indices_out_of_range_are_refused() {
    refused(InvalidData, "index 4, out of range", |file| {
        file.primitive()["indices"] = file.accessor(&[[0_u8], [1], [4]]).into()
    });
    refused(InvalidData, "joint index 19", |file| _ = file.attribute("JOINTS_0", &[[19_u8; 4]; 4]));
    refused(InvalidData, "accessor 99", |file| file.primitive()["attributes"]["POSITION"] = json!(99));
    refused(InvalidData, "node 99", |file| file.json["skins"][0]["joints"][2] = json!(99));
    refused(InvalidData, "node 99", |file| file.json["nodes"][HEAD]["children"] = json!([99]));
    refused(InvalidData, "mesh 99", |file| file.json["nodes"][FACE]["mesh"] = json!(99));
    refused(InvalidData, "skin 99", |file| file.json["nodes"][FACE]["skin"] = json!(99));
    refused(InvalidData, "node 99", |file| file.animate((99, "scale"), "STEP", &[0.0], &[[1.0_f32; 3]]));
}

#[test]
fn numbers_that_are_not_finite_are_refused() {
    refused(InvalidData, "node 4 (\"head\") has a NaN, infinite", |file| {
        file.json["nodes"][HEAD]["translation"] = json!([1e39, 0, 0])
    });
    refused(InvalidData, "zero rotation", |file| file.json["nodes"][HEAD]["rotation"] = json!([0, 0, 0, 0]));
    refused(InvalidData, "multiply to a huge value", |file| {
        (0..FACE).for_each(|node| file.json["nodes"][node]["scale"] = json!([1e5, 1e5, 1e5]))
    });
    refused(InvalidData, "NaN", |file| _ = file.attribute("POSITION", &[[f32::NAN; 3]; 4]));
    refused(InvalidData, "NaN", |file| _ = file.attribute("WEIGHTS_0", &[[f32::NAN; 4]; 4]));
    refused(InvalidData, "NaN", |file| {
        file.json["skins"][0]["inverseBindMatrices"] = file.accessor(&[[f32::NAN; 16]; FACE]).into()
    });
    refused(InvalidData, "NaN", |file| file.animate((HEAD, "scale"), "STEP", &[0.0], &[[f32::NAN; 3]]));
    assert_cheaply_refused(br#"{"asset": {"version": "2.0"}, "nodes": [{"scale": [NaN, 1, 1]}]}"#, InvalidData, "NaN");
}

#[test]
fn tiny_files_that_declare_gigabytes_are_refused_before_allocating() {
    fn zeros(file: &mut Glb, kind: &str) -> serde_json::Value {
        file.push("accessors", json!({"componentType": 5126, "count": 2_000_000_000, "type": kind})).into()
    }
    refused(LimitExceeded, "2,000,000,000 vertices", |file| {
        file.primitive()["attributes"]["POSITION"] = zeros(file, "VEC3")
    });
    refused(LimitExceeded, "decoded bytes", |file| file.json["skins"][0]["inverseBindMatrices"] = zeros(file, "MAT4"));
    refused(LimitExceeded, "decoded bytes", |file| {
        file.animate((HEAD, "scale"), "STEP", &[0.0], &[[1.0_f32; 3]]);
        file.json["animations"][0]["samplers"][0]["output"] = zeros(file, "VEC3");
    });
    refused(LimitExceeded, "vertices", |file| {
        let positions = file.push("accessors", json!({"componentType": 5126, "count": 900_000, "type": "VEC3"}));
        *file.primitive() = json!({"attributes": {"POSITION": positions}});
        (0..100).for_each(|_| _ = file.node(None, json!({"mesh": 0})));
    });
    refused(LimitExceeded, "texels along image 0", |file| {
        let view = file.view(&png_header(100_000));
        file.push("images", json!({"bufferView": view}));
    });
    let bvh = "HIERARCHY ROOT a { OFFSET 0 0 0 CHANNELS 1 Xrotation } MOTION Frames: 4000000000 Frame Time: 1 0";
    assert_cheaply_refused(bvh.as_bytes(), InvalidData, "4,000,000,000 frames");
}

#[test]
fn deep_nesting_is_refused_on_a_small_stack() {
    let work = || {
        refused(LimitExceeded, "depth", |file| {
            _ = (0..10_000).fold(HEAD, |parent, _| file.node(Some(parent), json!({"name": "a link of a chain"})))
        });
        assert_refused(load(format!("{{\"a\": {}", "[".repeat(100_000)).as_bytes()), InvalidData, "recursion limit");
        let joints = "JOINT a { OFFSET 0 0 0 CHANNELS 0 ".repeat(10_000) + &"} ".repeat(10_001);
        let bvh = format!("HIERARCHY ROOT a {{ OFFSET 0 0 0 CHANNELS 0 {joints} MOTION Frames: 0 Frame Time: 1");
        assert_refused(load(bvh.as_bytes()), LimitExceeded, "depth");
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(work).unwrap().join().unwrap();
}

#[test]
fn each_load_limit_holds_for_every_source() {
    type Limit = fn(&mut LoadLimits) -> &mut u64;
    let file = figure().with(|file| {
        let view = file.view(&png_header(64));
        file.push("images", json!({"bufferView": view}));
    });
    for bytes in [file.to_bytes(), file.model().to_aavatar()] {
        let limits: [(Limit, u64, &str); 7] = [
            (|limits| &mut limits.file_bytes, bytes.len() as u64, "file bytes"),
            (|limits| &mut limits.nodes, 20, "20 nodes"),
            (|limits| &mut limits.depth, 7, "depth"),
            (|limits| &mut limits.vertices, 4, "4 vertices"),
            (|limits| &mut limits.triangles, 2, "2 triangles"),
            (|limits| &mut limits.morph_deltas, 1, "morph deltas"),
            (|limits| &mut limits.image_size, 64, "64 texels"),
        ];
        for (limit, needed, words) in limits {
            let mut options = LoadOptions::default();
            *limit(&mut options.limits) = needed;
            Model::load(&bytes, &options).unwrap();
            *limit(&mut options.limits) -= 1;
            assert_refused(Model::load(&bytes, &options), LimitExceeded, words);
        }
    }
}

#[test]
fn truncation_anywhere_is_refused() {
    let file = vrm1();
    for whole in [file.to_bytes(), file.model().to_aavatar(), file.to_text("a.bin").into_bytes()] {
        (1..whole.len()).for_each(|length| assert_cheaply_refused(&whole[..length], InvalidData, "truncated"));
    }
    // A BVH cut inside its last number is still a whole file.
    let bvh = crate::clips::BVH.trim_end();
    (1..=bvh.rfind(' ').unwrap())
        .for_each(|length| assert_cheaply_refused(&bvh.as_bytes()[..length], InvalidData, "BVH"));
    assert_cheaply_refused(b"", InvalidData, "empty");
}

#[test]
fn whatever_survives_changed_bytes_can_be_played_and_skinned() {
    let mut random = fastrand::Rng::with_seed(3);
    let file = vrm0().with(|file| file.animate((HEAD, "scale"), "LINEAR", &[0.0, 1.0], &[[1.0_f32; 3], [2.0; 3]]));
    for whole in [file.to_bytes(), file.model().to_aavatar(), crate::clips::BVH.into()] {
        let mut loaded = 0;
        for _ in 0..2_000 {
            let (mut bytes, offset) = (whole.clone(), random.usize(..whole.len()));
            bytes[offset] = if bytes[offset].is_ascii_digit() { random.u8(b'0'..=b'9') } else { random.u8(..) };
            if bytes.starts_with(b"\x89AAVATAR") {
                crate::aavatar::seal(&mut bytes);
            }
            let Ok(model) = load(&bytes) else { continue };
            let mut solo = Solo::with(&model, |config| config.minimum_rating = AvatarRatingBucket::OverBudget);
            _ = solo.avatar().set_clip(&model, 0, 0.5);
            solo.avatar().set_tracking(&three_point([0.0, 1.2, 0.0], [0.3, 1.0, 0.2], [-0.3, 1.0, 0.2]));
            assert!(
                bytemuck::cast_slice::<_, f32>(&solo.vertices()).iter().all(|number| number.is_finite()),
                "byte {offset}"
            );
            loaded += 1;
        }
        assert!(loaded > 100);
    }
}

#[test]
fn json_that_would_take_long_or_be_quoted_whole_is_refused() {
    refused(LimitExceeded, "JSON keys and values", |file| file.json["extras"] = vec![0; 1_000_000].into());
    let file = vrm1().with(|file| file.json["nodes"][FACE]["mesh"] = "\x7f".repeat(1 << 20).into()).to_bytes();
    let (outcome, peak) = heap::peak(|| load(&file));
    assert!(outcome.is_err() && peak < 3 * file.len());
    let images = (0..2_000).map(|index| json!({"uri": index.to_string()}));
    let file = figure().with(|file| file.json["images"] = images.collect()).to_bytes();
    assert_refused(Model::external_files(&file, &LoadOptions::default()), LimitExceeded, "2,000 external files");
}
