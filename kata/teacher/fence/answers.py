"""What a step's process sends back: a line of JSON for each order. Its reader believes nothing."""

import json
import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import astuple
from typing import Any

from kata.calling.failure import Call, Failure
from kata.calling.observing import Report
from kata.calling.plain import LARGEST, NODE_SIZE
from kata.common.text import shorten
from kata.verdict.problem import Diagnosis, Event, Kind, Place, Problem
from kata.verdict.score import FAILED, UNTOUCHED

LONGEST_LINE = 2 * LARGEST
READY = b'{"ready": true}\n'

_MOST_PARTS = 8 * LARGEST // NODE_SIZE  # parsed, an empty list takes twenty times the room of its text
_LONGEST_TEXT = 2000
_TEXTS = ("exception", "expected", "cause", "advice")
_SECOND_TEXTS = (*_TEXTS, "call", "inputs", "large", "result")
_DIAGNOSIS_TEXTS = ("cause", "advice", "bug", "second_test")
# Never a fault of ours, nor a time limit: only the judge may say those.
_KINDS = set(Kind) - {Kind.TOOL}
_EVENTS = {Event.NONE, Event.IMPORT_FAILED, Event.MEMORY, Event.TOO_LARGE, Event.EXCESS, Event.FORBIDDEN}


class Nonsense(Exception):
    """The line is not one that our side of the process writes."""


def of_report(report: Report, printed: str) -> bytes:
    told = {name: getattr(report, name) for name in ("value", "seconds", "changed", "notes")}
    failure = report.failure and _of_failure(report.failure)
    return _line(**told, place=astuple(report.place), failure=failure, printed=printed)


def _of_failure(failure: Failure) -> dict[str, Any]:
    return _of_problem(failure.problem, _TEXTS) | {"called": bool(failure.call)}


def _of_problem(problem: Problem, texts: Sequence[str]) -> dict[str, Any]:
    told = {name: getattr(problem, name) for name in ("kind", "event", *texts)}
    return told | {"places": list(map(astuple, [problem.place, *problem.trace]))}


def read_report(line: bytes, call: Call, watches: int) -> tuple[Report, str]:
    """With what was printed. The values stay encoded."""
    with _reading(line) as told:
        seconds, changed, notes = told["seconds"], told["changed"], told["notes"]
        _require(type(seconds) is float and math.isfinite(seconds) and changed.keys() <= call.arguments.keys())
        _require(type(notes) is list and [type(watch) for watch in notes] == [list] * watches)
        failure = None if told["failure"] is None else _failure(told["failure"], call)
        return Report(_place(told["place"]), told["value"], seconds, changed, notes, failure), _text(told["printed"])


def _failure(told: Any, call: Call) -> Failure:
    problem = _problem(told, _TEXTS)
    return Failure(problem, call if told["called"] else None, UNTOUCHED if problem.kind is Kind.NONE else FAILED)


def _problem(told: Any, texts: Sequence[str]) -> Problem:
    kind, event = Kind(told["kind"]), Event(told["event"])
    _require(kind in _KINDS and event in _EVENTS)
    place, *trace = map(_place, told["places"][:4])
    said: dict[str, Any] = {name: _text(told[name]) for name in texts}
    return Problem(kind, place, event, trace=tuple(trace), **said)


def of_whereabouts(trace: tuple[Place, ...], computed: float, printed: str) -> bytes:
    return _line(places=list(map(astuple, trace)), computed=computed, printed=printed)


def read_whereabouts(line: bytes) -> tuple[tuple[Place, ...], float, str]:
    with _reading(line) as told:
        _require(type(told["computed"]) is float)
        return tuple(map(_place, told["places"][:3])), told["computed"], _text(told["printed"])


def of_diagnosis(diagnosis: Diagnosis) -> bytes:
    told = {name: getattr(diagnosis, name) for name in _DIAGNOSIS_TEXTS}
    return _line(**told, second=diagnosis.second and _of_problem(diagnosis.second, _SECOND_TEXTS))


def read_diagnosis(line: bytes) -> Diagnosis:
    with _reading(line) as told:
        second = None if told["second"] is None else _problem(told["second"], _SECOND_TEXTS)
        return Diagnosis(second=second, **{name: _text(told[name]) for name in _DIAGNOSIS_TEXTS})


def _line(**told: Any) -> bytes:
    return json.dumps(told).encode() + b"\n"


@contextmanager
def _reading(line: bytes) -> Iterator[Any]:
    _require(len(line) <= LONGEST_LINE and line.count(b"[") + line.count(b"{") <= _MOST_PARTS)
    try:
        yield json.loads(line)
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
        raise Nonsense from error


def _place(told: Any) -> Place:
    file, line, code = told
    _require(type(line) is int and 0 <= line < 10**7)
    return Place(_text(file, 200), line, _text(code, 200))


def _text(told: Any, longest: int = _LONGEST_TEXT) -> str:
    _require(type(told) is str)
    return shorten(told, longest)


def _require(condition: bool) -> None:
    if not condition:
        raise Nonsense
