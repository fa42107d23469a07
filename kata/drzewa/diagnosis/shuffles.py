"""`waznosc_grup`: what the model is shown when the groups do not overlap, so that each mistake looks different."""

from typing import Any

import numpy as np
import pandas as pd

from kata.common.text import count
from kata.diagnosis.evidence import Evidence, required

_ROWS, _REPEATS = 30, 3
_GROUPS = {"para": ["a", "b"], "sama": ["c"]}


class _Spy:
    """Each cell holds its row's number, so a table shows how it was shuffled."""

    def __init__(self) -> None:
        self.tables: list[pd.DataFrame] = []

    def __deepcopy__(self, _: Any) -> "_Spy":
        return self

    def predict(self, X: Any) -> np.ndarray:
        self.tables.append(pd.DataFrame(np.array(X, float), columns=list("abcd")))
        return np.zeros(len(X))

    def score(self, X: Any, y: Any) -> float:
        return float(np.mean(self.predict(X) == y))


def fitted_again(evidence: Evidence) -> str | None:
    if "model" in evidence.arguments and "'fit'" in evidence.message:
        return "Kod trenuje model od nowa, a ten jest już wytrenowany: na przetasowanej tabeli trzeba go tylko ocenić."
    return None


def what_was_shuffled(evidence: Evidence) -> str | None:
    required(evidence.step.name == "waznosc_grup")
    spy, rows = _Spy(), np.arange(_ROWS)
    X = pd.DataFrame(dict.fromkeys("abcd", rows))
    evidence.ask(spy, X, pd.Series(rows % 2), _GROUPS, np.random.default_rng(0), _REPEATS)
    required(all(len(table) == _ROWS for table in spy.tables))
    moved = [{name for name in table if (table[name] != rows).any()} for table in spy.tables]
    of_the_pair = [table for table, names in zip(spy.tables, moved, strict=True) if names == {"a", "b"}]
    if not any(moved):
        return "Model nigdy nie widzi przetasowanych wierszy: tasowanie nic nie zmienia albo oceniana jest inna tabela."
    if set("abcd") in moved:
        return "Kod tasuje całą tabelę, a ma przestawiać tylko kolumny jednej grupy."
    if any("d" in names and len(names) > 1 for names in moved):
        return "Kod tasuje kolumny spoza grupy."
    if set("abc") in moved:
        return "Kolumny poprzednich grup zostają przetasowane. Tasuj zawsze świeżą kopię X."
    if not of_the_pair:
        return "Kod tasuje naraz tylko jedną kolumnę grupy, a ma tasować wszystkie."
    if any((table["a"] != table["b"]).any() for table in of_the_pair):
        return "Tasujesz każdą kolumnę osobno, a cała grupa ma dostać tę samą permutację."
    return _about_the_permutations([table["a"] for table in of_the_pair])


def _about_the_permutations(orders: list[pd.Series]) -> str | None:
    if not all(order.is_unique for order in orders):
        return "Wiersze są losowane ze zwracaniem, a permutacja zawiera każdy dokładnie raz."
    if len(orders) > 1 and len({tuple(order) for order in orders}) == 1:
        return "Każde powtórzenie tasuje tak samo, a każde potrzebuje nowej permutacji."
    if len(orders) != _REPEATS:
        return f"Przy n_repeats={_REPEATS} kod tasuje grupę {count(len(orders), 'raz', 'razy', 'razy')}."
    return None
