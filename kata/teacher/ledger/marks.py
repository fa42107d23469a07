"""A teacher's mark, correction or decision, and what each position accepts."""

import re
import unicodedata
from dataclasses import dataclass
from decimal import Decimal
from functools import cache

from kata.course import Course, Step
from kata.teacher.files.spreadsheets import polish_number
from kata.teacher.people.rosters import identifier

CORRECTION = "korekta"
CHECKED, NOTE, HELD, REMOVED, CHOSEN, OWNER = "sprawdzone", "notatka", "wstrzymaj", "usun", "proba", "osoba"
DECISIONS = (CHECKED, NOTE, HELD, REMOVED, CHOSEN, OWNER)  # their comments are private

# Fingerprints of what a teacher sees at one position: an answer, a task's code, or the reasons for a flag.
Version = list[str]
Key = tuple[str, str]  # a mark's work and position


@dataclass(frozen=True)
class Mark:
    work: str  # or, in one partner's correction, their identifier
    position: str
    points: Decimal | None = None
    comment: str = ""
    version: Version | None = None  # what it was written for; None if not yet shown
    scale: Decimal | None = None  # the most that its question or step then gave

    @property
    def key(self) -> Key:
        return self.work, self.position

    @property
    def exact_points(self) -> str:
        return "" if self.points is None else f"{self.points:f}".replace(".", ",")

    @property
    def owners(self) -> list[str]:
        """The identifiers in a line that says whose a work is."""
        return [identifier(text) for text in re.findall(r"[^\s,;]+", self.comment)]


Marks = dict[Key, Mark]


def position_of(step: Step) -> str:
    return f"{step.task}/{step.name}"


@cache
def scales(course: Course) -> dict[str, Decimal]:
    """The most that each question and step gives, by position."""
    questions = {question.heading: question.points for question in course.questions}
    return questions | {position_of(step): Decimal(step.points) for step in course.steps}


def parsed_mark(course: Course, work: str, position: str, points: str, comment: str) -> Mark:
    """Like the next one, it raises ValueError, in Polish."""
    positions = [*scales(course), CORRECTION, *DECISIONS]
    known = position if position in positions else next((p for p in positions if _key(p) == _key(position)), None)
    if known is None:
        examples = [*(question.heading for question in course.questions[-1:]), position_of(course.steps[0])]
        raise ValueError(
            f"nie ma pozycji {position!r}. Pozycje to na przykład: {', '.join([*examples, CORRECTION, *DECISIONS])}."
        )
    text = points.strip().removeprefix("'").replace(",", ".").replace("\N{MINUS SIGN}", "-").replace("\N{EN DASH}", "-")
    if text and not re.fullmatch(r"[+-]?(\d{1,9}\.?\d{0,20}|\.\d{1,20})", text, re.ASCII):
        raise ValueError(f"{points!r} nie jest liczbą punktów.")
    return Mark(work, known, Decimal(text) if text else None, comment.strip())


def checked(course: Course, mark: Mark) -> Mark:
    """Against its own scale, which need not be today's."""
    if mark.position == CHOSEN:
        if mark.points is None or mark.points < 1 or mark.points % 1:
            raise ValueError(f"pozycja {CHOSEN} potrzebuje w kolumnie punkty numeru próby, licząc od 1.")
    elif mark.points is not None:
        if mark.position in DECISIONS:
            raise ValueError(f"pozycja {mark.position} nie ma punktów.")
        low, high = (-course.maximum, course.maximum) if mark.scale is None else (Decimal(0), mark.scale)
        if not low <= mark.points <= high:
            advice = " Punkty za odpowiedzi włącza za_odpowiedz w [oceny] w kurs.toml." if not high else ""
            limits = f"od {polish_number(low)} do {polish_number(high)}"
            raise ValueError(f"pozycja {mark.position} przyjmuje {limits} pkt, a nie {mark.exact_points}.{advice}")
    return mark


def _key(position: str) -> str:
    """A teacher may well write `próba` and `usuń`."""
    letters = unicodedata.normalize("NFD", position.casefold())
    return "".join(each for each in letters if not (unicodedata.combining(each) or each.isspace())).rstrip("/")
