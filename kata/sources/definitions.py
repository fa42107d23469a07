"""Which steps a file defines, and which of them stand in the wrong file."""

import ast
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from kata.common.python import is_stub, parse
from kata.course import Course, Step
from kata.sources.folder import files_in
from kata.sources.notebooks import cells_of, is_notebook
from kata.sources.stubs import stub_lines

_LARGEST_FILE = 20_000_000


@dataclass(frozen=True)
class Definitions:
    """By name: a function's syntax tree as text, or None where the name is bound in some other way."""

    written: dict[str, str | None]
    stubs: frozenset[str] = frozenset()
    is_broken: bool = False
    hiding: dict[range, str] = field(default_factory=dict)  # the lines of each stub that follows a written function


def is_code(name: str) -> bool:
    return name.lower().endswith((".py", ".txt", ".ipynb"))


def definitions(source: bytes, names: Collection[str]) -> Definitions:
    if not (module := parse(source)):
        text = rough_text(source)
        return Definitions({name: None for name in names if re.search(rf"def\s+{name}\b", text)}, is_broken=True)
    written: dict[str, str | None] = {}
    stubs, hiding = set(), {}
    for statement in module.body:
        if not isinstance(statement, ast.FunctionDef):
            written = dict.fromkeys(_bound_by(statement, names)) | written  # files pasted into one keep their imports
        elif written.get(statement.name) and is_stub(statement):
            hiding[lines_of(statement)] = statement.name
        elif statement.name in names and is_stub(statement):
            written.pop(statement.name, None)
            stubs.add(statement.name)
        elif statement.name in names and [each.arg for each in statement.args.args] != ["scene"]:  # that is a view
            written[statement.name] = _essence(statement, source)
    return Definitions(written, frozenset(stubs - written.keys()), hiding=hiding)


def rough_text(content: bytes) -> str:
    """Enough to find code in: UTF-16 shows its ASCII this way."""
    return content.replace(b"\0", b"").decode("utf-8-sig", errors="replace")


def seemingly_written(text: str, names: Collection[str]) -> list[str]:
    """Those of the functions that stand anywhere in a text, which need not be Python, and are no stubs or views."""
    found = set()
    for piece in re.split(r"def\s", text)[1:]:
        header = re.match(r"\s*(\w+)\s*\((?!scene\b)", piece)
        if header and ("NotImplementedError" not in piece or re.search(r"(?m)^[^#\n]*\breturn\b", piece)):
            found.add(header[1].lower())
    return [name for name in names if name.lower() in found]


def lines_of(definition: ast.FunctionDef | ast.ClassDef) -> range:
    """Counted from 1, with its decorators."""
    first = min(node.lineno for node in [definition, *definition.decorator_list])
    return range(first, (definition.end_lineno or first) + 1)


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
    """For each untouched step that is written elsewhere in the folder, a sentence that says what to do."""
    homes = {folder / f"{task.name}.py": task for task in course.tasks}
    others = [path for path in sorted(files_in(folder)) if path not in homes and _may_hold_code(path)]
    found = {}
    for path in others[:100]:
        written = seemingly_written(_text_of(path), [step.name for step in course.steps])
        for step in (step for step in course.steps if step.name in written):
            home = folder / f"{step.task}.py"
            if not home.exists() or step.name in stub_lines(home):
                there = path.relative_to(folder.parent).as_posix()
                found[step] = f"Funkcja {step.name} jest w pliku {there}. Przenieś ją do {folder.name}/{home.name}."
    for home, task in homes.items():
        stubs = stub_lines(home)
        untouched = [step.name for step in task.steps if step.name in stubs]
        for lines, name in definitions(home.read_bytes(), untouched).hiding.items() if untouched else ():
            found[task.step(name)] = (
                f"Funkcja {name} jest w pliku {folder.name}/{home.name} dwa razy, a Python bierze ostatnią: "
                f"pusty szablon z wiersza {lines.start} zasłania Twoją. Usuń ten szablon."
            )
    return found


def _may_hold_code(path: Path) -> bool:
    return is_code(path.name) and path.is_file() and path.stat().st_size < _LARGEST_FILE


def _text_of(path: Path) -> str:
    try:
        content = path.read_bytes()
        return "\n".join(cell.text for cell in cells_of(content)) if is_notebook(path.name) else rough_text(content)
    except (OSError, ValueError):
        return ""
