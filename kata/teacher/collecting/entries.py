"""The files in a folder or an archive, within the limits. Nothing is unpacked to the disk."""

import gzip
import io
import re
import stat
import struct
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, Any

from kata.common.text import shorten
from kata.teacher.collecting.remarks import Remark, flag

MAX_ARCHIVES_MB = 200  # all the archives of one submission, unpacked
A_LINK = "to dowiązanie albo plik specjalny"
UNREADABLE = (
    OSError,
    zipfile.BadZipFile,
    tarfile.TarError,
    zlib.error,
    RuntimeError,
    EOFError,
    ValueError,
    struct.error,
)

_DEEPEST_ARCHIVE, _DEEPEST_FOLDER, _MOST_MEMBERS = 3, 20, 100_000
_SKIPPED_PER_KEPT = 5  # a tar must be read through, so even what it skips has a bound
_ARCHIVE = re.compile(r"\.(zip|tar|tar\.gz|tgz|7z|rar|tar\.bz2|tar\.xz)$", re.IGNORECASE)
_OF_AN_ENVIRONMENT = ("bin", "etc", "include", "lib", "lib64", "share", "Include", "Lib", "Scripts")
# Too large to look into, and nobody's writing.
_NEVER_LISTED = re.compile(
    r"(^|/)(\._[^/]*|\.(git|DS_Store|Trash[^/]*|\w+_cache)|__MACOSX|site-packages|node_modules|[^/]*\.pyc"
    rf"|\.?v?env/({'|'.join(_OF_AN_ENVIRONMENT)}))(/|$)"
)
_LITTER = re.compile(r"\.(github|venv|idea|vscode|devcontainer|history|ipynb_checkpoints)|__pycache__|.*\.egg-info")
_REMEDY = "Poproś o zwykły zip albo rozpakuj pliki do katalogu poprawki"
_UTF8_NAMES, _ENCRYPTED, _UNICODE_PATH = 0x800, 0x1, b"\x75\x70"


@dataclass(frozen=True)
class Entry:
    parts: tuple[str, ...]
    size: int = 0
    open: Callable[[], IO[bytes]] | None = None  # None for a folder, or for what must not be opened
    problem: str = ""

    @property
    def name(self) -> str:
        return self.parts[-1] if self.parts else ""

    @property
    def path(self) -> str:
        return shorten("/".join(self.parts), 100)

    @property
    def is_archive(self) -> bool:
        return bool(self.open and _ARCHIVE.search(self.name)) and not self.is_litter

    @property
    def is_litter(self) -> bool:
        """What a tool has left. It is never graded, though it may hold the only copy of somebody's work."""
        return any(map(_LITTER.fullmatch, self.parts))

    def refusal(self, problem: str) -> Remark:
        return flag(f"Pominięto {self.path or 'pracę'}: {problem}.")

    def read(self, megabytes: int) -> bytes:
        if self.size > megabytes * 10**6 or not self.open:
            raise ValueError(f"plik ma ponad {megabytes} MB")
        with self.open() as file:
            return file.read(self.size + 1)


def is_listed(path: str) -> bool:
    return not _NEVER_LISTED.search(path)


def without_suffix(name: str) -> str:
    return _ARCHIVE.sub("", name) if _ARCHIVE.search(name) else re.sub(r"(?<=.)(\.py|\.ipynb)?\.[^.]*$", "", name)


def folder_entries(path: Path, parts: tuple[str, ...] = ()) -> Iterator[Entry]:
    try:
        status = path.lstat()
        if stat.S_ISREG(status.st_mode):
            yield Entry(parts, status.st_size, lambda: path.open("rb"))
        elif not stat.S_ISDIR(status.st_mode):
            yield Entry(parts, problem=A_LINK)
        elif len(parts) >= _DEEPEST_FOLDER:
            yield Entry(parts, problem="za dużo katalogów jeden w drugim")
        else:
            yield Entry(parts)
            for name in sorted(child.name for child in path.iterdir()):
                if is_listed("/".join((*parts, name))):
                    yield from folder_entries(path / name, (*parts, name))
    except OSError as error:
        yield Entry(parts, problem=str(error.strerror))


def archive_entries(name: str, file: IO[bytes], most_bytes: int) -> list[Entry]:
    """Raises one of UNREADABLE. The file must stay open for as long as the entries are used."""
    if name.lower().endswith((".tar", ".tar.gz", ".tgz")):
        return list(_tar_entries(file, most_bytes))
    if _ARCHIVE.search(name) and not name.lower().endswith(".zip"):
        raise ValueError("rozpakowywane są tylko archiwa zip, tar i tar.gz")
    archive = zipfile.ZipFile(file)
    if any(info.flag_bits & _ENCRYPTED for info in archive.infolist()):
        raise ValueError("jest chronione hasłem")
    entries = list(_zip_entries(archive))
    _check_size(sum(entry.size for entry in entries), most_bytes)
    return entries


def with_archives(entries: Iterable[Entry]) -> list[Entry]:
    """One submission's entries, with each archive replaced by what it holds. An empty one stays."""
    found, bytes_left = [], MAX_ARCHIVES_MB * 10**6
    waiting = [(entry, 1) for entry in entries]
    for entry, depth in waiting:
        if not entry.is_archive:
            found.append(entry)
            continue
        try:
            if depth > _DEEPEST_ARCHIVE:
                raise ValueError("za dużo archiwów jedno w drugim")
            inner = archive_entries(entry.name, io.BytesIO(entry.read(MAX_ARCHIVES_MB)), bytes_left)
        except UNREADABLE as error:
            found.append(Entry(entry.parts, problem=f"nie można użyć archiwum ({error}). {_REMEDY}"))
            continue
        found += [] if any(each.open or each.problem for each in inner) else [entry]
        bytes_left -= sum(each.size for each in inner)
        waiting += [(Entry((*entry.parts, *e.parts), e.size, e.open, e.problem), depth + 1) for e in inner]
    return found


def without_environments(entries: list[Entry]) -> list[Entry]:
    """A virtual environment of any name is told by its `pyvenv.cfg`. What else lies beside that file stays."""
    homes = {entry.parts[:-1] for entry in entries if entry.name == "pyvenv.cfg"}
    folders = {(*home, name) for home in homes for name in _OF_AN_ENVIRONMENT}
    depths = set(map(len, folders))
    return [entry for entry in entries if folders.isdisjoint(entry.parts[:depth] for depth in depths)]


def _check_size(size: int, most_bytes: int) -> None:
    if size > most_bytes:
        raise ValueError(f"po rozpakowaniu ma ponad {max(MAX_ARCHIVES_MB, most_bytes // 10**6)} MB")


def _member(name: str, is_link: bool) -> Entry | None:
    parts = tuple(part for part in re.split(r"[/\\]", name) if part not in ("", "."))
    if not is_listed("/".join(parts)):
        return None
    escapes = ".." in parts or name.startswith(("/", "\\")) or is_link
    return Entry(parts, problem="to dowiązanie albo ścieżka, która wychodzi poza pracę" if escapes else "")


def _zip_entries(archive: zipfile.ZipFile) -> Iterator[Entry]:
    for info in archive.infolist():
        if not (member := _member(_zip_name(info), stat.S_ISLNK(info.external_attr >> 16))):
            continue
        if member.problem or info.filename.endswith(("/", "\\")):
            yield member
        elif info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # others unpack without a bound
            yield Entry(member.parts, problem=f"nietypowa metoda kompresji. {_REMEDY}")
        else:
            yield Entry(member.parts, info.file_size, partial(archive.open, info))


def _zip_name(info: zipfile.ZipInfo) -> str:
    """Without the flag, `zipfile` takes a name for cp437. It is UTF-8 from macOS, or cp852 from a Polish Windows."""
    if info.flag_bits & _UTF8_NAMES:
        return info.filename
    raw = info.orig_filename.encode("cp437")
    with suppress(UnicodeDecodeError):
        return (_unicode_path(info.extra) or raw).decode()
    return raw.decode("cp852")


def _unicode_path(extra: bytes) -> bytes:
    while len(extra) >= 4:
        end = 4 + int.from_bytes(extra[2:4], "little")
        if extra[:2] == _UNICODE_PATH:
            return extra[9:end]  # after a version and a checksum
        extra = extra[end:]
    return b""


class _Member(tarfile.TarInfo):
    def _proc_member(self, archive: tarfile.TarFile) -> Any:
        """`tarfile` would read an extended header of any size into memory."""
        if not self.isreg() and self.size > 10**5:
            raise ValueError("ma za duży nagłówek")
        return super()._proc_member(archive)  # type: ignore[misc]


def _tar_entries(file: IO[bytes], most_bytes: int) -> Iterator[Entry]:
    is_packed = file.read(2) == b"\x1f\x8b"  # a browser may have unpacked it and kept the name
    file.seek(0)
    kept = 0
    with tarfile.open(fileobj=gzip.open(file) if is_packed else file, mode="r:", tarinfo=_Member) as archive:
        for number, info in enumerate(archive):
            if number > _MOST_MEMBERS:
                raise ValueError("ma za dużo plików")
            _check_size((info.offset_data + info.size) // _SKIPPED_PER_KEPT, most_bytes)
            member = _member(info.name, not (info.isreg() or info.isdir()))
            if member and (member.problem or info.isdir()):
                yield member
            elif member and (source := archive.extractfile(info)):
                _check_size(kept := kept + info.size, most_bytes)
                yield Entry(member.parts, info.size, partial(io.BytesIO, source.read()))
