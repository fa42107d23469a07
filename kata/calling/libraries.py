"""Importing the scientific libraries is most of a short run, so nothing may slow it down."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module

from kata.course import Course


@contextmanager
def loading_libraries() -> Iterator[None]:
    """Pytest's hook would look for tests in each of their modules, and the collector for garbage in what never dies."""
    hooks = [finder for finder in sys.meta_path if type(finder).__module__.startswith("_pytest.")]
    sys.meta_path[:] = [finder for finder in sys.meta_path if finder not in hooks]
    was_collecting = gc.isenabled()
    gc.disable()
    modules = len(sys.modules)
    try:
        yield
    finally:
        sys.meta_path[:0] = hooks
        if len(sys.modules) > modules:  # or a child that serves many jobs would keep each one's garbage
            gc.freeze()
        if was_collecting:
            gc.enable()


def load_libraries(course: Course) -> None:
    with loading_libraries():
        if course.topic_module("fixtures"):
            for library in getattr(import_module(course.topic.package), "LIBRARIES", ()):
                import_module(library)


def rehearse(course: Course) -> None:
    if course.topic.package:
        getattr(import_module(course.topic.package), "rehearse", lambda: None)()
