"""The words, and the command that suits this environment."""

from __future__ import annotations

import os
import sys
from importlib.util import find_spec
from pathlib import Path

from kata.prerequisites.libraries import Unmet
from kata.prerequisites.project import CHECKOUT

_WINDOWS = os.name == "nt"
_ACTIVATE = r".venv\Scripts\activate" if _WINDOWS else "source .venv/bin/activate"
_PIP = r".venv\Scripts\pip" if _WINDOWS else ".venv/bin/pip"


def about_python(least: str) -> str:
    version = ".".join(map(str, sys.version_info[:3]))
    problem = f"Ten Python ({sys.executable}) ma wersję {version}, a potrzebna jest {least} lub nowsza."
    if not CHECKOUT:
        return f"{problem}\nZainstaluj nowszego ze strony python.org, a potem zainstaluj w nim ćwiczenie."
    if _has_idle_environment():
        return f"{problem}\n{_activation()}"
    steps = _in_checkout("pip install uv", "uv sync", _ACTIVATE)
    return f"{problem}\nProgram uv sam pobierze nowszego i zainstaluje biblioteki. {steps}"


def about_libraries(lacking: list[Unmet]) -> str:
    lines = [f"W tym Pythonie ({sys.executable}) brakuje potrzebnych bibliotek:"]
    for library in lacking:
        state = f"jest wersja {library.installed}, a potrzebna jest {library.least} lub nowsza"
        lines.append(f"  {library.name}: {state if library.installed else 'nie jest zainstalowana'}")
    return "\n".join([*lines, _remedy(lacking)])


def _remedy(lacking: list[Unmet]) -> str:
    if not CHECKOUT:
        return "Wykonaj:\n  " + " ".join([_installer(), *(f'"{library.requirement}"' for library in lacking)])
    if _has_idle_environment():
        return _activation()
    if _is_system_python():  # its pip often refuses to install anything
        return _in_checkout(f"{_python()} -m venv .venv", f"{_PIP} install -e .", _ACTIVATE)
    return _in_checkout(f"{_installer()} -e .")


def _activation() -> str:
    return f"Środowisko .venv nie jest włączone (w edytorze wybierz z niego interpreter). {_in_checkout(_ACTIVATE)}"


def _in_checkout(*commands: str) -> str:
    return "\n  ".join([f"W katalogu {CHECKOUT} wykonaj:", *commands])


def _has_idle_environment() -> bool:
    if not CHECKOUT or not (CHECKOUT / ".venv" / "pyvenv.cfg").is_file():
        return False
    return not (CHECKOUT / ".venv").samefile(sys.prefix)


def _is_system_python() -> bool:
    return sys.prefix == sys.base_prefix and not Path(sys.prefix, "conda-meta").is_dir()


def _installer() -> str:
    """An environment that uv has made has no pip."""
    return f"{_python()} -m pip install" if find_spec("pip") else f'uv pip install --python "{sys.executable}"'


def _python() -> str:
    if " " not in sys.executable:
        return sys.executable
    return f'& "{sys.executable}"' if _WINDOWS else f'"{sys.executable}"'  # PowerShell runs a quoted path only after &
