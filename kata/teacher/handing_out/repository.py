"""`kata wydaj`. What leaves the teacher's repository is listed here; anything else stays."""

from pathlib import Path

from kata import answers
from kata.common.files import remove_if_empty
from kata.course import ENGINE, ENGINES_COURSE, BadInput, Course
from kata.teacher.files.course import fence_files, grader_files, self_contained_settings
from kata.teacher.files.folders import Files, is_free, read_files, write_files
from kata.teacher.handing_out import tailoring
from kata.teacher.handing_out.updating import Update, update, with_manifest

_TEMPLATES = Path(__file__).with_name("templates")
GUIDE = "docs/przewodnik.md"  # where it lies in the teacher's repository alone
_SETTINGS = {
    ".github/workflows/classroom.yml": "classroom.yml",
    ".devcontainer/devcontainer.json": "devcontainer.json",
    ".vscode/extensions.json": "vscode-extensions.json",
    ".vscode/launch.json": "vscode-launch.json",
    ".vscode/settings.json": "vscode-settings.json",
}
# The platform publishes the bundle, so it gets only the fence and these of the teacher's modules.
_RUN_BY_CLASSROOM50 = [
    *(f"collecting/{module}" for module in ("__init__", "accounting", "entries", "hand_out", "helpers", "layout")),
    *(f"collecting/{module}" for module in ("notebooks", "reading", "remarks", "texts", "uses")),
    *("files/course", "judging/__init__", "judging/classroom50", "judging/grader", "judging/imports"),
]


def hand_out(course: Course, folder: Path, hidden: bool, bundle: Path | None) -> dict[Path, Update]:
    """Into a folder that is empty, or holds an earlier one. Returns what has changed in those that held one."""
    editions = {folder: edition(course, hidden)} | ({bundle: with_manifest(_bundle_files(course))} if bundle else {})
    _check_targets(folder, bundle)
    earlier = {target: _files_in(target, files) for target, files in editions.items()}
    updates = {target: update(course, earlier[target], files) for target, files in editions.items()}
    for target, changes in updates.items():
        for name in changes.removed:
            (target / name).unlink()
            remove_if_empty((target / name).parent)
        write_files(target, changes.written)
    return {target: changes for target, changes in updates.items() if earlier[target]}


def edition(course: Course, hidden: bool) -> Files:
    """All that a student gets."""
    return with_manifest(_students_files(course, hidden))


def _files_in(folder: Path, edition: Files) -> Files:
    """Those that an update could concern."""
    homes = {name.partition("/")[0] for name in edition}
    files = read_files(folder, *homes, *(f"{home}/**/*" for home in homes))
    for name in [*files, *edition]:
        if not (folder / name).resolve().is_relative_to(folder.resolve()):
            raise BadInput(f"{folder / name} prowadzi przez dowiązanie poza ten katalog. Usuń dowiązanie.")
    return files


def _students_files(course: Course, hidden: bool) -> Files:
    stubs = [f"zadania/{task.name}.py" for task in course.tasks]
    files = _tailored_grader(course, hidden) | read_files(course.root, *stubs, "lekcja/*.ipynb", ".gitignore")
    files["README.md"] = tailoring.guide(course, _text(course, GUIDE)).encode()
    files |= {name: tailoring.settings((_TEMPLATES / template).read_bytes()) for name, template in _SETTINGS.items()}
    if course.questions:
        sheet = f"zadania/{answers.FILE_NAME}"
        files[sheet] = tailoring.answer_sheet(course, _text(course, sheet)).encode()
    return files


def _bundle_files(course: Course) -> Files:
    files = _tailored_grader(course, hidden=True) | fence_files()
    files |= read_files(ENGINE.parent, *(f"kata/teacher/{module}.py" for module in _RUN_BY_CLASSROOM50))
    files["requirements.txt"] = tailoring.test_requirements(_project(course)).encode()
    return files | {"autograder.py": (_TEMPLATES / "autograder.py").read_bytes()}


def _tailored_grader(course: Course, hidden: bool) -> Files:
    tailored = self_contained_settings(course) | {"pyproject.toml": _project(course).encode()}
    return grader_files(course, hidden) | tailored


def _project(course: Course) -> str:
    engines = (ENGINES_COURSE / "pyproject.toml").read_text("utf-8-sig")
    return tailoring.students_project(_text(course, "pyproject.toml"), engines)


def _text(course: Course, name: str) -> str:
    return (course.root / name).read_text("utf-8-sig")


def _check_targets(folder: Path, bundle: Path | None) -> None:
    for target, sign in ((folder, "zadania"), (bundle, "autograder.py")):
        if target and not is_free(target) and not _is_an_edition(target, sign):
            raise BadInput(f"{target} nie jest pustym katalogiem ani wcześniejszym wydaniem. Podaj jedno z dwojga.")
    if bundle:
        first, second = folder.resolve(), bundle.resolve()
        if first.is_relative_to(second) or second.is_relative_to(first):
            raise BadInput("Pakiet Classroom 50 zawiera testy ukryte, więc musi leżeć w osobnym katalogu.")


def _is_an_edition(folder: Path, sign: str) -> bool:
    return all((folder / name).exists() for name in ("kurs.toml", sign)) and not (folder / GUIDE).exists()
