"""Which version of the work each line of `reczne.csv` was written for. It is kept in `.wersje.json`."""

import hashlib
import json
from pathlib import Path

from kata.common.files import replace_file
from kata.course import BadInput
from kata.teacher.ledger.marks import Mark, Marks

# Fingerprints of what a teacher sees at one position: an answer, a task's code, or the reasons for a flag.
Version = list[str]


def fingerprint(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]


class Versions:
    def __init__(self, folder: Path) -> None:
        self._path = folder / ".wersje.json"
        try:
            stored = json.loads(self._path.read_bytes()) if self._path.exists() else {"shown": {}, "lines": {}}
            self._shown: dict[str, dict[str, Version]] = stored["shown"]
            self._lines: dict[str, Version] = stored["lines"]
        except (ValueError, KeyError, TypeError) as error:
            raise BadInput(
                f"Plik {self._path} jest uszkodzony. Po jego usunięciu oceny ręczne będą uznane za aktualne."
            ) from error

    def written_for(self, mark: Mark, current: Version) -> Version:
        """A line that is new, or was edited by hand, belongs to the version last shown."""
        last_shown = self._shown.get(mark.work, {}).get(mark.position, current)
        return self._lines.setdefault(_key(mark), last_shown)

    def bind(self, mark: Mark, version: Version) -> None:
        self._lines[_key(mark)] = version

    def show(self, work: str, versions: dict[str, Version]) -> None:
        self._shown[work] = versions

    def save(self, marks: Marks) -> None:
        """Lines that are no longer among these marks are forgotten."""
        keys = set(map(_key, marks.values()))
        lines = {key: version for key, version in self._lines.items() if key in keys}
        replace_file(self._path, json.dumps({"shown": self._shown, "lines": lines}))


def _key(mark: Mark) -> str:
    points = None if mark.points is None else float(mark.points)
    return fingerprint(mark.work, mark.position, points, mark.comment.split())
