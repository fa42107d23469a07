from dataclasses import replace

import pytest

from kata.runner import Runner
from tests.projekt.helpers import COURSE

collect_ignore = ["samples"]


@pytest.fixture(scope="session")
def runner():
    with Runner(COURSE) as warm:
        yield warm


@pytest.fixture(scope="session")
def quick_runner():
    """It names no causes."""
    with Runner(replace(COURSE, diagnosis_seconds=0)) as warm:
        yield warm
