import pytest


@pytest.fixture
def slowa(pytestconfig):
    return (pytestconfig.rootpath / "slowa.txt").read_text("utf-8").split()
