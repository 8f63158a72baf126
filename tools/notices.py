"""Gathers the licence notices of everything that the library and the tool link, on any platform."""

import json
import re
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

from native_library import PLATFORMS, ROOT, run

NOTICE_NAME = re.compile(r"(licen[cs]e|copying|copyright|notice|unlicense)([-._].*)?", re.IGNORECASE)
#: Folders of a crate that are not linked.
UNLINKED_FOLDERS = {"tests", "testdata", "examples", "benches", "Test", "Utils"}
#: Crates whose C++ has its notice only as the last comment of a header.
NOTICE_HEADERS = {"meshopt": "vendor/src/meshoptimizer.h"}
OPENING = """aether-avatar links the software below. A text that several packages share stands once, after their names.

The Rust standard library is copyright the Rust Project Contributors, under the MIT licence or Apache 2.0.
On Linux, GCC's libstdc++ and libgcc are linked under the GCC Runtime Library Exception.
On Android, LLVM's libc++ and libunwind are linked under Apache 2.0 with the LLVM exception.
"""
RULE = "\n" + "=" * 80 + "\n"


def linked_crates() -> list[dict[str, Any]]:
    """Returns Cargo's metadata for each third-party crate that is linked on any platform."""
    targets = [f"--target={target}" for target in PLATFORMS]
    tree = run("cargo", "tree", "--locked", *targets, "--edges=normal,no-proc-macro", "--prefix=none", "--color=never")
    linked = set(re.findall(r"^(\S+) v(\S+)", tree.stdout, re.MULTILINE))
    packages = json.loads(run("cargo", "metadata", "--locked", "--format-version=1").stdout)["packages"]
    return [crate for crate in packages if crate["source"] and (crate["name"], crate["version"]) in linked]


def header_texts(crate: dict[str, Any]) -> list[str]:
    """Returns the notice in a crate's header, if `NOTICE_HEADERS` names one."""
    if crate["name"] not in NOTICE_HEADERS:
        return []
    header = Path(crate["manifest_path"]).parent / NOTICE_HEADERS[crate["name"]]
    return [header.read_text(encoding="utf-8").rpartition("/**")[2].strip().removesuffix("*/").rstrip()]


def file_texts(crate: dict[str, Any]) -> list[str]:
    """Returns the texts of a crate's licence files, including those of the C and C++ that it bundles."""
    folder = Path(crate["manifest_path"]).parent
    named = (path for path in sorted(folder.rglob("*")) if NOTICE_NAME.fullmatch(path.name) and path.suffix != ".rs")
    files = [path for path in named if path.is_file() and UNLINKED_FOLDERS.isdisjoint(path.relative_to(folder).parts)]
    if files:
        return [path.read_text(encoding="utf-8").strip() for path in files]
    # Some crates are published with only the licence's name.
    if "Apache-2.0" in crate["license"]:
        return [(ROOT / "LICENSE-APACHE").read_text(encoding="utf-8").strip()]
    if "MIT" in crate["license"]:
        terms = (ROOT / "LICENSE-MIT").read_text(encoding="utf-8")
        holders = ", ".join(crate["authors"]) or f"the authors of {crate['name']}"
        return [f"Copyright (c) {holders}\n\n{terms[terms.index('Permission') :].strip()}"]
    sys.exit(f"{crate['name']} has no text for its licence, {crate['license']}")


def collect() -> str:
    """Returns the text of THIRD-PARTY-NOTICES.txt."""
    crates_by_text = defaultdict(list)
    for crate in linked_crates():
        for text in dict.fromkeys(file_texts(crate) + header_texts(crate)):
            crates_by_text[text].append(f"{crate['name']} {crate['version']} ({crate['license']})")
    sections = ["\n".join(names) + f"\n\n{text}\n" for text, names in crates_by_text.items()]
    return RULE.join([OPENING, (ROOT / "docs/credits.md").read_text(encoding="utf-8"), *sections])
