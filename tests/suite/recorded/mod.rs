//! Today's poses, held to those that the first release gave.
//!
//! A recording is little-endian floats. docs/contributing.md says how to make them, and how to compare real avatars.

pub mod rigs;
mod scenes;

use std::io::Read;
use std::path::{Path, PathBuf};

use aether_avatar::*;
use glam::{Affine3A, Quat, Vec3, Vec4};

use crate::support::*;

const FROZEN: &str = "tests/frozen/v1/poses";
/// Metres.
const TOLERANCE: f32 = 1e-4;
const SPRING_TOLERANCE: f32 = 1e-3;
const WEIGHT_TOLERANCE: f32 = 1e-3;
/// A point off every axis of a bone, which shows its rotation and scale as well as its position.
const PROBE: Vec3 = Vec3::new(0.06, 0.07, 0.04);
/// The models whose heads a correction moves. In Unreal's centimetres the trackers lie on the floor, so the head is raised
/// off it. Above a sheared chest, the head's position depends on how the spine bends.
const HEAD_OFF_TRACKER: [&str; 2] = ["unreal", "sheared"];

struct Measurement {
    what: String,
    value: Vec3,
    tolerance: f32,
}

fn probe(transform: &Transform) -> Vec3 {
    let rotation = Quat::from_array(transform.rotation);
    Affine3A::from_scale_rotation_translation(transform.scale.into(), rotation, transform.translation.into())
        .transform_point3(PROBE)
}

/// For each bone, whether it is a spring joint or hangs from one.
fn swinging_bones(model: &Model) -> Vec<bool> {
    let manifest = manifest(model);
    let springs = manifest["springs"]["springs"].as_array().unwrap();
    let joints = springs.iter().flat_map(|spring| spring["joints"].as_array().unwrap());
    let joints: Vec<u32> = joints.map(|joint| joint["bone"].as_u64().unwrap() as u32).collect();
    let lineage = |bone: u32| std::iter::successors(Some(bone), |&bone| model.bones()[bone as usize].parent);
    (0..model.bones().len() as u32).map(|bone| lineage(bone).any(|above| joints.contains(&above))).collect()
}

fn measure(state: &AvatarState, swings: &[bool], out: &mut Vec<Measurement>) {
    let units = if state.model().space() == Space::Unreal { 100.0 } else { 1.0 };
    let tolerance = |bone: usize| units * if swings[bone] { SPRING_TOLERANCE } else { TOLERANCE };
    let mut add = |what: String, value: Vec3, tolerance: f32| out.push(Measurement { what, value, tolerance });
    add("root".into(), probe(&state.root()), units * TOLERANCE);
    for (bone, (global, local)) in state.bones().zip(state.local_bones()).enumerate() {
        add(format!("bone {bone}"), probe(&global), tolerance(bone));
        add(format!("local bone {bone}"), probe(&local), tolerance(bone));
    }
    for (joint, rows) in state.model().joints().iter().zip(state.palette().matrices()) {
        let matrix = |rows: &[f32; 12]| {
            let [x, y, z] = [0, 4, 8].map(|start| Vec4::from_slice(&rows[start..]));
            glam::Mat4::from_cols(x, y, z, Vec4::W).transpose()
        };
        let bound_probe = matrix(&joint.inverse_bind).inverse().transform_point3(PROBE);
        add(
            format!("joint of {}", joint.bone),
            matrix(rows).transform_point3(bound_probe),
            tolerance(joint.bone as usize),
        );
    }
    for (index, &weight) in state.morph_weights().iter().chain(state.expression_weights()).enumerate() {
        add(format!("weight {index}"), Vec3::X * weight, WEIGHT_TOLERANCE);
    }
}

/// The folder to record to, in place of comparing.
fn recording_folder() -> Option<PathBuf> {
    std::env::var_os("AETHER_WRITE_POSES").map(PathBuf::from)
}

fn packets(folder: &Path) -> Vec<Vec<u8>> {
    serde_json::from_slice(&std::fs::read(folder.join("packets.json")).unwrap()).unwrap()
}

/// Plays every scene on each model, and records it or compares it with the recording in `folder`.
fn check(folder: &Path, models: &[(&str, Model)]) {
    let recording = recording_folder();
    let packets = if recording.is_some() { scenes::write_packets() } else { packets(folder) };
    let mut faults = Vec::new();
    for scene in scenes::SCENES {
        for (name, model) in models {
            let (swings, mut found) = (swinging_bones(model), Vec::new());
            scenes::perform(scene, model, &packets, |state| measure(state, &swings, &mut found));
            let file = format!("{name}.{scene}.bin");
            if let Some(folder) = &recording {
                let values: Vec<Vec3> = found.iter().map(|measurement| measurement.value).collect();
                std::fs::write(folder.join(file), bytemuck::cast_slice(&values)).unwrap();
                std::fs::write(folder.join("packets.json"), serde_json::to_vec(&packets).unwrap()).unwrap();
                continue;
            }
            let recorded: Vec<Vec3> = bytemuck::pod_collect_to_vec(&std::fs::read(folder.join(&file)).unwrap());
            assert_eq!(found.len(), recorded.len(), "{file}");
            let head = format!("bone {}", model.human_bone(HumanBone::Head).unwrap());
            let is_pinned = |now: &Measurement| {
                let is_head = now.what == head && !HEAD_OFF_TRACKER.contains(name);
                is_head || now.what == "root" || now.what.starts_with("weight")
            };
            let pairs = found
                .iter()
                .zip(recorded)
                .filter(|(now, _)| !scenes::CORRECTED_SCENES.contains(&scene) || is_pinned(now));
            let errors = pairs.map(|(now, then)| (now.value.distance(then) / now.tolerance, now));
            let (error, worst) = errors.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
            let line = format!("{file}: {} is off by {error:.3} of its tolerance", worst.what);
            println!("{line}");
            faults.extend((error > 1.0 || error.is_nan()).then_some(line));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn every_source_poses_every_rig_as_the_first_release_did() {
    let mut pip = Vec::new();
    let stored = std::fs::File::open("tests/frozen/v1/pip.aavatar.gz").unwrap();
    flate2::read::GzDecoder::new(stored).read_to_end(&mut pip).unwrap();
    let mut unreal = LoadOptions::default();
    unreal.space = Space::Unreal;
    let models = [
        ("pip", load(&pip).unwrap()),
        ("prop", rigs::with_prop().model()),
        ("unreal", Model::load(&rigs::dressed().to_bytes(), &unreal).unwrap()),
        ("sheared", rigs::sheared().model()),
        ("constrained", rigs::constrained().model()),
        ("armless", rigs::armless().model()),
    ];
    check(Path::new(FROZEN), &models);
}

/// Recordings of other people's avatars are not ours to keep, so this needs a folder that the release has written.
#[test]
#[ignore = "needs AETHER_DATA, and recordings in AETHER_POSES"]
fn every_source_poses_real_avatars_as_the_first_release_did() {
    let files = [
        "avatars/glb/rpm_male_arkit.glb",
        "avatars/vrm0/godette.vrm",
        "avatars/vrm0/crimsom.vrm",
        "avatars/vrm0/cryptovoxels.vrm",
        "avatars/vrm1/godette_reexport.vrm",
        "avatars/vrm1/debug_robot.vrm",
        "heavy/hairy.vrm",
    ];
    let models = files.map(|file| (file.rsplit('/').next().unwrap(), load_path(&data(file).unwrap())));
    check(&PathBuf::from(std::env::var_os("AETHER_POSES").unwrap_or_default()), &models);
}
