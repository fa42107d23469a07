"""`poprawki/NAME/`: files that the teacher has mended or unpacked. They win over the student's."""

from collections.abc import Sequence
from dataclasses import replace

from kata.course import BadInput
from kata.teacher.collecting.entries import folder_entries
from kata.teacher.collecting.reading import Submission, read_or_flag
from kata.teacher.files.folders import Files, read_files
from kata.teacher.ledger.attempt import Attempt
from kata.teacher.ledger.folder import ResultsFolder
from kata.teacher.ledger.journal import Digests


def read_mends(folder: ResultsFolder, attempt: Attempt) -> Files:
    """Files under their final names win as they are. Any other layout is read like a submission."""
    path = folder.mends_path(attempt)
    if not path.is_dir():
        return {}
    handed_in = read_or_flag(Submission(attempt.name, list(folder_entries(path))), folder.course)
    if handed_in.is_unread:
        raise BadInput(f"Nie można odczytać poprawki w {path}. Zostaw tam tylko pliki zadań i odpowiedzi.")
    found = handed_in.files
    home = path / "zadania" if (path / "zadania").is_dir() else path
    named = read_files(home, "*.py", "odpowiedzi.md")
    helpers = {name: code for name, code in read_files(home, "*/**/*.py").items() if not found}
    return helpers | found | named


def with_mends(attempts: Sequence[Attempt], mends: Digests, counted: int) -> list[Attempt]:
    """A mend is made for the attempt that counts when it appears or changes. It holds for the later ones too."""
    with_files = [attempt for attempt in attempts if attempt.has_files]
    if not with_files:
        return list(attempts)
    shown = next((attempt for attempt in with_files if attempt.number >= counted), with_files[-1])
    made_for = {
        name: next((attempt for attempt in with_files if attempt.mends.get(name) == digest), shown)
        for name, digest in mends.items()
    }
    return [_mended(attempt, mends, made_for) for attempt in attempts]


def _mended(attempt: Attempt, mends: Digests, made_for: dict[str, Attempt]) -> Attempt:
    def is_outdated(name: str) -> bool:
        first = made_for[name]
        came_outdated = name in first.outdated_mends and first.mends[name] == mends[name]  # from format 2
        return came_outdated or attempt.files.get(name) != first.files.get(name)

    own = {name: digest for name, digest in mends.items() if attempt.number >= made_for[name].number}
    return replace(attempt, mends=own, outdated_mends=list(filter(is_outdated, own)))
