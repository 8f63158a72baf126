//! The C ABI under random misuse, and over a long run. `.ci/sanitize` and `.ci/soak` run the same programs for longer.

use std::collections::BTreeSet;
use std::fmt::Write;

use crate::support::*;

#[test]
fn committed_list_of_calls_is_current() {
    let mut text = String::from("// Generated from src/ffi by `cargo test --test suite committed`. Do not edit.\n");
    for function in crate::bindings::abi::parse().functions.iter().filter(|function| !function.args.is_empty()) {
        let names: Vec<_> = function.args.iter().map(|argument| argument.name.as_deref().unwrap()).collect();
        writeln!(text, "CALL({}, \"{}\")", function.path.name(), names.join(" ")).unwrap();
    }
    assert_generated("tests/c/calls.in", text.as_bytes());
}

#[test]
fn random_calls_never_fault_or_give_a_nan() {
    let program = Program::with("tests/c/monkey.cpp", &["-pthread"]);
    // On one thread the series of calls is the same each time. The calls listed below never succeed in it, because
    // they need a running job or a GPU.
    let never = succeed(program.on(&program.pip()).args(["1", "200000", "1"])).0;
    let expected = [
        "aether_jobs_run",
        "aether_self_test_check",
        "aether_skinner_submit",
        "aether_skinner_upload_model",
        "aether_world_upload_model",
    ];
    assert_eq!(never.lines().collect::<BTreeSet<_>>(), expected.into());
    succeed(program.on(&program.pip()).args(["2", "30000", "4"]));
}

#[test]
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn memory_stays_flat_as_avatars_come_and_go() {
    let program = Program::with("tests/c/soak.cpp", &["-pthread"]);
    succeed(program.on(&program.pip()).arg("6000"));
}
