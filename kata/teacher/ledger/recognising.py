"""Tells which versions of one work are attempts that the journal knows, and in what order they were handed in."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from kata.teacher.collecting.remarks import Remark
from kata.teacher.files.folders import digest
from kata.teacher.ledger.attempt import Attempt
from kata.teacher.ledger.journal import digests_of
from kata.teacher.versions.history import History, Version


@dataclass
class Work:
    attempts: list[Attempt]
    files: list[bytes] = field(default_factory=list)  # the contents of those that had to be read
    superseded: list[Attempt] = field(default_factory=list)  # met again, though a later one has come since

    def take(self, history: History, blank: Attempt, remarks: Sequence[Remark], deadline: int | None) -> None:
        """`blank` says where and when a new attempt has come from."""
        self.attempts = [replace(a, stamp=a.stamp and replace(a.stamp, deadline=deadline)) for a in self.attempts]
        previous = 0
        for version in history.versions:
            if version.stamp and not version.was_on_top:
                in_time = self._others_in_time(version)
                if any(each.stamp.time > version.stamp.time for each in in_time if each.stamp):
                    continue  # a force-push after the deadline has removed that newer one
                previous = max([previous, *(each.order for each in in_time)])
            met = self._met(version, blank, remarks, previous)
            self.attempts[met.number - 1 : met.number] = [replace(met, doubts=history.doubts_about(met.written))]
            previous = met.order
        if any(version.stamp for version in history.versions):  # also about commits that a new clone no longer has
            self.attempts = [replace(each, doubts=history.doubts_about(each.written)) for each in self.attempts]
        elif not history.versions:
            self.add_doubts(history.doubts)

    def add_doubts(self, doubts: Sequence[str]) -> None:
        self.attempts = [replace(each, doubts=list(dict.fromkeys([*each.doubts, *doubts]))) for each in self.attempts]

    def _others_in_time(self, version: Version) -> list[Attempt]:
        commits = (each for each in self.attempts if each.stamp and each.source_digest != version.digest)
        return [each for each in commits if not each.hours_late]

    def _met(self, version: Version, blank: Attempt, remarks: Sequence[Remark], previous: int) -> Attempt:
        """A commit goes after the `previous` turn, even one that the student has returned to."""
        number, turn = len(self.attempts) + 1, 1 + max((each.order for each in self.attempts), default=0)
        new = replace(blank, number=number, turn=turn if turn != number else 0, source_digest=version.digest)
        # Two commits are two versions even with the same files, since each has its own date.
        alike = [a for a in self.attempts if not (version.stamp and a.stamp) or a.source_digest == version.digest]
        met, files = _attempt_in(version, new, remarks, alike)
        self.files += files
        if not version.stamp:
            self.superseded += [met] if met.number < len(self.attempts) else []
            return met
        stamp = version.stamp.with_evidence_of(met.stamp or version.stamp)
        return replace(met, stamp=stamp, source_digest=version.digest, turn=met.turn if met.order > previous else turn)


def _attempt_in(
    version: Version, blank: Attempt, remarks: Sequence[Remark], known: Sequence[Attempt]
) -> tuple[Attempt, list[bytes]]:
    """A known one, or else the blank one filled in; and the contents of the files that had to be read."""
    same = next((each for each in known if each.source_digest and each.source_digest == blank.source_digest), None)
    if same and same.read_by == blank.read_by and not same.is_unread and {*remarks} <= {*same.collected}:
        return same, []
    handed_in = version.read()
    read = replace(
        blank,
        files=digests_of(handed_in.files),
        documents=digests_of(handed_in.documents),
        collected=handed_in.remarks,
        from_notebooks=handed_in.from_notebooks,
        written=handed_in.written,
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
    taken = ["source_digest", "files", "documents", "collected", "from_notebooks", "written"]
    taken += ["read_by", "is_unread", "has_files"]
    unknown = [name for name in ("origin", "lab_group") if not getattr(attempt, name)]
    return replace(attempt, **{name: getattr(read, name) for name in [*taken, *unknown]})
