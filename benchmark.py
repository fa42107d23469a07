"""Measures the speed targets, as ratios within one run: `python benchmark.py [pytest] [sledz] [pokaz] [ocen]`.

It needs the `ci` dependency group, and Linux for `pokaz`, whose baseline is pinned to one core.
"""

import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import psutil

from kata.course import load_course

ROOT = Path(__file__).resolve().parent
TASKS = load_course(ROOT).tasks
MAIN_TASKS = [task.name for task in TASKS if not task.extra]
FLOOR = [sys.executable, "-c", "import pytest, pandas, sklearn.ensemble, matplotlib.pyplot"]
PYTEST, KATA = [sys.executable, "-m", "pytest"], [sys.executable, "-m", "kata"]


def measure(*command: str | Path, status: int = 0) -> tuple[float, float]:
    """Seconds, and the peak of the megabytes that the process and its children hold together."""
    start, peak = time.perf_counter(), 0
    process = subprocess.Popen(command, cwd=ROOT, stdout=subprocess.DEVNULL)
    while not (ended := psutil.wait_procs([psutil.Process(process.pid)], timeout=0.05)[0]):
        with suppress(psutil.Error):
            parent = psutil.Process(process.pid)
            peak = max(peak, sum(each.memory_info().rss for each in [parent, *parent.children(recursive=True)]))
    if ended[0].returncode != status:
        sys.exit(f"{command} ended with status {ended[0].returncode}")
    return time.perf_counter() - start, peak / 1e6


def in_floors(timed: Callable[[], float], repeats: int = 5) -> float:
    """Each run follows its own run of the floor, so that a change in the machine's load cancels out."""
    return statistics.median(1 / measure(*FLOOR)[0] * timed() for _ in range(repeats))


def report(name: str, value: float, target: float | None = None) -> None:
    verdict = f"target {target:g}: {'met' if value <= target else 'MISSED'}" if target else ""
    print(f"{name:58}{value:8.2f}  {verdict}", flush=True)


def pytest(_: Path) -> None:
    def public(task: str, *options: str, status: int = 0) -> float:
        return in_floors(lambda: measure(*PYTEST, "tests/jawne", "-k", task, *options, status=status)[0])

    for task in TASKS:
        report(f"{task.name}, public tests, solved (floors)", public(task.name, "--rozwiazania"), 1.5)
    report("zadanie3, public tests, stubs (floors)", public("zadanie3", status=1), 1.5)
    everything = [*PYTEST, "--rozwiazania", "-k", "zadanie"]
    report("seven tasks, public and hidden (floors)", in_floors(lambda: measure(*everything)[0]), 6)
    report("seven tasks, public and hidden (MB)", measure(*everything)[1], 500)


def sledz(scratch: Path) -> None:
    work = Path(shutil.copytree(ROOT / "rozwiazania", scratch / "zadania"))
    watcher = subprocess.Popen([*KATA, "sledz", f"--zadania={work}"], cwd=ROOT, stdout=subprocess.PIPE, text=True)

    def wait_for(*words: str) -> None:
        next(line for line in watcher.stdout or [] if all(word in line for word in words))

    ratios = []
    wait_for("Razem")
    for task in TASKS:
        time.sleep(4)  # a student does not save more often; by now the next child is warm
        floor, start = measure(*FLOOR)[0], time.perf_counter()
        with (work / f"{task.name}.py").open("a") as module:
            module.write("\n")
        wait_for("sprawdzam")
        wait_for(task.steps[-1].name, "zaliczony")
        ratios.append((time.perf_counter() - start) / floor)
        wait_for("Razem")
    watcher.kill()
    report("sledz, save to verdict, median main task (floors)", statistics.median(ratios[: len(MAIN_TASKS)]), 0.5)
    report("sledz, save to verdict, median extra (floors)", statistics.median(ratios[len(MAIN_TASKS) :]), 0.5)


def pokaz(scratch: Path) -> None:
    seconds, megabytes = measure(*KATA, "pokaz", *MAIN_TASKS, "--rozwiazania", f"--do={scratch / 'raport.html'}")
    # The baseline is the views alone, in one process: no tests, no runner and no page.
    steps = [step.id for task in TASKS if not task.extra for step in task.steps]
    views = f"""
from pathlib import Path
from kata.course import load_course
from kata.pages.scene import show_steps
course = load_course(Path.cwd())
list(show_steps(course, course.solutions, None, [step for step in course.steps if step.id in {steps}], []))"""
    baseline, _ = measure("taskset", "-c", "0", sys.executable, "-c", views)
    report("pokaz, seven tasks (s)", seconds)
    report("pokaz, against the same work on one core", seconds / baseline, 0.7)
    report("pokaz (MB)", megabytes, 1500)


def ocen(scratch: Path) -> None:
    def grade(size: int, *options: str) -> tuple[float, float]:
        folder = Path(tempfile.mkdtemp(dir=scratch))
        for number in range(size):
            shutil.copytree(ROOT / "rozwiazania", folder / "prace" / str(number) / "zadania")
        return measure(*KATA, "ocen", folder / "prace", "--do", folder / "wyniki", *options)

    small, large, serial = grade(7), grade(15), grade(7, "--procesy=1")
    report("ocen, 7 submissions (s)", small[0])
    report("ocen, against --procesy=1", small[0] / serial[0], 0.65)
    report("ocen, 15 submissions against 7, time", large[0] / small[0])
    report("ocen, 15 submissions against 7, memory", large[1] / small[1])


if __name__ == "__main__":
    parts = {part.__name__: part for part in (pytest, sledz, pokaz, ocen)}
    report("floor (s)", statistics.median(measure(*FLOOR)[0] for _ in range(3)))
    for name in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as folder:
            parts[name](Path(folder))
