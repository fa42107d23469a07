"""What has been saved in a folder. It is polled by path: a system's watch is lost when the folder is replaced."""

import os
import time
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

from kata.sources.folder import files_in

_POLL_SECONDS = 0.02
_SETTLING_SECONDS = 0.01
_SETTLING_POLLS = 20

Stamps = dict[Path, tuple[int, ...]]


class Changes:
    """A module is named as it is imported from the folder, so a subpackage is one module with all its files."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._stamps = self._read_stamps()

    def wait(self) -> None:
        time.sleep(_POLL_SECONDS)

    def saved(self) -> set[Path]:
        """The files written, added or removed since the last call."""
        before, self._stamps = self._stamps, self._read_stamps()
        if self._stamps == before:
            return set()
        self._settle()
        return {path for path in before | self._stamps if before.get(path) != self._stamps.get(path)}

    def modules(self, paths: set[Path]) -> set[str]:
        return {self._module(path) for path in paths if path.suffix == ".py"}

    def sources(self) -> dict[str, bytes]:
        sources: dict[str, bytes] = defaultdict(bytes)
        for path in sorted(path for path in self._stamps if path.suffix == ".py"):
            with suppress(OSError):  # an editor is just replacing it
                sources[self._module(path)] += os.fsencode(path.name) + b"\0" + path.read_bytes()
        return dict(sources)

    def _module(self, path: Path) -> str:
        return path.relative_to(self._folder).parts[0].removesuffix(".py")

    def _settle(self) -> None:
        """A save or a copy is several writes, and only the last is worth a run."""
        for _ in range(_SETTLING_POLLS):
            time.sleep(_SETTLING_SECONDS)
            before, self._stamps = self._stamps, self._read_stamps()
            if self._stamps == before:
                return

    def _read_stamps(self) -> Stamps:
        stamps: Stamps = {}
        for path in (path for path in files_in(self._folder) if path.suffix in (".py", ".md")):
            with suppress(OSError):
                status = path.stat()
                stamps[path] = (status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino)
        return stamps
