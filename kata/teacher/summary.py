"""What `kata ocen` tells the teacher."""

from collections.abc import Container, Iterable, Mapping, Sequence
from pathlib import PurePosixPath

from kata.common.text import shorten
from kata.teacher.collecting.grouping import Collection
from kata.teacher.exports import Exported
from kata.teacher.grades.gradebook import Gradebook
from kata.teacher.ledger.attempt import Attempt
from kata.teacher.ledger.folder import ResultsFolder
from kata.teacher.ledger.intake import Intake
from kata.teacher.ledger.marks import REMOVED, Marks
from kata.teacher.ledger.rosters import Rosters, file_name, people_gone
from kata.teacher.versions.register import Record
from kata.terminal import say


def warn(lines: Iterable[str]) -> None:
    for line in lines:
        say(line, "yellow")


def of_download(collection: Collection, intake: Intake) -> None:
    say(f"Liczba prac: {len(collection.submissions)}. Układ: {_layout(collection)}")
    if intake.new:
        say(f"Nowe wersje: {len(intake.new)}. Ziarno: {intake.new[0].seed}")
    if again := [attempt for attempt in intake.new if attempt.number > 1]:
        say(f"Oddane ponownie: {_attempts(again)}.")
    if intake.superseded:
        warn([f"Te wersje już tu były i nie są ostatnie, więc niczego nie zmieniają: {_attempts(intake.superseded)}."])
    if collection.skipped:
        warn([f"Pominięto pliki, które nie wyglądają na pracę: {', '.join(collection.skipped)}"])


def of_unfetched(register: Mapping[str, Record], works: Container[str]) -> None:
    if logins := [login for login, record in register.items() if record.has_failed and login not in works]:
        warn([f"Tych repozytoriów nie udało się pobrać, więc nie ma ich wśród prac: {_listed(logins)}."])


def of_former_works(collection: Collection, works: Iterable[str], marks: Marks) -> None:
    groups = {part for path in collection.lab_groups for part in PurePosixPath(path).parts}
    if names := [name for name in sorted(works) if name in groups and (name, REMOVED) not in marks]:
        warn([f"Te katalogi są teraz grupami, a dawniej były pracami. Usuń je wpisem „{REMOVED}”: {_listed(names)}."])


def of_settings(folder: ResultsFolder, kept: Rosters, rosters: Rosters) -> None:
    if rosters:
        say(f"Listy osób: {', '.join(file_name(number, roster) for number, roster in rosters.items())}")
    if gone := people_gone(kept, rosters):
        warn([f"Z list zniknęły osoby: {_listed(person.label for person in gone)}."])
    if folder.table_source:
        say(f"Tabela z opcji --dane: {folder.table_source}")


def lost_marks(known: Marks, marks: Marks) -> list[str]:
    """An old copy of the file, saved over the new one, looks just like these."""
    removed = [mark for key, mark in known.items() if key not in marks]
    changed = [mark for key, mark in known.items() if key in marks and marks[key].points != mark.points]
    return [
        f"{what}: {_listed(f'{mark.work} ({mark.position})' for mark in lines)}. "
        "Poprzednią treść pokaże strona pracy w kata przejrzyj."
        for what, lines in (("Z reczne.csv zniknęły wpisy", removed), ("W reczne.csv zmieniły się punkty", changed))
        if lines
    ]


def of_changes(before: Mapping[str, Attempt], book: Gradebook) -> None:
    for name, paper in book.papers.items():
        old, new = before.get(name, paper.attempt), paper.attempt
        if None not in (old.points, new.points) and (old.points, old.extra_points) != (new.points, new.extra_points):
            extras = f" (dodatki: z {old.extra_points} na {new.extra_points})" * (old.extra_points != new.extra_points)
            say(f"Zmiana punktów: {name}: z {old.points} na {new.points}{extras}")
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


def _layout(collection: Collection) -> str:
    """As `--uklad` would state it."""
    groups = collection.lab_groups
    depths = sorted({len(PurePosixPath(path).parts) for path in groups})
    sizes = _listed(f"{path} ({size})" for path, size in groups.items() if path)
    return " oraz ".join(f"{'grupa/' * depth}praca" for depth in depths) + (f". Grupy: {sizes}." if sizes else ".")


def _attempts(attempts: Sequence[Attempt]) -> str:
    return _listed(f"{attempt.name} (próba {attempt.number})" for attempt in attempts)


def _listed(names: Iterable[str]) -> str:
    return shorten(", ".join(names), 1000)
