"""Gives each step a fresh process: forked by the keeper on Linux, and elsewhere started anew, which is much slower."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from kata.runner.lifeline import Lifeline
from kata.teacher.confinement import Confinement
from kata.teacher.confinement.places import at_home
from kata.teacher.fence.channel import Channel

START, END, ENDED, ENDED_FOR_EXCESS = b"s", b"e", b"\x00", b"\x01"  # between the judge and the keeper

_END_SECONDS = 30


@dataclass(frozen=True)
class Site:
    root: Path  # the course without its tests, and the engine
    spare: Path  # a folder in which scratch folders may be made
    confinement: Confinement
    env: dict[str, str]


class Cells(Protocol):
    """One process at a time."""

    def start(self) -> Channel: ...

    def end(self) -> bool:
        """Ends it and all that it has started, and removes its files. Whether it had been ended for using too much."""

    def renew(self) -> str:
        """After a process has failed to start: begins from nothing, and returns whatever explains the failure."""


class Forked:
    def __init__(self, site: Site) -> None:
        self._site, self._printed = site, b""
        self._keeper, self._control = self._start_keeper()

    def start(self) -> Channel:
        (their_orders, orders), (answers, their_answers) = os.pipe(), os.pipe()
        with suppress(OSError):  # a dead keeper shows as a process that does not answer
            socket.send_fds(self._control, [START], [their_orders, their_answers])
        os.close(their_orders)
        os.close(their_answers)
        return Channel(os.fdopen(orders, "wb"), os.fdopen(answers, "rb"))

    def end(self) -> bool:
        with suppress(OSError):
            self._control.send(END)
            while said := self._control.recv(4096):
                self._printed = (self._printed + said.rstrip(ENDED + ENDED_FOR_EXCESS))[-2000:]
                if said.endswith((ENDED, ENDED_FOR_EXCESS)):
                    return said.endswith(ENDED_FOR_EXCESS)
        self._keeper.kill()
        return False

    def renew(self) -> str:
        printed, self._printed = self._printed.decode(errors="replace"), b""
        self._control.close()
        self._keeper.kill()
        self._keeper.wait()
        self._keeper, self._control = self._start_keeper()
        return printed

    def _start_keeper(self) -> tuple[subprocess.Popen[bytes], socket.socket]:
        """It is in a session of its own, so that it outlives a killed judge for long enough to clean up."""
        site = self._site
        wrapper, scratch = site.confinement.around(site.root, Path(tempfile.mkdtemp(dir=site.spare)))
        control, theirs = socket.socketpair()  # unlike a file or a pipe, it cannot be opened again through /proc
        control.settimeout(_END_SECONDS)
        with theirs:
            keeper = subprocess.Popen(
                [*wrapper, sys.executable, "-m", "kata.teacher.fence.keeper", site.confinement.to_json(), str(scratch)],
                cwd=site.root,
                env=site.env | at_home(scratch),
                stdin=theirs.fileno(),
                stdout=theirs.fileno(),
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )
        return keeper, control


class Spawned:
    """The next process loads its libraries while this one works."""

    def __init__(self, site: Site) -> None:
        self._site, self._errors = site, site.spare / "errors.txt"
        self._next = self._spawn()

    def start(self) -> Channel:
        self._current, self._next = self._next, self._spawn()
        process = self._current[0]
        assert process.stdin and process.stdout
        return Channel(process.stdin, process.stdout)

    def end(self) -> bool:
        process, lifeline, scratch = self._current
        lifeline.cut()
        process.kill()
        process.wait()
        shutil.rmtree(scratch, ignore_errors=True)
        return False

    def renew(self) -> str:
        return self._errors.read_text("utf-8", errors="replace")[-2000:]

    def _spawn(self) -> tuple[subprocess.Popen[bytes], Lifeline, str]:
        site, scratch = self._site, tempfile.mkdtemp(dir=self._site.spare)
        env = site.env | at_home(Path(scratch)) | {"MPLCONFIGDIR": str(site.spare)}  # or each would search for fonts
        with self._errors.open("ab") as errors:
            process = subprocess.Popen(
                [sys.executable, "-m", "kata.teacher.fence.inside", scratch],
                cwd=site.root,
                env=env,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
                start_new_session=True,
            )
        return process, Lifeline(process.pid), scratch
