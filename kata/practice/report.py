"""`kata pokaz`: tests each step, runs those that pass on the whole table, and writes one page."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import joblib

from kata import pages
from kata.answers.reading import sheet_in
from kata.common.text import count
from kata.course import Course, Task
from kata.course.table import Table, with_time_for
from kata.pages import evidence
from kata.practice.cache import Entry, TaskReport
from kata.runner import Job, Runner
from kata.runner.pool import Pool, result_of
from kata.terminal.progress import progress_bar

_MOST_PROCESSES = 3  # each takes up to 400 MB, and the longest task bounds the time anyway


def tasks_on(page: Path, course: Course) -> list[Task]:
    """Those that an earlier report shows, by its anchors."""
    content = page.read_bytes() if page.is_file() else b""
    return [task for task in course.tasks if f'<section id="{task.name}">'.encode() in content]


def make_report(course: Course, wanted: Collection[Task], folder: Path, table: Table) -> str:
    tasks = [task for task in course.tasks if task in wanted]
    course = with_time_for(table, course)
    entries = {task: Entry(course, task, folder, table.path) for task in tasks}
    reports = {task: report for task, entry in entries.items() if (report := entry.load())}
    if changed := {task: entry for task, entry in entries.items() if task not in reports}:
        reports |= _run(course, changed, folder, table)
    results = [result for task in tasks for result in reports[task].results]
    views = [view for task in tasks for view in reports[task].views]
    return pages.render(
        "practice.html",
        course=course,
        subject="wyniki",
        notes=_notes(course, table),
        tasks=tasks,
        results=results,
        views={view.step: view for view in views},
        evidence=evidence.by_question(course, results, views),
        sheet=sheet_in(course, folder),
        script=pages.script("viewer.js"),
    )


def _run(course: Course, entries: Mapping[Task, Entry], folder: Path, table: Table) -> dict[Task, TaskReport]:
    with (
        progress_bar("Liczę wyniki", sum(len(task.steps) for task in entries)) as advance,
        Pool(min(joblib.cpu_count(), _MOST_PROCESSES)) as pool,
    ):

        def run_and_keep(task: Task) -> TaskReport:
            report = _work_on(Job(folder, task.steps, data=table.path), pool.own_runner(course), advance)
            entries[task].save(report)
            return report

        futures = {task: pool.submit(run_and_keep, task) for task in _longest_first(course, list(entries))}
        return {task: result_of(future) for task, future in futures.items()}


def _longest_first(course: Course, tasks: Sequence[Task]) -> list[Task]:
    """A long task that starts last would leave the other cores idle."""
    places = {name: place for place, name in enumerate(_setting(course, "LONGEST_FIRST", ()))}
    return sorted(tasks, key=lambda task: places.get(task.name, len(places)))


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
    if note := _setting(course, "NOTE", ""):
        notes.append(note)
    return notes


def _setting(course: Course, name: str, default: Any) -> Any:
    return getattr(course.topic_module("views"), name, default)
