"""`kata sledz`: the public tests' verdict on every save, from a child whose libraries are already loaded."""

import queue
import threading
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import watchfiles
from rich.console import Console
from rich.text import Text

from kata import answers, score
from kata.course import Course, Fault, Step, Task
from kata.runner import Job, Runner
from kata.score import Result
from kata.text import wrap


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


def watch(course: Course, folder: Path, data: Path, console: Console) -> None:
    known: dict[Step, Result] = {}
    sources = _read_sources(folder)
    saved: Task | None = None
    check, spare = Check(Runner(course), Job(folder, course.steps, data=data, tests=["jawne"])), Runner(course)
    shown = None
    try:
        for events in watchfiles.watch(folder, step=10, debounce=200, rust_timeout=20, yield_on_timeout=True):
            results = list(check.new_results())
            if shown and not events and not results:
                continue
            # The files' contents decide, not the events, which may be late, doubled or about a temporary file.
            before, sources = sources, _read_sources(folder)
            changed = {name for name in before | sources if before.get(name) != sources.get(name)}
            known |= {result.step: result for result in results}
            touched = changed or {Path(path).stem for _, path in events}
            saved = next((task for task in course.tasks if task.name in touched), saved)
            if changed:
                check.runner.close()
                stale = _with_importers(changed, sources)
                known = {step: result for step, result in known.items() if step.task not in stale}
                steps = [step for step in (*(saved.steps if saved else ()), *course.steps) if step not in known]
                job = Job(folder, list(dict.fromkeys(steps)), data=data, tests=["jawne"])
                check, spare = Check(spare, job), Runner(course)
            if (screen := _screen(course, folder, known, saved, console.width)) != shown:
                with console:  # one write, so the screen does not flicker
                    console.clear()
                    console.print(shown := screen)
    finally:
        check.runner.close()
        spare.close()


def _read_sources(folder: Path) -> dict[str, bytes]:
    sources = {}
    for path in folder.glob("[!.]*.py"):
        with suppress(OSError):  # an editor is just replacing it
            sources[path.stem] = path.read_bytes()
    return sources


def _with_importers(names: set[str], sources: dict[str, bytes]) -> set[str]:
    importers = {module for module, source in sources.items() if any(name.encode() in source for name in names)}
    return names if importers <= names else _with_importers(names | importers, sources)


def _screen(course: Course, folder: Path, known: dict[Step, Result], saved: Task | None, width: int) -> Text:
    order = [*(saved.steps if saved else ()), *course.steps]
    todo = next((step for step in order if step not in known or not known[step].passed), None)
    task = saved or course.task((todo or course.steps[0]).task)
    results = [known[step] for step in task.steps if step in known]
    lines: list[Text | str] = []
    if failure := next((result for result in results if result.state == score.FAILED), None):
        lines += [Text(f"{task.name}: {failure.step.name}", "bold red"), wrap(failure.message, width), ""]
    lines += [Text(task.heading, "bold"), *(Text(*line) for line in score.table_lines(results))]
    lines += [Text(f"{task.name}  {step.name}: sprawdzam...", "yellow") for step in task.steps if step not in known][:1]

    progress = []
    for each in course.tasks:
        passed = sum(known[step].passed for step in each.steps if step in known)
        number = passed if all(step in known for step in each.steps) else "?"
        progress.append(Text(f"{each.name}:{number}/{len(each.steps)}", "green" if passed == len(each.steps) else ""))
    lines += ["", Text("  ").join(progress)]
    if len(known) == len(course.steps):
        total = score.total_in_words(list(known.values()))
        lines.append(Text(f"{total} {answers.progress_line(course, folder)}", "bold"))
    if todo in known:
        lines.append(f"Następny krok: {todo.name} ({known[todo].place or todo.task})")
        lines.append(f"Podpowiedź:    kata podpowiedz {todo.task} {todo.name}")
    elif not todo:
        lines.append("Wszystkie kroki zaliczone. Dalej: kata pokaz")
    lines.append(Text(f"Zapisz plik w {folder.name}/, a sprawdzę go testami jawnymi. Ctrl+C kończy.", "dim"))
    return Text("\n").join(Text(line) if isinstance(line, str) else line for line in lines)
