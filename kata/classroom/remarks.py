"""What the teacher is told about a row, and why it may need a person's look."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from kata.common.text import plain, shorten
from kata.verdict import score
from kata.verdict.problem import Event, Kind
from kata.verdict.score import Result
from kata.verdict.wording import headline


@dataclass(frozen=True)
class Remark:
    text: str
    flags: bool = False  # a person must look before the row gets a grade


def flag(text: str) -> Remark:
    return Remark(plain(text), flags=True)


def note(text: str) -> Remark:
    return Remark(plain(text))


def on_results(results: Sequence[Result], absent: Collection[str], from_notebooks: Collection[str]) -> list[Remark]:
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
        yield headline(problem).partition(". ")[0].rstrip(".") + "." if problem.event else problem.cause
    elif is_from_notebook and result.state == score.FAILED:
        yield "kod z notatnika nie przechodzi testów; mógł zależeć od pominiętych komórek."


def _listed(steps: Sequence[str]) -> str:
    return ", ".join(steps) if len(steps) <= 5 else f"{', '.join(steps[:4])} i dalsze kroki (razem {len(steps)})"
