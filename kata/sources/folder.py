"""The files of a student's folder that are worth a look: nothing hidden, no cache and no virtual environment."""

import os
from collections.abc import Iterator
from pathlib import Path


def files_in(place: Path, follow_links: bool = False) -> Iterator[Path]:
    if place.is_file():
        yield place
    for parent, folders, names in os.walk(place, followlinks=follow_links):
        if "pyvenv.cfg" in names:
            folders.clear()
            if Path(parent) != place:
                continue
        folders[:] = [name for name in folders if not name.startswith(".") and name != "__pycache__"]
        yield from (Path(parent, name) for name in names if not name.startswith("."))
