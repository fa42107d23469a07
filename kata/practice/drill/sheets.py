"""A paper test: the same kinds of questions on every sheet, with other numbers, and the key apart."""

import hashlib
from collections.abc import Sequence
from itertools import chain, zip_longest
from pathlib import Path
from random import Random

from kata import pages
from kata.common.files import replace_file
from kata.course import BadInput, Course
from kata.practice.drill.question import Kind, Question

MOST_SHEETS = 500
_MOST_QUESTIONS = 7  # leave room to work on one A4 page
_TRIES = 20  # for each sheet, before the questions are taken to have no more variants


def write_sheets(course: Course, kinds: Sequence[Sequence[Kind]], number: int, seed: int, page: Path) -> Path:
    """Returns the key's path. Its seed may be written nowhere else, so another set never replaces it."""
    rng = Random(seed)
    chosen = _chosen(kinds, rng)
    code = hashlib.sha256(f"{seed}{[kind.task for kind in chosen]}".encode()).hexdigest()[:4].upper()
    values = {"course": course, "sheets": _different(chosen, number, rng), "code": code}
    key = page.with_stem(f"{page.stem}-klucz")
    files = {
        key: pages.render("drill_key.html", subject="klucz", seed=seed, **values).encode(),
        page: pages.render("drill_sheets.html", subject="wejściówka", **values).encode(),
    }
    for path, content in files.items():
        if path.exists() and path.read_bytes() != content:
            raise BadInput(f"Plik {path} już istnieje i ma inną treść. Usuń go albo podaj inną nazwę w opcji --do.")
    for path, content in files.items():
        replace_file(path, content)
    return key


def _chosen(kinds: Sequence[Sequence[Kind]], rng: Random) -> list[Kind]:
    """One of each task, then a second of each, while there is room."""
    rounds = zip_longest(*(rng.sample(own, len(own)) for own in kinds))
    chosen = list(filter(None, chain(*rounds)))[:_MOST_QUESTIONS]
    return [kind for own in kinds for kind in own if kind in chosen]


def _different(kinds: Sequence[Kind], number: int, rng: Random) -> list[list[Question]]:
    """No two sheets are the same. Two in a row share no number as an answer, so a neighbour's is of no use."""
    sheets: dict[str, list[Question]] = {}
    previous: Sequence[Question | None] = [None] * len(kinds)
    for _ in range(number * _TRIES):
        sheet = [_unlike(before, kind, rng) for before, kind in zip(previous, kinds, strict=True)]
        if sheets.setdefault(repr(sheet), sheet) is sheet:
            previous = sheet
        if len(sheets) == number:
            return list(sheets.values())
    raise BadInput(f"Z tych pytań udało się ułożyć tylko tyle różnych arkuszy: {len(sheets)}. Wybierz więcej zadań.")


def _unlike(before: Question | None, kind: Kind, rng: Random) -> Question:
    for _ in range(_TRIES):
        question = kind.make(rng)
        if not before or question.options or question.answer != before.answer:
            break
    return question
