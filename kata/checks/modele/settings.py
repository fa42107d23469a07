"""A model's settings, held against those that the docstring asks for."""

from collections.abc import Collection
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator

from kata.checks import Wynik, zapis

# Settings that are the student's choice, since they change no score on a table of the course's size.
HARMLESS = {"n_jobs", "verbose", "warm_start", "oob_score"}


def sprawdz_ustawienia(wynik: Wynik, ustawienia: dict, *wzorce: BaseEstimator, dowolne: Collection[str] = ()) -> None:
    """The settings must be those of one of the patterns."""
    free = {*HARMLESS, *dowolne, *(["early_stopping"] if ustawienia.get("early_stopping") is False else [])}

    def differences(pattern: BaseEstimator) -> list[tuple[str, Any]]:
        fixed = [(name, value) for name, value in pattern.get_params().items() if name not in free]
        return [(name, value) for name, value in fixed if differs(ustawienia.get(name), value)]

    nearest = min(map(differences, wzorce), key=len)
    for name, wanted in nearest:
        kind = type(wzorce[0])
        cause = " ".join(_about_setting(kind, each, ustawienia.get(each), value) for each, value in nearest)
        if len(wzorce) > 1 and name != "random_state":
            own = {each: value for each, value in ustawienia.items() if differs(value, kind().get_params()[each])}
            cause = f"Jeden z modeli ma ustawienia {zapis(own, 12)}, a opis nie przewiduje takiego zestawu."
        wynik.czesc(f"{name} w {kind.__name__}", ustawienia.get(name)).odrzuc(f"{name}={zapis(wanted, 12)}", cause, 12)


def _about_setting(kind: type, name: str, given: Any, wanted: Any) -> str:
    fact = f"Model ma {name}={zapis(given, 12)}"
    if name == "random_state" and wanted is not None:
        return f"{fact}, a każdy model w tym ćwiczeniu ma random_state={wanted}, żeby wyniki się powtarzały."
    if wanted == kind().get_params()[name]:
        return f"{fact}. Opis nie każe tu ustawiać {name}, więc zostaw wartość domyślną."
    return f"{fact}, a według opisu i argumentów ma mieć {zapis(wanted, 12)}."


def differs(given: Any, wanted: Any) -> bool:
    equal = given == wanted
    return not (isinstance(equal, bool | np.bool_) and equal)
