"""What the page writes: lines of `reczne.csv`, never over one that its tab has not seen."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any, Self

from kata.teacher.grades.gradebook import Gradebook
from kata.teacher.ledger.marks import CHECKED, Key, Mark, Version, parsed_mark, scales

Value = dict[str, str] | None  # a line's points and comment as the page shows them; None where there is no line
Outcome = dict[str, Any]


@dataclass(frozen=True)
class Change:
    key: Key
    value: Value
    seen: list[Value]  # what the tab last saw there, and what it has sent since without getting a reply
    version: Version | None  # this and the scale are what the tab displays, or in an undoing, what the line had before
    scale: Decimal | None

    @classmethod
    def from_json(cls, sent: dict[str, Any]) -> Self:
        """Raises KeyError, TypeError or ArithmeticError."""
        value, *seen = (
            None if each is None else {name: _text(each[name]) for name in ("points", "comment")}
            for each in [sent["value"], *sent["seen"]]
        )
        version, scale = sent["basis"]["version"], sent["basis"]["scale"]
        key = _text(sent["work"]), _text(sent["position"])
        return cls(key, value, seen, version and list(map(_text, version)), scale and Decimal(_text(scale)))


def line_state(book: Gradebook, key: Key) -> dict[str, Any]:
    mark, paper = book.marks.get(key), book.paper(key[0])
    basis = _basis(mark.version, mark.scale) if mark else _basis(None, None)
    return {"value": _value_of(mark), "basis": basis, "outdated": bool(paper and key[1] in paper.outdated)}


def shown_basis(book: Gradebook, key: Key) -> dict[str, Any]:
    """What a mark given now would be for."""
    paper = book.paper(key[0])
    return _basis(paper.shown_versions.get(key[1]) if paper else None, scales(book.course).get(key[1]))


def save(book: Gradebook, changes: Sequence[Change]) -> list[Outcome]:
    """An outcome for each change. A locked file raises Fault, and the same changes can then be sent again."""
    writes: dict[Key, Mark | None] = {}
    with book.folder.journal.writing():
        book.catch_up()
        outcomes = [_decide(book, change, writes) for change in changes]
        if writes:
            book.marks_file.put(writes)
        book.catch_up()
    return [outcome | line_state(book, change.key) for change, outcome in zip(changes, outcomes, strict=True)]


def _decide(book: Gradebook, change: Change, writes: dict[Key, Mark | None]) -> Outcome:
    stored = book.marks.get(change.key)
    if not any(_is_stored_as(book, change, value, stored) for value in [*change.seen, change.value]):
        return {"status": "conflict"}
    try:
        writes[change.key] = _mark(book, change, change.value)
    except ValueError as error:
        with suppress(ValueError):  # the comment need not be lost with the points
            comment = change.value["comment"] if change.value else ""
            kept = stored or Mark(*change.key, version=change.version, scale=change.scale)
            if comment != kept.comment:
                writes[change.key] = _checked(book, replace(kept, comment=comment))
        return {"status": "invalid", "message": str(error)}
    return {"status": "saved"}


def _is_stored_as(book: Gradebook, change: Change, value: Value, stored: Mark | None) -> bool:
    try:
        return value == _value_of(stored) or _value_of(_mark(book, change, value)) == _value_of(stored)
    except ValueError:
        return False


def _mark(book: Gradebook, change: Change, value: Value) -> Mark | None:
    if value is None:
        return None
    mark = parsed_mark(book.course, *change.key, **value)
    return _checked(book, replace(mark, version=change.version, scale=change.scale))


def _checked(book: Gradebook, mark: Mark) -> Mark:
    """Raises ValueError."""
    paper, today = book.paper(mark.work), scales(book.course).get(mark.position)
    if mark.position == CHECKED and paper and paper.attempt.results is None:
        raise ValueError("ta praca nie ma wyniku testów. Najpierw powtórz kata ocen.")
    return book.marks_file.as_read(replace(mark, scale=today) if None in (today, mark.scale) else mark)


def _basis(version: Version | None, scale: Decimal | None) -> dict[str, Any]:
    return {"version": version, "scale": None if scale is None else f"{scale.normalize():f}"}


def _value_of(mark: Mark | None) -> Value:
    if mark is None:
        return None
    points = "" if mark.points is None else f"{mark.points.normalize():f}".replace(".", ",")
    return {"points": points, "comment": mark.comment}


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(f"not a text: {value!r}")
    return value
