"""An open results folder: the attempts and the settings in its journal."""

import hashlib
import re
from collections.abc import Iterable
from pathlib import Path, PurePosixPath

from kata.common.files import replace_file
from kata.course import BadInput, Course
from kata.runner.scoring import draw_seed
from kata.teacher.ledger.attempt import Attempt
from kata.teacher.ledger.journal import Journal, Kind, digest_of
from kata.teacher.ledger.locks import Lock

SCRATCH = ".kata"  # the locks, and files that are still being written
COPIES = "kopie"
PATIENCE_SECONDS = 120  # for a lock; the longest held is that of a large class's export

_RESERVED_ON_WINDOWS = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)
_LONGEST_NAME_BYTES = 120

Works = dict[str, list[Attempt]]  # by name, each from its first attempt


class ResultsFolder:
    def __init__(self, path: Path, course: Course, journal: Journal) -> None:
        self.path, self.course, self.journal = path, course, journal
        self.export_lock = Lock(path / SCRATCH / "eksport", PATIENCE_SECONDS)  # taken before the journal's, if both
        self._parsed: dict[tuple[str, int], tuple[object, Attempt]] = {}  # each with the entry that it came from

    @property
    def revision(self) -> dict[str, int]:
        """The last entry of each kind that grades follow from."""
        return {kind: self.journal.last_ids[kind] for kind in (Kind.ATTEMPT, Kind.ROSTER, Kind.MARK)}

    @property
    def has_exports(self) -> bool:
        return self.journal.last_ids[Kind.WRITTEN] > 0

    def works(self) -> Works:
        works: Works = {}
        for subject, entry in sorted(self.journal.latest(Kind.ATTEMPT).items()):
            if subject not in self._parsed or self._parsed[subject][0] is not entry:
                self._parsed[subject] = entry, Attempt.from_entry(entry, self.course)
            works.setdefault(subject[0], []).append(self._parsed[subject][1])
        return works

    def keep(self, attempts: Iterable[Attempt], files: Iterable[bytes] = (), former: Iterable[Attempt] = ()) -> None:
        """`former` are the same attempts under a name that they no longer have."""
        entries = {(attempt.name, attempt.number): attempt.to_entry() for attempt in attempts}
        self.journal.add(Kind.ATTEMPT, {(each.name, each.number): None for each in former} | entries, files)

    @property
    def seed(self) -> int | None:
        """Of the first run."""
        return self.journal.latest(Kind.SETTING).get("seed")

    def keep_seed(self, asked: int | None) -> int:
        """The folder's seed. The first run asks for one, or has it drawn."""
        seed = next(each for each in (self.seed, asked, draw_seed()) if each is not None)
        if asked not in (None, seed):
            raise BadInput(f"W {self.path} są wyniki dla ziarna {seed}. Dla innego ziarna podaj inny katalog.")
        self.journal.add(Kind.SETTING, {"seed": seed})
        return seed

    @property
    def table_source(self) -> str:
        return self.journal.latest(Kind.SETTING).get("table", {}).get("source", "")

    def table(self) -> bytes | None:
        """The one that stands in for the course's, as it was when it was given."""
        kept = self.journal.latest(Kind.SETTING).get("table")
        return kept and self.journal.file(kept["digest"])

    def keep_table(self, path: Path) -> None:
        """The course's own is not kept, so that it is again read on each run."""
        if self.course.data and path.resolve() == self.course.data.resolve():
            self.journal.add(Kind.SETTING, {"table": None})
            return
        table = path.read_bytes()
        self.journal.add(Kind.SETTING, {"table": {"source": path.name, "digest": digest_of(table)}}, [table])

    def write(self, name: str, content: bytes) -> None:
        replace_file(self.path / name, content, drafts=self.path / SCRATCH)

    def put_among_copies(self, name: str, content: bytes) -> Path:
        """Under a name that no other content gets."""
        path = PurePosixPath(COPIES, name)
        copy = path.with_stem(f"{path.stem}-{digest_of(content)[:8]}")
        self.write(str(copy), content)
        return self.path / copy

    def mends_path(self, attempt: Attempt) -> Path:
        return self.path / "poprawki" / attempt.file_name


def free_file_name(name: str, works: Works) -> str:
    """It is free also on a disk that ignores case."""
    safe = re.sub(r"[^\w .()-]|^\.|[. ]$", "_", name)
    safe = safe.encode()[:_LONGEST_NAME_BYTES].decode(errors="ignore")
    taken = {attempts[0].file_name.casefold() for attempts in works.values()}
    if safe == name and name.casefold() not in taken and not _RESERVED_ON_WINDOWS.fullmatch(name):
        return name
    return f"{safe.replace('.', '_')}-{hashlib.sha256(name.encode()).hexdigest()[:8]}"
