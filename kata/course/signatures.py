"""A step's parameters are those of its stub. Students edit theirs, so a hand-out has them written into `kurs.toml`."""

import ast
import copy
from pathlib import Path

from kata.common.python import is_stub, parse


def functions_in(path: Path) -> dict[str, ast.FunctionDef]:
    """The last definition of each. A file that cannot be read or parsed has none."""
    try:
        module = parse(path.read_bytes())
    except OSError:
        return {}
    return {node.name: node for node in module.body if isinstance(node, ast.FunctionDef)} if module else {}


def parameters_of(function: ast.FunctionDef) -> str:
    """With their defaults, and without annotations."""
    arguments = copy.deepcopy(function.args)
    for each in ast.walk(arguments):
        if isinstance(each, ast.arg):
            each.annotation = None
    return ast.unparse(arguments)


def declared_functions(root: Path, task: str) -> dict[str, ast.FunctionDef]:
    """Where somebody has worked in the teacher's own `zadania/`, the solution stands in for the stub."""
    written, solutions = (functions_in(root / folder / f"{task}.py") for folder in ("zadania", "rozwiazania"))
    return written | solutions | {name: function for name, function in written.items() if is_stub(function)}
