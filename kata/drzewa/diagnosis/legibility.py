"""Known mistakes of the steps that hold a tree against a forest, or look for the change that turns its verdict."""

from collections.abc import Iterable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.tree import DecisionTreeClassifier

from kata.diagnosis.evidence import Evidence, required
from kata.diagnosis.models.tracing import trace_of
from kata.diagnosis.rules.probes import Inputs, Mistakes, Part, Probe
from kata.drzewa.przyklady import drzewo_o_lisciach

_GROUPS = ("oba", "tylko_drzewo", "tylko_las", "zaden")
_MIDDLES = "Pytaj o środki przedziałów między progami."
_LARGER = "Z dwóch równie bliskich progów wybierasz większy, a ma wygrać mniejszy."


def _votes() -> Inputs:
    for seed in range(5):
        rng, X = np.random.default_rng(seed), pd.DataFrame({"a": range(40 + seed)})
        tree, forest = (drzewo_o_lisciach(rng.choice([0, 5, 8, 10], len(X)).tolist(), **X) for _ in range(2))
        yield tree, forest, X, pd.Series(rng.integers(0, 2, len(X)))


def _groups(tree: Any, forest: Any, X: pd.DataFrame, y: pd.Series) -> Mistakes:
    truth, first, second = y.to_numpy(), tree.predict(X), forest.predict(X)
    hit, other = first == truth, second == truth

    def tally(one: np.ndarray, two: np.ndarray, rows: Any = True) -> dict[str, Any]:
        return dict(zip(_GROUPS, [np.sum(a & b & rows) for a in (one, ~one) for b in (two, ~two)], strict=True))

    yield "Liczby tylko_drzewo i tylko_las są zamienione miejscami.", tally(other, hit)
    yield "Liczysz pomyłki modeli, a nie ich trafienia.", tally(~hit, ~other)
    yield "Liczysz, kto przewiduje klasę 1, a nie kto ma rację. Porównaj odpowiedzi z y.", tally(first > 0, second > 0)
    yield "Liczysz tylko chorych, a rację można mieć także co do osoby zdrowej.", tally(hit, other, truth == 1)
    yield "Obie maski trafień pochodzą z jednego modelu.", tally(hit, hit)
    yield "Obie maski trafień pochodzą z jednego modelu.", tally(other, other)
    yield "To ułamki, a potrzebne są liczby wierszy.", {key: n / len(y) for key, n in tally(hit, other).items()}
    at_least_half = [(model.predict_proba(X)[:, 1] >= 0.5) == truth for model in (tree, forest)]
    yield "Przy prawdopodobieństwie 0.5 bierzesz klasę 1, a predict podaje wtedy 0.", tally(*at_least_half)
    for key, rows, what in [
        ("oba", first == second, "wszystkie wiersze, w których modele są zgodne, także gdy oba się mylą"),
        ("oba", hit | other, "wiersze, w których rację ma choć jeden model, a mają ją mieć oba"),
        ("tylko_drzewo", hit, "wszystkie trafienia drzewa, także te wspólne z lasem"),
        ("tylko_las", other, "wszystkie trafienia lasu, także te wspólne z drzewem"),
        ("zaden", ~(hit & other), "wiersze, w których myli się choć jeden model, a mają się mylić oba"),
    ]:
        yield f"Pod kluczem {key} są {what}.", Part(key, rows.sum())


def _patients(ties: bool) -> Inputs:
    """Leaves are mixed, so that many thresholds change nothing. No two gaps between thresholds are alike."""
    a, b = np.meshgrid(np.cumsum([11, 4, 14, 6, 20, 8, 26, 10]), [0, 8])
    for seed in range(12):
        rng = np.random.default_rng(seed)
        tree = drzewo_o_lisciach(rng.choice([0, 2, 4, 6, 8, 10], a.size), b=b.ravel(), a=a.ravel())
        thresholds = (a[0, 1:] + a[0, :-1]) / 2
        halfway = (thresholds[1:] + thresholds[:-1]) / 2
        for value in rng.choice(halfway, 3, replace=False) + (0 if ties else rng.choice([-1.3, 1.3], 3)):
            yield tree, pd.Series({"b": 8.0 * (seed % 2), "a": value}), "a"


def _middles(thresholds: np.ndarray) -> np.ndarray:
    edges = np.r_[-1e6, thresholds, 1e6]
    return (edges[1:] + edges[:-1]) / 2


def _change(tree: DecisionTreeClassifier, patient: pd.Series, feature: str) -> Mistakes:
    nodes, column, value = tree.tree_, patient.index.get_loc(feature), patient[feature]
    thresholds = np.unique(nodes.threshold[nodes.feature == column])

    def rows(values: Iterable[float]) -> np.ndarray:
        table = [np.where(patient.index == feature, each, patient) for each in values]
        return np.array(table, np.float32)

    def nearest(candidates: Iterable[float]) -> float | None:
        return min(candidates, key=lambda threshold: abs(threshold - value), default=None)

    leaves = nodes.apply(rows(_middles(thresholds)))
    shares = nodes.value[leaves, 0, -1] / nodes.value[leaves, 0].sum(axis=1)
    classes, own = shares > 0.5, thresholds.searchsorted(value)
    changes = thresholds[np.diff(classes)]
    on_the_path = nodes.threshold[nodes.decision_path(rows([value])).indices]
    gaps = abs(changes - value)

    for candidates in (thresholds, thresholds[np.diff(leaves) != 0], thresholds[np.diff(shares) != 0]):
        yield "To najbliższy próg, bez sprawdzenia, czy po jego dwóch stronach klasy są różne.", nearest(candidates)
    yield "Szukasz tylko w górę, a cecha może też maleć.", nearest(changes[changes >= value])
    yield "Szukasz tylko w dół, a cecha może też rosnąć.", nearest(changes[changes < value])
    yield "To najmniejszy z progów, które zmieniają klasę, a nie najbliższy.", min(changes, default=None)
    yield "To największy z progów, które zmieniają klasę, a nie najbliższy.", max(changes, default=None)
    yield "To najdalszy z progów, które zmieniają klasę.", changes[gaps.argmax()] if len(gaps) else None
    yield "To odległość od progu, a wynikiem ma być sam próg.", min(gaps, default=None)
    yield _LARGER, nearest(changes[::-1])
    only_the_path = "Bierzesz tylko progi z drogi pacjenta, a ważny próg może leżeć w innej gałęzi."
    passed = np.intersect1d(thresholds, on_the_path)
    yield only_the_path, nearest(np.intersect1d(changes, passed))
    beyond = thresholds.searchsorted(passed) + (passed >= value)
    yield only_the_path, nearest(passed[classes[beyond] != classes[own]])
    yield only_the_path, nearest(passed[np.diff(classes[thresholds.searchsorted(_middles(passed))])])
    one_side = "Sprawdzasz klasę zawsze po {} stronie progu, a pacjent może dojść do niego z obu stron.".format
    yield one_side("lewej"), nearest(thresholds[classes[:-1] != classes[own]])
    yield one_side("prawej"), nearest(thresholds[classes[1:] != classes[own]])
    for step, which in ((1, "z klasy 0 na 1"), (-1, "z klasy 1 na 0")):
        cause = f"Liczysz tylko progi, na których drzewo przechodzi {which}, a liczy się każda zmiana."
        yield cause, nearest(thresholds[np.diff(classes.astype(int)) == step])


def missed_a_side(evidence: Evidence) -> str | None:
    """No value that the code tries lands next to some threshold, on one of its sides, though one was meant to."""
    required(evidence.step.name == "najblizsza_zmiana" and evidence.failed_test.special_case)
    tree, patient, feature = evidence.arguments.values()
    column = patient.index.get_loc(feature)
    edges = np.r_[-np.inf, np.unique(tree.tree_.threshold[tree.tree_.feature == column]), np.inf]
    asked = np.concatenate(required([use.rows[:, column] for use in trace_of(evidence).predictions])).astype(float)
    meant, reached = edges.searchsorted(asked), edges.searchsorted(asked.astype(np.float32))
    for value, interval in zip(asked, meant, strict=True):
        if interval not in reached:
            return (
                f"Kod pyta drzewo o wartość {value:.12g}, a predict zaokrągla ją do {float(np.float32(value)):.12g} "
                f"(float32), czyli przenosi na drugą stronę progu. {_MIDDLES}"
            )
    for interval in set(range(2, len(edges) - 1)) - set(reached):
        for shift in (10.0**-places for places in range(6)):
            if np.isclose(asked, edges[interval - 1] + shift, rtol=0, atol=1e-12).any():
                return f"Kod przesuwa próg o {shift:g} i przeskakuje następny, który leży bliżej. {_MIDDLES}"
    return None


PROBES = {
    "kto_ma_racje": Probe(_groups, [_votes]),
    "najblizsza_zmiana": Probe(_change, [partial(_patients, True), partial(_patients, False)], [_LARGER]),
}
