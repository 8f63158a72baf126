"""Joins the Unity packages of several platforms' release archives into one tarball."""

import json
import shutil
import sys
import tarfile
import tempfile
from pathlib import Path

NAME = "org.aether.avatar"
#: The files that are compared between packages. They are read as text, since Git may change line endings on Windows.
TEXT_SUFFIXES = {".asmdef", ".compute", ".cs", ".hlsl", ".json", ".meta", ".shader"}


def unpack(archive: Path, folder: Path) -> Path:
    """Unpacks a release archive into `folder`, and returns the folder of its Unity package."""
    try:
        shutil.unpack_archive(archive, folder)
    except (OSError, EOFError, tarfile.TarError) as cause:
        sys.exit(f"{archive} cannot be unpacked: {cause}")
    packages = list(folder.glob(f"*/unity/{NAME}"))
    if len(packages) != 1:
        sys.exit(f"{archive} is no release archive: it has no unity/{NAME}")
    return packages[0]


def shared_sources(package: Path) -> dict[Path, str]:
    """Returns the text, by path, of the files that must be the same in every platform's package."""
    files = (
        path
        for path in package.rglob("*")
        if path.suffix in TEXT_SUFFIXES and "Plugins" not in path.parts[len(package.parts) :]
    )
    return {path.relative_to(package): path.read_text(encoding="utf-8") for path in files}


def join(archives: list[Path], out: Path) -> Path:
    """Writes the tarball into `out`, and returns its path. Unity requires its top folder to be named `package`."""
    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=out) as scratch:
        first, *others = (unpack(archive, Path(scratch, str(index))) for index, archive in enumerate(archives))
        for archive, package in zip(archives[1:], others, strict=True):
            if shared_sources(package) != shared_sources(first):
                sys.exit(f"{archive} and {archives[0]} are of different releases")
            shutil.copytree(package / "Runtime/Plugins", first / "Runtime/Plugins", dirs_exist_ok=True)
        version = json.loads((first / "package.json").read_text())["version"]
        tarball = Path(scratch, f"{NAME}-{version}.tgz")
        with tarfile.open(tarball, "w:gz") as written:
            written.add(first, "package")
        return tarball.replace(out / tarball.name)
