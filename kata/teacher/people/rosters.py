"""One roster: our own with a column `praca` or `login`, Moodle's grading worksheet, a USOS export or Classroom 50's."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from decimal import Decimal
from enum import Enum, auto
from functools import cached_property
from pathlib import Path

from kata.common.addresses import ON_CREDENTIALS, has_credentials
from kata.course import BadInput, Course
from kata.teacher.files import spreadsheets
from kata.teacher.files.spreadsheets import column_names
from kata.teacher.people.names import Words, as_in_moodle, words

NOT_LISTED = "BRAK NA LIŚCIE"  # Moodle can credit a blank identifier to the row above; this one stops an import

_PARTICIPANT = re.compile(r"([^\W\d_][^\d]*?) ?(\d+)")
_GRADE = re.compile(r"\d+([.,]\d+)?")
_EMAIL = re.compile(r"[^@\s]+@[^@\s]+")
_NUMBERED_ACCOUNT = re.compile(r"[a-z]{0,3}(\d{5,})(@.*)?", re.IGNORECASE)  # as in s123456@...
_TIME_OR_NONE = re.compile(r"-|.*\d:\d\d.*")
_COLUMNS = {
    "full_name": ("full name", "pełna nazwa", "imię i nazwisko", "nazwisko i imię", "imie i nazwisko", "student"),
    "first_name": ("first_name", "first name", "imie", "imię"),
    "middle_name": ("imie2",),
    "last_name": ("last_name", "last name", "surname", "nazwisko"),
    "number": ("nr_albumu", "nr albumu", "numer albumu", "id number", "numer id", "numer indeksu", "indeks"),
    "login": ("username", "login", "nazwa użytkownika"),
    "repository": ("repozytorium",),
    "usos_login": ("login_office365",),
    "struck_off": ("skreslony",),
    "resigned": ("rezygnacja",),
    "status": ("status",),
    "group": ("group", "grupa", "gruppe", "groupe", "grupo", "gruppo"),
    "grade": ("grade", "ocena"),
    "maximum": ("maximum grade", "maksymalna ocena"),
    "can_change": ("grade can be changed", "ocena może być zmieniona"),
    "modified": ("last modified (grade)", "ostatnia aktualizacja (ocena)"),
    "online_text": ("online text", "tekst online"),
    "comments": ("feedback comments", "komentarz zwrotny"),
}
_GROUP_COLUMNS = (*_COLUMNS["group"], "groups", "grupy", "section")


class System(Enum):
    OWN = auto()
    MOODLE = auto()
    USOS = auto()  # a protocol
    USOS_GROUP = auto()
    CLASSROOM50 = auto()

    @property
    def is_usos(self) -> bool:
        return self in (System.USOS, System.USOS_GROUP)


@dataclass(eq=False)
class Person:
    cells: dict[str, str]  # what `oceny.csv` carries over
    work: str | None = None  # the column `praca`
    name: str = ""
    middle_name: str = ""
    email: str = ""
    number: str = ""
    login: str = ""
    repository: str = ""  # its address
    group: str = ""  # their team in Moodle
    participant: str = ""
    blind_name: str = ""  # the word before Moodle's number, which stands for the name in blind marking
    status: str = ""  # of their submission, in Moodle's words
    is_locked: bool = False  # Moodle will not let their grade change
    is_struck_off: bool = False  # in USOS, or they have resigned
    line: list[str] = field(default_factory=list)  # in their roster, untouched
    listed: dict["Roster", "Person"] = field(default_factory=dict)  # as each roster has them, once those are joined

    @property
    def entries(self) -> list["Person"]:
        return list(self.listed.values()) or [self]

    @property
    def names(self) -> set[Words]:
        """Each way to write their full name."""
        full = [name for each in self.entries if each.name for name in (each.name, f"{each.name} {each.middle_name}")]
        return {words(spelling) for name in full for spelling in (name, as_in_moodle(name))} - {Words()}

    @property
    def emails(self) -> set[str]:
        return {entry.email for entry in self.entries} - {""}

    @property
    def logins(self) -> set[str]:
        return {entry.login.casefold() for entry in self.entries} - {""}

    @property
    def numbers(self) -> set[str]:
        """Without leading zeros. A student number also stands in many logins and addresses."""
        numbers = [entry.number or _number_in(entry.email) or _number_in(entry.login) for entry in self.entries]
        return {number.lstrip("0") for number in numbers} - {""}

    @cached_property
    def identifiers(self) -> set[str]:
        """What a teacher may call them in `reczne.csv`."""
        return {identifier(text) for text in self.emails | self.logins | self.numbers}

    @cached_property
    def groups(self) -> set[str]:
        """USOS lists several in one cell. One who has moved is struck off the list of their former group."""
        entries = [entry for entry in self.entries if not entry.is_struck_off] or self.entries
        cells = [cell for entry in entries for name, cell in entry.cells.items() if name.lower() in _GROUP_COLUMNS]
        return {group.strip() for cell in cells for group in cell.split(",")} - {""}

    @property
    def has_left(self) -> bool:
        """One who has only moved to another group is struck off just the first one's list."""
        in_groups = [entry for roster, entry in self.listed.items() if roster.system is System.USOS_GROUP]
        return bool(in_groups) and all(entry.is_struck_off for entry in in_groups)

    @property
    def label(self) -> str:
        return self.work or self.name or self.login or " ".join(self.cells.values()).strip()

    @property
    def description(self) -> str:
        """It tells namesakes apart."""
        signs = [sign for entry in self.entries for sign in (entry.number, entry.email, entry.login) if sign]
        return f"{self.name} ({signs[0]})" if self.name and signs else next(iter(signs), self.label)


@dataclass(eq=False)
class Roster:
    source: str
    content: bytes
    system: System
    header: list[str]
    people: list[Person] = field(default_factory=list)
    grade_column: int | None = None  # in Moodle's worksheet, unless it grades by a scale
    maximum: Decimal = Decimal(0)

    @property
    def columns_to_return(self) -> list[int]:
        """Of a worksheet: not the comments, which Moodle would store anew, nor the students' own text."""
        lines = [person.line for person in self.people]
        times = [n for n in range(len(self.header)) if all(_TIME_OR_NONE.fullmatch(line[n].strip()) for line in lines)]
        last = _column(self.header, "modified") or max(times, default=0)
        end = last + 1 if last > (self.grade_column or 0) else len(self.header)
        return [
            n for n in range(end) if n not in (_column(self.header, "comments"), _column(self.header, "online_text"))
        ]


def identifier(text: str) -> str:
    """Excel drops a student number's leading zeros."""
    return text.lstrip("0") if text.isdecimal() else text.casefold()


def unique_identifiers(rosters: Iterable[Roster]) -> set[str]:
    """Those that no roster gives to two people."""
    times = Counter((roster, each) for roster in rosters for person in roster.people for each in person.identifiers)
    return {each for _, each in times} - {each for (_, each), number in times.items() if number > 1}


def given_roster(path: Path, course: Course) -> Roster:
    """One that the teacher names now. It will be stored, so it must hold no token."""
    roster = read_roster(spreadsheets.read_bytes(path), str(path.resolve()), course)
    if person := next((person for person in roster.people if has_credentials(person.repository)), None):
        raise BadInput(f"Na liście {path} adres osoby {person.login or person.name} {ON_CREDENTIALS}")
    return roster


def read_roster(content: bytes, source: str, course: Course) -> Roster:
    lines = spreadsheets.read_lines(content, source, _is_known_header) or _worksheet_in_another_language(
        content, source
    )
    if not lines:
        raise BadInput(
            f"Na liście {source} nie ma kolumny praca ani login. Nie jest to też arkusz ocen z Moodle, eksport z USOS "
            "(nr_albumu albo login_office365) ani lista z Classroom 50 (username)."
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
    if "login_office365" in names:
        return System.USOS_GROUP
    if names[:1] in (["identifier"], ["identyfikator"]):
        return System.MOODLE
    if "username" in names:
        return System.CLASSROOM50
    return System.OWN if "login" in names else None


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
    addresses = filter(_EMAIL.fullmatch, carried.values())  # git@host:name looks like one too
    person = Person(
        carried,
        work=carried.get("praca"),
        name=cell("full_name") or f"{cell('first_name')} {cell('last_name')}".strip(),
        middle_name=cell("middle_name"),
        email=next((each.casefold() for each in addresses if each != cell("repository")), ""),
        number=re.sub(r"[.,]0+$", "", cell("number")) or _number_in(cell("usos_login")),
        login=cell("login").removeprefix("@"),
        repository=cell("repository"),
        is_struck_off=any(cell(meaning).lower().startswith(("1", "t")) for meaning in ("struck_off", "resigned")),
        line=line,
    )
    if roster.system is System.MOODLE and (found := _PARTICIPANT.fullmatch(cells[0])):
        person.blind_name, person.participant = found[1], found[2]
        person.group, person.status = cell("group"), cell("status")
        person.is_locked = cell("can_change").lower() in ("no", "nie")
        is_foreign = _system(roster.header) is None  # there the name is known only by its place, before the e-mail
        person.name = person.name or (cells[1] if is_foreign and person.email else "")
    return person


def _number_in(account: str) -> str:
    return found[1] if (found := _NUMBERED_ACCOUNT.fullmatch(account)) else ""


def _carried_columns(roster: Roster) -> dict[int, str]:
    """Of an exported roster, only those that say who the person is."""
    names = {position: name.strip() for position, name in enumerate(roster.header) if name.strip()}
    if roster.system is System.OWN:
        return {position: "praca" if name.lower() == "praca" else name for position, name in names.items()}
    if roster.system is System.MOODLE:
        end = _column(roster.header, "grade") or roster.grade_column or 3
        return {position: name for position, name in names.items() if position < end and name.lower() != "status"}
    wanted = ["nr_albumu", "nazwisko", "imie", "email", "login_office365", "grupy"]
    wanted += ["username", "first_name", "last_name", "section"]
    return {position: name for position, name in names.items() if name.lower() in wanted}
