"""Why a step is not passed, as data. `wording` puts it into words; no code reads those words back."""

from dataclasses import asdict, dataclass, field, fields, replace
from enum import StrEnum, auto
from typing import Any


class Kind(StrEnum):
    """The score's `rodzaj`."""

    NONE = ""  # the step is untouched, or its score is of format 1, which had no kinds
    RESULT = "wynik"
    EXCEPTION = "wyjatek"
    MODULE = "modul"
    LIMIT = "limit"
    INTERRUPTED = "przerwany"
    TOOL = "narzedzie"


class Event(StrEnum):
    """What happened, where a call with its result or exception does not say it."""

    NONE = ""
    IMPORT_FAILED = auto()
    STEP_TIME = auto()
    JOB_TIME = auto()
    MEMORY = auto()
    CRASH = auto()
    NOT_REACHED = auto()
    TEST_BROKE = auto()
    UNREADABLE_RESULT = auto()
    TOO_LARGE = auto()
    EXCESS = auto()
    FORBIDDEN = auto()
    NONSENSE = auto()


@dataclass(frozen=True)
class Place:
    file: str = ""  # as the student sees it, such as zadania/zadanie1.py
    line: int = 0
    code: str = ""

    def __str__(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file


@dataclass(frozen=True)
class Problem:
    kind: Kind
    place: Place = Place()
    event: Event = Event.NONE
    note: str = ""  # the words of a test, or of a stored score
    call: str = ""
    inputs: str = ""  # a line of Python that the call needs, and under it comments on the large arguments
    large: str = ""  # the names of those, which the test itself can build
    large_in_full: str = field(default="", compare=False)  # a line that builds them, where there is no test to run
    trace: tuple[Place, ...] = ()  # the student's own frames, the innermost last
    result: str = ""
    exception: str = ""
    expected: str = ""
    cause: str = ""  # the mistake that is proved to explain this failure
    advice: str = ""  # what falls short of a proof: a question, or what is true of every such exception
    second: "Problem | None" = None  # a later test's failure, which has another cause
    bug: str = ""  # what a rule of the diagnosis has raised; no student sees it
    printed: str = ""
    special: str = ""  # for a hidden test, what is special about its input
    command: str = ""  # repeats the test
    seconds: float = 0  # the time limit that was passed
    busy: bool = False  # the step had the processor for that time, so the machine's load is not to blame

    @property
    def may_be_chance(self) -> bool:
        """Whether load, an earlier step or a flaw of ours could explain it, so that it needs a second try."""
        if self.event is Event.STEP_TIME:
            return not self.busy
        return self.event in (Event.MEMORY, Event.CRASH, Event.TEST_BROKE)

    def blamed_on_the_result(self) -> "Problem":
        """A test that raises for this solution alone, and not for the reference one, met a result it cannot read."""
        return replace(self, kind=Kind.RESULT, event=Event.UNREADABLE_RESULT)

    def without_commands(self) -> "Problem":
        return replace(self, command="", second=self.second and self.second.without_commands())

    def to_json(self) -> dict[str, Any]:
        values = asdict(self) | {"second": self.second and self.second.to_json()}
        return {name: value for name, value in values.items() if value or name == "kind"}

    @classmethod
    def from_json(cls, values: dict[str, Any]) -> "Problem":
        simple = {
            each.name: each.type(values[each.name])
            for each in fields(cls)
            if each.name in values and isinstance(each.type, type) and each.type is not Place
        }
        trace = tuple(Place(**place) for place in values.get("trace", ()))
        second = cls.from_json(values["second"]) if "second" in values else None
        return cls(**simple, place=Place(**values.get("place", {})), trace=trace, second=second)


@dataclass(frozen=True)
class Diagnosis:
    """What the search for a cause adds to a problem."""

    cause: str = ""
    advice: str = ""
    bug: str = ""
    second: Problem | None = None
    second_test: str = ""  # its name

    def added_to(self, problem: Problem, second_command: str) -> Problem:
        second = self.second and replace(self.second, command=second_command)
        return replace(problem, cause=self.cause, advice=self.advice or problem.advice, bug=self.bug, second=second)
