"""Work on several cores under a progress bar. Ctrl-C ends all of it at once."""

import threading
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from typing import Any, TypeVar
from weakref import WeakSet

from kata.course import Fault
from kata.runner.runner import Runner

T = TypeVar("T")


class Pool(ThreadPoolExecutor):
    """Threads that each wait for a runner's child. Leaving the `with` block kills the children."""

    def __init__(self, threads: int) -> None:
        super().__init__(threads)
        self._runners: WeakSet[Runner] = WeakSet()
        self._guard = threading.Lock()
        self._ended = False
        self._local = threading.local()

    def runner(self, *arguments: Any) -> Runner:
        with self._guard:
            if self._ended:
                raise Fault("Przerwano.")
            self._runners.add(runner := Runner(*arguments))
            return runner

    def own_runner(self, *arguments: Any) -> Runner:
        """One for each thread, whose libraries stay loaded from job to job."""
        if not hasattr(self._local, "runner"):
            self._local.runner = self.runner(*arguments)
        return self._local.runner

    def as_they_end(self, futures: list[Future[T]]) -> Iterator[Future[T]]:
        running = set(futures)
        while running:
            ended, running = wait(running, timeout=0.2, return_when=FIRST_COMPLETED)
            yield from ended

    def __exit__(self, *_: object) -> None:
        self.shutdown(wait=False, cancel_futures=True)
        with self._guard:
            self._ended = True
            for runner in list(self._runners):
                runner.close()
        self.shutdown()


def result_of(future: Future[T]) -> T:
    while not wait([future], timeout=0.2).done:  # on Windows, Ctrl-C does not interrupt an endless wait
        pass
    return future.result()
