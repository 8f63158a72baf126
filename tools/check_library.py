"""Checks what a built shared library needs of a user's system, and that it exports the header's functions alone."""

import argparse
import re
import sys
from collections.abc import Iterator
from pathlib import Path

import lief

from native_library import PLATFORMS, exported_names

OLDEST_GLIBC = (2, 17)
GLIBC_LIBRARIES = {"libc.so.6", "libm.so.6", "libdl.so.2", "libpthread.so.0", "librt.so.1", "libutil.so.1"}
GLIBC_LOADER = "ld-linux-x86-64.so.2"
ANDROID_LIBRARIES = {"libc.so", "libm.so", "libdl.so", "liblog.so", "libandroid.so"}
ANDROID_PAGE_BYTES = 16384


def export_faults(exported: set[str]) -> Iterator[str]:
    """Yields a message for each difference between the exported names and the functions of the header."""
    declared = set(exported_names())
    yield from (f"it lacks {name}" for name in sorted(declared - exported))
    yield from (f"it exports {name}" for name in sorted(exported - declared))


def elf_faults(library: lief.ELF.Binary, is_android: bool) -> Iterator[str]:
    allowed = ANDROID_LIBRARIES if is_android else {*GLIBC_LIBRARIES, GLIBC_LOADER}
    yield from (f"it needs {name!s}" for name in library.libraries if name not in allowed)
    for requirement in library.symbols_version_requirement:
        for version in requirement.get_auxiliary_symbols():
            glibc = re.fullmatch(r"GLIBC_(\d+)\.(\d+).*", str(version.name))
            if glibc and (int(glibc[1]), int(glibc[2])) > OLDEST_GLIBC:
                yield f"it needs {version.name!s}"
    for segment in library.segments:
        if is_android and segment.type == lief.ELF.Segment.TYPE.LOAD and segment.alignment < ANDROID_PAGE_BYTES:
            yield f"it has a segment that is aligned to {segment.alignment} bytes"
    yield from export_faults({str(symbol.name) for symbol in library.dynamic_symbols if symbol.exported})


def apple_faults(library: lief.MachO.Binary) -> Iterator[str]:
    for command in library.libraries:
        if command.command == lief.MachO.LoadCommand.TYPE.ID_DYLIB:
            if command.name != "@rpath/libaether_avatar.dylib":
                yield f"its install name is {command.name}"
        elif not command.name.startswith(("/usr/lib/", "/System/Library/")):
            yield f"it needs {command.name}"
    yield from export_faults({str(symbol.name).removeprefix("_") for symbol in library.exported_symbols})


def faults(path: Path, target: str) -> Iterator[str]:
    """Yields a message for each fault of the shared library at `path`, which was built for `target`."""
    library = lief.parse(path)
    if isinstance(library, lief.ELF.Binary):
        yield from elf_faults(library, "android" in target)
    elif isinstance(library, lief.MachO.Binary):
        yield from apple_faults(library)
    elif isinstance(library, lief.PE.Binary):
        # A DLL whose name starts with lib, such as MinGW's libstdc++, is not part of Windows.
        yield from (f"it needs {name!s}" for name in library.libraries if str(name).startswith("lib"))
        yield from export_faults({str(function.name) for function in library.exported_functions})
    else:
        yield "it is no shared library"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", choices=PLATFORMS)
    parser.add_argument("library", type=Path)
    arguments = parser.parse_args()
    found = list(dict.fromkeys(faults(arguments.library, arguments.target)))
    if found:
        sys.exit("\n".join(f"{arguments.library}: {fault}" for fault in found))
    print(f"passed: {arguments.library}")


if __name__ == "__main__":
    main()
