//! Compiles the C programs against the committed header and the shared library, and runs them.

use std::ops::Range;
use std::path::{Path, PathBuf};

use aether_avatar::*;

use crate::support::*;

const HEADER: &str = "include/aether_avatar.h";

fn harness(name: &str) {
    let program = Program::new(&format!("tests/c/{name}.c"));
    succeed(&mut program.on(&program.pip()));
}

#[test]
fn misuse_gives_a_status_and_a_message() {
    harness("misuse");
}

#[test]
fn snippets_of_the_manual_run() {
    harness("manual");
}

#[test]
fn frame_works_from_c() {
    harness("frame");
}

#[test]
fn content_is_read_built_and_saved_from_c() {
    harness("content");
}

#[test]
fn body_works_from_c() {
    harness("body");
}

#[test]
fn face_works_from_c() {
    harness("face");
}

#[test]
fn graphs_and_packets_work_from_c() {
    harness("animation");
}

#[test]
fn two_worlds_stay_together_over_a_lossy_link() {
    let program = Program::new("examples/two_worlds.c");
    let (out, _) = succeed(&mut program.on(&program.pip()));
    let numbers: Vec<f32> = out.split(' ').filter_map(|word| word.parse().ok()).collect();
    assert!(numbers[0] >= 6.0 && numbers[1] <= 128.0 && (0.05..0.4).contains(&numbers[2]), "{out}");
}

/// The built-in avatar, and real ones of a person's build and of a cartoon's.
fn social_avatars(program: &Program) -> Vec<PathBuf> {
    let real = ["glb/rpm_male_arkit.glb", "vrm0/godette.vrm", "vrm0/crimsom.vrm"];
    let real = data("avatars").into_iter().flat_map(|folder| real.map(|name| folder.join(name)));
    [program.pip()].into_iter().chain(real).collect()
}

#[test]
fn seats_vehicles_targets_and_emotes_hold_on_both_sides_of_a_lossy_link() {
    let program = Program::new("tests/c/social.c");
    for avatar in social_avatars(&program) {
        println!("{}\n{}", avatar.display(), succeed(&mut program.on(&avatar)).0);
    }
}

#[test]
fn social_world_does_all_that_it_says() {
    let program = Program::new("examples/social_world.c");
    for avatar in social_avatars(&program) {
        let (out, _) = succeed(&mut program.on(&avatar));
        let number =
            |scene: &str| out.lines().find_map(|line| line.strip_prefix(scene)?.split(' ').nth(1)?.parse::<f32>().ok());
        let is_within = |scene: &str, range: Range<f32>| number(scene).is_some_and(|number| range.contains(&number));
        assert!(["seat", "car", "bar", "pose"].iter().all(|scene| is_within(scene, 0.0..1.0)), "{out}");
        assert!(
            is_within("emote", 20.0..150.0) && is_within("footsteps", 5.0..40.0) && is_within("ray", 3.0..40.0),
            "{out}"
        );
        assert!(number("grab").is_none_or(|lift| lift > 1.0), "{out}");
        for words in ["mesh is off", "to the copy", "animation  1 avatars", "the root is ignored"] {
            assert!(out.contains(words), "{out}");
        }
    }
}

#[test]
fn optimiser_works_from_cpp_or_says_that_it_is_absent() {
    let flags: &[&str] = if cfg!(feature = "optimize") { &[] } else { &["-DWITHOUT_OPTIMIZER"] };
    let program = Program::with("tests/c/optimize.cpp", flags);
    succeed(&mut program.on(&program.pip()));
}

#[cfg(feature = "optimize")]
#[test]
fn upload_service_stores_an_avatar_with_compressed_textures() {
    let program = Program::new("examples/upload_service.c");
    let stored = program.pip().with_file_name("stored.aavatar");
    let (out, _) = succeed(program.on(&program.pip()).arg(&stored));
    assert!(out.contains("a texture of BC7"), "{out}");
    let model = load_path(&stored);
    assert!(model.rating() == AvatarRatingBucket::S && model.atlas().is_some());
}

#[test]
fn crowd_works_from_c() {
    harness("crowd");
}

#[test]
fn stages_work_from_c() {
    harness("stages");
}

fn check_example(program: &Program, avatar: &Path) {
    let span = |backend: &str| {
        let (out, _) = succeed(program.on(avatar).arg(backend));
        assert!(out.contains("the eyes are 1.200 m high"), "{out}");
        assert_eq!(out.contains("skinned on the CPU"), backend == "cpu", "{out}");
        out.lines().find(|line| line.contains("spans")).unwrap().replace("-0.000", "0.000")
    };
    let cpu = span("cpu");
    if has_gpu() {
        assert_eq!(span("gpu"), cpu);
    }
}

#[test]
fn example_runs_on_both_back_ends() {
    let program = Program::new("examples/first_avatar.c");
    check_example(&program, &program.pip());
}

#[test]
fn example_runs_on_real_avatars() {
    let Some(avatars) = data("avatars") else { return };
    let program = Program::new("examples/first_avatar.c");
    check_example(&program, &avatars.join("vrm0/godette.vrm"));
    check_example(&program, &avatars.join("vrm1/godette_reexport.vrm"));
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_adapter_the_world_falls_back_and_says_so() {
    let program = Program::new("examples/first_avatar.c");
    let no_drivers = ["VK_DRIVER_FILES", "VK_ICD_FILENAMES"].map(|name| (name, program.0.path().join("absent.json")));
    let (out, errors) = succeed(program.on(&program.pip()).arg("gpu").envs(no_drivers));
    assert!(
        out.contains("skinned on the CPU") && errors.contains("warning: skinning on the CPU, because"),
        "{out}{errors}"
    );
}

#[test]
fn header_is_valid_cpp() {
    let compiler = compiler(true);
    let flags =
        if compiler.is_like_msvc() { ["/Zs", "/TP", "/nologo"] } else { ["-fsyntax-only", "-pedantic", "-xc++"] };
    succeed(compiler.to_command().args(flags).arg(HEADER));
}

#[test]
fn constants_are_numbered_as_the_rust_enums() {
    let header = std::fs::read_to_string(HEADER).unwrap().replace('_', "").to_lowercase();
    let check = |prefix: &str, variant: &dyn std::fmt::Debug, number: u32| {
        let line = format!("#define aether{prefix}{variant:?} {number}").to_lowercase();
        assert!(header.lines().any(|defined| defined == line), "the header lacks {line}");
    };
    macro_rules! check {
        ($($prefix:literal $kind:ident [$($variant:ident)+])+) => {
            $($(check($prefix, &$kind::$variant, $kind::$variant as u32);)+)+
        };
    }
    HumanBone::ALL.iter().for_each(|bone| check("humanbone", bone, *bone as u32));
    TargetKind::ALL.iter().for_each(|kind| check("target", kind, *kind as u32));
    Viseme::ALL.iter().for_each(|viseme| check("viseme", viseme, *viseme as u32));
    TrackerRole::ALL.iter().for_each(|role| check("tracker", role, 1 << *role as u32));
    check! {
        "space" Space [Gltf Unity Unreal OpenXr]
        "backend" Backend [Cpu Gpu]
        "skinning" SkinningMethod [Linear DualQuaternion]
        "socket" Socket [LeftPalm RightPalm Head NameTag]
        "volume" VolumeKind [Hit Spring Collider]
        "shape" VolumeShape [Capsule HollowCapsule Plane]
        "name" NameKind [Bone Mesh Morph Expression Material Clip]
        "debug" DebugKind [Bone Tracker Target Volume Spring Collider]
        "side" Side [Left Right]
        "packetquality" PacketQuality [Lowest Low Medium Top]
        "spinelock" SpineLock [Head Hips Both]
        "calibration" CalibrationMode [Height ArmSpan Seated]
        "property" MaterialProperty [BaseColor Emissive ShadeColor MatcapColor RimColor OutlineColor UvTransform]
        "tier" AvatarLodTier [FullMesh Simplified Billboard Dot]
        "rating" AvatarRatingBucket [OverBudget C B A S]
        "shading" Shading [Pbr Unlit Mtoon]
        "alpha" AlphaMode [Opaque Mask Blend]
        "outline" OutlineMode [None World Screen]
        "wrap" Wrap [Repeat Mirror Clamp]
        "slot" TextureSlot [BaseColor MetallicRoughness Normal Occlusion Emissive Shade ShadingShift Matcap Rim]
        "slot" TextureSlot [OutlineWidth UvAnimationMask]
        "wearers" Wearers [OnlyAuthor Licensed Everyone]
        "commercialuse" CommercialUse [PersonalNonProfit PersonalProfit Corporation]
        "modification" Modification [Prohibited Allowed AllowedWithRedistribution]
    }
}
