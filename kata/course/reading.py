"""Finds `kurs.toml`, checks it, and turns it into a Course."""

import ast
import re
import tomllib
import unicodedata
from dataclasses import replace
from decimal import Decimal
from itertools import pairwise
from pathlib import Path, PurePosixPath

from kata.common.addresses import ON_CREDENTIALS, has_credentials
from kata.common.errors import BadInput
from kata.course.entries import Entries
from kata.course.model import ENGINE, Course, Question, Step, Task, Topic
from kata.course.signatures import declared_functions, parameters_of

# The default of [temat]. It lies with its topic, since the engine names none.
DEFAULT_TOPIC = ENGINE / "drzewa" / "temat.toml"

_COURSE_KEYS = ("tytul", "temat", "limity", "oceny", "repozytoria", "zadania", "pytania")
_TOPIC_KEYS = ("pakiet", "pliki", "tabela")
_LIMIT_KEYS = ("krok", "praca", "pokaz", "diagnoza")
_TASK_KEYS = ("tytul", "dodatkowe", "kroki")
_STEP_KEYS = ("parametry", "punkty", "podpowiedzi")
_QUESTION_KEYS = ("naglowek", "tresc", "zadanie", "punkty")
_GRADING_KEYS = ("za_odpowiedz", "waga_dodatkow", "progi", "liczy_sie")
_REPOSITORY_KEYS = ("adres", "termin")
_SURELY_A_PERCENTAGE = 5  # a weight of 2 may be meant
_USUAL_THRESHOLDS = {"3": 51, "3,5": 61, "4": 71, "4,5": 81, "5": 91}


def find_root(*fallbacks: Path) -> Path:
    """The nearest folder with a `kurs.toml` at or above the current one, or else the first such fallback."""
    for folder in (Path.cwd(), *Path.cwd().parents, *fallbacks):
        if (folder / "kurs.toml").is_file():
            return folder
    raise BadInput("Nie ma pliku kurs.toml ani w tym katalogu, ani wyżej. Przejdź do katalogu z ćwiczeniem.")


def load_course(root: Path) -> Course:
    path = root / "kurs.toml"
    try:
        return _course(root, tomllib.loads(path.read_text("utf-8-sig")))
    except UnicodeDecodeError as error:
        raise BadInput(f"Plik {path} nie jest zapisany w UTF-8. Zapisz go ponownie w tym kodowaniu.") from error
    except tomllib.TOMLDecodeError as error:
        raise BadInput(f"Plik {path} ma błąd składni TOML: {error}") from error
    except OSError as error:
        raise BadInput(f"Nie można odczytać pliku {path}: {error}") from error
    except ValueError as error:
        raise BadInput(f"{path}: {error}") from error


def _course(root: Path, values: dict) -> Course:
    if "temat" not in values:
        values = values | tomllib.loads(DEFAULT_TOPIC.read_text("utf-8"))
    _check_headers(values)
    warnings: list[str] = []
    entries = Entries(values, "", _COURSE_KEYS, warnings)
    limits = entries.table("limity", _LIMIT_KEYS)
    grading = entries.table("oceny", _GRADING_KEYS)
    repositories = entries.table("repozytoria", _REPOSITORY_KEYS)
    course = Course(
        root,
        entries.value("tytul", str),
        step_seconds=_seconds(limits, "krok", 20),
        submission_seconds=_seconds(limits, "praca", 600),
        view_seconds=_seconds(limits, "pokaz", 300),
        diagnosis_seconds=limits.number("diagnoza", Course.diagnosis_seconds),
        tasks=tuple(_task(root, name, task) for name, task in entries.named_tables("zadania", _TASK_KEYS)),
        questions=(),
        extras_weight=_extras_weight(grading),
        best_attempt_counts=_best_attempt_counts(grading),
        thresholds=_thresholds(grading),
        repository_address=_address(repositories),
        deadline=repositories.moment("termin"),
        topic=_topic(root, entries.table("temat", _TOPIC_KEYS)),
    )
    if not course.tasks:
        raise ValueError("nie ma w nim żadnego zadania.")
    questions = [_question(question, grading) for question in entries.listed_tables("pytania", _QUESTION_KEYS)]
    retired = [question for question in questions if question.task and course.is_retired(question.task)]
    asked = [question for question in questions if question not in retired]
    return replace(course, questions=tuple(asked), retired_questions=tuple(retired), warnings=tuple(warnings))


def _check_headers(values: dict) -> None:
    """A key that was uncommented without its header falls into the table above, where it would set nothing."""
    tables = {name: table for name, table in values.items() if name != "zadania" and isinstance(table, dict)}
    for header, keys in (("oceny", _GRADING_KEYS), ("repozytoria", _REPOSITORY_KEYS)):
        for name, table in (tables | {"": values}).items():
            if name != header and (strays := [key for key in keys if key in table]):
                raise ValueError(f"klucz {strays[0]} musi stać pod nagłówkiem [{header}], bez znaku # przed nim.")


def _seconds(limits: Entries, key: str, default: float) -> float:
    seconds = limits.number(key, default)
    if not seconds:
        raise ValueError(f"limit {key} musi być większy od zera.")
    return float(seconds)


def _topic(root: Path, entries: Entries) -> Topic:
    topic = Topic(entries.value("pakiet", str, ""), entries.texts("pliki"), entries.value("tabela", str, ""))
    homes = (root, ENGINE.parent)
    if topic.package and not any(home.joinpath(*topic.package.split(".")).is_dir() for home in homes):
        raise ValueError(f"nie ma pakietu {topic.package}, który wskazuje temat.pakiet.")
    for path in map(PurePosixPath, (*topic.files, topic.table)):
        if path.is_absolute() or ".." in path.parts:
            raise ValueError(f"plik {path} z [temat] musi leżeć w katalogu kursu.")
    return topic


def _task(root: Path, name: str, entries: Entries) -> Task:
    extra = entries.value("dodatkowe", bool, False)
    listed = dict(entries.named_tables("kroki", _STEP_KEYS))
    functions = {} if all("parametry" in step for step in listed.values()) else declared_functions(root, name)
    steps = [_step(name, each, step, extra, functions.get(each)) for each, step in listed.items()]
    if not steps:
        raise ValueError(f"zadanie {name} nie ma żadnego kroku.")
    return Task(name, entries.value("tytul", str), extra, tuple(steps))


def _step(task: str, name: str, entries: Entries, extra: bool, function: ast.FunctionDef | None) -> Step:
    if not (function or "parametry" in entries):
        raise ValueError(f"jest tu krok {name}, a w zadania/{task}.py nie ma takiej funkcji. Sprawdź obie nazwy.")
    parameters = entries.value("parametry", str, function and parameters_of(function))
    try:
        ast.parse(f"lambda {parameters}: None")
    except SyntaxError as error:
        raise ValueError(f"parametry kroku {name} nie są poprawną listą parametrów: {parameters!r}.") from error
    return Step(task, name, parameters, entries.number("punkty", whole=True), entries.texts("podpowiedzi"), extra)


def _question(entries: Entries, grading: Entries) -> Question:
    points = _exactly(entries.number("punkty", grading.number("za_odpowiedz", 0)))
    text = unicodedata.normalize("NFC", entries.value("tresc", str))  # or it would not be found in a sheet
    return Question(entries.value("naglowek", str), text, entries.value("zadanie", str, None), points)


def _extras_weight(grading: Entries) -> Decimal:
    if (weight := grading.number("waga_dodatkow", 0)) >= _SURELY_A_PERCENTAGE:
        raise ValueError(f"oceny.waga_dodatkow to mnożnik, na przykład 0.5 dla 50%, a jest {weight}.")
    return _exactly(weight)


def _best_attempt_counts(grading: Entries) -> bool:
    rule = grading.value("liczy_sie", str, "ostatnia")
    if rule not in ("ostatnia", "najlepsza"):
        raise ValueError(f'oceny.liczy_sie to "ostatnia" albo "najlepsza", a jest {rule!r}.')
    return rule == "najlepsza"


def _address(repositories: Entries) -> str:
    address = repositories.value("adres", str, "").strip()
    if has_credentials(address):  # students get this file
        raise ValueError(f"repozytoria.adres {ON_CREDENTIALS}")
    if address and "{login}" not in address:
        raise ValueError("repozytoria.adres musi zawierać {login}, w którego miejsce trafi login każdej osoby.")
    return address


def _thresholds(grading: Entries) -> tuple[tuple[str, Decimal], ...]:
    given = grading.value("progi", dict, _USUAL_THRESHOLDS)
    for grade, least in given.items():
        if type(least) not in (int, float) or not 0 <= least <= 100:
            raise ValueError(
                f'próg stopnia {grade} w oceny.progi musi być procentem od 0 do 100, na przykład "3,5" = 61.'
            )
    if not given or len(set(given.values())) < len(given):
        raise ValueError("oceny.progi musi podawać co najmniej jeden stopień, każdy z innym progiem.")
    if max(given.values()) <= 1 and any(0 < least < 1 for least in given.values()):
        raise ValueError("oceny.progi podaje się w procentach, na przykład 51, a nie 0.51.")
    numeric = [grade for grade in sorted(given, key=given.get) if re.fullmatch(r"\d+([.,]\d+)?", grade)]
    for lower, higher in pairwise(numeric):
        if float(lower.replace(",", ".")) > float(higher.replace(",", ".")):
            raise ValueError(f"w oceny.progi stopień {lower} ma niższy próg niż stopień {higher}.")
    return tuple((grade, _exactly(least)) for grade, least in given.items())


def _exactly(number: float) -> Decimal:
    return Decimal(str(number))
