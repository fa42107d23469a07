"""The results folder as it is now, for one request at a time."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from kata.course import BadInput, Course
from kata.teacher.grades.gradebook import Gradebook
from kata.teacher.ledger.folder import ResultsFolder
from kata.teacher.ledger.history import fingerprint
from kata.teacher.ledger.rosters import load_rosters


class Desk:
    def __init__(self, path: Path, course: Course) -> None:
        self.path, self.course, self.lock = path.resolve(), course, threading.Lock()
        self.edition = self.edition_on_disk()
        self._book = self._read()

    @contextmanager
    def opened(self) -> Iterator[Gradebook]:
        """With whatever `kata ocen` or a spreadsheet has changed since the last request."""
        with self.lock:
            edition = self.edition_on_disk()
            if edition == self.edition:
                self._book.reload_marks()
            else:
                self._book, self.edition = self._read(), edition
            yield self._book

    def edition_on_disk(self) -> str:
        """Changes with the scores, the students' files and the rosters, but not with marks or an export."""
        stamps = []
        for pattern in ("prace/*.json", "listy/[!.~]*", "pliki/*/zadania/*", "pliki/*/dokumenty/*"):
            for path in self.path.glob(pattern):
                with suppress(FileNotFoundError):
                    status = path.stat()
                    stamps.append((str(path), status.st_mtime_ns, status.st_size))
        return fingerprint(sorted(stamps))

    def _read(self) -> Gradebook:
        folder = ResultsFolder(self.path, self.course)
        if not folder.records:
            raise BadInput(f"W {self.path} nie ma wyników. Podaj katalog zapisany przez kata ocen (opcja --do).")
        return Gradebook(folder, load_rosters(folder))
