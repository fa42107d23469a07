"""Finds whose files are whose, in what a platform's download or a teacher's folder holds."""

import re
import shutil
import tempfile
import unicodedata
from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from kata.common.text import plain, shorten
from kata.course import BadInput, Course
from kata.teacher.collecting.entries import UNREADABLE, Entry, archive_entries, folder_entries, without_suffix
from kata.teacher.collecting.reading import Submission
from kata.teacher.collecting.remarks import Remark, flag

MOODLE_SUFFIX = "_assignsubmission_file"

_MAX_CLASS_BYTES = 20 * 10**9
_DEEPEST_GROUP = 3
_MOODLE = re.compile(r"(.+?)_assignsubmission_(?:file|onlinetext)_?(.*)", re.DOTALL)
_NOT_WORK = (".csv", ".json", ".xlsx")  # such as a roster, or Classroom 50's scores
_TWO_OF_WHAT = flag("Nie wiadomo, czy to prace dwóch osób, czy dwie wersje jednej. Jeśli dwóch osób, zatwierdź obie.")

Groups = dict[str, list[Entry]]  # by the name of a folder or a loose file


@dataclass(frozen=True)
class Hints:
    """What is known beside the folders' structure."""

    names_a_person: Callable[[str], bool] = lambda _: False
    earlier: Container[tuple[str, ...]] = ()  # the last two parts of each path that a work has come from
    depth: int | None = None  # how many folders the teacher says there are above each work
    is_a_clone: Callable[[tuple[str, ...]], bool] = lambda _: False  # of a path: then it is a work, whatever it holds


@dataclass
class Collection:
    submissions: list[Submission] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)  # loose files that are nobody's work
    lab_groups: Counter[str] = field(default_factory=Counter)  # how many works, by the folder's path; "" for none


@dataclass(frozen=True)
class _Look:
    """What one folder or archive holds, judged by itself."""

    is_group: bool | None  # None where its neighbours must decide
    folders: tuple[str, ...] = ()  # those in it that could each be somebody's work


def find_submissions(path: Path, course: Course, stack: ExitStack, hints: Hints | None = None) -> Collection:
    """`stack` keeps open the archives from which the submissions will be read."""
    groups = _grouped(_entries_of(path, stack))
    if {"zadania", course.tasks[0].name} & set(map(without_suffix, groups)):
        raise BadInput(f"{path} wygląda na jedną pracę. Podaj katalog, w którym każda praca ma swój podkatalog.")
    finder = _Finder(course, stack, hints or Hints())
    finder.collect(groups, ())
    found = finder.found
    if not found.submissions:
        raise BadInput(f"W {path} nie ma żadnej pracy: ani podkatalogu, ani archiwum, ani pliku z Moodle.")
    if finder.has_guessed and len(found.submissions) == 2 and path.is_dir():  # an archive often wraps its folder
        found.submissions = [replace(each, remarks=[_TWO_OF_WHAT]) for each in found.submissions]
    found.submissions = sorted(_told_apart(found.submissions), key=lambda submission: submission.name)
    return found


class _Finder:
    def __init__(self, course: Course, stack: ExitStack, hints: Hints) -> None:
        self._stack, self._hints, self.found = stack, hints, Collection()
        self.has_guessed = False  # a folder is taken for a group by nothing but its shape
        self._parts_of_a_work = {"zadania", "tests", *(task.name for task in course.tasks)}

    def collect(self, groups: Groups, above: tuple[str, ...]) -> None:
        with_work = {name: entries for name, entries in groups.items() if _holds_work(entries)}
        looks = {name: self._look(name, its, above) for name, its in with_work.items() if not _is_loose_code(name, its)}
        are_groups = _are_groups(list(looks.values()))
        # Among plain works, two folders are one person's two versions. Anywhere else they may be two people's.
        most_of_one_person = 2 if any(look.is_group is False for look in looks.values()) else 1
        for name, entries in groups.items():
            look, is_loose = looks.get(name, _Look(False)), _is_loose(name, entries)
            own = _tidy(without_suffix(name) if is_loose else name)
            if look.is_group or (look.is_group is None and are_groups):
                self.has_guessed |= not (look.is_group or is_loose or above)
                self.collect(_grouped(_contents(name, entries, self._stack)), (*above, name))
            elif name in with_work or not is_loose or self._hints.names_a_person(own):
                remarks = [_may_be_a_group(look, above)] if look.folders[most_of_one_person:] else []
                self.found.submissions.append(Submission(own, entries, remarks, _tidy("/".join((*above, name)))))
                self.found.lab_groups[_tidy("/".join(above))] += 1
            elif not name.lower().endswith(_NOT_WORK):
                self.found.skipped.append(_tidy(name))

    def _look(self, name: str, entries: list[Entry], above: tuple[str, ...]) -> _Look:
        if name.endswith(MOODLE_SUFFIX) or len(above) >= _DEEPEST_GROUP or self._hints.is_a_clone((*above, name)):
            return _Look(False)
        with ExitStack() as peek:
            inside = _grouped(_contents(name, entries, peek))
            held = {inner: its for inner, its in inside.items() if _holds_work(its)}
            folders = tuple(inner for inner, its in held.items() if not _is_loose_code(inner, its))
            is_moodles = any(inner.endswith(MOODLE_SUFFIX) for inner in inside)
            if is_moodles or (sum(map(self._is_a_person, folders)) > 1 and not self._is_a_person(name)):
                return _Look(True)
            if self._is_a_person(name) or any(map(self._is_part_of_a_work, held)):
                return _Look(False)
            if self._hints.depth is not None:
                return _Look(bool(held) and len(above) < self._hints.depth)
            has_held_works = any((_tidy(name), _tidy(inner)) in self._hints.earlier for inner in held)
            if has_held_works or 2 * sum(map(self._is_a_person, inside)) > len(inside):
                return _Look(True)
            if len(folders) == 1:  # it may only wrap the folder of a group
                only = self._look(folders[0], held[folders[0]], (*above, name))
                if only.is_group or only.folders[1:]:
                    return only
            return _Look(None if folders else False, folders)

    def _is_a_person(self, name: str) -> bool:
        return any(self._hints.names_a_person(_tidy(each)) for each in {name, without_suffix(name)})

    def _is_part_of_a_work(self, name: str) -> bool:
        return re.sub(r"[\W_]", "", without_suffix(name).lower()) in self._parts_of_a_work


def _are_groups(looks: Sequence[_Look]) -> bool:
    """A level is one of lab groups if none of it is plainly a work, and its folders hold mostly different names."""
    unclear = [look.folders for look in looks if look.is_group is None]
    if any(look.is_group is False for look in looks):
        return False
    times = Counter(name for folders in unclear if folders[1:] for name in folders)
    unique, singles = sum(number == 1 for number in times.values()), sum(len(folders) == 1 for folders in unclear)
    is_shown_by_others = any(look.is_group for look in looks) and not singles
    return is_shown_by_others or (unique > 2 * singles and 2 * unique >= times.total())


def _may_be_a_group(look: _Look, above: tuple[str, ...]) -> Remark:
    option = f"--uklad={'grupa/' * (len(above) + 1)}praca"
    return flag(
        f"To może być kilka prac: {shorten(', '.join(look.folders), 100)}. Jeśli tak, powtórz kata ocen z opcją "
        f"{option}, a ten wiersz usuń wpisem „usun”."
    )


def _entries_of(path: Path, stack: ExitStack) -> list[Entry]:
    if path.is_dir():
        return list(folder_entries(path.resolve()))
    try:
        return archive_entries(path.name, stack.enter_context(path.open("rb")), _MAX_CLASS_BYTES)
    except UNREADABLE as error:
        raise BadInput(f"{path} nie jest ani katalogiem, ani czytelnym archiwum ({error}).") from error


def _grouped(entries: Iterable[Entry]) -> Groups:
    """By the first part of the path, which a folder's entries lose and a loose file keeps."""
    groups: Groups = {}
    for entry in (entry for entry in entries if entry.parts):
        name, *inside = entry.parts
        if moodle := _MOODLE.fullmatch(name):
            name, inside = moodle[1] + MOODLE_SUFFIX, [*filter(None, [moodle[2]]), *inside]
        elif not inside and entry.open:
            inside = [name]
        groups.setdefault(name, []).append(replace(entry, parts=tuple(inside)))
    return {name: its for name, its in groups.items() if not _is_a_tools(name, its)}


def _contents(name: str, entries: list[Entry], stack: ExitStack) -> list[Entry]:
    """What a folder or a loose archive holds, also through a folder that holds nothing but an archive from Moodle."""
    files = [entry for entry in entries if entry.open and not entry.is_litter]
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


def _is_loose_code(name: str, entries: list[Entry]) -> bool:
    return _is_loose(name, entries) and not entries[0].is_archive


def _holds_work(entries: list[Entry]) -> bool:
    code = (".py", ".py.txt", ".ipynb")
    files = (entry for entry in entries if entry.open and not entry.is_litter)
    return any(entry.is_archive or entry.name.lower().endswith(code) for entry in files)


def _is_a_tools(name: str, entries: list[Entry]) -> bool:
    """A folder that an editor or Python has made. A hidden one with code in it may be a person's."""
    is_hidden = name.startswith(".") or any(entry.parts == ("pyvenv.cfg",) for entry in entries)
    return Entry((name,)).is_litter or (is_hidden and not _holds_work(entries))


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
