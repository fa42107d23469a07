"""The `kata` command, with the student's verbs. Each verb imports what it needs, so a hint does not wait for pandas."""

# ruff: noqa: E402
from kata.prerequisites import project, require_for_student

require_for_student()  # ahead of the imports that would fail, which is why this file must parse in Python 3.8

import secrets
import sys
from pathlib import Path
from typing import Annotated

import typer

from kata.common.text import make_console_lenient, plain
from kata.course import ENGINE, BadInput, Fault
from kata.course.table import checked_table
from kata.sources.stubs import begun_tasks
from kata.terminal import say
from kata.terminal.options import Data, current_course, html_file, task_called, tasks_called, whole_number
from kata.terminal.polish_typer import Command, Group, TeachersCommand, in_polish

app = typer.Typer(cls=Group, help="Narzędzia do ćwiczenia.", add_completion=False, rich_markup_mode=None)
verb = app.command(cls=Command)

Solutions = Annotated[bool, typer.Option("--rozwiazania", help="Użyj rozwiązań wzorcowych.")]
Folder = Annotated[Path | None, typer.Option(metavar="KATALOG", help="Użyj modułów z tego katalogu.")]
Tasks = Annotated[list[str] | None, typer.Argument(metavar="[ZADANIE]...", help="Domyślnie wszystkie.")]
_SEEDS = 10**15  # too many to find a paper test's seed by trying


def _show_version(wanted: bool) -> None:
    if wanted:
        say(f"kata {project.declared().get('version', '?')}")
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

    course = current_course()
    watch(course, course.work_folder(rozwiazania, zadania), checked_table(course, dane).path)


@verb
def podpowiedz(
    zadanie: Annotated[
        str, typer.Argument(metavar="ZADANIE", help="Zadanie (zadanie3 albo 3) lub od razu krok (gini).")
    ],
    krok: Annotated[str | None, typer.Argument(metavar="[KROK]", help="Domyślnie pierwszy niezaliczony.")] = None,
    poziom: Annotated[
        str, typer.Option(metavar="N", help="1: pomysł, 2: narzędzia, 3: plan.", show_default=False)
    ] = "1",
    zadania: Folder = None,
) -> None:
    """Pokaż podpowiedź do kroku."""
    from kata.practice.hints import first_unpassed, give_hint

    course = current_course()
    homes = [step.task for step in course.steps if step.name == zadanie]
    task, krok = (course.task(homes[0]), zadanie) if homes else (task_called(course, zadanie), krok)
    level = whole_number("--poziom", poziom, 1, max(1, *(len(step.hints) for step in task.steps)))
    if krok:
        give_hint(task.step(krok), level)
    elif step := first_unpassed(course, task, course.work_folder(chosen=zadania), checked_table(course).path):
        give_hint(step, level)
    else:
        say(f"Wszystkie kroki są zaliczone. Podaj nazwę kroku: {', '.join(step.name for step in task.steps)}.")


@verb
def pokaz(
    wybrane: Tasks = None,
    do: Annotated[Path | None, typer.Option(metavar="PLIK", help="Domyślnie raport.html.")] = None,
    rozwiazania: Solutions = False,
    zadania: Folder = None,
    dane: Data = None,
) -> None:
    """Uruchom swoje funkcje na całej tabeli i zapisz raport."""
    from kata.practice.report import make_report, tasks_on

    course = current_course()
    folder, page = course.work_folder(rozwiazania, zadania), html_file(do or Path("raport.html"))
    named = tasks_called(course, wybrane)
    tasks = [*named, *tasks_on(page, course)] if named else begun_tasks(course, folder)
    page.write_text(make_report(course, tasks, folder, checked_table(course, dane)), "utf-8")
    say(f"Raport jest gotowy. Otwórz go w przeglądarce: {page.resolve()}")


@verb
def przepytaj(
    wybrane: Tasks = None,
    ziarno: Annotated[str | None, typer.Option(metavar="N", help="To samo ziarno daje te same pytania.")] = None,
    arkusze: Annotated[str | None, typer.Option(metavar="N", help="Zapisz tyle arkuszy do druku i klucz.")] = None,
    do: Annotated[Path | None, typer.Option(metavar="PLIK", help="Domyślnie arkusze.html.")] = None,
) -> None:
    """Odpowiedz na pytania, do których wystarczy ołówek."""
    from kata.practice.drill import kinds_by_task, session, sheets

    course = current_course()
    kinds = kinds_by_task(course, tasks_called(course, wybrane))
    seed = secrets.randbelow(_SEEDS) if ziarno is None else whole_number("--ziarno", ziarno, 0, _SEEDS)
    if arkusze is not None:
        number, page = whole_number("--arkusze", arkusze, 1, sheets.MOST_SHEETS), html_file(do or Path("arkusze.html"))
        key = sheets.write_sheets(course, kinds, number, seed, page)
        say(f"Arkusze do druku: {page.resolve()}\nKlucz: {key.resolve()}")
    elif do:
        raise BadInput("Opcja --do działa razem z opcją --arkusze=N.")
    else:
        session.drill([kind for own in kinds for kind in own], seed)


@verb
def dane() -> None:
    """Pobierz oryginalną tabelę."""
    course = current_course()
    if not (downloader := course.topic_module("download")):
        raise BadInput("To ćwiczenie nie ma danych do pobrania.")
    path = downloader.download(course.root).relative_to(course.root).as_posix()
    say(f"Tabela jest w {path}. Użyj jej tak:\n  pytest --dane={path}\n  kata pokaz --dane={path}")


def _add_teachers_verbs() -> None:
    if (ENGINE / "teacher" / "verbs.py").is_file():  # students do not get it
        from kata.teacher.verbs import VERBS, repo

        for each in VERBS:
            app.command(cls=TeachersCommand)(each)
        app.add_typer(repo, name="repo")


def main() -> None:
    _add_teachers_verbs()
    make_console_lenient()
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
