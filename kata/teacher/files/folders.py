"""A folder's files, held in memory."""

import hashlib
from collections.abc import Mapping
from pathlib import Path
from typing import TypeVar

Files = dict[str, bytes]  # by relative path, with forward slashes
Content = TypeVar("Content")


def read_files(folder: Path, *patterns: str) -> Files:
    paths = [path for pattern in patterns for path in sorted(folder.glob(pattern))]
    wanted = [path for path in paths if path.is_file() and not _is_clutter(path)]
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in wanted}


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def is_free(folder: Path) -> bool:
    """New, empty, or a clone of an empty repository."""
    return not folder.exists() or (folder.is_dir() and all(each.name == ".git" for each in folder.iterdir()))


def code_among(files: Mapping[str, Content]) -> dict[str, Content]:
    return {name: content for name, content in files.items() if name.endswith(".py")}


def digest(files: Mapping[str, bytes]) -> str:
    return hashlib.sha256(repr(sorted(files.items())).encode()).hexdigest()


def _is_clutter(path: Path) -> bool:
    return "__pycache__" in path.parts or path.name == ".DS_Store"
