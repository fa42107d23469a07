"""The commits that may count: each one that a fetch has found on top, and the last before the deadline."""

import math
import re
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta, timezone
from typing import Self

from kata.teacher.handing_out.updating import is_only_an_update
from kata.teacher.versions.register import Fetch
from kata.teacher.versions.store import Commit, Store, first_parent

_OF_A_PULL = re.compile(rb"Merge (branch '(main|master)' of |remote-tracking branch '[\w/]+/(main|master)')")


@dataclass(frozen=True)
class Stamp:
    """When a commit was handed in, in seconds since the epoch. The journal stores these fields by name."""

    commit: str
    time: int  # its own date, or the fetch's if that is earlier
    not_before: int = 0  # a fetch did not see it then, or one of its ancestors has that date
    repository: str = ""
    deadline: int | None = None
    zone: int = 0  # seconds east of UTC: the deadline's, or else the commit's, and never the grading machine's

    @property
    def hours_late(self) -> int:
        return self._hours_late(self.time)

    @property
    def is_backdated(self) -> bool:
        """So that it seems less late than it can be."""
        return self._hours_late(self.not_before) > self.hours_late

    def on_the_clock(self, moment: int) -> datetime:
        return datetime.fromtimestamp(moment, timezone(timedelta(seconds=self.zone)))

    def with_evidence_of(self, other: Self) -> Self:
        """Another folder of clones has had other fetches."""
        return replace(self, time=min(self.time, other.time), not_before=max(self.not_before, other.not_before))

    def _hours_late(self, moment: int) -> int:
        return 0 if self.deadline is None else max(0, math.ceil((moment - self.deadline) / 3600))


def in_seconds(moment: datetime | None) -> int | None:
    return int(moment.timestamp()) if moment else None


class Timeline:
    def __init__(self, store: Store, fetches: Sequence[Fetch], repository: str, deadline: datetime | None) -> None:
        self._store, self._fetches, self._repository, self._deadline = store, fetches, repository, deadline
        self._seen = [store.ancestors(fetch.branches.values()) for fetch in fetches]
        self._now = int(time.time())

    def stamps(self, tips: Sequence[str]) -> dict[Stamp, bool]:
        """In their order, each with whether it has been on top. A force-push removes none of them."""
        found: dict[Stamp, bool] = {}
        for tip in (tip for tip in tips if tip in self._store):
            line = self._students_own(tip)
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

    def _students_own(self, tip: str) -> Iterator[Commit]:
        """Our update, or the merge that takes it in, is no version of the work, and so makes nobody late."""
        *later, first = self._store.line(tip, self._former_tip)
        yield from (commit for commit in later if not self._is_an_update(commit))
        yield first

    def _former_tip(self, commit: Commit) -> str:
        """`git pull` makes what the server had the second parent."""
        is_a_pull = commit.parents[1:] and _OF_A_PULL.match(commit.message) and not self._is_an_update(commit)
        return commit.parents[1] if is_a_pull else first_parent(commit)

    def _is_an_update(self, commit: Commit) -> bool:
        if not commit.parents or commit.parents[0] not in self._store:
            return False
        before, after = self._store.tree(commit.parents[0]), self._store.tree(commit.id)
        changed = after.changed_since(before)
        return bool(changed) and is_only_an_update(changed, before, after)

    def _stamp(self, commit: Commit) -> Stamp:
        missed = [fetch.until for fetch in self._fetches[: self._first_sight(commit)]]
        earlier = map(self._time, self._store.line(first_parent(commit)))
        offset = self._deadline.utcoffset() if self._deadline else None
        zone = int(offset.total_seconds()) if offset is not None else commit.zone * (abs(commit.zone) < 86400)
        not_before = max([0, *missed, *earlier])
        return Stamp(commit.id, self._time(commit), not_before, self._repository, in_seconds(self._deadline), zone)

    def _is_late(self, commit: Commit) -> bool:
        return self._deadline is not None and self._time(commit) > self._deadline.timestamp()

    def _time(self, commit: Commit) -> int:
        """A clock that runs ahead does not make late what we already had."""
        sights = (fetch.since for fetch in self._fetches[self._first_sight(commit) :])
        return max(0, min(commit.time, next(sights, self._now)))

    def _first_sight(self, commit: Commit) -> int:
        return next((number for number, seen in enumerate(self._seen) if commit.id in seen), len(self._seen))
