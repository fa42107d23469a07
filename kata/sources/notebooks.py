"""The code of a notebook, as a module."""

import ast
import json
import re
from collections.abc import Iterator

from kata.sources.stubs import BAD_SOURCE, parse

_NOTEBOOK_ONLY = re.compile(r"^([ \t]*)[%!].*$", re.MULTILINE)


def is_notebook(name: str) -> bool:
    return name.lower().endswith((".ipynb", ".ipynb.txt"))


def from_notebook(content: bytes) -> bytes:
    """Its top-level imports, definitions and assignments of literals, in order. Raises ValueError."""
    try:
        cells = [cell["source"] for cell in json.loads(content)["cells"] if cell["cell_type"] == "code"]
        sources = ["".join(cell) for cell in cells]
    except (KeyError, TypeError, *BAD_SOURCE) as error:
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
    except (TypeError, *BAD_SOURCE):
        return False
    return True
