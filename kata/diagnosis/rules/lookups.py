"""A key, column, label or position that is not there."""

import ast
from typing import Any

import numpy as np
import pandas as pd

from kata.diagnosis.evidence import Evidence
from kata.diagnosis.rules.code import compared_with_none
from kata.diagnosis.source import quoted
from kata.verdict.words import kind_of, listed, nearest


def _lookup(evidence: Evidence) -> tuple[Any, Any, ast.expr]:
    """The container, the key, and the container as the student wrote it."""
    node = evidence.node
    return evidence.value_of(node.value), evidence.value_of(node.slice), node.value


def misspelt_keys(evidence: Evidence) -> str | None:
    """Names every such key in the function at once, not one for each run."""
    (key,) = evidence.error.args
    if not isinstance(evidence.error, KeyError):
        return None
    names = {**evidence.arguments, **evidence.frame.f_locals}
    holders = [value for value in names.values() if isinstance(value, pd.DataFrame | pd.Series | dict)]
    known = list(dict.fromkeys(name for holder in holders for name in holder.keys() if isinstance(name, str)))  # noqa: SIM118
    texts = [node.value for node in evidence.source.nodes(ast.Constant) if isinstance(node.value, str)]
    stored = [node.slice for node in evidence.source.nodes(ast.Subscript) if isinstance(node.ctx, ast.Store)]
    made = {getattr(node, "value", None) for node in stored if isinstance(node, ast.Constant)}
    unknown = [text for text in dict.fromkeys(texts) if text not in known and text not in made and len(text) < 30]
    wrong = {text: nearest(text, known, 0.6) for text in unknown}
    raised = [text for text in unknown if text == key or repr(text) in str(key) or str(key).endswith(f": {text}")]
    if not raised:
        return None
    if not wrong[raised[0]]:
        return f"Nie ma kolumny ani klucza {raised[0]!r}. Są: {listed(known)}."
    pairs = ", ".join(f"{text!r} (jest {close!r})" for text, close in wrong.items() if close)
    return f"Kod używa nazw, których w danych nie ma: {pairs}."


def table_indexed_like_an_array(evidence: Evidence) -> str | None:
    table, key, written = _lookup(evidence)
    if not isinstance(table, pd.DataFrame) or not all(isinstance(name, str) for name in table):
        return None
    if isinstance(key, tuple) and all(isinstance(part, str) for part in key):
        return "Kilka kolumn wybiera się listą, czyli w podwójnych nawiasach: tabela[[...]]."
    if isinstance(key, tuple) or np.asarray(key).dtype.kind in "iu":
        return (
            f"{quoted(written)} to DataFrame, więc nawiasy [] wybierają w nim kolumny po nazwie. "
            "Wiersze i kolumny według pozycji wybiera .iloc, a według etykiet .loc."
        )
    return None


def name_used_as_a_position(evidence: Evidence) -> str | None:
    container, key, written = _lookup(evidence)
    parts = key if isinstance(key, tuple) else (key,)
    takes_positions = isinstance(container, list | tuple | np.ndarray | pd.Index) or quoted(written).endswith(".iloc`")
    if isinstance(container, str):
        return f"{quoted(written)} to napis {container!r}. Pętla po tabeli albo słowniku podaje nazwy, a nie wiersze."
    if isinstance(container, tuple) and isinstance(key, str):
        return f"{quoted(written)} to krotka, więc nie ma klucza {key!r}. Rozpakuj ją albo użyj pozycji."
    for part in parts if takes_positions else ():
        if isinstance(part, str | float | np.floating):
            return f"{quoted(written)} przyjmuje tylko pozycje, czyli liczby całkowite, a {part!r} to {kind_of(part)}."
    return None


def empty_because_of_none(evidence: Evidence) -> str | None:
    return compared_with_none(evidence) if isinstance(evidence.error, LookupError | ValueError | TypeError) else None


def not_there(evidence: Evidence) -> str | None:
    container, key, written = _lookup(evidence)
    holder = getattr(container, "obj", container)  # behind .loc and .iloc
    key = key.item() if isinstance(key, np.generic) else key
    if isinstance(holder, int | float | np.number | None):
        return f"{quoted(written)} to {kind_of(holder)}, więc nie da się z tego wybrać elementu."
    if isinstance(holder, dict):
        return f"W słowniku {quoted(written)} nie ma klucza {key!r}. Są: {listed(holder) or 'żadne'}."
    if isinstance(container, pd.DataFrame):
        return f"{quoted(written)} nie ma kolumny {key!r}. Są: {listed(holder.columns.tolist())}."
    if not len(holder):
        return f"{quoted(written)} nie ma żadnych elementów, a kod sięga po {key!r}."
    if isinstance(evidence.error, KeyError) and isinstance(key, int):
        return f"Nie ma wiersza o etykiecie {key}. Nawiasy [] i .loc szukają etykiety, a pozycję przyjmuje .iloc."
    if isinstance(evidence.error, IndexError) and isinstance(key, int):
        return f"{quoted(written)} ma pozycje od 0 do {len(holder) - 1}, a kod sięga po {key}."
    return None


RULES = [misspelt_keys, table_indexed_like_an_array, name_used_as_a_position, empty_because_of_none]
FACTS = [not_there]
