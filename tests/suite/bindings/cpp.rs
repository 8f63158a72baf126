//! The C++ binding.

use super::{abi, assert_same_scene};
use crate::support::*;

const STRICT: [&str; 2] = ["-fno-exceptions", "-fno-rtti"];

#[test]
fn every_function_has_a_method() {
    let text: String = sources("bindings/cpp", "hpp").into_iter().map(|(_, text)| text).collect();
    assert_eq!(abi::unbound(&text), [""; 0]);
}

#[test]
fn harness_has_the_vertices_of_c_without_exceptions_or_rtti() {
    let program = Program::with("tests/c/scene.cpp", &STRICT);
    assert_same_scene(|avatar| program.on(avatar));
}

#[test]
fn quick_start_runs() {
    let program = Program::new("examples/quick_start.cpp");
    assert_eq!(
        succeed(&mut program.on(&program.pip())).0.trim(),
        format!("skinned {} vertices", pip().vertices().len())
    );
}
