"""Brings a submission into the results folder: its files, the teacher's mends over them, and what was noticed."""

from dataclasses import replace

from kata.teacher.collecting.entries import folder_entries
from kata.teacher.collecting.reading import Submission, read_submission
from kata.teacher.files.folders import Files, digest, read_files
from kata.teacher.ledger.attempt import Attempt
from kata.teacher.ledger.folder import ResultsFolder


def take_in(folder: ResultsFolder, record: Attempt, submission: Submission | None) -> tuple[Attempt, Files]:
    """The record, not yet judged anew, and the files to grade. With no submission, those that were stored."""
    if submission:
        handed_in = read_submission(submission, folder.course)
        record = replace(record, collected=handed_in.remarks, from_notebooks=handed_in.from_notebooks, has_files=True)
        folder.store(record, "dokumenty", handed_in.documents)
        originals = handed_in.files
    else:
        originals = folder.stored(
            record, "oryginaly" if (folder.files_path(record) / "oryginaly").is_dir() else "zadania"
        )
    mends = _mends(folder, record)
    files = originals | mends
    if mends:  # first, so that a kill loses no original
        folder.store(record, "oryginaly", originals)
    folder.store(record, "zadania", files)
    if not mends:
        folder.discard(record, "oryginaly")
    absent = [task.name for task in folder.course.tasks if not task.extra and f"{task.name}.py" not in files]
    return _with_mends(replace(record, absent=absent), mends, originals), files


def _mends(folder: ResultsFolder, record: Attempt) -> Files:
    """Files under their final names win as they are. Any other layout is read like a submission."""
    path = folder.mends_path(record)
    if not path.is_dir():
        return {}
    found = read_submission(Submission(record.name, list(folder_entries(path))), folder.course).files
    home = path / "zadania" if (path / "zadania").is_dir() else path
    named = read_files(home, "*.py", "odpowiedzi.md")
    helpers = {name: code for name, code in read_files(home, "*/**/*.py").items() if not found}
    return helpers | found | named


def _with_mends(record: Attempt, mends: Files, originals: Files) -> Attempt:
    """A mend belongs to the student's file as it was when the mend first appeared, or last changed."""
    mended, outdated = {}, []
    for name, content in mends.items():
        now = [digest({name: content}), digest({name: originals.get(name, b"")})]
        before = record.mended.get(name, now)
        mended[name] = before if before[0] == now[0] else now
        if mended[name] != now:
            outdated.append(name)
    return replace(record, mended=mended, outdated_mends=outdated)
