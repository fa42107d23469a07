"""Checks on scikit-learn models: their settings, their cross-validated scores, and what a function did with them."""

import copy
import functools
import sys
import threading
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import pandas as pd
import pytest
from sklearn import config_context
from sklearn.base import BaseEstimator, clone
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import StratifiedKFold

from kata.calling.failure import Failure
from kata.checks import Funkcja, Wynik, pasuje
from kata.checks.comparing import Clues
from kata.verdict.problem import Kind, Problem
from kata.verdict.values import zapis

# Settings that are the student's choice, since they change no score on a table of the course's size.
_HARMLESS = {"n_jobs", "verbose", "warm_start", "oob_score"}
_KNOWN_FOLDS: dict[tuple, np.ndarray] = {}  # a run splits the same few tables some two hundred times


class NierowneFoldy(StratifiedKFold):
    """Folds of 1, 2, 3... parts of the rows. No splitter that a student could build in place of `cv` equals it."""

    def split(self, X: Any, y: Any, groups: Any = None) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        key = (self.n_splits, self.random_state, np.shape(X)[:1], repr(np.asarray(y).tolist()))
        if key not in _KNOWN_FOLDS:
            _KNOWN_FOLDS[key] = self._fold_of_each_row(X, y)
        for number in range(self.n_splits):
            yield np.flatnonzero(_KNOWN_FOLDS[key] != number), np.flatnonzero(_KNOWN_FOLDS[key] == number)

    def _fold_of_each_row(self, X: Any, y: Any) -> np.ndarray:
        fold_of_part = np.repeat(np.arange(self.n_splits), np.arange(1, self.n_splits + 1))
        parts = StratifiedKFold(len(fold_of_part), shuffle=True, random_state=self.random_state).split(X, y)
        fold = np.empty(len(y), dtype=int)
        for owner, (_, rows) in zip(fold_of_part, parts, strict=True):
            fold[rows] = owner
        return fold


class Walidacja:
    """The oracle: each setting fitted and scored fold by fold, with the values that the usual mistakes would give."""

    def __init__(
        self, model: BaseEstimator, X: pd.DataFrame, y: pd.Series, cv: Any, ustawienia: Sequence[dict] = ({},)
    ):
        self._problem = model, X.to_numpy(), y.to_numpy()
        self._cv, self._unfitted = cv, [clone(model).set_params(**settings) for settings in ustawienia]
        self.wyniki = self._scores(cv)
        self.srednie = self.wyniki.mean(axis=1)

    def _scores(self, cv: Any) -> np.ndarray:
        _, X, y = self._problem
        folds = [
            [dokladnosc(model, X[held_out], y[held_out]) for model in self._fitted(training)]
            for training, held_out in cv.split(X, y)
        ]
        return np.array(folds).T

    def _fitted(self, rows: Any) -> list[Any]:
        _, X, y = self._problem
        with config_context(assume_finite=True, skip_parameter_validation=True):
            return [copy.deepcopy(model).fit(X[rows], y[rows]) for model in self._unfitted]

    @functools.cached_property
    def modele(self) -> list[Any]:
        """Each setting, fitted on all the rows."""
        return self._fitted(slice(None))

    @property
    def tropy(self) -> dict[str, Callable[[], np.ndarray]]:
        _, X, y = self._problem
        return {
            "To dokładność na wierszach, na których model się uczył, a nie z walidacji krzyżowej.": lambda: np.array(
                [model.score(X, y) for model in self.modele]
            ),
            "To dokładność z połączonych foldów. Uśrednij wyniki poszczególnych foldów.": lambda: np.average(
                self.wyniki, axis=1, weights=[len(rows) for _, rows in self._cv.split(X, y)]
            ),
            "To wynik najlepszego foldu, a nie średnia.": lambda: self.wyniki.max(axis=1),
            "To wynik ostatniego foldu, a nie średnia.": lambda: self.wyniki[:, -1],
            "To wynik pierwszego foldu, a nie średnia.": lambda: self.wyniki[:, 0],
            "To wynik najsłabszego foldu, a nie średnia.": lambda: self.wyniki.min(axis=1),
            "To suma wyników foldów, a nie średnia.": lambda: self.wyniki.sum(axis=1),
            "Sumę wyników dzielisz przez 5, a foldów może być inna liczba.": lambda: self.wyniki.sum(axis=1) / 5,
            "To mediana, a nie średnia.": lambda: np.median(self.wyniki, axis=1),
        }

    def sprawdz_srednie(self, tabela: Wynik) -> None:
        rule = f"Średnia dokładność modelu {type(self._problem[0]).__name__} na foldach z argumentu cv."
        column = tabela.kolumna("srednia_cv")
        clues = {
            (
                "Każdy wiersz ma ten sam wynik: ustawienie nie trafia do modelu albo wiersze się nadpisują."
            ): column.wartosc[:1] * len(self.srednie),
            "W kolumnie srednia_cv są odchylenia.": self.wyniki.std(axis=1),
            "W kolumnie srednia_cv są wyniki wszystkich foldów, a nie ich średnia.": self.wyniki,
            "Wyniki foldów zbierają się z wiersza na wiersz. Zaczynaj listę od nowa dla każdego.": np.cumsum(
                self.srednie
            )
            / np.arange(1, len(self.srednie) + 1),
            "To napisy, a nie liczby. Zaokrąglaj funkcją round.": [f"{mean:.4f}" for mean in self.srednie],
        }
        column.rowna_sie(list(self.srednie), rule, {**self.tropy, **clues})

    def sprawdz_odchylenia(self, tabela: Wynik) -> None:
        column, deviations = tabela.kolumna("odchylenie_cv"), self.wyniki.std(axis=1)
        if not pasuje(column.wartosc, self.wyniki.std(axis=1, ddof=1)):
            folds = self.wyniki.shape[1]
            clues = {
                "To wariancja, czyli kwadrat odchylenia.": deviations**2,
                "To wariancja, a nie odchylenie.": self.wyniki.var(axis=1, ddof=1),
                "To dwa odchylenia.": 2 * deviations,
                "To błąd standardowy: odchylenie podzielone przez pierwiastek z liczby foldów.": deviations
                / folds**0.5,
                "To błąd standardowy średniej, a nie odchylenie.": self.wyniki.std(axis=1, ddof=1) / folds**0.5,
                "To rozstęp wyników, a nie odchylenie standardowe.": np.ptp(self.wyniki, axis=1),
                "W kolumnie odchylenie_cv są średnie.": self.srednie,
                "Odchylenie jest zerem: liczysz je z jednej liczby, a nie z wyników foldów.": 0 * deviations,
            }
            column.rowna_sie(list(deviations), "Odchylenie standardowe dokładności na foldach (ddof=0 lub 1).", clues)


def dokladnosc(model: Any, X: Any, y: Any) -> float:
    """What `score` returns. On tables this small, that spends most of its time checking its input."""
    return float(np.mean(model.predict(X) == np.asarray(y)))


def sprawdz_roznice(
    wynik: Wynik, odjemna: Walidacja | float, odjemnik: Walidacja, zasada: str, tropy: Clues | None = None
) -> None:
    """A difference of two mean scores, the first of which may be given as a number."""

    def difference(mistake: str | None) -> float:
        first, second = (
            (side.tropy[mistake]() if mistake else side.srednie)[0] if isinstance(side, Walidacja) else side
            for side in (odjemna, odjemnik)
        )
        return first - second

    def mistaken(mistake: str) -> float | None:
        return difference(mistake) or None  # too many mistakes give a difference of zero

    mistakes = {mistake: functools.partial(mistaken, mistake) for mistake in odjemnik.tropy}
    first, second = difference(None) + odjemnik.srednie[0], odjemnik.srednie[0]
    formulas = {
        "To zmiana względna: różnica jest podzielona przez jeden z wyników.": first / second - 1,
        "To iloraz wyników, a nie ich różnica.": first / second,
        "To suma wyników, a nie ich różnica.": first + second,
        "To sam pierwszy wynik, bez odjęcia drugiego.": first,
    }
    wynik.rowna_sie(difference(None), zasada, {**formulas, **(tropy or {}), **mistakes})


def sprawdz_ustawienia(wynik: Wynik, ustawienia: dict, *wzorce: BaseEstimator, dowolne: Collection[str] = ()) -> None:
    """The settings must be those of one of the patterns."""
    free = {*_HARMLESS, *dowolne, *(["early_stopping"] if ustawienia.get("early_stopping") is False else [])}
    differences = [
        [
            (name, value)
            for name, value in model.get_params().items()
            if name not in free and _differs(ustawienia.get(name), value)
        ]
        for model in wzorce
    ]
    nearest = min(differences, key=len)
    for name, wanted in nearest:
        kind = type(wzorce[0])
        cause = " ".join(_about_setting(kind, each, ustawienia.get(each), value) for each, value in nearest)
        if len(wzorce) > 1 and name != "random_state":
            own = {each: value for each, value in ustawienia.items() if _differs(value, kind().get_params()[each])}
            cause = f"Jeden z modeli ma ustawienia {zapis(own, 12)}, a opis nie przewiduje takiego zestawu."
        wynik.czesc(f"{name} w {kind.__name__}", ustawienia.get(name)).odrzuc(f"{name}={zapis(wanted, 12)}", cause, 12)


def _about_setting(kind: type, name: str, given: Any, wanted: Any) -> str:
    fact = f"Model ma {name}={zapis(given, 12)}"
    if name == "random_state":
        return f"{fact}, a każdy model w tym ćwiczeniu ma random_state=42, żeby wyniki się powtarzały."
    if wanted == kind().get_params()[name]:
        return f"{fact}. Opis nie każe tu ustawiać {name}, więc zostaw wartość domyślną."
    return f"{fact}, a według opisu i argumentów ma mieć {zapis(wanted, 12)}."


def _differs(given: Any, wanted: Any) -> bool:
    equal = given == wanted
    return not (isinstance(equal, bool | np.bool_) and equal)


@contextmanager
def spowolniony_las(n_estimators: int, opoznienie: float = 0.025) -> Iterator[dict[str, list[float]]]:
    """Slows the fitting and the scoring of forests of that size, and gives the seconds that each such call took."""
    seconds: dict[str, list[float]] = {"fit": [], "predict_proba": []}
    one_at_a_time = threading.Lock()

    def slowed(name: str) -> Callable[..., Any]:
        method = getattr(RandomForestClassifier, name)

        @functools.wraps(method)
        def timed(forest: Any, *arguments: Any, **named: Any) -> Any:
            if forest.n_estimators != n_estimators:
                return method(forest, *arguments, **named)
            with one_at_a_time:
                start = time.perf_counter()
                time.sleep(opoznienie)
                result = method(forest, *arguments, **named)
                seconds[name].append(time.perf_counter() - start)
            return result

        return timed

    with pytest.MonkeyPatch.context() as patch:
        for name in seconds:
            patch.setattr(RandomForestClassifier, name, slowed(name))
        yield seconds


@contextmanager
def podglad(klasa: type, metoda: str, przed: Callable[..., None]) -> Iterator[None]:
    """Calls `przed(model, X)` before each call of the method."""
    original = getattr(klasa, metoda)

    @functools.wraps(original)
    def watched(model: Any, X: Any, *arguments: Any, **named: Any) -> Any:
        przed(model, X)
        return original(model, X, *arguments, **named)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(klasa, metoda, watched)
        yield


def trenuje_tylko(
    funkcja: Funkcja, argumenty: tuple, *wzorce: BaseEstimator, dowolne: Collection[str] = (), **wartosci: Sequence
) -> None:
    """Looks at each model that the call fits, since a wrong seed or setting need not change a score.

    Each further keyword is a setting that varies, with the values that must all reach a model.
    """
    fitted: list[dict] = []
    with podglad(type(wzorce[0]), "fit", lambda model, _: fitted.append(model.get_params())):
        result = funkcja.od_nowa(*argumenty)
    for settings in fitted:
        sprawdz_ustawienia(result, settings, *wzorce, dowolne=[*dowolne, *wartosci])
    for name, wanted in wartosci.items():
        used = list({repr(settings[name]): settings[name] for settings in fitted}.values())
        if used and any(all(_differs(one, value) for one in used) for value in wanted):  # other processes fit unseen
            lost = [value for value in wanted if all(_differs(one, value) for one in used)]
            clue = (
                f"Żaden model nie dostaje {name}={zapis(lost[0], 12)}; dostają {zapis(used, 12)}. "
                "Przekaż modelowi każdą wartość z argumentu, bez pomijania, zaokrąglania i zastępowania jej inną."
            )
            result.czesc(f"{name} trenowanych modeli", used).odrzuc(zapis(list(wanted), 12), clue, 12)


def nie_uzywa(funkcja: Funkcja, argumenty: tuple, *zakazane: str) -> None:
    """Watches which of scikit-learn's code runs, so that no alias hides a banned name."""
    used: list[str] = []

    def notice(frame: Any, event: str, _: Any) -> None:
        name = frame.f_code.co_qualname.partition(".")[0]
        if event == "call" and name in zakazane and frame.f_globals["__name__"].startswith("sklearn."):
            used.append(name)

    sys.setprofile(notice)
    try:
        funkcja.od_nowa(*argumenty)
    finally:
        sys.setprofile(None)
        if used:
            cause = f"Twój kod używa {used[0]}, a ten krok trzeba napisać samodzielnie."
            raise Failure(Problem(Kind.RESULT, cause=cause)) from None
