"""Which steps a file defines, told from its source alone: none of the student's code runs."""

import ast
import json
import re
import warnings
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePath

from kata.course import Course, Step
from kata.sources.stubs import is_stub, stub_lines

_BAD_SOURCE = (SyntaxError, ValueError, RecursionError, MemoryError)
_LARGEST_FILE = 20_000_000
_NOTEBOOK_ONLY = re.compile(r"^([ \t]*)[%!].*$", re.MULTILINE)


@dataclass(frozen=True)
class Definitions:
    """By name: a function's syntax tree as text, or None where the name is bound in some other way."""

    written: dict[str, str | None]
    stubs: frozenset[str] = frozenset()
    is_broken: bool = False


def is_code(name: str) -> bool:
    return name.lower().endswith((".py", ".txt", ".ipynb"))


def is_notebook(name: str) -> bool:
    return name.lower().endswith((".ipynb", ".ipynb.txt"))


def parse(source: str | bytes) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except _BAD_SOURCE:
        return None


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
            written[statement.name] = _essence(statement)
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


def _essence(function: ast.FunctionDef) -> str | None:
    body = function.body[1:] if ast.get_docstring(function) is not None else function.body
    try:
        return ast.dump(ast.Module(body, []))
    except RecursionError:
        return None


def from_notebook(content: bytes) -> bytes:
    """Its top-level imports, definitions and assignments of literals, in order. Raises ValueError."""
    try:
        cells = [cell["source"] for cell in json.loads(content)["cells"] if cell["cell_type"] == "code"]
        sources = ["".join(cell) for cell in cells]
    except (KeyError, TypeError, *_BAD_SOURCE) as error:
        raise ValueError("to nie jest czytelny notatnik") from error
    if sum(map(len, sources)) > 1_000_000:
        raise ValueError("kod w notatniku ma ponad 1 MB")
    return "\n".join(part for source in sources for part in _kept_of_cell(source)).encode(errors="replace")


def _kept_of_cell(source: str) -> Iterator[str]:
    if not parse(source):
        source = _NOTEBOOK_ONLY.sub(r"\1pass", source)
    if not (cell := parse(source)):
        yield from (f"# Komórka z funkcją {name} ma błąd składni." for name in re.findall(r"^def (\w+)", source, re.M))
        return
    lines = re.split(r"\r\n?|\n", source)
    for node in cell.body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            first = min(each.lineno for each in [node, *node.decorator_list])
            yield "\n" + "\n".join(lines[first - 1 : node.end_lineno]) + "\n"
        elif _is_import(node) or _assigns_a_literal(node):
            yield ast.unparse(node)


def broken_cells(source: bytes) -> list[str]:
    """The functions that `from_notebook` had to leave out."""
    return re.findall(r"^# Komórka z funkcją (\w+) ma", source.decode(errors="replace"), re.MULTILINE)


def _is_import(node: ast.stmt) -> bool:
    return isinstance(node, ast.Import) or (isinstance(node, ast.ImportFrom) and node.module != "__future__")


def _assigns_a_literal(node: ast.stmt) -> bool:
    try:
        ast.literal_eval(node.value if isinstance(node, ast.Assign | ast.AnnAssign) and node.value else "?")
    except (TypeError, *_BAD_SOURCE):
        return False
    return True


def misplaced(course: Course, folder: Path) -> dict[Step, str]:
    """For each untouched step that another file in the folder defines, a sentence that says where it belongs."""
    homes = {folder / f"{task.name}.py" for task in course.tasks}
    others = [path for path in sorted(folder.rglob("*")) if path not in homes and _may_hold_code(path, folder)]
    found = {}
    for path in others[:100]:
        written = _written_in(path, [step.name for step in course.steps])
        for step in (step for step in course.steps if written.get(step.name)):
            home = folder / f"{step.task}.py"
            if not home.exists() or step.name in stub_lines(home):
                there = path.relative_to(folder.parent).as_posix()
                found[step] = f"Funkcja {step.name} jest w pliku {there}. Przenieś ją do {folder.name}/{home.name}."
    return found


def _may_hold_code(path: Path, folder: Path) -> bool:
    is_hidden = any(part.startswith(".") for part in PurePath(path.relative_to(folder)).parts)
    return is_code(path.name) and not is_hidden and path.is_file() and path.stat().st_size < _LARGEST_FILE


def _written_in(path: Path, names: Collection[str]) -> dict[str, str | None]:
    try:
        content = path.read_bytes()
        return definitions(from_notebook(content) if is_notebook(path.name) else content, names).written
    except (OSError, ValueError):
        return {}
