//! C++ and C# programs of the first release compile against the present bindings, and run.

use std::collections::HashSet;

use tempfile::TempDir;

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

fn check_csharp(runtime: &'static str) {
    let Some(harness) = csharp::harness("tests/frozen/v1/csharp", runtime) else { return };
    let listed = succeed(&mut harness()).0;
    let present: HashSet<_> = listed.lines().collect();
    let first = std::fs::read_to_string("tests/frozen/v1/csharp/members.txt").unwrap();
    let lost: Vec<_> = first.lines().filter(|member| !present.contains(member)).collect();
    assert!(lost.is_empty(), "the binding no longer has {lost:#?}");

    let folder = TempDir::new().unwrap();
    let avatar = folder.path().join("pip.vrm");
    std::fs::write(&avatar, &*PIP).unwrap();
    succeed(harness().arg(avatar));
}

#[test]
fn first_csharp_members_remain_and_work_on_dotnet() {
    check_csharp("dotnet");
}

#[test]
fn first_csharp_members_remain_and_work_on_mono() {
    check_csharp("mono");
}
