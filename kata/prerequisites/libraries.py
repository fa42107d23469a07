"""Which requirements are unmet, found without importing any library."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Collection, Iterable
from contextlib import suppress
from typing import NamedTuple


class Unmet(NamedTuple):
    requirement: str
    name: str
    least: str
    installed: str  # empty if the library is missing


def unmet(requirements: Iterable[str], unneeded: Collection[str]) -> list[Unmet]:
    """Only lower bounds count: a newer library than we know of may well work."""
    listed, lacking = _listed_versions(), []
    for requirement in requirements:
        name = _normalised(re.split(r"[^\w.-]", requirement)[0])
        if name in unneeded or ";" in requirement:  # a marker makes it an extra's, or another system's
            continue
        bound = re.search(r"[>~=]=\s*([\d.]+)", requirement)
        least = bound[1] if bound else "0"
        if name in listed and numbers(listed[name]) >= numbers(least):
            continue
        installed = _recorded_version(name)
        if not installed or numbers(installed) < numbers(least):
            lacking.append(Unmet(requirement, name, least, installed))
    return lacking


def numbers(version: str) -> tuple[int, ...]:
    """The release's first three numbers, so that 2.1, 2.1.0 and 2.1.0rc1 are equal."""
    release = re.split(r"[^\d.]", version)[0]
    return (*map(int, re.findall(r"\d+", release)), 0, 0, 0)[:3]


def _listed_versions() -> dict[str, str]:
    """From folders' names alone. Asking `importlib.metadata` about each library would slow every start."""
    versions: dict[str, str] = {}
    for folder in sys.path:
        with suppress(OSError):
            for entry in os.listdir(folder or "."):  # noqa: PTH208  (a Path for each entry costs milliseconds)
                if entry.endswith(".dist-info"):
                    name, _, version = entry.partition("-")
                    versions.setdefault(_normalised(name), version)
    return versions


def _recorded_version(name: str) -> str:
    from importlib import metadata

    try:
        return metadata.version(name) or ""
    except metadata.PackageNotFoundError:
        return ""


def _normalised(name: str) -> str:
    return name.lower().replace("_", "-").replace(".", "-")
