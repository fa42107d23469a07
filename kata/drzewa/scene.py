"""What a task's view works with: the whole table, the student's functions, and ways to word a comparison."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
from markupsafe import Markup
from sklearn.model_selection import BaseCrossValidator, train_test_split

from kata import pages
from kata.calling.work import Work
from kata.checks.comparing import setting
from kata.checks.modele import podglad
from kata.common.text import count
from kata.drzewa.dane import foldy, podzial, wczytaj
from kata.pages import scene as generic

View = generic.View
ForQuestion = generic.ForQuestion
BLUE, ORANGE = "#0072B2", "#D55E00"
CLASSES = ("brak cukrzycy", "cukrzyca")  # by label; blue and orange, in every figure


class Scene(generic.Scene):
    def __init__(self, work: Work, data: str | None, failed: Sequence[str]) -> None:
        super().__init__(work, data, failed)
        self.X, self.X_test, self.y, self.y_test = podzial(data)
        self.cv, self._data = foldy(), data

    def table(self, name: str, settings: Sequence[str], scores: Sequence[str], *arguments: Any) -> pd.DataFrame:
        """A step's table of scores on the training part, in the form that the tests hand to the later steps."""
        table = self.call(name, self.X, self.y, self.cv, *arguments).reset_index(drop=True)
        for column in settings:
            cells = [setting(cell) for cell in table[column]]
            table[column] = pd.Series(cells, dtype=object if None in cells else None)
        return table[list(settings)].join(without_float_noise(table[list(scores)]))

    def holdout(self, rows: int) -> list[Any]:
        """X, X, y, y: at most that many training rows to fit on, and the other training rows to validate on."""
        size = min(rows, len(self.X) * 3 // 4)
        return train_test_split(self.X, self.y, train_size=size, stratify=self.y, random_state=42)

    def patient_ids(self) -> pd.Series:
        return wczytaj(self._data)["PatientID"].loc[self.X.index]

    def model_of(self, name: str, kind: type, X: pd.DataFrame, y: pd.Series, *arguments: Any) -> Any:
        """The model that a step which returns only scores has fitted on these rows, for one setting."""
        models = []
        with podglad(kind, "fit", lambda model, _: models.append(model)):
            self.call(name, X, y, _EveryRowLast(), *arguments)
        return models[-1]


class _EveryRowLast(BaseCrossValidator):
    """A token fold comes first, since `statistics.stdev` refuses a single score."""

    def split(self, X: Any, y: Any = None, groups: Any = None) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        _, one_of_each_class = np.unique(y, return_index=True)
        yield one_of_each_class, one_of_each_class
        yield np.arange(len(X)), one_of_each_class

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        return 2


def seen_and_unseen(model: Any, holdout: Sequence[Any]) -> dict[str, float]:
    X, X_other, y, y_other = holdout
    return {"dokładność na próbce": model.score(X, y), "dokładność poza próbką": model.score(X_other, y_other)}


def without_float_noise(table: pd.DataFrame) -> pd.DataFrame:
    """So that 0.93325 is always shown as 0.9333, and -4e-17 as 0.0000."""
    return table.astype(float).round(12) * (1 + 1e-12) + 0.0


def scores_table(table: pd.DataFrame, tall: bool = False) -> Markup:
    """Marks the best rows. Settings are shown in full, not rounded like scores."""
    rows = table.to_dict("records")
    for column in {"ccp_alpha", "learning_rate"} & set(table.select_dtypes("number")):
        rows = [row | {column: np.format_float_positional(row[column], trim="0")} for row in rows]
    return pages.table(rows, table["srednia_cv"] == table["srednia_cv"].max(), tall)


def best_row(table: pd.DataFrame) -> dict[str, Any]:
    return table.to_dict("records")[table["srednia_cv"].argmax()]


def compare(first: str, second: str, lead: float, deviation: float) -> str:
    """`first` is in the nominative, `second` in the genitive. A lead within the folds' spread is called that."""
    if round(lead, 4) == 0:
        return f"{first} ma wynik równy wynikowi {second}."
    verdict = f"{first} wypada o {abs(lead):.4f} {'lepiej' if lead > 0 else 'gorzej'} od {second}."
    if abs(lead) > deviation:
        return f"{verdict} Różnica przekracza odchylenie między foldami ({deviation:.4f})."
    return f"{verdict} Różnica mieści się w odchyleniu między foldami ({deviation:.4f}), więc może być przypadkowa."


def score_and_spread(row: dict[str, Any]) -> str:
    return f"wynik {row['srednia_cv']:.4f} przy odchyleniu między foldami {row['odchylenie_cv']:.4f}"


def size_and_score(row: dict[str, Any]) -> str:
    return f"{count(row['liczba_lisci'], 'liść', 'liście', 'liści')} i wynik {row['srednia_cv']:.4f}"
