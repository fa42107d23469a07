"""Enters a download in the journal: each version of a work that it has not seen becomes an attempt."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from kata.common.text import plain
from kata.teacher.collecting.reading import Submission, reader_digest
from kata.teacher.ledger.attempt import Attempt
from kata.teacher.ledger.folder import ResultsFolder, Works, free_file_name
from kata.teacher.ledger.journal import digests_of, now
from kata.teacher.ledger.mends import read_mends, with_mends
from kata.teacher.ledger.migration import former_names
from kata.teacher.ledger.recognising import Work
from kata.teacher.versions.history import history_of, unfetched
from kata.teacher.versions.register import read_register
from kata.teacher.versions.timeline import in_seconds


@dataclass
class Intake:
    new: list[Attempt] = field(default_factory=list)
    superseded: list[Attempt] = field(default_factory=list)  # met again, though a later one has come since


def take_in(
    folder: ResultsFolder, source: Path, submissions: Sequence[Submission], seed: int, counted: Mapping[str, Attempt]
) -> Intake:
    """Also reads the teacher's mends, which are for the `counted` attempts."""
    course, works, reader, intake = folder.course, folder.works(), reader_digest(folder.course), Intake()
    handed_in, register_in = _by_name(submissions, source, works), cache(read_register)
    for name in sorted(handed_in.keys() - works.keys()):
        _rename_former(folder, works, name)
    for name in sorted({*handed_in, *works}):
        before = works.get(name, [])
        work = Work(list(before))
        if submission := handed_in.get(name):
            file_name = before[0].file_name if before else free_file_name(name, works)
            group = submission.origin.rpartition("/")[0] or plain(source.resolve().name)
            blank = Attempt(name, file_name, 0, seed, _origin(source, submission), group, now(), read_by=reader)
            with ExitStack() as stack:
                path = source / submission.origin
                history = history_of(submission, path, register_in(path.parent), course, stack)
                work.take(history, blank, submission.remarks, in_seconds(course.deadline))
        elif record := register_in(source).get(name):  # it could not be cloned this time
            work.add_doubts(unfetched(record, course).doubts)
        if work.attempts:  # a repository with no commit has none
            intake.new += work.attempts[len(before) :]
            intake.superseded += work.superseded
            mends = read_mends(folder, work.attempts[0])
            works[name] = with_mends(work.attempts, digests_of(mends), counted[name].number if name in counted else 1)
            folder.keep(_changed(works[name], before), [*work.files, *mends.values()])
    return intake


def _by_name(submissions: Sequence[Submission], source: Path, works: Works) -> dict[str, Submission]:
    """Namesakes in one download are named by their paths. A work keeps its name when its namesake comes or goes."""
    known = {attempts[0].origin: name for name, attempts in works.items()}
    named = {submission.name: submission for submission in submissions}
    for submission in submissions:
        name = known.get(_origin(source, submission), submission.name)
        if name not in named and submission.name not in works:
            named[name] = named.pop(submission.name)
    return named


def _origin(source: Path, submission: Submission) -> str:
    return plain(str(source.resolve() / submission.origin))


def _changed(attempts: Sequence[Attempt], before: Sequence[Attempt]) -> list[Attempt]:
    """A verdict does not outlive the code that it was about."""
    pairs = [(new, old) for new, old in zip(attempts, before, strict=False) if new != old]
    return [*(new if new.code == old.code else new.without_verdict() for new, old in pairs), *attempts[len(before) :]]


def _rename_former(folder: ResultsFolder, works: Works, name: str) -> None:
    for former in sorted(former_names(name) & works.keys()):
        if not works[former][-1].has_files:
            attempts, file_name = works.pop(former), free_file_name(name, works)
            works[name] = [replace(attempt, name=name, file_name=file_name) for attempt in attempts]
            folder.keep(works[name], former=attempts)
            return
