"""The child process: starting it, exchanging lines of JSON with it, and ending it."""

import json
import queue
import subprocess
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from kata.calling.clock import Countdown
from kata.runner.lifeline import Lifeline

_LONGEST_EVENT = 64_000_000
_DEATH_SECONDS = 5


class Child:
    def __init__(self, command: Sequence[str], folder: Path, env: Mapping[str, str]) -> None:
        self._process = subprocess.Popen(
            command,
            cwd=folder,
            env=env,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,  # Ctrl-C must not reach the child, where it would look like the student's crash
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),  # the same on Windows
        )
        self._lifeline: Lifeline | None = Lifeline(self._process.pid)
        self._lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        threading.Thread(target=self._read_lines, args=[self._process.stdout], daemon=True).start()

    def send(self, order: Mapping[str, Any]) -> None:
        assert self._process.stdin
        with suppress(OSError, ValueError):  # a dead child shows in `receive`, with what it printed
            self._process.stdin.write(json.dumps(order, default=str).encode() + b"\n")
            self._process.stdin.flush()

    def receive(self, seconds: float) -> dict[str, Any]:
        """The next event; `{"text": ...}` for any other output, and `{}` at its end. Raises TimeoutError."""
        countdown = Countdown(seconds)
        while countdown.left > 0:
            with suppress(queue.Empty):
                return _event(self._lines.get(timeout=0.1))
        raise TimeoutError

    def kill(self) -> None:
        """Never waits for long, even for a process that the system will not end."""
        if not self._lifeline:
            return
        self._lifeline.cut()
        self._lifeline = None
        with suppress(OSError, subprocess.TimeoutExpired):
            self._process.kill()
            self._process.wait(_DEATH_SECONDS)
        with suppress(OSError):
            assert self._process.stdin
            self._process.stdin.close()
        self._lines.put(b"")  # a detached process could hold the pipe open

    def _read_lines(self, pipe: IO[bytes]) -> None:
        with pipe:
            while line := pipe.readline(_LONGEST_EVENT):
                self._lines.put(line)
        self._lines.put(b"")


def _event(line: bytes) -> dict[str, Any]:
    with suppress(ValueError):
        if isinstance(event := json.loads(line), dict):
            return event
    return {"text": line.decode(errors="replace")} if line else {}
