"""The course as `kurs.toml` lists it: tasks, steps, points, hints and written questions."""

import ast
import re
import tomllib
from dataclasses import dataclass
from pathlib import Path

from kata.stubs import stub_lines

ENGINE = Path(__file__).resolve().parent
PACKAGED_COURSE = ENGINE / "_course"

# Set before the libraries load. On tables this small, threads only fight over the cores; and no window may open.
TEST_ENVIRONMENT = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MPLBACKEND": "Agg"}


class BadInput(Exception):
    """A wrong call or an unusable file. The message is for the user, in Polish."""


class Fault(Exception):
    """The tool could not do its work, through no fault of the student's. The message is in Polish."""


@dataclass(frozen=True)
class Step:
    task: str
    name: str
    parameters: str
    points: int
    hints: tuple[str, ...]
    extra: bool

    @property
    def id(self) -> str:
        return f"{self.task}/{self.name}/"  # the last slash keeps `-k` from matching a longer name


@dataclass(frozen=True)
class Task:
    name: str
    title: str
    extra: bool
    steps: tuple[Step, ...]

    @property
    def heading(self) -> str:
        return re.sub(r"\d+$", r" \g<0>", self.name.capitalize()) + f": {self.title}"

    def step(self, name: str) -> Step:
        for step in self.steps:
            if step.name == name:
                return step
        raise BadInput(f"W {self.name} nie ma kroku {name!r}. Są: {', '.join(step.name for step in self.steps)}.")


@dataclass(frozen=True)
class Question:
    heading: str
    text: str
    task: str | None


@dataclass(frozen=True)
class Course:
    root: Path
    title: str
    step_seconds: float
    submission_seconds: float
    view_seconds: float
    tasks: tuple[Task, ...]
    questions: tuple[Question, ...]

    @property
    def steps(self) -> list[Step]:
        return [step for task in self.tasks for step in task.steps]

    @property
    def data(self) -> Path:
        return self.root / "dane" / "diabetes.csv"

    @property
    def test_folders(self) -> list[str]:
        return [folder for folder in ("tests/jawne", "tests/ukryte") if (self.root / folder).is_dir()]

    def task(self, name: str) -> Task:
        for task in self.tasks:
            if task.name == name:
                return task
        raise BadInput(f"Nie ma zadania {name!r}. Są: {', '.join(task.name for task in self.tasks)}.")

    def begun_tasks(self, folder: Path) -> list[Task]:
        """The main tasks, and those extras in which the student has written something."""

        def is_untouched(task: Task) -> bool:
            path = folder / f"{task.name}.py"
            return not path.is_file() or {step.name for step in task.steps} <= stub_lines(path).keys()

        return [task for task in self.tasks if not (task.extra and is_untouched(task))]

    def work_folder(self, solutions: bool = False, chosen: Path | None = None) -> Path:
        """The folder of modules that `--rozwiazania` and `--zadania` point to."""
        if solutions and chosen:
            raise BadInput("Opcje --rozwiazania i --zadania wykluczają się: podaj jedną z nich.")
        folder = chosen or self.root / ("rozwiazania" if solutions else "zadania")
        if not folder.is_dir():
            raise BadInput(f"Nie ma katalogu {folder}.")
        return folder.resolve()


def find_root(*fallbacks: Path) -> Path:
    """The nearest folder with a `kurs.toml` at or above the current one, or else the first such fallback."""
    for folder in (Path.cwd(), *Path.cwd().parents, *fallbacks):
        if (folder / "kurs.toml").is_file():
            return folder
    raise BadInput("Nie ma pliku kurs.toml ani w tym katalogu, ani wyżej. Przejdź do katalogu z ćwiczeniem.")


def load_course(root: Path) -> Course:
    path = root / "kurs.toml"
    try:
        entries = tomllib.loads(path.read_text("utf-8-sig"))
        return Course(
            root,
            entries["tytul"],
            step_seconds=float(entries["limity"]["krok"]),
            submission_seconds=float(entries["limity"]["praca"]),
            view_seconds=float(entries["limity"]["pokaz"]),
            tasks=tuple(_task(name, entry) for name, entry in entries["zadania"].items()),
            questions=tuple(Question(q["naglowek"], q["tresc"], q.get("zadanie")) for q in entries["pytania"]),
        )
    except KeyError as error:
        raise BadInput(f"W pliku {path} brakuje klucza {error}.") from error
    except (OSError, ValueError, TypeError, SyntaxError) as error:
        raise BadInput(f"Nie można odczytać pliku {path}: {error}") from error


def _task(name: str, entry: dict) -> Task:
    extra = entry.get("dodatkowe", False)
    steps = []
    for step_name, step in entry["kroki"].items():
        if type(step["punkty"]) is not int or step["punkty"] < 0:
            raise ValueError(f"punkty kroku {step_name} muszą być nieujemną liczbą całkowitą.")
        ast.parse(f"lambda {step['parametry']}: None", f"parametry kroku {step_name}")
        steps.append(Step(name, step_name, step["parametry"], step["punkty"], tuple(step["podpowiedzi"]), extra))
    return Task(name, entry["tytul"], extra, tuple(steps))
