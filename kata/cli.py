"""The `kata` command. Each verb imports what it needs, so that a hint does not wait for pandas."""

import io
import math
import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.console import Console
from typer.core import TyperCommand, TyperGroup

from kata.course import PACKAGED_COURSE, BadInput, Course, Fault, find_root, load_course
from kata.runner import Job, Runner
from kata.text import count, plain

_TYPER_IN_POLISH = {
    "Usage:": "Użycie:",
    "[OPTIONS]": "[OPCJE]",
    "COMMAND [ARGS]...": "POLECENIE ...",
    "Options:": "Opcje:",
    "Commands:": "Polecenia:",
    "Arguments:": "Argumenty:",
    "Show this message and exit.": "Pokaż tę pomoc.",
    "[required]": "[wymagane]",
    "Missing command": "Podaj polecenie",
    "Missing argument": "Brakuje argumentu",
    "Missing option": "Brakuje opcji",
    "No such command": "Nie ma polecenia",
    "No such option": "Nie ma opcji",
    "Did you mean": "Czy chodzi o",
    "Possible options": "Podobne opcje",
    "Got unexpected extra argument(s)": "Za dużo argumentów",
    "requires an argument": "wymaga wartości",
    "Invalid value for": "Zła wartość",
    "Option '": "Opcja '",
}
_HINT_LEVELS = ("pomysł", "narzędzia", "plan")


def _in_polish(text: str) -> str:
    for english, polish in _TYPER_IN_POLISH.items():
        text = text.replace(english, polish)
    return text


class _Command(TyperCommand):
    def get_help(self, ctx: Any) -> str:
        return _in_polish(super().get_help(ctx))


class _Group(TyperGroup):
    def get_help(self, ctx: Any) -> str:
        return _in_polish(super().get_help(ctx))


app = typer.Typer(cls=_Group, help="Narzędzia do ćwiczenia.", add_completion=False, rich_markup_mode=None)
verb = app.command(cls=_Command)
console = Console(markup=False, emoji=False, highlight=False)

Solutions = Annotated[bool, typer.Option("--rozwiazania", help="Użyj rozwiązań wzorcowych.")]
Folder = Annotated[Path | None, typer.Option(metavar="KATALOG", help="Użyj modułów z tego katalogu.")]
Data = Annotated[Path | None, typer.Option(metavar="PLIK", help="Użyj tej tabeli zamiast dane/diabetes.csv.")]


def _say(text: str, style: str = "") -> None:
    console.print(plain(text), style=style, soft_wrap=True)


def _checked_table(course: Course, chosen: Path | None) -> tuple[Path, int]:
    from kata.drzewa.table import read_table

    path = chosen or course.data
    return path.resolve(), len(read_table(path))


@verb
def sledz(rozwiazania: Solutions = False, zadania: Folder = None, dane: Data = None) -> None:
    """Sprawdzaj zadanie po każdym zapisaniu pliku."""
    from kata.watch import watch

    course = load_course(find_root())
    watch(course, course.work_folder(rozwiazania, zadania), _checked_table(course, dane)[0], console)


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
    course = load_course(find_root())
    task, level = course.task(zadanie), _number("--poziom", poziom, 1, len(_HINT_LEVELS))
    step = task.step(krok) if krok else None
    if step is None:
        job = Job(course.work_folder(chosen=zadania), task.steps, data=_checked_table(course, None)[0])
        with console.status("Szukam pierwszego niezaliczonego kroku..."), Runner(course) as runner:
            step = next((result.step for result in runner.run(job) if not result.passed), None)
    if step is None:
        return _say(f"Wszystkie kroki są zaliczone. Podaj nazwę kroku: {', '.join(s.name for s in task.steps)}.")
    _say(f"{task.name}, {step.name}: podpowiedź {level} z {len(step.hints)} ({_HINT_LEVELS[level - 1]})", "bold")
    console.print(step.hints[level - 1])
    if level < len(step.hints):
        _say(f"Więcej: kata podpowiedz {task.name} {step.name} --poziom={level + 1}", "dim")
    return None


@verb
def pokaz(
    wybrane: Annotated[list[str] | None, typer.Argument(metavar="[ZADANIE]...", help="Domyślnie wszystkie.")] = None,
    do: Annotated[Path | None, typer.Option(metavar="PLIK", help="Domyślnie raport.html.")] = None,
    rozwiazania: Solutions = False,
    zadania: Folder = None,
    dane: Data = None,
) -> None:
    """Uruchom swoje funkcje na całej tabeli i zapisz raport."""
    from kata.report import make_report

    course = load_course(find_root())
    folder, page = course.work_folder(rozwiazania, zadania), do or Path("raport.html")
    named = [course.task(name) for name in wybrane or []]
    if page.suffix.lower() not in (".html", ".htm") or page.is_dir() or not page.parent.is_dir():
        raise BadInput(f"Nie można zapisać raportu jako {page}. Podaj plik .html w istniejącym katalogu.")
    table, rows = _checked_table(course, dane)
    course = replace(course, view_seconds=course.view_seconds * math.ceil(rows / 10_000))
    note = (
        f"Dane: {table.name}, {count(rows, 'wiersz', 'wiersze', 'wierszy')}. Wynik modelu to jego średnia dokładność "
        "w walidacji krzyżowej na zbiorze uczącym, chyba że napisano inaczej."
    )
    tasks = [task for task in course.tasks if task in named] or course.begun_tasks(folder)
    page.write_text(make_report(course, tasks, folder, table, [note], console), "utf-8")
    _say(f"Raport jest gotowy. Otwórz go w przeglądarce: {page.resolve()}")


@verb
def dane() -> None:
    """Pobierz oryginalną tabelę pacjentów."""
    from kata.drzewa.download import download_original

    download_original(find_root() / "dane" / "oryginal.csv")
    _say("Tabela jest w dane/oryginal.csv. Użyj jej tak:")
    _say("  pytest --dane=dane/oryginal.csv\n  kata pokaz --dane=dane/oryginal.csv")


@verb
def wydaj(
    katalog: Annotated[Path, typer.Argument(metavar="KATALOG", help="Nowy albo pusty katalog.")],
    ukryte: Annotated[bool, typer.Option("--ukryte", help="Dołącz testy ukryte.")] = False,
    classroom50: Annotated[Path | None, typer.Option(metavar="KATALOG", help="Zapisz tu pakiet Classroom 50.")] = None,
) -> None:
    """Utwórz repozytorium dla studentów."""
    from kata.classroom.handout import hand_out

    course = load_course(find_root(PACKAGED_COURSE))
    _checked_table(course, None)
    hand_out(course, katalog, ukryte, classroom50)
    _say(f"Repozytorium dla studentów: {katalog}" + f"\nPakiet Classroom 50: {classroom50}" * bool(classroom50))


@verb
def ocen(
    prace: Annotated[Path, typer.Argument(metavar="PRACE", help="Katalog albo zip, w nim po jednej pracy na osobę.")],
    do: Annotated[Path, typer.Option(metavar="WYNIKI", help="Katalog na wyniki.")],
    lista: Annotated[Path | None, typer.Option(metavar="PLIK", help="Lista osób: CSV z kolumną praca.")] = None,
    procesy: Annotated[str | None, typer.Option(metavar="N", help="Ile prac naraz (domyślnie: ile rdzeni).")] = None,
    ziarno: Annotated[str | None, typer.Option(metavar="N", help="Ziarno testów ukrytych (domyślnie losowe).")] = None,
    dane: Data = None,
) -> None:
    """Oceń prace całej grupy."""
    from kata.classroom.grading import grade_class

    course = load_course(find_root(PACKAGED_COURSE))
    processes = None if procesy is None else _number("--procesy", procesy, 1, 1000)
    seed = None if ziarno is None else _number("--ziarno", ziarno, 0, 2**63)
    grade_class(course, prace, do, lista, processes, seed, _checked_table(course, dane)[0], console, _say)


def _number(option: str, text: str, least: int, most: int) -> int:
    if not (text.isdecimal() and least <= int(text) <= most):
        raise BadInput(f"Opcja {option} przyjmuje liczbę całkowitą od {least} do {most}, a nie {text!r}.")
    return int(text)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        sys.exit(app(prog_name="kata", standalone_mode=False))
    except typer.TyperException as error:
        message, status = _in_polish(getattr(error, "format_message", error.__str__)()) + "\nPomoc: kata --help", 2
    except BadInput as error:
        message, status = str(error), 2
    except Fault as error:
        message, status = str(error), 1
    except OSError as error:
        message, status = f"Błąd odczytu albo zapisu: {error}", 1
    print(plain(message), file=sys.stderr)
    sys.exit(status)
