"""A key, column, label or position that is not there."""

import ast
from collections.abc import Sized
from typing import Any

import numpy as np
import pandas as pd

from kata.diagnosis.evidence import Evidence, required
from kata.diagnosis.source import find, quoted
from kata.verdict.words import kind_of, listed, nearest


def _lookup(evidence: Evidence) -> tuple[Any, Any, ast.expr]:
    """The container, the key, and the container as the student wrote it."""
    node = evidence.node_of(ast.Subscript)
    return evidence.value_of(node.value), evidence.value_of(node.slice), node.value


def misspelt_key(evidence: Evidence) -> str | None:
    """In brackets, or given to a table's method."""
    key, node = str(required(evidence.raised(KeyError).args)[0]), evidence.node
    written = required(getattr(getattr(node, "func", node), "value", None), ast.expr)
    holder = required(evidence.value_of(written), pd.DataFrame | pd.Series | dict)
    for text in (each.value for each in find(node, ast.Constant) if isinstance(each.value, str)):
        if text not in holder and (text == key or repr(text) in key):
            close, what = nearest(text, holder.keys(), 0.6), "kolumny" if isinstance(holder, pd.DataFrame) else "klucza"
            known = (
                f"Czy nie chodzi o {close!r}?"
                if close
                else f"Są: {listed(holder.keys())}."
                if len(holder.keys())
                else ""
            )
            return f"{quoted(written)} nie ma {what} {text!r}. {known}".strip()
    return None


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


def not_there(evidence: Evidence) -> str | None:
    container, key, written = _lookup(evidence)
    holder = getattr(container, "obj", container)  # behind .loc and .iloc
    written = getattr(written, "value", written) if holder is not container else written
    key = key.item() if isinstance(key, np.generic) else key
    if isinstance(holder, int | float | np.number | None):
        return f"{quoted(written)} to {kind_of(holder)}, więc nie da się z tego wybrać elementu."
    if isinstance(holder, dict):
        return f"W słowniku {quoted(written)} nie ma klucza {key!r}."
    if isinstance(container, pd.DataFrame) and isinstance(key, str | int):
        return f"{quoted(written)} nie ma kolumny {key!r}. Są: {listed(holder.columns.tolist())}."
    if not len(required(holder, Sized)):
        return f"{quoted(written)} nie ma żadnych elementów, a kod sięga po {key!r}."
    if isinstance(evidence.error, KeyError) and isinstance(key, int | str):
        return f"W indeksie {quoted(written)} nie ma etykiety {key!r}. Są: {listed(holder.index)}."
    if isinstance(evidence.error, IndexError) and isinstance(key, int):
        return f"{quoted(written)} ma pozycje od 0 do {len(holder) - 1}, a kod sięga po {key}."
    return None


RULES = [table_indexed_like_an_array]
FACTS = [misspelt_key, not_there]
