"""Finds each task's code by the functions that it defines, and lays it out as `zadania/`. None of it runs here."""

import ast
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from kata.common.python import parse
from kata.course import Course, Step, Task
from kata.sources.definitions import Definitions, definitions
from kata.sources.notebooks import is_notebook
from kata.teacher.collecting.entries import Entry
from kata.teacher.collecting.notebooks import from_notebook, from_script
from kata.teacher.collecting.remarks import Remark, flag, note
from kata.teacher.collecting.uses import reached
from kata.teacher.files.folders import Files


@dataclass(frozen=True, eq=False)
class Source:
    entry: Entry
    code: bytes
    defines: Definitions
    in_broken_cells: Sequence[str] = ()  # functions' names

    @cached_property
    def module(self) -> ast.Module:
        return parse(self.code) or ast.Module([], [])

    @property
    def steps_with_code(self) -> set[str]:
        """Not those that only an import or an assignment may define."""
        return {name for name, tree in self.defines.written.items() if tree or self.defines.is_broken}

    def is_named_for(self, task: str) -> bool:
        return self.entry.name.lower() == f"{task}.py"

    @property
    def is_among_solutions(self) -> bool:
        return "rozwiazania" in self.entry.parts[:-1]

    def preference(self, task: str) -> tuple:
        """A file of the task's own name wins, then one in `zadania/`, then the shallowest."""
        parts, is_own = self.entry.parts, self.is_named_for(task)
        is_last_resort = self.defines.is_broken and not is_own
        is_elsewhere = parts[-2:-1] != ("zadania",)
        drawbacks = (self.is_among_solutions, is_last_resort, not is_own, is_elsewhere, is_notebook(parts[-1]))
        return drawbacks, len(parts), parts


def source_of(entry: Entry, content: bytes, course: Course) -> Source:
    """An import or an assignment defines a step only in the file of that step's task. Raises ValueError."""
    steps = [step.name for step in course.steps]
    code, lost = from_notebook(content, steps) if is_notebook(entry.name) else (from_script(content), [])
    found = definitions(code, steps)
    if hiding := {number for lines in found.hiding for number in lines}:
        code = b"".join(b"\n" if n in hiding else line for n, line in enumerate(code.splitlines(keepends=True), 1))
    own = {step.name for step in course.steps if entry.name.lower() == f"{step.task}.py"}
    written = {name: tree for name, tree in found.written.items() if tree or name in own or found.is_broken}
    return Source(entry, code, replace(found, written=written), lost)


class Layout:
    def __init__(self, course: Course, sources: Sequence[Source]) -> None:
        self._course, self._sources = course, sources
        self.files: Files = {}
        self.remarks: list[Remark] = []
        self.used: list[Source] = []
        self.from_notebooks: list[str] = []
        self._borrowed: dict[Source, list[str]] = {}
        for task in course.tasks:
            self._lay_out(task)
        for source, names in self._borrowed.items():
            self.remarks.append(note(f"Z pliku {source.entry.path} wzięto: {', '.join(names)}."))
        self.remarks += self._doubts()

    def _lay_out(self, task: Task) -> None:
        chosen = {step: source for step in task.steps if (source := self._choose(step))}
        own = [source for source in self._in_order(task.name) if source.is_named_for(task.name)]
        if not chosen and not own:
            return
        main = Counter(chosen.values()).most_common(1)[0][0] if chosen else own[0]
        additions = [line for step in task.steps for line in self._additions(step, main, chosen)]
        code = main.code if main.is_named_for(task.name) else _without_imports_of(task.name, main.code)
        self.files[f"{task.name}.py"] = code + "".join(f"\n\n{line}\n" for line in additions).encode()
        self.used += [main, *chosen.values()]
        for source in dict.fromkeys(chosen.values()):
            steps = [step.name for step in chosen if chosen[step] is source]
            if source not in own[:1]:
                self._borrowed.setdefault(source, []).extend([task.name] if len(steps) == len(task.steps) else steps)
            if is_notebook(source.entry.name):
                self.from_notebooks += steps

    def _in_order(self, task: str) -> list[Source]:
        return sorted(self._sources, key=lambda source: source.preference(task))

    def _choose(self, step: Step) -> Source | None:
        writers = [source for source in self._in_order(step.task) if step.name in source.defines.written]
        other_tasks = [task.name for task in self._course.tasks if task.name != step.task]
        # Another task's file may well have a helper of this name. It counts only if nothing else does.
        writers = [source for source in writers if not any(map(source.is_named_for, other_tasks))] or writers[:1]
        if not writers:
            return None
        first, *others = writers
        if rivals := [source.entry.path for source in self._other_versions(step.name, first, others)]:
            remark = flag(f"{step.task}: oceniono {first.entry.path}, a inna wersja jest w {', '.join(rivals[:3])}.")
            self.remarks += [] if remark in self.remarks else [remark]
        return first

    def _other_versions(self, name: str, first: Source, others: Sequence[Source]) -> Iterator[Source]:
        tree, helpers = first.defines.written[name], self._helpers(first, name) if others else set()
        for other in others:
            if first.defines.is_broken or other.defines.is_broken:
                differs = first.code != other.code
            else:
                its = other.defines.written[name]
                differs = None not in (tree, its) and (tree, helpers) != (its, self._helpers(other, name))
            if differs:
                yield other

    def _helpers(self, source: Source, name: str) -> set[str]:
        """The functions and constants of its own file that a step uses. Another step is compared in its own turn."""
        steps = {step.name for step in self._course.steps}
        return {ast.dump(each) for each in reached(source.module, [name]) if getattr(each, "name", "") not in steps}

    def _additions(self, step: Step, main: Source, chosen: dict[Step, Source]) -> Iterator[str]:
        source = chosen.get(step)
        if source is None and not main.is_named_for(step.task) and step.name not in main.defines.stubs:
            yield f"def {step.name}({step.parameters}):\n    raise NotImplementedError"
        elif source and source is not main:
            module = f"{step.task}_{list(dict.fromkeys(chosen.values())).index(source) + 1}"
            self.files[f"{module}.py"] = _without_imports_of(step.task, source.code)
            lines = [
                f"from zadania import {module}  # z pliku {source.entry.path!a}",
                f"{step.name} = {module}.{step.name}",
            ]
            from_main = [other.name for other in chosen if chosen[other] is main]
            yield "\n".join(
                [*lines, *(f"{module}.{name} = {name}" for name in from_main if name not in source.defines.written)]
            )

    def _doubts(self) -> Iterator[Remark]:
        if leaked := [source.entry.path for source in self.used if source.is_among_solutions]:
            yield flag(f"Oceniony kod leży w katalogu rozwiazania ({leaked[0]}). Sprawdź, czy to nie wyciek wzorców.")
        for source in dict.fromkeys(self.used):
            if hidden := ", ".join(dict.fromkeys(source.defines.hiding.values())):
                yield note(f"W {source.entry.path} pominięto puste szablony, które zasłaniały funkcje: {hidden}.")
        steps = [step.name for step in self._course.steps]
        for source in self._sources:
            if lost := [name for name in source.in_broken_cells if name in steps]:
                yield flag(f"W {source.entry.path} pominięto komórki z błędem składni: {', '.join(lost)}.")


def _without_imports_of(task: str, code: bytes) -> bytes:
    """Under its new name the file would import itself. The lines keep their numbers."""
    return re.sub(rb"(?m)^from (?:zadania\.|\.)?%s import [\w*, ]+" % task.encode(), b"pass", code)
