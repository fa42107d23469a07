"""`kata przepytaj`: questions with fresh numbers, in the terminal or on paper. The topic's `drill.KINDS` makes them."""

from collections.abc import Sequence

from kata.course import BadInput, Course, Task
from kata.practice.drill.question import Kind


def kinds_by_task(course: Course, named: Sequence[Task]) -> list[list[Kind]]:
    """Of the named tasks, or else of all that have any."""
    offered: list[Kind] = getattr(course.topic_module("drill"), "KINDS", [])
    kinds = {task: own for task in course.tasks if (own := [kind for kind in offered if kind.task == task.name])}
    if not kinds:
        raise BadInput("To ćwiczenie nie ma pytań do przepytania.")
    if lacking := [task.name for task in named if task not in kinds]:
        raise BadInput(f"Nie ma pytań do: {', '.join(lacking)}. Są do: {', '.join(task.name for task in kinds)}.")
    return [kinds[task] for task in named or kinds]
