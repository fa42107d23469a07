"""The runner's child. It reads jobs and writes events, as lines of JSON: `ready`, a result for each step, `status`."""

import gc
import io
import json
import os
import queue
import sys
import threading
from contextlib import redirect_stderr, redirect_stdout
from importlib import import_module
from pathlib import Path
from typing import IO, Any

import pytest

from kata.runner import kill_tree
from kata.score import Result

_WARM = ["matplotlib.pyplot", "pandas", "sklearn.ensemble", "sklearn.inspection", "kata.plugin", "kata.drzewa.fixtures"]


class Relay:
    """Also a pytest plugin, which passes each step's result on as soon as it is known."""

    def __init__(self, channel: IO[str]) -> None:
        self._channel = channel

    def send(self, **event: Any) -> None:
        print(json.dumps(event), file=self._channel, flush=True)

    def result(self, result: Result) -> None:
        self.send(**result.to_json(), widok=result.view)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> None:
        from kata.judge import JUDGE

        session.config.stash[JUDGE].on_result = self.result
        self._session = session
        if session.items and not session.testsfailed:
            self.send(ready=True)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.failed and report.when != "call":
            self._session.shouldstop = "a fixture failed"


def _test(job: dict[str, Any], relay: Relay) -> int:
    tasks = dict.fromkeys(step.split("/")[0] for step in job["steps"])
    files = [f"tests/{folder}/test_{task}.py" for folder in job["tests"] for task in tasks]
    options = [f"--zadania={job['folder']}", f"--ziarno={job['seed']}", "-k", " or ".join(job["steps"])]
    options += [f"--dane={job['data']}"] * bool(job["data"]) + ["--setup-only"] * job["fixtures_only"]
    options += ["--capture=sys", "--assert=plain", "--tb=short", "-ptimeout", "-pno:cacheprovider", "-pno:faulthandler"]
    return pytest.main([*filter(os.path.exists, files), *options], plugins=[relay])


def _show(job: dict[str, Any], relay: Relay) -> int:
    from kata.drzewa.scene import show_steps

    relay.send(ready=True)
    for result in show_steps(Path(job["folder"]), job["data"], job["steps"], job["failed"]):
        relay.result(result)
    return 0


def _listen(pipe: IO[str], jobs: queue.SimpleQueue[str]) -> None:
    for line in pipe:
        jobs.put(line)
    kill_tree(os.getpid())  # the runner is gone, perhaps killed, so nobody else would stop us
    os._exit(1)


def main() -> None:
    gc.disable()  # as in conftest.py
    for name in _WARM:
        import_module(name)
    gc.freeze()
    gc.enable()
    if (limit := os.environ.get("KATA_MEMORY_LIMIT")) and sys.platform == "linux":
        import resource

        for kind in (resource.RLIMIT_DATA, resource.RLIMIT_FSIZE):
            resource.setrlimit(kind, (int(limit), int(limit)))
    # The pipes move off the standard descriptors, where a student's code could read or flood them.
    pipe, relay = os.fdopen(os.dup(0)), Relay(os.fdopen(os.dup(1), "w"))
    for descriptor in (0, 1, 2):
        os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
    jobs: queue.SimpleQueue[str] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(pipe, jobs), daemon=True).start()
    while job := json.loads(jobs.get()):
        with redirect_stdout(io.StringIO()) as output, redirect_stderr(output):
            status = (_show if job["views"] else _test)(job, relay)
        relay.send(status=int(status), output=output.getvalue()[-2000:])


if __name__ == "__main__":
    main()
