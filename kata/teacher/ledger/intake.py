"""Enters a download in the journal: each version of a work that it has not seen becomes an attempt."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from kata.common.text import plain
from kata.course import Course
from kata.teacher.collecting.reading import Submission, read_or_flag, reader_digest, source_digest
from kata.teacher.files.folders import digest
from kata.teacher.ledger.attempt import Attempt
from kata.teacher.ledger.folder import ResultsFolder, Works, free_file_name
from kata.teacher.ledger.journal import digests_of, now
from kata.teacher.ledger.mends import read_mends, with_mends
from kata.teacher.ledger.migration import former_names


@dataclass
class Intake:
    new: list[Attempt] = field(default_factory=list)
    superseded: list[Attempt] = field(default_factory=list)  # met again, though a later one has come since


def take_in(
    folder: ResultsFolder, source: Path, submissions: Sequence[Submission], seed: int, counted: Mapping[str, Attempt]
) -> Intake:
    """Also reads the teacher's mends, which are for the `counted` attempts."""
    works, reader, intake = folder.works(), reader_digest(folder.course), Intake()
    handed_in = _by_name(submissions, source, works)
    for name in sorted(handed_in.keys() - works.keys()):
        _rename_former(folder, works, name)
    for name in sorted({*handed_in, *works}):
        before = works.get(name, [])
        attempts, files = list(before), list[bytes]()
        if submission := handed_in.get(name):
            file_name = before[0].file_name if before else free_file_name(name, works)
            number, origin = len(before) + 1, _origin(source, submission)
            group = submission.origin.rpartition("/")[0] or plain(source.resolve().name)
            blank = Attempt(
                name, file_name, number, seed, origin, group, now(), source_digest(submission), read_by=reader
            )
            met, files = _attempt_in(submission, folder.course, blank, before)
            attempts[met.number - 1 : met.number] = [met]
            if met.number == number:
                intake.new.append(met)
            elif met.number < len(attempts):
                intake.superseded.append(met)
        mends = read_mends(folder, attempts[0])
        works[name] = with_mends(attempts, digests_of(mends), counted[name].number if name in counted else 1)
        folder.keep(_changed(works[name], before), [*files, *mends.values()])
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


def _attempt_in(
    submission: Submission, course: Course, blank: Attempt, known: Sequence[Attempt]
) -> tuple[Attempt, list[bytes]]:
    """A known one, or else the blank one filled in; and the contents of the files that had to be read."""
    same = next((each for each in known if each.source_digest and each.source_digest == blank.source_digest), None)
    if same and same.read_by == blank.read_by and not same.is_unread and {*submission.remarks} <= {*same.collected}:
        return same, []
    handed_in = read_or_flag(submission, course)
    read = replace(
        blank,
        files=digests_of(handed_in.files),
        documents=digests_of(handed_in.documents),
        collected=handed_in.remarks,
        from_notebooks=handed_in.from_notebooks,
        is_unread=handed_in.is_unread,
    )
    met = _read_again(same, read) if same else _recognised(read, digest(handed_in.files), known)
    return met, [*handed_in.files.values(), *handed_in.documents.values()]


def _recognised(read: Attempt, digest_in_format_1: str, known: Sequence[Attempt]) -> Attempt:
    """By what was taken from it, since its source is one that the journal has not seen."""
    for attempt in known:
        is_alike = attempt.has_files and (attempt.files, attempt.documents) == (read.files, read.documents)
        is_its_old_row = not attempt.has_files and attempt.source_digest == digest_in_format_1
        if is_its_old_row or (is_alike and not attempt.source_digest):
            return _read_again(attempt, read)
        # A flag may be about a file that was not taken, and that file may be what has changed.
        if is_alike and not any(remark.flags for remark in [*attempt.collected, *read.collected]):
            return attempt
    return read


def _read_again(attempt: Attempt, read: Attempt) -> Attempt:
    """The same source yields other files once the course has a new task, or the reader is mended."""
    if read.is_unread:
        return attempt
    taken = ("source_digest", "files", "documents", "collected", "from_notebooks", "read_by", "is_unread", "has_files")
    unknown = [name for name in ("origin", "lab_group") if not getattr(attempt, name)]
    return replace(attempt, **{name: getattr(read, name) for name in [*taken, *unknown]})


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
