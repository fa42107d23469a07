"""Which model each step trains, and what else its trace can show."""

import numpy as np

from kata.diagnosis.evidence import Evidence
from kata.diagnosis.models.fits import Training
from kata.diagnosis.models.tracing import Trace


def _one_table(trace: Trace, evidence: Evidence) -> str | None:
    if len(widths := {use.rows.shape[1] for use in trace.fits}) == 1:
        name = "X" if widths == {evidence.arguments["X"].shape[1]} else "X_plus"
        return f"Każdy las uczy się na {name}, a jedna walidacja ma dotyczyć X, a druga X_plus."
    return None


def _only_pairs(trace: Trace, evidence: Evidence) -> str | None:
    pairs = {(use.model.learning_rate, use.model.max_iter) for use in trace.fits}
    if pairs == set(zip(evidence.arguments["tempa"], evidence.arguments["iteracje"], strict=False)):
        return "Kod łączy tempa z iteracjami tylko parami, po kolei, a potrzebna jest każda kombinacja."
    return None


def _other_permutation(trace: Trace, evidence: Evidence) -> str | None:
    given = evidence.arguments
    for arguments in trace.arguments_of("permutation_importance"):
        if not np.array_equal(arguments["X"], given["X_test"]):
            where = "na zbiorze uczącym" if np.array_equal(arguments["X"], given["X_ucz"]) else "na innych wierszach"
            return f"Ważność permutacyjna jest zmierzona {where}, a ma być na zbiorze testowym."
        if (repeats := arguments.get("n_repeats", 5)) != given["n_repeats"]:
            return f"permutation_importance robi {repeats} powtórzeń, a argument n_repeats to {given['n_repeats']}."
        if arguments.get("random_state") != 42:
            return "permutation_importance nie dostaje random_state=42, więc tasuje inaczej, niż wymaga opis."
    return None


def _other_names(trace: Trace, evidence: Evidence) -> str | None:
    for arguments in trace.arguments_of("plot_tree"):
        names = arguments.get("feature_names")
        if names is not None and list(names) != list(evidence.arguments["X"].columns):
            return "feature_names w plot_tree to nie kolumny X w ich kolejności, więc węzły mają cudze nazwy."
    return None


def _leaves_of_a_fold(trace: Trace, evidence: Evidence) -> str | None:
    is_about_size = getattr(evidence.failure.comparison, "part", "") in ("kolumna liczba_lisci", "kolumna glebokosc")
    if is_about_size and not any(len(use.rows) == len(evidence.arguments["X"]) for use in trace.fits):
        return "Liście i głębokość pochodzą z drzewa jednego z foldów: żadne drzewo nie uczy się na całym X."
    return None


_TREE, _FOREST, _BOOSTING = "DecisionTreeClassifier", "RandomForestClassifier", "HistGradientBoostingClassifier"
TRAININGS = {
    **dict.fromkeys(["wytrenuj_pien", "przewaga_przycinania"], Training(_TREE)),
    **dict.fromkeys(["porownaj_glebokosci", "ocen_alfy"], Training(_TREE, own_rule=_leaves_of_a_fold)),
    **dict.fromkeys(["przewaga_nad_lasem", "ranking_gini"], Training(_FOREST)),
    "narysuj_drzewo": Training(_TREE, own_rule=_other_names),
    "ocen_liczbe_drzew": Training(_FOREST, {"liczby_drzew": "n_estimators"}),
    "ocen_max_features": Training(_FOREST, {"warianty": "max_features"}),
    "ocen_boosting": Training(_BOOSTING, {"tempa": "learning_rate", "iteracje": "max_iter"}, _only_pairs),
    "porownaj_waznosci": Training(_FOREST, own_rule=_other_permutation, called="Las"),
    "wplyw_szumu": Training(_FOREST, own_rule=_one_table),
}
