"""The code of a notebook, or of a script that was exported from one, as a module."""

import ast
import re
import warnings
from collections.abc import Collection, Iterator

from kata.common.python import BAD_SOURCE, parse
from kata.sources.definitions import lines_of
from kata.sources.notebooks import cells_of
from kata.teacher.collecting.uses import reached

_MOST_TRANSFORMED = 500_000  # characters; IPython reads the whole cell anew for each line that it changes
_CELL_MAGIC = re.compile(r"\A\s*%%.*")
_CALL_OF_IPYTHON = re.compile(r"^([ \t]*)get_ipython\(\)\..*", re.MULTILINE)


def from_notebook(content: bytes, steps: Collection[str]) -> tuple[bytes, list[str]]:
    """Its top-level imports, definitions and assignments of literals, and the functions of its broken cells.

    Raises ValueError.
    """
    sources = [cell.text for cell in cells_of(content) if cell.is_code]
    if sum(map(len, sources)) > 1_000_000:
        raise ValueError("kod w notatniku ma ponad 1 MB")
    kept, lost = dict[ast.stmt, str](), list[str]()
    for source in sources:
        python = source if parse(source) else _without_ipython(source)
        if not parse(python):
            python = "\n".join(filter(parse, re.findall(r"^(?:import|from) .*", source, re.MULTILINE)))
            lost += re.findall(r"^def (\w+)", source, re.MULTILINE)
        kept.update(_kept_of(python))
    needed = set(reached(ast.Module(list(kept), []), steps))
    texts = (text for node, text in kept.items() if node in needed or not _runs_code(node))
    return "\n".join(texts).encode(errors="replace"), lost


def from_script(code: bytes) -> bytes:
    """Without the lines of IPython that Jupyter and Colab leave in an export, unless it stays broken."""
    starts = rb"get_ipython\(\)\." if parse(code) else rb"get_ipython\(\)\.|[!%]"
    cleaned = re.sub(rb"(?m)^(?:%s)[^\r\n]*" % starts, b"pass", code)
    return cleaned if cleaned != code and parse(cleaned) else code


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


def _kept_of(source: str) -> Iterator[tuple[ast.stmt, str]]:
    lines, cell = re.split(r"\r\n?|\n", source), parse(source)
    for node in cell.body if cell else []:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            yield node, "\n" + "\n".join(lines[number - 1] for number in lines_of(node)) + "\n"
        elif isinstance(node, ast.Try):  # it installs the library where that is missing
            yield from ((each, ast.unparse(each)) for each in node.body if _is_import(each))
        elif _is_import(node) or _assigns_a_literal(node):
            yield node, ast.unparse(node)


def _runs_code(node: ast.stmt) -> bool:
    """Such a definition may need a variable of a statement that was left out."""
    if isinstance(node, ast.FunctionDef):
        return bool(node.decorator_list) or any(
            isinstance(each, ast.Name) for default in node.args.defaults for each in ast.walk(default)
        )
    return isinstance(node, ast.ClassDef)


def _is_import(node: ast.stmt) -> bool:
    return isinstance(node, ast.Import) or (isinstance(node, ast.ImportFrom) and node.module != "__future__")


def _assigns_a_literal(node: ast.stmt) -> bool:
    try:
        ast.literal_eval(node.value if isinstance(node, ast.Assign | ast.AnnAssign) and node.value else "?")
    except (TypeError, *BAD_SOURCE):
        return False
    return True
