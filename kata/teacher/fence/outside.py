"""A submission as the judge has it: files that it never loads, and a process that it asks."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from kata.calling.clock import BUSY_SHARE, TimeIsUp
from kata.calling.failure import Call, Failure
from kata.calling.observing import Observation
from kata.calling.plain.portrait import Portrait
from kata.calling.watches import Watch
from kata.course import Course, Fault, Step
from kata.runner.runner import START_SECONDS
from kata.teacher.fence import answers, orders
from kata.teacher.fence.answers import Nonsense
from kata.teacher.fence.cells import Cells
from kata.teacher.fence.channel import Channel
from kata.teacher.files.folders import Files, read_files
from kata.verdict.problem import Diagnosis, Event, Kind, Place, Problem

_WHERE_SECONDS = 0.8  # within the time that an interrupted test has to unwind


class FencedWork:
    def __init__(self, course: Course, folder: Path, cells: Cells, tell_runner: Callable[..., None]) -> None:
        self.course, self.folder = course, folder
        self._cells, self._tell_runner = cells, tell_runner
        self._files = read_files(folder, "**/*.py")
        self._channel: Channel | None = None
        self._portraits: dict[int, Portrait] = {}
        self._printed, self._is_new_test = "", True

    def begin_step(self, step: Step) -> None:
        """No student's code has run yet, so neither the time that this takes nor its failure is theirs."""
        self._tell_runner(preparing=True)
        try:
            self._start(step, tests={})
        except Fault as fault:
            self._tell_runner(output=str(fault))
            raise
        self._tell_runner(ready=True)

    def begin_test(self) -> None:
        self._printed, self._is_new_test = "", True

    def printed(self) -> str:
        return self._printed

    def observe(self, step: Step, arguments: Sequence[Any], watches: Sequence[Watch]) -> Observation:
        call = Call.of(step, arguments)
        order = orders.written(orders.OBSERVE, arguments, watches, self._is_new_test)
        self._is_new_test = False
        try:
            line = self._ask(order, math.inf)  # the judge keeps the step's time
        except TimeIsUp:
            raise Failure(self._where_it_hangs(), call) from None
        if not line:
            kind, event = (Kind.LIMIT, Event.EXCESS) if self._end() else (Kind.INTERRUPTED, Event.CRASH)
            raise Failure(Problem(kind, event=event), call)
        try:
            report, self._printed = answers.read_report(line, call, len(watches))
        except Nonsense:
            self._end()
            raise Failure(Problem(Kind.INTERRUPTED, event=Event.NONSENSE), call) from None
        return report.read(call, self._portraits)

    def explain(self, step: Step, inquiry: object, seconds: float) -> Diagnosis:
        with suppress(Fault, Nonsense, TimeoutError):
            self._start(step, read_files(self.course.root, "tests/*.py", "tests/jawne/*.py"))
            return answers.read_diagnosis(self._ask(orders.written(orders.EXPLAIN, inquiry), seconds))
        return Diagnosis()

    def end_step(self) -> None:
        self._end()

    close = end_step

    def _start(self, step: Step, tests: Files) -> None:
        for _ in range(2):  # an earlier step may have spoilt the keeper
            self._end()
            self._channel, self._portraits, said = self._cells.start(), {}, b""
            with suppress(TimeoutError):
                said = self._ask(orders.written(orders.LOAD, step, self._files, tests), START_SECONDS)
            if said == answers.READY:
                return
            self._end()
            reason = self._cells.renew() + said.decode(errors="replace")
        raise Fault(f"Nie udało się uruchomić procesu dla kodu studenta. {reason}")

    def _ask(self, order: bytes, seconds: float) -> bytes:
        return self._channel.ask(order, seconds) if self._channel else b""

    def _where_it_hangs(self) -> Problem:
        problem = Problem(Kind.LIMIT, event=Event.STEP_TIME)
        with suppress(Nonsense, TimeoutError):
            line = self._ask(orders.written(orders.WHERE), _WHERE_SECONDS)
            trace, computed, self._printed = answers.read_whereabouts(line)
            is_busy = computed > BUSY_SHARE * self.course.step_seconds
            problem = replace(problem, place=trace[-1] if trace else Place(), trace=trace, busy=is_busy)
        return problem

    def _end(self) -> bool:
        """Whether the process had been ended for using too much."""
        if not self._channel:
            return False
        used_too_much = self._cells.end()
        self._channel.close()
        self._channel = None
        return used_too_much
