//! Running other programs, compiling C and C++ against the shared library, and checking generated files.

use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use super::{PIP, skip};

/// Runs a command, asserts that it succeeds, and returns its standard output and standard error.
pub fn succeed(command: &mut Command) -> (String, String) {
    let name = command.get_program().to_owned();
    let output = command.output().unwrap_or_else(|cause| panic!("cannot run {name:?}: {cause}"));
    let [out, errors] = [output.stdout, output.stderr].map(|text| String::from_utf8_lossy(&text).into_owned());
    assert!(output.status.success(), "{name:?} ended with {}:\n{out}{errors}", output.status);
    (out, errors)
}

/// Whether a program is installed. If not, the skip is reported.
pub fn has_program(name: &str) -> bool {
    let is_installed = Command::new(name).arg("--version").output().is_ok();
    if !is_installed {
        skip::skip(format_args!("{name} is not installed"));
    }
    is_installed
}

/// Asserts that a committed file has these bytes. With `AETHER_WRITE_GENERATED` set, a stale file is rewritten first.
pub fn assert_generated(path: &str, bytes: &[u8]) {
    if std::env::var_os("AETHER_WRITE_GENERATED").is_some() && std::fs::read(path).ok().as_deref() != Some(bytes) {
        std::fs::write(path, bytes).unwrap();
    }
    assert!(
        std::fs::read(path).unwrap() == bytes,
        "{path} is stale: run `AETHER_WRITE_GENERATED=1 cargo test --test suite committed`"
    );
}

/// Each file under a folder that has this extension, with its text.
pub fn sources(folder: impl AsRef<Path>, extension: &str) -> Vec<(PathBuf, String)> {
    let mut found = Vec::new();
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            found.extend(sources(path, extension));
        } else if path.extension().is_some_and(|actual| actual == extension) {
            found.push((path.clone(), std::fs::read_to_string(path).unwrap()));
        }
    }
    found.sort();
    found
}

/// The C99 or C++17 compiler, with the library's headers on its path and warnings as errors.
pub fn compiler(cpp: bool) -> cc::Tool {
    let mut build = cc::Build::new();
    build.target(env!("AETHER_TARGET")).host(env!("AETHER_HOST")).opt_level(1).cargo_metadata(false);
    build
        .cpp(cpp)
        .std(if cpp { "c++17" } else { "c99" })
        .includes(["include", "bindings/cpp"])
        .warnings(true)
        .warnings_into_errors(true);
    if !cfg!(feature = "meshopt") {
        build.define("WITHOUT_MESHOPT", None);
    }
    build.get_compiler()
}

/// A compiled program, in a folder that also holds the built-in avatar.
pub struct Program(pub TempDir);

impl Program {
    /// Compiles a C or C++ file, and links it with the shared library.
    pub fn new(source: &str) -> Self {
        Self::with(source, &[])
    }

    /// Like [`Self::new`], with more compiler flags. They are left out with MSVC.
    pub fn with(source: &str, flags: &[&str]) -> Self {
        let program = Self(TempDir::new().unwrap());
        std::fs::write(program.pip(), &*PIP).unwrap();
        let compiler = compiler(source.ends_with(".cpp"));
        let libraries = Self::libraries();
        let mut command = compiler.to_command();
        if compiler.is_like_msvc() {
            command.arg(source).arg(libraries.join("aether_avatar.dll.lib"));
            command.arg(format!("/Fo{}\\", program.0.path().display())).arg(format!("/Fe{}", program.path().display()));
        } else {
            command
                .arg(source)
                .args(flags)
                .args(["-pedantic", "-laether_avatar", "-lm", "-L"])
                .arg(&libraries)
                .arg("-o")
                .arg(program.path());
        }
        succeed(&mut command);
        program
    }

    /// The folder of the shared library, which Cargo builds beside the test program.
    pub fn libraries() -> PathBuf {
        std::env::current_exe().unwrap().parent().unwrap().to_owned()
    }

    /// A command that loads the library in [`Self::libraries`], and not a stale one from `cargo build`.
    pub fn command(program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.env("LD_LIBRARY_PATH", Self::libraries()).env("DYLD_LIBRARY_PATH", Self::libraries());
        command
    }

    fn path(&self) -> PathBuf {
        self.0.path().join("program").with_extension(std::env::consts::EXE_EXTENSION)
    }

    /// The path of the built-in avatar's file.
    pub fn pip(&self) -> PathBuf {
        self.0.path().join("pip.vrm")
    }

    /// A command that runs the program with this avatar as its first argument.
    pub fn on(&self, avatar: &Path) -> Command {
        let mut command = Self::command(self.path());
        command.arg(avatar);
        command
    }
}
