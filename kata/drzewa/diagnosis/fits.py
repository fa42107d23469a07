"""What the code did, against the docstring: which model, rows, columns, folds and measure."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import is_regressor
from sklearn.model_selection import check_cv

from kata.common.text import count
from kata.diagnosis.evidence import Evidence
from kata.drzewa.diagnosis.watching import Trace, trace_of
from kata.verdict.values import zapis

Arguments = Mapping[str, Any]

_TREE, _FOREST = "DecisionTreeClassifier", "RandomForestClassifier"
_MODELS = {
    **dict.fromkeys(["wytrenuj_pien", "narysuj_drzewo", "porownaj_glebokosci", "ocen_alfy"], _TREE),
    **dict.fromkeys(["ocen_liczbe_drzew", "ocen_max_features", "przewaga_nad_lasem", "ranking_gini"], _FOREST),
    **dict.fromkeys(["porownaj_waznosci", "wplyw_szumu"], _FOREST),
    "przewaga_przycinania": _TREE,
    "ocen_boosting": "HistGradientBoostingClassifier",
}
_COUNT_LEAVES = ("porownaj_glebokosci", "ocen_alfy")
_GRIDS = {"liczby_drzew": "n_estimators", "warianty": "max_features", "tempa": "learning_rate", "iteracje": "max_iter"}
_VALIDATIONS = ("cross_val_score", "cross_validate", "cross_val_predict")


def what_the_code_did(evidence: Evidence) -> str | None:
    step, given = evidence.step.name, evidence.arguments
    if step not in _MODELS:
        return None
    trace = trace_of(evidence)
    cause = _other_model(trace, _MODELS[step]) or _other_measure(trace) or _other_columns(trace, given)
    if "cv" in given:
        cause = cause or _other_folds(trace, given) or _no_validation(trace, given) or _one_table(trace, given)
    cause = cause or _other_rows(trace, given) or _other_permutation(trace, given) or _other_names(trace, given)
    cause = cause or _lost_setting(trace, given) or _other_values(trace, given)
    if step in _COUNT_LEAVES and not cause:
        return _leaves_of_a_fold(trace, given, evidence)
    return cause


def _table(given: Arguments) -> pd.DataFrame:
    return given["X_ucz"] if "X_ucz" in given else given["X"]


def _rows(number: int) -> str:
    return count(number, "wierszu", "wierszach", "wierszach")


def _other_model(trace: Trace, wanted: str) -> str | None:
    for use in trace.fits:
        name = type(use.model).__name__
        if hasattr(use.model, "transform"):
            return f"Kod przekształca dane przez {name}, a model ma dostać X bez zmian."
        if wanted not in [kind.__name__ for kind in type(use.model).__mro__]:
            regressor = ", czyli regresor, który przewiduje liczby" if is_regressor(use.model) else ""
            return f"Kod trenuje {name}{regressor}, a opis wymaga {wanted}."
    return None


def _other_measure(trace: Trace) -> str | None:
    for name, arguments in trace.tools:
        scoring = arguments.get("scoring")
        if isinstance(scoring, str) and scoring != "accuracy":
            return f"Kod mierzy scoring={scoring!r}, a opis mówi o dokładności (accuracy)."
        if name.endswith("_score") and name not in _VALIDATIONS:
            return f"Kod mierzy {name}, a opis mówi o dokładności (accuracy)."
    return None


def _other_columns(trace: Trace, given: Arguments) -> str | None:
    widths = [table.shape[1] for table in given.values() if isinstance(table, pd.DataFrame)]
    for use in trace.fits:
        if use.rows.shape[1] not in widths:
            return (
                f"Liczba kolumn, na których uczy się model, to {use.rows.shape[1]}, "
                f"a X ma ich {_table(given).shape[1]}."
            )
    return None


def _other_folds(trace: Trace, given: Arguments) -> str | None:
    def folds(cv: Any) -> list[list[int]]:
        return [rows.tolist() for _, rows in check_cv(cv, given["y"], classifier=True).split(given["X"], given["y"])]

    for arguments in trace.arguments_of(*_VALIDATIONS):
        cv = arguments.get("cv")
        if cv is None:
            return "Walidacja nie dostaje argumentu cv, więc dzieli dane na własne, domyślne foldy. Przekaż cv=cv."
        if (isinstance(cv, int) or hasattr(cv, "split")) and folds(cv) != folds(given["cv"]):
            own = f"cv={cv}" if isinstance(cv, int) else f"nowy {type(cv).__name__}"
            return f"To wynik na własnych foldach ({own}). Przekaż dalej otrzymany argument cv."
    if trace.arguments_of("cross_val_predict") and not trace.arguments_of("cross_val_score", "cross_validate"):
        return "cross_val_predict łączy przewidywania ze wszystkich foldów. Potrzebna jest średnia z wyników foldów."
    return None


def _no_validation(trace: Trace, given: Arguments) -> str | None:
    if trace.arguments_of("train_test_split"):
        return "Kod sam dzieli dane przez train_test_split, a ma oceniać model na całym X, na foldach z argumentu cv."
    sizes = [(len(training), len(held_out)) for training, held_out in given["cv"].split(given["X"], given["y"])]
    fitted = [len(use.rows) for use in trace.fits if use.is_direct]
    scored = [len(use.rows) for use in trace.predictions if use.is_direct]
    everything = len(given["X"])
    if everything in scored and set(fitted) == {everything}:
        return "To dokładność na wierszach, na których model się uczył, a nie z walidacji krzyżowej."
    if scored and set(fitted) == {everything}:
        return "Model uczy się na całym X, także na wierszach, na których jest potem oceniany."
    pairs = list(zip([size for size in fitted if size != everything], scored, strict=False))[: len(sizes)]
    if pairs == [(training, training) for training, _ in sizes]:
        return "W każdym foldzie model jest oceniany na wierszach, na których się uczył, a nie na odłożonych."
    if pairs == [(held_out, training) for training, held_out in sizes]:
        return "Części foldu są zamienione: cv.split podaje najpierw wiersze do uczenia, a potem do oceny."
    return None


def _one_table(trace: Trace, given: Arguments) -> str | None:
    widths = {use.rows.shape[1] for use in trace.fits}
    if "X_plus" in given and len(widths) == 1:
        name = "X" if widths == {given["X"].shape[1]} else "X_plus"
        return f"Każdy las uczy się na {name}, a jedna walidacja ma dotyczyć X, a druga X_plus."
    return None


def _other_rows(trace: Trace, given: Arguments) -> str | None:
    table = _table(given)
    allowed = {len(table)}
    if "cv" in given:
        allowed |= {len(training) for training, _ in given["cv"].split(table, given["y"])}
    for use in trace.fits:
        if "X_test" in given and np.array_equal(use.rows, given["X_test"]) and not table.equals(given["X_test"]):
            return "Las uczy się na zbiorze testowym, a ma się uczyć tylko na uczącym."
        if len(use.rows) not in allowed:
            name = "X_ucz" if "X_ucz" in given else "X"
            return f"Model uczy się na {_rows(len(use.rows))}, a {name} ma ich {len(table)}."
    return None


def _other_values(trace: Trace, given: Arguments) -> str | None:
    tables = [table for name, table in given.items() if name.startswith("X")]
    known = {tuple(row) for table in tables for row in np.sort(table.to_numpy(np.float32))}
    for use in trace.fits:
        if not known.issuperset(map(tuple, np.sort(use.rows.astype(np.float32)))):
            return "Model uczy się na innych wartościach niż te w otrzymanej tabeli: kod je po drodze zmienia."
    return None


def _other_permutation(trace: Trace, given: Arguments) -> str | None:
    for arguments in trace.arguments_of("permutation_importance"):
        if not np.array_equal(arguments["X"], given["X_test"]):
            where = "na zbiorze uczącym" if np.array_equal(arguments["X"], given["X_ucz"]) else "na innych wierszach"
            return f"Ważność permutacyjna jest zmierzona {where}, a ma być na zbiorze testowym."
        if (repeats := arguments.get("n_repeats", 5)) != given["n_repeats"]:
            return f"permutation_importance robi {repeats} powtórzeń, a argument n_repeats to {given['n_repeats']}."
        if arguments.get("random_state") != 42:
            return "permutation_importance nie dostaje random_state=42, więc tasuje inaczej, niż wymaga opis."
    return None


def _other_names(trace: Trace, given: Arguments) -> str | None:
    for arguments in trace.arguments_of("plot_tree"):
        names = arguments.get("feature_names")
        if names is not None and list(names) != list(given["X"].columns):
            return "feature_names w plot_tree to nie kolumny X w ich kolejności, więc węzły mają cudze nazwy."
    return None


def _lost_setting(trace: Trace, given: Arguments) -> str | None:
    if "tempa" in given:
        pairs = {(use.model.learning_rate, use.model.max_iter) for use in trace.fits}
        if pairs == set(zip(given["tempa"], given["iteracje"], strict=False)):
            return "Kod łączy tempa z iteracjami tylko parami, po kolei, a potrzebna jest każda kombinacja."
    for argument, parameter in _GRIDS.items():
        used = list(dict.fromkeys(getattr(use.model, parameter) for use in trace.fits if argument in given))
        if used and (lost := [value for value in given[argument] if value not in used]):
            return f"Żaden model nie dostaje {parameter}={lost[0]!r} z argumentu {argument}; dostają {zapis(used)}."
    return None


def _leaves_of_a_fold(trace: Trace, given: Arguments, evidence: Evidence) -> str | None:
    comparison = evidence.failure.comparison
    if not comparison or comparison.part not in ("kolumna liczba_lisci", "kolumna glebokosc"):
        return None
    if not any(len(use.rows) == len(given["X"]) for use in trace.fits):
        return "Liście i głębokość pochodzą z drzewa jednego z foldów: żadne drzewo nie uczy się na całym X."
    return None
