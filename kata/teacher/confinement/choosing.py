"""Finds the first confinement that works here. A container or a system's policy may forbid one that is installed."""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

from kata.common.text import shorten
from kata.course import ENGINE, BadInput
from kata.teacher.confinement import BUBBLEWRAP, LANDLOCK, Confinement
from kata.teacher.confinement.places import secrets
from kata.teacher.files.folders import read_files, write_files

_PROBES_FILES = ("kata/__init__.py", "kata/teacher/__init__.py", "kata/teacher/confinement/*.py")
_REFUSAL = """\
Nie ma działającej piaskownicy, więc nie uruchomiono żadnej pracy: kod studentów miałby dostęp do Twoich plików i sieci.
{reasons}
Co możesz zrobić (opis w docs/grading.md):
  - w Linuksie zainstaluj bubblewrap: sudo apt install bubblewrap;
  - w Windows uruchom to polecenie w WSL2;
  - w dowolnym systemie otwórz to repozytorium w kontenerze (dev container), na przykład w VS Code;
  - na maszynie, na której nie masz nic cennego, dodaj opcję --bez-piaskownicy."""


class NoConfinement(BadInput):
    pass


def working_confinement(secret: Iterable[Path]) -> Confinement:
    if sys.platform != "linux":
        raise NoConfinement(_REFUSAL.format(reasons="  Piaskownica działa tylko w Linuksie."))
    hidden = secrets([*secret, ENGINE, Path.home(), Path(tempfile.gettempdir())])
    candidates = [Confinement(BUBBLEWRAP, hidden, can_size) for can_size in (True, False) if shutil.which("bwrap")]
    reasons = {BUBBLEWRAP: "nie jest zainstalowany"}
    for confinement in [*candidates, Confinement(LANDLOCK, hidden)]:
        reasons[confinement.name] = why_not(confinement)
        if not reasons[confinement.name]:
            return confinement
    raise NoConfinement(_REFUSAL.format(reasons="\n".join(f"  {name}: {why}" for name, why in reasons.items())))


def best_confinement(secret: Iterable[Path]) -> Confinement:
    """None at all, if none works."""
    try:
        return working_confinement(secret)
    except NoConfinement:
        return Confinement()


def why_not(confinement: Confinement) -> str:
    with tempfile.TemporaryDirectory(prefix="kata-") as temporary:
        root, scratch, outside = (Path(temporary).resolve() / name for name in ("silnik", "brudnopis", "cudzy"))
        write_files(root, read_files(ENGINE.parent, *_PROBES_FILES))
        scratch.mkdir()
        outside.touch()
        wrapper, scratch = confinement.around(root, scratch)
        probe = [sys.executable, "-m", "kata.teacher.confinement.probe", confinement.to_json()]
        command = [*wrapper, *probe, str(scratch), str(outside)]
        done = subprocess.run(command, cwd=root, capture_output=True, errors="replace", check=False)
    last_line = done.stderr.strip().rpartition("\n")[2]
    return shorten(last_line or f"kod wyjścia {done.returncode}", 300) if done.returncode else ""
