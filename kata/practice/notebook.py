"""The tests from a notebook's cell. They run in a child, so an endless loop cannot take the kernel down."""

import pickle
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from kata.common.text import plain
from kata.course import ENGINE, BadInput, Course, Fault, Step, find_root, load_course
from kata.course.table import checked_table
from kata.runner import Job, Runner
from kata.verdict import score
from kata.verdict.score import Result


def sprawdz(co: Callable[..., object] | str) -> None:
    """Uruchom testy jawne funkcji, `sprawdz(gini)`, albo całego zadania, `sprawdz("zadanie1")`.

    Testy sprawdzają kod zapisany w katalogu `zadania/`, a nie ten z komórek notatnika.
    """
    try:
        course = load_course(find_root(ENGINE.parent))
        job = Job(course.work_folder(), _steps(course, co), data=checked_table(course).path, tests=["jawne"])
        with Runner(course) as runner:
            for result in runner.run(job):
                print(_verdict(result), flush=True)
    except (BadInput, Fault) as error:
        print(plain(str(error)))


def dane_testu(test: str, *opcje: str) -> Any:
    """Zwróć te argumenty z testu, które są za duże, żeby je wypisać. Gotowe wywołanie podaje wiersz „Dane”."""
    with TemporaryDirectory() as scratch:
        file = Path(scratch) / "arguments"
        command = [sys.executable, "-m", "kata.practice.arguments", str(file), test, *opcje]
        subprocess.run(command, cwd=find_root(ENGINE.parent), stdin=subprocess.DEVNULL, capture_output=True)
        if not file.exists():
            raise BadInput(f"Nie udało się uruchomić testu {test}. Skopiuj wiersz „Dane” z aktualnego komunikatu.")
        arguments = pickle.loads(file.read_bytes())
    return arguments[0] if len(arguments) == 1 else arguments


def _steps(course: Course, wanted: object) -> Sequence[Step]:
    name = wanted if isinstance(wanted, str) else getattr(wanted, "__name__", None)
    if name is None:
        raise BadInput(f"Podaj samą funkcję, bez nawiasów, na przykład sprawdz({course.steps[0].name}).")
    steps = [step for step in course.steps if name in (step.name, step.task)]
    if not steps:
        raise BadInput(f"Nie ma kroku ani zadania {name!r}. Zadania: {', '.join(task.name for task in course.tasks)}.")
    if getattr(wanted, "__module__", None) == "__main__":
        file = f"zadania/{steps[0].task}.py"
        raise BadInput(f'Ta funkcja powstała w notatniku. Zapisz ją w {file} i wywołaj sprawdz("{name}").')
    return steps


def _verdict(result: Result) -> str:
    if result.state == score.UNTOUCHED:
        return result.message
    heading = f"{result.step.name}: {result.state_name}"
    return (
        f"{heading} ({result.points}/{result.step.points} pkt)" if result.passed else f"{heading}\n{result.message}\n"
    )
