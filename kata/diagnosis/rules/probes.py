"""The second look: a mistake is named by its value only if the function gives that value on several new inputs.

Students get the topic's probes, so each makes its own inputs: a function that took a step's input could solve the step.
"""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from kata.checks import pasuje
from kata.diagnosis.evidence import Evidence
from kata.diagnosis.rules.assumptions import with_the_index_mistake

Probes = Iterator[tuple[tuple, dict[str, Any]]]  # arguments, with what each known mistake gives for them


def look_alike(evidence: Evidence) -> str | None:
    causes = (_fitting_mistake(evidence, probes()) for probes in evidence.declared("PROBES"))
    cause = next(filter(None, causes), None)
    return cause and with_the_index_mistake(cause, evidence)


def _fitting_mistake(evidence: Evidence, probes: Probes) -> str | None:
    fitting: list[str] | None = None
    for arguments, mistakes in probes:
        answer = evidence.ask(*arguments)
        fitting = [cause for cause in fitting or mistakes if cause in mistakes and fits(answer, mistakes[cause])]
        if not fitting:
            return None
    return fitting[0] if fitting else None


def fits(answer: Any, mistaken: Any) -> bool:
    """A mistake is a value, or a test of the answer. A dictionary need only give the keys that it concerns."""
    if isinstance(answer, pd.Series):
        answer = answer.to_dict()
    try:
        if callable(mistaken):
            return bool(mistaken(answer))
        if isinstance(mistaken, dict):
            answer = {key: answer[key] for key in mistaken}
        return pasuje(answer, mistaken)
    except (LookupError, TypeError, ValueError, AttributeError):
        return False
