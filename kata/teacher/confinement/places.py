"""What confined code may read, and how much it may use."""

import site
import sys
from collections.abc import Iterable
from pathlib import Path

SCRATCH_BYTES = 200_000_000

_SYSTEM = ["/usr", "/bin", "/lib", "/lib64", "/etc/ld.so.cache", "/etc/fonts", "/etc/alternatives", "/etc/localtime"]


def visible() -> set[Path]:
    """The system and Python."""
    python = [prefix / part for prefix in _prefixes() for part in ("bin", "lib", "lib64", "pyvenv.cfg")]
    paths = {*map(Path, [*_SYSTEM, *site.getsitepackages(), site.getusersitepackages()]), *python}
    return {path for path in paths if path.exists()}


def secrets(given: Iterable[Path]) -> tuple[str, ...]:
    """With every installed kata that would be visible, since its wheel holds the hidden tests."""
    prefixes = [*_prefixes(), Path("/usr"), Path("/usr/local"), Path(site.getuserbase())]
    installed = [path for prefix in prefixes for path in prefix.glob("lib*/python*/*-packages/kata")]
    return tuple(sorted({str(path.resolve()) for path in [*given, *installed] if path.exists()}))


def _prefixes() -> set[Path]:
    interpreter = Path(sys.executable)
    prefixes = {Path(sys.prefix), Path(sys.base_prefix), interpreter.resolve().parents[1]}
    if interpreter.is_symlink():
        prefixes.add((interpreter.parent / interpreter.readlink()).parents[1])
    return prefixes


def at_home(folder: Path) -> dict[str, str]:
    """The variables by which programs find where to keep their own files."""
    return dict.fromkeys(["HOME", "USERPROFILE", "TMPDIR", "TEMP", "MPLCONFIGDIR"], str(folder))
