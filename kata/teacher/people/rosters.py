"""One roster: our own with a column `praca`, Moodle's grading worksheet, a USOS export or Classroom 50's."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from decimal import Decimal
from enum import Enum, auto

from kata.course import BadInput, Course
from kata.teacher.files import spreadsheets
from kata.teacher.files.spreadsheets import column_names

NOT_LISTED = "BRAK NA LIŚCIE"  # Moodle can credit a blank identifier to the row above; this one stops an import

_PARTICIPANT = re.compile(r"([^\W\d_][^\d]*?) ?(\d+)")
_GRADE = re.compile(r"\d+([.,]\d+)?")
_EMAIL = re.compile(r"[^@\s]+@[^@\s]+")
_COLUMNS = {
    "full_name": ("full name", "pełna nazwa", "imię i nazwisko", "nazwisko i imię", "imie i nazwisko", "student"),
    "first_name": ("first_name", "first name", "imie", "imię"),
    "middle_name": ("imie2",),
    "last_name": ("last_name", "last name", "surname", "nazwisko"),
    "number": ("nr_albumu", "nr albumu", "numer albumu", "id number", "numer id", "numer indeksu", "indeks"),
    "login": ("username", "login", "nazwa użytkownika"),
    "group": ("group", "grupa"),
    "grade": ("grade", "ocena"),
    "maximum": ("maximum grade", "maksymalna ocena"),
}


class System(Enum):
    OWN = auto()
    MOODLE = auto()
    USOS = auto()
    CLASSROOM50 = auto()


@dataclass(eq=False)
class Person:
    cells: dict[str, str]  # what `oceny.csv` carries over
    work: str | None = None  # the column `praca`
    name: str = ""
    middle_name: str = ""
    email: str = ""
    number: str = ""
    login: str = ""
    group: str = ""
    participant: str = ""
    blind_name: str = ""  # the word before Moodle's number, which stands for the name in blind marking
    line: list[str] = field(default_factory=list)  # in their roster, untouched
    listed: dict["Roster", "Person"] = field(default_factory=dict)  # as each roster has them, once those are joined

    @property
    def identifiers(self) -> set[str]:
        """Their e-mails and student numbers."""
        own = [self, *self.listed.values()]
        return {identifier(text) for person in own for text in (person.email, person.number)} - {""}

    @property
    def label(self) -> str:
        return self.work or self.name or self.login or " ".join(self.cells.values()).strip()


@dataclass(eq=False)
class Roster:
    source: str
    content: bytes
    system: System
    header: list[str]
    people: list[Person] = field(default_factory=list)
    grade_column: int | None = None  # in Moodle's worksheet, unless it grades by a scale
    maximum: Decimal = Decimal(0)


def identifier(text: str) -> str:
    """Excel drops a student number's leading zeros."""
    return text.lstrip("0") if text.isdecimal() else text.casefold()


def unique_identifiers(rosters: Iterable[Roster]) -> set[str]:
    """Those that no roster gives to two people."""
    times = Counter((roster, each) for roster in rosters for person in roster.people for each in person.identifiers)
    return {each for _, each in times} - {each for (_, each), number in times.items() if number > 1}


def read_roster(content: bytes, source: str, course: Course) -> Roster:
    lines = spreadsheets.read_lines(content, source, _is_known_header) or _worksheet_in_another_language(
        content, source
    )
    if not lines:
        raise BadInput(
            f"Na liście {source} nie ma kolumny praca. Nie jest to też arkusz ocen z Moodle, eksport z USOS "
            "(nr_albumu, nazwisko) ani lista z Classroom 50 (username)."
        )
    (_, header), *rows = lines
    roster = Roster(source, content, _system(header) or System.MOODLE, header)
    _check_header(roster, course)
    table = [_padded(roster, number, cells) for number, cells in rows]
    if not table:
        raise BadInput(f"Na liście {source} nie ma nikogo.")
    if roster.system is System.MOODLE:
        _find_grade(roster, table)
    roster.people = [_person(roster, cells) for cells in table if not _is_staff(roster, cells)]
    return roster


def _system(header: list[str]) -> System | None:
    names = column_names(header)
    if "praca" in names:
        return System.OWN
    if "nr_albumu" in names:
        return System.USOS
    if names[:1] in (["identifier"], ["identyfikator"]):
        return System.MOODLE
    return System.CLASSROOM50 if "username" in names else None


def _is_known_header(cells: list[str]) -> bool:
    return _system(cells) is not None


def _worksheet_in_another_language(content: bytes, source: str) -> list[spreadsheets.Line]:
    """It is told by its values: each line starts with one word and a participant's number, and has a maximum."""
    lines = spreadsheets.read_lines(content, source, lambda cells: len(cells) > 5)
    found = [_PARTICIPANT.fullmatch(cells[0].strip()) for _, cells in lines[1:]]
    return lines if found and all(found) and len({each[1] for each in found if each}) == 1 else []


def _check_header(roster: Roster, course: Course) -> None:
    ours = ["punkty", *(task.name for task in course.tasks if not task.extra), "dodatki", "uwagi"]
    names = [name.strip() for name in roster.header if name.strip()]
    for name, times in Counter([*names, *ours] if roster.system is System.OWN else names).items():
        if times > 1:
            raise BadInput(f"Kolumna {name} z listy {roster.source} powtórzyłaby się w oceny.csv. Zmień jej nazwę.")


def _padded(roster: Roster, number: int, cells: list[str]) -> list[str]:
    width = len(roster.header)
    unnamed = [cell for name, cell in zip(roster.header, cells, strict=False) if not name.strip()] + cells[width:]
    if "".join(unnamed).strip():
        raise BadInput(f"Na liście {roster.source} wiersz {number} ma pole w kolumnie bez nazwy.")
    if roster.system is System.MOODLE and not _PARTICIPANT.fullmatch(cells[0].strip()):
        raise BadInput(f"Na liście {roster.source} wiersz {number} nie zaczyna się od identyfikatora z Moodle.")
    return (cells + [""] * width)[:width]


def _column(header: list[str], meaning: str) -> int | None:
    return next((position for position, name in enumerate(column_names(header)) if name in _COLUMNS[meaning]), None)


def _find_grade(roster: Roster, table: list[list[str]]) -> None:
    """The maximum is the same number in every line, and stands just after the grade."""
    columns = [{cells[position].strip() for cells in table} for position in range(len(roster.header))]
    constant = [n for n, values in enumerate(columns) if n > 1 and len(values) == 1 and _GRADE.fullmatch(min(values))]
    named = _column(roster.header, "maximum")
    position = (
        named if named is not None or _column(roster.header, "grade") is not None else max(constant, default=None)
    )
    if position in constant:
        roster.grade_column = _column(roster.header, "grade") or position - 1
        roster.maximum = Decimal(min(columns[position]).replace(",", "."))


def _is_staff(roster: Roster, cells: list[str]) -> bool:
    role = dict(zip(column_names(roster.header), cells, strict=True)).get("role", "").strip().lower()
    return roster.system is System.CLASSROOM50 and role in ("teacher", "instructor", "ta", "hta")


def _person(roster: Roster, line: list[str]) -> Person:
    cells = [cell.strip() for cell in line]

    def cell(meaning: str) -> str:
        position = _column(roster.header, meaning)
        return "" if position is None else cells[position]

    carried = {name: cells[position] for position, name in _carried_columns(roster).items()}
    person = Person(
        carried,
        work=carried.get("praca"),
        name=cell("full_name") or f"{cell('first_name')} {cell('last_name')}".strip(),
        middle_name=cell("middle_name"),
        email=next((each.casefold() for each in carried.values() if _EMAIL.fullmatch(each)), ""),
        number=cell("number"),
        login=cell("login"),
        group=cell("group") if roster.system is System.MOODLE else "",
        line=line,
    )
    if roster.system is System.MOODLE and (found := _PARTICIPANT.fullmatch(cells[0])):
        person.blind_name, person.participant = found[1], found[2]
        is_foreign = _system(roster.header) is None  # there the name is known only by its place, before the e-mail
        person.name = person.name or (cells[1] if is_foreign and person.email else "")
    return person


def _carried_columns(roster: Roster) -> dict[int, str]:
    """Of an exported roster, only those that say who the person is."""
    names = {position: name.strip() for position, name in enumerate(roster.header) if name.strip()}
    if roster.system is System.OWN:
        return {position: "praca" if name.lower() == "praca" else name for position, name in names.items()}
    if roster.system is System.MOODLE:
        end = _column(roster.header, "grade") or roster.grade_column or 3
        return {position: name for position, name in names.items() if position < end and name.lower() != "status"}
    wanted = ("nr_albumu", "nazwisko", "imie", "email", "username", "first_name", "last_name", "section")
    return {position: name for position, name in names.items() if name.lower() in wanted}
