"""A step's process: it loads the submission, and makes the calls that the judge orders."""

import concurrent.futures
import errno
import multiprocessing
import multiprocessing.dummy
import os
import pickle
import queue
import re
import shutil
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from contextlib import redirect_stdout, suppress
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

from kata.calling.clock import THREAD_NAME
from kata.calling.conditions import exit_now
from kata.calling.exceptions import running_at
from kata.calling.failure import Call, Failure
from kata.calling.libraries import load_libraries
from kata.calling.watches import Watch
from kata.calling.work import Work
from kata.course import Course, Step, load_course
from kata.runner.worker import private_pipes
from kata.teacher.fence import answers, orders
from kata.teacher.fence.causes import explain
from kata.teacher.files.folders import Files, write_files
from kata.verdict.problem import Event, Kind

_WALLS = dict.fromkeys([errno.ENOSPC, errno.EFBIG], Event.EXCESS)  # errors that only this process would meet


def warm_up() -> Course:
    course = load_course(Path.cwd())
    with redirect_stdout(sys.stderr):
        load_libraries(course)
    return course


def adapt_to_confinement() -> None:
    """Pools of processes need shared memory and signals, so right code that uses one gets threads."""
    _WALLS.update(dict.fromkeys([errno.EACCES, errno.EROFS, errno.ENOSYS], Event.FORBIDDEN))
    replacements = {name: getattr(multiprocessing.dummy, name) for name in multiprocessing.dummy.__all__}
    vars(multiprocessing).update(replacements, get_context=lambda *_, **__: multiprocessing)
    multiprocessing.context.BaseContext.Lock = staticmethod(threading.Lock)  # type: ignore[method-assign,assignment]
    vars(concurrent.futures)["ProcessPoolExecutor"] = _ThreadsInstead


class _ThreadsInstead(concurrent.futures.ThreadPoolExecutor):
    def __init__(self, max_workers: int | None = None, mp_context: Any = None, **options: Any) -> None:
        super().__init__(max_workers, **options)


def serve(course: Course, order_pipe: IO[bytes], answer_pipe: IO[bytes], scratch: Path) -> None:
    def answer(line: bytes) -> None:
        answer_pipe.write(line)
        answer_pipe.flush()

    def listen() -> None:
        """In a thread, to tell where the code is when its time is up."""
        for order in received:
            if order[0] == orders.WHERE:
                answer(answers.of_whereabouts(running_at(work.folder), time.process_time(), work.printed()))
            else:
                waiting.put(order)
        exit_now(0)

    received = orders.received(order_pipe)
    step, submission, tests = pickle.loads(next(received)[1])
    course = replace(course, root=_furnished(course.root, scratch, submission, tests))
    work = Work(course, course.root / "zadania")
    work.prepare(step)
    waiting: queue.SimpleQueue[tuple[str, bytes]] = queue.SimpleQueue()
    threading.Thread(target=listen, name=THREAD_NAME, daemon=True).start()
    answer(answers.READY)
    for verb, details in iter(waiting.get, None):
        if verb == orders.OBSERVE:
            answer(_observe(work, step, *pickle.loads(details)))
        else:
            answer(answers.of_diagnosis(explain(work, step, *pickle.loads(details))))


def _observe(work: Work, step: Step, arguments: Sequence[Any], watches: Sequence[Watch], is_new_test: bool) -> bytes:
    if is_new_test:
        work.begin_test()
    report = work.report(step, Call.of(step, arguments), watches)
    if report.failure:
        _blame_the_walls(report.failure)
    return answers.of_report(report, work.printed())


def _blame_the_walls(failure: Failure) -> None:
    """Such code may work at home, so its row must be flagged, as it is for any limit."""
    error = failure.__cause__
    event = _WALLS.get(error.errno or 0) if isinstance(error, OSError) else None
    if event and failure.problem.kind is Kind.EXCEPTION:
        failure.problem = replace(failure.problem, kind=Kind.LIMIT, event=event, advice="")


def _furnished(root: Path, scratch: Path, submission: Files, tests: Files) -> Path:
    """A folder like the student's own repository."""
    home = Path(tempfile.mkdtemp(dir=scratch)).resolve() / "kurs"
    shutil.copytree(root, home, ignore=lambda folder, _: ["kata"] if Path(folder) == root else [])
    (home / "zadania").mkdir(exist_ok=True)
    write_files(home, tests)
    write_files(home / "zadania", submission)
    for name in _folders_named_in(submission):
        for parent in (home, home / "zadania"):
            with suppress(OSError):
                (parent / name).mkdir(parents=True, exist_ok=True)
    os.chdir(home)
    return home


def _folders_named_in(files: Files) -> list[str]:
    """At home, the code may write into a folder of the student's own, such as `wykresy/`. It must find it here too."""
    source = b"\n".join(files.values()).decode(errors="replace")
    in_paths = re.findall(r"""["'](?:\./)?((?:[\w-]+/)+)[^"'\s]*["']""", source)
    joined = re.findall(r"""(?:Path|join)\(\s*["']([\w-]+)["']""", source)
    return list(dict.fromkeys([*in_paths, *joined]))[:20]


if __name__ == "__main__":
    serve(warm_up(), *private_pipes(), Path(sys.argv[1]))
