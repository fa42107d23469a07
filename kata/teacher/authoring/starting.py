"""`kata nowe`: a small exercise that uses the installed engine."""

import json
import re
import tomllib
import unicodedata
from importlib import metadata
from pathlib import Path

import tomlkit

from kata.course import ENGINE, ENGINES_COURSE, BadInput
from kata.teacher.files.folders import is_free, read_files, write_files

_STARTER = Path(__file__).with_name("starter")


def write_exercise(folder: Path) -> None:
    if not is_free(folder):
        raise BadInput(f"{folder} nie jest pustym katalogiem. Podaj pusty albo nowy.")
    # Under another name, so that an installed engine can be seen to hold no `rozwiazania`.
    files = {re.sub("^solved/", "rozwiazania/", name): text for name, text in read_files(_STARTER, "**/*").items()}
    files |= read_files(ENGINES_COURSE, "conftest.py", ".gitignore")
    write_files(folder, files | {"pyproject.toml": _project(folder.resolve().name).encode()})


def _project(name: str) -> str:
    engines = tomllib.loads((ENGINES_COURSE / "pyproject.toml").read_text("utf-8-sig"))
    engine, ascii_name = engines["project"]["name"], unicodedata.normalize("NFKD", name.lower().replace("ł", "l"))
    slug = "-".join(re.findall(r"[a-z0-9]+", ascii_name.encode("ascii", "ignore").decode()))
    project = {
        "name": slug if slug and slug != engine else "cwiczenie",
        "version": "1.0.0",
        "requires-python": engines["project"]["requires-python"],
        "dependencies": [f"{engine} @ {_address_of(engine)}"],
    }
    return tomlkit.dumps({"project": project, "tool": {name: engines["tool"][name] for name in ("uv", "pytest")}})


def _address_of(engine: str) -> str:
    """Where this engine was installed from. A bare name would fetch whatever a stranger has published under it."""
    if ENGINE.parent == ENGINES_COURSE:
        return ENGINES_COURSE.as_uri()
    if not (noted := metadata.distribution(engine).read_text("direct_url.json")):
        raise BadInput("Nie wiadomo, skąd pochodzi ten silnik. Zainstaluj go z adresu repozytorium albo z pliku .whl.")
    origin = json.loads(noted)
    if git := origin.get("vcs_info"):
        return "@".join(filter(None, [f"{git['vcs']}+{origin['url']}", git.get("requested_revision")]))
    return origin["url"]
