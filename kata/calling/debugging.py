"""A student in a debugger: whether there is one, and where `--pdb` should stop."""

import sys
import traceback
from pathlib import Path
from types import TracebackType

import pytest
import pytest_timeout

from kata.calling.failure import Failure


def is_debugging() -> bool:
    """Asked from the watching thread too, in which a debugger's trace function is not set."""
    return pytest_timeout.is_debugging() or "pydevd" in sys.modules


def own_frames(failure: Failure, folder: Path) -> pytest.ExceptionInfo | None:
    """An exception whose last frame is the student's own: where it raised, or else where it returned."""
    places = []
    if failure.__cause__:
        frames = traceback.walk_tb(failure.__cause__.__traceback__)
        places = [(frame, line) for frame, line in frames if folder in Path(frame.f_code.co_filename).parents]
    elif failure.call and failure.call.frame:
        places = [(failure.call.frame, failure.call.frame.f_lineno)]
    link = None
    for frame, line in reversed(places):
        link = TracebackType(link, frame, frame.f_lasti, line)
    return pytest.ExceptionInfo.from_exception(Failure(failure.problem).with_traceback(link)) if link else None
