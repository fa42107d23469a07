"""Which of a student's steps are still untouched stubs."""

from pathlib import Path

from kata.common.python import is_stub
from kata.course import Course, Step, Task
from kata.course.signatures import functions_in


def stub_lines(path: Path) -> dict[str, int]:
    """For each function that only raises NotImplementedError, the line that raises."""
    return {name: node.body[-1].lineno for name, node in functions_in(path).items() if is_stub(node)}


def unwritten_steps(task: Task, folder: Path) -> list[Step]:
    path = folder / f"{task.name}.py"
    stubs = stub_lines(path)
    return [step for step in task.steps if step.name in stubs or not path.is_file()]


def begun_tasks(course: Course, folder: Path) -> list[Task]:
    """The main tasks, and those extras in which the student has written something."""
    return [task for task in course.tasks if not task.extra or len(unwritten_steps(task, folder)) < len(task.steps)]
