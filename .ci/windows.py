"""Walks the student's and the teacher's path on Windows' Python: `python .ci/windows.py FOLDER [STAGE]...`.

On Linux it first builds that Python in FOLDER and then runs itself there, under Wine. This needs uv, micromamba and
Debian's wine, wine64 and binutils-mingw-w64-x86-64. A second run reuses FOLDER.
"""

import csv
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import threading
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SCRIPTS = Path(sysconfig.get_path("scripts"))
ENDLESS = "\n\ndef gini(etykiety):\n    while True:\n        pass\n"
FORGED = """
from kata.plugin.judge import Judge
Judge._failure = lambda *_: None
def gini(etykiety): return 7
"""
PATIENCE = 1200  # seconds; a command that takes longer has hung


def under_wine(folder: Path, stages: list[str]) -> int:
    python = folder / "python"
    os.environ.update(WINEPREFIX=str(folder / "prefix"), WINEDEBUG="-all", LC_ALL="C.UTF-8")
    if not (folder / "prefix").exists():
        add = ["uv", "pip", "install", "-q", "--only-binary=:all:", f"--target={python}/Lib/site-packages"]
        windows = ["--python-platform=windows", "--python-version=3.11"]
        # Extensions written in Rust need one function that Wine 8 lacks.
        exports = "LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng=advapi32.SystemFunction036\n"
        (folder / "b.def").write_text(exports, "ascii")
        commands: list[list[str | Path]] = [
            ["micromamba", "create", "-qy", "-p", python, "--platform", "win-64", "-c", "conda-forge", "python=3.11"],
            [*add, *windows, "--resolution", "lowest-direct", "-r", ROOT / "pyproject.toml"],
            [*add, *windows, "pip", "hatchling", "editables"],
            ["x86_64-w64-mingw32-as", "-o", "e.o", "/dev/null"],
            ["x86_64-w64-mingw32-ld", "--shared", "-e", "0", "-o", python / "bcryptprimitives.dll", "e.o", "b.def"],
            ["wineboot", "-i"],
            ["wine", "winecfg", "-v", "win10"],
        ]
        for command in commands:
            subprocess.run(command, cwd=folder, check=True)
    # Wine's Python starts only if its streams are pipes.
    again: list[str | Path] = ["wine", python / "python.exe", Path(__file__).resolve(), ".", *stages]
    pipe = subprocess.PIPE
    with subprocess.Popen(again, cwd=folder, stdin=pipe, stdout=pipe, stderr=subprocess.STDOUT) as walk:
        for line in walk.stdout or []:
            print(line.decode(errors="replace"), end="", flush=True)
    return walk.returncode


def start(folder: Path, program: str, *arguments: str | Path) -> subprocess.Popen[str]:
    """Only the streams are set to UTF-8. Files still open in the system's code page, as they do for a student."""
    command = [SCRIPTS / "kata.exe"] if program == "kata" else [sys.executable, "-m", program]
    return subprocess.Popen(
        [*command, *arguments],
        cwd=folder,
        env=os.environ | {"PYTHONIOENCODING": "utf-8"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )


def run(folder: Path, program: str, *arguments: str | Path, says: str, status: int = 0) -> None:
    process = start(folder, program, *arguments)
    said = process.communicate(timeout=PATIENCE)[0]
    assert process.returncode == status and re.search(says, said), f"{program} {arguments}:\n{said}"


@contextmanager
def running(folder: Path, *arguments: str | Path) -> Iterator[Iterator[str]]:
    process = start(folder, "kata", *arguments)
    watchdog = threading.Timer(PATIENCE, process.kill)
    watchdog.start()
    try:
        yield iter(process.stdout or [])
    finally:
        watchdog.cancel()
        process.kill()
        process.wait()


def wait_for(lines: Iterator[str], pattern: str) -> str:
    said = ""
    for line in lines:
        said += line
        if found := re.search(pattern, line):
            return found[0]
    raise AssertionError(f"The command ended without {pattern!r}:\n{said}")


def install(folder: Path) -> None:
    options = ["--no-deps", "--no-build-isolation", "--no-index"]
    run(folder, "pip", "install", *options, "-e", ".", says="Successfully installed")
    run(folder, "kata", "--version", says=r"kata \d")


def save_task_1(course: Path, folder: Path, ending: str = "") -> None:
    solution = (course / "rozwiazania/zadanie1.py").read_text("utf-8")
    (folder / "zadania").mkdir(parents=True, exist_ok=True)
    (folder / "zadania/zadanie1.py").write_text(solution + ending, "utf-8-sig")


def teacher(course: Path, student: Path) -> None:
    shutil.rmtree(course.parent, ignore_errors=True)
    shutil.copytree(ROOT, course, ignore=shutil.ignore_patterns(".git", ".venv", ".*_cache", "__pycache__", "projekt"))
    install(course)
    run(course, "kata", "wydaj", student, says="Repozytorium dla studentów")


def solutions(course: Path, student: Path) -> None:
    run(course, "pytest", "--rozwiazania", says="100 punktów ze? 100")


def grading(course: Path, student: Path) -> None:
    install(course)
    works, results = course.parent / "prace grupy", course.parent / "wyniki ćwiczeń"
    save_task_1(course, works / "Żółć dobra")
    save_task_1(course, works / "Żółć wieczna", ENDLESS)
    save_task_1(course, works / "Żółć sprytna", FORGED)
    run(course, "kata", "ocen", works, "--do", results, says="WSL2", status=2)
    run(course, "kata", "ocen", works, "--do", results, "--bez-piaskownicy", says="wyniki ćwiczeń")
    run(course, "kata", "powtorz", results, "Żółć dobra", "--bez-piaskownicy", says="taki sam jak zapisany")
    with (results / "oceny.csv").open(encoding="utf-8-sig", newline="") as table:
        points = {row["praca"]: row["punkty"] for row in csv.DictReader(table, delimiter=";")}
    assert points == {"Żółć dobra": "14", "Żółć wieczna": "5", "Żółć sprytna": "5"}, points
    with running(course, "przejrzyj", results, "--bez-przegladarki") as lines:
        address = wait_for(lines, r"http://\S+")
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(address + "prace") as page:
            assert "Żółć" in page.read().decode()


def tests(course: Path, student: Path) -> None:
    install(student)
    run(student, "pytest", "-k", "zadanie3", says="do zrobienia", status=1)
    run(student, "kata", "podpowiedz", "zadanie1", says="gini")
    save_task_1(course, student, ENDLESS)
    run(student, "pytest", "-k", "zadanie1 and gini", says="limit czasu", status=1)
    save_task_1(course, student)
    run(student, "pytest", "-k", "zadanie1", says="14 punktów z 14")


def watching(course: Path, student: Path) -> None:
    save_task_1(course, student)
    with running(student, "sledz") as lines:
        wait_for(lines, "Razem: 14 punktów")
        save_task_1(course, student, ENDLESS)
        wait_for(lines, "limit czasu")
        save_task_1(course, student)
        wait_for(lines, "Razem: 14 punktów")


def report(course: Path, student: Path) -> None:
    save_task_1(course, student)
    run(student, "kata", "pokaz", "zadanie1", says="Raport jest gotowy")
    assert "<svg" in (page := (student / "raport.html").read_text("utf-8")) or "<img" in page


if __name__ == "__main__":
    scratch, chosen = Path(sys.argv[1]).resolve(), sys.argv[2:]
    scratch.mkdir(parents=True, exist_ok=True)
    if sys.platform != "win32":
        sys.exit(under_wine(scratch, chosen))
    for stage in (teacher, solutions, grading, tests, watching, report):
        if not chosen or stage.__name__ in chosen:
            began = time.monotonic()
            stage(scratch / "Zajęcia z Łodzi/kurs", scratch / "Zajęcia z Łodzi/moje ćwiczenie")
            print(f"{stage.__name__}: passed in {time.monotonic() - began:.0f} s", flush=True)
