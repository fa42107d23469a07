"""Measures the speed targets, as ratios within one run: `python benchmark.py [PART]...`.

The parts are `pytest`, `diagnosis`, `sledz`, `pokaz`, `ocen`, `regrade`, `przejrzyj`, `pobierz` and `suite`.
`pokaz` and `przejrzyj` need Linux.
"""

import json
import shutil
import signal
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any
from urllib.request import ProxyHandler, Request, build_opener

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
MARKS_HEADER = "praca;pozycja;punkty;komentarz\n"

Ask = Callable[..., Any]  # sends a request to the marking page, and returns its JSON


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
    print(f"{name:58}{value:9.3f}  {verdict}", flush=True)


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


def graded_class(scratch: Path, size: int, root: Path = ROOT) -> tuple[list[str | Path], Path, list[str]]:
    """The command that grades it, its results and its works' names. It is from Moodle, with answers and two rosters.

    One work is graded, and its verdict is copied to the rest.
    """
    course, own = load_course(root), read_files(ROOT / "rozwiazania", "*.py", "*.md")
    works, out, numbers = scratch / f"prace{size}", scratch / f"wyniki{size}", range(1, size + 1)

    def hand_in(number: int) -> str:
        name, signature = f"Osoba N{number}_{number}_assignsubmission_file", b"\n# %d\n" % number
        files = {file: text.replace(b"\n## ", signature + b"\n## ") + signature for file, text in own.items()}
        write_files(works / name / "zadania", files)
        return name

    first = hand_in(1)
    rosters = {
        "arkusz.csv": "Identifier,Full name,Email address,Grade,Maximum grade\n"
        + "".join(f"Participant {n},Osoba N{n},o{n}@example.org,,10\n" for n in numbers),
        "usos.csv": "nr_albumu;nazwisko;imie;email\n"
        + "".join(f"{100000 + n};N{n};Osoba;o{n}@example.org\n" for n in numbers),
    }
    write_files(scratch, {name: text.encode() for name, text in rosters.items()})
    command: list[str | Path] = [*KATA, "ocen", works, "--do", out]
    measure(*command, *(f"--lista={scratch / name}" for name in rosters), cwd=root)
    names, folder = list(map(hand_in, numbers)), open_folder(out, course)
    with ExitStack() as stack:
        take_in(folder, works, find_submissions(works, course, stack).submissions, 0, {})
    (graded,) = folder.works()[first]
    folder.keep(
        replace(each, results=graded.results, tests_digest=graded.tests_digest) for (each,) in folder.works().values()
    )
    measure(*command, cwd=root)
    return command, out, names


def regrade(scratch: Path) -> None:
    def after_a_new_mark(size: int) -> float:
        command, out, names = graded_class(scratch, size)

        def marked() -> float:
            (out / "reczne.csv").write_text(f"{MARKS_HEADER}{names[0]};korekta;-1;{time.time()}\n")
            return measure(*command)[0]

        return in_floors(marked, 3)

    small, large = after_a_new_mark(90), after_a_new_mark(900)
    report("ocen again on 90, after a new mark (floors)", small, 1.5)
    report("ocen again on 900 (floors)", large, 15)
    report("ocen again, 900 against 90", large / small, 10)


def przejrzyj(scratch: Path) -> None:
    """Every answer already has a mark and a comment. Saves come at uneven times, so that some meet an export."""
    root = copy_course(scratch)
    with (root / "kurs.toml").open("a") as settings:
        settings.write("\n[oceny]\nza_odpowiedz = 2\n")
    headings = [question.heading for question in load_course(root).questions]
    for size in (90, 900):
        _, out, names = graded_class(scratch, size, root)
        lines = (f"{name};{heading};1;Brakuje uzasadnienia.\n" for name, heading in product(names, headings))
        (out / "reczne.csv").write_text(MARKS_HEADER + "".join(lines))
        unit = statistics.median(floor() for _ in range(3))
        with marking_page(root, out) as ask:
            until_exported(ask)
            saves = sorted(timed_save(ask, name, pause=number % 5 / 2) for number, name in enumerate(names[:40]))
            report(f"przejrzyj, a save with {size} students, median (floors)", saves[20] / unit, 0.05)
            report("  the slowest of 40", saves[-1] / unit)
            report("  from the last save to fresh exports", until_exported(ask) / unit)


@contextmanager
def marking_page(root: Path, results: Path) -> Iterator[Ask]:
    command: list[str | Path] = [*KATA, "przejrzyj", results, "--bez-przegladarki"]
    with subprocess.Popen(command, cwd=root, stdout=subprocess.PIPE, text=True) as server:
        url = next(line for line in server.stdout or [] if "http://" in line).split()[-1]
        headers = {"Origin": url.rsplit("/", 2)[0], "Content-Type": "application/json"}

        def ask(path: str, body: object = None) -> Any:
            request = Request(url + path, json.dumps(body).encode() if body else None, headers)
            return json.load(build_opener(ProxyHandler({})).open(request))

        try:
            yield ask
        finally:
            server.send_signal(signal.SIGINT)
            server.communicate()


def timed_save(ask: Ask, name: str, pause: float) -> float:
    change = {"work": name, "position": "Pytanie 1", "value": {"points": "2", "comment": ""}}
    unseen = change | {"seen": [], "basis": {"version": None, "scale": None}}
    (line,) = ask("zapisz", [unseen])["outcomes"]  # a conflict, which tells what a page would have shown
    time.sleep(pause)
    start = time.perf_counter()
    (outcome,) = ask("zapisz", [change | {"seen": [line["value"]], "basis": line["basis"]}])["outcomes"]
    if outcome["status"] != "saved":
        sys.exit(f"a mark was not saved: {outcome}")
    return time.perf_counter() - start


def until_exported(ask: Ask) -> float:
    start = time.perf_counter()
    while not ask("stan")["isExported"]:
        time.sleep(0.2)
    return time.perf_counter() - start


def pobierz(scratch: Path) -> None:
    """Each repository holds the hand-out and one commit of its own."""
    template, roster = scratch / "szablon", scratch / "lista.csv"
    git = ["git", "-C", str(template), "-c", "user.name=student", "-c", "user.email=student@example.org"]
    measure(*KATA, "wydaj", template)
    for arguments in (["init", "--quiet", "--initial-branch=main"], ["add", "."], ["commit", "--message=wydanie"]):
        measure(*git, *arguments)
    for number in range(90):
        (template / "zadania" / "zadanie1.py").write_text(f"author = {number}\n")
        measure(*git, "commit", "--all", "--message=praca")
        measure("git", "clone", "--quiet", "--bare", template, scratch / f"{number}.git")
        measure(*git, "reset", "--hard", "HEAD^")
    roster.write_text("login;repozytorium\n" + "".join(f"s{n};{scratch / f'{n}.git'}\n" for n in range(90)))
    command: list[str | Path] = [*KATA, "repo", "pobierz", scratch / "prace", f"--lista={roster}"]
    report("repo pobierz, 90 new clones (floors)", long_run(*command)[0])
    report("repo pobierz, with nothing changed (floors)", in_floors(lambda: measure(*command)[0]), 3)
    grading: list[str | Path] = [*KATA, "ocen", scratch / "prace", "--do", scratch / "klony", f"--lista={roster}"]
    measure(*grading)
    report("ocen again on those clones (floors)", in_floors(lambda: measure(*grading)[0], 3), 1.5)


def zbadaj(_: Path) -> None:
    report("zbadaj, its quick part (floors)", in_floors(lambda: measure(*KATA, "zbadaj", "--szybko")[0]), 2)


def suite(_: Path) -> None:
    report("the README's test command (floors)", long_run(*PYTEST, "tests", "--rozwiazania", "-n", "2")[0], 45)


if __name__ == "__main__":
    every_part = (pytest, diagnosis, sledz, pokaz, ocen, regrade, przejrzyj, pobierz, zbadaj, suite)
    parts = {part.__name__: part for part in every_part}
    report("floor (s)", statistics.median(floor() for _ in range(3)))
    for name in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as folder:
            parts[name](Path(folder))
