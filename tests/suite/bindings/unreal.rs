//! The Unreal plugin, over stand-ins for the engine and the real library. The tests themselves are in tests/unreal.

use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use super::engine_files;
use crate::support::*;

/// Unreal 5.3 and 5.7.
const OLDEST: u32 = 503;
const NEWEST: u32 = 507;
const PLUGIN: &str = "bindings/unreal/Source";
const STAND_INS: &str = "tests/stand_ins/unreal";
const REAL_AVATARS: [&str; 12] = [
    "avatars/vrm0/cool_loops.vrm",
    "avatars/vrm0/crimsom.vrm",
    "avatars/vrm0/cryptovoxels.vrm",
    "avatars/vrm0/godette.vrm",
    "avatars/vrm0/vladi.vrm",
    "avatars/vrm1/debug_robot.vrm",
    "avatars/glb/kaykit_mage.glb",
    "avatars/glb/rpm_brunette_visemes.glb",
    "avatars/glb/rpm_male_arkit.glb",
    "heavy/hairy.vrm",
    "heavy/valid_medic.glb",
    "heavy/vroid.glb",
];

fn subfolders(folder: &str) -> impl Iterator<Item = PathBuf> + use<> {
    std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_dir())
}

/// A folder with an empty file for each header that Unreal's header tool would write.
fn generated_headers() -> TempDir {
    let folder = TempDir::new().unwrap();
    for (path, _) in [sources(PLUGIN, "h"), sources("examples/unreal", "h")].concat() {
        std::fs::write(folder.path().join(path.with_extension("generated.h").file_name().unwrap()), "").unwrap();
    }
    folder
}

fn compile(version: u32, has_editor: bool, includes: impl IntoIterator<Item = PathBuf>) -> Command {
    let mut command = compiler(true).to_command();
    command.args(["-O0", "-fno-exceptions", "-Wshadow"]);
    command.args([format!("-DSTAND_IN_VERSION={version}"), format!("-DWITH_EDITOR={}", u8::from(has_editor))]);
    command.args(includes.into_iter().map(|folder| format!("-I{}", folder.display())));
    command
}

/// Each file sees only the headers of the modules that its own module's rules name.
fn compile_each_file_alone(version: u32) {
    let generated = generated_headers();
    for module in subfolders(PLUGIN).filter(|folder| !folder.ends_with("ThirdParty")) {
        let rules = sources(&module, "cs").remove(0).1;
        let named = rules.split('"').skip(1).step_by(2);
        let others =
            named.flat_map(|name| [Path::new(STAND_INS).join(name), Path::new(PLUGIN).join(name).join("Public")]);
        let includes = [module.join("Public"), module.join("Private"), generated.path().to_owned()];
        let files = sources(&module, "cpp").into_iter().map(|(path, _)| path);
        succeed(compile(version, true, includes.into_iter().chain(others)).arg("-fsyntax-only").args(files));
    }
}

#[test]
fn each_file_compiles_alone_for_the_oldest_engine() {
    compile_each_file_alone(OLDEST);
}

#[test]
fn each_file_compiles_alone_for_the_newest_engine() {
    compile_each_file_alone(NEWEST);
}

/// Gives a folder with the program `harness`. All is one unit, as in the engine's unity builds.
fn build_harness(version: u32, has_editor: bool) -> TempDir {
    let folder = generated_headers();
    let files = [PLUGIN, STAND_INS, "tests/unreal"].into_iter().flat_map(|root| sources(root, "cpp"));
    let lines: Vec<_> = files.map(|(path, _)| format!("#include \"{}\"\n", path.display())).collect();
    std::fs::write(folder.path().join("whole.cpp"), lines.concat()).unwrap();
    let modules = subfolders(PLUGIN).flat_map(|module| [module.join("Public"), module.join("Private")]);
    let includes = subfolders(STAND_INS).chain(modules).chain([".".into(), folder.path().to_owned()]);
    let mut command = compile(version, has_editor, includes);
    command.arg(folder.path().join("whole.cpp")).args(["-pthread", "-laether_avatar", "-L"]).arg(Program::libraries());
    succeed(command.arg("-o").arg(folder.path().join("harness")));
    folder
}

fn harness(folder: &Path) -> Command {
    let mut command = Program::command(folder.join("harness"));
    command.arg(folder);
    command
}

fn run_tests(folder: &Path, real_avatars: &[&str]) {
    engine_files::write(folder, real_avatars);
    let printed = succeed(&mut harness(folder)).0;
    print!("{printed}");
    assert!(printed.contains("ok FeetAreOnTheFloor"));
}

/// On Windows, the first call of a library that did not load is a crash. Here each call is one.
fn run_without_library(folder: &Path) {
    let header = std::fs::read_to_string("include/aether_avatar.h").unwrap();
    let names = header.lines().filter_map(|line| line.split_once(' ')?.1.split_once('(').map(|(name, _)| name));
    let functions = names.filter(|name| name.starts_with("aether_") && !name.contains(' '));
    let traps: Vec<_> = functions.map(|name| format!("void {name}(void) {{ __builtin_trap(); }}\n")).collect();
    std::fs::write(folder.join("traps.c"), traps.concat()).unwrap();
    let mut command = compiler(false).to_command();
    succeed(command.args(["-shared", "traps.c", "-o", "libaether_avatar.so"]).current_dir(folder));
    assert!(succeed(harness(folder).arg("--no-library").env("LD_LIBRARY_PATH", folder)).0.contains("ok "));
}

/// The harness has written each material's Custom nodes as the engine's translator would.
fn compile_materials(folder: &Path) {
    if !has_program("glslangValidator") {
        return;
    }
    let includes = std::fs::read_to_string("bindings/unreal/Shaders/Private/AetherMaterial.ush").unwrap();
    let includes = includes.replace("#pragma once", "").replace(
        "#include \"/Plugin/AetherAvatar/Private/Shade.ush\"",
        &std::fs::read_to_string("shaders/shade.hlsl").unwrap(),
    );
    let template = std::fs::read_to_string(Path::new(STAND_INS).join("MaterialTemplate.hlsl")).unwrap();
    let shaders = [sources(folder, "frag"), sources(folder, "vert")].concat();
    // Seventeen materials, of which three move their vertices.
    assert_eq!(shaders.len(), 20);
    for (path, nodes) in shaders {
        std::fs::write(&path, [template.as_str(), &includes, &nodes].concat()).unwrap();
        succeed(Command::new("glslangValidator").args(["-D", "-V", "-e", "main"]).arg(&path).current_dir(folder));
    }
}

#[test]
fn plugin_runs_in_a_game_of_the_oldest_engine() {
    let folder = build_harness(OLDEST, false);
    run_tests(folder.path(), &[]);
    run_without_library(folder.path());
}

#[test]
fn plugin_runs_in_the_editor_of_the_newest_engine() {
    let folder = build_harness(NEWEST, true);
    run_tests(folder.path(), &REAL_AVATARS);
    compile_materials(folder.path());
}
