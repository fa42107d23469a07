import signal
from dataclasses import replace

import pytest

from kata.runner import Runner
from kata.teacher.files.folders import read_files
from kata.teacher.handing_out.updating import with_manifest
from tests.projekt.helpers import COURSE
from tests.projekt.ledgers import SMALL, Teacher
from tests.projekt.repos import School

collect_ignore = ["samples"]

# A shell's background job ignores Ctrl-C, and would pass that on to the commands that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def teacher(tmp_path):
    return Teacher(tmp_path)


@pytest.fixture
def own_git_settings(tmp_path, monkeypatch):
    """The file of git's global settings, with none of this machine's."""
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(settings := tmp_path / "gitconfig"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    settings.write_text("[init]\ndefaultBranch = main\n")
    return settings


@pytest.fixture
def lazy_bytecode(monkeypatch):
    """A new environment compiles only what it imports, which is a small part of what it installs."""
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    monkeypatch.setenv("PIP_COMPILE", "0")


@pytest.fixture
def hand_out():
    """Of the small course, with one file for the engine."""
    files = read_files(SMALL.root, "kurs.toml", "zadania/*.py", "tests/jawne/*.py")
    return with_manifest(files | {"kata/cli.py": b"# 1\n"})


@pytest.fixture
def school(teacher, hand_out, own_git_settings):
    return School(teacher, hand_out)


@pytest.fixture(scope="session")
def runner():
    with Runner(COURSE) as warm:
        yield warm


@pytest.fixture(scope="session")
def quick_runner():
    """It names no causes."""
    with Runner(replace(COURSE, diagnosis_seconds=0)) as warm:
        yield warm
