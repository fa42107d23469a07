"""bubblewrap: namespaces with no network and no other process, in which only `/tmp` can be written."""

import os
import shutil
from collections.abc import Sequence
from pathlib import Path

from kata.teacher.confinement.places import SCRATCH_BYTES, visible

SCRATCH = Path("/tmp")

_OPTIONS = ["--unshare-all", "--die-with-parent", "--cap-drop", "ALL", "--proc", "/proc", "--dev", "/dev"]


def command(root: Path, secret: Sequence[Path], can_size: bool) -> list[str]:
    folders = visible()
    # A folder may be mounted under two names, such as lib and lib64.
    masked = [
        folder / path.relative_to(folder.resolve())
        for folder in folders
        for path in secret
        if folder.resolve() in path.parents
    ]
    mounts = {path: ["--tmpfs", path] if path.is_dir() else ["--ro-bind", os.devnull, path] for path in masked}
    mounts |= {path: ["--ro-bind", path, path] for path in [*folders, root]}
    sealed = [*filter(Path.is_dir, masked), "/proc", "/dev", "/"]
    options = [
        *_OPTIONS,
        *(["--size", SCRATCH_BYTES] if can_size else []),
        *("--tmpfs", SCRATCH),
        *(part for path in sorted(mounts) for part in mounts[path]),
        *(part for path in sealed for part in ("--remount-ro", path)),
        *("--chdir", root),
    ]
    return [shutil.which("bwrap") or "bwrap", *map(str, options)]
