"""What the function returned, held against what the test expected."""

import ast
import inspect
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from kata.checks.comparing import Comparison
from kata.diagnosis.evidence import Evidence
from kata.diagnosis.rules.attributes import why_none
from kata.diagnosis.source import called_name, find, quoted
from kata.verdict.words import listed

_CHANGES: dict[str, Callable[[float], float]] = {
    "Wynik ma przeciwny znak. Sprawdź kolejność odejmowania.": lambda x: -x,
    "Ujemne wartości straciły znak. Usuń abs().": abs,
    "Ujemny wynik został zastąpiony zerem, a ma pozostać ujemny.": lambda x: max(x, 0),
    "To wynik w procentach, a potrzebny jest ułamek.": lambda x: 100 * x,
    "Wynik jest dokładnie dwa razy za duży.": lambda x: 2 * x,
    "Wynik jest dokładnie dwa razy za mały.": lambda x: x / 2,
    "Wynik to jedynka minus właściwa wartość.": lambda x: 1 - x,
    "Wynik jest zawsze o jeden za duży.": lambda x: x + 1,
    "Wynik jest zawsze o jeden za mały.": lambda x: x - 1,
    "Wynik jest kwadratem właściwej wartości.": lambda x: x**2,
    "Wynik jest pierwiastkiem z właściwej wartości.": lambda x: abs(x) ** 0.5,
}


def _returns(evidence: Evidence) -> list[ast.Return]:
    function = evidence.source.function
    inner = [node for nested in find(function, ast.FunctionDef)[1:] for node in find(nested, ast.Return)]
    return [node for node in find(function, ast.Return) if node not in inner]


def nothing_returned(evidence: Evidence) -> str | None:
    if evidence.failure.returned is not None:
        return None
    returns = [node for node in _returns(evidence) if node.value]
    last = evidence.source.function.body[-1]
    if isinstance(last, ast.Expr) and called_name(last.value) == "print":
        return "Funkcja wypisuje wynik przez print, zamiast go zwrócić: brakuje instrukcji return."
    if not returns or isinstance(last, ast.Expr | ast.Assign):
        return "Funkcja nic nie zwraca: na jej końcu brakuje instrukcji return."
    for node in returns:
        origin = evidence.source.assigned_to(getattr(node.value, "id", ""), node.lineno) or node.value
        if origin and (cause := why_none(origin)):
            return cause
    may_return_none = any(ast.unparse(node) in ("return", "return None") for node in _returns(evidence))
    if not isinstance(last, ast.Return | ast.If) and not may_return_none:
        return "Dla tych danych funkcja dochodzi do końca, nie wykonawszy żadnej instrukcji return."
    return None


def method_not_called(evidence: Evidence) -> str | None:
    for value in _cells(evidence.failure.returned, 2):
        if inspect.isroutine(value):
            return f"W wyniku jest metoda {value.__name__}, a nie to, co zwraca: brakuje nawiasów ()."
        if inspect.isclass(value):
            return f"W wyniku jest klasa {value.__name__}, a nie obiekt: brakuje nawiasów ()."
    return None


def _cells(value: Any, depth: int = 3) -> list[Any]:
    if isinstance(value, pd.DataFrame | pd.Series | np.ndarray):
        value = np.asarray(value).ravel()[:50].tolist()
    elif isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple) and depth:
        return [cell for item in value[:50] for cell in _cells(item, depth - 1)]
    return [value]


def module_returned(evidence: Evidence) -> str | None:
    returned = evidence.failure.returned
    if inspect.ismodule(returned):
        written = _returns(evidence)[-1]
        return f"{quoted(written)} zwraca cały moduł {returned.__name__}, a nie utworzony nim obiekt (figurę)."
    return None


def stated_by_the_test(evidence: Evidence) -> str | None:
    return evidence.failure.problem.cause


def known_mistake(evidence: Evidence) -> str | None:
    """One of the test's own clues, if it alone fits, and fits wherever else the step's tests offer it."""
    first = evidence.comparison
    fitting = [clue for clue in first.clues if first.fits_clue(clue)]
    if len(fitting) > 1:
        others = _same_part(evidence)
        fitting = [clue for clue in fitting if all(each.fits_clue(clue) for each in others if clue in each.clues)]
    return fitting[0] if len(fitting) == 1 else None


def rounded(evidence: Evidence) -> str | None:
    first = evidence.comparison
    for places in range(1, 12):
        if first.fits(_each(lambda x: round(x, places), first.expected), exactly=True):  # noqa: B023
            if places < 3 and not _holds_everywhere(evidence, lambda x: round(x, places)):  # noqa: B023
                return None
            if first.tolerance > 1e-6:
                return "Wynik jest zaokrąglony. Wolno zaokrąglać tylko do 4 miejsc."
            return "Wynik jest zaokrąglony. Tej wartości nie wolno zaokrąglać."
    return None


def reordered(evidence: Evidence) -> str | None:
    first = evidence.comparison
    expected = list(first.expected)
    if len(set(expected)) < 3 or isinstance(first.expected, dict):
        return None
    if first.fits(expected[::-1]):
        return "Wartości są w odwrotnej kolejności."
    if len(first.got) == len(expected) and set(first.got) == set(expected):
        return _about(
            first, "Wartości są dobre, ale stoją w innych wierszach, niż powinny: coś je sortuje albo przestawia."
        )
    return None


def one_value_everywhere(evidence: Evidence) -> str | None:
    first = evidence.comparison
    got, expected = np.array(_cells(first.got), float), np.array(_cells(first.expected), float)
    if len(set(got)) == 1 and len(set(expected)) > 2 and got[0] in expected:
        return _about(first, "Wszystkie wiersze dostają wartość jednego z nich, a każdy ma mieć własną.")
    return None


def missing_rows(evidence: Evidence) -> str | None:
    first = evidence.comparison
    lost = [value for value in first.expected if value not in first.got]
    if first.part.startswith("kolumna") and lost and len(first.got) + len(lost) == len(first.expected):
        return _about(first, f"Z tabeli znikają wiersze dla wartości {listed(lost)}.")
    return None


def rescaled(evidence: Evidence) -> str | None:
    first = evidence.comparison
    expected = np.array(_cells(first.expected), float)
    for how, divisor in [("tak, by sumowały się do 1", expected.sum()), ("przez największą z nich", expected.max())]:
        if len(set(expected)) > 2 and first.fits(_each(lambda x: x / divisor, first.expected)):  # noqa: B023
            return _about(first, f"Wartości zostały podzielone {how}, a opis tego nie każe.")
    return None


def other_names(evidence: Evidence) -> str | None:
    first = evidence.comparison
    missing = [name for name in first.expected if name not in first.got]
    spare = [name for name in first.got if name not in first.expected]
    if not isinstance(first.expected, dict) or not (missing or spare):
        return None
    if missing and spare:
        return f"Indeks wyniku zawiera {listed(spare)}, a ma zawierać {listed(missing)}."
    return f"W wyniku brakuje: {listed(missing)}." if missing else f"W wyniku są zbędne pozycje: {listed(spare)}."


def changed_by_a_formula(evidence: Evidence) -> str | None:
    first = evidence.comparison
    fitting = [cause for cause, change in _CHANGES.items() if first.fits(_each(change, first.expected))]
    confirmed = [cause for cause in fitting if _holds_everywhere(evidence, _CHANGES[cause])]
    return _about(first, confirmed[0]) if len(confirmed) == 1 else None


def _about(comparison: Comparison, cause: str) -> str:
    return f"{cause} Dotyczy to: {comparison.part}." if comparison.part else cause


def _holds_everywhere(evidence: Evidence, change: Callable[[float], float]) -> bool:
    """The second look: the same change on every input, and on enough numbers to rule out chance."""
    comparisons = [each for each in _same_part(evidence) if each.tolerance < 0.001]
    numbers = {cell for each in comparisons for cell in _cells(each.expected) if cell}
    return len(numbers) > 1 and all(each.fits(_each(change, each.expected)) for each in comparisons)


def _same_part(evidence: Evidence) -> list[Comparison]:
    part = evidence.comparison.part
    return [each for outcome in evidence.lab.survey for each in outcome.comparisons if each.part == part]


def _each(change: Callable[[float], float], value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _each(change, item) for key, item in value.items()}
    if isinstance(value, list | tuple | np.ndarray):
        return [_each(change, item) for item in value]
    return value if isinstance(value, str | None) else change(float(value))


def only_one_special_case(evidence: Evidence) -> str | None:
    outcomes = evidence.lab.survey
    cases = [outcome.special_case for outcome in outcomes if not outcome.passed]
    if cases and all(cases) and any(outcome.passed for outcome in outcomes):
        return f"Funkcja działa dla zwykłych danych, a zawodzi, gdy {cases[0]}."
    return None


RETURNED_THE_WRONG_THING = [nothing_returned, method_not_called, module_returned]
COMPARISONS = [known_mistake, rounded, reordered, rescaled, changed_by_a_formula]
FACTS = [other_names, missing_rows, one_value_everywhere]
