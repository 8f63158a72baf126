//! C++ and C# programs of each release compile against the present bindings, and run.

use std::collections::HashSet;
use std::process::Command;

use tempfile::TempDir;

use super::assert_optimiser_ran_if_built;
use crate::bindings::csharp;
use crate::support::*;

#[test]
fn first_cpp_harness_runs() {
    let program = Program::with("tests/frozen/v1/cpp/scene.cpp", &["-fno-exceptions", "-fno-rtti"]);
    succeed(program.on(&program.pip()).arg(program.0.path().join("vertices")));
}

#[test]
fn every_first_cpp_method_works() {
    let program = Program::new("tests/frozen/v1/cpp/methods.cpp");
    succeed(&mut program.on(&program.pip()));
}

#[test]
fn every_second_cpp_method_works() {
    let program = Program::new("tests/frozen/v2/cpp/methods.cpp");
    assert_optimiser_ran_if_built(&succeed(&mut program.on(&program.pip())).0);
}

/// With no arguments, a release's `harness` lists the present binding's members.
fn assert_members_remain(project: &str, mut harness: Command) {
    let listed = succeed(&mut harness).0;
    let present: HashSet<_> = listed.lines().collect();
    let released = std::fs::read_to_string(format!("{project}/members.txt")).unwrap();
    let lost: Vec<_> = released.lines().filter(|member| !present.contains(member)).collect();
    assert!(lost.is_empty(), "the binding no longer has {lost:#?}");
}

fn check_first_csharp(runtime: &'static str) {
    let project = "tests/frozen/v1/csharp";
    let Some(harness) = csharp::harness(project, runtime) else { return };
    assert_members_remain(project, harness());

    let folder = TempDir::new().unwrap();
    let avatar = folder.path().join("pip.vrm");
    std::fs::write(&avatar, &*PIP).unwrap();
    succeed(harness().arg(avatar));
}

#[test]
fn first_csharp_members_remain_and_work_on_dotnet() {
    check_first_csharp("dotnet");
}

#[test]
fn first_csharp_members_remain_and_work_on_mono() {
    check_first_csharp("mono");
}

fn check_second_csharp(runtime: &'static str) {
    let project = "tests/frozen/v2/csharp";
    let Some(harness) = csharp::harness(project, runtime) else { return };
    assert_members_remain(project, harness());
    assert_optimiser_ran_if_built(&succeed(harness().arg("check")).0);
}

#[test]
fn second_csharp_members_remain_and_work_on_dotnet() {
    check_second_csharp("dotnet");
}

#[test]
fn second_csharp_members_remain_and_work_on_mono() {
    check_second_csharp("mono");
}
