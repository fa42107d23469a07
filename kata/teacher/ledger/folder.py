"""The folder that `kata ocen` writes. It only gains: a run adds or renews rows, and keeps all the others."""

import hashlib
import json
import re
import shutil
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from kata.common.files import replace_file
from kata.course import BadInput, Course
from kata.runner.scoring import draw_seed
from kata.teacher.files.folders import Files, read_files
from kata.teacher.ledger import migration
from kata.teacher.ledger.attempt import Attempt

_RESERVED_ON_WINDOWS = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)
_LONGEST_NAME_BYTES = 120


class ResultsFolder:
    def __init__(self, path: Path, course: Course) -> None:
        self.path, self.course = path, course
        self.records = {record.name: record for record in map(self._load, sorted(path.glob("prace/*.json")))}

    def seed(self, asked: int | None = None) -> int:
        """The one in `ziarno.txt`, or else in the scores, or else a new one. `save_seed` keeps it."""
        file = self.path / "ziarno.txt"
        text = file.read_text("utf-8-sig", errors="replace").strip() if file.exists() else ""
        if not file.exists() and not self.records and (self.path / "oceny.csv").exists():
            raise BadInput(f"W {self.path} są już oceny, ale bez pliku {file.name}. Podaj inny katalog.")
        text = text or next(self._seeds_of_scores(), "") or str(draw_seed() if asked is None else asked)
        if not text.isdecimal():
            raise BadInput(f"W pliku {file} powinna być jedna liczba: ziarno tej oceny.")
        if asked not in (None, int(text)):
            raise BadInput(f"W {self.path} są wyniki dla ziarna {text}. Dla innego ziarna podaj inny katalog.")
        return int(text)

    def save_seed(self, seed: int) -> None:
        replace_file(self.path / "ziarno.txt", f"{seed}\n")

    def record_for(self, name: str) -> Attempt:
        """The stored one, or a new one whose files' name is free also on a disk that ignores case."""
        if name not in self.records:
            self.records[name] = Attempt(name, self._free_file_name(name))
        return self.records[name]

    def save(self, record: Attempt, seed: int) -> None:
        self.records[record.name] = record
        replace_file(self.score_path(record), record.to_json(self.course, seed))
        for former in migration.former_names(record.name):
            if former in self.records and not self.records[former].has_files:
                self.score_path(self.records.pop(former)).unlink(missing_ok=True)

    def remove_leftovers(self) -> None:
        """A submission is removed by deleting its score. Its page and its files then follow."""
        kept = {unicodedata.normalize("NFC", record.file_name) for record in self.records.values()}
        for page in self.path.glob("prace/*.html"):
            if unicodedata.normalize("NFC", page.stem) not in kept:
                page.unlink()
        for folder in self.path.glob("pliki/*"):
            if unicodedata.normalize("NFC", folder.name) not in kept and folder.is_dir():
                shutil.rmtree(folder)

    def score_path(self, record: Attempt) -> Path:
        return self.path / "prace" / f"{record.file_name}.json"

    def page_path(self, record: Attempt) -> Path:
        return self.path / "prace" / f"{record.file_name}.html"

    def files_path(self, record: Attempt) -> Path:
        return self.path / "pliki" / record.file_name

    def mends_path(self, record: Attempt) -> Path:
        return self.path / "poprawki" / record.file_name

    def stored(self, record: Attempt, part: str) -> Files:
        """`zadania` is what was graded, `dokumenty` what came with it, and `oryginaly` the code before any mend."""
        return read_files(self.files_path(record) / part, "**/*")

    def discard(self, record: Attempt, part: str) -> None:
        shutil.rmtree(self.files_path(record) / part, ignore_errors=True)

    def store(self, record: Attempt, part: str, files: Files) -> None:
        folder = self.files_path(record) / part
        if files or part != "dokumenty":
            folder.mkdir(parents=True, exist_ok=True)
        for name, content in files.items():
            replace_file(folder / name, content)
        for name in self.stored(record, part).keys() - files.keys():
            (folder / name).unlink()

    def _load(self, path: Path) -> Attempt:
        try:
            return Attempt.from_json(path.read_bytes(), path.stem, self.course)
        except (ValueError, KeyError, TypeError):
            has_files = (self.path / "pliki" / path.stem).is_dir()
            return Attempt(path.stem, path.stem, fault=f"plik {path.name} jest uszkodzony.", has_files=has_files)

    def _seeds_of_scores(self) -> Iterator[str]:
        for path in self.path.glob("prace/*.json"):
            with suppress(ValueError, KeyError, TypeError):
                yield str(json.loads(path.read_bytes())["ziarno"])

    def _free_file_name(self, name: str) -> str:
        safe = re.sub(r"[^\w .()-]|^\.|[. ]$", "_", name)
        safe = safe.encode()[:_LONGEST_NAME_BYTES].decode(errors="ignore")
        taken = {record.file_name.casefold() for record in self.records.values()}
        if safe == name and name.casefold() not in taken and not _RESERVED_ON_WINDOWS.fullmatch(name):
            return name
        return f"{safe.replace('.', '_')}-{hashlib.sha256(name.encode()).hexdigest()[:8]}"
