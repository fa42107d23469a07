"""All that a test can ask of a student's code: one call of a step's function, and what was seen of it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

from kata.calling.failure import Call, Failure
from kata.calling.plain import Budget
from kata.calling.plain.decoding import Unreadable, decode
from kata.calling.plain.portrait import Portrait
from kata.calling.watches import Watch
from kata.course import Course, Step
from kata.verdict.problem import Event, Kind, Place, Problem

Function = Callable[..., Any]


@dataclass(frozen=True, eq=False)
class Observation:
    """Its values are plain data, whichever process made the call."""

    call: Call
    place: Place
    value: Any
    seconds: float
    changed: Mapping[str, Any]  # the arguments that the call has changed, as it left them
    notes: Sequence[Sequence[tuple]]  # for each watch
    failure: Failure | None  # if the function did not return
    original: Any  # the value itself, for a diagnosis in the process that made the call


@dataclass
class Report:
    """An observation as the student's process tells it, with its values still encoded."""

    place: Place = Place()
    value: Any = None
    seconds: float = 0.0
    changed: dict[str, Any] = field(default_factory=dict)
    notes: list[list[Any]] = field(default_factory=list)
    failure: Failure | None = None
    original: Any = None

    def read(self, call: Call, known: dict[int, Portrait]) -> Observation:
        budget = Budget()
        try:
            value = decode(self.value, budget, known)
            changed = {name: decode(argument, budget) for name, argument in self.changed.items()}
            notes = [[decode(["tuple", note], budget) for note in watch] for watch in self.notes]
        except Unreadable:
            failure = Failure(Problem(Kind.RESULT, self.place, Event.UNREADABLE_RESULT), call)
            return Report(notes=[[] for _ in self.notes], failure=failure).read(call, known)
        return Observation(call, self.place, value, self.seconds, changed, notes, self.failure, self.original)


class Examined(Protocol):
    """A folder of modules as the judge knows it: `Work` runs it in this process, and a grader behind the fence."""

    course: Course
    folder: Path

    def observe(self, step: Step, arguments: Sequence[Any], watches: Sequence[Watch]) -> Observation: ...

    def begin_step(self, step: Step) -> None:
        """Also ends the one before."""

    def end_step(self) -> None:
        """Nothing that the step did lasts beyond this."""

    def begin_test(self) -> None:
        """Forgets what was printed, and closes the figures."""

    def printed(self) -> str:
        """The last lines since the test began."""

    def close(self) -> None: ...
