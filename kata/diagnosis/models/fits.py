"""What the code did, against the docstring: which model, rows, columns, folds and measure."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import is_regressor
from sklearn.model_selection import check_cv

from kata.checks.comparing import Comparison, pasuje
from kata.checks.modele.settings import HARMLESS
from kata.common.text import count
from kata.diagnosis.evidence import Evidence, required
from kata.diagnosis.models.tracing import Trace, Use, trace_of
from kata.diagnosis.rules.assumptions import Arguments
from kata.verdict.values import zapis

_VALIDATIONS = ("cross_val_score", "cross_validate", "cross_val_predict")

Sizes = tuple[int, int]  # of the rows that a model learnt from, and of those that it was scored on


@dataclass(frozen=True)
class Training:
    """A step that fits this model on `X` (or `X_ucz`) unchanged, and, if it takes `cv`, scores it on those folds."""

    model: str  # its class's name
    grids: Mapping[str, str] = field(default_factory=dict)  # by argument: the setting that takes each of its values
    own_rule: Callable[[Trace, Evidence], str | None] = lambda trace, evidence: None
    scoring: str = ""  # scikit-learn's name; for a classifier, accuracy by default
    called: str = "Model"
    sizes: Collection[str] = ()  # the result's columns that describe a model fitted on all of `X`


def what_the_code_did(evidence: Evidence) -> str | None:
    """Each fact is that something required was never done. What else the code does may only be printed."""
    training, given, comparison = evidence.declared("TRAININGS"), evidence.arguments, evidence.wrong_result.comparison
    required(not (comparison and _repeats_an_argument(comparison, given)))
    trace = trace_of(evidence)
    required(trace.fits)
    fits = [use for use in trace.fits if training.model in [kind.__name__ for kind in type(use.model).__mro__]]
    if not fits:
        return _other_model(trace.fits[-1].model, training.model)
    cause = training.own_rule(trace, evidence)
    if cause or ("cv" in given and not comparison):
        return cause
    cause = _other_columns(fits, given) or _lost_setting(fits, given, training)
    if "cv" not in given:
        return cause or _other_rows(fits, given, training) or _other_values(fits, evidence)
    cause = cause or _lost_rows(fits, trace, given)
    if np.ndim(column := evidence.comparison.expected) and all(float(cell).is_integer() for cell in column):
        is_a_size = evidence.comparison.part.removeprefix("kolumna ") in training.sizes
        return cause or (_never_on_all_rows(fits, given) if is_a_size else None)
    validations = [arguments.get("cv") for arguments in trace.arguments_of(*_VALIDATIONS)]
    own_folds = [cv for cv in validations if _are_other_folds(cv, trace, given)]
    cause = cause or _other_measure(trace, training.scoring, fits[0].model)
    # Beside a validation on the given folds, another one may only be printed, unless some model has no other.
    if own_folds and (len(own_folds) == len(validations) or _no_validation(fits, trace, given)):
        return cause or _on_other_folds(own_folds[0])
    return cause or _no_validation(fits, trace, given) or _other_values(fits, evidence)


def _repeats_an_argument(comparison: Comparison, given: Arguments) -> bool:
    """A column of settings is the same whatever was fitted."""
    grids = [list(value) for value in given.values() if isinstance(value, list | tuple | np.ndarray)]
    return any(pasuje(grid, comparison.expected) for grid in grids)


def _features(given: Arguments) -> tuple[str, pd.DataFrame]:
    name = "X_ucz" if "X_ucz" in given else "X"
    return name, given[name]


def _variant(use: Use) -> str:
    return repr({name: value for name, value in use.settings.items() if name not in HARMLESS})


def _fold_sizes(given: Arguments) -> set[Sizes]:
    return {(len(kept), len(held_out)) for kept, held_out in given["cv"].split(given["X"], given["y"])}


def _other_model(model: Any, wanted: str) -> str:
    regressor = ", czyli regresor, który przewiduje liczby" if is_regressor(model) and "Classif" in wanted else ""
    return f"Kod trenuje {type(model).__name__}{regressor}, a opis wymaga {wanted}."


def _other_columns(fits: list[Use], given: Arguments) -> str | None:
    widths = [table.shape[1] for name, table in given.items() if name.startswith("X")]
    for variant in dict.fromkeys(map(_variant, fits)):
        own = [use.rows.shape[1] for use in fits if _variant(use) == variant]
        if (foreign := [width for width in own if width not in widths]) and not set(widths) <= set(own):
            return (
                f"Model uczy się na {count(foreign[0], 'kolumnie', 'kolumnach', 'kolumnach')}, a X ma ich {widths[0]}."
            )
    return None


def _lost_setting(fits: list[Use], given: Arguments, training: Training) -> str | None:
    for argument, parameter in training.grids.items():
        used = list(dict.fromkeys(use.settings[parameter] for use in fits if argument in given))
        if used and (lost := [value for value in np.ravel(np.array(given[argument], object)) if value not in used]):
            return f"Żaden model nie dostaje {parameter}={lost[0]!r} z argumentu {argument}; dostają {zapis(used)}."
    return None


def _other_rows(fits: list[Use], given: Arguments, training: Training) -> str | None:
    name, table = _features(given)
    held_out = given.get("X_test", table)
    if not table.equals(held_out) and any(np.array_equal(use.rows, held_out) for use in fits):
        return f"{training.called} uczy się na zbiorze testowym, a ma się uczyć tylko na uczącym."
    if all(len(use.rows) != len(table) for use in fits):
        rows = count(len(fits[-1].rows), "wierszu", "wierszach", "wierszach")
        return f"Model uczy się na {rows}, a {name} ma ich {len(table)}."
    return None


def _lost_rows(fits: list[Use], trace: Trace, given: Arguments) -> str | None:
    """Any split of the whole table, the code's own too, puts each row among the learnt or the scored ones."""
    rows, parts = len(given["X"]), {size for fold in _fold_sizes(given) for size in fold}
    held_out = [use for use in trace.predictions if not any(np.array_equal(use.rows, fit.rows) for fit in fits)]
    for variant in dict.fromkeys(map(_variant, fits)):
        own = [use for use in held_out if use.learnt_from and _variant(use) == variant]
        covered = max((use.learnt_from + len(use.rows) for use in own), default=rows)
        if covered < rows and not {use.learnt_from for use in own} <= parts:
            return (
                f"Walidacja pomija część wierszy: X ma ich {rows}, a ona obejmuje {covered}. "
                "Nie odrzucaj wierszy i nie odkładaj własnego zbioru testowego."
            )
    return None


def _other_values(fits: list[Use], evidence: Evidence) -> str | None:
    """A change that keeps the order of each column's values, as scaling does, shows only in a tree's thresholds."""
    tables = [table.to_numpy(np.float32) for name, table in evidence.arguments.items() if name.startswith("X")]
    known = {tuple(row) for table in tables for row in np.sort(table)}
    required(all(use.rows.dtype.kind in "fiu" for use in fits))
    required(not any(known.issuperset(map(tuple, np.sort(use.rows.astype(np.float32)))) for use in fits))
    has_thresholds = hasattr(evidence.wrong_result.returned, "tree_") or hasattr(
        evidence.wrong_result.returned, "figure"
    )
    whole = [(use.rows, table) for use in fits for table in tables if use.rows.shape == table.shape]
    if has_thresholds or (whole and not any(np.array_equal(_ranks(rows), _ranks(table)) for rows, table in whole)):
        return "Model uczy się na innych wartościach niż te w otrzymanej tabeli: kod je po drodze zmienia."
    return None


def _ranks(rows: np.ndarray) -> np.ndarray:
    return pd.DataFrame(rows.astype(np.float32)).rank().to_numpy()


def _never_on_all_rows(fits: list[Use], given: Arguments) -> str | None:
    whole = [use for use in fits if len(use.rows) == len(given["X"])]
    if not whole:
        return "Ta liczba pochodzi z modelu uczonego na części wierszy: żaden nie uczy się na całym X."
    if set(map(_variant, whole)) == set(map(_variant, fits)):
        return None
    if any(use.settings != use.model.get_params() for use in whole):
        return "Zmiana ustawień (set_params) nie zmienia modelu, który jest już wytrenowany. Po każdej wywołaj fit."
    return "Na całym X uczą się modele tylko dla części ustawień, a każdy wiersz potrzebuje własnego."


def _other_measure(trace: Trace, scoring: str, model: Any) -> str | None:
    own = "r2" if is_regressor(model) else "accuracy"
    if not (wanted := scoring or ("" if is_regressor(model) else own)):  # a regression has no one usual measure
        return None
    words = "dokładności (accuracy)" if wanted == "accuracy" else f"mierze {wanted.removeprefix('neg_')}"
    scorings = [each.get("scoring") or own for each in trace.arguments_of("cross_val_score", "cross_validate")]
    if scorings and all(isinstance(each, str) and _family(each) != _family(wanted) for each in scorings):
        default = " (to miara domyślna)" * (scorings[0] == own)
        return f"Kod mierzy scoring={scorings[0]!r}{default}, a opis mówi o {words}."
    measures = [name for name, _ in trace.tools if name.endswith("_score") and name not in _VALIDATIONS]
    if measures and not scorings and not any(wanted.startswith(name.removesuffix("_score")) for name in measures):
        return f"Kod mierzy {measures[0]}, a opis mówi o {words}."
    return None


def _family(scoring: str) -> str:
    """Right code may take a root, or a square, itself."""
    return scoring.removeprefix("neg_").removeprefix("root_")


def _are_other_folds(cv: Any, trace: Trace, given: Arguments) -> bool:
    def folds(cv: Any) -> list[list[int]]:
        splitter = check_cv(cv, given["y"], classifier=not any(is_regressor(use.model) for use in trace.fits))
        return [rows.tolist() for _, rows in splitter.split(given["X"], given["y"])]

    return cv is None or ((isinstance(cv, int) or hasattr(cv, "split")) and folds(cv) != folds(given["cv"]))


def _on_other_folds(cv: Any) -> str:
    if cv is None:
        return "Walidacja nie dostaje argumentu cv, więc dzieli dane na własne, domyślne foldy. Przekaż cv=cv."
    own = f"cv={cv}" if isinstance(cv, int) else f"nowy {type(cv).__name__}"
    return f"To wynik na własnych foldach ({own}). Przekaż dalej otrzymany argument cv."


def _no_validation(fits: list[Use], trace: Trace, given: Arguments) -> str | None:
    """The folds are known by their sizes, which survive whatever the code does to the columns."""
    folds = _fold_sizes(given)
    for variant, width in dict.fromkeys((_variant(use), use.rows.shape[1]) for use in fits):
        own = [use for use in trace.predictions if (_variant(use), use.rows.shape[1]) == (variant, width)]
        judged = {(use.learnt_from, len(use.rows)) for use in own if use.learnt_from}
        if not folds <= judged:
            return _in_place_of_the_folds(judged, folds, len(given["X"]), fits)
    return None


def _in_place_of_the_folds(judged: set[Sizes], folds: set[Sizes], rows: int, fits: list[Use]) -> str | None:
    if judged >= {(held_out, kept) for kept, held_out in folds}:
        return "Części foldu są zamienione: cv.split podaje najpierw wiersze do uczenia, a potem do oceny."
    if judged >= {(kept, kept) for kept, _ in folds}:
        return "W każdym foldzie model jest oceniany na wierszach, na których się uczył, a nie na odłożonych."
    if judged >= {(kept, rows) for kept, _ in folds}:
        return "W każdym foldzie model jest oceniany na całym X, a ma być tylko na wierszach odłożonych."
    if any(learnt < rows for learnt, _ in judged):
        required(not judged < folds)  # some of the given folds, or a split of the code's own that has their sizes
        return "Kod sam dzieli dane na uczące i testowe, a ma oceniać model na całym X, na foldach z argumentu cv."
    if any(use.settings.get("oob_score") for use in fits):
        return "Las jest oceniany wynikiem out-of-bag (oob_score), a opis wymaga walidacji krzyżowej na foldach cv."
    if any(scored < rows for _, scored in judged):
        return "Model uczy się na całym X, także na wierszach, na których jest potem oceniany."
    measure = "wynik" if is_regressor(fits[0].model) else "dokładność"
    return f"To {measure} na wierszach, na których model się uczył, a nie z walidacji krzyżowej." if judged else None
