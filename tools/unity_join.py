"""Joins the Unity packages of several platforms' release archives into one tarball."""

import json
import shutil
import sys
import tarfile
import tempfile
from pathlib import Path

NAME = "org.aether.avatar"
#: Git may give a text file other line endings on Windows.
TEXT = {".asmdef", ".compute", ".cs", ".hlsl", ".json", ".meta", ".shader"}


def unpack(archive: Path, folder: Path) -> Path:
    """Gives the Unity package in it."""
    try:
        shutil.unpack_archive(archive, folder)
    except (OSError, EOFError, tarfile.TarError) as cause:
        sys.exit(f"{archive} cannot be unpacked: {cause}")
    packages = list(folder.glob(f"*/unity/{NAME}"))
    if len(packages) != 1:
        sys.exit(f"{archive} is no release archive: it has no unity/{NAME}")
    return packages[0]


def sources(package: Path) -> dict[Path, str]:
    """What every platform's package must have the same."""
    files = (
        path for path in package.rglob("*") if path.suffix in TEXT and "Plugins" not in path.parts[len(package.parts) :]
    )
    return {path.relative_to(package): path.read_text(encoding="utf-8") for path in files}


def join(archives: list[Path], out: Path) -> Path:
    """Gives the tarball, which has the package in a folder `package`, as Unity wants it."""
    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=out) as scratch:
        first, *others = (unpack(archive, Path(scratch, str(index))) for index, archive in enumerate(archives))
        for archive, package in zip(archives[1:], others, strict=True):
            if sources(package) != sources(first):
                sys.exit(f"{archive} and {archives[0]} are of different releases")
            shutil.copytree(package / "Runtime/Plugins", first / "Runtime/Plugins", dirs_exist_ok=True)
        version = json.loads((first / "package.json").read_text())["version"]
        tarball = Path(scratch, f"{NAME}-{version}.tgz")
        with tarfile.open(tarball, "w:gz") as written:
            written.add(first, "package")
        return tarball.replace(out / tarball.name)
