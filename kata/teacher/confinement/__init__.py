"""The walls around a student's code on Linux. It needs only the standard library, and the system's libseccomp.

bubblewrap or Landlock decides which files the code sees. Under both, a filter decides what else it may ask the kernel.
"""

import json
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path

from kata.teacher.confinement import bubblewrap, landlock
from kata.teacher.confinement.system_calls import Filter

BUBBLEWRAP, LANDLOCK, NONE = "bubblewrap", "landlock", "brak"  # the score's `piaskownica`


@dataclass(frozen=True)
class Confinement:
    name: str = NONE
    secret: tuple[str, ...] = ()  # what must stay out of sight, even inside a visible folder
    can_size: bool = True  # bubblewrap's --size needs 0.7, and is refused in setuid mode

    def around(self, root: Path, scratch: Path) -> tuple[list[str], Path]:
        """The start of a command that may read `root`, and the only folder that it may write: this one, or its own."""
        if self.name != BUBBLEWRAP:
            return [], scratch
        return bubblewrap.command(root, self._hidden(), self.can_size), bubblewrap.SCRATCH

    def lock(self, root: Path, scratch: Path) -> Callable[[], None]:
        """Inside that command: a function that shuts its caller in for good. What it can, it prepares once."""
        if self.name == NONE:
            return lambda: None
        calls = Filter()
        readable = landlock.readable(root, self._hidden()) if self.name == LANDLOCK else None

        def shut_in() -> None:
            if readable:
                landlock.restrict(readable, scratch)
            calls.load()

        return shut_in

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, text: str) -> "Confinement":
        return cls(**json.loads(text))

    def _hidden(self) -> list[Path]:
        return [Path(path) for path in self.secret]
