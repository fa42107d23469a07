"""The steps against the tests and the topic, as Python and pytest find them."""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from kata.course import Course, Task
from kata.course.table import checked_table
from kata.runner.runner import START_SECONDS, tests_environment
from kata.sources.stubs import stub_lines
from kata.teacher.authoring.findings import SETTINGS, Finding, perhaps
from kata.teacher.authoring.inventory import Inventory
from kata.teacher.authoring.modules import unlisted_tasks

_TEST_FOLDERS = {"tests/jawne": "jawnych", "tests/ukryte": "ukrytych"}
_CALL = re.compile(r"""\bscene\.call\(\s*["'](\w+)["']""")


def findings(course: Course) -> Iterator[Finding]:
    inventory = _inventory(course)
    if isinstance(inventory, str):
        checked_table(course)  # a bad one stops pytest too, and is the better thing to name
        yield Finding("tests", f"Pytest nie startuje:\n{inventory}", "Napraw to, aż zadziała: pytest --collect-only")
        return
    for file, exception in inventory.broken.items():
        yield Finding(file, f"Nie wczytuje się: {exception}", "Popraw ten moduł albo to, co on importuje.")
    if inventory.is_whole:
        yield from _of_the_tests(course, inventory)
        yield from _of_the_views(course, inventory)
        yield from _unknown_names(course, inventory)


def views_file(course: Course, task: Task) -> str:
    return f"{course.topic.package.replace('.', '/')}/views/{task.name}.py"


def _inventory(course: Course) -> Inventory | str:
    """Or the end of what the child has printed."""
    env = tests_environment(os.environ) | {"PYTHONIOENCODING": "utf-8"}
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch) / "inventory.json"
        command = [sys.executable, "-m", Inventory.__module__, str(out)]
        try:
            done = subprocess.run(
                command, cwd=course.root, env=env, input=b"", capture_output=True, timeout=START_SECONDS
            )
        except subprocess.TimeoutExpired:
            return f"Testy wczytują się dłużej niż {START_SECONDS} s."
        if out.is_file():
            return Inventory(**json.loads(out.read_bytes()))
    return (done.stderr or done.stdout).decode(errors="replace").strip()[-1000:]


def _of_the_tests(course: Course, inventory: Inventory) -> Iterator[Finding]:
    homes = {step.name: step.task for step in course.steps}
    for test in inventory.tests:
        for name in test["unknown"]:
            if name in homes:
                remedy = f"Test bierze tylko jeden krok, a ten może brać tylko w pliku test_{homes[name]}.py."
                yield Finding(test["file"], f"{test['name']} bierze krok {name}, którego nie dostanie.", remedy)
            else:
                remedy = f"{perhaps(name, homes)}Dopisz taki krok do {SETTINGS}, napisz fiksturę albo usuń te testy."
                yield Finding(test["file"], f"Testy biorą argument {name}, a to nie krok ani fikstura.", remedy)
        if not (test["step"] or test["unknown"]):
            remedy = "Dodaj mu argument o nazwie kroku albo przenieś go gdzie indziej."
            yield Finding(test["file"], f"{test['name']} nie wpływa na żaden krok.", remedy, False)
        for name in homes:
            if test["step"] and name in test["name"] and name not in test["step"]:
                what = f"Polecenie pytest -k {name} wybierze także {test['name']}, czyli test innego kroku."
                yield Finding(test["file"], what, "Zmień nazwę tego testu.", False)
    for test in (test for test in inventory.left_out if test["step"]):
        what = f"Pytest pomija {test['name']}, więc tego kroku nikt nie zaliczy."
        yield Finding(test["file"], what, "Usuń znacznik, który wyklucza opcja -m w pyproject.toml.")
    tested = {(test["file"], test["step"]) for test in inventory.tests}
    for folder, kind in _TEST_FOLDERS.items():
        for step in course.steps:
            file = f"{folder}/test_{step.task}.py"
            if (file, step.id) not in tested and not {file, folder} & inventory.broken.keys():
                remedy = f"Napisz test, który bierze argument {step.name}."
                yield Finding(file, f"Krok {step.name} nie ma testów {kind}.", remedy)


def _of_the_views(course: Course, inventory: Inventory) -> Iterator[Finding]:
    for task in course.tasks if inventory.views else ():
        file, steps = views_file(course, task), [step.name for step in task.steps]
        views = inventory.views.get(file, [])
        for name in views:
            if name not in steps:
                remedy = f"{perhaps(name, steps)}Usuń go, a jeśli to funkcja pomocnicza, zacznij jej nazwę od _."
                yield Finding(file, f"Widok {name} nie ma kroku o tej nazwie w {task.name}.", remedy)
        for name in steps:
            if name not in views:
                what = f"Krok {name} nie ma widoku, więc kata pokaz poda tylko jego punkty."
                yield Finding(file, what, f"Dopisz funkcję {name}(scene).", False)
        source = (course.root / file).read_text("utf-8") if (course.root / file).is_file() else ""
        for name in sorted(set(_CALL.findall(source)) - {*views, *(step.name for step in course.steps)}):
            yield Finding(file, f"Widok wywołuje krok {name}, którego nie ma.", "Popraw nazwę albo usuń to wywołanie.")


def _unknown_names(course: Course, inventory: Inventory) -> Iterator[Finding]:
    """Only warnings, since a spare name harms nobody. The topic may still speak of a task that was taken out."""
    retired = unlisted_tasks(course)
    steps = [step.name for step in course.steps]
    steps += [name for task in retired for name in stub_lines(course.root / "zadania" / f"{task}.py")]
    headings = [question.heading for question in course.questions + course.retired_questions]
    for named, known, what in [
        (inventory.steps_named, steps, "kroku"),
        (inventory.tasks_named, [*(task.name for task in course.tasks), *retired], "zadania"),
        (inventory.questions_named, headings, "pytania"),
    ]:
        for file, names in named.items():
            for name in (name for name in names if name not in known):
                remedy = f"{perhaps(name, known)}Popraw albo usuń tę nazwę."
                yield Finding(file, f"W {SETTINGS} nie ma {what} {name}.", remedy, False)
