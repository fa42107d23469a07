"""Which requirements are unmet, found without importing any library."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple


class Unmet(NamedTuple):
    requirement: str
    name: str
    least: str
    installed: str  # empty if the library is missing


def unmet(requirements: Iterable[str], unneeded: Collection[str]) -> list[Unmet]:
    """Only our own lower bounds count. What those libraries need in turn only has to be there."""
    listed, lacking, seen = _listed_folders(), [], set()
    wanted = [requirement for requirement in requirements if _name_in(requirement) not in unneeded]
    for requirement in wanted:
        name = _name_in(requirement)
        if name in seen or ";" in requirement:  # a marker makes it an extra's, or another system's
            continue
        seen.add(name)
        bound = re.search(r"[>~=]=\s*([\d.]+)", requirement)
        least = bound[1] if bound else "0"
        if name in listed and numbers(listed[name].name.partition("-")[2]) >= numbers(least):
            wanted += _names_needed_by(listed[name])
            continue
        installed = _recorded_version(name)
        if not installed or numbers(installed) < numbers(least):
            lacking.append(Unmet(requirement, name, least, installed))
    return lacking


def numbers(version: str) -> tuple[int, ...]:
    """The release's first three numbers, so that 2.1, 2.1.0 and 2.1.0rc1 are equal."""
    release = re.split(r"[^\d.]", version)[0]
    return (*map(int, re.findall(r"\d+", release)), 0, 0, 0)[:3]


def _listed_folders() -> dict[str, Path]:
    """A folder's name holds the version. Asking `importlib.metadata` about each library would slow every start."""
    folders: dict[str, Path] = {}
    for folder in sys.path:
        with suppress(OSError):
            for entry in os.listdir(folder or "."):  # noqa: PTH208  (a Path for each entry costs milliseconds)
                if entry.endswith(".dist-info"):
                    folders.setdefault(_normalised(entry.partition("-")[0]), Path(folder, entry))
    return folders


def _names_needed_by(folder: Path) -> list[str]:
    with suppress(OSError):
        headers = (folder / "METADATA").read_text("utf-8", errors="replace").partition("\n\n")[0]
        return [_name_in(line) for line in re.findall(r"\nRequires-Dist: (.*)", headers) if ";" not in line]
    return []


def _name_in(requirement: str) -> str:
    return _normalised(re.split(r"[^\w.-]", requirement)[0])


def _recorded_version(name: str) -> str:
    from importlib import metadata

    try:
        return metadata.version(name) or ""
    except metadata.PackageNotFoundError:
        return ""


def _normalised(name: str) -> str:
    return name.lower().replace("_", "-").replace(".", "-")
