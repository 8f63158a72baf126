//! The Unity package's components, over stand-ins for Unity and the real library. The tests themselves are in tests/unity.

use tempfile::TempDir;

use super::csharp::harness;
use super::engine_files;
use crate::support::*;
use crate::vulkan::has_vulkan;

#[test]
fn components_run_over_the_real_library() {
    let Some(harness) = has_vulkan().then(|| harness("tests/unity", "dotnet")).flatten() else { return };
    let folder = TempDir::new().unwrap();
    engine_files::write(folder.path(), &["avatars/vrm0/godette.vrm", "avatars/glb/rpm_male_arkit.glb"]);
    let mut build = compiler(true).to_command();
    build.args(["tests/stand_ins/unity/compute.cpp", "-shared", "-Iexamples/vulkan", "-lvulkan", "-laether_avatar"]);
    succeed(build.arg("-L").arg(Program::libraries()).arg("-o").arg(folder.path().join("libstand_in_compute.so")));

    let libraries = std::env::join_paths([folder.path(), &Program::libraries()]).unwrap();
    let printed = succeed(harness().arg(folder.path()).env("LD_LIBRARY_PATH", libraries)).0;
    print!("{printed}");
    assert!(printed.contains("ok FeetAreOnTheFloor"));
}
