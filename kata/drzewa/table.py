"""Reads a table of patients, also as a spreadsheet saves it, and says exactly what is wrong with a bad one."""

import csv
import math
import re
from collections.abc import Sequence
from operator import itemgetter
from pathlib import Path

import pandas as pd

from kata.common.text import shorten
from kata.course import BadInput

FEATURES = [
    "Pregnancies",
    "PlasmaGlucose",
    "DiastolicBloodPressure",
    "TricepsThickness",
    "SerumInsulin",
    "BMI",
    "DiabetesPedigree",
    "Age",
]
LABEL = "Diabetic"
COLUMNS = ["PatientID", *FEATURES, LABEL]

MAX_MEGABYTES = 100
MIN_ROWS = 100
MIN_ROWS_PER_CLASS = 20
_LARGEST_VALUE = 1e38  # scikit-learn's trees work in float32
_NAMES_LABEL = re.compile(rf'(^|[,;])[\s"]*{LABEL}[\s"]*([,;]|$)', re.IGNORECASE)


def read_table(path: Path) -> pd.DataFrame:
    try:
        if path.stat().st_size > MAX_MEGABYTES * 1_000_000:
            raise ValueError(f"plik ma ponad {MAX_MEGABYTES} MB.")
        # The cells that count are ASCII, so the encoding of a title or an extra column does not matter.
        table = _parse(path.read_text("utf-8-sig", errors="replace").split("\n"))
        _check_classes(table[LABEL])
        if table[FEATURES].nunique().max() == 1:
            raise ValueError("żadna cecha nie odróżnia pacjentów: każda ma tylko jedną wartość.")
    except FileNotFoundError as error:
        raise BadInput(f"Nie ma pliku z danymi {path}.") from error
    except (OSError, ValueError, csv.Error) as error:
        raise BadInput(f"Nie można użyć danych {path}: {error}") from error
    whole = [name for name in COLUMNS if (table[name] % 1 == 0).all() and table[name].abs().max() < 2**53]
    return table.astype(dict.fromkeys(whole, "int64"))


def _parse(lines: list[str]) -> pd.DataFrame:
    start = next((number for number, line in enumerate(lines) if _NAMES_LABEL.search(line)), None)
    if start is None:
        raise ValueError(f"brakuje nagłówka z kolumną {LABEL}. Potrzeba pliku CSV (UTF-8, przecinki lub średniki).")
    polish = ";" in lines[start]
    reader = csv.reader(lines[start:], delimiter=";" if polish else ",", skipinitialspace=True, strict=True)
    header = [name.strip().lower() for name in next(reader)]
    for name in COLUMNS:
        if header.count(name.lower()) != 1:
            raise ValueError(f"kolumna {name} się powtarza." if name.lower() in header else f"brakuje kolumny {name}.")
    positions = {name: header.index(name.lower()) for name in COLUMNS}

    rows, pick = [], itemgetter(*positions.values())
    for cells in reader:
        if not "".join(cells).strip():
            continue
        row = start + reader.line_num
        if "".join(cells[len(header) :]).strip():
            raise ValueError(f"wiersz {row} ma więcej pól ({len(cells)}) niż nagłówek ({len(header)}).")
        cells += [""] * (len(header) - len(cells))
        numbers = _plain_numbers(pick(cells))
        rows.append(numbers or [_number(cells[at], polish, row, name) for name, at in positions.items()])
    return pd.DataFrame(rows, columns=COLUMNS)


def _plain_numbers(cells: Sequence[str]) -> list[float] | None:
    """Most rows need no more than this. Any other goes through `_number`, which says what is wrong."""
    try:
        numbers = list(map(float, cells))
    except ValueError:
        return None
    return numbers if numbers[-1] in (0, 1) and sum(map(abs, numbers)) < _LARGEST_VALUE else None


def _number(cell: str, polish: bool, row: int, column: str) -> float:
    try:
        value = float(cell.replace(",", ".") if polish else cell)
    except ValueError:
        value = math.nan
    if not abs(value) < _LARGEST_VALUE:
        problem = f"{shorten(cell, 30)!r} nie jest liczbą" if cell.strip() else "komórka jest pusta"
        raise ValueError(f"wiersz {row}, kolumna {column}: {problem}.")
    if column == LABEL and value not in (0, 1):
        raise ValueError(f"wiersz {row}, kolumna {column}: jest {value:g}, a powinno być 0 albo 1.")
    return value


def _check_classes(labels: pd.Series) -> None:
    if len(labels) < MIN_ROWS:
        raise ValueError(f"za mało wierszy: {len(labels)}, a potrzeba co najmniej {MIN_ROWS}.")
    if labels.nunique() == 1:
        raise ValueError(f"w kolumnie {LABEL} jest tylko jedna klasa.")
    if (rarer := labels.value_counts().min()) < MIN_ROWS_PER_CLASS:
        raise ValueError(f"za mało wierszy rzadszej klasy: {rarer}, a potrzeba co najmniej {MIN_ROWS_PER_CLASS}.")
