"""What `kata ocen` writes for people: `oceny.csv`, joined with the roster, and the pages."""

import csv
import hashlib
import io
import re
import statistics
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from kata import pages, score
from kata.answers import read_answers
from kata.course import BadInput, Course, Question
from kata.score import Result
from kata.text import plain

Row = dict[str, str]

_ROSTER_HEADER = re.compile(r'^(.*[;,\t])?[ "]*praca[ "]*([;,\t].*)?$', re.IGNORECASE | re.MULTILINE)
_NOT_LISTED = "BRAK NA LIŚCIE"  # Moodle can credit a blank identifier to the row above; this one stops the import


@dataclass(frozen=True)
class Grade:
    name: str
    results: list[Result] | None  # None after a fault of the grader, which is never a zero
    remarks: list[str]
    answers: dict[Question, str]

    @property
    def points(self) -> int:
        return score.total(self.results or [])[0]

    @property
    def file_name(self) -> str:
        safe = re.sub(r"[^\w .()-]", "_", self.name)[:100]
        return safe if safe == self.name else f"{safe}-{hashlib.sha256(self.name.encode()).hexdigest()[:8]}"


def read_roster(path: Path, course: Course) -> list[Row]:
    try:
        text = path.read_text("utf-8-sig")
        if not (start := _ROSTER_HEADER.search(text)):
            raise BadInput(f"Na liście {path} nie ma kolumny praca.")
        separator = max(";,\t", key=start[0].count)
        reader = csv.reader(io.StringIO(text[start.start() :]), delimiter=separator, skipinitialspace=True, strict=True)
        header, *rows = [[cell.strip() for cell in row] for row in reader if "".join(row).strip()]
    except UnicodeDecodeError as error:
        raise BadInput(f"Lista {path} nie jest w UTF-8. W Excelu zapisz ją jako „CSV UTF-8”.") from error
    except (OSError, csv.Error) as error:
        raise BadInput(f"Nie można odczytać listy {path}: {error}") from error
    header = ["praca" if name.lower() == "praca" else name for name in header]
    if "praca" not in header:
        raise BadInput(f"Na liście {path} nie ma kolumny praca. Są: {', '.join(header)}.")
    for name, times in Counter([*filter(None, header), *_score_columns(course)]).items():
        if times > 1:
            raise BadInput(f"Kolumna {name} z listy {path} powtórzyłaby się w oceny.csv. Zmień jej nazwę.")
    for row in rows:
        if any(cell for name, cell in zip(header + [""] * len(row), row, strict=False) if not name):
            raise BadInput(f"Na liście {path} wiersz „{separator.join(row)}” ma pole w kolumnie bez nazwy.")
    if not rows:
        raise BadInput(f"Na liście {path} nie ma nikogo.")
    return [{name: cell for name, cell in zip(header, row + [""] * len(header), strict=False) if name} for row in rows]


def write_feedback(path: Path, course: Course, grade: Grade, seed: int) -> None:
    values = {
        "subject": grade.name,
        "results": [each.without_hidden_tests() for each in grade.results or []],
        "answers": grade.answers,
        "views": {},
    }
    notes = [*grade.remarks, "Odpowiedzi słowne nie mają punktów automatycznych.", f"Ziarno testów ukrytych: {seed}."]
    path.write_text(pages.render("report.html", course=course, notes=notes, **values), "utf-8")


def write_class(out: Path, course: Course, grades: Sequence[Grade], roster: list[Row] | None, seed: int) -> list[str]:
    """Writes `oceny.csv` and the teacher's page, and returns what the teacher should be told."""
    rows, notes = _joined(course, grades, roster)
    notes += [f"{grade.name}: {grade.remarks[0]}" for grade in grades if grade.results is None]
    with (out / "oceny.csv").open("w", encoding="utf-8-sig", newline="") as file:
        columns = list(dict.fromkeys(["praca", *(roster[0] if roster else []), *_score_columns(course)]))
        table = [columns, *([row.get(column, "") for column in columns] for row in rows)]
        csv.writer(file, delimiter=";").writerows([_as_text(cell) for cell in row] for row in table)

    graded = [grade for grade in grades if grade.results is not None]
    possible = sum(step.points for step in course.steps if not step.extra)
    tens = Counter(grade.points // 10 * 10 for grade in graded)
    failed = Counter(
        f"{result.step.task}: {result.step.name}"
        for grade in graded
        for result in grade.results or []
        if not result.passed and not result.step.extra
    )
    page = pages.render(
        "class.html",
        course=course,
        subject="wyniki grupy",
        graded=graded,
        notes=notes,
        seed=seed,
        possible=possible,
        median=statistics.median([grade.points for grade in graded] or [0]),
        spread=[
            (f"{low}-{min(low + 9, possible)}".removesuffix(f"-{low}"), tens[low]) for low in range(0, possible + 1, 10)
        ],
        hardest=failed.most_common(10),
        model=read_answers(course, course.root / "rozwiazania"),
    )
    (out / "grupa.html").write_text(page, "utf-8")
    return notes


def _score_columns(course: Course) -> list[str]:
    return ["punkty", *(task.name for task in course.tasks if not task.extra), "dodatki", "uwagi"]


def _row(course: Course, grade: Grade) -> Row:
    row = {"praca": grade.name, "uwagi": " ".join(grade.remarks)}
    if grade.results is None:
        return row
    points: Counter[str] = Counter(punkty=grade.points)
    for result in grade.results:
        points["dodatki" if result.step.extra else result.step.task] += result.points
    return {column: str(points[column]) for column in _score_columns(course)} | row


def _joined(course: Course, grades: Sequence[Grade], roster: list[Row] | None) -> tuple[list[Row], list[str]]:
    if not roster:
        return [_row(course, grade) for grade in grades], []
    rows, notes, listed = [], [], set()
    for person in roster:
        label = person["praca"] or " ".join(person.values()).strip()
        found = [grade for grade in grades if grade.name == person["praca"]]
        found = found or [grade for grade in grades if _key(person["praca"]) in _spellings(grade.name)]
        if len(found) == 1:
            rows.append(person | _row(course, found[0]))
            listed.add(found[0].name)
        else:
            problem = "Pasuje kilka prac; wpisz na liście pełną nazwę jednej." if found else "Brak pracy."
            rows.append(person | {"uwagi": problem})
            notes.append(f"{label}: {problem}")
    for grade in grades:
        if grade.name not in listed:
            row, problem = _row(course, grade), "Tej pracy nie ma na liście."
            rows.append(dict.fromkeys(roster[0], _NOT_LISTED) | row | {"uwagi": f"{problem} {row['uwagi']}".strip()})
            notes.append(f"{grade.name}: {problem}")
    return rows, notes


def _key(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).casefold().split()).rstrip("_")


def _spellings(name: str) -> set[str]:
    """A Moodle folder also answers to `Full Name_ID` and to `Full Name`."""
    short = name.removesuffix("_assignsubmission_file")
    return {_key(name), _key(short), _key(short.rpartition("_")[0] if short != name else name)}


def _as_text(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    cell = " ".join(plain(cell).split())
    return f"'{cell}" if cell.startswith(("=", "+", "-", "@")) else cell
