"""Landlock: the kernel's own limit on the files that a process may open. It needs no program or privilege."""

import ctypes
import os
import struct
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from kata.teacher.confinement.places import visible
from kata.teacher.confinement.system_calls import prctl

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_ASK_VERSION, _PATH_BENEATH, _NO_NEW_PRIVILEGES = 1, 1, 38
_EXECUTE, _WRITE, _READ, _LIST, _TRUNCATE = 1, 2, 4, 8, 1 << 14
_RIGHTS_OF_VERSION = {1: 13, 2: 14, 3: 15}  # each is a bit. The filter of system calls stands in for all later ones.

_DEVICES = ("/dev/null", "/dev/zero", "/dev/random", "/dev/urandom")
_PROCESSORS = ("/proc/cpuinfo", "/proc/meminfo", "/sys/devices/system/cpu", "/sys/fs/cgroup")  # joblib counts them

Rights = Mapping[Path, int]


def readable(root: Path, secret: Sequence[Path]) -> Rights:
    folders = [path.resolve() for path in [*visible(), root, *map(Path, _PROCESSORS)] if path.exists()]
    rights = dict(rule for folder in folders for rule in _without(secret, folder))
    return rights | {Path(device): _READ | _WRITE | _TRUNCATE for device in _DEVICES}


def _without(secret: Sequence[Path], path: Path) -> Iterator[tuple[Path, int]]:
    """A rule cannot leave a part out, so a folder with a secret is allowed entry by entry."""
    if not any(path in each.parents for each in secret):
        yield path, _READ | _EXECUTE | (_LIST if path.is_dir() else 0)
        return
    yield path, _LIST
    for entry in path.iterdir():
        if entry not in secret and not entry.is_symlink():
            yield from _without(secret, entry)


def restrict(rights: Rights, scratch: Path) -> None:
    """Raises OSError where the kernel has no Landlock."""
    version = _call(_CREATE_RULESET, None, 0, _ASK_VERSION)
    every_right = 2 ** _RIGHTS_OF_VERSION[min(version, 3)] - 1
    ruleset = _call(_CREATE_RULESET, struct.pack("Q", every_right), 8, 0)
    for path, allowed in {**rights, Path("/proc/self"): _READ | _LIST, scratch: every_right}.items():
        opened = os.open(path, os.O_PATH)
        _call(_ADD_RULE, ruleset, _PATH_BENEATH, struct.pack("=Qi", allowed & every_right, opened), 0)
        os.close(opened)
    prctl(_NO_NEW_PRIVILEGES, 1)
    _call(_RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)


def _call(*arguments: int | bytes | None) -> int:
    given = [ctypes.c_long(each) if isinstance(each, int) else each for each in arguments]
    result = ctypes.CDLL(None, use_errno=True).syscall(*given)
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return int(result)
