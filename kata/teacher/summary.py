"""What `kata ocen` tells the teacher."""

from collections.abc import Iterable, Mapping, Sequence

from kata.common.text import shorten
from kata.teacher.collecting.grouping import Collection
from kata.teacher.exports import Exported
from kata.teacher.grades.gradebook import Gradebook
from kata.teacher.ledger.attempt import Attempt
from kata.teacher.ledger.folder import ResultsFolder
from kata.teacher.ledger.marks import REMOVED, Mark
from kata.teacher.ledger.rosters import Rosters, file_name
from kata.terminal import say


def warn(lines: Iterable[str]) -> None:
    for line in lines:
        say(line, "yellow")


def of_settings(folder: ResultsFolder, collection: Collection, rosters: Rosters, removed: Sequence[Mark]) -> None:
    say(f"Liczba prac: {len(collection.submissions)}. Ziarno: {folder.seed}")
    if rosters:
        say(f"Listy osób: {', '.join(file_name(number, roster) for number, roster in rosters.items())}")
    if folder.table_source:
        say(f"Tabela z opcji --dane: {folder.table_source}")
    if collection.skipped:
        say(f"Pominięto pliki, które nie wyglądają na pracę: {', '.join(collection.skipped)}", "yellow")
    if removed:
        lines = _listed(f"{mark.work} ({mark.position})" for mark in removed)
        say(f"Z reczne.csv zniknęły wpisy: {lines}. Ich treść pokaże historia w kata przejrzyj.", "yellow")


def of_old_versions(superseded: Sequence[Attempt]) -> None:
    if superseded:
        versions = _listed(f"{attempt.name} (próba {attempt.number})" for attempt in superseded)
        say(f"Te wersje już tu były, a po nich przyszły nowsze, więc niczego nie zmieniają: {versions}.", "yellow")


def of_changes(before: Mapping[str, Attempt], book: Gradebook) -> None:
    for name, paper in book.papers.items():
        old, new = before.get(name), paper.attempt
        if old and (old.points, old.extra_points) != (new.points, new.extra_points):
            was, now = ("brak" if attempt.points is None else attempt.points for attempt in (old, new))
            extras = f" (dodatki: z {old.extra_points} na {new.extra_points})" * (old.extra_points != new.extra_points)
            say(f"Zmiana punktów: {name}: z {was} na {now}{extras}")
    if removed := [name for name in book.works if name not in book.papers]:
        say(f"Prace z wpisem „{REMOVED}”, których nie ma w tabelach: {_listed(removed)}.")


def of_exports(book: Gradebook, exported: Exported) -> None:
    out = book.folder.path
    say(f"Oceny: {out / 'oceny.csv'}\nPodsumowanie: {out / 'grupa.html'}\nStrony dla studentów: {out / 'prace'}")
    if exported.to_upload:
        say(f"Do wgrania: {', '.join(exported.to_upload)}")
    warn([*exported.put_aside, *exported.notes])
    flagged = [row for row in book.rows if row.is_flagged]
    reasons = [f"  {row.label}: {' '.join(remark.text for remark in row.remarks if remark.flags)}" for row in flagged]
    if lines := list(dict.fromkeys(reasons)):  # a pair has two rows
        say(f"Do sprawdzenia w kata przejrzyj ({len(lines)}):", "bold yellow")
        warn(lines)


def _listed(names: Iterable[str]) -> str:
    return shorten(", ".join(names), 1000)
