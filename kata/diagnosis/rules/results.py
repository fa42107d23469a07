"""What the function returned, held against what the test expected."""

import ast
import inspect
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from kata.calling.plain.portrait import Portrait
from kata.checks.comparing import Comparison, jest_liczba, pasuje
from kata.diagnosis.evidence import Evidence, required
from kata.diagnosis.source import called_name, find, quoted
from kata.verdict.words import listed

_CHANGES: dict[str, Callable[[float], float]] = {
    "Wynik ma przeciwny znak. Sprawdź kolejność odejmowania.": lambda x: -x,
    "Ujemne wartości tracą znak, a mają go zachować.": abs,
    "Ujemny wynik został zastąpiony zerem, a ma pozostać ujemny.": lambda x: max(x, 0),
    "To wynik w procentach, a potrzebny jest ułamek.": lambda x: 100 * x,
    "Wynik to jedynka minus właściwa wartość.": lambda x: 1 - x,
    "Wynik jest zawsze o jeden za duży.": lambda x: x + 1,
    "Wynik jest zawsze o jeden za mały.": lambda x: x - 1,
}


def _returns(evidence: Evidence) -> list[ast.Return]:
    function = evidence.source.function
    inner = [node for nested in find(function, ast.FunctionDef)[1:] for node in find(nested, ast.Return)]
    return [node for node in find(function, ast.Return) if node not in inner]


def nothing_returned(evidence: Evidence) -> str | None:
    required(evidence.wrong_result.returned is None)
    source, returns, last = evidence.source, _returns(evidence), evidence.source.function.body[-1]
    required(evidence.failure.problem.cause or not returns)  # or else None may be one of the step's answers
    origins = [source.assigned_to(getattr(each.value, "id", ""), each.lineno) or each.value for each in returns]
    if cause := next(filter(None, map(_why_none, origins)), None):
        return cause
    required(not any(each is last or ast.unparse(each) in ("return", "return None") for each in returns))
    if returns and isinstance(last, ast.For | ast.While):
        return "Dla tych danych funkcja dochodzi do końca, nie trafiając na żadną instrukcję return."
    required(not returns or isinstance(last, ast.Expr | ast.Assign))
    if isinstance(last, ast.Expr) and called_name(last.value) == "print":
        return "Funkcja wypisuje wynik przez print, zamiast go zwrócić: brakuje instrukcji return."
    return "Funkcja nic nie zwraca: na jej końcu brakuje instrukcji return."


def _why_none(origin: ast.expr | None) -> str | None:
    if any(keyword.arg == "inplace" for keyword in getattr(origin, "keywords", ())):
        return f"Z inplace=True metoda {called_name(origin)} zwraca None. Usuń inplace=True i przypisz jej wynik."
    if origin and called_name(origin) in ("sort", "append", "show", "print", "savefig", "close", "tight_layout"):
        return f"{quoted(origin)} zwraca None, a kod używa tego jako wyniku."
    return None


def method_not_called(evidence: Evidence) -> str | None:
    required(any(isinstance(cell, Portrait) for cell in _cells(evidence.wrong_result.got)))
    for value in _cells(evidence.wrong_result.returned, 2):
        if inspect.isroutine(value):
            return f"W wyniku jest metoda {value.__name__}, a nie to, co zwraca: brakuje nawiasów ()."
        if inspect.isclass(value):
            return f"W wyniku jest klasa {value.__name__}, a nie obiekt: brakuje nawiasów ()."
        if inspect.ismodule(value):
            return f"Funkcja zwraca cały moduł {value.__name__}, a nie utworzony nim obiekt, na przykład figurę."
    return None


def _cells(value: Any, depth: int = 3) -> list[Any]:
    if isinstance(value, pd.DataFrame | pd.Series | np.ndarray):
        value = np.asarray(value).ravel()[:50].tolist()
    elif isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple) and depth:
        return [cell for item in value[:50] for cell in _cells(item, depth - 1)]
    return [value]


def stated_by_the_test(evidence: Evidence) -> str | None:
    return evidence.failure.problem.cause


def known_mistake(evidence: Evidence) -> str | None:
    """One of the test's own clues, if it alone fits. A number or two can fit by chance, so they need a second look."""
    first = evidence.comparison
    fitting = [clue for clue in first.clues if first.fits_clue(clue)]
    if len(fitting) > 1 or (fitting and len(set(map(repr, _cells(first.got)))) < 3):
        fitting = [clue for clue in fitting if _is_confirmed(clue, evidence)]
    return fitting[0] if len(fitting) == 1 else None


def known_mistake_everywhere(evidence: Evidence) -> str | None:
    """Beside another mistake, which may bend any one value."""
    clue = required(known_mistake(evidence))
    return clue if all(each.fits_clue(clue) for each in _same_part(evidence) if clue in each.clues) else None


def _is_confirmed(clue: str, evidence: Evidence) -> bool:
    """It fits wherever the tests offer it. Where that is one place, all ordinary data must give right answers."""
    offers = [each for each in _same_part(evidence) if clue in each.clues]
    others = [each for each in evidence.lab.survey if each.test != evidence.test and not each.test.special_case]
    return all(each.fits_clue(clue) for each in offers) and (len(offers) > 1 or not any(each.error for each in others))


def rounded(evidence: Evidence) -> str | None:
    first = evidence.comparison
    for places in range(1, 12):
        change = partial(round, ndigits=places)
        expected = _each(change, first.expected)
        is_evident = places > 2 or len(_numbers(expected)) > 2
        if _differs_only_in_order(first.got, expected, 1e-13) and not pasuje(expected, first.expected, first.tolerance):
            required(is_evident or _holds_everywhere(evidence, change))
            allowed = "Wolno zaokrąglać tylko do 4 miejsc." if first.tolerance > 1e-6 else "Tu nie wolno zaokrąglać."
            return f"Wynik jest zaokrąglony. {allowed}"
    return None


def reordered(evidence: Evidence) -> str | None:
    first = evidence.comparison
    is_varied = len(set(map(repr, _cells(first.expected, 1)))) > 2  # any swap of two values is a reversal
    required(is_varied or first.part.startswith("kolumna"))
    if isinstance(first.expected, dict):
        required(isinstance(first.got, dict) and first.got.keys() == first.expected.keys())
        required(_differs_only_in_order([*first.got.values()], [*first.expected.values()], first.tolerance))
        return "Liczby są dobre, ale stoją przy niewłaściwych nazwach: nazwy i wartości mają różną kolejność."
    if is_varied and first.fits(first.expected[::-1]):
        return "Wartości są w odwrotnej kolejności."
    if _differs_only_in_order(first.got, first.expected, first.tolerance):
        return "Wartości są dobre, ale stoją w innej kolejności, niż powinny."
    return None


def _differs_only_in_order(got: Any, expected: Any, tolerance: float) -> bool:
    if not (isinstance(got, list | np.ndarray) and isinstance(expected, list | np.ndarray) and np.ndim(got)):
        return pasuje(got, expected, tolerance)
    in_order = partial(sorted, key=lambda cell: (0, float(cell), "") if jest_liczba(cell) else (1, 0, repr(cell)))
    return pasuje(in_order(got), in_order(expected), tolerance)


def missing_rows(evidence: Evidence) -> str | None:
    first = evidence.comparison
    required(first.part.startswith("kolumna") and isinstance(first.expected, list))
    lost = [value for value in first.expected if not any(pasuje(cell, value, first.tolerance) for cell in first.got)]
    if lost and len(first.got) + len(lost) == len(first.expected):
        return f"W tabeli brakuje wierszy dla wartości {listed(lost)}."
    if lost and any(pasuje(argument, first.expected) for argument in evidence.arguments.values()):
        return f"Ta kolumna ma powtarzać wartości z argumentu bez zmian, a nie ma w niej {listed(lost)}."
    return None


def proportional(evidence: Evidence) -> str | None:
    first = evidence.comparison
    seen = [first] if len(_numbers(first.expected) - {0}) > 2 else _same_part(evidence)
    got, expected = np.array(required([pair for each in seen for pair in required(each.numbers)]), float).T
    required(len(set(expected[abs(expected) > 0.005])) > 2)
    ratio = got @ expected / (expected @ expected)
    if abs(ratio) > 0.01 and np.allclose(got, ratio * expected, rtol=0, atol=first.tolerance * max(1, abs(ratio))):
        return f"Każda liczba w wyniku to właściwa wartość razy {ratio:.3g}. Czy nie ma złego dzielnika?"
    return None


def other_shape(evidence: Evidence) -> str | None:
    got, expected = required(evidence.comparison.got, np.ndarray), evidence.comparison.expected
    required(got.shape != np.shape(expected) and not evidence.comparison.part)
    return f"Wynik ma kształt {got.shape}, a ma mieć {np.shape(expected)}."


def other_names(evidence: Evidence) -> str | None:
    got, expected = required(evidence.comparison.got, dict), required(evidence.comparison.expected, dict)
    missing, spare = [name for name in expected if name not in got], [name for name in got if name not in expected]
    if missing and spare:
        return f"Indeks wyniku zawiera {listed(spare)}, a ma zawierać {listed(missing)}."
    if missing or spare:
        return f"W wyniku brakuje: {listed(missing)}." if missing else f"W wyniku są zbędne pozycje: {listed(spare)}."
    return None


def changed_by_a_formula(evidence: Evidence) -> str | None:
    first = evidence.comparison
    fitting = [cause for cause, change in _CHANGES.items() if first.fits(_each(change, first.expected))]
    confirmed = [cause for cause in fitting if _holds_everywhere(evidence, _CHANGES[cause])]
    return confirmed[0] if len(confirmed) == 1 else None


def _holds_everywhere(evidence: Evidence, change: Callable[[float], float]) -> bool:
    """The same change on every input, and on enough numbers to rule out chance."""
    comparisons = [each for each in _same_part(evidence) if each.tolerance < 0.001]
    numbers = _numbers([each.expected for each in comparisons]) - {0}
    return len(numbers) > 1 and all(each.fits(_each(change, each.expected)) for each in comparisons)


def _same_part(evidence: Evidence) -> list[Comparison]:
    part = evidence.comparison.part
    return [each for outcome in required(evidence.lab).survey for each in outcome.comparisons if each.part == part]


def _numbers(value: Any) -> set[float]:
    return {float(cell) for cell in _cells(value) if jest_liczba(cell)}


def _each(change: Callable[[float], float], value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _each(change, item) for key, item in value.items()}
    if isinstance(value, list | tuple | np.ndarray):
        return [_each(change, item) for item in value]
    return change(float(value)) if jest_liczba(value) else value


def special_case(evidence: Evidence) -> str | None:
    """Each test of ordinary data passes."""
    case, outcomes = required(evidence.failed_test.special_case), evidence.lab.survey
    if not any(each.error for each in outcomes if not each.test.special_case):
        when, _, remark = case.partition("; ")
        return f"Czy kod radzi sobie, gdy {when}?" + (f" ({remark[:1].upper()}{remark[1:]}.)" if remark else "")
    return None


RETURNED_THE_WRONG_THING = [nothing_returned, method_not_called]
COMPARISONS = [rounded, reordered, changed_by_a_formula, proportional, other_shape, other_names, missing_rows]
