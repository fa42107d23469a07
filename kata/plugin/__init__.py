"""The pytest plugin: its options, and the parts that select, judge and sum up a run."""

import gc
import os
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any
from zlib import crc32

import numpy as np
import pytest

from kata.calling.libraries import loading_libraries
from kata.course import BadInput, Course, load_course
from kata.plugin.judge import Judge
from kata.plugin.refusal import explain_refusal
from kata.plugin.relay import RELAY
from kata.plugin.rerunning import REQUEST
from kata.plugin.selection import SELECTION, Selection
from kata.plugin.summary import Summary
from kata.plugin.venue import Venue

COURSE = pytest.StashKey[Course]()


def pytest_addoption(parser: pytest.Parser, pluginmanager: Any) -> None:
    config = pluginmanager.get_plugin("pytestconfig")
    config.add_cleanup(lambda: explain_refusal(config))
    option = parser.getgroup("kata", "kata (opcje zapisuj ze znakiem =)").addoption
    option("--rozwiazania", action="store_true", help="testuj rozwiązania wzorcowe")
    option("--zadania", metavar="KATALOG", type=Path, help="testuj moduły z tego katalogu")
    option("--dane", metavar="PLIK", type=Path, help="użyj tej tabeli zamiast tabeli kursu")
    option("--ziarno", metavar="N", type=int, default=0, help="ziarno danych w testach ukrytych (domyślnie 0)")
    option("--diagnoza", metavar="S", type=float, help="najwyżej tyle sekund szukaj przyczyny błędu (0: wcale)")
    option("--wynik", metavar="PLIK", type=Path, help="zapisz wynik także jako JSON")


def pytest_configure(config: pytest.Config) -> None:
    options = config.option
    try:
        course = load_course(config.rootpath)
        folder = course.work_folder(options.rozwiazania, options.zadania)
        _check_options(config, course)
    except BadInput as error:
        raise pytest.UsageError(str(error)) from None
    if config.args_source is pytest.Config.ArgsSource.INVOCATION_DIR:  # in a subfolder pytest ignores `testpaths`
        config.args = [os.path.relpath(course.root / path) for path in course.test_folders]
    if options.diagnoza is not None:
        course = replace(course, diagnosis_seconds=options.diagnoza)
    course = config.stash[COURSE] = replace(course, step_seconds=options.timeout or course.step_seconds)
    config.addinivalue_line(
        "markers", "przypadek(opis): test jednego szczególnego przypadku; opis kończy zdanie z „gdy”"
    )
    relay = config.stash.get(RELAY, None)
    venue = relay.venue if relay else Venue()
    work = venue.open(course, folder, config)
    config.add_cleanup(work.close)
    selection = config.stash[SELECTION] = Selection(config, work, relay.steps if relay else course.steps)
    listener = relay or Summary(config, work, selection)
    with loading_libraries():
        fixtures = course.topic_module("fixtures")
    for part in (selection, Judge(work, venue, selection, listener), listener, fixtures):
        if part and part is not relay:  # the child has registered that one
            config.pluginmanager.register(part)


def _check_options(config: pytest.Config, course: Course) -> None:
    options = config.option
    if options.ziarno < 0:
        raise BadInput("Ziarno nie może być ujemne.")
    if options.dane and not course.data:
        raise BadInput("To ćwiczenie nie ma tabeli, więc opcja --dane nie ma czego zastąpić.")
    if options.wynik and (options.wynik.is_dir() or not options.wynik.parent.is_dir()):
        raise BadInput(f"Nie można zapisać wyniku: {options.wynik} nie jest plikiem w istniejącym katalogu.")


def pytest_collection_finish() -> None:
    if not gc.isenabled():  # conftest.py has turned it off
        _freeze_the_libraries()
        gc.enable()


@cache
def _freeze_the_libraries() -> None:
    """Walking their objects in every collection took a fifth of a short run. Once, as it is never undone."""
    gc.freeze()


@pytest.fixture(autouse=True)
def _keep_request(request: pytest.FixtureRequest) -> None:
    """A diagnosis needs it for the fixtures of the step's other tests."""
    request.node.stash[REQUEST] = request


@pytest.fixture(scope="session")
def losuj(pytestconfig: pytest.Config) -> Callable[[str], np.random.Generator]:
    """A generator for each purpose, so that what a test draws does not depend on which other tests run."""
    return lambda purpose: np.random.default_rng([pytestconfig.option.ziarno, crc32(purpose.encode())])


@pytest.fixture
def los(losuj: Callable[[str], np.random.Generator], request: pytest.FixtureRequest) -> np.random.Generator:
    return losuj(request.node.name)
