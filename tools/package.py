"""Builds a release archive for one platform, with the Unity and Unreal packages. It needs Python 3.11 and Cargo.

With --join, it makes one Unity package of several platforms' archives.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
from dataclasses import dataclass, field
from pathlib import Path

import unity_join
import unity_meta

ROOT = Path(__file__).resolve().parent.parent
VERSION = tomllib.loads((ROOT / "Cargo.toml").read_text())["package"]["version"]


@dataclass
class Platform:
    unity: str
    unreal: str
    shared: str
    link_flags: list[str]
    static: str = "libaether_avatar.a"
    environment: dict[str, str] = field(default_factory=dict)


SONAME, INSTALL_NAME = "-Wl,-soname,libaether_avatar.so", "-Wl,-install_name,@rpath/libaether_avatar.dylib"
# meshoptimizer's build asks for Android's libstdc++, which has little but new and delete, and an app need not have
# libc++_shared. So the C++ runtime is linked in, and a symbol that is still missing fails here and not on a headset.
ANDROID_FLAGS = [SONAME, "-Wl,-z,max-page-size=16384", "-lc++_static", "-lc++abi", "-Wl,--no-undefined"]
# astcenc reads this, and would otherwise ask for libc++_shared.
ANDROID_ENVIRONMENT = {"CXXSTDLIB_aarch64_linux_android": "c++_static"}
PLATFORMS = {
    "x86_64-unknown-linux-gnu": Platform("Linux64-x86_64", "Linux", "libaether_avatar.so", [SONAME]),
    "x86_64-pc-windows-msvc": Platform("Win64-x86_64", "Win64", "aether_avatar.dll", [], "aether_avatar.lib"),
    "aarch64-apple-darwin": Platform("OSXUniversal-ARM64", "Mac", "libaether_avatar.dylib", [INSTALL_NAME]),
    "aarch64-apple-ios": Platform("iOS-ARM64", "IOS", "libaether_avatar.dylib", [INSTALL_NAME]),
    "aarch64-linux-android": Platform(
        "Android-ARM64", "Android", "libaether_avatar.so", ANDROID_FLAGS, environment=ANDROID_ENVIRONMENT
    ),
}


def run(*command: str | Path) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(command, cwd=ROOT, check=True, capture_output=True, encoding="utf-8")
    except (OSError, subprocess.CalledProcessError) as cause:
        sys.exit(f"{getattr(cause, 'stderr', '')}{cause}")


def host() -> str:
    return run("rustc", "--print", "host-tuple").stdout.strip()


def build(target: str) -> tuple[Path, list[str]]:
    """Gives the folder of the results, and the system libraries that the static one needs."""
    cargo = ["--release", "--locked", "--color", "never", *([] if target == host() else ["--target", target])]
    os.environ.update(PLATFORMS[target].environment)
    if target == host():
        run("cargo", "build", *cargo, "--bin", "aether")
    flags = [f"-Clink-arg={flag}" for flag in PLATFORMS[target].link_flags]
    notes = run("cargo", "rustc", *cargo, "--lib", "--", "--print", "native-static-libs", *flags).stderr
    libraries = re.findall(r"-framework \S+|\S+", re.findall(r"native-static-libs: (.*)", notes)[-1])
    top = Path(json.loads(run("cargo", "metadata", "--format-version", "1", "--no-deps").stdout)["target_directory"])
    return top / ("" if target == host() else target) / "release", list(dict.fromkeys(libraries))


def hide_symbols(archive: Path, target: str, scratch: Path) -> None:
    """Makes a static library one object that exports only the C ABI, so that it links beside other Rust libraries."""
    header, whole = (ROOT / "include/aether_avatar.h").read_text(), scratch / "aether_avatar.o"
    names = re.findall(r"^\w+ (aether_\w+)\(", header, re.MULTILINE)
    if "windows" in target:
        return
    if "apple" in target:
        kept = [f"-Wl,-u,_{name},-exported_symbol,_{name}" for name in names]
        sdk, triple = ("iphoneos", "arm64-apple-ios13") if "ios" in target else ("macosx", "arm64-apple-macos11")
        run("xcrun", "--sdk", sdk, "clang", "-target", triple, "-r", "-nostdlib", *kept, archive, "-o", whole)
    else:
        roots = [f"--undefined={name}" for name in names]
        run(os.environ.get("LD", "ld"), "-r", "--force-group-allocation", "--gc-sections", *roots, archive, "-o", whole)
        # GCC makes a function's statics "unique", which only a weak symbol can stop being.
        run(os.environ.get("OBJCOPY", "objcopy"), "--wildcard", "--weaken-symbol=_ZZ*", whole)
        unused = ["--strip-debug", "--remove-section=.llvmbc", "--remove-section=.llvmcmd"]
        run(os.environ.get("OBJCOPY", "objcopy"), *unused, *(f"--keep-global-symbol={name}" for name in names), whole)
    archive.unlink()
    run(os.environ.get("AR", "ar"), "rcs", archive, whole)


def copy(folder: Path, *sources: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for source in sources:
        if source.is_dir():
            ignored = shutil.ignore_patterns("bin", "obj", "__pycache__")
            shutil.copytree(source, folder / source.name, dirs_exist_ok=True, ignore=ignored)
        else:
            shutil.copy(source, folder)


def assemble(top: Path, target: str) -> None:
    platform, (built, libraries) = PLATFORMS[target], build(target)
    licences, lib = sorted(ROOT.glob("LICENSE-*")), top / "lib"
    copy(top, *licences, *(ROOT / name for name in ("README.md", "docs", "examples", "shaders", "include")))
    copy(top / "include", *(ROOT / "bindings/cpp").iterdir())
    copy(top, ROOT / "bindings/csharp")
    copy(lib, *built.glob(f"{platform.shared}*.lib"), built / platform.shared, built / platform.static)
    hide_symbols(lib / platform.static, target, top.parent)
    if target == host():
        copy(top / "bin", built / ("aether.exe" if "windows" in target else "aether"))

    listed = [name for name in libraries if not name.startswith("/")]
    values = {"VERSION": VERSION, "SHARED": platform.shared, "STATIC": platform.static}
    values |= {"LIBRARIES": " ".join(listed), "LIBRARY_LIST": ";".join(listed)}
    for template in (ROOT / "tools/release").iterdir():
        folder = lib / ("pkgconfig" if ".pc" in template.suffixes else "cmake/aether_avatar")
        folder.mkdir(parents=True, exist_ok=True)
        (folder / template.stem).write_text(re.sub(r"@([A-Z_]+)@", lambda key: values[key[1]], template.read_text()))

    unity = top / "unity/org.aether.avatar"
    copy(unity, *(ROOT / "bindings/unity").iterdir(), *licences)
    copy(unity / "Runtime/Core", *(ROOT / "bindings/csharp/Aether").glob("*.cs"))
    copy(unity / "Runtime/Resources/Aether", ROOT / "shaders/skin.hlsl", ROOT / "shaders/shade.hlsl")
    resources = unity / "Samples~/Mirror/Resources"
    resources.mkdir()
    tool: list[str | Path] = [top / "bin/aether"] if target == host() else ["cargo", "run", "--locked", "--"]
    run(*tool, "sample", "--out", top.parent / "pip.vrm")
    # Unity takes a file of this ending into a build as it is.
    (top.parent / "pip.vrm").rename(resources / "Pip.bytes")
    copy(unity / "Runtime/Plugins" / platform.unity, lib / (platform.static if "ios" in target else platform.shared))
    unity_meta.write(unity)

    unreal = top / "unreal/AetherAvatar"
    copy(unreal, *(ROOT / "bindings/unreal").iterdir(), *licences)
    copy(unreal / "Source/ThirdParty/AetherLibrary", top / "include")
    linked = platform.static if platform.unreal in ("Android", "IOS") else f"{platform.shared}*"
    copy(unreal / "Source/ThirdParty/AetherLibrary" / platform.unreal, *lib.glob(linked))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--target", choices=PLATFORMS, help="by default, this machine's")
    parser.add_argument("--out", type=Path, default=ROOT / "target/release", help="the archive's folder")
    parser.add_argument("--join", type=Path, nargs="+", metavar="ARCHIVE", help="archives of one release")
    arguments = parser.parse_args()
    if arguments.join:
        print(unity_join.join(arguments.join, arguments.out))
        return
    target = arguments.target or host()
    if target not in PLATFORMS:
        sys.exit(f"there is no package for {target}")
    for manifest, key in (("unity/package.json", "version"), ("unreal/AetherAvatar.uplugin", "VersionName")):
        if json.loads((ROOT / "bindings" / manifest).read_text())[key] != VERSION:
            sys.exit(f"bindings/{manifest} must have Cargo.toml's version, {VERSION}")

    arguments.out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=arguments.out.resolve()) as scratch:
        top = Path(scratch, f"aether-avatar-{VERSION}-{target}")
        assemble(top, target)
        archive = Path(shutil.make_archive(str(top), "zip" if "windows" in target else "gztar", scratch, top.name))
        print(archive.replace(arguments.out / archive.name))


if __name__ == "__main__":
    main()
