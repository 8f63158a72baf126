"""Tests of joining archives: python -m unittest test_unity_join"""

import shutil
import tarfile
import tempfile
import unittest
from pathlib import Path

import unity_join
import unity_meta


class JoinTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def archive(self, library: str, archive_format: str, script: bytes = b"class A {}\n") -> Path:
        """Makes a release archive whose Unity package has one native library and one script."""
        name = Path(library).parent.name
        package = self.folder / name / "unity" / unity_join.NAME
        (package / "Runtime/Plugins" / name).mkdir(parents=True)
        (package / "Runtime/Plugins" / library).write_bytes(b"\xff")
        (package / "Runtime/A.cs").write_bytes(script)
        (package / "package.json").write_text('{"version": "1.2.3"}')
        unity_meta.write(package)
        return Path(shutil.make_archive(str(self.folder / name), archive_format, self.folder, name))

    def test_joined_package_has_each_library_with_its_settings(self) -> None:
        windows = self.archive("Win64-x86_64/a.dll", "zip", b"class A {}\r\n")
        android = self.archive("Android-ARM64/a.so", "gztar")
        tarball = unity_join.join([windows, android], self.folder / "out")
        self.assertEqual(list((self.folder / "out").iterdir()), [tarball.with_name("org.aether.avatar-1.2.3.tgz")])
        with tarfile.open(tarball) as joined:
            joined.extractall(self.folder)
        plugins = self.folder / "package/Runtime/Plugins"
        self.assertEqual(unity_meta.faults(self.folder / "package"), [])
        self.assertTrue((plugins / "Win64-x86_64/a.dll").exists())
        self.assertIn("Is16KbAligned: true", (plugins / "Android-ARM64/a.so.meta").read_text())

    def test_another_release_or_another_file_is_refused(self) -> None:
        linux = self.archive("Linux64-x86_64/a.so", "gztar")
        other = self.archive("Android-ARM64/a.so", "gztar", b"class B {}\n")
        for archive, message in ((other, "different releases"), (self.folder / "absent.zip", "cannot be unpacked")):
            with self.assertRaisesRegex(SystemExit, message):
                unity_join.join([linux, archive], self.folder / "out")
        self.assertEqual(list((self.folder / "out").iterdir()), [])
