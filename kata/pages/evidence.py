"""Moves the blocks that a step's view addresses to a question from the step's place to the question's.

A view crosses from the child as one text, so a comment marks where each question's part begins. A student cannot write
one: all that they return is escaped.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from markupsafe import Markup, escape

from kata.course import Course, Question, Step
from kata.verdict.score import Result

_MARK = re.compile(r"<!--question:(.*?)-->")


@dataclass(frozen=True)
class Source:
    """What one step gives to a question."""

    step: Step
    is_in_report: bool
    works: bool
    blocks: Markup  # empty where the step's own place holds the evidence


def addressed(heading: str, blocks: str) -> str:
    return f"<!--question:{escape(heading)}-->{blocks}"


def own_part(view: Result) -> Result:
    return replace(view, view=_MARK.split(view.view)[0])


def promised_by(step: Step, course: Course) -> list[str]:
    """The headings of the questions to which the topic's `views.EVIDENCE` says that this step brings something."""
    promised = getattr(course.topic_module("views"), "EVIDENCE", {})
    return [heading for heading, names in promised.items() if step.name in names]


def by_question(course: Course, results: Sequence[Result], views: Sequence[Result]) -> dict[Question, list[Source]]:
    promised = {step: promised_by(step, course) for step in course.steps}
    tested = {result.step for result in results}
    parts = {view.step: _parts(view) for view in views if view.passed}

    def sources(question: Question) -> list[Source]:
        blocks = {step: part.get(escape(question.heading), "") for step, part in parts.items()}
        steps = [step for step in course.steps if blocks.get(step) or question.heading in promised[step]]
        return [Source(step, step in tested, step in parts, Markup(blocks.get(step, ""))) for step in steps]

    return {question: sources(question) for question in course.questions}


def _parts(view: Result) -> dict[str, str]:
    _, *pieces = _MARK.split(view.view)
    parts: dict[str, str] = {}
    for heading, blocks in zip(pieces[::2], pieces[1::2], strict=True):
        parts[heading] = parts.get(heading, "") + blocks
    return parts
