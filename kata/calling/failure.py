"""The exception that ends a test, and the call that led to it."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain, count
from types import FrameType
from typing import Any

import pytest

from kata.course import Step
from kata.verdict.problem import Problem
from kata.verdict.score import FAILED
from kata.verdict.values import as_python, as_python_in_full, zapis
from kata.verdict.wording import describe

_LONGEST_INLINE = 50
_IMPORTS = {"np.": "import numpy as np", "pd.": "import pandas as pd", "pickle.": "import base64, pickle, zlib"}


@cache
def stub_of(step: Step) -> Callable[..., None]:
    return eval(f"lambda {step.parameters}: None")


@dataclass(eq=False)
class Call:
    """One call of a student's function, with the arguments as they were before it."""

    name: str
    arguments: Mapping[str, Any]
    frame: FrameType | None = None  # kept only for the debugger

    @classmethod
    def of(cls, step: Step, arguments: Sequence[Any]) -> "Call":
        names = chain(inspect.signature(stub_of(step)).parameters, (f"argument{n}" for n in count(2)))  # for *args
        return cls(step.name, dict(zip(names, arguments, strict=False)))

    def large_arguments(self) -> dict[str, Any]:
        """Those that have no short form in Python."""
        return {name: value for name, value in self.arguments.items() if as_python(value) is None}

    def added_to(self, problem: Problem, in_full: bool) -> Problem:
        """The call as it could be typed. What it needs is one line, since a message indents any further ones."""
        written: list[str] = []
        assignments, large = [], {}
        for name, value in self.arguments.items():
            code = as_python(value)
            if code and len(code) <= _LONGEST_INLINE and not code.startswith("pd.DataFrame"):
                written.append(code if len(self.arguments) == 1 else f"{name}={code}")
                continue
            written.append(f"{name}={name}" if any("=" in earlier for earlier in written) else name)
            if code:
                assignments.append(f"{name} = {code}")
            else:
                large[name] = value
        sizes = [f"# {name}: {' '.join(zapis(value, depth=1).split())}" for name, value in large.items()]
        return replace(
            problem,
            call=f"{self.name}({', '.join(written)})",
            inputs="\n".join([_with_imports(assignments, written), *sizes]),
            large=", ".join(large),
            large_in_full=_in_full(large) if in_full else "",
        )


def _in_full(arguments: Mapping[str, Any]) -> str:
    try:
        return _with_imports([f"{name} = {as_python_in_full(value)}" for name, value in arguments.items()])
    except Exception:  # a view hands on what another step has returned, and that can be anything
        return ""


def _with_imports(statements: Sequence[str], later_code: Sequence[str] = ()) -> str:
    code = "".join([*statements, *later_code])
    return "; ".join([*(line for prefix, line in _IMPORTS.items() if prefix in code), *statements])


class Failure(pytest.fail.Exception):  # type: ignore[name-defined]
    """Carries a problem out of a test."""

    part = ""  # of the result, where only that part is wrong

    def __init__(self, problem: Problem, call: Call | None = None, state: str = FAILED) -> None:
        self.problem, self.call, self.state = problem, call, state
        super().__init__(problem.kind, pytrace=False)

    def __repr__(self) -> str:
        return describe(self.described())

    __str__ = __repr__

    def described(self, in_full: bool = False) -> Problem:
        """Done late, since an experiment fails hundreds of times with nobody to tell."""
        return self.call.added_to(self.problem, in_full) if self.call else self.problem
