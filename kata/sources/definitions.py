"""Which steps a file defines, and which of them stand in the wrong file."""

import ast
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

from kata.course import Course, Step
from kata.sources.folder import files_in
from kata.sources.notebooks import from_notebook, is_notebook
from kata.sources.stubs import is_stub, parse, stub_lines

_LARGEST_FILE = 20_000_000


@dataclass(frozen=True)
class Definitions:
    """By name: a function's syntax tree as text, or None where the name is bound in some other way."""

    written: dict[str, str | None]
    stubs: frozenset[str] = frozenset()
    is_broken: bool = False


def is_code(name: str) -> bool:
    return name.lower().endswith((".py", ".txt", ".ipynb"))


def definitions(source: bytes, names: Collection[str]) -> Definitions:
    if not (module := parse(source)):
        text = source.replace(b"\0", b"").decode(errors="replace")  # UTF-16 shows its ASCII this way
        return Definitions({name: None for name in names if re.search(rf"def\s+{name}\b", text)}, is_broken=True)
    written: dict[str, str | None] = {}
    stubs = set()
    for statement in module.body:
        if not isinstance(statement, ast.FunctionDef):
            written = dict.fromkeys(_bound_by(statement, names)) | written  # files pasted into one keep their imports
        elif statement.name in names and is_stub(statement):
            written.pop(statement.name, None)
            stubs.add(statement.name)
        elif statement.name in names and [each.arg for each in statement.args.args] != ["scene"]:  # that is a view
            written[statement.name] = _essence(statement, source)
    return Definitions(written, frozenset(stubs - written.keys()))


def _bound_by(statement: ast.stmt, names: Collection[str]) -> Iterator[str]:
    for node in ast.walk(statement) if not isinstance(statement, ast.ClassDef) else ():
        if isinstance(node, ast.alias) and node.name == "*":
            yield from names
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store) and node.id in names:
            yield node.id
        elif (
            isinstance(node, ast.alias | ast.FunctionDef)
            and (name := getattr(node, "asname", None) or node.name) in names
        ):
            yield name


def _essence(function: ast.FunctionDef, source: bytes) -> str:
    body = function.body[1:] if ast.get_docstring(function) is not None else function.body
    try:
        return ast.dump(ast.Module(body, []))
    except (RecursionError, ValueError):  # too deep, or with a number too long to print: the whole file stands for it
        return repr(source)


def misplaced(course: Course, folder: Path) -> dict[Step, str]:
    """For each untouched step that another file in the folder defines, a sentence that says where it belongs."""
    homes = {folder / f"{task.name}.py" for task in course.tasks}
    others = [path for path in sorted(files_in(folder)) if path not in homes and _may_hold_code(path)]
    found = {}
    for path in others[:100]:
        written = _written_in(path, [step.name for step in course.steps])
        for step in (step for step in course.steps if written.get(step.name)):
            home = folder / f"{step.task}.py"
            if not home.exists() or step.name in stub_lines(home):
                there = path.relative_to(folder.parent).as_posix()
                found[step] = f"Funkcja {step.name} jest w pliku {there}. Przenieś ją do {folder.name}/{home.name}."
    return found


def _may_hold_code(path: Path) -> bool:
    return is_code(path.name) and path.is_file() and path.stat().st_size < _LARGEST_FILE


def _written_in(path: Path, names: Collection[str]) -> dict[str, str | None]:
    try:
        content = path.read_bytes()
        return definitions(from_notebook(content) if is_notebook(path.name) else content, names).written
    except (OSError, ValueError):
        return {}
