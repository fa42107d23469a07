"""What the student's and the teacher's verbs read alike: the course, and some options."""

import re
from pathlib import Path
from typing import Annotated

import typer

from kata.course import BadInput, Course, Task, find_root, load_course
from kata.terminal import say

Data = Annotated[Path | None, typer.Option(metavar="PLIK", help="Użyj tej tabeli zamiast tabeli kursu.")]


def current_course(*fallbacks: Path) -> Course:
    course = load_course(find_root(*fallbacks))
    for warning in course.warnings:
        say(warning, "yellow")
    return course


def task_called(course: Course, word: str) -> Task:
    """By its name or its file's, or a main task by its number."""
    for task in course.tasks:
        number = "" if task.extra else re.sub(r"^\D*", "", task.name)
        if Path(word).name.removesuffix(".py").lower() in filter(None, (task.name.lower(), number)):
            return task
    return course.task(word)


def tasks_called(course: Course, words: list[str] | None) -> list[Task]:
    """In the course's order."""
    named = [task_called(course, word) for word in words or []]
    return [task for task in course.tasks if task in named]


def html_file(page: Path) -> Path:
    if page.suffix.lower() not in (".html", ".htm") or page.is_dir() or not page.parent.is_dir():
        raise BadInput(f"Nie można zapisać strony jako {page}. Podaj plik .html w istniejącym katalogu.")
    return page


def whole_number(option: str, text: str, least: int, most: int) -> int:
    if not (text.isdecimal() and len(text) < 30 and least <= int(text) <= most):
        raise BadInput(f"Opcja {option} przyjmuje liczbę całkowitą od {least} do {most}, a nie {text!r}.")
    return int(text)
