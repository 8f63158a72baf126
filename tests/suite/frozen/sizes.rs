//! Programs of a release pass that release's struct sizes, and the library accepts them.

use std::collections::HashMap;
use std::fmt::Write;

use tempfile::TempDir;

use super::HEADERS;
use crate::support::*;

/// Each struct in the library's table, with its sizes as expressions such as `16 + 3 * POINTER`.
fn table() -> HashMap<String, Vec<String>> {
    let table = std::fs::read_to_string("src/ffi/sizes.rs").unwrap();
    let rows = table.lines().filter_map(|line| line.trim().strip_suffix("],")?.split_once(": ["));
    rows.map(|(name, sizes)| (name.to_owned(), sizes.split(',').map(str::to_owned).collect())).collect()
}

/// The name and the fields of each of a header's structs that begin with their size.
fn growable_structs(header: &str) -> Vec<(String, String)> {
    let declarations = super::declarations(header);
    let structs =
        declarations.iter().filter_map(|own| own.strip_prefix("typedefstruct")?.split_once("{uint32_tstruct_size;"));
    structs.map(|(name, fields)| (name.to_owned(), fields.to_owned())).collect()
}

#[test]
fn table_has_the_sizes_that_a_compiler_gives_each_released_header() {
    let table = table();
    // Each struct's fields in the releases so far, with one entry for each of its sizes.
    let mut layouts: HashMap<String, Vec<String>> = HashMap::new();
    let struct_counts: [usize; HEADERS.len()] = [37, 55];
    for (header, struct_count) in HEADERS.into_iter().zip(struct_counts) {
        let structs = growable_structs(header);
        assert_eq!(structs.len(), struct_count);
        let mut source = std::fs::read_to_string(header).unwrap();
        source += "const size_t POINTER = sizeof(void *);\n";
        for (name, fields) in structs {
            let history = layouts.entry(name.clone()).or_default();
            history.push(fields);
            history.dedup();
            let size = table.get(&name).and_then(|sizes| sizes.get(history.len() - 1));
            let size = size.unwrap_or_else(|| panic!("the table lacks the size of {name} in {header}"));
            writeln!(source, r#"static_assert(sizeof({name}) == {size}, "{name}");"#).unwrap();
        }
        compile_for_each_pointer_size(&source);
    }
}

fn compile_for_each_pointer_size(source: &str) {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("sizes.cpp");
    std::fs::write(&path, source).unwrap();

    let compiler = compiler(true);
    let syntax_only = if compiler.is_like_msvc() { "/Zs" } else { "-fsyntax-only" };
    succeed(compiler.to_command().arg(syntax_only).arg(&path));
    if cfg!(all(target_arch = "x86_64", target_os = "linux")) {
        // 32-bit x86 aligns a `uint64_t` to 4 bytes on Linux. Arm and Windows align it to 8, as `-malign-double` does.
        for flags in [&["-m32"][..], &["-m32", "-malign-double"]] {
            succeed(compiler.to_command().args([syntax_only, "-ffreestanding"]).args(flags).arg(&path));
        }
    }
}

#[test]
fn every_first_function_succeeds_with_the_first_sizes() {
    // A quoted include finds the header beside the program first.
    let program = Program::new("tests/frozen/v1/monkey.cpp");
    let never_succeeded = succeed(program.on(&program.pip()).arg("100000")).0;
    // This one needs the host's Vulkan device. It reads its targets as `aether_skinner_plan` does.
    assert_eq!(never_succeeded.lines().collect::<Vec<_>>(), ["aether_skinner_submit"]);
}
