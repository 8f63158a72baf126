//! The Unity package's components, over stand-ins for Unity and the real library. The tests themselves are in tests/unity.

use std::path::Path;

use serde_json::json;
use tempfile::TempDir;

use super::csharp::harness;
use crate::support::sample::voice::speak;
use crate::support::*;
use crate::vulkan::has_vulkan;

/// A textured figure whose expression `blush` takes its green to a quarter.
fn blushing() -> Glb {
    let image = png(1024, 1024, |_, row| if row == 0 { [255, 0, 0, 255] } else { [0, 0, 255, 255] });
    painted(vrm1(), &image, json!({})).with(|file| {
        let bind = json!({"material": 0, "type": "color", "targetValue": [1, 0.25, 0.25, 1]});
        file.json["extensions"]["VRMC_vrm"]["expressions"]["custom"]["blush"] = json!({"materialColorBinds": [bind]});
    })
}

fn write_files(folder: &Path) {
    let heavy = painted(vrm1(), &png_header(16_384), json!({}));
    let prop = figure().with(|file| {
        for node in file.json["nodes"].as_array_mut().unwrap() {
            node["name"] = json!("part");
            node["translation"] = json!([0, 0, 0]);
        }
    });
    let mut nodding = vrm1();
    nodding.animate((HEAD, "rotation"), "LINEAR", &[0.0, 1.0], &[IDENTITY, [0.28, 0.0, 0.0, 0.96]]);
    let vowel = bytemuck::cast_slice(&speak("aaaaaaaaaa", 48_000)).to_vec();
    let files = [
        ("pip.vrm", PIP.clone()),
        ("blushing.vrm", blushing().to_bytes()),
        ("heavy.vrm", heavy.to_bytes()),
        ("prop.glb", prop.to_bytes()),
        ("nodding.vrm", nodding.to_bytes()),
        ("vowel.f32", vowel),
    ];
    for (name, bytes) in files {
        std::fs::write(folder.join(name), bytes).unwrap();
    }
    for path in ["avatars/vrm0/godette.vrm", "avatars/glb/rpm_male_arkit.glb"].into_iter().filter_map(data) {
        std::fs::copy(&path, folder.join(format!("skinned_{}", path.file_name().unwrap().display()))).unwrap();
    }
}

#[test]
fn components_run_over_the_real_library() {
    let Some(harness) = has_vulkan().then(|| harness("tests/unity", "dotnet")).flatten() else { return };
    let folder = TempDir::new().unwrap();
    write_files(folder.path());
    let mut build = compiler(true).to_command();
    build.args(["tests/stand_ins/unity/compute.cpp", "-shared", "-Iexamples/vulkan", "-lvulkan", "-laether_avatar"]);
    succeed(build.arg("-L").arg(Program::libraries()).arg("-o").arg(folder.path().join("libstand_in_compute.so")));

    let libraries = std::env::join_paths([folder.path(), &Program::libraries()]).unwrap();
    let printed = succeed(harness().arg(folder.path()).env("LD_LIBRARY_PATH", libraries)).0;
    print!("{printed}");
    assert!(printed.contains("ok FeetAreOnTheFloor"));
}
