"""Gathers beside each question what the steps' views have made for it."""

from collections.abc import Sequence
from dataclasses import dataclass

from markupsafe import Markup

from kata.course import Course, Question, Step
from kata.verdict.score import Result


@dataclass(frozen=True)
class Source:
    """What one step gives to a question."""

    step: Step
    is_in_report: bool
    works: bool
    blocks: Markup  # empty where the step's own place holds the evidence


def promised_by(step: Step, course: Course) -> list[str]:
    """The headings of the questions to which the topic's `views.EVIDENCE` says that this step brings something."""
    promised = getattr(course.topic_module("views"), "EVIDENCE", {})
    return [heading for heading, names in promised.items() if step.name in names]


def by_question(course: Course, results: Sequence[Result], views: Sequence[Result]) -> dict[Question, list[Source]]:
    promised = {step: promised_by(step, course) for step in course.steps}
    tested = {result.step for result in results}
    parts = {view.step: view.evidence for view in views if view.passed}

    def sources(question: Question) -> list[Source]:
        blocks = {step: part.get(question.heading, "") for step, part in parts.items()}
        steps = [step for step in course.steps if blocks.get(step) or question.heading in promised[step]]
        return [Source(step, step in tested, step in parts, Markup(blocks.get(step, ""))) for step in steps]

    return {question: sources(question) for question in course.questions}
