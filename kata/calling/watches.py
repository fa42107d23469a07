"""Watches: what is noted while a student's function runs, such as each model that it fits.

A watch runs in the student's process, so it can be made to lie. A test may take points away for what it has noted, but
must not give them for that alone.
"""

import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from types import FrameType
from typing import NamedTuple

Note = Callable[..., None]
# It is entered around the call, and calls the note with what it sees. To cross the fence, it must be picklable.
Watch = Callable[[Note], AbstractContextManager[object]]


class Watcher(NamedTuple):
    watch: Watch
    hear: Note  # on the test's side


_active: ContextVar[tuple[Watcher, ...]] = ContextVar("watchers", default=())


@contextmanager
def watching(watch: Watch, hear: Note) -> Iterator[None]:
    """After each call in this block, `hear` gets each note's arguments, as plain data."""
    token = _active.set((*_active.get(), Watcher(watch, hear)))
    try:
        yield
    finally:
        _active.reset(token)


def active_watchers() -> tuple[Watcher, ...]:
    return _active.get()


@contextmanager
def on_first_call(is_sought: Callable[[FrameType], bool], found: Callable[[FrameType], None]) -> Iterator[None]:
    """Looks at the frame of each function that starts in this block, until it finds one."""

    def notice(frame: FrameType, event: str, _: object) -> None:
        if event == "call" and is_sought(frame):
            sys.setprofile(None)
            found(frame)

    sys.setprofile(notice)
    try:
        yield
    finally:
        sys.setprofile(None)
