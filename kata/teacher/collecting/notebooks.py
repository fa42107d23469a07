"""The code of a notebook, as a module."""

import ast
import re
import warnings
from collections.abc import Iterator

from kata.sources.definitions import lines_of
from kata.sources.notebooks import cells_of
from kata.sources.stubs import BAD_SOURCE, parse

_MOST_TRANSFORMED = 500_000  # characters; IPython reads the whole cell anew for each line that it changes
_CELL_MAGIC = re.compile(r"\A\s*%%.*")
_CALL_OF_IPYTHON = re.compile(r"^([ \t]*)get_ipython\(\)\..*", re.MULTILINE)


def from_notebook(content: bytes) -> tuple[bytes, list[str]]:
    """Its top-level imports, definitions and assignments of literals, and the functions of its broken cells.

    Raises ValueError.
    """
    sources = [cell.text for cell in cells_of(content) if cell.is_code]
    if sum(map(len, sources)) > 1_000_000:
        raise ValueError("kod w notatniku ma ponad 1 MB")
    kept, lost = list[str](), list[str]()
    for source in sources:
        python = source if parse(source) else _without_ipython(source)
        if cell := parse(python):
            kept += _kept_of(cell, python)
        else:
            lost += re.findall(r"^def (\w+)", source, re.MULTILINE)
    return "\n".join(kept).encode(errors="replace"), lost


def _without_ipython(source: str) -> str:
    """The code under `%%time` or `%%writefile` is still code, which IPython would turn into a string."""
    from IPython.core.inputtransformer2 import TransformerManager

    if len(source) * len(re.findall(r"[!%?].*", source)) > _MOST_TRANSFORMED:
        return source
    try:
        with warnings.catch_warnings(action="ignore"):
            python = TransformerManager().transform_cell(_CELL_MAGIC.sub("", source))
    except (RuntimeError, *BAD_SOURCE):
        return source
    return _CALL_OF_IPYTHON.sub(r"\1pass", python)


def _kept_of(cell: ast.Module, source: str) -> Iterator[str]:
    lines = re.split(r"\r\n?|\n", source)
    for node in cell.body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            yield "\n" + "\n".join(lines[number - 1] for number in lines_of(node)) + "\n"
        elif _is_import(node) or _assigns_a_literal(node):
            yield ast.unparse(node)


def _is_import(node: ast.stmt) -> bool:
    return isinstance(node, ast.Import) or (isinstance(node, ast.ImportFrom) and node.module != "__future__")


def _assigns_a_literal(node: ast.stmt) -> bool:
    try:
        ast.literal_eval(node.value if isinstance(node, ast.Assign | ast.AnnAssign) and node.value else "?")
    except (TypeError, *BAD_SOURCE):
        return False
    return True
