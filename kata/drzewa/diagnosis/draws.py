"""`dodaj_szum`: what the code draws from its generator, and in which order."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from kata.diagnosis.evidence import Evidence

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
    if evidence.step.name != "dodaj_szum":
        return None
    spy = _Spy()
    evidence.ask(pd.DataFrame({"a": range(_ROWS), "b": 0}), spy)
    methods = [method.removeprefix("standard_") for method, _ in spy.draws]
    if len(methods) == 2 * _ROWS and methods[0] != methods[1]:
        return "Kod losuje na przemian, wiersz po wierszu. Najpierw ma powstać cała kolumna ciągła, potem cała binarna."
    if len(methods) == 1:
        return "Z otrzymanego rng pochodzi tylko jedna z dwóch kolumn."
    if len(methods) != 2:
        return None
    if methods == ["integers", "normal"]:
        return "Szum binarny jest losowany przed ciągłym."
    for method, drawn in spy.draws:
        if drawn.size == 1:
            return f"rng.{method} losuje jedną liczbę, więc cała kolumna ma jedną wartość. Podaj parametr size."
        if drawn.size != _ROWS:
            return f"rng.{method} losuje inną liczbę wartości, niż X ma wierszy."
    return _about_the_distributions(methods, *(drawn for _, drawn in spy.draws))


def _about_the_distributions(methods: list[str], continuous: np.ndarray, binary: np.ndarray) -> str | None:
    if methods[0] != "normal":
        return f"Szum ciągły pochodzi z rng.{methods[0]}, a opis wymaga rng.normal."
    if not np.allclose(continuous.ravel(), np.random.default_rng(0).standard_normal(_ROWS)):
        return "Szum ciągły ma inną średnią albo inne odchylenie niż 0 i 1."
    if methods[1] not in ("integers", "choice"):
        return f"Szum binarny pochodzi z rng.{methods[1]}, a opis wymaga rng.integers(0, 2)."
    if (values := np.unique(binary).tolist()) != [0, 1]:
        return f"Szum binarny przyjmuje wartości {values}. Górna granica w integers nie należy do zakresu."
    return None
