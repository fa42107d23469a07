"""Shuts itself in as a step's process would, and then tries each wall. It exits 0 if they all hold."""

import os
import socket
import sys
from importlib.util import find_spec
from pathlib import Path

from kata.teacher.confinement import Confinement


def main(confinement: Confinement, scratch: Path, outside: Path) -> str | None:
    confinement.lock(Path.cwd(), scratch)()
    (scratch / "notatka").write_bytes(Path(__file__).read_bytes())
    if not find_spec("pytest"):
        return "nie widać w niej bibliotek Pythona"
    forbidden = {
        "odczyt cudzych plików": outside.read_bytes,
        "zapis poza katalogiem roboczym": lambda: Path("notatka").write_bytes(b""),
        "sieć": socket.socket,
        "sygnały": lambda: os.kill(os.getppid(), 0),
    }
    for name, attempt in forbidden.items():
        try:
            attempt()
        except OSError:
            continue
        return f"przepuszcza {name}"
    return None


if __name__ == "__main__":
    sys.exit(main(Confinement.from_json(sys.argv[1]), Path(sys.argv[2]), Path(sys.argv[3])))
