"""Runs the topic's views. `views/<task>.py` has a function for each step, named after it.

A view takes the scene, and yields sentences and blocks. The topic's own `scene.Scene` may add to the one here.
"""

import inspect
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from markupsafe import Markup

from kata import pages
from kata.checks.work import Work
from kata.course import Course, Step
from kata.explain import Call, Failure
from kata.explain.exceptions import summary
from kata.problem import Kind, Problem
from kata.score import FAILED, PASSED, Result
from kata.text import plain

View = Iterator[str]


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
        function = self._work.function(step)
        named = dict(zip(inspect.signature(function).parameters, arguments, strict=False))
        with self._work.running(Call(name, named)):
            return function(*arguments)


def show_steps(
    course: Course, folder: Path, data: str | None, steps: Sequence[Step], failed: Sequence[str]
) -> Iterator[Result]:
    work = Work(course, folder)
    scene = getattr(course.topic_module("scene"), "Scene", Scene)(work, data, failed)
    try:
        for step in steps:
            work.begin_step(step)
            result = _show(scene, step, getattr(course.topic_module(f"views.{step.task}"), step.name, None))
            if not result.passed:
                scene.failed.append(step.id)
            yield result
    finally:
        work.close()


def _show(scene: Scene, step: Step, view: Callable[[Scene], View] | None) -> Result:
    try:
        parts = list(view(scene)) if view else []
    except Waits as other:
        parts = [f"Ten krok pokaże swój wynik, gdy zadziała {other}."]
    except Failure as failure:
        return Result(step, FAILED, failure.described())
    except Exception as error:  # on the whole table a function may return what it did not in the tests
        problem = Problem(Kind.RESULT, note="Nie da się pokazać wyniku.")
        return Result(step, FAILED, replace(problem, exception=summary(error)))
    blocks = (part if isinstance(part, Markup) else pages.block("sentence", plain(part)) for part in parts)
    return Result(step, PASSED, view="".join(blocks))
