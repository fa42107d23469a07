"""The teacher's verbs of the `kata` command. Each imports its own stage, so that a student's verb waits for none."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from kata.course import PACKAGED_COURSE, BadInput, Fault, find_root
from kata.course.table import checked_table
from kata.prerequisites import require_for_teacher
from kata.terminal import say
from kata.terminal.options import Data, current_course, tasks_called, whole_number
from kata.terminal.polish_typer import Command, TeachersGroup

Unconfined = Annotated[
    bool, typer.Option("--bez-piaskownicy", help="Uruchom kod studentów ze swoimi uprawnieniami, bez ochrony.")
]
Hidden = Annotated[bool, typer.Option("--ukryte", help="Dołącz testy ukryte.")]
Results = Annotated[Path, typer.Argument(metavar="WYNIKI", help="Katalog zapisany przez kata ocen.")]
Clones = Annotated[Path, typer.Argument(metavar="PRACE", help="Katalog z klonami, po jednym na osobę.")]
Trial = Annotated[bool, typer.Option("--na-probe", help="Tylko powiedz, co zostałoby wysłane.")]

repo = typer.Typer(cls=TeachersGroup, help="Pobierz repozytoria studentów, zaktualizuj je albo zwróć oceny.")


def nowe(katalog: Annotated[Path, typer.Argument(metavar="KATALOG", help="Nowy albo pusty katalog.")]) -> None:
    """Utwórz małe, działające ćwiczenie do przerobienia na własne."""
    with _teachers_imports():
        from kata.teacher.authoring.starting import write_exercise

    write_exercise(katalog)
    say(f"Ćwiczenie jest w {katalog}. Przejdź tam i sprawdź je: kata zbadaj")


def zbadaj(
    wybrane: Annotated[
        list[str] | None, typer.Argument(metavar="[ZADANIE]...", help="Uruchom testy tylko tych zadań.")
    ] = None,
    szybko: Annotated[bool, typer.Option("--szybko", help="Nie uruchamiaj testów.")] = False,
    mutacje: Annotated[bool, typer.Option("--mutacje", help="Wypisz błędy, które testy by przepuściły.")] = False,
) -> None:
    """Sprawdź, czy pliki ćwiczenia zgadzają się ze sobą."""
    with _teachers_imports():
        from kata.teacher.authoring.examining import examine

    if szybko and mutacje:
        raise BadInput("Opcje --szybko i --mutacje wykluczają się: podaj jedną z nich.")
    root = find_root(PACKAGED_COURSE)
    with _as_a_finding():
        course = current_course(root)
    tasks = tasks_called(course, wybrane) or course.tasks
    with _as_a_finding():
        examine(course, tasks, szybko)
    if mutacje:
        from kata.teacher.authoring.mutating import try_mutants

        try_mutants(course, tasks)


def wydaj(
    katalog: Annotated[Path, typer.Argument(metavar="KATALOG", help="Nowy katalog albo wcześniejsze wydanie.")],
    ukryte: Hidden = False,
    classroom50: Annotated[Path | None, typer.Option(metavar="KATALOG", help="Zapisz tu pakiet Classroom 50.")] = None,
) -> None:
    """Utwórz albo zaktualizuj repozytorium dla studentów."""
    with _teachers_imports():
        from kata.teacher.authoring.examining import require_agreement
        from kata.teacher.handing_out.repository import hand_out

    course = current_course(PACKAGED_COURSE)
    require_agreement(course)
    for folder, update in hand_out(course, katalog, ukryte, classroom50).items():
        say("\n".join([f"W {folder} było wcześniejsze wydanie.", *(update.lines() or ["Nic się nie zmieniło."])]))
    say(f"Repozytorium dla studentów: {katalog}")
    if classroom50:
        say(f"Pakiet Classroom 50: {classroom50}")


def ocen(
    prace: Annotated[
        Path, typer.Argument(metavar="PRACE", help="Katalog albo archiwum, w nim po jednej pracy na osobę.")
    ],
    do: Annotated[Path, typer.Option(metavar="WYNIKI", help="Katalog na wyniki.")],
    lista: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="PLIK", help="Lista osób: z Moodle, USOS, Classroom 50 albo z kolumną praca. Można podać kilka."
        ),
    ] = None,
    usun_liste: Annotated[
        list[str] | None, typer.Option(metavar="NAZWA", help="Przestań używać tej listy z katalogu listy.")
    ] = None,
    uklad: Annotated[
        str | None,
        typer.Option(metavar="UKŁAD", help="praca albo grupa/praca (domyślnie wynika z katalogów i list osób)."),
    ] = None,
    procesy: Annotated[str | None, typer.Option(metavar="N", help="Ile prac naraz (domyślnie: ile rdzeni).")] = None,
    ziarno: Annotated[str | None, typer.Option(metavar="N", help="Ziarno testów ukrytych (domyślnie losowe).")] = None,
    dane: Data = None,
    bez_piaskownicy: Unconfined = False,
) -> None:
    """Oceń prace całej grupy."""
    with _teachers_imports():
        from kata.teacher.whole_class import Request, grade_class

    course = current_course(PACKAGED_COURSE)
    processes = None if procesy is None else whole_number("--procesy", procesy, 1, 1000)
    seed = None if ziarno is None else whole_number("--ziarno", ziarno, 0, 2**63)
    if uklad is not None and not re.fullmatch("(grupa/){0,3}praca", uklad):
        raise BadInput(f"Opcja --uklad przyjmuje praca, grupa/praca albo grupa/grupa/praca, a nie {uklad!r}.")
    depth = None if uklad is None else uklad.count("/")
    if dane:  # the course's own is checked only if there is something to grade
        checked_table(course, dane)
    grade_class(
        course, Request(prace, do, lista or [], usun_liste or [], processes, seed, dane, bez_piaskownicy, depth)
    )


def powtorz(
    wyniki: Results,
    praca: Annotated[str, typer.Argument(metavar="PRACA", help="Nazwa z kolumny praca w oceny.csv.")],
    proba: Annotated[str | None, typer.Option(metavar="N", help="Numer próby (domyślnie ta, która się liczy).")] = None,
    dane: Data = None,
    bez_piaskownicy: Unconfined = False,
) -> None:
    """Powtórz werdykt jednej pracy, na przykład przy odwołaniu."""
    with _teachers_imports():
        from kata.teacher.appeal import repeat

    course = current_course(PACKAGED_COURSE)
    number = None if proba is None else whole_number("--proba", proba, 1, 10**6)
    checked_table(course, dane)
    repeat(course, wyniki, praca, number, dane, bez_piaskownicy)


def przejrzyj(
    wyniki: Results,
    port: Annotated[str | None, typer.Option(metavar="N", help="Port strony (domyślnie dowolny wolny).")] = None,
    bez_przegladarki: Annotated[bool, typer.Option("--bez-przegladarki", help="Tylko wypisz adres strony.")] = False,
) -> None:
    """Sprawdź oznaczone prace i oceń odpowiedzi w przeglądarce."""
    with _teachers_imports():
        from kata.teacher.marking import review

    number = 0 if port is None else whole_number("--port", port, 1, 65535)
    review(current_course(PACKAGED_COURSE).root, wyniki, number, open_browser=not bez_przegladarki)


@repo.command(cls=Command)
def pobierz(
    prace: Clones,
    lista: Annotated[
        list[Path], typer.Option(metavar="PLIK", help="Lista osób z kolumną login albo username. Można podać kilka.")
    ],
) -> None:
    """Sklonuj albo odśwież repozytorium każdej osoby."""
    with _teachers_imports():
        from kata.teacher.repositories.fetching import fetch_all

    fetch_all(current_course(PACKAGED_COURSE), prace, lista)


@repo.command(cls=Command)
def aktualizuj(prace: Clones, ukryte: Hidden = False, na_probe: Trial = False) -> None:
    """Wyślij każdej osobie aktualne wydanie."""
    with _teachers_imports():
        from kata.teacher.authoring.examining import require_agreement
        from kata.teacher.repositories.updating import update_all

    course = current_course(PACKAGED_COURSE)
    require_agreement(course)
    update_all(course, prace, ukryte, na_probe)


@repo.command(cls=Command)
def zwroc(
    prace: Clones,
    wyniki: Annotated[Path, typer.Option("--wyniki", metavar="WYNIKI", help="Katalog zapisany przez kata ocen.")],
    prywatne: Annotated[
        bool, typer.Option("--prywatne", help="Wyślij także tam, gdzie nie da się sprawdzić, kto ma dostęp.")
    ] = False,
    na_probe: Trial = False,
) -> None:
    """Zapisz oceny w plikach OCENA.md, w gałęzi ocena."""
    with _teachers_imports():
        from kata.teacher.repositories.returning import return_all

    return_all(current_course(PACKAGED_COURSE), prace, wyniki, prywatne, na_probe)


@contextmanager
def _as_a_finding() -> Iterator[None]:
    """A bad `kurs.toml` or table is what `zbadaj` looks for, and not a wrong call."""
    try:
        yield
    except BadInput as error:
        raise Fault(f"Błąd: {error}") from error


@contextmanager
def _teachers_imports() -> Iterator[None]:
    """Another exercise's `pyproject.toml` may not list the teacher's libraries, and then only the import can tell."""
    require_for_teacher()
    try:
        yield
    except ModuleNotFoundError as error:
        raise BadInput(f"Polecenia osoby prowadzącej potrzebują modułu {error.name}. Zainstaluj go.") from error


VERBS = (nowe, zbadaj, wydaj, ocen, przejrzyj, powtorz)
