"""Puts the exports on the disk. A file that we did not write, or that was edited since, is never simply destroyed."""

from collections.abc import Collection
from pathlib import Path

from kata.common.files import locked, remove_if_empty
from kata.course import Fault
from kata.teacher.ledger.folder import SCRATCH, ResultsFolder
from kata.teacher.ledger.journal import Kind, digest_of

Exports = dict[str, bytes | str]  # by path: the content, or the digest of a file in the journal


def replace_all(folder: ResultsFolder, files: Exports) -> list[str]:
    """Also removes the exports that are no longer among these."""
    with folder.journal.writing():  # or one of these could be the marking page's, half written
        for draft in (folder.path / SCRATCH).glob("*.tmp"):
            draft.unlink()
    return write(folder, files, gone=folder.journal.latest(Kind.WRITTEN).keys() - files.keys())


def write(folder: ResultsFolder, files: Exports, gone: Collection[str] = ()) -> list[str]:
    """Returns what the teacher should be told. A locked file raises Fault, once all the others are written."""
    with folder.export_lock.held():
        folder.journal.catch_up()
        ours = folder.journal.latest(Kind.WRITTEN)
        wanted = {name: content if isinstance(content, str) else digest_of(content) for name, content in files.items()}
        found = {name: _digest_on_disk(folder.path / name) for name in [*gone, *files]}
        stale = [name for name in found if name in gone or found[name] != wanted[name]]
        foreign = [name for name in stale if found[name] and found[name] not in ours.get(name, ())]
        notes = [_put_aside(folder, name) for name in foreign]
        # Entered first, so that after a kill the old content and the new one are both known to be ours.
        unknown = [name for name in files if found[name] != wanted[name] or wanted[name] not in ours.get(name, ())]
        folder.journal.add(Kind.WRITTEN, {name: [found[name], wanted[name]] for name in unknown})
        faults = {name: fault for name in stale if (fault := _put(folder, name, files.get(name)))}
        folder.journal.add(Kind.WRITTEN, {name: None for name in gone if name not in faults})
    if faults:
        raise Fault("\n".join([*notes, *faults.values()]))
    return notes


def _digest_on_disk(path: Path) -> str | None:
    return digest_of(path.read_bytes()) if path.exists() else None


def _put_aside(folder: ResultsFolder, name: str) -> str:
    copy = folder.put_among_copies(name, (folder.path / name).read_bytes())
    advice = "\nPoprawione pliki studenta wkładaj do katalogu poprawki." * name.startswith(("pliki/", "proby/"))
    return f"Plik {name} powstaje przy każdej ocenie od nowa. Wersja, która w nim była, jest teraz w {copy}{advice}"


def _put(folder: ResultsFolder, name: str, content: bytes | str | None) -> str:
    """None removes it. Returns why not, if the file is locked."""
    path = folder.path / name
    try:
        if content is None:
            path.unlink(missing_ok=True)
            remove_if_empty(path.parent)
        else:
            folder.write(name, folder.journal.file(content) if isinstance(content, str) else content)
    except Fault as fault:
        return str(fault)
    except PermissionError:
        return str(locked(path))
    return ""
