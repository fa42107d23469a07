"""`reczne.csv`, which is the teacher's. Only the marking page writes it for them."""

import csv
from collections.abc import Iterable, Mapping
from dataclasses import replace

from kata.common.text import count
from kata.course import BadInput
from kata.teacher.files import spreadsheets
from kata.teacher.files.spreadsheets import as_csv, column_names
from kata.teacher.ledger.folder import ResultsFolder
from kata.teacher.ledger.history import History
from kata.teacher.ledger.journal import Kind
from kata.teacher.ledger.marks import (
    CHOSEN,
    CORRECTION,
    HELD,
    NOTE,
    OWNER,
    REMOVED,
    Key,
    Mark,
    Marks,
    checked,
    parsed_mark,
)
from kata.teacher.people.names import works_called
from kata.teacher.people.rosters import Roster, identifier, unique_identifiers

FILE_NAME = "reczne.csv"

_COLUMNS = ["praca", "pozycja", "punkty", "komentarz"]
_UNDONE_BY_REMOVAL = (HELD, REMOVED, CHOSEN, OWNER)


class MarksFile:
    def __init__(self, folder: ResultsFolder, rosters: Iterable[Roster], arriving: Iterable[str] = ()) -> None:
        """A line may also be about a work that is only `arriving` in this run."""
        self._folder, self._path, self._history = folder, folder.path / FILE_NAME, History(folder)
        self._arriving, self.people = dict.fromkeys(arriving, 1), unique_identifiers(rosters)
        self._attempts: dict[str, int] = {}  # how many each work has
        self._header, self._lines, self._marks = _COLUMNS, dict[Key, str](), Marks()  # the lines as we would write them
        self._recorded_from: object = None

    def read(self) -> Marks:
        """Raises BadInput, with the line."""
        self._parse(self._content())
        return self._marks

    def recorded(self) -> Marks:
        """`read`, with every change since the last time entered in the journal."""
        journal = self._folder.journal
        with journal.writing():
            content = self._content()
        if (source := self._source(content)) != self._recorded_from:
            self._parse(content)  # which is slow, so the lock is taken again only for a change made by hand
            if news := self._history.news(self._marks):
                with journal.writing():
                    if self._source(self._content()) != source:
                        return self.recorded()
                    self._history.record(news)
            self._recorded_from = self._source(content)
        return self._marks

    def as_read(self, mark: Mark) -> Mark:
        """What its line would give back. Raises ValueError for one that the next command would refuse."""
        try:
            _, (_, cells) = self._split(_encoded(as_csv([self._header, self._row(mark)])))
        except BadInput as error:
            raise ValueError(str(error)) from error
        read = checked(self._folder.course, replace(self._mark(cells), version=mark.version, scale=mark.scale))
        self._check_what_it_names(read)
        if read.key != mark.key:
            raise ValueError(f"nazwa {mark.work!r} oznaczałaby w {FILE_NAME} inną pracę.")
        return read

    def put(self, changes: Mapping[Key, Mark | None]) -> None:
        """None removes a line. Other lines of the file as it is now, and the teacher's own columns, stay."""
        with self._folder.journal.writing():
            marks, lines = dict(self.recorded()), dict(self._lines)
            changes = {key: mark and self.as_read(mark) for key, mark in changes.items()}
            for key, mark in changes.items():
                if mark:
                    marks[key], lines[key] = mark, as_csv([self._row(mark)])
                elif key in marks:
                    del marks[key], lines[key]
            content = _encoded(as_csv([self._header]) + "".join(lines.values()))
            spreadsheets.check_size(self._path, len(content))
            self._folder.write(FILE_NAME, content)
            self._history.record(changes)
            self._marks, self._lines, self._recorded_from = marks, lines, self._source(content)

    def _content(self) -> bytes:
        return spreadsheets.read_bytes(self._path) if self._path.exists() else b""

    def _source(self, content: bytes) -> object:
        """All that the marks follow from."""
        journal = self._folder.journal
        return content, journal.last_ids[Kind.MARK], set(journal.latest(Kind.ATTEMPT))

    def _row(self, mark: Mark) -> list[str]:
        old = next(csv.reader([self._lines.get(mark.key, "")], delimiter=";"))
        row = old + [""] * (len(self._header) - len(old))
        for name, cell in zip(_COLUMNS, _cells(mark), strict=True):
            row[column_names(self._header).index(name)] = cell
        return row

    def _split(self, content: bytes) -> list[spreadsheets.Line]:
        lines = spreadsheets.read_lines(content, str(self._path), _is_header)
        if not lines and content.strip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n;,"):
            raise BadInput(f"W pliku {self._path} brakuje nagłówka: {';'.join(_COLUMNS)}")
        return lines

    def _parse(self, content: bytes) -> None:
        self._recorded_from, lines = None, self._split(content)
        if not lines[1:]:
            self._refuse_a_loss(has_header=bool(lines))
        self._attempts = self._arriving | dict(sorted(self._folder.journal.latest(Kind.ATTEMPT)))
        header = lines[0][1] if lines else []
        self._header = header + [name for name in _COLUMNS if name not in column_names(header)]
        self._marks, self._lines, numbers = {}, {}, dict[Key, int]()
        for number, cells in lines[1:]:
            try:
                if "".join(cells[len(header) :]).strip():
                    raise ValueError("jest więcej pól niż kolumn. Tekst ze znakiem, który je dzieli, weź w cudzysłów.")
                mark = checked(self._folder.course, self._history.bound(self._mark(cells)))
                self._check_what_it_names(mark)
                if (first := numbers.setdefault(mark.key, number)) != number:
                    raise ValueError(f"praca {mark.work} ma już pozycję {mark.position} w wierszu {first}.")
            except ValueError as error:
                raise BadInput(f"{self._path}, wiersz {number}: {error}") from error
            self._marks[mark.key] = mark
            self._lines[mark.key] = as_csv([cells + [""] * (len(self._header) - len(cells))])

    def _refuse_a_loss(self, has_header: bool) -> None:
        lost = list(self._history.marks().values())
        if not lost or (has_header and all(mark.position in _UNDONE_BY_REMOVAL for mark in lost)):
            return
        copy = self._folder.put_among_copies(FILE_NAME, _encoded(as_csv([_COLUMNS, *map(_cells, lost)])))
        state = f"Plik {self._path} nie ma żadnego wpisu" if self._path.exists() else f"Nie ma pliku {self._path}"
        raise BadInput(
            f"{state}, a dziennik pamięta {count(len(lost), 'wpis', 'wpisy', 'wpisów')}. Ocen nie zmieniono.\n"
            f"Żeby odzyskać wpisy, skopiuj w jego miejsce plik {copy}\n"
            f"Jeśli celowo usuwasz wszystkie, zostaw pod nagłówkiem jeden wiersz: {lost[0].work};{NOTE};;"
        )

    def _check_what_it_names(self, mark: Mark) -> None:
        if mark.position == CHOSEN and (mark.points or 0) > (last := self._attempts[mark.work]):
            raise ValueError(f"ostatnia próba pracy {mark.work} ma numer {last}.")
        if mark.position == OWNER and not (mark.owners and self.people.issuperset(mark.owners)):
            unknown = "".join(
                f" „{each}” nie wskazuje jednej osoby." for each in mark.owners if each not in self.people
            )
            raise ValueError(
                f"pozycja {OWNER} potrzebuje w komentarzu e-maila, numeru albumu albo loginu z list.{unknown}"
            )

    def _mark(self, cells: list[str]) -> Mark:
        named = dict(zip(column_names(self._header), cells, strict=False))
        name, position, points, comment = (spreadsheets.from_text(named.get(each, "").strip()) for each in _COLUMNS)
        mark = parsed_mark(self._folder.course, name, position, points, comment.replace("\r\n", "\n"))
        return replace(mark, work=self._addressee(mark))

    def _addressee(self, mark: Mark) -> str:
        works = works_called(mark.work, self._attempts)
        if len(works) == 1:
            return works[0]
        if works:
            raise ValueError(f"do nazwy {mark.work!r} pasuje kilka prac.")
        if identifier(mark.work) not in self.people:
            nor = " ani na listach jednej osoby o takim e-mailu, numerze albumu lub loginie" * (
                mark.position == CORRECTION
            )
            raise ValueError(f"nie ma pracy {mark.work!r}{nor}.")
        if mark.position != CORRECTION:
            raise ValueError(f"osobę zamiast pracy można podać tylko w pozycji {CORRECTION}.")
        return identifier(mark.work)


def _is_header(cells: list[str]) -> bool:
    return set(_COLUMNS[:3]) <= set(column_names(cells))


def _cells(mark: Mark) -> list[str]:
    return [spreadsheets.as_text(mark.work), mark.position, mark.exact_points, spreadsheets.as_text(mark.comment)]


def _encoded(text: str) -> bytes:
    return text.encode("utf-8-sig")
