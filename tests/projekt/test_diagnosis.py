"""A failure names its cause, can be repeated, and is the same verdict with or without a diagnosis."""

import inspect
import re
import shlex
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.tree import DecisionTreeClassifier

from kata.calling.failure import stub_of
from kata.calling.work import Work
from kata.checks.przyklady import tabela
from kata.diagnosis.rules.probes import Part
from kata.drzewa.dane import podzial
from kata.drzewa.diagnosis import PROBES
from kata.pages.scene import show_steps
from kata.runner import Job, Runner
from kata.verdict.values import as_python
from tests.projekt.helpers import COURSE, ROOT, STEPS, definition, make_work, run, run_pytest

WRONG_SHARE = definition("gini", "udzial = 1 / max(len(set(etykiety)), 1)\nreturn udzial")


def result_of(runner, folder, step, code, **options):
    (result,) = runner.run(Job(make_work(folder, "all", **{STEPS[step].task: code}), [STEPS[step]], **options))
    return result


@pytest.fixture
def reference():
    work = Work(COURSE, ROOT / "rozwiazania")
    yield lambda name: work.function(STEPS[name])
    work.close()


@pytest.mark.parametrize("step", PROBES)
def test_no_set_of_inputs_proves_a_mistake_of_the_right_solution(reference, step):
    probe, (general, *others) = PROBES[step], PROBES[step].inputs
    assert probe.fitting(general(), reference(step)) == []
    for inputs in others:
        fitting = probe.fitting(inputs(), reference(step))
        assert not any(probe.proved(inputs, fitting, part) for _, part in fitting)


@pytest.mark.slow
@pytest.mark.parametrize("step", PROBES)
def test_some_set_of_inputs_tells_each_known_mistake_from_all_others(step):
    probe, told_apart, known = PROBES[step], set(), set()
    for inputs in probe.inputs:
        models = [probe.models(arguments) for arguments in inputs()]
        for key in {
            key for each in models for key, model in each.items() if not callable(getattr(model, "value", model))
        }:
            known.add(key[0])
            own = [(each[key], each) for each in models if key in each]
            rivals = {
                other[0]
                for other in set().union(*models)
                if all(agree(probe, model, each.get(other, model)) for model, each in own)
            }
            if rivals == {key[0]}:
                told_apart.add(key[0])
    assert known - told_apart == set()


def agree(probe, model, other):
    if isinstance(model, Part):
        return isinstance(other, Part) and other.name == model.name and probe.fits(model.value, other.value)
    return probe.fits(model, other)


def test_the_reference_path_is_the_trees_own_on_every_test_row(reference):
    X, X_test, y, _ = podzial()
    tree = DecisionTreeClassifier(random_state=42).fit(X, y)
    paths = tree.decision_path(X_test)
    for position, (_, patient) in enumerate(X_test.iterrows()):
        nodes = paths.indices[paths.indptr[position] : paths.indptr[position + 1] - 1]
        assert [step[2] for step in reference("sciezka_decyzji")(tree, patient)] == tree.tree_.threshold[nodes].tolist()


@settings(derandomize=True, max_examples=40, deadline=None, database=None)
@given(st.lists(st.none() | st.integers(-9, 9) | st.floats(width=32) | st.text(max_size=3), min_size=1, max_size=6))
def test_a_small_input_is_printed_as_python_that_makes_it_again(cells):
    table = tabela(a=cells, b=range(len(cells)))
    again = eval(as_python(table), {"pd": pd, "np": np})
    assert again.index.tolist() == table.index.tolist()
    assert repr(again["a"].tolist()) == repr(table["a"].tolist())


def pasted(message):
    """As a student selects it: from after the label of the data to the end of the call, less that label."""
    data, call = re.search(r"(?:Dane: +(.*)\n)?Wywołanie: +([^\n]*)", message, re.DOTALL).groups("")
    return f"{data}\nreturned = {call}"


@pytest.mark.parametrize(
    ("step", "sizes"),
    [
        ("przewaga_nad_baggingiem", [(4, 3)]),
        ("policz_podzial", [(7, 1), (7,), (), ()]),
        pytest.param("przewaga_nad_lasem", [(4, 4), (241, 8), (241,), (), ()], marks=pytest.mark.slow),
        pytest.param("cechy_w_korzeniach", [(7,), (3,)], marks=pytest.mark.slow),
        pytest.param("waznosc_grup", [(), (43, 3), (43,), (), (), ()], marks=pytest.mark.slow),
    ],
)
def test_a_failures_data_and_call_can_be_pasted_into_an_empty_notebook(runner, tmp_path, step, sizes):
    names = {step: lambda *given, **named: [np.shape(each) for each in (*given, *named.values())]}
    exec(pasted(result_of(runner, tmp_path, step, definition(step, "return 1")).message), names)
    assert names["returned"] == sizes


@pytest.mark.slow
def test_the_pasted_data_are_those_of_the_call_that_failed_and_not_of_the_tests_last(runner, tmp_path):
    body = "figura = dobra(X, y, max_depth)\nif len(X) > 8:\n    figura.set_size_inches(4, 3)\nreturn figura"
    code = "dobra = narysuj_drzewo\n" + definition("narysuj_drzewo", body)
    names = {"narysuj_drzewo": lambda X, y, max_depth: (len(X), max_depth)}
    exec(pasted(result_of(runner, tmp_path, "narysuj_drzewo", code).message), names)
    assert names["returned"] == (241, 2)


@pytest.mark.slow
def test_the_last_line_repeats_that_one_test(tmp_path):
    work = make_work(tmp_path / "moje zadania", zadanie1=WRONG_SHARE)
    message = run_pytest(tmp_path, f"--zadania={work}", "-k", "zadanie1 and gini").score["kroki"][0]["komunikat"]
    _, command = message.splitlines()[-1].split(maxsplit=1)
    again = run(sys.executable, "-m", *shlex.split(command))
    assert "1 failed in" in again.stdout and "gini([1, 0, 1])" in again.stdout and "gini([1, 0, 1])" in message


def test_a_hidden_failure_says_what_was_special_and_stands_without_its_file(runner, tmp_path):
    fitted = "dobra = gini\n" + definition("gini", "return dobra(etykiety) if len(set(etykiety)) < 9 else 1")
    result = result_of(runner, tmp_path, "gini", fitted, seed=5)
    assert "klas do trzydziestu" in result.message and result.message.endswith("--ziarno=5")
    assert "ukryte/" not in result.without_hidden_tests().message
    fitted = "dobra = wytrenuj_pien\n" + definition("wytrenuj_pien", "return dobra(X.iloc[:, :8], y)")
    assert "dziewięć cech" in result_of(runner, tmp_path, "wytrenuj_pien", fitted).problem.special


@pytest.mark.parametrize(
    ("step", "is_hidden_input", "digest"),
    [
        ("ocen_alfy", "X.shape[1] == 9", "X[y == 1].to_numpy().max(), cv.random_state"),
        pytest.param("cechy_w_korzeniach", "len(las) > 7", "[t.tree_.feature[0] for t in las]", marks=pytest.mark.slow),
    ],
)
def test_a_student_who_lacks_a_hidden_test_can_paste_its_data(runner, tmp_path, step, is_hidden_input, digest):
    names = ", ".join(inspect.signature(stub_of(STEPS[step])).parameters)
    code = definition(step, f"if {is_hidden_input}:\n    raise ValueError(hash((*({digest}),)))\nreturn dobra({names})")
    result = result_of(runner, tmp_path, step, f"dobra = {step}\n{code}").without_hidden_tests()
    assert result.problem.special and "dane_testu" not in result.message
    with pytest.raises(ValueError) as again:
        exec(f"{code}\n{pasted(result.message)}", {})
    assert result.problem.exception == f"ValueError: {again.value}"


def test_a_views_data_can_be_pasted(tmp_path):
    work = make_work(tmp_path, "all", zadanie1=definition("wytrenuj_pien", "raise ValueError(X.to_numpy().sum())"))
    (result,) = show_steps(COURSE, work, None, [STEPS["wytrenuj_pien"]], [])
    names = {"wytrenuj_pien": lambda X, y: X.to_numpy().sum()}
    exec(pasted(result.message), names)
    assert names["returned"] == pytest.approx(float(result.problem.exception.split()[-1]))


def test_a_helper_named_like_a_library_is_told_so(runner, tmp_path):
    (tmp_path / "statistics.py").write_text("def udzialy(etykiety): ...")
    for code in (
        "from statistics import udzialy",
        definition("gini", "import statistics\nstatistics.udzialy(etykiety)"),
    ):
        assert "statistics.py nazywa się tak samo" in result_of(runner, tmp_path, "gini", code).problem.cause


@pytest.mark.slow
def test_with_no_capture_input_is_refused_at_once_and_a_symbol_is_no_failure(tmp_path):
    code = "dobra = gini\n" + definition("gini", "print('Σ')\nreturn dobra(etykiety)")
    work = make_work(tmp_path / "z", ["zadanie1"], zadanie1=code + definition("wytrenuj_pien", "input('ile? ')"))
    done = run_pytest(tmp_path, f"--zadania={work}", "-s", "tests/jawne/test_zadanie1.py", PYTHONIOENCODING="cp852")
    gini, stump, *_ = done.score["kroki"]
    assert gini["stan"] == "zaliczony" and "Nie używaj input()" in stump["przyczyna"] and "punkty" in done.stdout


@pytest.mark.slow
@pytest.mark.parametrize("trouble", ["sum(range(10**12))", "__import__('ctypes').string_at(0)"])
def test_a_diagnosis_that_hangs_or_crashes_changes_no_verdict(tmp_path, trouble):
    code = "wywolania = []\n" + definition(
        "gini", f"wywolania.append(etykiety)\nif wywolania[1:]:\n    {trouble}\nreturn 7"
    )
    with Runner(replace(COURSE, diagnosis_seconds=0.1)) as runner:
        first, second = runner.run(Job(make_work(tmp_path, "all", zadanie1=code), COURSE.steps[:2]))
    assert (first.kind, first.problem.result, second.passed) == ("wynik", "7", True)


@pytest.mark.slow
def test_a_green_run_does_not_even_load_the_rules(tmp_path):
    check = "import sys, pytest; pytest.main(['--rozwiazania', '-k', 'gini and zadanie1']); print(*sys.modules)"
    loaded = run(sys.executable, "-c", check).stdout.split()
    assert "kata.plugin" in loaded and not [name for name in loaded if re.match(r"kata.*(diagnosis|rules)", name)]


def test_a_wrapper_that_passes_its_arguments_on_is_not_said_to_ignore_them(runner, tmp_path):
    code = "import functools\ndobra = gini\n@functools.wraps(dobra)\ndef gini(*args):\n    return dobra(*args) + 7"
    result = result_of(runner, tmp_path, "gini", code)
    assert result.problem.result == "7.5" and "nie korzysta" not in result.problem.cause


@pytest.mark.parametrize(
    "rows",
    [
        "tabela.query('srednia_cv > srednia_cv.max() - @tolerancja')",
        "tabela[pd.eval('tabela.srednia_cv > tabela.srednia_cv.max() - tolerancja')]",
    ],
)
def test_an_argument_that_pandas_reads_from_a_string_is_not_said_to_be_ignored(runner, tmp_path, rows):
    code = "import pandas as pd\n" + definition("punkt_nasycenia", f"return {rows}.n_estimators.min()")
    assert result_of(runner, tmp_path, "punkt_nasycenia", code).problem.cause.startswith("Wynik równy granicy")
