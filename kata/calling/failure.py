"""The exception that ends a test, with what a diagnosis will want to know."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from types import FrameType
from typing import Any

import pytest

from kata.verdict.problem import Problem
from kata.verdict.score import FAILED
from kata.verdict.values import as_python, zapis
from kata.verdict.wording import describe

_LONGEST_INLINE = 50


@dataclass(eq=False)
class Call:
    """One call of a student's function, with the arguments as they were before it."""

    name: str
    arguments: Mapping[str, Any]
    frame: FrameType | None = None  # kept only for the debugger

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


@dataclass(frozen=True, eq=False)
class Comparison:
    """A part of a result, held against an expected value."""

    part: str
    got: Any
    expected: Any
    tolerance: float
    clues: Mapping[str, Any]  # a known mistake in words: the value that it gives, or a function that computes that
    matches: Callable[[Any, Any, float], bool]

    def fits(self, value: Any, exactly: bool = False) -> bool:
        return self.matches(self.got, value, 1e-13 if exactly else self.tolerance)

    def fits_clue(self, clue: str) -> bool:
        value = self.clues[clue]
        return self.fits(value() if callable(value) else value)


class Failure(pytest.fail.Exception):  # type: ignore[name-defined]
    """Carries a problem out of a test."""

    call: Call | None = None
    returned: tuple = ()  # the whole result, in a tuple, since it may be None
    comparison: Comparison | None = None

    def __init__(self, problem: Problem, state: str = FAILED) -> None:
        self.problem, self.state = problem, state
        super().__init__(self.problem.kind, pytrace=False)

    def __repr__(self) -> str:
        return describe(self.described())

    __str__ = __repr__

    def described(self) -> Problem:
        """Done late, since an experiment fails hundreds of times with nobody to tell."""
        return self.call.added_to(self.problem) if self.call else self.problem
