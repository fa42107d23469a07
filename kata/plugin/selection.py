"""Which tests belong to which step, and which steps a run selects."""

import re
from collections.abc import Generator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import pytest

from kata.calling.observing import Examined
from kata.checks import Funkcja
from kata.course import Step, Task
from kata.sources.stubs import begun_tasks

STEP = pytest.StashKey[Step]()
SELECTION = pytest.StashKey["Selection"]()


class Selection:
    def __init__(self, config: pytest.Config, work: Examined, order: Sequence[Step]) -> None:
        self._config, self._work, self._course = config, work, work.course
        self._functions: dict[Step, Funkcja] = {}
        self._order = order
        self.tests: dict[Step, list[pytest.Function]] = {}  # all of a step's tests, selected or not
        self.steps: list[Step] = []  # those of which every test is selected

    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        task = collection_path.stem.removeprefix("test_")
        is_test = collection_path.parent in [self._course.root / folder for folder in self._course.test_folders]
        return (is_test and (self._course.is_retired(task) or self._is_ruled_out(task))) or None

    def pytest_generate_tests(self, metafunc: pytest.Metafunc) -> None:
        if step := self._step_of(metafunc.definition.path, metafunc.fixturenames):
            function = self._functions.setdefault(step, Funkcja(partial(self._work.observe, step), self._work.folder))
            metafunc.parametrize(step.name, [function], ids=[step.name])  # the id lets `-k` find the step

    @pytest.hookimpl(wrapper=True)
    def pytest_pycollect_makeitem(self) -> Generator[None, Any, Any]:
        """Counts each step's tests before any way of selecting can drop some."""
        made = yield
        for item in made if isinstance(made, list) else []:
            if step := self._step_of(item.path, getattr(item, "fixturenames", [])):
                item.stash[STEP] = step
                item.extra_keyword_matches.add(step.id)
                item.add_marker(pytest.mark.filterwarnings("ignore"))
                item.add_marker(pytest.mark.timeout(0), append=False)  # the judge keeps one limit for the whole step
                known = self.tests.setdefault(step, [])
                if item.nodeid not in [test.nodeid for test in known]:
                    known.append(item)
        return made

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        wanted = [step for task in self._wanted_tasks() for step in task.steps]

        def is_kept(item: pytest.Item) -> bool:
            return step_of(item) in (None, *wanted)

        def turn(item: pytest.Item) -> tuple:
            """Imported tests run as they were written, not as imports are sorted, so that they still share calls."""
            if step_of(item) not in position:
                return (len(position),)
            return position[step_of(item)], item.path, item.location[:2]

        position = {step: number for number, step in enumerate(self._order)}
        self._config.hook.pytest_deselected(items=[item for item in items if not is_kept(item)])
        items[:] = sorted(filter(is_kept, items), key=turn)

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        chosen = {item.nodeid for item in session.items}
        whole = {step for step, tests in self.tests.items() if all(test.nodeid in chosen for test in tests)}
        self.steps = [step for step in self._course.steps if step in whole]

    def _step_of(self, path: Path, arguments: list[str]) -> Step | None:
        """A test in `test_<task>.py` belongs to the step that it takes as an argument."""
        steps = (step for step in self._course.steps if path.stem == f"test_{step.task}")
        return next((step for step in steps if step.name in arguments), None)

    def _is_ruled_out(self, task: str) -> bool:
        """By a `-k` that names another task, and has no `or` or `not`. Collecting every task would slow the run."""
        words, tasks = self._config.option.keyword.lower().split(), [task.name for task in self._course.tasks]
        is_conjunction = all(re.fullmatch(r"\w+", word) and word not in ("or", "not") for word in words)
        return is_conjunction and task in tasks and any(word in tasks and word not in task for word in words)

    def _wanted_tasks(self) -> Sequence[Task]:
        """An untouched extra is left out, unless `-k` or a path asks for an extra or for one of their steps."""
        if self._config.option.collectonly:  # an editor's test panel can run only what it has listed
            return self._course.tasks
        expression = re.sub(r"\bnot\s*(\([^)]*\)|\S+)", "", self._config.option.keyword).lower()
        words = set(re.findall(r"\w+", expression))
        words |= {Path(path.split("::")[0]).stem.removeprefix("test_") for path in self._config.args}
        for task in self._course.tasks:
            names = {task.name, task.name.rstrip("0123456789"), *(step.name for step in task.steps)}
            if task.extra and words & names:
                return self._course.tasks
        return begun_tasks(self._course, self._work.folder)


def step_of(item: pytest.Item) -> Any:
    """The test's step, or None for a test that belongs to no step."""
    return item.stash.get(STEP, None)
