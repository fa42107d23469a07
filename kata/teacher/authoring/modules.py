"""`kurs.toml` against the stubs and the solutions, read without running them."""

import ast
from collections import defaultdict
from collections.abc import Iterator

from kata.common.python import is_stub, parse
from kata.course import Course, Step, Task
from kata.course.signatures import functions_in, parameters_of
from kata.teacher.authoring.findings import SETTINGS, Finding, perhaps

_TASKS_FILES = ("zadania/*.py", "tests/jawne/test_*.py", "tests/ukryte/test_*.py")


def findings(course: Course) -> Iterator[Finding]:
    yield from _repeated_names(course)
    for task in course.tasks:
        yield from _of_a_task(task, course)
    for name in unlisted_tasks(course):
        remedy = f"Dopisz [zadania.{name}]. Jeśli zadanie jest wycofane celowo, możesz usunąć jego pliki."
        yield Finding(SETTINGS, f"{name} ma pliki, ale nie ma wpisu, więc nie zostanie wydane.", remedy, False)


def unlisted_tasks(course: Course) -> list[str]:
    names = {path.stem.removeprefix("test_") for pattern in _TASKS_FILES for path in course.root.glob(pattern)}
    return sorted(filter(course.is_retired, names - {"__init__"}))


def _repeated_names(course: Course) -> Iterator[Finding]:
    homes = defaultdict(list)
    for step in course.steps:
        homes[step.name].append(step.task)
    for name, tasks in homes.items():
        if len(tasks) > 1:
            remedy = "Zmień jedną z nazw: to po nazwie szuka się kroku w pracach studentów."
            yield Finding(SETTINGS, f"Krok {name} jest w kilku zadaniach: {', '.join(tasks)}.", remedy)


def _of_a_task(task: Task, course: Course) -> Iterator[Finding]:
    for step in task.steps:
        if not step.hints or not all(hint.strip() for hint in step.hints):
            remedy = f"Uzupełnij podpowiedzi w [zadania.{task.name}.kroki.{step.name}]."
            yield Finding(SETTINGS, f"Krok {step.name} nie ma podpowiedzi albo ma pustą.", remedy)
    for folder, check in (("zadania", _of_a_stub), *[("rozwiazania", _of_a_solution)] * bool(course.solutions)):
        file = f"{folder}/{task.name}.py"
        if not (course.root / file).is_file():
            yield Finding(file, "Nie ma tego pliku.", f"Utwórz go albo usuń {task.name} z {SETTINGS}.")
        elif not parse((course.root / file).read_bytes()):
            yield Finding(file, "Ten plik ma błąd składni.", f"Pokaże go polecenie: python {file}")
        else:
            functions = functions_in(course.root / file)
            for step in task.steps:
                if step.name in functions:
                    yield from check(step, functions[step.name], file, course)
                else:
                    remedy = f"{perhaps(step.name, functions)}Dopisz ją albo usuń ten krok z {SETTINGS}."
                    yield Finding(file, f"Brakuje funkcji {step.name}.", remedy)
            for name in functions:
                if is_stub(functions[name]) and name not in [step.name for step in task.steps]:
                    remedy = f"Dopisz [zadania.{task.name}.kroki.{name}] albo usuń tę funkcję."
                    yield Finding(file, f"Pustej funkcji {name} nie ma wśród kroków w {SETTINGS}.", remedy)


def _of_a_stub(step: Step, stub: ast.FunctionDef, file: str, course: Course) -> Iterator[Finding]:
    if not is_stub(stub):
        remedy = "Zostaw w niej tylko opis i raise NotImplementedError."
        yield Finding(file, f"Funkcja {step.name} jest już rozwiązana albo zmieniona.", remedy)
    if not ast.get_docstring(stub):
        yield Finding(file, f"Funkcja {step.name} nie ma opisu.", "Napisz w nim wszystko, co sprawdzają testy.", False)
    try:
        eval(f"lambda {parameters_of(stub)}: None", {})
    except Exception:
        remedy = 'Wpisz je wprost, na przykład 0.5, "sqrt" albo None.'
        yield Finding(file, f"Wartości domyślne w {step.name} zależą od nazw z modułu.", remedy)
    if _normal(step.parameters) != parameters_of(stub) and is_stub(stub):
        what = f"Jest {step.name}({parameters_of(stub)}), a w {SETTINGS} {step.name}({step.parameters})."
        yield Finding(file, what, f"Ujednolić parametry. Klucz parametry możesz usunąć z {SETTINGS}.")


def _of_a_solution(step: Step, solution: ast.FunctionDef, file: str, course: Course) -> Iterator[Finding]:
    stubs = f"zadania/{step.task}.py"
    stub = functions_in(course.root / stubs).get(step.name, solution)
    if is_stub(solution):
        yield Finding(file, f"Funkcja {step.name} jest pusta.", "Napisz rozwiązanie wzorcowe.")
    if parameters_of(stub) != parameters_of(solution):
        what = f"Jest {step.name}({parameters_of(stub)}), a w {file} {step.name}({parameters_of(solution)})."
        yield Finding(stubs, what, "W obu plikach muszą być te same parametry i wartości domyślne.")


def _normal(parameters: str) -> str:
    return ast.unparse(ast.parse(f"lambda {parameters}: None")).removeprefix("lambda").removesuffix(": None").strip()
