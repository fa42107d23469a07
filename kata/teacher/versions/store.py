"""Reads a `.git` as data, since git would run the commands that its configuration and hooks name."""

import io
import os
import stat
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from dulwich.object_store import DiskObjectStore
from dulwich.refs import DiskRefsContainer

from kata.teacher.collecting.entries import A_LINK, Entry, is_listed

MOST_FILES, MOST_MB = 50_000, 200


@dataclass(frozen=True)
class Commit:
    id: str
    tree: bytes
    parents: tuple[str, ...]
    time: int  # the committer's, which is whatever their computer said
    zone: int  # seconds east of UTC
    message: bytes


def first_parent(commit: Commit) -> str:
    return next(iter(commit.parents), "")


class Store:
    """A damaged or hostile one may raise anything."""

    def __init__(self, path: Path) -> None:
        _refuse_ways_out(path)
        self.objects: Any = DiskObjectStore(path / "objects", loose_object_size_limit=MOST_MB * 10**6)
        self._refs: Any = DiskRefsContainer(path)
        self._commits: dict[str, Commit] = {}
        self._trees: dict[bytes, list[Any]] = {}

    def close(self) -> None:
        self.objects.close()

    def __contains__(self, commit: str) -> bool:
        """A shallow clone lacks the older ones."""
        return commit in self._commits or commit.encode() in self.objects

    def head(self) -> str:
        """Empty before the first commit."""
        return (self._refs.follow(b"HEAD")[1] or b"").decode()

    def branches(self) -> dict[str, str]:
        refs = self._refs.as_dict(b"refs/heads") | self._refs.as_dict(b"refs/remotes")
        return {name.decode(errors="replace"): tip.decode() for name, tip in refs.items() if name[-5:] != b"/HEAD"}

    def commit(self, name: str) -> Commit:
        if name not in self._commits:
            found = self.objects[name.encode()]
            parents = tuple(parent.decode() for parent in found.parents)
            self._commits[name] = Commit(
                name, found.tree, parents, found.commit_time, found.commit_timezone, found.message
            )
        return self._commits[name]

    def line(self, tip: str, parent_of: Callable[[Commit], str] = first_parent) -> Iterator[Commit]:
        """The branch's own commits, from its tip back."""
        met = set()
        while tip and tip not in met and tip in self:
            met.add(tip)
            yield (commit := self.commit(tip))
            tip = parent_of(commit)

    def ancestors(self, tips: Iterable[str]) -> set[str]:
        """With the tips themselves."""
        found, waiting = set(), list(tips)
        for name in waiting:
            if name not in found and name in self:
                found.add(name)
                waiting += self.commit(name).parents
        return found

    def tree(self, commit: str, whole: bool = False) -> "Tree":
        """Unless `whole`, without what is never looked into, such as installed libraries."""
        items, waiting, seen = {}, [("", self.commit(commit).tree)], 0
        for folder, name in waiting:
            if name not in self._trees:
                self._trees[name] = self.objects[name].items()
            seen += len(self._trees[name])
            if seen > MOST_FILES:  # a tiny repository can name one folder a billion times
                raise ValueError(f"ma ponad {MOST_FILES} plików")
            for own_name, mode, blob in self._trees[name]:
                path = folder + own_name.decode(errors="surrogateescape")
                if stat.S_ISDIR(mode):
                    waiting += [(f"{path}/", blob)] if whole or is_listed(path) else []
                elif whole or is_listed(path):
                    items[path] = mode, blob
        return Tree(self, items)


class Tree(Mapping[str, bytes]):
    """A commit's files by path, each read when it is asked for."""

    def __init__(self, store: Store, items: dict[str, tuple[int, bytes]]) -> None:
        self._store, self.blobs = store, items  # each with its mode

    def __getitem__(self, path: str) -> bytes:
        mode, blob = self.blobs[path]
        return self._store.objects.get_raw(blob)[1] if stat.S_ISREG(mode) else blob  # a link or a submodule

    def __contains__(self, path: object) -> bool:
        return path in self.blobs

    def __iter__(self) -> Iterator[str]:
        return iter(self.blobs)

    def __len__(self) -> int:
        return len(self.blobs)

    def changed_since(self, other: "Tree") -> set[str]:
        return {path for path, _ in self.blobs.items() ^ other.blobs.items()}

    def entries(self) -> list[Entry]:
        sizes = {blob: len(self[path]) for blob, path in {blob: path for path, (_, blob) in self.blobs.items()}.items()}
        return [
            Entry(tuple(path.split("/")), sizes[blob], partial(self._open, path))
            if stat.S_ISREG(mode)
            else Entry(tuple(path.split("/")), problem=A_LINK)
            for path, (mode, blob) in sorted(self.blobs.items())
        ]

    def _open(self, path: str) -> io.BytesIO:
        return io.BytesIO(self[path])


def _refuse_ways_out(path: Path) -> None:
    """Through these, a student's `.git` could pass off another repository's commits, or never finish being read."""
    inside = (Path(folder, name) for folder, folders, files in os.walk(path) for name in (*folders, *files))
    for each in (path, *inside):
        is_plain = stat.S_IFMT(each.lstat().st_mode) in (stat.S_IFREG, stat.S_IFDIR)
        if not is_plain or each == path / "objects" / "info" / "alternates":
            raise ValueError(f"{each.name} wskazuje poza repozytorium")
