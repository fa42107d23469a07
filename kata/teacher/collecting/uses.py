"""Which of a module's names its functions use, told from the text alone."""

import ast
from collections.abc import Iterable

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


def reached(module: ast.Module, names: Iterable[str]) -> list[ast.stmt]:
    """The top-level definitions and assignments of these names, and of all that those use in turn."""
    by_name: dict[str, list[ast.stmt]] = {}
    for statement in module.body:
        for name in [statement.name] if isinstance(statement, DEFINITIONS) else assigned_in(statement):
            by_name.setdefault(name, []).append(statement)
    found, waiting = dict[ast.stmt, None](), list(names)
    while waiting:
        for statement in by_name.pop(waiting.pop(), []):
            found[statement] = None
            waiting += used_by(statement)
    return list(found)


def used_by(statement: ast.stmt) -> set[str]:
    """Without a function's own variables."""
    nodes = list(ast.walk(statement))
    read = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)}
    if not isinstance(statement, DEFINITIONS):
        return read
    return read - assigned_in(statement) - {node.arg for node in nodes if isinstance(node, ast.arg)}


def assigned_in(tree: ast.AST) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
