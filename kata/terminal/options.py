"""What the student's and the teacher's verbs read alike: the course, and some options."""

from pathlib import Path
from typing import Annotated

import typer

from kata.course import BadInput, Course, find_root, load_course
from kata.terminal import say

Data = Annotated[Path | None, typer.Option(metavar="PLIK", help="Użyj tej tabeli zamiast tabeli kursu.")]


def current_course(*fallbacks: Path) -> Course:
    course = load_course(find_root(*fallbacks))
    for warning in course.warnings:
        say(warning, "yellow")
    return course


def whole_number(option: str, text: str, least: int, most: int) -> int:
    if not (text.isdecimal() and len(text) < 30 and least <= int(text) <= most):
        raise BadInput(f"Opcja {option} przyjmuje liczbę całkowitą od {least} do {most}, a nie {text!r}.")
    return int(text)
