"""Measures the speed targets, as ratios within one run: `python benchmark.py [PART]...`.

The parts are `pytest`, `diagnosis`, `sledz`, `pokaz`, `ocen`, `regrade` and `suite`.
`pokaz` needs Linux, to pin its baseline.
"""

import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path

import psutil

from kata.course import load_course
from kata.practice.cache import FOLDER as CACHE
from kata.teacher.collecting.grouping import find_submissions
from kata.teacher.files.folders import read_files, write_files
from kata.teacher.ledger.intake import take_in
from kata.teacher.ledger.opening import open_folder

ROOT = Path(__file__).resolve().parent
TASKS = load_course(ROOT).tasks
MAIN_TASKS = [task.name for task in TASKS if not task.extra]
FLOOR = [sys.executable, "-c", "import pytest, pandas, sklearn.ensemble, matplotlib.pyplot"]
PYTEST, KATA = [sys.executable, "-m", "pytest"], [sys.executable, "-m", "kata"]
# Mistakes that are diagnosed by running the student's function again, which is the costly way: old text and new.
MISTAKES = {
    "zadanie1": ("<= prog", "< prog"),
    "zadanie3": ("cv=cv", "cv=3"),
    "zadanie4": ("random_state=42", "random_state=0"),
}


def measure(*command: str | Path, status: int = 0, cwd: Path = ROOT) -> tuple[float, float]:
    """Seconds, and the peak of the megabytes that the process and its children hold together."""
    start, sizes, ended = time.perf_counter(), [0], threading.Event()
    process = subprocess.Popen(command, cwd=cwd, stdout=subprocess.DEVNULL)

    def sample() -> None:
        while not ended.wait(0.5):  # more often, the sampling itself would take from the two cores
            with suppress(psutil.Error):
                parent = psutil.Process(process.pid)
                sizes.append(sum(each.memory_info().rss for each in [parent, *parent.children(recursive=True)]))

    threading.Thread(target=sample, daemon=True).start()
    if process.wait() != status:
        sys.exit(f"{command} ended with status {process.returncode}")
    ended.set()
    return time.perf_counter() - start, max(sizes) / 1e6


def floor() -> float:
    return measure(*FLOOR)[0]


def in_floors(timed: Callable[[], float], repeats: int = 5) -> float:
    """Each run follows its own run of the floor, so that a change in the machine's load cancels out."""
    return statistics.median(1 / floor() * timed() for _ in range(repeats))


def long_run(*command: str | Path, cwd: Path = ROOT) -> tuple[float, float]:
    """Floors and megabytes of a command that is run once, between runs of the floor."""
    before, (seconds, megabytes) = [floor() for _ in range(3)], measure(*command, cwd=cwd)
    return seconds / statistics.median([*before, *(floor() for _ in range(3))]), megabytes


def report(name: str, value: float, target: float | None = None) -> None:
    verdict = f"target {target:g}: {'met' if value <= target else 'MISSED'}" if target else ""
    print(f"{name:58}{value:8.2f}  {verdict}", flush=True)


def public_tests(task: str, *options: str, status: int = 0) -> float:
    return measure(*PYTEST, "tests/jawne", "-k", task, *options, status=status)[0]


def pytest(_: Path) -> None:
    ratios = {task.name: in_floors(partial(public_tests, task.name, "--rozwiazania")) for task in TASKS}
    for task, ratio in ratios.items():
        report(f"{task}, public tests, solved (floors)", ratio, 1.25)
    report("the median main task (floors)", statistics.median(ratios[task] for task in MAIN_TASKS), 1)
    report("zadanie3, public tests, stubs (floors)", in_floors(partial(public_tests, "zadanie3", status=1)), 1.25)
    everything = [*PYTEST, "--rozwiazania", "-k", "zadanie"]
    report("seven tasks, public and hidden (floors)", in_floors(lambda: measure(*everything)[0]), 3)
    report("seven tasks, public and hidden (MB)", measure(*everything)[1], 300)


def diagnosis(scratch: Path) -> None:
    work = Path(shutil.copytree(ROOT / "rozwiazania", scratch / "zadania"))
    for task, (right, wrong) in MISTAKES.items():
        module = work / f"{task}.py"
        module.write_text(module.read_text("utf-8").replace(right, wrong, 1), "utf-8")
        red = partial(public_tests, task, f"--zadania={work}", status=1)
        runs = [(floor(), red(), red("--diagnoza=0")) for _ in range(3)]
        report(f"{task}, public tests, wrong (floors)", statistics.median(on / unit for unit, on, _ in runs), 1.25)
        report("  of that, the diagnosis", statistics.median((on - off) / unit for unit, on, off in runs), 0.3)


def sledz(scratch: Path) -> None:
    work = Path(shutil.copytree(ROOT / "rozwiazania", scratch / "zadania"))
    watcher = subprocess.Popen([*KATA, "sledz", f"--zadania={work}"], cwd=ROOT, stdout=subprocess.PIPE, text=True)

    def wait_for(*words: str) -> None:
        next(line for line in watcher.stdout or [] if all(word in line for word in words))

    ratios = []
    wait_for("Razem")
    for task in TASKS:
        time.sleep(4)  # a student does not save more often; by now the next child is warm
        unit, start = floor(), time.perf_counter()
        with (work / f"{task.name}.py").open("a") as module:
            module.write("\n")
        wait_for("sprawdzam")
        wait_for(task.steps[-1].name, "zaliczony")
        ratios.append((time.perf_counter() - start) / unit)
        wait_for("Razem")
    watcher.kill()
    report("sledz, save to verdict, median main task (floors)", statistics.median(ratios[: len(MAIN_TASKS)]), 0.2)
    report("sledz, save to verdict, median extra (floors)", statistics.median(ratios[len(MAIN_TASKS) :]))


def copy_course(scratch: Path) -> Path:
    """A checkout whose files can be edited, and which has no kept reports."""
    return Path(shutil.copytree(ROOT, scratch / "kurs", ignore=shutil.ignore_patterns(".*", "projekt")))


def pokaz(scratch: Path) -> None:
    root = copy_course(scratch)
    seven = [*KATA, "pokaz", *MAIN_TASKS, "--rozwiazania"]

    def afresh(*command: str) -> tuple[float, float]:
        shutil.rmtree(root / CACHE, ignore_errors=True)
        return measure(*command, cwd=root)

    runs = [(afresh("taskset", "-c", "0", *seven)[0], *afresh(*seven)) for _ in range(3)]
    report("pokaz, seven tasks (s)", statistics.median(seconds for _, seconds, _ in runs))
    report("pokaz, against the same command on one core", statistics.median(two / one for one, two, _ in runs), 0.6)
    report("pokaz (MB)", max(megabytes for *_, megabytes in runs))
    with (root / "rozwiazania" / "zadanie2.py").open("a") as module:
        module.write("edited = True\n")
    again, _ = measure(*seven, cwd=root)
    alone, _ = afresh(*KATA, "pokaz", "zadanie2", "--rozwiazania")
    report("pokaz again, over the changed task alone (floors)", (again - alone) / floor(), 1.5)


def ocen(scratch: Path) -> None:
    root = copy_course(scratch)

    def hand_in(name: str, size: int, tasks: Sequence[str]) -> None:
        for number, task in product(range(size), tasks):
            (work := scratch / name / str(number) / "zadania").mkdir(parents=True, exist_ok=True)
            solution = (ROOT / "rozwiazania" / f"{task}.py").read_text("utf-8")
            (work / f"{task}.py").write_text(f"{solution}author = {number}\n", "utf-8")

    def grade(name: str) -> tuple[float, float]:
        return long_run(*KATA, "ocen", scratch / name, "--do", scratch / f"wyniki_{name}", cwd=root)

    hand_in("small", 10, MAIN_TASKS)
    hand_in("large", 90, MAIN_TASKS)
    hand_in("extras", 90, [task.name for task in TASKS])
    small, large = grade("small"), grade("large")
    report("ocen, 90 submissions of seven tasks (floors each)", large[0] / 90, 1)
    report("ocen, 90 submissions with every extra (floors each)", grade("extras")[0] / 90, 1)
    report("ocen (MB)", large[1])
    report("ocen, 90 submissions against 10, time for each", (large[0] / 90) / (small[0] / 10))
    report("ocen, 90 submissions against 10, memory", large[1] / small[1])


def regrade(scratch: Path) -> None:
    """A class from Moodle, with answers and two rosters. One work is graded, and its verdict is copied to the rest."""
    course, own = load_course(ROOT), read_files(ROOT / "rozwiazania", "*.py", "*.md")

    def hand_in(home: Path, number: int) -> str:
        name = f"Osoba N{number}_{number}_assignsubmission_file"
        write_files(home / name / "zadania", {file: text + b"\n# %d\n" % number for file, text in own.items()})
        return name

    def after_a_new_mark(size: int) -> float:
        works, out, numbers = scratch / f"prace{size}", scratch / f"wyniki{size}", range(1, size + 1)
        first = hand_in(works, 1)
        rosters = {
            "arkusz.csv": "Identifier,Full name,Email address,Grade,Maximum grade\n"
            + "".join(f"Participant {n},Osoba N{n},o{n}@example.org,,10\n" for n in numbers),
            "usos.csv": "nr_albumu;nazwisko;imie;email\n"
            + "".join(f"{100000 + n};N{n};Osoba;o{n}@example.org\n" for n in numbers),
        }
        write_files(scratch, {name: text.encode() for name, text in rosters.items()})
        command: list[str | Path] = [*KATA, "ocen", works, "--do", out]
        measure(*command, *(f"--lista={scratch / name}" for name in rosters))
        for number in numbers:
            hand_in(works, number)
        folder = open_folder(out, course)
        with ExitStack() as stack:
            take_in(folder, works, find_submissions(works, course, stack).submissions, 0, {})
        (graded,) = folder.works()[first]
        folder.keep(
            replace(each, results=graded.results, tests_digest=graded.tests_digest)
            for (each,) in folder.works().values()
        )
        measure(*command)

        def marked() -> float:
            (out / "reczne.csv").write_text(f"praca;pozycja;punkty;komentarz\n{first};korekta;-1;{time.time()}\n")
            return measure(*command)[0]

        return in_floors(marked, 3)

    small, large = after_a_new_mark(90), after_a_new_mark(900)
    report("ocen again on 90, after a new mark (floors)", small, 1.5)
    report("ocen again on 900 (floors)", large, 15)
    report("ocen again, 900 against 90", large / small, 10)


def suite(_: Path) -> None:
    report("the README's test command (floors)", long_run(*PYTEST, "tests", "--rozwiazania", "-n", "2")[0], 45)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (pytest, diagnosis, sledz, pokaz, ocen, regrade, suite)}
    report("floor (s)", statistics.median(floor() for _ in range(3)))
    for name in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as folder:
            parts[name](Path(folder))
