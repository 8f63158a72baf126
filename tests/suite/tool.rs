//! The `aether` tool, run as a user runs it.

use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use crate::support::*;

/// A working folder that holds the built-in avatar as `pip.vrm`.
pub struct Folder(pub TempDir);

impl Folder {
    pub fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write("pip.vrm", &*PIP);
        folder
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::write(self.0.path().join(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.0.path().join(name)).unwrap()
    }

    /// Checks the exit code, and returns standard output and standard error.
    #[track_caller]
    pub fn run(&self, arguments: &str, code: i32) -> (String, String) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_aether"));
        let output = command.args(arguments.split(' ')).current_dir(&self.0).output().unwrap();
        let [out, errors] = [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
        assert_eq!(output.status.code(), Some(code), "aether {arguments}: {errors}");
        (out, errors)
    }

    #[track_caller]
    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{arguments} --json"), 0).0).unwrap()
    }

    /// Returns the first and last rows of a picture that show more than the background, and the picture's width.
    fn figure(&self, name: &str) -> (u32, u32, u32) {
        let picture = image::load_from_memory(&self.read(name)).unwrap().to_rgb8();
        let drawn = |&y: &u32| (0..picture.width()).any(|x| picture[(x, y)][2].abs_diff(picture[(0, y)][2]) > 40);
        let rows = || (0..picture.height()).filter(drawn);
        (rows().next().unwrap(), rows().next_back().unwrap(), picture.width())
    }
}

#[test]
fn sample_is_a_whole_humanoid_with_every_viseme() {
    let folder = Folder::new();
    folder.run("sample --out out.vrm", 0);
    let report = folder.json("inspect out.vrm --minimum S");
    assert_eq!((&report["rating"], &report["warnings"]), (&"S".into(), &Value::Array(vec![])));
    assert!(report["humanoid"]["rightLittleDistal"].is_string() && report["humanoid"]["leftEye"].is_string());
    assert!(report["spring_joints"].as_u64() > Some(0));
    for name in ["aa", "ih", "ou", "ee", "oh", "blink", "happy", "sad", "angry"] {
        assert!(report["expressions"].as_array().unwrap().contains(&name.into()), "{name}");
    }
    for viseme in aether_avatar::Viseme::ALL {
        assert!(pip().morphs().iter().any(|morph| morph.name == format!("viseme_{}", viseme.name())));
    }
}

#[test]
fn exit_codes_tell_bad_input_from_bad_usage_and_a_block() {
    let folder = Folder::new();
    folder.write("cut.vrm", &PIP[..PIP.len() / 2]);
    let (out, errors) = folder.run("inspect cut.vrm", 1);
    assert!(out.is_empty() && errors.contains("cut.vrm") && errors.contains("truncated"), "{errors}");
    assert!(folder.run("inspect absent.vrm", 1).1.contains("absent.vrm"));
    folder.run("inspect pip.vrm --minimum Z", 2);
    folder.run("pose pip.vrm --out pip.vrm", 2);

    let mut twice = sample::document();
    let drawn = twice.json["nodes"].as_array().unwrap().iter().find(|node| node["mesh"].is_number()).unwrap().clone();
    let copy = twice.push("nodes", drawn);
    twice.json["scenes"][0]["nodes"].as_array_mut().unwrap().push(copy.into());
    folder.write("twice.vrm", twice.to_bytes());
    assert!(folder.run("inspect twice.vrm --minimum S", 3).1.contains("triangles to reach S"));
}

#[test]
fn pose_writes_every_triangle_and_a_failure_keeps_the_old_file() {
    let folder = Folder::new();
    let report = folder.json("pose pip.vrm --backend cpu --expression happy=1 --out pip.obj");
    assert_eq!(report["backend"], "cpu");
    assert!(report["bones"]["leftHand"][0].as_f64() > Some(0.3));
    let written = folder.read("pip.obj");
    let faces = String::from_utf8_lossy(&written).lines().filter(|line| line.starts_with("f ")).count();
    assert_eq!(faces, pip().indices().len() / 3);
    assert!(folder.run("pose pip.vrm --expression smug=1 --out pip.obj", 1).1.contains("\"smug\""));
    assert!(folder.read("pip.obj") == written);
}

#[test]
fn render_frames_the_figure_and_follows_tracking() {
    let folder = Folder::new();
    folder.run("render pip.vrm --size 96 --out still.png", 0);
    let (top, bottom, width) = folder.figure("still.png");
    assert!(top < 20 && bottom > 76 && width == 96, "{top} {bottom} {width}");

    let line = |time: f32, height: f32| format!(r#"{{"time": {time}, "head": {{"position": [0, {height}, 0]}}}}"#);
    folder.write("squat.jsonl", [line(0.0, 1.1), line(1.0, 0.7)].join("\n"));
    folder.run("render pip.vrm --tracking squat.jsonl --frames 2 --size 96 --out squat.png", 0);
    let picture = image::load_from_memory(&folder.read("squat.png")).unwrap();
    for (name, left) in [("standing.png", 0), ("crouched.png", 96)] {
        picture.crop_imm(left, 0, 96, 96).save(folder.0.path().join(name)).unwrap();
    }
    assert!(folder.figure("crouched.png").0 > folder.figure("standing.png").0 + 10);
}

#[test]
fn demo_writes_an_animation_that_moves() {
    let folder = Folder::new();
    folder.run("demo --size 64", 0);
    let bytes = folder.read("demo.gif");
    let frames: Vec<_> =
        gif::DecodeOptions::new().read_info(&bytes[..]).unwrap().into_iter().map(Result::unwrap).collect();
    assert!(frames.len() > 50 && frames[5].buffer != frames[40].buffer);
}

#[test]
fn converted_avatar_poses_as_its_source_does() {
    let folder = Folder::new();
    folder.write("wave.bvh", crate::clips::BVH);
    folder.run("convert pip.vrm --out pip.aavatar", 0);
    let hands = ["pip.vrm", "pip.aavatar"].map(|model| {
        folder.json(&format!("pose {model} --backend cpu --clip wave.bvh --time 1 --out {model}.obj"))["bones"].take()
    });
    assert!(hands[0]["leftHand"][1].as_f64() > hands[0]["head"][1].as_f64());
    assert!(folder.read("pip.vrm.obj") == folder.read("pip.aavatar.obj"));

    let converted = folder.read("pip.aavatar");
    folder.write("cut.vrm", &PIP[..100]);
    folder.run("convert cut.vrm --out pip.aavatar", 1);
    assert!(folder.read("pip.aavatar") == converted);
}

#[test]
fn gltf_reaches_only_files_inside_its_folder() {
    let (folder, file) = (Folder::new(), figure());
    let outside = folder.0.path().join("secret.bin");
    std::fs::create_dir_all(folder.0.path().join("upload/data")).unwrap();
    folder.write("secret.bin", &file.binary);
    folder.write("upload/data/body.bin", &file.binary);
    let inspect = |uri: &str, code| {
        folder.write("upload/model.gltf", file.to_text(uri));
        folder.run("inspect upload/model.gltf", code).1
    };
    assert_eq!(inspect("data/body.bin", 0), "");
    for uri in ["../secret.bin", "%2e%2e/secret.bin", "data\\..\\..\\secret.bin", outside.to_str().unwrap()] {
        assert!(inspect(uri, 1).contains("outside the model's folder"), "{uri}");
    }
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(outside, folder.0.path().join("upload/link.bin")).unwrap();
        assert!(inspect("link.bin", 1).contains("outside the model's folder"));
    }
}

#[test]
fn untidy_tracking_reads_like_clean_tracking() {
    let folder = Folder::new();
    let picture = |text: &[u8]| {
        folder.write("take.jsonl", text);
        folder.run("render pip.vrm --tracking take.jsonl --frames 2 --size 32 --out take.png", 0);
        folder.read("take.png")
    };
    let clean =
        "{\"time\": 0, \"head\": {\"position\": [0, 1, 0]}}\n{\"time\": 1, \"head\": {\"position\": [0, 0.6, 0]}}\n";
    let expected = picture(clean.as_bytes());
    assert!(untidy(clean).iter().all(|variant| picture(variant) == expected));
    // The first release also read a tracker as an array of its position and its rotation.
    let as_arrays = clean.replace("{\"position\": ", "[").replace("]}}", "], null]}");
    assert!(picture(as_arrays.as_bytes()) == expected);
}

#[test]
fn likely_slips_are_named() {
    let folder = Folder::new();
    folder.write(
        "take.jsonl",
        r#"{"time": 0, "head": {"position": [0, 1, 0], "velocity": 0, "rotation": [0, 0, 0, 1]}}"#,
    );
    folder.write("rot.jsonl", r#"{"time": 0, "head": {"position": [0, 1, 0], "rot": [0, 0, 0, 1], "id": 1}}"#);
    assert_eq!(folder.run("solve pip.vrm --tracking take.jsonl --out out.bvh", 0).1, "");
    for (arguments, code, words) in [
        ("solve pip.vrm --tracking rot.jsonl --out out.bvh", 0, r#"ignoring ["id", "rot"]"#),
        ("solve pip.vrm --tracking take.jsonl --fit seated --out out.bvh", 0, "without --trackers devices"),
        ("render pip.vrm --graph locomotion --size 16 --out out.gif", 0, "give a later --until"),
        ("render pip.vrm --graph locomotio --out out.png", 1, "or \"locomotion\""),
        ("render pip.vrm --clip absent.vrma --out out.png", 1, "neither a file nor one of the model's clips"),
        ("render pip.vrm --time -1 --out out.png", 2, "0 or more seconds"),
        ("demo --out absent/out.gif", 1, "no such folder"),
    ] {
        let (_, errors) = folder.run(arguments, code);
        assert!(errors.contains(words), "{arguments}: {errors}");
    }
}

#[test]
fn solve_keeps_the_skeleton_in_its_unit_and_writes_a_frame_a_line() {
    let folder = Folder::new();
    folder.write("rest.bvh", crate::clips::BVH);
    for (skeleton, unit, metres, height) in
        [("rest.bvh", "cm", 0.01, 0.8), ("rest.bvh", "in", 0.0254, 2.0), ("pip.vrm", "cm", 0.01, 1.0)]
    {
        let line = |frame: u8| {
            format!(
                r#"{{"time": {}, "head": {{"position": [0.{frame}, {height}, 0]}}}}"#,
                7.0 + 0.25 * f32::from(frame)
            )
        };
        folder.write("take.jsonl", [0, 1, 2].map(line).join("\n"));
        folder.run(&format!("solve {skeleton} --tracking take.jsonl --unit {unit} --out out.bvh"), 0);
        let (solved, source) = (load(&folder.read("out.bvh")).unwrap(), load(&folder.read(skeleton)).unwrap());
        let names = |model: &aether_avatar::Model| {
            model
                .bones()
                .iter()
                .map(|bone| bone.name.clone())
                .filter(|name| name.contains("eft"))
                .collect::<std::collections::BTreeSet<_>>()
        };
        assert_eq!((names(&solved), solved.clips()[0].duration), (names(&source), 0.5));
        let mut solo = Solo::new(&solved);
        solo.avatar().set_clip(&solved, 0, 0.5).unwrap();
        assert_near(solo.position(aether_avatar::HumanBone::Head) * metres / 0.01, [0.2, height, 0.0], 1e-3);
    }
    assert!(
        folder.run("solve pip.vrm --tracking take.jsonl --trackers devices --out out.bvh", 1).1.contains("both hands")
    );
}

#[test]
fn lipsync_writes_a_row_each_hundredth() {
    let folder = Folder::new();
    let format = hound::WavSpec {
        channels: 2,
        sample_rate: 44_100,
        bits_per_sample: 24,
        sample_format: hound::SampleFormat::Int,
    };
    let mut writer = hound::WavWriter::create(folder.0.path().join("ah.wav"), format).unwrap();
    sample::voice::speak("  aaa", 44_100)
        .into_iter()
        .flat_map(|sample| [(sample * 8e6) as i32; 2])
        .for_each(|sample| writer.write_sample(sample).unwrap());
    writer.finalize().unwrap();
    folder.run("lipsync ah.wav --out ah.tsv", 0);
    let table = String::from_utf8(folder.read("ah.tsv")).unwrap();
    let rows: Vec<Vec<&str>> = table.lines().map(|line| line.split('\t').collect()).collect();
    assert_eq!((rows.len(), rows[0][11], rows[10][0]), (51, "aa", "0.10"));
    assert!(rows[10][1].parse::<f32>().unwrap() > 0.95);
    assert!(rows[45][11].parse::<f32>().unwrap() > 0.5);
    let whole = folder.read("ah.wav");
    let data = whole.windows(4).position(|tag| tag == b"data").unwrap();
    // A piped WAV has no length in its data chunk. Here that follows a padded chunk whose text contains "data".
    let rest = [b"LIST\x09\0\0\0 metadata\0data\xff\xff\xff\xff", &whole[data + 8..]].concat();
    folder.write("piped.wav", [&whole[..data], &rest].concat());
    folder.run("lipsync piped.wav --out piped.tsv", 0);
    assert!(folder.read("piped.tsv") == table.as_bytes());
}

#[test]
fn names_from_a_file_stay_text_in_every_output() {
    const NAME: &str = "../a\u{1b}[2J\u{9b}\u{202e}\r\nv 1 2 3\n} JOINT \"x\" {";
    let (folder, mut file) = (Folder::new(), crate::sweeps::seeds::full_vrm1());
    for section in ["nodes", "meshes", "materials", "animations"] {
        file.json[section].as_array_mut().unwrap().iter_mut().for_each(|item| item["name"] = NAME.into());
    }
    let vrm = &mut file.json["extensions"]["VRMC_vrm"];
    vrm["expressions"]["custom"][NAME] = vrm["expressions"]["preset"]["aa"].clone();
    (vrm["meta"]["name"], vrm["meta"]["authors"][0]) = (NAME.into(), NAME.into());
    folder.write("odd.vrm", file.to_bytes());
    folder.write("take.jsonl", r#"{"time": 0, "head": {"position": [0, 1.5, 0]}}"#);
    file.json["accessors"][2]["count"] = 99.into();
    folder.write("bad.vrm", file.to_bytes());

    let runs = [
        ("inspect odd.vrm", 0),
        ("inspect odd.vrm --json", 0),
        ("inspect bad.vrm", 1),
        ("pose odd.vrm --expression absent=1 --out odd.obj", 1),
        ("pose odd.vrm --out odd.obj", 0),
        ("solve odd.vrm --tracking take.jsonl --out odd.bvh", 0),
    ];
    let printed = runs.map(|(arguments, code)| <[String; 2]>::from(folder.run(arguments, code)).concat());
    let [obj, bvh] = ["odd.obj", "odd.bvh"].map(|name| String::from_utf8(folder.read(name)).unwrap());
    for text in printed.iter().chain([&obj, &bvh]) {
        assert!(!text.contains(['\u{1b}', '\u{9b}', '\u{202e}', '\r']) && !text.contains("\nv 1 2 3"), "{text:?}");
    }
    assert!(folder.json("inspect odd.vrm")["humanoid"]["hips"].as_str().unwrap().starts_with("../a"));
    // No brace from a bone's name reaches the BVH, so all its bones load again.
    assert_eq!(
        load(bvh.as_bytes()).unwrap().bones().iter().filter(|bone| bone.name.contains("JOINT")).count(),
        bvh.matches("CHANNELS").count()
    );
    assert_eq!(std::fs::read_dir(&folder.0).unwrap().count(), 6);
}

#[test]
fn inspect_says_what_the_face_does_and_what_is_heavy() {
    let folder = Folder::new();
    let report = folder.json("inspect pip.vrm");
    assert!(["talks", "blinks", "looks"].iter().all(|ability| report[ability].is_string()), "{report}");
    assert_close(
        report["height"].as_f64().unwrap() as f32,
        Solo::new(&pip()).avatar().viewpoint().unwrap().eye_height,
        0.02,
    );
    let triangles: Vec<u64> =
        report["meshes"].as_array().unwrap().iter().map(|mesh| mesh["triangles"].as_u64().unwrap()).collect();
    assert!(triangles.iter().rev().is_sorted() && Some(triangles.iter().sum()) == report["triangles"].as_u64());

    folder.write("plain.glb", painted(figure(), &png_header(1024), serde_json::json!({})).to_bytes());
    let (text, _) = folder.run("inspect plain.glb", 0);
    for line in ["talks        no", "blinks       no", "looks        no", "(guessed)", "1024 x 1024, 1.3 MiB"] {
        assert!(text.contains(line), "{text}");
    }
}

#[cfg(feature = "optimize")]
#[test]
fn optimize_meets_limits_and_writes_nothing_when_it_cannot_or_may_not() {
    let folder = Folder::new();
    let report = folder.json("optimize pip.vrm --rating S --limit triangles=1500 --textures none --out a.aavatar");
    assert!(report["losses"][0].as_str().unwrap().starts_with("triangles, from"), "{report}");
    let triangles = &folder.json("inspect a.aavatar")["triangles"];
    assert!(*triangles == report["after"]["triangles"] && triangles.as_u64() <= Some(1500));

    let lighter = folder.read("a.aavatar");
    assert!(folder.run("optimize a.aavatar --rating S --out ./a.aavatar", 1).1.contains("replace its original"));
    assert!(folder.read("a.aavatar") == lighter);

    folder.write("closed.vrm", vrm1().to_bytes());
    assert!(folder.run("optimize closed.vrm --rating S --out b.aavatar", 1).1.contains("--permitted"));
    assert!(
        folder
            .run("optimize pip.vrm --rating S --limit bones=2 --out b.aavatar", 1)
            .1
            .contains("bones, and the most is 2")
    );
    assert!(folder.run("optimize pip.vrm --rating S --limit hats=2 --out b.aavatar", 2).1.contains("material_slots"));
    assert!(!folder.0.path().join("b.aavatar").exists());
    assert!(
        folder.run("optimize closed.vrm --rating S --permitted --out b.aavatar", 0).0.contains("forbids modification")
    );
}
