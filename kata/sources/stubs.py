"""Tells an untouched stub from the source alone: none of the student's code runs."""

import ast
import warnings
from pathlib import Path


def stub_lines(path: Path) -> dict[str, int]:
    """For each function that only raises NotImplementedError, the line that raises."""
    try:
        with warnings.catch_warnings(action="ignore"):
            statements = ast.parse(path.read_bytes()).body
    except (SyntaxError, ValueError, OSError, RecursionError, MemoryError):
        return {}
    last_definitions = {node.name: node for node in statements if isinstance(node, ast.FunctionDef)}
    return {name: node.body[-1].lineno for name, node in last_definitions.items() if is_stub(node)}


def is_stub(function: ast.FunctionDef) -> bool:
    *before, last = function.body
    raised = getattr(last, "exc", None)
    only_raises = len(before) == (ast.get_docstring(function) is not None)
    return only_raises and getattr(getattr(raised, "func", raised), "id", "") == "NotImplementedError"
