"""`listy/`: the rosters that the results folder keeps between runs."""

import re
from collections.abc import Sequence
from pathlib import Path

from kata.common.files import replace_file
from kata.teacher.files import spreadsheets
from kata.teacher.ledger import migration
from kata.teacher.ledger.folder import ResultsFolder
from kata.teacher.people.rosters import Roster, read_roster


def load_rosters(folder: ResultsFolder, given: Sequence[Path] = ()) -> list[Roster]:
    """Those given now, or else those that the folder has kept."""
    kept = [path for path in sorted(folder.path.glob("listy/*")) if not path.name.startswith((".", "~$"))]
    if paths := given or kept:
        return [read_roster(spreadsheets.read_bytes(path), str(path), folder.course) for path in paths]
    grades = folder.path / "oceny.csv"
    content = migration.roster_in(spreadsheets.read_bytes(grades)) if grades.is_file() else b""
    return [read_roster(content, "lista.csv", folder.course)] if content else []


def keep_rosters(folder: ResultsFolder, rosters: Sequence[Roster]) -> None:
    home = folder.path / "listy"
    names = [f"{n}-{re.sub(r'^[0-9]-', '', Path(roster.source).name)[-80:]}" for n, roster in enumerate(rosters, 1)]
    for name, roster in zip(names, rosters, strict=True):
        replace_file(home / name, roster.content)
    for path in home.glob("[!.~]*"):
        if path.name not in names:
            path.unlink()
