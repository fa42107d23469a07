"""Which model each step trains, and what else its trace can show."""

import numpy as np

from kata.diagnosis.evidence import Evidence
from kata.diagnosis.models.fits import Training
from kata.diagnosis.models.tracing import Trace
from kata.verdict.values import zapis


def _one_table(trace: Trace, evidence: Evidence) -> str | None:
    widths = {use.rows.shape[1] for use in trace.fits}
    only = [name for name in ("X", "X_plus") if widths == {evidence.arguments[name].shape[1]}]
    return f"Każdy las uczy się na {only[0]}, a jedna walidacja ma dotyczyć X, druga zaś X_plus." if only else None


def _only_pairs(trace: Trace, evidence: Evidence) -> str | None:
    pairs = {(use.settings.get("learning_rate"), use.settings.get("max_iter")) for use in trace.fits}
    if pairs == set(zip(evidence.arguments["tempa"], evidence.arguments["iteracje"], strict=False)):
        return "Kod łączy tempa z iteracjami tylko parami, po kolei, a potrzebna jest każda kombinacja."
    failure, wanted = evidence.wrong_result, len(evidence.arguments["tempa"]) * len(evidence.arguments["iteracje"])
    if failure.part.startswith("pary") and len(failure.got) < wanted == len(pairs):
        return "Kod ocenia wszystkie pary ustawień, ale do tabeli trafia tylko część z nich."
    return None


def _other_permutation(trace: Trace, evidence: Evidence) -> str | None:
    given, calls = evidence.arguments, trace.arguments_of("permutation_importance")
    if not calls or evidence.comparison.part == "kolumna gini":
        return None
    on_the_test_set = [each for each in calls if np.array_equal(each["X"], given["X_test"])]
    if not on_the_test_set:
        where = "na zbiorze uczącym" if np.array_equal(calls[0]["X"], given["X_ucz"]) else "na innych wierszach"
        return f"Ważność permutacyjna jest zmierzona {where}, a ma być na zbiorze testowym."
    for name, wanted, default in (("n_repeats", given["n_repeats"], 5), ("random_state", 42, None)):
        used = [each.get(name, default) for each in on_the_test_set]
        if wanted not in used:
            return f"permutation_importance działa z {name}={zapis(used[0])}, a ma działać z {name}={wanted}."
    if all(each.get("scoring") not in (None, "accuracy") for each in on_the_test_set):
        return f"permutation_importance mierzy scoring={zapis(calls[0].get('scoring'))}, a ma mierzyć dokładność."
    return None


def _other_names(trace: Trace, evidence: Evidence) -> str | None:
    for arguments in trace.arguments_of("plot_tree"):
        names = arguments.get("feature_names")
        if names is not None and list(names) != list(evidence.arguments["X"].columns):
            return "feature_names w plot_tree to nie kolumny X w ich kolejności, więc węzły mają cudze nazwy."
    return None


_TREE, _FOREST, _BOOSTING = "DecisionTreeClassifier", "RandomForestClassifier", "HistGradientBoostingClassifier"
TRAININGS = {
    **dict.fromkeys(["wytrenuj_pien", "przewaga_przycinania"], Training(_TREE)),
    **dict.fromkeys(["porownaj_glebokosci", "ocen_alfy"], Training(_TREE, sizes=["liczba_lisci", "glebokosc"])),
    **dict.fromkeys(["przewaga_nad_lasem", "ranking_gini"], Training(_FOREST)),
    "narysuj_drzewo": Training(_TREE, {"max_depth": "max_depth"}, _other_names),
    "ocen_liczbe_drzew": Training(_FOREST, {"liczby_drzew": "n_estimators"}),
    "ocen_max_features": Training(_FOREST, {"warianty": "max_features"}),
    "ocen_boosting": Training(_BOOSTING, {"tempa": "learning_rate", "iteracje": "max_iter"}, _only_pairs),
    "porownaj_waznosci": Training(_FOREST, own_rule=_other_permutation, called="Las"),
    "wplyw_szumu": Training(_FOREST, own_rule=_one_table),
    "cena_prostoty": Training(_TREE, {"limity": "max_leaf_nodes"}),
}
