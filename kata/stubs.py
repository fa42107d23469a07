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
    return {
        name: node.body[-1].lineno
        for name, node in last_definitions.items()
        if len(node.body) == 1 + (ast.get_docstring(node) is not None)
        and isinstance(node.body[-1], ast.Raise)
        and ast.unparse(node.body[-1]).startswith("raise NotImplementedError")
    }
