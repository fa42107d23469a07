"""Undoes one mistake in a copy of the code, and sees what the tests then say."""

import ast
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain

from kata.calling.observing import Function
from kata.calling.trials import redefined
from kata.diagnosis.evidence import Evidence, required
from kata.diagnosis.rules import edits
from kata.diagnosis.rules.assumptions import after
from kata.diagnosis.rules.edits import Edit, Finder

_MOST_EDITS = 30  # of each kind; a count, so that a slow machine tries the same ones
# An edited program must not be able to touch a file, nor to ignore its time limit.
_UNSAFE = re.compile(r"\b(os|shutil|subprocess|pathlib|Path|open|exec|eval|BaseException|to_csv|to_excel)\b|except\s*:")


def evident_slip(evidence: Evidence) -> str | None:
    """No repair, but a fact: such code is wrong on its face. The edit shows that it is what fails this test."""
    return next((cause for _, cause in _passing(evidence, edits.EVIDENT)), None)


def mistaken_idea(evidence: Evidence) -> str | None:
    """Such code could be right, so one test's passing may be chance. The hidden tests are too few to rule that out."""
    required(not evidence.failed_test.is_hidden)
    return next((cause for edited, cause in _passing(evidence, edits.IDEAS) if _mends_the_step(edited, evidence)), None)


def _passing(evidence: Evidence, finders: list[Finder]) -> Iterator[tuple[ast.FunctionDef, str]]:
    """The edits after which the failed test passes, as it does not when the function is merely defined anew."""

    def passes(definition: ast.FunctionDef) -> bool:
        with _in_force(definition, evidence) as function:
            return evidence.lab.passes(function, [evidence.failed_test])

    for original, edit in _edits(evidence, finders):
        if passes(edited := edit.made_in(original)) and not passes(original):
            yield edited, f"Wiersz {edit.line}: {edit.mistake}"


@contextmanager
def _in_force(definition: ast.FunctionDef, evidence: Evidence) -> Iterator[Function]:
    with redefined(definition, module := evidence.lab.names):
        yield module[evidence.step.name]


def _mends_the_step(definition: ast.FunctionDef, evidence: Evidence) -> bool:
    """Also on fresh forms of the inputs."""
    with _in_force(definition, evidence) as mended:
        disguised = [after(each, mended, evidence) for each in chain(*evidence.offered("DISGUISES"))]
        return all(evidence.lab.passes(function, evidence.lab.tests) for function in (mended, *disguised))


def _edits(evidence: Evidence, finders: list[Finder]) -> list[tuple[ast.FunctionDef, Edit]]:
    """The function of another step is left alone: its own tests have judged it."""
    functions = evidence.source.functions
    steps = [step.name for step in evidence.lab.work.course.steps if step != evidence.step]
    required(not any(_UNSAFE.search(ast.unparse(function)) for function in functions))
    own = [function for function in functions if function.name not in steps]
    found = [(function, edit) for find in finders for function in own for edit in find(function)]
    return [(function, edit) for function, edit in found if edit.line >= function.body[0].lineno][:_MOST_EDITS]
