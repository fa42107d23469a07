"""Looks in a hand-out for a callable that solves a step. Run it there: `python leaks.py SOLUTIONS`.

It notes what the reference solutions return in the public tests. Then it gives those inputs to every function and class
of the engine, the topic, the public tests and the lesson, and prints each one whose results always hold the answer.
"""

import ast
import copy
import inspect
import json
import sys
import warnings
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import redirect_stdout, suppress
from importlib import import_module
from itertools import combinations, islice, permutations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

# These start and kill processes and write files, so they must not be called with whatever is at hand.
NOT_CALLED = {"__main__", "cli", "practice", "runner", "plugin", "calling", "terminal", "common", "prerequisites"}


def solved_examples(solutions):
    """By step: the arguments of each call in the public tests, with the essence of what it returned."""
    from kata.calling.work import Work

    examples, observe = defaultdict(list), Work.observe

    def noting(work, step, arguments, *more):
        given = inspect.signature(work.function(step)).bind(*copy.deepcopy(arguments))
        given.apply_defaults()
        seen = observe(work, step, arguments, *more)
        examples[step.name].append((list(given.args), essence(seen.original)))
        return seen

    Work.observe = noting
    assert pytest.main(["tests/jawne", f"--zadania={solutions}", "-pno:cacheprovider"]) == 0
    return examples


def callables():
    for path in [*Path("kata").rglob("*.py"), *Path("tests/jawne").glob("*.py")]:
        parts = path.with_suffix("").parts
        if parts[1] not in NOT_CALLED:
            module = import_module(".".join(parts).removesuffix(".__init__"))
            for name, value in list(vars(module).items()):
                if callable(value) and getattr(value, "__module__", "") == module.__name__:
                    yield f"{module.__name__}.{name}", value
    for notebook in Path("lekcja").glob("*.ipynb"):
        cells = [cell["source"] for cell in json.loads(notebook.read_bytes())["cells"] if cell["cell_type"] == "code"]
        names = defaultdict(lambda: None)  # for a default that an earlier cell computes
        for node in (node for cell in cells for node in ast.parse("".join(cell)).body):
            if isinstance(node, ast.Import | ast.ImportFrom | ast.FunctionDef):
                exec(ast.unparse(node), names, names)
            if isinstance(node, ast.FunctionDef):
                yield f"{notebook.stem}.{node.name}", names[node.name]


def essence(value):
    """Plain data that two right answers share."""
    if isinstance(value, pd.DataFrame):
        return {name: essence(value[name].tolist()) for name in value if name != "czas_s"}
    if isinstance(value, pd.Series | Mapping):
        return {key: essence(part) for key, part in value.items()}
    if isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim):
        return [essence(part) for part in value]
    if hasattr(value, "tree_"):
        return essence([value.tree_.feature, value.tree_.threshold, value.tree_.value])
    if hasattr(value, "figure"):
        return [
            ([t.get_text() for t in axes.texts], [essence(line.get_xydata()) for line in axes.lines])
            for axes in value.figure.axes
        ]
    if isinstance(value, float | np.floating):
        return None if np.isnan(value) else round(float(value), 8)
    return value if isinstance(value, int | np.integer | np.bool_ | str | None) else object()


def readings(value, table, path="", depth=2):
    """The value, its parts, and the cells of the step's table in the row that one of those points to."""
    yield path, value
    if isinstance(value, int | np.integer) and isinstance(table, pd.DataFrame):
        for way, pick in (("iloc", table.iloc), ("loc", table.loc)):
            with suppress(LookupError):
                yield from ((f"{path} in {way}, {name}", cell) for name, cell in pick[value].items())
    if isinstance(value, Mapping):
        parts = value.items()
    else:
        parts = enumerate(value) if isinstance(value, list | tuple) else getattr(value, "__dict__", {}).items()
    for key, part in islice(parts, 60 if depth else 0):
        yield from readings(part, table, f"{path}[{key!r}]", depth - 1)


def is_of_its_shape(part, answer):
    """Most parts are not, and a table's essence is costly."""
    if isinstance(part, pd.DataFrame | pd.Series | Mapping):
        return isinstance(answer, dict) and all(key in part for key in answer)
    if isinstance(part, list | tuple) or (isinstance(part, np.ndarray) and part.ndim):
        return isinstance(answer, list) and len(part) == len(answer) and all(map(is_of_its_shape, part, answer))
    return True


def is_the_answer(part, answer):
    with suppress(Exception):
        return is_of_its_shape(part, answer) and essence(part) == answer
    return False


def arrangements(candidate, arguments):
    """Ways to pass some of the step's arguments, by position, and maybe the name of a column of its table."""
    positions = range(len(arguments))
    picks = [pick for size in positions for pick in (permutations if size < 3 else combinations)(positions, size + 1)]
    columns = list(arguments[0]) if isinstance(arguments[0], pd.DataFrame) and "srednia_cv" in arguments[0] else []
    named = [(*pick[:at], name, *pick[at:]) for pick in picks for name in columns for at in range(len(pick) + 1)]
    with suppress(ValueError):  # a class with no signature
        signature = inspect.signature(candidate)
        for pick in picks + named:
            with suppress(TypeError):
                signature.bind(*pick)
                yield pick


def ways_to_the_answer(candidate, pick, examples):
    ways = None
    for arguments, answer in examples:
        given = [each if isinstance(each, str) else copy.deepcopy(arguments[each]) for each in pick]
        try:
            value = candidate(*given)
            value = list(islice(value, 60)) if isinstance(value, Iterator) else value
            found = {path for path, part in readings(value, arguments[0]) if is_the_answer(part, answer)}
        except (Exception, pytest.fail.Exception):
            return set()
        if not (ways := found if ways is None else ways & found):
            break
    return ways


def leaks(solutions):
    examples = solved_examples(solutions)
    for name, candidate in callables():
        for step, solved in examples.items():
            if any(ways_to_the_answer(candidate, pick, solved) for pick in arrangements(candidate, solved[0][0])):
                yield step, name
    yield "steps tried", len(examples)


if __name__ == "__main__":
    sys.path.insert(0, str(Path.cwd()))
    with warnings.catch_warnings(action="ignore"), redirect_stdout(sys.stderr):
        found = list(leaks(sys.argv[1]))
    print(json.dumps(found))
