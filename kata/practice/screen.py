"""What `kata sledz` shows: the saved task's first failure, its steps, the progress, and what to do next."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from rich.text import Text

from kata import answers
from kata.common.text import plain
from kata.course import Course, Step, Task
from kata.verdict import onward, score
from kata.verdict.score import Result
from kata.verdict.wording import describe


@dataclass(frozen=True)
class Screen:
    course: Course
    folder: Path
    known: Mapping[Step, Result]
    saved: Task | None

    def text(self, width: int) -> Text:
        if not self.folder.is_dir():
            return Text(plain(f"Nie ma katalogu {self.folder}. Sprawdzę go, gdy wróci. Ctrl+C kończy."), "yellow")
        lines = [*self._task_lines(width), Text(), self._progress(), *self._closing_lines()]
        return Text("\n").join(lines)

    @property
    def _todo(self) -> Step | None:
        in_order = [*(self.saved.steps if self.saved else ()), *self.course.steps]
        return next((step for step in in_order if step not in self.known or not self.known[step].passed), None)

    def _task_lines(self, width: int) -> Iterator[Text]:
        task = self.saved or self.course.task((self._todo or self.course.steps[0]).task)
        results = [self.known[step] for step in task.steps if step in self.known]
        if failure := next((result for result in results if result.state == score.FAILED), None):
            yield Text(f"{task.name}: {failure.step.name}", "bold red")
            yield Text(describe(failure.problem, width) + "\n")
        yield Text(task.heading, "bold")
        yield from (Text(line, colour) for line, colour in score.table_lines(results))
        yield from (
            Text(plain(result.problem.advice), "yellow")
            for result in results
            if result.state == score.UNTOUCHED and result.problem.advice
        )
        if waiting := next((step for step in task.steps if step not in self.known), None):
            yield Text(f"{task.name}  {waiting.name}: sprawdzam...", "yellow")

    def _progress(self) -> Text:
        parts = []
        for task in self.course.tasks:
            passed = sum(self.known[step].passed for step in task.steps if step in self.known)
            number = passed if all(step in self.known for step in task.steps) else "?"
            parts.append(Text(f"{task.name}:{number}/{len(task.steps)}", "green" if passed == len(task.steps) else ""))
        return Text("  ").join(parts)

    def _closing_lines(self) -> Iterator[Text]:
        if len(self.known) == len(self.course.steps):
            total = score.total_in_words(list(self.known.values()))
            yield Text(f"{total} {answers.progress_line(self.course, self.folder)}", "bold")
        if self.saved and onward.is_green(self.saved, self.known):
            pointers = onward.after_a_green(self.saved, self.course, answers.place(self.folder))
            yield from (Text(plain(line)) for line in pointers)
        todo = self._todo
        if not todo:
            yield Text("Wszystkie kroki zaliczone. Dalej: kata pokaz")
        elif todo in self.known:
            yield Text(f"Następny krok: {todo.name} ({self.known[todo].place or todo.task})")
            yield Text(f"Podpowiedź:    kata podpowiedz {todo.task} {todo.name}")
        yield Text(f"Zapisz plik w {self.folder.name}/, a sprawdzę go testami jawnymi. Ctrl+C kończy.", "dim")
