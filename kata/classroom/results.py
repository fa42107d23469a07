"""The folder that `kata ocen` writes: its seed, and each submission's score."""

import hashlib
import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from kata import score
from kata.classroom import gradebook, sandbox
from kata.classroom.gradebook import Grade
from kata.classroom.grader import Grader
from kata.course import BadInput, Course
from kata.score import Result


class ResultsFolder:
    def __init__(self, path: Path, course: Course, seed: int | None) -> None:
        self.path, self._course = path, course
        self.seed = self._recorded_seed(seed)

    def has_results_of(self, grader: Grader) -> bool:
        return any(_saved(path, grader) for path in self.path.glob("prace/*.json"))

    def saved_results(self, grade: Grade, work: str, grader: Grader) -> list[Result] | None:
        saved = _saved(self._score_path(grade), grader)
        if not saved or saved["odcisk_pracy"] != work:
            return None
        steps = {(step.task, step.name): step for step in self._course.steps}
        return [Result.from_json(steps[row["zadanie"], row["krok"]], row) for row in saved["kroki"]]

    def record(self, grade: Grade, work: str, grader: Grader) -> None:
        extras = {"praca": grade.name, "uwagi": grade.remarks, "odcisk_pracy": work, "odcisk_testow": _tests(grader)}
        self._score_path(grade).write_text(score.as_json(grade.results or [], self.seed, **extras), "utf-8")
        gradebook.write_feedback(self._score_path(grade).with_suffix(".html"), self._course, grade, self.seed)

    def _score_path(self, grade: Grade) -> Path:
        return self.path / "prace" / f"{grade.file_name}.json"

    def _recorded_seed(self, asked: int | None) -> int:
        record = self.path / "ziarno.txt"
        if not record.exists() and (self.path / "oceny.csv").exists():
            raise BadInput(f"W {self.path} są już oceny, ale bez pliku {record.name}. Podaj inny katalog.")
        (self.path / "prace").mkdir(parents=True, exist_ok=True)
        if not record.exists():
            record.write_text(f"{sandbox.draw_seed() if asked is None else asked}\n")
        text = record.read_text("utf-8-sig", errors="replace").strip()
        if not text.isdecimal():
            raise BadInput(f"W pliku {record} powinna być jedna liczba: ziarno tej oceny.")
        if asked not in (None, int(text)):
            raise BadInput(f"W {self.path} są wyniki dla ziarna {text}. Dla innego ziarna podaj inny katalog.")
        return int(text)


def digest(files: Mapping[str, bytes]) -> str:
    return hashlib.sha256(repr(sorted(files.items())).encode()).hexdigest()


def _tests(grader: Grader) -> str:
    return digest(grader.files) + str(grader.seed)


def _saved(path: Path, grader: Grader) -> dict[str, Any] | None:
    """A result from the same tests and seed. One that a kill cut short is no valid JSON, and is graded again."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        if (saved := json.loads(path.read_bytes()))["odcisk_testow"] == _tests(grader):
            return saved
    return None
