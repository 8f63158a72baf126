//! The C ABI as cbindgen reads it from the Rust source, and its layouts as a C or C++ compiler makes them.

use std::fmt::Write;

use cbindgen::Bindings;
use cbindgen::ir::{ItemContainer, Struct};
use tempfile::TempDir;

use crate::support::*;

pub fn parse() -> Bindings {
    let config = cbindgen::Config::from_file("cbindgen.toml").unwrap();
    cbindgen::Builder::new().with_config(config).with_src("src/ffi/mod.rs").generate().unwrap()
}

pub fn structs(abi: &Bindings) -> impl Iterator<Item = &Struct> {
    abi.items.iter().filter_map(|item| if let ItemContainer::Struct(structure) = item { Some(structure) } else { None })
}

/// A line for each struct, in order of name: `AetherPose, 28, position: 0, rotation: 12`.
pub fn layouts(extension: &str) -> Vec<String> {
    let mut source = String::from("#include <stdio.h>\n#include \"aether_avatar.h\"\nint main(void) {\n");
    for Struct { export_name: name, fields, .. } in structs(&parse()) {
        writeln!(source, r#"printf("{name}, %d", (int)sizeof({name}));"#).unwrap();
        for field in fields.iter().map(|field| &field.name) {
            writeln!(source, r#"printf(", {field}: %d", (int)offsetof({name}, {field}));"#).unwrap();
        }
        source += "puts(\"\");\n";
    }
    let folder = TempDir::new().unwrap();
    // The committed header may be stale, or being rewritten. A quoted include finds this one first.
    std::fs::write(folder.path().join("aether_avatar.h"), super::header::generate()).unwrap();
    let path = folder.path().join("layouts").with_extension(extension);
    std::fs::write(&path, source + "}\n").unwrap();
    let program = Program::new(path.to_str().unwrap());
    let mut lines: Vec<_> = succeed(&mut program.on(&program.pip())).0.lines().map(String::from).collect();
    lines.sort();
    lines
}

/// The functions that no text calls.
pub fn unbound(text: &str) -> Vec<String> {
    let words: std::collections::HashSet<_> = text.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
    let names = parse().functions.into_iter().map(|function| function.path.name().to_owned());
    names.filter(|name| !words.contains(name.as_str())).collect()
}
