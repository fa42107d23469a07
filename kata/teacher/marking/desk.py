"""The results folder as it is now, for one request at a time."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from kata.teacher.grades.gradebook import Gradebook
from kata.teacher.ledger.folder import ResultsFolder


class Desk:
    def __init__(self, folder: ResultsFolder) -> None:
        self.course, self.lock, self._book = folder.course, threading.Lock(), Gradebook(folder)

    @contextmanager
    def opened(self) -> Iterator[Gradebook]:
        """With whatever `kata ocen` or a spreadsheet has changed since the last request."""
        with self.lock, self._book.folder.journal.writing():
            self._book.catch_up()
            yield self._book

    def edition(self) -> str:
        with self.lock:
            self._book.folder.journal.catch_up()
            return str(self._book.folder.edition)
