"""Checks on scikit-learn models: their settings, their cross-validated scores, and what a function did with them."""

import functools
import sys
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator, clone
from sklearn.model_selection import GridSearchCV, StratifiedKFold

from kata.checks import Clues, Funkcja, Wynik, matches
from kata.drzewa.dane import foldy
from kata.explain import Failure, show
from kata.problem import Kind, Problem

# Settings that are the student's choice, since they change no score on a table of the course's size.
_HARMLESS = {"n_jobs", "verbose", "warm_start", "oob_score"}


class NierowneFoldy(StratifiedKFold):
    """Folds of 1, 2, 3... parts of the rows. No splitter that a student could build in place of `cv` equals it."""

    def split(self, X: Any, y: Any, groups: Any = None) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        fold_of_part = np.repeat(np.arange(self.n_splits), np.arange(1, self.n_splits + 1))
        parts = StratifiedKFold(len(fold_of_part), shuffle=True, random_state=self.random_state).split(X, y)
        fold = np.empty(len(y), dtype=int)
        for owner, (_, rows) in zip(fold_of_part, parts, strict=True):
            fold[rows] = owner
        for number in range(self.n_splits):
            yield np.flatnonzero(fold != number), np.flatnonzero(fold == number)


class Walidacja:
    """The oracle: `GridSearchCV` over a list of settings, with the values that the usual mistakes would give."""

    def __init__(
        self, model: BaseEstimator, X: pd.DataFrame, y: pd.Series, cv: Any, ustawienia: Sequence[dict] = ({},)
    ):
        self._problem = model, X.to_numpy(), y.to_numpy(), [{k: [v] for k, v in one.items()} for one in ustawienia]
        self._cv = cv
        self.wyniki = self._scores(cv)
        self.srednie = self.wyniki.mean(axis=1)

    def _scores(self, cv: Any) -> np.ndarray:
        model, X, y, grid = self._problem
        search = GridSearchCV(model, grid, cv=cv, refit=False).fit(X, y)
        return np.array([search.cv_results_[f"split{fold}_test_score"] for fold in range(search.n_splits_)]).T

    @property
    def modele(self) -> list[Any]:
        """Each setting, fitted on all the rows."""
        model, X, y, grid = self._problem
        return [clone(model).set_params(**{name: value for name, (value,) in one.items()}).fit(X, y) for one in grid]

    @property
    def tropy(self) -> dict[str, Callable[[], np.ndarray]]:
        _, X, y, _ = self._problem
        folds = self._cv.get_n_splits()
        rebuilt = StratifiedKFold(folds, shuffle=True, random_state=42)
        own = "To wynik na własnych foldach ({}). Przekaż dalej otrzymany argument cv."
        return {
            "To dokładność na wierszach, na których model się uczył, a nie z walidacji krzyżowej.": lambda: np.array(
                [model.score(X, y) for model in self.modele]
            ),
            "To dokładność z połączonych foldów. Uśrednij wyniki poszczególnych foldów.": lambda: np.average(
                self.wyniki, axis=1, weights=[len(rows) for _, rows in self._cv.split(X, y)]
            ),
            own.format("cv=5 albo brak cv"): lambda: self._scores(5).mean(axis=1),
            own.format("foldy kursu"): lambda: self._scores(foldy()).mean(axis=1),
            own.format("cv jako liczba"): lambda: self._scores(folds).mean(axis=1),
            own.format("nowy StratifiedKFold"): lambda: self._scores(rebuilt).mean(axis=1),
            "To wynik najlepszego foldu, a nie średnia.": lambda: self.wyniki.max(axis=1),
            "To wynik ostatniego foldu, a nie średnia.": lambda: self.wyniki[:, -1],
            "To mediana, a nie średnia.": lambda: np.median(self.wyniki, axis=1),
        }

    def sprawdz_srednie(self, tabela: Wynik) -> None:
        rule = f"Średnia dokładność modelu {type(self._problem[0]).__name__} na foldach z argumentu cv."
        column = tabela.kolumna("srednia_cv")
        clues = {
            "Każdy wiersz ma ten sam wynik. Czy ustawienie trafia do modelu?": column.wartosc[:1] * len(self.srednie),
            "To napisy, a nie liczby. Zaokrąglaj funkcją round.": [f"{mean:.4f}" for mean in self.srednie],
        }
        column.rowna_sie(list(self.srednie), rule, {**self.tropy, **clues})

    def sprawdz_odchylenia(self, tabela: Wynik) -> None:
        column, deviations = tabela.kolumna("odchylenie_cv"), self.wyniki.std(axis=1)
        if not matches(column.wartosc, self.wyniki.std(axis=1, ddof=1)):
            clues = {"To wariancja, czyli kwadrat odchylenia.": deviations**2, "To dwa odchylenia.": 2 * deviations}
            column.rowna_sie(list(deviations), "Odchylenie standardowe dokładności na foldach (ddof=0 lub 1).", clues)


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

    mistakes = {mistake: functools.partial(difference, mistake) for mistake in odjemnik.tropy}
    wynik.rowna_sie(difference(None), zasada, {**(tropy or {}), **mistakes})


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
    for name, wanted in min(differences, key=len):
        clue = ""
        if name == "random_state":
            clue = "Każdy model w tym ćwiczeniu ma random_state=42, żeby wyniki się powtarzały."
        elif wanted == type(wzorce[0])().get_params()[name]:
            clue = f"Opis nie każe tu ustawiać {name}, więc zostaw wartość domyślną."
        wynik.czesc(f"{name} w {type(wzorce[0]).__name__}", ustawienia.get(name)).odrzuc(
            f"{name}={show(wanted, 12)}", clue, 12
        )


def _differs(given: Any, wanted: Any) -> bool:
    equal = given == wanted
    return not (isinstance(equal, bool | np.bool_) and equal)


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
            clue = "Przekaż modelowi wartość z argumentu: bez zaokrąglania i bez zastępowania jej inną."
            result.czesc(f"{name} trenowanych modeli", used).odrzuc(show(list(wanted), 12), clue, 12)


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
