"""Which requirements are unmet, found without importing any library: even `packaging` may be missing."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from importlib import metadata
from typing import NamedTuple


class Unmet(NamedTuple):
    requirement: str
    name: str
    least: str
    installed: str  # empty if the library is missing


def unmet(requirements: Iterable[str], unneeded: Collection[str]) -> list[Unmet]:
    """Only our own lower bounds count. What those libraries need in turn only has to be there."""
    lacking, seen = [], set()
    wanted = [requirement for requirement in requirements if _name_in(requirement) not in unneeded]
    for requirement in wanted:
        name = _name_in(requirement)
        if name in seen or ";" in requirement:  # a marker makes it an extra's, or another system's
            continue
        seen.add(name)
        bound = re.search(r"[>~=]=\s*([\d.]+)", requirement)
        least = bound[1] if bound else "0"
        library = next(iter(metadata.distributions(name=name)), None)
        installed = (library and library.version) or ""
        if library and installed and numbers(installed) >= numbers(least):
            wanted += [_name_in(needed) for needed in library.requires or () if ";" not in needed]
        else:
            lacking.append(Unmet(requirement, name, least, installed))
    return lacking


def numbers(version: str) -> tuple[int, ...]:
    """The release's first three numbers, so that 2.1, 2.1.0 and 2.1.0rc1 are equal."""
    release = re.split(r"[^\d.]", version)[0]
    return (*map(int, re.findall(r"\d+", release)), 0, 0, 0)[:3]


def _name_in(requirement: str) -> str:
    return re.sub(r"[_.]", "-", re.split(r"[^\w.-]", requirement)[0].lower())
