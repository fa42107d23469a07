"""One submission's stored result: `prace/NAME.json`, which is the score with a few more keys."""

import json
from collections.abc import Collection, Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from kata.common.text import shorten
from kata.course import Course
from kata.teacher.collecting.remarks import Remark, flag, note
from kata.teacher.ledger import migration
from kata.verdict import score
from kata.verdict.problem import Event, Kind
from kata.verdict.score import Result
from kata.verdict.wording import headline


@dataclass
class Attempt:
    name: str
    file_name: str
    results: list[Result] | None = None  # None after a fault of the grader, which is never a zero
    fault: str = ""
    work_digest: str = ""
    tests_digest: str = ""
    confinement: str = ""  # its name; empty in a score from before they were recorded
    collected: list[Remark] = field(default_factory=list)  # what was noticed while its files were found
    from_notebooks: list[str] = field(default_factory=list)
    absent: list[str] = field(default_factory=list)  # main tasks for which there is no file
    mended: dict[str, list[str]] = field(default_factory=dict)  # by file: digests of the mend and of what it mended
    outdated_mends: list[str] = field(default_factory=list)
    has_files: bool = True  # False for a row of format 1, which kept none

    @property
    def points(self) -> int | None:
        return None if self.results is None else score.total(self.results)[0]

    def remarks(self, course: Course) -> list[Remark]:
        remarks = [flag(f"Nie oceniono z winy narzędzia: {self.fault}")] if self.fault else []
        remarks += self.collected
        if self.mended:
            remarks.append(note(f"Oceniono pliki poprawione przez osobę prowadzącą: {', '.join(self.mended)}."))
        if self.outdated_mends:
            remarks.append(flag(f"Plik studenta zmienił się po poprawce: {', '.join(self.outdated_mends)}."))
        if self.absent:
            remarks.append(note(f"Brak plików: {', '.join(f'{task}.py' for task in self.absent)}."))
        if self.results is not None and self.has_files:
            remarks += _on_results(self.results, self.absent, self.from_notebooks)
        judged = [result.step for result in self.results or []]
        if self.results is not None and any(step not in judged for step in course.steps if not step.extra):
            remarks.append(flag("Kurs ma kroki, których ta ocena nie obejmuje. Oceń pracę ponownie."))
        return remarks

    def to_json(self, course: Course, seed: int) -> str:
        remarks = self.remarks(course)
        more: dict[str, Any] = {
            "praca": self.name,
            "uwagi": [remark.text for remark in remarks],
            "odcisk_pracy": self.work_digest,
            "odcisk_testow": self.tests_digest,
            "piaskownica": self.confinement,
            "zapis": {name: value for name, value in asdict(replace(self, results=None)).items() if name in _KEPT},
        }
        if self.results is None:
            more |= {"punkty": None, "punkty_dodatkowe": None}
        return score.as_json(self.results or [], seed, **more)

    @classmethod
    def from_json(cls, text: bytes, file_name: str, course: Course) -> "Attempt":
        """Raises ValueError, KeyError or TypeError. A step that the course no longer has is dropped."""
        values = migration.upgraded_score(json.loads(text))
        steps = {(step.task, step.name): step for step in course.steps}
        rows = [(steps.get((row["zadanie"], row["krok"])), row) for row in values["kroki"]]
        results = None if values["punkty"] is None else [Result.from_json(step, row) for step, row in rows if step]
        kept = values["zapis"]
        kept["collected"] = [Remark(**remark) for remark in kept["collected"]]
        digests = {"work_digest": values["odcisk_pracy"], "tests_digest": values["odcisk_testow"]}
        return cls(values["praca"], file_name, results, **digests, confinement=values.get("piaskownica", ""), **kept)


_KEPT = ("fault", "collected", "from_notebooks", "absent", "mended", "outdated_mends", "has_files")


def _on_results(results: Sequence[Result], absent: Collection[str], from_notebooks: Collection[str]) -> list[Remark]:
    """Why points are missing, where an ordinary wrong, unwritten or absent step does not explain it."""
    present = [result for result in results if result.step.task not in absent]
    steps_by_reason: dict[str, list[str]] = {}
    for result in present:
        for reason in _reasons(result, result.step.name in from_notebooks):
            steps_by_reason.setdefault(reason, []).append(result.step.name)
    remarks = [flag(f"{_listed(steps)}: {reason}") for reason, steps in steps_by_reason.items()]
    if present and not remarks and not any(result.passed for result in present):
        is_begun = any(result.state == score.FAILED for result in present)
        remarks.append(
            note("Żaden z napisanych kroków nie przechodzi testów." if is_begun else "Zadania są nietknięte.")
        )
    return remarks


def _reasons(result: Result, is_from_notebook: bool) -> Iterator[str]:
    problem = result.problem
    if problem.event is Event.IMPORT_FAILED:
        yield f"moduł {result.step.task} się nie wczytał ({problem.place}: {shorten(problem.exception, 150)})."
    elif result.kind in (Kind.MODULE, Kind.LIMIT, Kind.INTERRUPTED):
        yield headline(problem) or problem.cause
    elif is_from_notebook and result.state == score.FAILED:
        yield "kod z notatnika nie przechodzi testów; mógł zależeć od pominiętych komórek."


def _listed(steps: Sequence[str]) -> str:
    return ", ".join(steps) if len(steps) <= 5 else f"{', '.join(steps[:4])} i dalsze kroki (razem {len(steps)})"
