"""The figures in `rozwiazania/odpowiedzi.md` are read from its text and measured again, on both tables."""

import re

import numpy as np
import pandas as pd
import pytest
import sklearn
from sklearn.metrics import log_loss
from threadpoolctl import threadpool_limits

from kata.drzewa.dane import wczytaj
from rozwiazania.zadanie7 import dodaj_szum
from tests.projekt.helpers import ORIGINAL, ROOT, needs_original
from tests.projekt.model_figures import Measurements, accuracy_by_size, boosting, forest, gini_importances, tree

pytestmark = pytest.mark.slow

TEXT = (ROOT / "rozwiazania" / "odpowiedzi.md").read_text("utf-8").replace("\N{MINUS SIGN}", "-")
# The answers name their version. In another, ties may fall differently, and boosting bins its features differently.
IS_THEIR_VERSION = f"scikit-learn {sklearn.__version__}," in TEXT
SLACK, BOOSTING_SLACK, COUNT_SLACK = (0, 0, 0) if IS_THEIR_VERSION else (0.003, 0.006, 0.1)


@pytest.fixture(scope="module", params=[None, pytest.param(ORIGINAL, marks=needs_original)], ids=["ours", "original"])
def table(request):
    with threadpool_limits(1):
        yield Measurements(request.param)


def quoted(phrase):
    """The figures that stand in the text where the phrase has a #. A … skips words within the paragraph."""
    pattern = re.escape(phrase).replace(r"\#", r"([-+]?\d+(?:\.\d+)?)").replace("…", ".*?")
    found = re.search(pattern, TEXT)
    assert found, f"the answers no longer say: {phrase}"
    return found.groups()


def says(table, ours, original, *measured, slack=SLACK, count_slack=COUNT_SLACK):
    """Each measurement rounds to the figure that this table's phrase quotes."""
    figures = quoted(original if table.is_original else ours)
    expected = []
    for figure in figures:
        places = len(figure.partition(".")[2])
        margin = 0.5001 * 10**-places + slack if places else count_slack * int(figure)
        expected.append(pytest.approx(float(figure), abs=margin))
    assert [float(value) for value in measured] == expected


def test_task_2_depths(table):
    scores, leaves = table.by_depth["score"], table.by_depth["leaves"]
    says(table, "na tabeli syntetycznej #, #, # i #,", "a na oryginalnej #, #, # i #.", *scores)
    says(table, "ma wtedy # liści…liści jest #", "ma wtedy # liści…oryginalnej #)", leaves[4], leaves[6])
    assert scores.idxmax() == 6


def test_task_3_pruning(table):
    alpha = table.by_alpha["score"][::-1].idxmax()
    best, smaller = table.by_alpha.loc[alpha], table.by_alpha.iloc[-2]
    says(table, "alfa to około #", "jest to około #", alpha, slack=SLACK / 10)
    says(table, "(wynik #), a drzewo ma # liści i głębokość #", "(wynik #), # liście i głębokość #", *best)
    says(table, "mniej niż # i", "i # liści bez przycinania", table.by_depth.loc["any", "leaves"])
    ours, original = "zostawia # liści przy wyniku #", "oryginalnej # liści przy wyniku #"
    says(table, ours, original, smaller["leaves"], smaller["score"])


def test_task_4_a_forest_of_one_tree(table):
    scores = table.by_forest_size[1], table.by_depth.loc["any", "score"], table.by_alpha["score"].max()
    ours = "osiąga #, zwykłe drzewo nieprzycięte #, a najlepsze przycięte #"
    says(table, ours, "(na tabeli oryginalnej #, # i #). Większa", *scores)
    says(table, "kolejność: #", "kolejność: …oryginalnej #", table.by_forest_size[5])
    seen = [len(set(rows)) / len(table.X) for rows in table.whole_forest.estimators_samples_]
    says(table, *["około #% różnych wierszy"] * 2, 100 * np.mean(seen), count_slack=0.01)


def test_task_5_drawing_features(table):
    scores = table.score(forest(max_features=None)), table.by_forest_size[100]
    says(table, "tabelach: # wobec #", "na syntetycznej i # wobec #", *scores)
    deviation = table.forest_folds.loc[100].std(ddof=0)
    says(table, '"sqrt" wynosi #', '"sqrt" wynosi …oryginalnej #', deviation)
    assert scores[1] - scores[0] > deviation - SLACK
    bagging, drawing = table.errors(table.held_out_bagging), table.errors(table.held_out_forest)
    correlations = [np.corrcoef(errors)[np.triu_indices(100, 1)].mean() for errors in (bagging, drawing)]
    says(table, "średnio z # do #", "oryginalnej z # do #)", *correlations, slack=3 * SLACK)
    assert drawing.mean() - bagging.mean() < 0.01
    assert len({one.tree_.feature[0] for one in table.held_out_bagging}) == 1
    assert len({one.tree_.feature[0] for one in table.whole_forest}) == pytest.approx(7, rel=2 * COUNT_SLACK)


def test_task_6_iterations(table):
    gains = table.by_rate.loc[200] - table.by_rate.loc[50]
    ours = "iteracji dało #,…przy tempie 0.1 (#), a przy 0.5 dały #"
    original = "iteracji dało …oryginalnej #.…wynoszą # przy tempie 0.1 i tylko #"
    says(table, ours, original, *gains, slack=BOOSTING_SLACK)
    assert table.by_rate.loc[200, 0.01] < table.by_rate.loc[50, 0.1]
    if not table.is_original:
        assert gains[0.5] < table.boosting_folds[0.5].loc[200].std(ddof=0) + BOOSTING_SLACK


def test_task_7_noise(table):
    rng, noise = np.random.default_rng(42), ["szum_ciagly", "szum_binarny"]
    X, X_test = dodaj_szum(table.X, rng), dodaj_szum(table.X_test, rng)
    fitted = forest().fit(X, table.y)
    continuous, binary = gini_importances(fitted)[noise]
    says(table, "razy więcej: # wobec #", "razy więcej: …oryginalnej # wobec #", continuous, binary)
    assert continuous > (6 if IS_THEIR_VERSION else 5) * binary
    assert abs(table.permuted(fitted, X_test, noise)).max() < float(*quoted("od zera o mniej niż #")) + SLACK
    change = table.score(forest(), X) - table.by_forest_size[100]
    assert abs(change) < float(*quoted("po dodaniu szumu o mniej niż #")) + SLACK


def test_question_1_averaging(table):
    average = 1 - table.errors(table.held_out_forest).mean()
    together = accuracy_by_size(table.held_out_forest, table.X_val, table.y_val)[100]
    says(table, "ma dokładność #, a cały las #", "a cały las …oryginalnej # i #", average, together)
    says(table, *["ma na nim dokładność #"] * 2, table.whole_forest.score(table.X, table.y))


def test_question_2_more_trees_and_more_iterations(table):
    scores = accuracy_by_size(table.held_out_forest, table.X_val, table.y_val)[[100, 300, 1000]]
    says(table, "walidacyjnej wynosi #, # i #", "walidacyjnej wynosi …oryginalnej #, # i #", *scores)
    if table.is_original:
        assert 0 < table.by_forest_size[100] - table.by_forest_size[200] + SLACK < 0.002 + 2 * SLACK
    stages = boosting(0.5, 300).fit(table.X_fit, table.y_fit).staged_predict_proba(table.X_val)
    loss = pd.Series([log_loss(table.y_val, stage) for stage in stages], range(1, 301))
    ours, original = "iteracjach (#), a po 300 sięga #", "rośnie z # po …iteracjach do #"
    says(table, ours, original, loss.min(), loss[300], slack=15 * BOOSTING_SLACK)
    says(table, "najmniejsza po #", "rośnie z …po # iteracjach", loss.idxmin(), count_slack=10 * COUNT_SLACK)


def test_question_3_a_diagonal():
    points = np.random.default_rng(42).uniform(-3, 3, size=(300, 2))  # the lesson's
    square = np.dstack(np.meshgrid(np.linspace(-3, 3, 500), np.linspace(-3, 3, 501))).reshape(-1, 2)
    y, y_square = (part[:, 1] > part[:, 0] for part in (points, square))
    wrong = [100 * (1 - model.fit(points, y).score(square, y_square)) for model in (forest(), tree())]
    figures = [float(figure) for figure in quoted("koloruje #% kwadratu, a jedno drzewo #%")]
    assert wrong == pytest.approx(figures, abs=0.05 + 200 * SLACK)


def test_question_4_a_copied_column(table):
    name = "Pregnancies" if table.is_original else "PlasmaGlucose"
    X, X_test = (part.assign(copy=part[name]) for part in (table.X, table.X_test))
    before, after, pair = table.whole_forest, forest().fit(X, table.y), [name, "copy"]
    gini = gini_importances(before)[name], *gini_importances(after)[pair]
    says(table, "zmienia się z # na # dla tej kolumny i #", "z # robi się # i #", *gini, slack=5 * SLACK)
    permuted = *table.permuted(before, table.X_test, [name]), *table.permuted(after, X_test, pair)
    says(table, "spada z # do # i #", "a z # tylko # i #", *permuted, slack=3 * SLACK)
    together = table.permuted_together(after, X_test, pair)
    says(table, "razem kosztuje #", "przy # dla obu naraz", together, slack=3 * SLACK)
    if not table.is_original:
        places = pd.Series(table.permuted(after, X_test, list(X)), X.columns).rank(ascending=False)
        assert places[pair].min() >= len(places) / 2 - 10 * COUNT_SLACK


@needs_original
def test_question_4_a_noisy_copy():
    table, rng = Measurements(ORIGINAL), np.random.default_rng(42)
    parts = table.X, table.X_test
    X, X_test = (part.assign(copy=part["Pregnancies"] + rng.normal(0, 0.5, len(part))) for part in parts)
    permuted = table.permuted(forest().fit(X, table.y), X_test, ["Pregnancies", "copy"])
    says(table, None, "bardzo nierówny (…oryginalnej # i #", *permuted, slack=5 * SLACK)


def test_question_6_the_identifier(table):
    X = table.with_identifier
    fitted = forest().fit(X, table.y)
    in_tree, in_forest = gini_importances(tree().fit(X, table.y)), gini_importances(fitted)
    values = in_tree["PatientID"], in_forest["PatientID"]
    if table.is_original:
        for value in values:
            says(table, None, "dwa razy #", value)
        says(table, None, "drzewie #. miejsce", in_tree.rank(ascending=False)["PatientID"], count_slack=3 * COUNT_SLACK)
        seeded = (gini_importances(tree(random_state=seed).fit(X, table.y)) for seed in (0, 1))
        places = [importances.rank(ascending=False)["PatientID"] for importances in seeded]
        says(table, None, "dały miejsca #. i #.", *places, count_slack=3 * COUNT_SLACK)
    else:
        assert in_tree.rank()["PatientID"] <= 1 + 20 * COUNT_SLACK
        says(table, "prawie równa (# i #", None, *values)
    assert in_forest.idxmin() == "PatientID"
    every, single = (gini_importances(forest(max_features=n).fit(X, table.y))["PatientID"] for n in (None, 1))
    says(table, "wynosi ona #, # i # (", "wynosi ona …oryginalnej #, # i #)", every, values[1], single)
    X_test = wczytaj(table.path).loc[table.X_test.index, X.columns]
    assert abs(*table.permuted(fitted, X_test, ["PatientID"])) < 0.002 + SLACK
