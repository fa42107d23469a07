"""`kata wydaj`. What leaves the teacher's repository is listed here; anything else stays."""

import re
import shutil
from collections.abc import Mapping
from pathlib import Path

from kata import answers
from kata.course import ENGINE, PACKAGED_COURSE, BadInput, Course
from kata.stubs import stub_lines

_END_OF_STUDENTS_PYPROJECT = "\n# The students' copy of this file ends here."
_TEST_PACKAGES = 6  # they open the list of dependencies


def grader_files(course: Course, hidden: bool = True) -> dict[str, bytes]:
    """All that running the tests needs, by relative path."""
    patterns = ["kurs.toml", "conftest.py", "pyproject.toml", "dane/diabetes.csv", "tests/*.py", "tests/jawne/*.py"]
    files = _read(course.root, *patterns, *["tests/ukryte/*.py"] * hidden)
    files["pyproject.toml"] = files["pyproject.toml"].partition(_END_OF_STUDENTS_PYPROJECT.encode())[0]
    engine = _read(ENGINE, "**/*.py", "templates/*.html", "templates/*.yml")
    return files | {f"kata/{name}": data for name, data in engine.items() if not name.startswith(PACKAGED_COURSE.name)}


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def hand_out(course: Course, folder: Path, hidden: bool, bundle: Path | None) -> None:
    guide, stubs = course.root / "docs" / "przewodnik.md", course.root / "zadania"
    if not guide.is_file() or not (course.root / "tests" / "ukryte").is_dir():
        raise BadInput(f"{course.root} nie jest pełnym repozytorium kursu: brakuje przewodnika albo testów ukrytych.")
    for target in filter(None, (folder, bundle)):
        if target.exists() and (not target.is_dir() or any(target.iterdir())):
            raise BadInput(f"{target} nie jest pustym katalogiem. Podaj nowy albo pusty katalog.")
    if bundle and (
        bundle.resolve().is_relative_to(folder.resolve()) or folder.resolve().is_relative_to(bundle.resolve())
    ):
        raise BadInput("Pakiet Classroom 50 zawiera testy ukryte, więc musi leżeć w osobnym katalogu.")
    untouched = {task.name: stub_lines(stubs / f"{task.name}.py") for task in course.tasks}
    solved = [step.name for step in course.steps if step.name not in untouched[step.task]]
    if solved := solved + [question.heading for question in answers.read_answers(course, stubs)]:
        raise BadInput(f"W {stubs} są już rozwiązane albo zmienione: {', '.join(solved)}. Przywróć puste zadania.")

    files = grader_files(course, hidden)
    files |= _read(course.root, *(f"zadania/{task.name}.py" for task in course.tasks), f"zadania/{answers.FILE_NAME}")
    files |= _read(course.root, "dane/README.md", "lekcja/*.ipynb", ".gitignore")
    files["README.md"] = guide.read_bytes()
    write_files(folder, files)
    write_files(folder, {".github/workflows/classroom.yml": files["kata/templates/classroom.yml"]})
    if bundle:
        files = grader_files(course)
        needed = re.findall(rb'"([\w-]+>=.*)"', files["pyproject.toml"].partition(b"dependencies")[2])[:_TEST_PACKAGES]
        write_files(bundle, files | {"requirements.txt": b"\n".join([*needed, b""])})
        shutil.copy(bundle / "kata" / "templates" / "autograder.py", bundle)


def _read(folder: Path, *patterns: str) -> dict[str, bytes]:
    paths = [path for pattern in patterns for path in sorted(folder.glob(pattern))]
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
