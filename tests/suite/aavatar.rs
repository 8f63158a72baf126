//! The native format, read here as docs/aavatar.md describes it.

use aether_avatar::*;
use serde_json::{Value, json};

use crate::support::*;

type Chunks = Vec<([u8; 4], Vec<u8>)>;

/// Recomputes a changed file's checksum, so that the change reaches the parser.
pub fn seal(file: &mut [u8]) {
    let checksum = crc32fast::hash(&file[16..]);
    file[12..16].copy_from_slice(&checksum.to_le_bytes());
}

pub fn split(file: &[u8]) -> Chunks {
    let (mut rest, mut chunks) = (&file[32..], Vec::new());
    while let Some(header) = rest.split_off(..16) {
        let length = u64::from_le_bytes(header[8..].try_into().unwrap()) as usize;
        chunks.push((
            header[..4].try_into().unwrap(),
            rest.split_off(..length.next_multiple_of(16)).unwrap()[..length].into(),
        ));
    }
    chunks
}

pub fn join(chunks: &Chunks) -> Vec<u8> {
    let mut file = [&b"\x89AAVATAR\x01"[..], &[0; 23]].concat();
    for (tag, bytes) in chunks {
        file.extend([&tag[..], &[0; 4], &(bytes.len() as u64).to_le_bytes(), bytes].concat());
        file.resize(file.len().next_multiple_of(16), 0);
    }
    let length = file.len() as u64;
    file[16..24].copy_from_slice(&length.to_le_bytes());
    seal(&mut file);
    file
}

fn forged(change: impl FnOnce(&mut Value, &mut Chunks)) -> Result<Model, Error> {
    let mut chunks = split(&pip().to_aavatar());
    let mut manifest = serde_json::from_slice(&chunks[0].1).unwrap();
    change(&mut manifest, &mut chunks);
    chunks[0].1 = manifest.to_string().into_bytes();
    load(&join(&chunks))
}

fn reaching(model: &Model) -> Vec<SkinnedVertex> {
    let mut solo = Solo::new(model);
    solo.avatar().set_tracking(&three_point([0.0, 0.9, 0.1], [0.3, 0.7, 0.2], [-0.3, 1.1, 0.2]));
    solo.express("happy", 1.0);
    solo.vertices()
}

#[test]
fn file_holds_the_whole_model_in_the_documented_layout() {
    let mut source = sample::document();
    source.animate((HEAD, "translation"), "LINEAR", &[0.0, 2.0], &[[0.0_f32; 3], [1.0; 3]]);
    let (model, file) = (source.model(), source.model().to_aavatar());
    let chunks = split(&file);
    assert!(join(&chunks) == file);
    assert!(chunks[1] == (*b"VERT", bytemuck::cast_slice(model.vertices()).into()));

    // Load from an odd address, so that no array is aligned.
    let again = load(&[&[0], &file[..]].concat()[1..]).unwrap();
    assert!(again.to_aavatar() == file && reaching(&again) == reaching(&model));
    assert!(again.meta() == model.meta() && again.stats() == model.stats() && again.clips() == model.clips());
    assert!(
        again.images() == model.images()
            && again.materials() == model.materials()
            && again.expressions() == model.expressions()
    );
}

#[test]
fn file_saved_in_one_space_loads_in_any() {
    let [unity, unreal] = [Space::Unity, Space::Unreal].map(LoadOptions::in_space);
    let moved = Model::load(&Model::load(&PIP, &unreal).unwrap().to_aavatar(), &unity).unwrap();
    let direct = Model::load(&PIP, &unity).unwrap();
    assert_eq!(moved.indices(), direct.indices());
    for (moved, direct) in Solo::new(&moved).vertices().iter().zip(Solo::new(&direct).vertices()) {
        assert_near(moved.position, direct.position, 1e-5);
        assert_eq!(moved.tangent[3], direct.tangent[3]);
    }
}

#[test]
fn every_changed_byte_is_noticed() {
    let whole = figure().model().to_aavatar();
    for offset in 0..whole.len() {
        let mut file = whole.clone();
        file[offset] ^= 0x10;
        let words = match offset {
            0..8 => "",
            8..12 => "version",
            16..24 => "bytes",
            _ => "checksum",
        };
        assert!(load(&file).unwrap_err().to_string().contains(words), "byte {offset}");
    }
}

#[test]
fn caches_that_are_absent_unknown_or_wrong_change_nothing() {
    let changes: [fn(&mut Chunks); 4] = [
        |chunks| _ = chunks.pop(),
        |chunks| chunks.last_mut().unwrap().0 = *b"blk9",
        |chunks| chunks.last_mut().unwrap().1.fill(0xff),
        |chunks| chunks.last_mut().unwrap().1 = [1, 0, 3, 0].repeat(1_000),
    ];
    for change in changes {
        assert!(reaching(&forged(|_, chunks| change(chunks)).unwrap()) == reaching(&pip()));
    }
    assert_refused(forged(|_, chunks| chunks.push((*b"MORE", vec![]))), ErrorKind::InvalidData, "MORE");
}

#[test]
fn rating_is_counted_again() {
    let model = forged(|manifest, chunks| {
        (manifest["rating"], manifest["stats"]) = (json!("S"), json!({"triangles": 1}));
        chunks[5].1.extend([0; 12 * 80_000]);
        manifest["geometry"]["submeshes"][0]["indices"]["end"] = (chunks[5].1.len() / 4).into();
        if !manifest["simplified"].take().is_null() {
            chunks.drain(7..13);
        }
        let geometry = &mut manifest["geometry"];
        geometry["submeshes"].as_array_mut().unwrap().truncate(1);
        let whole = |count: usize| json!({"start": 0, "end": count});
        geometry["meshes"] = json!([{"name": "", "audience": "auto", "vertices": whole(pip().vertices().len()), "submeshes": whole(1), "morphs": whole(pip().morphs().len())}]);
    });
    assert_eq!(model.unwrap().rating(), AvatarRatingBucket::OverBudget);
}

#[test]
fn stored_billboard_cannot_outgrow_its_model() {
    let stored = |side: f32, pixels: usize| {
        forged(|_, chunks| {
            chunks[13].1 = [bytemuck::cast_slice(&[1.0, side, 0.5, 0.5, 0.5]), &vec![9; 4 * pixels][..]].concat()
        })
    };
    assert_eq!(stored(2.0, 512 * 512).unwrap().atlas().unwrap().pixels()[7], [9; 4]);
    assert_refused(stored(2.0, 512), ErrorKind::InvalidData, "not 512 pixels square");
    [500.0, f32::NAN]
        .into_iter()
        .for_each(|side| assert_refused(stored(side, 512 * 512), ErrorKind::InvalidData, "much larger"));
}

#[test]
fn forged_file_is_validated_like_any_upload() {
    let refused =
        |words, change: fn(&mut Value, &mut Chunks)| assert_refused(forged(change), ErrorKind::InvalidData, words);
    refused("cycle", |manifest, _| manifest["bones"][0]["parent"] = json!(0));
    refused("joint 0 is node 9999", |manifest, _| manifest["joints"][0]["bone"] = json!(9999));
    refused("hips is node 9999", |manifest, _| manifest["humanoid"]["hips"] = json!(9999));
    refused("material 99", |manifest, _| manifest["geometry"]["submeshes"][0]["material"] = json!(99));
    refused("twice", |manifest, chunks| {
        let track = json!({"target": {"scale": 0}, "interpolation": "step", "keys": 1});
        manifest["clips"] = json!([{"name": "", "tracks": [track, track]}]);
        chunks.insert(chunks.len() - 1, (*b"KEYS", vec![0; 32]));
    });
    refused("rigid joints", |manifest, _| manifest["rigid_joints"] = json!(50));
    refused("NaN", |_, chunks| chunks[1].1[..4].fill(0xff));
    refused("joint index", |_, chunks| chunks[1].1[40..42].fill(0xff));
    refused("index outside", |_, chunks| chunks[5].1[..4].fill(0xff));
    refused("outside its mesh", |_, chunks| chunks[6].1[..4].fill(0xff));
    refused("UV_0 is missing", |_, chunks| _ = chunks.remove(2));
}

#[test]
#[cfg(feature = "meshopt")]
fn names_of_the_simplified_mesh_are_cut_too() {
    let model = forged(|manifest, _| {
        for tier in ["geometry", "simplified"] {
            manifest[tier]["meshes"][0]["name"] = "a".repeat(999).into();
        }
    });
    assert_eq!(model.unwrap().simplified().meshes()[0].name.len(), 256);
}

#[test]
fn forged_texts_are_cut_or_refused() {
    let model = forged(|manifest, _| {
        (manifest["bones"][0]["name"], manifest["warnings"]) = ("é".repeat(999).into(), vec![""; 999].into())
    });
    assert_eq!(model.map(|model| (model.bones()[0].name.chars().count(), model.warnings().len())), Ok((256, 64)));
    assert_refused(
        forged(|manifest, _| manifest["rigid_joints"] = "\"".repeat(1 << 20).into()),
        ErrorKind::LimitExceeded,
        "one string",
    );
}
