"""The judge's listener in the runner's child. It writes events to the parent, as lines of JSON."""

import json
from collections.abc import Sequence
from typing import IO, Any

import pytest

from kata.calling.conditions import exit_now
from kata.course import Step
from kata.plugin.selection import SELECTION
from kata.plugin.venue import Venue
from kata.verdict.score import Result

RELAY = pytest.StashKey["Relay"]()


class Relay:
    """Given to `pytest.main` as a plugin, it has these steps run in this order, and passes each result on at once."""

    def __init__(self, channel: IO[bytes], steps: Sequence[Step], venue: Venue) -> None:
        self._channel, self.steps, self.venue = channel, steps, venue

    def send(self, **event: Any) -> None:
        self._channel.write(json.dumps(event).encode() + b"\n")
        self._channel.flush()

    def checked(self, result: Result) -> Result:
        """The parent asks for a second opinion by itself."""
        return result

    def judged(self, result: Result, patience: float) -> None:
        self.send(**result.to_json(), provisional=patience)

    def decided(self, result: Result, test: pytest.Item) -> None:
        self.send(**result.to_json())

    def give_up(self) -> None:
        exit_now(pytest.ExitCode.TESTS_FAILED)

    @pytest.hookimpl(tryfirst=True)
    def pytest_configure(self, config: pytest.Config) -> None:
        config.stash[RELAY] = self

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> None:
        if session.testsfailed:  # a test file did not load, and pytest says why
            return
        if untested := [step.name for step in self.steps if step not in session.config.stash[SELECTION].steps]:
            pytest.exit(f"Brakuje testów kroków: {', '.join(untested)}.")
        self.send(ready=True)
