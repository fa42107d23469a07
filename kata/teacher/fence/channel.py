"""The judge's end of the two pipes to a step's process. Nothing that process does can make it wait for ever."""

from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from typing import IO

from kata.calling.clock import Countdown
from kata.teacher.fence.answers import LONGEST_LINE


class Channel:
    def __init__(self, orders: IO[bytes], answers: IO[bytes]) -> None:
        self._orders, self._answers = orders, answers
        self._writer, self._reader = ThreadPoolExecutor(1), ThreadPoolExecutor(1)  # Windows cannot poll a pipe
        self._awaited: Future[bytes] | None = None

    def ask(self, order: bytes, seconds: float) -> bytes:
        """The next line, cut short if it is too long, and empty if the process has ended. Raises TimeoutError."""
        self._writer.submit(self._write, order)
        # Only one line is read at a time, so a flood stays in the pipe.
        awaited = self._awaited = self._awaited or self._reader.submit(self._answers.readline, LONGEST_LINE + 1)
        countdown = Countdown(seconds)
        while not wait([awaited], timeout=0.1).done:
            if countdown.left <= 0:
                raise TimeoutError
        self._awaited = None
        return awaited.result()

    def close(self) -> None:
        for thread, pipe in ((self._writer, self._orders), (self._reader, self._answers)):
            thread.submit(pipe.close)
            thread.shutdown(wait=False)

    def _write(self, order: bytes) -> None:
        with suppress(OSError):  # a process that has ended shows in the answer
            self._orders.write(order)
            self._orders.flush()
