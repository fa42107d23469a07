"""The one runner: steps run in a child process, which is killed and replaced when one hangs or takes it down."""

import json
import math
import os
import queue
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any, Self

from kata.course import TEST_ENVIRONMENT, Course, Fault, Step
from kata.score import FAILED, Result, timeout_message

_START_SECONDS = 300  # for the libraries' first import, on a slow disk
_GRACE_SECONDS = 2  # the child's own alarm comes first, since it knows the line that hung
_LONGEST_EVENT = 64_000_000
_CRASHED = "Twój kod zakończył albo uszkodził proces testów, na przykład przez os._exit, awarię lub brak pamięci."


@dataclass(frozen=True)
class Job:
    folder: Path
    steps: Sequence[Step]
    seed: int = 0
    data: Path | None = None
    tests: Sequence[str] = ("jawne", "ukryte")
    views: bool = False  # draw each step's part of the report, in place of testing it
    failed: list[str] = field(default_factory=list)  # the ids of the steps that a view must not call


class Runner:
    """Starts its child at once, so that the libraries load while the caller does something else."""

    def __init__(self, course: Course, wrapper: Sequence[str] = (), env: Mapping[str, str] = os.environ) -> None:
        self._course = course
        self._command = [*wrapper, sys.executable, "-m", "kata.worker"]
        self._env = {name: value for name, value in env.items() if not name.startswith("PYTEST_")} | TEST_ENVIRONMENT
        self._lock = threading.Lock()
        self._closed = False
        self._start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Any thread may call this. A `run` in progress then raises Fault."""
        with self._lock:
            self._closed = True
            self._kill()

    def run(self, job: Job, seconds: float = math.inf) -> Iterator[Result]:
        """One result for each step, in order, as it ends. `seconds` bounds the whole job."""
        deadline = time.monotonic() + seconds
        limit = self._course.view_seconds if job.views else self._course.step_seconds
        pending, failed, started = list(job.steps), list(job.failed), False
        while pending:
            if (left := deadline - time.monotonic()) <= 0:
                yield Result(pending.pop(0), FAILED, f"Skończył się czas na ocenę całej pracy ({seconds:g} s).")
                continue
            if first := not started:
                self._send(job, pending, failed)
            step, result = pending[0], None
            try:
                event = self._next_event(min(limit + _GRACE_SECONDS, left))
                result = Result.from_json(step, event)
                started = "MemoryError" not in result.message  # the memory may still be taken
            except queue.Empty:
                started = False
                if left > limit:  # otherwise it was the whole job's time that ran out
                    result = Result(step, FAILED, timeout_message(limit))
            except (KeyError, ValueError, TypeError):
                started = False
                if first:  # otherwise an earlier step may be to blame, and this one gets a fresh child
                    self._rule_out_fault(job, step, event)
                    result = Result(step, FAILED, _CRASHED)
            if not started:
                self._restart()
            if result:
                pending.pop(0)
                if not result.passed:
                    failed.append(step.id)
                yield result
        if started:
            self._await_end()

    def _send(self, job: Job, steps: Sequence[Step], failed: Sequence[str], fixtures_only: bool = False) -> None:
        order = vars(job) | {"steps": [step.id for step in steps], "failed": failed, "fixtures_only": fixtures_only}
        assert self._child.stdin
        with suppress(OSError, ValueError):  # a dead child is reported below, with what it printed
            self._child.stdin.write(json.dumps(order, default=str).encode() + b"\n")
            self._child.stdin.flush()
        output = ""
        with suppress(queue.Empty):
            while "text" in (event := self._next_event(_START_SECONDS)):
                output += event["text"]
            if "ready" in event:
                return
            output += event.get("output", "")
        raise Fault(f"Nie udało się uruchomić testów.\n{output[-2000:]}".strip())

    def _rule_out_fault(self, job: Job, step: Step, event: dict[str, Any]) -> None:
        """If the tests ended with no verdict, see whether their fixtures work without the student's code."""
        if "status" in event and not job.views:
            self._restart()
            self._send(job, [step], [], fixtures_only=True)
            if (end := self._next_event(_START_SECONDS)).get("status") != 0:
                raise Fault(f"Testy kroku {step.name} są uszkodzone.\n{end.get('output', '')}")

    def _await_end(self) -> None:
        with suppress(queue.Empty):
            if "status" in self._next_event(_GRACE_SECONDS):
                return
        self._restart()

    def _next_event(self, seconds: float) -> dict[str, Any]:
        line = self._lines.get(timeout=seconds)
        with suppress(ValueError):
            if isinstance(event := json.loads(line), dict):
                return event
        return {"text": line.decode(errors="replace")} if line else {}

    def _restart(self) -> None:
        with self._lock:
            if self._closed:
                raise Fault("Przerwano.")
            self._kill()
            self._start()

    def _start(self) -> None:
        self._child = subprocess.Popen(
            self._command,
            cwd=self._course.root,
            env=self._env | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,  # Ctrl-C must not reach the child, where it would look like the student's crash
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),  # the same on Windows
        )
        self._lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        threading.Thread(target=_read_lines, args=(self._child.stdout, self._lines), daemon=True).start()

    def _kill(self) -> None:
        if self._child.returncode is None:
            kill_tree(self._child.pid)
            self._child.wait()
            assert self._child.stdin
            with suppress(OSError):
                self._child.stdin.close()


def kill_tree(pid: int) -> None:
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(pid)], capture_output=True, check=False)
    else:
        with suppress(ProcessLookupError, PermissionError):  # macOS refuses a group that holds only a zombie
            os.killpg(pid, signal.SIGKILL)


def _read_lines(pipe: IO[bytes], lines: queue.SimpleQueue[bytes]) -> None:
    with pipe:
        while line := pipe.readline(_LONGEST_EVENT):
            lines.put(line)
    lines.put(b"")
