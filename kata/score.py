"""The one score. The terminal, the pages and every platform's format are written from it."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kata.course import Step
from kata.text import count

PASSED, FAILED, UNTOUCHED = "zaliczony", "niezaliczony", "nierozpoczety"
STATE_NAMES = {PASSED: "zaliczony", FAILED: "niezaliczony", UNTOUCHED: "do zrobienia"}
STATE_COLOURS = {PASSED: "green", FAILED: "red", UNTOUCHED: "red"}


@dataclass(frozen=True)
class Result:
    step: Step
    state: str
    message: str = ""
    file: str = ""  # as the student sees it, such as zadania/zadanie1.py
    line: int = 0
    view: str = ""  # the step's part of the report, as HTML

    @property
    def passed(self) -> bool:
        return self.state == PASSED

    @property
    def points(self) -> int:
        return self.step.points if self.passed else 0

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file

    def to_json(self) -> dict[str, Any]:
        return {
            "zadanie": self.step.task,
            "krok": self.step.name,
            "stan": self.state,
            "punkty": self.points,
            "maks": self.step.points,
            "komunikat": self.message,
            "plik": self.file,
            "wiersz": self.line,
        }

    @classmethod
    def from_json(cls, step: Step, row: dict[str, Any]) -> "Result":
        if (row["zadanie"], row["krok"]) != (step.task, step.name) or row["stan"] not in STATE_NAMES:
            raise ValueError(f"not a result of {step.id}")
        return cls(step, row["stan"], str(row["komunikat"]), str(row["plik"]), int(row["wiersz"]), row.get("widok", ""))


def total(results: Sequence[Result], extra: bool = False) -> tuple[int, int]:
    """Points earned and points possible, of the main tasks or of the extras."""
    counted = [result for result in results if result.step.extra == extra]
    return sum(result.points for result in counted), sum(result.step.points for result in counted)


def total_in_words(results: Sequence[Result]) -> str:
    totals = {"Razem": total(results), "Dodatki": total(results, extra=True)}
    return " ".join(
        f"{label}: {count(points, 'punkt', 'punkty', 'punktów')} z {possible}."
        for label, (points, possible) in totals.items()
        if possible
    )


def table_lines(results: Sequence[Result]) -> list[tuple[str, str]]:
    """A line for each step, with its colour."""
    width = max((len(result.step.name) for result in results), default=0)
    return [
        (
            f"{result.step.task}  {result.step.name:{width}}  {STATE_NAMES[result.state]:12}"
            f"  {result.points}/{result.step.points}  {result.place}".rstrip(),
            STATE_COLOURS[result.state],
        )
        for result in results
    ]


def next_step_lines(result: Result) -> list[str]:
    step = result.step
    return [
        f'Następny krok: pytest -k "{step.task} and {step.name}"',
        f"Podpowiedź:    kata podpowiedz {step.task} {step.name}",
    ]


def timeout_message(seconds: float) -> str:
    return f"Krok przekroczył limit czasu ({seconds:g} s). Sprawdź, czy każda pętla kiedyś się kończy."


def write_score(path: Path, results: Sequence[Result], seed: int, **more: Any) -> None:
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
    path.write_text(json.dumps(score | more, ensure_ascii=False, indent=1) + "\n", "utf-8")
