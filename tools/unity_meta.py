"""Writes or checks the .meta files of a Unity package: `unity_meta.py write|check FOLDER`.

A GUID is a hash of the file's path in the package. Scenes refer to scripts by GUID, so `write` keeps every .meta that
exists: move it along with its file.
"""

import hashlib
import re
import sys
from pathlib import Path

IMPORTERS = {
    ".asmdef": "AssemblyDefinitionImporter",
    ".bytes": "TextScriptImporter",
    ".cginc": "ShaderIncludeImporter",
    ".compute": "ComputeShaderImporter",
    ".cs": "MonoImporter",
    ".hlsl": "ShaderIncludeImporter",
    ".json": "PackageManifestImporter",
    ".md": "TextScriptImporter",
    ".shader": "ShaderImporter",
}
# A native library's folder is named PLATFORM-CPU. This gives each platform's build target group, and the OS of the
# editor that can load the library, if any.
PLATFORMS = {
    "Linux64": ("Standalone", "Linux"),
    "Win64": ("Standalone", "Windows"),
    "OSXUniversal": ("Standalone", "OSX"),
    "Android": ("Android", None),
    "iOS": ("iPhone", None),
}
# Unity's warning about 16 KB pages follows the .meta, and not the library.
PLATFORM_SETTINGS = {"iOS": {"FrameworkDependencies": "Metal;QuartzCore;"}, "Android": {"Is16KbAligned": "true"}}
LIBRARY_SUFFIXES = (".so", ".dll", ".dylib", ".a")


def assets(package: Path) -> list[Path]:
    """Returns the files and folders that need a .meta.

    Unity ignores `Samples~`, so it and each sample's folder need none. A sample's contents do, because Unity copies
    them into the project.
    """
    samples = package / "Samples~"
    return sorted(path for path in package.rglob("*") if path.suffix != ".meta" and samples not in (path, path.parent))


def meta_of(asset: Path) -> Path:
    return asset.with_name(asset.name + ".meta")


def importer(asset: Path) -> str:
    if asset.suffix in LIBRARY_SUFFIXES:
        return "PluginImporter"
    return "DefaultImporter" if asset.is_dir() else IMPORTERS.get(asset.suffix, "DefaultImporter")


def plugin_settings(library: Path) -> str:
    """Returns the part of a native library's .meta that enables it for its platform alone."""
    platform, cpu = library.parent.name.split("-")
    group, editor_os = PLATFORMS[platform]

    def entry(name: str, is_enabled: bool, **settings: str) -> str:
        lines = "".join(f"\n        {key}: {value}" for key, value in settings.items()) or " {}"
        return f"  - first:\n      {name}\n    second:\n      enabled: {int(is_enabled)}\n      settings:{lines}\n"

    text = "  serializedVersion: 2\n  isPreloaded: 0\n  platformData:\n" + entry("Any: ", False)
    text += entry(
        "Editor: Editor", editor_os is not None, CPU=cpu, DefaultValueInitialized="true", OS=editor_os or "AnyOS"
    )
    return text + entry(f"{group}: {platform}", True, CPU=cpu, **PLATFORM_SETTINGS.get(platform, {}))


def write(package: Path) -> None:
    """Writes a .meta for each asset that has none."""
    for asset in assets(package):
        if meta_of(asset).exists():
            continue
        guid = hashlib.sha256(f"org.aether.avatar/{asset.relative_to(package).as_posix()}".encode()).hexdigest()[:32]
        text = f"fileFormatVersion: 2\nguid: {guid}\n" + ("folderAsset: yes\n" if asset.is_dir() else "")
        text += f"{importer(asset)}:\n  externalObjects: {{}}\n"
        meta_of(asset).write_text(
            text + (plugin_settings(asset) if asset.suffix in LIBRARY_SUFFIXES else ""), newline="\n"
        )


def faults(package: Path) -> list[str]:
    """Returns a message for each .meta that is missing, left over or wrong."""
    expected = {meta_of(asset): asset for asset in assets(package)}
    messages = [f"{meta} has no asset" for meta in package.rglob("*.meta") if meta not in expected]
    meta_by_guid: dict[str, Path] = {}
    for meta, asset in expected.items():
        text = meta.read_text() if meta.exists() else ""
        header = re.match(r"fileFormatVersion: 2\nguid: ([0-9a-f]{32})\n", text)
        if not header:
            messages.append(f"{meta} is missing, or has no version and GUID")
        elif meta_by_guid.setdefault(header[1], meta) != meta:
            messages.append(f"{meta} has the GUID of {meta_by_guid[header[1]]}")
        elif f"\n{importer(asset)}:\n" not in text or ("folderAsset: yes" in text) != asset.is_dir():
            messages.append(f"{meta} is for another kind of asset")
    return messages


if __name__ == "__main__":
    if len(sys.argv) != 3 or sys.argv[1] not in ("write", "check") or not Path(sys.argv[2], "package.json").exists():
        sys.exit(__doc__)
    if sys.argv[1] == "write":
        write(Path(sys.argv[2]))
    sys.exit("\n".join(faults(Path(sys.argv[2]))) or 0)
