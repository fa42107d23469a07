"""Runs one test, and stores those arguments of its call that are too large to print: `python -m ... FILE TEST...`."""

import pickle
import sys
from collections.abc import Generator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pytest


@dataclass(eq=False)
class _Storing:
    file: Path

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: Any) -> Generator[None, Any, Any]:
        """The call at which the test fails or, once the function is mended, its last."""
        from kata.calling.failure import Call  # not before conftest.py has set the libraries' environment
        from kata.plugin.selection import step_of

        step, failed = step_of(item), None
        try:
            return (yield)
        except BaseException as error:
            failed = getattr(error, "call", None)
            raise
        finally:
            call = failed or Call.of(step, item.funcargs[step.name].last_arguments)
            self.file.write_bytes(pickle.dumps(tuple(call.large_arguments().values())))


if __name__ == "__main__":
    pytest.main([*sys.argv[2:], "--diagnoza=0", "-pno:cacheprovider"], plugins=[_Storing(Path(sys.argv[1]))])
