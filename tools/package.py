"""Builds a release archive for one platform, with the Unity and Unreal packages. It needs Python 3.11 and Cargo.

With --join, it makes one Unity package of several platforms' archives.
"""

import argparse
import json
import re
import shutil
import sys
import tempfile
import tomllib
from pathlib import Path

import notices
import unity_join
import unity_meta
from native_library import PLATFORMS, ROOT, build, hide_symbols, host, run

VERSION = tomllib.loads((ROOT / "Cargo.toml").read_text())["package"]["version"]


def copy(folder: Path, *sources: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for source in sources:
        if source.is_dir():
            ignored = shutil.ignore_patterns("bin", "obj", "__pycache__")
            shutil.copytree(source, folder / source.name, dirs_exist_ok=True, ignore=ignored)
        else:
            shutil.copy(source, folder)


def assemble(top: Path, target: str) -> None:
    platform = PLATFORMS[target]
    built, libraries = build(target)
    third_party = top.parent / "THIRD-PARTY-NOTICES.txt"
    third_party.write_text(notices.collect(), encoding="utf-8", newline="\n")
    licences = [*sorted(ROOT.glob("LICENSE-*")), third_party]
    lib = top / "lib"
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
    assemble_unity(top, target, licences)
    assemble_unreal(top, target, licences)


def assemble_unity(top: Path, target: str, licences: list[Path]) -> None:
    platform = PLATFORMS[target]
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
    copy(
        unity / "Runtime/Plugins" / platform.unity,
        top / "lib" / (platform.static if "ios" in target else platform.shared),
    )
    unity_meta.write(unity)


def assemble_unreal(top: Path, target: str, licences: list[Path]) -> None:
    platform = PLATFORMS[target]
    unreal = top / "unreal/AetherAvatar"
    copy(unreal, *(ROOT / "bindings/unreal").iterdir(), *licences)
    copy(unreal / "Source/ThirdParty/AetherLibrary", top / "include")
    # Unreal includes only files of this ending.
    shutil.copy(ROOT / "shaders/shade.hlsl", unreal / "Shaders/Private/Shade.ush")
    linked = platform.static if platform.unreal in ("Android", "IOS") else f"{platform.shared}*"
    copy(unreal / "Source/ThirdParty/AetherLibrary" / platform.unreal, *(top / "lib").glob(linked))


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
