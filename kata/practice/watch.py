"""`kata sledz`: the public tests' verdict on every save, from a child whose libraries are already loaded."""

import queue
import threading
from collections.abc import Iterator
from pathlib import Path

from kata.course import Course, Fault, Step, Task
from kata.practice.changes import Changes
from kata.practice.screen import Screen
from kata.runner import Job, Runner
from kata.terminal import console
from kata.verdict.score import Result


class Check:
    """One run in the background. Each gets a fresh child, so nothing of earlier code survives."""

    def __init__(self, runner: Runner, job: Job) -> None:
        self.runner = runner
        self._ended: queue.SimpleQueue[Result | Fault] = queue.SimpleQueue()
        threading.Thread(target=self._run, args=[job], daemon=True).start()

    def _run(self, job: Job) -> None:
        try:
            with self.runner:
                for result in self.runner.run(job):
                    self._ended.put(result)
        except Fault as fault:
            self._ended.put(fault)

    def new_results(self) -> Iterator[Result]:
        while not self._ended.empty():
            if isinstance(ended := self._ended.get(), Fault):
                raise ended
            yield ended


class Watcher:
    def __init__(self, course: Course, folder: Path, data: Path | None) -> None:
        self._course, self._folder, self._data = course, folder, data
        self._changes = Changes(folder)
        self._sources = self._changes.sources()
        self._known: dict[Step, Result] = {}
        self._saved: Task | None = None
        self._check: Check | None = Check(Runner(course), self._job())
        self._spare = Runner(course)

    def close(self) -> None:
        self._stop_check()
        self._spare.close()

    def poll(self) -> bool:
        """Waits a moment, and says whether there is anything new to show."""
        self._changes.wait()
        saved = self._changes.saved()
        if not self._folder.is_dir():
            return self._pause()
        if saved or not self._check:
            self._notice(self._changes.modules(saved))
            return True
        results = {result.step: result for result in self._check.new_results()}
        self._known |= results
        return bool(results)

    def _pause(self) -> bool:
        was_running = self._check is not None
        self._stop_check()
        self._known = {}
        return was_running

    def _notice(self, touched: set[str]) -> None:
        """The contents decide what is stale. A run in progress starts again, as it may have met a half-written file."""
        before, self._sources = self._sources, self._changes.sources()
        changed = {name for name in before | self._sources if before.get(name) != self._sources.get(name)}
        self._saved = next((task for task in self._course.tasks if task.name in (changed or touched)), self._saved)
        stale = _with_importers(changed, self._sources)
        self._known = {step: result for step, result in self._known.items() if step.task not in stale}
        job = self._job()
        if not self._check or (touched and job.steps):
            self._stop_check()
            self._check, self._spare = Check(self._spare, job), Runner(self._course)

    def _stop_check(self) -> None:
        if self._check:
            self._check.runner.close()
        self._check = None

    def screen(self) -> Screen:
        return Screen(self._course, self._folder, self._known, self._saved)

    def _job(self) -> Job:
        in_order = dict.fromkeys([*(self._saved.steps if self._saved else ()), *self._course.steps])
        steps = [step for step in in_order if step not in self._known]
        return Job(self._folder, steps, data=self._data, tests=["jawne"])


def watch(course: Course, folder: Path, data: Path | None) -> None:
    watcher, shown = Watcher(course, folder, data), None
    try:
        while True:
            if (watcher.poll() or not shown) and (text := watcher.screen().text(console.width)) != shown:
                with console:  # one write, so the screen does not flicker
                    console.clear()
                    console.print(shown := text, soft_wrap=True)  # a line to paste stays whole
    finally:
        watcher.close()


def _with_importers(names: set[str], sources: dict[str, bytes]) -> set[str]:
    importers = {module for module, source in sources.items() if any(name.encode() in source for name in names)}
    return names if importers <= names else _with_importers(names | importers, sources)
