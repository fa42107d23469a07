"""What a task's view works with: the whole table, the student's functions, and ways to word a comparison."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
from markupsafe import Markup
from sklearn.model_selection import train_test_split

from kata import pages
from kata.checks import setting
from kata.checks.work import Work
from kata.drzewa.dane import foldy, podzial
from kata.pages import scene as generic
from kata.text import count

View = generic.View
BLUE, ORANGE = "#0072B2", "#D55E00"


class Scene(generic.Scene):
    def __init__(self, work: Work, data: str | None, failed: Sequence[str]) -> None:
        super().__init__(work, data, failed)
        self.X, self.X_test, self.y, self.y_test = podzial(data)
        self.cv = foldy()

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


def without_float_noise(table: pd.DataFrame) -> pd.DataFrame:
    """So that 0.93325 is always shown as 0.9333, and -4e-17 as 0.0000."""
    return table.astype(float).round(12) * (1 + 1e-12) + 0.0


def scores_table(table: pd.DataFrame, tall: bool = False) -> Markup:
    """Marks the best rows. Settings are shown in full, not rounded like scores."""
    rows = table.to_dict("records")
    for column in {"ccp_alpha", "learning_rate"} & set(table):
        rows = [row | {column: f"{row[column]:.6f}".rstrip("0" * (column != "ccp_alpha"))} for row in rows]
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


def size_and_score(row: dict[str, Any]) -> str:
    return f"{count(row['liczba_lisci'], 'liść', 'liście', 'liści')} i wynik {row['srednia_cv']:.4f}"
