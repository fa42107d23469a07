"""Parses Python that may be broken, and tells a stub in it."""

import ast
import warnings

BAD_SOURCE = (SyntaxError, ValueError, RecursionError, MemoryError)


def parse(source: str | bytes) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except BAD_SOURCE:
        return None


def is_stub(function: ast.FunctionDef) -> bool:
    *before, last = function.body
    raised = getattr(last, "exc", None)
    only_raises = len(before) == (ast.get_docstring(function) is not None)
    return only_raises and getattr(getattr(raised, "func", raised), "id", "") == "NotImplementedError"
