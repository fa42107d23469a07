"""Our clone of one student's repository. git runs only in a `.git` that bears our seal."""

import secrets
import shutil
import time
from collections.abc import Collection
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

from dulwich.object_store import commit_tree_changes
from dulwich.objects import Blob, Tree

from kata.common.addresses import without_credentials
from kata.teacher.files.folders import Files, write_files
from kata.teacher.repositories.git import Trouble, git, size_of, too_large
from kata.teacher.versions.register import FOLDER, SEAL, Fetch, Record
from kata.teacher.versions.store import MOST_MB, Store

FEEDBACK_BRANCH = "ocena"

_REMOTE, _FILE_MODE = "refs/remotes/origin/", 0o100644
_CLONING = ["--quiet", "--no-checkout", "--no-local", "--origin=origin", "--template=", "--config=core.symlinks=false"]
_WHOEVER = {"user.name": "Osoba prowadząca", "user.email": "kata@example.invalid"}


class Clone:
    def __init__(self, works: Path, record: Record) -> None:
        self.record, self._works, self.path = record, works, works / record.login

    @property
    def state(self) -> Fetch:
        return self.record.fetches[-1]

    def url(self) -> str:
        """Where the address leads, after git's `insteadOf`."""
        return without_credentials(self._git("ls-remote", "--get-url", "--", self.record.address).strip())

    def opened(self) -> closing[Store]:
        return closing(Store(self.path / ".git"))

    def fetch(self) -> None:
        """Success or failure goes on record, for `kata ocen`."""
        try:
            self._ensure()
            self.record = self.record.after(self._fetched())
        except BaseException:
            self.record = replace(self.record, has_failed=True)
            raise
        finally:
            self.record.save(self._works)

    def check_out(self) -> bool:
        """Only for the teacher to look at, since commits are graded. False if their own edits are in the way."""
        with self.opened() as store:
            if not self.state.tip or (store.head() == self.state.tip and (self.path / ".git" / "index").exists()):
                return True
        with suppress(Trouble):
            self._git("checkout", "--quiet", "--detach", "--no-recurse-submodules", self.state.tip)
            return True
        return False

    def push(self, branch: str, written: Files, removed: Collection[str], message: str) -> None:
        """One commit on top of the branch as it was fetched, or its first. It is refused if the branch has moved."""
        parent = self.state.branches.get(branch)
        with self.opened() as store:
            blobs = {name: Blob.from_string(content) for name, content in written.items()}
            for blob in blobs.values():
                store.objects.add_object(blob)
            changes = [(name.encode(), _FILE_MODE, blob.id) for name, blob in blobs.items()]
            gone = [(name.encode(errors="surrogateescape"), None, None) for name in removed]
            base = store.objects[store.commit(parent).tree] if parent else Tree()
            tree = commit_tree_changes(store.objects, base, [*changes, *gone]).decode()
        known = self._git("config", "--list", "--name-only").split()
        who = [part for key, value in _WHOEVER.items() if key not in known for part in ("-c", f"{key}={value}")]
        commit = self._git(*who, "commit-tree", tree, *(["-p", parent] if parent else []), given=message).strip()
        self._git("push", "--quiet", "--no-follow-tags", "--", self.record.address, f"{commit}:refs/heads/{branch}")

    def _ensure(self) -> None:
        if self.record.has_made(self.path):
            return
        if self.path.exists():
            raise Trouble(f"Katalog {self.path} nie pochodzi z kata repo pobierz. Przenieś go w inne miejsce.")
        draft = self._works / FOLDER / f"{secrets.token_hex(8)}.tmp"
        try:
            git("clone", *_CLONING, "--", self.record.address, draft, into=draft)
            no_filters = b"* -filter -ident -text\n"  # a student's .gitattributes could name one of the teacher's
            write_files(draft / ".git", {SEAL: self.record.seal.encode(), "info/attributes": no_filters})
            self.record.save(self._works)
            draft.rename(self.path)
        finally:
            shutil.rmtree(draft, ignore_errors=True)

    def _fetched(self) -> Fetch:
        asked = int(time.time())
        listed = self._git("ls-remote", "--symref", "--", self.record.address, "HEAD", "refs/heads/*")
        lines = [line.split("\t") for line in listed.splitlines()]
        head = next((left.removeprefix("ref: refs/heads/") for left, name in lines if left.startswith("ref: ")), "")
        branches = {name.removeprefix("refs/heads/"): tip for tip, name in lines if name.startswith("refs/heads/")}
        with self.opened() as store:
            is_known = bool(self.record.fetches) and self.state.branches == branches
            is_known = is_known and all(tip in store for tip in branches.values())
        branches = branches if is_known else self._download()
        return Fetch(int(time.time()), asked, self._default(head, branches), branches)

    def _download(self) -> dict[str, str]:
        objects = self.path / ".git" / "objects"
        options = ["--quiet", "--keep", "--prune", "--no-tags", "--no-recurse-submodules"]
        try:
            self._git("fetch", *options, "--", self.record.address, f"+refs/heads/*:{_REMOTE}*", into=objects)
        finally:
            for unfinished in objects.glob("pack/tmp_*"):
                unfinished.unlink()
        lines = self._git("for-each-ref", "--format=%(refname) %(objectname) %(symref)", _REMOTE).splitlines()
        refs = [line.split(" ") for line in lines]
        branches = {name.removeprefix(_REMOTE): tip for name, tip, leads_to in refs if not leads_to}
        self._refuse_excess(branches.values())
        # A reference of its own keeps each tip after a force-push.
        kept = "".join(f"update refs/kata/{tip} {tip}\n" for tip in set(branches.values()))
        self._git("update-ref", "--stdin", given=kept)
        return branches

    def _refuse_excess(self, tips: Collection[str]) -> None:
        """Packed, a repository can be a thousand times smaller than its files."""
        lines = self._git("cat-file", "--batch-all-objects", "--batch-check=%(objectname) %(objectsize)").splitlines()
        sizes = {name.encode(): int(size) for name, size in map(str.split, lines)}
        with self.opened() as store:
            try:
                trees = (store.tree(tip, whole=True).blobs.values() for tip in tips)
                unpacked = [sum(sizes.get(blob, 0) for _, blob in tree) for tree in trees]
            except ValueError as error:
                raise too_large() from error
        if max([size_of(self.path / ".git" / "objects"), *sizes.values(), *unpacked]) > MOST_MB * 10**6:
            raise too_large()

    def _default(self, head: str, branches: Collection[str]) -> str:
        """A server's HEAD may name a branch that nobody has pushed to. An empty one tells that only to `clone`."""
        candidates = (head, "main", "master", *sorted(branches))
        if found := next((name for name in candidates if name in branches and name != FEEDBACK_BRANCH), ""):
            return found
        return self._git("branch", "--show-current").strip() or "main"

    def _git(self, *arguments: str, into: Path | None = None, given: str = "") -> str:
        return git(f"--git-dir={self.path / '.git'}", f"--work-tree={self.path}", *arguments, into=into, given=given)
