"""One writer at a time. The system frees a lock when its process ends, however that happens."""

import os
import platform
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path

from filelock import FileLock, Timeout

from kata.course import BadInput

_POLL_SECONDS = 0.005  # a teacher may be waiting for a mark to be saved


class Lock:
    def __init__(self, path: Path, patience_seconds: float) -> None:
        self._lock = FileLock(path, timeout=patience_seconds)
        self._holder = path.with_suffix(".txt")  # on Windows, nobody else can read the locked file itself

    @contextmanager
    def held(self) -> Iterator[None]:
        """Raises BadInput, which says who holds it. A thread that holds it may take it again."""
        if self._lock.is_locked:
            yield
            return
        self._holder.parent.mkdir(parents=True, exist_ok=True)  # a backup may have left out this hidden folder
        try:
            self._lock.acquire(poll_interval=_POLL_SECONDS)
        except Timeout as error:
            raise BadInput(f"W tym katalogu pracuje już {self._who()}. Poczekaj, aż skończy.") from error
        try:
            self._holder.write_text(_this_process(), "utf-8", errors="replace")
            yield
        finally:
            with suppress(OSError):
                self._holder.unlink()
            self._lock.release()

    def _who(self) -> str:
        with suppress(OSError, ValueError):
            if who := self._holder.read_text("utf-8"):
                return who
        return "inne polecenie kata"


def _this_process() -> str:
    command = " ".join(["kata", *sys.argv[1:2]])
    return f"polecenie {command} (komputer {platform.node()}, proces {os.getpid()}, od {datetime.now():%H:%M:%S})"
