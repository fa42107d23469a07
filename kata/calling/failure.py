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
from kata.verdict.values import as_python, zapis
from kata.verdict.wording import describe

_LONGEST_INLINE = 50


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

    def added_to(self, problem: Problem) -> Problem:
        """The call as it could be typed. Longer arguments get a line of their own: Python, or else a comment."""
        written: list[str] = []
        lines = []
        for name, value in self.arguments.items():
            code = as_python(value)
            if code and len(code) <= _LONGEST_INLINE and not code.startswith("pd.DataFrame"):
                written.append(code if len(self.arguments) == 1 else f"{name}={code}")
            else:
                written.append(f"{name}={name}" if any("=" in earlier for earlier in written) else name)
                lines.append(f"{name} = {code}" if code else f"# {name}: {' '.join(zapis(value, depth=1).split())}")
        return replace(problem, call=f"{self.name}({', '.join(written)})", inputs="\n".join(lines))


class Failure(pytest.fail.Exception):  # type: ignore[name-defined]
    """Carries a problem out of a test."""

    def __init__(self, problem: Problem, call: Call | None = None, state: str = FAILED) -> None:
        self.problem, self.call, self.state = problem, call, state
        super().__init__(problem.kind, pytrace=False)

    def __repr__(self) -> str:
        return describe(self.described())

    __str__ = __repr__

    def described(self) -> Problem:
        """Done late, since an experiment fails hundreds of times with nobody to tell."""
        return self.call.added_to(self.problem) if self.call else self.problem
