"""The commits that may count: each one that a fetch has found on top, and the last before the deadline."""

import math
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Self

from kata.teacher.handing_out.updating import is_only_an_update
from kata.teacher.versions.register import Fetch
from kata.teacher.versions.store import Commit, Store


@dataclass(frozen=True)
class Stamp:
    """When a commit was handed in, in seconds since the epoch. The journal stores these fields by name."""

    commit: str
    time: int  # its own date, or the fetch's if that is earlier
    not_before: int = 0  # a fetch did not see it then, or one of its ancestors has that date
    repository: str = ""
    deadline: int | None = None

    @property
    def hours_late(self) -> int:
        return self._hours_late(self.time)

    @property
    def is_backdated(self) -> bool:
        """So that it seems less late than it can be."""
        return self._hours_late(self.not_before) > self.hours_late

    def with_evidence_of(self, other: Self) -> Self:
        """Another folder of clones has had other fetches."""
        return replace(self, time=min(self.time, other.time), not_before=max(self.not_before, other.not_before))

    def _hours_late(self, moment: int) -> int:
        return 0 if self.deadline is None else max(0, math.ceil((moment - self.deadline) / 3600))


def in_iso(moment: int) -> str:
    return datetime.fromtimestamp(moment).astimezone().isoformat()


class Timeline:
    def __init__(self, store: Store, fetches: Sequence[Fetch], repository: str, deadline: int | None) -> None:
        self._store, self._fetches, self._repository, self._deadline = store, fetches, repository, deadline
        self._seen = [store.ancestors(fetch.branches.values()) for fetch in fetches]
        self._now = int(time.time())

    def stamps(self, tips: Sequence[str]) -> dict[Stamp, bool]:
        """In their order, each with whether it has been on top. A force-push removes none of them."""
        found: dict[Stamp, bool] = {}
        for tip in (tip for tip in tips if tip in self._store):
            line = self._students_own(self._store.first_parents(tip))
            last = next(line)
            if self._is_late(last) and (in_time := next((each for each in line if not self._is_late(each)), None)):
                found.setdefault(self._stamp(in_time), False)
            found.pop(stamp := self._stamp(last), None)
            found[stamp] = True
        return found

    def merged_late(self, tip: str, counted: str) -> bool:
        """Whether the branch now has work from before the deadline that the `counted` commit lacks."""
        later = map(self._store.commit, self._store.ancestors([tip]) - self._store.ancestors([counted]))
        return any(not self._is_late(commit) and not self._is_an_update(commit) for commit in later)

    def _students_own(self, commits: Sequence[Commit]) -> Iterator[Commit]:
        """Our update, or the merge that takes it in, is no version of the work, and so makes nobody late."""
        yield from (commit for commit in commits[:-1] if not self._is_an_update(commit))
        yield commits[-1]

    def _is_an_update(self, commit: Commit) -> bool:
        if not commit.parents or commit.parents[0] not in self._store:
            return False
        before, after = self._store.tree(commit.parents[0]), self._store.tree(commit.id)
        changed = after.changed_since(before)
        return bool(changed) and is_only_an_update(changed, before, after)

    def _stamp(self, commit: Commit) -> Stamp:
        missed = [fetch.until for fetch in self._fetches[: self._first_sight(commit)]]
        earlier = map(self._time, self._store.first_parents(commit.id)[1:])
        return Stamp(commit.id, self._time(commit), max([0, *missed, *earlier]), self._repository, self._deadline)

    def _is_late(self, commit: Commit) -> bool:
        return self._deadline is not None and self._time(commit) > self._deadline

    def _time(self, commit: Commit) -> int:
        """A clock that runs ahead does not make late what we already had."""
        sights = (fetch.since for fetch in self._fetches[self._first_sight(commit) :])
        return max(0, min(commit.time, next(sights, self._now)))

    def _first_sight(self, commit: Commit) -> int:
        return next((number for number, seen in enumerate(self._seen) if commit.id in seen), len(self._seen))
