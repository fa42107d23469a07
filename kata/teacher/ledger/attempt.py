"""One version of a submission: where it came from, its files, and its verdict."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any, Self

from kata.common.text import shorten
from kata.course import Course
from kata.teacher.collecting.remarks import Remark, flag, note
from kata.teacher.files.folders import code_among
from kata.teacher.ledger.journal import Digests
from kata.teacher.versions.timeline import Stamp
from kata.verdict import score
from kata.verdict.problem import Event, Kind
from kata.verdict.score import Result
from kata.verdict.wording import headline


@dataclass(frozen=True)
class Attempt:
    """The journal stores these fields by name, so renaming one takes a migration."""

    name: str  # of the work
    file_name: str
    number: int = 1
    seed: int = 0
    origin: str = ""  # its full path. This and the next three are empty in an attempt that is older than the journal.
    lab_group: str = ""  # the folder that held it, or else the download
    arrived: str = ""
    source_digest: str = ""  # of all that was handed in, whether it was taken or not

    files: Digests = field(default_factory=dict)  # as they lie in `zadania/`, before any mend
    documents: Digests = field(default_factory=dict)
    collected: list[Remark] = field(default_factory=list)  # what was noticed while those were found
    from_notebooks: list[str] = field(default_factory=list)
    written: list[str] = field(default_factory=list)  # steps' names and questions' headings
    read_by: str = ""  # a digest of the reader that found them, and of what it looked for
    is_unread: bool = False  # our reader broke on it
    has_files: bool = True  # False for a row of format 1, which kept none
    old_page: str = ""  # the digest of such a row's page, which alone holds its answers

    turn: int = 0  # its place in the order of handing in, where that is not its number
    stamp: Stamp | None = None  # of a commit
    doubts: list[str] = field(default_factory=list)  # about its repository, as that was last read

    mends: Digests = field(default_factory=dict)
    outdated_mends: list[str] = field(default_factory=list)

    results: list[Result] | None = None  # None until it is graded, and after a fault of the grader: never a zero
    fault: str = ""
    tests_digest: str = ""
    confinement: str = ""

    @property
    def order(self) -> int:
        return self.turn or self.number

    @property
    def hours_late(self) -> int:
        return self.stamp.hours_late if self.stamp else 0

    @property
    def mended_files(self) -> Digests:
        return self.files | self.mends

    @property
    def code(self) -> Digests:
        """What is graded."""
        return code_among(self.mended_files)

    @property
    def can_be_graded(self) -> bool:
        return self.has_files and (bool(self.mends) or not self.is_unread)

    @cached_property
    def points(self) -> int | None:
        return None if self.results is None else score.total(self.results)[0]

    @cached_property
    def extra_points(self) -> int:
        return score.total(self.results or [], extra=True)[0]

    def without_verdict(self) -> Self:
        return replace(self, results=None, fault="", tests_digest="", confinement="")

    def absent(self, course: Course) -> list[str]:
        """The main tasks for which there is no file."""
        tasks = [task.name for task in course.tasks if not task.extra and self.can_be_graded]
        return [task for task in tasks if f"{task}.py" not in self.files and f"{task}.py" not in self.mends]

    def remarks(self, course: Course) -> list[Remark]:
        remarks = [flag(f"Nie oceniono z winy narzędzia: {self.fault}")] if self.fault else []
        if self.results is None and self.can_be_graded and not self.fault:
            remarks.append(flag("Ta wersja pracy nie jest jeszcze oceniona. Oceni ją polecenie kata ocen."))
        remarks += [*self.collected, *map(flag, self.doubts)]
        if self.mends:
            remarks.append(note(f"Oceniono pliki poprawione przez osobę prowadzącą: {', '.join(self.mends)}."))
        if self.outdated_mends:
            remarks.append(flag(f"Plik studenta zmienił się po poprawce: {', '.join(self.outdated_mends)}."))
        if absent := self.absent(course):
            remarks.append(note(f"Brak plików: {', '.join(f'{task}.py' for task in absent)}."))
        if self.results is not None and self.has_files:
            remarks += _on_results(self.results, absent, self.from_notebooks)
        judged = {result.step.id for result in self.results or []}
        if self.results is not None and any(step.id not in judged for step in course.steps if not step.extra):
            remarks.append(flag("Kurs ma kroki, których ta ocena nie obejmuje. Oceń pracę ponownie."))
        return remarks

    def to_entry(self) -> dict[str, Any]:
        results = None if self.results is None else list(map(_row, self.results))
        return asdict(replace(self, results=None)) | {"results": results}

    @classmethod
    def from_entry(cls, entry: dict[str, Any], course: Course) -> Self:
        results = None if entry["results"] is None else results_in(entry["results"], course)
        stamp = Stamp(**entry["stamp"]) if entry.get("stamp") else None
        collected = [Remark(**each) for each in entry["collected"]]
        return replace(cls(**entry), results=results, collected=collected, stamp=stamp)


def results_in(rows: Iterable[dict[str, Any]], course: Course) -> list[Result]:
    """A step that the course no longer has is dropped."""
    steps = {(step.task, step.name): step for step in course.steps}
    return [Result.from_json(step, row) for row in rows if (step := steps.get((row["zadanie"], row["krok"])))]


def _row(result: Result) -> dict[str, Any]:
    """A failure of format 1 has words but no kind, and a score would leave its details out."""
    return result.to_json() | ({"szczegoly": result.problem.to_json()} if result.problem.note else {})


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
            note("Żaden z napisanych kroków nie przechodzi testów." if is_begun else "Żaden krok nie jest napisany.")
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
