"""Replaces a file at once or not at all, so that a kill or a full disk never leaves half of one."""

import os
import uuid
from contextlib import suppress
from pathlib import Path

from kata.common.errors import Fault


def locked(path: Path) -> Fault:
    message = f"Nie można zapisać pliku {path}. Jeśli jest otwarty w Excelu albo innym programie, zamknij go"
    return Fault(f"{message} i spróbuj ponownie. Dotychczasowe wyniki są zachowane.")


def replace_file(path: Path, content: bytes | str, drafts: Path | None = None) -> None:
    """A kill can leave a draft: in the folder `drafts`, or else beside the file."""
    data = content.encode() if isinstance(content, str) else content
    with suppress(OSError):
        if path.read_bytes() == data:
            return
    draft = (drafts or path.parent) / f".{uuid.uuid4().hex}.tmp"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except PermissionError as error:
        raise locked(path) from error
    finally:
        with suppress(OSError):
            draft.unlink(missing_ok=True)


def remove_if_empty(path: Path) -> None:
    """With the folders above it that this leaves empty."""
    with suppress(OSError):
        os.removedirs(path)
