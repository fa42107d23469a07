"""The one rule by which an earlier hand-out, in a folder or in a student's repository, becomes the current one."""

import ast
import hashlib
import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from kata import answers
from kata.common.python import is_stub, parse
from kata.common.text import count
from kata.course import BadInput, Course
from kata.teacher.files.folders import Files

MANIFEST = ".wydanie.json"  # a fingerprint of each file as it was handed out, which tells whether it is untouched

_MAY_HOLD_WORK = ("zadania/", "lekcja/", "README.md", ".gitignore", ".vscode/")
_ONLY_OURS = ("kata/", "tests/jawne/", "tests/ukryte/")
_MOST_NAMED = 8

Manifest = dict[str, str]


@dataclass
class Update:
    added: Files = field(default_factory=dict)
    replaced: Files = field(default_factory=dict)
    removed: list[str] = field(default_factory=list)
    left: list[str] = field(default_factory=list)  # they have a new version, and the student's changes

    @property
    def written(self) -> Files:
        """The manifest comes last, so that an update that was stopped can be repeated."""
        return dict(sorted((self.added | self.replaced).items(), key=lambda item: item[0] == MANIFEST))

    def lines(self) -> list[str]:
        kinds = {
            "Nowe": self.added,
            "Zmienione": self.replaced,
            "Usunięte": self.removed,
            "Pominięte mimo nowej wersji, żeby nie nadpisać pracy": self.left,
        }
        return [f"{kind}: {listed}." for kind, names in kinds.items() if (listed := _listed(names))]


def update(
    course: Course, theirs: Mapping[str, bytes], edition: Files, first: Mapping[str, bytes] | None = None
) -> Update:
    """A hand-out of 1.1.0 has no manifest. There `first`, the repository's first commit, shows what was handed out."""
    _refuse_obstacles(theirs, edition)
    handed = manifest_in(theirs) or _guessed_manifest(course, theirs, edition, first)
    changes = Update()
    for name, content in edition.items():
        new, old, present = (
            fingerprint(content),
            handed.get(name),
            fingerprint(theirs[name]) if name in theirs else None,
        )
        is_theirs = name.startswith(_MAY_HOLD_WORK) or (present is None and name.startswith(".github/"))
        if present == new:
            continue
        if is_theirs and present != old:
            changes.left += [name] if new != old else []
        else:
            (changes.replaced if present else changes.added)[name] = content
    changes.removed = [name for name in handed if name not in edition and is_untouched(name, theirs, handed)]
    return changes


def with_manifest(files: Files) -> Files:
    listed = {name: fingerprint(content) for name, content in sorted(files.items())}
    return files | {MANIFEST: json.dumps(listed, indent=0).encode() + b"\n"}


def manifest_in(files: Mapping[str, bytes]) -> Manifest:
    """A student can edit it, and so mislead us about their own files only."""
    try:
        return {name: str(each) for name, each in json.loads(files[MANIFEST]).items()}
    except (KeyError, ValueError, AttributeError, RecursionError):
        return {}


def is_untouched(name: str, files: Mapping[str, bytes], handed: Manifest) -> bool:
    return name in files and name in handed and fingerprint(files[name]) == handed[name]


def is_only_an_update(changed: Iterable[str], before: Mapping[str, bytes], after: Mapping[str, bytes]) -> bool:
    """Told by the files and not by a commit's author or message, which stay when a student amends it."""
    old, new = manifest_in(before), manifest_in(after)

    def is_ours(name: str) -> bool:
        if name in after:
            return name == MANIFEST or is_untouched(name, after, new)
        return is_untouched(name, before, old) if old else name.startswith(_ONLY_OURS)

    return bool(new) and all(map(is_ours, changed))


def fingerprint(content: bytes) -> str:
    """git on Windows changes the ends of lines by itself."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:16]


def _guessed_manifest(
    course: Course, theirs: Mapping[str, bytes], edition: Files, first: Mapping[str, bytes] | None
) -> Manifest:
    handed = {name: fingerprint(theirs[name]) for name in theirs if name.startswith(_ONLY_OURS)}
    start = theirs if first is None else first
    known = [name for name in edition if name in start and name.startswith(_MAY_HOLD_WORK)]
    blank = [name for name in known if name.startswith("zadania/") and _is_blank(course, name, start[name])]
    # Only the first commit of a repository with no work in it vouches for the files that we cannot tell to be blank.
    is_a_template = first is not None and all(name in blank for name in known if name.startswith("zadania/"))
    return handed | {name: fingerprint(start[name]) for name in (known if is_a_template else blank)}


def _is_blank(course: Course, name: str, content: bytes) -> bool:
    if name.endswith(answers.FILE_NAME):
        sheet = answers.roughly(course, content)
        return not (sheet.answers or sheet.doubt)
    if not (module := parse(content)) or re.search(rb"#(?! TODO)", content):
        return False
    code = module.body[ast.get_docstring(module) is not None :]
    return all(
        isinstance(each, ast.Import | ast.ImportFrom) or (isinstance(each, ast.FunctionDef) and is_stub(each))
        for each in code
    )


def _refuse_obstacles(theirs: Mapping[str, bytes], edition: Files) -> None:
    def folders(files: Iterable[str]) -> set[str]:
        return {str(parent) for name in files for parent in PurePosixPath(name).parents}

    if clashes := sorted(folders(theirs) & edition.keys() | folders(edition) & theirs.keys()):
        raise BadInput(f"{clashes[0]} to plik w miejscu katalogu z wydania albo odwrotnie. Trzeba zmienić jego nazwę.")


def _listed(names: Iterable[str]) -> str:
    """What a student reads, by name, and the engine in one piece."""
    names = sorted((name for name in names if name != MANIFEST), key=lambda name: (not name.startswith("zad"), name))
    named = [name for name in names if not name.startswith("kata/")]
    rest, engine = len(named[_MOST_NAMED:]), len(names) - len(named)
    others = [count(rest, "inny plik", "inne pliki", "innych plików")] if rest else []
    others += [f"{count(engine, 'plik', 'pliki', 'plików')} w katalogu kata"] if engine else []
    return ", ".join([*named[:_MOST_NAMED], *others])
