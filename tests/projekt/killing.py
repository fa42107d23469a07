"""Stops a command at its n-th write. After that no write succeeds, so not even its clean-up changes the disk."""

import sqlite3
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch


class Killed(BaseException):
    pass


@contextmanager
def killed_at(number):
    """Yields an object whose `happened` tells afterwards whether the command got that far."""
    kill = SimpleNamespace(writes=0, happened=False)

    def write():
        kill.writes += 1
        if kill.writes >= number:
            kill.happened = True
            raise Killed

    def counted(method):
        def wrapper(path, *arguments, **options):
            if path.parent.name != ".kata" or (path.suffix != ".txt" and path.exists()):  # not a lock's note
                write()
            return method(path, *arguments, **options)

        return wrapper

    class Connection(sqlite3.Connection):
        def executemany(self, *arguments):
            write()
            return super().executemany(*arguments)

    with ExitStack() as stack, suppress(Killed):
        stack.enter_context(patch("sqlite3.connect", partial(sqlite3.connect, factory=Connection)))
        for name in ("replace", "unlink"):
            stack.enter_context(patch.object(Path, name, counted(getattr(Path, name))))
        yield kill
