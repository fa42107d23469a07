"""Why a step is not passed, as data. `wording` puts it into words; no code reads those words back."""

from dataclasses import asdict, dataclass, fields, replace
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
    large: str = ""  # the names of those, which only the test itself can build
    trace: tuple[Place, ...] = ()  # the student's own frames, the innermost last
    result: str = ""
    exception: str = ""
    expected: str = ""
    cause: str = ""  # the student's actual mistake, named only on evidence
    advice: str = ""  # what is true of every such exception, and so is no cause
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

    def to_json(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if value or name == "kind"}

    @classmethod
    def from_json(cls, values: dict[str, Any]) -> "Problem":
        simple = {
            field.name: field.type(values[field.name])
            for field in fields(cls)
            if field.name in values and isinstance(field.type, type) and field.type is not Place
        }
        trace = tuple(Place(**place) for place in values.get("trace", ()))
        return cls(**simple, place=Place(**values.get("place", {})), trace=trace)
