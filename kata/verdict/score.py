"""The one score. The terminal, the pages and every platform's format are written from it."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from kata.common.text import count, plain
from kata.course import Step
from kata.verdict.problem import Kind, Place, Problem
from kata.verdict.wording import describe

PASSED, FAILED, UNTOUCHED = "zaliczony", "niezaliczony", "nierozpoczety"
STATE_NAMES = {PASSED: "zaliczony", FAILED: "niezaliczony", UNTOUCHED: "do zrobienia"}


@dataclass(frozen=True)
class Result:
    step: Step
    state: str
    problem: Problem = Problem(Kind.NONE)
    view: str = ""  # the step's part of the report, as HTML
    evidence: Mapping[str, str] = field(default_factory=dict)  # by a question's heading: the HTML to stand beside it

    @property
    def passed(self) -> bool:
        return self.state == PASSED

    @property
    def points(self) -> int:
        return self.step.points if self.passed else 0

    @property
    def kind(self) -> Kind:
        return self.problem.kind

    @property
    def file(self) -> str:
        return plain(self.problem.place.file)

    @property
    def line(self) -> int:
        return self.problem.place.line

    @property
    def place(self) -> str:
        return plain(str(self.problem.place))

    @property
    def state_name(self) -> str:
        return "nieoceniony" if self.kind is Kind.TOOL else STATE_NAMES[self.state]

    @property
    def message(self) -> str:
        if self.state == UNTOUCHED:
            return f"{self.step.name}: do zrobienia ({self.place}) {plain(self.problem.advice)}".rstrip()
        return describe(self.problem)

    def without_hidden_tests(self) -> "Result":
        """For a student who lacks those files, and so could not run the command that repeats one."""
        return replace(self, problem=self.problem.without_commands()) if self.problem.special else self

    def without_large_data(self) -> "Result":
        return replace(self, problem=replace(self.problem, large_in_full=""))

    def to_json(self) -> dict[str, Any]:
        row = {
            "zadanie": self.step.task,
            "krok": self.step.name,
            "stan": self.state,
            "punkty": self.points,
            "maks": self.step.points,
            "komunikat": self.message,
            "plik": self.file,
            "wiersz": self.line,
            "rodzaj": self.kind.value,
            "przyczyna": plain(self.problem.cause),
        }
        return row | {"szczegoly": self.problem.to_json()} if self.kind or self.problem.advice else row

    def with_its_view(self) -> dict[str, Any]:
        """`to_json`, for the report."""
        return self.to_json() | {"widok": self.view, "do_pytan": self.evidence}

    @classmethod
    def from_json(cls, step: Step, row: dict[str, Any]) -> "Result":
        if (row["zadanie"], row["krok"]) != (step.task, step.name) or row["stan"] not in STATE_NAMES:
            raise ValueError(f"not a result of {step.id}")
        problem = Problem(Kind.NONE, Place(str(row["plik"]), int(row["wiersz"])))
        if "szczegoly" in row:
            problem = Problem.from_json(row["szczegoly"])
        return cls(step, row["stan"], problem, row.get("widok", ""), row.get("do_pytan", {}))


def total(results: Sequence[Result], extra: bool = False) -> tuple[int, int]:
    """Points earned and points possible, of the main tasks or of the extras."""
    counted = [result for result in results if result.step.extra == extra]
    return sum(result.points for result in counted), sum(result.step.points for result in counted)


def our_faults(results: Sequence[Result]) -> list[Result]:
    return [result for result in results if result.kind is Kind.TOOL]


def total_in_words(results: Sequence[Result]) -> str:
    totals = {"Razem": total(results), "Dodatki": total(results, extra=True)}
    sentences = [
        f"{label}: {count(points, 'punkt', 'punkty', 'punktów')} z {possible}."
        for label, (points, possible) in totals.items()
        if possible
    ]
    if faults := our_faults(results):
        sentences.append(f"Z winy narzędzia nie oceniono: {', '.join(result.step.name for result in faults)}.")
    return " ".join(sentences)


def table_lines(results: Sequence[Result]) -> list[tuple[str, str]]:
    """A heading and a line for each step, each with its colour."""
    if not results:
        return []
    width = max(len("krok"), *(len(result.step.name) for result in results))
    lines = [(f"{'zadanie':{len(results[0].step.task)}}  {'krok':{width}}  {'stan':12}  punkty  miejsce", "bold")]
    for result in results:
        step, points, colour = result.step, str(result.points), "green" if result.passed else "red"
        if result.kind is Kind.TOOL:
            points, colour = "?", "yellow"
        earned = f"{points}/{step.points}"
        line = f"{step.task}  {step.name:{width}}  {result.state_name:12}  {earned:6}  {result.place}"
        lines.append((line.rstrip(), colour))
    return lines


def as_json(results: Sequence[Result], seed: int, **more: Any) -> str:
    (points, possible), (extra_points, extra_possible) = total(results), total(results, extra=True)
    score = {
        "format": 1,
        "ziarno": seed,
        "punkty": points,
        "maks": possible,
        "punkty_dodatkowe": extra_points,
        "maks_dodatkowe": extra_possible,
        "kroki": [result.to_json() for result in results],
    }
    text = json.dumps(score | more, ensure_ascii=False, indent=1) + "\n"
    return text.encode(errors="backslashreplace").decode()  # a lone surrogate becomes its JSON escape
