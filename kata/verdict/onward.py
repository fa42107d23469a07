"""Where a student goes after a run: to a green task's results and question, and then to the next work."""

from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

from kata.course import Course, Step, Task
from kata.sources.stubs import unwritten_steps
from kata.verdict.score import Result


def is_green(task: Task, results: Mapping[Step, Result]) -> bool:
    return all(step in results and results[step].passed for step in task.steps)


def after_a_green(task: Task, course: Course, sheet: str) -> Iterator[str]:
    yield f"Wyniki:        kata pokaz {task.name}"
    for question in course.questions:
        if question.task == task.name:
            yield f"Pytanie:       {question.text} ({sheet}, „{question.heading}”)"


def next_task(course: Course, folder: Path, passed: Collection[Step]) -> Task | None:
    """The first with an unwritten or unchecked step, among the main tasks and those that the run has touched.

    A run says nothing of an earlier task that is written, so that one is taken for done.
    """
    touched = [task for task in course.tasks if set(task.steps) & set(passed)]
    for task in course.tasks:
        is_ahead = not task.extra and course.tasks.index(task) > course.tasks.index(touched[-1])
        is_unwritten = not task.extra and unwritten_steps(task, folder)
        if (is_ahead or is_unwritten or task in touched) and not set(task.steps) <= set(passed):
            return task
    return None
