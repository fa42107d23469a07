"""Finds whose files are whose, in what a platform's download or a teacher's folder holds."""

import re
import shutil
import tempfile
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from kata.common.text import plain
from kata.course import BadInput, Course
from kata.teacher.collecting.entries import UNREADABLE, Entry, archive_entries, folder_entries, without_suffix
from kata.teacher.collecting.reading import Submission
from kata.teacher.collecting.remarks import flag

MOODLE_SUFFIX = "_assignsubmission_file"

_MAX_CLASS_BYTES = 20 * 10**9
_DEEPEST_GROUP = 3
_MOODLE = re.compile(r"(.+?)_assignsubmission_(?:file|onlinetext)_?(.*)", re.DOTALL)
_LAB_GROUP = re.compile(r"(grupa|group|gr|lab\w*|sekcja|[cć]w\w*)[\W_]*(\d+\w?|[a-z]|[ivx]+)?([\W_].*)?", re.IGNORECASE)
_PART_OF_ONE_WORK = re.compile(
    r"kata|tests|lekcja|dane|rozwi[aą]zani[ae]|(zad|dodat|task|cz[eę][sś][cć])[a-z]*[\W_]*\d*|v\d+"
    r"|.*(wersja|kopia|copy|backup).*|star[aey]|now[aey]|old|new|final\w*|poprawion[aey]",
    re.IGNORECASE,
)
_NOT_WORK = (".csv", ".json", ".xlsx")  # such as a roster, or Classroom 50's scores


@dataclass
class Collection:
    submissions: list[Submission] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)  # loose files that are nobody's work


def find_submissions(path: Path, course: Course, stack: ExitStack) -> Collection:
    """`stack` keeps open the archives from which the submissions will be read."""
    groups = _grouped(_entries_of(path, stack))
    if {"zadania", course.tasks[0].name} & set(map(without_suffix, groups)):
        raise BadInput(f"{path} wygląda na jedną pracę. Podaj katalog, w którym każda praca ma swój podkatalog.")
    found = Collection()
    _collect(groups, (), found, stack)
    if not found.submissions:
        raise BadInput(f"W {path} nie ma żadnej pracy: ani podkatalogu, ani archiwum, ani pliku z Moodle.")
    found.submissions = sorted(_told_apart(found.submissions), key=lambda submission: submission.name)
    return found


def _entries_of(path: Path, stack: ExitStack) -> list[Entry]:
    if path.is_dir():
        return list(folder_entries(path.resolve()))
    try:
        return archive_entries(path.name, stack.enter_context(path.open("rb")), _MAX_CLASS_BYTES)
    except UNREADABLE as error:
        raise BadInput(f"{path} nie jest ani katalogiem, ani czytelnym archiwum ({error}).") from error


def _grouped(entries: Iterable[Entry]) -> dict[str, list[Entry]]:
    """By the first part of the path, which a folder's entries lose and a loose file keeps."""
    groups: dict[str, list[Entry]] = {}
    for entry in (entry for entry in entries if entry.parts):
        name, *inside = entry.parts
        if moodle := _MOODLE.fullmatch(name):
            name, inside = moodle[1] + MOODLE_SUFFIX, [*filter(None, [moodle[2]]), *inside]
        elif not inside and entry.open:
            inside = [name]
        groups.setdefault(name, []).append(replace(entry, parts=tuple(inside)))
    return groups


def _collect(groups: dict[str, list[Entry]], above: tuple[str, ...], found: Collection, stack: ExitStack) -> None:
    inner = {name: _inner_groups(name, entries) for name, entries in groups.items() if len(above) < _DEEPEST_GROUP}
    with_work = [name for name, entries in groups.items() if _holds_work(entries)]
    all_hold_several = all(len(inner.get(name, ())) > 1 for name in with_work)
    for name, entries in groups.items():
        if inner.get(name) and (all_hold_several or _is_surely_a_class(name, inner[name])):
            _collect(_grouped(_contents(name, entries, stack)), (*above, name), found, stack)
        elif name in with_work or not (_is_loose(name, entries) or name.startswith(".")):
            own = without_suffix(name) if _is_loose(name, entries) else name
            found.submissions.append(Submission(_tidy(own), entries, origin=_tidy("/".join((*above, name)))))
        elif not name.startswith(".") and not name.lower().endswith(_NOT_WORK):
            found.skipped.append(_tidy(name))


def _inner_groups(name: str, entries: list[Entry]) -> list[str]:
    """The names inside that could each be somebody's work. None, if it looks like one person's."""
    if name.endswith(MOODLE_SUFFIX):
        return []
    with ExitStack() as peek:
        groups = _grouped(_contents(name, entries, peek))
    names = [inner for inner, entries in groups.items() if _holds_work(entries) or inner.endswith(MOODLE_SUFFIX)]
    if any(inner.endswith(MOODLE_SUFFIX) for inner in names):
        return names
    if any(_PART_OF_ONE_WORK.fullmatch(without_suffix(inner)) for inner in names):
        return []
    apart = [inner for inner in names if not inner.lower().endswith((".py", ".txt", ".ipynb"))]
    return names if _LAB_GROUP.fullmatch(name) and apart else apart


def _is_surely_a_class(name: str, inner: list[str]) -> bool:
    """A folder with two copies of the work could as well be one student's. A team's could be named `grupa 3`."""
    is_moodles = any(each.endswith(MOODLE_SUFFIX) for each in inner)
    is_repository = len(inner) == 1 and re.search(r"-(main|master)$|drzewa", inner[0], re.IGNORECASE)
    return is_moodles or len(inner) > 2 or bool(_LAB_GROUP.fullmatch(without_suffix(name)) and not is_repository)


def _contents(name: str, entries: list[Entry], stack: ExitStack) -> list[Entry]:
    """What a folder or a loose archive holds, also through a folder that holds nothing but an archive from Moodle."""
    files = [entry for entry in entries if entry.open]
    if len(files) != 1 or not files[0].is_archive or not files[0].open:
        return entries
    with suppress(*UNREADABLE):
        file = stack.enter_context(files[0].open())
        if not hasattr(file, "raw"):  # a member of another archive is slow to seek in
            copy = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
            shutil.copyfileobj(file, copy)
            file = copy
            file.seek(0)
        is_zip = files[0].name.lower().endswith(".zip")  # only a zip can be listed without unpacking it
        inner = archive_entries(files[0].name, file, _MAX_CLASS_BYTES if is_zip else 200 * 10**6)
        if _is_loose(name, entries) or any(_MOODLE.fullmatch(entry.parts[0]) for entry in inner if entry.parts):
            return inner
    return [] if _is_loose(name, entries) else entries


def _is_loose(name: str, entries: list[Entry]) -> bool:
    return [entry.parts for entry in entries] == [(name,)]


def _holds_work(entries: list[Entry]) -> bool:
    code = (".py", ".py.txt", ".ipynb")
    return any(entry.is_archive or (entry.open and entry.name.lower().endswith(code)) for entry in entries)


def _tidy(name: str) -> str:
    return plain(unicodedata.normalize("NFC", name))


def _told_apart(submissions: list[Submission]) -> Iterator[Submission]:
    """Two of one name may be one person's two tries, or two people. Each keeps a row, and a person decides."""
    counts: Counter[str] = Counter(submission.name for submission in submissions)
    taken: Counter[str] = Counter()
    for submission in submissions:
        if counts[submission.name] == 1:
            yield submission
            continue
        twins = ", ".join(each.origin for each in submissions if each.name == submission.name)
        taken[submission.origin] += 1
        number = f" ({taken[submission.origin]})" if taken[submission.origin] > 1 else ""
        remark = flag(f"Kilka prac ma tę samą nazwę: {twins}. Każdą oceniono osobno.")
        yield replace(submission, name=submission.origin + number, remarks=[remark])
