"""`dziennik.sqlite`: numbered entries that are only ever added, and the files that they name by digest."""

import hashlib
import json
import sqlite3
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from datetime import datetime
from enum import StrEnum, auto
from pathlib import Path
from typing import Any, Self

from kata.course import BadInput, Fault
from kata.teacher.files.folders import Files
from kata.teacher.ledger.locks import Lock

FILE_NAME = "dziennik.sqlite"
FORMAT = 3  # of the results folder; 1 and 2 had no journal

_SCHEMA = f"""
CREATE TABLE entries (id INTEGER PRIMARY KEY, time TEXT, kind TEXT, subject TEXT, content TEXT);
CREATE TABLE files (digest TEXT PRIMARY KEY, content BLOB);
PRAGMA user_version = {FORMAT};
"""

Digests = dict[str, str]  # by a file's name


class Kind(StrEnum):
    """An entry is in force until the next one of its kind and subject. A content of None withdraws the subject."""

    ATTEMPT = auto()  # by work and number
    MARK = auto()  # by work and position
    ROSTER = auto()  # by number
    SETTING = auto()  # by name
    SHOWN = auto()  # by work: the versions that the exports show
    WRITTEN = auto()  # by path: the digests that an export of ours may have there
    EXPORTED = auto()  # what the last whole export was made from


def digest_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def digests_of(files: Files) -> Digests:
    return {name: digest_of(content) for name, content in files.items()}


def now() -> str:
    return datetime.now().astimezone().isoformat(timespec="seconds")


class Journal:
    def __init__(self, path: Path, lock: Lock) -> None:
        self._path, self._lock = path, lock
        self._latest: dict[Kind, dict[Any, Any]] = {kind: {} for kind in Kind}
        self.last_ids = dict.fromkeys(Kind, 0)
        with self._connected() as database:
            if database.execute("PRAGMA user_version").fetchone()[0] > FORMAT:
                raise BadInput(f"Wyniki w {path.parent} zapisała nowsza wersja narzędzia. Zaktualizuj je.")
        self.catch_up()

    @classmethod
    def created(cls, path: Path, lock: Lock) -> Self:
        with closing(sqlite3.connect(path)) as database:
            database.executescript(_SCHEMA)
        return cls(path, lock)

    def latest(self, kind: Kind) -> Mapping[Any, Any]:
        """The contents in force, by subject."""
        return self._latest[kind]

    def history(self, kind: Kind, works: Collection[str]) -> list[tuple[str, Any, Any]]:
        """The time, subject and content of each entry whose subject begins with one of these, the oldest first."""
        query = "SELECT time, subject, content FROM entries WHERE kind = ? ORDER BY id"
        starts = tuple(f"[{json.dumps(work)}," for work in works)
        with self._connected() as database:
            rows = database.execute(query, [kind]).fetchall()
        return [(time, _subject(key), json.loads(content)) for time, key, content in rows if key.startswith(starts)]

    def file(self, digest: str) -> bytes:
        return self.files({"": digest})[""]

    def files(self, digests: Digests) -> Files:
        with self._connected() as database:
            query = "SELECT content FROM files WHERE digest = ?"
            return {name: database.execute(query, [digest]).fetchone()[0] for name, digest in digests.items()}

    def add(self, kind: Kind, contents: Mapping[Any, Any], files: Iterable[bytes] = ()) -> None:
        """All or nothing. What is already in force is not repeated."""
        rows = [
            (now(), kind, json.dumps(subject), json.dumps(content))
            for subject, content in contents.items()
            if content != self._latest[kind].get(subject)
        ]
        if not rows:
            return
        with self.writing():
            with self._connected() as database, database:
                database.executemany("INSERT OR IGNORE INTO files VALUES (?, ?)", ((digest_of(f), f) for f in files))
                database.executemany("INSERT INTO entries VALUES (NULL, ?, ?, ?, ?)", rows)
            self.catch_up()

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Meanwhile no other command changes the folder, and what they have changed is known."""
        with self._lock.held():
            self.catch_up()
            yield

    def catch_up(self) -> None:
        query = "SELECT max(id), kind, subject, content FROM entries WHERE id > ? GROUP BY kind, subject ORDER BY 1"
        with self._connected() as database:  # while it is being read, nobody can write
            rows = database.execute(query, [max(self.last_ids.values())]).fetchall()
        for number, kind, subject, content in rows:
            self._latest[kind].pop(_subject(subject), None)
            if content != "null":
                self._latest[kind][_subject(subject)] = json.loads(content)
            self.last_ids[kind] = number

    @contextmanager
    def _connected(self) -> Iterator[sqlite3.Connection]:
        """For one use, so that threads share no connection and a sync client finds the file closed."""
        try:
            with closing(sqlite3.connect(self._path, timeout=60)) as database:
                yield database
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorname in ("SQLITE_NOTADB", "SQLITE_CORRUPT", "SQLITE_ERROR"):
                raise BadInput(f"Plik {self._path} jest uszkodzony ({error}). Przywróć go z kopii.") from error
            raise Fault(f"Nie można użyć pliku {self._path} ({error}). Dotychczasowe wyniki są zachowane.") from error


def _subject(text: str) -> Any:
    subject = json.loads(text)
    return tuple(subject) if isinstance(subject, list) else subject
