"""Names the student's mistake: the first rule that recognises it wins, and with none there is no cause."""

import warnings
from collections.abc import Iterable
from contextlib import suppress
from itertools import chain
from typing import Any, cast

from kata.calling.failure import Failure
from kata.diagnosis.evidence import Evidence, Rule
from kata.diagnosis.rules import assumptions, attributes, calls, code, lookups, names, repairs, results, syntax
from kata.diagnosis.rules.figures import RULES as FIGURE_RULES
from kata.diagnosis.rules.probes import look_alike
from kata.verdict.problem import Event, Kind


def diagnose(evidence: Evidence) -> str:
    with warnings.catch_warnings(action="ignore"):
        return _first(_rules(evidence), evidence)


def diagnose_from_data(failure: Failure) -> str:
    """For a judge behind the fence: the rules that read only what a test has compared, and run nothing."""
    evidence = Evidence(failure, lab=cast(Any, None))
    with warnings.catch_warnings(action="ignore"):
        return _first([results.stated_by_the_test, *results.COMPARISONS, *results.FACTS], evidence)


def _first(rules: Iterable[Rule], evidence: Evidence) -> str:
    for rule in rules:
        with suppress(Exception):
            if cause := rule(evidence):
                return cause
    return ""


def _rules(evidence: Evidence) -> list[Rule]:
    """From direct evidence, through experiments, to what merely narrows the search."""
    problem = evidence.failure.problem
    if problem.event is Event.STEP_TIME:
        return [code.loop_that_changes_nothing]
    if problem.kind not in (Kind.RESULT, Kind.EXCEPTION, Kind.MODULE):
        return [results.stated_by_the_test]
    if evidence.error is None and problem.kind is Kind.MODULE:
        return [code.misnamed_function, results.stated_by_the_test]
    if evidence.error is None:
        return [
            *results.RETURNED_THE_WRONG_THING,
            code.return_inside_a_loop,
            _unused_argument_and_its_effect,
            *code.RULES,
            *_about_the_effect(evidence),
            assumptions.assumption_about_the_input,
            *results.COMPARISONS,
            *_LAST_RESORTS,
            *results.FACTS,
        ]
    slips = [*syntax.RULES, *chain(*evidence.offered("EXCEPTION_RULES")), *names.RULES, *attributes.RULES, *calls.RULES]
    facts = [*lookups.FACTS, *calls.FACTS, *attributes.FACTS]
    if problem.kind is Kind.MODULE:
        return [*slips, *lookups.RULES, code.work_at_the_top_level]
    experiments = [code.exhausted_generator, assumptions.assumption_about_the_input, *_LAST_RESORTS]
    return [*slips, *lookups.RULES, *experiments, *facts, code.unused_argument]


def _about_the_effect(evidence: Evidence) -> list[Rule]:
    return [*FIGURE_RULES, look_alike, *chain(*evidence.offered("RESULT_RULES")), results.stated_by_the_test]


def _unused_argument_and_its_effect(evidence: Evidence) -> str | None:
    if cause := code.unused_argument(evidence) or code.overwritten_argument(evidence):
        effect = _first(_about_the_effect(evidence), evidence)
        return f"{cause} {effect}".strip()
    return None


_LAST_RESORTS = [
    code.leans_on_a_failed_step,
    repairs.a_likely_edit_mends_it,
    results.only_one_special_case,
    repairs.another_edit_mends_it,
]
