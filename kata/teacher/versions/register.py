"""What `kata repo pobierz` has seen in one repository, and when. `PRACE/.kata/` is out of a student's reach."""

import json
import re
import secrets
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Self

from kata.common.files import replace_file
from kata.course import BadInput

FOLDER = ".kata"
SEAL = "kata-seal"  # a file in `.git`


@dataclass(frozen=True)
class Fetch:
    """One state of the repository. Times are seconds since the epoch, by the teacher's clock."""

    since: int
    until: int
    default: str
    branches: dict[str, str]  # each one's tip

    @property
    def tip(self) -> str:
        return self.branches.get(self.default, "")


@dataclass(frozen=True)
class Record:
    login: str
    address: str
    seal: str = field(default_factory=secrets.token_hex)  # by which we know a `.git` that we have made
    fetches: tuple[Fetch, ...] = ()
    has_failed: bool = False  # the last time

    @property
    def repository(self) -> str:
        """Its owner and name, which stay the same over HTTPS and SSH."""
        return "/".join(re.split(r"[/:\\]+", self.address.rstrip("/").removesuffix(".git").lower())[-2:])

    @property
    def last_fetched(self) -> int:
        return self.fetches[-1].until if self.fetches else 0

    def after(self, fetch: Fetch) -> Self:
        *earlier, last = self.fetches or [fetch]
        if (last.default, last.branches) == (fetch.default, fetch.branches):
            return replace(self, fetches=(*earlier, replace(last, until=fetch.until)), has_failed=False)
        return replace(self, fetches=(*self.fetches, fetch), has_failed=False)

    def has_made(self, clone: Path) -> bool:
        seal = clone / ".git" / SEAL
        return seal.is_file() and seal.read_bytes() == self.seal.encode()

    def save(self, works: Path) -> None:
        replace_file(works / FOLDER / f"{self.login}.json", json.dumps(asdict(self), indent=1))

    def forget(self, works: Path) -> None:
        (works / FOLDER / f"{self.login}.json").unlink()


def read_register(works: Path) -> dict[str, Record]:
    """By login."""
    return {path.stem: _read(path) for path in sorted((works / FOLDER).glob("*.json"))}


def _read(path: Path) -> Record:
    try:
        values = json.loads(path.read_bytes())
        return Record(**values | {"login": path.stem, "fetches": tuple(Fetch(**each) for each in values["fetches"])})
    except (ValueError, TypeError, KeyError) as error:
        raise BadInput(
            f"Plik {path} jest uszkodzony. Przywróć go z kopii albo pobierz prace do nowego katalogu."
        ) from error
