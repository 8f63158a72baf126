//! The source and the manual, held to what they say of themselves.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::support::*;

/// From docs/architecture.md's table.
fn floors() -> Vec<(String, u32)> {
    let page = std::fs::read_to_string("docs/architecture.md").unwrap();
    let rows = page.lines().filter_map(|line| line.strip_prefix("| ")?.split_once(" | "));
    let rows = rows.filter_map(|(floor, rest)| Some((floor.parse().ok()?, rest.split_once(" | ")?.0)));
    rows.flat_map(|(floor, names)| names.split(", ").map(move |name| (name.replace('`', ""), floor))).collect()
}

#[test]
fn modules_import_only_from_lower_floors() {
    let floors = floors();
    let floor = |name: &str| floors.iter().find(|entry| entry.0 == name).map(|entry| entry.1);
    let mut faults = Vec::new();
    for (path, text) in sources("src", "rs") {
        let own = Path::new(path.iter().nth(1).unwrap()).file_stem().unwrap().to_str().unwrap();
        // The C ABI, the tool and tests may use anything.
        if ["lib", "bin", "ffi"].contains(&own) || path.ends_with("tests.rs") {
            continue;
        }
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let lines = code.lines().filter(|line| !line.trim().starts_with("//"));
        for rest in lines.flat_map(|line| line.split("crate::").skip(1)) {
            let name = rest.split(|letter: char| !letter.is_alphanumeric()).next().unwrap();
            let is_lower = floor(name).is_some_and(|other| other < floor(own).unwrap());
            faults.extend((name != own && !is_lower).then(|| format!("{} uses crate::{rest}", path.display())));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

/// The file that holds the module at the start of an import's path, such as `results/state` for `results::state::X`.
fn imported_file(folder: &Path, path: &str) -> Option<PathBuf> {
    let names = path.split(|letter: char| !letter.is_alphanumeric() && !"_:".contains(letter)).next()?.split("::");
    let (mut module, mut found) = (folder.to_owned(), None);
    for name in names.filter(|name| !name.is_empty()) {
        module.push(name);
        found = [module.with_extension("rs"), module.join("mod.rs")].into_iter().find(|file| file.exists()).or(found);
    }
    found.or(Some(folder.join("mod.rs")))
}

#[test]
fn no_files_of_world_ffi_or_ik_import_each_other_in_a_circle() {
    for module in ["world", "ffi", "ik"] {
        let (root, absolute) = (Path::new("src").join(module), format!("crate::{module}::"));
        let mut imports = BTreeMap::<PathBuf, Vec<PathBuf>>::new();
        for (path, text) in sources(&root, "rs").into_iter().filter(|(path, _)| !path.ends_with("tests.rs")) {
            let folder = path.parent().unwrap();
            let above = if path.ends_with("mod.rs") { folder.parent().unwrap() } else { folder };
            let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
            let prefixes = [("super::", above), ("self::", folder), (&absolute[..], &root)];
            let found = prefixes
                .iter()
                .flat_map(|(prefix, base)| code.split(prefix).skip(1).filter_map(|rest| imported_file(base, rest)));
            imports.insert(path.clone(), found.collect());
        }
        assert!(imports.values().map(Vec::len).sum::<usize>() > 50);
        // Take away each file that imports none that is left.
        while let Some(leaf) = imports.iter().find(|(_, used)| !used.iter().any(|file| imports.contains_key(file))) {
            imports.remove(&leaf.0.clone());
        }
        assert!(imports.is_empty(), "{imports:#?}");
    }
}

fn pages() -> Vec<(PathBuf, String)> {
    [sources("docs", "md"), vec![("README.md".into(), std::fs::read_to_string("README.md").unwrap())]].concat()
}

#[test]
fn code_in_the_manual_is_taken_from_what_compiles() {
    let kinds = ["c", "cpp", "h", "hpp", "frag", "cs", "rs", "txt"];
    let folders = ["examples", "tests/c", "tests/csharp", "tests/unity", "bindings/unity", "src/world"];
    let files = folders.iter().flat_map(|folder| kinds.iter().flat_map(move |kind| sources(folder, kind)));
    let files: Vec<_> = files.map(|file| file.1).collect();
    for (path, text) in pages() {
        for (language, block) in text.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n')) {
            let lines = || block.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("//"));
            let is_in = |file: &String| {
                let mut own = file.lines().map(str::trim);
                lines().all(|line| own.any(|own| own == line))
            };
            assert!(["sh", "json"].contains(&language) || files.iter().any(is_in), "{}:\n{block}", path.display());
        }
    }
}

#[test]
fn links_and_c_names_in_the_manual_exist() {
    let header =
        ["include/aether_avatar.h", "shaders/shade.wgsl"].map(|path| std::fs::read_to_string(path).unwrap()).concat();
    for (path, text) in pages() {
        let prose: String = text.split("```").step_by(2).collect();
        for link in prose.split("](").skip(1).map(|rest| rest.split([')', '#']).next().unwrap()) {
            assert!(link.is_empty() || path.with_file_name(link).exists(), "{}: {link}", path.display());
        }
        let words = text.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        for word in words.filter(|word| word.starts_with("aether_") && *word != "aether_calibration") {
            assert!(header.contains(word), "{}: {word}", path.display());
        }
    }
}
