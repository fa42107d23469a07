"""The walls around a submission on Linux: no network, and no files but the system's, Python's and its own."""

import os
import shutil
import site
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from kata.common.text import shorten

_SYSTEM = ["/usr", "/bin", "/lib", "/lib64", "/etc/ld.so.cache", "/etc/fonts", "/etc/alternatives", "/etc/localtime"]
_OPTIONS = ["--unshare-all", "--die-with-parent", "--cap-drop", "ALL", "--proc", "/proc", "--dev", "/dev"]
_NO_NAMESPACES = (
    "System nie pozwala na przestrzenie nazw użytkownika. W Ubuntu 24.04 blokuje je AppArmor: dodaj profil dla bwrap "
    "(opis w docs/grading.md) albo na czas oceny wykonaj: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0"
)


class NoSandbox(Exception):
    """Why there is none, and the remedy, in Polish."""


@dataclass(frozen=True)
class Walls:
    secret: Sequence[Path]  # folders that must stay out of sight, even inside a visible one
    can_size: bool = True  # --size needs bubblewrap 0.7, and is refused in setuid mode

    def around(self, root: Path, home: Path) -> list[str]:
        """The grader is read-only, but in a folder that takes a stray file."""
        command = [*self.command(), *self._scratch(root), "--dir", str(home)]
        for path in root.iterdir():
            is_ours = path.name in ("kata", "tests") or path.is_file()
            command += ["--ro-bind" if is_ours else "--bind", str(path), str(path)]
        return [*command, "--chdir", str(root)]

    def command(self) -> list[str]:
        visible = _visible_folders()
        mounts = {path: ["--ro-bind-try", str(path), str(path)] for path in visible}
        for path in (path.resolve() for path in self.secret):
            if any(folder in path.parents for folder in visible) and path.exists():  # such as a course in /usr/src
                mounts[path] = ["--tmpfs", str(path)] if path.is_dir() else ["--ro-bind", os.devnull, str(path)]
        options = [*_OPTIONS, *self._scratch("/tmp"), *self._scratch("/dev/shm")]
        return [shutil.which("bwrap") or "bwrap", *options, *(part for path in sorted(mounts) for part in mounts[path])]

    def _scratch(self, path: Path | str) -> list[str]:
        return ["--size", "200000000", "--tmpfs", str(path)] if self.can_size else ["--tmpfs", str(path)]


def working_walls(secret: Sequence[Path]) -> Walls:
    """A container or a distribution's policy may forbid bubblewrap even where it is installed."""
    if not shutil.which("bwrap"):
        remedy = "Zainstaluj go: sudo apt install bubblewrap" if sys.platform == "linux" else "Działa tylko w Linuksie."
        raise NoSandbox(f"Nie ma programu bubblewrap. {remedy}")
    for walls in (Walls(secret), Walls(secret, can_size=False)):
        command = [*walls.command(), sys.executable, "-c", "import pytest"]
        probe = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
        if probe.returncode == 0:
            return walls
    reason = shorten(probe.stderr.strip().rpartition("\n")[2], 300)
    is_forbidden = any(words in reason.lower() for words in ("permission", "not permitted", "namespace"))
    raise NoSandbox(f"bubblewrap zgłasza: „{reason}”. {_NO_NAMESPACES if is_forbidden else ''}".strip())


def _visible_folders() -> set[Path]:
    interpreter = Path(sys.executable)
    prefixes = {Path(sys.prefix), Path(sys.base_prefix), interpreter.resolve().parents[1]}
    if interpreter.is_symlink():
        prefixes.add((interpreter.parent / interpreter.readlink()).parents[1])
    python = [prefix / part for prefix in prefixes for part in ("bin", "lib", "lib64", "pyvenv.cfg")]
    return {*map(Path, [*_SYSTEM, *site.getsitepackages(), site.getusersitepackages()]), *python}
