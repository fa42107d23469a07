"""The cells of a notebook."""

import json
from typing import NamedTuple

from kata.common.python import BAD_SOURCE


class Cell(NamedTuple):
    text: str
    is_code: bool


def is_notebook(name: str) -> bool:
    return name.lower().endswith((".ipynb", ".ipynb.txt"))


def cells_of(content: bytes) -> list[Cell]:
    """Raises ValueError."""
    try:
        return [Cell("".join(cell["source"]), cell["cell_type"] == "code") for cell in json.loads(content)["cells"]]
    except (KeyError, TypeError, *BAD_SOURCE) as error:
        raise ValueError("to nie jest czytelny notatnik") from error
