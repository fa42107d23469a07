"""`kata pokaz`: tests each step, runs those that pass on the whole table, and writes one page."""

import threading
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import joblib
from rich.console import Console

from kata import pages
from kata.answers import read_answers
from kata.course import Course, Step, Task
from kata.parallel import Pool, progress_bar, result_of
from kata.runner import Job
from kata.score import Result

_MOST_PROCESSES = 3  # each takes up to 400 MB, and the longest task bounds the time anyway


def make_report(
    course: Course, tasks: Sequence[Task], folder: Path, data: Path, notes: Sequence[str], console: Console
) -> str:
    views: dict[Step, Result] = {}
    own = threading.local()

    def work_on(task: Task) -> list[Result]:
        if not hasattr(own, "runner"):
            own.runner = pool.runner(course)
        job = Job(folder, task.steps, data=data)
        results = list(own.runner.run(job))
        failed = [result.step.id for result in results if not result.passed]
        for _ in failed:
            advance()
        passed = [result.step for result in results if result.passed]
        for view in own.runner.run(replace(job, steps=passed, views=True, failed=failed)):
            views[view.step] = view
            advance()
        return results

    with (
        progress_bar(console, "Liczę na całej tabeli", sum(len(task.steps) for task in tasks)) as advance,
        Pool(min(joblib.cpu_count(), _MOST_PROCESSES)) as pool,
    ):
        futures = [pool.submit(work_on, task) for task in tasks]
        results = [result for future in futures for result in result_of(future)]
    answers = read_answers(course, folder)
    return pages.render(
        "report.html", course=course, subject="wyniki", notes=notes, results=results, views=views, answers=answers
    )
