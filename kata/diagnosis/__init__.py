"""Names the student's mistake. The first rule that proves a cause of this very failure wins."""

import traceback
import warnings
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Any, cast

from kata.calling.failure import Failure
from kata.calling.trials import NoAnswer, NoMoreTrials
from kata.diagnosis.evidence import Evidence, Rule
from kata.diagnosis.rules import assumptions, attributes, calls, code, figures, lookups, names, repairs, results, syntax
from kata.diagnosis.rules.probes import look_alike
from kata.diagnosis.source import DoesNotApply
from kata.verdict.problem import Diagnosis, Event, Kind

_MOST_FAILURES = 6  # among which a second mistake is sought
_QUESTIONS = [code.leans_on_a_failed_step, results.special_case]
_BEHIND_OTHERS = [repairs.mistaken_idea, code.unused_argument]  # a later test may show the same mistake in other words


def diagnose(evidence: Evidence) -> Diagnosis:
    search = _Search()
    found = Diagnosis(search.first(_rules(evidence), evidence))
    if evidence.failure.problem.kind in (Kind.RESULT, Kind.EXCEPTION):
        if evidence.test and not evidence.test.is_hidden and search.winner not in _BEHIND_OTHERS:
            with suppress(NoMoreTrials):
                found = _with_a_second_mistake(found, evidence, search)
        found = found if found.cause else replace(found, advice=search.first(_QUESTIONS, evidence))
    return replace(found, bug=search.bug)


def cause_from_data(failure: Failure) -> str:
    """For a judge behind the fence: the rules that read only what a test has compared, and run nothing."""
    rules = [results.stated_by_the_test, results.known_mistake, *results.COMPARISONS]
    return _Search().first(rules, Evidence(failure, lab=cast(Any, None)))


@dataclass
class _Search:
    bug: str = ""
    winner: Rule | None = None

    def first(self, rules: Iterable[Rule], evidence: Evidence) -> str:
        for rule in rules:
            try:
                with suppress(DoesNotApply, NoAnswer, NoMoreTrials), warnings.catch_warnings(action="ignore"):
                    if words := rule(evidence):
                        self.winner = rule
                        return words
            except Exception:  # ours, so it must cost the student neither the verdict nor another rule's cause
                self.bug = traceback.format_exc(-3)
        return ""


def _with_a_second_mistake(found: Diagnosis, first: Evidence, search: _Search) -> Diagnosis:
    """What a later test merely states may be an effect of the first mistake, so only a mistake's own proof counts."""
    first_rule = search.winner
    for test, failure in islice(first.lab.failures(), _MOST_FAILURES):
        is_at_the_same_line = failure.problem.trace and failure.problem.trace == first.failure.problem.trace
        if not (test == first.test or is_at_the_same_line or failure.problem.cause):
            evidence = Evidence(failure, first.lab, test)
            of_a_value = [*_observations(evidence), look_alike, results.known_mistake_everywhere]
            of_an_exception = [rule for rule in _slips(evidence) if rule is not first_rule]
            rules = of_an_exception if failure.problem.kind is Kind.EXCEPTION else of_a_value
            cause = search.first([repairs.evident_slip, *rules], evidence)
            if cause and cause.split()[:4] != found.cause.split()[:4]:  # its figures may differ from test to test
                return replace(found, second=replace(failure.described(), cause=cause), second_test=test.name)
    return found


def _rules(evidence: Evidence) -> list[Rule]:
    """From what the failure itself shows, through experiments, to facts that say less."""
    problem = evidence.failure.problem
    if problem.event is Event.STEP_TIME:
        return [code.loop_that_changes_nothing]
    if problem.kind is Kind.MODULE and evidence.error:
        return [*_slips(evidence), code.work_at_the_top_level]
    if problem.kind is Kind.MODULE:
        return [code.misnamed_function, results.stated_by_the_test]
    if problem.kind is Kind.EXCEPTION:
        return [
            *_slips(evidence),
            repairs.evident_slip,
            assumptions.relies_on_the_index,
            assumptions.relies_on_the_form,
            repairs.mistaken_idea,
            lookups.not_there,
            calls.operands_of_the_wrong_kind,
            attributes.no_such_attribute,
        ]
    if problem.kind is not Kind.RESULT or problem.event is not Event.NONE:
        return [results.stated_by_the_test]
    return [
        *results.RETURNED_THE_WRONG_THING,
        *figures.RULES,
        repairs.evident_slip,
        results.stated_by_the_test,
        code.state_between_calls,
        *_observations(evidence),
        assumptions.relies_on_the_index,
        look_alike,
        results.known_mistake,
        repairs.mistaken_idea,
        assumptions.relies_on_the_form,
        *results.COMPARISONS,
        code.unused_argument,
    ]


def _slips(evidence: Evidence) -> list[Rule]:
    """Of an exception."""
    of_the_topic = chain(*evidence.offered("EXCEPTION_RULES"))
    return [*syntax.RULES, *of_the_topic, *names.RULES, *attributes.RULES, *calls.RULES]


def _observations(evidence: Evidence) -> list[Rule]:
    """Of what the code does on its way to a wrong value."""
    return list(chain(*evidence.offered("RESULT_RULES")))
