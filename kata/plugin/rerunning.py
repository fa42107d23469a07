"""Lets a diagnosis run a step's tests again, outside pytest's own loop."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import pytest

from kata.calling.trials import NoAnswer
from kata.checks import Funkcja
from kata.plugin.repeating import is_hidden
from kata.plugin.selection import step_of

REQUEST = pytest.StashKey[pytest.FixtureRequest]()


@dataclass(frozen=True)
class Rerun:
    test: Any
    request: pytest.FixtureRequest  # the failed test's, whose fixtures are still set up

    @property
    def name(self) -> str:
        return self.test.name

    @property
    def special_case(self) -> str:
        marker = self.test.get_closest_marker("przypadek")
        return marker.args[0] if marker else ""

    @property
    def is_hidden(self) -> bool:
        return is_hidden(self.test)

    def prepared(self, function: Funkcja | None) -> Callable[[], None]:
        given, arguments = self.test.callspec.params, {}
        for name, parameter in inspect.signature(self.test.obj).parameters.items():
            if name == step_of(self.test).name:
                arguments[name] = function or given[name]
            elif name == "los":
                arguments[name] = self.request.getfixturevalue("losuj")(self.test.name)
            elif name in given and not hasattr(self.test.module, name):  # the latter is a fixture with parameters
                arguments[name] = given[name]
            elif parameter.default is parameter.empty:
                try:
                    arguments[name] = self.request.getfixturevalue(name)
                except pytest.fail.Exception as error:
                    raise NoAnswer from error
        return partial(self.test.obj, **arguments)
