"""The modules that go with a submission's tasks: all under a `zadania/` that was used, and others that it imports."""

import ast
import re
from collections.abc import Iterator, Sequence

from kata.course import Course
from kata.teacher.collecting.entries import Entry
from kata.teacher.collecting.layout import Layout, Source
from kata.teacher.collecting.remarks import Remark, flag
from kata.teacher.files.folders import Files

MAX_FILES = 100


class Helpers:
    def __init__(self, course: Course, layout: Layout, sources: Sequence[Source]) -> None:
        homes = list(dict.fromkeys(source.entry.parts[:-1] for source in layout.used))
        beside = {source for source in sources for home in homes if _is_in_the_package(source.entry, home)}
        modules = _importable(course, sources, [*homes, *(home[:-1] for home in homes if home[-1:] == ("zadania",))])
        imported = _imported(modules, list(layout.files.values()))
        taken = {path: source for path, source in modules.items() if source in beside or path in imported}
        paths = sorted({path.lower(): path for path in sorted(taken, reverse=True)}.values())  # a disk may ignore case
        self.files: Files = {path: taken[path].code for path in paths[:MAX_FILES]}
        names = {source.entry.name for source in imported.values()}
        self.imported = [source for source in sources if source.entry.name in names]  # with their other versions
        self.remarks = list(_on_other_versions(list(imported.values()), self.imported))
        if paths[MAX_FILES:]:
            self.remarks.append(flag(f"Praca ma ponad {MAX_FILES} modułów pomocniczych; wzięto pierwsze."))


def _importable(course: Course, sources: Sequence[Source], homes: Sequence[tuple[str, ...]]) -> dict[str, Source]:
    """By the path that each would have in `zadania/`. One that was there wins."""
    tasks, modules = {f"{task.name}.py" for task in course.tasks}, dict[str, Source]()
    for home in sorted(homes, key=lambda home: home[-1:] != ("zadania",)):
        for source in sources:
            if (path := _module_path(source.entry, home)) and path.lower() not in tasks:
                modules.setdefault(path, source)
    return modules


def _is_in_the_package(entry: Entry, home: tuple[str, ...]) -> bool:
    return home[-1:] == ("zadania",) and bool(_module_path(entry, home))


def _module_path(entry: Entry, home: tuple[str, ...]) -> str | None:
    path = "/".join(entry.parts[len(home) :])
    is_importable = entry.parts[: len(home)] == home and re.fullmatch(r"(\w{1,60}/){0,4}\w{1,60}\.py", path)
    return path if is_importable and not path.startswith(("zadania/", "kata/", "tests/", "rozwiazania/")) else None


def _imported(modules: dict[str, Source], codes: list[bytes]) -> dict[str, Source]:
    """Those that the code names in an import, and those that they name."""
    imported: dict[str, Source] = {}
    while codes:
        imports = b" ".join(re.findall(rb"(?m)^[ \t]*(?:from|import) .*", b"\n".join(codes)))
        words = set(re.findall(r"\w+", imports.decode(errors="replace")))
        more = {
            path: modules[path] for path in sorted(modules.keys() - imported) if re.split(r"[/.]", path)[0] in words
        }
        imported, codes = imported | more, [source.code for source in more.values()]
    return imported


def _on_other_versions(taken: Sequence[Source], namesakes: Sequence[Source]) -> Iterator[Remark]:
    for source in taken:
        others = [other for other in namesakes if other.entry.name == source.entry.name and other not in taken]
        if rivals := [other.entry.path for other in others if ast.dump(other.module) != ast.dump(source.module)]:
            yield flag(f"Oceniono z modułem {source.entry.path}, a inna wersja jest w {', '.join(rivals[:3])}.")
