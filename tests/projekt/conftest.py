import pytest

from kata.runner import Runner
from tests.projekt.helpers import COURSE

collect_ignore = ["samples"]


@pytest.fixture(scope="session")
def runner():
    with Runner(COURSE) as warm:
        yield warm
