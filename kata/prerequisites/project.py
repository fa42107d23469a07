"""What the project declares: in its `pyproject.toml`, or in its metadata where it is installed without that file."""

from __future__ import annotations

import re
from importlib import metadata
from pathlib import Path

_ENGINE = Path(__file__).resolve().parents[1]
CHECKOUT = _ENGINE.parent if (_ENGINE.parent / "kurs.toml").is_file() else None
_PYPROJECT = (CHECKOUT or _ENGINE / "_course") / "pyproject.toml"


def least_python() -> str:
    """Found by a pattern, since a Python that is too old has no `tomllib`. Without the file, pip has checked it."""
    text = _PYPROJECT.read_text("utf-8-sig") if _PYPROJECT.is_file() else ""
    found = re.search(r"^requires-python\b.*?>=\s*([\d.]+)", text, re.MULTILINE)
    return found[1] if found else "0"


def declared() -> dict:
    """The `version` and the `dependencies`, if they are known."""
    import tomllib

    if _PYPROJECT.is_file():
        return tomllib.loads(_PYPROJECT.read_text("utf-8-sig")).get("project", {})
    for installed in metadata.distributions(path=[str(_ENGINE.parent)]):  # the course may have named it anything
        if any(script.value == "kata.cli:main" for script in installed.entry_points):
            return {"version": installed.version, "dependencies": installed.requires or []}
    return {}
