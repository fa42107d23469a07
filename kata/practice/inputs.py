"""All that a task's part of the report depends on. In doubt a file counts: a needless run beats a stale result."""

import hashlib
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from kata.course import ENGINE, Course, Task
from kata.sources.definitions import misplaced
from kata.sources.folder import files_in

_WORD, _QUOTED = re.compile(r"\w+"), re.compile(r"""(?=["']([^"'\n]{1,260})["'])""")
_IMPORTS_BY_COMPUTED_NAME = {"importlib", "__import__", "runpy", "pkgutil", "exec", "eval", "modules"}
_IS_NOT_DATA = re.compile(r"(\.(py|ipynb|md|html?)|~)$", re.IGNORECASE)  # such a file counts only where it is named
_NOT_HELPERS = {"zadania", "rozwiazania", "kata", "tests"}


@dataclass(frozen=True)
class Fingerprint:
    key: str
    times: tuple[int, ...]  # they show an edit that was made and undone while the task ran


def fingerprint(course: Course, task: Task, folder: Path, table: Path | None) -> Fingerprint:
    """Raises OSError if a file cannot be read."""
    paths = sorted({*_course_files(course), *_students_files(course, task, folder), *filter(None, [table])})
    contents = [(str(path), _digest(path)) for path in paths]
    elsewhere = [advice for step, advice in misplaced(course, folder).items() if step.task == task.name]
    modules = sorted(path.name for path in folder.glob("*.py"))  # a diagnosis may suggest one of these names
    facts = (task.name, str(folder), str(table), contents, elsewhere, modules, sys.version, sys.prefix, _libraries())
    return Fingerprint(hashlib.sha256(ascii(facts).encode()).hexdigest(), tuple(p.stat().st_mtime_ns for p in paths))


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _libraries() -> list[str]:
    """These folders are named after each library and its version, and listing them is faster than reading them."""
    return sorted({path.name for entry in sys.path for path in Path(entry).glob("*.*-info")})


def _course_files(course: Course) -> Iterator[Path]:
    patterns = ["kurs.toml", "conftest.py", "pyproject.toml", "tests/*.py", *course.topic.files]
    places = [ENGINE, *(course.root / name for name in course.test_folders)]
    places += [path for pattern in patterns for path in course.root.glob(pattern)]
    if course.topic.package:
        places.append(course.root / course.topic.package.replace(".", "/"))
    if course.data:
        places.append(course.data)
    return _files_in(places)


def _students_files(course: Course, task: Task, folder: Path) -> set[Path]:
    """The data in the folder, the task's module, and whatever that names, directly or through other modules."""
    found = {path for path in _files_in([folder]) if not _IS_NOT_DATA.search(path.name)}
    waiting = list(_files_in(folder / f"{name}.py" for name in _tasks_shown_with(course, task)))
    while waiting:
        if (path := waiting.pop()) not in found:
            found.add(path)
            if path.suffix == ".py":
                waiting += _named_in(_text(path), course.root, folder)
    return found


def _tasks_shown_with(course: Course, task: Task) -> set[str]:
    """A view may call a step of another task."""
    name = course.topic_module_name(f"views.{task.name}")
    spec = find_spec(name) if name else None
    quoted = _QUOTED.findall(_text(Path(spec.origin))) if spec and spec.origin else []
    return {task.name, *(step.task for step in course.steps if step.name in quoted)}


def _named_in(source: str, root: Path, folder: Path) -> Iterator[Path]:
    words = set(_WORD.findall(source))
    any_module = bool(words & _IMPORTS_BY_COMPUTED_NAME)
    beside_the_folder = [path for path in root.iterdir() if path.name not in _NOT_HELPERS and path != folder]
    modules = [path for path in [*folder.iterdir(), *beside_the_folder] if not path.name.startswith(".")]
    named = _files_in(path for path in modules if any_module or path.stem in words)
    yield from (path for path in named if path.suffix == ".py")
    for text in _QUOTED.findall(source):
        for path in (root / text, folder / text):
            with suppress(OSError, ValueError):  # most texts are no file's name
                if path.is_file():
                    yield path.resolve()


def _text(path: Path) -> str:
    return path.read_text("utf-8", errors="replace")


def _files_in(places: Iterable[Path]) -> Iterator[Path]:
    return (path for place in places for path in files_in(place, follow_links=True) if path.is_file())
