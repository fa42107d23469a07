"""Helps the student repeat a failure: the command for its test, and what a hidden test was about."""

import inspect
import os
from pathlib import Path
from typing import Any

import pytest

from kata.calling.observing import Examined


def command_for(test: pytest.Item, work: Examined) -> str:
    options, here = test.config.option, test.config.invocation_params.dir
    words = [_relative(test.path, here) + "::" + test.nodeid.partition("::")[2]]
    if options.rozwiazania:
        words.append("--rozwiazania")
    elif work.folder != (work.course.root / "zadania").resolve():
        words.append(f"--zadania={_relative(work.folder, here)}")
    if options.dane and options.dane.resolve() != (work.course.data or here).resolve():
        words.append(f"--dane={_relative(options.dane, here)}")
    if is_hidden(test):
        words.append(f"--ziarno={options.ziarno}")
    return " ".join(["pytest", *(word if _is_plain(word) else f'"{word}"' for word in words)])


def _is_plain(word: str) -> bool:
    return all(character.isalnum() or character in "-_=/." for character in word)


def _relative(path: Path, here: Path) -> str:
    path = path.resolve()
    is_near = path.is_relative_to(here.parent)
    return Path(os.path.relpath(path, here)).as_posix() if is_near else path.as_posix()


def is_hidden(test: pytest.Item) -> bool:
    return test.path.parent.name == "ukryte"


def what_is_special(test: Any) -> str:
    """For a hidden test: its own docstring, or else those of the hidden fixtures that feed it."""
    if not is_hidden(test):
        return ""
    if test.function.__module__ == test.module.__name__ and test.function.__doc__:
        return _one_line(test.function)
    plugins = test.config.pluginmanager.get_plugins()
    conftests = [each for each in plugins if getattr(each, "__file__", None) == str(test.path.with_name("conftest.py"))]
    fixtures = [getattr(home, name, None) for name in test.fixturenames for home in [test.module, *conftests]]
    hidden = [each for each in fixtures if each and "jawne" not in getattr(each, "__module__", "jawne")]
    return " ".join(filter(None, map(_one_line, hidden))) or "To samo zdanie opisu, ale na innych danych."


def _one_line(documented: Any) -> str:
    return " ".join((inspect.unwrap(documented).__doc__ or "").split())
