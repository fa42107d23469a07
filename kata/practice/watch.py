"""`kata sledz`: the public tests' verdict on every save, from a child whose libraries are already loaded."""

import queue
import threading
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import watchfiles

from kata.course import Course, Fault, Step, Task
from kata.practice.screen import Screen
from kata.runner import Job, Runner
from kata.score import Result
from kata.terminal import console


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
        self._sources = _read_sources(folder)
        self._known: dict[Step, Result] = {}
        self._saved: Task | None = None
        self._check = Check(Runner(course), self._job())
        self._spare = Runner(course)

    def close(self) -> None:
        self._check.runner.close()
        self._spare.close()

    def take_results(self) -> bool:
        results = {result.step: result for result in self._check.new_results()}
        self._known |= results
        return bool(results)

    def notice(self, touched: set[str]) -> None:
        """The files' contents decide, not the events, which may be late, doubled or about a temporary file."""
        before, self._sources = self._sources, _read_sources(self._folder)
        changed = {name for name in before | self._sources if before.get(name) != self._sources.get(name)}
        self._saved = next((task for task in self._course.tasks if task.name in (changed or touched)), self._saved)
        if changed:
            stale = _with_importers(changed, self._sources)
            self._known = {step: result for step, result in self._known.items() if step.task not in stale}
            self._check.runner.close()
            self._check, self._spare = Check(self._spare, self._job()), Runner(self._course)

    def screen(self) -> Screen:
        return Screen(self._course, self._folder, self._known, self._saved)

    def _job(self) -> Job:
        in_order = dict.fromkeys([*(self._saved.steps if self._saved else ()), *self._course.steps])
        steps = [step for step in in_order if step not in self._known]
        return Job(self._folder, steps, data=self._data, tests=["jawne"])


def watch(course: Course, folder: Path, data: Path | None) -> None:
    watcher, shown = Watcher(course, folder, data), None
    try:
        for events in watchfiles.watch(folder, step=10, debounce=200, rust_timeout=20, yield_on_timeout=True):
            if not watcher.take_results() and not events and shown:
                continue
            watcher.notice({Path(path).stem for _, path in events})
            if (text := watcher.screen().text(console.width)) != shown:
                with console:  # one write, so the screen does not flicker
                    console.clear()
                    console.print(shown := text)
    finally:
        watcher.close()


def _read_sources(folder: Path) -> dict[str, bytes]:
    sources = {}
    for path in folder.glob("[!.]*.py"):
        with suppress(OSError):  # an editor is just replacing it
            sources[path.stem] = path.read_bytes()
    return sources


def _with_importers(names: set[str], sources: dict[str, bytes]) -> set[str]:
    importers = {module for module, source in sources.items() if any(name.encode() in source for name in names)}
    return names if importers <= names else _with_importers(names | importers, sources)
