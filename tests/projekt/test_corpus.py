import os
from collections import Counter
from contextlib import ExitStack
from dataclasses import replace
from functools import cache

import pytest

from kata.runner import Runner
from kata.teacher.judging.grader import Grader
from tests.projekt.cases import CASES, FIRST_CORPUS
from tests.projekt.helpers import COURSE, ORIGINAL, STEPS, best_confinement, needs_original

SAMPLE = int(os.environ.get("KATA_CAUSES_EVERY", 20))  # 1 checks every verdict and cause behind the fence
FENCED = [case for number, case in enumerate(CASES) if case.fitted or number % max(1, SAMPLE // 4) == 0]
AMPLE_SECONDS = 60  # so that only the counts bound a diagnosis, and the machine's speed fails no test


def with_a_quick_sample(kind):
    """The README's command runs one case of each step; `-m slow` runs the others."""
    cases = [case for case in CASES if case.kind == kind]
    quick = {case.step: case for case in reversed(cases)}.values()
    return [pytest.param(case, id=str(case), marks=[] if case in quick else [pytest.mark.slow]) for case in cases]


@pytest.fixture(scope="module")
def runner():
    with Runner(replace(COURSE, diagnosis_seconds=AMPLE_SECONDS)) as warm:
        yield warm


@pytest.fixture(scope="module")
def fenced():
    """Runs a case as `kata ocen` does."""
    with ExitStack() as stack:
        graders = cache(
            lambda seconds: stack.enter_context(Grader(replace(COURSE, diagnosis_seconds=seconds), best_confinement()))
        )
        yield lambda case, diagnosis=0: case.result(*graders(diagnosis).judge_of({}))


def test_every_step_has_three_wrong_and_two_right_cases():
    counts = Counter((case.step, case.kind) for case in CASES if not case.fitted)
    assert [step for step in STEPS if counts[step, "wrong"] < 3 or counts[step, "right"] < 2] == []
    assert {case.kind for case in CASES} == {"right", "wrong"} and len(set(map(str, CASES))) == len(CASES)


def test_nearly_every_single_mistake_has_a_cause():
    single = [case for case in CASES if case.kind == "wrong" and not case.is_messy]
    assert sum(bool(case.cause) for case in single) >= 0.95 * len(single)


@pytest.mark.parametrize("case", with_a_quick_sample("right"))
def test_a_right_solution_passes(case, runner, tmp_path):
    result = case.result(runner, tmp_path)
    assert result.passed, result.message


@pytest.mark.parametrize("case", with_a_quick_sample("wrong"))
def test_a_wrong_solution_fails_with_its_cause(case, runner, tmp_path):
    """Each honest mistake is caught by the public tests alone; a fitted answer passes them, and only them."""
    result = case.result(runner, tmp_path, tests=["jawne"])
    if case.fitted:
        assert result.passed, result.message
        result = case.result(runner, tmp_path)
    cause = result.to_json()["przyczyna"]
    assert result.state == "niezaliczony" and result.kind in ("wynik", "wyjatek", "modul", "limit")
    assert case.cause in cause and bool(cause) == bool(case.cause), result.message
    assert not result.problem.bug, result.problem.bug
    assert case.second in (second := result.problem.second.cause if result.problem.second else ""), result.message
    assert bool(second) == bool(case.second), result.message
    assert "Test nie umie odczytać" not in result.message
    result.message.encode("cp1250")  # a Polish console can show it


@pytest.mark.slow
@pytest.mark.parametrize("case", FENCED, ids=str)
def test_the_verdict_is_the_same_behind_the_fence(case, fenced):
    """The cause is too. Both sides run the same tests, so samples show that, and keep the suite short."""
    is_sampled = CASES.index(case) % SAMPLE == 0
    result = fenced(case, diagnosis=AMPLE_SECONDS * is_sampled)
    assert result.passed == (case.kind == "right") and result.kind in ("", "wynik", "wyjatek", "modul", "limit")
    assert result.passed or bool(result.problem.special) == case.fitted, result.message
    if is_sampled and not case.fitted:  # for those, plain pytest also reruns the hidden test that failed
        assert case.cause in result.problem.cause and bool(result.problem.cause) == bool(case.cause), result.message


@pytest.mark.slow
@needs_original
@pytest.mark.parametrize("case", FIRST_CORPUS, ids=str)
def test_the_verdict_is_the_same_on_the_original_table_and_with_no_diagnosis(case, quick_runner, tmp_path):
    result = case.result(quick_runner, tmp_path, data=ORIGINAL, seed=1)
    assert result.passed == (case.kind == "right"), result.message
