"""`reczne.csv`: the teacher's marks, corrections and comments. Only `put_mark`, for the marking page, writes it."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from pathlib import Path

from kata.common.files import replace_file
from kata.course import BadInput, Course, Step
from kata.teacher.files import spreadsheets
from kata.teacher.files.spreadsheets import column_names
from kata.teacher.people.matching import works_called

FILE_NAME = "reczne.csv"
CORRECTION, CHECKED = "korekta", "sprawdzone"

_COLUMNS = ["praca", "pozycja", "punkty", "komentarz"]


@dataclass(frozen=True)
class Mark:
    work: str
    position: str
    points: Decimal | None = None
    comment: str = ""


Marks = dict[tuple[str, str], Mark]  # by submission and position


def position_of(step: Step) -> str:
    return f"{step.task}/{step.name}"


def read_marks(folder: Path, course: Course, works: Collection[str]) -> Marks:
    """Raises BadInput, with the line."""
    return {key: mark for key, (mark, _) in _parsed(_lines(folder), folder, course, works).items()}


def make_mark(course: Course, work: str, position: str, points: str, comment: str) -> Mark:
    """Raises ValueError, in Polish."""
    ranges = _ranges(course)
    known = position if position in ranges else next((each for each in ranges if _key(each) == _key(position)), None)
    if known is None:
        examples = [*(question.heading for question in course.questions[-1:]), position_of(course.steps[0])]
        raise ValueError(
            f"nie ma pozycji {position!r}. Pozycje to na przykład: {', '.join([*examples, CORRECTION, CHECKED])}."
        )
    text = points.strip().removeprefix("'").replace(",", ".").replace("\N{MINUS SIGN}", "-").replace("\N{EN DASH}", "-")
    if not text:
        return Mark(work, known, None, comment.strip())
    if not re.fullmatch(r"[+-]?(\d{1,9}\.?\d{0,20}|\.\d{1,20})", text, re.ASCII):
        raise ValueError(f"{points!r} nie jest liczbą punktów.")
    if known == CHECKED:
        raise ValueError(f"pozycja {CHECKED} nie ma punktów.")
    low, high = ranges[known]
    if not low <= Decimal(text) <= high:
        advice = " Punkty za odpowiedzi włącza za_odpowiedz w [oceny] w kurs.toml." if not high else ""
        limits = f"od {spreadsheets.polish_number(low)} do {spreadsheets.polish_number(high)}"
        raise ValueError(f"pozycja {known} przyjmuje {limits} pkt, a nie {points.strip()}.{advice}")
    return Mark(work, known, Decimal(text), comment.strip())


def put_mark(folder: Path, course: Course, works: Collection[str], mark: Mark, remove: bool = False) -> None:
    """Changes that one line of the file as it is now. Other lines, and the teacher's own columns, stay."""
    lines = _lines(folder) or [(1, list(_COLUMNS))]
    _, old_number = _parsed(lines, folder, course, works).get((mark.work, mark.position), (None, None))
    header = lines[0][1]
    header += [name for name in _COLUMNS if name not in column_names(header)]
    rows = {number: cells + [""] * (len(header) - len(cells)) for number, cells in lines}
    row = rows.setdefault(old_number or max(rows) + 1, [""] * len(header))
    points = "" if mark.points is None else f"{mark.points:f}".replace(".", ",")
    cells = [spreadsheets.as_text(mark.work), mark.position, points, spreadsheets.as_text(mark.comment)]
    for name, cell in zip(_COLUMNS, cells, strict=True):
        row[column_names(header).index(name)] = cell
    kept = [cells for cells in rows.values() if not (remove and cells is row)]
    replace_file(folder / FILE_NAME, spreadsheets.as_csv(kept).encode("utf-8-sig"))


def _lines(folder: Path) -> list[spreadsheets.Line]:
    path = folder / FILE_NAME
    content = spreadsheets.read_bytes(path) if path.exists() else b""
    lines = spreadsheets.read_lines(content, str(path), lambda cells: set(_COLUMNS[:3]) <= set(column_names(cells)))
    if not lines and content.strip(b"\xef\xbb\xbf \r\n"):
        raise BadInput(f"W pliku {path} brakuje nagłówka: {';'.join(_COLUMNS)}")
    return lines


def _parsed(
    lines: list[spreadsheets.Line], folder: Path, course: Course, works: Collection[str]
) -> dict[tuple[str, str], tuple[Mark, int]]:
    marks: dict[tuple[str, str], tuple[Mark, int]] = {}
    for number, cells in lines[1:]:
        try:
            mark = _mark(lines[0][1], cells, course, works)
            _, first = marks.setdefault((mark.work, mark.position), (mark, number))
            if first != number:
                raise ValueError(f"praca {mark.work} ma już pozycję {mark.position} w wierszu {first}.")
        except ValueError as error:
            raise BadInput(f"{folder / FILE_NAME}, wiersz {number}: {error}") from error
    return marks


def _mark(header: list[str], cells: list[str], course: Course, works: Collection[str]) -> Mark:
    if "".join(cells[len(header) :]).strip():
        raise ValueError("jest więcej pól niż kolumn. Tekst ze znakiem rozdzielającym pola weź w cudzysłów.")
    named = dict(zip(column_names(header), cells, strict=False))
    name, position, points, comment = (spreadsheets.from_text(named.get(column, "").strip()) for column in _COLUMNS)
    found = works_called(name, works)
    if len(found) != 1:
        raise ValueError(f"do nazwy {name!r} pasuje kilka prac." if found else f"nie ma pracy {name!r}.")
    return make_mark(course, found[0], position, points, comment.replace("\r\n", "\n"))


@cache
def _ranges(course: Course) -> dict[str, tuple[Decimal, Decimal]]:
    zero = Decimal(0)
    return {
        **{question.heading: (zero, question.points) for question in course.questions},
        **{position_of(step): (zero, Decimal(step.points)) for step in course.steps},
        CORRECTION: (-course.maximum, course.maximum),
        CHECKED: (zero, zero),
    }


def _key(position: str) -> str:
    return "".join(position.casefold().split()).rstrip("/")
