"""Stops a run whose Python or libraries will not do, and names the command that mends it.

This package runs before anything is known to be installed: it needs only the standard library of Python 3.8.
"""

from __future__ import annotations

import sys
from collections.abc import Collection

from kata.prerequisites import advice, project
from kata.prerequisites.libraries import numbers, unmet

# All else in `dependencies` is taken to be needed by the tests.
_MARKING_LIBRARIES = {"flask", "werkzeug", "pygments"}
TEACHERS_LIBRARIES = {"tomlkit", "openpyxl", "cloudpickle", "filelock", "ipython", "dulwich"}
TEACHERS_LIBRARIES |= _MARKING_LIBRARIES | {"mutmut", "libcst"}
_PAGES_LIBRARIES = {"jinja2", "markupsafe", "markdown-it-py", "latex2mathml", "nh3"}
COMMANDS_LIBRARIES = {"typer", "rich", "pooch", "beautifulsoup4"} | _PAGES_LIBRARIES | TEACHERS_LIBRARIES


def require_for_tests() -> None:
    _require(unneeded=COMMANDS_LIBRARIES, status=4)  # pytest's status for a run that could not start


def require_for_student() -> None:
    _require(unneeded=TEACHERS_LIBRARIES, status=2)


def require_for_teacher() -> None:
    _require(unneeded=(), status=2)


def _require(unneeded: Collection[str], status: int) -> None:
    if complaint := _complaint(unneeded):
        print(complaint, file=sys.stderr)
        sys.exit(status)


def _complaint(unneeded: Collection[str]) -> str:
    least = project.least_python()
    if sys.version_info[:3] < numbers(least):
        return advice.about_python(least)
    lacking = unmet(project.declared().get("dependencies", []), unneeded)
    return advice.about_libraries(lacking) if lacking else ""
