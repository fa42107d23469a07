"""`kurs.toml` against the stubs and the solutions, read without running them."""

import ast
from collections import defaultdict
from collections.abc import Generator, Iterator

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
        remedy = f"Dopisz [zadania.{name}]. Wycofane zadanie może tak zostać; jeśli usuniesz pliki, usuń i odsyłacze."
        yield Finding(SETTINGS, f"{name} ma pliki, ale nie ma wpisu, więc nie zostanie wydane.", remedy, False)


def unlisted_tasks(course: Course) -> list[str]:
    paths = {path for pattern in _TASKS_FILES for path in course.root.glob(pattern)}
    helpers = {path for pattern in course.topic.files for path in course.root.glob(pattern)}
    names = {path.stem.removeprefix("test_") for path in paths - helpers}
    return sorted(filter(course.is_retired, names - {"__init__"}))


def _repeated_names(course: Course) -> Iterator[Finding]:
    homes = defaultdict(list)
    for step in course.steps:
        homes[step.name].append(step.task)
    for name, tasks in homes.items():
        if len(tasks) > 1:
            remedy = "Zmień jedną z nazw: to po nazwie szuka się kroku w pracach studentów."
            yield Finding(SETTINGS, f"Krok {name} jest w kilku zadaniach: {', '.join(tasks)}.", remedy)


def _of_the_hints(step: Step) -> Iterator[Finding]:
    remedy = f"Popraw podpowiedzi w [zadania.{step.task}.kroki.{step.name}]."
    if not step.hints or not all(hint.strip() for hint in step.hints):
        yield Finding(SETTINGS, f"Krok {step.name} nie ma podpowiedzi albo ma pustą.", remedy)
    elif len(set(step.hints)) < len(step.hints):
        yield Finding(SETTINGS, f"Krok {step.name} ma dwa razy tę samą podpowiedź.", remedy, False)


def _of_a_task(task: Task, course: Course) -> Iterator[Finding]:
    stubs = yield from _functions(task, course, "zadania")
    solutions = (yield from _functions(task, course, "rozwiazania")) if course.solutions else {}
    for step in task.steps:
        yield from _of_the_hints(step)
        if stub := stubs.get(step.name):
            yield from _of_a_stub(step, stub)
        if solution := solutions.get(step.name):
            yield from _of_a_solution(step, solution, stub or solution)


def _functions(task: Task, course: Course, folder: str) -> Generator[Finding, None, dict[str, ast.FunctionDef]]:
    """Those of the task's file in this folder, after the findings that it is missing, broken or has other steps."""
    file, steps = f"{folder}/{task.name}.py", [step.name for step in task.steps]
    if not (course.root / file).is_file():
        yield Finding(file, "Nie ma tego pliku.", f"Utwórz go albo usuń {task.name} z {SETTINGS}.")
        return {}
    functions = functions_in(course.root / file)
    if not (functions or parse((course.root / file).read_bytes())):
        what = "Ten plik ma błąd składni albo nie jest zapisany w UTF-8."
        yield Finding(file, what, f"Miejsce pokaże polecenie: python {file}")
        return {}
    for name in steps:
        if name not in functions:
            remedy = f"{perhaps(name, functions)}Dopisz ją albo usuń ten krok z {SETTINGS}."
            yield Finding(file, f"Brakuje funkcji {name}.", remedy)
    for name, function in functions.items():
        if is_stub(function) and name not in steps:
            remedy = f"Dopisz [zadania.{task.name}.kroki.{name}] albo usuń tę funkcję."
            yield Finding(file, f"Pustej funkcji {name} nie ma wśród kroków w {SETTINGS}.", remedy)
    return functions


def _of_a_stub(step: Step, stub: ast.FunctionDef) -> Iterator[Finding]:
    file = f"zadania/{step.task}.py"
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
        yield Finding(file, what, f"Wpisz w obu miejscach to samo albo usuń klucz parametry z {SETTINGS}.")


def _of_a_solution(step: Step, solution: ast.FunctionDef, stub: ast.FunctionDef) -> Iterator[Finding]:
    file, stubs = f"rozwiazania/{step.task}.py", f"zadania/{step.task}.py"
    if is_stub(solution):
        yield Finding(file, f"Funkcja {step.name} jest pusta.", "Napisz rozwiązanie wzorcowe.")
    if parameters_of(stub) != parameters_of(solution):
        what = f"Jest {step.name}({parameters_of(stub)}), a w {file} {step.name}({parameters_of(solution)})."
        yield Finding(stubs, what, "W obu plikach muszą być te same parametry i wartości domyślne.")
    promised, given = _types(stub), _types(solution)
    for part in promised:
        if given.get(part, promised[part]) != promised[part]:
            what = f"W {step.name} {part} ma typ {promised[part]}, a w {file} typ {given[part]}."
            yield Finding(stubs, what, "Wpisz w obu plikach ten, którego oczekują testy.", False)


def _types(function: ast.FunctionDef) -> dict[str, str]:
    parameters = {
        f"parametr {each.arg}": each.annotation for each in ast.walk(function.args) if isinstance(each, ast.arg)
    }
    return {part: ast.unparse(node) for part, node in (parameters | {"wynik": function.returns}).items() if node}


def _normal(parameters: str) -> str:
    return ast.unparse(ast.parse(f"lambda {parameters}: None")).removeprefix("lambda").removesuffix(": None").strip()
