"""What the code did, against the docstring: which model, rows, columns, folds and measure."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import is_regressor
from sklearn.model_selection import check_cv

from kata.common.text import count
from kata.diagnosis.evidence import Evidence
from kata.diagnosis.models.tracing import Trace, trace_of
from kata.diagnosis.rules.assumptions import Arguments
from kata.verdict.values import zapis

_VALIDATIONS = ("cross_val_score", "cross_validate", "cross_val_predict")


@dataclass(frozen=True)
class Training:
    """A step that fits this model on `X` (or `X_ucz`) unchanged, and, if it takes `cv`, scores it on those folds."""

    model: str  # its class's name
    grids: Mapping[str, str] = field(default_factory=dict)  # by argument: the setting that takes each of its values
    own_rule: Callable[[Trace, Evidence], str | None] = lambda trace, evidence: None
    scoring: str = "accuracy"
    called: str = "Model"


def what_the_code_did(evidence: Evidence) -> str | None:
    training, given = evidence.declared("TRAININGS"), evidence.arguments
    trace = trace_of(evidence)
    cause = _other_model(trace, training.model) or _other_measure(trace, training) or _other_columns(trace, given)
    if "cv" in given:
        cause = cause or _other_folds(trace, given) or _no_validation(trace, given, training)
    cause = cause or _other_rows(trace, given, training) or training.own_rule(trace, evidence)
    return cause or _lost_setting(trace, given, training) or _other_values(trace, given)


def _features(given: Arguments) -> tuple[str, pd.DataFrame]:
    name = "X_ucz" if "X_ucz" in given else "X"
    return name, given[name]


def _other_model(trace: Trace, wanted: str) -> str | None:
    for use in trace.fits:
        name = type(use.model).__name__
        if hasattr(use.model, "transform"):
            return f"Kod przekształca dane przez {name}, a model ma dostać X bez zmian."
        if wanted not in [kind.__name__ for kind in type(use.model).__mro__]:
            regressor = (
                ", czyli regresor, który przewiduje liczby" if is_regressor(use.model) and "Classif" in wanted else ""
            )
            return f"Kod trenuje {name}{regressor}, a opis wymaga {wanted}."
    return None


def _other_measure(trace: Trace, training: Training) -> str | None:
    wanted = "dokładności (accuracy)" if training.scoring == "accuracy" else f"mierze {training.scoring}"
    for name, arguments in trace.tools:
        scoring = arguments.get("scoring")
        if isinstance(scoring, str) and scoring != training.scoring:
            return f"Kod mierzy scoring={scoring!r}, a opis mówi o {wanted}."
        if name.endswith("_score") and name not in (*_VALIDATIONS, f"{training.scoring}_score"):
            return f"Kod mierzy {name}, a opis mówi o {wanted}."
    return None


def _other_columns(trace: Trace, given: Arguments) -> str | None:
    widths = [table.shape[1] for table in given.values() if isinstance(table, pd.DataFrame)]
    for use in trace.fits:
        if use.rows.shape[1] not in widths:
            has = _features(given)[1].shape[1]
            return f"Liczba kolumn, na których uczy się model, to {use.rows.shape[1]}, a X ma ich {has}."
    return None


def _other_folds(trace: Trace, given: Arguments) -> str | None:
    def folds(cv: Any) -> list[list[int]]:
        splitter = check_cv(cv, given["y"], classifier=not any(is_regressor(use.model) for use in trace.fits))
        return [rows.tolist() for _, rows in splitter.split(given["X"], given["y"])]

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


def _no_validation(trace: Trace, given: Arguments, training: Training) -> str | None:
    if trace.arguments_of("train_test_split"):
        return "Kod sam dzieli dane przez train_test_split, a ma oceniać model na całym X, na foldach z argumentu cv."
    sizes = [(len(kept), len(held_out)) for kept, held_out in given["cv"].split(given["X"], given["y"])]
    fitted = [len(use.rows) for use in trace.fits if use.is_direct]
    scored = [len(use.rows) for use in trace.predictions if use.is_direct]
    everything = len(given["X"])
    if everything in scored and set(fitted) == {everything}:
        measure = "dokładność" if training.scoring == "accuracy" else "wynik"
        return f"To {measure} na wierszach, na których model się uczył, a nie z walidacji krzyżowej."
    if scored and set(fitted) == {everything}:
        return "Model uczy się na całym X, także na wierszach, na których jest potem oceniany."
    pairs = list(zip([size for size in fitted if size != everything], scored, strict=False))[: len(sizes)]
    if pairs == [(kept, kept) for kept, _ in sizes]:
        return "W każdym foldzie model jest oceniany na wierszach, na których się uczył, a nie na odłożonych."
    if pairs == [(held_out, kept) for kept, held_out in sizes]:
        return "Części foldu są zamienione: cv.split podaje najpierw wiersze do uczenia, a potem do oceny."
    return None


def _other_rows(trace: Trace, given: Arguments, training: Training) -> str | None:
    name, table = _features(given)
    allowed = {len(table)}
    if "cv" in given:
        allowed |= {len(kept) for kept, _ in given["cv"].split(table, given["y"])}
    for use in trace.fits:
        if "X_test" in given and np.array_equal(use.rows, given["X_test"]) and not table.equals(given["X_test"]):
            return f"{training.called} uczy się na zbiorze testowym, a ma się uczyć tylko na uczącym."
        if len(use.rows) not in allowed:
            rows = count(len(use.rows), "wierszu", "wierszach", "wierszach")
            return f"Model uczy się na {rows}, a {name} ma ich {len(table)}."
    return None


def _other_values(trace: Trace, given: Arguments) -> str | None:
    tables = [table for name, table in given.items() if name.startswith("X")]
    known = {tuple(row) for table in tables for row in np.sort(table.to_numpy(np.float32))}
    for use in trace.fits:
        if not known.issuperset(map(tuple, np.sort(use.rows.astype(np.float32)))):
            return "Model uczy się na innych wartościach niż te w otrzymanej tabeli: kod je po drodze zmienia."
    return None


def _lost_setting(trace: Trace, given: Arguments, training: Training) -> str | None:
    for argument, parameter in training.grids.items():
        used = list(dict.fromkeys(getattr(use.model, parameter) for use in trace.fits if argument in given))
        if used and (lost := [value for value in given[argument] if value not in used]):
            return f"Żaden model nie dostaje {parameter}={lost[0]!r} z argumentu {argument}; dostają {zapis(used)}."
    return None
