"""What the journal knows of the marks: every value that each has had, and what the teacher saw when writing it."""

import hashlib
from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal
from typing import Any

from kata.teacher.ledger.folder import ResultsFolder
from kata.teacher.ledger.journal import Kind
from kata.teacher.ledger.marks import Key, Mark, Marks, Version, scales


def fingerprint(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]


class History:
    def __init__(self, folder: ResultsFolder) -> None:
        self._journal, self._scales = folder.journal, scales(folder.course)

    def marks(self) -> Marks:
        """As a command last saw them."""
        return {key: _mark(key, entry) for key, entry in self._journal.latest(Kind.MARK).items()}

    def changes(self, works: set[str]) -> list[tuple[str, str, Mark | None]]:
        """The time, the position and the new mark, or None where the line was removed; the newest first."""
        changes, last = [], dict[Key, Mark | None]()
        for time, key, entry in self._journal.history(Kind.MARK, works):
            mark = replace(_mark(key, entry), version=None, scale=None) if entry else None
            if mark != last.get(key):
                changes.append((time, key[1], mark))
                last[key] = mark
        return changes[::-1]

    def bound(self, mark: Mark) -> Mark:
        """A line that is new, or was edited by hand, belongs to the version and the scale that were last shown."""
        shown = self._journal.latest(Kind.SHOWN).get(mark.work, {}).get(mark.position)
        entry = self._journal.latest(Kind.MARK).get(mark.key)
        known = entry and _mark(mark.key, entry)
        if known and (known.points, known.comment.split()) == (mark.points, mark.comment.split()):
            return replace(mark, version=known.version or shown, scale=known.scale)
        scale = _number(self._journal.latest(Kind.SETTING).get("scales", {}).get(mark.position))
        fits = scale and mark.points is not None and mark.points <= scale
        return replace(mark, version=shown, scale=scale if fits else self._scales.get(mark.position))

    def news(self, marks: Marks) -> dict[Key, Mark | None]:
        """How these differ from the ones that a command last saw."""
        known = self.marks()
        return {key: marks.get(key) for key in known | marks if known.get(key) != marks.get(key)}

    def record(self, marks: Mapping[Key, Mark | None]) -> None:
        self._journal.add(Kind.MARK, {key: mark and _entry(mark) for key, mark in marks.items()})

    def note_as_shown(self, versions: Mapping[str, dict[str, Version]]) -> None:
        """By work and position. A line typed from now on is about these, and on today's scales."""
        self._journal.add(Kind.SHOWN, versions)
        self._journal.add(Kind.SETTING, {"scales": {position: str(most) for position, most in self._scales.items()}})


def _entry(mark: Mark) -> dict[str, Any]:
    points, scale = (None if number is None else f"{number.normalize():f}" for number in (mark.points, mark.scale))
    return {"points": points, "comment": mark.comment, "version": mark.version, "scale": scale}


def _mark(key: Key, entry: dict[str, Any]) -> Mark:
    return Mark(*key, _number(entry["points"]), entry["comment"], entry["version"], _number(entry["scale"]))


def _number(text: str | None) -> Decimal | None:
    return None if text is None else Decimal(text)
