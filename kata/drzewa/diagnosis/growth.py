"""`zbuduj_drzewo`: what grows from small tables that are built so that only one mistake shows in each."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from kata.diagnosis.evidence import Evidence, required


def no_depth_limit(evidence: Evidence) -> str | None:
    if "NoneType" in evidence.message and "int" in evidence.message and evidence.arguments.get("max_depth", 0) is None:
        return "Kod liczy na max_depth, a ten bywa równy None (brak ograniczenia). Sprawdź to przed rachunkiem."
    return None


def how_it_grew(evidence: Evidence) -> str | None:
    """The failed check says which way the tree is wrong: in a leaf's class, by a leaf or by a split."""
    required(evidence.step.name == "zbuduj_drzewo")
    failure = evidence.wrong_result
    if failure.part.endswith("['klasa']"):
        return _wrong_class(evidence)
    return _stops_early(evidence) if "klasa" in required(failure.got, dict) else _grows_on(evidence)


def _grown(evidence: Evidence, labels: Sequence[int], limit: int | None, **others: Any) -> dict:
    X = 1 + pd.DataFrame({"a": range(len(labels)), **others})  # code may take a zero for a missing value
    return required(evidence.ask(X, pd.Series(labels), limit), dict)


def _depth(node: Any) -> int:
    return 1 + max(_depth(node.get("lewe")), _depth(node.get("prawe"))) if "lewe" in required(node, dict) else 0


def _depths(evidence: Evidence, *limits: int | None) -> list[int]:
    """Each split of these rows cuts off one, so the whole tree has depth 7."""
    return [_depth(_grown(evidence, [0, 1] * 4, limit)) for limit in limits]


def _grows_on(evidence: Evidence) -> str | None:
    limit, depths = evidence.arguments["max_depth"], _depths(evidence, 0, 1, 2, 3)
    required(limit is not None and _depth(evidence.wrong_result.returned) > limit)
    if depths[1:] == [2, 3, 4]:
        return "Drzewo jest o jeden poziom za głębokie: liść ma stać już na głębokości max_depth."
    if depths[2:] == [7, 7]:
        return "max_depth nie zatrzymuje drzewa: rośnie ono do końca przy każdym ograniczeniu."
    if depths == [7, 1, 2, 3]:
        return "max_depth=0 działa u Ciebie jak brak ograniczenia, a ma dać sam liść. Zero to nie None."
    return "Przy max_depth=0 korzeń się dzieli, a ma być liściem." if depths == [1, 1, 2, 3] else None


def _stops_early(evidence: Evidence) -> str | None:
    limit, depths = evidence.arguments["max_depth"], _depths(evidence, 2, 3, 4, None)
    if depths[:3] == [1, 2, 3] and limit is not None:
        return "Drzewo jest o jeden poziom za płytkie: korzeń ma głębokość 0."
    if depths == [1] * 4 and _depth(_grown(evidence, [0, 1] * 4, None, b=range(8))) == 2:
        return "Raz użyta cecha znika z poddrzew, a drzewo może dzielić według niej wiele razy."
    deepest = {_depth(_grown(evidence, [0, 1] * pairs, None)) for pairs in (12, 13) if limit is None}
    if len(deepest) == 1:
        return f"Przy max_depth=None drzewo kończy się na głębokości {deepest.pop()}, a ma rosnąć bez ograniczeń."
    twins = [
        _depth(_grown(evidence, labels, limit)) for labels in ([0, 0, 1, 0, 0], [1, 1, 1, 0, 1, 1]) for limit in (1, 2)
    ]
    if twins == [0, 2, 0, 2]:
        return "Podział z zyskiem znika, gdy oba jego liście mają tę samą klasę. Opis każe go zostawić."
    return None


def _wrong_class(evidence: Evidence) -> str | None:
    leaves = [[0, 1, 1], [1, 0, 0], [0, 0, 1, 0], [1, 1, 0, 1], [0, 1], [1, 0], [1, 1, 0, 0]]
    classes = tuple(_grown(evidence, labels, 0).get("klasa") for labels in leaves)
    ties = "Przy remisie liść dostaje u Ciebie {}, a ma dostać 0.".format
    for cause, mistaken in [
        ("Każdy liść dostaje klasę 0, a ma dostać klasę większości.", (0,) * 7),
        ("Każdy liść dostaje klasę 1, a ma dostać klasę większości.", (1,) * 7),
        ("Liść dostaje klasę swojego pierwszego wiersza, a nie większości.", [labels[0] for labels in leaves]),
        ("Liść dostaje klasę mniejszości, a nie większości.", (0, 1, 1, 0)),
        ("Liść dostaje udział jedynek, a nie klasę.", [sum(labels) / len(labels) for labels in leaves]),
        (ties("klasę 1"), (1, 0, 0, 1, 1, 1, 1)),
        (ties("klasę pierwszego wiersza"), (1, 0, 0, 1, 0, 1, 1)),
    ]:
        if classes[: len(mistaken)] == tuple(mistaken):
            return cause
    return None
