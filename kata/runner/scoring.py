"""A run that gives points: its seed, its memory and its steps."""

import secrets
from pathlib import Path

from kata.course import Course
from kata.runner import Job, Runner
from kata.sources.stubs import begun_tasks
from kata.verdict.score import Result

MEMORY_BYTES = 2_000_000_000
MEMORY_LIMIT = {"KATA_MEMORY_LIMIT": str(MEMORY_BYTES)}  # the worker applies it


def draw_seed() -> int:
    return secrets.randbelow(10**9)


def grade_folder(runner: Runner, course: Course, folder: Path, seed: int) -> list[Result]:
    """All the main steps, and those of the extras that were begun."""
    job = Job(folder, [step for task in begun_tasks(course, folder) for step in task.steps], seed)
    return list(runner.run(job, course.submission_seconds))
