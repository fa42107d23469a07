"""Opens a results folder that is new, empty or ours. Any other is refused untouched."""

from collections.abc import Iterable
from contextlib import AbstractContextManager
from pathlib import Path

from kata.course import BadInput, Course
from kata.teacher.ledger import journal, migration
from kata.teacher.ledger.folder import PATIENCE_SECONDS, SCRATCH, ResultsFolder
from kata.teacher.ledger.journal import Journal
from kata.teacher.ledger.locks import Lock

_LITTER = {SCRATCH, ".DS_Store", "Thumbs.db", "desktop.ini"}


def open_folder(path: Path, course: Course, may_be_new: bool = False, arriving: Iterable[str] = ()) -> ResultsFolder:
    """An older folder's marks may be about works that are only `arriving` in this run."""
    file, lock = path / journal.FILE_NAME, Lock(path / SCRATCH / "zapis", PATIENCE_SECONDS)
    if not file.exists():
        is_older = _is_of_an_older_format(path, may_be_new)
        with lock.held():
            if not file.exists():  # another command may have been first
                _start_journal(path, course, lock, is_older, arriving)
    return ResultsFolder(path, course, Journal(file, lock))


def opened_if_begun(path: Path, course: Course) -> ResultsFolder | None:
    return open_folder(path, course) if (path / journal.FILE_NAME).exists() else None


def only_run(folder: ResultsFolder) -> AbstractContextManager[None]:
    """Keeps out a second `kata ocen`. The marking page needs only the journal's own lock, which is held briefly."""
    return Lock(folder.path / SCRATCH / "ocena", 0).held()


def _is_of_an_older_format(path: Path, may_be_new: bool) -> bool:
    """Of a folder with no journal. Raises BadInput unless it is that, or has room for a new one."""
    if path.exists() and not path.is_dir():
        raise BadInput(f"{path} to plik, a nie katalog na wyniki.")
    if (path / "proby").is_dir() and (path / "ziarno.txt").exists():
        raise BadInput(
            f"W {path} brakuje pliku {journal.FILE_NAME}, w którym są wyniki. Przywróć go z kosza albo kopii.\n"
            "Jeśli to niemożliwe, oceń prace do nowego katalogu, a potem przenieś tam reczne.csv i poprawki."
        )
    if migration.holds_results(path):
        return True
    if not may_be_new:
        raise BadInput(f"W {path} nie ma wyników. Podaj katalog zapisany przez kata ocen (opcja --do).")
    if others := sorted({each.name for each in path.glob("*")} - _LITTER):
        raise BadInput(f"W {path} są inne pliki, na przykład {others[0]}. Na wyniki podaj nowy albo pusty katalog.")
    return False


def _start_journal(path: Path, course: Course, lock: Lock, is_older: bool, arriving: Iterable[str]) -> None:
    """It takes its place whole or not at all. Until then an older folder is only read, and copied."""
    draft = path / SCRATCH / journal.FILE_NAME
    for unfinished in draft.parent.glob(f"{draft.name}*"):
        unfinished.unlink()
    folder = ResultsFolder(path, course, Journal.created(draft, lock))
    if is_older:
        migration.migrate(folder, arriving)
    draft.replace(path / journal.FILE_NAME)
