"""A cause is proved, explains the evidence above it, and does not depend on the machine."""

import os
import subprocess
import sys
from contextlib import ExitStack
from itertools import starmap
from unittest.mock import Mock

import pytest

from kata.calling.failure import Failure
from kata.diagnosis import diagnose
from kata.diagnosis.rules import code
from kata.teacher.judging.grader import Grader
from kata.verdict.problem import Event, Kind, Problem
from kata.verdict.wording import describe
from tests.projekt.cases import Case
from tests.projekt.helpers import COURSE, best_confinement

UNSEEDED = """
wiersze = []
for glebokosc in glebokosci:
    drzewo = DecisionTreeClassifier(max_depth=glebokosc).fit(X, y)
    print("na uczących:", drzewo.score(X, y))
    oceny = cross_val_score(drzewo, X, y, cv=cv)
    wiersze.append([glebokosc, drzewo.get_depth(), drzewo.get_n_leaves(), oceny.mean(), oceny.std()])
return pd.DataFrame(wiersze, columns=["max_depth", "glebokosc", "liczba_lisci", "srednia_cv", "odchylenie_cv"])
"""
UNSEEDED_AND_TRAINING_SCORE = UNSEEDED.replace("oceny.mean()", "drzewo.score(X, y)")
OUT_OF_BAG = """
wiersze = []
for ile in liczby_drzew:
    start = time.perf_counter()
    las = RandomForestClassifier(ile, oob_score=True, random_state=42).fit(X, y)
    wiersze.append([ile, las.oob_score_, 0.0, time.perf_counter() - start])
return pd.DataFrame(wiersze, columns=["n_estimators", "srednia_cv", "odchylenie_cv", "czas_s"])
"""
NOT_FITTED_AGAIN = """
drzewo, wiersze = DecisionTreeClassifier(random_state=42).fit(X, y), []
for alfa in kandydaci:
    oceny = cross_val_score(drzewo.set_params(ccp_alpha=alfa), X, y, cv=cv)
    wiersze.append([alfa, oceny.mean(), oceny.std(), drzewo.get_n_leaves()])
return pd.DataFrame(wiersze, columns=["ccp_alpha", "srednia_cv", "odchylenie_cv", "liczba_lisci"])
"""
SHARE_OF_THE_BEST = "return tabela.n_estimators[tabela.srednia_cv >= (1 - tolerancja) * tabela.srednia_cv.max()].min()"
SHARE_AND_ANOTHER_COLUMN = """
wiersz = tabela[tabela.srednia_cv >= (1 - tolerancja) * tabela.srednia_cv.max()].sort_values("glebokosc").iloc[0]
return int(wiersz.glebokosc if pd.isna(wiersz.max_depth) else wiersz.max_depth)
"""
FIRST_SMALL_GAIN = """
tabela = tabela.sort_values("n_estimators")
male = tabela.n_estimators[tabela.srednia_cv.diff().shift(-1).fillna(0) < tolerancja]
return int(male.iloc[0])
"""
BY_POSITION = """
miejsca = ranking.rank(ascending=False).astype(int)
return tuple(miejsca[miejsca.index.str.startswith("szum")].tolist())
"""
ONE_SIDE_WITHOUT_FOLDS = """
las = RandomForestClassifier(n_estimators, random_state=42)
return cross_val_score(las, X_plus, y).mean() - cross_val_score(las, X, y, cv=cv).mean()
"""
BOUND_LEFT_OUT = "return int(tabela.n_estimators[tabela.srednia_cv > tabela.srednia_cv.max() - tolerancja].min())"


@pytest.fixture
def problem_of(runner, tmp_path):
    return lambda step, body: Case(step, "wrong", "", body).result(runner, tmp_path).problem


@pytest.mark.parametrize(
    ("step", "body", "words"),
    [
        ("porownaj_glebokosci", UNSEEDED, "random_state"),
        ("ocen_liczbe_drzew", OUT_OF_BAG, "out-of-bag"),
        ("ocen_alfy", NOT_FITTED_AGAIN, "Po każdej wywołaj fit"),
        ("punkt_nasycenia", SHARE_OF_THE_BEST, "ułamkiem najlepszego wyniku"),
        ("glebokosc_nasycenia", SHARE_AND_ANOTHER_COLUMN, "ułamkiem najlepszego wyniku"),
        ("punkt_nasycenia", FIRST_SMALL_GAIN, "sąsiednie wiersze"),
        ("miejsca_szumu", BY_POSITION, "w kolejności rankingu"),
        ("wplyw_szumu", ONE_SIDE_WITHOUT_FOLDS, "Przekaż cv=cv"),
    ],
    ids=["unseeded", "out-of-bag", "not refitted", "a share", "two at once", "small gain", "by position", "one side"],
)
def test_a_mistake_of_understanding_is_named_and_no_other(problem_of, step, body, words):
    problem = problem_of(step, body)
    assert words in problem.cause and not problem.second


@pytest.mark.parametrize("is_fenced", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_a_second_mistake_stands_under_its_own_evidence(runner, tmp_path, is_fenced):
    case = Case("porownaj_glebokosci", "wrong", "", UNSEEDED_AND_TRAINING_SCORE)
    with ExitStack() as stack:
        judge = (
            stack.enter_context(Grader(COURSE, best_confinement())).judge_of({}) if is_fenced else (runner, tmp_path)
        )
        result = case.result(*judge)
    first, second = result.problem, result.problem.second
    seed, score = sorted([first, second], key=lambda each: "random_state" not in each.result)
    assert "random_state" in seed.result and "random_state" in seed.cause
    assert "srednia_cv" in score.result and "model się uczył" in score.cause
    assert result.to_json()["przyczyna"] == first.cause and "Drugi błąd" in result.message
    assert first.command != second.command and second.command.startswith("pytest")


@pytest.mark.parametrize(
    "body",
    [
        "return int(tabela.n_estimators[tabela.srednia_cv >= tabela.srednia_cv.max() - 2 * tolerancja].min()) + 3",
        "return 7 * len(tabela) + round(tolerancja)",
    ],
)
def test_a_wrong_value_that_nothing_proves_has_no_cause(problem_of, body):
    problem = problem_of("punkt_nasycenia", body)
    assert problem.kind is Kind.RESULT and not problem.cause and not problem.bug


def test_a_special_case_that_fails_alone_gets_a_question_and_no_cause(problem_of):
    impurity = "1 - (pd.Series(list(etykiety)).value_counts(normalize=True) ** 2).sum()"
    problem = problem_of("gini", f"return {impurity} if len(etykiety) else 0.25")
    assert not problem.cause and problem.advice.startswith("Czy kod radzi sobie, gdy etykiet nie ma?")


@pytest.mark.parametrize(
    ("step", "body", "words"),
    [
        ("gini", "return len(etykieti)", "Czy nie chodzi o `etykiety`?"),
        ("gini", "return len(X_train)", "tylko swoje argumenty: etykiety"),
        ("gini", "from sklearn.tree import cross_val_score", "from sklearn.model_selection import cross_val_score"),
        ("gini", "import numpyy", "Czy nie chodzi o numpy?"),
        ("gini", "if len(etykiety) > 0 && True: pass", "nie ma && ani ||"),
        ("gini", "return pd.read_csv('diabetes.csv')", "dane dostaje w argumentach"),
        ("najlepsza_alfa", "return tabela['alfa'].max()", "nie ma kolumny 'alfa'"),
        ("najlepsza_alfa", "return tabela[tabela.ccp_alpha > 0 and tabela.srednia_cv > 0]", "przez & i |"),
    ],
)
def test_a_slip_of_typing_is_named(problem_of, step, body, words):
    """The corpus holds few of these, since its writers do not mistype."""
    assert words in problem_of(step, body).cause


@pytest.mark.parametrize(
    ("line", "version"),
    [('print(f"{ {"n": 1}["n"] }")', (3, 12)), ("type Etykiety = list", (3, 12)), ('print(t"{etykiety}")', (3, 14))],
)
def test_syntax_of_a_newer_python_is_said_to_be_that(problem_of, line, version):
    if sys.version_info >= version:
        pytest.skip("this Python has that syntax")
    assert "Pythona {}.{}".format(*version) in problem_of("gini", line).cause


def test_a_quote_left_open_is_not_blamed_on_the_version(problem_of):
    problem = problem_of("gini", 'print(f"{len(etykiety)} etykiet)')
    assert problem.kind is Kind.MODULE and "Pythona 3" not in problem.cause


def test_a_rule_that_raises_is_kept_for_us_and_hidden_from_the_student(monkeypatch):
    monkeypatch.setattr(code, "loop_that_changes_nothing", lambda evidence: 1 / 0)
    problem = Problem(Kind.LIMIT, event=Event.STEP_TIME)
    problem = diagnose(Mock(failure=Failure(problem))).added_to(problem, "")
    assert "ZeroDivisionError" in problem.bug and not problem.cause
    assert "ZeroDivisionError" not in describe(problem)


@pytest.mark.slow
def test_a_busy_machine_names_the_same_causes(problem_of):
    cases = [
        ("punkt_nasycenia", BOUND_LEFT_OUT),
        ("ocen_liczbe_drzew", OUT_OF_BAG),
        ("ocen_alfy", NOT_FITTED_AGAIN),
        ("porownaj_glebokosci", UNSEEDED_AND_TRAINING_SCORE),
    ]

    def causes():
        return [(each.cause, each.second and each.second.cause) for each in starmap(problem_of, cases)]

    at_rest = causes()
    with ExitStack() as stack:
        for _ in range(os.cpu_count()):
            spinner = stack.enter_context(subprocess.Popen([sys.executable, "-c", "while True: pass"]))
            stack.callback(spinner.kill)
        assert causes() == at_rest and all(cause for cause, _ in at_rest)
