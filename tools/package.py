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


def copy_into(folder: Path, *sources: Path) -> None:
    """Copies files and folders into `folder`, leaving out build products."""
    folder.mkdir(parents=True, exist_ok=True)
    for source in sources:
        if source.is_dir():
            ignored = shutil.ignore_patterns("bin", "obj", "__pycache__")
            shutil.copytree(source, folder / source.name, dirs_exist_ok=True, ignore=ignored)
        else:
            shutil.copy(source, folder)


def assemble(release: Path, target: str) -> None:
    """Builds for `target`, and fills `release`, the folder that is archived. Its parent is used for scratch files."""
    platform = PLATFORMS[target]
    built, libraries = build(target)
    third_party = release.parent / "THIRD-PARTY-NOTICES.txt"
    third_party.write_text(notices.collect(), encoding="utf-8", newline="\n")
    licences = [*sorted(ROOT.glob("LICENSE-*")), third_party]
    lib = release / "lib"
    copy_into(release, *licences, *(ROOT / name for name in ("README.md", "docs", "examples", "shaders", "include")))
    copy_into(release / "include", *(ROOT / "bindings/cpp").iterdir())
    copy_into(release, ROOT / "bindings/csharp")
    copy_into(lib, *built.glob(f"{platform.shared}*.lib"), built / platform.shared, built / platform.static)
    hide_symbols(lib / platform.static, target, release.parent)
    if target == host():
        copy_into(release / "bin", built / ("aether.exe" if "windows" in target else "aether"))

    write_build_files(lib, target, libraries)
    assemble_unity(release, target, licences)
    assemble_unreal(release, target, licences)


def write_build_files(lib: Path, target: str, libraries: list[str]) -> None:
    """Fills in the templates of the pkg-config and CMake files. `libraries` are those that the static one needs."""
    platform = PLATFORMS[target]
    # An entry that starts with a slash is an option of MSVC's linker, and not a library.
    link_libraries = [name for name in libraries if not name.startswith("/")]
    template_values = {"VERSION": VERSION, "SHARED": platform.shared, "STATIC": platform.static}
    template_values |= {"LIBRARIES": " ".join(link_libraries), "LIBRARY_LIST": ";".join(link_libraries)}
    for template in (ROOT / "tools/release").iterdir():
        folder = lib / ("pkgconfig" if ".pc" in template.suffixes else "cmake/aether_avatar")
        folder.mkdir(parents=True, exist_ok=True)
        (folder / template.stem).write_text(
            re.sub(r"@([A-Z_]+)@", lambda key: template_values[key[1]], template.read_text())
        )


def assemble_unity(release: Path, target: str, licences: list[Path]) -> None:
    platform = PLATFORMS[target]
    unity = release / "unity/org.aether.avatar"
    copy_into(unity, *(ROOT / "bindings/unity").iterdir(), *licences)
    copy_into(unity / "Runtime/Core", *(ROOT / "bindings/csharp/Aether").glob("*.cs"))
    copy_into(unity / "Runtime/Resources/Aether", ROOT / "shaders/skin.hlsl", ROOT / "shaders/shade.hlsl")
    resources = unity / "Samples~/Mirror/Resources"
    resources.mkdir()
    tool: list[str | Path] = [release / "bin/aether"] if target == host() else ["cargo", "run", "--locked", "--"]
    run(*tool, "sample", "--out", release.parent / "pip.vrm")
    # Unity puts a .bytes file into a build unchanged.
    (release.parent / "pip.vrm").rename(resources / "Pip.bytes")
    copy_into(
        unity / "Runtime/Plugins" / platform.unity,
        release / "lib" / (platform.static if "ios" in target else platform.shared),
    )
    unity_meta.write(unity)


def assemble_unreal(release: Path, target: str, licences: list[Path]) -> None:
    platform = PLATFORMS[target]
    unreal = release / "unreal/AetherAvatar"
    copy_into(unreal, *(ROOT / "bindings/unreal").iterdir(), *licences)
    copy_into(unreal / "Source/ThirdParty/AetherLibrary", release / "include")
    # Unreal's shaders can include the file only as .ush.
    shutil.copy(ROOT / "shaders/shade.hlsl", unreal / "Shaders/Private/Shade.ush")
    linked = platform.static if platform.unreal in ("Android", "IOS") else f"{platform.shared}*"
    copy_into(unreal / "Source/ThirdParty/AetherLibrary" / platform.unreal, *(release / "lib").glob(linked))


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
        release = Path(scratch, f"aether-avatar-{VERSION}-{target}")
        assemble(release, target)
        archive = Path(
            shutil.make_archive(str(release), "zip" if "windows" in target else "gztar", scratch, release.name)
        )
        print(archive.replace(arguments.out / archive.name))


if __name__ == "__main__":
    main()
