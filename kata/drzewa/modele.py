"""A check on forests. Those on any model are in `kata.checks.modele`."""

import functools
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import pytest
from sklearn.ensemble import RandomForestClassifier


@contextmanager
def spowolniony_las(n_estimators: int, opoznienie: float = 0.025) -> Iterator[dict[str, list[float]]]:
    """Slows the fitting and the scoring of forests of that size, and gives the seconds that each such call took."""
    seconds: dict[str, list[float]] = {"fit": [], "predict_proba": []}
    one_at_a_time = threading.Lock()

    def slowed(name: str) -> Callable[..., Any]:
        method = getattr(RandomForestClassifier, name)

        @functools.wraps(method)
        def timed(forest: Any, *arguments: Any, **named: Any) -> Any:
            if forest.n_estimators != n_estimators:
                return method(forest, *arguments, **named)
            with one_at_a_time:
                start = time.perf_counter()
                time.sleep(opoznienie)
                result = method(forest, *arguments, **named)
                seconds[name].append(time.perf_counter() - start)
            return result

        return timed

    with pytest.MonkeyPatch.context() as patch:
        for name in seconds:
            patch.setattr(RandomForestClassifier, name, slowed(name))
        yield seconds
