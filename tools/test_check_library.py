"""Tests of checking shared libraries: python -m unittest test_check_library"""

import subprocess
import tempfile
import unittest
from collections.abc import Sequence
from pathlib import Path

from check_library import faults
from native_library import exported_names

LINUX, ANDROID = "x86_64-unknown-linux-gnu", "aarch64-linux-android"


def faults_of(target: str, source: str = "", flags: Sequence[str] = (), names: Sequence[str] = ()) -> set[str]:
    """Compiles and checks a library of `source` and empty functions called `names`, which default to the header's."""
    with tempfile.TemporaryDirectory() as folder:
        library = Path(folder, "library.so")
        text = "".join(f"void {name}(void) {{}}\n" for name in names or exported_names()) + source
        command = ["cc", "-shared", "-fPIC", "-nostartfiles", "-xc", "-", "-o", str(library), *flags]
        subprocess.run(command, input=text, text=True, check=True)
        return set(faults(library, target))


class CheckLibrary(unittest.TestCase):
    def test_library_with_the_headers_functions_passes(self) -> None:
        self.assertEqual(faults_of(LINUX), set())

    def test_missing_and_extra_exports_are_named(self) -> None:
        first, *others = exported_names()
        self.assertEqual(faults_of(LINUX, names=[*others, "stray"]), {f"it lacks {first}", "it exports stray"})

    def test_newer_glibc_and_a_cpp_runtime_are_named(self) -> None:
        source = "float powf(float, float); __attribute__((used)) static float power(float x) { return powf(x, x); }"
        found = faults_of(LINUX, source, ["-lm", "-Wl,--no-as-needed", "-lstdc++"])
        self.assertEqual(found, {"it needs GLIBC_2.27", "it needs libstdc++.so.6"})

    def test_android_needs_large_pages(self) -> None:
        small = faults_of(ANDROID, flags=["-nostdlib", "-Wl,-z,max-page-size=4096"])
        self.assertEqual(small, {"it has a segment that is aligned to 4096 bytes"})
        self.assertEqual(faults_of(ANDROID, flags=["-nostdlib", "-Wl,-z,max-page-size=16384"]), set())
