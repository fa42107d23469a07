"""The syntax tree of a student's function and of the helpers that it calls. It is read only after a failure."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from kata.common.text import shorten

N = TypeVar("N", bound=ast.AST)


class DoesNotApply(Exception):
    """A rule has asked for evidence that this failure does not have."""


@dataclass(frozen=True)
class Source:
    path: Path
    name: str

    @cached_property
    def text(self) -> str:
        return self.path.read_text("utf-8-sig", errors="replace")

    @cached_property
    def module(self) -> ast.Module:
        return parse(self.path)

    @cached_property
    def definitions(self) -> dict[str, ast.FunctionDef]:
        return {node.name: node for node in self.module.body if isinstance(node, ast.FunctionDef)}

    @property
    def function(self) -> ast.FunctionDef:
        if self.name not in self.definitions:  # it is imported, or assigned
            raise DoesNotApply
        return self.definitions[self.name]

    @cached_property
    def functions(self) -> list[ast.FunctionDef]:
        """The step's function, and then those of its module that it reaches."""
        reached = [self.function]
        for function in reached:
            for name in names_read(function):
                if name in self.definitions and self.definitions[name] not in reached:
                    reached.append(self.definitions[name])
        return reached

    def nodes(self, kind: type[N]) -> Iterator[N]:
        return (node for function in self.functions for node in find(function, kind))

    def assigned_to(self, name: str, before: int) -> ast.expr | None:
        """What the name was last given, above that line."""
        assignments = [node for node in self.nodes(ast.Assign) if node.lineno < before]
        values = [node.value for node in assignments if name in map(ast.unparse, node.targets)]
        return max(values, key=lambda value: value.lineno, default=None)


def parse(path: Path) -> ast.Module:
    try:
        return ast.parse(path.read_bytes(), str(path))
    except (OSError, SyntaxError, ValueError):
        raise DoesNotApply from None


def find(tree: ast.AST, kind: type[N]) -> list[N]:
    return [node for node in ast.walk(tree) if isinstance(node, kind)]


def names_read(tree: ast.AST) -> list[str]:
    read = [node.id for node in find(tree, ast.Name) if isinstance(node.ctx, ast.Load)]
    texts = " ".join(node.value for node in find(tree, ast.Constant) if isinstance(node.value, str))
    return list(dict.fromkeys([*read, *re.findall(r"@(\w+)", texts)]))  # as in pandas' query("a < @limit")


def names_written(tree: ast.AST) -> list[str]:
    written = [node.id for node in find(tree, ast.Name) if isinstance(node.ctx, ast.Store)]
    return list(dict.fromkeys([*(node.arg for node in find(tree, ast.arg)), *written]))


def called_name(node: ast.AST | None) -> str:
    """`sort` for `rows.sort()` and for `sort(rows)`; nothing for what is not a call."""
    if not isinstance(node, ast.Call):
        return ""
    return getattr(node.func, "attr", None) or getattr(node.func, "id", "")


def quoted(node: ast.AST) -> str:
    return f"`{shorten(ast.unparse(node).splitlines()[0], 60)}`"
