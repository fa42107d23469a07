"""`oceny.csv` for the teacher, and `usos.csv` for USOS."""

from collections import Counter

from kata.teacher.files.spreadsheets import as_csv, as_text, polish_number
from kata.teacher.grades.gradebook import Gradebook, Row
from kata.teacher.people.rosters import NOT_LISTED

_LAST_COLUMNS = ["do_sprawdzenia", "za_odpowiedzi", "korekta", "razem", "stopien", "proba"]
_OF_A_COMMIT = ["commit", "oddano", "spoznienie"]


def grades(book: Gradebook) -> bytes:
    theirs = list(
        dict.fromkeys(name for row in book.rows if row.person for name in row.person.cells if name != "praca")
    )
    scores = ["punkty", *(task.name for task in book.course.tasks if not task.extra), "dodatki"]
    last = [_free_name(name, theirs) for name in [*_LAST_COLUMNS, *_OF_A_COMMIT]]
    lines = [[*map(_text, ["praca", *theirs, *scores, "uwagi"]), *last]]
    for row in book.rows:
        person = [row.person.cells.get(name, "") if row.person else NOT_LISTED for name in theirs]
        work = row.paper.attempt.name if row.paper else (row.person and row.person.work) or ""
        remarks = " ".join(remark.text for remark in row.remarks)
        lines.append([*map(_text, [work, *person]), *_automatic(row, scores), _text(remarks), *_final(row)])
    return as_csv(lines).encode("utf-8-sig")


def _free_name(name: str, taken: list[str]) -> str:
    return _free_name(f"kata_{name}", taken) if name in map(str.lower, taken) else name


def _text(cell: str) -> str:
    return as_text(" ".join(cell.split()))


def _automatic(row: Row, columns: list[str]) -> list[str]:
    if not row.paper or row.paper.attempt.results is None:
        return [""] * len(columns)
    points: Counter[str] = Counter(punkty=row.paper.attempt.points or 0)
    for result in row.paper.attempt.results:
        points["dodatki" if result.step.extra else result.step.task] += result.points
    return [str(points[column]) for column in columns]


def _final(row: Row) -> list[str]:
    sums = row.sums
    numbers = [sums.answers, sums.corrections, row.total] if sums else [None] * 3
    attempt = str(row.paper.attempt.number) if row.paper else ""
    return ["tak" if row.is_flagged else "", *map(polish_number, numbers), _text(row.grade), attempt, *_of_commit(row)]


def _of_commit(row: Row) -> list[str]:
    if not (row.paper and (stamp := row.paper.attempt.stamp)):
        return [""] * len(_OF_A_COMMIT)
    return [stamp.commit, stamp.on_the_clock(stamp.time).isoformat(), str(stamp.hours_late or "")]


def usos(book: Gradebook) -> bytes:
    """With no BOM, and so the same in UTF-8 and in cp1250."""
    grades: dict[str, list[str]] = {}
    for row in book.rows:
        listed = row.person.listed if row.person and (row.grade or not row.person.has_left) else {}
        numbers = [entry.number for roster, entry in listed.items() if roster.system.is_usos and entry.number]
        for number in numbers[:1]:
            grades.setdefault(number, []).extend(filter(None, [row.grade]))
    # Two entries that were not joined may share a number. Of two grades for it, neither is sure.
    lines = [[_text(number), its[0] if len(set(its)) == 1 else ""] for number, its in grades.items()]
    return as_csv([["nr_albumu", "ocena"], *lines]).encode()
