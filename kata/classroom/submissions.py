"""Finds the submissions in a folder or zip, and the student's files in each. Nothing is unpacked to the disk."""

import io
import re
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import IO

from kata import answers
from kata.course import BadInput, Course
from kata.text import plain, shorten

MAX_FILE_MB = 1
MAX_ARCHIVES_MB = 200  # all the archives of one submission, unpacked
MAX_FILES = 100
_DEEPEST_ARCHIVE = 3
_OTHER_ARCHIVES = (".rar", ".7z", ".tar.gz")
_CLUTTER = re.compile(r"\.(?!\.?$).*|__MACOSX|__pycache__|venv|site-packages|node_modules", re.DOTALL)
_NOT_THE_STUDENTS = {"kata", "tests", "rozwiazania"}
_MOODLE = re.compile(r"(.+?_\d+)_assignsubmission_(?:file|onlinetext)_?(.*)")
_UNREADABLE = (OSError, zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, ValueError)


@dataclass(frozen=True)
class Entry:
    parts: tuple[str, ...]
    size: int = 0
    open: Callable[[], IO[bytes]] | None = None  # None for a folder, or for what must not be opened
    problem: str = ""

    def refusal(self, problem: str) -> str:
        return plain(f"Pominięto {shorten('/'.join(self.parts), 100) or 'pracę'}: {problem}.")


@dataclass(frozen=True)
class Submission:
    name: str
    entries: list[Entry]

    def read(self, course: Course) -> tuple[dict[str, bytes], list[str]]:
        """The files of `zadania/` by name, and remarks on whatever was left out or had to be chosen."""
        wanted = {answers.FILE_NAME, *(f"{task.name}.py" for task in course.tasks)}
        entries = list(_with_archives(self.entries, [MAX_ARCHIVES_MB * 10**6]))
        remarks = [entry.refusal(entry.problem) for entry in entries if entry.problem]
        entries = [e for e in entries if e.open and ("zadania" in e.parts or not _NOT_THE_STUDENTS & {*e.parts[:-1]})]
        entries.sort(key=lambda entry: (entry.parts[-2:-1] != ("zadania",), len(entry.parts), entry.parts))
        found = [(entry.parts[-1].lower(), entry) for entry in entries if entry.parts[-1].lower() in wanted]
        homes = {entry.parts[:-1] for entry in dict(reversed(found)).values()}
        found += [
            (entry.parts[-1], entry)  # modules that the tasks may import
            for entry in entries
            if entry.parts[:-1] in homes
            and re.fullmatch(r"\w{1,60}\.py", entry.parts[-1])
            and entry.parts[-1].lower() not in wanted
        ]
        remarks += [f"Praca ma ponad {MAX_FILES} plików; wzięto pierwsze."] * (len(found) > MAX_FILES)

        files: dict[str, bytes] = {}
        for name, entry in found[:MAX_FILES]:
            try:
                content = _read(entry, MAX_FILE_MB)
            except _UNREADABLE as error:
                remarks.append(entry.refusal(str(error)))
                continue
            if files.setdefault(name, content) != content:
                remarks.append(entry.refusal("w pracy jest też inna wersja tego pliku i to ją oceniono"))
        if missing := [f"{task.name}.py" for task in course.tasks if not task.extra and f"{task.name}.py" not in files]:
            remarks.append(f"Brak plików: {', '.join(missing)}.")
        return files, remarks if len(remarks) <= 10 else [*remarks[:9], "...", remarks[-1]]


def find_submissions(path: Path) -> list[Submission]:
    try:
        entries = list(folder_entries(path.resolve()) if path.is_dir() else _zip_entries(zipfile.ZipFile(path)))
    except _UNREADABLE as error:
        raise BadInput(f"{path} nie jest ani katalogiem, ani czytelnym archiwum zip ({error}).") from error
    groups = _grouped(entry for entry in entries if entry.parts)
    if groups.keys() & {"zadania", "zadanie1"}:
        raise BadInput(f"{path} wygląda na jedną pracę. Podaj katalog, w którym każda praca ma swój podkatalog.")
    if len(groups) == 1 and not _MOODLE.fullmatch(min(groups)):  # the class may be wrapped in one more folder
        inner = _grouped(entry for entry in groups[min(groups)] if entry.parts)
        if sum(map(_holds_work, inner, inner.values())) > 1 and not inner.keys() & {"zadania", *_NOT_THE_STUDENTS}:
            groups = inner
    if not groups:
        raise BadInput(f"W {path} nie ma żadnej pracy: ani podkatalogu, ani archiwum zip, ani pliku z Moodle.")
    return [Submission(name, groups[name]) for name in sorted(groups)]


def _holds_work(name: str, entries: list[Entry]) -> bool:
    """A loose module does not count: several of those are one student's files."""
    return any(e.open and e.parts[-1].endswith((".py", ".zip")) and e.parts != (f"{name}.py",) for e in entries)


def _grouped(entries: Iterable[Entry]) -> dict[str, list[Entry]]:
    groups: dict[str, list[Entry]] = {}
    for entry in entries:
        name, *inside = entry.parts
        if moodle := _MOODLE.fullmatch(name):
            name, inside = f"{moodle[1]}_assignsubmission_file", [*filter(None, [moodle[2]]), *inside]
        elif not inside and entry.open:
            if not name.lower().endswith((".py", ".zip", *_OTHER_ARCHIVES)):
                continue  # such as Classroom 50's scores.csv
            name, inside = name.rpartition(".")[0], [name]
        groups.setdefault(plain(unicodedata.normalize("NFC", name)), []).append(replace(entry, parts=tuple(inside)))
    return groups


def folder_entries(path: Path, parts: tuple[str, ...] = ()) -> Iterator[Entry]:
    try:
        status = path.lstat()
        if stat.S_ISREG(status.st_mode):
            yield Entry(parts, status.st_size, lambda: path.open("rb"))
        elif not stat.S_ISDIR(status.st_mode):
            yield Entry(parts, problem="to dowiązanie albo plik specjalny")
        elif len(parts) < 10:
            yield Entry(parts)
            for name in sorted(child.name for child in path.iterdir()):
                if not _CLUTTER.fullmatch(name):
                    yield from folder_entries(path / name, (*parts, name))
    except OSError as error:
        yield Entry(parts, problem=str(error.strerror))


def _zip_entries(archive: zipfile.ZipFile, inside: tuple[str, ...] = ()) -> Iterator[Entry]:
    for info in archive.infolist():
        own = [part for part in re.split(r"[/\\]", info.filename) if part not in ("", ".")]
        problem = ""
        if any(map(_CLUTTER.fullmatch, own)):
            continue
        if ".." in own or info.filename.startswith(("/", "\\")) or stat.S_ISLNK(info.external_attr >> 16):
            problem = "to dowiązanie albo ścieżka, która wychodzi poza pracę"
        elif info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # others unpack without a bound
            problem = "nietypowa metoda kompresji"
        opener = None if problem or info.is_dir() else partial(archive.open, info)
        yield Entry((*inside, *own), info.file_size, opener, problem)


def _with_archives(entries: Iterable[Entry], bytes_left: list[int], depth: int = 1) -> Iterator[Entry]:
    """The entries, with each archive replaced by what it holds."""
    for entry in entries:
        name = entry.parts[-1].lower() if entry.open else ""
        if name.endswith(_OTHER_ARCHIVES):
            yield Entry(entry.parts, problem="rozpakowywane są tylko archiwa zip")
        elif not name.endswith(".zip"):
            yield entry
        else:
            try:
                if depth > _DEEPEST_ARCHIVE:
                    raise ValueError("za dużo archiwów jedno w drugim")
                inner = list(_zip_entries(zipfile.ZipFile(io.BytesIO(_read(entry, MAX_ARCHIVES_MB))), entry.parts))
                if (size := sum(each.size for each in inner)) > bytes_left[0]:
                    raise ValueError(f"po rozpakowaniu ma ponad {MAX_ARCHIVES_MB} MB")
            except _UNREADABLE as error:
                yield Entry(entry.parts, problem=f"nie można użyć archiwum ({error})")
                continue
            bytes_left[0] -= size
            yield from _with_archives(inner, bytes_left, depth + 1)


def _read(entry: Entry, megabytes: int) -> bytes:
    if entry.size > megabytes * 10**6 or not entry.open:
        raise ValueError(f"plik ma ponad {megabytes} MB")
    with entry.open() as file:
        return file.read(entry.size + 1)
