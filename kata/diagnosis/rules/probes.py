"""Models of known mistakes. One is named only if it alone gives the function's answers on a set of fresh inputs."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd

from kata.calling.trials import NoAnswer
from kata.checks import pasuje
from kata.diagnosis.evidence import Evidence

Mistakes = Iterator[tuple[str, Any]]  # a mistake in words, and what it gives: a value, a Part, a test of it, or NOTHING
Inputs = Iterator[tuple]
NOTHING = math.nan  # the mistake gives no answer for this input, as the least of no numbers does
_FEWEST_INPUTS = 2
_UNFIT = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError)


class Part(NamedTuple):
    """What a mistake does to one part of the result, under the name that the tests give it."""

    name: str
    value: Any


@dataclass(frozen=True)
class Probe:
    """`mistakes` takes the step's arguments. Students get it, so it yields wrong answers only.

    The first set of inputs shows every mistake. Each further one lacks an edge case, such as a tie, so that a function
    with two mistakes shows only the other one there.
    """

    mistakes: Callable[..., Mistakes]
    inputs: Sequence[Callable[[], Inputs]]
    of_edge_cases: Sequence[str] = ()  # the mistakes that give the right answer on some further set
    parts: Sequence[str] = ()  # of a tuple

    def proved(self, inputs: Callable[[], Inputs], fitting: list[tuple[str, str]], part: str) -> str | None:
        causes = {cause for cause, about in fitting if about == part} or {
            cause for cause, about in fitting if not about
        }
        is_blind = inputs is not self.inputs[0] and causes & set(self.of_edge_cases)
        return causes.pop() if len(causes) == 1 and not is_blind else None

    def models(self, arguments: Iterable[Any]) -> dict[tuple[str, int], Any]:
        """A mistake may have several forms, which share its words."""
        forms: Counter[str] = Counter()
        models = {}
        for cause, model in self.mistakes(*arguments):
            forms[cause] += 1
            models[cause, forms[cause]] = model
        return {key: model for key, model in models.items() if not (isinstance(model, float) and math.isnan(model))}

    def fitting(self, inputs: Inputs, ask: Callable[..., Any]) -> list[tuple[str, str]]:
        """The mistakes that give each of the function's answers, with the part that each is about."""
        hits: Counter[tuple[str, int]] = Counter()
        refuted: set[tuple[str, int]] = set()
        parts: dict[tuple[str, int], str] = {}
        for arguments in inputs:
            models = {key: model for key, model in self.models(arguments).items() if key not in refuted}
            if not models:
                continue
            try:
                answer = ask(*arguments)
            except NoAnswer:
                answer = NoAnswer
            refuted |= {key for key, model in models.items() if not self.fits(answer, model)}
            hits.update(models.keys())
            parts |= {key: _part(model) for key, model in models.items()}
        return [(key[0], parts[key]) for key in hits if key not in refuted and hits[key] >= _FEWEST_INPUTS]

    def fits(self, answer: Any, model: Any) -> bool:
        with suppress(*_UNFIT):  # the answer may be anything
            if isinstance(answer, pd.Series):
                answer = answer.to_dict()
            if isinstance(model, Part):
                answer, model = answer[self.parts.index(model.name) if self.parts else model.name], model.value
            return bool(model(answer)) if callable(model) else pasuje(answer, model)
        return False


def look_alike(evidence: Evidence) -> str | None:
    probe, failure = evidence.declared("PROBES"), evidence.wrong_result
    suspects = _suspects(probe, evidence)
    for inputs in probe.inputs if suspects else ():
        fitting = evidence.lab.once(inputs, lambda: probe.fitting(inputs(), evidence.ask))  # noqa: B023
        if cause := probe.proved(inputs, fitting, failure.part):
            # Only a mistake that another one has hidden so far may give a different answer in the failed call.
            is_alone = inputs is probe.inputs[0]
            models = [model for words, model in suspects if words == cause]
            return cause if any(not is_alone or probe.fits(failure.returned, model) for model in models) else None
    return None


def _suspects(probe: Probe, evidence: Evidence) -> list[tuple[str, Any]]:
    """The mistakes that would fail this very check. The function may have another, which a later test shows."""
    failure = evidence.wrong_result
    try:
        models = probe.models(evidence.arguments.values())
    except _UNFIT:  # such as no labels at all, for which no mistake is modelled
        return []

    def would_fail(model: Any) -> bool:
        if failure.comparison and (isinstance(model, Part) or not probe.parts):
            return not probe.fits(failure.comparison.expected, model.value if isinstance(model, Part) else model)
        return probe.fits(failure.returned, model)

    return [
        (key[0], model) for key, model in models.items() if _part(model) in ("", failure.part) and would_fail(model)
    ]


def _part(model: Any) -> str:
    return model.name if isinstance(model, Part) else ""
