"""The exception that ends a test, and the call that led to it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

import numpy as np
import pytest

from kata.explain.values import show
from kata.problem import Kind, Place, Problem
from kata.score import FAILED
from kata.wording import describe


@dataclass(frozen=True, eq=False)
class Call:
    """One call of a student's function, with the arguments as they were before it."""

    name: str
    arguments: Mapping[str, Any]

    def added_to(self, problem: Problem) -> Problem:
        """The call as it could be typed, with the long arguments by name and explained below it."""
        written: list[str] = []
        legend = []
        for parameter, value in self.arguments.items():
            text = show(value, 12)
            if len(text) <= 50 and isinstance(value, Real | str | list | tuple | dict | np.ndarray | None):
                written.append(text if len(self.arguments) == 1 else f"{parameter}={text}")
            else:
                written.append(f"{parameter}={parameter}" if any("=" in one for one in written) else parameter)
                legend.append(f"{parameter}:\n{text}" if "\n" in text else f"{parameter}: {text}")
        return replace(problem, call=f"{self.name}({', '.join(written)})", inputs="\n".join(legend))


class Failure(pytest.fail.Exception):  # type: ignore[name-defined]
    """Carries a problem out of a test. A teacher's test may give it a plain message in place of one."""

    def __init__(self, problem: Problem | str, file: str = "", line: int = 0, state: str = FAILED) -> None:
        self.problem = Problem(Kind.RESULT, Place(file, line), note=problem) if isinstance(problem, str) else problem
        self.state = state
        super().__init__(describe(self.problem), pytrace=False)
