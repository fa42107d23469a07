"""Reads what earlier releases stored in a results folder. Format 1 kept no files, no roster and no details."""

import unicodedata
from contextlib import suppress
from pathlib import Path
from typing import Any

from kata.common.files import replace_file
from kata.common.text import plain
from kata.teacher.files import spreadsheets

_OLD_PAGE = "strona-1.0.0.html"


def upgraded_score(values: dict[str, Any]) -> dict[str, Any]:
    """Format 1 has only sentences. Those about a file that was left out all begin alike."""
    collected = [{"text": text, "flags": text.startswith("Pominięto")} for text in values["uwagi"]]
    kept = values.get("zapis") or {"collected": collected, "has_files": False}
    return values | {"zapis": kept, "kroki": [_with_details(row) for row in values["kroki"]]}


def _with_details(row: dict[str, Any]) -> dict[str, Any]:
    """A failure of format 1 is only its message, also after a later release has written it again."""
    place = {"file": str(row["plik"]), "line": int(row["wiersz"])}
    return {"szczegoly": {"kind": "", "note": row["komunikat"], "place": place}} | row


def former_names(name: str) -> set[str]:
    """Format 1 read a zip's names as cp437, and left `.tar` on the name of a `.tar.gz`."""
    former = {f"{name}.tar"}
    for form, encoding in (("NFC", "utf-8"), ("NFD", "utf-8"), ("NFC", "cp852")):
        with suppress(UnicodeError):
            garbled = unicodedata.normalize(form, name).encode(encoding).decode("cp437")  # type: ignore[arg-type]
            former.add(plain(unicodedata.normalize("NFC", garbled)))
    return former - {name}


def roster_in(grades: bytes) -> bytes:
    """Format 1 kept no roster, but copied its columns into `oceny.csv`, where `uwagi` came last."""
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


def old_page_path(page: Path, files: Path) -> Path:
    """Of a row of format 1, given its page's path and its files' folder. That page alone holds the row's answers."""
    return files / _OLD_PAGE if (files / _OLD_PAGE).exists() else page


def put_old_page_aside(page: Path, files: Path) -> None:
    """Before a page with marks replaces it."""
    replace_file(files / _OLD_PAGE, old_page_path(page, files).read_bytes())
