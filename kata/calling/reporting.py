"""Makes one call in this process, on copies of the arguments and under the test's watches."""

import inspect
import sys
import time
from collections.abc import Sequence
from contextlib import AbstractContextManager, ExitStack, suppress
from functools import partial
from typing import Any

from kata.calling.arguments import copy_of, fingerprint
from kata.calling.failure import Call
from kata.calling.observing import Function, Report
from kata.calling.plain import Budget, TooLarge
from kata.calling.plain.encoding import encode
from kata.calling.watches import Watch, on_first_call


def fill_in(
    report: Report, function: Function, call: Call, watches: Sequence[Watch], kept: dict[int, Any], keeps_frame: bool
) -> None:
    """What the watches have noted stays in the report, whatever the function raises."""
    copies = {name: copy_of(argument) for name, argument in call.arguments.items()}
    before = {name: fingerprint(argument) for name, argument in copies.items()}
    budget = Budget()
    with ExitStack() as stack:
        for watch, notes in zip(watches, report.notes, strict=True):
            stack.enter_context(watch(partial(_note, notes, budget)))
        if keeps_frame and not sys.getprofile():
            stack.enter_context(_keeping_frame(call, function))
        start = time.perf_counter()
        report.original = function(*copies.values())
        report.seconds = time.perf_counter() - start
    report.value = encode(report.original, budget, kept)
    changed = [name for name, argument in copies.items() if fingerprint(argument) != before[name]]
    report.changed = {name: encode(copies[name], budget) for name in changed}


def _note(notes: list[Any], budget: Budget, *seen: Any) -> None:
    """Encoded at once, since the function may yet change it."""
    with suppress(TooLarge):  # not into the student's code: the spent budget refuses the result too
        notes.append([encode(each, budget, briefly=True) for each in seen])


def _keeping_frame(call: Call, function: Function) -> AbstractContextManager[None]:
    """With `--pdb`, the function's frame outlives its return, so that the debugger can show its variables."""
    code = getattr(inspect.unwrap(function), "__code__", None)
    return on_first_call(lambda frame: frame.f_code is code, partial(setattr, call, "frame"))
