"""The `kata` command. Each verb imports what it needs, so that a hint does not wait for pandas."""

# ruff: noqa: E402
from kata.prerequisites import project, require_for_student, require_for_teacher

require_for_student()  # ahead of the imports that would fail, which is why this file must parse in Python 3.8

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from kata.common.text import plain
from kata.course import PACKAGED_COURSE, BadInput, Course, Fault, find_root, load_course
from kata.course.table import checked_table
from kata.terminal import say
from kata.terminal.polish_typer import Command, Group, TeachersCommand, in_polish

app = typer.Typer(cls=Group, help="Narzędzia do ćwiczenia.", add_completion=False, rich_markup_mode=None)
verb = app.command(cls=Command)
teachers_verb = app.command(cls=TeachersCommand)

Solutions = Annotated[bool, typer.Option("--rozwiazania", help="Użyj rozwiązań wzorcowych.")]
Folder = Annotated[Path | None, typer.Option(metavar="KATALOG", help="Użyj modułów z tego katalogu.")]
Data = Annotated[Path | None, typer.Option(metavar="PLIK", help="Użyj tej tabeli zamiast tabeli kursu.")]


def _course(*fallbacks: Path) -> Course:
    course = load_course(find_root(*fallbacks))
    for warning in course.warnings:
        say(warning, "yellow")
    return course


def _number(option: str, text: str, least: int, most: int) -> int:
    if not (text.isdecimal() and len(text) < 30 and least <= int(text) <= most):
        raise BadInput(f"Opcja {option} przyjmuje liczbę całkowitą od {least} do {most}, a nie {text!r}.")
    return int(text)


@contextmanager
def _teachers_imports() -> Iterator[None]:
    """A students' repository does not even list the teacher's libraries, so there only the import can tell."""
    require_for_teacher()
    try:
        yield
    except ModuleNotFoundError as error:
        raise BadInput(
            f"To polecenie dla osoby prowadzącej. Działa w jej repozytorium, a tutaj brakuje modułu {error.name}."
        ) from error


def _show_version(wanted: bool) -> None:
    if wanted:
        say(f"kata {project.version()}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", help="Pokaż wersję.", callback=_show_version, is_eager=True)
    ] = False,
) -> None:
    pass


@verb
def sledz(rozwiazania: Solutions = False, zadania: Folder = None, dane: Data = None) -> None:
    """Sprawdzaj zadanie po każdym zapisaniu pliku."""
    from kata.practice.watch import watch

    course = _course()
    watch(course, course.work_folder(rozwiazania, zadania), checked_table(course, dane).path)


@verb
def podpowiedz(
    zadanie: Annotated[str, typer.Argument(metavar="ZADANIE", help="Na przykład zadanie3.")],
    krok: Annotated[str | None, typer.Argument(metavar="[KROK]", help="Domyślnie pierwszy niezaliczony.")] = None,
    poziom: Annotated[
        str, typer.Option(metavar="N", help="1: pomysł, 2: narzędzia, 3: plan.", show_default=False)
    ] = "1",
    zadania: Folder = None,
) -> None:
    """Pokaż podpowiedź do kroku."""
    from kata.practice.hints import first_unpassed, give_hint

    course = _course()
    task = course.task(zadanie)
    level = _number("--poziom", poziom, 1, max(1, *(len(step.hints) for step in task.steps)))
    if krok:
        give_hint(task.step(krok), level)
    elif step := first_unpassed(course, task, course.work_folder(chosen=zadania), checked_table(course).path):
        give_hint(step, level)
    else:
        say(f"Wszystkie kroki są zaliczone. Podaj nazwę kroku: {', '.join(step.name for step in task.steps)}.")


@verb
def pokaz(
    wybrane: Annotated[list[str] | None, typer.Argument(metavar="[ZADANIE]...", help="Domyślnie wszystkie.")] = None,
    do: Annotated[Path | None, typer.Option(metavar="PLIK", help="Domyślnie raport.html.")] = None,
    rozwiazania: Solutions = False,
    zadania: Folder = None,
    dane: Data = None,
) -> None:
    """Uruchom swoje funkcje na całej tabeli i zapisz raport."""
    from kata.practice.report import make_report

    course = _course()
    folder, page = course.work_folder(rozwiazania, zadania), do or Path("raport.html")
    named = [course.task(name) for name in wybrane or []]
    if page.suffix.lower() not in (".html", ".htm") or page.is_dir() or not page.parent.is_dir():
        raise BadInput(f"Nie można zapisać raportu jako {page}. Podaj plik .html w istniejącym katalogu.")
    tasks = [task for task in course.tasks if task in named] or course.begun_tasks(folder)
    page.write_text(make_report(course, tasks, folder, checked_table(course, dane)), "utf-8")
    say(f"Raport jest gotowy. Otwórz go w przeglądarce: {page.resolve()}")


@verb
def dane() -> None:
    """Pobierz oryginalną tabelę."""
    course = _course()
    if not (downloader := course.topic_module("download")):
        raise BadInput("To ćwiczenie nie ma danych do pobrania.")
    path = downloader.download(course.root).relative_to(course.root).as_posix()
    say(f"Tabela jest w {path}. Użyj jej tak:\n  pytest --dane={path}\n  kata pokaz --dane={path}")


@teachers_verb
def wydaj(
    katalog: Annotated[Path, typer.Argument(metavar="KATALOG", help="Nowy albo pusty katalog.")],
    ukryte: Annotated[bool, typer.Option("--ukryte", help="Dołącz testy ukryte.")] = False,
    classroom50: Annotated[Path | None, typer.Option(metavar="KATALOG", help="Zapisz tu pakiet Classroom 50.")] = None,
) -> None:
    """Utwórz repozytorium dla studentów."""
    with _teachers_imports():
        from kata.teacher.handing_out.repository import hand_out

    course = _course(PACKAGED_COURSE)
    checked_table(course)
    hand_out(course, katalog, ukryte, classroom50)
    say(f"Repozytorium dla studentów: {katalog}")
    if classroom50:
        say(f"Pakiet Classroom 50: {classroom50}")


@teachers_verb
def ocen(
    prace: Annotated[
        Path, typer.Argument(metavar="PRACE", help="Katalog albo archiwum, w nim po jednej pracy na osobę.")
    ],
    do: Annotated[Path, typer.Option(metavar="WYNIKI", help="Katalog na wyniki.")],
    lista: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="PLIK", help="Lista osób: z Moodle, USOS, Classroom 50 albo z kolumną praca. Można podać dwie."
        ),
    ] = None,
    procesy: Annotated[str | None, typer.Option(metavar="N", help="Ile prac naraz (domyślnie: ile rdzeni).")] = None,
    ziarno: Annotated[str | None, typer.Option(metavar="N", help="Ziarno testów ukrytych (domyślnie losowe).")] = None,
    dane: Data = None,
) -> None:
    """Oceń prace całej grupy."""
    with _teachers_imports():
        from kata.teacher.whole_class import Request, grade_class

    course = _course(PACKAGED_COURSE)
    processes = None if procesy is None else _number("--procesy", procesy, 1, 1000)
    seed = None if ziarno is None else _number("--ziarno", ziarno, 0, 2**63)
    grade_class(course, Request(prace, do, lista or [], processes, seed, checked_table(course, dane).path))


@teachers_verb
def przejrzyj(
    wyniki: Annotated[Path, typer.Argument(metavar="WYNIKI", help="Katalog zapisany przez kata ocen.")],
    port: Annotated[str | None, typer.Option(metavar="N", help="Port strony (domyślnie dowolny wolny).")] = None,
    bez_przegladarki: Annotated[bool, typer.Option("--bez-przegladarki", help="Tylko wypisz adres strony.")] = False,
) -> None:
    """Sprawdź oznaczone prace i oceń odpowiedzi w przeglądarce."""
    with _teachers_imports():
        from kata.teacher.marking import review

    number = 0 if port is None else _number("--port", port, 1, 65535)
    review(_course(PACKAGED_COURSE), wyniki, number, open_browser=not bez_przegladarki)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        sys.exit(app(prog_name="kata", standalone_mode=False))
    except typer.TyperException as error:
        message, status = in_polish(getattr(error, "format_message", error.__str__)()) + "\nPomoc: kata --help", 2
    except BadInput as error:
        message, status = str(error), 2
    except Fault as error:
        message, status = str(error), 1
    except OSError as error:
        message, status = f"Błąd odczytu albo zapisu: {error}", 1
    print(plain(message), file=sys.stderr)
    sys.exit(status)
