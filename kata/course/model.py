"""What a course is made of."""

import re
import sys
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType

from kata.common.errors import BadInput

ENGINE = Path(__file__).resolve().parents[1]
PACKAGED_COURSE = ENGINE / "_course"
ENGINES_COURSE = PACKAGED_COURSE if PACKAGED_COURSE.is_dir() else ENGINE.parent  # that which the engine came with

# Set before the libraries load. On tables this small, threads only fight over the cores; and no window may open.
TEST_ENVIRONMENT = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MPLBACKEND": "Agg"}

_USUAL_TASK_NAME = re.compile(r"(zadanie|dodatek)\d+")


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
    points: Decimal = Decimal(0)

    @property
    def opening(self) -> str:
        """Enough to tell the question by, and short enough to stay in one line however the text is wrapped."""
        return self.text[:40]


@dataclass(frozen=True)
class Topic:
    """All that knows the exercise's subject. Paths are relative to the course's folder."""

    package: str = ""
    files: tuple[str, ...] = ()
    table: str = ""


@dataclass(frozen=True)
class Course:
    root: Path
    title: str
    step_seconds: float
    submission_seconds: float
    view_seconds: float
    tasks: tuple[Task, ...]
    questions: tuple[Question, ...]
    topic: Topic = Topic()
    diagnosis_seconds: float = 10  # of the processor
    extras_weight: Decimal = Decimal(0)
    best_attempt_counts: bool = False  # or else the last one
    thresholds: tuple[tuple[str, Decimal], ...] = ()  # each grade with its least percentage
    repository_address: str = ""  # with {login} for each student's
    deadline: datetime | None = None  # of work from git
    retired_questions: tuple[Question, ...] = ()  # those of tasks that the teacher has removed
    warnings: tuple[str, ...] = ()

    @property
    def longest_diagnosis(self) -> float:
        """By the clock, on a machine so busy that a process gets a fraction of a core."""
        return 5 * self.diagnosis_seconds

    @property
    def steps(self) -> list[Step]:
        return [step for task in self.tasks for step in task.steps]

    @property
    def maximum(self) -> Decimal:
        """The main tasks' points and the answers'."""
        tasks = sum(step.points for step in self.steps if not step.extra)
        return sum((question.points for question in self.questions), Decimal(tasks))

    @property
    def data(self) -> Path | None:
        return self.root / self.topic.table if self.topic.table else None

    @property
    def solutions(self) -> Path | None:
        folder = self.root / "rozwiazania"
        return folder if folder.is_dir() else None

    @property
    def test_folders(self) -> list[str]:
        return [folder for folder in ("tests/jawne", "tests/ukryte") if (self.root / folder).is_dir()]

    def task(self, name: str) -> Task:
        for task in self.tasks:
            if task.name == name:
                return task
        raise BadInput(f"Nie ma zadania {name!r}. Są: {', '.join(task.name for task in self.tasks)}.")

    def is_retired(self, name: str) -> bool:
        """Whether this is the name of a task that has no entry, though its files may still be there."""
        if any(task.name == name for task in self.tasks):
            return False
        has_module = any((self.root / folder / f"{name}.py").is_file() for folder in ("zadania", "rozwiazania"))
        return has_module or bool(_USUAL_TASK_NAME.fullmatch(name))

    def work_folder(self, solutions: bool = False, chosen: Path | None = None) -> Path:
        """The folder of modules that `--rozwiazania` and `--zadania` point to."""
        if solutions and chosen:
            raise BadInput("Opcje --rozwiazania i --zadania wykluczają się: podaj jedną z nich.")
        folder = chosen or self.root / ("rozwiazania" if solutions else "zadania")
        if not folder.is_dir():
            raise BadInput(f"Nie ma katalogu {folder}.")
        return folder.resolve()

    def topic_module_name(self, part: str) -> str | None:
        """The full name of one of the topic's modules, such as `fixtures`. Each of them is optional."""
        if not self.topic.package:
            return None
        if str(self.root) not in sys.path:  # the topic may lie in the course's folder
            sys.path.append(str(self.root))
        name = f"{self.topic.package}.{part}"
        try:
            return name if find_spec(name) else None
        except ModuleNotFoundError as error:
            if f"{name}.".startswith(f"{error.name}."):  # and not something that the topic imports
                return None
            raise

    def topic_module(self, part: str) -> ModuleType | None:
        name = self.topic_module_name(part)
        return import_module(name) if name else None
