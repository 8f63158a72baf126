//! The C# binding on .NET and on Mono, and the engine layers that are written in C#.

use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

use super::{abi, assert_same_scene, declarations};
use crate::support::*;

/// Gives the folder of the results.
fn build(project: &str) -> Option<TempDir> {
    let folder = has_program("dotnet").then(|| TempDir::new().unwrap())?;
    let mut command = Command::new("dotnet");
    command.args(["build", project, "--disable-build-servers", "--configfile", "bindings/csharp/nuget.config"]);
    succeed(command.arg("--artifacts-path").arg(folder.path().join("parts")).arg("--output").arg(folder.path()));
    Some(folder)
}

/// Builds a project whose program is `Harness`. Gives a way to start it on `runtime`, or `None` after reporting a skip.
pub fn harness(project: &str, runtime: &'static str) -> Option<impl Fn() -> Command + use<>> {
    let folder = has_program(runtime).then(|| build(project)).flatten()?;
    let framework = r#"{"runtimeOptions": {"rollForward": "Major", "framework": {"name": "Microsoft.NETCore.App", "version": "8.0.0"}}}"#;
    std::fs::write(folder.path().join("Harness.runtimeconfig.json"), framework).unwrap();
    Some(move || {
        let mut command = Program::command(runtime);
        command.arg(folder.path().join("Harness.dll"));
        command
    })
}

fn check_harness(runtime: &'static str) -> Option<String> {
    let harness = harness("tests/csharp", runtime)?;

    // Names differ by their case, and a handle's by its ending.
    let plain = |line: &str| line.replace("Id, 8, ", ", 8, ").replace('_', "").to_lowercase();
    let theirs: Vec<_> = succeed(&mut harness()).0.lines().map(plain).collect();
    for line in abi::layouts("c") {
        assert!(theirs.contains(&plain(&line)), "C# does not have {line}");
    }
    Some(assert_same_scene(|avatar: &Path| {
        let mut command = harness();
        command.arg(avatar);
        command
    }))
}

#[test]
fn committed_declarations_are_current() {
    assert_generated("bindings/csharp/Aether/Native.g.cs", declarations::generate(&abi::parse()).as_bytes());
}

#[test]
fn every_function_has_a_method() {
    let (generated, written): (Vec<_>, Vec<_>) =
        sources("bindings/csharp", "cs").into_iter().partition(|(path, _)| path.ends_with("Native.g.cs"));
    let defaults = generated[0].1.lines().filter(|line| line.contains(" Default {"));
    let lines: Vec<_> = written.iter().map(|(_, text)| text.as_str()).chain(defaults).collect();
    assert_eq!(abi::unbound(&lines.join("\n")), [""; 0]);
}

#[test]
fn dotnet_has_the_layouts_and_the_vertices_of_c() {
    check_harness("dotnet");
}

#[test]
fn mono_has_them_too_and_survives_domain_unloads() {
    assert!(check_harness("mono").is_none_or(|out| out.contains("unloaded")));
}

#[test]
fn unreal_build_rules_compile_against_stand_ins() {
    assert!(build("tests/stand_ins/unreal").is_none_or(|folder| folder.path().join("BuildTool.dll").exists()));
}
