"""Builds the library for one platform, so that it needs as little of the user's system as it can."""

import json
import os
import re
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


@dataclass
class Platform:
    #: The library's folders in the Unity package and in the Unreal plugin.
    unity: str
    unreal: str
    #: The shared library's file name.
    shared: str
    link_flags: list[str]
    #: The static library's file name.
    static: str = "libaether_avatar.a"
    #: Shared libraries that Rust or a dependency asks for, each with the static ones that are linked in its place.
    substitutes: dict[str, list[str]] = field(default_factory=dict)
    #: Environment variables for the build.
    environment: dict[str, str] = field(default_factory=dict)


# With --no-undefined, a missing symbol fails the build and not a user's dlopen.
ELF_FLAGS = ["-Wl,-soname,libaether_avatar.so", "-Wl,--no-undefined"]
APPLE_FLAGS = ["-Wl,-install_name,@rpath/libaether_avatar.dylib"]
PLATFORMS = {
    "x86_64-unknown-linux-gnu": Platform(
        "Linux64-x86_64",
        "Linux",
        "libaether_avatar.so",
        ELF_FLAGS,
        substitutes={"stdc++": ["-l:libstdc++.a"], "gcc_s": ["-l:libgcc_eh.a", "-l:libgcc.a"]},
    ),
    "x86_64-pc-windows-msvc": Platform("Win64-x86_64", "Win64", "aether_avatar.dll", [], "aether_avatar.lib"),
    "aarch64-apple-darwin": Platform("OSXUniversal-ARM64", "Mac", "libaether_avatar.dylib", APPLE_FLAGS),
    "aarch64-apple-ios": Platform("iOS-ARM64", "IOS", "libaether_avatar.dylib", APPLE_FLAGS),
    # Android's libstdc++ has little but new and delete, and an app need not have libc++_shared.
    "aarch64-linux-android": Platform(
        "Android-ARM64",
        "Android",
        "libaether_avatar.so",
        [*ELF_FLAGS, "-Wl,-z,max-page-size=16384"],
        substitutes={"stdc++": ["-lc++_static", "-lc++abi"]},
        # astcenc reads this. meshoptimizer always asks for libstdc++.
        environment={"CXXSTDLIB_aarch64_linux_android": "stdc++"},
    ),
}


def run(*command: str | Path) -> subprocess.CompletedProcess[str]:
    """Runs a command in the repository's root and captures its output. Exits with its errors if it fails."""
    try:
        return subprocess.run(command, cwd=ROOT, check=True, capture_output=True, encoding="utf-8")
    except (OSError, subprocess.CalledProcessError) as cause:
        sys.exit(f"{getattr(cause, 'stderr', '')}{cause}")


def host() -> str:
    """Returns this machine's Rust target."""
    return run("rustc", "--print", "host-tuple").stdout.strip()


def exported_names() -> list[str]:
    """Returns the names of the functions that the C header declares."""
    header = (ROOT / "include/aether_avatar.h").read_text(encoding="utf-8")
    return re.findall(r"^\w+ (aether_\w+)\(", header, re.MULTILINE)


def write_substitutes(platform: Platform, folder: Path) -> None:
    """Writes a linker script under each substituted library's name, which the linker finds before the real library."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, archives in platform.substitutes.items():
        (folder / f"lib{name}.so").write_text(f"GROUP({' '.join(archives)})\n")


def build(target: str) -> tuple[Path, list[str]]:
    """Builds for `target`. Returns the products' folder, and the system libraries that the static library needs."""
    platform = PLATFORMS[target]
    metadata = json.loads(run("cargo", "metadata", "--format-version", "1", "--no-deps").stdout)
    folder = Path(metadata["target_directory"], target)
    write_substitutes(platform, folder / "substitutes")
    flags = [f"-Clink-arg={flag}" for flag in platform.link_flags]
    flags += [f"-Lnative={folder / 'substitutes'}", "--print=native-static-libs"]
    os.environ.update(platform.environment)
    products = ["--lib", "--bins"] if target == host() else ["--lib"]
    options = ["--release", "--locked", "--color", "never", "--target", target]
    cargo_output = run(
        "cargo", "build", *options, *products, "--config", f"target.{target}.rustflags={json.dumps(flags)}"
    )
    needed = re.findall(r"-framework \S+|\S+", re.findall(r"native-static-libs: (.*)", cargo_output.stderr)[-1])
    # On Linux, hide_symbols puts the C++ runtime inside. On Android, the engine's own is used.
    cxx_runtime = platform.substitutes["stdc++"] if "android" in target else []
    libraries: list[str] = []
    for name in needed:
        libraries += cxx_runtime if name == "-lstdc++" else [name]
    return folder / "release", list(dict.fromkeys(libraries))


def hide_symbols(archive: Path, target: str, scratch: Path) -> None:
    """Makes a static library one object that exports only the C ABI, so that it links beside other Rust libraries."""
    if "windows" in target:
        return
    names = exported_names()
    merged = scratch / "aether_avatar.o"
    if "apple" in target:
        export_flags = [f"-Wl,-u,_{name},-exported_symbol,_{name}" for name in names]
        sdk, triple = ("iphoneos", "arm64-apple-ios13") if "ios" in target else ("macosx", "arm64-apple-macos11")
        run("xcrun", "--sdk", sdk, "clang", "-target", triple, "-r", "-nostdlib", *export_flags, archive, "-o", merged)
    else:
        inputs: list[str | Path] = [*(f"--undefined={name}" for name in names), archive]
        if "android" not in target:
            inputs.append(run(os.environ.get("CXX", "c++"), "-print-file-name=libstdc++.a").stdout.strip())
        run(os.environ.get("LD", "ld"), "-r", "--force-group-allocation", "--gc-sections", *inputs, "-o", merged)
        objcopy = os.environ.get("OBJCOPY", "objcopy")
        # GCC makes the statics of C++ templates and inline functions "unique", which only a weak symbol can stop being.
        run(objcopy, "--wildcard", "--weaken-symbol=_Z*", merged)
        strip_flags = ["--strip-debug", "--remove-section=.llvmbc", "--remove-section=.llvmcmd"]
        run(objcopy, *strip_flags, *(f"--keep-global-symbol={name}" for name in names), merged)
    archive.unlink()
    run(os.environ.get("AR", "ar"), "rcs", archive, merged)
