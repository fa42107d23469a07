"""An attempt's own exports: its files, its score, and how it differs from another."""

import difflib
from collections.abc import Iterator
from itertools import islice

from kata.common.decoding import decode
from kata.common.files import remove_if_empty
from kata.common.text import plain, shorten
from kata.course import Course
from kata.teacher.exports.writing import Exports
from kata.teacher.files.folders import digest
from kata.teacher.grades.gradebook import Gradebook
from kata.teacher.ledger.attempt import Attempt
from kata.teacher.ledger.journal import Digests, Journal
from kata.teacher.ledger.migration import OLD_PAGE
from kata.verdict.score import as_json

_MOST_COMPARED_LINES = 2000  # of one file, since the comparison can take quadratic time
_MOST_SHOWN_LINES, _LONGEST_LINE = 1000, 500


def as_handed_in(attempt: Attempt) -> Exports:
    return _laid_out(f"proby/{attempt.file_name}/{attempt.number}", attempt, attempt.files)


def as_graded(attempt: Attempt) -> Exports:
    return _laid_out(f"pliki/{attempt.file_name}", attempt, attempt.mended_files)


def _laid_out(home: str, attempt: Attempt, files: Digests) -> Exports:
    named = {f"zadania/{name}": digest for name, digest in files.items()}
    named |= {f"dokumenty/{name}": digest for name, digest in attempt.documents.items()}
    named |= {OLD_PAGE: attempt.old_page} if attempt.old_page else {}
    return {f"{home}/{name}": digest for name, digest in named.items()}


def make_folders(book: Gradebook) -> None:
    """An empty attempt has them too, though no file calls for them."""
    for name, work in book.works.items():
        for attempt in work:
            (book.folder.path / f"proby/{attempt.file_name}/{attempt.number}/zadania").mkdir(
                parents=True, exist_ok=True
            )
        graded = book.folder.path / f"pliki/{work[0].file_name}/zadania"
        if name in book.papers:
            graded.mkdir(parents=True, exist_ok=True)
        else:
            remove_if_empty(graded)


def score(course: Course, attempt: Attempt) -> Exports:
    more = {
        "praca": attempt.name,
        "proba": attempt.number,
        "uwagi": [remark.text for remark in attempt.remarks(course)],
        "odcisk_pracy": digest({name: each.encode() for name, each in attempt.code.items()}),
        "odcisk_testow": attempt.tests_digest,
        "piaskownica": attempt.confinement,
        **({"punkty": None, "punkty_dodatkowe": None} if attempt.results is None else {}),
    }
    return {f"prace/{attempt.file_name}.json": as_json(attempt.results or [], attempt.seed, **more).encode()}


def difference(journal: Journal, old: Attempt, new: Attempt) -> list[str]:
    """The lines of a unified diff of what the student handed in."""
    if not (old.has_files and new.has_files):
        return ["Wersja 1.0.0 nie zachowywała plików, więc nie ma czego porównać."]
    lines = [shorten(line, _LONGEST_LINE) for line in islice(_differing(journal, old, new), _MOST_SHOWN_LINES + 1)]
    if lines[_MOST_SHOWN_LINES:]:
        lines[_MOST_SHOWN_LINES:] = ["Dalsze różnice pominięto. Całe pliki są w katalogu proby."]
    return lines or ["Odczytane pliki mają tę samą treść."]


def _differing(journal: Journal, old: Attempt, new: Attempt) -> Iterator[str]:
    for name in _changed(old.files, new.files):
        before, after = (_lines(journal, attempt.files.get(name)) for attempt in (old, new))
        if max(len(before), len(after)) > _MOST_COMPARED_LINES:
            yield f"Plik {name} się zmienił, ale jest za długi, żeby go tu porównać."
        else:
            old_label, new_label = (f"próba {attempt.number}: {name}" for attempt in (old, new))
            yield from difflib.unified_diff(before, after, old_label, new_label, lineterm="")
    for name in _changed(old.documents, new.documents):
        yield f"Dokument {name} {'doszedł' if name not in old.documents else 'zmienił się albo zniknął'}."


def _changed(old: Digests, new: Digests) -> list[str]:
    return sorted(name for name in old | new if old.get(name) != new.get(name))


def _lines(journal: Journal, digest: str | None) -> list[str]:
    return plain(decode(journal.file(digest))).splitlines() if digest else []
