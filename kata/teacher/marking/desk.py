"""The course and the results folder as they are now, whatever has changed them."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from kata.course import load_course
from kata.teacher import summary
from kata.teacher.grades.gradebook import Gradebook
from kata.teacher.ledger.history import History, fingerprint
from kata.teacher.ledger.journal import Kind
from kata.teacher.ledger.marks import CHOSEN, OWNER, REMOVED
from kata.teacher.ledger.opening import open_folder

RESHAPING = (CHOSEN, OWNER, REMOVED)  # these decide what the pages show, and not only a field's value


class Desk:
    def __init__(self, root: Path, path: Path) -> None:
        self.root, self.path, self.lock = root, path, threading.Lock()
        self.warnings: list[str] = []  # of marks that were changed elsewhere
        self._settings = self._settings_now()
        folder = open_folder(path, load_course(root))
        self._marks, self._book = History(folder).marks(), Gradebook(folder)

    def current(self) -> Gradebook:
        if (settings := self._settings_now()) != self._settings:
            self._book, self._settings = Gradebook(open_folder(self.path, load_course(self.root))), settings
        self._book.catch_up()
        return self._book

    @contextmanager
    def opened(self) -> Iterator[Gradebook]:
        """For one request at a time."""
        with self.lock:
            book = self.current()
            if book.marks is not self._marks:
                lost = summary.lost_marks(self._marks, book.marks)
                summary.warn(lost)
                self.warnings += lost
            try:
                yield book
            finally:
                self._marks = book.marks

    def edition(self) -> str:
        """A page that was made in another one may show what no longer holds."""
        book = self._book
        decisions = [book.marks.get((name, position)) for name in book.works for position in RESHAPING]
        shape = [(mark.key, mark.points, mark.position == OWNER and mark.owners) for mark in decisions if mark]
        return fingerprint(
            self._settings, book.revision[Kind.ATTEMPT], book.revision[Kind.ROSTER], shape, self.warnings
        )

    def _settings_now(self) -> bytes:
        return (self.root / "kurs.toml").read_bytes()
