"""The warm process. It forks one for each step, bounds what that one uses, and leaves nothing of it behind.

It serves many submissions, so it never reads one: their files and the tests' arguments pass it by, through pipes.
"""

import gc
import os
import resource
import select
import signal
import socket
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import NoReturn

from kata.calling.conditions import exit_now
from kata.calling.libraries import rehearse
from kata.course import Course
from kata.runner.scoring import MEMORY_BYTES
from kata.runner.worker import private_pipes
from kata.teacher.confinement import NONE, Confinement
from kata.teacher.confinement.places import SCRATCH_BYTES
from kata.teacher.confinement.system_calls import prctl
from kata.teacher.fence import inside, usage
from kata.teacher.fence.cells import END, ENDED, ENDED_FOR_EXCESS

_LOOK_SECONDS = 0.2
_MOST_THREADS, _THREADS_AT_FULL_PRIORITY, _MOST_OPEN_FILES, _MOST_FILES = 100, 6, 100, 10_000
_DIE_WITH_PARENT, _ADOPT_ORPHANS = 1, 36


def main(confinement: Confinement, scratch: Path) -> None:
    course = inside.warm_up()
    rehearse(course)
    import_module("pdb")  # or each step would, to keep a breakpoint from stopping it
    shut_in = confinement.lock(course.root, scratch)
    if confinement.name != NONE:
        inside.adapt_to_confinement()
    control = _private_socket()
    prctl(_ADOPT_ORPHANS, 1)
    os.umask(0o077)
    always_there = _empty(scratch)
    gc.freeze()
    while pipes := socket.recv_fds(control, 1, 2)[1]:
        if not (group := os.fork()):
            control.close()
            _become_a_steps_process(course, pipes, scratch, shut_in)
        with suppress(OSError):  # it does the same, and may be first
            os.setpgid(group, group)
        for pipe in pipes:
            os.close(pipe)
        used_too_much = _supervise(group, control, scratch)
        _end(group)
        if _empty(scratch) != always_there or control.recv(1) != END:
            return
        control.send(ENDED_FOR_EXCESS if used_too_much else ENDED)


def _private_socket() -> socket.socket:
    orders, answers = private_pipes()
    with orders, answers:
        return socket.socket(fileno=os.dup(orders.fileno()))


def _become_a_steps_process(course: Course, pipes: list[int], scratch: Path, shut_in: Callable[[], None]) -> NoReturn:
    try:
        os.setpgid(0, 0)
        prctl(_DIE_WITH_PARENT, signal.SIGKILL)
        limits = {resource.RLIMIT_FSIZE: SCRATCH_BYTES, resource.RLIMIT_NOFILE: _MOST_OPEN_FILES}
        for kind, limit in (limits | {resource.RLIMIT_CORE: 0}).items():
            resource.setrlimit(kind, (limit, limit))
        shut_in()
        inside.serve(course, os.fdopen(pipes[0], "rb"), os.fdopen(pipes[1], "wb", closefd=False), scratch)
    except Exception:
        os.write(pipes[1], traceback.format_exc().replace("\n", " ").encode())
    finally:
        exit_now(0)


def _supervise(group: int, control: socket.socket, scratch: Path) -> bool:
    """Waits until the judge is done, the process has ended, or it has used too much. Whether it was the last."""
    warm = usage.use_of(Path("/proc/self"))
    while not select.select([control], [], [], _LOOK_SECONDS)[0]:
        if os.waitid(os.P_PID, group, os.WEXITED | os.WNOHANG | os.WNOWAIT):
            return False
        processes = usage.processes_in(group)
        uses = [usage.use_of(process) for process in processes]
        threads = sum(use.threads for use in uses)
        memory = sum(max(use.memory - warm.memory, 0) for use in uses)  # each shares the libraries with this one
        if threads > _MOST_THREADS or memory > MEMORY_BYTES:
            return True
        if threads > _THREADS_AT_FULL_PRIORITY:  # or they would starve the submission that is graded beside this one
            with suppress(OSError):
                os.setpriority(os.PRIO_PGRP, group, 19)
        sizes = usage.file_sizes(scratch, processes)
        if len(sizes) > _MOST_FILES or sum(sizes) > SCRATCH_BYTES:
            return True
    return False


def _end(group: int) -> None:
    with suppress(ProcessLookupError):
        os.killpg(group, signal.SIGKILL)
    with suppress(ChildProcessError):
        while True:
            os.waitpid(-group, 0)


def _empty(scratch: Path) -> list[bytes]:
    """What is left. Under bubblewrap that is the way to whatever is mounted there, which a step may have renamed."""
    return sorted(usage.find(scratch, "(", "-delete", "-o", "-print0", ")").split(b"\0"))


if __name__ == "__main__":
    main(Confinement.from_json(sys.argv[1]), Path(sys.argv[2]))
