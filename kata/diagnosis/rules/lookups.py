"""A key, column, label or position that is not there."""

import ast
from collections.abc import Sized

import numpy as np
import pandas as pd

from kata.diagnosis.evidence import Evidence, required
from kata.diagnosis.source import quoted
from kata.verdict.words import kind_of, listed


def not_there(evidence: Evidence) -> str | None:
    node = evidence.node_of(ast.Subscript)
    container, key = evidence.value_of(node.value), evidence.value_of(node.slice)
    holder = getattr(container, "obj", container)  # behind .loc and .iloc
    written = node.value if holder is container else getattr(node.value, "value", node.value)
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
