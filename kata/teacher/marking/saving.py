"""What the page writes: lines of `reczne.csv`, never over one that its tab has not seen."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from kata.teacher.grades.gradebook import Gradebook
from kata.teacher.grades.paper import Paper
from kata.teacher.ledger.marks import CHECKED, CHOSEN, OWNER, REMOVED, Mark, Version, make_mark

Value = dict[str, str] | None  # a line's points and comment as the page shows them; None where there is no line
Outcome = dict[str, Any]


@dataclass(frozen=True)
class Change:
    work: str
    position: str
    value: Value
    seen: list[Value]  # what the tab last saw there, and what it has sent since without getting a reply
    version: Version  # of the work, as the tab displays it

    @classmethod
    def from_json(cls, sent: dict[str, Any]) -> "Change":
        """Raises KeyError or TypeError."""
        value, *seen = (
            None if each is None else {name: _text(each[name]) for name in ("points", "comment")}
            for each in [sent["value"], *sent["seen"]]
        )
        return cls(_text(sent["work"]), _text(sent["position"]), value, seen, list(map(_text, sent["version"])))


def line_state(paper: Paper, position: str) -> dict[str, Any]:
    mark = paper.marks.get(position)
    is_outdated = bool(mark) and not paper.is_checked if position == CHECKED else position in paper.outdated
    return {"value": _value_of(mark), "outdated": is_outdated}


def version_of(paper: Paper, position: str) -> Version:
    return paper.version_of_flags if position == CHECKED else paper.versions.get(position, [])


def save(book: Gradebook, changes: Sequence[Change]) -> list[Outcome]:
    """An outcome for each change. A locked file raises Fault, and the same changes can then be sent again."""
    refusals = [_put(book, change) for change in changes]
    book.catch_up()
    return [
        refusal or {"status": "saved", **line_state(book.papers[change.work], change.position)}
        for change, refusal in zip(changes, refusals, strict=True)
    ]


def _put(book: Gradebook, change: Change) -> Outcome | None:
    """Returns why not, if the line was not written."""
    try:
        mark = _checked_mark(book, change)
    except ValueError as error:
        return {"status": "invalid", "message": str(error)}
    paper = book.papers[change.work]
    harmless = [_as_stored(book, change, value) for value in [change.value, *change.seen]]
    if _value_of(paper.marks.get(change.position)) not in harmless:
        return {"status": "conflict", **line_state(paper, change.position)}
    book.marks_file.put(replace(mark, version=change.version or None), remove=change.value is None)
    return None


def _checked_mark(book: Gradebook, change: Change) -> Mark:
    if change.work not in book.papers:
        raise ValueError("tej pracy nie ma już w wynikach.")
    if change.position == CHECKED and change.value and book.papers[change.work].attempt.results is None:
        raise ValueError("ta praca nie ma wyniku testów. Najpierw powtórz kata ocen.")
    mark = make_mark(book.course, change.work, change.position, **change.value or {"points": "", "comment": ""})
    if mark.position in (CHOSEN, OWNER, REMOVED):
        raise ValueError(f"pozycję {mark.position} wpisuje się w reczne.csv.")
    return mark


def _as_stored(book: Gradebook, change: Change, value: Value) -> Value:
    try:
        return _value_of(make_mark(book.course, change.work, change.position, **value)) if value else None
    except ValueError:
        return value


def _value_of(mark: Mark | None) -> Value:
    if mark is None:
        return None
    points = "" if mark.points is None else f"{mark.points.normalize():f}".replace(".", ",")
    return {"points": points, "comment": mark.comment}


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(f"not a text: {value!r}")
    return value
