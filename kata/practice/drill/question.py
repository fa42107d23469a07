"""What a topic's questions are made of."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from random import Random
from string import ascii_uppercase


@dataclass(frozen=True)
class Question:
    text: str
    answer: Fraction | int | str  # a text is one of the options
    solution: str
    table: Sequence[Sequence[object]] = ()  # its first row is the heading
    drawing: str = ""  # in characters, at most 46 wide
    options: Sequence[str] = ()

    @property
    def lettered(self) -> dict[str, str]:
        return dict(zip(ascii_uppercase, self.options, strict=False))

    @property
    def key(self) -> str:
        """The answer, as a key gives it."""
        if isinstance(self.answer, str):
            return ascii_uppercase[self.options.index(self.answer)]
        is_rounded = (self.answer * 10_000).denominator > 1
        return f"{self.answer}, czyli około {float(self.answer):.3f}" if is_rounded else decimal(self.answer)


@dataclass(frozen=True)
class Kind:
    task: str
    make: Callable[[Random], Question]
    section: str = ""  # of the lesson


def decimal(number: Fraction | float) -> str:
    return f"{round(float(number), 4):g}"
