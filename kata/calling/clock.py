"""The one time limit. It runs on a clock that stands still while the process is suspended, as in a closed laptop."""

import ctypes
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache

THREAD_NAME = "kata"  # tells our threads from those that a student's code starts
BUSY_SHARE = 0.75  # code that computed for this much of its limit did not just wait for the processor

_TICK = 0.1
_LONGEST_IDLE_GAP = 0.5  # between two ticks; a longer one in which nothing was computed was a pause
_GRACE = 1.5  # for interrupted code to unwind


class TimeIsUp(BaseException):
    """Raised inside code that has passed its limit. `except Exception` does not swallow it."""


class _AwakeClock:
    def __init__(self) -> None:
        self._last_tick = (0.0, time.monotonic(), time.process_time())
        threading.Thread(target=self._keep_ticking, name=THREAD_NAME, daemon=True).start()

    def read(self) -> tuple[float, float, float]:
        awake, wall, processor = self._last_tick
        wall_now, processor_now = time.monotonic(), time.process_time()
        gap = min(wall_now - wall, processor_now - processor + _LONGEST_IDLE_GAP)
        return awake + gap, wall_now, processor_now

    def _keep_ticking(self) -> None:
        never = threading.Event()
        while not never.wait(_TICK):
            self._last_tick = self.read()


_clock = cache(lambda pid: _AwakeClock())  # a forked process has lost the ticking thread, and needs its own


def awake_seconds() -> float:
    return _clock(os.getpid()).read()[0]


class Countdown:
    """For waiting on another process."""

    def __init__(self, seconds: float) -> None:
        self.seconds, self._end = seconds, awake_seconds() + seconds

    @property
    def left(self) -> float:
        return self._end - awake_seconds()

    @contextmanager
    def stopped(self) -> Iterator[None]:
        left = self.left
        try:
            yield
        finally:
            self._end = awake_seconds() + left


class TimeLimit:
    """For code in this process. The seconds may be spent in several `with limit.enforced():` blocks.

    When they are gone, TimeIsUp is raised in that code: by the alarm, which also ends a sleep, or else by a watching
    thread. If the code goes on all the same, that thread calls `give_up`. Nothing happens while `suspended()`.
    """

    def __init__(
        self,
        seconds: float,
        give_up: Callable[[], None] = lambda: None,
        suspended: Callable[[], bool] = lambda: False,
        alarm: bool = True,
    ) -> None:
        self.seconds, self._left, self._computed = seconds, seconds, 0.0
        self._give_up, self._suspended = give_up, suspended
        self._alarm = alarm and hasattr(signal, "SIGALRM") and threading.current_thread() is threading.main_thread()
        self._rang = False

    @property
    def passed(self) -> bool:
        """Code can swallow TimeIsUp, so this has the last word."""
        return self._left <= 0 and not self._suspended()

    @property
    def busy(self) -> bool:
        """Whether the code computed for most of the limit, as opposed to waiting for the processor."""
        return self._computed > BUSY_SHARE * self.seconds

    @contextmanager
    def enforced(self) -> Iterator[None]:
        countdown, started, done = Countdown(self._left), time.thread_time(), threading.Event()
        watched = (countdown, threading.get_ident(), done)
        threading.Thread(target=self._watch, args=watched, name=THREAD_NAME, daemon=True).start()
        try:
            with self._ringing(countdown):
                yield
        finally:
            done.set()
            self._left = countdown.left
            self._computed += time.thread_time() - started

    @contextmanager
    def _ringing(self, countdown: Countdown) -> Iterator[None]:
        if not self._alarm:
            yield
            return

        def ring(*_: object) -> None:
            if countdown.left > 0:  # there was a pause
                signal.setitimer(signal.ITIMER_REAL, max(countdown.left, 0.001))
            elif not self._suspended():
                self._rang = True
                raise TimeIsUp

        earlier = signal.signal(signal.SIGALRM, ring)
        signal.setitimer(signal.ITIMER_REAL, max(countdown.left, 0.001))
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
            with suppress(TypeError):  # a handler that was not set from Python cannot be put back
                signal.signal(signal.SIGALRM, earlier)

    def _watch(self, countdown: Countdown, thread: int, done: threading.Event) -> None:
        def outlasts(overtime: float) -> bool:
            while countdown.left + overtime > 0 or self._suspended():
                if done.wait(_TICK):
                    return False
            return not done.is_set()

        if outlasts(_GRACE / 3 if self._alarm else 0) and not self._rang:
            raise_in_thread(thread, TimeIsUp)
        if outlasts(_GRACE):
            self._give_up()


def raise_in_thread(thread: int, exception: type[BaseException]) -> None:
    """It takes effect at the thread's next line of Python."""
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(exception))
