"""Runs the topic's views. `views/<task>.py` has a function for each step, named after it.

A view takes the scene, and yields sentences, blocks and `ForQuestion`s.
The topic's own `scene.Scene` may add to the one here.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from markupsafe import Markup

from kata import pages
from kata.calling.exceptions import summary
from kata.calling.failure import Failure
from kata.calling.work import Work
from kata.common.text import plain
from kata.course import Course, Step
from kata.pages import evidence
from kata.verdict.problem import Kind, Problem
from kata.verdict.score import FAILED, PASSED, Result
from kata.verdict.wording import describe


@dataclass(frozen=True)
class ForQuestion:
    """Sentences and blocks to stand beside the question with this heading. A generator runs only if it is asked."""

    heading: str
    parts: Iterable[str]


View = Iterator[str | ForQuestion]


class Waits(Exception):
    """A view needs the result of a step that has none."""


class Scene:
    def __init__(self, work: Work, data: str | None, failed: Sequence[str]) -> None:
        self._work, self.failed = work, list(failed)

    def call(self, name: str, *arguments: Any) -> Any:
        """What the student's function of that name returns."""
        step = next((step for step in self._work.course.steps if step.name == name), None)
        if step is None or step.id in self.failed:
            raise Waits(name)
        return self._work.call(step, *arguments)


def show_steps(
    course: Course, folder: Path, data: str | None, steps: Sequence[Step], failed: Sequence[str]
) -> Iterator[Result]:
    work = Work(course, folder)
    scene = getattr(course.topic_module("scene"), "Scene", Scene)(work, data, failed)
    try:
        for step in steps:
            work.begin_step(step)
            view = getattr(course.topic_module(f"views.{step.task}"), step.name, None)
            result = _show(course, scene, step, view)
            if not result.passed:
                scene.failed.append(step.id)
            yield result
    finally:
        work.close()


def _show(course: Course, scene: Scene, step: Step, view: Callable[[Scene], View] | None) -> Result:
    try:
        parts = list(view(scene)) if view else []
    except Waits as other:
        parts = [f"Ten krok pokaże swój wynik, gdy zadziała {other}."]
        parts += [ForQuestion(heading, [_later(step, other)]) for heading in evidence.promised_by(step, course)]
    except (Failure, Exception) as error:
        return Result(step, FAILED, _problem(error))
    own = _html(part for part in parts if not isinstance(part, ForQuestion))
    beside = {question.heading: "" for question in course.questions}
    for part in parts:
        if isinstance(part, ForQuestion) and part.heading in beside:
            beside[part.heading] += str(_evidence(step, part.parts))
    return Result(step, PASSED, view=own, evidence=beside)


def _evidence(step: Step, parts: Iterable[str]) -> str:
    """Its failure is shown beside the question, and takes nothing from the step's own view."""
    try:
        return _html(parts)
    except Waits as other:
        return _html([_later(step, other)])
    except (Failure, Exception) as error:
        return pages.block("listing", describe(_problem(error)), "Nie udało się przygotować materiału do tego pytania.")


def _later(step: Step, other: Waits) -> str:
    return f"Materiał z kroku {step.name} pojawi się, gdy zadziała {other}."


def _problem(error: BaseException) -> Problem:
    if isinstance(error, Failure):
        return error.described(in_full=True)
    # On the whole table a function may return what it did not in the tests.
    return Problem(Kind.RESULT, note="Nie da się pokazać wyniku.", exception=summary(error))


def _html(parts: Iterable[str]) -> str:
    return "".join(part if isinstance(part, Markup) else pages.block("sentence", plain(part)) for part in parts)
