"""Cross-validated scores: the folds, the oracle, and the values that the usual mistakes give."""

import copy
import functools
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
from sklearn import config_context
from sklearn.base import BaseEstimator, clone, is_classifier
from sklearn.metrics import r2_score
from sklearn.model_selection import KFold, StratifiedKFold

from kata.checks import Wynik, pasuje, raz
from kata.checks.comparing import Clues

_KNOWN_FOLDS: dict[tuple, np.ndarray] = {}  # a run splits the same few tables some two hundred times

Folds = Iterator[tuple[np.ndarray, np.ndarray]]
Measure = Callable[[np.ndarray, np.ndarray], float]


def _share_right(truth: Any, answers: np.ndarray) -> float:
    return float(np.mean(answers == np.asarray(truth)))


_NAMES: dict[Measure, str] = {_share_right: "dokładność", r2_score: "wartość R2"}


class NierowneFoldy(StratifiedKFold):
    """Folds of 1, 2, 3... parts of the rows. No splitter that a student could build in place of `cv` equals it."""

    def split(self, X: Any, y: Any, groups: Any = None) -> Folds:
        return _unequal_folds(StratifiedKFold, self, X, y)


class NierowneFoldyRegresji(KFold):
    """The same with no regard for `y`, which a student may then leave out."""

    def split(self, X: Any, y: Any = None, groups: Any = None) -> Folds:
        return _unequal_folds(KFold, self, X, None)


def _unequal_folds(splitter: type, cv: Any, X: Any, y: Any) -> Folds:
    key = (cv.n_splits, cv.random_state, np.shape(X)[:1], repr(np.asarray(y).tolist()))
    if key not in _KNOWN_FOLDS:
        fold_of_part, fold = np.repeat(np.arange(cv.n_splits), np.arange(1, cv.n_splits + 1)), np.empty(len(X), int)
        parts = splitter(len(fold_of_part), shuffle=True, random_state=cv.random_state).split(X, y)
        for owner, (_, rows) in zip(fold_of_part, parts, strict=True):
            fold[rows] = owner
        _KNOWN_FOLDS[key] = fold
    for number in range(cv.n_splits):
        yield np.flatnonzero(_KNOWN_FOLDS[key] != number), np.flatnonzero(_KNOWN_FOLDS[key] == number)


class Walidacja:
    """The oracle: each setting fitted and scored fold by fold.

    `miara` takes the true values and the predicted ones. By default it is accuracy or, for a regressor, R2.
    """

    def __init__(
        self,
        model: BaseEstimator,
        X: pd.DataFrame,
        y: pd.Series,
        cv: Any,
        ustawienia: Sequence[dict] = ({},),
        miara: Measure | None = None,
    ):
        self._problem = model, X.to_numpy(), y.to_numpy()
        self._cv, self._settings = cv, list(ustawienia)
        self._measure = miara or (_share_right if is_classifier(model) else r2_score)
        self._name = _NAMES.get(self._measure, f"wartość {self._measure.__name__}")
        self.wyniki = _scores(*self._problem, cv, self._settings, self._measure)
        self.srednie = self.wyniki.mean(axis=1)

    @functools.cached_property
    def modele(self) -> list[Any]:
        """Each setting, fitted on all the rows."""
        return _fitted_on_all(*self._problem, self._settings)

    @property
    def tropy(self) -> dict[str, Callable[[], np.ndarray]]:
        _, X, y = self._problem
        return {
            f"To {self._name} na wierszach, na których model się uczył, a nie z walidacji krzyżowej.": lambda: np.array(
                [self._measure(y, model.predict(X)) for model in self.modele]
            ),
            f"To {self._name} z połączonych foldów. Uśrednij wyniki poszczególnych foldów.": lambda: _pooled(
                *self._problem, self._cv, self._settings, self._measure
            ),
            "To najwyższy z wyników foldów, a nie średnia.": lambda: self.wyniki.max(axis=1),
            "To wynik ostatniego foldu, a nie średnia.": lambda: self.wyniki[:, -1],
            "To wynik pierwszego foldu, a nie średnia.": lambda: self.wyniki[:, 0],
            "To najniższy z wyników foldów, a nie średnia.": lambda: self.wyniki.min(axis=1),
            "To suma wyników foldów, a nie średnia.": lambda: self.wyniki.sum(axis=1),
            "Sumę wyników dzielisz przez 5, a foldów może być inna liczba.": lambda: self.wyniki.sum(axis=1) / 5,
            "To mediana, a nie średnia.": lambda: np.median(self.wyniki, axis=1),
        }

    def sprawdz_srednie(self, tabela: Wynik, kolumna: str = "srednia_cv") -> None:
        rule = f"Średnia {self._name} modelu {type(self._problem[0]).__name__} na foldach z argumentu cv."
        column = tabela.kolumna(kolumna)
        running = pd.Series(self.srednie).expanding().mean().tolist()
        clues = {
            f"W kolumnie {kolumna} są odchylenia.": self.wyniki.std(axis=1),
            f"W kolumnie {kolumna} są wyniki wszystkich foldów, a nie ich średnia.": self.wyniki,
            "Wyniki foldów zbierają się z wiersza na wiersz. Zaczynaj listę od nowa dla każdego.": running,
            "To napisy, a nie liczby. Zaokrąglaj funkcją round.": [f"{mean:.4f}" for mean in self.srednie],
        }
        of_errors = {} if self._measure in _NAMES else self._clues_of_errors()
        column.rowna_sie(list(self.srednie), rule, {**self.tropy, **clues, **of_errors})

    def _clues_of_errors(self) -> dict[str, np.ndarray]:
        squares = (self.wyniki**2).mean(axis=1)
        return {
            "Wyniki mają przeciwny znak. Miary, których nazwa zaczyna się od neg_, są ujemne.": -self.srednie,
            "Uśredniasz kwadraty właściwych wyników. Czy nie brakuje pierwiastka?": squares,
            "Pierwiastek liczysz po uśrednieniu foldów, a trzeba osobno w każdym z nich.": squares**0.5,
            "Uśredniasz pierwiastki z właściwych wyników.": (abs(self.wyniki) ** 0.5).mean(axis=1),
        }

    def sprawdz_odchylenia(self, tabela: Wynik, kolumna: str = "odchylenie_cv") -> None:
        column, deviations = tabela.kolumna(kolumna), self.wyniki.std(axis=1)
        if not pasuje(column.wartosc, self.wyniki.std(axis=1, ddof=1)):
            root = self.wyniki.shape[1] ** 0.5
            clues = {
                "To wariancja, czyli kwadrat odchylenia.": deviations**2,
                "To wariancja, a nie odchylenie.": self.wyniki.var(axis=1, ddof=1),
                "To dwa odchylenia.": 2 * deviations,
                "To błąd standardowy: odchylenie podzielone przez pierwiastek z liczby foldów.": deviations / root,
                "To błąd standardowy średniej, a nie odchylenie.": self.wyniki.std(axis=1, ddof=1) / root,
                "To rozstęp wyników, a nie odchylenie standardowe.": np.ptp(self.wyniki, axis=1),
                f"W kolumnie {kolumna} są średnie.": self.srednie,
                "Odchylenie jest wszędzie zerem, więc nie pochodzi z wyników poszczególnych foldów.": 0 * deviations,
            }
            column.rowna_sie(list(deviations), "Odchylenie standardowe wyników na foldach (ddof=0 lub 1).", clues)


@raz
def _scores(
    pattern: BaseEstimator, X: np.ndarray, y: np.ndarray, cv: Any, settings: list[dict], measure: Measure
) -> np.ndarray:
    unfitted = [clone(pattern).set_params(**each) for each in settings]
    folds = [
        [measure(y[held_out], _fitted(model, X[training], y[training]).predict(X[held_out])) for model in unfitted]
        for training, held_out in cv.split(X, y)
    ]
    return np.array(folds).T


@raz
def _pooled(
    pattern: BaseEstimator, X: np.ndarray, y: np.ndarray, cv: Any, settings: list[dict], measure: Measure
) -> np.ndarray:
    folds = list(cv.split(X, y))
    truth = np.concatenate([y[held_out] for _, held_out in folds])
    models = [clone(pattern).set_params(**each) for each in settings]
    answers = ([_fitted(model, X[kept], y[kept]).predict(X[held_out]) for kept, held_out in folds] for model in models)
    return np.array([measure(truth, np.concatenate(each)) for each in answers])


@raz
def _fitted_on_all(pattern: BaseEstimator, X: np.ndarray, y: np.ndarray, settings: list[dict]) -> list[Any]:
    return [_fitted(clone(pattern).set_params(**each), X, y) for each in settings]


def _fitted(unfitted: BaseEstimator, X: Any, y: Any) -> Any:
    with config_context(assume_finite=True, skip_parameter_validation=True):
        return copy.deepcopy(unfitted).fit(X, y)


@raz
def wytrenowany(model: BaseEstimator, X: Any, y: Any) -> Any:
    """A fitted copy."""
    return clone(model).fit(X, y)


def dokladnosc(model: Any, X: Any, y: Any) -> float:
    """What `score` returns. On tables this small, that spends most of its time checking its input."""
    return _share_right(y, model.predict(X))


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
