"""Enters in a new journal what a release without one stored. Format 1 kept no files, no roster and no details."""

import json
import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from kata.common.text import plain
from kata.course import BadInput, Course
from kata.teacher.collecting.remarks import Remark, flag
from kata.teacher.files import spreadsheets
from kata.teacher.files.folders import Files, code_among, digest, read_files
from kata.teacher.ledger import marks_file
from kata.teacher.ledger.attempt import Attempt, results_in
from kata.teacher.ledger.folder import COPIES, ResultsFolder
from kata.teacher.ledger.history import History, fingerprint
from kata.teacher.ledger.journal import Kind, digest_of, digests_of
from kata.teacher.ledger.marks import Mark
from kata.teacher.ledger.rosters import keep_rosters
from kata.teacher.people.rosters import Roster, read_roster

OLD_PAGE = "strona-1.0.0.html"

_BACKUP = f"{COPIES}/sprzed-dziennika"
_DAMAGED = (ValueError, KeyError, TypeError)


def holds_results(path: Path) -> bool:
    """A run that was stopped early left only the seed, and perhaps the rosters and the files."""
    names = {each.name for each in path.glob("[!.]*")}
    is_begun = names <= {"ziarno.txt", "prace", "pliki", "listy", "oceny.csv", "grupa.html"}
    scores = list(_scores(path).values())
    if any(score.get("format") != 1 for score in scores):
        raise BadInput(f"Wyniki w {path} zapisała nowsza wersja narzędzia. Zaktualizuj je.")
    return bool(scores) or ((is_begun or (path / ".wersje.json").exists()) and _written_seed(path).isdecimal())


def migrate(folder: ResultsFolder, arriving: Iterable[str]) -> None:
    """Changes no file of the older format. It copies them, and enters them as ours, for the export to replace."""
    scores = _scores(folder.path)
    seed = _written_seed(folder.path) or next((str(score["ziarno"]) for score in scores.values()), "")
    if not seed.isdecimal():
        raise BadInput(f"W pliku {folder.path / 'ziarno.txt'} powinna być jedna liczba: ziarno tej oceny.")
    folder.keep_seed(int(seed))
    rows = _rows(folder.path, scores)
    for name, stem in rows.items():
        attempt, files = _attempt(folder, Attempt(name, stem, seed=int(seed)), scores.get(stem, {}))
        folder.keep([attempt], files)
    rosters = dict(enumerate(_rosters(folder.path, folder.course), 1))
    keep_rosters(folder, rosters)
    _enter_marks(folder, marks_file.MarksFile(folder, rosters.values(), arriving))
    ours = {}
    for path in _replaced(folder.path, list(rows.values())):
        name, content = path.relative_to(folder.path).as_posix(), path.read_bytes()
        folder.write(f"{_BACKUP}/{name}", content)
        ours[name] = [digest_of(content)]
    for name, content in read_files(folder.path, marks_file.FILE_NAME).items():
        folder.write(f"{_BACKUP}/{name}", content)
    folder.journal.add(Kind.WRITTEN, ours)


def former_names(name: str) -> set[str]:
    """Format 1 read a zip's names as cp437, and left `.tar` on the name of a `.tar.gz`."""
    former = {f"{name}.tar"}
    for form, encoding in (("NFC", "utf-8"), ("NFD", "utf-8"), ("NFC", "cp852")):
        with suppress(UnicodeError):
            garbled = unicodedata.normalize(form, name).encode(encoding).decode("cp437")  # type: ignore[arg-type]
            former.add(plain(unicodedata.normalize("NFC", garbled)))
    return former - {name}


def _written_seed(path: Path) -> str:
    return read_files(path, "ziarno.txt").get("ziarno.txt", b"").decode("utf-8-sig", errors="replace").strip()


def _scores(path: Path) -> dict[str, dict[str, Any]]:
    """The whole ones, by their files' names."""
    scores = {}
    for file in path.glob("prace/*.json"):
        with suppress(OSError, *_DAMAGED):
            score = json.loads(file.read_bytes())
            if {"praca", "ziarno", "odcisk_testow"} <= set(score):
                scores[file.stem] = dict(score)
    return scores


def _rows(path: Path, scores: dict[str, dict[str, Any]]) -> dict[str, str]:
    """Each work's file name. A sync client's conflict copy has a longer one, and no page or files of its own."""
    rows: dict[str, str] = {}
    for file in sorted(path.glob("prace/*.json"), key=lambda file: (len(file.name), file.name)):
        if (
            file.stem in scores
            or file.with_suffix(".html").exists()
            or (path / "pliki" / file.stem / "zadania").is_dir()
        ):
            rows.setdefault(scores.get(file.stem, {}).get("praca", file.stem), file.stem)
    return rows


def _attempt(folder: ResultsFolder, blank: Attempt, score: dict[str, Any]) -> tuple[Attempt, list[bytes]]:
    """With the contents of its files."""
    home, kept = folder.path / "pliki" / blank.file_name, score.get("zapis", {})
    attempt = _with_score(blank, score, folder.course)
    graded, documents = _part(home, "zadania"), _part(home, "dokumenty")
    is_as_graded = digest(code_among(graded)) == score.get("odcisk_pracy")
    if not (kept.get("has_files", True) and ((home / "zadania").is_dir() or (kept and is_as_graded))):
        pages = [home / OLD_PAGE, folder.path / "prace" / f"{blank.file_name}.html"]
        page = [each.read_bytes() for each in pages if each.is_file()][:1]
        lost = [flag("W katalogu pliki nie ma plików tej pracy. Podaj ją ponownie.")] * kept.get("has_files", False)
        found = {"old_page": "".join(map(digest_of, page)), "source_digest": score.get("odcisk_pracy", "")}
        return replace(attempt, has_files=False, collected=[*attempt.collected, *lost], **found), page
    mends = {name: graded[name] for name in kept.get("mended", ()) if name in graded}
    was_mended = (home / "oryginaly").is_dir() or (mends and is_as_graded)  # git or a zip drops an empty folder
    originals = _part(home, "oryginaly") if was_mended else graded
    attempt = replace(
        attempt if is_as_graded else attempt.without_verdict(),
        files=digests_of(originals),
        documents=digests_of(documents),
        mends=digests_of(mends),
        outdated_mends=[name for name in kept.get("outdated_mends", ()) if name in mends],
    )
    return attempt, [*originals.values(), *documents.values(), *mends.values()]


def _part(home: Path, name: str) -> Files:
    return read_files(home / name, "**/*")


def _with_score(blank: Attempt, score: dict[str, Any], course: Course) -> Attempt:
    """Format 1 has only sentences. Those about a file that was left out all begin alike."""
    try:
        sentences = [{"text": text, "flags": text.startswith("Pominięto")} for text in score["uwagi"]]
        kept = score.get("zapis", {"collected": sentences})
        return replace(
            blank,
            collected=[Remark(**remark) for remark in kept["collected"]],
            from_notebooks=kept.get("from_notebooks", []),
            results=None if score["punkty"] is None else results_in(map(_with_details, score["kroki"]), course),
            fault=kept.get("fault", ""),
            tests_digest=score["odcisk_testow"],
            confinement=score.get("piaskownica", ""),
        )
    except _DAMAGED:
        return replace(blank, fault=f"plik {blank.file_name}.json jest uszkodzony.")


def _with_details(row: dict[str, Any]) -> dict[str, Any]:
    """A failure of format 1 is only its message."""
    place = {"file": str(row["plik"]), "line": int(row["wiersz"])}
    return {"szczegoly": {"kind": "", "note": row["komunikat"], "place": place}} | row


def _roster_paths(path: Path) -> list[Path]:
    """Without a sync client's conflict copies, which have the number of their originals and a longer name."""
    by_number = {}
    for file in sorted(path.glob("listy/[!.~]*"), key=lambda file: -len(file.name)):
        by_number[re.sub(r"^(\d+)-.*", r"\1", file.name)] = file
    return sorted(by_number.values())


def _rosters(path: Path, course: Course) -> list[Roster]:
    named = [(re.sub(r"^\d+-", "", file.name), spreadsheets.read_bytes(file)) for file in _roster_paths(path)]
    if not named and (path / "oceny.csv").is_file():
        named = [("lista.csv", _roster_in(spreadsheets.read_bytes(path / "oceny.csv")))]
    return [read_roster(content, name, course) for name, content in named if content]


def _roster_in(grades: bytes) -> bytes:
    """Format 1 copied the roster's columns into `oceny.csv`, where `uwagi` came last."""
    lines = [cells for _, cells in spreadsheets.read_lines(grades, "oceny.csv", lambda cells: cells[:1] == ["praca"])]
    if not lines or lines[0][-1] != "uwagi" or "punkty" not in lines[0]:
        return b""
    width = lines[0].index("punkty")
    is_unlisted = [cells[-1].startswith("Tej pracy nie ma na liście.") for cells in lines]
    if width == 1 and not any(is_unlisted) and not any(cells[-1] == "Brak pracy." for cells in lines):
        return b""
    listed = [cells[:width] for cells, unlisted in zip(lines, is_unlisted, strict=True) if not unlisted]
    rows = [[spreadsheets.from_text(cell) for cell in cells] for cells in listed]
    return spreadsheets.as_csv(rows).encode() if rows[1:] else b""


def _enter_marks(folder: ResultsFolder, file: marks_file.MarksFile) -> None:
    path = folder.path / ".wersje.json"
    try:
        stored = json.loads(path.read_bytes()) if path.exists() else {"shown": {}, "lines": {}}
        shown, lines = dict(stored["shown"]), dict(stored["lines"])
    except _DAMAGED as error:
        raise BadInput(
            f"Plik {path} jest uszkodzony. Po jego usunięciu oceny ręczne będą uznane za aktualne."
        ) from error

    def as_bound(mark: Mark) -> Mark:
        points = None if mark.points is None else float(mark.points)
        line = fingerprint(mark.work, mark.position, points, mark.comment.split())
        return replace(mark, version=lines.get(line, mark.version))

    folder.journal.add(Kind.SHOWN, shown)
    History(folder).record({key: as_bound(mark) for key, mark in file.read().items()})


def _replaced(path: Path, stems: list[str]) -> Iterator[Path]:
    """Only what an older release must have written."""
    names = ["ziarno.txt", ".wersje.json", "oceny.csv", "grupa.html"]
    names += ["moodle.csv", "moodle-opinie.zip", "usos.csv"] * (path / "listy").is_dir()
    for stem in stems:
        names += [f"prace/{stem}.json", f"prace/{stem}.html", f"pliki/{stem}/{OLD_PAGE}"]
        for part in ("zadania", "dokumenty", "oryginaly"):
            names += [f"pliki/{stem}/{part}/{name}" for name in _part(path / "pliki" / stem, part)]
    return filter(Path.is_file, [*(path / name for name in names), *_roster_paths(path)])
