"""Starts the exporter, and keeps what it last said."""

import json
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from kata.course import ENGINE
from kata.teacher import summary
from kata.teacher.marking.desk import Desk


@dataclass
class News:
    notes: list[str] = field(default_factory=list)
    put_aside: list[str] = field(default_factory=list)
    fault: str = ""


@contextmanager
def refreshed(desk: Desk) -> Iterator[News]:
    """On leaving, it waits for the last export."""
    process = subprocess.Popen(
        [sys.executable, "-m", f"{__package__}.exporter", desk.root.resolve(), desk.path.resolve()],
        cwd=ENGINE.parent,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        start_new_session=True,  # neither Ctrl-C nor closing the terminal may stop it
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),  # the same on Windows
    )
    news = News()
    listener = threading.Thread(target=_listen, args=(process, news), daemon=True)
    listener.start()
    try:
        yield news
    finally:
        assert process.stdin
        process.stdin.close()
        listener.join()


def _listen(process: subprocess.Popen[bytes], news: News) -> None:
    with process:
        for told in (News(**json.loads(line)) for line in process.stdout or []):
            summary.warn(told.put_aside)
            news.notes, news.fault = told.notes, told.fault
            news.put_aside += told.put_aside
    if process.returncode:
        news.fault = "Odświeżanie przestało działać. Zakończ kata przejrzyj (Ctrl+C) i uruchom to polecenie ponownie."
