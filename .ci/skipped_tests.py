"""Fails if a target holds tests or examples that its manifest tells Cargo not to run.

``test = false`` and ``doctest = false`` save building programs that would run nothing.
Reads the output of ``cargo metadata --no-deps`` from standard input.
"""

import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

SIGNS = {
    "test": re.compile(r"#!?\[(\w+::)*test\b|#!?\[cfg(_attr)?\(.*\btest\b"),
    # A fence, an indented block, or documentation that is not in line comments.
    "doctest": re.compile(r"^\s*(//[/!](.*(```|~~~)| {5}|\t)|/\*[*!]|#!?\[doc\s*=)"),
}


def sources(target: dict[str, Any], has_library: bool) -> list[Path]:
    """The files of a target. Those that lie beside a library are taken as the library's."""
    root = Path(target["src_path"])
    if "bin" in target["kind"] and has_library and root.parent.name == "src":
        return [root]
    return sorted(root.parent.rglob("*.rs"))


def skipped(package: dict[str, Any]) -> Iterator[str]:
    """A message for each file with something that would not run."""
    has_library = any("lib" in target["kind"] for target in package["targets"])
    for target in package["targets"]:
        keys = {"lib": ["test", "doctest"], "bin": ["test"]}.get(target["kind"][0], [])
        for key in (key for key in keys if not target[key]):
            for file in sources(target, has_library):
                lines = file.read_text(encoding="utf-8").splitlines()
                if any(map(SIGNS[key].search, lines)):
                    manifest = package["manifest_path"]
                    yield f"{file} has a {key}: remove `{key} = false` from {manifest}"


def main() -> None:
    """Checks every package."""
    packages = json.load(sys.stdin)["packages"]
    messages = sorted({message for package in packages for message in skipped(package)})
    if messages or not packages:
        sys.exit("\n".join(messages) or "there are no packages")


if __name__ == "__main__":
    main()
