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
        fields = _metadata(name)
        installed = next((value for key, value in fields if key == "Version"), "")
        if installed and numbers(installed) >= numbers(least):
            wanted += [_name_in(value) for key, value in fields if key == "Requires-Dist" and ";" not in value]
        else:
            lacking.append(Unmet(requirement, name, least, installed))
    return lacking


def _metadata(name: str) -> list[tuple[str, str]]:
    """Parsed as an e-mail, as `importlib.metadata` would, the libraries' long licences take 2% of a short run."""
    library = next(iter(metadata.distributions(name=name)), None)
    text = (library and (library.read_text("METADATA") or library.read_text("PKG-INFO"))) or ""
    return re.findall(r"^(Version|Requires-Dist): *(.*)", text.partition("\n\n")[0], re.MULTILINE)


def numbers(version: str) -> tuple[int, ...]:
    """The release's first three numbers, so that 2.1, 2.1.0 and 2.1.0rc1 are equal."""
    release = re.split(r"[^\d.]", version)[0]
    return (*map(int, re.findall(r"\d+", release)), 0, 0, 0)[:3]


def _name_in(requirement: str) -> str:
    return re.sub(r"[_.]", "-", re.split(r"[^\w.-]", requirement)[0].lower())
