import signal
from dataclasses import replace

import pytest

from kata.runner import Runner
from tests.projekt.helpers import COURSE
from tests.projekt.ledgers import Teacher

collect_ignore = ["samples"]

# A shell's background job ignores Ctrl-C, and would pass that on to the commands that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def teacher(tmp_path):
    return Teacher(tmp_path)


@pytest.fixture(scope="session")
def runner():
    with Runner(COURSE) as warm:
        yield warm


@pytest.fixture(scope="session")
def quick_runner():
    """It names no causes."""
    with Runner(replace(COURSE, diagnosis_seconds=0)) as warm:
        yield warm
