//! The C++ and C# bindings and the engine layers over them.

pub mod abi;
mod cpp;
pub mod csharp;
mod declarations;
#[cfg(all(target_os = "linux", feature = "optimize"))]
mod engine_files;
mod header;
#[cfg(all(target_os = "linux", feature = "optimize"))]
mod unity;
#[cfg(all(target_os = "linux", feature = "optimize"))]
mod unreal;

use std::path::{Path, PathBuf};
use std::process::Command;

use aether_avatar::SkinnedVertex;

use crate::support::*;

/// Holds a program that takes an avatar and a file to write to the vertices of tests/c/scene.c. Gives what it printed.
fn assert_same_scene(command: impl Fn(&Path) -> Command) -> String {
    let reference = Program::new("tests/c/scene.c");
    let avatars = [Some(reference.pip()), data("avatars/vrm0/godette.vrm")].into_iter().flatten();
    let printed = avatars.map(|avatar| {
        let [expected, actual] = ["expected", "actual"].map(|name| reference.0.path().join(name));
        succeed(reference.on(&avatar).arg(&expected));
        let printed = succeed(command(&avatar).arg(&actual)).0;
        let [expected, actual] = [expected, actual].map(|path| std::fs::read(path).unwrap());
        assert!(expected == actual, "{} is skinned differently", avatar.display());
        // The left hand ends up raised, and in Unity's space, left is -X.
        let vertices: Vec<SkinnedVertex> = bytemuck::pod_collect_to_vec(&actual);
        assert!(
            vertices.iter().any(|vertex| glam::Vec3::from(vertex.position).distance([-0.25, 1.48, 0.25].into()) < 0.2)
        );
        printed
    });
    printed.collect()
}

/// The library's own tests hold Rust's structs to this file.
#[test]
#[cfg(target_pointer_width = "64")]
fn committed_layouts_are_those_of_c_and_cpp() {
    let layouts = abi::layouts("c");
    assert_eq!(layouts, abi::layouts("cpp"));
    let lines: String = layouts.iter().map(|line| format!("    ({line})\n")).collect();
    let text = format!("// Sizes and offsets on 64-bit targets, as a C compiler gives them.\nlayouts! {{\n{lines}}}\n");
    assert_generated("tests/c/layouts.in", text.as_bytes());
}

#[test]
fn panda3d_example_draws_a_crowd() {
    let has_panda =
        Command::new("python3").args(["-c", "import panda3d"]).output().is_ok_and(|done| done.status.success());
    if !has_panda {
        return skip::skip("python3 has no panda3d");
    }
    let folder = tempfile::TempDir::new().unwrap();
    let [avatar, picture] = ["pip.vrm", "crowd.png"].map(|name| folder.path().join(name));
    std::fs::write(&avatar, &*PIP).unwrap();
    let library =
        PathBuf::from(format!("{}aether_avatar{}", std::env::consts::DLL_PREFIX, std::env::consts::DLL_SUFFIX));
    succeed(Command::new("python3").arg("examples/panda3d/crowd.py").args([
        Program::libraries().join(library),
        avatar,
        picture.clone(),
    ]));
    let picture = image::open(picture).unwrap().into_rgb8();
    let covered = picture.pixels().filter(|&pixel| pixel != picture.get_pixel(0, 0)).count();
    assert!((picture.len() / 30..picture.len() / 6).contains(&covered), "{covered}");
}
