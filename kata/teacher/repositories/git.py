"""Runs git so that it never asks for anything, never hangs, and never fills the disk."""

import os
import re
import subprocess
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path

from kata.common.addresses import without_credentials
from kata.common.text import shorten
from kata.runner.lifeline import Lifeline
from kata.teacher.versions.store import MOST_MB

STALL_SECONDS = 30
STOP = threading.Event()  # set after Ctrl-C, which does not reach a process that has no terminal

_LONGEST_SECONDS = 600
_ENVIRONMENT = {
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_ASKPASS": "",
    "SSH_ASKPASS_REQUIRE": "never",
    "GCM_INTERACTIVE": "never",
    "GIT_ALLOW_PROTOCOL": "file:git:http:https:ssh",  # others run a command that the address names
    "LC_ALL": "C",
}
_OF_ANOTHER_REPOSITORY = re.compile(r"GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|NAMESPACE)")
_SETTINGS = [f"core.hooksPath={os.devnull}", "core.fsmonitor=false", "maintenance.auto=false", "gc.auto=0"]
_REMEDIES = {
    r"workflow.*(scope|permission)": "Token nie może zmieniać plików workflow. Uruchom gh auth refresh -s workflow.",
    r"could not read (Username|Password)|Authentication failed|Permission denied \(": (
        "Serwer wymaga zalogowania. Zaloguj git, na przykład poleceniem gh auth setup-git, i sprawdź adres."
    ),
    r"Host key verification": "Klucz serwera jest nieznany. Połącz się z nim raz poleceniem ssh i potwierdź klucz.",
    r"(?i)not found|does not (exist|appear to be)|could not be found": (
        "Nie ma takiego repozytorium albo nie masz do niego dostępu. Sprawdź login i adres."
    ),
    r"error: 403|denied to": "Brakuje uprawnień do tego repozytorium. Poproś o dostęp albo zmień token.",
    r"fetch first|non-fast-forward": "Ktoś właśnie coś tam wysłał. Powtórz polecenie.",
    r"remote rejected": "Serwer odrzucił zmianę. Sprawdź, czy gałąź nie jest chroniona.",
    r"Could not resolve|Failed to connect|Connection (refused|timed out)": "Brak połączenia. Sprawdź sieć i adres.",
}


class Trouble(Exception):
    """With one repository, so it stops no other. The message is in Polish, and gives the remedy."""


def too_large() -> Trouble:
    return Trouble(f"Repozytorium jest za duże (limit: {MOST_MB} MB). Poproś o nowe albo o zip z katalogiem zadania.")


def git(*arguments: str | Path, into: Path | None = None, given: str = "") -> str:
    """`into` is the folder that it downloads to. While that grows, git is not hanging."""
    command = ["git", *(part for setting in _SETTINGS for part in ("-c", setting)), *arguments]
    environment = {name: value for name, value in os.environ.items() if not _OF_ANOTHER_REPOSITORY.fullmatch(name)}
    # Files and not pipes: a helper that git leaves running would hold a pipe open.
    with tempfile.TemporaryFile() as source, tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as errors:
        source.write(given.encode(errors="surrogateescape"))
        source.seek(0)
        with subprocess.Popen(
            command, stdin=source, stdout=out, stderr=errors, env=environment | _ENVIRONMENT, start_new_session=True
        ) as process:
            try:
                _watch(process, into)
            except BaseException:
                Lifeline(process.pid).cut()
                raise
        for file in (out, errors):
            file.seek(0)
        if process.returncode:
            raise _explained(errors.read(100_000).decode(errors="replace"))
        return out.read().decode(errors="surrogateescape")


def _watch(process: subprocess.Popen[bytes], folder: Path | None) -> None:
    start = changed = time.monotonic()
    size = 0
    while True:
        with suppress(subprocess.TimeoutExpired):
            process.wait(0.3)
            return
        if size != (size := size_of(folder) if folder else 0):
            changed = time.monotonic()
        if size > MOST_MB * 10**6:
            raise too_large()
        if STOP.is_set() or time.monotonic() > min(changed + STALL_SECONDS, start + _LONGEST_SECONDS):
            raise Trouble("Serwer za długo nie odpowiada. Sprawdź sieć i adres, a potem powtórz polecenie.")


def size_of(folder: Path) -> int:
    size = 0
    for path in folder.rglob("*"):
        with suppress(OSError):  # git renames its files meanwhile
            size += path.lstat().st_size
    return size


def _explained(errors: str) -> Trouble:
    remedy = next((remedy for sign, remedy in _REMEDIES.items() if re.search(sign, errors)), "Git zgłasza błąd.")
    said = " ".join(line for line in without_credentials(errors).splitlines() if not line.startswith("hint:"))
    return Trouble(f"{remedy} (git: {shorten(' '.join(said.split()), 200)})")
