from collections import Counter

import pytest

from tests.projekt.cases import CASES
from tests.projekt.helpers import ORIGINAL, STEPS, needs_original

RIGHT = [case for case in CASES if case.kind == "right"]
WRONG = [case for case in CASES if case.kind == "wrong"]


def test_every_step_has_three_wrong_and_two_right_cases():
    counts = Counter((case.step, case.kind) for case in CASES if not case.fitted)
    assert [step for step in STEPS if counts[step, "wrong"] < 3 or counts[step, "right"] < 2] == []
    assert len(RIGHT) + len(WRONG) == len(CASES)


@pytest.mark.parametrize("case", RIGHT, ids=str)
def test_a_right_solution_passes(case, runner, tmp_path):
    result = case.result(runner, tmp_path)
    assert result.passed, result.message


@pytest.mark.parametrize("case", WRONG, ids=str)
def test_a_wrong_solution_fails_with_its_explanation(case, runner, tmp_path):
    """Each honest mistake is caught by the public tests alone; a fitted answer passes them, and only them."""
    result = case.result(runner, tmp_path, tests=["jawne"])
    if case.fitted:
        assert result.passed, result.message
        result = case.result(runner, tmp_path)
    assert result.state == "niezaliczony"
    assert case.says and case.says in result.message, result.message
    assert "Test nie umie odczytać" not in result.message
    result.message.encode("cp1250")  # a Polish console can show it


@pytest.mark.slow
@needs_original
@pytest.mark.parametrize("case", CASES, ids=str)
def test_the_verdict_is_the_same_on_the_original_table(case, runner, tmp_path):
    result = case.result(runner, tmp_path, data=ORIGINAL, seed=1)
    assert result.passed == (case.kind == "right"), result.message
