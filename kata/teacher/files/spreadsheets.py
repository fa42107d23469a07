"""Tables as people save them, and as we write them for a spreadsheet."""

import csv
import io
import zipfile
from collections.abc import Callable, Iterable, Sequence
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path
from typing import Any

from kata.common.decoding import Damaged, decode_whole
from kata.common.text import plain
from kata.course import BadInput

_MAX_MB = 5
_MOST_TITLE_LINES = 50
_FORMULA_STARTS = ("=", "+", "-", "@")

csv.field_size_limit(_MAX_MB * 10**6)  # Moodle puts a whole online text in one cell

Line = tuple[int, list[str]]  # its number in the file, and its cells


def check_size(path: Path, size: int) -> None:
    if size > _MAX_MB * 10**6:
        raise BadInput(f"Plik {path} nie może mieć ponad {_MAX_MB} MB.")


def read_bytes(path: Path) -> bytes:
    try:
        check_size(path, path.stat().st_size)
        return path.read_bytes()
    except FileNotFoundError as error:
        raise BadInput(f"Nie ma pliku {path}.") from error
    except OSError as error:
        raise BadInput(f"Nie można odczytać pliku {path}: {error.strerror}.") from error


def read_lines(content: bytes, name: str, is_header: Callable[[list[str]], bool]) -> list[Line]:
    """From the header on, without empty lines. With no header, nothing. The header's line tells the separator."""
    try:
        lines = _workbook_lines(content) if content.startswith(b"PK\x03\x04") else _text_lines(content, is_header)
    except Damaged as error:
        raise BadInput(f"Nie można odczytać pliku {name}. {error} Popraw go i zapisz w UTF-8.") from error
    except (csv.Error, zipfile.BadZipFile, KeyError, ValueError, SyntaxError) as error:
        raise BadInput(f"Nie można odczytać pliku {name} jako CSV ani xlsx: {error}") from error
    lines = [(number, cells) for number, cells in lines if "".join(cells).strip()]
    start = next((position for position, (_, cells) in enumerate(lines) if is_header(cells)), len(lines))
    return lines[start:]


def column_names(header: list[str]) -> list[str]:
    return [name.strip().lower() for name in header]


def _text_lines(content: bytes, is_header: Callable[[list[str]], bool]) -> list[Line]:
    lines = io.StringIO(decode_whole(content), newline="").readlines()
    for skipped, line in enumerate(lines[:_MOST_TITLE_LINES]):
        separator = max(";,\t", key=line.count)
        if is_header(next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])):
            reader = csv.reader(lines[skipped:], delimiter=separator, skipinitialspace=True, strict=True)
            return [(skipped + reader.line_num, cells) for cells in reader]
    return []


def _workbook_lines(content: bytes) -> list[Line]:
    import openpyxl

    if sum(info.file_size for info in zipfile.ZipFile(io.BytesIO(content)).infolist()) > 10 * _MAX_MB * 10**6:
        raise ValueError(f"po rozpakowaniu ma ponad {10 * _MAX_MB} MB.")
    sheet = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True).worksheets[0]
    sheet.reset_dimensions()  # a file may claim a million empty rows
    return [(number, [_cell_text(cell) for cell in row]) for number, row in enumerate(sheet.iter_rows(), 1)]


def _cell_text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, int | float) and value == int(value):
        zeros = cell.number_format if set(cell.number_format) == {"0"} else ""  # a student number's leading zeros
        return str(int(value)).zfill(len(zeros))
    return "" if value is None else str(value)


def as_csv(rows: Iterable[Sequence[str]], separator: str = ";") -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


def as_text(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    cell = plain(cell).strip()
    return f"'{cell}" if cell.startswith(_FORMULA_STARTS) else cell


def from_text(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and cell[1:].startswith(_FORMULA_STARTS) else cell


def to_hundredths(number: Decimal) -> Decimal:
    return number.quantize(Decimal("0.01"), ROUND_HALF_UP)


def polish_number(number: Decimal | float | None) -> str:
    if number is None:
        return ""
    return f"{(to_hundredths(Decimal(number)) + 0).normalize():f}".replace(".", ",")
