//! Programs of the first release pass that release's struct sizes, and the library accepts them.

use std::fmt::Write;

use tempfile::TempDir;

use crate::support::*;

/// Each struct in the library's table, with its first size as an expression such as `16 + 3 * POINTER`.
fn first_sizes() -> Vec<(String, String)> {
    let table = std::fs::read_to_string("src/ffi/sizes.rs").unwrap();
    let rows = table.lines().filter_map(|line| line.trim().strip_suffix("],")?.split_once(": ["));
    rows.map(|(name, sizes)| (name.to_owned(), sizes.split(',').next().unwrap().to_owned())).collect()
}

/// The structs of the first header that begin with their size.
fn growable_structs() -> Vec<String> {
    let declarations = super::declarations("tests/frozen/v1/aether_avatar.h");
    let names =
        declarations.iter().filter_map(|own| own.strip_prefix("typedefstruct")?.split_once("{uint32_tstruct_size;"));
    names.map(|(name, _)| name.to_owned()).collect()
}

#[test]
fn table_starts_with_the_sizes_that_a_compiler_gives_the_first_header() {
    let (table, structs) = (first_sizes(), growable_structs());
    assert_eq!(structs.len(), 37);
    let mut source = std::fs::read_to_string("tests/frozen/v1/aether_avatar.h").unwrap();
    source += "const size_t POINTER = sizeof(void *);\n";
    for name in structs {
        let (_, size) = table.iter().find(|row| row.0 == name).unwrap_or_else(|| panic!("the table lacks {name}"));
        writeln!(source, r#"static_assert(sizeof({name}) == {size}, "{name}");"#).unwrap();
    }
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
