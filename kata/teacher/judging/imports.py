"""Lets an import fail if no graded code uses it. A student's machine may have libraries that the grader's lacks."""

import ast
import builtins
import copy
import re
from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath

from kata.common.python import parse
from kata.course import Course
from kata.teacher.collecting.uses import DEFINITIONS, assigned_in, reached, used_by
from kata.teacher.files.folders import Files, code_among

Import = ast.Import | ast.ImportFrom


def with_optional_imports(course: Course, files: Mapping[str, bytes]) -> Files:
    """Every line keeps its number."""
    modules = {path: module for path, code in code_among(files).items() if (module := parse(code))}
    changed, mentions = dict(files), {path: _mentioned_in(module) for path, module in modules.items()}
    for path, module in modules.items():
        name = re.sub("/__init__$", "", path.removesuffix(".py"))
        wanted = {step.name for step in course.steps if step.task == name}
        for other, mentioned in mentions.items():
            wanted |= mentioned if other != path and PurePosixPath(name).name in mentioned else set()
        changed[path] = _rewritten(files[path], module, _used(module, wanted))
    return changed


def _mentioned_in(module: ast.Module) -> set[str]:
    """Of a module that imports another, this is all that it could want from there."""
    texts = (getattr(node, field, "") for node in ast.walk(module) for field in ("id", "attr", "name", "module"))
    return {word for text in texts if isinstance(text, str) for word in text.split(".")}


def _used(module: ast.Module, wanted: set[str]) -> set[str]:
    at_the_top = (statement for statement in module.body if not isinstance(statement, DEFINITIONS))
    names = wanted.union(*map(used_by, at_the_top))
    used = names.union(*map(used_by, reached(module, names)))
    return used if used <= _bound_without_stars(module) else used | {"*"}


def _bound_without_stars(module: ast.Module) -> set[str]:
    """Not a function above an import of `*`: that may be a stub which is meant to give way."""
    aliases = [alias for statement in _imports_in(module) for alias in statement.names]
    last_star = max((alias.lineno for alias in aliases if alias.name == "*"), default=0)
    defined = {node.name for node in module.body if isinstance(node, DEFINITIONS) and node.lineno > last_star}
    return {*dir(builtins), *map(_bound_by, aliases), *defined, *assigned_in(module)}


def _bound_by(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]


def _rewritten(code: bytes, module: ast.Module, used: set[str]) -> bytes:
    lines = code.removeprefix(b"\xef\xbb\xbf").splitlines(keepends=True)
    for statement in sorted(_imports_in(module), key=lambda node: (node.lineno, node.col_offset), reverse=True):
        first, last = statement.lineno - 1, (statement.end_lineno or statement.lineno) - 1
        parts = [_one_name(statement, alias, _bound_by(alias) in used) for alias in statement.names]
        before, after = lines[first][: statement.col_offset], lines[last][statement.end_col_offset :]
        lines[first : last + 1] = [before + "; ".join(parts).encode() + b" \\\n" * (last - first) + after]
    return b"".join(lines)


def _imports_in(node: ast.AST) -> Iterator[Import]:
    """Not those under `try`, whose failure the code itself looks for."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, Import) and getattr(child, "module", "") != "__future__":
            yield child
        elif isinstance(child, ast.stmt) and not isinstance(child, ast.Try):
            yield from _imports_in(child)


def _one_name(statement: Import, alias: ast.alias, is_needed: bool) -> str:
    """A `try` would need lines of its own. The import still runs, since some are there only for their effect."""
    single = copy.copy(statement)
    single.names = [alias]
    text = ast.unparse(single)
    guarded = f"try: {text}\nexcept Exception: pass"
    return text if is_needed else f"exec({guarded!r})"
