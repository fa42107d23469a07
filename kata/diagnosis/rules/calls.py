"""A call or an operation that got the wrong things."""

import ast
import builtins
import inspect
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from kata.calling.trials import NoAnswer
from kata.diagnosis.evidence import Evidence
from kata.diagnosis.rules.attributes import origin_of, why_none
from kata.diagnosis.source import called_name, find, quoted
from kata.verdict.words import kind_of, nearest

_ARRAYS = pd.Series | pd.DataFrame | np.ndarray | pd.Index
_TAKE_FUNCTIONS = ("map", "filter", "apply", "agg", "sorted", "reduce", "partial", "transform")

# What the library's own message establishes, where no rule or experiment has found more.
_FACTS = {
    r"If using all scalar values": "Tabela powstaje ze słownika pojedynczych liczb. Potrzebna jest lista wierszy.",
    r"All arrays must be of the same length": "Listy, z których powstają kolumny tabeli, mają różne długości.",
    r"(\d+) columns passed, passed data had (\d+)": "Liczba nazw kolumn to {0}, a wartości w wierszu {1}.",
    r"Length of values \((\d+)\) does not match length of index \((\d+)\)": "Wartości jest {0}, a wierszy {1}.",
    r"Shape of passed values is (\(.*?\)), indices imply (\(.*?\))": "Dane mają kształt {0}, a nazwy opisują {1}.",
    r"broadcast together with shapes (\S+) (\S+)": "Działanie łączy tablice o niezgodnych kształtach: {0} i {1}.",
    r"inconsistent numbers of samples: \[(\d+), (\d+)": "Argumenty mają różne liczby wierszy: {0} i {1}.",
    r"too many values to unpack \(expected (\d+)": "Wartości do rozpakowania jest więcej niż zmiennych ({0}).",
    r"not enough values to unpack \(expected (\d+), got (\d+)": "Zmiennych jest {0}, a wartości do rozpakowania {1}.",
    r"cannot unpack non-iterable (\S+)": "Kod rozpakowuje na kilka zmiennych pojedynczy obiekt typu {0}.",
    r"Can only compare identically-labeled": "Porównywane serie mają różne indeksy. Porównuj tablice: .to_numpy().",
    r"Unalignable boolean Series": "Maska ma inny indeks niż seria albo tabela, z której wybiera wiersze.",
    r"cannot convert float NaN to integer": "int() dostaje NaN: wybrana komórka jest pusta albo wybór nie ma wierszy.",
    r"empty sequence|zero-size array|iterable argument is empty": "Kod szuka skrajnej wartości w pustym zbiorze.",
    r"read-only": "Kod zapisuje do tablicy, która jest tylko widokiem danych pandas. Zrób jej kopię: .copy().",
    r"Cannot cast ufunc .* to dtype\('int": (
        "Tablica ma typ całkowity, a kod dodaje do niej ułamki. Utwórz ją jako float."
    ),
    r"Invalid value .* for dtype '(\w+)'": "Kolumna ma typ {0}, a kod wpisuje do niej wartość innego typu.",
    r"changed size during iteration": "Pętla zmienia słownik albo zbiór, po którym właśnie przechodzi.",
    r"'tuple' object does not support item assignment": "Krotki nie da się zmienić. Użyj listy.",
    r"unhashable type: '(\S+)'": "Kluczem albo elementem zbioru jest tu cały obiekt typu {0}, a nie jedna wartość.",
}


def _operands(evidence: Evidence) -> Iterator[tuple[ast.expr, Any]]:
    """The direct parts of the expression that raised, with their values."""
    node = evidence.node
    parts = [*node.args, *(keyword.value for keyword in node.keywords)] if isinstance(node, ast.Call) else [node]
    if isinstance(node, ast.BinOp | ast.Compare | ast.UnaryOp | ast.AugAssign | ast.Subscript):
        parts = [child for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr)]
    elif isinstance(node, ast.For | ast.ListComp | ast.GeneratorExp | ast.DictComp):
        parts = [node.iter if isinstance(node, ast.For) else node.generators[0].iter]
    for part in parts:
        with suppress(NoAnswer, ValueError, TypeError):
            yield part, evidence.value_of(part)


def wrong_brackets(evidence: Evidence) -> str | None:
    node = evidence.node
    if "not subscriptable" in evidence.message and callable(evidence.value_of(node.value)):
        return f"{quoted(node.value)} to funkcja albo metoda: wywołuje się ją nawiasami okrągłymi (), a nie []."
    if called_name(node) in ("loc", "iloc", "at", "iat"):
        return f"Po .{called_name(node)} pisze się nawiasy kwadratowe [], a nie okrągłe."
    if "not callable" not in evidence.message:
        return None
    called, name = evidence.value_of(node.func), getattr(node.func, "id", "")
    if callable(called):
        return None
    if inspect.ismodule(called):
        return f"{quoted(node.func)} to moduł, a nie funkcja. Wywołaj funkcję z tego modułu, po kropce."
    if name in evidence.frame.f_locals and callable(evidence.frame.f_globals.get(name, getattr(builtins, name, None))):
        return f"Zmienna `{name}` zasłania funkcję o tej samej nazwie. Nazwij zmienną inaczej."
    if isinstance(called, pd.Index) and called_name(node) == "index" and node.args:
        return "W Series .index to etykiety, a nie metoda listy. Pozycję etykiety daje .index.get_loc(...)."
    if not node.args:
        return f"{quoted(node.func)} to {kind_of(called)}, a nie metoda. Usuń nawiasy ()."
    if hasattr(called, "__getitem__") and np.ndim(called) or isinstance(called, dict):
        return f"{quoted(node.func)} to {kind_of(called)}: element wybiera się nawiasami kwadratowymi [], a nie ()."
    return f"{quoted(node.func)} to {kind_of(called)}, a nie funkcja. Czy przed nawiasem nie brakuje znaku mnożenia?"


def caret_for_a_power(evidence: Evidence) -> str | None:
    if isinstance(getattr(evidence.node, "op", None), ast.BitXor):
        return "Znak ^ nie potęguje: w Pythonie to bitowe XOR. Potęgę zapisuje się jako **."
    return None


def operand_is_a_method_or_none(evidence: Evidence) -> str | None:
    if not isinstance(evidence.error, TypeError | ValueError) or called_name(evidence.node) in _TAKE_FUNCTIONS:
        return None
    for part, value in _operands(evidence):
        origin = origin_of(part, evidence)
        if inspect.isroutine(value) and isinstance(origin, ast.Attribute):
            return f"{quoted(origin)} to metoda, która nie została wywołana: brakuje nawiasów ()."
        if value is None and (cause := why_none(origin)):
            return cause
    return None


def masks_without_parentheses(evidence: Evidence) -> str | None:
    line = evidence.frame.f_lineno
    for comparison in evidence.source.nodes(ast.Compare):
        joins = any(isinstance(getattr(part, "op", None), ast.BitAnd | ast.BitOr) for part in comparison.comparators)
        if joins and comparison.lineno <= line <= (comparison.end_lineno or 0):
            return "Operatory & i | wiążą silniej niż porównania. Weź każdy warunek w osobny nawias."
    return None


def truth_of_an_array(evidence: Evidence) -> str | None:
    if "truth value of" not in evidence.message:
        return None
    test = getattr(evidence.node, "test", evidence.node)
    if isinstance(test, ast.BoolOp) and any(find(part, ast.Compare) for part in test.values):
        return "Słowa and i or nie działają na całych kolumnach. Maski łączy się przez & i |, każdą w nawiasie."
    inner = test.operand if isinstance(test, ast.UnaryOp) else test
    is_a_value = isinstance(inner, ast.Name | ast.Attribute | ast.Subscript | ast.Call)
    if is_a_value and called_name(inner) not in ("max", "min"):
        value = evidence.value_of(inner)
        if isinstance(value, _ARRAYS) and np.asarray(value).dtype == bool:
            return "Słowa not i if nie działają na całej masce. Maskę odwraca operator ~."
        return "Tablica ani Series nie jest prawdą ani fałszem. Pustą poznasz po len(...) == 0."
    return f"{quoted(inner)} dotyczy całej kolumny albo tablicy, a warunek potrzebuje jednej wartości logicznej."


def wrong_arguments(evidence: Evidence) -> str | None:
    node, message = evidence.node, evidence.message
    if not isinstance(node, ast.Call):
        return None
    name, called = called_name(node), evidence.value_of(node.func)
    if isinstance(node.func, ast.Attribute) and inspect.isclass(evidence.value_of(node.func.value)):
        if inspect.isfunction(called):
            return f"{quoted(origin_of(node.func.value, evidence))} to klasa, a nie obiekt: brakuje nawiasów ()."
        return None
    if unknown := re.search(r"unexpected keyword argument '(\w+)'|'(\w+)' is an invalid keyword", message):
        keyword = unknown[1] or unknown[2]
        close = nearest(keyword, _parameters(called), 0.6)
        return f"{name} nie ma parametru `{keyword}`." + (f" Najbliższy istniejący to `{close}`." if close else "")
    if re.search(r"too many positional|positional arguments? (\(.*\) )?but|takes exactly one", message):
        parameters = _parameters(called)
        by_name = [each for each in parameters if parameters[each].kind is inspect.Parameter.KEYWORD_ONLY]
        if not by_name:
            return f"{name} dostaje za dużo argumentów. Kilka wartości naraz trzeba wziąć w krotkę albo listę."
        extra = ast.unparse(node.args[-1])
        example = f"{extra}={extra}" if extra in by_name else f"nazwa={extra}"
        return f"{name} przyjmuje ten argument tylko z nazwą parametru: {example}."
    if missing := re.search(r"(?:missing \d+ required|missing a required).*?: (.*)", message):
        return f"W wywołaniu {name} brakuje argumentu: {missing[1]}."
    return None


def _parameters(called: Any) -> Any:
    try:
        return inspect.signature(called).parameters
    except (TypeError, ValueError):
        return {}


def loop_over_a_number(evidence: Evidence) -> str | None:
    if not re.search("is not iterable|has no len|cannot be interpreted as an integer", evidence.message):
        return None
    for part, value in _operands(evidence):
        if called_name(evidence.node) == "range" and not isinstance(value, int | np.integer | None):
            return f"range potrzebuje liczby całkowitej, a {quoted(part)} to {kind_of(value)}."
        if not isinstance(evidence.node, ast.Call | ast.Assign) and isinstance(value, int | np.integer):
            return f"{quoted(part)} to liczba, więc nie da się po niej przejść pętlą. Brakuje range(...)."
    return None


def arithmetic_on_a_list(evidence: Evidence) -> str | None:
    if isinstance(evidence.error, TypeError) and isinstance(evidence.node, ast.BinOp | ast.Compare | ast.UnaryOp):
        for part, value in _operands(evidence):
            if isinstance(value, list | tuple) and getattr(part, "id", None) not in evidence.arguments:
                return f"{quoted(part)} to {kind_of(value)}, a działania na wszystkich elementach naraz umie np.array."
    return None


def operands_of_the_wrong_kind(evidence: Evidence) -> str | None:
    if isinstance(evidence.error, ZeroDivisionError):
        return f"Dzielenie przez zero: dla tych danych {quoted(evidence.node.right)} wynosi 0."
    if not isinstance(evidence.error, TypeError):
        return None
    kinds = [f"{quoted(part)} to {kind_of(value)}" for part, value in _operands(evidence)]
    if isinstance(evidence.node, ast.BinOp | ast.Compare | ast.AugAssign):
        return f"Tego działania nie da się wykonać, bo {', a '.join(kinds)}."
    if called_name(evidence.node) in ("int", "float", "round") and kinds:
        return f"{called_name(evidence.node)}() potrzebuje jednej liczby, a {kinds[0]}."
    return None


def stated_by_the_library(evidence: Evidence) -> str | None:
    for pattern, fact in _FACTS.items():
        if found := re.search(pattern, evidence.message):
            return fact.format(*found.groups())
    return None


RULES = [
    caret_for_a_power,
    wrong_brackets,
    operand_is_a_method_or_none,
    masks_without_parentheses,
    truth_of_an_array,
    wrong_arguments,
    loop_over_a_number,
    arithmetic_on_a_list,
]
FACTS = [stated_by_the_library, operands_of_the_wrong_kind]
