//! The files that the tests of the Unity package and the Unreal plugin load.

use std::path::Path;

use serde_json::json;

use crate::support::sample::voice::speak;
use crate::support::*;

/// A textured figure whose expression `blush` takes its green to a quarter.
fn blushing() -> Glb {
    let image = png(1024, 1024, |_, row| if row == 0 { [255, 0, 0, 255] } else { [0, 0, 255, 255] });
    painted(vrm1(), &image, json!({})).with(|file| {
        let bind = json!({"material": 0, "type": "color", "targetValue": [1, 0.25, 0.25, 1]});
        file.json["extensions"]["VRMC_vrm"]["expressions"]["custom"]["blush"] = json!({"materialColorBinds": [bind]});
    })
}

/// A figure with an outlined ribbon over 200 more joints, whose binds are sheared and whose names would clash in an engine.
fn ribbon() -> Glb {
    const JOINT_COUNT: usize = 200;
    let toon = json!({"specVersion": "1.0", "outlineWidthMode": "worldCoordinates", "outlineWidthFactor": 0.01});
    let mut file = painted(vrm1(), &png(4, 4, |_, _| [255; 4]), json!({"extensions": {"VRMC_materials_mtoon": toon}}));
    let names = ["None", "Tail", "tail", "", "a.b:c/d", "\u{fffe}", "\u{ffff}", &"尾".repeat(2000)];
    let (mut joints, mut binds) = (Vec::new(), Vec::new());
    for joint in 0..JOINT_COUNT {
        let step = joint as f32 / JOINT_COUNT as f32;
        let node = json!({"name": names[joint % names.len()], "translation": [0.1 * (50.0 * step).sin(), step, 0]});
        joints.push(file.node(Some(HIPS), node));
        binds.push([1.0, 0.0, 0.0, 0.0, 0.2 * step, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, -1.5 * step, 0.0, 1.0]);
    }
    file.json["skins"][0] = json!({"joints": joints, "inverseBindMatrices": file.accessor(&binds)});

    let vertices = 0..2 * (JOINT_COUNT - 3);
    let positions: Vec<_> = vertices.clone().map(|at| [0.1 * (at % 2) as f32, 0.004 * at as f32, 0.0]).collect();
    let influences: Vec<_> = vertices.clone().map(|at| [0, 1, 2, 3].map(|next| (at / 2 + next) as u8)).collect();
    let offsets: Vec<_> = vertices.clone().map(|at| [0.0, 0.0, 0.02 * (at % 3) as f32]).collect();
    let indices: Vec<_> =
        (0..vertices.end as u16 - 2).flat_map(|at| [[at + at % 2], [at + 1 - at % 2], [at + 2]]).collect();
    file.attribute("POSITION", &positions);
    file.attribute("NORMAL", &vec![[0.0_f32, 0.0, 1.0]; vertices.end]);
    file.attribute("JOINTS_0", &influences);
    file.attribute("WEIGHTS_0", &vec![[0.4_f32, 0.3, 0.2, 0.1]; vertices.end]);
    file.primitive()["indices"] = file.accessor(&indices).into();
    file.primitive()["targets"] = json!([{"POSITION": file.accessor(&offsets)}]);
    file
}

/// Each of the `real` avatars is copied with the prefix `skinned_`, if there is data.
pub fn write(folder: &Path, real: &[&str]) {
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
        ("ribbon.vrm", ribbon().to_bytes()),
        ("vowel.f32", vowel),
    ];
    for (name, bytes) in files {
        std::fs::write(folder.join(name), bytes).unwrap();
    }
    for path in real.iter().copied().filter_map(data) {
        std::fs::copy(&path, folder.join(format!("skinned_{}", path.file_name().unwrap().display()))).unwrap();
    }
}
