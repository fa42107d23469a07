"""What the judge sends to a step's process. It goes by pickle, since our own side is trusted."""

import io
import pickle
import sys
from collections.abc import Iterator
from typing import IO, Any

import cloudpickle
import numpy as np

from kata.calling.arguments import generator_from, parts_of_generator

LOAD, OBSERVE, WHERE, EXPLAIN = "load", "observe", "where", "explain"


class _Pickler(cloudpickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, np.random.Generator):
            return generator_from, parts_of_generator(value)
        return super().reducer_override(value)


def written(verb: str, *details: Any) -> bytes:
    if "tests" in sys.modules:  # a test's own class or function must go whole, since its file stays here
        cloudpickle.register_pickle_by_value(sys.modules["tests"])
    _Pickler(buffer := io.BytesIO()).dump(details)
    return pickle.dumps((verb, buffer.getvalue()))


def received(pipe: IO[bytes]) -> Iterator[tuple[str, bytes]]:
    """Each verb, with its details still pickled."""
    while True:
        try:
            yield pickle.load(pipe)
        except EOFError:
            return
