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
from itertools import chain, takewhile
from pathlib import Path
from typing import IO, Any

import pytest

from kata.calling.libraries import load_libraries, loading_libraries, rehearse
from kata.course import Course, load_course

with loading_libraries():
    from kata.plugin.relay import Relay
    from kata.plugin.venue import Venue

PYTEST_OPTIONS = [
    "--capture=sys",
    "--assert=plain",
    "--tb=short",
    "-ptimeout",
    "-pno:cacheprovider",
    "-pno:faulthandler",
]


def _test(job: dict[str, Any], relay: Relay) -> int:
    tasks = dict.fromkeys(step.task for step in relay.steps)
    files = [f"tests/{folder}/test_{task}.py" for folder in job["tests"] for task in tasks]
    options = [f"--zadania={job['folder']}", f"--ziarno={job['seed']}", "-k", " or ".join(job["steps"])]
    options += [f"--timeout={job['step_seconds']}", f"--diagnoza={job['diagnosis_seconds']}"]
    if job["data"]:
        options.append(f"--dane={job['data']}")
    return pytest.main([*filter(os.path.exists, files), *options, *PYTEST_OPTIONS], plugins=[relay])


def _show(course: Course, job: dict[str, Any], relay: Relay) -> int:
    from kata.pages.scene import show_steps

    relay.send(ready=True)
    for result in show_steps(course, Path(job["folder"]), job["data"], relay.steps, job["failed"]):
        relay.send(**result.with_its_view())
    return 0


def limit_memory() -> None:
    if (limit := os.environ.get("KATA_MEMORY_LIMIT")) and sys.platform == "linux":
        import resource

        for kind in (resource.RLIMIT_DATA, resource.RLIMIT_FSIZE):
            resource.setrlimit(kind, (int(limit), int(limit)))


def private_pipes() -> tuple[IO[bytes], IO[bytes]]:
    """The pipes move off the standard descriptors, where a student's code could read or flood them."""
    pipes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    for descriptor in (0, 1, 2):
        os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
    return pipes


def _listen(pipe: IO[bytes], waiting: queue.SimpleQueue[bytes]) -> None:
    for line in pipe:
        waiting.put(line)
    waiting.put(b"")


def _jobs_after_a_rehearsal(waiting: queue.SimpleQueue[bytes], course: Course) -> Iterator[bytes]:
    """A child that is kept in reserve has time to collect the tests once, which makes its first job start sooner."""
    try:
        first = waiting.get(timeout=0.02)
    except queue.Empty:
        with redirect_stdout(io.StringIO()) as output, redirect_stderr(output):
            pytest.main(["tests/jawne", "--collect-only", *PYTEST_OPTIONS])
        rehearse(course)
        gc.freeze()
        first = waiting.get()
    return takewhile(bool, chain([first], iter(waiting.get, None)))


def serve(course: Course, venue: Venue) -> None:
    jobs, events = private_pipes()
    steps = {step.id: step for step in course.steps}
    waiting: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(jobs, waiting), daemon=True).start()
    for job in map(json.loads, _jobs_after_a_rehearsal(waiting, course)):
        relay = Relay(events, [steps[step] for step in job["steps"]], venue)
        with redirect_stdout(io.StringIO()) as output, redirect_stderr(output):
            status = _show(course, job, relay) if job["views"] else _test(job, relay)
        relay.send(status=int(status), output=output.getvalue()[-2000:])


def main() -> None:
    course = load_course(Path.cwd())
    load_libraries(course)
    limit_memory()
    serve(course, Venue())


if __name__ == "__main__":
    main()
