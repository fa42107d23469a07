"""The pytest plugin: its options, which tests belong to which step, and which steps a run selects."""

import gc
import os
import re
from collections.abc import Callable, Generator
from dataclasses import replace
from pathlib import Path
from typing import Any
from zlib import crc32

import numpy as np
import pytest

from kata.checks import Funkcja
from kata.course import BadInput, Step, Task, load_course
from kata.judge import JUDGE, STEP, Judge
from kata.student import Work


def pytest_addoption(parser: pytest.Parser) -> None:
    option = parser.getgroup("kata", "kata (opcje zapisuj ze znakiem =)").addoption
    option("--rozwiazania", action="store_true", help="testuj rozwiązania wzorcowe")
    option("--zadania", metavar="KATALOG", type=Path, help="testuj moduły z tego katalogu")
    option("--dane", metavar="PLIK", type=Path, help="użyj tej tabeli zamiast dane/diabetes.csv")
    option("--ziarno", metavar="N", type=int, default=0, help="ziarno danych w testach ukrytych (domyślnie 0)")
    option("--wynik", metavar="PLIK", type=Path, help="zapisz wynik także jako JSON")


def pytest_configure(config: pytest.Config) -> None:
    options = config.option
    try:
        course = load_course(config.rootpath)
        folder = course.work_folder(options.rozwiazania, options.zadania)
        if options.ziarno < 0:
            raise BadInput("Ziarno nie może być ujemne.")
        if options.wynik and (options.wynik.is_dir() or not options.wynik.parent.is_dir()):
            raise BadInput(f"Nie można zapisać wyniku: {options.wynik} nie jest plikiem w istniejącym katalogu.")
    except BadInput as error:
        raise pytest.UsageError(str(error)) from None
    if config.args_source is pytest.Config.ArgsSource.INVOCATION_DIR:  # in a subfolder pytest ignores `testpaths`
        config.args = [os.path.relpath(course.root / path) for path in course.test_folders]
    course = replace(course, step_seconds=options.timeout or course.step_seconds)
    work = Work(course, folder, capture=options.capture != "no")
    config.add_cleanup(work.close)
    config.stash[JUDGE] = Judge(config, work)
    config.pluginmanager.register(config.stash[JUDGE])


def _step_of(config: pytest.Config, path: Path, arguments: list[str]) -> Step | None:
    """A test in `test_<task>.py` belongs to the step that it takes as an argument."""
    steps = config.stash[JUDGE].work.course.steps
    return next((step for step in steps if path.stem == f"test_{step.task}" and step.name in arguments), None)


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    judge = metafunc.config.stash[JUDGE]
    if step := _step_of(metafunc.config, metafunc.definition.path, metafunc.fixturenames):
        function = judge.functions.setdefault(step, Funkcja(judge.work, step))
        metafunc.parametrize(step.name, [function], ids=[step.name])  # the id lets `-k` find the step


@pytest.hookimpl(wrapper=True)
def pytest_pycollect_makeitem(collector: pytest.Collector) -> Generator[None, Any, Any]:
    """Counts each step's tests before any way of selecting can drop some."""
    made = yield
    for item in made if isinstance(made, list) else []:
        if step := _step_of(collector.config, item.path, getattr(item, "fixturenames", [])):
            item.stash[STEP] = step
            item.extra_keyword_matches.add(step.id)
            item.add_marker(pytest.mark.filterwarnings("ignore"))
            item.add_marker(pytest.mark.timeout(func_only=True))  # the judge adds the seconds that the step has left
            collector.config.stash[JUDGE].tests.setdefault(step, set()).add(item.nodeid)
    return made


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    work = config.stash[JUDGE].work
    extras = [task for task in work.course.tasks if task.extra]
    tasks = work.course.tasks if _names_any(config, extras) else work.course.begun_tasks(work.folder)
    dropped = [item for item in items if STEP in item.stash and work.course.task(item.stash[STEP].task) not in tasks]
    config.hook.pytest_deselected(items=dropped)
    order = {step: position for position, step in enumerate(work.course.steps)}
    kept = [item for item in items if item not in dropped]
    items[:] = sorted(kept, key=lambda item: order[item.stash[STEP]] if STEP in item.stash else len(order))


def pytest_collection_finish() -> None:
    """The libraries' objects live until the end. Walking them in every collection took a fifth of a short run."""
    if not gc.isenabled():
        gc.freeze()
        gc.enable()


def _names_any(config: pytest.Config, tasks: list[Task]) -> bool:
    """Whether `-k` or a path asks for one of these tasks or their steps."""
    wanted = re.sub(r"\bnot\s*(\([^)]*\)|\S+)", "", config.option.keyword).lower()
    words = {
        *re.findall(r"\w+", wanted),
        *(Path(path.split("::")[0]).stem.removeprefix("test_") for path in config.args),
    }
    return any(words & {task.name, task.name.rstrip("0123456789"), *(s.name for s in task.steps)} for task in tasks)


@pytest.fixture(scope="session")
def losuj(pytestconfig: pytest.Config) -> Callable[[str], np.random.Generator]:
    """A generator for each purpose, so that what a test draws does not depend on which other tests run."""
    return lambda purpose: np.random.default_rng([pytestconfig.option.ziarno, crc32(purpose.encode())])


@pytest.fixture
def los(losuj: Callable[[str], np.random.Generator], request: pytest.FixtureRequest) -> np.random.Generator:
    return losuj(request.node.name)
