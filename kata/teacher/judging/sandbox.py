"""Grades one submission in a throwaway copy of the grader, inside bubblewrap where that works."""

import compileall
import os
import re
import site
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from py_compile import PycInvalidationMode

from kata.course import Course
from kata.runner import Runner
from kata.runner.scoring import MEMORY_LIMIT, grade_folder
from kata.teacher.files.folders import Files, read_files, write_files
from kata.teacher.judging.bubblewrap import Walls
from kata.verdict.score import Result

_NEEDED_VARIABLES = ("SYSTEMROOT", "WINDIR", "LD_LIBRARY_PATH")  # Python or Matplotlib may not start without them


def grade_files(
    course: Course,
    grader: Mapping[str, bytes],
    files: Mapping[str, bytes],
    seed: int,
    start: Callable[..., Runner],
    walls: Walls | None = None,
) -> list[Result]:
    with tempfile.TemporaryDirectory(prefix="kata-", ignore_cleanup_errors=True) as temporary:
        root, home = Path(temporary).resolve() / "kurs", Path(temporary).resolve() / "dom"
        _furnish(root, grader, files)
        home.mkdir()
        write_files(home, _font_cache())
        with start(replace(course, root=root), walls.around(root, home) if walls else [], _environment(home)) as runner:
            return grade_folder(runner, course, root / "zadania", seed)


def with_bytecode(grader: Files) -> Files:
    """Compiled once, so that no submission's child has to."""
    with tempfile.TemporaryDirectory(prefix="kata-") as temporary:
        write_files(Path(temporary), grader)
        compileall.compile_dir(temporary, quiet=2, invalidation_mode=PycInvalidationMode.UNCHECKED_HASH)
        compiled = Path(temporary).rglob("*.pyc")
        return grader | {path.relative_to(temporary).as_posix(): path.read_bytes() for path in compiled}


@cache
def _font_cache() -> Files:
    """In a new home, Matplotlib would search the system for fonts once for every submission."""
    with tempfile.TemporaryDirectory(prefix="kata-") as temporary:
        search = [sys.executable, "-c", "import matplotlib.font_manager"]
        subprocess.run(search, cwd=temporary, env=_environment(Path(temporary)), capture_output=True, check=False)
        return read_files(Path(temporary), "fontlist*.json")


def _furnish(root: Path, grader: Mapping[str, bytes], files: Mapping[str, bytes]) -> None:
    (root / "zadania").mkdir(parents=True)
    write_files(root, grader)
    write_files(root / "zadania", files)
    for name in _folders_named_in(files):
        for parent in (root, root / "zadania"):
            with suppress(OSError):
                (parent / name).mkdir(parents=True, exist_ok=True)


def _environment(home: Path) -> dict[str, str]:
    env = {name: os.environ[name] for name in _NEEDED_VARIABLES if name in os.environ}
    env |= dict.fromkeys(["HOME", "USERPROFILE", "TMPDIR", "TEMP", "MPLCONFIGDIR"], str(home))
    return env | {"PATH": os.defpath, "PYTHONUTF8": "1", "PYTHONUSERBASE": site.getuserbase()} | MEMORY_LIMIT


def _folders_named_in(files: Mapping[str, bytes]) -> list[str]:
    """At home, the code may write into a folder of the student's own, such as `wykresy/`. It must find it here too."""
    source = b"\n".join(files.values()).decode(errors="replace")
    in_paths = re.findall(r"""["'](?:\./)?((?:[\w-]+/)+)[^"'\s]*["']""", source)
    joined = re.findall(r"""(?:Path|join)\(\s*["']([\w-]+)["']""", source)
    return list(dict.fromkeys([*in_paths, *joined]))[:20]
