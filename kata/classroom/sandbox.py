"""Grades one submission in a throwaway copy of the grader, inside bubblewrap where that works."""

import os
import re
import secrets
import shutil
import site
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from kata.classroom.grader_files import write_files
from kata.course import Course
from kata.runner import Job, Runner
from kata.score import Result

MEMORY_LIMIT = {"KATA_MEMORY_LIMIT": "2000000000"}  # bytes; the worker applies it
_SCRATCH = ["--size", "200000000", "--tmpfs"]
_SYSTEM = ["/usr", "/bin", "/lib", "/lib64", "/etc/ld.so.cache", "/etc/fonts", "/etc/alternatives", "/etc/localtime"]
_NEEDED_VARIABLES = ("SYSTEMROOT", "LD_LIBRARY_PATH")  # without them some builds of Python do not start


def draw_seed() -> int:
    return secrets.randbelow(10**9)


def grade_folder(runner: Runner, course: Course, folder: Path, seed: int) -> list[Result]:
    """All the main steps, and those of the extras that were begun."""
    job = Job(folder, [step for task in course.begun_tasks(folder) for step in task.steps], seed)
    return list(runner.run(job, course.submission_seconds))


def grade_files(
    course: Course,
    grader: Mapping[str, bytes],
    files: Mapping[str, bytes],
    seed: int,
    start: Callable[..., Runner],
    secret: Sequence[Path] | None = None,
) -> list[Result]:
    """With `secret`, the folders that must stay out of sight, the code runs in bubblewrap."""
    with tempfile.TemporaryDirectory(prefix="kata-", ignore_cleanup_errors=True) as temporary:
        root, home = Path(temporary).resolve() / "kurs", Path(temporary).resolve() / "dom"
        for folder in (root / "zadania", home):
            folder.mkdir(parents=True)
        write_files(root, grader)
        write_files(root / "zadania", files)
        for name in _folders_named_in(files):
            for parent in (root, root / "zadania"):
                with suppress(OSError):
                    (parent / name).mkdir(parents=True, exist_ok=True)
        env = {name: os.environ[name] for name in _NEEDED_VARIABLES if name in os.environ}
        env |= dict.fromkeys(["HOME", "USERPROFILE", "TMPDIR", "TEMP", "MPLCONFIGDIR"], str(home))
        env |= {"PATH": os.defpath, "PYTHONUTF8": "1", "PYTHONUSERBASE": site.getuserbase()}
        wrapper = []
        if secret is not None:
            # The grader is read-only, but in a folder that takes a stray savefig.
            own = [
                ["--ro-bind" if p.name in ("kata", "tests") or p.is_file() else "--bind", str(p), str(p)]
                for p in root.iterdir()
            ]
            wrapper = [
                *_bubblewrap(secret),
                *_SCRATCH,
                str(root),
                "--dir",
                str(home),
                *sum(own, []),
                "--chdir",
                str(root),
            ]
        with start(replace(course, root=root), wrapper, env | MEMORY_LIMIT) as runner:
            return grade_folder(runner, course, root / "zadania", seed)


def _folders_named_in(files: Mapping[str, bytes]) -> list[str]:
    """At home, the code may write into a folder of the student's own, such as `wykresy/`. It must find it here too."""
    source = b"\n".join(files.values()).decode(errors="replace")
    in_paths = re.findall(r"""["'](?:\./)?((?:[\w-]+/)+)[^"'\s]*["']""", source)
    joined = re.findall(r"""(?:Path|join)\(\s*["']([\w-]+)["']""", source)
    return list(dict.fromkeys([*in_paths, *joined]))[:20]


def bubblewrap_works(secret: Sequence[Path]) -> bool:
    """A container or a distribution's policy may forbid it even where it is installed."""
    probe = [*_bubblewrap(secret), sys.executable, "-c", "import pytest"]
    return bool(shutil.which("bwrap")) and subprocess.run(probe, capture_output=True, check=False).returncode == 0


def _bubblewrap(secret: Sequence[Path]) -> list[str]:
    """No network, and no files but the system's and Python's."""
    interpreter = Path(sys.executable)
    prefixes = {Path(sys.prefix), Path(sys.base_prefix), interpreter.resolve().parents[1]}
    if interpreter.is_symlink():
        prefixes.add((interpreter.parent / interpreter.readlink()).parents[1])
    python = [prefix / part for prefix in prefixes for part in ("bin", "lib", "lib64", "pyvenv.cfg")]
    visible = {*map(Path, [*_SYSTEM, *site.getsitepackages(), site.getusersitepackages()]), *python}
    mounts = {path: ["--ro-bind-try", str(path), str(path)] for path in visible}
    for path in (path.resolve() for path in secret):
        if any(folder in path.parents for folder in visible) and path.exists():  # such as a course in /usr/src
            mounts[path] = ["--tmpfs", str(path)] if path.is_dir() else ["--ro-bind", os.devnull, str(path)]
    options = ["--unshare-all", "--die-with-parent", "--cap-drop", "ALL", "--proc", "/proc", "--dev", "/dev"]
    options += [*_SCRATCH, "/tmp", *_SCRATCH, "/dev/shm"]
    return [shutil.which("bwrap") or "bwrap", *options, *(part for path in sorted(mounts) for part in mounts[path])]
