"""What the project declares: in its `pyproject.toml`, or in its metadata where it is installed without that file."""

from __future__ import annotations

import re
from pathlib import Path

_ENGINE = Path(__file__).resolve().parents[1]
CHECKOUT = _ENGINE.parent if (_ENGINE.parent / "kurs.toml").is_file() else None
_PYPROJECT = (CHECKOUT or _ENGINE / "_course") / "pyproject.toml"


def least_python() -> str:
    """Found by a pattern, since a Python that is too old has no `tomllib`."""
    text = _PYPROJECT.read_text("utf-8-sig") if _PYPROJECT.is_file() else _metadata()
    found = re.search(r"^requires-python\b.*?>=\s*([\d.]+)", text, re.IGNORECASE | re.MULTILINE)
    return found[1] if found else "0"


def requirements() -> list[str]:
    if _PYPROJECT.is_file():
        return _declared().get("dependencies", [])
    return re.findall(r"^Requires-Dist: (.*)", _metadata(), re.MULTILINE)


def version() -> str:
    if _PYPROJECT.is_file():
        return _declared().get("version", "?")
    found = re.search(r"^Version: (.*)", _metadata(), re.MULTILINE)
    return found[1] if found else "?"


def _declared() -> dict:
    import tomllib

    return tomllib.loads(_PYPROJECT.read_text("utf-8-sig")).get("project", {})


def _metadata() -> str:
    """Of the distribution that installed the `kata` command, whatever the course has named it."""
    for scripts in _ENGINE.parent.glob("*.dist-info/entry_points.txt"):
        if b"kata.cli:main" in scripts.read_bytes():
            return scripts.with_name("METADATA").read_text("utf-8")
    return ""
