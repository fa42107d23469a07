"""The course's own code that leaves the teacher's folder. It must work there by itself, and hold no solution."""

import ast
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from importlib.util import resolve_name
from pathlib import PurePosixPath

from kata.common.python import is_stub, parse
from kata.course import Course
from kata.course.signatures import functions_in
from kata.teacher.authoring.findings import SETTINGS, Finding
from kata.teacher.files.course import grader_files, stays_home
from kata.teacher.files.folders import Files, code_among, read_files

_TELLING_LENGTH = 30  # a shorter body, such as `return len(X)`, can stand anywhere by chance


def findings(course: Course) -> Iterator[Finding]:
    files = grader_files(course) | read_files(course.root, *(f"zadania/{task.name}.py" for task in course.tasks))
    topic, bodies = course.topic.package.replace(".", "/") + "/", _solutions(course)
    for file, code in code_among(files).items():
        is_the_engines = file.startswith("kata/") and not file.startswith(topic)
        if not is_the_engines and (module := parse(code)):
            is_hidden = file.startswith("tests/ukryte/")
            yield from _of_its_imports(course, file, module, files, is_hidden)
            yield from _defined_twice(course, file, module)
            if not is_hidden:
                yield from _solutions_in(file, code, bodies)


def _of_its_imports(course: Course, file: str, module: ast.Module, files: Files, is_hidden: bool) -> Iterator[Finding]:
    homes = ["", "zadania/"] if file.startswith("zadania/") else [""]
    for name in _imported(module, ".".join(PurePosixPath(file).parent.parts)):
        for path in (home + name.replace(".", "/") + end for home in homes for end in (".py", "/__init__.py")):
            if not (course.root / path).is_file():
                continue
            what = f"Ten plik importuje {path}, którego nie ma w wydaniu."
            if stays_home(path, course, is_hidden):
                yield Finding(file, what, "Usuń ten import.")
            elif path not in files:
                yield Finding(file, what, f"Jeśli to moduł pomocniczy, dopisz go do temat.pliki w {SETTINGS}.")


def _imported(module: ast.Module, package: str) -> Iterator[str]:
    """Every name that could be a module's."""
    for node in ast.walk(module):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            with suppress(ImportError):  # too many dots, which show when the module is loaded
                source = resolve_name("." * node.level + (node.module or ""), package)
                yield from (source, *(f"{source}.{alias.name}" for alias in node.names))


def _defined_twice(course: Course, file: str, module: ast.Module) -> Iterator[Finding]:
    """The first would be a test that never runs, or an attempt at a step above its stub."""
    for name, times in Counter(node.name for node in module.body if isinstance(node, ast.FunctionDef)).items():
        if times > 1 and (name.startswith("test_") or name in [step.name for step in course.steps]):
            remedy = "Usuń zbędną definicję albo zmień jej nazwę."
            yield Finding(file, f"Funkcja {name} ma kilka definicji, a działa tylko ostatnia.", remedy)


def _solutions(course: Course) -> dict[str, str]:
    """The body of each step's, by the step's name."""
    bodies = {}
    for task in course.tasks:
        functions = functions_in(path := course.root / "rozwiazania" / f"{task.name}.py")
        for function in (functions[step.name] for step in task.steps if step.name in functions):
            if not is_stub(function) and (code := function.body[bool(ast.get_docstring(function)) :]):
                lines = path.read_bytes().splitlines()[code[0].lineno - 1 : function.end_lineno]
                bodies[function.name] = _bare(b"".join(lines))
    return {name: body for name, body in bodies.items() if len(body) >= _TELLING_LENGTH}


def _solutions_in(file: str, code: bytes, bodies: dict[str, str]) -> Iterator[Finding]:
    """An author may want a public test to compute its expected value just as the solution does."""
    text = _bare(code)
    for name in (name for name, body in bodies.items() if body in text):
        what = f"Ten plik trafi do studentów, a jest w nim rozwiązanie wzorcowe kroku {name}."
        yield Finding(file, what, "Usuń je stąd, także z komentarzy.", not file.startswith("tests/"))


def _bare(code: bytes) -> str:
    """The same however it is indented or commented out."""
    return re.sub(r"[\s#]", "", code.decode(errors="replace"))
