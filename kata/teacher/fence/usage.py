"""What a step's processes use, as the keeper sees it from outside."""

import os
import resource
import subprocess
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from kata.teacher.confinement.places import SCRATCH_BYTES

_BLOCK_BYTES = 512
_UNMEASURED_BYTES = SCRATCH_BYTES // 10  # a library may keep one or two such files of its own


class Use(NamedTuple):
    threads: int
    memory: int


def processes_in(group: int) -> list[Path]:
    """Their folders in /proc."""
    return [path for path in Path("/proc").iterdir() if path.name.isdigit() and _is_in(group, int(path.name))]


def _is_in(group: int, pid: int) -> bool:
    try:
        return os.getpgid(pid) == group
    except OSError:
        return False


def use_of(process: Path) -> Use:
    try:
        fields = (process / "stat").read_bytes().rpartition(b")")[2].split()
    except OSError:  # it has just ended
        return Use(0, 0)
    return Use(threads=int(fields[17]), memory=int(fields[21]) * resource.getpagesize())


def file_sizes(scratch: Path, processes: list[Path]) -> list[int]:
    named = [_BLOCK_BYTES * int(blocks) for blocks in find(scratch, "-printf", "%b\n").split()]
    return [*named, *_deleted_but_held(scratch, processes).values()]


def _deleted_but_held(scratch: Path, processes: list[Path]) -> dict[int, int]:
    """Sizes by inode. Only root could measure a file that is mapped and no longer open."""
    mapped, opened = {}, {}
    for process in processes:
        with suppress(OSError):
            for line in (process / "maps").read_bytes().splitlines():
                if line.endswith(b"(deleted)") and bytes(scratch) in line:
                    mapped[int(line.split()[4])] = _UNMEASURED_BYTES
            for descriptor in process.glob("task/*/fd/*"):
                with suppress(OSError):
                    if not (status := descriptor.stat()).st_nlink:
                        opened[status.st_ino] = _BLOCK_BYTES * status.st_blocks
    return mapped | opened


def find(folder: Path, *action: str) -> bytes:
    """Python's own walks give up on a very deep tree."""
    return subprocess.run(["find", folder, "-xdev", "-mindepth", "1", *action], capture_output=True, check=False).stdout
