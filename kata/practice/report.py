"""`kata pokaz`: tests each step, runs those that pass on the whole table, and writes one page."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import joblib

from kata import pages
from kata.answers.reading import read_answers
from kata.course import Course, Task
from kata.course.table import Table
from kata.runner import Job, Runner
from kata.runner.pool import Pool, progress_bar, result_of
from kata.score import Result
from kata.text import count

_MOST_PROCESSES = 3  # each takes up to 400 MB, and the longest task bounds the time anyway
_ROWS_PER_LIMIT = 10_000


@dataclass
class TaskReport:
    results: list[Result]
    views: list[Result] = field(default_factory=list)


def make_report(course: Course, tasks: Sequence[Task], folder: Path, table: Table) -> str:
    course = replace(course, view_seconds=course.view_seconds * max(1, math.ceil(table.rows / _ROWS_PER_LIMIT)))
    jobs = [Job(folder, task.steps, data=table.path) for task in tasks]
    with (
        progress_bar("Liczę wyniki", sum(len(job.steps) for job in jobs)) as advance,
        Pool(min(joblib.cpu_count(), _MOST_PROCESSES)) as pool,
    ):
        futures = [pool.submit(lambda job: _work_on(job, pool.own_runner(course), advance), job) for job in jobs]
        reports = [result_of(future) for future in futures]
    return pages.render(
        "report.html",
        course=course,
        subject="wyniki",
        notes=_notes(course, table),
        results=[result for report in reports for result in report.results],
        views={view.step: view for report in reports for view in report.views},
        answers=read_answers(course, folder),
    )


def _work_on(job: Job, runner: Runner, advance: Callable[[], None]) -> TaskReport:
    report = TaskReport(list(runner.run(job)))
    passed = [result.step for result in report.results if result.passed]
    failed = [result.step.id for result in report.results if not result.passed]
    for _ in failed:
        advance()
    for view in runner.run(replace(job, steps=passed, views=True, failed=failed)):
        report.views.append(view)
        advance()
    return report


def _notes(course: Course, table: Table) -> list[str]:
    notes = []
    if table.path and table.rows:
        notes.append(f"Dane: {table.path.name}, {count(table.rows, 'wiersz', 'wiersze', 'wierszy')}.")
    if note := getattr(course.topic_module("views"), "NOTE", ""):
        notes.append(note)
    return notes
