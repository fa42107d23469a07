"""`reczne.csv`, which is the teacher's. Only the marking page writes it for them, a line at a time."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from kata.common.text import count
from kata.course import BadInput
from kata.teacher.files import spreadsheets
from kata.teacher.files.spreadsheets import column_names
from kata.teacher.ledger.folder import ResultsFolder
from kata.teacher.ledger.history import History
from kata.teacher.ledger.journal import Kind
from kata.teacher.ledger.marks import CHOSEN, CORRECTION, HELD, NOTE, OWNER, REMOVED, Mark, Marks, checked, parsed_mark
from kata.teacher.people.names import works_called
from kata.teacher.people.rosters import Roster, identifier, unique_identifiers

FILE_NAME = "reczne.csv"

_COLUMNS = ["praca", "pozycja", "punkty", "komentarz"]
_UNDONE_BY_REMOVAL = (HELD, REMOVED, CHOSEN, OWNER)


class MarksFile:
    def __init__(self, folder: ResultsFolder, rosters: Iterable[Roster], arriving: Iterable[str] = ()) -> None:
        """A line may also be about a work that is only `arriving` in this run."""
        self._folder, self._path, self._history = folder, folder.path / FILE_NAME, History(folder)
        self._attempts = dict.fromkeys(arriving, 1) | dict(sorted(folder.journal.latest(Kind.ATTEMPT)))  # how many
        self._people = unique_identifiers(rosters)

    def read(self) -> Marks:
        """Raises BadInput, with the line."""
        lines = self._lines()
        if not lines[1:]:
            self._refuse_a_loss(has_header=bool(lines))
        return {key: mark for key, (mark, _) in self._parsed(lines).items()}

    def recorded(self) -> Marks:
        """`read`, with every change since the last time entered in the journal."""
        with self._folder.journal.writing():
            marks = self.read()
            self._history.record({**dict.fromkeys(self._folder.journal.latest(Kind.MARK)), **marks})
        return marks

    def put(self, mark: Mark, remove: bool = False) -> None:
        """Changes that one line of the file as it is now. Other lines, and the teacher's own columns, stay."""
        with self._folder.journal.writing():
            lines = self._lines() or [(1, list(_COLUMNS))]
            _, old_number = self._parsed(lines).get(mark.key, (None, None))
            header = lines[0][1]
            header += [name for name in _COLUMNS if name not in column_names(header)]
            rows = {number: cells + [""] * (len(header) - len(cells)) for number, cells in lines}
            row = rows.setdefault(old_number or max(rows) + 1, [""] * len(header))
            for name, cell in zip(_COLUMNS, _cells(mark), strict=True):
                row[column_names(header).index(name)] = cell
            self._folder.write(FILE_NAME, _content([cells for cells in rows.values() if not (remove and cells is row)]))
            as_read = replace(self._mark(header, row), version=mark.version, scale=mark.scale)
            self._history.record({mark.key: None if remove else as_read})

    def _refuse_a_loss(self, has_header: bool) -> None:
        lost = list(self._history.marks().values())
        if not lost or (has_header and all(mark.position in _UNDONE_BY_REMOVAL for mark in lost)):
            return
        copy = self._folder.put_among_copies(FILE_NAME, _content([_COLUMNS, *map(_cells, lost)]))
        state = f"Plik {self._path} nie ma żadnego wpisu" if self._path.exists() else f"Nie ma pliku {self._path}"
        raise BadInput(
            f"{state}, a dziennik pamięta {count(len(lost), 'wpis', 'wpisy', 'wpisów')}. Ocen nie zmieniono.\n"
            f"Żeby odzyskać wpisy, skopiuj w jego miejsce plik {copy}\n"
            f"Jeśli celowo usuwasz wszystkie, zostaw pod nagłówkiem jeden wiersz: {lost[0].work};{NOTE};;"
        )

    def _lines(self) -> list[spreadsheets.Line]:
        content = spreadsheets.read_bytes(self._path) if self._path.exists() else b""
        lines = spreadsheets.read_lines(content, str(self._path), _is_header)
        if not lines and content.strip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n;,"):
            raise BadInput(f"W pliku {self._path} brakuje nagłówka: {';'.join(_COLUMNS)}")
        return lines

    def _parsed(self, lines: list[spreadsheets.Line]) -> dict[tuple[str, str], tuple[Mark, int]]:
        marks: dict[tuple[str, str], tuple[Mark, int]] = {}
        for number, cells in lines[1:]:
            try:
                mark = checked(self._folder.course, self._history.bound(self._mark(lines[0][1], cells)))
                self._check_what_it_names(mark)
                _, first = marks.setdefault(mark.key, (mark, number))
                if first != number:
                    raise ValueError(f"praca {mark.work} ma już pozycję {mark.position} w wierszu {first}.")
            except ValueError as error:
                raise BadInput(f"{self._path}, wiersz {number}: {error}") from error
        return marks

    def _check_what_it_names(self, mark: Mark) -> None:
        if mark.position == CHOSEN and (mark.points or 0) > (last := self._attempts[mark.work]):
            raise ValueError(f"ostatnia próba pracy {mark.work} ma numer {last}.")
        if mark.position == OWNER and not (mark.owners and self._people.issuperset(mark.owners)):
            unknown = "".join(
                f" Nie ma na nich jednej osoby {each!r}." for each in mark.owners if each not in self._people
            )
            raise ValueError(
                f"pozycja {OWNER} potrzebuje w komentarzu e-maila, numeru albumu albo loginu z list.{unknown}"
            )

    def _mark(self, header: list[str], cells: list[str]) -> Mark:
        if "".join(cells[len(header) :]).strip():
            raise ValueError("jest więcej pól niż kolumn. Tekst ze znakiem rozdzielającym pola weź w cudzysłów.")
        named = dict(zip(column_names(header), cells, strict=False))
        name, position, points, comment = (spreadsheets.from_text(named.get(each, "").strip()) for each in _COLUMNS)
        mark = parsed_mark(self._folder.course, name, position, points, comment.replace("\r\n", "\n"))
        return replace(mark, work=self._addressee(mark))

    def _addressee(self, mark: Mark) -> str:
        works = works_called(mark.work, self._attempts)
        if len(works) == 1:
            return works[0]
        if works:
            raise ValueError(f"do nazwy {mark.work!r} pasuje kilka prac.")
        if identifier(mark.work) not in self._people:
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


def _content(rows: Sequence[Sequence[str]]) -> bytes:
    return spreadsheets.as_csv(rows).encode("utf-8-sig")
