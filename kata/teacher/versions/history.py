"""A submission's versions: one for plain files, and for a clone those of its timeline."""

import math
import time
from collections.abc import Callable, Mapping
from contextlib import ExitStack, closing
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from kata.common.text import shorten
from kata.course import Course
from kata.teacher.collecting.entries import MAX_ARCHIVES_MB, Entry
from kata.teacher.collecting.hand_out import without_our_code
from kata.teacher.collecting.reading import HandedIn, Submission, read_or_flag, source_digest, unread
from kata.teacher.handing_out.updating import fingerprint
from kata.teacher.versions.register import Record
from kata.teacher.versions.store import Store, Tree
from kata.teacher.versions.timeline import Stamp, Timeline

_MOST_BRANCHES = 30


@dataclass(frozen=True)
class Version:
    digest: str
    read: Callable[[], HandedIn]
    stamp: Stamp | None = None
    was_on_top: bool = True  # or else it was found further back, as the last before the deadline


@dataclass(frozen=True)
class History:
    versions: list[Version]  # the oldest first
    doubts: list[str] = field(default_factory=list)
    branches: dict[str, list[str]] = field(default_factory=dict)  # what is written on each unmerged one

    def doubts_about(self, written: list[str]) -> list[str]:
        """Of a version in which those steps and answers are written."""
        lacking = {name: [each for each in its if each not in written] for name, its in self.branches.items()}
        return self.doubts + [
            f"W gałęzi {shorten(name, 60)} jest część pracy, której nie oceniono: {shorten(', '.join(its), 200)}."
            for name, its in lacking.items()
            if its
        ]


def history_of(
    submission: Submission, path: Path, register: Mapping[str, Record], course: Course, stack: ExitStack
) -> History:
    """`register` is that of the folder in which `path` lies, and `stack` keeps the repository open."""
    if not (path / ".git" / "HEAD").is_file():
        return History([_as_it_lies(submission, course)])
    try:
        store = stack.enter_context(closing(Store(path / ".git")))
        if (record := register.get(path.name)) and record.has_made(path):
            return _of_our_clone(store, submission, course, record, register)
        return _of_another_clone(store, submission, course)
    except Exception as error:  # whatever one repository does to its reader, the rest of the class is graded
        why = f"Nie udało się odczytać historii z katalogu .git ({error!s:.100}), więc oceniono pliki, które leżą obok."
        return History([_as_it_lies(submission, course)], [why])


def _as_it_lies(submission: Submission, course: Course) -> Version:
    return Version(source_digest(submission), partial(read_or_flag, submission, course))


def _of_our_clone(
    store: Store, submission: Submission, course: Course, record: Record, register: Mapping[str, Record]
) -> History:
    if not record.fetches:
        return unfetched(record, course)
    timeline = Timeline(store, record.fetches, record.repository, course.deadline)
    branches = {name: tip for fetch in record.fetches for name, tip in fetch.branches.items()}
    branches.pop(record.fetches[-1].default, None)
    history = _of_commits(
        store, timeline, [fetch.tip for fetch in record.fetches if fetch.tip], branches, submission, course
    )
    doubts = [*history.doubts, *unfetched(record, course).doubts]
    if others := [each.login for each in register.values() if each.address == record.address and each is not record]:
        doubts.append(f"To samo repozytorium lista podaje też dla: {', '.join(others)}. Czy to para?")
    return replace(history, doubts=doubts)


def unfetched(record: Record, course: Course) -> History:
    """What the fetches may have missed. After one past the deadline, that is nothing that counts."""
    deadline, last = course.deadline.timestamp() if course.deadline else math.inf, record.last_fetched
    if last <= deadline < time.time():
        return History([], ["Po terminie nie pobrano repozytorium, więc może istnieć nowsza wersja pracy."])
    if last <= deadline and record.has_failed:
        return History([], ["Ostatnie pobranie się nie udało, więc może istnieć nowsza wersja pracy."])
    return History([])


def _of_another_clone(store: Store, submission: Submission, course: Course) -> History:
    """A student's own folder may hold work that was never committed."""
    if not (head := store.head()):
        return History([_as_it_lies(submission, course)])
    history = _of_commits(store, Timeline(store, [], "", course.deadline), [head], store.branches(), submission, course)
    if _fingerprints(submission.entries) == _fingerprints(store.tree(head).entries()):
        return history
    undated = ["Pliki różnią się od ostatniego commita, więc nie wiadomo, czy powstały przed terminem."]
    return History([_as_it_lies(submission, course)], undated if course.deadline else [], history.branches)


def _fingerprints(entries: list[Entry]) -> dict[tuple[str, ...], str]:
    """Classroom 50 adds its JSON files to a clone."""
    own = [each for each in without_our_code(entries) if each.open and not each.is_litter and each.name[-5:] != ".json"]
    return {entry.parts: fingerprint(entry.read(MAX_ARCHIVES_MB)) for entry in own}


def _of_commits(
    store: Store, timeline: Timeline, tips: list[str], branches: dict[str, str], submission: Submission, course: Course
) -> History:
    def reader(commit: str) -> Callable[[], HandedIn]:
        return partial(_read, store.tree(commit), submission, course)

    stamps, merged, doubts = timeline.stamps(tips), store.ancestors(tips[-1:]), []
    in_time = [stamp for stamp in stamps if not stamp.hours_late]
    if course.deadline and in_time and timeline.merged_late(tips[-1], in_time[-1].commit):
        doubts.append("Część commitów sprzed terminu scalono z gałęzią domyślną dopiero po nim, więc się nie liczą.")
    unmerged = {tip: name for name, tip in branches.items() if tip not in merged and tip in store}
    if len(unmerged) > _MOST_BRANCHES:
        doubts.append(f"Repozytorium ma ponad {_MOST_BRANCHES} niescalonych gałęzi; przejrzano pierwsze.")
    return History(
        [Version(stamp.commit, reader(stamp.commit), stamp, was_on_top) for stamp, was_on_top in stamps.items()],
        doubts,
        {name: reader(tip)().written for tip, name in list(unmerged.items())[:_MOST_BRANCHES]},
    )


def _read(tree: Tree, submission: Submission, course: Course) -> HandedIn:
    try:
        return read_or_flag(replace(submission, entries=tree.entries()), course)
    except Exception as error:
        return unread(error)
