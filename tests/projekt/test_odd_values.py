"""The checks are total: whatever a function returns, the failure is about that result."""

import pytest

from kata.runner import Job
from kata.verdict.problem import Event
from tests.projekt.helpers import COURSE, definition, make_work

PRELUDE = """
import numpy as np, pandas as pd

class Dziwny:
    def __repr__(self): raise ValueError
    def __eq__(self, other): raise ValueError

def w_srodku(wynik, dziwna):
    "The right container, with the odd value in place of each number and text."
    if isinstance(wynik, pd.DataFrame):
        return pd.DataFrame({name: w_srodku(wynik[name], dziwna) for name in wynik})
    if isinstance(wynik, pd.Series | np.ndarray):
        cells = np.empty(len(wynik), object)
        for position in range(len(wynik)):
            cells[position] = dziwna
        return pd.Series(cells, wynik.index) if isinstance(wynik, pd.Series) else cells
    if isinstance(wynik, dict):
        return {key: w_srodku(value, dziwna) for key, value in wynik.items()}
    if isinstance(wynik, list | tuple):
        return type(wynik)(w_srodku(value, dziwna) for value in wynik)
    return dziwna
"""
QUICK = ["None", "'abc'", "(None, None)", "pd.DataFrame()", "Dziwny()"]
MORE = ["[]", "{}", "np.nan", "10**400", "1j", "np.array('a')", "np.eye(2)", "pd.NA", "iter([1])", "np.inf"]
MORE += ["pd.Series([1], [[1], [2]])", "pd.DataFrame([[1, 2]], columns=[['srednia_cv', 'gini'], ['a', 'b']])"]


def assert_all_fail_on_their_result(quick_runner, folder, code_of):
    code = {task.name: PRELUDE + "".join(map(code_of, task.steps)) for task in COURSE.tasks}
    results = quick_runner.run(Job(make_work(folder, "all", **code), COURSE.steps, tests=["jawne"]))
    calls_another = ("policz_podzial", "najlepszy_podzial", "zbuduj_drzewo", "przewiduj")
    odd = [
        f"{result.step.name}: {result.message}"
        for result in results
        if result.kind != "wynik" or result.problem.event is not Event.NONE or not result.problem.expected
        if not (result.step.name in calls_another and result.kind == "wyjatek")
    ]
    assert not odd, "\n\n".join(odd)


@pytest.mark.parametrize("value", [*QUICK, *(pytest.param(value, marks=pytest.mark.slow) for value in MORE)])
def test_an_odd_result_is_explained_in_every_step(quick_runner, tmp_path, value):
    assert_all_fail_on_their_result(quick_runner, tmp_path, lambda step: definition(step.name, f"return {value}"))


@pytest.mark.slow
@pytest.mark.parametrize("value", ["None", "'abc'", "Dziwny()", "10**400", "np.eye(2)", "pd.NA", "[1]", "np.inf"])
def test_an_odd_value_inside_the_right_container_is_explained_in_every_step(quick_runner, tmp_path, value):
    def wrapped(step):
        arguments = "*list(locals().values())"
        return f"_{step.name} = {step.name}\n" + definition(
            step.name, f"return w_srodku(_{step.name}({arguments}), {value})"
        )

    assert_all_fail_on_their_result(quick_runner, tmp_path, wrapped)
