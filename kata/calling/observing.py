"""One call of a step's function, on copies of the arguments, and all that was seen of it."""

import copy
import inspect
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from types import FrameType
from typing import Any

import joblib
import numpy as np
import pandas as pd

from kata.calling.failure import Call
from kata.calling.work import Work
from kata.course import Step
from kata.verdict.problem import Place

Function = Callable[..., Any]


@dataclass(frozen=True, eq=False)
class Observation:
    call: Call
    place: Place
    value: Any
    seconds: float
    changed: dict[str, Any]  # the arguments that the call has changed, as it left them


def observe(work: Work, step: Step, arguments: Sequence[Any], stand_in: Function | None = None) -> Observation:
    """Raises Failure if the function does not return. A diagnosis gives `stand_in`, a changed form of the function."""
    function = work.function(step)
    call = Call.of(step.name, function, arguments)
    copies = [_copy(argument) for argument in arguments]
    before = [fingerprint(argument) for argument in copies]
    with work.running(call), _keeping_frame(call, function) if work.keeps_frames else nullcontext():
        start = time.perf_counter()
        value = (stand_in or function)(*copies)
        seconds = time.perf_counter() - start
    left = zip(call.arguments, copies, before, strict=True)
    changed = {name: argument for name, argument, earlier in left if fingerprint(argument) != earlier}
    return Observation(call, work.place(step, function), value, seconds, changed)


@contextmanager
def _keeping_frame(call: Call, function: Function) -> Iterator[None]:
    """With `--pdb`, the function's frame outlives its return, so that the debugger can show its variables."""
    if sys.getprofile():
        yield
        return
    code = getattr(inspect.unwrap(function), "__code__", None)

    def notice(frame: FrameType, *_: object) -> None:
        if frame.f_code is code:
            call.frame = frame
            sys.setprofile(None)

    sys.setprofile(notice)
    try:
        yield
    finally:
        sys.setprofile(None)


def _copy(argument: Any) -> Any:
    # A copy of a generator would lose its seed sequence in NumPy 1.26, and with it `spawn`.
    return argument if isinstance(argument, np.random.Generator) else copy.deepcopy(argument)


def fingerprint(value: Any) -> object:
    try:
        if isinstance(value, pd.DataFrame | pd.Series):  # a pickle would also show pandas' caches
            names = (value.index.names, value.columns.tolist() if value.ndim == 2 else value.name)
            types = value.dtypes.tolist() if value.ndim == 2 else value.dtype
            return repr((type(value), names, types)), _cells(value.index.to_numpy()), _cells(value.to_numpy())
        if isinstance(value, pd.Index):  # a Series built on it shares it, and may give it a name
            return type(value), _cells(value.to_numpy())
        if isinstance(value, int | float | str | np.random.Generator | None):  # all but the generator are immutable
            return "" if isinstance(value, np.random.Generator) else repr(value)
        return joblib.hash(value)
    except Exception:  # the function has put into it what cannot be pickled
        return f"unreadable {id(value)}"


def _cells(array: np.ndarray) -> object:
    return repr(array.tolist()) if array.dtype == object else (array.dtype.str, array.tobytes())
