"""`dodaj_szum`: what the code draws from its generator, and in which order."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from kata.checks import pasuje
from kata.diagnosis.evidence import Evidence, required

_ROWS = 50


class _Spy:
    def __init__(self) -> None:
        self._rng = np.random.default_rng(0)
        self.draws: list[tuple[str, np.ndarray]] = []

    def __deepcopy__(self, _: Any) -> "_Spy":
        return self

    def __getattr__(self, method: str) -> Callable[..., Any]:
        def draw(*arguments: Any, **named: Any) -> Any:
            drawn = getattr(self._rng, method)(*arguments, **named)
            self.draws.append((method, np.asarray(drawn)))
            return drawn

        return draw


def what_was_drawn(evidence: Evidence) -> str | None:
    required(evidence.step.name == "dodaj_szum" and evidence.wrong_result.part.startswith("kolumna szum"))
    spy = _Spy()
    table = required(evidence.ask(pd.DataFrame({"a": range(_ROWS), "b": 0}), spy), pd.DataFrame)
    required(len(table) == _ROWS)
    methods = [method.removeprefix("standard_") for method, _ in spy.draws]
    if len(methods) == 2 * _ROWS and methods[0] != methods[1]:
        return "Kod losuje na przemian, wiersz po wierszu. Najpierw ma powstać cała kolumna ciągła, potem cała binarna."
    if not methods:
        return "Szum nie pochodzi z otrzymanego rng, tylko z innego generatora."
    if methods == ["integers", "normal"]:
        return "Szum binarny jest losowany przed ciągłym."
    if len(methods) > 2:
        return None if len(methods) >= _ROWS else "Kod losuje z rng więcej niż dwa razy, więc kolumny mają inne liczby."
    is_binary = evidence.wrong_result.part.endswith("binarny")
    if is_binary and len(methods) == 1:
        return "Z otrzymanego rng pochodzi tylko jedna z dwóch kolumn."
    method, drawn = methods[is_binary], spy.draws[is_binary][1]
    if drawn.size == 1:
        return f"rng.{method} losuje jedną liczbę, więc cała kolumna ma jedną wartość. Podaj parametr size."
    if drawn.size != _ROWS:
        return f"rng.{method} losuje inną liczbę wartości, niż X ma wierszy."
    return _about_the_binary(method, drawn) if is_binary else _about_the_continuous(method, drawn, table)


def _about_the_continuous(method: str, drawn: np.ndarray, table: pd.DataFrame) -> str | None:
    if method != "normal":
        return f"Szum ciągły pochodzi z rng.{method}, a opis wymaga rng.normal."
    if not np.allclose(drawn.ravel(), np.random.default_rng(0).standard_normal(_ROWS)):
        return "Szum ciągły ma inną średnią albo inne odchylenie niż 0 i 1."
    if not pasuje(np.ravel(table.get("szum_ciagly")), drawn.ravel()):
        return "Kod zmienia wylosowane liczby, zanim wstawi je do kolumny. Mają tam trafić bez zmian."
    return None


def _about_the_binary(method: str, drawn: np.ndarray) -> str | None:
    if method not in ("integers", "choice"):
        return f"Szum binarny pochodzi z rng.{method}, a opis wymaga rng.integers(0, 2)."
    if (values := np.unique(drawn).tolist()) != [0, 1]:
        return f"Szum binarny przyjmuje wartości {values}. Górna granica w integers nie należy do zakresu."
    return None
