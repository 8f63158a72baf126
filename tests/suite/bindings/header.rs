//! Writes include/aether_avatar.h. cbindgen writes each declaration, and this file sorts them into a section for each
//! file of src/ffi, under that file's `//!` comment.

use std::fmt::Write;

use cbindgen::Bindings;

use super::abi;
use crate::support::*;

/// Each chapter's title and its files of src/ffi, in the order in which a program meets them.
const CHAPTERS: &[(&str, &[&str])] = &[
    ("Basics", &["version", "boundary", "message", "handle", "space"]),
    ("Loading a model", &["load", "model", "meta", "rating", "arrays"]),
    ("Worlds and avatars", &["world", "avatar", "behavior"]),
    ("The body", &["tracking", "calibration", "body"]),
    ("The face", &["voice", "face"]),
    ("A frame's results", &["snapshot", "vertices"]),
    ("Drawing", &["mesh", "material", "shading"]),
    ("Networking", &["packet", "appearance"]),
    ("Animation", &["clip", "graph", "emote", "humanoid"]),
    ("Acting in the world", &["actions", "touch"]),
    ("Crowds", &["lod", "distant", "crowd", "crowd_results", "jobs"]),
    ("Skinning on the GPU", &["gpu", "skinner", "self_test"]),
    ("Tools", &["optimize", "debug", "ik"]),
];
const WIDTH: usize = 120;

const PROLOGUE: &str = r#"#ifndef AETHER_AVATAR_H
#define AETHER_AVATAR_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus
"#;
const EPILOGUE: &str = r#"
#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* AETHER_AVATAR_H */
"#;

/// A constant, a type or a function.
struct Declaration {
    name: String,
    /// Its C, after its comment.
    text: String,
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
}

/// Has cbindgen write each declaration alone: the constants, then the types, then the functions.
fn declarations(mut abi: Bindings) -> Vec<Declaration> {
    let constants = std::mem::take(&mut abi.constants);
    let types = std::mem::take(&mut abi.items);
    let functions = std::mem::take(&mut abi.functions);
    abi.config.header = None;
    let written = |name: &str, abi: &Bindings| {
        let mut bytes = Vec::new();
        abi.write(&mut bytes);
        Declaration { name: name.into(), text: String::from_utf8(bytes).unwrap() }
    };

    let mut all = Vec::new();
    for constant in constants {
        abi.constants = vec![constant.clone()];
        all.push(written(&constant.export_name, &abi));
    }
    abi.constants.clear();
    for item in types {
        abi.items = vec![item.clone()];
        all.push(written(item.deref().export_name(), &abi));
    }
    abi.items.clear();
    // The prologue has the one `extern "C"`.
    abi.config.cpp_compat = false;
    for function in functions {
        abi.functions = vec![function.clone()];
        all.push(written(function.path.name(), &abi));
    }
    all
}

/// The names of the public items of a Rust file, in its order.
fn public_names(source: &str) -> impl Iterator<Item = &str> {
    let items = source.lines().filter(|line| line.starts_with("pub "));
    items.filter_map(|line| words(line).find(|word| word.to_lowercase().starts_with("aether")))
}

struct Header {
    text: String,
    unwritten: Vec<Declaration>,
}

impl Header {
    /// Writes a declaration, unless it has been written. Any unwritten type that it uses goes before it.
    fn declare(&mut self, name: &str) {
        let Some(index) = self.unwritten.iter().position(|declaration| declaration.name == name) else { return };
        let declaration = self.unwritten.remove(index);
        let code = declaration.text.lines().filter(|line| !line.trim_start().starts_with("//"));
        for word in code.flat_map(words) {
            self.declare(word);
        }
        // A constant with no comment belongs to the family above it.
        if !declaration.text.starts_with("#define") {
            self.text.push('\n');
        }
        self.text += &declaration.text;
    }

    fn write_section(&mut self, number: &str, source: &str) {
        let mut comment = source.lines().map_while(|line| line.strip_prefix("//!"));
        let title = comment.next().unwrap().trim_end_matches('.');
        let heading = format!("// ---- {number}{title} ");
        writeln!(self.text, "\n{heading:-<WIDTH$}").unwrap();
        for line in comment {
            writeln!(self.text, "//{line}").unwrap();
        }
        let kinds = ["AETHER_", "Aether", "aether_"];
        for prefix in kinds {
            for name in public_names(source).filter(|name| name.starts_with(prefix)) {
                self.declare(name);
            }
        }
    }
}

pub fn generate() -> String {
    let abi = abi::parse();
    let mut text = abi.config.header.clone().unwrap() + "\n//\n// CONTENTS\n";
    for (chapter, (title, _)) in (1..).zip(CHAPTERS) {
        writeln!(text, "// {chapter:>2}. {title}").unwrap();
    }
    write!(text, "\n{PROLOGUE}").unwrap();

    let mut header = Header { text, unwritten: declarations(abi) };
    let rule = format!("{:=<WIDTH$}", "// ");
    for (chapter, (title, files)) in (1..).zip(CHAPTERS) {
        writeln!(header.text, "\n{rule}\n// {chapter}. {title}\n{rule}").unwrap();
        for (section, file) in (1..).zip(*files) {
            let source = std::fs::read_to_string(format!("src/ffi/{file}.rs")).unwrap();
            header.write_section(&format!("{chapter}.{section}"), &source);
        }
    }
    let left_out: Vec<_> = header.unwritten.iter().map(|declaration| &declaration.name).collect();
    assert!(left_out.is_empty(), "add the file of each of these to CHAPTERS: {left_out:?}");
    header.text + EPILOGUE
}

#[test]
fn committed_header_is_current() {
    assert_generated("include/aether_avatar.h", generate().as_bytes());
}

#[test]
fn each_call_gives_its_parameters_failures_and_thread_rule() {
    let thread_rules = ["any", "avatar input", "world reader", "world writer", "one at a time for each"];
    let handles = ["model", "world", "avatar", "graph", "voice", "skinner", "snapshot", "jobs"];
    let mut faults = Vec::new();
    for function in abi::parse().functions {
        let name = function.path.name();
        let comment = function.documentation.doc_comment.join("\n");
        if !comment.contains("\n Fails: ") {
            faults.push(format!("{name} has no \"Fails:\""));
        }
        if !thread_rules.iter().any(|rule| comment.contains(&format!("\n Threads: {rule}"))) {
            faults.push(format!("{name} has no thread rule"));
        }
        // The handles at the front are what the call acts on.
        let parameters = function.args.iter().map(|argument| argument.name.as_deref().unwrap());
        let described = parameters.skip_while(|parameter| handles.contains(parameter));
        for parameter in described.filter(|parameter| !comment.contains(&format!("`{parameter}`"))) {
            faults.push(format!("{name} does not describe `{parameter}`"));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn each_field_has_a_comment() {
    let abi = abi::parse();
    let mut bare = Vec::new();
    for structure in abi::structs(&abi) {
        for field in structure.fields.iter().filter(|field| field.documentation.doc_comment.is_empty()) {
            bare.push(format!("{}.{}", structure.export_name, field.name));
        }
    }
    assert!(bare.is_empty(), "{bare:#?}");
}
