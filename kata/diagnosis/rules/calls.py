"""A call or an operation that got the wrong things."""

import ast
import builtins
import inspect
import re
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from kata.calling.trials import NoAnswer
from kata.diagnosis.evidence import Evidence, required
from kata.diagnosis.rules.attributes import origin_of
from kata.diagnosis.source import called_name, quoted
from kata.verdict.words import kind_of, nearest

_ARRAYS = pd.Series | pd.DataFrame | np.ndarray | pd.Index

# What the library's own message establishes, where no rule or experiment has found more.
_FACTS = {
    r"If using all scalar values": "Tabela powstaje ze słownika pojedynczych liczb. Potrzebna jest lista wierszy.",
    r"All arrays must be of the same length": "Listy, z których powstają kolumny tabeli, mają różne długości.",
    r"(\d+) columns passed, passed data had (\d+)": "Liczba nazw kolumn to {0}, a wartości w wierszu {1}.",
    r"Length of values \((\d+)\) does not match length of index \((\d+)\)": (
        "Liczba wartości ({0}) nie zgadza się z liczbą wierszy ({1})."
    ),
    r"Shape of passed values is (\(.*?\)), indices imply (\(.*?\))": "Dane mają kształt {0}, a nazwy opisują {1}.",
    r"broadcast together with shapes (\S+) (\S+)": "Działanie łączy tablice o niezgodnych kształtach: {0} i {1}.",
    r"inconsistent numbers of samples: \[(\d+), (\d+)": "Argumenty mają różne liczby wierszy: {0} i {1}.",
    r"too many values to unpack \(expected (\d+)": "Wartości do rozpakowania jest więcej niż zmiennych ({0}).",
    r"not enough values to unpack \(expected (\d+), got (\d+)": (
        "Wartości do rozpakowania ({1}) jest mniej niż zmiennych ({0})."
    ),
    r"cannot unpack non-iterable NoneType": "Kod rozpakowuje na kilka zmiennych wartość, która jest tu równa None.",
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
    r"feature names should match|features, but \w+ is expecting": "Model dostaje inne kolumny niż podczas trenowania.",
    r"Expected an estimator instance": "Zamiast modelu kod podaje jego klasę: brakuje nawiasów ().",
    r"Expected (a )?2.* got .*(1D|Series)": "Jako cechy model dostaje jedną kolumnę albo wiersz, a potrzebuje tabeli.",
    r"only convert an array of size 1": "item() wymaga dokładnie jednej wartości, a tu jest ich więcej albo zero.",
    r"must (each )?be 1-dimensional": "Kolumną albo serią ma tu zostać tablica, która ma więcej niż jeden wymiar.",
    r"Unknown label type: '?continuous": "Klasyfikator dostaje ułamki zamiast klas. Liczb uczy się regresor.",
    r"could not convert string to float: (.*)": "Kod traktuje napis {0} jak liczbę.",
    r"x and y must": "Wykres dostaje inną liczbę wartości x niż y.",
    r"(.{1,60}) is not in list": "Metoda index szuka wartości {0}, której na tej liście nie ma.",
    r"changed size during iteration": "Pętla zmienia słownik albo zbiór, po którym właśnie przechodzi.",
    r"'tuple' object does not support item assignment": "Krotki nie da się zmienić. Użyj listy.",
    r"unhashable type: '(\S+)'": "Kluczem albo elementem zbioru jest tu cały obiekt typu {0}, a nie jedna wartość.",
}


def wrong_brackets(evidence: Evidence) -> str | None:
    node = evidence.node
    is_subscript = isinstance(node, ast.Subscript)
    if is_subscript and "not subscriptable" in evidence.message and callable(evidence.value_of(node.value)):
        return f"{quoted(node.value)} to funkcja albo metoda: wywołuje się ją nawiasami okrągłymi (), a nie []."
    if called_name(node) in ("loc", "iloc", "at", "iat"):
        return f"Po .{called_name(node)} pisze się nawiasy kwadratowe [], a nie okrągłe."
    required("not callable" in evidence.message and isinstance(node, ast.Call))
    called, name = evidence.value_of(node.func), getattr(node.func, "id", "")
    required(not callable(called))
    if name in evidence.frame.f_locals and callable(evidence.frame.f_globals.get(name, getattr(builtins, name, None))):
        return f"Zmienna `{name}` zasłania funkcję o tej samej nazwie. Nazwij zmienną inaczej."
    return f"{quoted(node.func)} to {kind_of(called)}, a nie funkcja, więc nie wywołuje się tego nawiasami ()."


def masks_without_parentheses(evidence: Evidence) -> str | None:
    evidence.raised(TypeError | ValueError)
    line = evidence.frame.f_lineno
    for comparison in evidence.source.nodes(ast.Compare):
        joins = any(isinstance(getattr(part, "op", None), ast.BitAnd | ast.BitOr) for part in comparison.comparators)
        if joins and comparison.lineno <= line <= (comparison.end_lineno or 0):
            return "Operatory & i | wiążą silniej niż porównania. Weź każdy warunek w osobny nawias."
    return None


def truth_of_an_array(evidence: Evidence) -> str | None:
    required("truth value of" in evidence.message)
    line = evidence.frame.f_lineno  # Python 3.11 points at the wrong part of a condition, so each is looked at
    owners = [node for node in evidence.source.nodes(ast.AST) if isinstance(node, ast.If | ast.While | ast.IfExp)]
    tests = [node.test for node in owners if node.test.lineno <= line <= (node.test.end_lineno or 0)]
    for part, is_joined in (pair for test in [*tests, evidence.node] for pair in _conditions(test)):
        with suppress(NoAnswer):
            if not isinstance(value := evidence.value_of(part), _ARRAYS):
                continue
            if np.asarray(value).dtype != bool:
                return "Tablica ani Series nie jest prawdą ani fałszem. Pustą poznasz po len(...) == 0."
            if is_joined:
                return "Słowa and, or i not nie działają na całych maskach. Służą do tego &, | i ~, z nawiasami."
            return f"{quoted(part)} dotyczy całej kolumny albo tablicy, a warunek potrzebuje jednej wartości logicznej."
    return f"W {quoted(evidence.node)} cała kolumna albo tablica stoi tam, gdzie potrzebna jest jedna wartość."


def _conditions(test: ast.AST, is_joined: bool = False) -> list[tuple[Any, bool]]:
    """What `and`, `or` and `not` are applied to."""
    if isinstance(test, ast.BoolOp) or isinstance(getattr(test, "op", None), ast.Not):
        return [pair for part in ast.iter_child_nodes(test) for pair in _conditions(part, True)]
    return [(test, is_joined)] if isinstance(test, ast.expr) else []


def wrong_arguments(evidence: Evidence) -> str | None:
    node, message = evidence.node_of(ast.Call), evidence.message
    name, called = called_name(node), evidence.value_of(node.func)
    if isinstance(node.func, ast.Attribute) and inspect.isclass(evidence.value_of(node.func.value)):
        if inspect.isfunction(called):
            return f"{quoted(origin_of(node.func.value, evidence))} to klasa, a nie obiekt: brakuje nawiasów ()."
        return None
    if unknown := re.search(r"unexpected keyword argument '(\w+)'|'(\w+)' is an invalid keyword", message):
        keyword = unknown[1] or unknown[2]
        required(keyword in [each.arg for each in node.keywords])
        close = nearest(keyword, _parameters(called), 0.6)
        return f"{name} nie ma parametru `{keyword}`." + (f" Czy nie chodzi o `{close}`?" if close else "")
    if re.search(r"too many positional|positional arguments? (\(.*\) )?but|one argument \([2-9]", message):
        parameters = _parameters(called)
        by_name = [each for each in parameters if parameters[each].kind is inspect.Parameter.KEYWORD_ONLY]
        if not (by_name and node.args):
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


def operands_of_the_wrong_kind(evidence: Evidence) -> str | None:
    if isinstance(evidence.error, ZeroDivisionError) and isinstance(evidence.node, ast.BinOp):
        return f"Dzielenie przez zero: dla tych danych {quoted(evidence.node.right)} wynosi 0."
    evidence.raised(TypeError)
    is_a_conversion = called_name(node := evidence.node) in ("int", "float", "round", "range", "len")
    required(is_a_conversion or isinstance(node, ast.BinOp | ast.Compare | ast.AugAssign | ast.Subscript))
    parts = getattr(node, "args", [each for each in ast.iter_child_nodes(node) if isinstance(each, ast.expr)])
    kinds = [f"{quoted(part)} to {kind_of(evidence.value_of(part))}" for part in required(parts)]
    subject = f"Funkcja {called_name(node)}" if is_a_conversion else "To działanie"
    return f"{subject} nie przyjmuje takich wartości: {', a '.join(kinds)}."


def stated_by_the_library(evidence: Evidence) -> str | None:
    for pattern, fact in _FACTS.items():
        if found := re.search(pattern, evidence.message):
            return fact.format(*found.groups())
    return None


RULES = [wrong_brackets, masks_without_parentheses, truth_of_an_array, wrong_arguments]
FACTS = [stated_by_the_library, operands_of_the_wrong_kind]
