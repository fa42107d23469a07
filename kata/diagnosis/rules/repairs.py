"""Tries one small edit at a time. An edit after which every test of the step passes has found the slip."""

import ast
import re
import time
from collections import ChainMap
from collections.abc import Iterator
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from kata.calling.trials import NoAnswer, redefined
from kata.diagnosis.evidence import Evidence
from kata.diagnosis.rules.assumptions import after, plain_index
from kata.diagnosis.rules.edits import Edit, Vocabulary, edits_of
from kata.verdict.values import zapis

# An edited program must not be able to touch a file, nor to ignore its time limit.
_UNSAFE = re.compile(r"\b(os|shutil|subprocess|pathlib|Path|open|exec|eval|BaseException|to_csv|to_excel)\b|except\s*:")


def a_likely_edit_mends_it(evidence: Evidence) -> str | None:
    return _search(evidence, range(3))


def another_edit_mends_it(evidence: Evidence) -> str | None:
    """Not after a hidden test: without the public ones, too few tests are at hand to rule out chance."""
    return None if evidence.lab.failed_test.is_hidden else _search(evidence, range(3, 6))


def _search(evidence: Evidence, ranks: range) -> str | None:
    source = evidence.source
    if any(_UNSAFE.search(ast.unparse(function)) for function in source.functions):
        return None
    module = evidence.lab.function.__globals__
    candidates = [edit for edit in _candidates(evidence) if edit.rank in ranks]
    for edit in sorted(candidates, key=lambda edit: (edit.rank, -edit.line)):
        if time.process_time() > evidence.lab.search_deadline:
            break
        try:
            with edit.made(), redefined(edit.function, module):
                if _mends(module[source.name], evidence):
                    return f"Wiersz {edit.line}: {edit.cause}"
        except (NoAnswer, SyntaxError, ValueError, TypeError):
            continue
    return None


def _candidates(evidence: Evidence) -> Iterator[Edit]:
    tables = [value for value in evidence.arguments.values() if isinstance(value, pd.DataFrame) and value.shape[1] < 7]
    vocabulary = Vocabulary(
        columns=[name for table in tables for name in table if isinstance(name, str)],
        look_alikes=list(chain(*evidence.offered("LOOK_ALIKE_NAMES"))),
        keywords=ChainMap(*evidence.offered("FORGOTTEN_KEYWORDS")),
    )
    for function in evidence.source.functions:
        if function.name == evidence.step.name or not evidence.lab.has_passed(function.name):
            yield from edits_of(function, vocabulary)


def _mends(function: Any, evidence: Evidence) -> bool:
    """Most edits raise or change nothing, and one direct call shows that faster than a test."""
    lab, arguments = evidence.lab, list(evidence.arguments.values())
    returned = getattr(evidence.failure, "returned", None)
    is_plain_value = isinstance(returned, float | int | tuple | dict | np.number | np.ndarray)
    is_slow_or_random = any(isinstance(each, np.random.Generator) or hasattr(each, "n_splits") for each in arguments)
    can_tell = is_plain_value and evidence.failure.comparison and not is_slow_or_random
    if can_tell and zapis([lab.trials.call(function, *arguments, briefly=True)], 15) == zapis([returned], 15):
        return False
    if not (lab.passes_failed_test(function) and lab.passes_every_test(function)):
        return False
    # An edit that merely cancels a mix-up of labels and positions on these inputs fails under another index.
    return is_slow_or_random or lab.passes_failed_test(after(plain_index, function, evidence))
