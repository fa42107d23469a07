"""The runner's child. It reads jobs and writes events, as lines of JSON: `ready`, a result for each step, `status`."""

import gc
import io
import json
import os
import queue
import sys
import threading
from collections.abc import Iterator
from contextlib import redirect_stderr, redirect_stdout
from importlib import import_module
from itertools import chain, takewhile
from pathlib import Path
from typing import IO, Any

import pytest

from kata.calling.libraries import loading_libraries
from kata.course import Course, load_course

with loading_libraries():
    from kata.plugin.relay import Relay

_OPTIONS = ["--capture=sys", "--assert=plain", "--tb=short", "-ptimeout", "-pno:cacheprovider", "-pno:faulthandler"]


def _test(job: dict[str, Any], relay: Relay) -> int:
    tasks = dict.fromkeys(step.task for step in relay.steps)
    files = [f"tests/{folder}/test_{task}.py" for folder in job["tests"] for task in tasks]
    options = [f"--zadania={job['folder']}", f"--ziarno={job['seed']}", "-k", " or ".join(job["steps"])]
    options += [f"--timeout={job['step_seconds']}", f"--diagnoza={job['diagnosis_seconds']}"]
    if job["data"]:
        options.append(f"--dane={job['data']}")
    return pytest.main([*filter(os.path.exists, files), *options, *_OPTIONS], plugins=[relay])


def _show(course: Course, job: dict[str, Any], relay: Relay) -> int:
    from kata.pages.scene import show_steps

    relay.send(ready=True)
    for result in show_steps(course, Path(job["folder"]), job["data"], relay.steps, job["failed"]):
        relay.send(**result.with_its_view())
    return 0


def _warm_up(course: Course) -> None:
    with loading_libraries():
        if course.topic_module("fixtures"):
            for library in getattr(import_module(course.topic.package), "LIBRARIES", ()):
                import_module(library)


def _limit_memory() -> None:
    if (limit := os.environ.get("KATA_MEMORY_LIMIT")) and sys.platform == "linux":
        import resource

        for kind in (resource.RLIMIT_DATA, resource.RLIMIT_FSIZE):
            resource.setrlimit(kind, (int(limit), int(limit)))


def _private_pipes() -> tuple[IO[str], IO[str]]:
    """The pipes move off the standard descriptors, where a student's code could read or flood them."""
    pipes = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
    for descriptor in (0, 1, 2):
        os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
    return pipes


def _listen(pipe: IO[str], waiting: queue.SimpleQueue[str]) -> None:
    for line in pipe:
        waiting.put(line)
    waiting.put("")


def _jobs_after_a_rehearsal(waiting: queue.SimpleQueue[str], course: Course) -> Iterator[str]:
    """A child that is kept in reserve has time to collect the tests once, which makes its first job start sooner."""
    try:
        first = waiting.get(timeout=0.02)
    except queue.Empty:
        with redirect_stdout(io.StringIO()) as output, redirect_stderr(output):
            pytest.main(["tests/jawne", "--collect-only", *_OPTIONS])
        if course.topic.package:
            getattr(import_module(course.topic.package), "rehearse", lambda: None)()
        gc.freeze()
        first = waiting.get()
    return takewhile(bool, chain([first], iter(waiting.get, None)))


def main() -> None:
    course = load_course(Path.cwd())
    _warm_up(course)
    _limit_memory()
    jobs, events = _private_pipes()
    steps = {step.id: step for step in course.steps}
    waiting: queue.SimpleQueue[str] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(jobs, waiting), daemon=True).start()
    for job in map(json.loads, _jobs_after_a_rehearsal(waiting, course)):
        relay = Relay(events, [steps[step] for step in job["steps"]])
        with redirect_stdout(io.StringIO()) as output, redirect_stderr(output):
            status = _show(course, job, relay) if job["views"] else _test(job, relay)
        relay.send(status=int(status), output=output.getvalue()[-2000:])


if __name__ == "__main__":
    main()
