"""Keeps the exports in step with the record until its input closes, so also after `kata przejrzyj` is killed.

It is a process of its own, since a thread would slow down every save. It tells of each export in a line of JSON.
"""

import json
import os
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

from kata.course import BadInput, Fault
from kata.teacher.exports import export, is_exported
from kata.teacher.ledger.folder import ResultsFolder
from kata.teacher.ledger.journal import Kind
from kata.teacher.marking.desk import Desk

_QUIET_SECONDS = 0.5  # in which nothing changes, before an export begins


class _Exporter:
    def __init__(self, root: Path, path: Path) -> None:
        self._root, self._path = root, path
        self._desk: Desk | None = None
        self._seen: object = None
        self._left: object = None  # the tables' files as the last export left them; None unless it has succeeded

    def refresh(self, at_once: bool) -> None:
        try:
            self._desk = self._desk or Desk(self._root, self._path)
            book = self._desk.current()
            is_quiet, self._seen = self._seen == book.revision, book.revision
            if (at_once or is_quiet) and not (is_exported(book.folder) and self._left == _tables(book.folder)):
                exported = export(book)
                self._left = _tables(book.folder)
                _tell(notes=exported.notes, put_aside=exported.put_aside)
        except (BadInput, Fault, OSError) as error:
            self._left = None
            _tell(fault=str(error))


def _tables(folder: ResultsFolder) -> dict[str, int]:
    """When each export at the folder's top was written. A teacher may remove one, or save over it."""
    ours = folder.journal.latest(Kind.WRITTEN)
    return {path.name: path.stat().st_mtime_ns for path in folder.path.iterdir() if path.name in ours}


def _tell(**news: object) -> None:
    with suppress(OSError):  # nobody may be listening any more
        os.write(sys.stdout.fileno(), f"{json.dumps(news)}\n".encode())


def _main(root: str, path: str) -> None:
    exporter = _Exporter(Path(root), Path(path))
    listening = threading.Thread(target=os.read, args=(sys.stdin.fileno(), 1), daemon=True)
    listening.start()
    while listening.is_alive():
        start = time.monotonic()
        exporter.refresh(at_once=False)
        listening.join(max(_QUIET_SECONDS, min(time.monotonic() - start, 2)))
    exporter.refresh(at_once=True)


if __name__ == "__main__":
    _main(*sys.argv[1:])
