"""A call or an operation that got the wrong things."""

import ast
import inspect
import re
from typing import Any

from kata.diagnosis.evidence import Evidence, required
from kata.diagnosis.source import called_name, quoted
from kata.verdict.words import kind_of, nearest


def truth_of_an_array(evidence: Evidence) -> str | None:
    required("truth value of" in evidence.message)
    return (
        "Tablica ani Series nie jest prawdą ani fałszem. Pustą poznasz po len(...) == 0, "
        "a maski łączy się przez & i |, z każdym warunkiem w nawiasie."
    )


def wrong_arguments(evidence: Evidence) -> str | None:
    node, message = evidence.node_of(ast.Call), evidence.message
    name, parameters = called_name(node), _parameters(evidence.value_of(node.func))
    if unknown := re.search(r"unexpected keyword argument '(\w+)'", message):
        required(unknown[1] in [each.arg for each in node.keywords])
        close = nearest(unknown[1], parameters, 0.6)
        return f"{name} nie ma parametru `{unknown[1]}`." + (f" Czy nie chodzi o `{close}`?" if close else "")
    required(re.search(r"too many positional|positional arguments? (\(.*\) )?but", message))
    by_name = required([each for each in parameters if parameters[each].kind is inspect.Parameter.KEYWORD_ONLY])
    extra = ast.unparse(required(node.args)[-1])
    return f"{name} przyjmuje ten argument tylko z nazwą parametru: {extra if extra in by_name else 'nazwa'}={extra}."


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


RULES = [truth_of_an_array, wrong_arguments]
